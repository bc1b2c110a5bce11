"""The recall log, and the receipts of what has been observed."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import datetime
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from memory_core.model import Briefing, Recall, Reference, Shown
from memory_core.store.schema import memories, prompts, recalls, receipts
from memory_core.store.table import IDS, USER, UserTable, in_chunks

_LINE = attrgetter(*(field.name for field in fields(Shown)))
_PLAIN_FIELDS = [field.name for field in fields(Recall) if field.name not in ("shown", "briefing")]
_IS_LOGGED = sa.select(recalls.c.id).where(recalls.c.user_id == USER, recalls.c.id == sa.bindparam("recall"))
_KNOWN = sa.select(receipts.c.id).where(receipts.c.user_id == USER, receipts.c.id.in_(IDS))


class Recalls(UserTable):
    table = recalls

    def add(self, recall: Recall) -> bool:
        """Logs a recall, unless it is there already, as it is for each later step of a tool loop."""
        if self._run(_IS_LOGGED, recall=recall.id).first():
            return False
        row = {name: getattr(recall, name) for name in _PLAIN_FIELDS}
        briefing = {field.name: value for field in fields(Briefing) if (value := getattr(recall.briefing, field.name))}
        briefing |= {"facts": [fact.as_stored() for fact in recall.briefing.facts]}
        self._insert([row | {"shown": [_LINE(line) for line in recall.shown], "briefing": briefing}])
        return True

    def get(self, recall_id: str) -> Recall | None:
        return next(self._newest_first(recalls.c.id == recall_id, limit=1), None)

    def latest_for(self, request: str, agent_id: str | None, conversation_id: str | None) -> Recall | None:
        same = (recalls.c.request == request, recalls.c.agent_id == agent_id)
        return next(self._newest_first(*same, recalls.c.conversation_id == conversation_id, limit=1), None)

    def newest(self, limit: int | None = None) -> Iterator[Recall]:
        return self._newest_first(limit=limit)

    def prune(self, before: datetime) -> None:
        self._delete(recalls.c.at < before)

    def forget_questions(self, requests: Iterable[str]) -> None:
        """Drops the entries, question vectors and all, of requests whose turns have been deleted.

        Their prompts go too, unless a turn that stays has the same fingerprint: many a conversation opens with "hi".
        """
        stays = sa.exists().where(memories.c.user_id == USER, memories.c.fingerprint == prompts.c.request)
        for chunk in in_chunks(requests):
            self._delete(recalls.c.request.in_(chunk))
            self._run(prompts.delete().where(prompts.c.user_id == USER, prompts.c.request.in_(chunk), ~stays))

    def _newest_first(self, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> Iterator[Recall]:
        query = recalls.select().where(self.mine, *conditions).order_by(recalls.c.at.desc()).limit(limit)
        return map(_recall, self.connection.execute(query).all())


class Receipts(UserTable):
    table = receipts

    def known(self, ids: Iterable[str]) -> set[str]:
        return set(self._run(_KNOWN, ids=list(ids)).scalars())

    def add(self, ids: Iterable[str], at: datetime) -> None:
        self._insert({"id": receipt, "at": at} for receipt in ids)

    def prune(self, before: datetime) -> None:
        self._delete(receipts.c.at < before)


def _recall(row: sa.Row[Any]) -> Recall:
    shown = tuple(Shown(*map(_frozen, line)) for line in row.shown)
    stored = row.briefing | {"facts": list(map(Reference.of, row.briefing.get("facts", ())))}
    briefing = Briefing(**{name: _frozen(value) for name, value in stored.items()})
    return Recall(shown=shown, briefing=briefing, **{name: getattr(row, name) for name in _PLAIN_FIELDS})


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
