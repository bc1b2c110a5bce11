"""What lets a user who is not in RAM be served at once: the index's arrays, and the rules and profile as worded.

Both are derived, and both hold words. So the transaction that deletes or rewrites a memory reaches them too.
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from memory_core.model import Viewer
from memory_core.store.prompts import ERASED, Line, as_lines, without
from memory_core.store.schema import briefings, snapshots
from memory_core.store.table import USER, UserTable

PIECE_BYTES = 2**17  # so that a full disk has the room to delete a snapshot piece by piece


class Header(NamedTuple):
    """An erased snapshot has no layout. Its version, that of the deletion, keeps any older one from being stored."""

    version: int = 0
    layout: str = ""
    row_count: int = 0


_HEADER = sa.select(*snapshots.c[*Header._fields]).where(snapshots.c.user_id == USER, snapshots.c.piece == 0)
_BRIEFINGS = sa.select(*briefings.c["agent", "project", "last_day", "lines"]).where(briefings.c.user_id == USER)
_BRIEFING = _BRIEFINGS.where(briefings.c.agent == sa.bindparam("agent"), briefings.c.project == sa.bindparam("project"))


class Snapshots(UserTable):
    table = snapshots

    def header(self) -> Header:
        return Header(*self._run(_HEADER).first() or ())

    def data(self) -> bytes:
        return b"".join(self.connection.scalars(sa.select(snapshots.c.data).where(self.mine).order_by("piece")))

    def put(self, header: Header, data: bytes) -> None:
        if self.header().version <= header.version:
            self._delete()
            starts = range(0, len(data) or 1, PIECE_BYTES)
            row = {"user_id": self.user_id, **header._asdict()}
            pieces = [row | {"piece": n, "data": data[start : start + PIECE_BYTES]} for n, start in enumerate(starts)]
            self.connection.execute(snapshots.insert(), pieces)

    def erase(self) -> None:
        self.put(Header(self.version), b"")


class Briefings(UserTable):
    """For each viewer that chats, the lines that every block has, and the last day on which they all hold."""

    table = briefings

    def viewers(self) -> list[Viewer]:
        return [Viewer(row.agent or None, row.project or None) for row in self._run(_BRIEFINGS)]

    def get(self, viewer: Viewer) -> tuple[tuple[Line, ...], date]:
        row = self._run(_BRIEFING, **_key_of(viewer)).first()
        return (as_lines(row.lines), date.fromordinal(row.last_day)) if row else ((), date.max)

    def put(self, viewer: Viewer, lines: Sequence[Line], last_day: date) -> None:
        self._upsert([{**_key_of(viewer), "last_day": last_day.toordinal(), "lines": lines}])

    def drop_lines_of(self, memory_ids: set[str]) -> None:
        for row in self._run(_BRIEFINGS).all() if memory_ids else ():
            if ERASED in (lines := without(as_lines(row.lines), memory_ids)):
                self._upsert([row._asdict() | {"lines": [line for line in lines if line != ERASED]}])


def _key_of(viewer: Viewer) -> dict[str, str]:
    return {"agent": viewer.agent_id or "", "project": viewer.project_id or ""}
