"""Feedback, and the links between memories."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from itertools import combinations

import sqlalchemy as sa

from memory_core.model import Link, Report
from memory_core.store.schema import feedback, links
from memory_core.store.table import IDS, UserTable, newer

_REPORT_FIELDS = [field.name for field in fields(Report)]
_NEW_REPORTS = sa.select(*feedback.c[*_REPORT_FIELDS]).where(newer(feedback)).order_by(*feedback.c["version", "seq"])
_NEW_LINKS = sa.select(*(links.c[field.name] for field in fields(Link))).where(newer(links))
_GROW = (
    links.update()
    .where(links.c.first.in_(IDS), links.c.second.in_(IDS))
    .values({name: links.c[name] + sa.bindparam(f"more_{name}") for name in ("together", "helped", "failed")})
    .returning(links.c.first, links.c.second)
)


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
        if len(ids) < 2:
            return
        added = {"together": together, "helped": helped, "failed": failed}
        more = {f"more_{name}": amount for name, amount in added.items()}
        known = {
            tuple(row)
            for row in self.connection.execute(_GROW, {"ids": ids, "version": self.version, "used_at": at, **more})
        }
        pairs = (pair for pair in combinations(sorted(ids), 2) if pair not in known)
        self._insert({"first": first, "second": second, "used_at": at, **added} for first, second in pairs)

    def changed_since(self, version: int) -> list[Link]:
        return [Link(*row) for row in self._run(_NEW_LINKS, since=version)]
