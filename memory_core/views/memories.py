"""`memory.memories`, `memory.conversations` and `memory.evidence`: what is stored, and the feedback on it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, get_args

from memory_core.arguments import Edit, Occasion, checked, from_arguments, require
from memory_core.dialogue import SPEAKING_ROLES, Messages, as_messages
from memory_core.learning import deletion, editing
from memory_core.learning.admission import require_room
from memory_core.learning.observation import Observation
from memory_core.learning.observe import learn
from memory_core.learning.policy import screened, screened_turns
from memory_core.model import Link, MemoryRecord, Report, Role, State, Switch, Viewer, Visibility, new_id
from memory_core.results import Changed, Deletion, Stats
from memory_core.view import View


@dataclass(frozen=True, slots=True)
class LinkStatus:
    first: str
    second: str
    strength: float
    uncertainty: float
    together: int
    helped: float
    failed: float
    used_at: datetime


class EvidenceView(View):
    def reports(self, memory_id: str | None = None) -> list[Report]:
        """Feedback, oldest first. An agent sees its own, since a report may tell what was asked."""
        visible = self._visible_ids()
        with self.engine.indexes.open(self.owner) as index:
            found = [report for key, own in index.evidence.reports.items() if key in visible for report in own]
        own = (report for report in found if self.agent_id in (None, report.agent_id))
        return sorted((report for report in own if memory_id in (None, report.memory_id)), key=lambda each: each.at)

    def links(self, memory_id: str | None = None) -> list[LinkStatus]:
        """Pairs of memories that were recalled together, strongest first."""
        visible = self._visible_ids()
        with self.engine.store.reading(self.owner) as ledger:
            found = [link for link in ledger.links.all() if memory_id in (None, link.first, link.second)]
        statuses = (self._status(link) for link in found if link.first in visible and link.second in visible)
        return sorted(statuses, key=lambda link: (-link.strength, link.first, link.second))

    def trust(self) -> dict[str | None, float]:
        """From -1 to 1 for each agent whose shared memories others have reported on."""
        with self.engine.indexes.open(self.owner) as index:
            return index.evidence.trust()

    def _status(self, link: Link) -> LinkStatus:
        strength = link.strength(self.engine.clock(), self.engine.config.recall.link_half_life_days)
        evidence = (link.together, link.helped, link.failed, link.used_at)
        return LinkStatus(link.first, link.second, round(strength, 4), link.uncertainty, *evidence)


SPOKEN: tuple[Role, ...] = ("user", "assistant", "note")


class MemoriesView(View):
    def get(self, memory_id: str) -> MemoryRecord:
        """One turn, note or summary, in whatever state it is."""
        with self.engine.indexes.open(self.owner) as index:
            return editing.find(index, memory_id, self.agent_id)

    def all(
        self,
        *,
        state: State | None = None,
        kind: str | None = None,
        conversation_id: str | None = None,
        pinned: bool | None = None,
    ) -> list[MemoryRecord]:
        """Turns and notes, in the order stored."""
        require(state in (None, *get_args(State)), "state", f"one of {', '.join(get_args(State))}")
        return [
            memory
            for memory in self._visible(roles=SPOKEN, states=[state] if state else (), conversation_id=conversation_id)
            if kind in (None, memory.kind) and pinned in (None, memory.pinned)
        ]

    def summaries(self) -> list[MemoryRecord]:
        """The summaries that maintenance has written. Each cites its memories in `sources`."""
        return self._visible(roles=["summary"])

    def switches(self) -> list[Switch]:
        """Every rule, cluster, fact, firing and intent that has been switched by hand, oldest first."""
        visible = self._visible_ids()
        with self.engine.store.reading(self.owner) as ledger:
            return [switch for switch in ledger.switches.changed_since(0) if switch.memory_id in visible]

    def update(
        self,
        memory_id: str,
        *,
        content: str | None = None,
        kind: str | None = None,
        category: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        importance: float | None = None,
        visibility: Visibility | None = None,
        source: str | None = None,
        provenance: str | None = None,
        dry_run: bool = False,
    ) -> Changed:
        """Changes what is given, as `Memory.remember` describes it. A dry run answers the same, and changes nothing."""
        edit = screened(self.engine.screen(self.owner, self.policy), from_arguments(Edit, locals()))
        return editing.edit(self.engine, self.owner, self.agent_id, memory_id, edit, dry_run)

    def suppress(self, memory_id: str, *, dry_run: bool = False) -> Changed:
        """Keeps a memory, its repeats and the sentences that restate it out of all recall until it is restored."""
        return editing.suppress(self.engine, self.owner, self.agent_id, memory_id, dry_run)

    def restore(self, memory_id: str) -> MemoryRecord:
        """Undoes suppression, merging, fading and decay."""
        editing.restore(self.engine, self.owner, self.agent_id, memory_id)
        return self.get(memory_id)

    def pin(self, memory_id: str, pinned: bool = True) -> MemoryRecord:
        """A pinned memory never decays or merges away."""
        editing.pin(self.engine, self.owner, self.agent_id, memory_id, pinned)
        return self.get(memory_id)


def statistics(memories: MemoriesView, evidence: EvidenceView) -> Stats:
    with memories.engine.store.reading(memories.owner) as ledger:
        groups = ledger.memories.groups(memories.viewer)
    stored = [group for group in groups if group.role != "summary"]
    total = sum(group.size for group in stored)

    def counts_by(label: str) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for group in stored:
            counts[getattr(group, label)] += group.size
        return dict(counts)

    return Stats(
        total=total,
        by_state=counts_by("state"),
        by_kind=counts_by("kind"),
        by_category=counts_by("category"),
        mean_importance=round(sum(group.importance for group in stored) / (total or 1), 4),
        conversations=len({group.conversation_id for group in stored} - {None}),
        summaries=sum(group.size for group in groups) - total,
        links=len(evidence.links()),
        feedback=len(evidence.reports()),
    )


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    turns: int
    started_at: datetime
    last_at: datetime


class ConversationsView(View):
    def add(self, messages: Messages, conversation_id: str | None = None, timezone: str | None = None) -> str:
        """Learns a transcript, and returns its conversation's id. Adding it again adds only what is new."""
        with checked():
            occasion = Occasion(**self.viewer._asdict(), conversation_id=conversation_id or new_id(), timezone=timezone)
        blank = Observation.of(self.owner, occasion, self.engine.clock())
        said = as_messages(messages)
        require_room(self.engine, self.owner, [each.content for each in said if each.role in SPEAKING_ROLES])
        for observation in screened_turns(self.engine, self.policy, blank.with_transcript(said)):
            learn(self.engine, self.owner, [observation])
        return str(occasion.conversation_id)

    def all(self) -> list[Conversation]:
        """Each conversation's id, how many turns it has, and when it began and was last added to."""
        return [Conversation(*row) for row in _totals(self, self.viewer, "conversation_id")]

    def erase(self, conversation_id: str, *, dry_run: bool = False) -> Deletion:
        """Deletes a conversation, with its summaries and the sentences that restate it elsewhere."""
        require(isinstance(conversation_id, str), "conversation_id", "a string")  # None would mean every loose note
        return deletion.erase_conversation(self.engine, self.owner, conversation_id, self.agent_id, dry_run)


@dataclass(frozen=True, slots=True)
class Project:
    id: str
    memories: int
    started_at: datetime
    last_at: datetime


class ProjectsView(View):
    def all(self) -> list[Project]:
        """The projects in which anything has been said or stored, whichever one this is seen from."""
        return [Project(*row) for row in _totals(self, Viewer(self.agent_id), "project_id")]

    def erase(self, project_id: str, *, dry_run: bool = False) -> Deletion:
        """Deletes all that was said in a project, with the facts and rules that have followed the user from there."""
        require(isinstance(project_id, str), "project_id", "a string")  # None would mean every memory
        return deletion.erase_project(self.engine, self.owner, project_id, self.agent_id, dry_run)


def _totals(view: View, viewer: Viewer, label: str) -> Iterator[tuple[str, int, datetime, datetime]]:
    """For each conversation or project: its id, how many turns and notes it has, and when it began and ended."""
    found = defaultdict(list)
    with view.engine.store.reading(view.owner) as ledger:
        for group in ledger.memories.groups(viewer):
            if (key := getattr(group, label)) is not None and group.role != "summary":
                found[key].append(group)
    for key, own in found.items():
        yield key, sum(each.size for each in own), min(each.first for each in own), max(each.last for each in own)
