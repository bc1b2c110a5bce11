"""What the reader's marks mean: claims, what the user asks of the assistant, and the words and times of each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from memory_core.language.dates import Period, last_day, periods
from memory_core.language.relations import FAVOURITE, relation
from memory_core.language.segments import Span, clause_spans, sentence_spans
from memory_core.language.text import cost, one_line
from memory_core.language.traits import is_question
from memory_core.language.words import SPELLINGS, data, number, word_list
from memory_core.reading.labels import FACTS, KINDS, ORDERS, PEOPLE, REACHES, STOCK_RULES, Mark, Tagged
from memory_core.reading.people import People, Person
from memory_core.reading.record import Claim, Mention, Target, Time, Wish, Withdrawal

LIKELY = 0.5  # the confidence from which a mark becomes a claim
LIKELY_IF_VITAL = 0.4  # to miss an allergy costs more than to quote a sentence for nothing
LIKELY_IF_GUESSED = 0.85  # a name with no word for its role may be anybody
MAX_VALUE = 80
MAX_CLAIMS = 60

_TIMES: dict[str, Time] = {"ended": "ended", "past": "past"}
_LOOSE_ENDS = re.compile(r"^(?:an?|the|my|in) |(?:-| and| or)$")
_FAVOURITE = re.compile(r"\bfavou?rite (\w+) (?:is|are)\b", re.IGNORECASE)
_SAME_VALUES = {word: value for value, words in data("words")["same_values"].items() for word in words.split()}
# What an ending that names no value ends, by its label: each relation, and one value or with "" any.
_WORK = {"occupation": "", "works_at": ""}
_STUDIES = {"studies_at": "", "studies": "", "occupation": "student"}
_ENDED = {"job": _WORK, "employer": _WORK, "school": _STUDIES, "studies": _STUDIES, "drives": {"drives": ""}}
_DONE_WITHOUT = ("noeat", "nodrink")

MAX_WORDS = 300  # characters of a rule, or of a phrase to keep or forget
EMPHASIS = 8  # characters; so few after a rule only stress it: "Ever."

# To hide takes more confidence than to add, and to hide everything most of all.
LIKELY_ORDER = {"rule": 0.6, "wish": 0.5, "unrule": 0.6, "keep": 0.5, "forget": 0.7, "never": 0.7}
SWEEPING = 0.9
LIKELY_IF_NO_STYLE = 0.7  # what is taken for a rule in mere talk is seldom about language, length or the like

_A_RULE = re.compile(r"\b(?:rule|instruction)", re.IGNORECASE)
_WITHDRAWALS = {"last": Withdrawal.LATEST, "all": Withdrawal.ALL}

QUOTE_COST = 150  # a longer sentence is quoted by the clauses nearest the mark
REACH = 400  # how far from a mark its sentence is looked for
LEFT_OVER = 40  # characters after a mark; more are taken to be about something else
LONG_AGO = timedelta(days=365)

# "Avoid them" needs its "tables".
_POINTS_BACK = re.compile(r"^(?:\S+ ){0,3}(?:it|that|them|those|these)\b", re.IGNORECASE)


def claims_in(tagged: Tagged, people: People, speaker: Mention, said_on: date) -> list[Claim]:
    found: list[tuple[Mark, Claim]] = []
    for person in people.all:
        least = LIKELY_IF_GUESSED if person.is_guess and person.mark.status == "holds" else LIKELY
        found += ((person.mark, claim) for claim in _ties(tagged, person) if person.mark.confidence >= least)
    for mark in filter(_is_a_fact, tagged.marks):
        for subject in people.subjects_of(mark) if mark.of_another else [Person(speaker, mark)]:
            found += ((mark, claim) for claim in _facts(tagged, mark, subject))
    for mark in _likely(tagged, "unrule"):
        if mark.topic == "callme":  # it ends a nickname that is among its words
            found.append((mark, Claim(speaker, "nickname", _words(tagged, mark), time="ended", if_known=True)))
    claims: dict[tuple[object, ...], Claim] = {}
    for mark, claim in sorted(found, key=_order_of_effect):
        when = period_beside(tagged, mark, said_on)
        claim = _among_the_others(claim, [other for _, other in found], list(claims.values()))
        claims.setdefault(
            (claim.subject, claim.predicate, claim.object, claim.negated, claim.time),
            replace(
                claim,
                confidence=round(mark.confidence, 2),
                change=tagged.odds("change") >= 0.5,
                quote=quote(tagged, mark),
                when=when,
                since=when.first if when and when.last + LONG_AGO < said_on else None,
                until=limit(tagged, mark, said_on),
            ),
        )
    return list(claims.values())[:MAX_CLAIMS]


def _order_of_effect(found: tuple[Mark, Claim]) -> tuple[bool, bool, bool]:
    """People come before facts about them, what has ended before what holds, and a mistake after its correction."""
    mark, claim = found
    return mark.label not in PEOPLE, mark.status == "denied", claim.time == "present"


def _is_a_fact(mark: Mark) -> bool:
    least = LIKELY_IF_VITAL if mark.label in KINDS["health"] else LIKELY
    return mark.label in FACTS and mark.stop - mark.start <= MAX_VALUE and mark.confidence >= least


def _facts(tagged: Tagged, mark: Mark, subject: Person) -> Iterator[Claim]:
    predicate, value = FACTS[mark.label], _LOOSE_ENDS.sub("", one_line(tagged.words(mark)))
    if mark.label == "age":
        value = str(number(value) or value)
    if mark.label == "likes" and (kind := _FAVOURITE.search(quote(tagged, mark))) and kind[1] not in value:
        predicate = FAVOURITE + SPELLINGS.get(kind[1].lower(), kind[1].lower())
    if mark.label in ("condition", "nodrink"):
        value = _SAME_VALUES.get(value.lower(), value)
    claim = Claim(_as_subject(subject), predicate, value, premises=subject.premises, additional=mark.status == "also")
    if mark.label == "diet" and value.lower() in word_list("rival_diets"):
        claim = replace(claim, slot="meat")
    if mark.status == "ended" and (ended := _ended_by(mark, value.lower())):
        for name, own in ended.items():
            yield replace(claim, predicate=name, object=own, time="ended", if_known=bool(own))
    elif mark.label in _DONE_WITHOUT:
        yield replace(claim, negated=True, time="past" if mark.status == "past" else "present")
    else:
        yield replace(claim, negated=mark.status == "denied", time=_time(mark))


def _ended_by(mark: Mark, words: str) -> dict[str, str]:
    """As in `_ENDED`, for an ending whose words are not the value that it ends: "I quit", "we had the baby"."""
    if mark.label == "condition" and words in word_list("end_a_pregnancy"):
        return {"has_condition": "pregnant"}
    if mark.label == "status" and words in word_list("attached"):
        return {"partner": ""}
    is_unnamed = mark.unnamed or words in word_list("general_endings")
    return _ENDED.get("drives" if words == "car" else mark.label, {}) if is_unnamed else {}


def _ties(tagged: Tagged, person: Person) -> Iterator[Claim]:
    mention, mark = person.mention, person.mark
    if mention.owner:
        yield from _owners_ties(mention.owner, person.premises)
        holder = (
            Mention(mention.name, qualifier=mention.qualifier)
            if (person.is_known or person.is_guess) and mention.name
            else mention
        )
        tie = Claim(mention.owner, mention.role, holder, mark.status == "denied", _time(mark), premises=person.premises)
        if person.is_plural or (tie.negated and not mention.name):
            yield replace(tie, predicate="has", object=_headcount(tagged, mark), slot=mention.role)
        elif tie.time == "ended" and relation(mention.role).is_a("partner"):
            yield replace(tie, predicate="partner", object=holder if mention.name else "")
        else:
            yield replace(tie, additional=mark.status == "also", unless_known=person.is_guess and not tie.negated)
    if mark.status == "died":
        yield Claim(_as_subject(person), "is_a", "deceased", premises=person.premises)


def _as_subject(person: Person) -> Mention:
    return Mention(person.mention.name) if person.is_guess else person.mention


def _owners_ties(owner: Mention, premises: tuple[str, ...]) -> Iterator[Claim]:
    """ "My wife's brother" says that there is a wife."""
    if owner.owner and not premises:
        yield from _owners_ties(owner.owner, premises)
        yield Claim(owner.owner, owner.role, owner)


def _headcount(tagged: Tagged, mark: Mark) -> str:
    before = tagged.passage.text[max(mark.start - 10, 0) : mark.start].split()[-1:]
    return " ".join([*(word for word in before if number(word)), tagged.words(mark)]).lower()


def _time(mark: Mark) -> Time:
    return _TIMES.get(mark.status, "present")


def _among_the_others(claim: Claim, every: Sequence[Claim], earlier: Sequence[Claim]) -> Claim:
    """Two values in one breath both hold; and in "X, not Y", Y was a mistake."""

    def holds_too(other: Claim) -> bool:
        is_alike = (other.subject, other.predicate) == (claim.subject, claim.predicate)
        return is_alike and other.time == "present" and not other.negated

    if claim.negated and claim.predicate not in ("eats", "drinks") and any(map(holds_too, every)):
        return replace(claim, negated=False, time="mistaken", correction=True)
    return replace(claim, additional=True) if claim.time == "present" and any(map(holds_too, earlier)) else claim


def wishes_in(tagged: Tagged, said_on: date, turn_before: str | None = None) -> Iterator[Wish]:
    """Withdrawals come first, so that one cannot end the rule that takes the old one's place."""
    for mark in _likely(tagged, "unrule"):
        how = _WITHDRAWALS.get(mark.topic, Withdrawal.NAMED)
        if how is Withdrawal.LATEST and turn_before and not _A_RULE.search(quote(tagged, mark)):
            yield Wish("", withdraws=Withdrawal.JUST_MADE, undoes=turn_before)  # "cancel that" may mean a booking
        elif how is not Withdrawal.ALL or mark.confidence >= SWEEPING:
            yield Wish(_words(tagged, mark), mark.topic * (how is Withdrawal.NAMED), withdraws=how)
    rules = [mark for mark in _likely(tagged, "rule") if mark.topic or mark.confidence >= LIKELY_IF_NO_STYLE]
    for mark in rules[:1] + [mark for mark in rules[1:] if len(tagged.words(mark)) > EMPHASIS]:
        text, until = whole_clause(tagged, mark)[:MAX_WORDS], time_beside(tagged, mark, "until")
        text = text[:1].upper() + text[1:] + (f" ({_words(tagged, until)})" if until else "")
        yield Wish(text, mark.topic, standing=True, until=limit(tagged, mark, said_on))
    for mark in _likely(tagged, "wish"):
        yield Wish(STOCK_RULES.get(mark.topic) or _words(tagged, mark), mark.topic)


