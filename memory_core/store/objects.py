"""Whose a provider's objects are, such as its responses and files, and the conversations that they stand for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from memory_core.model import Message, Owner
from memory_core.store.ledger import Ledger, Store
from memory_core.store.schema import provider_objects
from memory_core.store.table import in_chunks, select_as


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


_COLUMNS = provider_objects.c
_OBJECTS = select_as(ProviderObject, provider_objects)


@dataclass(frozen=True, slots=True)
class Thread:
    """`responses` lead up to the one that is continued, oldest first. `items` are those that a request refers to."""

    responses: Sequence[ProviderObject] = ()
    items: Mapping[str, ProviderObject] = field(default_factory=dict)
    said: Mapping[str, Message] = field(default_factory=dict)  # by fingerprint

    @property
    def messages(self) -> list[Message]:
        return [self.said[turn] for response in self.responses for turn in response.turns if turn in self.said]

    @property
    def is_whole(self) -> bool:
        """Whether `messages` are all that the model was given and gave."""
        has_its_start = bool(self.responses) and self.responses[0].previous is None
        return has_its_start and all(
            response.details.get("whole") and self.has(response) for response in self.responses
        )

    def has(self, item: ProviderObject) -> bool:
        return all(turn in self.said for turn in item.turns)


@dataclass(frozen=True, slots=True)
class ObjectRegistry:
    store: Store
    holder: Owner

    def find(self, ids: Iterable[str]) -> dict[str, ProviderObject]:
        with self.store.reading(self.holder) as ledger:
            return _by_id(ledger, ids)

    def ids_of(self, kind: str) -> set[str]:
        with self.store.reading(self.holder) as ledger:
            query = sa.select(_COLUMNS.id).where(_COLUMNS.user_id == ledger.user_id, _COLUMNS.kind == kind)
            return set(ledger.connection.scalars(query))

    def put(self, objects: Sequence[ProviderObject], asked_at: datetime, expired: Mapping[str, datetime]) -> None:
        """Unless the holder was erased since `asked_at`. `expired` gives, by kind, the time before which others go."""
        with self.store.writing(self.holder, create=True) as ledger:
            if ledger.was_erased_since(self.holder, asked_at):
                ledger.drop_if_new()
                return
            rows = {item.id: asdict(item) | {"user_id": ledger.user_id} for item in objects}
            for chunk in in_chunks(rows):
                _delete(ledger, _COLUMNS.id.in_(chunk))
                ledger.connection.execute(provider_objects.insert(), [rows[key] for key in chunk])
            for kind, before in expired.items():
                _delete(ledger, (_COLUMNS.kind == kind) & (_COLUMNS.created_at < before))

    def remove(self, ids: Sequence[str]) -> None:
        with self.store.writing(self.holder) as ledger:
            _delete(ledger, _COLUMNS.id.in_(ids))

    def thread(self, previous: str | None, conversation: str | None, item_ids: Sequence[str]) -> Thread:
        """What leads up to the `previous` response, or else to the last of a `conversation`."""
        with self.store.reading(self.holder) as ledger:
            items = _by_id(ledger, item_ids)
            last = _by_id(ledger, [previous]).get(previous) if previous else None
            name = last.thread if last else conversation
            linked = sorted(_select(ledger, _COLUMNS.thread == name), key=lambda item: item.created_at) if name else []
            responses = _leading_to(last or linked[-1], linked) if linked else []
            return Thread(responses, items, _said(ledger, [*responses, *items.values()]))


def _by_id(ledger: Ledger, ids: Iterable[str]) -> dict[str, ProviderObject]:
    return {item.id: item for chunk in in_chunks(ids) for item in _select(ledger, _COLUMNS.id.in_(chunk))}


def _select(ledger: Ledger, condition: sa.ColumnElement[bool]) -> list[ProviderObject]:
    rows = ledger.connection.execute(_OBJECTS.where(_COLUMNS.user_id == ledger.user_id, condition))
    return [ProviderObject(*row) for row in rows]


def _delete(ledger: Ledger, condition: sa.ColumnElement[bool]) -> None:
    ledger.connection.execute(provider_objects.delete().where(_COLUMNS.user_id == ledger.user_id, condition))


def _leading_to(last: ProviderObject, linked: Sequence[ProviderObject]) -> list[ProviderObject]:
    unvisited = {response.id: response for response in linked if response.id != last.id}
    chain = [last]
    while earlier := unvisited.pop(chain[-1].previous or "", None):
        chain.append(earlier)
    return chain[::-1]


def _said(ledger: Ledger, objects: Sequence[ProviderObject]) -> dict[str, Message]:
    said = {}
    for agent_id in {item.agent_id for item in objects}:
        fingerprints = {turn for item in objects if item.agent_id == agent_id for turn in item.turns}
        for fingerprint, turns in ledger.memories.with_fingerprints(fingerprints, agent_id, None).items():
            said[fingerprint] = Message(turns[-1].role, turns[-1].content)
    return said
