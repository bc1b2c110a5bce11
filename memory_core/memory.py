"""The front door."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from memory_core.arguments import MAX_HITS, Feedback, Identity, Note, Occasion, Search, checked, require
from memory_core.config import MemoryConfig
from memory_core.dialogue import Dialogue, Messages, as_messages
from memory_core.engine import Engine
from memory_core.export import export
from memory_core.language.embedding import Embedder
from memory_core.language.helper import LLM, Watcher
from memory_core.learning import deletion, editing, notes
from memory_core.learning.feedback import report
from memory_core.learning.observation import Observation
from memory_core.learning.observe import learn
from memory_core.learning.reembedding import reembed_user
from memory_core.learning.schedule import schedule
from memory_core.learning.understanding import rebuild, understand
from memory_core.lifecycle.maintenance import maintain
from memory_core.lifecycle.upkeep import Upkeep
from memory_core.model import (
    DEFAULT_NAMESPACE,
    Changed,
    Context,
    Deletion,
    Erasure,
    Hit,
    Hits,
    MaintenanceReport,
    MemoryRecord,
    Owner,
    Recall,
    Stats,
    new_id,
    utc_now,
)
from memory_core.recall.process import context_for
from memory_core.recall.search import hits_for
from memory_core.views.conversations import ConversationsView
from memory_core.views.evidence import EvidenceView
from memory_core.views.graph import GraphView
from memory_core.views.memories import MemoriesView, statistics
from memory_core.views.pipeline import PipelineView
from memory_core.views.recalls import RecallsView
from memory_core.views.signals import SignalsView

_NOTES = TypeAdapter(list[Note])


class Memory:
    """One user's long-term memory, kept in a SQLite file or, with no path, in RAM. Safe to share between threads."""

    def __init__(
        self,
        path: str | Path | None = None,
        *,
        namespace: str = DEFAULT_NAMESPACE,
        user: str = "default",
        agent_id: str | None = None,
        config: MemoryConfig | Mapping[str, Any] | None = None,
        llm: LLM | None = None,
        embedder: Embedder | None = None,
        clock: Callable[[], datetime] = utc_now,
    ) -> None:
        with checked():
            Identity(namespace=namespace, user=user, agent_id=agent_id)
        with checked("config"):
            settings = MemoryConfig.model_validate(config or {})
        engine = Engine(path, config=settings, llm=llm, embedder=embedder, clock=clock)
        self._attach(engine, Owner(user, namespace), agent_id)
        self.catch_up()
        self._upkeep: Upkeep | None = Upkeep(engine)
        if settings.lifecycle.background:
            self._upkeep.start()

    @classmethod
    def of(cls, engine: Engine, owner: Owner, agent_id: str | None = None) -> Self:
        """A user's memory on an engine that others share. It costs nothing to make, and needs no closing."""
        memory = cls.__new__(cls)
        memory._attach(engine, owner, agent_id)
        memory._upkeep = None
        return memory

    def _attach(self, engine: Engine, owner: Owner, agent_id: str | None) -> None:
        self.engine, self.owner, self.agent_id = engine, owner, agent_id
        self.conversation_id = new_id()
        self.memories = MemoriesView(engine, owner, agent_id)
        self.conversations = ConversationsView(engine, owner, agent_id)
        self.evidence = EvidenceView(engine, owner, agent_id)
        self.graph = GraphView(engine, owner, agent_id)
        self.pipeline = PipelineView(engine, owner, agent_id)
        self.signals = SignalsView(engine, owner, agent_id)
        self.recalls = RecallsView(engine, owner, agent_id)

    def process(
        self,
        messages: Messages,
        *,
        budget: int | None = None,
        conversation_id: str | None = None,
        timezone: str | None = None,
    ) -> Context:
        """What to add to the system prompt before the model answers these messages. It only reads."""
        occasion = self._occasion(conversation_id, timezone, budget)
        return context_for(self.engine, self.owner, Dialogue(as_messages(messages)), occasion)

    def observe(
        self,
        messages: Messages,
        reply: str | None = None,
        *,
        context: Context | None = None,
        conversation_id: str | None = None,
        timezone: str | None = None,
    ) -> list[MemoryRecord]:
        """Learns the user's latest messages and the reply, and that `context` was used. Returns the new turns."""
        require(isinstance(reply, str | None), "reply", "a string")
        require(isinstance(context, Context | None), "context", "what `process` returned")
        blank = self._observation(self._occasion(conversation_id, timezone), context.recall if context else None)
        blank.may_branch = conversation_id is not None
        dialogue = Dialogue(as_messages(messages))
        return learn(self.engine, self.owner, [blank.with_turn(dialogue, reply or dialogue.prefill)])

    def end_session(self) -> None:
        """Ends the conversation: maintenance is due, and later turns begin a new one."""
        self.conversation_id = new_id()
        with self.engine.store.writing(self.owner) as ledger:
            schedule(self.engine, ledger, self.engine.clock())

    def remember(self, /, content: str, **labels: Any) -> MemoryRecord:
        """Stores a note, searchable at once. Takes the fields of `arguments.Note`."""
        with checked():
            note = Note(content=content, **labels)
        return notes.remember(self.engine, self.owner, self.agent_id, [note])[0]

    def remember_many(self, items: Iterable[str | Note | Mapping[str, Any]]) -> list[MemoryRecord]:
        """Stores all of the notes or none, embedding them in batches."""
        require(isinstance(items, Iterable) and not isinstance(items, str | Mapping | Note), "items", "a list of notes")
        with checked("items"):
            valid = _NOTES.validate_python([{"content": item} if isinstance(item, str) else item for item in items])
        return notes.remember(self.engine, self.owner, self.agent_id, valid)

    def recall(self, /, query: str, *, reinforce: bool = True, **options: Any) -> Hits:
        """The memories that bear on a query, best first. Takes the fields of `arguments.Search`."""
        hits, recall = self._search(query, options)
        self._log(recall, reinforce)
        return Hits(hits, recall.id)

    def recall_stream(self, query: str, *, reinforce: bool = True, **options: Any) -> Generator[Hit, None, None]:
        """Yields hits best first, by default all of them. Only those taken count as recalled."""
        hits, recall = self._search(query, {"limit": MAX_HITS} | options)
        taken = 0
        try:
            for taken, hit in enumerate(hits, 1):  # noqa: B007
                yield hit
        finally:
            self._log(replace(recall, shown=recall.shown[:taken]), reinforce)

    def feedback(
        self, /, ids: str | Sequence[str] | None = None, helped: bool | float | None = None, **details: Any
    ) -> int:
        """Reports whether memories, or all that a `recall_id` showed, helped. Takes the fields of `Feedback`."""
        with checked():
            valid = Feedback.model_validate({"ids": [ids] if isinstance(ids, str) else ids, "helped": helped} | details)
        return report(self.engine, self.owner, self.agent_id, valid)

    def forget(self, memory_id: str, *, dry_run: bool = False) -> Deletion:
        """Deletes a memory for good, with its summaries and the sentences of replies that restate it.

        Returns how many memories went, and as `also` what else was touched. A dry run changes nothing.
        """
        return deletion.delete(
            self.engine,
            self.owner,
            self.agent_id,
            lambda index: [editing.find(index, memory_id, self.agent_id, to_change=True)],
            dry_run,
        )

    def correct(self, memory_id: str, content: str, *, dry_run: bool = False) -> Changed:
        """Puts a right version in the place of a wrong memory, which is kept but suppressed."""
        with checked():
            return editing.correct(self.engine, self.owner, self.agent_id, memory_id, content, dry_run)

    def maintain(self, watch: Watcher | None = None) -> MaintenanceReport:
        """Runs maintenance now. `watch` is given each piece of each summary as it is written."""
        self.catch_up()
        return maintain(self.engine, self.owner, watch, thorough=True)

    def stats(self) -> Stats:
        return statistics(self.memories, self.evidence)

    def export(self) -> dict[str, Any]:
        return export(self.memories)

    def erase(self, *, dry_run: bool = False) -> Erasure:
        """Deletes this user, every agent's memories included, and the users within."""
        return deletion.erase_user(self.engine, self.owner, dry_run)

    def catch_up(self) -> None:
        """Derives whatever a missing or changed model has left underived for this user."""
        reembed_user(self.engine, self.owner)
        understand(self.engine, self.owner)

    def rebuild(self) -> int:
        """Derives facts, rules and signals afresh, and keeps explicit edits. Returns how many memories were read."""
        reembed_user(self.engine, self.owner)
        return rebuild(self.engine, self.owner)

    def close(self) -> None:
        if self._upkeep is not None:
            self._upkeep.stop()
            self.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _occasion(self, conversation_id: str | None, timezone: str | None, budget: int | None = None) -> Occasion:
        with checked():
            conversation_id = conversation_id or self.conversation_id
            return Occasion(agent_id=self.agent_id, conversation_id=conversation_id, timezone=timezone, budget=budget)

    def _observation(self, occasion: Occasion, recall: Recall | None, reinforce: bool = True) -> Observation:
        return Observation.of(self.owner, occasion, self.engine.clock(), recall=recall, reinforce=reinforce)

    def _search(self, query: str, options: dict[str, Any]) -> tuple[list[Hit], Recall]:
        with checked():
            search = Search(query=query, **options)
        return hits_for(self.engine, self.owner, search, Occasion(agent_id=self.agent_id))

    def _log(self, recall: Recall, reinforce: bool) -> None:
        learn(self.engine, self.owner, [self._observation(Occasion(agent_id=self.agent_id), recall, reinforce)])
