"""Feedback, and the links between memories."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from itertools import combinations

import sqlalchemy as sa

from memory_core.model import Link, Report
from memory_core.store.schema import feedback, links
from memory_core.store.table import UserTable, newer

_REPORT_FIELDS = [field.name for field in fields(Report)]
_NEW_REPORTS = sa.select(*feedback.c[*_REPORT_FIELDS]).where(newer(feedback)).order_by(*feedback.c["version", "seq"])
_NEW_LINKS = sa.select(*(links.c[field.name] for field in fields(Link))).where(newer(links))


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

    def changed_since(self, version: int) -> list[Link]:
        return [Link(*row) for row in self._run(_NEW_LINKS, since=version)]
