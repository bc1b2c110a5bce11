"""Feedback, and the links between memories."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from itertools import combinations

import sqlalchemy as sa

from memory_core.model import Link, Report
from memory_core.store.schema import HELPED, feedback, links
from memory_core.store.table import UserTable, newer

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
