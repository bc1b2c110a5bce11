"""The value of somebody's attribute: a name, a job, a favourite."""

from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim
from memory_core.graph.extraction.clauses import Clause, stance, verb_group
from memory_core.graph.extraction.copula import PHRASE_ENDS, age, naming
from memory_core.graph.extraction.descriptions import is_occupation
from memory_core.graph.extraction.mentions import Span
from memory_core.graph.extraction.parser import Word
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import Frame, Value, read_frames, read_values, value_ending_at
from memory_core.graph.relations import FAVOURITE, attribute_nouns, relation
from memory_core.graph.words import words


def attributes(reading: Reading, span: Span) -> Iterator[Claim]:
    """As in "My name is ...", "my sister's favourite colour is ...", "... is my favourite band"."""
    sentence = reading.sentence
    possessive = sentence[span.end].lower in ("'s", "'")
    if not possessive and sentence[span.end - 1].lower not in ("my", "our", "his", "her", "its"):
        return
    start = span.end + possessive
    while sentence[start].lower in ("new", "current", "absolute", "all-time", "main", "only", "biggest"):
        start += 1
    held = stance(sentence, start, span.start)
    owner = Clause(span, hedged=held == "hedged")
    if held == "none":
        return
    if sentence[start].lower in words("favourites"):
        yield from _favourite(reading, owner, start)
        return
    for end in (start + 2, start + 1):
        noun = sentence.text(start, end).lower()
        predicate = attribute_nouns().get("name" if noun == "names" else noun)
        clause = verb_group(sentence, end, owner)
        if predicate and clause and clause.verb == "be":
            yield from _attribute(reading, clause, predicate)
            return


def _attribute(reading: Reading, clause: Clause, predicate: str) -> Iterator[Claim]:
    sentence, i = reading.sentence, clause.at + 1
    if predicate == "name":
        i += sentence[i].lower == "spelled"
        if not _describes_a_name(sentence[i], sentence[i + 1]):
            yield from naming(reading, clause, i, announced=True)
    elif predicate == "age":
        yield from age(reading, clause)
    elif relation(predicate).kind == "value":
        i += sentence[i].lower in ("on", "in", "the")
        end = next((word.i for word in sentence.words[i:] if word.lower in PHRASE_ENDS), len(sentence))
        literal = sentence.text(i, end)
        if end - i <= 6 and (sentence[i].is_capitalised or any(char in "0123456789@/" for char in literal)):
            yield from claims_of(clause, predicate, literal)
    else:
        for frame in read_frames(sentence, i)[:1]:
            if frame.preposition == "at" and predicate == "occupation":
                predicate = "works_at"
            for value in frame.values:
                if _is_value_of(reading, predicate, frame, value):
                    yield from claims_of(clause, predicate, value.text)


def _describes_a_name(word: Word, after: Word) -> bool:
    """As in "my name is misspelled" and "my name is Irish"."""
    is_participle = word.tag in ("VBN", "VBD", "JJ") and word.is_common and word.text.endswith("ed")
    is_origin = word.lower in words("nationalities") and not after.is_capitalised
    return is_origin or (is_participle and not word.is_capitalised and len(word.text) > 5)


def _is_value_of(reading: Reading, predicate: str, frame: Frame, value: Value) -> bool:
    """Tells a value ("my job is nursing") from an opinion ("my job is stressful")."""
    if frame.preposition and (predicate, frame.preposition) not in (
        ("has_degree", "in"),
        ("lives_in", "in"),
        ("works_at", "at"),
    ):
        return False
    if predicate == "occupation":
        return is_occupation(value.head)
    last = reading.sentence[value.end - 1]
    if relation(predicate).kind in ("place", "organisation") or predicate == "drives":
        return value.is_proper or last.pos == "PROPN" or value.head in words("possessions") | words("makes")
    if predicate == "speaks" and (last.is_capitalised or last.lower in words("nationalities")):
        return True
    is_activity = predicate == "likes" and (last.tag == "VBG" or value.head in words("pastimes"))
    return not value.is_vague and (last.pos in ("NOUN", "PROPN") or is_activity)


def _favourite(reading: Reading, owner: Clause, start: int) -> Iterator[Claim]:
    sentence, end = reading.sentence, start + 1
    while end < start + 3 and sentence[end].pos in ("NOUN", "ADJ") and not sentence[end].is_capitalised:
        end += 1
        if sentence[end - 1].lower not in ("ice", "tv", "video", "board", "programming", "football", "sports"):
            break
    category = "_".join(word.lemma for word in sentence.words[start + 1 : end]).replace("colour", "color")
    category = "movie" if category == "film" else category
    if sentence[end].lower in ("of", "to") and sentence[end + 2].lemma == "be":
        category, end = sentence[end + 1].lower if sentence[end].lower == "of" else category, end + 2
    predicate = FAVOURITE + category if category.isidentifier() and category not in words("vague_nouns") else "likes"
    clause = verb_group(sentence, end, owner)
    if clause and clause.verb == "be":
        values = read_values(sentence, clause.at + 1)
        values = [] if values and _describes_a_favourite(sentence[values[0].end - 1], category) else values
    else:
        clause = owner
        beside = _before_favourite(reading, owner.subject.start) or read_values(
            sentence, end + (sentence[end].text == ",")
        )
        named = [
            v for v in beside[:1] if sentence[v.end - 1].pos in ("NOUN", "PROPN") or sentence[v.start].pos == "ADJ"
        ]
        follows = bool(named) and named[0].start > start and not named[0].is_proper
        values = _sole_member(reading, category) or (
            [] if follows and category not in words("favourite_kinds") else named
        )
    for position, value in enumerate(value for value in values if not value.is_vague):
        yield from claims_of(replace(clause, additional=position > 0), predicate, value.text)


def _describes_a_favourite(last: Word, category: str) -> bool:
    """As in "my favourite café is closed"."""
    if last.is_capitalised or last.lower in words("colors") | words("nationalities"):
        return False
    is_description = last.pos in ("ADJ", "ADV") or last.tag in ("VBN", "VBD")
    return last.lower in words("plights") or (
        is_description and last.is_common and category not in words("kinds_with_adjectives")
    )


def _before_favourite(reading: Reading, i: int) -> list[Value]:
    """The phrase in "jazz is my favourite" and in "Alien, my favourite film"."""
    sentence = reading.sentence
    end = i - 1
    while sentence[end].lower in words("adverbs") or sentence[end].lower in ("one", "of"):
        end -= 1
    if sentence[end].lower not in ("is", "are", ","):
        return []
    end -= sentence[end - 1].lower in ("it", "which", "that")
    end -= sentence[end - 1].text == ","
    value = value_ending_at(sentence, end)
    greeted = (
        value
        and sentence[end].text == ","
        and (sentence[value.start].pos == "INTJ" or sentence[value.start - 1].pos == "INTJ")
    )
    return [value] if value and not greeted else []


def _sole_member(reading: Reading, category: str) -> list[Value]:
    """Colours and seasons are few, so the only one in the sentence is the one meant."""
    members = words(f"{category}s") if category in ("color", "season") else frozenset()
    named = [word for word in reading.sentence if word.lower in members]
    return [Value(word.text, word.lower, word.i, word.i + 1) for word in named] if len(named) == 1 else []
