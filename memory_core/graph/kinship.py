"""Works out how two people are related by walking the family between them, and the facts that follow from that.

A reading of a chain is the way that it traces through a family tree, with who stands at each place where that is
known. A step back along the way (a parent's child) either returns to a place already passed or goes to one beside it
(a sibling), so a chain can have several readings. It cannot return to a place that somebody else holds.
"""

import heapq
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count, islice

from memory_core.graph.directory import Node
from memory_core.graph.ledger import Entry, FactLedger
from memory_core.graph.records import Fact, stable_id
from memory_core.language.relations import narrower, relation, spoken, table
from memory_core.language.words import tokens, word_list

MAX_RELATIVES = 300
MAX_READINGS = 8
SOLE_PLACES = ("P", "M", "MP")  # one mother, one spouse, one father-in-law
_BACKWARDS = str.maketrans("PC", "CP")
_DISTANCE = {"P": 10, "C": 10, "S": 11, "M": 12, "R": 30}


@dataclass(frozen=True)
class KinReading:
    steps: str
    places: tuple[Node | None, ...]  # the origin, then one for each step
    unusual: bool = False  # it needs a marriage or a remarriage that nobody spoke of
    through_child: bool = False  # the marriage in it is known only as a shared child

    @property
    def remoteness(self) -> tuple[bool, int, str]:
        return self.unusual, sum(_DISTANCE[step] for step in self.steps), self.steps

    def back(self) -> "KinReading":
        return replace(self, steps=self.steps[:-1], places=self.places[:-1])

    def onto(self, step: str, who: Node | None) -> "KinReading":
        return replace(self, steps=self.steps + step, places=(*self.places, who))


@dataclass(frozen=True)
class Relative:
    node: Node
    readings: tuple[KinReading, ...]  # the closest first
    path: tuple[Entry, ...]

    def name(self, reading: KinReading) -> str:
        if reading.steps == "M" and reading.through_child:
            return "co_parent"
        return term(reading.steps, self.node.gender) or spelled_out(reading.steps, self.node.gender)

    @property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(self.name(reading) for reading in self.readings))

    @property
    def usual_readings(self) -> Sequence[KinReading]:
        """Those that need no marriage that nobody spoke of, if there are any."""
        return [reading for reading in self.readings if not reading.unusual] or self.readings

    @property
    def is_sure(self) -> bool:
        """In a family without remarriages, the chain has one reading."""
        return len({self.name(reading) for reading in self.usual_readings}) == 1


def relatives(ledger: FactLedger, origin: Node, limit: int = MAX_RELATIVES) -> dict[Node, Relative]:
    """Everyone within reach, each by their surest chain and, of those, the shortest."""
    found: dict[Node, Relative] = {}
    taken: dict[tuple[str, str], Node] = {}  # places that only one person can hold: a mother, a spouse's father
    order = count()
    queue = [(False, 0, next(order), Relative(origin, (KinReading("", (origin,)),), ()))]
    while queue and len(found) <= limit:
        relative = heapq.heappop(queue)[-1]
        node = relative.node
        if node in found:
            continue
        if len(relative.path) > 1:
            denied = _denied(ledger, origin, node)
            vacant = (r for r in relative.readings if taken.get(_place(r, node), node) is node)
            if not (possible := tuple(reading for reading in vacant if reading.steps not in denied)):
                continue
            relative = replace(relative, readings=possible)
        found[node] = relative
        closest = relative.readings[0]
        if closest.steps in SOLE_PLACES and node.name and relative.is_sure:
            taken.setdefault(_place(closest, node), node)
        for tie in islice(ledger.kin(node), limit):
            if not (tie.subject in found and tie.object in found) and (onward := _across(relative, tie)):
                heapq.heappush(queue, (not onward.is_sure, len(onward.path), next(order), onward))
    del found[origin]
    return found


def follows(ledger: FactLedger, origin: Node, role: str, node: Node) -> bool:
    """Whether a chain of other ties would give `node` this role."""
    relative = relatives(ledger, origin).get(node) if (ways := _ways(role, node)) else None
    return relative is not None and len(relative.path) > 1 and relative.readings[0].steps in ways


def _denied(ledger: FactLedger, origin: Node, node: Node) -> set[str]:
    """The ways from one to the other that have been denied, of either: what is said outranks what follows."""
    forwards = {way for entry in ledger.denials(origin, node) for way in _ways(entry.predicate, node)}
    backwards = {way for entry in ledger.denials(node, origin) for way in _ways(entry.predicate, origin)}
    return forwards.union(map(_backwards, backwards))


def _ways(role: str, holder: Node) -> list[str]:
    """None for a role of the other gender: that she is not my father leaves her my parent."""
    row = relation(role)
    return row.kin.split() if not row.gender or holder.gender in ("", row.gender) else []


