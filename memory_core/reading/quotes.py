"""What stands round a mark: the words to quote for it, and the times that the text gives it."""

import re
from datetime import date, timedelta

from memory_core.language.dates import last_day, periods
from memory_core.language.segments import Span, clause_spans, sentence_spans
from memory_core.language.text import cost, one_line
from memory_core.language.traits import is_question
from memory_core.reading.labels import ORDERS, Mark, Tagged

QUOTE_COST = 150  # a longer sentence is quoted by the clauses nearest the mark
REACH = 400  # how far from a mark its sentence is looked for
LEFT_OVER = 40  # characters after a mark; more are taken to be about something else
LIKELY = 0.5
LONG_AGO = timedelta(days=365)

_POINTS_BACK = re.compile(
    r"^(?:\S+ ){0,3}(?:it|that|them|those|these)\b", re.IGNORECASE
)  # "avoid them" needs its "tables"


def quote(tagged: Tagged, mark: Mark) -> str:
    """Its sentence, less a question that follows. An ellipsis shows where a long one is cut."""
    text = tagged.passage.text
    first, last = sentence = _sentence(text, mark)
    clauses = list(clause_spans(text, first, last))
    if is_question(text[first:last].rstrip()):
        told = max(each.stop for each in (mark, *tagged.marks) if first <= each.start < last)
        last = sentence_end = next((stop for _, stop in clauses if stop >= told), last)
    else:
        sentence_end = last
    while cost(text[first:last]) > QUOTE_COST and (first < mark.start or last > mark.stop):
        first, last = _narrowed(text, clauses, first, last, mark)
    return "…" * (first > sentence[0]) + one_line(text[first:last]).strip(" ,;:-–—，；") + "…" * (last < sentence_end)


def whole_clause(tagged: Tagged, mark: Mark) -> str:
    """The marked words, and what little else their clause has: an order that lacks its "don't" would be a lie."""
    text = tagged.passage.text
    opening, end = _sentence(text, mark)
    clauses = [span for span in clause_spans(text, opening, end) if span[0] < mark.stop and mark.start < span[1]]
    first, last = clauses[0][0], clauses[-1][1]
    others = [each for each in tagged.marks if each is not mark and first < each.stop and each.start < last]
    if mark.start - first > LEFT_OVER // 2 or any(each.start < mark.start for each in others):
        first = mark.start
    if last - mark.stop > LEFT_OVER or any(each.start > mark.start for each in others):
        last = mark.stop
    is_first = all(each.stop <= opening or each.start >= mark.start for each in tagged.marks if each.label in ORDERS)
    if is_first and mark.start - opening <= QUOTE_COST and _POINTS_BACK.search(tagged.words(mark)):
        first = opening
    return one_line(text[first:last]).strip(" .!?,;:-–—，。；")


def limit(tagged: Tagged, mark: Mark, said_on: date) -> date | None:
    """The last day on which it holds, where the text gives one that can be worked out."""
    until = time_beside(tagged, mark, "until")
    return last_day(tagged.words(until), said_on) if until else None


def began(tagged: Tagged, mark: Mark, said_on: date) -> date | None:
    when = time_beside(tagged, mark, "when")
    named = periods(f"in {tagged.words(when)}", said_on) if when else []
    return named[0].first if named and named[0].last + LONG_AGO < said_on else None


def time_beside(tagged: Tagged, mark: Mark, label: str) -> Mark | None:
    """A time belongs to the nearest mark in its sentence, and to any others of that label."""
    times = [each for each in tagged.marks if each.label == label and each.confidence >= LIKELY]
    first, last = _sentence(tagged.passage.text, mark) if times else (0, 0)
    others = [each for each in tagged.marks if first <= each.start < last and each.label not in ("when", "until")]
    for time in (time for time in times if first <= time.start < last):
        if min(others or [mark], key=lambda other: _distance(other, time)).label == mark.label:
            return time
    return None


def _distance(first: Mark, second: Mark) -> int:
    return max(first.start - second.stop, second.start - first.stop)


def _sentence(text: str, mark: Mark) -> Span:
    near = sentence_spans(text, max(mark.start - REACH, 0), min(mark.stop + REACH, len(text)))
    own = [(start, stop) for start, stop in near if start < mark.stop and mark.start < stop]
    return own[0][0], own[-1][1]


def _narrowed(text: str, clauses: list[Span], first: int, last: int, mark: Mark) -> Span:
    """Less a clause, or else a word, on the side that has more to spare. What leads up to a value says most of it."""
    if 2 * (last - mark.stop) > mark.start - first:
        stops = [stop for _, stop in clauses if mark.stop <= stop < last]
        return first, stops[-1] if stops else max(text.rfind(" ", mark.stop, last - 1), mark.stop, last - 20)
    starts = [start for start, _ in clauses if first < start <= mark.start - QUOTE_COST // 5]
    return starts[0] if starts else min(text.find(" ", first, mark.start) + 1 or first + 10, mark.start), last
