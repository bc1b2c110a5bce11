"""Makes background work wait while chats need the CPU, since it shares the GIL with them."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple, Self

BUSY = 0.4  # of a core, used by the process's other threads
LEAST_SHARE = 0.05  # of the time, which maintenance gets however busy they are
LOOK_SECONDS = 0.1
NAP_SECONDS = 0.005  # an event loop that works for all of such a nap has chats queueing for it
GIVE_WAY_SECONDS = 1.0


async def let_chats_go_first() -> None:
    """Returns once the event loop has time to spare, or after a second."""
    at_the_latest = time.monotonic() + GIVE_WAY_SECONDS
    while time.monotonic() < at_the_latest:
        worked = time.thread_time()
        await asyncio.sleep(NAP_SECONDS)
        if time.thread_time() - worked < NAP_SECONDS:
            return


class _Clocks(NamedTuple):
    wall: float
    own: float
    others: float

    @classmethod
    def now(cls) -> Self:
        own = time.thread_time()
        return cls(time.monotonic(), own, time.process_time() - own)


class Pace:
    """For one thread. A count of chats would not do alone: one that waits for its model costs next to nothing."""

    def __init__(self, is_crowded: Callable[[], bool]) -> None:
        self._is_crowded = is_crowded
        self._resumed: _Clocks | None = None

    def give_way(self) -> None:
        now = _Clocks.now()
        before = self._resumed or now
        at_the_latest = now.wall + (now.own - before.own) * (1 / LEAST_SHARE - 1)
        while now.wall < at_the_latest and self._is_busy(before, now):
            time.sleep(min(LOOK_SECONDS, at_the_latest - now.wall))
            before, now = now, _Clocks.now()
        self._resumed = now

    def _is_busy(self, before: _Clocks, now: _Clocks) -> bool:
        return self._is_crowded() and now.others - before.others > BUSY * (now.wall - before.wall)