def _backwards(steps: str) -> str:
    return steps[::-1].translate(_BACKWARDS)


def _place(reading: KinReading, node: Node) -> tuple[str, str]:
    if reading.steps == "M":
        return ("co-parent", node.id) if reading.through_child else ("M", "")
    return (reading.steps, node.gender) if node.gender and node.name else (reading.steps, node.id)


def _across(relative: Relative, tie: Entry) -> Relative | None:
    forwards = tie.subject is relative.node
    target = tie.object if forwards else tie.subject
    readings: dict[KinReading, None] = {}
    for position, steps in enumerate(relation(tie.predicate).kin.split()):
        by_marriage = position > 0 and len(steps) == 3
        walked = [replace(reading, unusual=reading.unusual or by_marriage) for reading in relative.readings]
        way = steps if forwards else _backwards(steps)
        for number, step in enumerate(way, 1):
            walked = [after for each in walked for after in _step(each, step, target if number == len(way) else None)]
        readings.update(dict.fromkeys(walked))
    closest = sorted(readings, key=lambda reading: reading.remoteness)[:MAX_READINGS]
    return Relative(target, tuple(closest), (*relative.path, tie)) if closest else None


def _step(reading: KinReading, step: str, who: Node | None) -> Iterator[KinReading]:
    turn = reading.steps[-1:] + step
    if turn in ("PC", "CP", "SS", "MM", "RR", "MR", "RM"):
        yield from _return(reading.back(), who)
    match turn:
        case "PC" | "SS":  # a parent's child and a sibling's sibling
            yield from _step(reading.back(), "S", who)
        case "CP":  # a child's other parent
            yield from _step(replace(reading.back(), through_child=True), "M", who)
        case "SP":  # siblings share their parents
            yield from _step(reading.back(), "P", who)
        case "CS":  # and a child's sibling is a child
            yield from _step(reading.back(), "C", who)
        case "PM":  # a parent's spouse is a parent, or else a step-parent
            yield from _step(reading.back(), "P", who)
            yield replace(reading.onto("R", who), unusual=True)
        case "MC":  # and likewise a spouse's child
            yield from _step(reading.back(), "C", who)
            yield replace(reading.back().onto("R", reading.places[-1]).onto("C", who), unusual=True)
        case "MM" | "RR" | "MR" | "RM":
            pass
        case _:
            yield reading.onto(step, who)


def _return(reading: KinReading, who: Node | None) -> Iterator[KinReading]:
    holder = reading.places[-1]
    if holder is None or who is None or holder is who:
        unheard_of_marriage = reading.steps.endswith("M") and holder is None and who is not None
        places = (*reading.places[:-1], holder or who)
        yield replace(reading, places=places, unusual=reading.unusual or unheard_of_marriage)


_ORDINALS = ("", "", "second_", "third_", "fourth_", "fifth_", "sixth_")
_REMOVALS = ("", "_once_removed", "_twice_removed", "_three_times_removed")
_NEUTRAL = {"PS": "aunt_or_uncle", "PSM": "aunt_or_uncle", "SC": "niece_or_nephew", "MSC": "niece_or_nephew"}
_PLAIN_STEPS = {"P": "parent", "C": "child", "S": "sibling", "M": "spouse", "R": "spouse"}


@lru_cache(maxsize=4096)
def term(steps: str, gender: str) -> str | None:
    """The word for it, where English has one: "PPP" and "f" give great_grandmother."""
    for wanted in (gender, ""):
        for row in table().values():
            if row.gender == wanted and steps in row.kin.split():
                return row.name
    if steps in _NEUTRAL:
        return _NEUTRAL[steps]
    if re.fullmatch("P{3,}|PP+SM?", steps):
        return f"great_{term(steps[1:], gender)}"
    if re.fullmatch("C{3,}|M?SCC+", steps):
        return f"great_{term(steps[:-1], gender)}"
    if cousins := re.fullmatch("(P+)S(C+)", steps):
        degree, removal = min(len(cousins[1]), len(cousins[2])), abs(len(cousins[1]) - len(cousins[2]))
        if degree >= len(_ORDINALS) or removal >= len(_REMOVALS):
            return "distant_cousin"
        return f"{_ORDINALS[degree]}cousin{_REMOVALS[removal]}"
    if re.fullmatch("MPP+|CC+M", steps):
        return f"{term(steps.strip('M'), gender)}_in_law"
    return term("SM", gender) if steps == "MSM" else None


def spelled_out(steps: str, gender: str) -> str:
    """For a way that has no word: "sibling's spouse's mother"."""
    return "'s ".join([*(_PLAIN_STEPS[step] for step in steps[:-1]), term(steps[-1].replace("R", "M"), gender) or ""])


