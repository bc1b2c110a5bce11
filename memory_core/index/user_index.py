"""One user's passages as rows, searchable by vector and by keyword, and the snapshot from which they load."""

import json
import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime
from functools import cache, reduce
from heapq import nlargest
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
import safetensors.numpy
import zstandard
from numpy.typing import NDArray

from memory_core.index import rows as per_row
from memory_core.index.evidence import Evidence
from memory_core.index.folds import KnowledgeCache, Readings
from memory_core.index.keywords import KeywordIndex
from memory_core.index.records import ENTRY, Catalog, Records
from memory_core.index.rows import Columns, audience, code_of
from memory_core.index.vectors import VectorIndex
from memory_core.language.baseline import Baselines
from memory_core.language.embedding import Vectors
from memory_core.language.encoder import Speakers
from memory_core.model import MemoryRecord, Passage, Scope, digest
from memory_core.reading.record import Reading
from memory_core.store import Ledger
from memory_core.store.changes import Changes, changes_since
from memory_core.store.snapshots import Header

log = logging.getLogger(__name__)

FORMAT = 3  # raise it when a snapshot holds anything else than before, other than a column
BYTES_PER_INDEX = 20_000
FAR_BEHIND = 20  # an index that lacks more than one in so many of a snapshot's rows is quicker loaded than caught up

OpenLedger: TypeAlias = Callable[[], AbstractContextManager[Ledger]]


def layout_of(model: str, timezone: str) -> str:
    """A snapshot of any other layout is not read, and is made again."""
    columns = [(name, column.dtype.str) for name, column in vars(Columns()).items()]
    return digest(FORMAT, per_row.LAYOUT, columns, ENTRY.descr, model, timezone)


