"""What a verb and its objects say, by the cues of the relation table."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim, Time
from memory_core.graph.extraction import habits
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.objects import fitting_predicate
from memory_core.graph.extraction.parser import Word
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import Frame, Value, read_frames, read_values
from memory_core.graph.relations import Cue, cues, relation
from memory_core.graph.words import singular, words

_COLUMNS: tuple[Cue, ...] = ("starts", "ends", "verbs")
_LIGHT_VERBS = frozenset({"be", "have", "get", "take", "go"})
_PLACED = {"live": "lives_in", "work": "works_at"}
_IMPLIED_OBJECTS = {"smoke": "", "drive": "", "drink": "alcohol"}


def listed(reading: Reading, clause: Clause) -> Iterator[Claim]:
    sentence, after = reading.sentence, reading.sentence[clause.at + 1]
    clause = _without_can(clause)
    in_relative_clause = sentence[clause.at].dep == "relcl" and sentence[clause.subject.start - 1].pos == "NOUN"
    if clause.able or (in_relative_clause and after.pos == "VERB"):  # "the things I love make ..."
        return
    if clause.verb in words("liking_verbs") and (after.lower == "to" or _is_gerund(after)):
        yield from habits.enjoyed(reading, clause)
    elif after.lower == "there" and clause.verb in _PLACED:
        if clause.negated and re.search("anymore|longer", sentence.text()):
            yield from claims_of(replace(clause, negated=False), _PLACED[clause.verb], "", "ended")
    elif clause.verb in _IMPLIED_OBJECTS and (after.lower in words("clause_ends") | {""} or _is_dated(reading, clause)):
        if (clause.ended or not clause.past) and not clause.progressive:
            yield from claims_of(clause, clause.verb + "s", _IMPLIED_OBJECTS[clause.verb])
    else:
        yield from by_frames(reading, clause, read_frames(sentence, clause.at + 1))


def _is_dated(reading: Reading, clause: Clause) -> bool:
    """As in "I quit smoking in May" and "two years ago"; not "I stopped smoking in the car"."""
    rest = [singular(word.lower) for word in reading.sentence.words[clause.at + 1 : clause.at + 4]]
    dated = any(word in words("time_units") or (word.isdecimal() and len(word) == 4) for word in rest[1:])
    return clause.ended and dated and (rest[0] in ("in", "back", "this") or "ago" in reading.sentence.text())


def _without_can(clause: Clause) -> Clause:
    """A few uses of "can" state what holds rather than what might: "I can't stand jazz", "I can speak Welsh"."""
    if not clause.able:
        return clause
    if clause.negated and clause.verb in ("stand", "bear"):
        return replace(clause, verb="hate", negated=False, able=False)
    if clause.negated and clause.verb in ("have", "eat", "drink"):
        return replace(clause, verb="eat" if clause.verb == "have" else clause.verb, able=False)
    return replace(clause, able=clause.verb not in ("speak", "play"))


def by_frames(reading: Reading, clause: Clause, frames: list[Frame]) -> Iterator[Claim]:
    for frame in frames:
        if clause.verb == "work" and frame.preposition == "on":
            sites = [value for value in frame.values[:1] if value.head in ("farm", "ranch")]
            yield from (claim for site in sites for claim in claims_of(clause, "works_at", site.text))
            return  # what follows belongs to the project
        for cue in _cues(reading, clause, frames[0], frame):
            if found := [*_by_cue(reading, clause, cue, frame)]:
                yield from found
                break


def _cues(reading: Reading, clause: Clause, first: Frame, frame: Frame) -> Iterator[str]:
    if not frame.preposition:
        yield f"{clause.verb} {reading.sentence[clause.at + 1].lower}" if frame.start > clause.at + 1 else ""
        yield clause.verb
        return
    has_object = not first.preposition and first.values
    if has_object:
        yield f"{clause.verb} {singular(first.values[-1].head)} {frame.preposition}"
    if clause.verb in _LIGHT_VERBS and frame is not first:
        return
    if clause.verb == "be" and frame.preposition == "to" and not clause.perfect:
        return
    if not has_object or clause.verb in words("working_verbs"):
        yield f"{clause.verb} {frame.preposition}"


def _by_cue(reading: Reading, clause: Clause, cue: str, frame: Frame) -> Iterator[Claim]:
    for column in _COLUMNS:
        found = False
        for predicate in cues(column).get(cue, ()):
            if time := _time(clause, column, predicate):
                for claim in _with_values(reading, clause, predicate, frame, time):
                    found = True
                    # "I left Acme" does not say whether Acme is a town or a firm, so it only retires.
                    is_open = len(cues(column)[cue]) > 1 or (cue == "quit" and claim.wording.islower())
                    yield replace(claim, if_known=True) if is_open else claim
        if found:
            return


def _time(clause: Clause, column: Cue, predicate: str) -> Time | None:
    if column == "verbs":
        if clause.progressive and not relation(predicate).ongoing and not clause.perfect:
            return None
        if clause.past and (predicate in words("habit_verbs") or predicate in ("likes", "dislikes")):
            return None  # "I ate a bagel" is an event, not a habit that has ended
        return clause.time
    happened = (clause.past or clause.perfect or clause.verb == "quit") and not clause.negated
    happened &= not clause.progressive or (clause.past and predicate == "has_watched")
    if not happened:
        return None
    if clause.past and clause.perfect and relation(predicate).one:  # "I had moved" is a step in a story
        return "past"
    return "ended" if column == "ends" else "present"


def _with_values(reading: Reading, clause: Clause, predicate: str, frame: Frame, time: Time) -> Iterator[Claim]:
    span = reading.span_at(frame.start)
    if span and span.mention.role and not span.plural:
        if predicate == "lives_with":
            yield from claims_of(clause, predicate, span.mention, time)
        return
    for position, value in enumerate(frame.values):
        if position and frame.values[0].determiner == "the" and not value.determiner:
            value = replace(value, determiner="the")
        fitting = fitting_predicate(reading, clause, predicate, value)
        if fitting and not (position and relation(predicate).kind == "place" and relation(predicate).one):
            each = replace(clause, additional=clause.additional or position > 0)
            yield from claims_of(each, fitting, _by_name(reading, value) or value.text, time)


def _is_gerund(word: Word) -> bool:
    return word.tag == "VBG" or (word.lower.endswith("ing") and word.lower[:-4] in words("idle_verbs"))


def _by_name(reading: Reading, value: Value) -> str:
    """The name in "a startup called Lumo"."""
    named = (
        read_values(reading.sentence, value.end + 1) if reading.sentence[value.end].lower in ("called", "named") else []
    )
    return named[0].text if named else ""
