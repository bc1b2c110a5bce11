"""PostgreSQL: many writers, kept apart by named locks, over connections that may break at any time.

Nothing outlives a transaction, be it a lock, a setting or a statement, so PgBouncer may pool them.
"""

import logging
import re
import selectors
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

import psycopg
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict

from memory_core.errors import StoreError

log = logging.getLogger(__name__)

Driver: TypeAlias = psycopg.Connection[Any]

POOL_SIZE = 8
POOL_OVERFLOW = 8
WAIT_SECONDS = 30  # for a connection of the pool, or for a lock
STALLED_SECONDS = 10  # after so long a silence the server ends a transaction, and frees its locks
HEARTBEAT_SECONDS = 2
LOOK_SECONDS = 1.0
LOOK_AGAIN_SECONDS = 0.2
HUNG_SECONDS = 5.0
SAMPLES = 30

# A failure to connect comes with no error code. These are the ones that waiting will not mend.
_REFUSAL = re.compile(
    r"authentication failed|does not exist|pg_hba\.conf|no password supplied|permission denied for"
    r"|no such (database|user)"  # PgBouncer's
)

# The URL may say otherwise. The TCP settings notice a host that has vanished without closing its connections.
_DEFAULTS = {
    "application_name": "mnemogate",
    "client_encoding": "utf8",
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}
_LIMITS = (
    f"set_config('idle_in_transaction_session_timeout', '{STALLED_SECONDS}s', true)",
    f"set_config('lock_timeout', '{WAIT_SECONDS}s', true)",
)


class Postgres:
    def __init__(self, url: str) -> None:
        try:
            # Behind a pooler each transaction may get another session, which lacks what was prepared in the last.
            options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url) | {"prepare_threshold": None}
        except psycopg.Error:  # its message quotes the URL, password and all
            raise StoreError("the PostgreSQL URL is malformed; percent-encode the password, and check `?…`") from None
        host = str(options.get("host", "the local socket")).rpartition("@")[2]
        self.name = f"PostgreSQL at {host}:{options.get('port', 5432)}"
        self._lock = threading.Lock()
        self._lent: set[Driver] = set()
        self._beating = threading.Lock()
        self._writers: set[Driver] = set()
        # A writer's index may fetch a record through a second connection, so writers never take the whole pool.
        self._may_write = threading.Semaphore(POOL_SIZE + POOL_OVERFLOW - 2)
        self._closed = threading.Event()
        self._monitor = ServerMonitor(lambda: psycopg.connect(**options, autocommit=True), self._cut_off)
        if self._monitor.is_refused:
            self._monitor.close()
            raise StoreError(f"cannot use {self.name}: {self.fault}")
        self._engine = sa.create_engine(
            "postgresql+psycopg://",
            connect_args=options,
            hide_parameters=True,  # they are people's words, and errors get logged
            isolation_level="READ COMMITTED",  # a writer must see what was committed while it waited for its locks
            pool_size=POOL_SIZE,
            max_overflow=POOL_OVERFLOW,
            pool_timeout=WAIT_SECONDS,
        )
        sa.event.listen(self._engine, "checkout", _replace_if_closed)
        self._snapshots = self._engine.execution_options(isolation_level="REPEATABLE READ")
        threading.Thread(target=self._beat, name="postgres-heartbeat", daemon=True).start()

    @property
    def fault(self) -> str | None:
        return self._monitor.fault

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self._snapshots.connect() as connection, _listed(connection, self._lent, self._lock):
            yield connection

    @contextmanager
    def writing(self, shared: Sequence[str], exclusive: Sequence[str], synced: bool = True) -> Iterator[sa.Connection]:
        """Everybody takes the locks in one order: the shared ones first, and each kind by name.

        Every commit is synced, since other nodes would outlive a lost one with its version in their caches.
        """
        locks = ["pg_advisory_xact_lock_shared(hashtextextended(%s, 0))"] * len(shared)
        locks += ["pg_advisory_xact_lock(hashtextextended(%s, 0))"] * len(exclusive)
        names = tuple(f"mnemogate:{name}" for name in (*sorted(shared), *sorted(exclusive)))
        with (
            self._may_write,
            self._engine.connect() as connection,
            _listed(connection, self._lent, self._lock),
            connection.begin(),
        ):
            connection.exec_driver_sql(f"SELECT {', '.join((*_LIMITS, *locks))}", names)
            with _listed(connection, self._writers, self._beating):
                yield connection

    def now(self) -> datetime:
        return self._monitor.now()

    def close(self) -> None:
        self._closed.set()
        self._monitor.close()
        self._engine.dispose()

    def _cut_off(self) -> None:
        """Frees the threads that are waiting for a server that has hung."""
        with self._lock:
            for link in self._lent:
                _cut(link)

    def _beat(self) -> None:
        """Tells the server that our writers are busy, not stalled. A stopped process stops doing so."""
        while not self._closed.wait(HEARTBEAT_SECONDS):
            with self._beating:
                for link in self._writers:
                    if link.lock.acquire(blocking=False):  # or else it is speaking for itself
                        with suppress(psycopg.Error):
                            if link.info.transaction_status == psycopg.pq.TransactionStatus.INTRANS:
                                link.pgconn.exec_(b"SELECT")
                        link.lock.release()


