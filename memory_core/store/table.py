"""What the classes that query one user's rows have in common."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, ClassVar, TypeAlias, TypeVar

import sqlalchemy as sa

T = TypeVar("T")
Row: TypeAlias = sa.Row[*tuple[Any, ...]]

MAX_PARAMETERS = 5000  # well within every database's limit for one statement

# Building a statement costs several times what SQLite takes to run it. So those that every turn needs are built once,
# from these parameters and others, and are run through `UserTable._run`.
USER = sa.bindparam("user", type_=sa.BigInteger)
SINCE = sa.bindparam("since", type_=sa.BigInteger)
IDS = sa.bindparam("ids", type_=sa.Text, expanding=True)
HELPED = sa.text("helped > 0")  # written out, or no database would use the index that has this condition


class UserTable:
    """One user's rows of one table, within one transaction."""

    table: ClassVar[sa.Table]

    def __init__(self, connection: sa.Connection, user_id: int, version: int) -> None:
        self.connection = connection
        self.user_id = user_id
        self.version = version

    @property
    def mine(self) -> sa.ColumnElement[bool]:
        return self.table.c.user_id == self.user_id

    def _run(self, statement: sa.Executable, **parameters: object) -> sa.CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, {"user": self.user_id, **parameters})

    def _run_for(self, statement: sa.Executable, ids: Iterable[str], **parameters: object) -> list[Row]:
        """The rows of a statement that has `IDS`, for any number of them."""
        return [row for chunk in in_chunks(ids) for row in self._run(statement, ids=chunk, **parameters).all()]

    def _insert(self, rows: Iterable[Mapping[str, Any]]) -> None:
        if stamped := self._stamped(rows):
            self.connection.execute(_insertion(self.table), stamped)

    def _upsert(self, rows: Iterable[Mapping[str, Any]], summed: tuple[str, ...] = ()) -> None:
        """A row takes the place of any with its primary key, but adds to that one's `summed` columns."""
        if stamped := self._stamped(rows):
            self.connection.execute(upsertion(self.table, self.connection.dialect.name, summed), stamped)

    def _stamped(self, rows: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        stamp = {"user_id": self.user_id} | ({"version": self.version} if "version" in self.table.c else {})
        return [{**row, **stamp} for row in rows]

    def _delete(self, *conditions: sa.ColumnElement[bool]) -> None:
        self.connection.execute(self.table.delete().where(self.mine, *conditions))


def select_as(record: type, table: sa.Table) -> sa.Select[*tuple[Any, ...]]:
    """The columns of a dataclass's fields, in their order."""
    return sa.select(*(table.c[field.name] for field in fields(record)))


def newer(table: sa.Table) -> sa.ColumnElement[bool]:
    """The user's rows that were written after the version `since`."""
    return sa.and_(table.c.user_id == USER, table.c.version > SINCE)


@cache
def _insertion(table: sa.Table) -> sa.Insert:
    return table.insert()


@cache
def upsertion(table: sa.Table, dialect: str, summed: tuple[str, ...]) -> sa.Insert:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    values |= {name: table.c[name] + values[name] for name in summed}
    statement: sa.Insert = insert.on_conflict_do_nothing()
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=values) if values else statement


def in_chunks(values: Iterable[T], size: int = MAX_PARAMETERS) -> Iterator[list[T]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk
