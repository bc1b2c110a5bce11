"""A message that is nothing but "X, not Y": it puts a value right without saying of what."""

import re

from memory_core.graph.claims import Claim, Mention, Statement
from memory_core.graph.extraction.parser import Parser
from memory_core.graph.replacements import AMENDS
from memory_core.graph.words import words

MAX_LENGTH = 150

_CUE = (
    r"(?P<cue>(?:(?:no|nope|sorry|oops|wait|actually|typo|(?:quick |small )?correction|my (?:mistake|bad)|i meant?|"
    r"i said|make that|that should be|that'?s wrong)\b[,.:! -]{1,3}){0,4})(?:(?:oh|btw|by the way),? )?"
)
_IT_IS = r"(?:(?:it|that)(?:'?s| is| was| should be) (?:actually |spel(?:led|t) )?)?"
_VALUE = r"(?!not\b)[\w'-]{1,30}(?: (?!(?:not|but|it'?s|btw|sorry)\b)[\w'-]{1,30}){0,2}"
_END = r"(?:,? (?:sorry|btw|by the way))?[.! ]{0,3}"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_CUE}{_IT_IS}(?P<right>{_VALUE})(?:,| [-–—]| and)? not (?P<wrong>{_VALUE}){_END}",
        rf"{_CUE}{_IT_IS}not (?P<wrong>{_VALUE})(?:[,;]| [-–—]|,? but) {_IT_IS}(?P<right>{_VALUE}){_END}",
    )
]
_OF_THE_USER = r"\byou(?:'re)? (?!(?:can|could|should|may|might|will|would|want|need|asked)\b)(?:\w+ ){0,4}"
_NO_VALUE = re.compile(
    r"\b(?:i|my|me|we|you|your|he|she|it|they|is|are|was|do|does|but|and|or|ugh+|h+m+|u+[hm]+|argh|nah|eh|anything|"
    r"anywhere|anyone|somewhere|maybe|definitely|absolutely|certainly|why|else|other)\b",
    re.IGNORECASE,
)


def contrast(text: str) -> tuple[str, str, bool] | None:
    """The right value, the wrong one, and whether a word such as "sorry" marks it as a correction."""
    if len(text) > MAX_LENGTH or "not " not in text.lower():
        return None
    text = text.strip().replace("’", "'")
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None or not (_is_value(match["right"]) and _is_value(match["wrong"])):
        return None
    right, wrong = match["right"], match["wrong"]
    if match.start("right") == 0 and wrong.islower() and right[1:].islower():
        right = right.lower()  # its capital only opened the sentence
    is_alike = _shape(right) == _shape(wrong) and (right.istitle() or len(right.split()) <= len(wrong.split()) + 1)
    return (right, wrong, bool(match["cue"])) if is_alike and right.casefold() != wrong.casefold() else None


def correcting_memory(turn: Statement, speaker: Mention, parser: Parser) -> list[Claim]:
    """The graph finds the fact. The second claim keeps the wrong value retired if the right one is forgotten."""
    found = contrast(turn.text)
    if found is None or not _is_about_memory(turn, *found[1:]) or _is_command(found[0], parser):
        return []
    right, wrong, _ = found
    return [
        Claim(speaker, AMENDS, right, correction=True, slot=wrong, if_known=True),
        Claim(speaker, AMENDS, wrong, time="mistaken", correction=True, if_known=True),
    ]


def _is_about_memory(turn: Statement, wrong: str, has_cue: bool) -> bool:
    """Within a chat, "Rust, not Go" is as likely to be about the task at hand."""
    naming = [earlier for earlier in turn.context if wrong.casefold() in earlier.text.casefold()]
    if not naming:
        return has_cue or not turn.context
    told = rf"{_OF_THE_USER}{re.escape(wrong)}\b"
    only_the_reply = naming == [turn.context[-1]] and naming[0].role == "assistant"
    return only_the_reply and bool(re.search(rf"{told}[^.!?]{{0,200}}(?:[.!]|$)", naming[0].text, re.IGNORECASE))


def _is_command(value: str, parser: Parser) -> bool:
    """As in "Order tea, not coffee"."""
    return " " in value and "verb" in parser.parse([value.lower()])[0][0].kinds


def _is_value(text: str) -> bool:
    first = text.partition(" ")[0].lower()
    is_listed = any(first in words(name) for name in ("not_names", "adverbs", "time_words", "pointers", "determiners"))
    return not _NO_VALUE.search(text) and (not is_listed or (first in ("new", "the") and text.istitle()))


def _shape(value: str) -> str:
    last = value.rpartition(" ")[2]
    return "number" if value[0].isdigit() else "name" if value[0].isupper() and not last.islower() else "word"
