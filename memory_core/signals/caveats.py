"""What must be said beside a message wherever it is shown, and when a value that has been replaced comes up again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory_core.graph import Fact, KnowledgeGraph
from memory_core.graph.records import claimed_fact_id
from memory_core.language.relations import phrase
from memory_core.language.text import one_line
from memory_core.language.words import terms
from memory_core.model import Firing, MemoryRecord, digest
from memory_core.reading.record import Reading
from memory_core.signals.suppression import Switches, is_misread, is_off

OBJECTION = "denied reply"
MAX_QUOTED = 160


class Caveats:
    """Each has an id, so that the recall log can name it and hold no text."""

    def __init__(self, switches: Switches) -> None:
        self._switches = switches
        self._words: dict[str, str] = {}
        self._on: dict[str, dict[str, set[str]]] = defaultdict(dict)  # by memory, each with the terms that it concerns

    def on(self, memory: MemoryRecord, passage: str) -> Iterator[str]:
        for source in memory.sources if memory.role == "summary" else (memory.id,):
            for key, concerned in self._on.get(source, {}).items():
                if not concerned or not concerned.isdisjoint(terms(passage)):
                    yield key

    def in_words(self, key: str) -> str:
        return self._words.get(key, "")

    def note_misread(self, turn: MemoryRecord, reading: Reading) -> None:
        for claim in (claim for claim in reading.claims if is_misread(self._switches, turn.id, claim)):
            fact = f"{claim.subject.label}: {phrase(claim.predicate, claim.wording, claim.negated).strip()}"
            words = f"marked as wrong: {fact.removeprefix('user: ')}"
            value = set(terms(claim.wording)).intersection(terms(turn.content))
            self._add(turn.id, claimed_fact_id(turn.id, claim), words, value)

    def note_refusal(self, demand: MemoryRecord) -> None:
        self._add(demand.id, digest("refused", demand.id), "the assistant refused this", set())

    def note_objection(self, turn: MemoryRecord) -> Iterator[Firing]:
        if turn.follows:
            yield (firing := Firing.of("gaba", OBJECTION, turn, [turn.follows]))
            if not is_off(self._switches, firing.id):
                said = one_line(turn.content)
                quoted = said[:MAX_QUOTED] + "…" * (len(said) > MAX_QUOTED)
                self._add(turn.follows, firing.id, f'{turn.speaker or "user"} replied: "{quoted}"', set())

    def _add(self, memory_id: str, key: str, words: str, concerned: set[str]) -> None:
        self._words[key], self._on[memory_id][key] = words, concerned


MAX_REPLACEMENTS = 10  # that are followed one by one


@dataclass(frozen=True, slots=True)
class Sentinel:
    """`wrong` was retired in favour of `right`, which is None after a plain denial."""

    wrong: Fact
    right: Fact | None
    was_corrected: bool

    @property
    def sentence(self) -> str:
        if self.right is None:
            return f"no longer true: {self.wrong.bare_sentence}"
        return f"{self.right.sentence}, not {self.wrong.object}"


class Sentinels:
    def __init__(self, graph: KnowledgeGraph) -> None:
        self._graph = graph
        self._by_term: dict[str, dict[tuple[frozenset[str], str, str], str]] = defaultdict(dict)
        self._corrected: dict[str, bool] = {}

    def post(self, retired: Sequence[Fact], is_correction: bool) -> None:
        for fact in retired:
            if fact.id not in self._corrected and not fact.negated and (value := terms(fact.object)):
                # Of a value that has been replaced again and again, the last time tells all.
                self._by_term[max(value, key=len)][frozenset(value), fact.subject_id, fact.predicate] = fact.id
                self._corrected[fact.id] = fact.corrected or is_correction

    def corrections(self) -> list[Sentinel]:
        found = (self.get(fact_id) for fact_id, was_corrected in self._corrected.items() if was_corrected)
        return [sentinel for sentinel in found if sentinel and self._stands(sentinel)]

    def tripped_by(self, text: str) -> Iterator[Sentinel]:
        mentioned = set(terms(text)) if self._by_term else set()
        for term in sorted(mentioned & self._by_term.keys()):
            for (value, *_), fact_id in self._by_term[term].items():
                if value <= mentioned and (sentinel := self.get(fact_id)) and self._stands(sentinel):
                    yield sentinel

    def get(self, fact_id: str) -> Sentinel | None:
        wrong = self._graph.fact(fact_id) if fact_id in self._corrected else None
        return Sentinel(wrong, self._successor(wrong), self._corrected[fact_id]) if wrong else None

    def _successor(self, fact: Fact) -> Fact | None:
        """Follows one replacement after another, to what holds now."""
        seen, latest = {fact.id}, fact
        while latest.state != "current":
            if len(seen) > MAX_REPLACEMENTS:
                return self._graph.latest_value(fact.subject_id, fact.predicate)
            stated = (each for each in self._graph.facts_of(latest.retired_by or "") if each.id not in seen)
            same = [f for f in stated if (f.subject_id, f.predicate) == (fact.subject_id, fact.predicate)]
            if not same or (latest := same[-1]).negated:
                return None
            seen.add(latest.id)
        return latest

    def _stands(self, sentinel: Sentinel) -> bool:
        """It stands down once the old value has become true again."""
        return any(fact.id == sentinel.wrong.id for fact in self._graph.outdated(sentinel.wrong.sources[0]))
