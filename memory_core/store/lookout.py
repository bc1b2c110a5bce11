"""Asks PostgreSQL the time once a second, and so knows whether it is there, and what its clock says."""

import logging
import re
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

import psycopg

log = logging.getLogger(__name__)

Link: TypeAlias = psycopg.Connection[Any]

LOOK_SECONDS = 1.0
LOOK_AGAIN_SECONDS = 0.2
HUNG_SECONDS = 5.0
READINGS = 30

# A failure to connect comes with no error code. These are the ones that waiting will not mend.
_REFUSAL = re.compile(
    r"authentication failed|does not exist|pg_hba\.conf|no password supplied|permission denied for"
    r"|no such (database|user)"  # PgBouncer's
)


class _Reading(NamedTuple):
    took: float  # the quickest is the most exact
    offset: float  # the server's time, less this machine's monotonic clock


class Lookout:
    def __init__(self, connect: Callable[[], Link], on_hang: Callable[[], None]) -> None:
        self.fault: str | None = None
        self._connect = connect
        self._on_hang = on_hang
        self._link: Link | None = None
        self._readings: deque[_Reading] = deque(maxlen=READINGS)
        self._offset: float | None = None
        self._closed = threading.Event()
        self._look()
        threading.Thread(target=self._keep_looking, name="postgres-lookout", daemon=True).start()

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

    def _read_clock(self, link: Link) -> None:
        alarm = threading.Timer(HUNG_SECONDS, self._give_up, [link])
        alarm.daemon = True
        alarm.start()
        try:
            asked = time.monotonic()
            [(seconds,)] = link.execute("SELECT extract(epoch FROM clock_timestamp())::float8")
            answered = time.monotonic()
        finally:
            alarm.cancel()
        self._readings.append(_Reading(answered - asked, seconds - (asked + answered) / 2))
        self._offset, self.fault = min(self._readings).offset, None

    def _give_up(self, link: Link) -> None:
        self.fault = f"it has not answered for {HUNG_SECONDS:g} seconds"
        log.warning("PostgreSQL is away: %s", self.fault)
        cut(link)
        self._on_hang()

    def _hang_up(self) -> None:
        if self._link is not None:
            self._link.close()
            self._link = None


def cut(link: Link) -> None:
    """Makes whatever waits on a connection fail. Closing it from another thread would not be safe."""
    with suppress(psycopg.Error, OSError), socket.fromfd(link.fileno(), socket.AF_INET, socket.SOCK_STREAM) as twin:
        twin.shutdown(socket.SHUT_RDWR)
