"""What stands out: the priority that dopamine marks, norepinephrine's alerts, and how present each entity is."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from memory_core.config import RecallConfig
from memory_core.graph import Fact
from memory_core.graph.records import USER_ID
from memory_core.intent import Intent, Intents
from memory_core.model import Alert, Firing, MemoryRecord, Signal, halved
from memory_core.reading.record import SURE, Reading
from memory_core.signals.suppression import Switches, is_off

NEW_TOPIC = 0.05  # below this share of the way from unrelated to identical, beside the user's previous message
WIDER = 2

CAUTIONS: dict[Alert, str] = {
    "frustration": "Caution: the user seems frustrated. Check what they asked for, and do not repeat a mistake.",
    "topic shift": "Caution: the topic has changed. Do not carry assumptions over from the last one.",
}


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
        family_needs: Container[str],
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


HALF_LIFE_DAYS = 14
MENTION = 0.5
KICKS: dict[Signal, float] = {
    "dopamine": 0.5,
    "gaba": -0.25,
    "serotonin": 0.1,
    "acetylcholine": 0.25,
    "norepinephrine": 0.25,
}
ADAPTATION = 0.15  # each firing makes an entity this much more sensitive to that signal
MAX_SENSITIVITY = 2.0


@dataclass(slots=True)
class _State:
    level: float = 0
    at: datetime | None = None
    sensitivity: dict[Signal, float] = field(default_factory=lambda: dict.fromkeys(KICKS, 1.0))
    history: list[str] = field(default_factory=list)

    def level_at(self, now: datetime) -> float:
        return self.level * halved(now - self.at, HALF_LIFE_DAYS) if self.at else 0

    def add(self, amount: float, at: datetime) -> None:
        latest = max(at, self.at or at)
        self.level = max(0, self.level_at(latest) + amount * halved(latest - at, HALF_LIFE_DAYS))
        self.at = latest


class EntityStates:
    def __init__(self) -> None:
        self._states: dict[str, _State] = defaultdict(_State)
        self._named_in: dict[str, tuple[str, ...]] = {}

    def mention(self, turn_id: str, entities: Iterable[str], at: datetime) -> None:
        if named := tuple(entities):
            self._named_in[turn_id] = named
        for entity in named:
            self._states[entity].add(MENTION, at)

    def feel(self, firing: Firing, entities: Iterable[str]) -> None:
        for entity in entities:
            state = self._states[entity]
            state.add(KICKS[firing.signal] * state.sensitivity[firing.signal], firing.at)
            state.sensitivity[firing.signal] = min(MAX_SENSITIVITY, state.sensitivity[firing.signal] + ADAPTATION)
            state.history.append(firing.id)

    def absorb(self, kept: str, merged: str) -> None:
        """From now on the two share one state, so the turns that named either stay as present as the person."""
        state, other = self._states[kept], self._states[merged]
        if other.at:
            state.add(other.level, other.at)
        state.history += other.history
        self._states[merged] = state

    def activation(self, entity: str, now: datetime) -> float:
        """From 0 to 1; it fades while the entity goes unmentioned."""
        return 1 - math.exp(-self._states[entity].level_at(now) / 2) if entity in self._states else 0

    def activation_of_turns(self, turns: Iterable[str], now: datetime) -> dict[str, float]:
        """For each turn that names any entity, the activation of the most active."""
        named = {turn: self._named_in[turn] for turn in self._named_in.keys() & turns}
        levels = {entity: self.activation(entity, now) for entity in set().union(*named.values())}
        return {turn: max(map(levels.__getitem__, entities)) for turn, entities in named.items()}

    def named_in(self, turn_id: str) -> tuple[str, ...]:
        return self._named_in.get(turn_id, ())

    def sensitivity(self, entity: str) -> dict[Signal, float]:
        return dict(self._states.get(entity, _State()).sensitivity)

    def history(self, entity: str) -> list[str]:
        """The ids of the firings that have acted on it."""
        return list(self._states.get(entity, _State()).history)


def alert_for(intents: Intents, likeness_to_last: float | None) -> Alert | None:
    """An alert widens recall and adds a caution, for one request."""
    if intents.get(Intent.FRUSTRATION, 0) >= SURE:
        return "frustration"
    return "topic shift" if likeness_to_last is not None and likeness_to_last < NEW_TOPIC else None


def widened(config: RecallConfig, times: float) -> RecallConfig:
    reach = {"candidates": round(config.candidates * times), "least_chance": config.least_chance / times}
    return config.model_copy(update=reach)
