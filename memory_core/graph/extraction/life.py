"""Having, getting and losing: relatives, pets, partners, jobs, degrees, ailments and belongings."""

from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim, Mention, Time
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.copula import age, description, diet, naming
from memory_core.graph.extraction.mentions import Span, role_phrase
from memory_core.graph.extraction.reading import Reading, claims_of, headcount, link
from memory_core.graph.extraction.values import Value, read_frames, read_values
from memory_core.graph.relations import ANY_HABIT, relation
from memory_core.graph.words import singular, words

_GETTING = frozenset({"get", "adopt", "buy", "purchase", "rescue", "earn", "finish", "complete", "receive", "develop"})
_JOB_LOSSES = ("quit my job", "left my job", "lost my job", "got fired", "was fired", "got laid off", "was laid off", "been laid off")
_BREAK_UPS = ("broke up", "broken up", "split up", "got divorced", "got a divorce", "divorced", "separated", "dumped")
_UNIONS = {"married": "spouse", "engaged": "fiance", "dating": "partner"}


def having(reading: Reading, clause: Clause) -> Iterator[Claim]:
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
        elif is_possession(value) or value.head in words("belongings"):
            yield from claims_of(clause, "has" if value.head in ("eyes", "hair", "beard") else "owns", value.text, time)


def is_possession(value: Value) -> bool:
    parts = value.text.lower().split()
    return singular(value.head) in words("possessions") or (value.is_proper and parts[0] in words("possessions"))


def _allergies(clause: Clause, values: list[Value], time: Time) -> Iterator[Claim]:
    predicate = "intolerant_to" if values[-1].head == "intolerance" else "allergic_to"
    for value in values:
        parts = [p for p in value.text.split() if p not in ("severe", "mild", "bad", "serious", "food", "deadly", "life-threatening", values[-1].head)]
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
    """ "I have a dog called Rex and two cats"."""
    sentence, i = reading.sentence, clause.at + 1
    while not clause.subject.doubtful and clause.subject.members:
        article = ""
        while sentence[i].lower in ("a", "an", "the", "any", "another", "just", "only", "also"):
            article, i = sentence[i].lower, i + 1
        span = role_phrase(sentence, i, clause.subject.mention)
        if span is None:
            return
        row = relation(span.mention.role)
        if clause.verb != "have" and row.group != "pet" and clause.verb not in ("adopt", "get"):
            return
        if article == "another" or (clause.verb != "have" and not span.mention.name):
            span = replace(span, mention=replace(span.mention, qualifier="other"))
        born = sentence[span.start].lower == "baby" and clause.past
        if row.name not in ("fish", "goat") or not clause.past:
            yield from _held(clause, span, "present" if born else time)
        reading.spans.append(replace(span, premises=clause.subject.premises))
        i = span.end + (sentence[span.end].text == ",")
        i += sentence[i].lower in ("and", "or")


def _held(clause: Clause, span: Span, time: Time) -> Iterator[Claim]:
    role = span.mention.role
    if relation(role).vague and not span.mention.name and not span.names:
        return
    if span.count or (span.plural and not span.names) or (clause.negated and not span.mention.name):
        yield from claims_of(clause, "has", headcount(span), time, slot=role)
    for member in span.members if not clause.negated or span.mention.name else ():
        yield from claims_of(clause, role, member, time)


