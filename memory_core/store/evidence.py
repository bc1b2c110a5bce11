"""Feedback, and the links between memories."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from itertools import combinations

import sqlalchemy as sa

from memory_core.model import Link, Report
from memory_core.store.schema import feedback, links
from memory_core.store.table import UserTable

_REPORT_FIELDS = [field.name for field in fields(Report)]
_LINKS = sa.select(*(links.c[field.name] for field in fields(Link)))


class Reports(UserTable):
    table = feedback

    def add(self, reports: Iterable[Report]) -> None:
        self._insert({name: getattr(report, name) for name in _REPORT_FIELDS} for report in reports)

    def changed_since(self, version: int) -> list[Report]:
        query = sa.select(*(feedback.c[name] for name in _REPORT_FIELDS)).where(self.mine, feedback.c.version > version)
        return [
            Report(**row) for row in self.connection.execute(query.order_by(*feedback.c["version", "seq"])).mappings()
        ]


class Links(UserTable):
    table = links

    def add_evidence(
        self, ids: Sequence[str], at: datetime, *, together: int = 0, helped: float = 0, failed: float = 0
    ) -> None:
        """Adds to the link between each pair of these memories, making it if need be."""
        if len(ids) < 2:
            return
        among = sa.and_(links.c.first.in_(ids), links.c.second.in_(ids))
        added = {"together": together, "helped": helped, "failed": failed}
        sums = {name: links.c[name] + amount for name, amount in added.items()}
        grow = links.update().where(among).values(version=self.version, used_at=at, **sums)
        known = {tuple(row) for row in self.connection.execute(grow.returning(links.c.first, links.c.second))}
        pairs = (pair for pair in combinations(sorted(ids), 2) if pair not in known)
        self._insert({"first": first, "second": second, "used_at": at, **added} for first, second in pairs)

    def changed_since(self, version: int) -> list[Link]:
        return [Link(*row) for row in self.connection.execute(_LINKS.where(self.mine, links.c.version > version))]
