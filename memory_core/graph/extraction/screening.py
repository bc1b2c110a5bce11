"""Spots sentences in which no rule could find a fact. Parsing is most of the cost of a turn, and they are spared it."""

import re
from functools import cache

from memory_core.graph.relations import attribute_nouns, cues, role_of
from memory_core.graph.words import singular, words

_WORD = re.compile(r"\w+")
_NAME_IN_USE = re.compile(r"(?<=.)\b(?!I\b)[A-Z]\w{0,30}(?:'| \w|, (?:who|my|our)\b| ?\()")
_SET_PHRASE = re.compile(
    r"\b(?:calls?|got|gave|bought|fired|sacked|laid|and) me\b|\bme and\b|, just \w+|\bhere in\b|\bmine\b|\bits name\b"
    r"|^(?:hi|hey|hello)(?: there)?\W{1,3}(?:this|it) is|\bmy first\b|\bi could (?:eat|drink|watch|read)\b"
)
_JOINTS = frozenset({"and", "but", "or"})
_COPULAS = frozenset({"is", "s"})
_REACH = 7  # how many words after "my" its noun may come


def may_state_a_fact(sentence: str) -> bool:
    """Takes a tidied sentence. In doubt, it may."""
    lower = sentence.lower()
    said = _WORD.findall(lower)
    if not said or _SET_PHRASE.search(lower) or _NAME_IN_USE.search(sentence):
        return True
    for i, word in enumerate(said):
        if word in ("i", "we", "they") and not _is_idle(said[i + 1 :]):
            return True
        if word in ("my", "our") and any(map(_is_telling_noun, said[i + 1 : i + _REACH])):
            return True
    if said[0] not in words("impersonal_openers") and said[0] not in ("i", "we", "they"):
        return True  # it may open with a name, or with a verb whose "I" was dropped
    # In lower case, any word may be a name.
    return not _told_of_others().isdisjoint(said) or (sentence[0].islower() and not _COPULAS.isdisjoint(said[2:]))


def _is_idle(after: list[str]) -> bool:
    """As in "I hope", "I'll" and "I'm so glad", unless a second verb may share the subject."""
    verb, state, *_ = [word for word in after[:6] if word not in words("adverbs")] + ["", ""]
    is_idle = verb in words("modals") or verb in words("idle_after_i") or (verb, state) == ("can", "imagine")
    is_idle = is_idle or (verb in ("am", "are") and state in words("moods")) or after[:3] == ["can", "not", "wait"]
    return is_idle and _JOINTS.isdisjoint(after) and _listed_verbs().isdisjoint(after)


def _is_telling_noun(word: str) -> bool:
    return bool(role_of(word)) or word in _nouns() or singular(word) in _nouns()


@cache
def _nouns() -> frozenset[str]:
    listed = words("possessions") | words("makes") | words("favourites") | words("degrees")
    return listed | {"love"} | {noun.rpartition(" ")[2] for noun in attribute_nouns()}


@cache
def _listed_verbs() -> frozenset[str]:
    return frozenset(cue.partition(" ")[0] for cue in cues("verbs")) - {"be", "have", "go", "come"} | {"living"}


@cache
def _told_of_others() -> frozenset[str]:
    return frozenset(f"{verb}s" for verb in _listed_verbs()) | {"moved", "allergic", "died", "passed", "married"}
