"""Turns, notes and summaries, with their passages."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from datetime import datetime, timedelta
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
import sqlalchemy as sa

from memory_core.model import MemoryRecord, Passage, Viewer
from memory_core.store.schema import memories, passages, removals, users
from memory_core.store.table import IDS, SINCE, USER, UserTable, in_chunks, newer, select_as

REVIEW_EVERY = timedelta(days=7)
LATEST_ALIKE = 8

_FIELDS = [field.name for field in fields(MemoryRecord)]
_RECORDS = select_as(MemoryRecord, memories)
# A sum in place of a bare column keeps the planner off the indexes that list a whole user.
_NEW_RECORDS = _RECORDS.where(newer(memories)).order_by(memories.c.seq + 0)
_AMONG = sa.and_(memories.c.id.in_(IDS), memories.c.user_id + 0 == USER)
_BY_ID = _RECORDS.where(_AMONG).order_by(memories.c.seq + 0)
_NEW_PASSAGES = (
    sa.select(*passages.c["memory_id", "model", "spans", "vectors"])
    .where(newer(passages))
    .order_by(passages.c.version, passages.c.seq)
)
_SPAN = struct.Struct("<3i")
_NEW_REMOVALS = sa.select(removals.c.memory_id).where(newer(removals))
_BY_FINGERPRINT = (
    sa.select(*memories.c["id", "fingerprint", "conversation_id"])
    .where(memories.c.user_id == USER, memories.c.fingerprint.in_(IDS))
    .where(memories.c.agent_id.is_not_distinct_from(sa.bindparam("agent", type_=sa.Text)))
    .order_by(memories.c.seq + 0)
)
_COUNT_AFTER = sa.select(sa.func.count()).select_from(
    sa.select(memories.c.seq)
    .where(memories.c.user_id == USER, memories.c.seq > SINCE)
    .limit(sa.bindparam("most"))
    .subquery()
)
_UPDATE = memories.update().where(_AMONG)
_COUNT_USE = _UPDATE.values(
    state=sa.case((memories.c.state == "faded", "active"), else_=memories.c.state),
    uses=memories.c.uses + 1,
    importance=memories.c.full_importance,
).returning(memories.c.id)
_HOLD = (
    users.update()
    .where(users.c.id == USER)
    .values(
        held_memories=users.c.held_memories + sa.bindparam("count"),
        held_characters=users.c.held_characters + sa.bindparam("characters"),
    )
)


class Memories(UserTable):
    table = memories

    def __init__(self, connection: sa.Connection, user_id: int, version: int) -> None:
        super().__init__(connection, user_id, version)
        self.edited: set[str] = set()  # by this transaction: changed or deleted, other than by use and decay
        self.has_lost_words = False

    def add(self, records: Sequence[MemoryRecord], fingerprints: Mapping[str, str] | None = None) -> None:
        rows = ({name: getattr(record, name) for name in _FIELDS} for record in records)
        known = fingerprints or {}
        self._insert(row | {"fingerprint": known.get(row["id"]), "review_at": row["stored_at"]} for row in rows)
        counted = [len(record.content) for record in records if record.role != "summary"]
        self._hold(len(counted), sum(counted))

    def get(self, memory_id: str) -> MemoryRecord | None:
        return next(iter(self.get_many([memory_id])), None)

    def get_many(self, ids: Iterable[str]) -> list[MemoryRecord]:
        return list(map(_record, self._run_for(_BY_ID, ids)))

    def changed_since(self, version: int) -> list[MemoryRecord]:
        return list(map(_record, self._run(_NEW_RECORDS, since=version).all()))

    def groups(self, viewer: Viewer) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        """Counts, importances and times for each mix of labels, in the order first stored. No text is read."""
        labels = memories.c["role", "state", "kind", "category", "conversation_id", "project_id"]
        said = memories.c.created_at
        sums = sa.func.count().label("size"), sa.func.sum(memories.c.importance).label("importance")
        query = sa.select(*labels, *sums, sa.func.min(said).label("first"), sa.func.max(said).label("last"))
        if viewer.agent_id is not None:
            query = query.where((memories.c.agent_id == viewer.agent_id) | (memories.c.visibility == "shared"))
        if viewer.project_id is not None:
            query = query.where(memories.c.project_id == viewer.project_id)
        return self._run(query.where(self.mine).group_by(*labels).order_by(sa.func.min(memories.c.seq))).all()

    def in_conversation(self, conversation_id: str) -> list[MemoryRecord]:
        return self._select(memories.c.conversation_id == conversation_id)

    def with_fingerprints(
        self, fingerprints: Iterable[str], agent_id: str | None, conversation_id: str | None, *, every: bool = False
    ) -> dict[str, list[MemoryRecord]]:
        """One agent's turns under each fingerprint, oldest first: in one conversation, or with None in any.

        Countless conversations open with "hi". So unless `every` is wanted, these are the latest few under each
        fingerprint, and the others of those conversations.
        """
        found: dict[str, dict[str, str | None]] = defaultdict(dict)
        for key, fingerprint, place in self._run_for(_BY_FINGERPRINT, fingerprints, agent=agent_id):
            if conversation_id in (None, place):
                found[fingerprint][key] = place
        places = {place for own in found.values() for place in islice(reversed(own.values()), LATEST_ALIKE)}
        wanted = (key for own in found.values() for key, place in own.items() if every or place in places)
        records = {record.id: record for record in self.get_many(wanted)}
        return {mark: [records[key] for key in own if key in records] for mark, own in found.items()}

    def fingerprints_of(self, ids: Iterable[str]) -> list[str]:
        return [mark for (mark,) in self._run_for(sa.select(memories.c.fingerprint).where(_AMONG), ids) if mark]

    def last_in(self, conversation_id: str) -> MemoryRecord | None:
        last = self._select(memories.c.conversation_id == conversation_id, order=memories.c.seq.desc(), limit=1)
        return next(iter(last), None)

    def position_of(self, memory_id: str) -> int:
        return int(self._run(sa.select(memories.c.seq).where(_AMONG), ids=[memory_id]).scalar() or 0)

    def count_after(self, position: int, at_most: int) -> int:
        return int(self._run(_COUNT_AFTER, since=position, most=at_most).scalar_one())

    def after(self, position: int, limit: int) -> list[MemoryRecord]:
        return self._select(memories.c.seq > position, limit=limit)

    def due_for_review(self, now: datetime, limit: int) -> list[MemoryRecord]:
        return self._select(memories.c.review_at <= now, order=None, limit=limit)

    def next_review(self) -> datetime | None:
        soonest: datetime | None = self.connection.scalar(sa.select(sa.func.min(memories.c.review_at)).where(self.mine))
        return soonest

    def said_before(self, moment: datetime) -> list[MemoryRecord]:
        return self._select(memories.c.created_at < moment)

    def replies_to(self, question: MemoryRecord) -> list[MemoryRecord]:
        return self._select(memories.c.conversation_id == question.conversation_id, memories.c.follows == question.id)

    def merged_into(self, ids: Iterable[str]) -> set[str]:
        """For a writer that does not hold the user's index."""
        query = sa.select(memories.c.id).where(self.mine, memories.c.state == "merged")
        return {row.id for row in self._run_for(query.where(memories.c.replaced_by.in_(IDS)), ids)}

    def ids_in_use(self, ids: Iterable[str]) -> dict[str, bool]:
        """Those of the ids that any user's memory has, each with whether that memory is this user's."""
        rows = self._run_for(sa.select(memories.c.id, memories.c.user_id).where(memories.c.id.in_(IDS)), ids)
        return {row.id: row.user_id == self.user_id for row in rows}

    def summaries_of(self, ids: Iterable[str]) -> list[str]:
        """It reads every summary, so whoever has the index should ask that."""
        cited = set(ids)
        query = sa.select(memories.c.id, memories.c.sources).where(self.mine, memories.c.role == "summary")
        return [row.id for row in self.connection.execute(query) if cited.intersection(row.sources)] if cited else []

    def update(self, ids: Iterable[str], **values: Any) -> None:
        for chunk in in_chunks(ids):
            self.edited.update(chunk)
            self.has_lost_words |= "content" in values or "tags" in values
            if "content" in values:
                count, characters = self._size_of(chunk)
                self._hold(0, count * len(values["content"]) - characters)
            # As parameters, since what is written into a statement stays in SQLAlchemy's cache.
            self._run(_UPDATE, ids=chunk, version=self.version, **values)

    def update_each(self, changes: Mapping[str, Mapping[str, Any]]) -> None:
        """Sets the same columns to different values, by id."""
        if changes:
            statement = memories.update().where(memories.c.id == sa.bindparam("memory_id"))
            rows = [{**values, "memory_id": key, "version": self.version} for key, values in changes.items()]
            self.connection.execute(statement, rows)

    def schedule_review(self, ids: Sequence[str], at: datetime | None) -> None:
        """No cache holds this column, so the rows keep their version."""
        self._run(_UPDATE, ids=ids, review_at=at)

    def count_use(self, ids: Sequence[str], at: datetime) -> list[str]:
        """Use undoes decay, and brings a faded memory back. Returns those of the ids that still exist."""
        used = self._run(_COUNT_USE, ids=ids, version=self.version, used_at=at, review_at=at + REVIEW_EVERY)
        return list(used.scalars())

    def revive(self, ids: Iterable[str], at: datetime) -> None:
        for chunk in in_chunks(ids):
            self.update(chunk, state="active", replaced_by=None, used_at=at, review_at=at + REVIEW_EVERY)
            self._run(_UPDATE.values(importance=memories.c.full_importance), ids=chunk)

    def remove(self, ids: Iterable[str]) -> None:
        """Deletes memories and, by cascade, every row derived from them."""
        for chunk in in_chunks(ids):
            count, characters = self._size_of(chunk)
            self._hold(-count, -characters)
            deleted = self._run(memories.delete().where(_AMONG).returning(memories.c.id), ids=chunk).scalars()
            if notices := [{"user_id": self.user_id, "version": self.version, "memory_id": gone} for gone in deleted]:
                self.connection.execute(removals.insert(), notices)
                self.edited.update(chunk)
                self.has_lost_words = True

    def removed_since(self, version: int) -> Sequence[str]:
        return self._run(_NEW_REMOVALS, since=version).scalars().all()

    def _size_of(self, ids: Sequence[str]) -> tuple[int, int]:
        lengths = sa.select(sa.func.length(memories.c.content)).where(_AMONG, memories.c.role != "summary")
        found = self._run(lengths, ids=ids).scalars().all()
        return len(found), sum(found)

    def _hold(self, count: int, characters: int) -> None:
        """Keeps the user's totals, so that checking a storage limit counts no rows."""
        if count or characters:
            self._run(_HOLD, count=count, characters=characters)

    def _select(
        self, *conditions: sa.ColumnElement[bool], order: Any = memories.c.seq, limit: int | None = None
    ) -> list[MemoryRecord]:
        query = _RECORDS.where(self.mine, *conditions).order_by(order).limit(limit)
        return list(map(_record, self.connection.execute(query)))


