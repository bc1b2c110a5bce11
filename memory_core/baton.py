"""Lets background threads run one at a time, and change over only where one of them has to wait anyway.

Left to the GIL, they change over at every call into SQLite, and each change wakes another core and finds its cache
cold. The baton guards no data: a thread that has waited long for it goes on without.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 0.1


class Baton:
    def __init__(self, patience: float = PATIENCE_SECONDS) -> None:
        self._patience = patience
        self._lock = threading.Lock()
        self._holder: int | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        self._take()
        try:
            yield
        finally:
            self._pass_on()

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """Around a wait that needs no GIL, and never within a transaction, which the next holder would wait for."""
        was_held = self._pass_on()
        try:
            yield
        finally:
            if was_held:
                self._take()

    def _take(self) -> None:
        if self._lock.acquire(timeout=self._patience):
            self._holder = threading.get_ident()

    def _pass_on(self) -> bool:
        if is_held := self._holder == threading.get_ident():
            self._holder = None
            self._lock.release()
        return is_held


BATON = Baton()  # one to a process, like the GIL
