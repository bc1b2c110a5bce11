"""Activities and habits, which keep the verb that they were told with."""

from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.parser import Sentence
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import is_cut_short, read_values
from memory_core.graph.relations import cues
from memory_core.graph.words import words


def enjoyed(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """As in "I love to read crime novels" and "I enjoy hiking and playing chess"."""
    sentence, predicate = reading.sentence, cues("verbs")[clause.verb][0]
    i = clause.at + 1 + (sentence[clause.at + 1].lower == "to")
    while not clause.past and not clause.progressive:
        i += sentence[i].lemma == "go" and sentence[i + 1].lower.endswith("ing")
        end = _activity_end(sentence, i)
        if end is None:
            return
        yield from claims_of(clause, predicate, sentence.text(i - (sentence[i - 1].lower == "to"), end))
        if sentence[end + 1].lower in ("especially", "mostly", "mainly"):
            for value in read_values(sentence, end + 2 + (sentence[end + 2].lower == "about")):
                yield from () if value.is_vague else claims_of(clause, predicate, value.text)
        i = end + (sentence[end].text == ",")
        i += sentence[i].lower in ("and", "or")
        listed = sentence[i].lower.endswith("ing") or sentence[i].pos == "NOUN"
        if i == end or not listed or sentence[i].dep == "nsubj":
            return


def _activity_end(sentence: Sentence, i: int) -> int | None:
    """Where "playing chess" ends; None for what is no activity on its own, such as "seeing them"."""
    verb, after = sentence[i], sentence[i + 1]
    if not verb.text.isalpha() or verb.lower in words("adverbs") or verb.lower[:-4] in ("get", "let", "put"):
        return None
    linked = after.lower in ("to", "about", "around") and verb.lemma in ("listen", "read", "be", "go", "learn")
    idle = verb.lemma in words("idle_verbs")
    for value in read_values(sentence, i + 1 + linked)[:1]:
        empty = value.is_vague or is_cut_short(sentence, value) or value.head == "sure"
        return None if empty or (idle and verb.lemma not in ("make", "be", "take", "do", "go")) else value.end
    unfinished = after.lower in words("pointers") - {"every", "each"} or after.lower in words("dangling")
    return None if idle or unfinished else i + 1


def pastime(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """As in "I run every morning", "I go climbing"."""
    after = reading.sentence[clause.at + 1]
    begun_or_ended = reading.sentence[clause.at].lower.endswith("ing") and clause.perfect  # "I started surfing"
    if clause.past or clause.able or (clause.progressive != clause.perfect and not begun_or_ended):
        return
    forms = (clause.verb + "ing", clause.verb[:-1] + "ing", clause.verb + clause.verb[-1] + "ing")
    alone = (
        after.pos in ("PUNCT", "", "CCONJ")
        or after.lower in words("time_words")
        or after.lower in ("on", "for", "regularly", "since")
        or (after.pos == "NUM" and reading.sentence[after.i + 2].lower == "ago")
    )
    for word in (after.lower,) if clause.verb == "go" else forms if alone else ():
        if word in words("pastimes"):
            yield from claims_of(clause, "practises", word)


def unlisted(reading: Reading, clause: Clause) -> Iterator[Claim]:
    """A habit in the simple present, under the verb's own name: "I collect stamps"."""
    verb = reading.sentence[clause.at]
    simple = not (clause.past or clause.progressive or clause.able) and (not clause.perfect or clause.ended)
    idle = clause.verb in words("idle_verbs") and clause.verb not in ("keep", "make")
    if not simple or idle or clause.verb in cues("verbs") or verb.pos != "VERB" or not clause.verb.isalpha():
        return
    for value in read_values(reading.sentence, clause.at + 1):
        last = reading.sentence[value.end - 1]
        kept = clause.verb not in ("keep", "make") or (
            last.tag == "NNS" and not value.determiner and value.end == value.start + 1
        )
        if clause.verb in ("make", "grow", "brew", "bake") and reading.sentence[value.start - 1].lower == "own":
            value, kept = replace(value, determiner=""), value.head in words("foods") | words("drinks")
        concrete = last.pos in ("NOUN", "PROPN") and reading.sentence[value.start].tag != "VBG" and not value.is_time
        if (
            kept
            and concrete
            and not is_cut_short(reading.sentence, value)
            and not value.is_vague
            and value.determiner in ("", "a", "an")
        ):
            yield from claims_of(clause, _third_person(clause.verb), value.text)


def _third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "ch", "sh", "o")) else "s")
