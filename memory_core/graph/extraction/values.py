"""Reads what follows a verb: short noun phrases, lists of them, and the prepositions that lead to them."""

from dataclasses import dataclass

from memory_core.graph.extraction.parser import Sentence, Word
from memory_core.graph.relations import role_of
from memory_core.graph.words import singular, words

MAX_WORDS = 5
MAX_ITEMS = 12
_NOMINAL = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "X"})
_PREPOSITIONS = frozenset({"in", "at", "for", "to", "from", "as", "with", "of", "on", "by", "about", "into", "near"})
_CONTENT_STOP_WORDS = frozenset({"front", "show", "name", "call", "top", "side", "third", "used"})


@dataclass(frozen=True)
class Value:
    text: str
    head: str  # its last word before any "of", in lower case
    start: int
    end: int
    determiner: str = ""
    is_proper: bool = False

    @property
    def is_vague(self) -> bool:
        listed = self.head in words("vague_nouns") or singular(self.head) in words("vague_nouns")
        return listed and not self.is_proper

    @property
    def is_time(self) -> bool:
        return singular(self.head) in words("time_units")


@dataclass(frozen=True)
class Frame:
    """A direct object (no preposition) or a prepositional phrase."""

    preposition: str
    start: int
    values: tuple[Value, ...]


def read_frames(sentence: Sentence, i: int) -> list[Frame]:
    """The frames in order; the last may have no values, and there is always one."""
    frames: list[Frame] = []
    while len(frames) < 4:
        while _is_filler(sentence, i):
            i += 1
        preposition = sentence[i].lower if sentence[i].lower in _PREPOSITIONS else ""
        if (frames and not preposition) or (preposition == "to" and _is_infinitive(sentence, i)):
            return frames or [Frame(preposition, i, ())]
        start = i + bool(preposition)
        values = read_values(sentence, start)
        frames.append(Frame(preposition, start, tuple(values)))
        if not values:
            break
        i = values[-1].end
    return frames


def _is_infinitive(sentence: Sentence, i: int) -> bool:
    verb = sentence[i + 1]
    return (
        verb.tag == "VB"
        and "verb" in verb.kinds
        and not verb.is_capitalised
        and sentence[i - 1].lower not in ("allergic", "promoted")
    )


def _is_filler(sentence: Sentence, i: int) -> bool:
    word = sentence[i]
    fillers = word.lower in words("particles") or word.lower in words("adverbs") or word.lower.endswith("-time")
    return fillers or (word.pos == "ADV" and word.lower.endswith("ly") and word.is_common and not word.is_capitalised)


def read_values(sentence: Sentence, i: int) -> list[Value]:
    """A noun phrase or a list of them, short of the subject of the next clause."""
    values: list[Value] = []
    sure = 1  # after a comma alone, an item counts only once "and" closes the list
    closed = False
    while len(values) < MAX_ITEMS and (value := read_value(sentence, i)):
        if values and _starts_clause(sentence, value):
            break
        values.append(value)
        if closed or len(values) > 2:
            sure = len(values)
        i = value.end + (sentence[value.end].text == ",")
        closed = sentence[i].lower in ("and", "or", "nor", "&", "/", "especially", "mostly", "mainly", "particularly")
        i += closed
        if i == value.end:
            break
    return values[:sure]


def value_ending_at(sentence: Sentence, end: int) -> Value | None:
    starts = (i for i in range(max(0, end - MAX_WORDS), end) if sentence[i].pos not in ("VERB", "INTJ") or i == 0)
    return next((value for i in starts if (value := read_value(sentence, i)) and value.end == end), None)


def is_cut_short(sentence: Sentence, value: Value) -> bool:
    """Without what follows, it says too much: the games of "games with puzzles", the dry of "dry, factual books"."""
    last, after = sentence[value.end - 1], sentence[value.end]
    if value.is_proper:
        return False
    if last.pos == "ADJ" and after.lower in (",", "and", "or"):
        return value.head not in words("colors") | words("diets") and sentence[value.end + 1].pos == "ADJ"
    participle = after.tag in ("VBN", "VBG") and after.lower not in ("called", "named") and after.dep == "acl"
    return participle or (
        after.lower in ("that", "with", "without", "where") and sentence[after.i + 1].lower not in ("much", "my")
    )


