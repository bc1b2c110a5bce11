"""What is stored about memories: their readings, switches, firings, feedback and links, and the logs of their use."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from datetime import datetime
from itertools import combinations
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from memory_core.model import Briefing, Firing, Link, MemoryRecord, Recall, Reference, Report, Shown, Switch, Viewer
from memory_core.store.schema import feedback, firings, links, memories, prompts, readings, recalls, receipts, switches
from memory_core.store.table import HELPED, IDS, USER, UserTable, in_chunks, newer, select_as

_NEW_READINGS = sa.select(readings.c.memory_id, readings.c.reader, readings.c.reading).where(newer(readings))
_BY_MEMORY = sa.select(*readings.c["memory_id", "reading"]).where(
    readings.c.memory_id.in_(IDS), readings.c.user_id + 0 == USER
)
_NEW_SWITCHES = select_as(Switch, switches).where(newer(switches)).order_by(*switches.c["version", "seq"])


class StoredReadings(UserTable):
    table = readings

    def put(self, by_memory: Mapping[str, str], reader: int) -> None:
        """Stores readings, as JSON, in place of any earlier ones. `reader` is the version that made them."""
        self._upsert({"memory_id": key, "reader": reader, "reading": text} for key, text in by_memory.items())

    def get(self, memory_id: str) -> str | None:
        return self.get_many([memory_id]).get(memory_id)

    def get_many(self, ids: Iterable[str]) -> dict[str, str]:
        return {row.memory_id: row.reading for row in self._run_for(_BY_MEMORY, ids)}

    def changed_since(self, version: int) -> Sequence[tuple[str, int, str]]:
        return [(memory_id, reader, text) for memory_id, reader, text in self._run(_NEW_READINGS, since=version)]


class StoredSwitches(UserTable):
    table = switches

    def __init__(self, connection: sa.Connection, user_id: int, version: int) -> None:
        super().__init__(connection, user_id, version)
        self.switched: set[str] = set()  # the memories that this transaction has switched something of

    def add(self, switch: Switch) -> None:
        self.switched.add(switch.memory_id or "")
        self._insert([asdict(switch)])

    def changed_since(self, version: int) -> list[Switch]:
        return [Switch(*row) for row in self._run(_NEW_SWITCHES, since=version)]


class Firings(UserTable):
    table = firings

    def add(self, new: Iterable[Firing]) -> None:
        self._insert(asdict(firing) for firing in new)

    def all(self) -> list[Firing]:
        return self._select()

    def of(self, memory: MemoryRecord, since: datetime) -> list[Firing]:
        """Those that a memory set off when it was said, and from a later time on."""
        at = firings.c.at
        return self._select(firings.c.memory_id == memory.id, (at == memory.created_at) | (at >= since))

    def _select(self, *conditions: sa.ColumnElement[bool]) -> list[Firing]:
        query = select_as(Firing, firings).where(self.mine, *conditions).order_by(firings.c.seq)
        return [Firing(**{**row, "targets": tuple(row["targets"])}) for row in self._run(query).mappings()]


_NEW_REPORTS = select_as(Report, feedback).where(newer(feedback)).order_by(*feedback.c["version", "seq"])
_NEW_LINKS = select_as(Link, links).where(newer(links))
_LINK = sa.select(links.c.first).where(links.c.first == sa.bindparam("first"), links.c.second == sa.bindparam("second"))
_HELPFUL_LINKS = _NEW_LINKS.where(HELPED)


class Reports(UserTable):
    table = feedback

    def add(self, reports: Iterable[Report]) -> None:
        self._insert(map(asdict, reports))

    def rewrite(self, changes_to: Callable[[Any], Mapping[str, Any]]) -> None:
        """For `reason` and `metadata`, which no cache holds."""
        for row in self._run(sa.select(*feedback.c["seq", "reason", "metadata"]).where(self.mine)).all():
            if changes := changes_to(row):
                self.connection.execute(feedback.update().where(feedback.c.seq == row.seq), dict(changes))

    def changed_since(self, version: int) -> list[Report]:
        return [Report(**row) for row in self._run(_NEW_REPORTS, since=version).mappings()]


class Links(UserTable):
    table = links

    def add_evidence(
        self, ids: Sequence[str], at: datetime, *, together: int = 0, helped: float = 0, failed: float = 0
    ) -> None:
        """Adds to the link between each pair of these memories, making it if need be."""
        added = {"together": together, "helped": helped, "failed": failed}
        pairs = combinations(sorted(set(ids)), 2)
        self._upsert(({"first": first, "second": second, "used_at": at, **added} for first, second in pairs), (*added,))

    def exists(self, *pair: str) -> bool:
        return self._run(_LINK, first=min(pair), second=max(pair)).first() is not None

    def all(self) -> list[Link]:
        return [Link(*row) for row in self._run(_NEW_LINKS, since=0)]

    def helpful_since(self, version: int) -> list[Link]:
        """Only these count for a recall. The others, of which each turn adds some, are not worth holding in RAM."""
        return [Link(*row) for row in self._run(_HELPFUL_LINKS, since=version)]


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

    def latest_for(self, request: str, viewer: Viewer, conversation_id: str | None) -> Recall | None:
        same = {"request": request, "conversation_id": conversation_id, "is_shadow": False, "failure": None}
        same |= viewer._asdict()
        return next(self._newest_first(*(recalls.c[name] == value for name, value in same.items()), limit=1), None)

    def rate(self, recall_id: str, helped: float) -> None:
        self._run(recalls.update().where(self.mine, recalls.c.id == recall_id).values(helped=helped))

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
