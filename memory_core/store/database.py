"""One database: opening it safely, migrating it, transactions, and wiping what was deleted."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, StaticPool, create_engine, event
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from memory_core.errors import StoreError

BUSY_SECONDS = 30

_migrating = threading.Lock()  # Alembic keeps its context in a global


class Database:
    """A SQLite file, or with no path a database in memory, migrated to the newest revision in `migrations`."""

    def __init__(self, path: Path | None, migrations: Path) -> None:
        self._name = str(path or "the in-memory store")
        self._writer = threading.RLock()  # waiting here is quicker and fairer than SQLite's polling
        # A database in memory is a single connection, so there readers take turns too.
        self._reader: AbstractContextManager[Any] = nullcontext() if path else self._writer
        with self._translated():
            if path:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not path.exists():
                    path.touch(mode=0o600)
            self._engine = create_engine(
                URL.create("sqlite", database=str(path) if path else None),
                connect_args={"check_same_thread": False, "timeout": BUSY_SECONDS},
                hide_parameters=True,  # they are people's words, and errors get logged
                **({"pool_size": 8, "max_overflow": -1} if path else {"poolclass": StaticPool}),
            )
            event.listen(self._engine, "connect", _prepare_sqlite)
            self._migrate(migrations)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A consistent snapshot."""
        with self._reader, self._translated(), self._engine.connect() as connection:
            _driver(connection).execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends."""
        with self._writer, self._translated(), self._engine.begin() as connection:
            _driver(connection).execute("BEGIN IMMEDIATE")
            yield connection

    def scrub(self) -> None:
        """Wipes deleted rows from the write-ahead log. The main file's pages were zeroed as they were freed."""
        deadline = time.monotonic() + BUSY_SECONDS
        with self._writer, self._translated(), self._engine.connect() as connection:
            while _driver(connection).execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() > deadline:
                    raise StoreError(f"{self._name} is too busy to wipe its log; repeat the deletion")
                time.sleep(0.01)

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self, migrations: Path) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_locations", str(migrations / "versions").replace("%", "%%"))
        with _migrating, self.writing() as connection:
            config.attributes.update(connection=connection, version_table=f"{migrations.parent.name}_version")
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise StoreError(f"{self._name} was written by a newer mnemogate; upgrade to open it") from error

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise StoreError(f"cannot use {self._name}: {cause}") from error


def _driver(connection: Connection) -> sqlite3.Connection:
    driver: sqlite3.Connection = connection.connection.dbapi_connection  # type: ignore[assignment]
    return driver


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves, to choose its kind
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON", "temp_store=MEMORY"):
        connection.execute(f"PRAGMA {pragma}")
