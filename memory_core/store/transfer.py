"""Copies a whole store into an empty one, of either kind: to back it up, to restore it, or to move it."""

import sqlalchemy as sa

from memory_core.errors import StoreError
from memory_core.store.database import Database
from memory_core.store.schema import metadata, tallies

ROWS_AT_ONCE = 2000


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
