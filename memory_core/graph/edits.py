"""Changes to a graph that no turn states: merges, splits, and links that the user has confirmed or rejected.

An entity's id comes from the claim that first named it, and so changes with the past. A stored edit holds anchors
instead: turns that name the entity, each with a salted hash that picks it out among the others there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product

from memory_core.graph.directory import Node
from memory_core.graph.fold import Fold
from memory_core.graph.kinship import SOLE_PLACES
from memory_core.graph.ledger import Entry
from memory_core.graph.records import stable_id
from memory_core.language.relations import compatible, narrower, relation, spoken
from memory_core.language.words import name_key, quantity

MAX_TIES = 50
_NAMES = ("name", "nickname")


class Conflicts:
    """Why two entities cannot be one, and why they might not be."""

    def __init__(self, fold: Fold) -> None:
        self._ledger, self._inference, self._user = fold.ledger, fold.inference, fold.directory.user

    def between(self, first: Node, second: Node) -> str | None:
        """What the facts have against a merge. Nobody may overrule it, by hand or otherwise."""
        checks = (_natures, self._facts, self._roles, self._kinship)
        return next((reason for check in checks for reason in check(first, second)), None)

    def cast_doubt(self, first: Node, second: Node) -> bool:
        """Whether the way they were spoken of suggests two. The user may know better; the pipeline does not."""
        if first.is_being and not first.mentions.keys().isdisjoint(second.mentions.keys()):
            return True  # named side by side
        qualifiers = {first.qualifier, second.qualifier}
        if len(qualifiers) == 2 and (all(qualifiers) or qualifiers & {"other", "another", "new"}):
            return True
        pairs = list(self._ties_from_one_owner(first, second))
        if shared := [one for one, other in pairs if compatible(one.predicate, other.predicate)]:
            return any(map(self._needs_both, shared))
        # A friend may be a colleague too, but only a full name shows that it is the same one.
        are_social = all(relation(tie.predicate).group == "social" for pair in pairs for tie in pair)
        return bool(pairs) and not (are_social and " " in first.name and " " in second.name)

    def _facts(self, first: Node, second: Node) -> Iterator[str]:
        for one, other in ((first, second), (second, first)):
            for entry in self._ledger.about(one):
                row = relation(entry.predicate)
                if entry.object is other:
                    yield f"a fact ties one to the other: {entry.snapshot().sentence}"
                opposed = filter(None, (self._ledger.find(other, name, entry.object) for name in row.opposites))
                for rival in (*self._ledger.values(other, entry.predicate).values(), *opposed):
                    if _clash(entry, rival):
                        yield f"{entry.snapshot().sentence}, but {rival.snapshot().sentence}"

    def _roles(self, first: Node, second: Node) -> Iterator[str]:
        for one, other in self._ties_from_one_owner(first, second):
            row, other_row = relation(one.predicate), relation(other.predicate)
            exclusive = row.group == other_row.group != "social" or row.name in other_row.opposites
            is_open = not (exclusive or other_row.name in row.opposites)
            are_partners = row.is_a("partner") and other_row.is_a("partner")
            if not (is_open or are_partners or compatible(row.name, other_row.name)):
                yield f"one is {one.subject.label}'s {spoken(row.name)} and the other their {spoken(other_row.name)}"
        for one_node, other_node in ((first, second), (second, first)):
            for denial in (tie for tie in islice(self._ledger.towards(one_node), MAX_TIES) if tie.negated):
                tie = self._ledger.find(denial.subject, denial.predicate, other_node)
                if tie and not tie.negated:
                    yield f"{denial.snapshot().sentence}, but {tie.snapshot().sentence}"

    def _kinship(self, first: Node, second: Node) -> Iterator[str]:
        if self._ledger.kin(first) and self._ledger.kin(second):
            kin = self._inference.relatives(self._user)
            ways = [{reading.steps for reading in kin[node].readings} for node in (first, second) if node in kin]
            if len(ways) == 2 and ways[0].isdisjoint(ways[1]):
                yield "they stand at different places in the user's family"

    def _ties_from_one_owner(self, first: Node, second: Node) -> Iterator[tuple[Entry, Entry]]:
        ties = (
            [e for e in islice(self._ledger.towards(node), MAX_TIES) if relation(e.predicate).group and not e.negated]
            for node in (first, second)
        )
        return ((one, other) for one, other in product(*ties) if one.subject is other.subject)

    def _needs_both(self, tie: Entry) -> bool:
        """After "I have two sisters", the only two sisters known are not one."""
        for count in self._ledger.values(tie.subject, "has").values():
            if count.slot and not count.negated and compatible(count.slot, tie.predicate):
                met = sum(len(self._ledger.values(tie.subject, role)) for role in narrower(count.slot))
                if (quantity(count.value) or 0) >= met:
                    return True
        return False


def _natures(first: Node, second: Node) -> Iterator[str]:
    is_open = "thing" in (first.kind, second.kind) or (first.is_being and not (first.role and second.role))
    if first.is_being != second.is_being or (first.kind != second.kind and not is_open):
        yield f"they are of different kinds, {first.kind} and {second.kind}"
    if first.gender and second.gender and first.gender != second.gender:
        yield "their genders differ"
    if None not in (first.generation, second.generation) and first.generation != second.generation:
        yield "they are of different generations"
    if first.is_speaker and second.is_speaker:
        yield "each has spoken under their own name"


def _clash(entry: Entry, rival: Entry) -> bool:
    if entry.predicate != rival.predicate:  # opposites, of the same object
        return not entry.negated and not rival.negated
    if entry.object is rival.object:
        return entry.negated != rival.negated
    are_known = bool(entry.object.name and rival.object.name) and not entry.negated and not rival.negated
    return relation(entry.predicate).one and are_known and entry.predicate not in _NAMES


Anchor = tuple[str, str]
ANCHORS = 3
SEARCHED = 20  # turns, at each end of an entity's history


@dataclass(frozen=True)
class Joined:
    """The two entities of a merge, by id and by name, as they were just before it."""

    kept: str
    merged: str
    kept_name: str
    merged_name: str


class Edits:
    """Entities are given by id."""

    def __init__(self, fold: Fold) -> None:
        self._fold, self._ledger, self._inference = fold, fold.ledger, fold.inference
        self._conflicts = Conflicts(fold)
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