class Passages(UserTable):
    table = passages

    def add(self, new: Iterable[Passage]) -> None:
        rows: dict[str, dict[str, Any]] = {}
        for passage in new:
            key, codes = passage.memory_id, _as_bytes(passage.vector) if passage.vector else b""
            blank = {"memory_id": key, "model": passage.model, "spans": bytearray(), "vectors": bytearray()}
            row = rows.setdefault(key, blank)
            row["spans"] += _SPAN.pack(passage.start, passage.stop, -len(codes))
            row["vectors"] += codes
        self._insert(rows.values())

    def replace(self, new: Sequence[Passage]) -> None:
        """Gives some memories a new set of passages."""
        for chunk in in_chunks({passage.memory_id for passage in new}):
            self.connection.execute(passages.delete().where(passages.c.memory_id.in_(chunk)))
        self.add(new)

    def changed_since(self, version: int) -> dict[str, list[Passage]]:
        found = {}
        for key, model, spans, vectors in self._run(_NEW_PASSAGES, since=version).all():
            packed = BytesIO(vectors)
            found[key] = [Passage(key, a, b, model, _vector(packed, size)) for a, b, size in _SPAN.iter_unpack(spans)]
        return found


def _as_bytes(vector: bytes) -> bytes:
    """A byte a dimension, which is all that the index uses. A vector's length is 1, so its scale need not be kept."""
    values = np.frombuffer(vector, "<f2").astype(np.float32)
    return bytes(np.rint(values * (127 / max(float(np.abs(values).max()), 1e-12))).astype(np.int8).data)


def _vector(packed: BytesIO, size: int) -> bytes | None:
    if size >= 0:
        return packed.read(size) or None
    values = np.frombuffer(packed.read(-size), np.int8).astype(np.float32)
    return (values / max(float(np.linalg.norm(values)), 1)).astype("<f2").tobytes()


def _record(row: sa.Row[Any]) -> MemoryRecord:
    values = dict(zip(_FIELDS, row, strict=False))
    values.update(tags=tuple(values["tags"]), sources=tuple(values["sources"]))
    return MemoryRecord(**values)
