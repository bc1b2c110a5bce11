"""What callers store and change on purpose: notes, edits, corrections, and hiding or pinning a memory."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from memory_core.arguments import Edit, Labels, Note, require
from memory_core.engine import Engine
from memory_core.errors import NotFoundError
from memory_core.index import UserIndex
from memory_core.language.redaction import redact, redact_values
from memory_core.learning.drafts import labelled
from memory_core.learning.echoes import echoes_of, repeats_of, summaries_citing
from memory_core.learning.labels import estimate
from memory_core.learning.schedule import note_growth
from memory_core.learning.understanding import understand, unlearn
from memory_core.model import Firing, MemoryRecord, Owner
from memory_core.store import Ledger
from memory_core.store.table import in_chunks

RATED_AT_ONCE = 20
CORRECTION_IMPORTANCE = 0.8


def find(index: UserIndex, memory_id: str, agent_id: str | None, *, to_change: bool = False) -> MemoryRecord:
    """A memory that the agent may look at; to change it, it must be the agent's own."""
    require(isinstance(memory_id, str), "memory_id", "a string, such as `hit.memory.id`")
    memory = index.memories.get(memory_id)
    if memory and (agent_id in (None, memory.agent_id) if to_change else memory.is_open_to(agent_id)):
        return memory
    raise NotFoundError(f"no memory {memory_id[:64]!r}" + (" of this agent's own" if agent_id and to_change else ""))


def remember(engine: Engine, owner: Owner, agent_id: str | None, notes: Sequence[Note]) -> list[MemoryRecord]:
    records = [record for chunk in in_chunks(notes, RATED_AT_ONCE) for record in _drafts(engine, agent_id, chunk)]
    if records:
        passages = engine.encoder.passages(records, engine.speakers(owner))
        with engine.store.writing(owner, create=True) as ledger:
            ledger.memories.add(records)
            ledger.passages.add(passage for own in passages.values() for passage in own)
            note_growth(engine, ledger)
        understand(engine, owner)
    return records


def edit(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str, changes: Edit) -> MemoryRecord:
    """Old words are gone for good, as after a deletion, and so is whatever echoed them."""
    with engine.indexes.open(owner) as index:
        old, speakers = find(index, memory_id, agent_id, to_change=True), index.speakers
    values = _given(changes)
    if changes.content is not None:
        values["content"] = redact(changes.content)
        before, after = estimate(old.content, old.role), estimate(values["content"], old.role)
        for label in ("category", "tags"):
            if getattr(old, label) == getattr(before, label):  # it was worked out from the old words
                values.setdefault(label, getattr(after, label))
    new = replace(old, **values)
    passages = engine.encoder.passages([new], speakers)[new.id]
    with engine.editing(owner) as (ledger, index):
        find(index, memory_id, agent_id, to_change=True)
        ledger.memories.remove(summaries_citing(index, [old.id]))
        if new.content != old.content:
            ledger.memories.remove(echoes_of(index, [old], kept=new.content))
            ledger.memories.update(index.merged_into.get(old.id, ()), state="active", replaced_by=None)
            unlearn(ledger, index, {old.id})
        ledger.memories.update([old.id], review_at=engine.clock(), **values)
        ledger.passages.replace(passages)
    understand(engine, owner, again=[old.id] if new.content != old.content and old.is_first_hand else [])
    engine.store.scrub()
    return new


