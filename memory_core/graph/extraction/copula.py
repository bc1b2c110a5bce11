"""What "is" says: who somebody is to whom, and what they are."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim, Mention
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.mentions import Span, read_names
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import Frame, Value, read_frames
from memory_core.graph.relations import relation, role_of
from memory_core.graph.words import number, words

_LISTED = {"diets": "diet", "conditions_been": "has_condition", "marital": "marital_status", "traits": "is_a"}
PHRASE_ENDS = frozenset({"", ".", ",", "!", ";", "and", "but", "now", "today", "yesterday", "last", "this", "so", "i"})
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
    elif frames[0].preposition in ("at", "with") and re.search(r"\b(?:jobs?|employer|company)\b", reading.sentence.text(0, clause.at)):
        for value in frames[0].values[:1]:  # "I switched jobs, I'm at Acme now"
            yield from claims_of(clause, "works_at", value.text) if value.is_proper else ()
    elif frames[0].preposition in ("in", "on") and frames[0].values:
        yield from _situation(clause, frames[0].values[0])


def _identity(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """ "My wife is Mara", "Mara is my wife", "I'm Dave", "my dog is called Rex"."""
    sentence, subject, i = reading.sentence, clause.subject, clause.at + 1
    if sentence[i].lower in ("called", "named"):
        yield from naming(reading, clause, i + 1, announced=True)
    elif (other := reading.span_at(i)) and other.mention.owner and not _owns_more(reading, other):
        yield from _holds_role(clause, other)
    elif sentence[i].lower == "the" and (role := role_of(sentence[i + 1].lower)) and sentence[i + 2].lower == "of":
        if owner := reading.span_at(i + 3):
            yield from _holds_role(clause, replace(owner, mention=Mention(role=role[0], owner=owner.mention)))
    elif not _is_described(sentence[i].lower) and (subject.mention.role or subject.mention.is_speaker):
        if not subject.mention.name or subject.premises:
            yield from naming(reading, clause, i, announced=False)


def _owns_more(reading: Reading, span: Span) -> bool:
    return reading.sentence[span.end].tag == "POS"


def _is_described(word: str) -> bool:
    return any(word in words(name) for name in (*_LISTED, "nationalities"))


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
    if not announced and (sentence[end].tag == "POS" or sentence[end].pos == "NOUN" or sentence[i].tag in ("VBG", "JJ")):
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
    elif years and sentence[i + 1].lower == "months" and sentence[i + 2].lower == "pregnant":
        yield from claims_of(clause, "has_condition", "pregnant")


def description(reading: Reading, clause: Clause, value: Value, frames: list[Frame]) -> Iterator[Claim]:
    """ "A vegan", "lactose intolerant", "a nurse at the clinic", "a jazz fan". Moods match no list, so they drop out."""
    parts = value.text.split()
    if len(parts) > 3 and (years := number(parts[0])) and parts[2] == "old":
        yield from claims_of(clause, "age", str(years))
        parts = parts[3:]
    elif parts[0].endswith("-year-old") and (years := number(parts[0].partition("-")[0])):
        yield from claims_of(clause, "age", str(years))
        parts = parts[1:]
    for part in parts if not frames or frames[0].preposition not in ("to", "with", "about") else ():
        for name, predicate in _LISTED.items():
            if part.lower() in words(name) and (part is parts[-1] or _is_person_word(value)):
                yield from claims_of(clause, predicate, part.lower())
    text = " ".join(parts)
    if value.head in words("nationalities"):
        yield from claims_of(clause, "nationality", text)
    elif value.head == "intolerant" and len(parts) > 1:
        yield from claims_of(clause, "intolerant_to", parts[-2])
    elif value.head in words("fans") or (value.head == "person" and reading.sentence[value.end - 2].pos in ("NOUN", "PROPN") and not parts[0].endswith("y")):
        if liked := " ".join(part for part in parts[:-1] if part not in ("big", "huge", "massive", "real", "avid")):
            yield from claims_of(clause, "likes", liked)
    elif value.determiner in ("a", "an", "the"):
        yield from _standing(reading, clause, replace(value, text=text), frames)


def _is_person_word(value: Value) -> bool:
    return is_occupation(value.head) or value.head in words("identities")


def is_occupation(word: str) -> bool:
    by_ending = word.endswith(("ist", "ician", "arian")) and word not in words("not_occupations") | words("diets")
    return by_ending or word in words("occupations")


def _standing(reading: Reading, clause: Clause, value: Value, frames: list[Frame]) -> Iterator[Claim]:
    if is_occupation(value.head):
        if value.text.split()[0] in ("terrible", "bad", "good", "great", "slow", "fast", "better", "aspiring", "awful"):
            return
        yield from claims_of(clause, "occupation", value.text, "ended" if value.text.startswith(("former", "retired")) else None)
        for frame in frames[:1]:
            if frame.preposition in ("at", "for") and frame.values and value.head != "student":
                if not frame.values[0].is_vague and not frame.values[0].is_time and frame.values[0].head != "heart":
                    yield from claims_of(clause, "works_at", frame.values[0].text)
    elif value.head in words("identities") or (clause.subject.mention.role and relation(clause.subject.mention.role).group == "pet" and role_of(value.head)):
        yield from claims_of(clause, "is_a", value.text)
    else:
        return
    for frame in frames:
        if frame.preposition == "from" and frame.values and frame.values[0].is_proper:
            yield from claims_of(clause, "comes_from", frame.values[0].text)


def _situation(clause: Clause, value: Value) -> Iterator[Claim]:
    if value.head in words("forces"):
        yield from claims_of(clause, "works_at", value.text)
    elif value.head in words("medications"):
        yield from claims_of(clause, "takes_medication", value.text)
    else:
        yield from diet(clause, value)


def diet(clause: Clause, value: Value) -> Iterator[Claim]:
    if value.head in words("diets"):
        yield from claims_of(clause, "diet", value.head)
    elif value.head == "diet" and (kind := value.text.rpartition(" ")[0].removeprefix("strict").strip()):
        yield from claims_of(clause, "diet", kind) if kind != "new" else ()


