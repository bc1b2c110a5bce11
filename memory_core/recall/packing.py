"""Chooses the lines that give the most chance of holding the evidence for the tokens that they cost."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from memory_core.index import UserIndex
from memory_core.language.terms import terms
from memory_core.language.text import sentence_spans
from memory_core.model import MemoryRecord, Shown
from memory_core.recall.block import BlockWriter, line_cost
from memory_core.recall.ranking import Ranking

LINE_OVERHEAD = 18  # a date and a name, at the least
THRIFT = 1.3  # how much length counts against a line; 1 would be odds per token
MAX_REQUESTS = 2  # earlier questions; they may mention something, but seldom answer
ASSISTANT_SHARE = 0.5  # of the room, unless the request is about what the assistant said


class Repeats:
    """Candidates that say the same words are shown once, with how often they were said."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self._wordings: list[int] = ranking.index.columns.wording[ranking.rows].tolist()
        self._left = Counter(self._wordings)

    def is_taken(self, place: int) -> bool:
        return self._wordings[place] not in self._left

    def take(self, place: int, outdated: tuple[str, ...] = ()) -> Shown:
        index = self._ranking.index
        merged = index.merged_into.get(index.rows[self._ranking.rows[place]].memory_id, ())
        return self._ranking.shown(place, self._left.pop(self._wordings[place]) + len(merged), outdated)


def pack(ranking: Ranking, writer: BlockWriter, room: int, skip: Callable[[MemoryRecord], bool]) -> tuple[Shown, ...]:
    """Lines that fit in `room`, best first."""
    index, repeats = ranking.index, Repeats(ranking)
    rows = np.array(ranking.rows, np.intp)
    sizes = index.columns.length[rows] + LINE_OVERHEAD
    worth = ranking.odds - THRIFT * np.log(sizes)
    worth[:1] = np.inf  # the best match goes in whatever its length
    lines: dict[int, Shown] = {}  # by place in the ranking
    covered: set[str] = set()
    requests = 0
    assistant_room = room if ranking.query.asks_of_assistant else room * ASSISTANT_SHARE
    order = (-worth).argsort(kind="stable")
    for place, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
        if (
            (lines and size > room)
            or repeats.is_taken(place)
            or (ranking.is_request[place] and requests == MAX_REQUESTS)
        ):
            continue
        memory = index.memory_at(ranking.rows[place])
        if skip(memory) or (memory.role == "summary" and covered.intersection(memory.sources)):
            continue
        fits = min(room, assistant_room) if memory.role == "assistant" and lines else room
        whole = repeats.take(place, writer.outdated_at(ranking.rows[place]))
        for shown in [whole] if lines else _ever_shorter(ranking, whole):
            if (spent := line_cost(writer.turn_line(shown))) <= fits:
                lines[place] = shown
                covered.add(memory.id)
                room -= spent
                assistant_room -= spent * (memory.role == "assistant")
                requests += ranking.is_request[place]
                break
    chosen = tuple(lines[place] for place in sorted(lines))
    return _without_quoted_questions(index, chosen) if index.columns.is_bare_answer[rows].any() else chosen


def _ever_shorter(ranking: Ranking, whole: Shown) -> Iterator[Shown]:
    """The best passage; or, for a budget too small for it, its most telling sentence."""
    yield whole
    text = ranking.index.memories[whole.id].content[whole.start : whole.stop]

    def telling(span: tuple[int, int]) -> float:
        asked = ranking.query.terms.keys() & terms(text[slice(*span)])
        return sum(map(ranking.index.keywords.rarity, asked))

    start, stop = max(sentence_spans(text), key=telling)
    if telling((start, stop)):
        yield replace(whole, start=whole.start + start, stop=whole.start + stop)


def _without_quoted_questions(index: UserIndex, lines: tuple[Shown, ...]) -> tuple[Shown, ...]:
    """A bare answer's line already quotes its question."""
    quoted = {index.question_before(index.rows_of[line.id][0]) for line in lines}
    return tuple(line for line in lines if index.memories[line.id].content.strip() not in quoted)