@contextmanager
def _listed(connection: sa.Connection, links: set[Driver], lock: threading.Lock) -> Iterator[None]:
    link: Driver = connection.connection.dbapi_connection  # type: ignore[assignment]
    with lock:
        links.add(link)
    try:
        yield
    finally:
        with lock:
            links.remove(link)


def _replace_if_closed(link: Driver, *_: object) -> None:
    """An idle connection has something to read only if the server has ended it. Unlike a ping, looking is free."""
    with selectors.DefaultSelector() as selector:
        if link.closed or (selector.register(link, selectors.EVENT_READ) and selector.select(0)):
            raise sa.exc.InvalidatePoolError


class _ClockSample(NamedTuple):
    took: float  # the quickest is the most exact
    offset: float  # the server's time, less this machine's monotonic clock


class ServerMonitor:
    """Asks the time once a second, and so knows whether the server is there, and what its clock says."""

    def __init__(self, connect: Callable[[], Driver], on_hang: Callable[[], None]) -> None:
        self.fault: str | None = None
        self._connect = connect
        self._on_hang = on_hang
        self._link: Driver | None = None
        self._samples: deque[_ClockSample] = deque(maxlen=SAMPLES)
        self._offset: float | None = None
        self._closed = threading.Event()
        self._look()
        threading.Thread(target=self._keep_looking, name="postgres-monitor", daemon=True).start()

    @property
    def is_refused(self) -> bool:
        return bool(self.fault and _REFUSAL.search(self.fault))

    def now(self) -> datetime:
        """This machine's own time, until the server has first answered."""
        return datetime.fromtimestamp(time.time() if self._offset is None else time.monotonic() + self._offset, UTC)

    def close(self) -> None:
        self._closed.set()

    def _keep_looking(self) -> None:
        while not self._closed.wait(LOOK_AGAIN_SECONDS if self.fault else LOOK_SECONDS):
            was = self.fault
            self._look()
            if self.fault and not was:
                log.warning("PostgreSQL is away: %s", self.fault)
            elif was and not self.fault:
                log.info("PostgreSQL is back")
        self._hang_up()

    def _look(self) -> None:
        if self._link is not None:
            with suppress(psycopg.Error):  # one lost connection does not yet mean a lost server
                return self._read_clock(self._link)
        self._hang_up()
        try:
            self._link = self._connect()
            for _ in range(3):  # a new connection's first answer is slow, and so inexact
                self._read_clock(self._link)
        except psycopg.Error as error:
            self.fault = str(error).partition("\n")[0].rpartition("failed: ")[2]
        return None

    def _read_clock(self, link: Driver) -> None:
        alarm = threading.Timer(HUNG_SECONDS, self._give_up, [link])
        alarm.daemon = True
        alarm.start()
        try:
            asked = time.monotonic()
            [(seconds,)] = link.execute("SELECT extract(epoch FROM clock_timestamp())::float8")
            answered = time.monotonic()
        finally:
            alarm.cancel()
        self._samples.append(_ClockSample(answered - asked, seconds - (asked + answered) / 2))
        self._offset, self.fault = min(self._samples).offset, None

    def _give_up(self, link: Driver) -> None:
        self.fault = f"it has not answered for {HUNG_SECONDS:g} seconds"
        log.warning("PostgreSQL is away: %s", self.fault)
        _cut(link)
        self._on_hang()

    def _hang_up(self) -> None:
        if self._link is not None:
            self._link.close()
            self._link = None


def _cut(link: Driver) -> None:
    """Makes whatever waits on a connection fail. Closing it from another thread would not be safe."""
    with suppress(psycopg.Error, OSError), socket.fromfd(link.fileno(), socket.AF_INET, socket.SOCK_STREAM) as twin:
        twin.shutdown(socket.SHUT_RDWR)
