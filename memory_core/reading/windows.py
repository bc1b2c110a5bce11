"""Cuts a passage into what the model takes: windows of whole sentences, each behind the passage's context."""

from collections.abc import Iterator
from typing import NamedTuple

from tokenizers import Tokenizer

from memory_core.language.segments import Segment, Span, segments
from memory_core.language.text import storable
from memory_core.reading.labels import Passage

WINDOW, LONE_WINDOW = 160, 64  # tokens of the message
CONTEXT = 32  # tokens of each part of the context; a scene has twice as many
GLIMPSE = 80  # characters of code, or of another's words, that show the model what stands there
MAX_READ = 40_000  # characters of a writer's own sentences; of more, half this at each end
CHARACTERS_PER_TOKEN = 8  # at most, so that no more of a context is tokenised than can be used

# Rare characters that stand for the parts of the input.
SIGNS = {"scene": "§", "before": "«", "reply": "»", "opening": "†", "assistant": "®", "app": "©", "line": "¶"}


class Window(NamedTuple):
    ids: list[int]
    spans: list[Span | None]  # of each token in the text; None where it can be part of no mark


class Windows:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        vocabulary = tokenizer.get_vocab()
        self._signs = {part: vocabulary[sign] for part, sign in SIGNS.items()}
        self._begin, self._end = vocabulary["<s>"], vocabulary["</s>"]

    def of(self, passage: Passage, *, with_opening: bool = True) -> Iterator[Window]:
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
