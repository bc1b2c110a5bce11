"""One user's passages as rows, searchable by vector and by keyword."""

import threading
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray

from memory_core.index.evidence import Evidence
from memory_core.index.keywords import KeywordIndex
from memory_core.index.knowing import Knowing
from memory_core.index.rows import (
    Columns,
    apply_reading,
    audience,
    code_of,
    describe,
    fill,
    part_topics,
    question_before,
)
from memory_core.index.vectors import VectorIndex
from memory_core.language.speakers import Speakers
from memory_core.model import MemoryRecord, Passage, Scope
from memory_core.store import Ledger
from memory_core.store.changes import Changes, changes_since

BYTES_PER_ROW = 1600  # records, postings and columns, beyond the text and the vector
BYTES_PER_READING = 4200  # with its share of the graph and the signals
BYTES_PER_INDEX = 20_000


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
        self.row_count = 1
        self._ids = [""]  # by number
        self.rows_of: dict[str, range] = {}
        self.summaries_of: dict[str, set[str]] = defaultdict(set)
        self.merged_into: dict[str, set[str]] = defaultdict(set)
        self.unembedded: set[str] = set()
        self.columns = Columns()
        self.conversations = {code_of(None): 0}  # their numbers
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
        records = self.row_count * BYTES_PER_ROW + len(self.knowing.readings) * BYTES_PER_READING
        return BYTES_PER_INDEX + records + self._text_bytes + self.vectors.size

    @property
    def is_sparse(self) -> bool:
        """So many rows are blank that the next `sync` with anything to take in begins afresh."""
        return self._blank_rows > max(1000, self.row_count / 2)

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

    def id_at(self, row: int) -> str:
        """Empty for a blank row."""
        return self._ids[int(self.columns.memory[row])]

    def span_at(self, row: int) -> tuple[int, int]:
        return int(self.columns.start[row]), int(self.columns.stop[row])

    def memory_at(self, row: int) -> MemoryRecord:
        return self.memories[self.id_at(row)]

    def text_at(self, row: int) -> str:
        return self.memory_at(row).content[slice(*self.span_at(row))]

    def before(self, memory: MemoryRecord, count: int) -> list[MemoryRecord]:
        """The turns that lead up to this one, oldest first."""
        found: list[MemoryRecord] = []
        while len(found) < count and (earlier := self.memories.get((found[-1] if found else memory).follows or "")):
            if audience(earlier) != audience(memory):
                break
            found.append(earlier)
        return found[::-1]

    def question_before(self, row: int) -> str:
        """The question to which this row is a bare answer, while that question may still be shown."""
        return question_before(self, row)

    def visible(self, agent_id: str | None, scope: Scope) -> NDArray[np.bool_]:
        """For each row, whether this agent may recall it."""
        columns, count = self.columns, self.row_count
        own, shared = columns.agent[:count] == code_of(agent_id), columns.shared[:count]
        in_scope = own if scope == "local" else shared if scope == "shared" else own | shared
        allowed: NDArray[np.bool_] = in_scope & columns.recallable[:count]
        return allowed

    def nearest(self, memory: MemoryRecord, least: float, count: int) -> list[tuple[float, int]]:
        """The closest rows that are the same agent's and not the assistant's, with their cosines; closest first."""
        vector = self.vectors.vector(self.rows_of[memory.id][0])
        own = self.visible(memory.agent_id, "local") & ~self.columns.by_assistant[: self.row_count]
        cosines = self.vectors.cosines(vector, rows := self.vectors.shortlist(vector, own))
        close = cosines >= max(least, 1e-6)
        return nlargest(count, zip(cosines[close].tolist(), rows[close].tolist(), strict=True))

    def holders_of(self, term: str) -> Iterator[MemoryRecord]:
        return (self.memory_at(row) for row in self.keywords.rows_with(term) if self.id_at(row))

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
            self.keywords.keep_only(self.id_at)
        if vectors:
            part_topics(self, np.arange(self.row_count - len(vectors), self.row_count))
        for record in changes.memories:
            if record.id not in changes.passages:
                describe(self, record)
        for memory_id in self.knowing.take_in(changes):
            apply_reading(self, memory_id)
        for report in changes.reports:
            self.evidence.add_report(report, self.memories[report.memory_id])
        for link in changes.links:
            self.evidence.set_link(link)

    def _file(self, record: MemoryRecord) -> None:
        self._unfile(record.id)
        self.knowing.notice(self.memories.get(record.id), record)
        self.memories[record.id] = record
        if self._arrival.setdefault(record.id, len(self._ids)) == len(self._ids):
            self._ids.append(record.id)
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
        if rows := self.rows_of.pop(memory_id, None):
            self._blank_rows += len(rows)
            for links in (columns.before, columns.after):
                links[(links >= rows.start) & (links < rows.stop)] = 0
            for column in vars(columns).values():
                column[rows.start : rows.stop] = 0

    def _add_rows(self, record: MemoryRecord, passages: Sequence[Passage]) -> None:
        old_rows = self.rows_of.get(record.id)
        follower = int(self.columns.after[old_rows[-1]]) if old_rows else 0
        self._blank(record.id)
        rows = self.rows_of[record.id] = range(self.row_count, self.row_count + len(passages))
        self.columns.make_room(rows.stop)
        self.row_count, columns = rows.stop, self.columns
        for row, passage in zip(rows, passages, strict=True):
            columns.memory[row] = self._arrival[record.id]
            columns.start[row], columns.stop[row] = passage.start, passage.stop
            columns.embedded[row] = passage.vector is not None and passage.model == self._model
            fill(self, row, record, passage)
        if passages[0].model != self._model:
            self.unembedded.add(record.id)
        if follower:
            self.columns.before[follower], self.columns.after[rows[-1]] = rows[-1], follower
        describe(self, record)
        apply_reading(self, record.id)
