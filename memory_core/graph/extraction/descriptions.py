"""What somebody is said to be: a vegan, a nurse, a jazz fan. Moods match no word list, so they drop out."""

from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.parser import Sentence
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import Frame, Value
from memory_core.graph.relations import relation, role_of
from memory_core.graph.words import number, words

_STATES = {"diets": "diet", "conditions_been": "has_condition", "marital": "marital_status", "traits": "is_a"}


def is_description(word: str) -> bool:
    return any(word in words(name) for name in (*_STATES, "nationalities"))


def is_occupation(word: str) -> bool:
    by_ending = word.endswith(("ist", "ician", "arian")) and word not in words("not_occupations") | words("diets")
    return by_ending or word in words("occupations")


def description(reading: Reading, clause: Clause, value: Value, frames: list[Frame]) -> Iterator[Claim]:
    """`frames` are the phrases after it: the "at the clinic" of "a nurse at the clinic"."""
    years, parts = _without_age(value.text.split())
    if years:
        yield from claims_of(clause, "age", str(years))
    if not parts:
        return
    value = replace(value, text=" ".join(parts))
    if not frames or not _is_figurative(value, frames[0]):
        yield from _states(clause, value)
    if value.head in words("nationalities"):
        yield from claims_of(clause, "nationality", value.text)
    elif value.head == "intolerant" and len(parts) > 1:
        yield from claims_of(clause, "intolerant_to", parts[-2])
    elif liked := _object_of_fandom(reading.sentence, value):
        yield from claims_of(clause, "likes", liked)
    elif value.determiner in ("a", "an", "the"):
        if reading.sentence.text(clause.at + 1, value.start).endswith("bit of a"):
            return  # "a bit of a doctor" is none
        standing = [*_occupation(clause, value, frames), *_identity(reading.sentence, clause, value)]
        yield from standing
        origins = (frame.values[0] for frame in frames if standing and frame.preposition == "from" and frame.values)
        yield from (c for place in origins if place.is_proper for c in claims_of(clause, "comes_from", place.text))


def _is_figurative(state: Value, frame: Frame) -> bool:
    """As in "engaged with the topic" and "divorced from reality"."""
    if frame.preposition == "from" and state.head in words("marital"):
        return any(not (source.is_proper or role_of(source.head)) for source in frame.values[:1])
    return frame.preposition in ("to", "with", "about")


def _without_age(parts: list[str]) -> tuple[int | None, list[str]]:
    if parts[2:3] == ["old"] and (years := number(parts[0])):
        return years, parts[3:]
    if parts[0].endswith("-year-old"):
        return number(parts[0].partition("-")[0]), parts[1:]
    return None, parts


def _states(clause: Clause, value: Value) -> Iterator[Claim]:
    """A "vegan nurse" is vegan; a "single point of failure" is not single."""
    of_person = is_occupation(value.head) or value.head in words("identities")
    for word in value.text.lower().split() if of_person else [value.head]:
        for name, predicate in _STATES.items():
            if word in words(name):
                yield from claims_of(clause, predicate, word)


def _object_of_fandom(sentence: Sentence, value: Value) -> str:
    liked = [part for part in value.text.split()[:-1] if part not in words("intensifiers")]
    before = sentence[value.end - 2]
    by_person = value.head == "person" and before.pos in ("NOUN", "PROPN") and "adj" not in before.kinds
    by_person = by_person and (bool(before.kinds) or not before.lower.endswith("y"))  # "nerdy" is in no dictionary
    return " ".join(liked) if by_person or value.head in words("fans") else ""


def _occupation(clause: Clause, value: Value, frames: list[Frame]) -> Iterator[Claim]:
    first = value.text.split()[0]
    is_figurative = any(v.head == "heart" for frame in frames for v in frame.values)
    if is_figurative or not is_occupation(value.head) or first in words("verdicts"):
        return
    time = "ended" if first in ("former", "retired") else clause.time
    yield from claims_of(clause, "occupation", value.text, time)
    link = frames[0].preposition if frames and frames[0].values else ""
    placed = link in ("at", "for") or (link == "in" and frames[0].values[0].head in words("workplaces"))
    placed = placed and value.head != "student" and not clause.negated
    for employer in frames[0].values[:1] if placed else ():
        if not employer.is_vague and not employer.is_time and employer.head not in words("not_employers"):
            yield from claims_of(clause, "works_at", employer.text, time)


def _identity(sentence: Sentence, clause: Clause, value: Value) -> Iterator[Claim]:
    is_breed = relation(clause.subject.mention.role).group == "pet" and role_of(value.head)
    if is_breed or value.head in words("identities"):
        yield from claims_of(clause, "is_a", value.text)
        count = sentence[value.end + 1].text
        if role_of(value.head) and sentence[value.end].lower == "of" and number(count):
            yield from claims_of(clause, "has", f"{count} children", slot="child")
    elif value.head == "child" and sentence[value.start - 1].lower == "only" and not clause.negated:
        yield from claims_of(replace(clause, negated=True), "has", "siblings", slot="sibling")


def diet(clause: Clause, value: Value) -> Iterator[Claim]:
    kind = value.text.rpartition(" ")[0].removeprefix("strict").strip()
    if value.head in words("diets"):
        yield from claims_of(clause, "diet", value.head)
    elif value.head == "diet" and kind not in ("", "new"):
        yield from claims_of(clause, "diet", kind)
