"""Turns of phrase that put a fact somewhere other than after its verb."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import HEDGED, Claim
from memory_core.graph.extraction import copula, verbs
from memory_core.graph.extraction.clauses import Clause, stance, verb_group
from memory_core.graph.extraction.descriptions import description
from memory_core.graph.extraction.life import is_possession
from memory_core.graph.extraction.mentions import Span
from memory_core.graph.extraction.names import read_names
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import Frame, read_frames, read_values, value_ending_at
from memory_core.graph.relations import relation
from memory_core.graph.words import number, words

_NAME = r"([A-Z][a-z]{1,20}(?: [A-Z][a-z]{1,20})?)"
_GREETING = r"^(?:[Hh](?:i|ey|ello)(?: there)?[,!]? )"
_SET_PHRASES = [
    (predicate, re.compile(pattern))
    for predicate, pattern in (
        ("name", rf"{_GREETING}(?:[Tt]his|[Ii]t) is {_NAME}(?: ?[,.!]| here| again|$)"),
        ("name", rf"{_GREETING}{_NAME} here\b"),
        ("pronouns", r"\bI (?:use|go by) (\w{2,4} ?/ ?\w{2,5})(?: pronouns|(?<=him)|(?<=her)|(?<=them))"),
        (
            "likes",
            r"^I could (?:eat|drink|watch|"
            r"read) ([a-z]{3,20}(?: [a-z]{3,20})?)(?<!this)(?<!that)(?<!them) (?:every|all) ?day",
        ),
        ("lives_in", rf"^(?:After|Since) (?:moving|relocating) to {_NAME},? I (?:am|have|need|feel|can|do|live)\b"),
        ("lives_in", rf"\b[Hh]ome is {_NAME} now\b"),
        ("works_at", r"\b(?:is|was) my first (?:day|week) (?:working )?at ([A-Z]\w{1,20}(?: [A-Z]\w{1,20}){0,2})"),
    )
]
_PARTING_WORDS = frozenset({"put", "lost", "gave", "give", "rehomed", "rehome"})
_WHEN = r"(?= ?[.!,]|$| (?:today|yesterday|last|this|recently|and|because|to cancer|on \w+day|\w+ \w+ ago)\b)"
_PARTING = re.compile(
    rf"\b(?:I|[Ww]e) (?:just |finally |sadly )?(?:(?:have )?had to (?:put|have) PET (?:put )?down{_WHEN}"
    rf"|(?:had to |had )?(?:put PET|PET put) to sleep{_WHEN}|lost PET{_WHEN}"
    r"|(?:gave|had to give) (?:PET away|away PET(?! '))|(?:rehomed|had to rehome) PET(?! '))"
    rf"|PET (?:was|had to be|got) put (?:down|to sleep){_WHEN}"
)
_STOPS_CALLING_ME = re.compile(r"(?<!not )\b(?:(?:do not|never) call|(?:stop|quit) calling) me$", re.IGNORECASE)
_CALLS_ME = re.compile(r"(?:^|, |\b(?:please|just|can|friends|they|everyone|people|and|but) )calls? me$", re.IGNORECASE)


def idioms(reading: Reading) -> Iterator[Claim]:
    myself = Clause(Span(0, 0, reading.speaker))
    yield from _as_a(reading, myself)
    yield from _introduction(reading, myself)
    yield from _set_phrases(reading, myself)
    yield from _pets_gone(reading)
    for word in reading.sentence:
        if word.lower == "me" and stance(reading.sentence, word.i, max(0, word.i - 1)) == "firm":
            yield from _done_to_me(reading, word.i)
        elif word.lower == "here" and reading.sentence[word.i + 1].lower == "in":
            yield from _here_in(reading, word.i)


def _set_phrases(reading: Reading, myself: Clause) -> Iterator[Claim]:
    text = reading.sentence.text()
    for predicate, pattern in _SET_PHRASES:
        if match := pattern.search(text):
            yield from claims_of(myself, predicate, match[1].strip())


def _pets_gone(reading: Reading) -> Iterator[Claim]:
    """These end only a tie to a pet: a child who had to be put down was put to bed."""
    sentence = reading.sentence
    if not any(word.lower in _PARTING_WORDS for word in sentence):
        return
    for span in reading.spans:
        gone = span.mention
        if gone.is_speaker or span.plural or (gone.role and relation(gone.role).group != "pet"):
            continue
        told = f"{sentence.text(0, span.start)} PET {sentence.text(span.end)}".strip()
        if _PARTING.search(told) and stance(sentence, span.start, span.start) == "firm":
            owner = gone.owner or reading.speaker
            yield Claim(owner, gone.role or "pet", gone, time="ended", if_known=True, premises=span.premises)


def _as_a(reading: Reading, myself: Clause) -> Iterator[Claim]:
    """As in "as a vegan, I ..."."""
    sentence = reading.sentence
    for value in read_values(sentence, 1)[:1] if sentence[0].lower == "as" else ():
        after = value.end + (sentence[value.end].text == ",")
        clause = verb_group(sentence, after + 1, myself) if sentence[after].lower == "i" else None
        if sentence[after].lower == "" or (clause and clause.time == "present"):
            yield from description(reading, myself, value, [])


def _introduction(reading: Reading, myself: Clause) -> Iterator[Claim]:
    """As in "I'm X, 29, a nurse living in Bath"."""
    sentence = reading.sentence
    if not re.match(r"(?:\w+,? )?(?:i am|my name is) (?!not\b)", sentence.text(0, 7), re.IGNORECASE):
        return
    for word in sentence.words[2:14]:
        if word.lower in ("living", "based", "working") and sentence[word.i - 1].pos in ("NOUN", "PROPN", "PUNCT"):
            yield from verbs.listed(
                reading, replace(myself, verb="work" if word.lower == "working" else "live", at=word.i)
            )
        elif word.text == "," and sentence[word.i + 1].lower in ("a", "an"):
            frames = read_frames(sentence, word.i + 1)
            for value in frames[0].values[:1]:
                yield from description(reading, myself, value, frames[1:])
        elif word.text == "," and word.i < 6:
            yield from copula.age(reading, myself, word.i + 1)
        elif word.pos in ("VERB", "PRON") and word.i > 3:
            return


def _done_to_me(reading: Reading, i: int) -> Iterator[Claim]:
    """As in "call me X", "she got me into chess" and "he gave me a bike"."""
    sentence, verb = reading.sentence, reading.sentence[i - 1]
    if _STOPS_CALLING_ME.search(sentence.text(0, i + 1)):
        names, _ = read_names(sentence, i + 1, announced=True)
        yield from (Claim(reading.speaker, "nickname", name, time="ended", if_known=True) for name in names)
    elif _CALLS_ME.search(sentence.text(0, i + 1)):
        names, end = read_names(sentence, i + 1, announced=True)
        if sentence[end].pos != "NOUN" and (sentence[i + 1].is_namelike or sentence[i + 1].is_capitalised):
            yield from (Claim(reading.speaker, "nickname", name) for name in names)
    elif verb.lower == "got" and sentence[i + 1].lower == "into":
        liked = (value for value in read_values(sentence, i + 2) if not value.is_vague and not value.determiner)
        yield from (Claim(reading.speaker, "likes", value.text) for value in liked if not value.is_proper)
    elif verb.lower in ("fired", "sacked") or (verb.lower == "laid" and sentence[i + 1].lower == "off"):
        yield Claim(reading.speaker, "works_at", "", time="ended")
    elif verb.lower in ("gave", "bought", "got"):
        gifts = (value for value in read_values(sentence, i + 1) if is_possession(value))
        yield from (Claim(reading.speaker, "owns", value.text) for value in gifts)


def _here_in(reading: Reading, i: int) -> Iterator[Claim]:
    """Saying "my friends here in Bath" suggests a home, where "I'm here in Bath" may be a visit."""
    settled = any(span.end == i and span.mention.role for span in reading.spans)
    for value in read_values(reading.sentence, i + 2)[:1] if settled else ():
        if reading.sentence[value.start].is_namelike and not value.determiner and value.head not in words("dwellings"):
            yield Claim(reading.speaker, "lives_in", value.text, confidence=HEDGED)


def fronted(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """As in "the hospital I work at", "Acme is where I work" and "jazz is what I like"."""
    sentence, start = reading.sentence, clause.subject.start
    after = sentence[clause.at + 1]
    stranded = after.lower in ("at", "for", "in") and not read_values(sentence, after.i + 1)
    cleft = sentence[start - 1].lower in ("where", "what") and sentence[start - 2].lemma == "be"
    value = value_ending_at(sentence, start - 2 if cleft else start)
    if value is None or clause.negated or clause.verb not in ("work", "live", "like", "love"):
        return
    if cleft and after.pos in ("PUNCT", "", "ADV"):
        preposition = {"work": "at", "live": "in"}.get(clause.verb, "")
        yield from verbs.by_frames(reading, clause, [Frame(preposition, clause.at + 1, (value,))])
    elif stranded and clause.verb == "work" and value.head in words("workplaces"):
        yield from claims_of(clause, "works_at", value.text)


def age_in_passing(reading: Reading, span: Span) -> Iterator[Claim]:
    """As in "my 5-year-old daughter"."""
    for word in reading.sentence.words[span.start : span.end] if span.mention.role and not span.plural else ():
        if word.lower.endswith("-year-old") and (years := number(word.lower.partition("-")[0])):
            yield Claim(span.mention, "age", str(years))
