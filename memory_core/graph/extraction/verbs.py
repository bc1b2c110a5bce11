"""What a verb and its objects say: through the relation table where it lists the verb, else in the verb's own word."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim, Time
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import Frame, Value, read_frames, read_values
from memory_core.graph.relations import Cue, cues, relation
from memory_core.graph.words import singular, words

_COLUMNS: tuple[Cue, ...] = ("starts", "ends", "verbs")
_LIGHT_VERBS = frozenset({"be", "have", "get", "take", "go"})
_PLACED = {"live": "lives_in", "work": "works_at"}
_MAY_LACK_OBJECT = frozenset({"smoke", "drink", "drive"})


def listed(reading: Reading, clause: Clause) -> Iterator[Claim]:
    sentence = reading.sentence
    if clause.able and clause.negated and clause.verb in ("stand", "bear"):
        clause = replace(clause, verb="hate", negated=False, able=False)
    elif clause.able and clause.negated and clause.verb == "have":
        clause = replace(clause, verb="eat")
    if clause.able and not (clause.verb in ("speak", "play") or (clause.verb == "read" and not clause.negated) or (clause.negated and clause.verb in ("eat", "drink"))):
        return
    after = sentence[clause.at + 1]
    if clause.verb in words("liking_verbs") and (after.lower == "to" or after.tag == "VBG"):
        yield from _activities(reading, clause)
        return
    if clause.negated and after.lower == "there" and clause.verb in _PLACED and re.search("anymore|longer", sentence.text()):
        yield from claims_of(replace(clause, negated=False), _PLACED[clause.verb], "", "ended")
        return
    frames = read_frames(sentence, clause.at + 1)
    if clause.verb in _MAY_LACK_OBJECT and not frames[0].values and sentence[frames[0].start].lower in ("", ".", "!", ",", "and"):
        yield from claims_of(clause, clause.verb + "s", "") if not clause.past and not clause.progressive else ()
    yield from by_frames(reading, clause, frames)


def by_frames(reading: Reading, clause: Clause, frames: list[Frame]) -> Iterator[Claim]:
    for frame in frames:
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
    if not has_object or clause.verb in ("work", "teach", "study"):
        yield f"{clause.verb} {frame.preposition}"


def _by_cue(reading: Reading, clause: Clause, cue: str, frame: Frame) -> Iterator[Claim]:
    for column in _COLUMNS:
        found = False
        for predicate in cues(column).get(cue, ()):
            if time := _time(clause, column, predicate):
                for claim in _with_values(reading, clause, predicate, frame, time):
                    found = True
                    # "I left Acme" does not say whether Acme is a town or a firm, so it only retires.
                    yield replace(claim, if_known=True) if len(cues(column)[cue]) > 1 else claim
        if found:
            return


def _time(clause: Clause, column: Cue, predicate: str) -> Time | None:
    if column == "verbs":
        if clause.progressive and not relation(predicate).ongoing and not clause.perfect:
            return None
        if clause.past and (predicate in words("habit_verbs") or predicate in ("likes", "dislikes")):
            return None  # "I ate a bagel" is an event, not a habit that has ended
        return clause.time
    happened = (clause.past or clause.perfect or clause.verb == "quit") and not clause.progressive and not clause.negated
    return None if not happened else "ended" if column == "ends" else "present"


def _with_values(reading: Reading, clause: Clause, predicate: str, frame: Frame, time: Time) -> Iterator[Claim]:
    span = reading.span_at(frame.start)
    if span and span.mention.role and not span.plural:
        if predicate == "lives_with":
            yield from claims_of(clause, predicate, span.mention, time)
        return
    for position, value in enumerate(frame.values):
        if position and frame.values[0].determiner == "the" and not value.determiner:
            value = replace(value, determiner="the")
        fitting = _fitting(reading, clause, predicate, value)
        if fitting and not (position and relation(predicate).kind == "place" and relation(predicate).one):
            each = replace(clause, additional=clause.additional or position > 0)
            yield from claims_of(each, fitting, value.text, time)


def _fitting(reading: Reading, clause: Clause, predicate: str, value: Value) -> str | None:
    """The predicate that suits this object, if any does: a flat is a home but no town, and Monday is no employer."""
    if predicate == "birthday":
        return predicate
    if value.is_vague or (value.is_time and predicate not in ("likes", "dislikes")):
        return None
    last = reading.sentence[value.end - 1]
    named = value.is_proper or last.pos == "PROPN" or not last.is_common
    if relation(predicate).kind == "place":
        return _place(clause, predicate, value, named)
    if predicate in ("works_at", "works_in"):
        return _workplace(clause, predicate, value, named)
    if predicate == "home":
        return predicate if value.head in words("dwellings") else None
    if value.determiner in ("my", "our") and predicate not in ("drives", "owns", "reads"):
        return None
    if predicate in words("taste_verbs") and _is_passing_remark(reading, value):
        return None
    return None if last.pos in ("ADV", "NUM") and not named and predicate != "address" else predicate


def _is_passing_remark(reading: Reading, value: Value) -> bool:
    """ "I love the ending" and "I love seeing them" are about what is at hand, not about a taste."""
    first, after = reading.sentence[value.start], reading.sentence[value.end]
    if first.tag == "VBG" and value.end == value.start + 1:
        return (after.pos in ("PRON", "DET") and after.lower not in ("i", "every")) or first.lemma in words("idle_verbs")
    general = value.is_proper or value.head in words("outdoors") or value.head in words("colors")
    return value.determiner == "the" and not general


def _place(clause: Clause, predicate: str, value: Value, named: bool) -> str | None:
    if predicate == "born_in" and value.head.isdecimal():
        return predicate
    common = value.head in words("dwellings") and not value.is_proper and not value.text.lower().startswith("new york")
    if common or value.determiner in ("a", "an", "my", "our", "another"):
        return "home" if predicate == "lives_in" and common and value.determiner and clause.verb == "live" else None
    plain = not value.determiner and clause.verb in ("live", "move", "be", "relocate") and predicate != "visited"
    tool = value.head in words("tools")
    return predicate if (named or plain) and not tool and not value.head[0].isdigit() else None


def _workplace(clause: Clause, predicate: str, value: Value, named: bool) -> str | None:
    if value.text == "home" or value.is_time or value.head in ("free", "money", "living", "job", "pace") or value.head in words("tools"):
        return None
    if clause.verb in ("join", "leave", "quit", "start") and not named and value.head not in words("forces"):
        return None if clause.verb in ("join", "start") or value.determiner else predicate
    if clause.verb == "join" and value.head in ("club", "group", "gym", "team", "choir", "band", "class", "server"):
        return "member_of"
    return "works_at" if value.head in words("workplaces") else predicate


def _activities(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """ "I love to read crime novels", "I enjoy hiking and playing chess"."""
    sentence = reading.sentence
    i = clause.at + 1 + (sentence[clause.at + 1].lower == "to")
    if clause.past or clause.progressive:
        return
    predicate = cues("verbs")[clause.verb][0]
    while True:
        if sentence[i].lemma == "go" and sentence[i + 1].lower.endswith("ing"):
            i += 1
        verb = sentence[i]
        start = i + 1 + (sentence[i + 1].lower in ("to", "about", "around") and verb.lemma in ("listen", "read", "be"))
        objects = read_values(sentence, start)[:1]
        end = objects[0].end if objects else i + 1
        idle = verb.lemma in words("idle_verbs") and (not objects or verb.lemma not in ("make", "be", "take", "do"))
        pointing = sentence[start].lower in ("it", "them", "him", "you", "me") or sentence[start].lower in words("pointers") - {"every", "each"}
        if not verb.text.isalpha() or idle or pointing or any(value.is_vague for value in objects):
            return
        yield from claims_of(clause, predicate, sentence.text(i - (sentence[i - 1].lower == "to"), end))
        if sentence[end + 1].lower in ("especially", "mostly", "mainly"):
            finer = read_values(sentence, end + 2 + (sentence[end + 2].lower == "about"))
            yield from (claim for value in finer if not value.is_vague for claim in claims_of(clause, predicate, value.text))
        i = end + (sentence[end].text == ",")
        i += sentence[i].lower in ("and", "or")
        if i == end or not (sentence[i].lower.endswith("ing") or sentence[i].pos == "NOUN") or sentence[i].dep == "nsubj":
            return


def unlisted(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """A habit in the simple present, under the verb's own name: "I collect stamps"."""
    verb = reading.sentence[clause.at]
    simple = not (clause.past or clause.progressive or clause.able) and (not clause.perfect or clause.ended)
    idle = clause.verb in words("idle_verbs") and clause.verb not in ("keep", "make")
    if not simple or idle or clause.verb in cues("verbs") or verb.pos != "VERB" or not clause.verb.isalpha():
        return
    for value in read_values(reading.sentence, clause.at + 1):
        last = reading.sentence[value.end - 1]
        kept = clause.verb not in ("keep", "make") or (last.tag == "NNS" and not value.determiner and value.end == value.start + 1)
        concrete = last.pos in ("NOUN", "PROPN") and reading.sentence[value.start].tag != "VBG" and not value.is_time
        if kept and concrete and not value.is_vague and value.determiner in ("", "a", "an"):
            yield from claims_of(clause, _third_person(clause.verb), value.text)


def _third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "ch", "sh", "o")) else "s")
