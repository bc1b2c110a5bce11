"""What all users of one store share: the database, the models, the cache of indexes and the clock."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from memory_core.arguments import Policy, require
from memory_core.config import MemoryConfig, Quota
from memory_core.errors import StoreError
from memory_core.graph.reasoner import Reasoner
from memory_core.index import IndexCache, UserIndex
from memory_core.intent import Correction, Intent, IntentEncoder, Intents, adapt
from memory_core.intent.needs import Reach, reach_of
from memory_core.language.dates import local_day
from memory_core.language.embedding import Embedder, MiniLM, Vectors, load_minilm
from memory_core.language.encoder import Encoder, Speakers
from memory_core.language.models import LLM, Helper, Reranker
from memory_core.language.text import clear_text_caches, text_cache
from memory_core.model import MemoryRecord, Owner, Passage, Viewer, utc_now
from memory_core.reading.parser import ParserUnavailable, load_parser
from memory_core.reading.reader import Reader
from memory_core.reading.record import PARTLY_READ, VERSION
from memory_core.reading.screening import Screen
from memory_core.signals.knowledge import Knowledge
from memory_core.store import Ledger, Store
from memory_core.store.table import in_chunks

log = logging.getLogger(__name__)

EMBEDDED_AT_ONCE = 200
RECENT_TEXTS = 256  # a turn is read when it is asked, and beside the next
UNDECIDED: Intents = dict.fromkeys(Intent, 0.5)
DECIDED = 0.4  # how far a user's corrections must move an undecided reading to count as their verdict

T = TypeVar("T")

DELETIONS, COMPACTED = "deletions", "compacted deletions"  # the names of their running totals


@dataclass(frozen=True, slots=True)
class IntentEstimate:
    """`verdicts` are what the user's own corrections say of a text like this one."""

    intents: Intents
    verdicts: dict[Intent, bool]
    vector: Vectors | None = None


class Interpreter:
    """The models that read a turn: the reader, its parser and the intent encoder. Memory goes on without any."""

    def __init__(self, parser_model: str, helper: Helper | None) -> None:
        self._parser_model = parser_model
        self._helper = helper
        self._read: Callable[[str], tuple[Intents, Vectors]] | None = None
        self._reader: Reader | None = None
        self._loading = threading.Lock()
        self.minilm: MiniLM | None = None
        self.faults: dict[str, str] = {}

    @property
    def reader(self) -> Reader | None:
        """Loaded when it is first wanted, since a process that only serves chats never wants it."""
        with self._loading:
            if self._reader is None and "reader" not in self.faults:
                self._load_reader()
        return self._reader

    @property
    def version(self) -> int:
        """Of the readings that it makes."""
        return VERSION if self.reader and "parser" not in self.faults else PARTLY_READ

    def load(self) -> None:
        try:
            self.minilm, encoder = load_minilm(), IntentEncoder()
            self._read = text_cache(RECENT_TEXTS)(partial(_intents_and_vector, self.minilm, encoder))
        except Exception as error:  # noqa: BLE001 - hubs, runtimes and model files each fail in their own way
            self._do_without("intents", f"MiniLM could not be loaded ({type(error).__name__}); no request is cautioned")

    def _load_reader(self) -> None:
        try:
            parser = load_parser(self._parser_model)
        except ParserUnavailable as error:
            parser = None
            self._do_without("parser", f"{error}. Relatives are told by word order, and the graph will catch up")
        try:
            self._reader = Reader(parser, self._helper)
        except Exception as error:  # noqa: BLE001 - as above
            cause = f"the reader could not be loaded ({type(error).__name__})"
            self._do_without("reader", f"{cause}. Turns are stored and recalled, and the graph will catch up")

    def estimate(self, text: str, corrections: Sequence[Correction] = ()) -> IntentEstimate:
        """By the intent encoder, which is quick enough for a request to wait for."""
        if self._read is None:
            return IntentEstimate(dict.fromkeys(Intent, 0.0), {})
        intents, vector = self._read(text)
        moved = adapt(UNDECIDED, vector, corrections).items() if corrections else ()
        verdicts = {intent: value > 0.5 for intent, value in moved if abs(value - 0.5) >= DECIDED}
        return IntentEstimate(adapt(intents, vector, corrections), verdicts, vector)

    def reach(self, text: str) -> Reach:
        return reach_of(text, self.estimate(text).vector)

    def sets_a_scene(self, set_up: str) -> bool:
        """Whether an app's system prompt gives the user a part to play."""
        return bool(set_up) and "reader" not in self.faults and _sets_a_scene(set_up)

    def _do_without(self, part: str, fault: str) -> None:
        self.faults[part] = fault
        log.warning(fault)


