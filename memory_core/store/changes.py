"""All that a user's cache has to take in, to be as new as the store."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import sqlalchemy as sa

from memory_core.model import Link, MemoryRecord, Passage, Report, Switch
from memory_core.store import schema
from memory_core.store.ledger import Ledger
from memory_core.store.pipeline import Verdict
from memory_core.store.table import newer

T = TypeVar("T")

_IN_A_SNAPSHOT = (schema.removals, schema.memories, schema.passages, schema.readings)
_TABLES = (*_IN_A_SNAPSHOT, schema.switches, schema.feedback, schema.links, schema.verdicts, schema.pipeline_runs)
_WHICH_CHANGED = sa.select(*(sa.exists().where(newer(table)) for table in _TABLES))


@dataclass(frozen=True, slots=True)
class Changes:
    removed: Sequence[str]
    memories: Sequence[MemoryRecord]
    passages: Mapping[str, Sequence[Passage]]
    readings: Sequence[tuple[str, int, str]]
    switches: Sequence[Switch]
    reports: Sequence[Report]
    links: Sequence[Link]
    verdicts: Sequence[Verdict]
    activations: Mapping[str | None, Mapping[str, float]]  # by agent, where a run has set them anew


def changes_since(ledger: Ledger, version: int, *, after_snapshot: bool = False) -> Changes:
    """A write touches few of the tables, and one query finds out which."""
    rest = 0 if after_snapshot else version
    answers = ledger.connection.execute(_WHICH_CHANGED, {"user": ledger.user_id, "since": rest}).one()
    changed = {table for table, is_changed in zip(_TABLES, answers, strict=True) if is_changed}

    def news(table: sa.Table, read: Callable[[int], Collection[T]], since: int = rest) -> list[T]:
        return list(read(since)) if table in changed else []

    agents = news(schema.pipeline_runs, ledger.runs.agents_since)
    return Changes(
        removed=news(schema.removals, ledger.memories.removed_since, version) if version else [],
        memories=news(schema.memories, ledger.memories.changed_since, version),
        passages=ledger.passages.changed_since(version) if schema.passages in changed else {},
        readings=news(schema.readings, ledger.readings.changed_since, version),
        switches=news(schema.switches, ledger.switches.changed_since),
        reports=news(schema.feedback, ledger.feedback.changed_since),
        links=news(schema.links, ledger.links.helpful_since),
        verdicts=news(schema.verdicts, ledger.verdicts.decided_since),
        activations={agent_id: ledger.activations.in_force(agent_id) for agent_id in agents},
    )