def targets_in(tagged: Tagged) -> Iterator[Target]:
    """What is to be forgotten. "Every mention of it" is not everything, where the message names an "it"."""
    names_something = any(mark.label not in ORDERS and mark.confidence >= 0.5 for mark in tagged.marks)
    for mark in (*_likely(tagged, "forget"), *_likely(tagged, "never")):
        if mark.topic not in REACHES:
            yield Target("phrase", _words(tagged, mark), mark.topic, is_standing=mark.label == "never")
        elif mark.topic in ("last", "this") or (mark.confidence >= SWEEPING and not names_something):
            yield Target(mark.topic)


def kept_in(tagged: Tagged) -> str | None:
    """What is to be remembered; empty for a bare "remember that"."""
    marks = _likely(tagged, "keep")
    if named := [mark for mark in marks if not mark.topic]:
        return "; ".join(whole_clause(tagged, mark) for mark in named)[:MAX_WORDS]
    if tagged.odds("remember") >= LIKELY_ORDER["keep"] and tagged.marks and not marks:
        return quote(tagged, tagged.marks[-1])
    return "" if marks else None


def kinds_in(tagged: Tagged) -> Iterator[str]:
    """The kinds of personal thing that the message discloses. These err towards too many."""
    labels = {mark.label for mark in tagged.marks if not mark.of_another}
    return (kind for kind, own in KINDS.items() if tagged.odds(kind) >= 0.5 or not labels.isdisjoint(own))


