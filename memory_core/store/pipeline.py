"""What the graph pipeline has decided and measured. Its rows hold ids and numbers, never a name or a text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from itertools import product
from typing import Any, Literal, TypeAlias

import sqlalchemy as sa

from memory_core.model import Viewer, new_id
from memory_core.store.schema import activations, pipeline_runs, verdicts
from memory_core.store.table import UserTable, newer, select_as

Phase: TypeAlias = Literal["propagation", "attention", "completion", "retrieval", "reasoner"]
Ruling: TypeAlias = Literal["merged", "split", "suggested", "confirmed", "rejected"]

KEPT_RUNS = 20  # of each phase, for each agent
KEPT_ACTIVATIONS = 3  # runs, so that an undo has something to go back to


@dataclass(frozen=True, kw_only=True)
class Run:
    """One run of one phase for one agent. `changes` counts what it did."""

    id: str = field(default_factory=new_id)
    phase: Phase
    agent_id: str | None
    at: datetime
    changes: Mapping[str, int] = field(default_factory=dict)
    undone: bool = False


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """On two entities, known by their anchors: that they are one or two, or that `predicate` links them or not.

    The fold applies it after the turns said up to `holds_from`. Without a `run_id`, it was made by hand.
    """

    id: str
    ruling: Ruling
    first: tuple[tuple[str, str], ...]
    second: tuple[tuple[str, str], ...]
    predicate: str | None = None  # a row of the relation table
    confidence: float
    agent_id: str | None
    run_id: str | None
    holds_from: datetime

    def is_recallable_by(self, viewer: Viewer) -> bool:
        """It may rest on anything that its agent knows. A split reveals nothing, and binds all."""
        return self.agent_id == viewer.agent_id or self.ruling == "split"


_PLAIN = [each.name for each in fields(Verdict) if each.name not in ("first", "second")]
_RUNS = select_as(Run, pipeline_runs)
_NEW_VERDICTS = verdicts.select().where(newer(verdicts), verdicts.c.ruling != "suggested")
_ACTIVE_AGENTS = sa.select(pipeline_runs.c.agent_id).where(newer(pipeline_runs))


class Verdicts(UserTable):
    table = verdicts

    def add(self, new: Iterable[Verdict]) -> None:
        self._insert(
            {name: getattr(verdict, name) for name in _PLAIN}
            | {"first_memory": first[0], "first_mark": first[1], "second_memory": second[0], "second_mark": second[1]}
            for verdict in new
            for first, second in product(verdict.first, verdict.second)
        )

    def get(self, key: str, agent_id: str | None) -> Verdict | None:
        return next(iter(self._where(verdicts.c.id == key, verdicts.c.agent_id == agent_id)), None)

    def suggested(self, agent_id: str | None) -> list[Verdict]:
        return self._where(verdicts.c.ruling == "suggested", verdicts.c.agent_id == agent_id)

    def decided_since(self, version: int) -> list[Verdict]:
        return _gathered(self._run(_NEW_VERDICTS, since=version))

    def overrule(self, old: Ruling, new: Ruling, **matching: str) -> None:
        conditions = (verdicts.c[name] == value for name, value in matching.items())
        change = verdicts.update().where(self.mine, verdicts.c.ruling == old, *conditions)
        self.connection.execute(change.values(ruling=new, version=self.version))

    def withdraw(self, **matching: str | None) -> None:
        """Deletes open suggestions, which no cache holds."""
        self._delete(verdicts.c.ruling == "suggested", *(verdicts.c[name] == value for name, value in matching.items()))

    def _where(self, *conditions: sa.ColumnElement[bool]) -> list[Verdict]:
        return _gathered(self.connection.execute(verdicts.select().where(self.mine, *conditions)))


class Runs(UserTable):
    table = pipeline_runs

    def add(self, run: Run) -> None:
        self._insert([asdict(run)])
        same = (pipeline_runs.c.agent_id == run.agent_id, pipeline_runs.c.phase == run.phase)
        self._delete(pipeline_runs.c.id.in_([old.id for old in self._where(*same)[KEPT_RUNS:]]))

    def newest_first(self, agent_id: str | None) -> list[Run]:
        return self._where(pipeline_runs.c.agent_id == agent_id)

    def change(self, key: str, **values: Any) -> None:
        change = pipeline_runs.update().where(self.mine, pipeline_runs.c.id == key)
        self.connection.execute(change.values(version=self.version, **values))

    def agents_since(self, version: int) -> set[str | None]:
        return set(self._run(_ACTIVE_AGENTS, since=version).scalars())

    def _where(self, *conditions: sa.ColumnElement[bool]) -> list[Run]:
        query = _RUNS.where(self.mine, *conditions).order_by(pipeline_runs.c.seq.desc())
        return [Run(**row) for row in self.connection.execute(query).mappings()]


class Activations(UserTable):
    table = activations

    def add(self, run: Run, levels: Mapping[str, float]) -> None:
        self._insert({"run_id": run.id, "memory_id": key, "level": level} for key, level in levels.items())
        self._delete(activations.c.run_id.in_(self._runs(run.agent_id)[KEPT_ACTIVATIONS:]))

    def in_force(self, agent_id: str | None) -> dict[str, float]:
        """Those of the latest run that has not been undone."""
        latest = self._runs(agent_id, ~pipeline_runs.c.undone)[:1]
        query = sa.select(activations.c.memory_id, activations.c.level).where(activations.c.run_id.in_(latest))
        return {row.memory_id: row.level for row in self.connection.execute(query)}

    def _runs(self, agent_id: str | None, *conditions: sa.ColumnElement[bool]) -> list[str]:
        has_levels = sa.exists().where(activations.c.run_id == pipeline_runs.c.id)
        own = (pipeline_runs.c.user_id == self.user_id, pipeline_runs.c.agent_id == agent_id)
        query = sa.select(pipeline_runs.c.id).where(*own, has_levels, *conditions)
        return list(self.connection.scalars(query.order_by(pipeline_runs.c.seq.desc())))


def _gathered(rows: Iterable[sa.Row[Any]]) -> list[Verdict]:
    by_id: dict[str, list[sa.Row[Any]]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.seq):
        by_id[row.id].append(row)
    return [
        Verdict(
            first=tuple(dict.fromkeys((row.first_memory, row.first_mark) for row in own)),
            second=tuple(dict.fromkeys((row.second_memory, row.second_mark) for row in own)),
            **{name: getattr(own[0], name) for name in _PLAIN},
        )
        for own in by_id.values()
    ]