def _starts_clause(sentence: Sentence, value: Value) -> bool:
    first, after = sentence[value.start], sentence[value.end]
    is_verb = first.pos in ("VERB", "AUX") and first.tag != "VBG" and first.is_common
    misread_verb = first.lower in ("work", "love", "live", "like", "play", "study") and after.pos != "PUNCT"
    return is_verb or misread_verb or after.tag in ("VBZ", "VBP", "VBD", "MD") or value.determiner in ("my", "our")


def read_value(sentence: Sentence, i: int) -> Value | None:
    determiner = ""
    while True:
        word = sentence[i].lower
        if word in words("determiners") or word in ("my", "our", "no"):
            determiner, i = word, i + 1
        elif word in words("measures") and sentence[i + 1].lower == "of":
            determiner, i = "", i + 2
        elif word in ("anything", "everything") and sentence[i + 1].pos in ("ADJ", "NOUN", "PROPN"):
            i += 1
        elif word == "more" and sentence[i + 1].lower == "of":
            i += 2
        elif (
            word in words("adverbs")
            or word in ("own", "many", "first", "certain", "especially")
            or (word == "this" and sentence[i - 1].lemma == "have" and sentence[i + 1].pos == "ADJ")
        ):
            i += 1
        else:
            break
    if not _opens_phrase(sentence[i]):
        return None
    end = _phrase_end(sentence, i)
    head = sentence[end - 1].lower
    if sentence[end].tag == "POS" and head not in words("degrees"):
        if not sentence[i].is_capitalised or sentence[end + 1].pos in _NOMINAL:
            return None  # somebody else's something
        end += 1
    end = _title_end(sentence, i, end)
    head = sentence[end - 1].lower if sentence[end - 1].lower in words("fans") else head
    text = " ".join(part.replace("_", " ") if role_of(part) else part for part in sentence.text(i, end).split())
    return Value(text, head, i, end, determiner, sentence[i].is_capitalised) if end - i <= MAX_WORDS + 1 else None


def _opens_phrase(word: Word) -> bool:
    if word.lower in words("pointers") or word.lower in words("time_words") or not word.text[:1].isalnum():
        return False
    if word.is_stop and word.pos != "NUM":
        return word.lower in _CONTENT_STOP_WORDS or (word.is_capitalised and word.pos == "PROPN")
    return word.pos not in ("PRON", "INTJ", "ADP", "SCONJ") or not word.is_common or word.is_capitalised


def _phrase_end(sentence: Sentence, start: int) -> int:
    end = start + 1
    while _continues(sentence, end):
        end += 1
    while end > start + 1 and sentence[end - 1].pos == "ADJ" and sentence[end - 2].pos != "ADJ":
        last = sentence[end - 1]
        if last.is_capitalised or last.lower in words("colors") | words("diets") or last.lower == "intolerant":
            break
        end -= 1
    return end


def _continues(sentence: Sentence, i: int) -> bool:
    word, before = sentence[i], sentence[i - 1]
    if word.text in ("&", "+", "#"):
        return before.is_capitalised and (sentence[i + 1].is_capitalised or not before.space)
    if word.lower == "only" and sentence[i + 1].pos == "NOUN":
        return before.pos == "ADJ"
    if word.lower in words("time_words") or word.lower in words("adverbs") or not word.text[:1].isalnum():
        return False
    if word.pos == "NUM" and singular(sentence[i + 1].lower) in words("time_units"):
        return False
    if word.is_capitalised:
        return not word.is_stop and singular(word.lower) not in words("time_units")
    if word.is_stop and word.lower not in _CONTENT_STOP_WORDS:
        return False
    between = word.tag in ("VBN", "VBD", "VBG") and before.pos == "ADJ" and sentence[i + 1].pos == "NOUN"
    return word.pos in _NOMINAL or between or (word.dep in ("amod", "compound") and word.head > i)


def _title_end(sentence: Sentence, start: int, end: int) -> int:
    """Takes in "of Bath" and "de Janeiro", and the rest of "Lord of the Rings"."""
    if sentence[end].lower not in ("of", "de", "am", "upon") or sentence[end - 1].lower in ("fan", "member", "fear"):
        return end
    rest = end + 1 + (sentence[end + 1].lower == "the")
    if sentence[rest].pos not in ("NOUN", "PROPN", "ADJ") or sentence[end - 1].pos not in ("NOUN", "PROPN"):
        return end
    longer = _phrase_end(sentence, rest)
    return longer if longer - start <= MAX_WORDS else end
