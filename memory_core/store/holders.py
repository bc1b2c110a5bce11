"""Looks beyond one user: who holds a memory's id, who is within a user, and how new several users' rows are."""

from collections.abc import Iterable

import sqlalchemy as sa

from memory_core.model import Owner
from memory_core.store.database import Database
from memory_core.store.ledger import Ledger
from memory_core.store.schema import memories, users
from memory_core.store.table import in_chunks


def ids_in_use(ledger: Ledger, ids: Iterable[str]) -> dict[str, bool]:
    """Those of the ids that some memory has, each with whether that memory is this user's."""
    query = sa.select(memories.c.id, memories.c.user_id)
    return {
        row.id: row.user_id == ledger.user_id
        for chunk in in_chunks(ids)
        for row in ledger.memories.connection.execute(query.where(memories.c.id.in_(chunk)))
    }


def users_within(database: Database, owner: Owner) -> dict[str, int]:
    """Their names, each with how many turns and notes that user holds."""
    inner = users.c.outer_key == owner.key, users.c.key != owner.key
    query = sa.select(users.c.name, users.c.held_memories).where(*inner).order_by(users.c.name)
    with database.reading() as connection:
        return {row.name: row.held_memories for row in connection.execute(query)}


def stamps_of(database: Database, keys: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The id and version of each of these users that exists."""
    query = sa.select(users.c.key, users.c.id, users.c.version)
    with database.reading() as connection:
        rows = (row for chunk in in_chunks(keys) for row in connection.execute(query.where(users.c.key.in_(chunk))))
        return {row.key: (row.id, row.version) for row in rows}
