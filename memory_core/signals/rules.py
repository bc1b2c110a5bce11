"""Serotonin makes rules: of one standing instruction, or of a wish that keeps coming back."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import islice

from memory_core.language.embedding import Embedder, unit_length
from memory_core.language.words import terms
from memory_core.model import Firing, MemoryRecord
from memory_core.reading.labels import STYLES
from memory_core.reading.record import Wish, Withdrawal
from memory_core.signals.suppression import Switches, is_off, rule_id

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
    until: date | None = None
    project_id: str | None = None  # with none, it holds everywhere
    agent_id: str | None = None  # with one, it holds for that agent alone


class Rulebook:
    def __init__(self, switches: Switches, embedder: Embedder | None) -> None:
        self._switches = switches
        self._embedder = embedder
        self._rules: dict[str, Rule] = {}
        self._open: dict[str, None] = {}  # oldest first, less those that a turn has ended and no switch can bring back
        self._wishes: dict[str, Wish] = {}  # that made each rule
        self._wished: dict[str, list[MemoryRecord]] = defaultdict(list)
        self._displaced: dict[str, list[Rule]] = {}  # by the id of the rule that ended them
        self._revived: dict[str, set[str]] = {}  # those switched on by hand, each with those that oppose it
        self.by_source: dict[str, list[str]] = defaultdict(list)

    def all(self) -> list[Rule]:
        """Oldest first."""
        return [self._as_of(rule, None) for rule in self._rules.values()]

    def latest_active(self, limit: int) -> list[Rule]:
        """Newest first."""
        rules = (self._as_of(self._rules[key], None) for key in reversed(self._open))
        return list(islice((rule for rule in rules if rule.active), limit))

    def get(self, key: str) -> Rule | None:
        return self._as_of(self._rules[key], None) if key in self._rules else None

    def take(self, turn: MemoryRecord, wish: Wish, *, has_expired: bool = False) -> Iterator[Firing]:
        """A rule that has expired is still listed, but has ended no other: the one before it holds again."""
        held = (rule for key in reversed(self._open) if self._held_at(rule := self._rules[key], turn, wish))
        active = list(islice(held, MAX_COMPARED))[::-1]
        wishes = [self._wishes[rule.id] for rule in active]

        def ended() -> list[Rule]:
            return [] if has_expired else [active[at] for at in _ended_by(wish, wishes, self._embedder)]

        if wish.undoes:
            yield from self._undo(turn, [rule for rule in active if rule.sources[0] == wish.undoes])
        elif wish.withdraws is Withdrawal.LATEST:
            yield from self._undo(turn, active[-1:])
        elif wish.withdraws:
            if withdrawn := ended():
                yield (firing := Firing.of("serotonin", "withdrawal", turn, [rule.id for rule in withdrawn]))
                self._end(withdrawn if not is_off(self._switches, firing.id) else [], turn)
        elif (at := _agreeing(wish, wishes)) is not None:
            self._put(
                replace(active[at], sources=(*active[at].sources, turn.id), changed_at=turn.created_at), [turn.id]
            )
        elif sources := [turn] if wish.standing else self._if_habitual(turn, wish):
            key, trigger = rule_id(turn.id, wish), "standing instruction" if wish.standing else "repeated wish"
            yield replace(Firing.of("serotonin", trigger, turn, [key]), id=key)  # undoing it deactivates the rule
            self._displaced[key], self._wishes[key] = ended(), wish
            self._note_opposed(key)
            self._end(self._displaced[key], turn)
            ids = tuple(source.id for source in sources)
            now, project_id = turn.created_at, None if wish.portable_words == wish.text else turn.project_id
            agent_id = turn.agent_id if turn.visibility == "local" else None
            self._put(Rule(key, wish.text, ids, now, now, not has_expired, wish.until, project_id, agent_id), ids)

    def _held_at(self, rule: Rule, turn: MemoryRecord, wish: Wish) -> bool:
        """A withdrawal may have meant a rule that has expired since, and must not fall on another."""
        if rule.project_id not in (None, turn.project_id):
            return False  # a project's own rule is changed only from within it
        was_running = rule.until and rule.until >= turn.created_at.date() and rule.changed_at == rule.created_at
        return self._as_of(rule, turn.created_at).active or bool(wish.withdraws and was_running)

    def _undo(self, turn: MemoryRecord, just_made: list[Rule]) -> Iterator[Firing]:
        """To call off a new rule also brings back those that it took the place of."""
        if not just_made:
            return
        yield (firing := Firing.of("serotonin", "withdrawal", turn, [rule.id for rule in just_made]))
        if not is_off(self._switches, firing.id):
            for earlier in (earlier for rule in just_made for earlier in self._displaced[rule.id]):
                self._put(replace(earlier, active=True, changed_at=turn.created_at), ())
                self._open = dict.fromkeys(filter(self._open.__contains__, self._rules))
            self._end(just_made, turn)

    def _if_habitual(self, turn: MemoryRecord, wish: Wish) -> list[MemoryRecord]:
        turns = self._wished[key := " ".join(sorted(terms(wish.text)))]
        turns.append(turn)
        if len(turns) < TIMES or len({each.conversation_id for each in turns}) < CONVERSATIONS:
            return []
        return self._wished.pop(key)

    def _end(self, rules: list[Rule], turn: MemoryRecord) -> None:
        for rule in rules:
            self._rules[rule.id] = replace(rule, active=False, changed_at=turn.created_at)
            if rule.id not in self._switches:
                self._open.pop(rule.id, None)

    def _put(self, rule: Rule, new_sources: Iterable[str]) -> None:
        self._rules[rule.id], self._open[rule.id] = rule, None
        for source in new_sources:
            if rule.id not in self.by_source[source]:
                self.by_source[source].append(rule.id)

    def _as_of(self, rule: Rule, moment: datetime | None) -> Rule:
        """The last holds: the user's word in chat, a switch by hand, or the switching on of a rule that opposes it."""
        last, switch = rule.changed_at, self._switches.get(rule.id)
        if switch and switch.at >= last and (moment is None or switch.at <= moment):
            last, rule = switch.at, replace(rule, active=switch.on)
        for key, opposed in self._revived.items():
            switch = self._switches[key]
            if rule.id in opposed and switch.on and last < switch.at and (moment is None or switch.at <= moment):
                return replace(rule, active=False)
        return rule

    def _note_opposed(self, key: str) -> None:
        """Holds a new rule against those that are switched on by hand; and if it is one itself, against the others."""
        if key in self._switches and self._switches[key].on:
            others = list(islice(reversed(self._open), MAX_COMPARED))
            ended = _ended_by(self._wishes[key], [self._wishes[other] for other in others], self._embedder)
            self._revived[key] = {others[at] for at in ended}
        for other, opposed in self._revived.items():
            if other != key and _ended_by(self._wishes[other], [self._wishes[key]], self._embedder):
                opposed.add(key)


