"""What goes beyond one user's memories: lists of users, pauses, merging guests, the audit log, totals, and copying."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeAlias

import sqlalchemy as sa

from memory_core.errors import DiskFullError, InvalidInputError, StoreError
from memory_core.model import Owner
from memory_core.store.database import Database
from memory_core.store.schema import audit, erasures, memories, merges, metadata, pauses, receipts, tallies, users
from memory_core.store.table import in_chunks

Pause: TypeAlias = Literal["none", "learning", "all"]

ROWS_AT_ONCE = 512


class Allowance(NamedTuple):
    """What a user has paused, and how much they hold: turns and notes, and the characters in those."""

    pause: Pause = "none"
    memories: int = 0
    characters: int = 0
    shelves: int = 0  # how many of `Owner.shelves` hold a document


@dataclass(frozen=True, slots=True)
class Account:
    user: str
    within: str | None
    memories: int
    characters: int
    pause: Pause
    learned_at: datetime | None


class Heir(NamedTuple):
    """The account that is owed what a guest said after `since` and up to `until`."""

    owner: Owner
    since: datetime | None
    until: datetime


def pause_of(key: sa.ColumnElement[str]) -> sa.ColumnElement[Any]:
    current = sa.select(pauses.c.what).where(pauses.c.key == key, pauses.c.until.is_(None))
    return sa.func.coalesce(current.scalar_subquery(), "none")


_OWNER, _MOMENT = sa.bindparam("owner", type_=sa.Text), sa.bindparam("moment", type_=pauses.c.until.type)
_PAUSES = sa.select(pauses.c.what, pauses.c.since, pauses.c.until).where(
    pauses.c.key == _OWNER, sa.or_(pauses.c.until.is_(None), pauses.c.until > _MOMENT)
)
_HEIRS = (
    sa.select(users.c.name, users.c.namespace, users.c.within, merges.c.since, merges.c.until)
    .join_from(merges, users)
    .where(merges.c.key == _OWNER, merges.c.until >= _MOMENT)
)
# Every turn asks after pauses and heirs, and few users have ever had either.
_ANY_PAUSE, _ANY_HEIR = (sa.select(table.c.seq).where(table.c.key == _OWNER) for table in (pauses, merges))


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(self, namespace: str, limit: int, offset: int = 0, prefix: str = "") -> tuple[list[Account], int]:
        """Some of a tenant's users by name, and how many there are."""
        chosen = [users.c.namespace == namespace, users.c.name != ""]  # that one holds documents, and nobody's objects
        if prefix:  # not LIKE, which ignores case on one database and not on the other
            chosen.append(sa.func.substr(users.c.name, 1, len(prefix)) == prefix)
        held = (users.c.held_memories, users.c.held_characters)
        query = sa.select(users.c.name, users.c.within, *held, pause_of(users.c.key), users.c.learned_at)
        query = query.where(*chosen).order_by(users.c.name, users.c.id).limit(limit).offset(offset)
        with self._database.reading() as connection:
            total = connection.scalar(sa.select(sa.func.count()).where(*chosen)) or 0
            return [Account(*row) for row in connection.execute(query)], total

    def within(self, owner: Owner) -> dict[str, int]:
        """The names of the users within one, each with how many turns and notes that user holds."""
        inner = users.c.outer_key == owner.key, users.c.key != owner.key, users.c.name != ""
        query = sa.select(users.c.name, users.c.held_memories).where(*inner).order_by(users.c.name)
        with self._database.reading() as connection:
            return {row.name: row.held_memories for row in connection.execute(query)}

    def stamps(self, keys: Iterable[str]) -> dict[str, tuple[int, int]]:
        """The id and version of each of these users that exists."""
        query = sa.select(users.c.key, users.c.id, users.c.version)
        with self._database.reading() as connection:
            rows = (row for some in in_chunks(keys) for row in connection.execute(query.where(users.c.key.in_(some))))
            return {row.key: (row.id, row.version) for row in rows}

    def pause(self, owner: Owner, what: Pause, at: datetime) -> None:
        with self._database.writing(exclusive=[owner.key]) as connection:
            running = pauses.update().where(pauses.c.key == owner.key, pauses.c.until.is_(None))
            connection.execute(running.values(until=at))
            if what != "none":
                connection.execute(pauses.insert().values(key=owner.key, what=what, since=at))

    def pauses_since(self, owner: Owner, moment: datetime) -> list[tuple[Pause, datetime, datetime | None]]:
        """What was paused, from when and until when, for each pause that had not ended by then."""
        if not self._database.glance(_ANY_PAUSE, owner=owner.key):
            return []
        with self._database.reading() as connection:
            rows = connection.execute(_PAUSES, {"owner": owner.key, "moment": moment})
            return [(row.what, row.since, row.until) for row in rows]

    def heirs_since(self, guest: Owner, moment: datetime) -> list[Heir]:
        if not self._database.glance(_ANY_HEIR, owner=guest.key):
            return []
        with self._database.reading() as connection:
            rows = connection.execute(_HEIRS, {"owner": guest.key, "moment": moment})
            return [Heir(Owner(*names), since, until) for *names, since, until in rows]

    def learned(self, keys: Collection[str], observation_ids: Collection[str]) -> set[str]:
        """Which of these observations have been stored, for any of these users."""
        query = sa.select(receipts.c.id).join(users)
        with self._database.reading() as connection:
            queries = (query.where(users.c.key.in_(some)) for some in in_chunks(keys))
            return {found for each in queries for found in connection.scalars(each) if found in observation_ids}

    def empty_in_pieces(self, owner: Owner, tables: Sequence[sa.Table] = ()) -> None:
        """Deletes the rows of a user and of those within, as many at a time as a full disk's reserve has room for."""
        family = sa.select(users.c.id).where(sa.or_(users.c.key == owner.key, users.c.outer_key == owner.key))
        for table in tables or reversed(metadata.sorted_tables):
            rows, rowid = ROWS_AT_ONCE, sa.literal_column("rowid", sa.Integer)
            while "user_id" in table.c:
                some = sa.select(rowid).where(table.c.user_id.in_(family)).correlate(None).limit(rows)
                try:
                    with self._database.writing() as connection:
                        if not connection.execute(table.delete().where(rowid.in_(some))).rowcount:
                            break
                except DiskFullError:
                    if not (rows := rows // 2):
                        raise


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """The log holds a user's hash alone. `user` and `within` are looked up, and so are None after an erasure."""

    at: datetime
    action: str
    actor: str
    request_id: str | None
    user_hash: str | None
    user: str | None
    within: str | None


class AuditLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, namespace: str, action: str, actor: str, owner: Owner | None, request_id: str | None) -> None:
        row = {"namespace": namespace, "action": action, "actor": actor, "request_id": request_id}
        with self._database.writing() as connection:
            connection.execute(audit.insert().values(at=self._database.now(), key=owner and owner.key, **row))

    def page(self, namespace: str, owner: Owner | None, limit: int, offset: int = 0) -> tuple[list[AuditEntry], int]:
        """Some of a tenant's entries, newest first, and how many there are."""
        chosen = [audit.c.namespace == namespace, *([audit.c.key == owner.key] if owner else [])]
        query = sa.select(*audit.c["at", "action", "actor", "request_id", "key"], *users.c["name", "within"])
        query = query.outerjoin_from(audit, users, users.c.key == audit.c.key).where(*chosen)
        with self._database.reading() as connection:
            total = connection.scalar(sa.select(sa.func.count()).where(*chosen)) or 0
            rows = connection.execute(query.order_by(audit.c.seq.desc()).limit(limit).offset(offset))
            return [AuditEntry(*row) for row in rows], total

    def prune(self, before: datetime) -> None:
        with self._database.writing() as connection:
            connection.execute(audit.delete().where(audit.c.at < before))


