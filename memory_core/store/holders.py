"""Who holds a memory's id. Ids are unique in the whole store, so an import must look beyond its own user."""

from collections.abc import Iterable

import sqlalchemy as sa

from memory_core.store.ledger import Ledger
from memory_core.store.schema import memories
from memory_core.store.table import in_chunks


def ids_in_use(ledger: Ledger, ids: Iterable[str]) -> dict[str, bool]:
    """Those of the ids that some memory has, each with whether that memory is this user's."""
    query = sa.select(memories.c.id, memories.c.user_id)
    return {
        row.id: row.user_id == ledger.user_id
        for chunk in in_chunks(ids)
        for row in ledger.memories.connection.execute(query.where(memories.c.id.in_(chunk)))
    }