SAME_MATTER = 0.8  # the likeness from which a rule takes another's place, whichever way each points
SAME_SETTING = 0.45  # the same, for two rules of a topic that has one value, as the language of answers has
POINTED_AT = 0.4  # a withdrawal recalls its rule loosely

_CONDITION = re.compile(r"\b(?:when(?:ever)?|if|unless)\b|^(?:for|in)\b.*,", re.IGNORECASE)
_RIVALS = {style: styles for styles in STYLES for style in styles}


def _agreeing(wish: Wish, rules: Sequence[Wish]) -> int | None:
    """The position of a rule that already says what the wish says."""

    def says_it(rule: Wish) -> bool:
        is_same = (rule.text.casefold(), rule.until) == (wish.text.casefold(), wish.until)
        return is_same or (not wish.standing and rule.topic == wish.topic and len(_RIVALS.get(wish.topic, ())) > 1)

    return next((at for at, rule in enumerate(rules) if says_it(rule)), None)


def _ended_by(wish: Wish, rules: Sequence[Wish], embedder: Embedder | None) -> list[int]:
    """The positions, among rules that come oldest first, of those that cannot stand if the wish does."""
    positions = list(range(len(rules)))
    if wish.withdraws is Withdrawal.ALL or not rules:
        return positions
    likeness = _likeness(wish, rules, embedder)
    if wish.withdraws:
        on_topic = [at for at in positions if rules[at].topic in _RIVALS.get(wish.topic, ())]
        best = max(on_topic or positions, key=lambda at: (likeness[at], at))
        return [best] if on_topic or likeness[best] >= POINTED_AT else []
    return [at for at in positions if _replaces(wish, rules[at], likeness[at])]


def _replaces(wish: Wish, rule: Wish, likeness: float) -> bool:
    rivals = _RIVALS.get(wish.topic, ())
    if rule.topic not in rivals and likeness < SAME_MATTER:
        return False
    if bool(_CONDITION.search(wish.text)) != bool(_CONDITION.search(rule.text)):
        return False  # an exception stands beside the general rule
    if rule.topic not in rivals or _CONDITION.search(wish.text):
        return likeness >= SAME_MATTER
    return likeness >= (SAME_SETTING if len(rivals) == 1 else SAME_MATTER) or rule.topic != wish.topic


def _likeness(wish: Wish, rules: Sequence[Wish], embedder: Embedder | None) -> list[float]:
    """By meaning; and for a withdrawal, or with no embedder, by the share of its words that a rule has."""
    wording, by_words = set(terms(wish.text)), rules if wish.withdraws or embedder is None else ()
    shared = [len(wording.intersection(terms(rule.text))) / max(len(wording), 1) for rule in by_words]
    if embedder is None:
        return shared
    vectors = unit_length(embedder.embed([wish.text, *(rule.text for rule in rules)]))
    cosines: list[float] = (vectors[1:] @ vectors[0]).tolist()
    return list(map(max, cosines, shared)) if wish.withdraws else cosines
