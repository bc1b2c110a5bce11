"""The long-lived parts of a gateway or worker process, and the order in which they start and stop."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Coroutine, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext, suppress
from datetime import timedelta
from itertools import takewhile
from typing import Any

from gateway.access.keys import Keyring
from gateway.access.rates import RateLimits
from gateway.adapters import LiteLLMEmbedder, LiteLLMHelper
from gateway.pacing import Pace
from gateway.providers.library import load_for_serving
from gateway.providers.router import Models, Providers
from gateway.queue.contract import Queue
from gateway.queue.embedded import EmbeddedQueue
from gateway.queue.inbox import Inbox
from gateway.queue.redis_streams import RedisQueue
from gateway.queue.spilling import SpillingQueue
from gateway.queue.tracking import Learned, TrackedRedisQueue
from gateway.queue.worker import Worker
from gateway.runtime.logs import cause_of
from gateway.runtime.metrics import SHARED_FOLDER
from gateway.settings import Settings
from memory_core import Engine, Owner, StoreError
from memory_core.baton import BATON
from memory_core.learning.admission import Quota, learn_queued
from memory_core.learning.observation import Observation
from memory_core.lifecycle.upkeep import Upkeep
from memory_core.store.accounts import Allowance
from memory_core.store.reserve import Reserve

log = logging.getLogger(__name__)

WARMED_USERS = 4
RECALL_THREADS = 32  # most of them idle: they are there so that one slow user cannot take them all
OTHER_THREADS = 64  # likewise, for API calls that wait on the store
PRUNE_SECONDS = 3600
DELETIONS_SECONDS = 5
BRIEF_LEARNING = 10_000  # characters, which hold the GIL for some 30 ms
PER_MESSAGE = 250  # and a message costs as much as this many


class Services:
    """Making one opens the store and the queue, which is quick. The models load once it is `running`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = open_engine(settings)
        self.inbox = Inbox(open_queue(settings, self.engine.store.accounts.learned))
        self.reserve = Reserve(settings.data_path)
        self.reserve.set_aside()
        self.keyring = Keyring(settings)
        self.rates = RateLimits()
        self.quota = Quota(settings.limits.memories_per_user, settings.limits.characters_per_user)
        self.providers = Providers(settings)
        self.recall_threads = ThreadPoolExecutor(RECALL_THREADS, "recall")
        self.warm = asyncio.Event()
        self._is_stopping = False
        self.chats_under_way = 0
        self._errands: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def running(self, *, with_worker: bool = True) -> AsyncIterator[None]:
        worker = Worker(self.inbox, self._learn)
        upkeep = Upkeep(self.engine, Pace(lambda: self.chats_under_way > 1).give_way)

        async def work() -> None:
            caching = asyncio.create_task(self._cache_recent_users())
            await asyncio.to_thread(self._load_models)
            self.warm.set()
            if with_worker:
                upkeep.start()
                await worker.run()
            await caching

        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(OTHER_THREADS, "gateway"))
        working = asyncio.create_task(work())
        chores = [asyncio.create_task(chore) for chore in self._chores()]
        try:
            yield
        finally:
            self._is_stopping = True
            for chore in chores:
                chore.cancel()
            await asyncio.gather(*self._errands)
            worker.stop()
            await working
            await asyncio.to_thread(upkeep.stop)
            await self.providers.close()
            await self.inbox.close()
            self.recall_threads.shutdown()
            self.engine.close()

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
            "store": self.engine.store.database.fault,
            "queue": self.inbox.queue.fault or held,
            "disk": self.reserve.is_needed and "the disk under data_dir is full, or nearly so",
            "keys": self.keyring.fault,
        }
        return self.engine.faults() | {part: fault for part, fault in found.items() if fault}

    @property
    def is_self_contained(self) -> bool:
        """Whether the store is a local file, and recall needs no model but MiniLM."""
        engine = self.engine
        is_local = not self.settings.database_url and engine.encoder.embedder is engine.interpreter.minilm
        return is_local and engine.reranker is None

    def allowance_of(self, owner: Owner) -> Allowance:
        return self.engine.store.stamp(owner)[-1]

    def _chores(self) -> Iterator[Coroutine[Any, Any, None]]:
        yield self.keyring.follow()
        yield self._prune_audit_log()
        yield self._follow_deletions()
        if self.settings.database_url or os.environ.get(SHARED_FOLDER):  # there may be other gateways
            yield self.rates.keep_sharing(self.engine.store.tallies.add)

    async def _prune_audit_log(self) -> None:
        while True:
            with suppress(StoreError):
                before = self.engine.clock() - timedelta(self.settings.audit_days)
                await asyncio.to_thread(self.engine.store.audit.prune, before)
            await asyncio.sleep(PRUNE_SECONDS)

    async def _follow_deletions(self) -> None:
        """What another process deletes must leave this one's caches too."""
        while True:
            await asyncio.sleep(DELETIONS_SECONDS)
            with suppress(StoreError):
                await asyncio.to_thread(self.engine.follow_deletions)

    def _load_models(self) -> None:
        if self.settings.model_list:
            load_for_serving()
        self.engine.load_models()

    async def _cache_recent_users(self) -> None:
        """Beside the loading of the models. Readiness does not wait for it, since it has no bound."""
        try:
            owners = await asyncio.to_thread(self.engine.store.recently_active, WARMED_USERS)
            for owner in takewhile(lambda _: not self._is_stopping, owners):
                await asyncio.to_thread(self.engine.indexes.refresh, owner)
            await self.warm.wait()  # rules are folded with the embedder's help
            for owner in owners:
                while not self._is_stopping and not await asyncio.to_thread(self.engine.fold_some, owner):
                    pass
        except Exception as error:  # noqa: BLE001 - it only spares a first request some work
            log.warning("could not warm the cache: %s", cause_of(error))

    def _learn(self, observations: Sequence[Observation]) -> None:
        """Work that is long, or waits for a server, would keep the baton from everybody else."""
        size = sum(len(said.content) + PER_MESSAGE for item in observations for said in item.utterances)
        with BATON.held() if self.is_self_contained and size <= BRIEF_LEARNING else nullcontext():
            learn_queued(self.engine, observations, self.quota)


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
