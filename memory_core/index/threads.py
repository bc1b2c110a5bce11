"""Which rows of a conversation hang together, so that one may be ranked and shown for the sake of the other."""

import numpy as np
from numpy.typing import NDArray

from memory_core.index.columns import Columns
from memory_core.index.vectors import VectorIndex
from memory_core.language.traits import Traits

OTHER_SUBJECT = 0.2  # below this cosine to both the reply before it and that reply's question


def join(columns: Columns, before: int, row: int, kind: Traits, *, takes_turn: bool, was_asked: bool) -> None:
    """Places a row after the one that it follows. Of one speaker's turns in a row, only a sequel hangs on the last."""
    columns.depth[row] = columns.depth[before] + 1
    columns.refers_back[row] = kind.refers_back
    columns.answers[row] = answers = takes_turn and was_asked
    columns.is_bare_answer[row] = answers and kind.is_short and not kind.asking
    if takes_turn or kind.refers_back:
        columns.before[row], columns.after[before] = before, row


def part_topics(columns: Columns, vectors: VectorIndex, rows: NDArray[np.intp]) -> None:
    """Whoever changes the subject after the assistant's reply does not go on from it."""
    may_change = columns.by_assistant[columns.before[rows]] & ~columns.is_bare_answer[rows] & ~columns.refers_back[rows]
    for row in rows[may_change & columns.embedded[rows]].tolist():
        reply = columns.before[row]
        exchange = np.array([reply, columns.before[reply] or reply])
        if columns.embedded[exchange].all() and vectors.cosines(vectors.vector(row), exchange).max() < OTHER_SUBJECT:
            columns.before[row] = columns.after[reply] = 0


def unlink(columns: Columns, row: int) -> None:
    if columns.after[columns.before[row]] == row:
        columns.after[columns.before[row]] = 0
    if columns.after[row]:
        columns.before[columns.before == row] = 0
