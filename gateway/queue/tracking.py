"""Counts the turns that Redis loses, as when it is flushed, restarted without its files, or replaced by a replica."""

import asyncio
import logging
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from gateway.errors import QueueError
from gateway.queue.contract import Job, Sent, user_key_of
from gateway.queue.embedded import EmbeddedQueue
from gateway.queue.redis_streams import RedisQueue
from gateway.runtime import metrics
from memory_core import StoreError

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.5
GRACE_SECONDS = 2.0  # for a worker that had a job in hand when Redis lost it
JOBS_AT_ONCE = 1000

Learned = Callable[[Collection[str], Collection[str]], set[str]]  # of these users' jobs with these ids, the stored


class TrackedRedisQueue(RedisQueue):
    """Most jobs have left by the first look. The ids of the rest go into `book`, which every process goes over."""

    def __init__(self, url: str, book: EmbeddedQueue, learned: Learned) -> None:
        super().__init__(url)
        self._book = book
        self._learned = learned
        self._unbooked: list[Sent] = []
        self._bookmark = 0
        self._looking = asyncio.create_task(self._keep_looking())

    async def put(self, jobs: Sequence[Job]) -> None:
        await super().put(jobs)
        self._unbooked += [Sent(job.id, job.lane) for job in jobs if job.marks]

    async def close(self) -> None:
        self._looking.cancel()
        await asyncio.wait([self._looking])
        with suppress(QueueError):
            await self._book_new()
            await self._check_booked()
        await super().close()

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            with suppress(QueueError, StoreError):
                await self._book_new()
                if gone := await self._check_booked():
                    await asyncio.sleep(GRACE_SECONDS)
                    await self._count(gone)

    async def _book_new(self) -> None:
        if new := self._unbooked[:]:
            settled: set[str] = set()
            with suppress(QueueError):
                settled, _ = await self.departures(new)
            self._unbooked[: len(new)] = new = [sent for sent in new if sent.id not in settled]
            await self._book.note_sent(new)
            del self._unbooked[: len(new)]

    async def _check_booked(self) -> dict[int, Sent]:
        """Goes on from page to page for as long as it finds jobs gone, so a backlog that only waits costs little."""
        gone: dict[int, Sent] = {}
        while True:
            page = await self._book.sent(self._bookmark, JOBS_AT_ONCE)
            settled, unexplained = await self.departures(list(page.values()))
            await self._book.strike_off([seq for seq, sent in page.items() if sent.id in settled])
            gone |= {seq: sent for seq, sent in page.items() if sent.id in unexplained}
            self._bookmark = max(page) if len(page) == JOBS_AT_ONCE else 0
            if not self._bookmark or not (settled or unexplained):
                return gone

    async def _count(self, gone: dict[int, Sent]) -> None:
        users, ids = {user_key_of(sent.lane) for sent in gone.values()}, {sent.id for sent in gone.values()}
        learned = await asyncio.to_thread(self._learned, users, ids)
        if lost := await self._book.strike_off(list(gone)) - learned:  # of several processes, one strikes off each
            metrics.TURNS_LOST.labels("redis").inc(len(lost))
            log.error("Redis has lost %d turns, which are not remembered; `mnemogate doctor` checks it", len(lost))
