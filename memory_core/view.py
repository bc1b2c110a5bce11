"""One user's memory as one agent sees it, for the attributes of a `Memory` and for the pipeline."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from memory_core.arguments import NO_POLICY, Policy
from memory_core.engine import Engine
from memory_core.graph import Fact
from memory_core.index import UserIndex
from memory_core.learning.editing import find
from memory_core.model import MemoryRecord, Owner, Switch, Viewer
from memory_core.recall.withholding import Withheld
from memory_core.signals.knowledge import Knowledge
from memory_core.signals.rules import Rule

Derived = TypeVar("Derived", Fact, Rule)


@dataclass(frozen=True)
class View:
    """One user's memory, as far as one agent may see it. In a project, lists have only that project's memories."""

    engine: Engine
    owner: Owner
    viewer: Viewer
    policy: Policy = NO_POLICY

    @property
    def agent_id(self) -> str | None:
        return self.viewer.agent_id

    def _visible(self, **conditions: Any) -> list[MemoryRecord]:
        """Takes those of `Records.ids_where`."""
        with self.engine.indexes.open(self.owner) as index:
            return index.memories.where(**self.viewer._asdict(), **conditions)

    def _visible_ids(self) -> set[str]:
        with self.engine.indexes.open(self.owner) as index:
            return set(index.memories.ids_where(**self.viewer._asdict()))

    @contextmanager
    def looking(self) -> Iterator[tuple[Knowledge, UserIndex]]:
        """Holds the user's lock."""
        with self.engine.indexes.open(self.owner) as index:
            yield self.engine.knowledge(index, self.viewer), index

    def _allowed(self, index: UserIndex, derived: Iterable[Derived], part: str = "fact") -> list[Derived]:
        """Those facts or rules that the policy lets a model be told."""
        withheld = Withheld(index, self.policy)
        return [each for each in derived if self.policy.gives(part) and not withheld.any_of(each.sources)]

    def _switch(self, on: bool, targets: dict[str, str | None]) -> None:
        """`targets` gives for each the memory that it derives from, which must be the agent's own to change."""
        with self.engine.editing(self.owner) as (ledger, index):
            for target, memory_id in targets.items():
                if memory_id and memory_id in index.memories:
                    find(index, memory_id, self.agent_id, to_change=True)
                    ledger.switches.add(Switch(target, on, self.engine.clock(), memory_id))
