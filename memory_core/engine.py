"""What all users of one store share: the database, the models, the cache of indexes and the clock."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from memory_core.arguments import require
from memory_core.config import MemoryConfig, Quota
from memory_core.errors import StoreError
from memory_core.graph.reasoner import Reasoner
from memory_core.index import IndexCache, UserIndex
from memory_core.interpreter import Interpreter
from memory_core.language.dates import local_day
from memory_core.language.embedding import Embedder
from memory_core.language.encoder import Encoder
from memory_core.language.helper import LLM, Helper
from memory_core.language.reranking import Reranker
from memory_core.language.speakers import Speakers
from memory_core.language.text_caches import clear_text_caches
from memory_core.model import Owner, utc_now
from memory_core.signals.knowledge import Knowledge
from memory_core.store import Ledger, Store

T = TypeVar("T")

DELETIONS = "deletions"  # the name of their running total


class _RollBack(Exception):  # noqa: N818 - it is no error
    """Ends the transaction of a dry run."""


class Engine:
    """Safe to share between threads. `Memory.of(engine, owner)` gives one user's view of it."""

    def __init__(
        self,
        path: str | Path | None = None,
        *,
        config: MemoryConfig | None = None,
        llm: LLM | None = None,
        embedder: Embedder | None = None,
        clock: Callable[[], datetime] = utc_now,
        quota: Quota | None = None,
        load_models: bool = True,
    ) -> None:
        require(llm is None or callable(llm), "llm", "a callable from text to text, such as a `LiteLLMHelper`")
        require(isinstance(embedder, Embedder | None), "embedder", "an object with a `name` and an `embed` method")
        require(isinstance(quota, Quota | None), "quota", "a `Quota`")
        self.config = config = config or MemoryConfig()
        self.clock = clock
        self.quota = quota or Quota()
        self.store = Store(path)
        self.encoder = Encoder(embedder or config.embedding_model)
        self.helper = Helper(llm) if llm else None
        self.interpreter = Interpreter(config.parser_model, self.helper)
        self.reranker = Reranker(config.recall.reranker) if config.recall.reranker else None
        self.indexes = IndexCache(self.store, self.encoder.model, config.timezone, config.cache_mb * 2**20)
        self.reasoner: Reasoner | None = None
        self.maintenance_due = threading.Event()
        self._deletions = 0
        if load_models:
            self.load_models()

    def load_models(self, *, with_reader: bool = True) -> None:
        """One that cannot be loaded is done without, and named in `faults`. A reader left out loads when needed."""
        self.encoder.load()
        self.interpreter.load()
        if with_reader:
            _ = self.interpreter.reader
        if self.config.pipeline.reasoner and self.interpreter.minilm:
            self.reasoner = Reasoner(self.interpreter.minilm)
        if self.reranker:
            self.reranker.load()

    def faults(self) -> dict[str, str]:
        found = {"embedder": self.encoder.fault, "reranker": self.reranker.fault if self.reranker else None}
        return {part: fault for part, fault in found.items() if fault} | self.interpreter.faults

    def knowledge(self, index: UserIndex, agent_id: str | None) -> Knowledge:
        return index.folds.of(agent_id, self.interpreter.minilm, local_day(self.clock(), self.config.timezone))

    def speakers(self, owner: Owner) -> Speakers:
        with self.indexes.open(owner) as index:
            return index.speakers

    @contextmanager
    def editing(
        self, owner: Owner, *, synced: bool = True, dry_run: bool = False
    ) -> Iterator[tuple[Ledger, UserIndex]]:
        """A transaction, and the index as of its start: for a change that depends on what is stored.

        A dry run is the real thing, rolled back.
        """
        with (
            suppress(_RollBack),
            self.indexes.open(owner) as index,
            self.indexes.writing(owner, synced=synced) as ledger,
        ):
            index.sync(ledger)
            yield ledger, index
            if dry_run:
                raise _RollBack

    @contextmanager
    def editing_after(
        self, owner: Owner, search: Callable[[UserIndex], T], *, dry_run: bool
    ) -> Iterator[tuple[Ledger, UserIndex, T]]:
        """As `editing`, with the result of a slow search. That is made first, so that it holds up no other writer."""
        with self.indexes.open(owner) as index:
            stamp, found = (index.user_id, index.version), search(index)
            with self.editing(owner, dry_run=dry_run) as (ledger, index):
                yield ledger, index, found if stamp == (index.user_id, index.version) else search(index)

    def announce_deletion(self) -> None:
        """After a deletion: takes its words out of this process's caches, and lets the other processes know."""
        clear_text_caches()
        with suppress(StoreError):  # the deletion itself stands
            self.store.tallies.add({DELETIONS: 1})

    def follow_deletions(self) -> None:
        """To be called every few seconds: drops from this process's caches what any process has deleted meanwhile."""
        if (deletions := self.store.tallies.add({DELETIONS: 0}).get(DELETIONS, 0)) != self._deletions:
            self.indexes.catch_up()
            clear_text_caches()
            self._deletions = deletions

    def close(self) -> None:
        self.store.close()
