"""Which of a user's projects a request is made in, by the signs that earlier requests have shown of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from memory_core.model import digest
from memory_core.store.schema import briefings, project_signs, prompts, recalls
from memory_core.store.table import IDS, USER, UserTable

HAS_REMOTE = "has a remote"  # a sign of each project whose remote is known
SAME_CODE = 0.5  # the share of an outline, or of the one that is known, which the two must exceed in common

_KNOWN = sa.select(*project_signs.c["sign", "project_id"]).where(
    project_signs.c.user_id == USER, project_signs.c.sign.in_(IDS)
)


@dataclass(frozen=True, slots=True)
class ProjectClues:
    """What one request shows of its project. `name` is the id that it gets if it is new."""

    name: str
    remote: str = ""
    sought: tuple[str, ...] = ()  # signs that it may be known by, the surest first
    shown: tuple[str, ...] = ()  # signs that it is known by from now on
    outline: bool = False  # they are lines of its code, of which no single one is enough


class ProjectSigns(UserTable):
    table = project_signs

    def find(self, clues: ProjectClues) -> tuple[str, list[str]]:
        """The project's id, and the signs that are not yet known of it."""
        shown = [*clues.shown, *((clues.remote, HAS_REMOTE) if clues.remote else ())]
        holders = self._holders({*clues.sought, *shown})
        found = self._by_outline(clues, holders) if clues.outline else _by_place(clues, holders)
        return found, [sign for sign in shown if found not in holders[sign]]

    def add(self, project_id: str, signs: Iterable[str]) -> None:
        self._upsert({"sign": digest(sign), "project_id": project_id} for sign in set(signs))

    def erase(self, project_id: str) -> None:
        """Its signs, and whatever else has its name and is no memory."""
        for column in (project_signs.c.project_id, recalls.c.project_id, prompts.c.project_id, briefings.c.project):
            self._run(sa.delete(column.table).where(column.table.c.user_id == USER, column == project_id))

    def _holders(self, signs: Iterable[str]) -> defaultdict[str, set[str]]:
        by_digest, holders = {digest(sign): sign for sign in signs}, defaultdict[str, set[str]](set)
        for sign, project_id in self._run_for(_KNOWN, by_digest):
            holders[by_digest[sign]].add(project_id)
        return holders

    def _by_outline(self, clues: ProjectClues, holders: defaultdict[str, set[str]]) -> str:
        for project_id, common in Counter(key for sign in clues.sought for key in holders[sign]).most_common(1):
            known = sa.select(sa.func.count()).where(self.mine, project_signs.c.project_id == project_id)
            if common > SAME_CODE * len(clues.shown) or common > SAME_CODE * self._run(known).scalar_one():
                return project_id
        return clues.name


def _by_place(clues: ProjectClues, holders: defaultdict[str, set[str]]) -> str:
    """One path may hold two repositories in turn, as in containers. Their remotes then tell them apart."""
    others = holders[HAS_REMOTE] - holders[clues.remote] if clues.remote else set()
    for sign in (clues.remote, *clues.sought):
        if known := holders[sign] - others:
            return clues.name if clues.name in known else min(known)
    return clues.remote if clues.name in others else clues.name
