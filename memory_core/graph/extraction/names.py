"""Tells names from other words, with or without capitals."""

from memory_core.graph.extraction.parser import Sentence, Word
from memory_core.graph.relations import role_of
from memory_core.graph.words import words

MAX_WORDS = 4
_TITLES = frozenset({"dr", "dr.", "mr", "mr.", "mrs", "mrs.", "ms", "ms."})
_NAME_PARTICLES = frozenset({"van", "von", "de", "da", "del", "der", "bin", "al"})


def read_names(sentence: Sentence, i: int, announced: bool, several: bool = False) -> tuple[list[str], int]:
    names: list[str] = []
    end = i
    while (stop := name_end(sentence, i, announced)) > i:
        names.append(sentence.text(i, stop))
        end = i = stop
        while several and sentence[i].lower in (",", "and", "&"):
            i += 1
        if i == end:
            break
    return names, end


def name_end(sentence: Sentence, start: int, announced: bool = False) -> int:
    """Where the name that begins at `start` ends; `start` if none does. `announced` is for one after "called"."""
    first = start + (sentence[start].lower in _TITLES)
    if not _opens_name(sentence, first, announced):
        return start
    end = first + 1
    while end < first + MAX_WORDS and _continues_name(sentence, end, sentence[first].is_capitalised):
        end += 1
    return end


def _opens_name(sentence: Sentence, i: int, announced: bool) -> bool:
    word, after = sentence[i], sentence[i + 1]
    if announced and after.pos in ("PUNCT", "") and word.lower in words("names_that_are_words"):
        return True
    telling_capital = word.is_capitalised and i > 0
    if not may_be_name(word) or (word.is_stop and not telling_capital and after.tag != "POS"):
        return False
    if word.is_capitalised:
        return telling_capital or word.pos == "PROPN" or not word.is_common or after.lower in ("is", "'s")
    if _only_describes(sentence, i):
        return False
    return (announced and word.tag not in ("VBG", "RB", "IN", "CD")) or _is_lower_case_name(sentence, i)


def _only_describes(sentence: Sentence, i: int) -> bool:
    """As in "my name is hard to spell"."""
    word, after = sentence[i], sentence[i + 1]
    ends_phrase = after.pos in ("CCONJ", "PRON", "AUX") or (
        after.pos in ("PUNCT", "") and sentence[i - 1].lower != "is"
    )
    return bool(word.kinds & {"adj", "adv"}) and not ends_phrase


def _is_lower_case_name(sentence: Sentence, i: int) -> bool:
    """Without a capital, it takes the tagger's word, or a likely word in a likely place."""
    word, after = sentence[i], sentence[i + 1]
    if word.pos == "PROPN":
        return True
    introduced = sentence[i - 2].lower == "i" and after.pos in ("PUNCT", "CCONJ", "")
    after_role = bool(role_of(sentence[i - 1].lower)) and word.lower not in words("goods")
    apposed = after_role and after.pos in ("VERB", "AUX", "PUNCT", "")
    if apposed and word.kinds == {"adj"} and word.dep == "nsubj":
        return True
    return word.is_namelike and not word.lower.endswith(("ed", "ing")) and (introduced or apposed or not word.is_common)


def _continues_name(sentence: Sentence, i: int, capitalised: bool) -> bool:
    word = sentence[i]
    if capitalised:
        particle = word.lower in _NAME_PARTICLES and sentence[i + 1].is_capitalised
        return particle or (word.is_capitalised and may_be_name(word) and not word.is_stop)
    return word.pos == "PROPN" and not word.is_common and may_be_name(word)


def may_be_name(word: Word) -> bool:
    listed = word.lower in words("not_names") or word.lower in words("time_words") or word.lower in words("adverbs")
    closed = word.tag in ("PRP", "PRP$", "DT", "WP", "WDT", "WRB", "EX", "IN", "CC", "POS")
    return word.text[:1].isalpha() and not listed and not closed and not role_of(word.lower)
