"""The graph pipeline: its phases and runs, and the merges and suggestions that come of them."""

from typing import Any

from fastapi import APIRouter

from gateway.api.dependencies import BoundedRoute, MemoryOf, SettledMemory
from gateway.api.replies import Done, Page, Paged
from memory_core.arguments import Name, Strict
from memory_core.records import Activation, Fact, Merge, Phase, PhaseState, Run, RunResult, Suggestion

router = APIRouter(route_class=BoundedRoute)


class RunWanted(Strict):
    phase: Phase
    question: str | None = None


class MergeWanted(Strict):
    kept: Name
    merged: Name


@router.get("/pipeline", response_model=Page[PhaseState])
def list_phases(memory: MemoryOf, page: Paged) -> Any:
    """The five phases: whether each is on, and its last run."""
    return page.of(memory.pipeline.phases())


@router.post("/pipeline/runs")
def run_phase(wanted: RunWanted, memory: SettledMemory) -> RunResult:
    """Runs one phase to its end. `retrieval` and `reasoner` take a question."""
    return memory.pipeline.run(wanted.phase, wanted.question)


@router.get("/pipeline/runs", response_model=Page[Run])
def list_runs(memory: MemoryOf, page: Paged) -> Any:
    return page.of(memory.pipeline.runs())


@router.post("/pipeline/runs/{run_id}/undo")
def undo_run(run_id: Name, memory: MemoryOf) -> Run:
    return memory.pipeline.undo(run_id)


@router.get("/pipeline/activations", response_model=Page[Activation])
def list_activations(memory: MemoryOf, page: Paged) -> Any:
    return page.of(memory.pipeline.activations())


@router.get("/graph/suggestions", response_model=Page[Suggestion])
def list_suggestions(memory: SettledMemory, page: Paged) -> Any:
    """Links that seem to be missing. None is a fact until it is confirmed."""
    return page.of(memory.pipeline.suggestions())


@router.post("/graph/suggestions/{suggestion_id}/confirm")
def confirm_suggestion(suggestion_id: Name, memory: SettledMemory) -> Fact:
    return memory.pipeline.confirm(suggestion_id)


@router.post("/graph/suggestions/{suggestion_id}/reject")
def reject_suggestion(suggestion_id: Name, memory: MemoryOf) -> Done:
    """It is never suggested again. If it had been confirmed, its fact goes."""
    memory.pipeline.reject(suggestion_id)
    return Done()


@router.get("/graph/merges", response_model=Page[Merge])
def list_merges(memory: SettledMemory, page: Paged) -> Any:
    return page.of(memory.pipeline.merges())


@router.post("/graph/merges")
def merge_entities(wanted: MergeWanted, memory: SettledMemory) -> Merge:
    """Makes one entity of two. Two whose facts conflict are refused."""
    return memory.pipeline.merge(wanted.kept, wanted.merged)


@router.post("/graph/merges/{merge_id}/split")
def split_merge(merge_id: Name, memory: MemoryOf) -> Done:
    """The two never merge again, except by hand."""
    memory.pipeline.split(merge_id)
    return Done()