@text_cache(RECENT_TEXTS)  # an app sends the same each time
def _sets_a_scene(set_up: str) -> bool:
    """It takes the reader's model, but not its parser."""
    try:
        return Reader(None).sets_a_scene(set_up)
    except Exception:  # noqa: BLE001 - loading the whole reader meets the same fault, and reports it
        return False


def _intents_and_vector(minilm: MiniLM, encoder: IntentEncoder, text: str) -> tuple[Intents, Vectors]:
    [tokens] = minilm.token_vectors([text])
    return encoder.read(tokens), tokens.mean(axis=0)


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
        self.on_cut: Callable[[str, str], object] = lambda *_: None  # is told the tenant and the reason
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

    def knowledge(self, index: UserIndex, viewer: Viewer) -> Knowledge:
        return index.folds.of(viewer, self.interpreter.minilm, local_day(self.clock(), self.config.timezone))

    def screen(self, owner: Owner, policy: Policy) -> Screen:
        """One whose cuts are counted."""
        return Screen(policy, partial(self.on_cut, owner.namespace))

    def speakers(self, owner: Owner) -> Speakers:
        with self.indexes.open(owner) as index:
            return index.speakers

    def passages(self, owner: Owner, records: Sequence[MemoryRecord]) -> dict[str, list[Passage]]:
        """By id. It is slow, and so comes before the transaction that stores them."""
        return self.encoder.passages(records, self.speakers(owner).including(each.speaker for each in records))

    def embed(self, owner: Owner, ids: Iterable[str]) -> bool:
        """Gives stored memories their vectors. Stops with False if the embedder fails."""
        for chunk in in_chunks(ids, EMBEDDED_AT_ONCE):
            with self.store.reading(owner) as ledger:
                records = ledger.memories.get_many(chunk)
            passages, texts = self.passages(owner, records), {each.id: each.content for each in records}
            if any(own[0].model is None for own in passages.values()):
                return False
            with self.indexes.writing(owner) as ledger:
                unchanged = (each for each in ledger.memories.get_many(chunk) if each.content == texts.get(each.id))
                ledger.passages.replace([passage for each in unchanged for passage in passages[each.id]])
        return True

    @contextmanager
    def editing(
        self, owner: Owner, *, synced: bool = True, dry_run: bool = False
    ) -> Iterator[tuple[Ledger, UserIndex]]:
        """A transaction, and the index as of its start: for a change that depends on what is stored.

        A dry run is the real thing, rolled back. Embedding comes afterwards, so that it holds up no other writer.
        """
        with suppress(_RollBack), self.indexes.open(owner) as index:
            with self.indexes.writing(owner, synced=synced) as ledger:
                index.sync(ledger)
                ledger.now = self.clock()
                yield ledger, index
                if dry_run:
                    raise _RollBack
            if ledger.unembedded:
                self.embed(owner, ledger.unembedded)

    @contextmanager
    def editing_after(
        self, owner: Owner, search: Callable[[UserIndex], T], *, dry_run: bool
    ) -> Iterator[tuple[Ledger, UserIndex, T]]:
        """As `editing`, with the result of a slow search. That is made first, so that it holds up no other writer."""
        with self.indexes.open(owner) as index:
            stamp, found = (index.user_id, index.version), search(index)
            with self.editing(owner, dry_run=dry_run) as (ledger, index):
                yield ledger, index, found if stamp == (index.user_id, index.version) else search(index)

    def finish_deletion(self, *, is_scrubbed: bool = False) -> None:
        """Wipes deleted words from the disk and from this process's caches, and lets the other processes know."""
        if not is_scrubbed:
            self.store.scrub()
        clear_text_caches()
        with suppress(StoreError):  # the deletion itself stands
            self.store.tallies.add({DELETIONS: 1})

    def follow_deletions(self) -> int:
        """To be called every few seconds: drops from this process's caches what any process has deleted meanwhile.

        Returns how many deletions there have been since the store was last compacted.
        """
        totals = Counter(self.store.tallies.add({DELETIONS: 0, COMPACTED: 0}))
        if totals[DELETIONS] != self._deletions:
            self.indexes.catch_up()
            clear_text_caches()
            self._deletions = totals[DELETIONS]
        return totals[DELETIONS] - totals[COMPACTED]

    def close(self) -> None:
        self.store.close()
