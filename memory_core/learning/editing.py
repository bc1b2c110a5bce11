"""What callers do on purpose: store a note, edit, correct, hide, restore or pin a memory, and say if it helped."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from memory_core.arguments import Edit, Feedback, Note, require
from memory_core.engine import Engine
from memory_core.errors import NotFoundError
from memory_core.index import UserIndex
from memory_core.language.encoder import pack_vector
from memory_core.language.redaction import redact, redact_values
from memory_core.learning.admission import note_growth, require_room, require_room_to_change, require_unpaused
from memory_core.learning.deletion import remove
from memory_core.learning.echoes import Echo, echoes_of, repeats_of, summaries_citing
from memory_core.learning.hiding import hide, rests_of, unhide
from memory_core.learning.labels import RATED_AT_ONCE, as_records, given_labels, labels_after, own_metadata
from memory_core.learning.rewriting import cut, side_effects, store
from memory_core.learning.understanding import understand
from memory_core.model import Firing, MemoryRecord, Owner, Recall, Report, Viewer
from memory_core.recall.process import prepare
from memory_core.results import Changed
from memory_core.store import Ledger
from memory_core.store.table import in_chunks

CORRECTION_IMPORTANCE = 0.8

LINKED = 6  # links join the top few; pairs grow with the square
RECENT_RECALLS = 50  # how far back to look for the question that found a memory


def find(index: UserIndex, memory_id: str, agent_id: str | None, *, to_change: bool = False) -> MemoryRecord:
    """A memory that the agent may look at; to change it, it must be the agent's own."""
    require(isinstance(memory_id, str), "memory_id", "a string, such as `hit.memory.id`")
    memory = index.memories.get(memory_id)
    if memory and (agent_id in (None, memory.agent_id) if to_change else memory.is_open_to(agent_id)):
        return memory
    raise NotFoundError(f"no memory {memory_id[:64]!r}" + (" of this agent's own" if agent_id and to_change else ""))


def edit(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str, changes: Edit, dry_run: bool) -> Changed:
    """Old words are gone for good, as after a deletion, and so are the sentences that restated them."""
    with engine.indexes.open(owner) as index:
        old = find(index, memory_id, agent_id, to_change=True)
        was_read = old.is_first_hand or old.id in index.readings.of_replies
    require(not old.is_excerpt, "memory_id", "a message and not its excerpt, which names it in `sources`")
    values = given_labels(changes)
    if changes.content is not None and (content := redact(changes.content)) != old.content:
        values = labels_after(old, content) | values | {"content": content}
    new = replace(old, **values)
    is_rewritten = new.content != old.content
    require_room_to_change(engine, owner, 0, len(new.content) - len(old.content))
    passages = engine.passages(owner, [new])[new.id]

    def search(index: UserIndex) -> list[Echo]:
        current = find(index, memory_id, agent_id, to_change=True)
        return echoes_of(index, [current], kept=new.content) if is_rewritten else []

    with engine.editing_after(owner, search, dry_run=dry_run) as (ledger, index, echoes):
        if is_rewritten:
            ledger.note_rewriting(old.id, engine.clock())
            remove(ledger, index, cut(ledger, echoes), rewritten=[old.id])
        elif new.visibility != old.visibility:
            ledger.memories.remove(summaries_citing(index, [old.id]))
        ledger.memories.update([old.id], review_at=engine.clock(), **values)
        ledger.passages.replace(passages)
        also = side_effects(ledger, index, {old.id}, agent_id)
    if not dry_run:
        understand(engine, owner, again=[old.id] if is_rewritten and was_read else [])
        engine.finish_deletion()
    return Changed.of(new, also)


def correct(
    engine: Engine, owner: Owner, agent_id: str | None, memory_id: str, content: str, dry_run: bool = False
) -> Changed:
    """Stores the right version with weight, and hides the wrong one behind it. `restore` brings that back."""
    with engine.indexes.open(owner) as index:
        old = find(index, memory_id, agent_id, to_change=True)
    kind = old.kind if old.role == "note" else None
    importance = max(old.full_importance, CORRECTION_IMPORTANCE)
    note = Note(content=content, kind=kind, importance=importance, visibility=old.visibility, source="correction")
    require_room_to_change(engine, owner, 1, len(note.content))
    [new] = as_records(engine, old.viewer, [note])
    new = replace(new, metadata=own_metadata(old), speaker=old.speaker, pinned=old.pinned)
    search = partial(_hidden_with, memory_id, agent_id, new.content)
    with engine.editing_after(owner, search, dry_run=dry_run) as (ledger, index, rests):
        store(ledger, [new])
        hide(ledger, index, rests, old.id)
        _suppress(ledger, index, old.id, behind=new.id)
        ledger.firings.add([Firing.upon("dopamine", "correct", new, ledger.now)])
        ledger.firings.add([Firing.upon("gaba", "correct", old, ledger.now)])
        note_growth(engine, ledger)
        also = side_effects(ledger, index, {old.id}, agent_id)
    understand(engine, owner)
    return Changed.of(new, also)


def suppress(
    engine: Engine, owner: Owner, agent_id: str | None, memory_id: str, dry_run: bool = False, *, fires: bool = True
) -> Changed:
    search = partial(_hidden_with, memory_id, agent_id, "")
    with engine.editing_after(owner, search, dry_run=dry_run) as (ledger, index, rests):
        memory = index.memories[memory_id]
        hide(ledger, index, rests, memory.id)
        _suppress(ledger, index, memory.id, behind=None)
        ledger.firings.add([Firing.upon("gaba", "suppress", memory, engine.clock())] if fires else [])
        also = side_effects(ledger, index, {memory.id}, agent_id)
    return Changed.of(replace(memory, state="suppressed", replaced_by=None), also)


