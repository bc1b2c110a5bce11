"""Near-duplicates merge into the latest of them, and stay stored behind it."""

from collections.abc import Iterable

from memory_core.index import UserIndex
from memory_core.language.details import says_the_same
from memory_core.learning.labels import estimate
from memory_core.model import MemoryRecord
from memory_core.store import Ledger

MAX_BEHIND = 100  # each merge rewrites all that stand behind, so one with this many is left as it is


def duplicates_among(index: UserIndex, memory: MemoryRecord, others: Iterable[MemoryRecord]) -> list[MemoryRecord]:
    def identity(record: MemoryRecord) -> tuple[object, ...]:
        row = index.rows_of[record.id][0]
        # "Yesterday" is another date on another day.
        dates = (index.columns.about_first[row], index.columns.about_last[row])
        return record.role, record.kind, record.metadata, record.provenance, dates

    return [
        other
        for other in others
        if identity(other) == identity(memory) and says_the_same(memory.content, other.content)
        if _given_labels(other) == _given_labels(memory)
    ]


def _given_labels(memory: MemoryRecord) -> tuple[object, ...]:
    """Those that its words alone do not explain. Searches go by them, so they must not vanish behind another's."""
    usual = estimate(memory.content, memory.role)
    return (
        memory.category != usual.category and memory.category,
        memory.tags != usual.tags and set(memory.tags),
        memory.full_importance if memory.rated_by == "caller" else None,
    )


def merge(ledger: Ledger, index: UserIndex, ids: Iterable[str]) -> int:
    """Returns how many were merged. One that is pinned or has had feedback keeps its place."""
    group = [index.memories[key] for key in ids if key in index.memories]
    behind = index.memories.merged_into
    group = [memory for memory in group if memory.is_in_force and len(behind.get(memory.id, ())) < MAX_BEHIND]
    if len(group) < 2:
        return 0

    def is_vouched_for(memory: MemoryRecord) -> bool:
        return memory.pinned or memory.id in index.evidence.reports

    survivor = max(group, key=lambda memory: (is_vouched_for(memory), index.order_of(memory.id)))
    merged = [memory.id for memory in group if memory is not survivor and not is_vouched_for(memory)]
    behind_them = [key for gone in merged for key in behind.get(gone, ())]
    ledger.memories.update([*merged, *behind_them], state="merged", replaced_by=survivor.id)
    return len(merged)
