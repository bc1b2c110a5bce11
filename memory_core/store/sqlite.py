"""SQLite: a private file with one writer at a time, from which deleted rows are wiped."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, PoolProxiedConnection, Select, StaticPool, create_engine, event
from sqlalchemy.dialects import sqlite

from memory_core.errors import StoreError
from memory_core.model import utc_now

BUSY_SECONDS = 30


class Sqlite:
    fault = None  # a file is never away

    def __init__(self, path: Path | None) -> None:
        self.name = str(path or "the in-memory store")
        self._writer = threading.RLock()  # waiting here is quicker and fairer than SQLite's polling
        # A database in memory is a single connection, so there readers take turns too.
        self._reader: AbstractContextManager[Any] = nullcontext() if path else self._writer
        if path:
            _make_private(path)
        self._engine = create_engine(
            URL.create("sqlite", database=str(path) if path else None),
            connect_args={"check_same_thread": False, "timeout": BUSY_SECONDS},
            hide_parameters=True,  # they are people's words, and errors get logged
            **({"pool_size": 8, "max_overflow": -1} if path else {"poolclass": StaticPool}),
        )
        event.listen(self._engine, "connect", _prepare)
        self._scribe: Connection | None = None  # every write goes through it, so its cache of pages stays true
        self._glancing = threading.Lock()
        self._glancer: PoolProxiedConnection | None = None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._reader, self._engine.connect() as connection:
            _driver(connection).execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self, shared: Sequence[str], exclusive: Sequence[str], synced: bool = True) -> Iterator[Connection]:
        """The one writer holds every lock that could be named."""
        with self._writer:
            connection = self._scribe = self._scribe or self._engine.connect()
            try:
                with connection.begin():
                    _driver(connection).execute("PRAGMA synchronous=FULL" if synced else "PRAGMA synchronous=NORMAL")
                    _driver(connection).execute("BEGIN IMMEDIATE")
                    yield connection
            except BaseException:
                self._scribe = None
                connection.close()  # a commit that failed leaves its transaction open
                raise

    def glance(self, query: Select[*tuple[Any, ...]], parameters: Mapping[str, str | float]) -> Sequence[Sequence[Any]]:
        """Straight through the driver, which takes a tenth of the time that a pooled transaction does."""
        sql, constants = _compiled(query)
        with self._reader, self._glancing:
            self._glancer = self._glancer or self._engine.raw_connection()
            rows: list[Sequence[Any]] = self._glancer.execute(sql, {**constants, **parameters}).fetchall()
            return rows

    def now(self) -> datetime:
        return utc_now()

    def scrub(self) -> None:
        """Wipes deleted rows from the write-ahead log. The main file's pages were zeroed as they were freed."""
        deadline = time.monotonic() + BUSY_SECONDS
        with self._writer, self._engine.connect() as connection:
            while _driver(connection).execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() > deadline:
                    raise StoreError(f"{self.name} is too busy to wipe its log; repeat the deletion")
                time.sleep(0.01)

    def close(self) -> None:
        with self._writer, self._glancing:
            for kept in (self._scribe, self._glancer):
                if kept is not None:
                    kept.close()
            self._scribe = self._glancer = None
        self._engine.dispose()


def is_in_use(path: Path) -> bool:
    """Whether any process has the database open, even idly."""
    with closing(sqlite3.connect(path, timeout=0)) as connection:
        try:
            connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.Error as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def is_store(path: Path) -> bool:
    """Whether a file that nobody is writing is an undamaged store. It is only read."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as connection:
            has_version = connection.execute("SELECT version_num FROM store_version").fetchone()
            return bool(has_version) and connection.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.Error:
        return False


def _make_private(path: Path) -> None:
    """A file that was copied here may have come with wider rights."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise StoreError(f"cannot use {path}: {error}") from error
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        with suppress(OSError):  # it is absent, or another user's
            if file.is_file() and file.stat().st_mode & 0o077:
                file.chmod(0o600)


@cache
def _compiled(query: Select[*tuple[Any, ...]]) -> tuple[str, Mapping[str, Any]]:
    compiled = query.compile(dialect=sqlite.dialect(paramstyle="named"))
    return str(compiled), compiled.params


def _driver(connection: Connection) -> sqlite3.Connection:
    driver: sqlite3.Connection = connection.connection.dbapi_connection  # type: ignore[assignment]
    return driver


def _prepare(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves, to choose its kind
    _enter_wal_mode(connection)
    for pragma in ("foreign_keys=ON", "secure_delete=ON", "temp_store=MEMORY"):
        connection.execute(f"PRAGMA {pragma}")


def _enter_wal_mode(connection: sqlite3.Connection) -> None:
    """When two processes open a new file at once, SQLite tells one that it is busy without waiting."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
