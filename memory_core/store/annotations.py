"""What is stored about memories: their readings, switches set by hand, firings, feedback and links."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from datetime import datetime
from itertools import combinations

import sqlalchemy as sa

from memory_core.model import Firing, Link, Report, Switch
from memory_core.store.schema import HELPED, feedback, firings, links, readings, switches
from memory_core.store.table import IDS, USER, UserTable, in_chunks, newer

_NEW_READINGS = sa.select(readings.c.memory_id, readings.c.reader, readings.c.reading).where(newer(readings))
_BY_MEMORY = sa.select(*readings.c["memory_id", "reading"]).where(
    readings.c.memory_id.in_(IDS), readings.c.user_id + 0 == USER
)
_NEW_SWITCHES = (
    sa.select(*(switches.c[field.name] for field in fields(Switch)))
    .where(newer(switches))
    .order_by(*switches.c["version", "seq"])
)


class StoredReadings(UserTable):
    table = readings

    def put(self, by_memory: Mapping[str, str], reader: int) -> None:
        """Stores readings, as JSON, in place of any earlier ones. `reader` is the version that made them."""
        self._upsert({"memory_id": key, "reader": reader, "reading": text} for key, text in by_memory.items())

    def get(self, memory_id: str) -> str | None:
        return self.get_many([memory_id]).get(memory_id)

    def get_many(self, ids: Iterable[str]) -> dict[str, str]:
        return {key: reading for chunk in in_chunks(ids) for key, reading in self._run(_BY_MEMORY, ids=chunk).all()}

    def changed_since(self, version: int) -> Sequence[tuple[str, int, str]]:
        rows = self._run(_NEW_READINGS, since=version)
        return [(memory_id, reader, reading) for memory_id, reader, reading in rows]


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
        query = sa.select(*(firings.c[field.name] for field in fields(Firing))).where(self.mine).order_by(firings.c.seq)
        return [
            Firing(**{**row, "targets": tuple(row["targets"])}) for row in self.connection.execute(query).mappings()
        ]


_REPORT_FIELDS = [field.name for field in fields(Report)]
_NEW_REPORTS = sa.select(*feedback.c[*_REPORT_FIELDS]).where(newer(feedback)).order_by(*feedback.c["version", "seq"])
_NEW_LINKS = sa.select(*(links.c[field.name] for field in fields(Link))).where(newer(links))
_LINK = sa.select(links.c.first).where(links.c.first == sa.bindparam("first"), links.c.second == sa.bindparam("second"))
_HELPFUL_LINKS = _NEW_LINKS.where(HELPED)


class Reports(UserTable):
    table = feedback

    def add(self, reports: Iterable[Report]) -> None:
        self._insert({name: getattr(report, name) for name in _REPORT_FIELDS} for report in reports)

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
