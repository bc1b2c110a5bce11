"""The memories that are like a given one, and that could stand in for it."""

from memory_core.index import UserIndex
from memory_core.model import MemoryRecord

NEIGHBOURS = 40


def is_statement(index: UserIndex, memory: MemoryRecord) -> bool:
    """Whether it is the user's or a caller's own word, in force, and able to stand without its context."""
    if not (memory.is_first_hand and memory.is_in_force):
        return False
    rows, columns = index.rows_of[memory.id], index.columns
    return len(rows) == 1 and bool(columns.recallable[rows[0]] and not columns.is_bare_answer[rows[0]])


def likes_of(index: UserIndex, memory: MemoryRecord, least: float) -> list[tuple[float, MemoryRecord]]:
    """Statements by the same speaker, for the same audience, with their cosines to this one; closest first."""
    found = ((cosine, index.memory_at(row)) for cosine, row in index.nearest(memory, least, NEIGHBOURS))
    return [
        (cosine, other)
        for cosine, other in found
        if other.id != memory.id
        and (other.speaker, other.visibility) == (memory.speaker, memory.visibility)
        and is_statement(index, other)
    ]
