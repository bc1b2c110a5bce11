"""The trained model, run as ONNX: it marks a passage's words, window by window, and tags the passage as a whole."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

from memory_core.language.models import ExportedModel
from memory_core.language.segments import Segment, Span, segments
from memory_core.language.text import storable
from memory_core.reading.labels import (
    ALIKE,
    LABELS,
    ORDERS,
    PEOPLE,
    STATUSES,
    TAGS,
    TOPICS,
    Excerpt,
    Mark,
    Tagged,
    topics_of,
)

WINDOW, LONE_WINDOW = 160, 64  # tokens of the message
CONTEXT = 32  # tokens of each part of the context; a scene has twice as many
GLIMPSE = 80  # characters of code, or of another's words, that show the model what stands there
MAX_READ = 40_000  # characters of a writer's own sentences; of more, half this at each end
CHARACTERS_PER_TOKEN = 8  # at most, so that no more of a context is tokenised than can be used

# Rare characters that stand for the parts of the input.
SIGNS = {"scene": "§", "before": "«", "reply": "»", "opening": "†", "assistant": "®", "app": "©", "line": "¶"}

SHIPPED_WEIGHTS = Path(__file__).with_name("reader.onnx")

# The model gives each token a distribution for each of these. `place` is outside, at the start of or inside a mark.
HEADS = {"place": 3, "label": len(LABELS), "status": len(STATUSES), "other": 2, "unnamed": 2, "topic": len(TOPICS)}
COLUMNS = {
    name: slice(stop - size, stop) for (name, size), stop in zip(HEADS.items(), accumulate(HEADS.values()), strict=True)
}
OUTSIDE, BEGINS, INSIDE = range(3)
FOR_GOOD = 0.8  # a request that is less surely "never" than this is taken to forget only what has been said
OUT_OF_CONTEXT = 0.85  # the confidence that a mark needs in a window that stands alone
MAX_MARKS = 200  # each is weighed against the others
FAINT = 0.25  # a token this likely to be in a mark is taken into one; the mark's confidence then says the rest

Run: TypeAlias = list[tuple[int, Span]]  # tokens in a row, by their places in the window and in the text

_ALIKE = [[LABELS.index(each) for each in next((own for own in ALIKE if label in own), [label])] for label in LABELS]
# Where words are written apart, a mark takes whole ones.
_LETTER = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]")
_SLIGHT_GAP = regex.compile(r" ?(?:(?!and )[\w']+ ?)?")
_EDGES = ' \t\r\n,.;:!?，。、！？()"“”«»*'


class Window(NamedTuple):
    ids: list[int]
    spans: list[Span | None]  # of each token in the text; None where it can be part of no mark


class Windows:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        vocabulary = tokenizer.get_vocab()
        self._signs = {part: vocabulary[sign] for part, sign in SIGNS.items()}
        self._begin, self._end = vocabulary["<s>"], vocabulary["</s>"]

    def of(self, passage: Excerpt, *, with_opening: bool = True) -> Iterator[Window]:
        """A later window is shown how the message opened and what came just before, or is short and stands alone."""
        voice = [] if passage.voice == "user" else [self._signs[passage.voice]]
        scene = self._context("scene", passage.scene, 2 * CONTEXT)
        turns = self._context("before", passage.before, CONTEXT) + self._context("reply", passage.reply, -CONTEXT)
        opening: list[int] = []
        for ids, spans in self._runs(storable(passage.text), WINDOW if with_opening else LONE_WINDOW):
            lead = [self._begin, *voice, *scene, *turns, self._end]
            yield Window([*lead, *ids, self._end], [*[None] * len(lead), *spans, None])
            opening = opening or ids[:CONTEXT]
            turns = [self._signs["opening"], *opening, self._signs["opening"], *ids[-CONTEXT:]] * with_opening

    def _context(self, part: str, text: str, count: int) -> list[int]:
        """The first so many tokens, or with a negative count the last."""
        if not text.strip():
            return []
        reach = count * CHARACTERS_PER_TOKEN
        ids = self._tokenizer.encode(
            storable(text[:reach] if count > 0 else text[reach:]), add_special_tokens=False
        ).ids
        return [self._signs[part], *(ids[:count] if count > 0 else ids[count:])]

    def _runs(self, text: str, later_size: int) -> Iterator[Window]:
        run, size = Window([], []), WINDOW
        for segment in _within_reach(segments(text)):
            ids, spans = self._tokens(text, segment)
            for at in range(0, len(ids), WINDOW):
                if run.ids and len(run.ids) + len(ids[at : at + WINDOW]) > size:
                    yield run
                    run, size = Window([], []), later_size
                run.ids.extend(ids[at : at + WINDOW])
                run.spans.extend(spans[at : at + WINDOW])
        if run.ids:
            yield run

    def _tokens(self, text: str, segment: Segment) -> Window:
        kind, start, stop = segment
        is_own = kind == "sentence"
        words = text[start : stop if is_own else min(stop, start + GLIMPSE)]
        encoding = self._tokenizer.encode(words.rstrip(), add_special_tokens=False)
        spans = [(start + first, start + last) if is_own else None for first, last in encoding.offsets]
        if "\n" in words[len(words.rstrip()) :] or not is_own:
            return Window([*encoding.ids, self._signs["line"]], [*spans, None])
        return Window(encoding.ids, spans)


def _within_reach(parts: list[Segment]) -> Iterator[Segment]:
    sizes = [part.stop - part.start if part.kind == "sentence" else GLIMPSE for part in parts]
    half, total, before = MAX_READ // 2, sum(sizes), 0
    for part, size in zip(parts, sizes, strict=True):
        head, tail = max(half - before, 0), max(before + size - (total - half), 0)
        if head + tail >= size:
            yield part
        elif part.kind == "sentence":
            ends = (part._replace(stop=part.start + head), part._replace(start=part.stop - tail))
            yield from (end for end in ends if end.start < end.stop)
        before += size


class Tagger:
    """One instance serves any number of threads, and keeps nothing of what it reads."""

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._model = ExportedModel(weights)
        self._windows = Windows(tokenizer_of(weights))
        self.tag(Excerpt("Hello"))  # so that a fault shows now, and no turn waits for the model to load

    def tag(self, passage: Excerpt) -> Tagged:
        marks: list[Mark] = []
        odds = np.zeros(len(TAGS), np.float32)

        def read(windows: Iterable[Window], least: float = 0) -> None:
            for window in (window for window in windows if any(window.spans)):
                tokens, whole = self._model(ids=np.array(window.ids, np.int64))
                marks.extend(mark for mark in marks_in(passage.text, window, tokens) if mark.confidence >= least)
                np.maximum(odds, whole, out=odds)

        read(islice(windows := self._windows.of(passage), 1))
        # An opening that announces another's words must stay in view. Any other only distracts the model.
        if max(odds[TAGS.index("pasted")], odds[TAGS.index("play")]) >= FAINT:
            read(windows)
        else:
            read(islice(self._windows.of(passage, with_opening=False), 1, None), least=OUT_OF_CONTEXT)
        return Tagged(passage, tuple(marks[:MAX_MARKS]), dict(zip(TAGS, odds.tolist(), strict=True)))


def tokenizer_of(weights: Path) -> Tokenizer:
    return Tokenizer.from_file(str(weights.with_suffix(".json")))


@cache
def load_tagger() -> Tagger:
    return Tagger()


def marks_in(text: str, window: Window, tokens: NDArray[np.float32]) -> Iterator[Mark]:
    """From each token's probabilities."""
    runs: list[Run] = []
    for run in _runs(text, window, tokens):
        if runs and _is_one_order(text, tokens, runs[-1], run):
            runs[-1] += run
        else:
            runs.append(run)
    end = 0
    for run in runs:
        start, stop = _trimmed(text, max(end, run[0][1][0]), run[-1][1][1])
        if start < stop:
            yield _mark(start, stop, _mean(tokens, run))
            end = stop


