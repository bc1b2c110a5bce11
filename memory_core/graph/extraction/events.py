"""Changes in a life: jobs lost, partners won and lost, birthdays, new names and new ways."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.copula import age, naming
from memory_core.graph.extraction.descriptions import description, diet
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import read_frames, read_values
from memory_core.graph.patterns import one_of
from memory_core.graph.relations import ANY_HABIT, relation
from memory_core.graph.words import words

_JOB_LOSS = re.compile(
    r"(?:quit|left|lost) my job(?! (?:application|search|hunt|offer|interview|listing|posting|description))"
    r"|(?:got|was) fired|(?:got|was|been) laid off|(?:resigned|quit)(?: ?[.!]|$| today| yesterday| last)"
)
_OF_AN_OLD_JOB = re.compile(
    r"^[^,;]*\b(?:once|jobs ago|(?:first|old|previous|summer) job|in (?:college|high school)|when i was \d|at \d\d\W*$)"
)
_KEPT_APART = ("by", "at", "in", "on")  # "separated by an ocean"
_BREAK_UP = re.compile(
    r"(?:broken? up|split up|got divorced|got a divorce|divorced|separated|dumped)"
    r"(?! (?:the|a|an|it|this|some|all|into|in (?:groups|teams|pairs)|to (?:cover|search|look))\b)"
    r"(?! me (?:an?|the|some|his|her|no|at|in(?! (?:\d|[A-Z]))|on|with|to|alone|behind|outside|money|\w+ing)\b)"
    # One is also left dinner, a note or speechless, so only these may follow.
    r"|left me(?! for (?:dead|the (?:day|night|weekend)|an? (?:minute|while|hour))| and (?:\w+ ){1,3}(?:at|some) )"
    r"(?: ?[^\w\s$£€]|$| in (?:\d|Jan|Feb|March|April|May|June|July|Aug|Sep|Oct|Nov|Dec)| (?:\w+ ){1,4}ago\b"
    r"| (?:for|and|but|so|because|after|when|over|last|yesterday|today|recently|suddenly|unexpectedly|earlier|right|"
    r"before|since|while|during|lol|btw|out of the blue|this (?:week|month|year))\b)"
)
_FIGURE_OF_SPEECH = re.compile(
    r"(?:got|was) fired up|died (?:laughing|inside|a little|of (?:laughter|embarrassment|shame|boredom))"
    r"|(?:\w+ ){1,3}(?:in|at the end of) (?:(?:the|a|my|our|this|that) (?:\w+ )?)?"
    r"(?:game|level|boss|raid|minecraft|chapter|book|novel|story|episode|movie|film|dream)\b(?! (?:industry|business))"
)
_RETIREMENT = re.compile(
    rf"retired\b(?! to| the| my| from th(?:is|at) | from (?:the )?{one_of('sports', 'pastimes')}\b)"
)
_UNIONS = {"married": "spouse", "engaged": "fiance", "dating": "partner"}


def events(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """Changes that the table's cues cannot express."""
    sentence = reading.sentence
    onward = sentence.text(clause.at).lower()
    if sentence[clause.at - 1].lower in ("nearly", "almost") or _FIGURE_OF_SPEECH.match(onward):
        return
    is_done = clause.past or clause.perfect or (clause.verb == "quit" and not clause.able)
    happened = is_done and not clause.negated and not clause.progressive
    lost_job = _JOB_LOSS.match(onward) and not _OF_AN_OLD_JOB.search(onward)
    is_own_boss = onward.startswith("work for myself") and not (clause.negated or clause.past or clause.additional)
    if (happened and lost_job) or is_own_boss:
        yield from claims_of(clause, "works_at", _employer_left(reading, clause), "ended")
    elif happened and onward == "ended my studies":  # these plain words come from `data/news.yaml`
        yield from _ended(clause, studies_at="", studies="", occupation="student")
    elif _is_break_up(reading, clause, happened):
        yield from _break_up(reading, clause)
    elif happened and _RETIREMENT.match(onward):
        yield from claims_of(clause, "is_a", "retired", "present")
        if onward == "retired for good":
            yield from _ended(clause, occupation="", works_in="")
    elif happened and onward.startswith(("died", "passed away")):
        yield from _death(clause)
    elif happened and clause.verb == "turn" and not re.search(r"(?i)\b(?:when|after|since|ago)\b", sentence.text()):
        yield from age(reading, replace(clause, past=False))
    elif happened and onward.startswith(("gave up", "given up", "quit", "cut out")):
        for value in read_values(sentence, clause.at + (1 if clause.verb == "quit" else 2)):
            yield from claims_of(clause, ANY_HABIT, value.text, "ended")
    else:
        yield from _unions(reading, clause)
        yield from _namings(reading, clause)
        yield from _ways_of_life(reading, clause, happened)


