"""The views of what is stored: memories, conversations, evidence and the recall log."""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from typing import Any

from memory_core.arguments import Edit, Occasion, checked
from memory_core.dialogue import Messages, as_messages
from memory_core.errors import NotFoundError
from memory_core.index import UserIndex
from memory_core.learning import deletion, notes
from memory_core.learning.observation import Observation
from memory_core.learning.observe import learn
from memory_core.model import Link, MemoryRecord, Recall, Report, State, Stats, Switch, new_id
from memory_core.recall.block import BlockWriter
from memory_core.recall.ranking import in_words
from memory_core.views.base import View


class MemoriesView(View):
    def get(self, memory_id: str) -> MemoryRecord:
        with self.engine.indexes.open(self.owner) as index:
            return notes.find(index, memory_id, self.agent_id)

    def all(
        self,
        *,
        state: State | None = None,
        kind: str | None = None,
        conversation_id: str | None = None,
        pinned: bool | None = None,
    ) -> list[MemoryRecord]:
        """Turns and notes, in the order stored."""
        return [
            memory
            for memory in self._visible().values()
            if memory.role != "summary"
            and state in (None, memory.state)
            and kind in (None, memory.kind)
            and pinned in (None, memory.pinned)
            and conversation_id in (None, memory.conversation_id)
        ]

    def summaries(self) -> list[MemoryRecord]:
        return [memory for memory in self._visible().values() if memory.role == "summary"]

    def switches(self) -> list[Switch]:
        """Every rule, cluster, fact, firing and intent that has been switched by hand, oldest first."""
        visible = self._visible()
        with self.engine.store.reading(self.owner) as ledger:
            return [switch for switch in ledger.switches.changed_since(0) if switch.memory_id in visible]

    def update(self, memory_id: str, **changes: Any) -> MemoryRecord:
        """Takes the fields of `arguments.Edit`."""
        with checked():
            edit = Edit(**changes)
        return notes.edit(self.engine, self.owner, self.agent_id, memory_id, edit)

    def suppress(self, memory_id: str) -> MemoryRecord:
        """Keeps a memory, its repeats and its echoes out of all recall until it is restored."""
        notes.suppress(self.engine, self.owner, self.agent_id, memory_id)
        return self.get(memory_id)

    def restore(self, memory_id: str) -> MemoryRecord:
        """Undoes suppression, merging, fading and decay."""
        notes.restore(self.engine, self.owner, self.agent_id, memory_id)
        return self.get(memory_id)

    def pin(self, memory_id: str, pinned: bool = True) -> MemoryRecord:
        """A pinned memory never decays or merges away."""
        notes.pin(self.engine, self.owner, self.agent_id, memory_id, pinned)
        return self.get(memory_id)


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
            occasion = Occasion(agent_id=self.agent_id, conversation_id=conversation_id or new_id(), timezone=timezone)
        blank = Observation.of(self.owner, occasion, self.engine.clock())
        for observation in blank.with_transcript(as_messages(messages)):
            learn(self.engine, self.owner, [observation])
        return str(occasion.conversation_id)

    def all(self) -> list[Conversation]:
        times = defaultdict(list)
        for memory in self._visible().values():
            if memory.conversation_id is not None:
                times[memory.conversation_id].append(memory.created_at)
        return [Conversation(key, len(own), min(own), max(own)) for key, own in times.items()]

    def erase(self, conversation_id: str) -> int:
        """Deletes a conversation, with its echoes and summaries elsewhere. Returns how many memories went."""
        return deletion.erase_conversation(self.engine, self.owner, conversation_id, self.agent_id)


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
        """Feedback, oldest first."""
        visible = self._visible()
        with self.engine.indexes.open(self.owner) as index:
            found = [report for key, own in index.evidence.reports.items() if key in visible for report in own]
        return sorted(
            (report for report in found if memory_id in (None, report.memory_id)), key=lambda report: report.at
        )

    def links(self, memory_id: str | None = None) -> list[LinkStatus]:
        """Strongest first."""
        visible = self._visible()
        with self.engine.indexes.open(self.owner) as index:
            found = {
                link for key, own in index.evidence.links.items() if memory_id in (None, key) for link in own.values()
            }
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


@dataclass(frozen=True, slots=True)
class RecalledLine:
    id: str
    part: str  # rule, profile, fact or turn
    text: str
    score: float | None
    why: str
    sources: tuple[str, ...]


_WHY_BRIEFED = {
    "rule": "It is a standing instruction, which every block has",
    "profile": "It is in the user's profile, which every block has",
    "fact": "It is about somebody or something that the request or the last reply mentions",
}


class RecallsView(View):
    def all(self, limit: int | None = None) -> list[Recall]:
        """The recall log, newest first."""
        with self.engine.store.reading(self.owner) as ledger:
            return [recall for recall in ledger.recalls.newest(limit) if self.agent_id in (None, recall.agent_id)]

    def get(self, recall_id: str) -> Recall:
        with self.engine.store.reading(self.owner) as ledger:
            recall = ledger.recalls.get(recall_id)
        if recall is None or self.agent_id not in (None, recall.agent_id):
            raise NotFoundError(f"no recall {recall_id[:64]!r}")
        return recall

    def explain(self, recall: Recall) -> list[RecalledLine]:
        """Each line that a recall showed and that still exists, best first, with why it was there."""
        with self.engine.indexes.open(self.owner) as index:
            writer = self._writer(index, recall)
            parts = {"rule": recall.briefing.rules, "profile": recall.briefing.profile, "fact": recall.briefing.facts}
            briefed = [
                RecalledLine(reference.lstrip("!~"), part, text.removeprefix("- "), None, _WHY_BRIEFED[part], sources)
                for part, references in parts.items()
                for reference in references
                for text, sources in [writer.item(reference)]
                if text
            ]
            return briefed + [
                RecalledLine(
                    line.id,
                    "turn",
                    memory.content[line.start : line.stop],
                    line.score,
                    in_words(line.reasons),
                    (line.id,),
                )
                for line in recall.shown
                if (memory := index.memories.get(line.id)) and memory.is_open_to(self.agent_id)
            ]

    def block(self, recall: Recall) -> str:
        """The block that a request was sent, less anything since deleted or hidden."""
        with self.engine.indexes.open(self.owner) as index:
            return self._writer(index, recall).context(recall, sys.maxsize).block if recall.request else ""

    def _writer(self, index: UserIndex, recall: Recall) -> BlockWriter:
        return BlockWriter(
            index, self.engine.knowledge(index, recall.agent_id), recall.agent_id, self.engine.config.timezone
        )


def statistics(memories: MemoriesView, evidence: EvidenceView) -> Stats:
    stored = memories.all()
    return Stats(
        total=len(stored),
        by_state=dict(Counter(memory.state for memory in stored)),
        by_kind=dict(Counter(memory.kind for memory in stored)),
        by_category=dict(Counter(memory.category for memory in stored)),
        mean_importance=round(fmean(memory.importance for memory in stored), 4) if stored else 0.0,
        conversations=len({memory.conversation_id for memory in stored} - {None}),
        summaries=len(memories.summaries()),
        links=len(evidence.links()),
        feedback=len(evidence.reports()),
    )
