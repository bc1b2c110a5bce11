"""What chats have used, as sums for each user and day. A row holds no text, and knows its user only by a hash."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple

import sqlalchemy as sa

from memory_core.model import Owner, new_id
from memory_core.store.database import Database
from memory_core.store.schema import daily_usage, erasures, users
from memory_core.store.table import in_chunks, upsertion

COUNTS = tuple(column.name for column in daily_usage.c if not column.primary_key)

_LOCK = ["usage"]  # so that no sum is added under a name while an erasure is taking that name out


class UsageKey(NamedTuple):
    """`rollout` is the percentage of users who had memory. `model` is the one asked for."""

    tenant: str
    owner: Owner | None
    day: date
    rollout: float = 100
    is_held_out: bool = False
    model: str = ""
    answered_by: str = ""


class UsageLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, sums: Mapping[UsageKey, Mapping[str, float]], since: datetime) -> None:
        """In one transaction. A user who was erased `since` the first of these requests came stays nameless."""
        keys = {key for each in sums if each.owner for key in (each.owner.key, each.owner.outer_key)}
        stand_ins, lately = defaultdict[Owner, str](new_id), sa.select(erasures.c.key).where(erasures.c.at >= since)
        with self._database.writing(exclusive=_LOCK, synced=False) as connection:
            found = (connection.scalars(lately.where(erasures.c.key.in_(some))) for some in in_chunks(keys))
            erased = {key for some in found for key in some}

            def key_of(owner: Owner) -> str:
                return stand_ins[owner] if erased & {owner.key, owner.outer_key} else owner.key

            rows = [
                each._asdict()
                | {"key": key_of(each.owner) if each.owner else "", "day": each.day.isoformat()}
                | {name: counts.get(name, 0) for name in COUNTS}
                for each, counts in sums.items()
            ]
            connection.execute(upsertion(daily_usage, connection.dialect.name, COUNTS), rows)

    def anonymise(self, tenant: str, keys: Sequence[str]) -> None:
        """The tenant's totals stay, and each of these users still counts as one, whom nothing identifies."""
        own = daily_usage.update().where(daily_usage.c.tenant == tenant, daily_usage.c.key == sa.bindparam("old"))
        with self._database.writing(exclusive=_LOCK) as connection:
            connection.execute(own, [{"old": key, "key": new_id()} for key in keys])

    def sums(
        self, by: Sequence[str], tenant: str | None, since: date, until: date, *, is_split: bool = False
    ) -> Iterator[sa.RowMapping]:
        """Grouped by some columns, or by `user` and `within`. With `is_split`, only while some users were held out."""
        columns = {**daily_usage.c, "user": users.c.name.label("user"), "within": users.c.within}
        groups = [columns[name] for name in by]
        totals = (sa.cast(sa.func.sum(columns[name]), columns[name].type).label(name) for name in COUNTS)
        query = sa.select(*groups, *totals).outerjoin_from(daily_usage, users, users.c.key == daily_usage.c.key)
        query = query.where(daily_usage.c.day.between(since.isoformat(), until.isoformat())).group_by(*groups)
        if tenant is not None:
            query = query.where(daily_usage.c.tenant == tenant)
        if is_split:
            query = query.where(daily_usage.c.rollout > 0, daily_usage.c.rollout < 100)
        with self._database.reading() as connection:
            yield from connection.execute(query).mappings()

    def prune(self, before: date) -> None:
        with self._database.writing(exclusive=_LOCK) as connection:
            connection.execute(daily_usage.delete().where(daily_usage.c.day < before.isoformat()))
