"""Small facts about text: what it costs, where it breaks, and whether it can be stored."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from memory_core.language.segments import Span, segments

CHARS_PER_TOKEN = 4
WHOLE_UP_TO = 640  # a message of this cost is one passage
PASSAGE_COST = 420  # and a longer one is cut into passages of about this

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """NULs and lone surrogates, which JSON can carry and a database cannot, become U+FFFD."""
    return _UNSTORABLE.sub("\ufffd", text)


def cost(text: str) -> int:
    """Length in quarter tokens. ASCII counts one a character; scripts that tokenizers split finely count more."""
    if text.isascii():
        return len(text)
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(text) + (3 * extra_bytes + 1) // 2


def one_line(text: str) -> str:
    return " ".join(text.split())


def passage_spans(text: str) -> list[Span]:
    """Cuts a long text between its segments, into spans that cover it without gaps."""
    if cost(text) <= WHOLE_UP_TO:
        return [(0, len(text))]
    spans: list[Span] = []
    room = 0
    for segment in segments(text):
        for start, stop in _pieces(text, segment.start, segment.stop):
            size = cost(text[start:stop])
            if size <= room:
                spans[-1] = (spans[-1][0], stop)
                room -= size
            else:
                spans.append((start, stop))
                room = PASSAGE_COST - size
    return spans


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """A segment that is itself too long is cut at line breaks or spaces, where it has any."""
    while start < end:
        length = _fitting(text[start : min(end, start + PASSAGE_COST)])
        if start + length < end:
            piece = text[start : start + length]
            length = piece.rfind("\n", length // 2) + 1 or piece.rfind(" ", length // 2) + 1 or length
        yield start, start + length
        start += length


def _fitting(text: str) -> int:
    """The length of the longest beginning that fits in a passage."""
    if cost(text) <= PASSAGE_COST:
        return len(text)
    return bisect_right(range(1, len(text) + 1), PASSAGE_COST, key=lambda length: cost(text[:length]))
