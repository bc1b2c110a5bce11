"""The phases: what each does on a `Workbench`, when it is due, its log, and how it is undone."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from memory_core.engine import Engine
from memory_core.errors import NotFoundError
from memory_core.graph.fold import Survey
from memory_core.graph.records import stable_id
from memory_core.language.models import ExportedModel
from memory_core.model import Owner, Viewer
from memory_core.pipeline import activation
from memory_core.pipeline.links import Proposal, Suggester
from memory_core.pipeline.matcher import Duplicate, EntityMatcher, plain_duplicates
from memory_core.pipeline.workbench import Workbench
from memory_core.recall.query import read_query
from memory_core.recall.ranking import Ranking
from memory_core.store.ledger import NOBODY
from memory_core.store.pipeline import Phase, Run

ROUNDS = 3  # a merge pools evidence, which may bring a third name within reach
MAX_SUGGESTIONS = 50

ATTENTION, MATCHER, LINKER = (
    ExportedModel(Path(__file__).with_name("weights") / f"{name}.onnx") for name in ("attention", "matcher", "linker")
)

Changes: TypeAlias = dict[str, int]
Fresh: TypeAlias = set[str] | None
"""The memories that are new since the phase last ran, or None to look at everything."""

# In the background a phase waits for this much growth, so its cost per memory stays the same at any size; or a day.
GROWTH = 0.02
AT_LEAST_EVERY = timedelta(days=1)

SHOWN = 10
TERMS = ("meaning", "stored_activation", "graph")


def propagation(bench: Workbench, run: Run, _: Fresh) -> Changes:
    duplicates = bench.merge([Duplicate(*pair, 1.0) for pair in plain_duplicates(bench.survey())], run)
    with bench.looking() as (knowledge, _index):
        stand_ins = [Duplicate(*pair, 1.0) for pair in knowledge.graph.edits.stand_ins()]
    repaired = bench.merge(stand_ins, run)
    web = bench.web()
    bench.activate(run, web, activation.propagate(web).tolist())
    quieted = sum(map(activation.is_quiet, web.traces))
    return {"activated": len(web.traces) - quieted, "quieted": quieted, "merged": duplicates, "repaired": repaired}


def attention(bench: Workbench, run: Run, _: Fresh) -> Changes:
    web = bench.web()
    bench.activate(run, web, activation.attend(web, ATTENTION).tolist())
    return {"activated": len(web.traces)}


def completion(bench: Workbench, run: Run, fresh: Fresh) -> Changes:
    config, merged = bench.engine.config.pipeline, 0
    for rounds_left in range(ROUNDS, -1, -1):
        survey = bench.survey()
        matcher = EntityMatcher(survey, bench.allowed)
        matches = matcher.matches(MATCHER, config.merge_confidence, _named_in(survey, fresh)) if rounds_left else []
        if not (now_merged := bench.merge(matches, run)):
            break
        merged += now_merged
    proposals = Suggester(survey, matcher.transe).proposals(LINKER)
    likely = [proposal for proposal in proposals if proposal.confidence >= config.suggest_confidence]
    return {"merged": merged, "suggested": _suggest(bench, run, likely)}


def _named_in(survey: Survey, fresh: Fresh) -> list[str] | None:
    return None if fresh is None else [key for key, member in survey.members.items() if member.last_turn in fresh]


def _suggest(bench: Workbench, run: Run, proposals: Iterable[Proposal]) -> int:
    """Takes the place of the last run's open suggestions. One that is made again keeps its id."""
    with bench.looking() as (knowledge, index):
        keyed = ((stable_id("s", bench.viewer.agent_id, *edge), edge, confidence) for edge, confidence in proposals)
        new = (
            replace(
                bench.verdict(knowledge, "suggested", edge.subject, edge.object, confidence, run_id=run.id),
                id=key,
                predicate=edge.predicate,
            )
            for key, edge, confidence in keyed
            if key not in index.folds.verdicts and knowledge.graph.edits.is_open(*edge)
        )
        chosen = list(islice(new, MAX_SUGGESTIONS))
        bench.store(chosen, instead_of={"agent_id": bench.viewer.agent_id})
    return len(chosen)


BACKGROUND: Mapping[Phase, Callable[[Workbench, Run, Fresh], Changes]] = {
    "propagation": propagation,
    "attention": attention,
    "completion": completion,
}


def run_due(engine: Engine, owner: Owner, should_stop: Callable[[], bool], *, thorough: bool) -> list[Run]:
    """The phases that are on, for each agent. Unless `thorough`, only where enough is new, and on what is."""
    with engine.indexes.open(owner) as index:
        agents = index.memories.agents()
    done: list[Run] = []
    for bench in (Workbench(engine, owner, Viewer(agent_id)) for agent_id in agents):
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
    engine, run = bench.engine, Run(phase=phase, agent_id=bench.viewer.agent_id, at=bench.engine.clock())
    with engine.store.writing(bench.owner) as ledger:
        if ledger.user_id != NOBODY:
            ledger.runs.add(run)
    changes = work(run)
    with engine.store.writing(bench.owner) as ledger:
        ledger.runs.change(run.id, changes=changes)
    engine.indexes.refresh(bench.owner)
    return replace(run, changes=changes)


def runs_of(bench: Workbench) -> list[Run]:
    with bench.engine.store.reading(bench.owner) as ledger:
        return ledger.runs.newest_first(bench.viewer.agent_id)


def undo(bench: Workbench, run_id: str) -> Run:
    """Its merges are split, its open suggestions withdrawn, and the activations before its own hold again."""
    run = next((run for run in runs_of(bench) if run.id == run_id), None)
    if run is None:
        raise NotFoundError(f"no pipeline run {run_id[:64]!r}")
    with bench.engine.editing(bench.owner) as (ledger, _):
        ledger.verdicts.overrule("merged", "split", run_id=run.id)
        ledger.verdicts.withdraw(run_id=run.id)
        ledger.runs.change(run.id, undone=True)
    return replace(run, undone=True)


@dataclass(frozen=True, slots=True)
class Ranked:
    """The three terms are parts of `score`. `moved` is by how many places the last two have raised the memory."""

    id: str
    text: str
    score: float
    similarity: float
    activation: float
    graph: float
    moved: int


def ranked(bench: Workbench, question: str) -> list[Ranked]:
    engine, config = bench.engine, bench.engine.config.recall
    speakers, timezone = engine.speakers(bench.owner), engine.config.timezone
    query = read_query(engine, question, speakers, timezone).as_a_search()
    without = config.model_copy(update={"weights": config.weights.model_copy(update=dict.fromkeys(TERMS[1:], 0.0))})
    with bench.looking() as (knowledge, index):
        allowed = index.visible(bench.viewer, "merged")
        ranking, plain = (Ranking(engine, index, knowledge, query, allowed, each) for each in (config, without))
        before = {row: place for place, row in enumerate(plain.rows.tolist())}
        found = []
        for place, row in enumerate(ranking.rows[ranking.chances >= ranking.least_chance][:SHOWN].tolist()):
            hit, moved = ranking.hit(place), before.get(row, len(before)) - place
            similarity, activation, graph = (hit.parts.get(name, 0.0) for name in TERMS)
            found.append(Ranked(hit.memory.id, hit.text, hit.score, similarity, activation, graph, moved))
    return found
