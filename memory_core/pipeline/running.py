"""Runs phases, when they are due or asked for, keeps their log, and undoes them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from memory_core.engine import Engine
from memory_core.errors import NotFoundError
from memory_core.model import Owner
from memory_core.pipeline.phases import BACKGROUND, Changes
from memory_core.pipeline.workbench import Workbench
from memory_core.store.ledger import NOBODY
from memory_core.store.pipeline import Phase, Run, Runs, Verdicts

# In the background a phase waits for this much growth, so its cost per memory stays the same at any size; or a day.
GROWTH = 0.02
AT_LEAST_EVERY = timedelta(days=1)


def run_due(engine: Engine, owner: Owner, should_stop: Callable[[], bool], *, thorough: bool) -> list[Run]:
    """The phases that are on, for each agent. Unless `thorough`, only where enough is new, and on what is."""
    with engine.indexes.open(owner) as index:
        agents = dict.fromkeys(memory.agent_id for memory in index.memories.values())
    done: list[Run] = []
    for bench in (Workbench(engine, owner, agent_id) for agent_id in agents):
        latest = {run.phase: run for run in reversed(runs_of(bench))}
        for phase in (phase for phase in BACKGROUND if getattr(engine.config.pipeline, phase)):
            if should_stop():
                return done
            fresh = None
            if not thorough and (last := latest.get(phase)):
                fresh, total = bench.stored_since(last.at)
                if not fresh or (len(fresh) < GROWTH * total and engine.clock() - last.at < AT_LEAST_EVERY):
                    continue
            done.append(run_phase(bench, phase, fresh))
    return done


def run_phase(bench: Workbench, phase: Phase, fresh: set[str] | None = None) -> Run:
    with bench.engine.indexes.open(bench.owner) as index:
        one_pass_at_a_time = index.upkeep
    with one_pass_at_a_time:
        return logged(bench, phase, lambda run: BACKGROUND[phase](bench, run, fresh))


def logged(bench: Workbench, phase: Phase, work: Callable[[Run], Changes]) -> Run:
    """The run is logged first, so that one cut short can be undone too."""
    engine, run = bench.engine, Run(phase=phase, agent_id=bench.agent_id, at=bench.engine.clock())
    with engine.store.writing(bench.owner) as ledger:
        if ledger.user_id != NOBODY:
            Runs.of(ledger).add(run)
    changes = work(run)
    with engine.store.writing(bench.owner) as ledger:
        Runs.of(ledger).change(run.id, changes=changes)
    engine.indexes.refresh(bench.owner)
    return replace(run, changes=changes)


def runs_of(bench: Workbench) -> list[Run]:
    with bench.engine.store.reading(bench.owner) as ledger:
        return Runs.of(ledger).newest_first(bench.agent_id)


def undo(bench: Workbench, run_id: str) -> Run:
    """Its merges are split, its open suggestions withdrawn, and the activations before its own hold again."""
    run = next((run for run in runs_of(bench) if run.id == run_id), None)
    if run is None:
        raise NotFoundError(f"no pipeline run {run_id[:64]!r}")
    with bench.engine.editing(bench.owner) as (ledger, _):
        Verdicts.of(ledger).overrule("merged", "split", run_id=run.id)
        Verdicts.of(ledger).withdraw(run_id=run.id)
        Runs.of(ledger).change(run.id, undone=True)
    return replace(run, undone=True)
