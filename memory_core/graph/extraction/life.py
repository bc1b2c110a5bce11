"""Having and getting: relatives, pets, degrees, ailments and belongings."""

from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim, Mention, Time
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.mentions import Span, newcomer, role_phrase
from memory_core.graph.extraction.reading import Reading, claims_of, headcount, link
from memory_core.graph.extraction.values import Value, read_values
from memory_core.graph.relations import relation
from memory_core.graph.words import singular, words

_GETTING = frozenset({"get", "adopt", "buy", "purchase", "rescue", "earn", "finish", "complete", "receive", "develop"})


def having(reading: Reading, clause: Clause) -> Iterator[Claim]:
    if clause.verb == "graduate" and clause.past and reading.sentence[clause.at + 1].lower == "with":
        clause = replace(clause, verb="earn", at=clause.at + 1)
    got = clause.verb in _GETTING and (clause.past or clause.perfect) and not clause.negated
    if clause.able or clause.progressive or not (got or clause.verb in ("have", "own", "hold")):
        return
    time: Time = "present" if got else clause.time
    sentence = reading.sentence
    if relatives := [*_relatives(reading, clause, time)]:
        yield from relatives
        return
    values = read_values(sentence, clause.at + 1)
    for value in values:
        parts = value.text.split()
        if words("degrees").intersection(part.lower() for part in parts):
            yield from degree(reading, clause, value, time)
        elif singular(value.head) in ("allergy", "intolerance"):
            yield from _allergies(clause, values[: values.index(value) + 1], time)
        elif value.head in words("conditions_had") and value.text != "pressure":
            yield from claims_of(clause, "has_condition", value.text, time)
        elif value.head in words("features"):
            yield from claims_of(clause, "has", value.text, time)
        elif is_possession(value) or value.head in words("belongings") or _is_livestock(value):
            yield from claims_of(clause, "owns", value.text, time)


def _is_livestock(value: Value) -> bool:
    """ "Six chickens" are kept, where "chicken" is eaten."""
    return value.head in words("livestock")


def is_possession(value: Value) -> bool:
    parts = value.text.lower().split()
    return singular(value.head) in words("possessions") or not words("makes").isdisjoint(parts[-2:])


def _allergies(clause: Clause, values: list[Value], time: Time) -> Iterator[Claim]:
    predicate = "intolerant_to" if values[-1].head == "intolerance" else "allergic_to"
    for value in values:
        parts = [
            p
            for p in value.text.split()
            if p not in ("severe", "mild", "bad", "serious", "food", "deadly", "life-threatening", values[-1].head)
        ]
        if parts:
            yield from claims_of(clause, predicate, " ".join(parts), time)


def degree(reading: Reading, clause: Clause, value: Value, time: Time) -> Iterator[Claim]:
    sentence = reading.sentence
    end = value.end + (sentence[value.end].tag == "POS")
    end += sentence[end].lower == "degree"
    field = read_values(sentence, end + 1)[:1] if sentence[end].lower == "in" else []
    if field or value.text != "degree":
        yield from claims_of(clause, "has_degree", sentence.text(value.start, field[0].end if field else end), time)


def _relatives(reading: Reading, clause: Clause, time: Time) -> Iterator[Claim]:
    """As in "I have a dog called X and two cats"."""
    sentence, i = reading.sentence, clause.at + 1
    while not clause.subject.doubtful and clause.subject.members:
        article = ""
        while sentence[i].lower in ("a", "an", "the", "any", "another", "just", "only", "also"):
            article, i = sentence[i].lower, i + 1
        span = role_phrase(sentence, i, clause.subject.mention)
        if span is None or (clause.negated and (article == "another" or _is_narrowed(reading, span))):
            return
        row = relation(span.mention.role)
        if clause.verb != "have" and row.group != "pet" and clause.verb not in ("adopt", "get"):
            return
        span = newcomer(span) if article == "another" or clause.verb != "have" else span
        born = sentence[span.start].lower == "baby" and clause.past
        if row.name not in ("fish", "goat") or not clause.past:
            yield from _held(clause, span, "present" if born else time)
        i = span.end + (sentence[span.end].text == ",")
        i += sentence[i].lower in ("and", "or")


def _is_narrowed(reading: Reading, span: Span) -> bool:
    """To have no black cat, no cat that bites or no cat flap is not to have no cat."""
    after, name = reading.sentence[span.end], span.mention.name
    is_of_a_kind = span.end - span.start > 1 and not (name or span.count)
    return is_of_a_kind or after.lower in ("that", "who", "which", "with") or name.islower() or after.pos == "NOUN"


def _held(clause: Clause, span: Span, time: Time) -> Iterator[Claim]:
    role = span.mention.role
    if relation(role).vague and not span.mention.name and not span.names:
        return
    if span.count or (span.plural and not span.names) or (clause.negated and not span.mention.name):
        yield from claims_of(clause, "has", headcount(span), time, slot=role)
    for member in span.members if not clause.negated or span.mention.name else ():
        yield from claims_of(clause, role, member, time)


def presupposed(reading: Reading, span: Span) -> Iterator[Claim]:
    """What "my sister X", "my two sons" and "my truck" take for granted."""
    sentence, mention = reading.sentence, span.mention
    if mention.owner is None:
        if sentence[span.start].lower in ("my", "our"):
            yield from _owned(reading, span)
        return
    if sentence[span.end - 1].lower in ("he", "she", "his", "her", "him", "they"):
        return
    if span.plural and not relation(mention.role).vague and (span.count or not span.names):
        named_later = sentence[span.end].lemma == "be" and sentence[span.end + 1].is_capitalised and not span.count
        is_countable = mention.role not in ("parent", "grandparent") and (span.count or not relation(mention.role).one)
        if is_countable and not named_later:
            yield Claim(mention.owner, "has", headcount(span), slot=mention.role, premises=span.premises)
    for member in span.members:
        if member.name or not _says_little(member):
            yield replace(link(member, span.premises), time="past" if span.former else "present")


def _says_little(mention: Mention) -> bool:
    """That somebody has a friend or a doctor is not worth a fact."""
    return relation(mention.role).group == "social"


def _owned(reading: Reading, span: Span) -> Iterator[Claim]:
    if reading.sentence[span.end].lower == "first" or reading.sentence[span.start - 1].lower in (
        "sold",
        "lost",
        "donated",
        "scrapped",
    ):
        return
    for value in read_values(reading.sentence, span.start)[:1]:
        parts = value.text.lower().split()
        if words("unreal").intersection(parts) or parts[0] in ("next", "former", "previous"):
            continue
        if is_possession(value):
            yield Claim(span.mention, "owns", value.text)
        elif parts[0] in ("love", "passion") and reading.sentence[value.start + 1].lower in ("of", "for"):
            loved = read_values(reading.sentence, value.start + 2)[:1]
            yield from (Claim(span.mention, "likes", each.text) for each in loved if _is_a_taste(each))
        elif value.head == "degree":
            yield from degree(reading, Clause(span), value, "present")
        elif singular(value.head) == "allergy":
            yield from _allergies(Clause(span), [value], "present")
        elif value.head == "job" and reading.sentence[value.end].lower == "at" and len(parts) == 1:
            yield from (
                Claim(span.mention, "works_at", v.text) for v in read_values(reading.sentence, value.end + 1)[:1]
            )


def _is_a_taste(value: Value) -> bool:
    """The "making" of "my passion for making a difference" is none."""
    is_unfinished = value.head.endswith("ing") and value.head not in words("pastimes") | {"reading", "writing"}
    return not (value.is_vague or value.determiner or value.is_proper or is_unfinished)
