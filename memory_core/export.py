"""Records as JSON, and everything stored for one user as one document."""

from typing import Any

from pydantic_core import to_jsonable_python

from memory_core.views import ConversationsView, EvidenceView, MemoriesView, RecallsView, View

FORMAT = 1


def as_json(record: object) -> dict[str, Any]:
    """Vectors are left out: they are derived, and mean nothing without their model."""
    return dict(to_jsonable_python(record, exclude={"vector", "model"}))


def export(view: View) -> dict[str, Any]:
    access = (view.engine, view.owner, view.agent_id)
    memories, evidence = MemoriesView(*access), EvidenceView(*access)
    sections: dict[str, Any] = {
        "memories": memories.all(),
        "summaries": memories.summaries(),
        "conversations": ConversationsView(*access).all(),
        "feedback": evidence.reports(),
        "links": evidence.links(),
        "recalls": RecallsView(*access).all(),
    }
    head = {"format": FORMAT, "user": as_json(view.owner), "exported_at": view.engine.clock().isoformat()}
    return head | {name: [as_json(record) for record in records] for name, records in sections.items()}
