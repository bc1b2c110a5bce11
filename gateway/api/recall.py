"""Searching, feedback, and what recall has done and learned."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from gateway.api.dependencies import BoundedRoute, CaughtUpMemory, MemoryOf, SettledMemory, VisitOf
from gateway.api.replies import Page, Paged
from memory_core import Hit, Memory, MemoryRecord
from memory_core.arguments import Feedback, Name, Search
from memory_core.model import Recall
from memory_core.records import LinkStatus, RecalledLine, as_json

router = APIRouter(route_class=BoundedRoute, tags=["Recall and feedback"])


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


class Applied(BaseModel):
    applied: int = Field(description="How many memories the feedback applied to.")


class Explained(BaseModel):
    id: str
    at: datetime
    agent_id: str | None
    conversation_id: str | None
    block: str
    lines: list[RecalledLine]


@router.post("/search", response_model=Results)
def search(search: Search, memory: CaughtUpMemory, visit: VisitOf, response: Response) -> Any:
    """The memories that bear on a query, best first. With `X-Memory: read`, finding them does not count as use."""
    options: dict[str, Any] = dict(search) | {"timezone": search.timezone or visit.occasion.timezone}
    if memory.paused == "all":
        response.headers["X-Memory-Status"] = "paused; all"
    hits = memory.recall(**options, reinforce=visit.writes)
    response.headers["X-Memory-Recall-Id"] = hits.recall_id
    return {"data": [_flattened(hit) for hit in hits], "recall_id": hits.recall_id}


@router.post("/feedback")
def give_feedback(feedback: Feedback, memory: SettledMemory) -> Applied:
    return Applied(applied=memory.feedback(**dict(feedback)))


@router.get("/feedback", response_model=Page[dict[str, Any]])
def list_feedback(memory: MemoryOf, page: Paged, memory_id: str | None = None) -> Any:
    return page.of([as_json(report) for report in memory.evidence.reports(memory_id)])


@router.get("/links", response_model=Page[LinkStatus])
def list_links(memory: MemoryOf, page: Paged, memory_id: str | None = None) -> Any:
    """Pairs of memories that were recalled together, strongest first."""
    return page.of(memory.evidence.links(memory_id))


@router.get("/agents", response_model=Page[dict[str, Any]])
def list_agents(memory: MemoryOf, page: Paged) -> Any:
    """How far each agent's shared memories have helped the others, from -1 to 1."""
    return page.of([{"agent_id": agent, "trust": trust} for agent, trust in memory.evidence.trust().items()])


@router.get("/recalls", response_model=Page[Explained])
def list_recalls(memory: SettledMemory, page: Paged) -> Any:
    """The recall log, newest first."""
    found = page.of(memory.recalls.all())
    return found | {"data": [_explained(memory, recall) for recall in found["data"]]}


@router.get("/recalls/{recall_id}")
def get_recall(recall_id: Name, memory: SettledMemory) -> Explained:
    """What a request was given, less anything since deleted, and why. The id is its `X-Memory-Recall-Id`."""
    return _explained(memory, memory.recalls.get(recall_id))


def _flattened(hit: Hit) -> dict[str, Any]:
    found = {"passage": hit.text, "score": hit.score, "parts": hit.parts, "why": hit.why, "question": hit.question}
    return as_json(hit.memory) | found


def _explained(memory: Memory, recall: Recall) -> Explained:
    place = {"agent_id": recall.agent_id, "conversation_id": recall.conversation_id}
    return Explained(
        id=recall.id, at=recall.at, block=memory.recalls.block(recall), lines=memory.recalls.explain(recall), **place
    )
