"""What ranking needs to know of every passage, as arrays, and how each value is worked out.

The arrays are kept in snapshots. So no value may depend on the process, as `hash()` does, and `LAYOUT` is raised
whenever the same memories would give other values or other terms. Snapshots of another layout are made again.
"""

import hashlib
import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from memory_core.intent import Intent
from memory_core.language.dates import local_day, periods
from memory_core.language.encoder import searchable
from memory_core.language.terms import terms
from memory_core.language.traits import Traits, traits
from memory_core.model import MemoryRecord, Passage

if TYPE_CHECKING:
    from memory_core.index.user_index import UserIndex

LAYOUT = 1
ONLY_ASKS = 0.95
OTHER_SUBJECT = 0.2  # below this cosine to both the reply before it and that reply's question


class Columns:
    """One array per attribute. Row 0 is blank and stands for "no row", so neighbours are read without a check."""

    def __init__(self, capacity: int = 16) -> None:
        # The index fills these four: the memory's number (0 in a blank row), the span, and whether it has a vector.
        self.memory = np.zeros(capacity, np.int32)
        self.start = np.zeros(capacity, np.int32)
        self.stop = np.zeros(capacity, np.int32)
        self.embedded = np.zeros(capacity, np.bool_)
        self.recallable = np.zeros(capacity, np.bool_)
        self.faded = np.zeros(capacity, np.bool_)
        self.shared = np.zeros(capacity, np.bool_)
        self.agent = np.zeros(capacity, np.int64)
        self.speaker = np.zeros(capacity, np.int64)
        self.conversation = np.zeros(capacity, np.int32)  # numbered from 1 up
        self.by_assistant = np.zeros(capacity, np.bool_)
        self.is_summary = np.zeros(capacity, np.bool_)
        # The rows on either side, where the two really hang together.
        self.before = np.zeros(capacity, np.int32)
        self.after = np.zeros(capacity, np.int32)
        self.length = np.zeros(capacity, np.int32)
        self.wording = np.zeros(capacity, np.int64)  # a hash, equal for the same words from the same mouth
        self.depth = np.zeros(capacity, np.int32)
        self.says_something = np.zeros(capacity, np.bool_)
        self.has_question = np.zeros(capacity, np.bool_)
        self.answers = np.zeros(capacity, np.bool_)
        self.refers_back = np.zeros(capacity, np.bool_)
        self.is_bare_answer = np.zeros(capacity, np.bool_)
        self.asking = np.zeros(capacity, np.float32)
        self.only_asks = np.zeros(capacity, np.bool_)
        self.preference = np.zeros(capacity, np.float32)
        self.news = np.zeros(capacity, np.float32)
        self.particulars = np.zeros(capacity, np.float32)
        self.tells_event = np.zeros(capacity, np.bool_)
        self.importance = np.zeros(capacity, np.float32)
        self.uses = np.zeros(capacity, np.float32)
        self.said_at = np.zeros(capacity, np.float64)
        # Days as ordinals: when it was said, and the first stretch of time that it speaks of.
        self.day = np.zeros(capacity, np.int32)
        self.about_first = np.zeros(capacity, np.int32)
        self.about_last = np.zeros(capacity, np.int32)

    def make_room(self, rows: int) -> None:
        if rows > len(self.memory):
            for name, column in list(vars(self).items()):
                setattr(self, name, np.pad(column, (0, rows + rows // 8 + 16 - len(column))))


def code_of(name: str | None) -> int:
    """A number for a name, so that it fits in a column. None is 0."""
    return 0 if name is None else int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)


def audience(record: MemoryRecord) -> tuple[str | None, str]:
    return record.agent_id, record.visibility


def fill(index: "UserIndex", row: int, record: MemoryRecord, passage: Passage) -> None:
    """Works out what follows from a new row's text, and adds its terms to the keyword index."""
    columns = index.columns
    text = searchable(record, passage.start, passage.stop, index.speakers)
    kind, day = traits(text), local_day(record.created_at, record.timezone or index.timezone)
    own_terms = terms(text)
    tag_terms = set(terms(" ".join(record.tags))).difference(own_terms)
    columns.news[row] = math.log1p(index.keywords.append([*own_terms, *(() if passage.start else tag_terms)]))
    columns.says_something[row], columns.has_question[row] = not kind.is_pleasantry, bool(kind.question)
    columns.asking[row] = kind.asking if record.role != "note" else 0
    columns.only_asks[row] = columns.asking[row] >= ONLY_ASKS
    columns.preference[row] = kind.states_preference and record.voice != "assistant"
    columns.particulars[row], columns.tells_event[row] = math.log1p(kind.particulars), kind.tells_event
    columns.day[row] = day.toordinal()
    if about := periods(text, day):
        columns.about_first[row], columns.about_last[row] = about[0].first.toordinal(), about[0].last.toordinal()
    if passage.start or (previous := index.memories.get(record.follows or "")) is None:
        columns.depth[row] = 2 if passage.start or record.follows else 0
    elif previous.id in index.rows_of and audience(previous) == audience(record):
        takes_turn = (previous.role, previous.speaker) != (record.role, record.speaker)
        _join(columns, index.rows_of[previous.id][-1], row, kind, takes_turn=takes_turn)
    words = record.content[passage.start : passage.stop].casefold().strip(" \n.!")
    columns.wording[row] = code_of(repr((record.role, record.speaker, words, question_before(index, row))))
    columns.length[row] = passage.stop - passage.start


def describe(index: "UserIndex", record: MemoryRecord) -> None:
    """Copies in what may change without the text changing."""
    columns, own = index.columns, index.rows_of[record.id]
    rows = slice(own.start, own.stop)
    worth_a_line = columns.says_something[rows] | (columns.is_bare_answer[rows] & (record.role == "user"))
    columns.recallable[rows] = record.is_in_force & (worth_a_line | (record.role == "note"))
    columns.faded[rows] = record.state == "faded"
    columns.shared[rows] = record.visibility == "shared"
    columns.agent[rows] = code_of(record.agent_id)
    columns.speaker[rows] = code_of(record.speaker)
    columns.conversation[rows] = index.conversations.setdefault(
        code_of(record.conversation_id), len(index.conversations)
    )
    columns.by_assistant[rows] = record.voice == "assistant"
    columns.is_summary[rows] = record.voice == "summary"
    columns.importance[rows] = 1 if record.pinned else record.importance
    columns.uses[rows] = record.uses
    columns.said_at[rows] = record.created_at.timestamp()


def apply_reading(index: "UserIndex", memory_id: str) -> None:
    """The intent encoder knows a preference or a request in any phrasing. It has read the first passage."""
    if reading := index.readings.get(memory_id):
        row = index.rows_of[memory_id][0]
        index.columns.preference[row] = max(index.columns.preference[row], reading.shows(Intent.PREFERENCE))


def part_topics(index: "UserIndex", rows: NDArray[np.intp]) -> None:
    """Whoever changes the subject after the assistant's reply does not go on from it. The rows have their vectors."""
    columns, vectors = index.columns, index.vectors
    may_change = columns.by_assistant[columns.before[rows]] & ~columns.is_bare_answer[rows] & ~columns.refers_back[rows]
    for row in rows[may_change & columns.embedded[rows]].tolist():
        reply = columns.before[row]
        exchange = np.array([reply, columns.before[reply] or reply])
        if columns.embedded[exchange].all() and vectors.cosines(vectors.vector(row), exchange).max() < OTHER_SUBJECT:
            columns.before[row] = columns.after[reply] = 0


def question_before(index: "UserIndex", row: int) -> str:
    """The question to which this row is a bare answer, while that question may still be shown."""
    before = int(index.columns.before[row]) if index.columns.is_bare_answer[row] else 0
    if not before or (asker := index.memory_at(before)).state == "suppressed":
        return ""
    return traits(searchable(asker, *index.span_at(before), index.speakers)).question


def _join(columns: Columns, before: int, row: int, kind: Traits, *, takes_turn: bool) -> None:
    """Places a row after the one that it follows. Of one speaker's turns in a row, only a sequel hangs on the last."""
    columns.depth[row] = columns.depth[before] + 1
    columns.refers_back[row] = kind.refers_back
    columns.answers[row] = answers = takes_turn and columns.has_question[before]
    columns.is_bare_answer[row] = answers and kind.is_short and not kind.asking
    if takes_turn or kind.refers_back:
        columns.before[row], columns.after[before] = before, row