def answers_to(name: str, steps: str, gender: str, role: str) -> bool:
    """Is a relative of this term one of that role? A son is a child; a child of unknown gender is not yet a son."""
    row = relation(role)
    if name == role or relation(name).is_a(role):
        return True
    return name != "co_parent" and steps in row.kin.split() and row.gender in ("", gender)


MAX_ORIGINS = 40
MAX_CACHED = 200
MAX_PER_RELATIVE = 30


class Inference:
    """Facts are worked out when asked for, and kept only until the family changes."""

    def __init__(self, ledger: FactLedger, user: Node) -> None:
        self._ledger, self._user = ledger, user
        self._version = -1
        self._relatives: dict[Node, dict[Node, Relative]] = {}
        self._facts: dict[Node, list[Fact]] = {}

    def relatives(self, origin: Node) -> dict[Node, Relative]:
        self._refresh()
        if (found := self._relatives.get(origin)) is None:
            found = self._relatives[origin] = relatives(self._ledger, origin)
        return found

    def facts(self) -> list[Fact]:
        """The user's inferred kin, and that of the nearest named people."""
        family = dict.fromkeys((self._user, *self.relatives(self._user), *islice(self._ledger.family(), MAX_CACHED)))
        origins = islice((node for node in family if node.name), MAX_ORIGINS)
        return [*(fact for origin in origins for fact in self.facts_of(origin)), *self._species()]

    def _species(self) -> Iterator[Fact]:
        for role in narrower("pet")[1:]:
            for tie in self._ledger.values(self._user, role).values():
                if tie.object.name and not tie.negated:
                    premise, kind = tie.snapshot(), spoken(role)
                    yield replace(
                        premise,
                        id=stable_id("i", premise.id),
                        subject=premise.object,
                        subject_id=premise.object_id,
                        predicate="is_a",
                        object=kind,
                        object_id="",
                        phrase=f"is a {kind}",
                        claims=(),
                        inferred=True,
                        premises=(premise.id,),
                        path=(premise.sentence,),
                    )

    def facts_of(self, origin: Node) -> list[Fact]:
        """A chain with two likely readings is a guess, so it is left to questions, which can say so."""
        self._refresh()
        if (facts := self._facts.get(origin)) is None:
            kin = self.relatives(origin) if origin is self._user else relatives(self._ledger, origin, MAX_PER_RELATIVE)
            inferred = (r for r in kin.values() if len(r.path) > 1 and term(r.readings[0].steps, r.node.gender))
            sure = (relative for relative in inferred if relative.is_sure)
            if origin is not self._user:
                sure = (r for r in sure if r.node.name and r.node is not self._user)
            facts = self._facts[origin] = [as_fact(origin, relative) for relative in sure]
        return facts

    def _refresh(self) -> None:
        if self._version != self._ledger.family_version or len(self._relatives) > MAX_CACHED:
            self._relatives, self._facts, self._version = {}, {}, self._ledger.family_version


def as_fact(origin: Node, relative: Relative) -> Fact:
    premises = [entry.snapshot() for entry in relative.path]
    if len(premises) == 1 and premises[0].subject_id == origin.id:
        return premises[0]
    predicate, *others = relative.terms
    return Fact(
        stable_id("i", origin.id, *(premise.id for premise in premises)),
        origin.label,
        predicate,
        relative.node.label,
        negated=False,
        subject_id=origin.id,
        object_id=relative.node.id,
        phrase=f"{spoken(predicate)} is {relative.node.label}",
        sources=tuple(dict.fromkeys(turn for premise in premises for turn in premise.sources)),
        valid_from=max(premise.valid_from or 0.0 for premise in premises),
        confidence=min(premise.confidence for premise in premises),
        inferred=True,
        premises=tuple(premise.id for premise in premises),
        path=tuple(premise.sentence for premise in premises),
        alternatives=tuple(spoken(other) for other in others),
    )


_NEAREST = ("child", "partner", "stepchild", "grandchild", "parent", "sibling")  # the likeliest at the table first


def dietary_needs(ledger: FactLedger, user: Node) -> Iterator[Entry]:
    """These bear on any meal."""
    ties = (tie for role in _NEAREST for name in narrower(role) for tie in ledger.values(user, name).values())
    for relative in dict.fromkeys(tie.object for tie in ties if not tie.negated and not tie.object.has_died):
        yield from filter(_is_dietary, ledger.about(relative))


def _is_dietary(entry: Entry) -> bool:
    if entry.predicate == "has_condition":
        return not entry.negated and not word_list("dietary_conditions").isdisjoint(tokens(entry.value))
    return not entry.negated and entry.predicate in ("allergic_to", "intolerant_to")
