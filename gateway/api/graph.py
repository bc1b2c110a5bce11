"""The knowledge graph: facts, entities and questions; and the pipeline, with its merges and suggestions."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from gateway.api.dependencies import BoundedRoute, MemoryOf, SettledMemory
from gateway.api.replies import Done, Page, Paged
from memory_core.arguments import Name, Question, Strict
from memory_core.records import (
    Activation,
    Answer,
    Connectivity,
    Description,
    Entity,
    Fact,
    Merge,
    Phase,
    PhaseState,
    RelationUse,
    Run,
    RunResult,
    Statistics,
    Suggestion,
    SuppressedFact,
)

router = APIRouter(route_class=BoundedRoute, tags=["Graph"])


class Rebuilt(BaseModel):
    read: int


@router.get("/facts", response_model=Page[Fact])
def list_facts(memory: SettledMemory, page: Paged, inferred: bool = True, predicate: str | None = None) -> Any:
    """What holds now, stated facts first."""
    return page.of([fact for fact in memory.graph.facts(inferred) if predicate in (None, fact.predicate)])


@router.get("/facts/history", response_model=Page[Fact])
def list_former_facts(memory: SettledMemory, page: Paged) -> Any:
    """What no longer holds, and when it did."""
    return page.of(memory.graph.history())


@router.get("/facts/suppressed", response_model=Page[SuppressedFact])
def list_suppressed_facts(memory: MemoryOf, page: Paged) -> Any:
    return page.of(memory.graph.suppressed())


@router.post("/facts/{fact_id}/suppress")
def suppress_fact(fact_id: str, memory: MemoryOf) -> Done:
    """Takes a misread fact out of the graph. Its turns stay, and are marked wherever they are shown."""
    memory.graph.suppress(fact_id)
    return Done()


@router.post("/facts/{fact_id}/restore")
def restore_fact(fact_id: str, memory: MemoryOf) -> Done:
    memory.graph.restore(fact_id)
    return Done()


@router.post("/graph/query")
def ask(asked: Question, memory: SettledMemory) -> Answer:
    """The answer is null where it is not known."""
    return memory.graph.ask(asked.question)


@router.get("/graph/entities", response_model=Page[Entity])
def list_entities(memory: SettledMemory, page: Paged) -> Any:
    return page.of(memory.graph.entities())


@router.get("/graph/entities/{entity}")
def describe_entity(entity: Name, memory: SettledMemory) -> Description:
    """By id, name, alias or a phrase such as "my wife"."""
    return memory.graph.describe(entity)


@router.get("/graph/relations", response_model=Page[RelationUse])
def list_relations(memory: SettledMemory, page: Paged) -> Any:
    return page.of(memory.graph.relations())


@router.get("/graph/stats")
def graph_statistics(memory: SettledMemory) -> Statistics:
    return memory.graph.statistics()


@router.get("/graph/connectivity")
def connectivity(memory: SettledMemory) -> Connectivity:
    return memory.graph.connectivity()


@router.post("/rebuild")
def rebuild(memory: SettledMemory) -> Rebuilt:
    """Derives facts, rules and signals afresh, and keeps explicit edits."""
    return Rebuilt(read=memory.rebuild())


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
