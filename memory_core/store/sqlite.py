"""SQLite: a private file with one writer at a time, from which deleted rows are wiped, and an import's scratch."""

import errno
import json
import math
import shutil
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
from sqlalchemy.exc import DBAPIError

from memory_core.errors import StoreError
from memory_core.model import utc_now
from memory_core.store.reserve import DELETING, Reserve

BUSY_SECONDS = 30
MAX_PAGES = 2**30
PAGE_BYTES = 4096
COPIED_IN_RAM = 2**27  # bytes; the new copy of a larger file is made in the temporary folder
COPIES = 3  # that the disk must have room for: that one, the one in the log, and one to spare
BRIEF_SECONDS = 1  # how long a write to a full disk waits for readers to leave the log

# SQLite reports a quota, or a limit on a file's size, as a failed write.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_WRITE)


class Sqlite:
    fault = None  # a file is never away

    def __init__(self, path: Path | None) -> None:
        self.name, self._path = str(path or "the in-memory store"), path
        self._writer = threading.RLock()  # waiting here is quicker and fairer than SQLite's polling
        # A database in memory is a single connection, so there readers take turns too.
        self._reader: AbstractContextManager[Any] = nullcontext() if path else self._writer
        self._reserve = Reserve(path.parent) if path else None
        self._engine = create_engine(
            URL.create("sqlite", database=str(path) if path else None),
            connect_args={"check_same_thread": False, "timeout": BUSY_SECONDS},
            hide_parameters=True,  # they are people's words, and errors get logged
            **({"pool_size": 8, "max_overflow": -1} if path else {"poolclass": StaticPool}),
        )
        if path:
            event.listen(self._engine, "do_connect", lambda *_: _make_private(path))
        event.listen(self._engine, "connect", lambda connection, _: _prepare(connection, self._reserve))
        self._write_link: Connection | None = None  # every write goes through it, so its cache of pages stays true
        self._has_opened = False
        self._has_run_out = False  # a quota shows in no other way
        self._glancing = threading.Lock()
        self._glance_link: PoolProxiedConnection | None = None

    @property
    def is_short_of_room(self) -> bool:
        return self._reserve is not None and (self._has_run_out or self._reserve.is_lent or self._reserve.is_needed)

    @property
    def idle_seconds(self) -> float:
        """Since any process last wrote."""
        try:
            return time.time() - Path(f"{self._path}-wal").stat().st_mtime
        except OSError:
            return math.inf

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._reader, self._engine.connect() as connection:
            _driver(connection).execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self, shared: Sequence[str], exclusive: Sequence[str], synced: bool = True) -> Iterator[Connection]:
        """The one writer holds every lock that could be named."""
        with self._writer:
            try:
                with self._room(), self._transaction(synced) as connection:
                    yield connection
            except (DBAPIError, sqlite3.Error) as error:
                self._has_run_out |= is_out_of_room(error)
                raise

    def glance(self, query: Select[*tuple[Any, ...]], parameters: Mapping[str, str | float]) -> Sequence[Sequence[Any]]:
        """Straight through the driver, which takes a tenth of the time that a pooled transaction does."""
        sql, constants = _compiled(query)
        with self._reader, self._glancing:
            self._glance_link = self._glance_link or self._engine.raw_connection()
            rows: list[Sequence[Any]] = self._glance_link.execute(sql, {**constants, **parameters}).fetchall()
            return rows

    def now(self) -> datetime:
        return utc_now()

    def scrub(self) -> None:
        """Wipes deleted rows from the write-ahead log. The main file's pages were zeroed as they were freed."""
        with self._writer, self._room():
            if not self._empty_log(BUSY_SECONDS):
                raise StoreError(f"{self.name} is too busy to wipe its log; repeat the deletion")

    def compact(self, most_bytes: float) -> bool:
        """Writes the file anew, if it is no larger than that and the disk has room. Returns whether it did.

        Zeroing what is freed is not quite enough: a row that has moved to another page may leave a piece behind.
        """
        if not self._path:
            return True
        size = self._path.stat().st_size
        if self.is_short_of_room or size > min(most_bytes, shutil.disk_usage(self._path).free / COPIES):
            return False
        with self._writer, self._engine.connect() as connection:
            driver = _driver(connection)
            try:
                driver.executescript(f"PRAGMA temp_store={'FILE' if size > COPIED_IN_RAM else 'MEMORY'}; VACUUM")
            finally:
                driver.execute("PRAGMA temp_store=MEMORY")
        self.scrub()
        return True

    @contextmanager
    def using_reserve(self) -> Iterator[None]:
        """What it writes goes to the log, so emptying that gives the room back."""
        with self._writer, self._reserve.lent() if self._reserve else nullcontext():
            try:
                yield
            finally:
                with suppress(sqlite3.Error, DBAPIError):  # what is committed stands, and the next write tries again
                    self._empty_log(BRIEF_SECONDS)

    def close(self) -> None:
        with self._writer, self._glancing:
            for kept in (self._write_link, self._glance_link):
                if kept is not None:
                    kept.close()
            self._write_link = self._glance_link = None
        self._engine.dispose()

    @contextmanager
    def _transaction(self, synced: bool) -> Iterator[Connection]:
        connection = self._write_link = self._write_link or self._engine.connect()
        self._has_opened = True
        try:
            with connection.begin():
                _driver(connection).execute("PRAGMA synchronous=FULL" if synced else "PRAGMA synchronous=NORMAL")
                _driver(connection).execute("BEGIN IMMEDIATE")
                # The file seldom shrinks, so it must leave room for the log, and for the pages that wait there.
                may_grow = self._reserve is None or not self._reserve.is_last_room
                _driver(connection).execute(f"PRAGMA max_page_count={MAX_PAGES if may_grow else 1}")
                yield connection
        except BaseException:
            self._write_link = None
            connection.close()  # a commit that failed leaves its transaction open
            raise

    @contextmanager
    def _room(self) -> Iterator[None]:
        """On a full disk the reserve is for opening the file and for deletions, and other writes keep off it."""
        reserve = self._reserve
        if reserve is None or not self.is_short_of_room:
            yield
        elif reserve.is_lent or DELETING.get():
            with self.using_reserve():
                self._empty_log(BRIEF_SECONDS)
                yield
        else:
            with reserve.locked():
                if not self._has_opened:
                    with self.using_reserve():
                        self._engine.connect().close()
                yield
            self._has_run_out = False

    def _empty_log(self, patience: float) -> bool:
        deadline = time.monotonic() + patience
        with self._engine.connect() as connection:
            driver = _driver(connection)
            driver.execute(f"PRAGMA busy_timeout={patience * 1000:.0f}")
            try:
                while driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    if time.monotonic() >= deadline:
                        return False
                    time.sleep(0.01)
            finally:
                driver.execute(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000}")
        return True


