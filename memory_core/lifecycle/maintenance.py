"""One pass of maintenance over one user. It looks only at what is new, or due, since the last."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import islice

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.index.cache import AFTER_MAINTENANCE
from memory_core.language.models import Watcher
from memory_core.learning.deletion import expire
from memory_core.learning.hiding import hide
from memory_core.learning.labels import RATED_AT_ONCE, rating
from memory_core.learning.latecomers import catch_up_on_forgetting
from memory_core.learning.understanding import understand
from memory_core.lifecycle.consolidation import (
    MAX_SOURCES,
    duplicates_among,
    is_statement,
    likes_of,
    merge,
    write_summary,
)
from memory_core.model import EXPIRES_AT, Firing, MemoryRecord, Owner, halved, moment_at
from memory_core.pipeline.phases import run_due
from memory_core.recall.process import prepare
from memory_core.results import MaintenanceReport
from memory_core.store.memories import REVIEW_EVERY
from memory_core.store.table import in_chunks

REREAD_AT_ONCE = 200
BATCH = 100
REVIEWED_AT_ONCE = 500


def maintain(
    engine: Engine,
    owner: Owner,
    watch: Watcher | None = None,
    should_stop: Callable[[], bool] = lambda: False,
    *,
    thorough: bool = False,
) -> MaintenanceReport:
    """`watch` is given each piece of each summary as it is written. If `thorough`, no phase waits until it is due."""
    report = MaintenanceReport()
    with engine.indexes.open(owner) as index:
        one_pass_at_a_time = index.upkeep
    with one_pass_at_a_time:
        if days := engine.config.lifecycle.retention_days:
            report.expired = expire(engine, owner, engine.clock() - timedelta(days))
        understand(engine, owner)
        with engine.indexes.open(owner) as index:  # oldest first, since a scene carries over from turn to turn
            outdated = index.rows_of.as_said(index.readings.older_than(engine.interpreter.version))
        for ids in in_chunks(outdated, REREAD_AT_ONCE):
            if should_stop():
                return report
            understand(engine, owner, again=ids)
        while new := _next_batch(engine, owner):
            if should_stop():
                return report
            # A late turn is hidden just after it is read, unless the process ends in between.
            catch_up_on_forgetting(engine, owner, [memory.id for memory in new])
            _rate(engine, owner, new, report)
            for memory in new:
                _consolidate(engine, owner, memory.id, report, watch)
            with engine.store.writing(owner) as ledger:
                position = ledger.memories.position_of(new[-1].id)  # 0 if just deleted: the batch is then seen again
                ledger.note(maintained_seq=max(position, ledger.milestones().maintained_seq))
        decay(engine, owner, report)
        for run in run_due(engine, owner, should_stop, thorough=thorough):
            report.resolved += run.changes.get("merged", 0) + run.changes.get("repaired", 0)
            report.suggested += run.changes.get("suggested", 0)
        is_quiet = _finish(engine, owner, _hide_expired(engine, owner))
    with engine.store.reading(owner) as ledger:
        viewers = set(ledger.briefings.viewers())
    with engine.indexes.open(owner) as index:
        viewers.update(memory.viewer for memory in islice(index.memories.latest_first(), 1))
    for viewer in viewers:
        prepare(engine, owner, viewer)
    if is_quiet:  # or else the next pass follows at once, and stores the snapshot
        engine.indexes.refresh(owner, AFTER_MAINTENANCE)
    return report


def _next_batch(engine: Engine, owner: Owner) -> list[MemoryRecord]:
    with engine.store.reading(owner) as ledger:
        return ledger.memories.after(ledger.milestones().maintained_seq, BATCH)


def _rate(engine: Engine, owner: Owner, new: Sequence[MemoryRecord], report: MaintenanceReport) -> None:
    """The helper rates turns here, in batches, so that learning a turn never waits for a model."""
    unrated = [memory for memory in new if memory.role == "user" and memory.rated_by == "rule"]
    for chunk in in_chunks(unrated, RATED_AT_ONCE):
        if engine.helper is None or (ratings := engine.helper.rate([memory.content for memory in chunk])) is None:
            return
        changes = {memory.id: rating(value, "helper") for memory, value in zip(chunk, ratings, strict=True)}
        with engine.store.writing(owner) as ledger:
            still_unrated = [memory.id for memory in ledger.memories.get_many(changes) if memory.rated_by == "rule"]
            ledger.memories.update_each({key: changes[key] for key in still_unrated})
        report.rated += len(still_unrated)


def _consolidate(
    engine: Engine, owner: Owner, memory_id: str, report: MaintenanceReport, watch: Watcher | None
) -> None:
    """Merges a new memory with its duplicates, or else summarises it with its kin once there are enough."""
    config = engine.config.lifecycle
    with engine.indexes.open(owner) as index:
        memory = index.memories.get(memory_id)
        if memory is None or not is_statement(index, memory):
            return
        likes = likes_of(engine, index, memory, min(config.merge_similarity, config.summary_similarity))
        twins = duplicates_among(index, memory, (other for near, other in likes if near >= config.merge_similarity))
        related = [memory, *(other for near, other in likes if near >= config.summary_similarity)]
        uncited = [other for other in related if _wants_summary(index, other)][:MAX_SOURCES]
        uncited.sort(key=lambda source: index.order_of(source.id))
    if twins:
        with engine.editing(owner, synced=False) as (ledger, index):
            report.merged += merge(ledger, index, [memory.id, *(twin.id for twin in twins)])
    elif len(uncited) >= config.summary_size and memory in uncited:
        report.abstracted += write_summary(engine, owner, uncited, watch)


def _wants_summary(index: UserIndex, memory: MemoryRecord) -> bool:
    return not index.memories.summaries_of.get(memory.id) and index.columns.asking[index.rows_of[memory.id][0]] < 0.5


def _hide_expired(engine: Engine, owner: Owner) -> datetime | None:
    """Hides imported memories whose time is up, once, so that they can be restored. Returns when to look again."""
    with engine.indexes.open(owner) as index:
        now, ends = engine.clock(), index.rows_of.table["expires_at"]
        coming = ends[ends > now.timestamp()]
        if due := list(index.rows_of.ids_where((ends > 0) & (ends <= now.timestamp()))):
            with engine.editing(owner) as (ledger, index):
                for memory in index.memories.get_many(due):
                    hide(ledger, index, {memory.id: ""}, None)
                    metadata = {name: value for name, value in memory.metadata.items() if name != EXPIRES_AT}
                    ledger.memories.update([memory.id], metadata=metadata)
    return moment_at(min(coming.min(), (now + REVIEW_EVERY).timestamp())) if coming.size else None


def _finish(engine: Engine, owner: Owner, next_expiry: datetime | None) -> bool:
    """Returns whether no new memory is waiting."""
    config, now = engine.config.lifecycle, engine.clock()
    with engine.store.writing(owner) as ledger:
        logged_since = now - timedelta(min(config.log_days, config.retention_days or config.log_days))
        ledger.recalls.prune(logged_since)
        ledger.prune_prompts(logged_since)
        ledger.receipts.prune(now - timedelta(config.log_days))
        # A memory that came during this pass has set the time of the next.
        if is_quiet := not ledger.memories.count_after(ledger.milestones().maintained_seq, 1):
            ledger.note(maintain_at=min(filter(None, [ledger.memories.next_review(), next_expiry]), default=None))
    return is_quiet


def decay(engine: Engine, owner: Owner, report: MaintenanceReport) -> None:
    """Looks at each active memory at most once a week. The result depends on idle time, not on how often this runs."""
    now, config = engine.clock(), engine.config.lifecycle
    while True:
        with engine.store.writing(owner) as ledger:
            due = ledger.memories.due_for_review(now, REVIEWED_AT_ONCE)
            changes, ageing = {}, []
            for memory in due:
                if memory.state != "active" or memory.pinned:
                    continue
                ageing.append(memory.id)
                idle = now - (memory.used_at or memory.created_at)
                importance = round(memory.full_importance * halved(idle, config.decay_half_life_days), 4)
                # Imported history is old at once, but has had no chance to be used.
                had_its_chance = now - max(memory.stored_at, memory.used_at or memory.stored_at)
                fades = importance < config.fade_below and had_its_chance >= timedelta(days=config.fade_after_days)
                if fades or (idle >= REVIEW_EVERY and importance < memory.importance):
                    changes[memory.id] = {"importance": importance, "state": "faded" if fades else "active"}
                    report.decayed += importance < memory.importance
                    report.pruned += fades
            ledger.memories.update_each(changes)
            faded = (memory for memory in due if changes.get(memory.id, {}).get("state") == "faded")
            ledger.firings.add(Firing.upon("gaba", "staleness", memory, now) for memory in faded)
            ledger.memories.schedule_review([memory.id for memory in due], None)
            ledger.memories.schedule_review(ageing, now + REVIEW_EVERY)
        if len(due) < REVIEWED_AT_ONCE:
            return