def _employer_left(reading: Reading, clause: Clause) -> str:
    """The name in "laid off from X". With none, the job lost is whichever one was held."""
    sentence = reading.sentence
    near = sentence.words[clause.at + 2 : clause.at + 4]
    links = (word.i for word in near if word.lower == "from" or sentence.text(word.i - 1, word.i + 1) == "job at")
    for value in (value for i in links for value in read_values(sentence, i + 1)[:1]):
        is_general = value.is_vague or value.is_time or value.head in words("job_words") | words("departments")
        if not is_general and (value.is_proper or not (value.determiner or value.head.endswith(("ing", "home")))):
            return re.sub(r"(?i) (?:inc|ltd|llc|plc|corp)\.?$", "", value.text)
    return ""


def _ended(clause: Clause, **values: str) -> Iterator[Claim]:
    for predicate, value in values.items():
        yield from (replace(claim, if_known=True) for claim in claims_of(clause, predicate, value, "ended"))


def _is_break_up(reading: Reading, clause: Clause, happened: bool) -> bool:
    if clause.verb == "be" and not clause.negated and sum(span.start < clause.at for span in reading.spans) > 1:
        state, link, place = (reading.sentence[clause.at + step] for step in (1, 2, 3))
        is_by_distance = link.lower in _KEPT_APART and not (link.lower == "in" and place.lower != "the")
        return state.lower == "divorced" or (state.lower == "separated" and not is_by_distance)
    parted = _BREAK_UP.match(reading.sentence.text(clause.at))
    who = clause.subject.mention
    by_partner = relation(who.role).is_a("partner") if who.role else bool(who.name)  # the graph knows if it is one
    return happened and bool(parted) and (by_partner or not reading.sentence.text(clause.at).startswith("left"))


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
    couple = [span for span in reading.spans if span.start < clause.at][-2:]
    if len(couple) == 2 and sentence[couple[0].end].lower == "and" and sentence[i + 1].lower != "to":
        first, second = sorted(couple, key=lambda span: not span.mention.is_speaker)
        yield from claims_of(clause, role, second.mention, time) if clause.subject == first else ()
    elif other and (other.mention.name or other.mention.role) and not other.doubtful:
        yield from claims_of(clause, role, other.mention, time)
    elif clause.verb == "get" and (clause.past or clause.perfect):
        yield from claims_of(clause, "marital_status", sentence[i].lower, time)


def _namings(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """As in "We named her X", "I renamed my cat to X", "I changed my name to X"."""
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
        elif clause.verb == "switch" and happened and frames[0].preposition == "from":
            yield from claims_of(clause, ANY_HABIT, value.text, "ended")
        elif clause.verb in ("go", "start", "switch") and happened:
            yield from diet(replace(clause, past=False), value)
        elif clause.verb in ("follow", "keep", "eat") and not clause.past:
            yield from diet(clause, value)
        elif clause.verb == "take" and value.head in words("medications") and not clause.past:
            yield from claims_of(clause, "takes_medication", value.text)
        elif clause.verb == "take" and value.head in ("class", "classes", "lessons") and not clause.past:
            subject = value.text.rpartition(" ")[0]
            if subject.lower() in words("pastimes") | words("instruments") | words("sports") | words("nationalities"):
                yield from claims_of(clause, "learns", subject)
        elif clause.verb in ("do", "start") and value.head in words("pastimes"):
            yield from claims_of(clause, "practises", value.text, "present" if clause.verb == "start" else None)
