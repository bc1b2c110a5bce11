"""Changes to a graph that no turn states: merges, splits, and links that the user has confirmed or rejected.

An entity's id comes from the claim that first named it, and so changes with the past. A stored edit holds anchors
instead: turns that name the entity, each with a salted hash that picks it out among the others there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from memory_core.graph.conflicts import Conflicts
from memory_core.graph.directory import Node
from memory_core.graph.fold import Fold
from memory_core.graph.inference import Inference
from memory_core.graph.kinship import SOLE_PLACES
from memory_core.graph.records import stable_id
from memory_core.language.relations import relation
from memory_core.language.words import name_key

Anchor = tuple[str, str]
ANCHORS = 3
SEARCHED = 20  # turns, at each end of an entity's history


@dataclass(frozen=True)
class Joined:
    """The two entities of a merge, as they were just before it."""

    kept: str
    merged: str
    kept_name: str
    merged_name: str


class Edits:
    """Entities are given by id."""

    def __init__(self, fold: Fold, inference: Inference) -> None:
        self._fold, self._ledger, self._inference = fold, fold.ledger, inference
        self._conflicts = Conflicts(fold.ledger, inference, fold.directory.user)
        self._rejected: list[tuple[Node, str, Node]] = []
        self.joined: dict[str, Joined] = {}

    def anchors(self, entity: str) -> tuple[Anchor, ...]:
        """The first and the latest turns that name it, so that an edit outlasts the deletion of any one."""
        node = self._node(entity)

        def among(turns: Iterator[str], most: int) -> Iterator[Anchor]:
            marked = ((turn, _mark(turn, name_key(node.label))) for turn in islice(turns, SEARCHED))
            return islice((anchor for anchor in marked if self._at(anchor) is node), most)

        return tuple(dict.fromkeys(chain(among(iter(node.mentions), ANCHORS - 1), among(reversed(node.mentions), 1))))

    def locate(self, anchors: Sequence[Anchor]) -> tuple[str, str] | None:
        """The entity, and a turn that still names it."""
        return next(((node.id, anchor[0]) for anchor in anchors if (node := self._at(anchor))), None)

    def name(self, entity: str) -> str | None:
        node = self._fold.directory.nodes.get(entity)
        return node.survivor.label if node and node.kind != "value" else None

    def conflict(self, first: str, second: str) -> str | None:
        one, other = self._node(first), self._node(second)
        return "they are one already" if one is other else self._conflicts.between(one, other)

    def may_be_one(self, first: str, second: str) -> bool:
        """Whether the pipeline may merge them by itself."""
        if not self.name(first) or not self.name(second):
            return False
        one, other = self._node(first), self._node(second)
        is_barred = self._fold.are_apart(one, other) or self._conflicts.cast_doubt(one, other)
        return not is_barred and self.conflict(first, second) is None

    def merge(self, key: str, kept: str, merged: str, *, by_hand: bool) -> None:
        """Does nothing if the facts conflict, as they may once an older turn is imported or restored."""
        one, other = self._node(kept), self._node(merged)
        if self.conflict(kept, merged) is None and (by_hand or not self._fold.are_apart(one, other)):
            self.joined[key] = Joined(one.id, other.id, one.label, other.label)
            self._fold.join(one, other)

    def keep_apart(self, first: str, second: str) -> None:
        self._fold.apart.append((self._node(first), self._node(second)))

    def is_open(self, subject: str, predicate: str, value: str) -> bool:
        """Whether the facts leave room for this link, and the user has not rejected it."""
        if not self.name(subject) or not self.name(value):
            return False
        link = (self._node(subject), predicate, self._node(value))
        former = (entry for entry in self._ledger.former(link[0]) if entry.predicate == predicate)
        return not (
            self._is_settled(*link)
            or any(entry.object is link[2] for entry in former)
            or any((one.survivor, name, other.survivor) == link for one, name, other in self._rejected)
        )

    def confirm(self, key: str, subject: str, predicate: str, value: str, sources: tuple[str, ...], at: float) -> None:
        link = (self._node(subject), predicate, self._node(value))
        if not self._is_settled(*link):
            self._fold.timeline.confirm(key, *link, sources, at)

    def reject(self, subject: str, predicate: str, value: str) -> None:
        self._rejected.append((self._node(subject), predicate, self._node(value)))

    def stand_ins(self) -> Iterator[tuple[str, str]]:
        """A named relative, and an unnamed one at a place in the user's family that only one person can hold."""
        places: dict[tuple[str, str], list[Node]] = {}
        for node, relative in self._inference.relatives(self._fold.directory.user).items():
            closest = relative.readings[0]
            if closest.steps in SOLE_PLACES and len(relative.readings) == 1 and not closest.through_child:
                places.setdefault((closest.steps, node.gender), []).append(node)
        for (_, gender), nodes in places.items():
            named = [node for node in nodes if node.name]
            if gender and len(named) == 1:
                yield from ((named[0].id, node.id) for node in nodes if not node.name and not node.qualifier)

    def _is_settled(self, subject: Node, predicate: str, value: Node) -> bool:
        held = self._ledger.values(subject, predicate)
        return value in held or (relation(predicate).one and any(not entry.negated for entry in held.values()))

    def _node(self, entity: str) -> Node:
        return self._fold.directory.nodes[entity].survivor

    def _at(self, anchor: Anchor) -> Node | None:
        turn, mark = anchor
        named = {node for entry in self._ledger.stated_in(turn) for node in (entry.subject, entry.object)}
        found = [n for n in named if any(_mark(turn, key) == mark for key in (name_key(n.label), *n.aliases))]
        return found[0] if len(found) == 1 else None


def _mark(turn: str, key: str) -> str:
    return stable_id("m", turn, key)
