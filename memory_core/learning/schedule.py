"""When a user's next maintenance is due."""

from datetime import datetime, timedelta

from memory_core.engine import Engine
from memory_core.store import Ledger


def note_growth(engine: Engine, ledger: Ledger) -> None:
    """Maintenance follows every so many new memories, or else the end of the conversation, once it has gone quiet."""
    now, config = engine.clock(), engine.config.lifecycle
    waiting = ledger.memories.count_after(ledger.standing().maintained_seq, config.every_memories)
    is_due = waiting >= config.every_memories
    schedule(engine, ledger, now if is_due else now + timedelta(minutes=config.idle_minutes), learned_at=now)


def schedule(engine: Engine, ledger: Ledger, at: datetime, **noted: datetime) -> None:
    ledger.note(maintain_at=at, **noted)
    if at <= engine.clock():
        ledger.once_committed.append(engine.maintenance_due.set)
