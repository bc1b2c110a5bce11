"""Notes: what callers store on purpose."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from memory_core.arguments import Labels, Note
from memory_core.engine import Engine
from memory_core.language.redaction import redact, redact_values
from memory_core.learning.admission import note_growth, require_room
from memory_core.learning.labels import labelled
from memory_core.learning.understanding import understand
from memory_core.model import GIVEN_READING, MemoryRecord, Owner, Viewer
from memory_core.recall.process import prepare
from memory_core.store.table import in_chunks

RATED_AT_ONCE = 20


def remember(engine: Engine, owner: Owner, viewer: Viewer, notes: Sequence[Note]) -> list[MemoryRecord]:
    require_room(engine, owner, [note.content for note in notes])
    records = [record for chunk in in_chunks(notes, RATED_AT_ONCE) for record in as_records(engine, viewer, chunk)]
    if records:
        passages = engine.encoder.passages(records, engine.speakers(owner))
        with engine.store.writing(owner, create=True) as ledger:
            ledger.memories.add(records)
            ledger.passages.add(passage for own in passages.values() for passage in own)
            note_growth(engine, ledger)
        understand(engine, owner)
        prepare(engine, owner, viewer)
    return records


def as_records(engine: Engine, viewer: Viewer, notes: Sequence[Note]) -> list[MemoryRecord]:
    now, records = engine.clock(), []
    contexts = [_context_text(note) for note in notes]
    for note, context in zip(notes, contexts, strict=True):
        draft = MemoryRecord(
            content=redact(note.content),
            role="note",
            kind="note",
            source="note",
            created_at=note.created_at or now,
            stored_at=now,
            timezone=note.timezone,
            conversation_id=note.conversation_id,
            **viewer._asdict(),
        )
        records.append(replace(labelled(draft, context), **given_labels(note)))
    unrated = [record for record in records if record.rated_by == "rule"]
    if engine.helper and unrated:
        ratings = engine.helper.rate([record.content for record in unrated], " ".join(dict.fromkeys(contexts)))
        rated = {record.id: rating(value, "helper") for record, value in zip(unrated, ratings or (), strict=False)}
        records = [replace(record, **rated.get(record.id, {})) for record in records]
    return records


def rating(importance: float, by: str) -> dict[str, Any]:
    return {"importance": importance, "full_importance": importance, "rated_by": by}


def given_labels(labels: Labels) -> dict[str, Any]:
    """The labels that the caller set, as fields of a record."""
    given = {name: value for name in Labels.model_fields if (value := getattr(labels, name)) is not None}
    given = {name: redact_values(value) for name, value in given.items()}
    given.get("metadata", {}).pop(GIVEN_READING, None)  # or a model's `remember` could make a rule
    if labels.tags is not None:
        given["tags"] = tuple(given["tags"])
    return given | ({} if labels.importance is None else rating(labels.importance, "caller"))


def _context_text(note: Note) -> str:
    if isinstance(note.context, dict):
        return json.dumps(list(redact_values(note.context).values()), ensure_ascii=False)
    return redact(note.context or "")
