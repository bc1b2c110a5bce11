"""Keeps Python's cycle collector from walking every cached index, which stops all chats for a second or more.

What survives a full collection is set aside, and the next looks only at what is new. An evicted index holds no cycle,
so it is freed all the same. Whatever else was set aside is looked at again now and then.
"""

import gc
import time
from collections.abc import Mapping

OLDEST_GENERATION = 2
YOUNG_OBJECTS = 10_000  # at the default of 700, every request would be interrupted several times
THOROUGH_SECONDS = 1800


class _Sparing:
    def __init__(self) -> None:
        self._thorough_at = time.monotonic() + THOROUGH_SECONDS

    def __call__(self, phase: str, info: Mapping[str, int]) -> None:
        if info["generation"] != OLDEST_GENERATION:
            return
        if phase == "stop":
            gc.freeze()
        elif time.monotonic() >= self._thorough_at:
            self._thorough_at = time.monotonic() + THOROUGH_SECONDS
            gc.unfreeze()


def spare_long_lived_objects() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    gc.callbacks.append(_Sparing())
