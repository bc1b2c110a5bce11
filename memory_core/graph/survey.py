"""A plain copy of the graph's shape, for work that takes too long to do under a lock."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from memory_core.graph.fold import Fold


class Member(NamedTuple):
    name: str  # empty for somebody unnamed
    kind: str
    last_turn: str
    is_speaker: bool


class Edge(NamedTuple):
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True)
class Survey:
    """Entities by id, and the stated facts, oldest first. Denials are left out; `displaced` are the retired ones."""

    members: dict[str, Member]
    edges: list[Edge]
    displaced: list[Edge]

    @classmethod
    def of(cls, fold: Fold) -> "Survey":
        members: dict[str, Member] = {}
        edges: dict[str, list[Edge]] = {"current": [], "retired": []}
        for entry in fold.ledger.entries.values():
            if entry.negated or entry.state == "past":
                continue
            edges[entry.state].append(Edge(entry.subject.id, entry.predicate, entry.object.id))
            for node in (entry.subject, entry.object):
                if node.id not in members:
                    members[node.id] = Member(node.name, node.kind, next(reversed(node.mentions), ""), node.is_speaker)
        return cls(members, edges["current"], edges["retired"])

    @cached_property
    def around(self) -> dict[str, list[Edge]]:
        """The current facts that each entity is at either end of."""
        found: dict[str, list[Edge]] = {key: [] for key in self.members}
        for edge in self.edges:
            found[edge.subject].append(edge)
            found[edge.object].append(edge)
        return found
