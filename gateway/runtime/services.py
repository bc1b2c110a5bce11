"""The long-lived parts of a gateway or worker process, and the order in which they start and stop."""

import asyncio
import logging
import multiprocessing
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from inspect import iscoroutinefunction
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from gateway.access.keys import Keyring, RateLimits
from gateway.adapters import LiteLLMEmbedder, LiteLLMHelper
from gateway.providers.library import load_for_serving
from gateway.providers.router import Models, Providers
from gateway.queue.contract import MAX_MARKS, Queue, lane_of, readable
from gateway.queue.embedded import EmbeddedQueue
from gateway.queue.inbox import Held, Inbox
from gateway.queue.redis_streams import Learned, RedisQueue, TrackedRedisQueue
from gateway.queue.spilling import SpillingQueue
from gateway.queue.worker import Worker
from gateway.runtime.logs import cause_of
from gateway.settings import Settings
from gateway.usage.meter import Meter
from memory_core import Engine, Owner, StoreError
from memory_core.model import Viewer
from memory_core.records import Upkeep
from memory_core.service import Service
from memory_core.storage import Reserve

log = logging.getLogger(__name__)

T = TypeVar("T")

RECALL_THREADS = 32  # most of them idle: they are there so that a few slow users cannot take them all
OTHER_THREADS = 64  # likewise, for API calls that wait on the store
THREADS_PER_USER = 2
STORED_AT_ONCE = 64  # queued turns, by a request that the worker has kept waiting
PREPARE_SECONDS = 1  # by when a turn is learned, unless the worker is behind
KEYS_SECONDS, RATES_SECONDS, SAVE_SECONDS, DELETIONS_SECONDS, PRUNE_SECONDS = 0.5, 1, 2, 5, 3600


