"""One user's passages as rows, searchable by vector and by keyword."""

import math
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from heapq import nlargest
from sys import getsizeof

import numpy as np
from numpy.typing import NDArray

from memory_core.index.columns import Codes, Columns
from memory_core.index.evidence import Evidence
from memory_core.index.keywords import KeywordIndex
from memory_core.index.knowing import Knowing
from memory_core.index.lines import passage_line
from memory_core.index.threads import join, part_topics, unlink
from memory_core.index.vectors import VectorIndex
from memory_core.intent import Intent
from memory_core.language.dates import local_day, periods
from memory_core.language.encoder import searchable
from memory_core.language.speakers import Speakers
from memory_core.language.terms import terms
from memory_core.language.traits import traits
from memory_core.model import MemoryRecord, Passage, Scope
from memory_core.store import Ledger
from memory_core.store.changes import Changes, changes_since

BYTES_PER_ROW = 1600  # records, postings and columns, beyond the text and the vector
BYTES_PER_READING = 4200  # with its share of the graph and the signals
BYTES_PER_INDEX = 20_000
ONLY_ASKS = 0.95


@dataclass(slots=True)
class Row:
    memory_id: str
    start: int
    stop: int
    question: str = ""  # the last question that it asks
    says_something: bool = False
    line: str = ""  # as a block shows it when there is nothing to add; kept for a first passage that stands alone