def is_out_of_room(error: BaseException) -> bool:
    if isinstance(error, DBAPIError) and error.orig:
        error = error.orig
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return getattr(error, "sqlite_errorcode", None) in _NO_ROOM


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
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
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


def _prepare(connection: sqlite3.Connection, reserve: Reserve | None) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves, to choose its kind
    _enter_wal_mode(connection)
    for pragma in ("foreign_keys=ON", "secure_delete=ON", "temp_store=MEMORY"):
        connection.execute(f"PRAGMA {pragma}")
    if reserve and reserve.size:  # the log can be emptied only if the main file has room for its pages
        connection.execute(f"PRAGMA wal_autocheckpoint={reserve.size // 2 // PAGE_BYTES}")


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


_SCHEMA = """
PRAGMA journal_mode=OFF;
CREATE TABLE items (pile TEXT, rank REAL, value TEXT);
CREATE INDEX items_in_order ON items (pile, rank);
CREATE TABLE slots (name TEXT PRIMARY KEY, value TEXT);
"""


class Spool:
    """Piles of JSON values, and named slots. SQLite gives its file no name, so not even a crash leaves it behind."""

    def __init__(self, *, in_ram: bool = False) -> None:
        self._connection = sqlite3.connect(":memory:" if in_ram else "", check_same_thread=False)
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
