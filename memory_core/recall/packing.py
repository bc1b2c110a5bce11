"""Chooses the lines that give the most chance of holding the evidence for the tokens that they cost."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

from memory_core.index import UserIndex
from memory_core.language.terms import terms
from memory_core.language.text import sentence_spans
from memory_core.model import MemoryRecord, Shown
from memory_core.recall.block import BlockWriter, line_cost
from memory_core.recall.ranking import Ranking

LINE_OVERHEAD = 20  # a date and a name
SHORTEST_LINE = 40
MAX_REQUESTS = 2  # earlier questions; they may mention something, but seldom answer
ASSISTANT_SHARE = 0.5  # of the room, unless the request is about what the assistant said
CONSIDERED = 4  # candidates looked at, per line that could fit


def distinct(ranking: Ranking, skip: Callable[[MemoryRecord], bool], limit: int) -> list[tuple[int, int]]:
    """The best places of the ranking with repeats collapsed, each with the number of times that it was said."""
    index = ranking.index
    firsts: dict[Hashable, list[int]] = {}
    for place, row in enumerate(ranking.rows):
        memory = index.memory_at(row)
        if skip(memory):
            continue
        key = (memory.role, memory.speaker, index.text_at(row).casefold().strip(" \n.!"), index.question_before(row))
        if key not in firsts and len(firsts) == limit:
            break
        firsts.setdefault(key, [place, 0])[1] += 1 + len(index.merged_into.get(memory.id, ()))
    return [(place, times) for place, times in firsts.values()]


def pack(ranking: Ranking, writer: BlockWriter, room: int, skip: Callable[[MemoryRecord], bool]) -> tuple[Shown, ...]:
    """Lines that fit in `room`, best first."""
    index = ranking.index

    def worth(entry: tuple[int, int]) -> float:
        row = index.rows[ranking.rows[entry[0]]]
        return (
            math.inf if entry is entries[0] else ranking.odds[entry[0]] - math.log(row.stop - row.start + LINE_OVERHEAD)
        )

    entries = distinct(ranking, skip, CONSIDERED * (max(room, 0) // 150 + 3))
    lines: dict[int, Shown] = {}  # by place in the ranking
    covered: set[str] = set()
    requests = 0
    assistant_room = room if ranking.query.asks_of_assistant else room * ASSISTANT_SHARE
    for place, times in sorted(entries, key=worth, reverse=True):
        if room < SHORTEST_LINE and lines:
            break
        row, memory = index.rows[ranking.rows[place]], index.memory_at(ranking.rows[place])
        fits = min(room, assistant_room) if memory.role == "assistant" and lines else room
        if (lines and row.stop - row.start > fits) or (ranking.is_request[place] and requests == MAX_REQUESTS):
            continue
        if memory.role == "summary" and covered.intersection(memory.sources):
            continue
        whole = writer.marked(ranking.shown(place, times))
        for shown in [whole] if lines else _ever_shorter(ranking, whole):
            if line_cost(text := writer.turn_line(shown)) <= fits:
                lines[place] = shown
                covered.add(memory.id)
                room -= line_cost(text)
                assistant_room -= line_cost(text) * (memory.role == "assistant")
                requests += ranking.is_request[place]
                break
    return _without_quoted_questions(index, [lines[place] for place in sorted(lines)])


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


def _without_quoted_questions(index: UserIndex, lines: list[Shown]) -> tuple[Shown, ...]:
    """A bare answer's line already quotes its question."""
    quoted = {index.question_before(index.rows_of[line.id][0]) for line in lines}
    return tuple(line for line in lines if index.memories[line.id].content.strip() not in quoted)
