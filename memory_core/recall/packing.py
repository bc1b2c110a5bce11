"""Chooses the lines that give the most chance of holding the evidence for the tokens that they cost."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from memory_core.index import UserIndex
from memory_core.language.segments import Span, layout_spans, sentence_spans
from memory_core.language.text import CHARS_PER_TOKEN, cost
from memory_core.language.words import terms
from memory_core.model import MemoryRecord, Shown
from memory_core.recall.block import BlockWriter, line_cost
from memory_core.recall.query import LIKELY
from memory_core.recall.ranking import Ranking

Lines: TypeAlias = dict[int, tuple[Shown, str]]  # by place in the ranking, each with its words

LINE_OVERHEAD = 18  # a date and a name, at the least
USUAL_LINE = 50 * CHARS_PER_TOKEN
THRIFT = 0.6  # how much length counts against a line; 1 would be chance per token
SHORT_MESSAGE = 640  # one of this cost is never shown in part
ABOUT_A_MESSAGE = 2400  # so much is shown of one that is asked about, since words alone do not show where to look
MAX_REQUESTS = 2  # earlier questions; they may mention something, but seldom answer
MAX_WHOLE = 2  # messages; the second may be the version that is meant


class Repeats:
    """Candidates that say the same words are shown once, with how often they were said."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self._wordings: list[int] = ranking.index.columns.wording[ranking.rows].tolist()
        self._left = Counter(self._wordings)

    def is_taken(self, place: int) -> bool:
        return self._wordings[place] not in self._left

    def take(self, place: int) -> Shown:
        index = self._ranking.index
        memory_id = index.id_at(row := self._ranking.rows[place])
        times = self._left.pop(self._wordings[place]) + len(index.memories.merged_into.get(memory_id, ()))
        return Shown(memory_id, *index.span_at(row), times)


