"""Answers questions of time: when something began or ended, what held in a period, and what came before or after.

A date comes from the words that stated a fact. The day on which it was told shows only that it held by then.
"""

import re
from datetime import UTC, date, datetime

from memory_core.graph.ledger import Entry, FactLedger
from memory_core.graph.questions import UNKNOWN, YES_OR_NO, asks_about, listing, of_the_kind_asked
from memory_core.graph.records import Answer
from memory_core.graph.request import Referent, Request, RequestReader
from memory_core.language.dates import Period, split_periods
from memory_core.language.relations import narrower, relation
from memory_core.language.words import word_list

_ASKS_WHEN = re.compile(r"^(?:(?:in|on|since) )?(?:when|(?:what|which) (?:year|month|day|date)|how long(?: ago)?)\b")
MAX_COMPARED = 100  # of the latest facts of one relation, since each is held against every other


class Chronology:
    def __init__(self, ledger: FactLedger, reader: RequestReader) -> None:
        self._ledger, self._reader = ledger, reader

    def ask(self, question: str, today: date) -> Answer | None:
        """None if the question is not one of time. Every word must be accounted for."""
        request, periods = self._read(question, today)
        opening = _ASKS_WHEN.match(" ".join(request.words))
        named = {place for each in request.referents for place in range(each.start, each.end)}
        first = len(opening[0].split()) if opening else 0
        said = [word for place, word in enumerate(request.words) if place >= first and place not in named]
        step = _step(said, asks_when=bool(opening), is_open=request.words[-1:] == ["before"])
        if not (periods or opening or step) or "birthday" in request.words:
            return None
        subject = next((each for each in request.referents if each.is_somebody), None)
        if subject is None or len(periods) > 1:
            return UNKNOWN
        others = [other for other in request.referents if other.nodes != subject.nodes]
        entries = self._entries(subject, said, others)
        values = [[entry for entry in entries if entry.object in other.nodes] for other in others]
        if not entries or not all(values) or bool(periods) + bool(opening) + bool(step) > 1:
            return UNKNOWN
        if opening:
            return _when(opening[0], said, values[0] if values else entries) if len(values) < 2 else UNKNOWN
        if periods:
            found = [entry for entry in entries if _overlaps(_time_asked(entry, said), periods[0], today)]
        elif anchors := values.pop() if values else [entry for entry in entries if entry.state == "current"]:
            if len(values) == 1 and request.words[0] in YES_OR_NO:
                return _whether_in_order(values[0], anchors[-1], step)
            found = _neighbours(entries, anchors[-1], step)
        else:
            found = [entry for entry in entries if entry.state == "retired" and step < 0][-1:]
        if request.words[0] in YES_OR_NO:
            held = tuple(entry.snapshot() for entry in found if len(values) == 1 and entry in values[0])
            return Answer(True, facts=held) if held else UNKNOWN
        found = [] if values else of_the_kind_asked(found, entries[0].predicate, request.words)
        return listing([entry.value for entry in found], [entry.snapshot() for entry in found])

    def _read(self, question: str, today: date) -> tuple[Request, list[Period]]:
        """The request, less the words of the periods that it names. A person called April is no period."""
        whole, (periods, rest) = self._reader.read(question), split_periods(question, today)
        periods = [period for period in periods if period != Period(today, today)]
        if not periods or len((request := self._reader.read(rest)).referents) < len(whole.referents):
            return whole, []
        return request, [Period(each.first, today) if "since" in whole.words else each for each in periods]

    def _entries(self, subject: Referent, said: list[str], others: list[Referent]) -> list[Entry]:
        """All that has ever held of the one relation that is asked about, in the order told."""
        content = [word for word in said if word not in word_list("question_words") | word_list("of_order")]
        content = [word for word in content if word not in word_list("beginnings") | word_list("endings")]
        asks_who = subject.owner and not content and not {"who", "whom"}.isdisjoint(said)
        nodes = subject.owner.nodes if subject.owner and asks_who else subject.nodes
        if len(nodes) != 1:
            return []
        ever = (*self._ledger.former(nodes[0]), *self._ledger.about(nodes[0]))
        own = [entry for entry in ever if entry.subject is nodes[0] and not (entry.negated or entry.corrected)]
        own.sort(key=lambda entry: entry.order)
        if asks_who:
            return [entry for entry in own if entry.predicate in narrower(subject.role)]
        valued = [entry.predicate for entry in own if others and entry.object in others[0].nodes]
        for predicate in (*valued, *self._reader.asked_predicates(nodes[0], said)):
            is_place = "where" not in said or relation(predicate).kind in ("place", "organisation")
            is_explained = is_place and all(asks_about(word, predicate) for word in content)
            if is_explained and (found := [entry for entry in own if entry.predicate == predicate]):
                return found
        return []


