"""Stores an import, a batch at a time. What is in stays in, and is not embedded again when the import is repeated."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from datetime import datetime, timedelta
from itertools import groupby

from memory_core.arguments import checked
from memory_core.errors import InvalidInputError
from memory_core.importing.batch import Batch, ImportedMemory, ImportReport
from memory_core.importing.dates import DateOrder
from memory_core.importing.history import History
from memory_core.importing.restorer import FOR_GOOD, place_ids, receipt_for, restore_the_rest
from memory_core.importing.sources import Source
from memory_core.language.encoder import pack_vector
from memory_core.language.secrets import MARK
from memory_core.learning.admission import require_room, require_unpaused, schedule
from memory_core.learning.hiding import hide_acknowledgements
from memory_core.learning.labels import labelled
from memory_core.learning.latecomers import catch_up_on_forgetting
from memory_core.learning.policy import labels_kept, screened
from memory_core.learning.understanding import understand
from memory_core.memory import Memory
from memory_core.model import SECTION, MemoryRecord, Owner, Passage, Switch, digest
from memory_core.reading.record import UNREAD, Reading
from memory_core.reading.screening import Screen
from memory_core.signals.suppression import is_hidden
from memory_core.store import Ledger
from memory_core.store.ledger import NOBODY

_FIELDS = {field.name for field in fields(MemoryRecord)}


def import_history(
    memory: Memory,
    source: Source,
    *,
    dates: DateOrder | None = None,
    from_user: str | None = None,
    max_unpacked: int | None = None,
    progress: Callable[[int, int], bool] = lambda *_: True,
) -> ImportReport:
    """Imports a file, a zip, a folder or a stream of bytes.

    Before each batch, `progress` is told how many records are done, and of how many. It stops the import with False.
    """
    require_unpaused(memory.engine, memory.owner)
    began = memory.engine.clock()
    # What a policy excludes is cut a batch at a time, and must not reach the disk before that.
    with History(dates, from_user, began, in_ram=memory.policy.keeps_less) as history:
        history.read(source, max_unpacked=max_unpacked)
        done = 0
        for part in history.batches():
            if not progress(done, len(history)):
                break
            done += sum(map(len, part.values()))
            with checked():
                batch = Batch.model_validate(part)
            history.report.count_in(take_in(memory, batch, began))
        return history.report


def take_in(memory: Memory, batch: Batch, began: datetime | None = None) -> ImportReport:
    require_unpaused(memory.engine, memory.owner)  # a pause holds for feedback and logs too
    entries = [_as_own(memory, entry) for entry in batch.memories]
    if memory.policy.keeps_less:
        entries = list(_screened(memory, entries))
        reports = (screened(memory.engine.screen(memory.owner, memory.policy), each) for each in batch.feedback)
        batch = batch.model_copy(update={"feedback": [each.model_copy(update={"vector": None}) for each in reports]})
    added = _store(memory, entries, began or memory.engine.clock()) if entries else []
    understand(memory.engine, memory.owner, again=[record.id for entry, record in added if _is_read_anew(entry)])
    if not any(record.is_first_hand for _, record in added):  # or else reading those has seen to it
        catch_up_on_forgetting(memory.engine, memory.owner, [record.id for _, record in added])
    restored = restore_the_rest(memory, batch)
    deleted = _count_absent(memory, entries) if len(added) < len(entries) else 0
    left_out = {"known": len(entries) - len(added) - deleted, "excluded": len(batch.memories) - len(entries)}
    report = ImportReport.model_validate({"imported": len(added), "deleted": deleted, "restored": restored} | left_out)
    for (user, kind), records in groupby(batch.within, lambda inner: (inner.user, inner.kind)):
        with checked("within"):
            part = Batch.model_validate({kind: [inner.item for inner in records]})
        report.count_in(take_in(_within(memory, user), part, began))
    return report


def _within(memory: Memory, user: str) -> Memory:
    outer = memory.owner
    if outer.within is not None or user == outer.user:
        raise InvalidInputError("the user's own memories are in, but those of the users within need another outer user")
    return Memory.of(memory.engine, Owner(user, outer.namespace, outer.user), *memory.viewer, memory.policy)


def _screened(memory: Memory, entries: Sequence[ImportedMemory]) -> Iterator[ImportedMemory]:
    screens: dict[str, Screen] = {}
    for entry in entries:
        if (screen := screens.get(place := entry.conversation_id or entry.id)) is None:
            screen = screens[place] = memory.engine.screen(memory.owner, memory.policy)
            if entry.role == "assistant" and entry.follows and memory.policy.never_keep:  # asked in an earlier batch
                with memory.engine.store.reading(memory.owner) as ledger:
                    asked = ledger.memories.get(place_ids(ledger, memory.owner, [entry.follows])[entry.follows])
                screen.is_answer_cut = asked is None or MARK in asked.content
        if content := screen.message(entry.content, entry.role):
            yield entry.model_copy(update={"content": content} | labels_kept(screen, entry))


def _count_absent(memory: Memory, entries: Sequence[ImportedMemory]) -> int:
    with memory.engine.store.reading(memory.owner) as ledger:
        _, placed = _new_among(memory, ledger, entries)
        held = ledger.memories.ids_in_use(placed[entry.id] for entry in entries)
    return sum(not held.get(placed[entry.id]) for entry in entries)


def _as_own(memory: Memory, entry: ImportedMemory) -> ImportedMemory:
    """An agent writes only as itself. And an id made from a message's words must not show that others have it too."""
    changes: dict[str, object] = {name: own for name, own in memory.viewer._asdict().items() if own}
    if not entry.restored:
        given = {"id": entry.id, "follows": entry.follows}
        changes |= {name: key and digest(memory.owner.key, memory.agent_id, key) for name, key in given.items()}
    return entry.model_copy(update=changes)