class Packer:
    def __init__(self, ranking: Ranking, writer: BlockWriter, room: int) -> None:
        self._ranking, self._index, self._writer, self._room = ranking, ranking.index, writer, room
        self._lines: Lines = {}

    def pack(self, skip: Callable[[MemoryRecord], bool]) -> Lines:
        """Lines that are worth their tokens and fit in the room, best first."""
        index, ranking, repeats = self._index, self._ranking, Repeats(self._ranking)
        columns, wholes, places = index.columns, self._wanted_whole(), self._by_worth()
        opens = columns.start[ranking.rows] == 0  # a later passage may join a line that has its date already
        sizes, requests = columns.length[ranking.rows] + LINE_OVERHEAD * opens, 0
        asks = columns.tell_nothing(ranking.rows)
        if max(ranking.query.needs.thread, ranking.query.needs.resume) >= LIKELY:
            asks = columns.looks_up[ranking.rows]  # how a subject unfolded shows in the questions too
        index.memories.load(map(index.id_at, ranking.rows[places[sizes[places].cumsum() <= self._room]]))
        for place in dict.fromkeys([*wholes, *places.tolist()]):
            is_too_long = sizes[place] > self._room and self._lines
            if is_too_long or repeats.is_taken(place) or (asks[place] and requests == MAX_REQUESTS):
                continue
            memory = index.memory_at(row := ranking.rows[place])
            if skip(memory) or (memory.role == "summary" and self._has_any_of(memory.sources)):
                continue
            shown, spans = repeats.take(place), self._ever_shorter(memory, row, wholes.get(place, 0))
            if any(self._add(place, replace(shown, start=start, stop=stop), memory) for start, stop in spans):
                requests += asks[place]
        return _without_quoted_questions(index, dict(sorted(self._lines.items())))

    def _by_worth(self) -> np.ndarray[tuple[int], np.dtype[np.intp]]:
        """Places in the ranking, by chance per token. The best match comes first whatever its length."""
        ranking = self._ranking
        worth = ranking.chances * (USUAL_LINE / (self._index.columns.length[ranking.rows] + LINE_OVERHEAD)) ** THRIFT
        worth[:1] *= np.where(worth[:1] >= ranking.least_chance, np.inf, 1)
        order = (-worth).argsort(kind="stable")
        return order[worth[order] >= ranking.least_chance]

    def _wanted_whole(self) -> dict[int, int]:
        """The best place of each message of which more than a passage is wanted, with the room that it may take."""
        ranking, columns, needs = self._ranking, self._index.columns, self._ranking.query.needs
        rows, chances = ranking.rows, ranking.chances
        may_be = ~columns.tell_nothing(rows)
        may_be &= chances >= max(ranking.least_chance, chances[may_be].max(initial=0) / 10)
        count, room = 1, min(self._room, ABOUT_A_MESSAGE)
        if needs.whole >= LIKELY:
            count, room = MAX_WHOLE, self._room
        elif needs.reply >= LIKELY:
            may_be &= columns.by_assistant[rows]
        else:  # whatever the request, half a list or half a script that best answers it is of little use
            is_best = columns.memory[rows] == columns.memory[next(iter(rows[may_be]), 0)]
            may_be &= is_best & columns.has_layout[rows] & (max(needs.scattered, needs.advice) < LIKELY)
        places = np.flatnonzero(may_be)
        firsts = np.unique(columns.memory[rows[places]], return_index=True)[1]
        return dict.fromkeys(sorted(places[firsts].tolist())[:count], room)

    def _ever_shorter(self, memory: MemoryRecord, row: int, wanted: int) -> Iterator[Span]:
        """The message; the list or code that the passage is in; the passage; for a small budget, one sentence of it."""
        text, (start, stop) = memory.content, self._index.span_at(row)
        if len(text) <= (most := max(SHORT_MESSAGE, wanted)) and cost(text) <= most:
            yield 0, len(text)
        if wanted := min(wanted, self._room):
            around = self._around(memory, row, wanted)
            edges = [start, stop, *(edge for span in layout_spans(text, start, stop, wanted) for edge in span)]
            if (min(edges) < around[0] or around[1] < max(edges)) and max(edges) - min(edges) <= wanted:
                yield min(edges), max(edges)
            yield around
        yield start, stop
        if not self._lines:
            asked, rarity = self._ranking.query.terms.keys(), self._index.keywords.rarity
            worth = {
                span: sum(map(rarity, asked & terms(text[slice(*span)]))) for span in sentence_spans(text, start, stop)
            }
            yield from (span for span in [max(worth, key=worth.__getitem__)] if worth[span])

    def _around(self, memory: MemoryRecord, row: int, room: int) -> Span:
        """The passages nearest to a row, as many as leave room for their quotation marks."""
        columns, rows = self._index.columns, np.array(self._index.rows_of[memory.id])
        rows = rows[np.abs(rows - row - 0.1).argsort()]
        rows = rows[: max(1, columns.length[rows].cumsum().searchsorted(room * 0.85))]
        return int(columns.start[rows].min()), int(columns.stop[rows].max())

    def _add(self, place: int, shown: Shown, memory: MemoryRecord) -> bool:
        """Whether it fits. Parts of one message that touch become one line."""
        touching = {
            at: (old, line)
            for at, (old, line) in self._lines.items()
            if old.id == shown.id and old.start <= shown.stop and shown.start <= old.stop
        }
        for old, _ in touching.values():
            shown.start, shown.stop = min(shown.start, old.start), max(shown.stop, old.stop)
            shown.times = min(shown.times, old.times)
        if shown.stop - shown.start > self._room + sum(len(line) for _, line in touching.values()):
            return False
        shown.outdated = self._writer.home_of(memory).knowledge.caveats(
            memory, memory.content[shown.start : shown.stop]
        )
        line = self._writer.turn_line(shown)
        if not self._writer.allows(shown):
            return False
        if (spent := line_cost(line) - sum(line_cost(old) for _, old in touching.values())) > self._room:
            return False
        for at in touching:
            del self._lines[at]
        self._lines[min([place, *touching])] = shown, line
        self._room -= spent
        return True

    def _has_any_of(self, memory_ids: tuple[str, ...]) -> bool:
        return any(shown.id in memory_ids for shown, _ in self._lines.values())


def _without_quoted_questions(index: UserIndex, lines: Lines) -> Lines:
    """A bare answer's line already quotes its question."""
    quoted = {index.question_before(index.rows_of[shown.id][0]) for shown, _ in lines.values()}
    return {place: line for place, line in lines.items() if index.memories[line[0].id].content.strip() not in quoted}