class Services:
    """Making one opens the store and the queue, which is quick. The models load once it is `running`."""

    def __init__(self, settings: Settings, in_force: Settings | None = None) -> None:
        """`in_force` has the keys and the policy as they are now, if the settings were read a while ago."""
        self.settings = settings
        self.memory = Service(open_engine(settings))
        self.meter = Meter(self.memory.usage, self.memory.tallies.add)
        self.memory.engine.on_cut = self.meter.add_cut
        self.inbox = Inbox(open_queue(settings, self.memory.accounts.learned))
        self.reserve = Reserve(settings.data_path)
        self.reserve.set_aside()
        self.keyring = Keyring(settings, in_force)
        self.rates = RateLimits()
        self.providers = Providers(settings)
        self.warm = asyncio.Event()  # recall's models are loaded
        self.worker_faults: Mapping[str, str] | None = {}  # None until its own worker process has first reported
        self._recall_threads = ThreadPoolExecutor(RECALL_THREADS, "recall")
        self._threads_of = WeakValueDictionary[Owner, asyncio.Semaphore]()
        self._preparing: dict[Owner, asyncio.Task[None]] = {}
        self._errands: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def running(self, *, serves: bool = True, learns: bool = True, maintains: bool = True) -> AsyncIterator[None]:
        """A gateway's process only serves, and a worker's only learns. A command with no gateway does both."""
        worker, upkeep = Worker(self.inbox, self.memory.learn), Upkeep(self.memory.engine)

        async def work() -> None:
            await asyncio.to_thread(self._load_models, serves, learns)
            self.warm.set()
            if learns and maintains:
                upkeep.start()
            if learns:
                await worker.run()

        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(OTHER_THREADS, "gateway"))
        working = asyncio.create_task(work())
        chores = [asyncio.create_task(chore) for chore in self._chores(serves)]
        try:
            yield
        finally:
            await asyncio.gather(*self._errands)
            for chore in (*chores, *self._preparing.values()):
                chore.cancel()
            worker.stop()
            await asyncio.to_thread(self.meter.save)
            await working
            await asyncio.to_thread(upkeep.stop)
            await self.providers.close()
            await self.inbox.close()
            self._recall_threads.shutdown()
            self.memory.engine.close()

    @property
    def is_ready(self) -> bool:
        return self.warm.is_set() and self.worker_faults is not None

    async def with_index(self, owner: Owner, work: Callable[[], T]) -> T:
        """Runs something that may have to load a user's index. It goes on past a deadline, so the next is in time.

        The user's other requests wait here and not in threads, which are left for other users.
        """
        threads = self._threads_of.setdefault(owner, asyncio.Semaphore(THREADS_PER_USER))

        def release(done: asyncio.Future[T]) -> None:
            threads.release()
            done.exception()  # nobody may be waiting to hear of it

        await threads.acquire()
        running = asyncio.get_running_loop().run_in_executor(self._recall_threads, work)
        running.add_done_callback(release)
        return await asyncio.shield(running)

    async def catch_up(self, owner: Owner, held: Held | None = None) -> bool:
        """Whether all that the user has said so far is learned, after a short wait.

        If the worker is behind, the user's queued turns are stored from here, so that their words can be recalled.
        """
        try:
            if (waiting := await self.inbox.catch_up(owner, self.settings.queue_wait_ms / 1000, held)) is None:
                return True
            async with asyncio.timeout(self.settings.recall_deadline_ms / 2000):  # the other half is for recall
                await self._store_queued(owner, waiting)
        except Exception as error:  # noqa: BLE001 - the worker meets the same fault, and reports it
            log.debug("a request could not catch up with its user's turns: %s", cause_of(error))
        return False

    def prepare_later(self, owner: Owner, viewer: Viewer) -> None:
        """Readies a user's next request while they read the last reply, unless another turn comes first."""

        async def prepare() -> None:
            await asyncio.sleep(PREPARE_SECONDS)
            del self._preparing[owner]
            with suppress(Exception):  # the next request meets the same fault, and reports it
                await self.with_index(owner, lambda: self.memory.prepare(owner, viewer))

        if earlier := self._preparing.get(owner):
            earlier.cancel()
        self._preparing[owner] = asyncio.create_task(prepare())

    def see_through(self, errand: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs something to its end, though the request that began it is cancelled or the process is stopping."""
        task = asyncio.create_task(errand)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)
        return task

    def faults(self) -> dict[str, str]:
        """What is not working as it should, by part."""
        held = self.inbox.holding.jobs and "the queue cannot be written, and turns are waiting in RAM"
        found = {
            "queue": self.inbox.queue.fault or held,
            "disk": self.reserve.is_needed and "the disk under data_dir is full, or nearly so",
            "keys": self.keyring.fault,
        }
        own = {part: fault for part, fault in found.items() if fault}
        return {**(self.worker_faults or {}), **self.memory.faults(), **own}

    async def _store_queued(self, owner: Owner, waiting: Mapping[str, str]) -> None:
        """They stay queued, and their receipts tell the worker that only their reading is left to do."""
        turns = [job for job, marks in waiting.items() if len(marks.split()) < MAX_MARKS]
        if unstored := await asyncio.to_thread(self.memory.unstored, owner, turns):
            jobs = (await self.inbox.queue.peek(lane_of(owner), unstored))[:STORED_AT_ONCE]
            if chats := [each for each in map(readable, jobs) if each and each.source == "chat"]:
                await self.with_index(owner, lambda: self.memory.store(chats))

    def _chores(self, serves: bool) -> Iterator[Coroutine[Any, Any, None]]:
        if self.settings.source:
            yield every(KEYS_SECONDS, self.keyring.look)
        yield every(DELETIONS_SECONDS, self.memory.engine.follow_deletions)
        yield every(SAVE_SECONDS, self.meter.save)
        if serves:
            yield every(PRUNE_SECONDS, self._prune_logs)
            if self.settings.database_url or multiprocessing.parent_process():  # there may be other gateways
                yield every(RATES_SECONDS, self.rates.share, self.memory.tallies.add)

    def _prune_logs(self) -> None:
        before = self.memory.now() - timedelta(self.settings.audit_days)
        self.memory.audit.prune(before)
        self.memory.usage.prune(before.date())

    def _load_models(self, serves: bool, learns: bool) -> None:
        if serves and self.settings.model_list:
            load_for_serving()
        settings, with_reader = self.settings, learns and not serves  # a command may have no turn to read
        policies = [settings.policy, *settings.policy.tenants.values(), *(key.policy for key in settings.keys)]
        self.memory.load_models(with_reader=with_reader, policies=filter(None, policies))


async def every(seconds: float, chore: Callable[..., Any], *arguments: object) -> None:
    """One that blocks runs in a thread. If the store is away, the next round tries again."""
    while True:
        with suppress(StoreError):
            await (chore(*arguments) if iscoroutinefunction(chore) else asyncio.to_thread(chore, *arguments))
        await asyncio.sleep(seconds)


def open_engine(settings: Settings, *, in_memory: bool = False) -> Engine:
    def params_for(model: str) -> dict[str, Any]:
        """A name in `model_list` stands for that entry; any other is LiteLLM's own, such as `openai/gpt-5-mini`."""
        return Models(settings.model_list).params_for(model) or {"model": model}

    helper, embedder = settings.helper_model, settings.hosted_embedding_model
    engine = Engine(
        None if in_memory else settings.store_location,
        config=settings.memory,
        llm=LiteLLMHelper(**params_for(helper)) if helper else None,
        embedder=LiteLLMEmbedder(**params_for(embedder)) if embedder else None,
        quota=settings.limits,
        load_models=False,
    )
    # An erasure turns away what came before it, so every node must tell the time by the same clock.
    engine.clock = engine.store.database.now
    return engine


def open_queue(settings: Settings, learned: Learned | None = None) -> Queue:
    """Redis, PostgreSQL and a local file, as far as configured: each holds turns while those before are down.

    Given a way to tell which jobs were `learned`, it counts those that Redis loses.
    """
    shared = EmbeddedQueue(settings.queue_file)
    queue: Queue = shared
    if settings.database_url:
        shared = EmbeddedQueue(settings.database_url)
        queue = SpillingQueue(shared, queue, "PostgreSQL")
    if url := settings.redis_url:
        queue = SpillingQueue(TrackedRedisQueue(url, shared, learned) if learned else RedisQueue(url), queue)
    return queue
