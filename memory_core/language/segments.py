"""The segmenter: it knows what a sentence, a code block or a mail looks like, and not what any of them means."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import Literal, NamedTuple, TypeAlias

from markdown_it import MarkdownIt

from memory_core.language.text import cost

Span: TypeAlias = tuple[int, int]
Kind: TypeAlias = Literal["sentence", "code", "quote", "mail", "log"]

MAIL_HEADERS = 2  # so many in a row begin a mail; one alone may be a person's own "Subject: holidays"

# Markdown's own quotes run on into the next line, where people put their answer, and nesting them is slow.
_MARKDOWN = MarkdownIt("commonmark").disable(["inline", "html_block", "reference", "lheading", "blockquote"])
_MAY_BE_CODE = re.compile(r"```|~~~|^(?: {4}|\t)", re.MULTILINE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SENTENCE_END = re.compile(r"[.!?…](?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!\bMrs\.)[\"'”’)]{0,2}\s+|[。！？]|\n\s*")
_CLAUSE_END = re.compile(r"[,;:]\s+|\s[-–—]\s+|[，；、]")
_MAIL_BANNER = re.compile(
    r"\s*(?:-{2,} ?\w[\w ]{4,40} ?-{5,}|-{5,} ?\w[\w ]{4,40} ?-{2,}|Begin forwarded message:|On .{6,120} wrote:)\s*$"
)
_MAIL_HEADER = re.compile(
    r"\s*\**(?:from|to|cc|subject|sent|date|von|an|betreff|gesendet|de|à|para|objet|envoyé|asunto)\** ?:\**\s", re.I
)
_ADDRESS_OR_SUBJECT = re.compile(r"@|^\W*(?:subject|betreff|objet|asunto)\b", re.IGNORECASE)
_LOG_LINE = re.compile(
    r"\s*(?P<time>\[?[\d/., -]{0,14}\d:\d\d[\d: APMapm]{0,7}\]?[ -]{1,3})?(?P<name>\w[\w .'-]{0,24}): "
)

PASSAGE_COST = 320  # the most that a passage costs, but for a closing scrap
SCRAP_COST = 60  # less than this is a heading or a lead-in, which stays with what follows
_PARAGRAPH_END = re.compile(r"\n(?:[ \t\r]*+\n)+")
_ITEM_END = re.compile(r"\n(?=\S)")  # an indented line belongs to the item above it
_LINE_END = re.compile(r"\n")
_WORD_END = re.compile(r"\s+")


class Segment(NamedTuple):
    kind: Kind
    start: int
    stop: int


def segments(text: str) -> list[Segment]:
    """Covers the text without gaps. Only a `sentence` can be the writer's own words."""
    lines = _LINE.findall(text)
    kinds: list[Kind] = ["sentence"] * len(lines)
    for kind, first, last in (*_code(text), *_quotes(lines), *_logs(lines), *_mail(lines)):
        kinds[first:last] = [kind if was == "sentence" else was for was in kinds[first:last]]
    found: list[Segment] = []
    offsets = [0, *accumulate(map(len, lines))]
    for kind, run in groupby(range(len(lines)), key=kinds.__getitem__):
        numbers = list(run)
        whole = offsets[numbers[0]], offsets[numbers[-1] + 1]
        found += (Segment(kind, *span) for span in (sentence_spans(text, *whole) if kind == "sentence" else [whole]))
    return found


def sentence_spans(text: str, start: int = 0, stop: int | None = None) -> Iterator[Span]:
    """Spans that cover the text without gaps."""
    return cut(_SENTENCE_END, text, start, len(text) if stop is None else stop)


def clause_spans(text: str, start: int, stop: int) -> Iterator[Span]:
    return cut(_CLAUSE_END, text, start, stop)


def code_spans(text: str) -> list[Span]:
    return _spans_of(text, [(first, last) for _, first, last in _code(text)])


def layout_spans(text: str, start: int, stop: int, reach: int) -> list[Span]:
    """The lists, tables and code blocks that touch this part of a text, as far as `reach` on either side."""
    near = 0 if start <= 4 * reach else text.rfind("\n", 0, start - reach) + 1  # from the top, fences pair up rightly
    text = text[near : stop + reach]
    blocks = (token.map for token in _MARKDOWN.parse(text) if token.level == 0 and token.map)
    spans = ((near + begin, near + end) for begin, end in _spans_of(text, [(first, last) for first, last in blocks]))
    return [(begin, end) for begin, end in spans if begin < stop - 1 and start + 1 < end]


def spaced_sentences(text: str) -> list[str]:
    """Each with the space after it, so that together they are the text."""
    return [text[start:stop] for start, stop in sentence_spans(text)]


def sentences(text: str) -> list[str]:
    return [sentence for start, stop in sentence_spans(text) if (sentence := text[start:stop].strip())]


def cut(boundary: re.Pattern[str], text: str, start: int, stop: int) -> Iterator[Span]:
    for end in boundary.finditer(text, start, stop):
        yield start, end.end()
        start = end.end()
    if start < stop:
        yield start, stop


def _spans_of(text: str, lines: Sequence[tuple[int, int]]) -> list[Span]:
    offsets = [0, *accumulate(map(len, _LINE.findall(text) if lines else ()))]
    return [(offsets[first], offsets[min(last, len(offsets) - 1)]) for first, last in lines]


def _code(text: str) -> Iterator[tuple[Kind, int, int]]:
    if "\n" not in text:
        text = text.lstrip()  # a line by itself that begins with spaces is no code
    for token in _MARKDOWN.parse(text) if _MAY_BE_CODE.search(text) else ():
        if token.type in ("fence", "code_block") and token.map:
            yield "code", token.map[0], token.map[1]


def _quotes(lines: Sequence[str]) -> Iterator[tuple[Kind, int, int]]:
    return (("quote", at, at + 1) for at, line in enumerate(lines) if line.lstrip(" ").startswith(">"))


def _mail(lines: Sequence[str]) -> Iterator[tuple[Kind, int, int]]:
    """Nothing marks where a pasted mail ends, so it takes the rest of the message."""
    for at, line in enumerate(lines):
        if _MAIL_HEADER.match(line):
            headers = [each for each in lines[at : at + 2 * MAIL_HEADERS] if _MAIL_HEADER.match(each)]
            begins = len(headers) >= MAIL_HEADERS and any(map(_ADDRESS_OR_SUBJECT.search, headers))
        else:
            begins = len(line) < 200 and bool(_MAIL_BANNER.match(line))
        if begins:
            yield "mail", at, len(lines)
            return


def _logs(lines: Sequence[str]) -> Iterator[tuple[Kind, int, int]]:
    """Lines that open with a time and a name, or with names that take turns. A form's labels come once each."""
    spoken = {at: found for at, line in enumerate(lines) if (found := _LOG_LINE.match(line))}
    names = Counter(found["name"] for found in spoken.values())
    is_dialogue = len(names) > 1 and max(names.values()) > 1
    return (("log", at, at + 1) for at, found in spoken.items() if is_dialogue or (found["time"] and len(spoken) > 1))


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
