"""One database, SQLite or PostgreSQL: migrating it, transactions, and errors that quote nobody."""

import math
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, Select
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, SQLAlchemyError

from memory_core.errors import DiskFullError, InvalidInputError, MemoryCoreError, StoreError
from memory_core.store.sqlite import Sqlite, is_out_of_room

if TYPE_CHECKING:
    from memory_core.store.postgres import Postgres

Location: TypeAlias = str | Path | None  # a PostgreSQL URL, a SQLite file, or None for a database in memory

POSTGRES_SCHEMES = ("postgresql://", "postgres://")

_migrating = threading.Lock()  # Alembic keeps its context in a global


class Database:
    """Migrated to the newest revision in `migrations`: when opened or, with no server or no room, as soon as can be."""

    def __init__(self, location: Location, migrations: Path) -> None:
        self._backend = _backend_for(location)
        # A server's own files, and its disk, are beyond a client's reach.
        self._file = self._backend if isinstance(self._backend, Sqlite) else None
        self._migrations = migrations
        self._is_migrated = False
        self.name = self._backend.name
        self.is_in_ram = location is None
        try:
            self._make_ready()
        except StoreError as error:
            if not self.fault and not isinstance(error, DiskFullError):
                self.close()
                raise

    @property
    def fault(self) -> str | None:
        """Why the server is known to be away. Calls fail at once meanwhile, and wait for no timeout."""
        fault = self._backend.fault
        return fault and f"cannot use {self.name}: {fault}"

    @property
    def is_short_of_room(self) -> bool:
        return self._file is not None and self._file.is_short_of_room

    def now(self) -> datetime:
        """The time by the database's clock, on which all nodes agree."""
        return self._backend.now()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A consistent snapshot."""
        self._make_ready()
        with self._translated(), self._backend.reading() as connection:
            yield connection

    @contextmanager
    def writing(
        self, *, shared: Sequence[str] = (), exclusive: Sequence[str] = (), synced: bool = True
    ) -> Iterator[Connection]:
        """A transaction, which begins once it holds the locks of these names.

        It is on disk when the block ends, unless not `synced`: for work that is simply done again after a power cut.
        """
        self._make_ready()
        with self._translated(), self._backend.writing(shared, exclusive, synced) as connection:
            yield connection

    def glance(self, query: Select[*tuple[Any, ...]], **parameters: str | float) -> Sequence[Sequence[Any]]:
        """The rows of one query that every chat makes, at the least cost. Its columns must be text or integers."""
        if self._file is None:
            with self.reading() as connection:
                return connection.execute(query, parameters).all()
        self._make_ready()
        with self._translated():
            return self._file.glance(query, parameters)

    def scrub(self) -> None:
        """Wipes what deleted rows have left on disk, as far as a client can."""
        if self._file:
            with self._translated():
                self._file.scrub()

    def compact(self, most_bytes: float, unless_idle_for: float = math.inf) -> bool:
        """Wipes the last traces from a file, and returns False if that must wait.

        It holds up all writers for about 6 ms a megabyte. So the file must be small, or unwritten for so many seconds.
        """
        if self._file is None:
            return True
        with self._translated():
            return self._file.compact(math.inf if self._file.idle_seconds > unless_idle_for else most_bytes)

    @contextmanager
    def using_reserve(self) -> Iterator[None]:
        """Within it, a full disk has some room, for work that will give back more."""
        with self._translated(), self._file.using_reserve() if self._file else nullcontext():
            yield

    def close(self) -> None:
        self._backend.close()

    def _make_ready(self) -> None:
        if fault := self.fault:
            raise StoreError(fault)
        if not self._is_migrated:
            with _migrating, self._translated():
                self._migrate()

    def _migrate(self) -> None:
        if self._is_migrated:
            return
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_locations", str(self._migrations / "versions").replace("%", "%%"))
        applied: list[object] = []
        config.attributes["on_version_apply"] = lambda step, **_: applied.append(step)
        # Of several nodes that start at once, one migrates, and the others then find nothing to do.
        with self._backend.writing((), ["migration"]) as connection:
            config.attributes.update(connection=connection, version_table=f"{self._migrations.parent.name}_version")
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise StoreError(f"{self.name} was written by a newer mnemogate; upgrade to open it") from error
        if applied:
            self.scrub()  # a migration may have taken words out
        self._is_migrated = True

    @contextmanager
    def _translated(self) -> Iterator[None]:
        """A `StoreError` may pass, and is worth waiting out. A refused value would be refused for ever."""
        try:
            yield
        except DataError as error:
            raise InvalidInputError("a value holds a NUL, or is too large for the database") from error
        except IntegrityError as error:
            raise MemoryCoreError(f"{self.name} refused a row: {_first_line(error)}") from error
        except (SQLAlchemyError, sqlite3.Error, OSError) as error:
            kind = DiskFullError if is_out_of_room(error) else StoreError
            raise kind(f"cannot use {self.name}: {_first_line(error)}") from error


def _backend_for(location: Location) -> "Sqlite | Postgres":
    if isinstance(location, str) and location.startswith(POSTGRES_SCHEMES):
        from memory_core.store.postgres import Postgres  # a laptop need not wait for its driver to load

        return Postgres(location)
    return Sqlite(None if location is None else Path(location).expanduser())


def _first_line(error: Exception) -> str:
    """The lines after it may quote a row."""
    return str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
