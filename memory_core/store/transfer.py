"""Work that goes over every table: copying a whole store into an empty one, and giving a guest's rows to an account."""

from datetime import datetime

import sqlalchemy as sa

from memory_core.errors import InvalidInputError, StoreError
from memory_core.model import Owner
from memory_core.store.database import Database
from memory_core.store.schema import erasures, memories, merges, metadata, tallies, users

ROWS_AT_ONCE = 2000
_GUESTS_OWN = ("removals", "snapshots", "briefings")  # tables that speak of one user's index, and are not handed over


def copy_store(source: Database, target: Database) -> dict[str, int]:
    """Copies one snapshot in one transaction, so all of it arrives or none. Returns the rows of each table."""
    tables = [table for table in metadata.sorted_tables if table is not tallies]
    with source.reading() as old, target.writing(exclusive=["transfer"]) as new:
        if any(new.scalar(sa.select(sa.exists().select_from(table))) for table in tables):
            raise StoreError(f"{target.name} already holds data, which would be mixed up or lost; use an empty one")
        return {table.name: _copy_table(table, old, new) for table in tables}


def _copy_table(table: sa.Table, old: sa.Connection, new: sa.Connection) -> int:
    rows = old.execute(table.select().execution_options(yield_per=ROWS_AT_ONCE)).mappings()
    for chunk in rows.partitions():
        new.execute(table.insert(), [dict(row) for row in chunk])
    expected, arrived = (side.scalar(sa.select(sa.func.count()).select_from(table)) or 0 for side in (old, new))
    if arrived != expected:
        raise StoreError(f"{arrived} of the {expected} rows of {table.name} arrived, so nothing was kept")
    # PostgreSQL's counters do not follow rows that bring their own numbers.
    if new.dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
        counter = sa.func.pg_get_serial_sequence(table.name, serial.name)
        new.execute(sa.select(sa.func.setval(sa.cast(counter, sa.Text), sa.func.max(serial))))
    return arrived


def hand_over(connection: sa.Connection, guest: Owner, user_id: int, version: int, at: datetime) -> int:
    """Gives every row of a guest's to an account, and deletes the guest. Returns how many memories that was."""
    if connection.scalar(sa.select(users.c.id).where(users.c.outer_key == guest.key, users.c.key != guest.key)):
        raise InvalidInputError("guest: has users within, and so cannot be merged")
    erased_at = connection.scalar(sa.select(erasures.c.at).where(erasures.c.key == guest.key))
    connection.execute(merges.insert().values(user_id=user_id, key=guest.key, since=erased_at, until=at))
    if (old := connection.execute(users.select().where(users.c.key == guest.key)).first()) is None:
        return 0
    first = connection.scalar(sa.select(sa.func.min(memories.c.seq)).where(memories.c.user_id == old.id))
    for table in metadata.sorted_tables:
        if "user_id" in table.c and table.name not in _GUESTS_OWN:
            _move(connection, table, old.id, user_id, version)
    new = connection.execute(users.select().where(users.c.id == user_id)).one()
    values = {
        "held_memories": new.held_memories + old.held_memories,
        "held_characters": new.held_characters + old.held_characters,
        "deleted_at": max(filter(None, (new.deleted_at, old.deleted_at)), default=None),
        "learned_at": at,
        "maintain_at": at,
        # The two may hold duplicates of each other, so maintenance goes over the guest's again.
        "maintained_seq": min(new.maintained_seq, first - 1) if first else new.maintained_seq,
    }
    connection.execute(users.update().where(users.c.id == user_id).values(values))
    connection.execute(users.delete().where(users.c.id == old.id))
    return int(old.held_memories)


def _move(connection: sa.Connection, table: sa.Table, old_id: int, new_id: int, version: int) -> None:
    """Where both have a row of which a user can have only one, the account keeps its own."""
    theirs, moving = table.alias(), [table.c.user_id == old_id]
    unique = [rule for rule in table.constraints if isinstance(rule, sa.PrimaryKeyConstraint | sa.UniqueConstraint)]
    for columns in (rule.columns for rule in (*unique, *(index for index in table.indexes if index.unique))):
        if "user_id" in columns:
            same = (theirs.c[column.name] == column for column in columns if column.name != "user_id")
            moving.append(~sa.exists().where(theirs.c.user_id == new_id, *same))
    # A prompt's version is the one as of which it was checked for what is hidden, and that must be done anew.
    stamp = {"version": 0 if table.name == "prompts" else version} if "version" in table.c else {}
    connection.execute(table.update().where(*moving).values(user_id=new_id, **stamp))
