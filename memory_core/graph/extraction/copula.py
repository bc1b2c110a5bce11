"""What "is" says: who somebody is to whom, and what they are."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim, Mention
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.descriptions import description, diet, is_description
from memory_core.graph.extraction.mentions import Span
from memory_core.graph.extraction.names import read_names
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import Frame, Value, read_frames
from memory_core.graph.relations import relation, role_of
from memory_core.graph.words import number, words

PHRASE_ENDS = frozenset({"", ".", ",", "!", ";", "and", "but", "now", "today", "yesterday", "last", "this", "so", "i"})
_CHANGES = {
    "at": ("works_at", r"\b(?:jobs?|employer|(?:not|longer) work)\b"),
    "with": ("works_at", "$^"),  # only "no longer with" tells anything
    "in": ("lives_in", r"\b(?:moved|relocated|(?:not|longer) live)\b"),
}
_OLDEST = 120


def copula(reading: Reading, clause: Clause) -> Iterator[Claim]:
    found = [*_identity(reading, clause)] or [*age(reading, clause)]
    if found:
        yield from found
        return
    frames = read_frames(reading.sentence, clause.at + 1)
    if not frames[0].preposition:
        for value in frames[0].values:
            yield from description(reading, clause, value, frames[1:])
    elif frames[0].values and frames[0].values[0].is_proper and frames[0].values[0].head not in words("forces"):
        yield from _whereabouts(reading, clause, frames[0])
    elif frames[0].preposition in ("in", "on") and frames[0].values:
        yield from _situation(clause, frames[0].values[0])


def _whereabouts(reading: Reading, clause: Clause, frame: Frame) -> Iterator[Claim]:
    """Being in a town or at a firm is a visit, unless the sentence speaks of a change."""
    predicate, change = _CHANGES.get(frame.preposition, ("", "$^"))
    if predicate and clause.negated and re.search("anymore|longer", reading.sentence.text()):
        ending = claims_of(replace(clause, negated=False), predicate, frame.values[0].text, "ended")
        yield from (replace(claim, if_known=True) for claim in ending)
        if frame.preposition == "with" and clause.subject.mention.is_speaker:  # the graph knows if it is a partner
            yield Claim(reading.speaker, "partner", Mention(frame.values[0].text), time="ended", if_known=True)
    elif predicate and re.search(change, reading.sentence.text(0, clause.at), re.IGNORECASE):
        yield from claims_of(clause, predicate, frame.values[0].text)


def _identity(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """As in "My wife is X", "X is my wife", "I'm X", "my dog is called X"."""
    sentence, subject, i = reading.sentence, clause.subject, clause.at + 1
    if sentence[i].lower in ("called", "named"):
        yield from naming(reading, clause, i + 1, announced=True)
    elif (other := reading.span_at(i)) and other.mention.owner and not _owns_more(reading, other):
        yield from _holds_role(clause, other)
    elif sentence[i].lower == "the" and (role := role_of(sentence[i + 1].lower)) and sentence[i + 2].lower == "of":
        if owner := reading.span_at(i + 3):
            yield from _holds_role(clause, replace(owner, mention=Mention(role=role[0], owner=owner.mention)))
    elif _lacks_name(subject) and not is_description(sentence[i].lower):
        yield from naming(reading, clause, i, announced=False)


def _lacks_name(subject: Span) -> bool:
    return bool(subject.mention.role or subject.mention.is_speaker) and not subject.mention.name


def _owns_more(reading: Reading, span: Span) -> bool:
    return reading.sentence[span.end].tag == "POS"


def _holds_role(clause: Clause, held: Span) -> Iterator[Claim]:
    assert held.mention.owner is not None
    owner = replace(clause, subject=replace(held, mention=held.mention.owner, plural=False, doubtful=False))
    holder = clause.subject
    if holder.mention.role and not holder.mention.name and relation(holder.mention.role).group == "social":
        yield from claims_of(owner, held.mention.role, held.mention)  # "my best friend is my sister"
        return
    if holder.mention.role or holder.mention.is_speaker or not holder.doubtful or relation(held.mention.role).kin:
        for claim in claims_of(owner, held.mention.role, holder.mention, "ended" if held.former else None):
            yield replace(claim, premises=(*claim.premises, *holder.premises))


def naming(reading: Reading, clause: Clause, i: int, announced: bool, renamed: bool = False) -> Iterator[Claim]:
    sentence, subject = reading.sentence, clause.subject
    names, end = read_names(sentence, i, announced, several=subject.plural)
    describes = sentence[end].tag == "POS" or sentence[end].pos == "NOUN" or sentence[i].tag in ("VBG", "JJ")
    if describes and not announced:
        return
    renamed = renamed or (announced and "now" in (sentence[clause.at].lower, sentence[end].lower))
    for name in names:
        owner = subject.mention.owner
        if owner and not renamed:
            named = replace(subject.mention, name=name)
            whose = replace(clause, subject=replace(subject, mention=owner, plural=False))
            yield from claims_of(whose, named.role, named, "past" if subject.former else None)
        elif subject.mention.is_speaker or renamed:
            yield from claims_of(clause, "name", name)


def age(reading: Reading, clause: Clause, i: int | None = None) -> Iterator[Claim]:
    sentence = reading.sentence
    i = clause.at + 1 if i is None else i
    years = number(sentence[i].text)
    spelled_out = sentence[i + 1].lower in ("years", "year") and sentence[i + 2].lower in ("old", "of")
    if years and years < _OLDEST and (spelled_out or sentence[i + 1].lower in PHRASE_ENDS) and not clause.past:
        if spelled_out or sentence[i].lower != "one":
            yield from claims_of(clause, "age", str(years))
    elif years and sentence[i + 1].lower in ("weeks", "wks", "months") and sentence[i + 2].lower == "pregnant":
        yield from claims_of(clause, "has_condition", "pregnant")


def _situation(clause: Clause, value: Value) -> Iterator[Claim]:
    if value.head in words("forces"):
        yield from claims_of(clause, "works_at", value.text)
    elif value.head in words("medications"):
        yield from claims_of(clause, "takes_medication", value.text)
    else:
        yield from diet(clause, value)
