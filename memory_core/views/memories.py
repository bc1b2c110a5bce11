"""`memory.memories`: single turns, notes and summaries, and their counts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from memory_core.arguments import Edit, from_arguments, require
from memory_core.learning import editing
from memory_core.model import Changed, MemoryRecord, State, Stats, Switch, Visibility
from memory_core.views.base import View
from memory_core.views.evidence import EvidenceView

SPOKEN = ("user", "assistant", "note")


class MemoriesView(View):
    def get(self, memory_id: str) -> MemoryRecord:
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
        edit = from_arguments(Edit, locals())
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
        groups = ledger.memories.groups(memories.agent_id)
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