_ADD = sa.text(
    "INSERT INTO tallies (name, total) VALUES (:name, :amount) "
    "ON CONFLICT (name) DO UPDATE SET total = tallies.total + :amount"
)


class Tallies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, amounts: Mapping[str, int]) -> dict[str, int]:
        """Adds to some running totals, and returns them."""
        rows = [{"name": name, "amount": amount} for name, amount in sorted(amounts.items()) if amount]
        with self._database.writing() if rows else self._database.reading() as connection:
            if rows:
                connection.execute(_ADD, rows)
            found = connection.execute(tallies.select().where(tallies.c.name.in_(list(amounts))))
            return {row.name: row.total for row in found}


COPIED_AT_ONCE = 2000
_GUESTS_OWN = ("removals", "snapshots", "briefings")  # tables that speak of one user's index, and are not handed over


def copy_store(source: Database, target: Database) -> dict[str, int]:
    """Copies one snapshot in one transaction, so all of it arrives or none. Returns the rows of each table."""
    tables = [table for table in metadata.sorted_tables if table is not tallies]
    with source.reading() as old, target.writing(exclusive=["transfer"]) as new:
        if any(new.scalar(sa.select(sa.exists().select_from(table))) for table in tables):
            raise StoreError(f"{target.name} already holds data, which would be mixed up or lost; use an empty one")
        return {table.name: _copy_table(table, old, new) for table in tables}


def _copy_table(table: sa.Table, old: sa.Connection, new: sa.Connection) -> int:
    rows = old.execute(table.select().execution_options(yield_per=COPIED_AT_ONCE)).mappings()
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
    within = users.c.outer_key == guest.key, users.c.key != guest.key
    connection.execute(users.delete().where(*within, users.c.key == guest.shelves[1].key, users.c.held_memories == 0))
    if connection.scalar(sa.select(users.c.id).where(*within)):
        raise InvalidInputError("guest: has users within, or documents, and so cannot be merged")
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