def _store(memory: Memory, entries: list[ImportedMemory], began: datetime) -> list[tuple[ImportedMemory, MemoryRecord]]:
    engine, owner = memory.engine, memory.owner
    with engine.store.reading(owner) as ledger:
        due, _ = _new_among(memory, ledger, entries)
        if not due and (ledger.user_id == NOBODY or not _unreceipted(ledger, entries)):
            return []
    if due:
        require_room(memory.engine, owner, [entry.content for entry in due])
    records = {entry.id: _record(entry, engine.clock()) for entry in due}
    passages = engine.passages(owner, list(records.values()))
    verdicts = {entry.id: _verdicts(memory, entry, passages[entry.id][0]) for entry in due}

    with engine.store.writing(owner, create=True) as ledger:
        if ledger.was_erased_since(owner, began):
            raise InvalidInputError("the user was erased while the import ran, so it has stopped")
        new, placed = _new_among(memory, ledger, entries)
        added = [(entry, _renamed(records[entry.id], placed)) for entry in new if entry.id in records]
        fingerprints = {record.id: entry.fingerprint for entry, record in added if entry.fingerprint}
        ledger.memories.add([record for _, record in added], fingerprints)
        ledger.passages.add(replace(own, memory_id=record.id) for entry, record in added for own in passages[entry.id])
        ledger.receipts.add(_unreceipted(ledger, entries), FOR_GOOD)
        ledger.readings.put({record.id: _as_read(entry) for entry, record in added if _is_read_anew(entry)}, UNREAD)
        for entry, record in added:
            for verdict in verdicts[entry.id]:
                ledger.switches.add(replace(verdict, memory_id=record.id))
        hide_acknowledgements(ledger, [record for entry, record in added if not entry.restored])
        # Maintenance waits until the import has gone quiet.
        ledger.note(learned_at=engine.clock())
        schedule(engine, ledger, engine.clock() + timedelta(minutes=engine.config.lifecycle.idle_minutes))
    return added


def _unreceipted(ledger: Ledger, entries: Sequence[ImportedMemory]) -> set[str]:
    """An entry that was here already needs a receipt too, or it would come back once it was deleted."""
    receipts = {receipt_for(entry.id) for entry in entries}
    return receipts - ledger.receipts.known(receipts)


