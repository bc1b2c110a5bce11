"""How secrets are known: by their look, by the name that they are given, or as numbers that identify a person.

Every pattern is anchored and bounded, so the time taken grows with the length of the text and no faster.
"""

import re
from string import ascii_letters, ascii_uppercase, digits

from memory_core.language.secrets import labels, looks, numbers
from memory_core.language.secrets.labels import ANSWER, asks_for_one
from memory_core.language.secrets.shape import DIGITS, LONG_WORD, MANY_DIGITS, MARK, Shape, looks_generated

__all__ = ["ANSWER", "MARK", "SHAPES", "Shape", "asks_for_one", "looks_generated", "shapes_for"]

SHAPES = (*looks.SURE, *labels.SHAPES, *numbers.SHAPES, *looks.LIKELY)

_CUES = {cue for shape in SHAPES for cue in shape.cues} - {LONG_WORD, DIGITS, MANY_DIGITS}
_AS_RUN = bytes.maketrans(_run := f"{ascii_letters}{digits}_+/~-".encode(), b"w" * len(_run))
_AS_DIGIT = bytes.maketrans(digits.encode(), b"0" * len(digits))
_BETWEEN_DIGITS = f" .-\u00a0{ascii_uppercase}".encode()
_LONG_RUN = re.compile(b"w" * 16 + b"w*")
_JOINED_WORDS = re.compile(rb"(?:[A-Z]?[a-z]{2,15}+(?![a-z])|[_/-])++")


def shapes_for(text: str) -> list[Shape]:
    """Those that this text could hold. Every message meets this, and most hold none."""
    raw = text.encode()
    found = set(filter(text.lower().__contains__, _CUES))
    if not all(_JOINED_WORDS.fullmatch(raw, *run.span()) for run in _LONG_RUN.finditer(raw.translate(_AS_RUN))):
        found.add(LONG_WORD)
    numbers = raw.translate(_AS_DIGIT, delete=_BETWEEN_DIGITS)
    found.update(cue for cue, run in ((DIGITS, b"0" * 3), (MANY_DIGITS, b"0" * 9)) if run in numbers)
    return [shape for shape in SHAPES if not found.isdisjoint(shape.cues)]
