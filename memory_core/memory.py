"""The front door."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self, get_args

from pydantic import TypeAdapter

from memory_core.arguments import (
    MAX_HITS,
    NO_POLICY,
    Feedback,
    Identity,
    Note,
    Occasion,
    Policy,
    Search,
    checked,
    from_arguments,
    require,
)
from memory_core.config import MemoryConfig, Quota
from memory_core.dialogue import Dialogue, Messages, as_messages
from memory_core.engine import Engine
from memory_core.export import export
from memory_core.language.embedding import Embedder
from memory_core.language.models import LLM, Watcher
from memory_core.learning import deletion, editing
from memory_core.learning.admission import merge_guest, schedule
from memory_core.learning.observation import Observation
from memory_core.learning.policy import Given, purge, screened
from memory_core.learning.understanding import understand
from memory_core.lifecycle.maintenance import maintain
from memory_core.lifecycle.upkeep import Upkeep
from memory_core.model import DEFAULT_NAMESPACE, MemoryRecord, Owner, Recall, Scope, Viewer, Visibility, new_id, utc_now
from memory_core.recall.search import hits_for, with_documents
from memory_core.results import Changed, Context, Deletion, Erasure, Hit, Hits, MaintenanceReport, Stats
from memory_core.service import Service
from memory_core.store.accounts import Pause
from memory_core.views.browsing import BrowsingView, RecallsView
from memory_core.views.graph import GraphView
from memory_core.views.memories import ConversationsView, EvidenceView, MemoriesView, ProjectsView, statistics
from memory_core.views.pipeline import PipelineView
from memory_core.views.preview import PreviewView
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
        project_id: str | None = None,
        config: MemoryConfig | Mapping[str, Any] | None = None,
        llm: LLM | None = None,
        embedder: Embedder | None = None,
        clock: Callable[[], datetime] = utc_now,
        quota: Quota | None = None,
        policy: Policy | Mapping[str, Any] = NO_POLICY,
    ) -> None:
        with checked():
            Identity(namespace=namespace, user=user, agent_id=agent_id, project_id=project_id)
        with checked("config"):
            settings = MemoryConfig.model_validate(config or {})
        with checked("policy"):
            policy = Policy.model_validate(policy)
        engine = Engine(path, config=settings, llm=llm, embedder=embedder, clock=clock, quota=quota)
        self._attach(engine, Owner(user, namespace), Viewer(agent_id, project_id), policy)
        self.catch_up()
        self._upkeep: Upkeep | None = Upkeep(engine)
        if settings.lifecycle.background:
            self._upkeep.start()

    @classmethod
    def of(
        cls,
        engine: Engine,
        owner: Owner,
        agent_id: str | None = None,
        project_id: str | None = None,
        policy: Policy = NO_POLICY,
    ) -> Self:
        """A user's memory on an engine that others share. It costs nothing to make, and needs no closing."""
        memory = cls.__new__(cls)
        memory._attach(engine, owner, Viewer(agent_id, project_id), policy)
        memory._upkeep = None
        return memory

    def _attach(self, engine: Engine, owner: Owner, viewer: Viewer, policy: Policy) -> None:
        self.engine, self.owner, self.viewer, self.policy = engine, owner, viewer, policy
        self.agent_id, self.project_id = viewer
        self._service = Service(engine)
        self.conversation_id = new_id()
        self.memories = MemoriesView(engine, owner, viewer, policy)
        self.conversations = ConversationsView(engine, owner, viewer, policy)
        self.projects = ProjectsView(engine, owner, viewer, policy)
        self.evidence = EvidenceView(engine, owner, viewer, policy)
        self.graph = GraphView(engine, owner, viewer, policy)
        self.pipeline = PipelineView(engine, owner, viewer, policy)
        self.signals = SignalsView(engine, owner, viewer, policy)
        self.recalls = RecallsView(engine, owner, viewer, policy)
        self.browsing = BrowsingView(engine, owner, viewer, policy)
        self.preview = PreviewView(engine, owner, viewer, policy)

    def process(
        self,
        messages: Messages,
        *,
        budget: int | None = None,
        conversation_id: str | None = None,
        timezone: str | None = None,
    ) -> Context:
        """What to add to the system prompt before the model answers these messages. It only reads.

        `budget` is the most tokens that the block may take, and `timezone` is the user's. A `conversation_id` takes the
        place of the session's, and makes any history that differs from the stored one count as an edit.
        """
        occasion = self._occasion(conversation_id, timezone, budget)
        dialogue = Dialogue(as_messages(messages))
        draft, _ = self._service.consult(self.owner, dialogue, occasion, may_branch=conversation_id is not None)
        return (
            replace(draft.context, recall=draft.whole_entry()) if draft else Context("", Recall(at=self.engine.clock()))
        )

    def observe(
        self,
        messages: Messages,
        reply: str | None = None,
        *,
        context: Context | None = None,
        conversation_id: str | None = None,
        timezone: str | None = None,
    ) -> list[MemoryRecord]:
        """Learns the user's latest messages and the reply, and that `context` was used. Returns the new turns.

        Under a pause it learns nothing, and raises nothing. The other arguments are those of `process`.
        """
        require(isinstance(reply, str | None), "reply", "a string")
        require(isinstance(context, Context | None), "context", "what `process` returned")
        blank = self._observation(self._occasion(conversation_id, timezone), context.recall if context else None)
        blank.may_branch = conversation_id is not None
        dialogue = Dialogue(as_messages(messages))
        turn = blank.with_turn(dialogue, reply or dialogue.prefill)
        return self._service.learn(list(self._service.screened(self.policy, [turn], dialogue)))

    def end_session(self) -> None:
        """Ends the conversation: maintenance is due, and later turns begin a new one."""
        self.conversation_id = new_id()
        with self.engine.store.writing(self.owner) as ledger:
            schedule(self.engine, ledger, self.engine.clock())

    def remember(
        self,
        /,
        content: str,
        *,
        kind: str | None = None,
        category: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        importance: float | None = None,
        visibility: Visibility | None = None,
        source: str | None = None,
        provenance: str | None = None,
        context: str | Mapping[str, Any] | None = None,
        created_at: datetime | str | None = None,
        conversation_id: str | None = None,
        timezone: str | None = None,
    ) -> MemoryRecord:
        """Stores a note, searchable at once.

        `kind` and `metadata` are the caller's own, for `recall` to filter by. `category`, `tags` and `importance`
        (0 to 1) are worked out unless given, with the help of `context`, which is not stored. With `visibility`
        "shared", other agents recall it too. `source` and `provenance` say where it came from, and `created_at`,
        `conversation_id` and `timezone` when and where it was said.
        """
        return self.remember_many([from_arguments(Note, locals())])[0]

    def remember_many(self, items: Iterable[str | Note | Mapping[str, Any]]) -> list[MemoryRecord]:
        """Stores all of the notes or none, embedding them in batches."""
        require(isinstance(items, Iterable) and not isinstance(items, str | Mapping | Note), "items", "a list of notes")
        with checked("items"):
            valid = _NOTES.validate_python([{"content": item} if isinstance(item, str) else item for item in items])
        return editing.remember(self.engine, self.owner, self.viewer, list(map(self._screened, valid)))

    def recall(
        self,
        /,
        query: str,
        *,
        limit: int = 10,
        kind: str | None = None,
        kinds: Sequence[str] | None = None,
        metadata_filter: Mapping[str, Any] | None = None,
        min_score: float = 0,
        min_importance: float = 0,
        scope: Scope = "merged",
        context: str | None = None,
        timezone: str | None = None,
        reinforce: bool = True,
    ) -> Hits:
        """The memories that bear on a query, best first.

        Only those count that are of the `kind` or `kinds`, have each value of `metadata_filter`, and reach `min_score`
        and `min_importance` (0 to 1). `scope` takes the agent's "local" memories, the "shared" ones, or both. `context`
        is what was being talked about, and `timezone` says which day "yesterday" was. Without `reinforce`, being found
        does not count as being used.
        """
        hits, recall = self._search(from_arguments(Search, locals()))
        self._log(recall, reinforce)
        return Hits(hits, recall.id)

    def recall_stream(
        self,
        query: str,
        *,
        limit: int = MAX_HITS,
        kind: str | None = None,
        kinds: Sequence[str] | None = None,
        metadata_filter: Mapping[str, Any] | None = None,
        min_score: float = 0,
        min_importance: float = 0,
        scope: Scope = "merged",
        context: str | None = None,
        timezone: str | None = None,
        reinforce: bool = True,
    ) -> Generator[Hit, None, None]:
        """As `recall`, but yields the hits, by default all of them. Only those taken count as recalled."""
        hits, recall = self._search(from_arguments(Search, locals()))
        taken = 0
        try:
            for taken, hit in enumerate(hits, 1):  # noqa: B007
                yield hit
        finally:
            self._log(replace(recall, shown=recall.shown[:taken]), reinforce)

    def feedback(
        self,
        /,
        ids: str | Sequence[str] | None = None,
        helped: bool | float | None = None,
        *,
        recall_id: str | None = None,
        query: str | None = None,
        reason: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> int:
        """Reports whether memories, or all that a `recall_id` showed, `helped`: true, false or a share from 0 to 1.

        It counts for questions like `query`, which by default is the one that found them. `reason` and `metadata` are
        kept with the report. Returns how many memories it applied to.
        """
        ids = [ids] if isinstance(ids, str) else ids
        feedback = from_arguments(Feedback, locals())
        return editing.report(self.engine, self.owner, self.agent_id, self._screened(feedback))

    @property
    def paused(self) -> Pause:
        return self._service.allowance(self.owner).pause

    def pause(self, what: Pause) -> None:
        """Under "learning" nothing new is learned, and under "all" nothing is recalled either. "none" ends a pause."""
        require(what in get_args(Pause), "what", f"one of {', '.join(get_args(Pause))}")
        self._service.accounts.pause(self.owner, what, self.engine.clock())

    def merge(self, guest: Owner) -> int:
        """Moves all that a guest has to this user, for good. Returns how many memories that was."""
        require(isinstance(guest, Owner), "guest", "an `Owner`")
        return merge_guest(self.engine, guest, self.owner)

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
            note = self._screened(Note(content=content))
            return editing.correct(self.engine, self.owner, self.agent_id, memory_id, note.content, dry_run)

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

    def purge(self, *, dry_run: bool = False) -> dict[str, int]:
        """Cuts from what is stored, for good, all that the policy excludes. Returns the counts, by reason."""
        return dict(purge(self.engine, self.owner, self.policy, dry_run=dry_run))

    def catch_up(self) -> None:
        """Derives whatever a missing or changed model has left underived, and readies the next request."""
        self._embed_the_rest()
        understand(self.engine, self.owner)
        self._service.prepare(self.owner, self.viewer)

    def rebuild(self) -> int:
        """Derives facts, rules and signals afresh, and keeps explicit edits. Returns how many memories were read."""
        self._embed_the_rest()
        with self.engine.indexes.open(self.owner) as index:
            everything = [*index.readings, *index.readings.of_replies]
        return understand(self.engine, self.owner, everything)

    def close(self) -> None:
        if self._upkeep is not None:
            self._upkeep.stop()
            self.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _embed_the_rest(self) -> None:
        with self.engine.indexes.open(self.owner) as index:
            waiting = index.rows_of.as_said(index.unembedded)
        self.engine.embed(self.owner, waiting)

    def _screened(self, given: Given) -> Given:
        return screened(self.engine.screen(self.owner, self.policy), given)

    def _occasion(self, conversation_id: str | None, timezone: str | None, budget: int | None = None) -> Occasion:
        with checked():
            given = {"conversation_id": conversation_id or self.conversation_id, "timezone": timezone, "budget": budget}
            return Occasion.model_validate(self.viewer._asdict() | given | {"policy": self.policy})

    def _observation(self, occasion: Occasion, recall: Recall | None, reinforce: bool = True) -> Observation:
        return Observation.of(self.owner, occasion, self.engine.clock(), recall=recall, reinforce=reinforce)

    def _search(self, search: Search) -> tuple[list[Hit], Recall]:
        if (allowance := self._service.allowance(self.owner)).pause == "all":
            return [], Recall(at=self.engine.clock())
        hits, recall = hits_for(self.engine, self.owner, search, Occasion(**self.viewer._asdict(), policy=self.policy))
        return with_documents(self.engine, self.owner, search, hits, recall) if allowance.shelves else (hits, recall)

    def _log(self, recall: Recall, reinforce: bool) -> None:
        entry = self._observation(Occasion(**self.viewer._asdict()), recall, reinforce)
        self._service.store(list(self._service.screened(self.policy, [entry])))
