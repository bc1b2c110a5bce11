"""Records as JSON, and everything stored for one user, and the users within, as one document."""

from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from memory_core.model import MemoryRecord, Owner, Viewer
from memory_core.view import View
from memory_core.views.browsing import RecallsView
from memory_core.views.graph import GraphView
from memory_core.views.memories import ConversationsView, EvidenceView, MemoriesView
from memory_core.views.pipeline import PipelineView
from memory_core.views.signals import SignalsView

FORMAT = 1
# All that an erasure deletes and an export does not hold.
LEFT_OUT = {
    "derived": "Vectors, readings of turns, and hashes that tell a retry from a new message. Import makes them anew.",
    "prompts": "Copies of memory blocks, kept to replay a conversation's prompt. `recalls` names their lines.",
    "queue": "Turns that are still queued, and dead letters.",
    "documents": "The documents for this user and the users within. GET /v1/memory/knowledge/{name} gives each.",
    "provider_objects": "Which responses, files and other objects at the provider are this user's.",
}
LEFT_OUT_FOR_AGENT = {
    "other_agents": "What belongs to other agents, or to none, and is not shared. Export with no agent to have it.",
    "within": "The users within this one. Export with no agent to have them.",
}
LEFT_OUT_FOR_PROJECT = {"other_projects": "What was said in another project, or in none, and the users within."}
OF_A_PROJECT = ("facts", "fact_history", "suppressed_facts", "rules", "clusters", "signals")


def as_json(record: object) -> dict[str, Any]:
    """Vectors are left out: they are derived, and mean nothing without their model."""
    kind: type = type(record)
    return dict(_adapter(kind).dump_python(record, mode="json", exclude={"vector", "model"}))


def export(view: View) -> dict[str, Any]:
    access = (view.engine, view.owner, view.viewer)
    memories, evidence = MemoriesView(*access), EvidenceView(*access)
    stored = memories.all()
    sections: dict[str, Any] = {
        "memories": stored,
        "summaries": memories.summaries(),
        "conversations": ConversationsView(*access).all(),
        "links": evidence.links(),
        "recalls": RecallsView(*access).all(),
        "switches": memories.switches(),
    }
    head = {"format": FORMAT, "user": as_json(view.owner), "exported_at": view.engine.clock().isoformat()}
    # What is known depends on who asks, so the user's export has each agent's knowledge too.
    agents = sorted({memory.agent_id for memory in stored if memory.agent_id}) if view.agent_id is None else []
    by_agent = {agent: _jsonable(_knowledge(View(view.engine, view.owner, Viewer(agent)))) for agent in agents}
    projects = {memory.project_id for memory in stored} - {view.viewer.project_id}
    by_project = {key: _jsonable(_known_in(key, view, stored)) for key in sorted(filter(None, projects))}
    # The question that a report was about is kept only as its vector, so that cannot be derived again.
    feedback = [
        as_json(report) | {"model": report.model, "vector": report.vector and report.vector.hex()}
        for report in evidence.reports()
    ]
    inner = view.engine.store.accounts.within(view.owner) if view.viewer == Viewer() else ()
    within = [export(View(view.engine, Owner(name, view.owner.namespace, view.owner.user), Viewer())) for name in inner]
    left_out = LEFT_OUT | (LEFT_OUT_FOR_AGENT if view.agent_id else {})
    head["left_out"] = left_out | (LEFT_OUT_FOR_PROJECT if view.viewer.project_id else {})
    rest = {"feedback": feedback, "agents": by_agent, "projects": by_project, "within": within}
    return head | _jsonable(sections | _knowledge(view)) | rest


def _known_in(project_id: str, view: View, stored: list[MemoryRecord]) -> dict[str, Any]:
    """To the agents that have worked there."""
    viewers = {memory.viewer for memory in stored if memory.project_id == project_id} if view.agent_id is None else ()
    each = [_knowledge(replace(view, viewer=viewer)) for viewer in viewers or [Viewer(view.agent_id, project_id)]]
    return {name: list({item.id: item for known in each for item in known[name]}.values()) for name in OF_A_PROJECT}


def _knowledge(view: View) -> dict[str, Any]:
    access = (view.engine, view.owner, view.viewer)
    graph, signals, pipeline = GraphView(*access), SignalsView(*access), PipelineView(*access)
    return {
        "facts": graph.facts(),
        "fact_history": graph.history(),
        "suppressed_facts": graph.suppressed(),
        "entities": graph.entities(),
        "profile": graph.profile(),
        "priority": signals.priority(),
        "rules": signals.rules(include_inactive=True),
        "clusters": signals.clusters(),
        "entity_states": signals.entities(),
        "sentinels": signals.sentinels(),
        "signals": signals.log(),
        "merges": pipeline.merges(),
        "suggestions": pipeline.suggestions(),
        "verdicts": pipeline.verdicts(),
        "activations": pipeline.activations(),
        "pipeline_runs": pipeline.runs(),
    }


def _jsonable(sections: dict[str, Any]) -> dict[str, Any]:
    return {name: [as_json(record) for record in records] for name, records in sections.items()}


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
