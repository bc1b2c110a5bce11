"""Searching, feedback, the log of recalls, and looking at what a turn taught or would teach."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field

from gateway.api.dependencies import BoundedRoute, MemoryOf, ServicesOf, SettledMemory, ViewRoutes, VisitOf
from gateway.api.replies import Applied, Page, Paged
from memory_core import Hit, Memory, MemoryRecord
from memory_core.arguments import Feedback, Name, Said, Search, Strict
from memory_core.dialogue import as_messages
from memory_core.model import Recall
from memory_core.records import (
    ChatRequest,
    EvidenceView,
    ExplainedRecall,
    FoundConversation,
    Preview,
    PreviewView,
    Selection,
    UsageKey,
    as_json,
)

router = APIRouter(route_class=BoundedRoute, tags=["Recall and feedback"])
inspection = APIRouter(route_class=BoundedRoute, tags=["Inspection"])

ViewRoutes(router, EvidenceView).add("GET /links", "list_links", EvidenceView.links, settles=False)
ViewRoutes(inspection, PreviewView).add("GET /memories/{memory_id}/lesson", "lesson", PreviewView.lesson_of)


@dataclass(frozen=True, slots=True, kw_only=True)
class Found(MemoryRecord):
    """A memory, with the passage that matched, and the parts that add up to its score."""

    passage: str
    score: float
    parts: dict[str, float]
    why: str
    question: str


class Results(BaseModel):
    data: list[Found]
    recall_id: str


async def _caught_up(services: ServicesOf, memory: MemoryOf, response: Response) -> Memory:
    """A search waits for queued turns as briefly as a chat does."""
    if not await services.catch_up(memory.owner):
        response.headers["X-Memory-Status"] = "degraded; still learning"
    return memory


@router.post("/search", response_model=Results)
def search(search: Search, memory: Annotated[Memory, Depends(_caught_up)], visit: VisitOf, response: Response) -> Any:
    """The memories that bear on a query, best first. With `X-Memory: read`, finding them does not count as use."""
    options: dict[str, Any] = dict(search) | {"timezone": search.timezone or visit.occasion.timezone}
    if memory.paused == "all":
        response.headers["X-Memory-Status"] = "paused; all"
    hits = memory.recall(**options, reinforce=visit.writes)
    response.headers["X-Memory-Recall-Id"] = hits.recall_id
    return {"data": [_flattened(hit) for hit in hits], "recall_id": hits.recall_id}


@router.post("/feedback")
def give_feedback(feedback: Feedback, memory: SettledMemory, services: ServicesOf) -> Applied:
    """Says whether some memories, or all that a recall showed, have helped. Like questions then rank them so."""
    now = services.memory.now()
    recall = memory.recalls.get(feedback.recall_id) if feedback.recall_id else Recall(at=now)
    applied = memory.feedback(**dict(feedback))
    # In the usage report it counts for the group that the user was in when the recall was made.
    key = UsageKey(memory.owner.namespace, memory.owner, recall.at.date(), recall.rollout, recall.is_shadow)
    earlier = recall.helped if feedback.ids is None else None
    services.meter.add(key, now, {"ratings": int(earlier is None), "helped": feedback.helped - (earlier or 0.0)})
    return Applied(applied=applied)


@router.get("/feedback", response_model=Page[dict[str, Any]])
def list_feedback(memory: MemoryOf, page: Paged, memory_id: str | None = None) -> Any:
    """Each report on a memory, oldest first. An agent sees only its own."""
    return page.of([as_json(report) for report in memory.evidence.reports(memory_id)])


@router.get("/agents", response_model=Page[dict[str, Any]])
def list_agents(memory: MemoryOf, page: Paged) -> Any:
    """How far each agent's shared memories have helped the others, from -1 to 1."""
    return page.of([{"agent_id": agent, "trust": trust} for agent, trust in memory.evidence.trust().items()])


@router.get("/recalls", response_model=Page[ExplainedRecall])
def list_recalls(memory: SettledMemory, page: Paged) -> Any:
    """The recall log, newest first."""
    found = page.of(memory.recalls.all())
    return found | {"data": [memory.recalls.explained(recall) for recall in found["data"]]}


@router.get("/recalls/{recall_id}")
def get_recall(recall_id: Name, memory: SettledMemory) -> ExplainedRecall:
    """What a request was given, less what has since changed, and why. The id is its `X-Memory-Recall-Id`."""
    return memory.recalls.explained(memory.recalls.get(recall_id))


def _flattened(hit: Hit) -> dict[str, Any]:
    found = {"passage": hit.text, "score": hit.score, "parts": hit.parts, "why": hit.why, "question": hit.question}
    return as_json(hit.memory) | found


class Chat(Strict):
    messages: list[Said] = Field(min_length=1)


@inspection.post("/preview")
def preview(chat: Chat, memory: SettledMemory, visit: VisitOf) -> Preview:
    """What a chat request with these messages would be given, and what its last one would teach. Nothing is stored."""
    found = memory.preview.of(as_messages(chat.messages), visit.occasion)
    recalls = visit.reads and memory.paused != "all"
    return found if recalls else replace(found, block="", lines=[], alert=None)


@inspection.post("/browse", response_model=Page[MemoryRecord])
def browse(selection: Selection, memory: SettledMemory, page: Paged) -> Any:
    """Memories in any state, newest first, unranked and unlogged. It is a POST so that no words end up in a URL."""
    return page.part(*memory.browsing.memories(selection, slice(page.offset, page.offset + page.limit)))


@inspection.post("/browse/conversations", response_model=Page[FoundConversation])
def browse_conversations(selection: Selection, memory: SettledMemory, page: Paged) -> Any:
    """The conversations that have such a turn, the latest first."""
    return page.part(*memory.browsing.conversations(selection, slice(page.offset, page.offset + page.limit)))


@inspection.get("/requests", response_model=Page[ChatRequest])
def list_requests(memory: SettledMemory, page: Paged) -> Any:
    """The recall log less its searches, newest first. `/recalls/{id}` has what each was given."""
    found = page.of([recall for recall in memory.recalls.all() if recall.request])
    return found | {"data": memory.browsing.requests(found["data"])}


@inspection.get("/requests/{recall_id}")
def get_request(recall_id: Name, memory: SettledMemory) -> ChatRequest:
    """One chat request: its question, how many lines it was given, and whether it failed or went without memory."""
    return memory.browsing.requests([memory.recalls.get(recall_id)])[0]
