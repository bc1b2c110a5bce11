"""The three phases that change something: each does its work on a `Workbench` and returns what it changed."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import TypeAlias

from memory_core.graph.records import stable_id
from memory_core.graph.survey import Survey
from memory_core.language.exported import ExportedModel
from memory_core.pipeline import activation, matching, suggesting
from memory_core.pipeline.duplicates import plain_duplicates
from memory_core.pipeline.matching import Match, Matcher
from memory_core.pipeline.suggesting import Proposal, Suggester
from memory_core.pipeline.workbench import Workbench
from memory_core.store.pipeline import Phase, Run

ROUNDS = 3  # a merge pools evidence, which may bring a third name within reach
MAX_SUGGESTIONS = 50

ATTENTION = ExportedModel(activation.SHIPPED_WEIGHTS)
MATCHER = ExportedModel(matching.SHIPPED_WEIGHTS)
LINKER = ExportedModel(suggesting.SHIPPED_WEIGHTS)

Changes: TypeAlias = dict[str, int]
Fresh: TypeAlias = set[str] | None
"""The memories that are new since the phase last ran, or None to look at everything."""


def propagation(bench: Workbench, run: Run, _: Fresh) -> Changes:
    duplicates = bench.merge([Match(*pair, 1.0) for pair in plain_duplicates(bench.survey())], run)
    with bench.looking() as (knowledge, _index):
        stand_ins = [Match(*pair, 1.0) for pair in knowledge.graph.edits.stand_ins()]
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
        matcher = Matcher(survey, bench.allowed)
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
        keyed = ((stable_id("s", bench.agent_id, *edge), edge, confidence) for edge, confidence in proposals)
        new = (
            replace(
                bench.verdict(knowledge, "suggested", edge.subject, edge.object, confidence, run_id=run.id),
                id=key,
                predicate=edge.predicate,
            )
            for key, edge, confidence in keyed
            if key not in index.knowing.verdicts and knowledge.graph.edits.is_open(*edge)
        )
        chosen = list(islice(new, MAX_SUGGESTIONS))
        bench.store(chosen, instead_of={"agent_id": bench.agent_id})
    return len(chosen)


BACKGROUND: Mapping[Phase, Callable[[Workbench, Run, Fresh], Changes]] = {
    "propagation": propagation,
    "attention": attention,
    "completion": completion,
}
