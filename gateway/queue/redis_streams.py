"""The queue on Redis: a stream for each lane that has jobs, and a sorted set of when each lane is due."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import RedisError, ResponseError

from gateway.errors import QueueError, QueueFullError
from gateway.queue.contract import Backlog, DeadLetter, Job, Lease, Outcome, Sent, user_key_of
from gateway.queue.embedded import EmbeddedQueue
from gateway.runtime import metrics
from memory_core import StoreError
from memory_core.model import new_id

log = logging.getLogger(__name__)

SCRIPT = Path(__file__).with_suffix(".lua")
PREFIX = "mnemogate:"  # as in the script
DUE, DEAD = f"{PREFIX}due", f"{PREFIX}dead"
TIMEOUT_SECONDS = 1.5
PAGE = 200

LOOK_SECONDS = 0.5
GRACE_SECONDS = 2.0  # for a worker that had a job in hand when Redis lost it
JOBS_AT_ONCE = 1000

Learned = Callable[[Collection[str], Collection[str]], set[str]]  # of these users' jobs with these ids, the stored


class RedisQueue:
    fault = None  # it finds out by asking

    def __init__(self, url: str) -> None:
        self._redis: Any = Redis.from_url(
            url,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            # One retry replaces a pooled connection to a server that has restarted.
            retry=Retry(NoBackoff(), 1, (RedisConnectionError,)),
            protocol=2,
            max_connections=10_000,
        )
        self._script = self._redis.register_script(SCRIPT.read_bytes())

    async def put(self, jobs: Sequence[Job]) -> None:
        await self._call("put", *(value for job in jobs for value in (job.id, job.lane, job.marks, job.payload)))

    async def waiting(self, lane: str, *, hurried: bool = False) -> dict[str, str]:
        with _translated():
            marks = await self._redis.hgetall(f"{PREFIX}marks:{lane}")
        return {job_id.decode(): own.decode() for job_id, own in marks.items()}

    async def peek(self, lane: str, ids: Collection[str]) -> list[Job]:
        return list(map(_listed_job, await self._call("peek", lane, *ids)))

    async def lease(self, limit: int, seconds: float) -> Lease | None:
        token = new_id()
        if (taken := await self._call("lease", token, seconds, limit)) is None:
            return None
        lane, failures, entries = taken
        jobs = [_listed_job(fields) for _, fields in entries]
        return Lease(lane.decode(), token, int(failures), jobs, [position.decode() for position, _ in entries])

    async def renew(self, lease: Lease, seconds: float) -> None:
        await self._call("renew", lease.lane, lease.token, seconds)

    async def settle(self, lease: Lease, outcome: Outcome) -> None:
        finished = zip(lease.positions, lease.jobs[: outcome.finished], strict=False)
        each = [value for position, job in finished for value in (position, job.id, outcome.dead.get(job.id, ""))]
        await self._call("settle", lease.lane, lease.token, outcome.retry_in, outcome.failures, *each)

    async def purge(self, prefix: str, concerns: Callable[[Job], bool]) -> None:
        """A lane that this empties is closed by the next worker to lease it."""
        with _translated():
            async for position, job in self._queued(prefix):
                if concerns(job):
                    await self._call("remove", job.lane, position, job.id)
        for letter in await self.dead_letters():
            if letter.job.lane.startswith(prefix) and concerns(letter.job):
                await self.discard(letter)

    async def scrub(self) -> None:
        """Redis's own files are beyond a client's reach."""

    async def backlog(self) -> Backlog:
        count, lag, dead = await self._call("backlog")
        return Backlog(int(count), max(float(lag), 0), dead)

    async def jobs(self) -> AsyncIterator[Job]:
        with _translated():
            async for _, job in self._queued(""):
                yield job

    async def dead_letters(self) -> list[DeadLetter]:
        with _translated():
            return [
                DeadLetter(_job(fields), fields[b"cause"].decode(), int(at.partition(b"-")[0]) / 1000, at.decode())
                async for at, fields in self._entries(DEAD)
            ]

    async def discard(self, letter: DeadLetter) -> None:
        with _translated():
            await self._redis.xdel(DEAD, letter.position)

    async def departures(self, jobs: Sequence[Sent]) -> tuple[set[str], set[str]]:
        """Of those that no longer wait: the ids that were settled or purged, which is told once, and the others."""
        settled, missing = await self._call("departures", *chain(*jobs)) if jobs else ([], [])
        return set(map(bytes.decode, settled)), set(map(bytes.decode, missing))

    async def settings(self) -> dict[str, str]:
        """Those that decide whether it can lose a turn. A hosted Redis may not tell."""
        with _translated():
            await self._redis.ping()
            try:
                return dict(await self._redis.config_get("append*") | await self._redis.config_get("maxmemory*"))
            except ResponseError:
                return {}

    async def aclose(self) -> None:
        await self._redis.aclose()

    async def _call(self, command: str, *arguments: str | bytes | float) -> Any:
        with _translated():
            return await self._script(args=[command, *arguments])

    async def _queued(self, prefix: str) -> AsyncIterator[tuple[bytes, Job]]:
        for lane in {lane.decode() async for lane, _ in self._redis.zscan_iter(DUE, match=f"{prefix}*", count=1000)}:
            async for position, fields in self._entries(f"{PREFIX}jobs:{lane}"):
                yield position, _job(fields)

    async def _entries(self, stream: str) -> AsyncIterator[tuple[bytes, dict[bytes, bytes]]]:
        start = b"-"
        while page := await self._redis.xrange(stream, start, count=PAGE):
            for entry in page:
                yield entry
            start = b"(" + page[-1][0]


def _listed_job(fields: list[bytes]) -> Job:
    return _job(dict(zip(fields[::2], fields[1::2], strict=True)))


def _job(fields: dict[bytes, bytes]) -> Job:
    return Job(fields[b"id"].decode(), fields[b"lane"].decode(), fields[b"marks"].decode(), fields[b"payload"])


@contextmanager
def _translated() -> Iterator[None]:
    """The client sends through `wait_for`, which on Python 3.11 can swallow a cancellation, and so a deadline."""
    task = asyncio.current_task()
    cancellations = task.cancelling() if task else 0
    try:
        yield
    except (RedisError, OSError) as error:
        if "command not allowed when used memory" in str(error):  # Redis 6 gives a script's error no code
            raise QueueFullError("Redis has reached its maxmemory") from error
        raise QueueError(f"cannot use Redis: {str(error)[:200]}") from error
    if task and task.cancelling() > cancellations:
        raise asyncio.CancelledError


class TrackedRedisQueue(RedisQueue):
    """Counts the turns that Redis loses, as when it is flushed, restarted without its files, or replaced by a replica.

    Most jobs have left by the first look. The ids of the rest go into `book`, which every process goes over.
    """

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

    async def purge(self, prefix: str, concerns: Callable[[Job], bool]) -> None:
        """Behind a backlog, the traces of these jobs would be gone before a look came to them."""
        await super().purge(prefix, concerns)
        await self._check(await self._book.sent(prefix=prefix))

    async def aclose(self) -> None:
        self._looking.cancel()
        await asyncio.wait([self._looking])
        with suppress(QueueError):
            await self._book_new()
            await self._check_booked()
        await super().aclose()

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
            settled, unexplained = await self._check(page)
            gone |= {seq: sent for seq, sent in page.items() if sent.id in unexplained}
            self._bookmark = max(page) if len(page) == JOBS_AT_ONCE else 0
            if not self._bookmark or not (settled or unexplained):
                return gone

    async def _check(self, booked: dict[int, Sent]) -> tuple[set[str], set[str]]:
        settled, unexplained = await self.departures(list(booked.values()))
        await self._book.strike_off([seq for seq, sent in booked.items() if sent.id in settled])
        return settled, unexplained

    async def _count(self, gone: dict[int, Sent]) -> None:
        users, ids = {user_key_of(sent.lane) for sent in gone.values()}, {sent.id for sent in gone.values()}
        learned = await asyncio.to_thread(self._learned, users, ids)
        if lost := await self._book.strike_off(list(gone)) - learned:  # of several processes, one strikes off each
            metrics.TURNS_LOST.labels("redis").inc(len(lost))
            log.error("Redis has lost %d turns, which are not remembered; `mnemogate doctor` checks it", len(lost))
