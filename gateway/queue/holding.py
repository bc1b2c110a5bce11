"""The last resort for a chat's turn when no queue can be written, as on a full disk: RAM, until one can."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress

from gateway import metrics
from gateway.queue.contract import Job, Queue, QueueError

log = logging.getLogger(__name__)

MAX_BYTES = 64 * 2**20
RETRY_SECONDS = 0.25
JOBS_AT_ONCE = 100


class Holding:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self.jobs: list[Job] = []
        self._size = 0
        self._retrying: asyncio.Task[None] | None = None

    def hold(self, jobs: Sequence[Job], cause: str) -> None:
        if (size := self._size + sum(len(job.payload) for job in jobs)) > MAX_BYTES:
            raise QueueError(f"{cause}, and {MAX_BYTES >> 20} MB of turns are already waiting in RAM")
        self.jobs += jobs
        self._size = size
        metrics.TURNS_HELD.inc(len(jobs))
        if self._retrying is None or self._retrying.done():
            log.error("%s; turns wait in RAM, and will be lost if this process ends first", cause)
            self._retrying = asyncio.create_task(self._retry())

    def drop(self, concerns: Callable[[Job], bool]) -> None:
        self.jobs = [job for job in self.jobs if not concerns(job)]
        self._size = sum(len(job.payload) for job in self.jobs)

    async def close(self) -> None:
        if self._retrying is not None:
            self._retrying.cancel()
            await asyncio.wait([self._retrying])
        await self._hand_in()
        if self.jobs:
            metrics.TURNS_LOST.labels("shutdown").inc(len(self.jobs))
            log.error("%d turns could not be queued before the process ended, and are not remembered", len(self.jobs))

    async def _retry(self) -> None:
        while self.jobs:
            await asyncio.sleep(RETRY_SECONDS)
            await self._hand_in()
        log.info("no turns wait in RAM any more")

    async def _hand_in(self) -> None:
        with suppress(QueueError):
            while batch := self.jobs[:JOBS_AT_ONCE]:
                await self._queue.put(batch)
                self.drop(frozenset(batch).__contains__)
