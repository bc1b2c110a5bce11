"""Wakes waiters in this process at once. Those in other processes find out by polling."""

import asyncio
from contextlib import suppress
from weakref import WeakValueDictionary


class Signal:
    """A waiter may name a subject, and is then woken for that alone."""

    def __init__(self) -> None:
        self._awaited: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    @property
    def subjects(self) -> int:
        """How many are being waited for."""
        return len(self._awaited)

    def fire(self, subject: str = "") -> None:
        if event := self._awaited.pop(subject, None):
            event.set()

    def next(self, subject: str = "") -> asyncio.Event:
        """Take this before looking, and wait on it afterwards: then no firing can slip in between."""
        return self._awaited.setdefault(subject, asyncio.Event())


async def wait_briefly(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
