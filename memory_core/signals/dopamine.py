"""Dopamine marks priority: personal facts, corrections, praise, "remember that" and pins."""

from collections.abc import Container, Iterator, Sequence

from memory_core.graph import Fact
from memory_core.graph.records import USER_ID
from memory_core.model import Firing, MemoryRecord
from memory_core.reading.record import Reading
from memory_core.signals.switches import Switches, is_off


class Priorities:
    """Facts and `kept` phrases go into every block; a `praised` reply ranks higher."""

    def __init__(self, switches: Switches) -> None:
        self._switches = switches
        self.demoted: set[str] = set()  # ids of facts that would have priority by their relation
        self.corrected: dict[str, None] = {}  # ids of facts that put something right, oldest first
        self.kept: dict[str, str] = {}  # by turn; an empty phrase stands for the whole turn
        self.praised: dict[str, float] = {}

    def take(
        self,
        turn: MemoryRecord,
        reading: Reading,
        facts: Sequence[Fact],
        praised: MemoryRecord | None,
        family_needs: Container[str] = (),
    ) -> Iterator[Firing]:
        current = [fact for fact in facts if fact.state == "current"]
        if personal := [f.id for f in current if (f.priority and f.subject_id == USER_ID) or f.id in family_needs]:
            yield (firing := Firing.of("dopamine", "personal fact", turn, personal))
            self.demoted.update(personal if is_off(self._switches, firing.id) else ())
        if current and (turn.source == "correction" or any(claim.correction for claim in reading.claims)):
            yield (firing := Firing.of("dopamine", "correction", turn, [fact.id for fact in current]))
            if not is_off(self._switches, firing.id):
                self.corrected.update(dict.fromkeys(firing.targets))
        if reading.keeps or reading.keeps_turn:
            yield (firing := Firing.of("dopamine", "remember request", turn, [reading.keeps_turn or turn.id]))
            if not is_off(self._switches, firing.id):
                self.kept[firing.targets[0]] = reading.keeps
        if praised and praised.role == "assistant" and not turn.speaker:
            yield (firing := Firing.of("dopamine", "praise", turn, [praised.id]))
            if not is_off(self._switches, firing.id):
                self.praised[praised.id] = 1.0