class UserIndex:
    """Rows are only ever added; a deleted or rewritten memory leaves blank ones. Hold `lock` to use it."""

    def __init__(self, model: str, timezone: str) -> None:
        self.lock = threading.RLock()
        self.upkeep = threading.RLock()  # one maintenance pass at a time
        self.reading = threading.RLock()  # and one reader of unread turns
        self._model = model
        self.timezone = timezone
        self._reset(user_id=None)

    def _reset(self, user_id: int | None) -> None:
        self.user_id = user_id
        self.version = 0
        self.memories: dict[str, MemoryRecord] = {}
        self.rows = [Row("", 0, 0)]
        self.rows_of: dict[str, range] = {}
        self.summaries_of: dict[str, set[str]] = defaultdict(set)
        self.merged_into: dict[str, set[str]] = defaultdict(set)
        self.unembedded: set[str] = set()
        self.columns = Columns()
        self.codes = Codes()
        self.speakers = Speakers()
        self.evidence = Evidence(self._model)
        # Weakly, so that an evicted index is freed at once, and does not wait for the cycle collector.
        this = weakref.proxy(self)
        self.knowing = Knowing(self.memories, lambda memory_id: this.order_of(memory_id))
        self.keywords = KeywordIndex()
        self.keywords.append([])
        self.vectors = VectorIndex()
        self.vectors.extend([None])
        self._arrival: dict[str, int] = {}
        self._text_bytes = 0
        self._blank_rows = 0

    @property
    def size(self) -> int:
        records = len(self.rows) * BYTES_PER_ROW + len(self.knowing.readings) * BYTES_PER_READING
        return BYTES_PER_INDEX + records + self._text_bytes + self.vectors.size

    @property
    def is_sparse(self) -> bool:
        """So many rows are blank that the next `sync` with anything to take in begins afresh."""
        return self._blank_rows > max(1000, len(self.rows) / 2)

    def sync(self, ledger: Ledger) -> None:
        """Takes in what the store has gained or lost since the version that this index holds."""
        if ledger.user_id != self.user_id or (self.is_sparse and ledger.committed > self.version):
            self._reset(ledger.user_id)
        if ledger.committed > self.version:
            self.advance(changes_since(ledger, self.version), ledger.committed)

    def advance(self, changes: Changes, version: int) -> None:
        """Takes in all that was written after the version that this index holds, up to `version`."""
        try:
            self._take_in(changes)
        except BaseException:
            self._reset(user_id=None)  # half an update is worse than none
            raise
        self.version = version

    def order_of(self, memory_id: str) -> tuple[datetime, int]:
        """Sorts memories as they were said; those of one moment, as they were stored."""
        return self.memories[memory_id].created_at, self._arrival[memory_id]

    def memory_at(self, row: int) -> MemoryRecord:
        return self.memories[self.rows[row].memory_id]

    def text_at(self, row: int) -> str:
        return self.memory_at(row).content[self.rows[row].start : self.rows[row].stop]

    def before(self, memory: MemoryRecord, count: int) -> list[MemoryRecord]:
        """The turns that lead up to this one, oldest first."""
        found: list[MemoryRecord] = []
        while len(found) < count and (earlier := self.memories.get((found[-1] if found else memory).follows or "")):
            if _audience(earlier) != _audience(memory):
                break
            found.append(earlier)
        return found[::-1]

    def question_before(self, row: int) -> str:
        """The question to which this row is a bare answer, while that question may still be shown."""
        before = int(self.columns.before[row]) if self.columns.is_bare_answer[row] else 0
        return self.rows[before].question if before and self.memory_at(before).state != "suppressed" else ""

    def visible(self, agent_id: str | None, scope: Scope) -> NDArray[np.bool_]:
        """For each row, whether this agent may recall it."""
        columns, count = self.columns, len(self.rows)
        own, shared = columns.agent[:count] == self.codes.find(agent_id), columns.shared[:count]
        in_scope = own if scope == "local" else shared if scope == "shared" else own | shared
        allowed: NDArray[np.bool_] = in_scope & columns.recallable[:count]
        return allowed

    def nearest(self, memory: MemoryRecord, least: float, count: int) -> list[tuple[float, int]]:
        """The closest rows that are the same agent's and not the assistant's, with their cosines; closest first."""
        vector = self.vectors.vector(self.rows_of[memory.id][0])
        own = self.visible(memory.agent_id, "local") & ~self.columns.by_assistant[: len(self.rows)]
        cosines = self.vectors.cosines(vector, rows := self.vectors.shortlist(vector, own))
        close = cosines >= max(least, 1e-6)
        return nlargest(count, zip(cosines[close].tolist(), rows[close].tolist(), strict=True))

    def holders_of(self, term: str) -> Iterator[MemoryRecord]:
        return (self.memory_at(row) for row in self.keywords.rows_with(term) if self.rows[row].memory_id)

    def holding_all(self, wanted: Iterable[str]) -> set[str]:
        """The ids of the memories that have every one of these terms."""
        holders = [{holder.id for holder in self.holders_of(term)} for term in wanted]
        return set.intersection(*holders) if holders else set()

    def _take_in(self, changes: Changes) -> None:
        known = ((self.memories.get(record.id), record) for record in changes.memories)
        loses_words = changes.removed or any(
            old and (old.content, old.tags) != (new.content, new.tags) for old, new in known
        )
        for memory_id in changes.removed:
            self._remove(memory_id)
        self.speakers = self.speakers.including(record.speaker for record in changes.memories)
        for record in changes.memories:
            self._file(record)
        vectors: list[bytes | None] = []
        for memory_id, passages in changes.passages.items():
            self._add_rows(self.memories[memory_id], passages)
            vectors += [passage.vector if passage.model == self._model else None for passage in passages]
        self.vectors.extend(vectors)
        if loses_words:
            self.keywords.keep_only(lambda row: self.rows[row].memory_id)
        if vectors:
            part_topics(self.columns, self.vectors, np.arange(len(self.rows) - len(vectors), len(self.rows)))
        for record in changes.memories:
            if record.id not in changes.passages:
                self._describe(record)
        for memory_id in self.knowing.take_in(changes):
            self._apply_reading(memory_id)
        for report in changes.reports:
            self.evidence.add_report(report, self.memories[report.memory_id])
        for link in changes.links:
            self.evidence.set_link(link)

    def _file(self, record: MemoryRecord) -> None:
        self._unfile(record.id)
        self.knowing.notice(self.memories.get(record.id), record)
        self.memories[record.id] = record
        self._arrival.setdefault(record.id, len(self._arrival))
        self._text_bytes += len(record.content)
        if record.state == "merged" and record.replaced_by:
            self.merged_into[record.replaced_by].add(record.id)
        for source in record.sources if record.role == "summary" else ():
            self.summaries_of[source].add(record.id)

    def _unfile(self, memory_id: str) -> None:
        if old := self.memories.get(memory_id):
            self._text_bytes -= len(old.content)
            self.merged_into.get(old.replaced_by or "", set()).discard(memory_id)
            for source in old.sources if old.role == "summary" else ():
                self.summaries_of[source].discard(memory_id)

    def _remove(self, memory_id: str) -> None:
        self._unfile(memory_id)
        if memory := self.memories.pop(memory_id, None):
            self.knowing.drop(memory)
        self.evidence.drop(memory_id)
        self._blank(memory_id)

    def _blank(self, memory_id: str) -> None:
        columns = self.columns
        self.unembedded.discard(memory_id)
        for row in self.rows_of.pop(memory_id, ()):
            self.rows[row] = self.rows[0]
            self._blank_rows += 1
            columns.recallable[row] = columns.embedded[row] = False
            unlink(columns, row)

    def _add_rows(self, record: MemoryRecord, passages: Sequence[Passage]) -> None:
        old_rows = self.rows_of.get(record.id)
        follower = int(self.columns.after[old_rows[-1]]) if old_rows else 0
        self._blank(record.id)
        rows = self.rows_of[record.id] = range(len(self.rows), len(self.rows) + len(passages))
        self.columns.make_room(rows.stop)
        for passage in passages:
            self._add_row(record, passage)
        if passages[0].model != self._model:
            self.unembedded.add(record.id)
        if follower:
            self.columns.before[follower], self.columns.after[rows[-1]] = rows[-1], follower
        self._describe(record)
        self._apply_reading(record.id)

    def _add_row(self, record: MemoryRecord, passage: Passage) -> None:
        columns, row = self.columns, len(self.rows)
        text = searchable(record, passage.start, passage.stop, self.speakers)
        kind, day = traits(text), local_day(record.created_at, record.timezone or self.timezone)
        self.rows.append(Row(record.id, passage.start, passage.stop, kind.question, not kind.is_pleasantry))
        own_terms = terms(text)
        tag_terms = set(terms(" ".join(record.tags))).difference(own_terms)
        columns.news[row] = math.log1p(self.keywords.append([*own_terms, *(() if passage.start else tag_terms)]))
        columns.embedded[row] = passage.vector is not None and passage.model == self._model
        columns.asking[row] = kind.asking if record.role != "note" else 0
        columns.only_asks[row] = columns.asking[row] >= ONLY_ASKS
        columns.preference[row] = kind.states_preference and record.voice != "assistant"
        columns.particulars[row], columns.tells_event[row] = math.log1p(kind.particulars), kind.tells_event
        columns.day[row] = day.toordinal()
        if about := periods(text, day):
            columns.about_first[row], columns.about_last[row] = about[0].first.toordinal(), about[0].last.toordinal()
        if passage.start or (previous := self.memories.get(record.follows or "")) is None:
            columns.depth[row] = 2 if passage.start or record.follows else 0
        elif previous.id in self.rows_of and (previous.agent_id, previous.visibility) == _audience(record):
            before = self.rows_of[previous.id][-1]
            takes_turn = (previous.role, previous.speaker) != (record.role, record.speaker)
            join(columns, before, row, kind, takes_turn=takes_turn, was_asked=bool(self.rows[before].question))
        words = record.content[passage.start : passage.stop].casefold().strip(" \n.!")
        columns.wording[row] = hash((record.role, record.speaker, words, self.question_before(row)))
        columns.length[row] = passage.stop - passage.start

    def _apply_reading(self, memory_id: str) -> None:
        """The intent encoder knows a preference or a request in any phrasing. It has read the first passage."""
        if reading := self.knowing.readings.get(memory_id):
            row = self.rows_of[memory_id][0]
            self.columns.preference[row] = max(self.columns.preference[row], reading.shows(Intent.PREFERENCE))

    def _describe(self, record: MemoryRecord) -> None:
        """Copies in what may change without the text changing."""
        columns, rows = self.columns, self.rows_of[record.id]
        if not columns.is_bare_answer[rows[0]]:
            first = self.rows[rows[0]]
            old, first.line = first.line, passage_line(record, 0, first.stop, self.timezone)
            self._text_bytes += getsizeof(first.line) - getsizeof(old)
        for row in rows:
            worth_a_line = self.rows[row].says_something or (columns.is_bare_answer[row] and record.role == "user")
            columns.recallable[row] = record.is_in_force and (worth_a_line or record.role == "note")
            columns.faded[row] = record.state == "faded"
            columns.shared[row] = record.visibility == "shared"
            columns.agent[row] = self.codes.assign(record.agent_id)
            columns.speaker[row] = self.codes.assign(record.speaker)
            columns.conversation[row] = self.codes.assign(record.conversation_id)
            columns.by_assistant[row] = record.voice == "assistant"
            columns.is_summary[row] = record.voice == "summary"
            columns.importance[row] = 1 if record.pinned else record.importance
            columns.uses[row] = record.uses
            columns.said_at[row] = record.created_at.timestamp()


def _audience(record: MemoryRecord) -> tuple[str | None, str]:
    return record.agent_id, record.visibility