def events(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """Changes that the table's cues cannot express."""
    sentence = reading.sentence
    onward = sentence.text(clause.at).lower()
    happened = (clause.past or clause.perfect or clause.verb == "quit") and not clause.negated and not clause.progressive
    if happened and onward.startswith(_JOB_LOSSES):
        yield from claims_of(clause, "works_at", "", "ended")
    elif happened and onward.startswith(_BREAK_UPS):
        yield from _break_up(reading, clause)
    elif happened and onward.startswith(("died", "passed away")):
        yield from _death(clause)
    elif happened and clause.verb == "turn":
        yield from age(reading, replace(clause, past=False))
    elif happened and onward.startswith(("gave up", "given up", "quit", "cut out")):
        for value in read_values(sentence, clause.at + (1 if clause.verb == "quit" else 2)):
            yield from claims_of(clause, ANY_HABIT, value.text, "ended")
    else:
        yield from _unions(reading, clause)
        yield from _namings(reading, clause)
        yield from _ways_of_life(reading, clause, happened)


def _break_up(reading: Reading, clause: Clause) -> Iterator[Claim]:
    people = [span.mention for span in reading.spans if span.start <= clause.at + 3]
    others = [mention for mention in people if not mention.is_speaker]
    if reading.speaker not in people or any(m.role and not relation(m.role).is_a("partner") for m in others):
        if not clause.subject.mention.is_speaker:
            yield from claims_of(clause, "partner", "", "ended") if reading.speaker not in people else ()
        return
    yield Claim(reading.speaker, "partner", others[0] if others else "", time="ended", if_known=True)


def _death(clause: Clause) -> Iterator[Claim]:
    mention = clause.subject.mention
    if not mention.is_speaker and not clause.subject.plural:
        yield from claims_of(clause, "is_a", "deceased", "present")


def _unions(reading: Reading, clause: Clause) -> Iterator[Claim]:
    sentence = reading.sentence
    i = clause.at + (clause.verb in ("be", "get"))
    role = _UNIONS.get(sentence[i].lower)
    if role is None:
        return
    time = clause.time if clause.verb in ("be", "date") else "present"
    other = reading.span_at(i + 1 + (sentence[i + 1].lower == "to"))
    if other and other.mention.name and not other.doubtful:
        yield from claims_of(clause, role, other.mention, time)
    elif clause.verb == "get" and (clause.past or clause.perfect):
        yield from claims_of(clause, "marital_status", sentence[i].lower, time)


def _namings(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """ "We named her Luna", "I renamed my cat to Max", "I changed my name to Sam"."""
    sentence, named = reading.sentence, reading.span_at(clause.at + 1)
    if named is None or clause.negated:
        return
    i = named.end
    if clause.verb == "change" and clause.past:
        i += sentence[i].tag == "POS"
        if sentence[i].lower == "name" and sentence[i + 1].lower == "to":
            yield from naming(reading, Clause(named, at=clause.at), i + 2, announced=True, renamed=True)
    elif clause.verb in ("name", "rename"):
        renamed = clause.verb == "rename"
        if renamed and named.mention.name and named.mention.role and sentence[i].lower != "to":
            named, i = replace(named, mention=replace(named.mention, name="")), i - 1
        yield from naming(reading, Clause(named, at=clause.at), i + (sentence[i].lower == "to"), True, renamed)


def _ways_of_life(reading: Reading, clause: Clause, happened: bool) -> Iterator[Claim]:
    frames = read_frames(reading.sentence, clause.at + 1)
    for value in frames[0].values:
        if happened and clause.verb == "become":
            yield from description(reading, replace(clause, past=False), value, frames[1:])
        elif clause.verb in ("go", "start", "switch") and happened:
            yield from diet(replace(clause, past=False), value)
        elif clause.verb in ("follow", "keep", "eat") and not clause.past:
            yield from diet(clause, value)
        elif clause.verb == "take" and value.head in words("medications") and not clause.past:
            yield from claims_of(clause, "takes_medication", value.text)
        elif clause.verb in ("do", "start") and value.head in words("pastimes"):
            yield from claims_of(clause, "practises", value.text, "present" if clause.verb == "start" else None)


def presupposed(reading: Reading, span: Span) -> Iterator[Claim]:
    """What "my sister Ana", "my two sons" and "my truck" take for granted."""
    sentence, mention = reading.sentence, span.mention
    if mention.owner is None:
        if sentence[span.start].lower in ("my", "our"):
            yield from _owned(reading, span)
        return
    if sentence[span.end - 1].lower in ("he", "she", "his", "her", "him"):
        return
    if span.plural and not relation(mention.role).vague and (span.count or not span.names):
        named_later = sentence[span.end].lemma == "be" and sentence[span.end + 1].is_capitalised and not span.count
        if mention.role not in ("parent", "grandparent") and not named_later:
            yield Claim(mention.owner, "has", headcount(span), slot=mention.role, premises=span.premises)
    for member in span.members:
        if member.name or not _says_little(member):
            yield replace(link(member, span.premises), time="past" if span.former else "present")


def _says_little(mention: Mention) -> bool:
    """That somebody has a friend or a doctor is not worth a fact."""
    return relation(mention.role).group == "social"


def _owned(reading: Reading, span: Span) -> Iterator[Claim]:
    if reading.sentence[span.end].lower == "first" or reading.sentence[span.start - 1].lower in ("sold", "lost"):
        return
    for value in read_values(reading.sentence, span.start)[:1]:
        parts = value.text.lower().split()
        if words("unreal").intersection(parts) or parts[0] in ("next", "former", "previous"):
            continue
        if is_possession(value):
            yield Claim(span.mention, "owns", value.text)
        elif value.head == "degree":
            yield from degree(reading, Clause(span), value, "present")
        elif singular(value.head) == "allergy":
            yield from _allergies(Clause(span), [value], "present")
        elif value.head == "job" and reading.sentence[value.end].lower == "at" and len(parts) == 1:
            yield from (Claim(span.mention, "works_at", v.text) for v in read_values(reading.sentence, value.end + 1)[:1])