def _is_one_order(text: str, tokens: NDArray[np.float32], first: Run, second: Run) -> bool:
    """An order is many words long, and the model may waver over one or two of them."""
    labels = {LABELS[int(_mean(tokens, run)[COLUMNS["label"]].argmax())] for run in (first, second)}
    return (
        len(labels) == 1 and labels <= {*ORDERS} and bool(_SLIGHT_GAP.fullmatch(text, first[-1][1][1], second[0][1][0]))
    )


def _mean(tokens: NDArray[np.float32], run: Run) -> NDArray[np.float32]:
    """A token counts as far as it is in the mark."""
    rows = tokens[[at for at, _ in run]]
    mean: NDArray[np.float32] = np.average(rows, axis=0, weights=1 - rows[:, OUTSIDE])
    return mean


def _runs(text: str, window: Window, tokens: NDArray[np.float32]) -> Iterator[Run]:
    run: Run = []
    for at, (span, place) in enumerate(zip(window.spans, tokens[:, COLUMNS["place"]].tolist(), strict=True)):
        is_marked = span is not None and 1 - place[OUTSIDE] >= FAINT
        # A lone space before a word is a token of its own, with the span of the word's first letter.
        begins = span and run and place[BEGINS] > place[INSIDE] and span[0] >= run[-1][1][1] and _parts(text, span[0])
        if run and (begins or not is_marked):
            yield run
            run = []
        if span and is_marked:
            run.append((at, span))


def _parts(text: str, position: int) -> bool:
    """Whether a mark may begin or end here."""
    return not (0 < position < len(text) and _LETTER.match(text, position - 1) and _LETTER.match(text, position))


def _trimmed(text: str, start: int, stop: int) -> Span:
    words = text[start:stop]
    start, stop = stop - len(words.lstrip(_EDGES)), start + len(words.rstrip(_EDGES))
    if start >= stop:
        return start, start
    first, last = start, stop
    while not _parts(text, first) and start - first < 20:
        first -= 1
    while not _parts(text, last) and last - stop < 20:
        last += 1
    return first, last


def _mark(start: int, stop: int, mean: NDArray[np.float32]) -> Mark:
    place, labels, statuses, other, unnamed, topics = (mean[column] for column in COLUMNS.values())
    label = LABELS[best := int(labels.argmax())]
    confidence = float((1 - place[OUTSIDE]) * labels[_ALIKE[best]].sum())
    if label == "never" and labels[best] < FOR_GOOD:
        label = "forget"
    if label in ORDERS:
        topic = max(topics_of(label), key=lambda each: topics[TOPICS.index(each)])
        return Mark(label, start, stop, topic=topic, confidence=confidence)
    status, of_another = STATUSES[int(statuses.argmax())], bool(other.argmax())
    # Whose relative somebody is, the parser can say.
    confidence *= float(statuses.max()) * (1 if label in PEOPLE else float(other.max()))
    return Mark(label, start, stop, status, of_another, bool(unnamed.argmax()), "", confidence)
