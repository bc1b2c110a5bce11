"""The long-lived parts of a gateway or worker process, and the order in which they start and stop."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any

from gateway.adapters import LiteLLMEmbedder, LiteLLMHelper
from gateway.logs import cause_of
from gateway.providers.library import litellm
from gateway.providers.routing import Models, Providers
from gateway.queue.contract import Queue
from gateway.queue.embedded import EmbeddedQueue
from gateway.queue.inbox import Inbox
from gateway.queue.redis_streams import RedisQueue
from gateway.queue.spilling import SpillingQueue
from gateway.queue.worker import Worker
from gateway.settings import Settings
from memory_core import Engine, StoreError
from memory_core.learning.observation import Observation
from memory_core.learning.observe import learn
from memory_core.lifecycle.upkeep import Upkeep

log = logging.getLogger(__name__)

WARMED_USERS = 4
RECALL_THREADS = 32  # most of them idle: they are there so that one slow user cannot take them all


class Services:
    """Making one opens the store and the queue, which is quick. The models load once it is `running`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = open_engine(settings)
        self.inbox = Inbox(open_queue(settings))
        self.providers = Providers(settings)
        self.recall_threads = ThreadPoolExecutor(RECALL_THREADS, "recall")
        self.warm = asyncio.Event()
        self._errands: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def running(self, *, with_worker: bool = True) -> AsyncIterator[None]:
        worker, upkeep = Worker(self.inbox, self._learn), Upkeep(self.engine)

        async def work() -> None:
            await asyncio.to_thread(self._warm_up)
            self.warm.set()
            if with_worker:
                upkeep.start()
                await worker.run()

        working = asyncio.create_task(work())
        try:
            yield
        finally:
            await asyncio.gather(*self._errands)
            worker.stop()
            await working
            await asyncio.to_thread(upkeep.stop)
            await self.providers.close()
            await self.inbox.queue.close()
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
        queue = self.inbox.queue
        return self.engine.faults() | (
            {"queue": queue.fault} if isinstance(queue, SpillingQueue) and queue.fault else {}
        )

    def _warm_up(self) -> None:
        self.engine.load_models()
        if self.settings.model_list:
            litellm()
        try:
            for owner in self.engine.store.recently_active(WARMED_USERS):
                self.engine.indexes.refresh(owner)
        except StoreError as error:
            log.warning("could not warm the cache: %s", cause_of(error))

    def _learn(self, observations: Sequence[Observation]) -> None:
        learn(self.engine, observations[0].owner, observations)


def open_engine(settings: Settings, *, in_memory: bool = False) -> Engine:
    def params_for(model: str) -> dict[str, Any]:
        """A name in `model_list` stands for that entry; any other is LiteLLM's own, such as `openai/gpt-5-mini`."""
        return Models(settings.model_list).params_for(model) or {"model": model}

    helper, embedder = settings.helper_model, settings.hosted_embedding_model
    return Engine(
        None if in_memory else settings.data_path / "memory.db",
        config=settings.memory,
        llm=LiteLLMHelper(**params_for(helper)) if helper else None,
        embedder=LiteLLMEmbedder(**params_for(embedder)) if embedder else None,
        load_models=False,
    )


def open_queue(settings: Settings) -> Queue:
    embedded = EmbeddedQueue(settings.data_path / "queue.db")
    return SpillingQueue(RedisQueue(settings.redis_url), embedded) if settings.redis_url else embedded
