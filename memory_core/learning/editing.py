"""What callers change on purpose: edits, corrections, and hiding, restoring or pinning a memory."""

from dataclasses import replace

from memory_core.arguments import Edit, Note, require
from memory_core.engine import Engine
from memory_core.errors import NotFoundError
from memory_core.index import UserIndex
from memory_core.language.redaction import redact
from memory_core.learning.echoes import echoes_of, repeats_of, summaries_citing
from memory_core.learning.hiding import corrected, hide
from memory_core.learning.labels import estimate
from memory_core.learning.notes import as_records, given_labels
from memory_core.learning.schedule import note_growth
from memory_core.learning.understanding import understand, unlearn
from memory_core.model import Firing, MemoryRecord, Owner
from memory_core.signals.gaba import is_hidden
from memory_core.store import Ledger

CORRECTION_IMPORTANCE = 0.8


def find(index: UserIndex, memory_id: str, agent_id: str | None, *, to_change: bool = False) -> MemoryRecord:
    """A memory that the agent may look at; to change it, it must be the agent's own."""
    require(isinstance(memory_id, str), "memory_id", "a string, such as `hit.memory.id`")
    memory = index.memories.get(memory_id)
    if memory and (agent_id in (None, memory.agent_id) if to_change else memory.is_open_to(agent_id)):
        return memory
    raise NotFoundError(f"no memory {memory_id[:64]!r}" + (" of this agent's own" if agent_id and to_change else ""))


def edit(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str, changes: Edit) -> MemoryRecord:
    """Old words are gone for good, as after a deletion, and so is whatever echoed them."""
    with engine.indexes.open(owner) as index:
        old, speakers = find(index, memory_id, agent_id, to_change=True), index.speakers
    values = given_labels(changes)
    if changes.content is not None and (content := redact(changes.content)) != old.content:
        values["content"] = content
        before, after = estimate(old.content, old.role), estimate(content, old.role)
        for label in ("category", "tags"):
            if getattr(old, label) == getattr(before, label):  # it was worked out from the old words
                values.setdefault(label, getattr(after, label))
    new = replace(old, **values)
    passages = engine.encoder.passages([new], speakers)[new.id]
    with engine.editing(owner) as (ledger, index):
        find(index, memory_id, agent_id, to_change=True)
        if (new.content, new.visibility) != (old.content, old.visibility):
            ledger.memories.remove(summaries_citing(index, [old.id]))
        if new.content != old.content:
            ledger.note_rewriting(old.id, engine.clock())
            ledger.recalls.forget_questions(ledger.memories.fingerprints_of([old.id]))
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
        as_records(engine, old.agent_id, [note])[0], metadata=old.metadata, speaker=old.speaker, pinned=old.pinned
    )
    passages = engine.encoder.passages([new], speakers)[new.id]
    with engine.editing(owner) as (ledger, index):
        find(index, memory_id, agent_id, to_change=True)
        ledger.memories.add([new])
        ledger.passages.add(passages)
        _hide_with_echoes(ledger, index, old, correction=new)
        now = engine.clock()
        ledger.firings.add([Firing.upon("dopamine", "correct", new, now), Firing.upon("gaba", "correct", old, now)])
        note_growth(engine, ledger)
    understand(engine, owner)
    return new


def suppress(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str) -> None:
    with engine.editing(owner) as (ledger, index):
        memory = find(index, memory_id, agent_id, to_change=True)
        _hide_with_echoes(ledger, index, memory)
        ledger.firings.add([Firing.upon("gaba", "suppress", memory, engine.clock())])


def restore(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str) -> None:
    """Undoes suppression, merging, fading and decay."""
    with engine.editing(owner) as (ledger, index):
        memory = find(index, memory_id, agent_id, to_change=True)
        hidden = {m.id for m in index.memories.values() if m.state == "suppressed" and m.replaced_by == memory.id}
        wrong = corrected(ledger) if memory.source == "correction" else set()
        ledger.memories.revive([memory.id, *(hidden - wrong)], engine.clock())


def pin(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str, pinned: bool) -> None:
    with engine.editing(owner) as (ledger, index):
        memory = find(index, memory_id, agent_id, to_change=True)
        if pinned and memory.state != "suppressed":
            ledger.memories.revive([memory.id], engine.clock())
        if pinned and not memory.pinned:
            ledger.firings.add([Firing.upon("dopamine", "pin", memory, engine.clock())])
        ledger.memories.update([memory.id], pinned=pinned, review_at=engine.clock())


def _hide_with_echoes(
    ledger: Ledger, index: UserIndex, memory: MemoryRecord, correction: MemoryRecord | None = None
) -> None:
    """Its repeats and the replies that echo it stand behind the memory, and the memory behind its correction."""
    repeats = repeats_of(index, memory)
    echoes = echoes_of(index, [memory, *repeats], correction.content if correction else "")
    others = (echoes | {repeat.id for repeat in repeats}) - {memory.id}
    hide(ledger, index, [key for key in others if not is_hidden(index.memories[key])], memory.id)
    hide(ledger, index, [memory.id], correction.id if correction else None)
