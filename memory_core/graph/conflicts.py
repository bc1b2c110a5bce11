"""Why two entities cannot be one, and why they might not be."""

from collections.abc import Iterator
from itertools import islice, product

from memory_core.graph.directory import Node
from memory_core.graph.inference import Inference
from memory_core.graph.ledger import Entry, FactLedger
from memory_core.language.relations import compatible, narrower, relation, spoken
from memory_core.language.words import quantity

MAX_TIES = 50
_NAMES = ("name", "nickname")


class Conflicts:
    def __init__(self, ledger: FactLedger, inference: Inference, user: Node) -> None:
        self._ledger, self._inference, self._user = ledger, inference, user

    def between(self, first: Node, second: Node) -> str | None:
        """What the facts have against a merge. Nobody may overrule it, by hand or otherwise."""
        checks = (_natures, self._facts, self._roles, self._kinship)
        return next((reason for check in checks for reason in check(first, second)), None)

    def cast_doubt(self, first: Node, second: Node) -> bool:
        """Whether the way they were spoken of suggests two. The user may know better; the pipeline does not."""
        if first.is_being and not first.mentions.keys().isdisjoint(second.mentions.keys()):
            return True  # named side by side
        if first.qualifier != second.qualifier and (
            (first.qualifier and second.qualifier) or {first.qualifier, second.qualifier} & {"other", "another", "new"}
        ):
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
                rivals = [
                    *self._ledger.values(other, entry.predicate).values(),
                    *filter(None, (self._ledger.find(other, name, entry.object) for name in row.opposites)),
                ]
                for rival in rivals:
                    if _clash(entry, rival):
                        yield f"{entry.snapshot().sentence}, but {rival.snapshot().sentence}"

    def _roles(self, first: Node, second: Node) -> Iterator[str]:
        for one, other in self._ties_from_one_owner(first, second):
            row, other_row = relation(one.predicate), relation(other.predicate)
            exclusive = row.group == other_row.group != "social" or row.name in other_row.opposites
            is_open = not (exclusive or other_row.name in row.opposites)
            if (
                not is_open
                and not compatible(row.name, other_row.name)
                and not _both_partners(row.name, other_row.name)
            ):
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


def _both_partners(role: str, other: str) -> bool:
    return relation(role).is_a("partner") and relation(other).is_a("partner")
