"""Chooses the lines that give the most chance of holding the evidence for the tokens that they cost."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from memory_core.index import UserIndex
from memory_core.language.segments import sentence_spans
from memory_core.language.terms import terms
from memory_core.model import MemoryRecord, Shown
from memory_core.recall.block import BlockWriter, line_cost
from memory_core.recall.ranking import Ranking

Lines: TypeAlias = dict[int, tuple[Shown, str]]  # by place in the ranking, each with its words

LINE_OVERHEAD = 18  # a date and a name, at the least
THRIFT = 1.3  # how much length counts against a line; 1 would be odds per token
MAX_REQUESTS = 2  # earlier questions; they may mention something, but seldom answer
ASSISTANT_SHARE = 0.5  # of the room, unless the request is about what the assistant said


class Repeats:
    """Candidates that say the same words are shown once, with how often they were said."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self._wordings: list[int] = ranking.index.columns.wording[ranking.row_array].tolist()
        self._left = Counter(self._wordings)

    def is_taken(self, place: int) -> bool:
        return self._wordings[place] not in self._left

    def take(self, place: int, outdated: tuple[str, ...] = ()) -> Shown:
        index = self._ranking.index
        memory_id = index.id_at(row := self._ranking.rows[place])
        times = self._left.pop(self._wordings[place]) + len(index.memories.merged_into.get(memory_id, ()))
        return Shown(memory_id, *index.span_at(row), times, outdated=outdated)


def pack(ranking: Ranking, writer: BlockWriter, room: int, skip: Callable[[MemoryRecord], bool]) -> Lines:
    """Lines that fit in `room`, best first."""
    index, repeats = ranking.index, Repeats(ranking)
    lines: Lines = {}
    covered: set[str] = set()
    requests, has_bare_answers = 0, np.count_nonzero(index.columns.is_bare_answer[ranking.row_array])
    assistant_room = room if ranking.query.asks_of_assistant else room * ASSISTANT_SHARE
    for place, size in _by_worth(ranking):
        if (
            (size > room and lines)
            or repeats.is_taken(place)
            or (requests == MAX_REQUESTS and ranking.is_request[place])
        ):
            continue
        memory = index.memory_at(row := ranking.rows[place])
        if skip(memory) or (memory.role == "summary" and covered.intersection(memory.sources)):
            continue
        is_reply = memory.role == "assistant"
        whole = repeats.take(place, writer.outdated_at(memory, row))
        for shown in (whole,) if lines else _ever_shorter(ranking, whole):
            spent = line_cost(line := writer.turn_line(shown))
            if spent <= room and not (is_reply and lines and spent > assistant_room):
                lines[place] = shown, line
                covered.add(memory.id)
                room -= spent
                assistant_room -= spent * is_reply
                requests += ranking.is_request[place]
                break
    chosen = {place: lines[place] for place in sorted(lines)}
    return _without_quoted_questions(index, chosen) if has_bare_answers else chosen


def _by_worth(ranking: Ranking) -> Iterator[tuple[int, int]]:
    """Places in the ranking, each with the least that its line can cost."""
    sizes = ranking.index.columns.length[ranking.row_array] + LINE_OVERHEAD
    price = THRIFT * np.log(sizes) - ranking.odds
    price[:1] = -np.inf  # the best match goes in whatever its length
    order = price.argsort(kind="stable")
    return zip(order.tolist(), sizes[order].tolist(), strict=True)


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


def _without_quoted_questions(index: UserIndex, lines: Lines) -> Lines:
    """A bare answer's line already quotes its question."""
    quoted = {index.question_before(index.rows_of[shown.id][0]) for shown, _ in lines.values()}
    return {place: line for place, line in lines.items() if index.memories[line[0].id].content.strip() not in quoted}
