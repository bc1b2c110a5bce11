"""What is known: the graph's facts and entities, the pipeline's merges and suggestions, and the five signals."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from gateway.api.dependencies import BoundedRoute, DryRun, SettledMemory, ViewRoutes
from gateway.api.replies import Done
from memory_core.arguments import Amendment, IntentVerdict, Name, Question, Strict, Text
from memory_core.records import Cluster, EntityState, Fact, GraphView, Phase, PipelineView, Priority, Rule, SignalsView
from memory_core.results import Also


class RunWanted(Strict):
    phase: Phase
    question: str | None = None


class MergeWanted(Strict):
    kept: Name
    merged: Name


class Sample(Strict):
    text: Text


graph_router = APIRouter(route_class=BoundedRoute, tags=["Graph"])

graph = ViewRoutes(graph_router, GraphView)
graph.add("GET /facts", "list_facts", GraphView.facts)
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
graph.add("POST /graph/query", "ask", GraphView.ask, Question)

pipeline = ViewRoutes(graph_router, PipelineView)
pipeline.add("GET /pipeline", "list_phases", PipelineView.phases, settles=False)
pipeline.add("GET /pipeline/runs", "list_runs", PipelineView.runs, settles=False)
pipeline.add("POST /pipeline/runs", "run_phase", PipelineView.run, RunWanted)
pipeline.add("POST /pipeline/runs/{run_id}/undo", "undo_run", PipelineView.undo, settles=False)
pipeline.add("GET /pipeline/activations", "list_activations", PipelineView.activations, settles=False)
pipeline.add("GET /graph/suggestions", "list_suggestions", PipelineView.suggestions)
pipeline.add("POST /graph/suggestions/{suggestion_id}/confirm", "confirm_suggestion", PipelineView.confirm)
pipeline.add("POST /graph/suggestions/{suggestion_id}/reject", "reject_suggestion", PipelineView.reject, settles=False)
pipeline.add("GET /graph/merges", "list_merges", PipelineView.merges)
pipeline.add("POST /graph/merges", "merge_entities", PipelineView.merge, MergeWanted)
pipeline.add("POST /graph/merges/{merge_id}/split", "split_merge", PipelineView.split, settles=False)

signal_router = APIRouter(route_class=BoundedRoute, tags=["Signals"])

signals = ViewRoutes(signal_router, SignalsView)
signals.add("GET /signals", "list_firings", SignalsView.log)
signals.add("POST /signals/{firing_id}/undo", "undo_firing", SignalsView.undo)
signals.add("POST /signals/{firing_id}/redo", "redo_firing", SignalsView.redo)
signals.add("GET /priority", "list_priority", SignalsView.priority)
signals.add("GET /suppressed", "list_suppressed", SignalsView.suppressed)
signals.add("GET /rules", "list_rules", SignalsView.rules)
signals.add("GET /clusters", "list_clusters", SignalsView.clusters)
signals.add("GET /entity-states", "list_entity_states", SignalsView.entities)
signals.add("GET /sentinels", "list_sentinels", SignalsView.sentinels)
signals.add("POST /intents", "read_intents", SignalsView.intents, Sample, settles=False)
signals.add("POST /intents/corrections", "correct_intent", SignalsView.correct_intent, IntentVerdict)

Switching = Literal["activate", "deactivate"]
MOST_ACTIVE = 10


class Rebuilt(BaseModel):
    read: int


class Amended(Done):
    also: Also = ()


@signal_router.post("/facts/{key}/amend")
@signal_router.post("/rules/{key}/amend")
def amend(key: Name, amendment: Amendment, dry_run: DryRun, memory: SettledMemory) -> Amended:
    """Gives a fact or a rule its right value, and hides the words that told the wrong one. With none, it is removed."""
    return Amended(also=tuple(memory.graph.amend(key, amendment.value, dry_run=dry_run)))


@graph_router.post("/rebuild")
def rebuild(memory: SettledMemory) -> Rebuilt:
    """Derives facts, rules and signals afresh, and keeps explicit edits."""
    return Rebuilt(read=memory.rebuild())


class Profile(BaseModel):
    summary: str
    facts: list[Fact]
    priority: list[Priority]
    rules: list[Rule]
    clusters: list[Cluster]
    most_active: list[EntityState]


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


@signal_router.post("/rules/{rule_id}/{action}")
def switch_rule(rule_id: str, action: Switching, memory: SettledMemory) -> Rule:
    """To switch one on switches off those that oppose it."""
    return memory.signals.switch_rule(rule_id, action == "activate")


@signal_router.post("/clusters/{cluster_id}/{action}")
def switch_cluster(cluster_id: str, action: Switching, memory: SettledMemory) -> Cluster:
    """Only an active cluster is recalled as a whole when its topic returns."""
    return memory.signals.switch_cluster(cluster_id, action == "activate")
