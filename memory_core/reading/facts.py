"""Turns the reader's marks into claims, each with the words that it rests on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from memory_core.language.relations import FAVOURITE, relation
from memory_core.language.text import one_line
from memory_core.language.words import number, words
from memory_core.reading.labels import FACTS, KINDS, PEOPLE, Mark, Tagged
from memory_core.reading.people import People, Person
from memory_core.reading.quotes import began, limit, quote
from memory_core.reading.record import Claim, Mention, Time

LIKELY = 0.5  # the confidence from which a mark becomes a claim
LIKELY_IF_VITAL = 0.4  # to miss an allergy costs more than to quote a sentence for nothing
LIKELY_IF_GUESSED = 0.85  # a name with no word for its role may be anybody
MAX_VALUE = 80
MAX_CLAIMS = 60

_TIMES: dict[str, Time] = {"ended": "ended", "past": "past"}
_LOOSE_ENDS = re.compile(r"^(?:an?|the|my|in) |(?:-| and| or)$")
_FAVOURITE = re.compile(r"\bfavou?rite (\w+) (?:is|are)\b", re.IGNORECASE)
# Words that must be one value, or an ending would not find its fact.
_SPELLINGS = {"colour": "color", "film": "movie", "smoke": "smoking", "smoker": "smoking", "drink": "alcohol"}
_DONE_WITHOUT = ("noeat", "nodrink")


def claims_in(tagged: Tagged, people: People, speaker: Mention, said_on: date) -> list[Claim]:
    marks = [mark for mark in tagged.marks if mark.stop - mark.start <= MAX_VALUE and _is_likely(mark)]
    found: list[tuple[Mark, Claim]] = []
    for person in people.all:
        least = LIKELY_IF_GUESSED if person.is_guess and person.mark.status == "holds" else LIKELY
        found += ((person.mark, claim) for claim in _ties(tagged, person) if person.mark.confidence >= least)
    for mark in (mark for mark in marks if mark.label in FACTS):
        if subject := people.subject_of(mark) if mark.of_another else Person(speaker, mark):
            found += ((mark, claim) for claim in _facts(tagged, mark, subject))
    claims: dict[tuple[object, ...], Claim] = {}
    for mark, claim in sorted(found, key=_order_of_effect):
        claim = _among_the_others(claim, [other for _, other in found], list(claims.values()))
        claims.setdefault(
            (claim.subject, claim.predicate, claim.object, claim.negated, claim.time),
            replace(
                claim,
                confidence=round(mark.confidence, 2),
                change=tagged.odds("change") >= 0.5,
                quote=quote(tagged, mark),
                since=began(tagged, mark, said_on),
                until=limit(tagged, mark, said_on),
            ),
        )
    return list(claims.values())[:MAX_CLAIMS]


def _order_of_effect(found: tuple[Mark, Claim]) -> tuple[bool, bool, bool]:
    """People come before facts about them, what has ended before what holds, and a mistake after its correction."""
    mark, claim = found
    return mark.label not in PEOPLE, mark.status == "denied", claim.time == "present"


def _is_likely(mark: Mark) -> bool:
    return mark.confidence >= (LIKELY_IF_VITAL if mark.label in KINDS["health"] else LIKELY)


def _facts(tagged: Tagged, mark: Mark, subject: Person) -> Iterator[Claim]:
    predicate, value = FACTS[mark.label], _LOOSE_ENDS.sub("", one_line(tagged.words(mark)))
    if mark.label == "age":
        value = str(number(value) or value)
    if mark.label == "likes" and (kind := _FAVOURITE.search(quote(tagged, mark))) and kind[1] not in value:
        predicate = FAVOURITE + _SPELLINGS.get(kind[1].lower(), kind[1].lower())
    if mark.label in ("condition", "nodrink"):
        value = _SPELLINGS.get(value.lower(), value)
    claim = Claim(_as_subject(subject), predicate, value, premises=subject.premises, additional=mark.status == "also")
    if mark.label == "diet" and value.lower() in words("rival_diets"):
        claim = replace(claim, slot="meat")
    if mark.status == "ended" and value.lower() in words("general_endings"):  # "I quit my job" names none
        ended = ("occupation", "works_at") if mark.label in KINDS["work"] else (predicate,)
        yield from (replace(claim, predicate=each, object="", time="ended") for each in ended)
    elif mark.label in _DONE_WITHOUT:
        yield replace(claim, negated=True, time="past" if mark.status == "past" else "present")
    else:
        yield replace(claim, negated=mark.status == "denied", time=_time(mark))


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
