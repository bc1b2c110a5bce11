"""The part of the graph that bears on a request. Every walk is bounded, since this runs before each reply."""

from collections.abc import Iterator
from itertools import chain, islice

from memory_core.graph.directory import Node
from memory_core.graph.fold import Fold
from memory_core.graph.ledger import Entry
from memory_core.graph.records import Fact
from memory_core.graph.request import Request, RequestReader
from memory_core.language.relations import relation, role_of

FAN_OUT = 12
MAX_SEEDS = 8
SECOND_HOP = 0.5
SPEAKER = 0.25  # a speaker is tied to nearly everything, so naming one says little


class Neighbourhood:
    def __init__(self, fold: Fold, reader: RequestReader) -> None:
        self._user, self._ledger, self._reader = fold.directory.user, fold.ledger, reader

    def entities(self, request: Request) -> list[Node]:
        return list(dict.fromkeys(node for each in request.referents for node in each.nodes if node is not self._user))

    def facts(self, request: Request, limit: int) -> list[Fact]:
        found: dict[str, Fact] = {}
        for each in self._candidates(request):
            if len(found) >= limit:
                break
            if each.id not in found:
                found[each.id] = each if isinstance(each, Fact) else each.snapshot()
        return list(found.values())

    def _candidates(self, request: Request) -> Iterator[Fact | Entry]:
        """The most pertinent first: what is asked, how its people are reached, and then whatever is known of them."""
        nodes = self.entities(request)[:MAX_SEEDS]
        yield from self._asked(request)
        for referent in request.referents:
            yield from (fact for holder in referent.holders if holder.is_sure for fact in reversed(holder.facts))
        for node in nodes:
            yield from islice(reversed(self._ledger.towards(node)), FAN_OUT // 2)
        for node in nodes:
            own = islice(self._ledger.about(node), 4 * FAN_OUT)
            yield from sorted(own, key=lambda entry: relation(entry.predicate).rank)[:FAN_OUT]
        for node in nodes if request.is_about_past else ():
            yield from (entry for entry in islice(reversed(self._ledger.former(node)), FAN_OUT) if not entry.corrected)

    def _asked(self, request: Request) -> Iterator[Fact | Entry]:
        subjects: dict[Node, list[str]] = {}
        for referent in request.referents:
            for node in (node for node in referent.nodes if node.is_being):
                subjects.setdefault(node, []).extend(request.around(referent))
        roles = dict.fromkeys(found[0] for found in map(role_of, request.rest) if found)
        for node, said in islice(subjects.items(), MAX_SEEDS):
            predicates = self._reader.asked_predicates(node, said)
            if request.is_about_past:
                former = islice(reversed(self._ledger.former(node)), 20 * FAN_OUT)
                yield from (e for e in former if e.subject is node and e.predicate in predicates and not e.corrected)
            for predicate in predicates:
                yield from islice(reversed(self._ledger.values(node, predicate).values()), FAN_OUT)
            for role in roles:
                holders = self._reader.holders(node, role, FAN_OUT)
                yield from (fact for holder in holders if holder.is_sure for fact in holder.facts)
                counts = self._ledger.values(node, "has").values()
                yield from (entry for entry in counts if relation(entry.slot).is_a(role))

    def turns(self, request: Request) -> dict[str, float]:
        weights: dict[str, float] = {}

        def credit(turns: tuple[str, ...], weight: float) -> None:
            for turn in turns[-FAN_OUT:]:
                weights[turn] = max(weights.get(turn, 0.0), weight)

        for each in self._asked(request):
            credit(each.sources if isinstance(each, Fact) else each.turns, 1.0)
        for fact in (fact for referent in request.referents for fact in referent.facts):
            credit(fact.sources, 1.0)
        for node in self.entities(request)[:MAX_SEEDS]:
            for entry in self._edges(node):
                credit(entry.turns, SPEAKER if node.is_speaker else 1.0)
                neighbour = entry.object if entry.subject is node else entry.subject
                if not node.is_speaker and not neighbour.is_speaker and neighbour.kind != "value":
                    for further in self._edges(neighbour):
                        credit(further.turns, SECOND_HOP)
        return weights

    def _edges(self, node: Node) -> Iterator[Entry]:
        return chain(islice(self._ledger.about(node), FAN_OUT), islice(reversed(self._ledger.towards(node)), FAN_OUT))
