"""Whose the objects at a provider are: its stored responses, files, vector stores and so on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from memory_core.store.schema import provider_objects
from memory_core.store.table import UserTable, in_chunks


@dataclass(frozen=True, slots=True)
class ProviderObject:
    """It holds no text, so that a deletion has nothing to chase: `turns` are the fingerprints of stored turns.

    A response continues the `previous` one, and shares its `thread` with all that are linked in that way.
    """

    id: str
    kind: str
    created_at: datetime
    agent_id: str | None = None
    conversation_id: str | None = None
    thread: str | None = None
    previous: str | None = None
    turns: Sequence[str] = ()
    details: Mapping[str, Any] = field(default_factory=dict)


_FIELDS = [column.name for column in fields(ProviderObject)]
_OBJECTS = sa.select(*(provider_objects.c[name] for name in _FIELDS))


class ProviderObjects(UserTable):
    table = provider_objects

    def put(self, objects: Iterable[ProviderObject]) -> None:
        by_id = {item.id: item for item in objects}
        self.remove(by_id)
        self._insert({name: getattr(item, name) for name in _FIELDS} for item in by_id.values())

    def get_many(self, ids: Iterable[str]) -> dict[str, ProviderObject]:
        return {item.id: item for chunk in in_chunks(ids) for item in self._select(provider_objects.c.id.in_(chunk))}

    def ids_of(self, kind: str) -> set[str]:
        query = sa.select(provider_objects.c.id).where(self.mine, provider_objects.c.kind == kind)
        return set(self.connection.scalars(query))

    def in_thread(self, thread: str) -> list[ProviderObject]:
        """Oldest first."""
        return sorted(self._select(provider_objects.c.thread == thread), key=lambda item: item.created_at)

    def remove(self, ids: Iterable[str]) -> None:
        for chunk in in_chunks(ids):
            self._delete(provider_objects.c.id.in_(chunk))

    def remove_older(self, kind: str, moment: datetime) -> None:
        self._delete(provider_objects.c.kind == kind, provider_objects.c.created_at < moment)

    def _select(self, condition: sa.ColumnElement[bool]) -> list[ProviderObject]:
        return [ProviderObject(*row) for row in self.connection.execute(_OBJECTS.where(self.mine, condition))]
