"""What is known: the graph's facts and entities, the pipeline's merges and suggestions, and the five signals."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel

from gateway.api.dependencies import BoundedRoute, DryRun, MemoryOf, SettledMemory, ViewRoutes
from gateway.api.replies import Done, Page, Paged
from memory_core.arguments import Amendment, IntentVerdict, Name, Question, Strict, Text
from memory_core.model import Also
from memory_core.records import (
    Answer,
    Cluster,
    EntityState,
    Fact,
    GraphView,
    Intent,
    Merge,
    Phase,
    PipelineView,
    Priority,
    Rule,
    RunResult,
    SignalsView,
)

graph_router = APIRouter(route_class=BoundedRoute, tags=["Graph"])

graph = ViewRoutes(graph_router, GraphView)
graph.add("GET /facts/history", "list_former_facts", GraphView.history)
graph.add("GET /facts/suppressed", "list_suppressed_facts", GraphView.suppressed, settles=False)
graph.add("GET /facts/{fact_id}", "get_fact", GraphView.get)
graph.add("POST /facts/{fact_id}/suppress", "suppress_fact", GraphView.suppress, settles=False)
graph.add("POST /facts/{fact_id}/restore", "restore_fact", GraphView.restore, settles=False)
graph.add("GET /graph/entities", "list_entities", GraphView.entities)
graph.add("GET /graph/entities/{entity}", "describe_entity", GraphView.describe)
graph.add("GET /graph/relations", "list_relations", GraphView.relations)
graph.add("GET /graph/stats", "graph_statistics", GraphView.statistics)
graph.add("GET /graph/connectivity", "connectivity", GraphView.connectivity)

pipeline = ViewRoutes(graph_router, PipelineView)
pipeline.add("GET /pipeline", "list_phases", PipelineView.phases, settles=False)
pipeline.add("GET /pipeline/runs", "list_runs", PipelineView.runs, settles=False)
pipeline.add("POST /pipeline/runs/{run_id}/undo", "undo_run", PipelineView.undo, settles=False)
pipeline.add("GET /pipeline/activations", "list_activations", PipelineView.activations, settles=False)
pipeline.add("GET /graph/suggestions", "list_suggestions", PipelineView.suggestions)
pipeline.add("POST /graph/suggestions/{suggestion_id}/confirm", "confirm_suggestion", PipelineView.confirm)
pipeline.add("POST /graph/suggestions/{suggestion_id}/reject", "reject_suggestion", PipelineView.reject, settles=False)
pipeline.add("GET /graph/merges", "list_merges", PipelineView.merges)
pipeline.add("POST /graph/merges/{merge_id}/split", "split_merge", PipelineView.split, settles=False)

signal_router = APIRouter(route_class=BoundedRoute, tags=["Signals"])

signals = ViewRoutes(signal_router, SignalsView)
signals.add("GET /signals", "list_firings", SignalsView.log)
signals.add("GET /priority", "list_priority", SignalsView.priority)
signals.add("GET /suppressed", "list_suppressed", SignalsView.suppressed)
signals.add("GET /rules", "list_rules", SignalsView.rules)
signals.add("GET /clusters", "list_clusters", SignalsView.clusters)
signals.add("GET /entity-states", "list_entity_states", SignalsView.entities)
signals.add("GET /sentinels", "list_sentinels", SignalsView.sentinels)

Switching = Literal["activate", "deactivate"]
MOST_ACTIVE = 10


class Rebuilt(BaseModel):
    read: int


@graph_router.get("/facts", response_model=Page[Fact])
def list_facts(memory: SettledMemory, page: Paged, inferred: bool = True, predicate: str | None = None) -> Any:
    """What holds now, stated facts first."""
    return page.of([fact for fact in memory.graph.facts(inferred) if predicate in (None, fact.predicate)])


class Amended(Done):
    also: Also = ()


@signal_router.post("/facts/{key}/amend")
@signal_router.post("/rules/{key}/amend")
def amend(key: Name, amendment: Amendment, dry_run: DryRun, memory: SettledMemory) -> Amended:
    """Gives a fact or a rule its right value, and hides the words that told the wrong one. With none, it is removed."""
    return Amended(also=tuple(memory.graph.amend(key, amendment.value, dry_run=dry_run)))


@graph_router.post("/graph/query")
def ask(asked: Question, memory: SettledMemory) -> Answer:
    """The answer is null where it is not known."""
    return memory.graph.ask(asked.question)


@graph_router.post("/rebuild")
def rebuild(memory: SettledMemory) -> Rebuilt:
    """Derives facts, rules and signals afresh, and keeps explicit edits."""
    return Rebuilt(read=memory.rebuild())


class RunWanted(Strict):
    phase: Phase
    question: str | None = None


class MergeWanted(Strict):
    kept: Name
    merged: Name


@graph_router.post("/pipeline/runs")
def run_phase(wanted: RunWanted, memory: SettledMemory) -> RunResult:
    """Runs one phase to its end. `retrieval` and `reasoner` take a question."""
    return memory.pipeline.run(wanted.phase, wanted.question)


@graph_router.post("/graph/merges")
def merge_entities(wanted: MergeWanted, memory: SettledMemory) -> Merge:
    """Makes one entity of two. Two whose facts conflict are refused."""
    return memory.pipeline.merge(wanted.kept, wanted.merged)


class Profile(BaseModel):
    summary: str
    facts: list[Fact]
    priority: list[Priority]
    rules: list[Rule]
    clusters: list[Cluster]
    most_active: list[EntityState]


class Sample(Strict):
    text: Text


@signal_router.get("/profile")
def profile(memory: SettledMemory) -> Profile:
    """All that is known of the user themselves; `summary` is the short form."""
    return Profile(
        summary=memory.graph.short_profile(),
        facts=memory.graph.profile(),
        priority=memory.signals.priority(),
        rules=memory.signals.rules(),
        clusters=memory.signals.clusters(),
        most_active=memory.signals.entities()[:MOST_ACTIVE],
    )


@signal_router.post("/signals/{firing_id}/{action}")
def switch_firing(firing_id: str, action: Literal["undo", "redo"], memory: SettledMemory) -> Done:
    (memory.signals.undo if action == "undo" else memory.signals.redo)(firing_id)
    return Done()


@signal_router.post("/rules/{rule_id}/{action}")
def switch_rule(rule_id: str, action: Switching, memory: SettledMemory) -> Rule:
    return memory.signals.switch_rule(rule_id, action == "activate")


@signal_router.post("/clusters/{cluster_id}/{action}")
def switch_cluster(cluster_id: str, action: Switching, memory: SettledMemory) -> Cluster:
    return memory.signals.switch_cluster(cluster_id, action == "activate")


@signal_router.post("/intents")
def read_intents(sample: Sample, memory: MemoryOf) -> dict[Intent, float]:
    """How the intent encoder reads a text for this user."""
    return memory.signals.intents(sample.text)


@signal_router.post("/intents/corrections")
def correct_intent(verdict: IntentVerdict, memory: SettledMemory) -> Done:
    """Says that a turn did, or did not, have an intent. Like turns are read so from then on."""
    memory.signals.correct_intent(verdict.memory_id, verdict.intent, verdict.holds)
    return Done()
