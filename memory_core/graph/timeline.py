"""What a claim does to the facts: adds one, repeats one, or retires exactly those that it contradicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from itertools import count, islice

from memory_core.graph.directory import Node, may_overlap
from memory_core.graph.ledger import Entry, FactLedger
from memory_core.graph.records import ClaimKey, State, stated_fact_id
from memory_core.language.dates import Period
from memory_core.language.relations import compatible, narrower, relation
from memory_core.language.words import data, quantity, word_list
from memory_core.reading.record import Claim

RETIRES = 0.75  # the confidence that it takes; below it, old and new stand together
RECENT_HISTORY = 50  # how far back a past fact looks for its twin
_ENDS_WITH_LIFE = ("lives_in", "works_at", "occupation", "age")


@dataclass(frozen=True)
class Origin:
    """A claim, and where and when it was made."""

    key: ClaimKey
    fact_id: str  # of the fact that it makes, if any
    at: float
    claim: Claim


@dataclass(frozen=True)
class Event(Origin):
    """A claim whose people have been found."""

    subject: Node
    object: Node

    @property
    def wording(self) -> str:
        said = self.claim.object
        return said if isinstance(said, str) and not self.object.is_being else ""

    @property
    def is_open(self) -> bool:
        """It names no object, so it is about all of them: "I don't drink", "I quit my job"."""
        return self.claim.object == ""

    @property
    def changed_in(self) -> Period:
        """When the change that it tells of came about: as dated, or else by the day on which it was told."""
        return self.claim.when or Period(date.min, datetime.fromtimestamp(self.at, UTC).date())


class Timeline:
    def __init__(self, ledger: FactLedger) -> None:
        self._ledger = ledger
        self._order = count(1)
        self._last_correction: tuple[str, Node] | None = None

    def apply(self, event: Event) -> None:
        claim = event.claim
        is_mourned = event.object.has_died and relation(claim.predicate).group == "pet"  # talk does not bring it back
        if claim.time == "past" or (claim.time == "present" and is_mourned):
            self._enter(event, "past")
        elif claim.time != "present":
            self._end(event)
        elif not self._repeats(event):
            denied = (entry for entry in self._matching(event) if not entry.negated)
            contradicted = denied if claim.negated else self._displaced(event)
            displaced = [entry for entry in dict.fromkeys(contradicted) if entry.state == "current"]
            if not claim.correction and any(_is_newer(entry, claim.since) for entry in displaced):
                self._enter(event, "past")
            elif self._retire(event, displaced):
                self._enter(event, "current", displaced)
                if claim.predicate == "marital_status" and not event.wording.startswith("widow"):
                    self._make_ex(replace(event, fact_id=stated_fact_id(event.fact_id, "ex")), displaced)
            elif not self._ledger.find(event.subject, claim.predicate, event.object):
                self._enter(event, "current")

    def confirm(
        self, suggestion: str, subject: Node, predicate: str, value: Node, grounds: tuple[str, ...], at: float
    ) -> None:
        """Enters a link that the user has confirmed. Later turns retire it as they would any fact."""
        entry = Entry(stated_fact_id(suggestion), subject, predicate, value, value.name, next(self._order))
        self._ledger.enter(replace(entry, valid_from=at, confirmed=suggestion, grounds=grounds))

    def _end(self, event: Event) -> None:
        claim = event.claim
        ended = [entry for entry in dict.fromkeys(self._matching(event)) if entry.negated == claim.negated]
        if claim.in_jest:  # what other turns have said too was meant
            ended = [entry for entry in ended if entry.turns == claim.premises[-1:]]
        if not self._retire(event, ended):
            return
        if claim.in_jest:
            self._undo_joke(event, ended)
        elif claim.time == "mistaken":
            return
        elif claim.predicate == "partner":
            if ended or event.is_open:
                self._retire(event, list(self._ledger.values(event.subject, "marital_status").values()))
            self._make_ex(event, ended)
        elif not ended and not claim.if_known and not event.is_open:
            self._enter(event, "past")

    def _make_ex(self, event: Event, ended: list[Entry]) -> None:
        if tie := next((entry for entry in ended if relation(entry.predicate).is_a("partner")), None):
            former = tie.object if tie.subject is event.subject else tie.subject
            self.apply(replace(event, object=former, claim=replace(event.claim, predicate="ex", time="present")))

    def _undo_joke(self, event: Event, stated: list[Entry]) -> None:
        """Brings back what the joke displaced; or, where it stated nothing, what it said had ended."""
        joke, names = event.claim.premises[-1], narrower(event.claim.predicate)
        displaced = {old for entry in stated if entry.turns == (joke,) for old in entry.displaced}
        for old in list(self._ledger.retired_by(joke)):
            is_its_doing = old in displaced if stated else old.subject is event.subject and old.predicate in names
            if is_its_doing and not self._ledger.find(old.subject, old.predicate, old.object):
                as_former = self._ledger.find(old.subject, "ex", old.object)
                self._retire(event, [as_former] if as_former else [])
                self._ledger.reinstate(old)

    def _repeats(self, event: Event) -> bool:
        claim, row = event.claim, relation(event.claim.predicate)
        names = (claim.predicate,) if claim.negated else (*narrower(claim.predicate), *row.broader)
        known = next((entry for name in names if (entry := self._ledger.find(event.subject, name, event.object))), None)
        if claim.predicate == "has" and claim.slot and not claim.negated and quantity(event.wording) is None:
            known = next(self._in_slot(event), None)  # "my sons" adds nothing to "two sons"
        if known is None or known.negated != claim.negated:
            return False
        if known.predicate in row.broader:  # "my kid X" turns out to be "my son X"
            self._ledger.lift(known)
            known.predicate = claim.predicate
            self._ledger.enter(known)
        self._ledger.support(known, [event.key])
        known.began = known.began if known.began and known.began.is_dated else claim.when or known.began
        known.confidence = max(known.confidence, claim.confidence)
        if (claim.correction or claim.change) and row.one and not claim.negated and not claim.additional:
            self._retire(event, [entry for entry in self._rivals(event) if event.key[0] not in entry.told_in])
        return True

    def _matching(self, event: Event) -> Iterator[Entry]:
        """The current facts that a denial or an ending is about."""
        claim, subject = event.claim, event.subject
        names = narrower(claim.predicate)
        for name in names:
            values = self._ledger.values(subject, name)
            yield from values.values() if event.is_open else filter(None, [values.get(event.object)])
        if event.wording:
            kindred = next((own for own in data("relations")["kindred"] if claim.predicate in own), names)
            alike = self._ledger.containing(subject, event.wording)
            if not alike and not claim.negated:  # "no red meat" denies no "meat"; a sold "red Civic" is the "Civic"
                alike = self._ledger.contained(subject, event.wording)
            yield from (entry for entry in alike if entry.predicate in kindred and event.key[0] not in entry.told_in)
        if claim.predicate == "partner":
            ties = (tie for tie in self._ledger.towards(subject) if relation(tie.predicate).is_a("partner"))
            yield from (tie for tie in ties if event.is_open or tie.subject is event.object)
        if claim.predicate == "has" and claim.slot and quantity(event.wording) is None:
            yield from self._in_slot(event)
            for name in narrower(claim.slot):
                yield from self._ledger.values(subject, name).values()

    def _displaced(self, event: Event) -> Iterator[Entry]:
        claim, subject, row = event.claim, event.subject, relation(event.claim.predicate)
        opposites = (*row.opposites, *(narrower("ex") if row.is_a("partner") else ()))
        for name in (claim.predicate, *opposites):
            entry = self._ledger.find(subject, name, event.object)
            if entry and entry.negated == (name == claim.predicate):
                yield entry
        if row.one and not claim.additional:
            yield from self._rivals(event)
        if claim.slot:
            yield from self._in_slot(event)
        if role := (claim.predicate if row.group else claim.slot):
            counts = self._ledger.values(subject, "has").values()
            yield from (entry for entry in counts if entry.negated and entry.slot and relation(role).is_a(entry.slot))
        yield from self._consequences(event)

    def _rivals(self, event: Event) -> Iterator[Entry]:
        predicate = event.claim.predicate
        if event.object.qualifier in ("other", "another"):
            return
        for name in narrower("partner") if relation(predicate).is_a("partner") else (predicate,):
            for entry in self._ledger.values(event.subject, name).values():
                is_other = entry.object is not event.object or not compatible(name, predicate)
                if not entry.negated and is_other and not _only_refines(event, entry):
                    yield entry

    def _in_slot(self, event: Event) -> Iterator[Entry]:
        values = self._ledger.values(event.subject, event.claim.predicate).values()
        return (entry for entry in values if entry.slot == event.claim.slot and not entry.negated)

    def _consequences(self, event: Event) -> Iterator[Entry]:
        """What cannot stay true beside the new fact, though it is of another relation."""
        ended: tuple[str, ...] = ()
        if event.claim.predicate == "marital_status" and event.wording in word_list("unmarried"):
            ended = narrower("partner" if event.wording == "single" else "spouse")
            yield from (tie for tie in self._ledger.towards(event.subject) if tie.predicate in ended)
        elif relation(event.claim.predicate).is_a("partner"):
            statuses = self._ledger.values(event.subject, "marital_status").values()
            yield from (entry for entry in statuses if entry.value == "single" and not entry.negated)
        elif event.claim.predicate in ("is_a", "occupation") and event.wording.lower() in ("retired", "unemployed"):
            ended = ("works_at",)
        elif event.claim.predicate == "is_a" and event.wording == "deceased":
            ended = _ENDS_WITH_LIFE
            yield from (tie for tie in self._ledger.towards(event.subject) if relation(tie.predicate).group == "pet")
        elif event.claim.predicate == "works_at":
            yield from self._ledger.containing(event.subject, "unemployed")
        yield from self._against_diet(event)
        for name in ended:
            yield from (entry for entry in self._ledger.values(event.subject, name).values() if not entry.negated)

    def _against_diet(self, event: Event) -> Iterator[Entry]:
        if event.claim.predicate == "eats" and event.wording.lower() == "meat":
            yield from (e for e in self._ledger.values(event.subject, "diet").values() if e.slot and not e.negated)
        elif event.claim.predicate == "diet" and event.claim.slot:
            meats = self._ledger.containing(event.subject, "meat")
            yield from (entry for entry in meats if entry.predicate == "eats" and not entry.negated)

    def _retire(self, event: Event, entries: list[Entry]) -> bool:
        """Retires them all, unless the claim is too doubtful."""
        claim, turn_id = event.claim, event.key[0]
        if entries and claim.confidence + event.subject.sensitivity < RETIRES:
            for entry in entries:
                if claim.time == "present" and not claim.negated and entry.predicate == claim.predicate:
                    entry.doubts[event.wording or event.object.label] = None
            return False
        never_held = claim.time == "mistaken" or (claim.correction and not claim.change and claim.time == "present")
        for entry in entries:
            self._ledger.retire(entry, turn_id, event.at, corrected=never_held)
            entry.ended = None if never_held else event.changed_in
        if entries and claim.correction and self._last_correction != (turn_id, event.subject):
            self._last_correction = (turn_id, event.subject)
            event.subject.corrections += 1
        return True

    def _enter(self, event: Event, state: State, displaced: Sequence[Entry] = ()) -> None:
        claim = event.claim
        for known in islice(reversed(self._ledger.former(event.object)), RECENT_HISTORY) if state == "past" else ():
            is_twin = (known.subject, known.predicate) == (event.subject, claim.predicate)
            if is_twin and known.state != state and claim.time == "ended" and not known.corrected:
                return  # an ending that is told again
            if is_twin and known.state == state:
                self._ledger.support(known, [event.key])
                return
        entry = Entry(
            event.fact_id,
            event.subject,
            claim.predicate,
            event.object,
            event.wording,
            next(self._order),
            claim.negated,
            claim.slot,
            claim.confidence,
            {event.key: None},
            state,
            valid_from=_midday(claim.since) or (event.at if state == "current" else None),
            valid_until=_midday(claim.until) or (None if state == "current" else event.at),
            displaced=list(displaced),
        )
        if claim.time == "present":
            entry.began = event.changed_in if any(old.ended for old in displaced) else claim.when
        elif claim.time == "ended":
            entry.ended = event.changed_in
        else:
            entry.during = claim.when
        self._ledger.enter(entry)


def _is_newer(entry: Entry, since: date | None) -> bool:
    """Whether it is fresher news than a claim of that day. One that was told again may have held at any later time."""
    day = _midday(since)
    return day is not None and (len(entry.turns) > 1 or (entry.valid_from or day) >= day)


def _midday(day: date | None) -> float | None:
    return datetime(day.year, day.month, day.day, 12, tzinfo=UTC).timestamp() if day else None


def _only_refines(event: Event, held: Entry) -> bool:
    """A town and a country can both be right, unless the turn tells of a move or a mistake."""
    claim = event.claim
    is_place = relation(claim.predicate).kind == "place"
    return is_place and not (claim.change or claim.correction) and may_overlap(event.wording, held.value)
