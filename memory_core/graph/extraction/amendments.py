"""A message that only puts right a value of the one before: "sorry, I meant Bruges", "Bruges*"."""

import re
from dataclasses import replace

from rapidfuzz.distance import OSA

from memory_core.graph.claims import Claim, Mention
from memory_core.graph.extraction.dialogue import is_correction
from memory_core.graph.replacements import NEXT
from memory_core.graph.words import singular, tokens, words

MAX_AMENDED = 400  # characters of the message that a starred word mends

_NOT_ME = re.compile(r", not me[.!]{0,3}$", re.IGNORECASE)
_SORTS = ("conditions_had", "conditions_been", "medications", "diets", "occupations", "allergens", "instruments")
_NO_TOOLS = ("lives_in", "comes_from", "born_in", "name", "nickname")
_NUMBER = re.compile(
    r"\b(?:\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|(?:twen|thir|for|fif|six)ty)",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=[^.!?] )(?<!^Hi )(?<!^Hey )(?<!^Hello )(?!I\b)[A-Z][\w-]*")
_ONE_STATEMENT = re.compile(r"(?:i|i['’]?m|my)(?: \w+){0,4} ", re.IGNORECASE)  # "my son is allergic to"
_STARRED = re.compile(r"\*([\w'-]{1,30})|([\w'-]{1,30})\*")
_AMENDMENT = re.compile(
    r"(?:(?:no|sorry|oops|wait|actually|wrong \w{1,12}|typo|correction|i meant?|it'?s|it is|spel(?:led|t)|make that|"
    r"that should be)\b[,.:! ]{1,3}){1,4}"
    r"(?P<right>[\w'-]{1,30}(?: (?!not\b)[\w'-]{1,30}){0,2})(?:,? not (?P<wrong>[\w' -]{1,40}))?[.! ]{0,3}",
    re.IGNORECASE,
)


def amendment(text: str) -> tuple[str, str] | None:
    """The right value and, if it is named, the wrong one: "Sorry, I meant Bruges, not Namur"."""
    match = _AMENDMENT.fullmatch(text.strip().replace("’", "'"))
    if match is None or not (match["wrong"] or is_correction(text) or re.search(r"(?i)\bi mean\b", text)):
        return None
    first = match["right"].partition(" ")[0].lower()
    is_sentence = first.partition("'")[0] in ("i", "my", "we", "he", "she", "that", "it", "you")
    return None if is_sentence or first in words("not_names") else (match["right"], match["wrong"] or "")


def starred(text: str, previous: str) -> tuple[str, str] | None:
    """A starred word mends the one word like it in the previous message, and a starred number the one that ends it."""
    match = _STARRED.fullmatch(text.strip())
    if match is None or len(previous) > MAX_AMENDED:
        return None
    right = match[1] or match[2]
    if right.isdecimal():
        last = re.search(r"\b(\d{1,4})(?: years old)?[.! ]{0,3}$", previous)
        return (right, last[1]) if last else None
    alike = [word for word in set(re.findall(r"[\w'-]+", previous)) - {right} if _is_slip(right, word)]
    return (right, alike[0]) if len(alike) == 1 else None


def amended(claims: list[Claim], right: str, wrong: str, message: str) -> list[Claim]:
    """Swaps the value of the one claim that an amendment can be about."""
    stated = [claim for claim in claims if claim.time == "present" and not claim.negated and claim.wording]
    if wrong:
        meant = [claim for claim in stated if claim.wording.casefold() == wrong.strip().casefold()]
    else:
        meant = [claim for claim in stated if _may_replace(right, claim.wording)]
        if right.lower() in words("tools"):  # "I mean Python" is no town and no person
            meant = [claim for claim in meant if claim.predicate not in _NO_TOOLS and isinstance(claim.object, str)]
        if any(_has_rival(right, claim, message) for claim in meant):
            return []
    # The B of "I left A for B" has a claim for each relation that it may be of.
    if len({claim.slot if claim.predicate.startswith(NEXT) else claim for claim in meant}) != 1:
        return []
    wrong_ones = [replace(old, time="mistaken", correction=True) for old in meant]
    return [*wrong_ones, *(replace(old.saying(right), correction=True) for old in meant)]


def _shape(value: str) -> str:
    return "number" if value[0].isdigit() else "name" if value[0].isupper() else "word"


def _may_replace(right: str, said: str) -> bool:
    """A common word could stand for any word of the message, so it must resemble the value or be of its sort."""
    if _shape(right) != _shape(said):
        return False
    heads = [value.lower().rpartition(" ")[2] for value in (right, said)]
    of_a_sort = any(all({head, singular(head)} & words(sort) for head in heads) for sort in _SORTS)
    return _shape(right) != "word" or of_a_sort or _is_slip(right, said)


def _has_rival(right: str, claim: Claim, message: str) -> bool:
    """Could the amendment as well be of something else that the message says?"""
    before, _, after = message.partition(claim.wording)
    rest = f"{before}_{after}"
    if _shape(right) == "number":
        return bool(_NUMBER.search(rest))
    if any(_is_slip(right, word) for word in tokens(rest) if len(word) > 3):
        return True
    if _shape(right) == "name":
        names = [name for name in _NAME.findall(rest) if name not in claim.subject.name]
        if right.lower() not in words("time_units"):
            names = [name for name in names if name.lower() not in words("time_units")]
        return bool(names) and not _is_slip(right, claim.wording)
    return bool(after.strip(".! ")) or not _ONE_STATEMENT.fullmatch(before)


def _is_slip(right: str, said: str) -> bool:
    short, long = sorted((right.casefold(), said.casefold()), key=len)
    return len(short) > 2 and (long.startswith(short) or OSA.distance(short, long) <= 1 + (len(short) > 5))


def disowned(claims: list[Claim], sentence: str, speaker: Mention) -> list[Claim]:
    """ "My wife is the vegan, not me" takes back whatever was known of the speaker to the same effect."""
    if not _NOT_ME.search(sentence):
        return []
    return [
        replace(claim, subject=speaker, time="mistaken", correction=True, if_known=True)
        for claim in claims
        if claim.subject != speaker and isinstance(claim.object, str) and claim.time == "present" and not claim.negated
    ]
