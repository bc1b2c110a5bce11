"""All the claims of one parsed sentence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim, Mention
from memory_core.graph.extraction import (
    attributes,
    copula,
    departures,
    events,
    figures,
    habits,
    health,
    idioms,
    life,
    verbs,
)
from memory_core.graph.extraction.clauses import Clause, find_clauses, verb_group
from memory_core.graph.extraction.mentions import Span
from memory_core.graph.extraction.reading import Reading, links
from memory_core.graph.extraction.values import read_frames, read_values
from memory_core.graph.relations import relation

_LATER = re.compile(
    r"\b(?:tomorrow|next (?:week|month|year|spring|summer|fall|autumn|winter)|someday|one day|soon)\b", re.IGNORECASE
)
_PASSING = re.compile(
    r"\b(?:this (?:week|weekend|morning|afternoon|evening)|today|tonight|for (?:the|a) (?:week|weekend|day|few days)|"
    r"for (?:the next )?(?:two|three|a couple of|a few|\d) (?:days|weeks)|in (?:gmt|utc)|in the game|in minecraft)\b",
    re.IGNORECASE,
)
_AN_OUTING = re.compile(
    r"\b(?:for (?:an? |the )?(?:\w+ )?(?:lunch|dinner|coffee|drinks?|walk|trip|holiday|vacation|weekend|call)s?\b|"
    r"at \d{1,2}(?!\d)|early|on (?:holiday|vacation)|(?:at|in|on) (?:the|a|his|her|their) "
    r"(?:pub|bar|cafe|park|gym|beach|party|table|kitchen|garden|call|walk|hike|"
    r"restaurant|cinema|station|airport|hotel|pool|concert|wedding)\b)",
    re.IGNORECASE,
)
_AT_TIMES = re.compile(
    r"\b(?:after(?! all)|before|during|when|on \w+(?:days|ends)|at night|in the (?:morning|evening)s?)\b", re.IGNORECASE
)
_LONG_AGO = re.compile(
    r"\b(?:when I was|as a (?:child|kid|student|teenager)|back then|back in (?:\d{4}|the day)|(?:came|moved|"
    r"went) back in|moved to \w+ for (?:a|two|three|\d) (?:year|month|semester))s?\b",
    re.IGNORECASE,
)
_NO_LONGER = re.compile(
    r"^(?!.*\b(?:back|again|still)\b).*\b(?:until (?:last|recently|this|\d)|but\b.*\b(?:now|any ?more|these days)\b)",
    re.IGNORECASE,
)
_BACK_TO = re.compile(r"\b(?:and|but|then) back to ([A-Z][\w-]+(?: [A-Z][\w-]+){0,2})")
_WITHOUT_SUBJECT = frozenset(
    {"move", "relocate", "adopt", "turn", "love", "live", "work", "start", "get", "quit", "leave", "enjoy", "watch"}
)


def read_sentence(reading: Reading) -> list[Claim]:
    sentence, spans = reading.sentence, reading.spans
    claims = [claim for span in spans for claim in attributes.attributes(reading, span)]
    for clause in (*_fragments(reading), *find_clauses(sentence, spans)):
        claims += _of_clause(reading, clause)
    claims += idioms.idioms(reading)
    claims += _rejected(reading, claims)
    claims += _put_right(reading, claims)
    granted = [
        claim
        for span in spans
        if not span.indefinite
        for claim in (*life.presupposed(reading, span), *idioms.age_in_passing(reading, span))
        if not any(_supersedes(stated, claim) for stated in claims)
    ]
    return _with_links([*granted, *claims])


def _of_clause(reading: Reading, clause: Clause) -> list[Claim]:
    rest = _rest_of_clause(reading, clause)
    if _LATER.search(rest) and not clause.past and clause.verb != "have":
        return []
    if clause.verb in ("leave", "join") and _AN_OUTING.search(rest):
        return []
    if clause.negated and _AT_TIMES.search(rest):
        return []
    claims = [*verbs.listed(reading, clause), *life.having(reading, clause), *events.events(reading, clause)]
    claims += (
        claim for claim in departures.departure(reading, clause) if not _LONG_AGO.search(reading.sentence.text())
    )
    claims += health.medications(reading, clause)
    if clause.verb == "leave" and departures.is_a_journey(rest):
        claims = [claim for claim in claims if not claim.predicate.endswith("lives_in")]
    if clause.verb == "be" and not clause.able and not clause.progressive:
        claims += copula.copula(reading, clause)
    claims = claims or [
        *idioms.fronted(reading, clause),
        *habits.pastime(reading, clause),
        *habits.unlisted(reading, clause),
    ]
    if claims:
        whole = f"{reading.sentence.text(clause.subject.start, clause.at)} {rest}"
        claims = figures.taken_literally(claims, whole, reading.sentence.text())
    if _PASSING.search(rest) and not clause.past and not clause.perfect:
        return [claim for claim in claims if claim.predicate == "age" or relation(claim.predicate).priority]
    if clause.past and _LONG_AGO.search(reading.sentence.text()):  # a childhood move is not where one lives
        return [replace(c, time="past") if relation(c.predicate).one and c.time == "present" else c for c in claims]
    if any(c.time == "past" for c in claims) and _NO_LONGER.match(reading.sentence.text(clause.at)):
        return [replace(c, time="ended") if c.time == "past" and c.wording else c for c in claims]
    if clause.verb == "move" and (back := _BACK_TO.search(reading.sentence.text(clause.at))):
        return [c.saying(back[1]) if (c.predicate, c.time) == ("lives_in", "present") else c for c in claims]
    return claims


def _rest_of_clause(reading: Reading, clause: Clause) -> str:
    after = reading.sentence.words[clause.at :]
    end = next((word.i for word in after if word.lower in (",", ";", "and", "but", "so", "i", "because")), None)
    return reading.sentence.text(clause.at, end)


def _fragments(reading: Reading) -> Iterator[Clause]:
    """Chat drops its "I": "Just moved to Turku!"."""
    sentence = reading.sentence
    about_speaker = all(span.mention.is_speaker or span.doubtful or span.start > 1 for span in reading.spans)
    for start in (0, *(word.i + 1 for word in sentence if word.text == "," and sentence[word.i + 1].lower == "just")):
        clause = verb_group(sentence, start, Clause(Span(start, start, reading.speaker)))
        if clause is None or clause.verb not in _WITHOUT_SUBJECT or clause.negated or not about_speaker:
            continue
        verb = sentence[clause.at]
        is_subject = any(word.tag in ("VBZ", "MD", "VBD") and word.i > verb.i for word in sentence)
        if verb.tag in ("VBD", "VBN") or (verb.tag == "VBG" and not is_subject):
            yield replace(clause, progressive=verb.tag == "VBG", past=verb.tag != "VBG")


def _rejected(reading: Reading, claims: list[Claim]) -> Iterator[Claim]:
    """The "not Y" of "her father is X, not Y" takes back the same relation with that value."""
    sentence = reading.sentence
    for word in sentence:
        if word.lower != "not" or sentence[word.i - 1].pos in ("AUX", "VERB", "PRON"):
            continue
        earlier = sentence.text(0, word.i)
        stated = [c for c in claims if not c.negated and c.time == "present" and c.wording in earlier]
        frames = read_frames(sentence, word.i + 1)
        if not stated or not frames[0].values or frames[0].values[0].determiner == "my":
            continue
        claim, value = stated[-1], frames[0].values[0]
        yield replace(claim.saying(value.text), time="mistaken", correction=True)


def _put_right(reading: Reading, claims: list[Claim]) -> Iterator[Claim]:
    """The "it's Y" of "my name isn't X, it's Y" gives the value that was denied to another."""
    sentence = reading.sentence
    denied = [claim for claim in claims if claim.negated and claim.wording]
    for word in sentence if denied else ():
        if word.lower == "it" and sentence[word.i + 1].lower == "is" and sentence[word.i - 1].pos == "PUNCT":
            for value in read_values(sentence, word.i + 2)[:1]:
                if value.is_proper and denied[-1].wording[0].isupper():
                    yield replace(denied[-1].saying(value.text), negated=False, correction=True)


def _supersedes(stated: Claim, granted: Claim) -> bool:
    """Does a clause speak of the very thing that a possessive takes for granted?"""
    if stated.subject != granted.subject:
        return False
    if stated.predicate == "partner" and stated.time == "ended":
        return relation(granted.predicate).is_a("partner")
    same = stated.predicate == granted.predicate
    return (same and not stated.slot) or (granted.predicate == "owns" and stated.object == granted.object)


def _with_links(claims: list[Claim]) -> list[Claim]:
    """Puts before each claim the roles that lead to its people, unless the sentence itself rules on them."""
    ordered: list[Claim] = []
    for claim in claims:
        people = [claim.subject]
        if isinstance(claim.object, Mention) and claim.object.owner != claim.subject:
            people.append(claim.object)
        for person in people:
            ordered += (
                step
                for step in links(person, claim.premises)
                if not any(other.object == step.object for other in claims if other.time != "present" or other.negated)
            )
        ordered.append(claim)
    return list(dict.fromkeys(ordered))