def correct(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str, content: str) -> MemoryRecord:
    """Stores the right version with weight, and hides the wrong one behind it. `restore` brings that back."""
    with engine.indexes.open(owner) as index:
        old, speakers = find(index, memory_id, agent_id, to_change=True), index.speakers
    kind = old.kind if old.role == "note" else None
    importance = max(old.full_importance, CORRECTION_IMPORTANCE)
    note = Note(content=content, kind=kind, importance=importance, visibility=old.visibility, source="correction")
    new = replace(
        _drafts(engine, old.agent_id, [note])[0], metadata=old.metadata, speaker=old.speaker, pinned=old.pinned
    )
    passages = engine.encoder.passages([new], speakers)[new.id]
    with engine.editing(owner) as (ledger, index):
        find(index, memory_id, agent_id, to_change=True)
        ledger.memories.add([new])
        ledger.passages.add(passages)
        hide(ledger, index, old, replaced_by=new.id, kept=new.content)
        now = engine.clock()
        ledger.firings.add(
            [Firing.by_hand("dopamine", "correct", new, now), Firing.by_hand("gaba", "correct", old, now)]
        )
        note_growth(engine, ledger)
    understand(engine, owner)
    return new


def suppress(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str) -> None:
    with engine.editing(owner) as (ledger, index):
        memory = find(index, memory_id, agent_id, to_change=True)
        hide(ledger, index, memory)
        ledger.firings.add([Firing.by_hand("gaba", "suppress", memory, engine.clock())])


def hide(
    ledger: Ledger, index: UserIndex, memory: MemoryRecord, replaced_by: str | None = None, kept: str = ""
) -> None:
    """Suppresses a memory, with its repeats and the replies that echo it, which then name it in `replaced_by`."""
    repeats = repeats_of(index, memory)
    echoes = (echoes_of(index, [memory, *repeats], kept) | {repeat.id for repeat in repeats}) - {memory.id}
    visible = [key for key in echoes if index.memories[key].state in ("active", "faded", "merged")]
    ledger.memories.remove(summaries_citing(index, [memory.id, *visible]))
    ledger.memories.update(visible, state="suppressed", replaced_by=memory.id)
    ledger.memories.update([memory.id], state="suppressed", replaced_by=replaced_by)


def restore(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str) -> None:
    """Undoes suppression, merging, fading and decay."""
    with engine.editing(owner) as (ledger, index):
        memory = find(index, memory_id, agent_id, to_change=True)
        hidden = [m for m in index.memories.values() if m.state == "suppressed" and m.replaced_by == memory.id]
        echoes = [] if memory.source == "correction" else [other.id for other in hidden]
        ledger.memories.revive([memory.id, *echoes], engine.clock())


def pin(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str, pinned: bool) -> None:
    with engine.editing(owner) as (ledger, index):
        memory = find(index, memory_id, agent_id, to_change=True)
        if pinned and memory.state != "suppressed":
            ledger.memories.revive([memory.id], engine.clock())
        if pinned and not memory.pinned:
            ledger.firings.add([Firing.by_hand("dopamine", "pin", memory, engine.clock())])
        ledger.memories.update([memory.id], pinned=pinned, review_at=engine.clock())


def _drafts(engine: Engine, agent_id: str | None, notes: Sequence[Note]) -> list[MemoryRecord]:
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
            agent_id=agent_id,
        )
        records.append(replace(labelled(draft, context), **_given(note)))
    unrated = [record for record in records if record.rated_by == "rule"]
    if engine.helper and unrated:
        ratings = engine.helper.rate([record.content for record in unrated], " ".join(dict.fromkeys(contexts)))
        rated = {record.id: rating(value, "helper") for record, value in zip(unrated, ratings or (), strict=False)}
        records = [replace(record, **rated.get(record.id, {})) for record in records]
    return records


def rating(importance: float, by: str) -> dict[str, Any]:
    return {"importance": importance, "full_importance": importance, "rated_by": by}


def _given(labels: Labels) -> dict[str, Any]:
    """The labels that the caller set, as fields of a record."""
    given = {name: value for name in Labels.model_fields if (value := getattr(labels, name)) is not None}
    given = {name: redact_values(value) for name, value in given.items()}
    if labels.tags is not None:
        given["tags"] = tuple(given["tags"])
    return given | ({} if labels.importance is None else rating(labels.importance, "caller"))


def _context_text(note: Note) -> str:
    if isinstance(note.context, dict):
        return json.dumps(list(redact_values(note.context).values()), ensure_ascii=False)
    return redact(note.context or "")
