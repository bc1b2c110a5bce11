"""How secrets are known: by their look, by the name that they are given, or as numbers that identify a person.

Every pattern is anchored and bounded, so the time taken grows with the length of the text and no faster.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import regex as re

from memory_core.language.segments import Span

MARK = "[REDACTED]"
LONG_TEXT = 50_000
WORDY = 0.7  # of a name in code, at least this share is words
# Cues that stand for a run which is too long for a word, and for three and nine digits in a row.
LONG_WORD, DIGITS, MANY_DIGITS = "<word>", "<digits>", "<many-digits>"

Match: TypeAlias = re.Match[str]

_STAND_IN = re.compile(
    r"""\[REDACTED | \$[{(] | \$[A-Z_][A-Z_\d]*$ | \$(?:env:)?[A-Za-z_]+$ | %\w+%$ | %\(?\w*\)?s$ | \#?\{ | \\\(
    | <[A-Za-z_ -]*>?$ | <% | \[[\w -]+\]+$ | [:@][a-z_]+$ | ![A-Za-z]+$
    | [*•.…xX_-]+$ | [\w-]{0,12}(?:\.\.\.|…|\*{3}|x{5})
    | (?i:(?:your|insert|enter|replace|example|placeholder|dummy)[a-z_\ -]*|[a-z_\ -]+[_\ -]here)$""",
    re.VERBOSE,
)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_PRONOUNCEABLE = re.compile(
    r"(?i)(?=...)(?!.*(?:(?!.str)[^aeiouy]{4}|q[^u]|[jvz][^aeiouyhn]))[a-z]*[aeiouy][a-z]*|by|id|to|of|is|\d{4,6}"
)
_UNBROKEN = re.compile(r"[A-Za-z\d]{7,}")
_JOINED_WORDS = re.compile(r"[~./]*(?:[a-z]+\d{0,4}|\d{1,4})(?:[_./-]+(?:[a-z]+\d{0,4}|\d{1,4}))+/?", re.IGNORECASE)


class Shape:
    """The pattern's last matched group, or else all of it, is the secret, if `confirm` agrees.

    Patterns are slow beside a search for a string, so one is tried only on a text that has one of its `cues`.
    """

    def __init__(self, cues: str, pattern: str, confirm: Callable[[Match], object] = lambda _: True) -> None:
        self.cues = cues.split()
        self._pattern = re.compile(pattern, re.VERBOSE)
        self._confirm = confirm

    def find(self, text: str) -> Iterator[Span]:
        for match in self.matches(text):
            yield match.span(match.lastindex or 0)

    def matches(self, text: str) -> Iterator[Match]:
        position = 0
        # A long search lets go of the GIL, or every other request would wait for it.
        while match := self._pattern.search(text, position, concurrent=len(text) - position > LONG_TEXT):
            position = match.end()
            if self._confirm(match):
                yield match
            elif (start := match.start(match.lastindex or 0)) > match.start():
                position = start  # what is no secret may be the label of one, as in "API key token: ..."


def value_of(match: Match) -> str:
    return match[match.lastindex or 0]


def before(match: Match, length: int) -> str:
    return match.string[max(0, match.start() - length) : match.start()]


def after(match: Match, length: int) -> str:
    return match.string[match.end() : match.end() + length]


def around(match: Match, length: int) -> str:
    return f"{before(match, length)} {after(match, length)}"


def stands_in(value: str) -> bool:
    """Whether it only stands for a secret, as a variable or a placeholder does."""
    return bool(_STAND_IN.match(value))


def looks_generated(value: str) -> bool:
    """Letters mixed with digits or symbols, or a long run of mixed case, as no word is."""
    has_letters = any(character.isalpha() for character in value)
    return has_letters and (bool(re.search(r"[\d!#$%&*+@^]|=$", value.rstrip("!"))) or looks_random(value))


def looks_random(value: str) -> bool:
    """Drawn by a machine. A name in code, however long, falls into words, which can be pronounced."""
    drawn = "".join(_UNBROKEN.findall(value[:400]))
    if len(drawn) < max(12, len(value[:400]) / 2) or drawn.isdigit() or len(set(drawn)) < 6:
        return False
    in_words = sum(len(piece) for piece in _PIECE.findall(drawn) if _PRONOUNCEABLE.fullmatch(piece))
    return in_words < WORDY * len(drawn) or bool(re.fullmatch(r"[\da-fA-F]+", drawn))


def looks_chosen(value: str) -> bool:
    """Like a password or a key even under a doubtful label, and unlike a name, a path or an address."""
    if len(value) < 8 or " " in value or "://" in value or stands_in(value):
        return False
    is_name = _JOINED_WORDS.fullmatch(value) or re.fullmatch(r"[\w.+-]+@[\w-]+\.[\w.]+", value)
    return not is_name and looks_generated(value)
