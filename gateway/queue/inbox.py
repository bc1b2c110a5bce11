"""The gateway's side of the queue: handing turns in, and waiting until they are learned."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from math import inf
from weakref import WeakValueDictionary

from gateway.errors import QueueError
from gateway.queue.contract import Job, Queue, lane_of, lanes_within, readable
from gateway.runtime import metrics
from memory_core import Owner
from memory_core.records import Observation

log = logging.getLogger(__name__)

MAX_BYTES = 64 * 2**20
RETRY_SECONDS = 0.25
JOBS_AT_ONCE = 100

FIRST_POLL_SECONDS, LONGEST_POLL_SECONDS = 0.02, 0.08  # for a worker in another process
POLLS_PER_SECOND = 100  # of all waiters together
HURRIED_POLL_SECONDS = 0.12  # but a chat, which gives up soon, gets a second look however many wait
STALL_SECONDS = 60
LOOK_SECONDS = 0.5  # the least that a queue is given to take a turn, or to say what is waiting in it

Held = Callable[[], Awaitable[set[str] | None]]  # the fingerprints that a request has; None if it needs every job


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


class Holding:
    """The last resort for a chat's turn when no queue can be written, as on a full disk: RAM, until one can."""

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


class Inbox:
    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self.holding = Holding(queue)
        self.arrived = Signal()
        self.settled = Signal()
        self._on_the_way: dict[asyncio.Task[None], str] = {}  # each with its lane

    async def put(self, observations: Callable[[], Iterable[Observation]]) -> None:
        """Returns once they are durable."""
        await self.queue.put(await as_jobs(observations))
        self.arrived.fire()

    def expect(self, owner: Owner, putting: asyncio.Task[None]) -> None:
        """A turn is accepted, and `flush` must wait for it, from before it is in the queue."""
        self._on_the_way[putting] = lane_of(owner)
        putting.add_done_callback(self._on_the_way.pop)

    async def put_or_hold(self, jobs: Sequence[Job]) -> bool:
        """For a chat's turn, which nobody will send again. Returns False if for now it is only in RAM."""
        if not jobs:
            return True
        try:
            if self.holding.jobs:
                raise QueueError("the queue cannot be written")  # and these must not overtake
            await self.queue.put(jobs)
        except QueueError as error:
            self.holding.hold(jobs, str(error))
            return False
        self.arrived.fire()
        return True

    async def close(self) -> None:
        await self.holding.close()
        await self.queue.aclose()

    async def catch_up(self, owner: Owner, seconds: float, held: Held | None = None) -> dict[str, str] | None:
        """Waits a little for the user's queued turns, but for those whose fingerprints the request has `held`.

        If they are not learned in time, it returns the marks of what waits, by id. It raises if it cannot tell.
        """
        lane, deadline = lane_of(owner), asyncio.get_running_loop().time() + seconds
        are_queued = await self._until_queued(owner, max(seconds, LOOK_SECONDS))
        async with asyncio.timeout(max(seconds, LOOK_SECONDS)):
            waiting = await self._waiting(lane, hurried=True)
        known = await held() if held and waiting else set()
        try:
            async with asyncio.timeout_at(deadline):
                needed = {job for job, marks in waiting.items() if known is None or not known >= set(marks.split())}
                await self._until_settled(owner, needed, hurried=True)
        except TimeoutError:
            return waiting
        return None if are_queued else waiting

    async def flush(self, owner: Owner, patience: float = STALL_SECONDS) -> None:
        """Returns when all that was accepted for this user so far is learned, however long a queue that moves takes."""
        await self._until_queued(owner)
        await self._until_settled(owner, None, patience)

    async def flush_within(self, owner: Owner, seconds: float) -> None:
        """For a caller who goes ahead with what is stored, if the queue is slow or stuck."""
        with suppress(QueueError, TimeoutError):
            async with asyncio.timeout(seconds):
                await self.flush(owner)

    async def purge_user(self, owner: Owner) -> None:
        await self._purge(lanes_within(owner), lambda _: True)

    async def purge_part(self, owner: Owner, agent_id: str | None, **part: str) -> None:
        """Of the conversation or the project that is named."""

        def concerns(job: Job) -> bool:
            if (observation := readable(job)) is None:
                return False
            is_named = all(getattr(observation, name) == value for name, value in part.items())
            return is_named and agent_id in (None, observation.agent_id)

        await self._purge(lane_of(owner), concerns)

    async def _purge(self, prefix: str, concerns: Callable[[Job], bool]) -> None:
        self.holding.drop(lambda job: job.lane.startswith(prefix) and concerns(job))
        try:
            await self.queue.purge(prefix, concerns)
        finally:
            await self.queue.scrub()

    async def _waiting(self, lane: str, *, hurried: bool) -> dict[str, str]:
        in_ram = {job.id: job.marks for job in self.holding.jobs if job.lane == lane}
        return await self.queue.waiting(lane, hurried=hurried) | in_ram

    async def _until_queued(self, owner: Owner, seconds: float | None = None) -> bool:
        own = lane_of(owner)
        coming = [putting for putting, lane in self._on_the_way.items() if lane == own]
        return not coming or not (await asyncio.wait(coming, timeout=seconds))[1]

    async def _until_settled(
        self, owner: Owner, jobs: set[str] | None, patience: float = STALL_SECONDS, *, hurried: bool = False
    ) -> None:
        lane, pause = lane_of(owner), FIRST_POLL_SECONDS
        moved_at, cause = time.monotonic(), "no worker is learning this user's turns"
        while jobs is None or jobs:
            settled = self.settled.next(lane)
            try:
                waiting = set(await self._waiting(lane, hurried=hurried))
            except QueueError as error:
                cause = str(error)
            else:
                if (left := waiting if jobs is None else jobs & waiting) != jobs:
                    jobs, moved_at = left, time.monotonic()
                if not left:
                    return
            if time.monotonic() - moved_at > patience:
                raise QueueError(cause)
            fair_share = min(self.settled.subjects / POLLS_PER_SECOND, HURRIED_POLL_SECONDS if hurried else inf)
            await wait_briefly(settled, max(pause, fair_share))
            pause = min(2 * pause, LONGEST_POLL_SECONDS)


async def as_jobs(observations: Callable[[], Iterable[Observation]]) -> list[Job]:
    """Redacting a long text takes a while, so it is done in a thread."""
    return await asyncio.to_thread(lambda: [Job.of(observation) for observation in observations()])