def _step(said: list[str], *, asks_when: bool, is_open: bool) -> int:
    """-1 if it asks for what came before something, and 1 for after. A bare "before" asks for all the past."""
    earlier = word_list("earlier") - {"last"} if asks_when else word_list("earlier")  # "when did I last move"
    if (not earlier.isdisjoint(said) and not is_open) or (_moves_from(said) and not asks_when):
        return -1
    return 0 if word_list("later").isdisjoint(said) else 1


def _moves_from(said: list[str]) -> bool:
    return "from" in said and not word_list("beginnings").isdisjoint(said)


def _tells_of_end(said: list[str]) -> bool:
    return not word_list("endings").isdisjoint(said) or _moves_from(said)


def _when(opening: str, said: list[str], entries: list[Entry]) -> Answer:
    """Of several, the latest. "When do I work?" asks for no date at all."""
    ends = _tells_of_end(said)
    if not (entries := [entry for entry in entries if entry.state != "current"] if ends else entries):
        return UNKNOWN
    entry = max(entries, key=lambda each: (each.state == "current", each.state == "retired", each.order))
    is_change = ends or not word_list("beginnings").isdisjoint(said)
    asks_span = opening.startswith("since") or opening.endswith("long")
    found: Period | str | None = entry.ended if ends else entry.began or entry.during
    if entry.during and not ends and (is_change or asks_span):  # it held then, and may have begun earlier
        found = None if asks_span else Period(date.min, entry.during.last)
    elif asks_span or (entry.began and not is_change and relation(entry.predicate).one):
        span = f"began {entry.began}, ended {entry.ended}" if entry.ended else f"since {entry.began}"
        found = span if entry.began and entry.began.is_dated and not ends else None
    is_habit = not asks_span and not {"do", "does"}.isdisjoint(said)
    return Answer(str(found), facts=(entry.snapshot(),)) if found and not is_habit else UNKNOWN


def _whether_in_order(entries: list[Entry], anchor: Entry, step: int) -> Answer:
    """One may have lived in a place twice, so "no" must be true of each time."""
    orders = {_order(entry, anchor) for entry in entries}
    facts = tuple(entry.snapshot() for entry in (*entries, anchor))
    return Answer(step in orders, facts=facts) if step in orders or 0 not in orders else UNKNOWN


def _known_to_hold(entry: Entry) -> Period | None:
    """From the first day to the last on which a fact is known to have held."""
    dated = entry.began if entry.began and entry.began.is_dated else entry.during
    if entry.state == "past":
        return Period(dated.first, (entry.ended or dated).last) if dated else None
    last = entry.ended.last if entry.ended else _day(entry.valid_until) or date.max
    return Period(dated.first if dated else _day(entry.valid_from) or last, last)


def _time_asked(entry: Entry, said: list[str]) -> Period | None:
    """To have lived somewhere in a year is not to have moved there in it."""
    if _tells_of_end(said) or not word_list("beginnings").isdisjoint(said):
        change = entry.ended if _tells_of_end(said) else entry.began
        return change if change and change.is_dated else None
    return _known_to_hold(entry)


def _overlaps(span: Period | None, period: Period, today: date) -> bool:
    return span is not None and span.first <= period.last and period.first <= min(span.last, today)


def _order(entry: Entry, other: Entry) -> int:
    """-1 if the first came before the second, 1 if after, and 0 if that is not known."""
    return _precedes(other, entry) - _precedes(entry, other)


def _precedes(entry: Entry, other: Entry) -> bool:
    if entry.state == "current" or entry is other:
        return False
    if entry.state != "past" and other.state != "past":
        return entry.order < other.order and (entry.valid_until or 0) <= (other.valid_until or float("inf"))
    own, others = _known_to_hold(entry), _known_to_hold(other)
    if own and others and own.first != others.first:
        return own.first < others.first
    return other.state != "past"


def _neighbours(entries: list[Entry], anchor: Entry, step: int) -> list[Entry]:
    """Those on one side of a fact with nothing known to lie between. Where order is unknown, there are several."""
    side = [entry for entry in entries[-MAX_COMPARED:] if _order(entry, anchor) == step]
    return [entry for entry in side if not any(_order(entry, other) == step for other in side)]


def _day(instant: float | None) -> date | None:
    return None if instant is None else datetime.fromtimestamp(instant, UTC).date()
