"""What ranking needs to know of every passage, as arrays, and how each value is worked out.

The arrays are kept in snapshots. So no value may depend on the process, as `hash()` does, and `LAYOUT` is raised
whenever the same memories would give other values or other terms. Snapshots of another layout are made again.
"""

import hashlib
import math
from typing import TYPE_CHECKING

import numpy as np
import regex
from numpy.typing import NDArray

from memory_core.intent import Intent
from memory_core.intent.needs import Needs, load_needs_model
from memory_core.language.baseline import script_of
from memory_core.language.dates import local_day, periods
from memory_core.language.encoder import searchable
from memory_core.language.segments import clause_spans
from memory_core.language.text import cost
from memory_core.language.traits import traits
from memory_core.language.words import terms
from memory_core.model import MemoryRecord, Passage

if TYPE_CHECKING:
    from memory_core.index.user_index import UserIndex

LAYOUT = 9
MAX_PARTICULARS = 4
SURE = 0.7

# A name, a number or a title. In a script without capitals, a name shows only if it is written in another.
_PARTICULAR = regex.compile(r'(?<=[\p{Ll}\p{Lo}] |\p{Lo})\p{Lu}\p{Ll}|(?<![\p{Cased}\d_])\d|(?<!\S)["“„«]|[「『《]')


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
        self.project = np.zeros(capacity, np.int64)
        self.portable = np.zeros(capacity, np.bool_)  # it is recalled outside its project too
        self.speaker = np.zeros(capacity, np.int64)
        self.conversation = np.zeros(capacity, np.int32)  # numbered from 1 up
        self.by_assistant = np.zeros(capacity, np.bool_)
        self.is_summary = np.zeros(capacity, np.bool_)
        self.script = np.zeros(capacity, np.int8)
        # A message's first row has the row before it in its conversation, and its last has the one after.
        self.before = np.zeros(capacity, np.int32)
        self.after = np.zeros(capacity, np.int32)
        self.depth = np.zeros(capacity, np.int32)
        self.length = np.zeros(capacity, np.int32)  # its cost
        self.wording = np.zeros(capacity, np.int64)  # a hash, equal for the same words from the same mouth
        self.says_something = np.zeros(capacity, np.bool_)
        self.has_question = np.zeros(capacity, np.bool_)
        self.has_figure = np.zeros(capacity, np.bool_)
        self.has_layout = np.zeros(capacity, np.bool_)  # its lines matter, as in a list, a table or code
        self.goes_on = np.zeros(capacity, np.float32)  # how surely it makes no sense without what came before
        self.answers = np.zeros(capacity, np.bool_)
        self.is_bare_answer = np.zeros(capacity, np.bool_)
        self.asking = np.zeros(capacity, np.float32)  # the share of it that is in sentences which ask
        self.only_asks = np.zeros(capacity, np.bool_)  # and none of their clauses tells anything
        self.particulars = np.zeros(capacity, np.float32)
        self.looks_up = np.zeros(capacity, np.bool_)  # it was itself a question to memory, or a short answer to one
        self.in_role_play = np.zeros(capacity, np.bool_)
        # The reader's judgements of the message, as probabilities.
        self.personal = np.zeros(capacity, np.float32)
        self.preference = np.zeros(capacity, np.float32)
        self.importance = np.zeros(capacity, np.float32)
        self.uses = np.zeros(capacity, np.float32)
        self.said_at = np.zeros(capacity, np.float64)
        # Days as ordinals: when it was said, and the first stretch of time that it speaks of.
        self.day = np.zeros(capacity, np.int32)
        self.about_first = np.zeros(capacity, np.int32)
        self.about_last = np.zeros(capacity, np.int32)

    def tell_nothing(self, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = self.only_asks[rows] | self.looks_up[rows]
        return found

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
    own_terms, day = terms(text), local_day(record.created_at, record.timezone or index.timezone)
    tag_terms = () if passage.start else set(terms(" ".join(record.tags))).difference(own_terms)
    index.keywords.append([*own_terms, *tag_terms])
    columns.length[row], columns.day[row] = cost(text), day.toordinal()
    columns.has_layout[row] = text.strip().count("\n") > 1
    words = record.content[passage.start : passage.stop].casefold().strip(" \n.!")
    if record.role == "assistant" and passage.start and passage.stop < len(record.content):
        columns.says_something[row] = True  # most rows are such, and nothing else of them is ever asked
        columns.wording[row] = code_of(words)
        return
    kind = traits(text)
    columns.script[row], columns.says_something[row] = script_of(text), not kind.is_pleasantry
    columns.has_question[row] = bool(kind.question)
    if record.voice != "assistant":
        columns.asking[row] = kind.asking if record.role != "note" else 0
        columns.only_asks[row] = record.role != "note" and kind.only_asks
        columns.preference[row] = kind.states_preference
        if about := periods(text, day):
            columns.about_first[row], columns.about_last[row] = about[0].first.toordinal(), about[0].last.toordinal()
        columns.particulars[row] = math.log1p(min(len(_PARTICULAR.findall(text)), MAX_PARTICULARS))
        columns.has_figure[row] = bool(about) or any(map(str.isnumeric, text))
    if record.role == "user" and not record.speaker and passage.stop - passage.start == len(record.content):
        needs = load_needs_model().read(text)
        columns.goes_on[row] = needs.sequel
        columns.looks_up[row] = _is_put_to_memory(text, kind.asking, needs)
    if passage.start or (previous := index.memories.get(record.follows or "")) is None:
        columns.depth[row] = 2 if passage.start or record.follows else 0
    elif previous.id in index.rows_of and audience(previous) == audience(record):
        before = index.rows_of[previous.id][-1]
        takes_turn = (previous.role, previous.speaker) != (record.role, record.speaker)
        columns.before[row], columns.after[before], columns.depth[row] = before, row, columns.depth[before] + 1
        columns.looks_up[row] |= record.role == "assistant" and kind.is_short and columns.looks_up[before]
        columns.answers[row] = takes_turn and columns.has_question[before]
        columns.is_bare_answer[row] = columns.answers[row] and kind.is_short and not kind.asking
    columns.wording[row] = code_of(
        repr((record.role, record.speaker, record.project_id, words, question_before(index, row)))
    )


def describe(index: "UserIndex", record: MemoryRecord) -> None:
    """Copies in what may change without the text changing."""
    columns, own = index.columns, index.rows_of[record.id]
    rows = slice(own.start, own.stop)
    worth_a_line = columns.says_something[rows] | (columns.is_bare_answer[rows] & (record.role == "user"))
    columns.recallable[rows] = record.is_in_force & (worth_a_line | (record.role == "note"))
    columns.faded[rows] = record.state == "faded"
    columns.shared[rows] = record.visibility == "shared"
    columns.agent[rows] = code_of(record.agent_id)
    columns.project[rows] = code_of(record.project_id)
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
    """The reader knows a preference in any phrasing, and what is told inside a question."""
    reading = index.readings.get(memory_id)
    index.columns.in_role_play[index.rows_of[memory_id][0]] = bool(reading and reading.in_role_play)
    if reading and reading.intents:
        columns, own, intents = index.columns, index.rows_of[memory_id], reading.intents
        rows = slice(own.start, own.stop)
        columns.portable[rows] = reading.is_portable
        columns.personal[rows] = intents.get(Intent.PERSONAL, 0)
        columns.only_asks[rows] &= intents.get(Intent.REQUEST, 0) >= 0.5
        wanted = max(intents.get(Intent.PREFERENCE, 0), intents.get(Intent.STANDING_INSTRUCTION, 0))
        columns.preference[own.start] = max(columns.preference[own.start], wanted)


def question_before(index: "UserIndex", row: int) -> str:
    """The question to which this row is a bare answer, while that question may still be shown."""
    before = int(index.columns.before[row]) if index.columns.is_bare_answer[row] else 0
    if not before or (asker := index.memory_at(before)).state == "suppressed":
        return ""
    return traits(searchable(asker, *index.span_at(before), index.speakers)).question


def _is_put_to_memory(text: str, asking: float, needs: Needs) -> bool:
    """Not if it begins by telling something, unless that only says which of the assistant's replies is meant."""
    if not asking or needs.lookup + needs.overview < SURE:
        return False
    opening = text[slice(*next(clause_spans(text, 0, len(text))))]
    return needs.reply >= SURE or (asking >= SURE and traits(opening).asking > 0)
