"""Memories that stand behind another, for a writer that does not hold the user's index."""

from collections.abc import Iterable

import sqlalchemy as sa

from memory_core.store.memories import Memories
from memory_core.store.schema import memories
from memory_core.store.table import in_chunks


def merged_into(table: Memories, ids: Iterable[str]) -> set[str]:
    query = sa.select(memories.c.id).where(table.mine, memories.c.state == "merged")
    queries = (query.where(memories.c.replaced_by.in_(chunk)) for chunk in in_chunks(ids))
    return {found for part in queries for found in table.connection.scalars(part)}
