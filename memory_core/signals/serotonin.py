"""Serotonin makes rules: of one standing instruction, or of a wish that keeps coming back."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from memory_core.intent import Wish, concerned_rules
from memory_core.language.embedding import Embedder
from memory_core.model import Firing, MemoryRecord, digest
from memory_core.signals.reading import Switches, is_off

TIMES, CONVERSATIONS = 3, 2  # how often, and how widely, a wish must come up
MAX_COMPARED = 100  # a new wish is held against this many of the latest rules


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    text: str
    sources: tuple[str, ...]  # turn ids
    created_at: datetime
    changed_at: datetime  # when a turn last made, repeated or ended it
    active: bool = True


class Rulebook:
    def __init__(self, switches: Switches, embedder: Embedder | None) -> None:
        self._switches = switches
        self._embedder = embedder
        self._rules: dict[str, Rule] = {}
        self._wished: dict[str, list[MemoryRecord]] = defaultdict(list)
        self._displaced: dict[str, list[Rule]] = {}  # by the id of the rule that ended them
        self.by_source: dict[str, list[str]] = defaultdict(list)

    def all(self) -> list[Rule]:
        """Oldest first."""
        return [self._as_of(rule, None) for rule in self._rules.values()]

    def get(self, rule_id: str) -> Rule | None:
        return self._as_of(self._rules[rule_id], None) if rule_id in self._rules else None

    def take(self, turn: MemoryRecord, wish: Wish) -> Iterator[Firing]:
        active = [rule for rule in self._rules.values() if self._as_of(rule, turn.created_at).active][-MAX_COMPARED:]
        concerned = concerned_rules(wish, [rule.text for rule in active], self._embedder)
        ended, agreeing = ([active[at] for at in positions] for positions in (concerned.ended, concerned.agreeing))
        if wish.undoes:
            yield from self._undo(turn, [rule for rule in active if rule.sources[0] == wish.undoes])
        elif wish.withdraws and ended:
            yield (firing := Firing.of("serotonin", "withdrawal", turn, [rule.id for rule in ended]))
            self._end(ended if not is_off(self._switches, firing.id) else [], turn)
        elif agreeing:
            self._put(replace(agreeing[0], sources=(*agreeing[0].sources, turn.id), changed_at=turn.created_at))
        elif wish.text and (sources := [turn] if wish.standing else self._if_habitual(turn, wish)):
            rule_id = digest("rule", turn.id, wish.stance.key)
            firing = Firing.of(
                "serotonin", "standing instruction" if wish.standing else "repeated wish", turn, [rule_id]
            )
            yield replace(firing, id=rule_id)  # so that undoing the firing is deactivating the rule
            self._end(ended, turn)
            self._displaced[rule_id] = ended
            self._put(
                Rule(rule_id, wish.text, tuple(source.id for source in sources), turn.created_at, turn.created_at)
            )

    def _undo(self, turn: MemoryRecord, just_made: list[Rule]) -> Iterator[Firing]:
        """To call off a new rule also brings back those that it took the place of."""
        if not just_made:
            return
        yield (firing := Firing.of("serotonin", "withdrawal", turn, [rule.id for rule in just_made]))
        if not is_off(self._switches, firing.id):
            for earlier in (earlier for rule in just_made for earlier in self._displaced[rule.id]):
                self._put(replace(earlier, active=True, changed_at=turn.created_at))
            self._end(just_made, turn)

    def _if_habitual(self, turn: MemoryRecord, wish: Wish) -> list[MemoryRecord]:
        turns = self._wished[wish.stance.key]
        turns.append(turn)
        if len(turns) < TIMES or len({each.conversation_id for each in turns}) < CONVERSATIONS:
            return []
        return self._wished.pop(wish.stance.key)

    def _end(self, rules: list[Rule], turn: MemoryRecord) -> None:
        for rule in rules:
            self._rules[rule.id] = replace(rule, active=False, changed_at=turn.created_at)

    def _put(self, rule: Rule) -> None:
        self._rules[rule.id] = rule
        for source in rule.sources:
            if rule.id not in self.by_source[source]:
                self.by_source[source].append(rule.id)

    def _as_of(self, rule: Rule, moment: datetime | None) -> Rule:
        """Of the user's word in chat and a switch by hand, the later holds."""
        switch = self._switches.get(rule.id)
        if switch and switch.at >= rule.changed_at and (moment is None or switch.at <= moment):
            return replace(rule, active=switch.on)
        return rule