def restore(engine: Engine, owner: Owner, agent_id: str | None, memory_id: str) -> None:
    """Undoes suppression, merging, fading and decay."""
    with engine.editing(owner) as (ledger, index):
        unhide(ledger, index, find(index, memory_id, agent_id, to_change=True))


def pin(
    engine: Engine, owner: Owner, agent_id: str | None, memory_id: str, pinned: bool, *, fires: bool = True
) -> None:
    with engine.editing(owner) as (ledger, index):
        memory = find(index, memory_id, agent_id, to_change=True)
        if pinned and memory.state != "suppressed":
            ledger.memories.revive([memory.id], engine.clock())
        if fires and pinned and not memory.pinned:
            ledger.firings.add([Firing.upon("dopamine", "pin", memory, engine.clock())])
        ledger.memories.update([memory.id], pinned=pinned, review_at=engine.clock())


def _hidden_with(memory_id: str, agent_id: str | None, kept: str, index: UserIndex) -> dict[str, str]:
    """A memory's repeats and the replies that restate it, each with what may still be recalled of it."""
    memory = find(index, memory_id, agent_id, to_change=True)
    repeats = repeats_of(index, memory)
    return rests_of(echoes_of(index, [memory, *repeats], kept=kept)) | {repeat.id: "" for repeat in repeats}


def _suppress(ledger: Ledger, index: UserIndex, memory_id: str, behind: str | None) -> None:
    ledger.memories.remove(summaries_citing(index, [memory_id]))
    ledger.memories.update([memory_id], state="suppressed", replaced_by=behind)


def report(engine: Engine, owner: Owner, agent_id: str | None, feedback: Feedback) -> int:
    """Notes evidence on each memory, for like questions, and on their links. Returns how many it applied to.

    A second vote on one recall takes the place of the first.
    """
    require_unpaused(engine, owner)
    now, helped = engine.clock(), float(feedback.helped)
    vectors = engine.encoder.encode([engine.speakers(owner).in_first_person(feedback.query)] if feedback.query else [])
    with engine.editing(owner) as (ledger, index):
        recalls = _recalls(ledger, agent_id, feedback.recall_id)
        if feedback.recall_id and feedback.ids is None:
            ledger.recalls.rate(feedback.recall_id, helped)
        if feedback.recall_id and not recalls[0].was_used:
            return 0  # the model saw none of it, so the reply says nothing of any memory
        if feedback.ids is None:
            ids = [line.id for line in recalls[0].shown if line.id in index.memories]
        else:
            ids = [find(index, key, agent_id).id for key in feedback.ids]
        ids = list(dict.fromkeys(ids))
        if vectors is not None:
            asked = dict.fromkeys(ids, Recall(at=now, model=engine.encoder.model, vector=pack_vector(vectors[0])))
        elif feedback.recall_id:
            asked = dict.fromkeys(ids, recalls[0])
        else:
            asked = {line.id: recall for recall in reversed(recalls) for line in recall.shown}
        reports = [
            Report(
                memory_id=key,
                helped=helped,
                at=now,
                agent_id=agent_id or (recalls[0].agent_id if feedback.recall_id else None),
                recall_id=feedback.recall_id,
                reason=feedback.reason and redact(feedback.reason),
                metadata=redact_values(feedback.metadata or {}),
                model=asked[key].model if key in asked else None,
                vector=asked[key].vector if key in asked else None,
            )
            for key in ids
        ]
        ledger.feedback.add(reports)
        earlier = {old.memory_id: old.helped for new in reports if (old := index.evidence.replaced_by(new))}
        was = [earlier.get(key) for key in ids[:LINKED]]
        taken_back = was[0] if len(set(was)) == 1 else None  # the links have the earlier vote on these same memories
        if taken_back is None:
            ledger.links.add_evidence(ids[:LINKED], now, helped=helped, failed=1 - helped)
        else:
            ledger.links.add_evidence(ids[:LINKED], now, helped=helped - taken_back, failed=taken_back - helped)
        if helped > 0.5:
            ledger.memories.count_use([key for key in ids if earlier.get(key, 0) <= 0.5], now)
    return len(ids)


def _recalls(ledger: Ledger, agent_id: str | None, recall_id: str | None) -> list[Recall]:
    """The recall that was named, or else this agent's recent ones, newest first."""
    if recall_id is None:
        recent = ledger.recalls.newest(RECENT_RECALLS)
        return [recall for recall in recent if recall.agent_id == agent_id and recall.was_used]
    recall = ledger.recalls.get(recall_id)
    if recall is None or agent_id not in (None, recall.agent_id):
        raise NotFoundError(f"no recall {recall_id!r}")
    return [recall]


def remember(engine: Engine, owner: Owner, viewer: Viewer, notes: Sequence[Note]) -> list[MemoryRecord]:
    require_room(engine, owner, [note.content for note in notes])
    records = [record for chunk in in_chunks(notes, RATED_AT_ONCE) for record in as_records(engine, viewer, chunk)]
    if records:
        passages = engine.passages(owner, records)
        with engine.store.writing(owner, create=True) as ledger:
            ledger.memories.add(records)
            ledger.passages.add(passage for own in passages.values() for passage in own)
            note_growth(engine, ledger)
        understand(engine, owner)
        prepare(engine, owner, viewer)
    return records