def _likely(tagged: Tagged, label: str) -> list[Mark]:
    return [mark for mark in tagged.marks if mark.label == label and mark.confidence >= LIKELY_ORDER[label]]


def _words(tagged: Tagged, mark: Mark) -> str:
    return one_line(tagged.words(mark))[:MAX_WORDS]


def quote(tagged: Tagged, mark: Mark) -> str:
    """Its sentence, less a question that follows. An ellipsis shows where a long one is cut."""
    text = tagged.passage.text
    first, last = sentence = _sentence(text, mark)
    clauses = list(clause_spans(text, first, last))
    if is_question(text[first:last].rstrip()):
        told = max(each.stop for each in (mark, *tagged.marks) if first <= each.start < last)
        last = next((stop for _, stop in clauses if stop >= told), last)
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
    others = [each for each in others if mark.label != "keep" or each.label in ORDERS]  # facts are what is to be kept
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


def period_beside(tagged: Tagged, mark: Mark, said_on: date) -> Period | None:
    """The reader marks only times long past, so a change is otherwise dated by a time in its own clause."""
    text = tagged.passage.text
    if when := time_beside(tagged, mark, "when"):
        words = "in " + tagged.words(when).replace(" to ", " until ")
    elif tagged.odds("change") >= 0.5 and not time_beside(tagged, mark, "until"):
        clauses = clause_spans(text, *_sentence(text, mark))
        words = " ".join(text[start:stop] for start, stop in clauses if start < mark.stop and mark.start < stop)
    else:
        return None
    named = [period for period in periods(words, said_on) if period.first <= said_on]
    is_clear = len(named) == 1 or (named and when)
    return Period(min(each.first for each in named), max(each.last for each in named)) if is_clear else None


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
