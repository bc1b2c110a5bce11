"""Small facts about text: what it costs, where it breaks, and whether it can be stored."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise

from memory_core.language.segments import Span, clause_spans, code_spans, cut, sentence_spans

CHARS_PER_TOKEN = 4
PASSAGE_COST = 320  # the most that a passage costs, but for a closing scrap
SCRAP_COST = 60  # less than this is a heading or a lead-in, which stays with what follows

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_PARAGRAPH_END = re.compile(r"\n(?:[ \t\r]*+\n)+")
_ITEM_END = re.compile(r"\n(?=\S)")  # an indented line belongs to the item above it
_LINE_END = re.compile(r"\n")
_WORD_END = re.compile(r"\s+")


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
    """Cuts a long text where its structure says, into spans that cover it without gaps. Code stands by itself."""
    if cost(text) <= PASSAGE_COST:
        return [(0, len(text))]
    edges = sorted({0, len(text), *(edge for span in code_spans(text) for edge in span)})
    spans = _passages(text, pairwise(edges), 0)
    # A closing pleasantry is never a passage by itself.
    return [*spans[:-2], (spans[-2][0], len(text))] if cost(text[spans[-1][0] :]) < SCRAP_COST else spans


def _passages(text: str, parts: Iterable[Span], depth: int) -> list[Span]:
    """Parts that fit are joined while they do. One that does not is cut at its next finer joints."""
    spans: list[Span] = []
    is_open = False
    for start, stop in _with_lead_ins(text, parts):
        if is_open and cost(text[spans[-1][0] : stop]) <= PASSAGE_COST:
            start = spans.pop()[0]
        fits = cost(text[start:stop]) <= PASSAGE_COST
        spans += [(start, stop)] if fits else _passages(text, _JOINTS[depth](text, start, stop), depth + 1)
        is_open = fits and depth > 0
    return spans


def _with_lead_ins(text: str, parts: Iterable[Span]) -> Iterator[Span]:
    scrap: Span | None = None
    for start, stop in parts:
        scrap = (scrap[0] if scrap else start), stop
        if cost(text[slice(*scrap)]) >= SCRAP_COST:
            yield scrap
            scrap = None
    if scrap:
        yield scrap


def _slices(_: str, start: int, stop: int) -> Iterator[Span]:
    return pairwise([*range(start, stop, PASSAGE_COST // 8), stop])  # no character costs more than 6


_JOINTS: tuple[Callable[[str, int, int], Iterator[Span]], ...] = (
    *(partial(cut, joint) for joint in (_PARAGRAPH_END, _ITEM_END, _LINE_END)),
    sentence_spans,
    clause_spans,
    partial(cut, _WORD_END),
    _slices,
)
