"""Facts that follow from others. They are worked out when asked for, and kept only until the family changes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from memory_core.graph.directory import Node
from memory_core.graph.kinship import Relative, relatives, term
from memory_core.graph.ledger import Entry, FactLedger
from memory_core.graph.records import Fact, stable_id
from memory_core.language.relations import narrower, spoken
from memory_core.language.words import tokens, words

MAX_ORIGINS = 40
MAX_CACHED = 200
MAX_PER_RELATIVE = 30


class Inference:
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
            sure = (
                relative
                for relative in kin.values()
                if len(relative.path) > 1
                and relative.is_sure
                and term(relative.readings[0].steps, relative.node.gender)
            )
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
        return not entry.negated and not words("dietary_conditions").isdisjoint(tokens(entry.value))
    return not entry.negated and entry.predicate in ("allergic_to", "intolerant_to")