def _new_among(
    memory: Memory, ledger: Ledger, entries: Sequence[ImportedMemory]
) -> tuple[list[ImportedMemory], dict[str, str]]:
    """Also gives the id that each memory which the entries name has here."""
    named = (key for entry in entries for key in (entry.id, entry.follows, entry.replaced_by, *entry.sources))
    placed = place_ids(ledger, memory.owner, named)
    placed |= _twins(memory, ledger, [entry for entry in entries if entry.fingerprint and not entry.restored])
    held = {record.id: record for record in ledger.memories.get_many(set(placed.values()))}
    cited = {key for entry in entries if entry.role == "summary" for key in entry.sources}
    rewritten = ledger.rewritten(placed[key] for key in cited)
    imported = ledger.receipts.known(map(receipt_for, {*(entry.id for entry in entries), *cited}))

    def may_be_cited(key: str, by: ImportedMemory) -> bool:
        """A summary must not bring back words that have been deleted, edited or hidden here.

        An excerpt is the exception: it stands in for a hidden message.
        """
        source = held.get(placed[key])
        is_as_exported = source and receipt_for(key) in imported and source.id not in rewritten
        return bool(source and is_as_exported and is_hidden(source) == (by.kind == "excerpt"))

    new: dict[str, ImportedMemory] = {}
    for entry in entries:
        is_known = placed[entry.id] in held or receipt_for(entry.id) in imported
        if not is_known and (entry.role != "summary" or all(may_be_cited(key, entry) for key in entry.sources)):
            new.setdefault(receipt_for(entry.id), entry)
    return list(new.values()), placed


def _twins(memory: Memory, ledger: Ledger, entries: Sequence[ImportedMemory]) -> dict[str, str]:
    """The stored turns that these messages are: said through the gateway, or restored from a copy of this import."""
    fingerprints = {str(entry.fingerprint) for entry in entries}
    stored = ledger.memories.with_fingerprints(fingerprints, memory.agent_id, None, every=True)
    window = timedelta(minutes=memory.engine.config.retry_minutes)

    def is_twin(entry: ImportedMemory, turn: MemoryRecord) -> bool:
        same_place = turn.conversation_id == entry.conversation_id
        if turn.source == "import":
            return same_place and turn.created_at == entry.created_at
        return same_place or (entry.created_at is not None and abs(turn.created_at - entry.created_at) <= window)

    alike = ((entry, turn) for entry in entries for turn in stored.get(str(entry.fingerprint), ()))
    return {entry.id: turn.id for entry, turn in alike if is_twin(entry, turn)}


def _record(entry: ImportedMemory, now: datetime) -> MemoryRecord:
    kind = "turn" if entry.role in ("user", "assistant") else entry.role
    blank = labelled(MemoryRecord(content=entry.content, role=entry.role, kind=kind, created_at=now, stored_at=now))
    if entry.importance is not None:
        blank = replace(blank, full_importance=entry.importance)
    return replace(blank, **{name: value for name, value in entry if name in _FIELDS and value is not None})


def _renamed(record: MemoryRecord, placed: dict[str, str]) -> MemoryRecord:
    return replace(
        record,
        id=placed[record.id],
        follows=placed.get(record.follows or "") if record.follows != record.id else None,
        replaced_by=placed.get(record.replaced_by or ""),
        sources=tuple(key if key.startswith(SECTION) else placed[key] for key in record.sources),
    )


def _is_read_anew(entry: ImportedMemory) -> bool:
    return entry.restored and entry.role in ("user", "note")


def _as_read(entry: ImportedMemory) -> str:
    """Whatever it asked to forget has been hidden, or has been restored: reading it again must forget nothing."""
    return Reading(topic=entry.topic, forgets=True).as_stored()


def _verdicts(memory: Memory, entry: ImportedMemory, first: Passage) -> list[Switch]:
    """The user's corrections of how the turn was read. They work by its vector, which an export leaves out."""
    vector = memory.engine.interpreter.estimate(entry.content[: first.stop]).vector if entry.verdicts else None
    if vector is None:
        return []
    return [Switch(each.target.value, each.on, each.at, None, pack_vector(vector)) for each in entry.verdicts]
