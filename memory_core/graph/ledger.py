"""Every stated fact with the time it held, indexed so that no change has to search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from memory_core.graph.directory import Node
from memory_core.graph.records import ClaimKey, Fact, State
from memory_core.language.dates import Period
from memory_core.language.relations import phrase, relation, spoken
from memory_core.language.words import value_key
from memory_core.reading.record import FIRM


@dataclass(eq=False)
class Entry:
    id: str
    subject: Node
    predicate: str
    object: Node
    wording: str  # the object as it was said; empty while it follows a person's name
    order: int
    negated: bool = False
    slot: str = ""
    confidence: float = FIRM
    claims: dict[ClaimKey, None] = field(default_factory=dict)
    state: State = "current"
    valid_from: float | None = None
    valid_until: float | None = None
    retired_by: str | None = None
    corrected: bool = False
    doubts: dict[str, None] = field(default_factory=dict)
    displaced: list["Entry"] = field(default_factory=list, repr=False)  # what it retired as it came
    confirmed: str | None = None  # the suggestion that it came from
    grounds: tuple[str, ...] = ()  # and the turns that name its entities
    began: Period | None = None
    ended: Period | None = None
    during: Period | None = None  # of what was told as past
    told_in: dict[str, None] = field(init=False)  # the turns of its claims

    def __post_init__(self) -> None:
        self.told_in = {turn: None for turn, _ in self.claims}

    @property
    def value(self) -> str:
        return self.wording or self.object.label

    @property
    def phrase(self) -> str:
        """Of somebody who has no name yet, all there is to say is that they exist."""
        is_late = self.object.has_died and self.state == "current" and not self.negated
        if is_late and relation(self.predicate).group:
            name = self.wording or self.object.name
            return f"{spoken(self.predicate)} {f'was {name}, who has' if name else 'has'} died"
        if self.object.owner and self.object.owner.survivor is self.subject and not (self.wording or self.object.name):
            role = self.object.label.removeprefix(f"{self.subject.label}'s ")
            if role == spoken(self.predicate):
                return phrase("has", f"{'an' if role[0] in 'aeiou' else 'a'} {role}", self.negated)
        return phrase(self.predicate, self.value, self.negated)

    @property
    def tells_of_death(self) -> bool:
        return (self.predicate, self.wording, self.negated) == ("is_a", "deceased", False)

    @property
    def turns(self) -> tuple[str, ...]:
        return tuple(self.told_in) or self.grounds

    @property
    def is_priority(self) -> bool:
        row = relation(self.slot if self.predicate == "has" else self.predicate)
        return row.priority or (self.negated and row.priority_if_denied)

    def snapshot(self, *, with_sources: bool = True) -> Fact:
        """There is a source for each time that it was stated, so a fold, which takes one each time, does without."""
        return Fact(
            self.id,
            self.subject.label,
            self.predicate,
            self.value,
            self.negated,
            self.subject.id,
            self.object.id,
            self.phrase,
            self.turns if with_sources else (),
            tuple(self.claims) if with_sources else (),
            self.state,
            self.valid_from,
            self.valid_until,
            self.retired_by,
            self.corrected,
            self.confidence,
            priority=self.is_priority,
            confirmed=self.confirmed,
            alternatives=tuple(self.doubts),
            began=str(self.began) if self.began else None,
            ended=str(self.ended) if self.ended else None,
        )


Entries = dict[Entry, None]  # an ordered set, so that a refold gives the same order


class FactLedger:
    """Readers use `get` alone, so that reading never writes."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.family_version = 0
        self._current: defaultdict[Node, dict[str, dict[Node, Entry]]] = defaultdict(dict)
        self._incoming: defaultdict[Node, Entries] = defaultdict(dict)
        self._kin: defaultdict[Node, Entries] = defaultdict(dict)
        self._denials: defaultdict[Node, Entries] = defaultdict(dict)
        self._by_word: defaultdict[tuple[Node, str], Entries] = defaultdict(dict)
        self._priority: defaultdict[tuple[Node, str], Entries] = defaultdict(dict)
        self._former: defaultdict[Node, Entries] = defaultdict(dict)
        self._by_turn: defaultdict[str, Entries] = defaultdict(dict)
        self._by_retirer: defaultdict[str, Entries] = defaultdict(dict)

    def find(self, subject: Node, predicate: str, value: Node) -> Entry | None:
        return self.values(subject, predicate).get(value)

    def values(self, subject: Node, predicate: str) -> dict[Node, Entry]:
        return self._current.get(subject, {}).get(predicate, {})

    def predicates(self, subject: Node) -> Iterable[str]:
        return self._current.get(subject, {}).keys()

    def about(self, subject: Node) -> Iterator[Entry]:
        for values in self._current.get(subject, {}).values():
            yield from reversed(values.values())

    def latest_about(self, subject: Node, limit: int | None) -> Entries:
        """Of each predicate so many, and so many of those with priority."""
        return {
            entry: None
            for predicate, values in self._current.get(subject, {}).items()
            for entries in (values.values(), self._priority.get((subject, predicate), ()))
            for entry in islice(reversed(entries), limit)
        }

    def towards(self, node: Node) -> Entries:
        return self._incoming.get(node, {})

    def kin(self, node: Node) -> Entries:
        """The family ties that a person is at either end of."""
        return self._kin.get(node, {})

    def denials(self, owner: Node, node: Node) -> list[Entry]:
        """The family ties that `node` is said not to have to `owner`."""
        return [entry for entry in self._denials.get(node, ()) if entry.subject is owner]

    def family(self) -> Iterator[Node]:
        return (node for node, ties in self._kin.items() if ties)

    def former(self, node: Node) -> Entries:
        """The retired and past facts that a node is at either end of."""
        return self._former.get(node, {})

    def stated_in(self, turn_id: str) -> Entries:
        return self._by_turn.get(turn_id, {})

    def retired_by(self, turn_id: str) -> Entries:
        return self._by_retirer.get(turn_id, {})

    def containing(self, subject: Node, text: str) -> list[Entry]:
        """Current facts whose object has all these words: "black coffee" for "coffee"."""
        wanted = value_key(text).split()
        rarest = min((self._by_word.get((subject, word), {}) for word in wanted), key=len, default={})
        return [entry for entry in rarest if set(wanted) <= set(value_key(entry.wording).split())]

    def contained(self, subject: Node, text: str) -> list[Entry]:
        """Current facts whose object has no other words than these."""
        given = value_key(text).split()
        sharing = dict.fromkeys(entry for word in given for entry in self._by_word.get((subject, word), ()))
        return [entry for entry in sharing if set(value_key(entry.wording).split()) <= set(given)]

    def enter(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        for turn, _ in entry.claims:
            self._by_turn[turn][entry] = None
        if entry.state != "current":
            self._former[entry.subject][entry] = self._former[entry.object][entry] = None
            return
        self._current[entry.subject].setdefault(entry.predicate, {})[entry.object] = entry
        entry.subject.has_died |= entry.tells_of_death
        for index in self._indexes(entry):
            index[entry] = None

    def support(self, entry: Entry, keys: Iterable[ClaimKey]) -> None:
        for key in keys:
            entry.claims[key] = entry.told_in[key[0]] = None
            self._by_turn[key[0]][entry] = None
        self.family_version += bool(relation(entry.predicate).kin)

    def lift(self, entry: Entry) -> None:
        """Takes a fact out of the indexes, to be changed and entered again."""
        if entry.state != "current":
            self._former[entry.subject].pop(entry, None)
            self._former[entry.object].pop(entry, None)
            return
        del self._current[entry.subject][entry.predicate][entry.object]
        entry.subject.has_died &= not entry.tells_of_death
        for index in self._indexes(entry):
            index.pop(entry, None)

    def discard(self, entry: Entry) -> None:
        """Drops a lifted fact that turned out to be a twin of another, or about nobody but itself."""
        del self.entries[entry.id]
        self._by_retirer.get(entry.retired_by or "", {}).pop(entry, None)
        for turn, _ in entry.claims:
            self._by_turn[turn].pop(entry, None)

    def retire(self, entry: Entry, turn_id: str, at: float, corrected: bool = False) -> None:
        self.lift(entry)
        entry.state, entry.valid_until, entry.retired_by, entry.corrected = "retired", at, turn_id, corrected
        self._by_retirer[turn_id][entry] = None
        self._former[entry.subject][entry] = self._former[entry.object][entry] = None

    def reinstate(self, entry: Entry) -> None:
        self.lift(entry)
        del self._by_retirer[entry.retired_by or ""][entry]
        entry.state, entry.valid_until, entry.retired_by, entry.corrected = "current", None, None, False
        entry.ended = None
        self.enter(entry)

    def _indexes(self, entry: Entry) -> Iterator[Entries]:
        yield self._incoming[entry.object]
        if entry.is_priority:
            yield self._priority[entry.subject, entry.predicate]
        if entry.wording:
            yield from (self._by_word[entry.subject, word] for word in value_key(entry.wording).split())
        if relation(entry.predicate).kin:
            self.family_version += 1
            if entry.negated:
                yield self._denials[entry.object]
            else:
                yield from (self._kin[entry.subject], self._kin[entry.object])
