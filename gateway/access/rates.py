"""Each key's rate limit. A request asks only this process; once a second the processes tell each other."""

import asyncio
import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from gateway.errors import ApiError
from memory_core import StoreError

SHARE_SECONDS = 1.0
IDLE_SECONDS = 60  # by when a bucket is full again, and as good as new


@dataclass(slots=True)
class _Bucket:
    """Holds up to a minute's requests, and fills evenly."""

    left: float
    used_at: float
    unshared: int = 0
    total: int | None = None  # everybody's requests, when last shared


class RateLimits:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: dict[str, _Bucket] = {}

    def take(self, name: str, per_minute: int) -> None:
        now = self._clock()
        if (bucket := self._buckets.get(name)) is None:
            bucket = self._buckets[name] = _Bucket(per_minute, now)
        bucket.left = min(per_minute, max(bucket.left, -per_minute) + (now - bucket.used_at) * per_minute / 60)
        bucket.used_at = now
        if bucket.left < 1:
            wait = math.ceil((1 - bucket.left) * 60 / per_minute)
            message = f"this key is limited to {per_minute:,} requests a minute; try again in {wait} s"
            raise ApiError(429, message, "rate_limit_exceeded", {"retry-after": str(wait)})
        bucket.left -= 1
        bucket.unshared += 1

    async def keep_sharing(self, tally: Callable[[Mapping[str, int]], Mapping[str, int]]) -> None:
        while True:
            await asyncio.sleep(SHARE_SECONDS)
            await self.share(tally)

    async def share(self, tally: Callable[[Mapping[str, int]], Mapping[str, int]]) -> None:
        """Adds this process's requests to the common totals, and takes the others' out of its buckets."""
        now = self._clock()
        self._buckets = {name: bucket for name, bucket in self._buckets.items() if now - bucket.used_at < IDLE_SECONDS}
        if not (ours := {name: bucket.unshared for name, bucket in self._buckets.items()}):
            return
        totals: Mapping[str, int] = {}
        with suppress(StoreError):  # each process then limits by itself
            totals = await asyncio.to_thread(tally, ours)
        for name, count in ours.items():
            bucket, total = self._buckets[name], totals.get(name)
            if total is not None and bucket.total is not None:
                bucket.left -= max(total - bucket.total - count, 0)
            bucket.unshared -= count
            bucket.total = total
