"""Room kept back in a data folder, since SQLite must write even to open a file or to delete from it."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path

MAX_BYTES = 8 * 2**20
SHARE_OF_DISK = 8  # on a tiny disk, one part in so many

# Whether the work at hand is a deletion. No other write gets the reserve, since what filled the disk may take it too.
DELETING = ContextVar("deleting", default=False)


class Reserve:
    """A file of zeros. It does nothing until it has been `set_aside`. Each instance serves one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "mnemogate.reserve"
        self._is_locked = False
        self.is_lent = False

    def set_aside(self) -> None:
        with suppress(OSError):  # the disk is full already
            self._file.touch(mode=0o600)
            with self.locked():
                pass

    @cached_property
    def size(self) -> int:
        """How large it should be."""
        if sys.platform == "win32":
            return 0
        return min(MAX_BYTES, shutil.disk_usage(self._file.parent).total // SHARE_OF_DISK)

    @property
    def is_needed(self) -> bool:
        """Whether the disk is so full that a deletion may not fit without it."""
        try:
            return min(self._file.stat().st_size, shutil.disk_usage(self._file.parent).free) < self.size
        except OSError:
            return False

    @property
    def is_last_room(self) -> bool:
        """Whether a write that has not been lent the reserve would take the last of the disk."""
        return self._is_locked and not self.is_lent and shutil.disk_usage(self._file.parent).free < self.size

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps the folder's other writers from room that is lent, and at the end takes back what it can."""
        if sys.platform == "win32" or self._is_locked or not self._file.exists():
            yield
            return
        import fcntl  # Windows has no such lock, and so its reserve stays empty

        with self._file.open("ab", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            self._is_locked = True
            try:
                yield
            finally:
                self._is_locked = False
                with suppress(OSError):
                    file.write(bytes(max(self.size - self._file.stat().st_size, 0)))

    @contextmanager
    def lent(self) -> Iterator[None]:
        with self.locked():
            if not (was_lent := self.is_lent) and self._is_locked:
                self._file.write_bytes(b"")
            self.is_lent = True
            try:
                yield
            finally:
                self.is_lent = was_lent
