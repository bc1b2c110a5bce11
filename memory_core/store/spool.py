"""Scratch space on disk, in which an import of any size is put in order."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from memory_core.errors import StoreError

_SCHEMA = """
PRAGMA journal_mode=OFF;
CREATE TABLE items (pile TEXT, rank REAL, value TEXT);
CREATE INDEX items_in_order ON items (pile, rank);
CREATE TABLE slots (name TEXT PRIMARY KEY, value TEXT);
"""


class Spool:
    """Piles of JSON values, and named slots. SQLite gives its file no name, so not even a crash leaves it behind."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect("", check_same_thread=False)
        self._connection.executescript(_SCHEMA)

    def add(self, pile: str, value: object, rank: float = 0) -> None:
        with _translated():
            self._connection.execute("INSERT INTO items VALUES (?, ?, ?)", (pile, rank, json.dumps(value)))

    def pile(self, pile: str) -> Iterator[Any]:
        """By rank, and then in the order added."""
        query = "SELECT value FROM items WHERE pile = ? ORDER BY rank, rowid"
        with _translated():
            for (value,) in self._connection.execute(query, (pile,)):
                yield json.loads(value)

    def put(self, name: str, value: object) -> None:
        with _translated():
            self._connection.execute("REPLACE INTO slots VALUES (?, ?)", (name, json.dumps(value)))

    def get(self, name: str) -> Any:
        with _translated():
            row = self._connection.execute("SELECT value FROM slots WHERE name = ?", (name,)).fetchone()
        return row and json.loads(row[0])

    def close(self) -> None:
        self._connection.close()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise StoreError(f"cannot sort the import in the temporary folder (TMPDIR): {error}") from error