class UserIndex:
    """Rows are only ever added; a deleted or rewritten memory leaves blank ones. Hold `lock` to use it."""

    def __init__(self, model: str, timezone: str, open_ledger: OpenLedger) -> None:
        self.lock = threading.RLock()
        self.upkeep = threading.RLock()  # one maintenance pass at a time
        self.reading = threading.RLock()  # and one reader of unread turns
        self._model, self.timezone, self._open_ledger = model, timezone, open_ledger
        self._layout = layout_of(model, timezone)
        self._damaged = Header()
        self._reset(user_id=None)

    def _reset(self, user_id: int | None, entries: Catalog | None = None) -> None:
        open_ledger = self._open_ledger  # with no cycle, an index that is evicted is freed at once

        def records(ids: Sequence[str]) -> dict[str, MemoryRecord]:
            with open_ledger() as ledger:
                return {record.id: record for record in ledger.memories.get_many(ids)}

        def readings(ids: Sequence[str]) -> dict[str, Reading]:
            with open_ledger() as ledger:
                return {key: Reading.model_validate_json(text) for key, text in ledger.readings.get_many(ids).items()}

        self.user_id, self.version = user_id, 0
        self.rows_of = Catalog() if entries is None else entries
        self.memories = Records(self.rows_of, records)
        self.readings = Readings(self.memories, readings)
        self.folds = KnowledgeCache(self.memories, self.readings)
        self.unembedded: set[str] = set()
        self.row_count = 1
        self.columns = Columns()
        self.conversations = {code_of(None): 0}  # their numbers
        self.speakers = Speakers()
        self.projects: tuple[str, ...] = ()
        self.evidence = Evidence(self._model)
        self.keywords = KeywordIndex()
        self.keywords.append([])
        self.vectors = VectorIndex()
        self.vectors.extend([None])
        self._blank_rows = 0
        self._stored = Header()  # of the snapshot in the store, as last seen
        self._changed_records = 0  # since that one

    @property
    def size(self) -> int:
        parts = (self.rows_of, self.memories, self.readings, self.folds, self.evidence, self.keywords, self.vectors)
        columns = sum(column.nbytes for column in vars(self.columns).values())
        return BYTES_PER_INDEX + columns + sum(part.size for part in parts)

    @property
    def is_sparse(self) -> bool:
        """So many rows are blank that the next `sync` with anything to take in begins afresh."""
        return self._blank_rows > max(1000, self.row_count / 2)

    @property
    def unsaved(self) -> int:
        """The work that a load from the stored snapshot would leave to do, in rows."""
        new_rows = abs(self.row_count - self._stored.row_count)
        return new_rows + self._changed_records + 10 * self.folds.wish_vectors.unsaved

    def sync(self, ledger: Ledger | None = None) -> None:
        """Takes in what the store has gained or lost since the version that this index holds.

        Given no transaction, it ends its own before the slow part, which may need a connection to fetch records.
        """
        with self._whole_or_nothing():
            with nullcontext(ledger) if ledger else self._open_ledger() as source:
                changes = self._news(source)
            if changes:
                self.advance(changes, source.committed)

    def advance(self, changes: Changes, version: int) -> None:
        """Takes in all that was written after the version that this index holds, up to `version`."""
        with self._whole_or_nothing():
            self._take_in(changes)
        self.version = version

    def order_of(self, memory_id: str) -> tuple[datetime, int]:
        """Sorts memories as they were said; those of one moment, as they were stored."""
        return self.rows_of.order_of(memory_id)

    def id_at(self, row: int) -> str:
        """Empty for a blank row."""
        return self.rows_of.ids[int(self.columns.memory[row])]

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
        return per_row.question_before(self, row)

    def visible(self, agent_id: str | None, scope: Scope) -> NDArray[np.bool_]:
        """For each row, whether this agent may recall it, in any project."""
        columns, count = self.columns, self.row_count
        own, shared = columns.agent[:count] == code_of(agent_id), columns.shared[:count]
        in_scope = own if scope == "local" else shared if scope == "shared" else own | shared
        allowed: NDArray[np.bool_] = in_scope & columns.recallable[:count]
        return allowed

    def in_projects(self, project_ids: Iterable[str | None]) -> NDArray[np.bool_]:
        return np.isin(self.columns.project[: self.row_count], list(map(code_of, project_ids)))

    def likeness(self, row: int, others: NDArray[np.intp], baselines: Baselines) -> Vectors:
        """From 0 for unrelated to 1 for identical, whatever the embedder and the language."""
        cosines = self.vectors.cosines(vector := self.vectors.vector(row), others)
        if vector is None or not cosines.any():
            return cosines
        return baselines.near(vector, int(self.columns.script[row])).likeness_of(cosines)

    def nearest(self, memory: MemoryRecord, least: float, count: int, baselines: Baselines) -> list[tuple[float, int]]:
        """The likest nearby rows of the same agent and project, less replies, with their likeness; closest first."""
        columns, rows = self.columns, self.vectors.around(row := self.rows_of[memory.id][0])
        own = (columns.agent[rows] == code_of(memory.agent_id)) & columns.recallable[rows] & ~columns.by_assistant[rows]
        if self.projects:
            own &= columns.project[rows] == code_of(memory.project_id)
        rows = self.vectors.shortlist_among(row, rows[own])
        close = (likeness := self.likeness(row, rows, baselines)) >= max(least, 1e-6)
        return nlargest(count, zip(likeness[close].tolist(), rows[close].tolist(), strict=True))

    def holding_all(self, wanted: Iterable[str]) -> set[str]:
        """The ids of the memories that have every one of these terms."""
        holders = [self.columns.memory[self.keywords.rows_with(term)] for term in wanted]
        return set(map(self.rows_of.ids.__getitem__, reduce(np.intersect1d, holders).tolist())) if holders else set()

    def holding_close(self, signs: Iterable[tuple[frozenset[str], int]], among: set[str]) -> set[str]:
        """Those of these memories that have so many of some sign's terms within two passages in a row."""
        is_among = np.isin(self.columns.memory, [self.rows_of.numbers[key] for key in among])

        @cache
        def pairs_with(term: str) -> set[int]:
            rows = self.keywords.rows_with(term)
            return {*(rows := rows[is_among[rows]]).tolist(), *(rows - 1).tolist()}

        found: set[int] = set()
        for wanted, least in signs:
            pairs = sorted(map(pairs_with, wanted), key=len)
            near = set[int]().union(*pairs[: len(pairs) - least + 1])  # one of the rarest must be there
            counts = Counter(chain.from_iterable(near & each for each in pairs))
            found.update(row for row, count in counts.items() if count >= least)
        return among.intersection(map(self.id_at, found))

    def snapshot(self) -> tuple[Header, bytes]:
        """Plain arrays and JSON, compressed. It has terms and ids, and no memory's text."""
        wishes = self.folds.wish_vectors
        parts: dict[str, Mapping[str, Any]] = {
            "columns": {name: column[: self.row_count] for name, column in vars(self.columns).items()},
            "keywords": self.keywords.state(),
            "vectors": self.vectors.state(),
            "wishes": wishes.state(),
            "index": {
                "ids": self.rows_of.ids,
                "entries": self.rows_of.table.view(np.uint8),
                "records": self.memories.state(),
                "readings": self.readings.state(),
                "unembedded": list(self.unembedded),
                "conversations": list(self.conversations),
                "speakers": list(self.speakers.names),
                "projects": self.projects,
            },
        }
        return Header(self.version, self._layout, self.row_count), _pack(parts)

    def note_snapshot(self, stored: Header) -> None:
        self._stored, self._damaged = stored, self._damaged if not stored.layout else Header()
        self._changed_records = self.folds.wish_vectors.unsaved = 0

    @contextmanager
    def _whole_or_nothing(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._reset(user_id=None)
            raise

    def _news(self, ledger: Ledger) -> Changes | None:
        """Loads the snapshot first, where that saves time."""
        if ledger.user_id != self.user_id:
            self._reset(ledger.user_id)
        if ledger.committed <= self.version:
            return None
        stored = ledger.snapshots.header()
        if stored.layout != self._layout or stored == self._damaged:
            stored = Header()
        is_loaded = stored.version > self.version and stored.row_count - self.row_count > stored.row_count / FAR_BEHIND
        if is_loaded and not self._load(ledger, stored.version):
            self._damaged, stored = stored, Header()
        if self.is_sparse:
            self._reset(ledger.user_id)
        if stored != self._stored:
            self.note_snapshot(stored)
        return changes_since(ledger, self.version, after_snapshot=is_loaded)

    def _load(self, ledger: Ledger, version: int) -> bool:
        self._reset(ledger.user_id)
        try:
            parts = _unpack(ledger.snapshots.data())
        except zstandard.ZstdError:
            log.warning("a user's snapshot is damaged, and is made again")
            return False
        own = parts["index"]
        self._reset(ledger.user_id, Catalog(own["ids"], own["entries"].view(ENTRY)))
        vars(self.columns).update(parts["columns"])
        self.keywords.restore(parts["keywords"])
        self.vectors.restore(parts["vectors"])
        self.folds.wish_vectors.restore(parts["wishes"])
        self.memories.restore(*own["records"])
        self.readings.restore(*own["readings"])
        self.unembedded, self.speakers = set(own["unembedded"]), Speakers(own["speakers"])
        self.projects = tuple(own["projects"])
        self.conversations = {code: number for number, code in enumerate(own["conversations"])}
        self.version, self.row_count = version, len(self.columns.memory)
        self._blank_rows = self.row_count - 1 - int(np.count_nonzero(self.columns.memory))
        return True

    def _take_in(self, changes: Changes) -> None:
        first_new, were_blank = self.row_count, self._blank_rows
        for memory_id in filter(self.memories.__contains__, changes.removed):
            self._remove(memory_id)
        self.speakers = self.speakers.including(record.speaker for record in changes.memories)
        for record in changes.memories:
            self._file(record)
        self.memories.load([*changes.passages, *(report.memory_id for report in changes.reports)])
        self.columns.make_room(first_new + sum(map(len, changes.passages.values())))
        vectors: list[bytes | None] = []
        for memory_id, passages in changes.passages.items():
            self._add_rows(self.memories[memory_id], passages)
            vectors += [passage.vector if passage.model == self._model else None for passage in passages]
        self.vectors.extend(vectors)
        if self._blank_rows > were_blank:
            self._forget_blank_rows()
        for record in changes.memories:
            if record.id not in changes.passages:
                per_row.describe(self, record)
                self._changed_records += 1
        self.folds.take_in(changes)
        if self._blank_rows > were_blank:
            self.folds.forget_lost_wishes()
        for memory_id, *_ in changes.readings:
            per_row.apply_reading(self, memory_id)
        for report in changes.reports:
            self.evidence.add_report(report, self.memories[report.memory_id])
        for link in changes.links:
            self.evidence.set_link(link)

    def _file(self, record: MemoryRecord) -> None:
        is_new = record.id not in self.memories
        is_folded = record.role != "assistant" or self.readings.of_replies.get(record.id)
        if (self.memories.file(record) and is_folded) or (is_new and record.is_excerpt and record.voice == "user"):
            self.folds.drop()
        if record.project_id and record.project_id not in self.projects:
            self.projects += (record.project_id,)
        if is_new:
            self.readings.expect(record)

    def _remove(self, memory_id: str) -> None:
        self._blank(memory_id)
        self.readings.remove(memory_id)
        self.memories.remove(memory_id)
        self.evidence.drop(memory_id)
        self.folds.drop()

    def _blank(self, memory_id: str) -> None:
        self.unembedded.discard(memory_id)
        if rows := self.rows_of.get(memory_id):
            self._blank_rows += len(rows)
            for column in vars(self.columns).values():
                column[rows.start : rows.stop] = 0

    def _forget_blank_rows(self) -> None:
        """Whatever is left of them would reach the next snapshot."""
        is_live = self.columns.memory != 0
        for neighbours in (self.columns.before, self.columns.after):
            neighbours *= is_live[neighbours]
        self.keywords.keep_only(is_live)
        self.vectors.keep_only(is_live)
        speaking = set(self.rows_of.table["speaker"].tolist()) if self.speakers.names else set()
        self.speakers = Speakers(name for name in self.speakers.names if code_of(name) in speaking)
        self.projects = tuple(key for key in self.projects if code_of(key) in self.rows_of.table["project"])

    def _add_rows(self, record: MemoryRecord, passages: Sequence[Passage]) -> None:
        columns, old_rows = self.columns, self.rows_of.get(record.id)
        follower = int(columns.after[old_rows[-1]]) if old_rows else 0
        self._blank(record.id)
        entry, rows = self.rows_of.entry(record.id), range(self.row_count, self.row_count + len(passages))
        entry["first_row"], entry["row_count"], self.row_count = rows.start, len(rows), rows.stop
        columns.memory[rows.start : rows.stop] = self.rows_of.numbers[record.id]
        for row, passage in zip(rows, passages, strict=True):
            columns.start[row], columns.stop[row] = passage.start, passage.stop
            columns.embedded[row] = passage.vector is not None and passage.model == self._model
            per_row.fill(self, row, record, passage)
        if passages[0].model != self._model:
            self.unembedded.add(record.id)
        if follower and columns.memory[follower]:
            columns.before[follower], columns.after[rows[-1]] = rows[-1], follower
        per_row.describe(self, record)
        per_row.apply_reading(self, record.id)


def _pack(parts: Mapping[str, Mapping[str, Any]]) -> bytes:
    arrays: dict[str, NDArray[Any]] = {}
    rest = {part: dict(values) for part, values in parts.items()}
    for part, values in parts.items():
        arrays |= {f"{part}.{key}": rest[part].pop(key) for key in values if isinstance(values[key], np.ndarray)}
    arrays["rest"] = np.frombuffer(json.dumps(rest).encode(), np.uint8)
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(safetensors.numpy.save(arrays))


def _unpack(data: bytes) -> dict[str, dict[str, Any]]:
    arrays = safetensors.numpy.load(zstandard.decompress(data))
    parts: dict[str, dict[str, Any]] = json.loads(arrays.pop("rest").tobytes())
    for name, values in arrays.items():
        part, key = name.split(".")
        parts[part][key] = values
    return parts
