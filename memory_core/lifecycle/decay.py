"""Unused importance decays, and what has decayed far enough fades from everyday recall."""

from datetime import timedelta

from memory_core.engine import Engine
from memory_core.model import Firing, MaintenanceReport, Owner, halved
from memory_core.store.memories import REVIEW_EVERY

BATCH = 500


def decay(engine: Engine, owner: Owner, report: MaintenanceReport) -> None:
    """Looks at each active memory at most once a week. The result depends on idle time, not on how often this runs."""
    now, config = engine.clock(), engine.config.lifecycle
    while True:
        with engine.store.writing(owner) as ledger:
            due = ledger.memories.due_for_review(now, BATCH)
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
        if len(due) < BATCH:
            return
