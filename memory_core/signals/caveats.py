"""What must be said beside a message wherever it is shown. The message stays as it was, and is still recalled."""

from collections import defaultdict
from collections.abc import Iterator

from memory_core.graph.records import claimed_fact_id
from memory_core.language.relations import phrase
from memory_core.language.terms import terms
from memory_core.language.text import one_line
from memory_core.model import Firing, MemoryRecord, digest
from memory_core.reading.record import Reading
from memory_core.signals.switches import Switches, is_misread, is_off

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
            value = set(terms(claim.wording)).intersection(terms(turn.content))
            self._add(
                turn.id, claimed_fact_id(turn.id, claim), f"marked as wrong: {fact.removeprefix('user: ')}", value
            )

    def note_refusal(self, demand: MemoryRecord) -> None:
        self._add(demand.id, digest("refused", demand.id), "the assistant refused this", set())

    def note_objection(self, turn: MemoryRecord) -> Iterator[Firing]:
        if turn.follows:
            yield (firing := Firing.of("gaba", OBJECTION, turn, [turn.follows]))
            if not is_off(self._switches, firing.id):
                said = one_line(turn.content)
                quoted = said[:MAX_QUOTED] + "…" * (len(said) > MAX_QUOTED)
                self._add(turn.follows, firing.id, f'{turn.speaker or "user"} objected: "{quoted}"', set())

    def _add(self, memory_id: str, key: str, words: str, concerned: set[str]) -> None:
        self._words[key], self._on[memory_id][key] = words, concerned
