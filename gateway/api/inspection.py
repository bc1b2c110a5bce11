"""Looking without touching: browsing memories, what a turn taught or would teach, and the log of chat requests."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from gateway.api.dependencies import BoundedRoute, SettledMemory, VisitOf
from gateway.api.replies import Page, Paged
from memory_core import MemoryRecord
from memory_core.arguments import Name, Said, Strict
from memory_core.dialogue import as_messages
from memory_core.records import ChatRequest, Lesson, Preview, Selection

router = APIRouter(route_class=BoundedRoute, tags=["Inspection"])


class Chat(Strict):
    messages: list[Said] = Field(min_length=1)


@router.post("/preview")
def preview(chat: Chat, memory: SettledMemory, visit: VisitOf) -> Preview:
    """What a chat request with these messages would be given, and what its last one would teach. Nothing is stored."""
    found = memory.preview.of(as_messages(chat.messages), visit.occasion)
    recalls = visit.reads and memory.paused != "all"
    return found if recalls else replace(found, block="", lines=[], alert=None)


@router.get("/memories/{memory_id}/lesson")
def lesson(memory_id: Name, memory: SettledMemory) -> Lesson:
    """What was learned from a stored turn or note."""
    return memory.preview.lesson_of(memory_id)


@router.post("/browse", response_model=Page[MemoryRecord])
def browse(selection: Selection, memory: SettledMemory, page: Paged) -> Any:
    """Memories in any state, newest first, unranked and unlogged. It is a POST so that no words end up in a URL."""
    return page.part(*memory.browsing.memories(selection, slice(page.offset, page.offset + page.limit)))


@router.get("/requests", response_model=Page[ChatRequest])
def list_requests(memory: SettledMemory, page: Paged) -> Any:
    """The recall log less its searches, newest first. `/recalls/{id}` has what each was given."""
    found = page.of([recall for recall in memory.recalls.all() if recall.request])
    return found | {"data": memory.browsing.requests(found["data"])}


@router.get("/requests/{recall_id}")
def get_request(recall_id: Name, memory: SettledMemory) -> ChatRequest:
    return memory.browsing.requests([memory.recalls.get(recall_id)])[0]
