"""Memories: storing, reading, changing and deleting them, and their upkeep."""

import asyncio
from typing import Any

from fastapi import APIRouter, Depends
from fastapi.responses import StreamingResponse
from pydantic import Field

from gateway.api.dependencies import BoundedRoute, DryRun, MemoryOf, ServicesOf, SettledMemory, ViewRoutes, VisitOf
from gateway.api.replies import Deleted, Page, watched
from gateway.errors import ApiError
from memory_core import Changed, MaintenanceReport, MemoryRecord, Stats
from memory_core.arguments import Edit, Note, Strict, Text
from memory_core.records import MemoriesView

router = APIRouter(route_class=BoundedRoute, tags=["Memories"])
upkeep = APIRouter(route_class=BoundedRoute, tags=["Maintenance"])

memories = ViewRoutes(router, MemoriesView)
memories.add("GET /memories", "list_memories", MemoriesView.all)
memories.add("GET /summaries", "list_summaries", MemoriesView.summaries, settles=False)
memories.add("GET /memories/{memory_id}", "get_memory", MemoriesView.get, settles=False)
memories.add("POST /memories/{memory_id}/restore", "restore", MemoriesView.restore, settles=False)


class Notes(Strict):
    memories: list[Note] = Field(min_length=1, max_length=10_000)


class NewContent(Strict):
    content: Text


async def _refuse_if_temporary(visit: VisitOf) -> None:
    """An app may send its chat's id to tools too, so a model's `remember` knows of a temporary chat."""
    if visit.is_temporary:
        message = "the app has marked this chat as temporary, so nothing of it is remembered"
        raise ApiError(409, message, "temporary_chat")


@router.post("/memories", dependencies=[Depends(_refuse_if_temporary)])
def remember(note: Note, memory: MemoryOf) -> MemoryRecord:
    """Stores a note, searchable at once."""
    return memory.remember_many([note])[0]


@router.post("/memories/batch", response_model=Page[MemoryRecord], dependencies=[Depends(_refuse_if_temporary)])
def remember_many(notes: Notes, memory: MemoryOf) -> Any:
    """Stores all of the notes or none."""
    return {"data": memory.remember_many(notes.memories), "total": len(notes.memories)}


@router.patch("/memories/{memory_id}")
async def edit_memory(
    memory_id: str, edit: Edit, dry_run: DryRun, services: ServicesOf, memory: SettledMemory
) -> Changed:
    """New content replaces the old for good, and the sentences of replies that restated the old go too."""
    edited = await asyncio.to_thread(memory.memories.update, memory_id, dry_run=dry_run, **dict(edit))
    if not dry_run:
        await services.inbox.queue.scrub()
    return edited


@router.delete("/memories/{memory_id}")
async def forget(memory_id: str, dry_run: DryRun, services: ServicesOf, memory: SettledMemory) -> Deleted:
    """Deletes a memory for good, with its summaries and the sentences of replies that restate it."""
    deletion = await asyncio.to_thread(memory.forget, memory_id, dry_run=dry_run)
    if not dry_run:
        await services.inbox.queue.scrub()
    return Deleted.of(deletion)


@router.post("/memories/{memory_id}/correct")
def correct(memory_id: str, correction: NewContent, dry_run: DryRun, memory: SettledMemory) -> Changed:
    """Stores the right version and suppresses this one. Answers with the new memory."""
    return memory.correct(memory_id, correction.content, dry_run=dry_run)


@router.post("/memories/{memory_id}/suppress")
def suppress(memory_id: str, dry_run: DryRun, memory: SettledMemory) -> Changed:
    """Keeps a memory, its repeats and the sentences that restate it out of recall until it is restored."""
    return memory.memories.suppress(memory_id, dry_run=dry_run)


@router.post("/memories/{memory_id}/pin")
def pin(memory_id: str, memory: MemoryOf) -> MemoryRecord:
    """Puts a memory in every block that has room for it, and keeps it from fading."""
    return memory.memories.pin(memory_id)


@router.post("/memories/{memory_id}/unpin")
def unpin(memory_id: str, memory: MemoryOf) -> MemoryRecord:
    """Makes it an ordinary memory again."""
    return memory.memories.pin(memory_id, pinned=False)


@upkeep.post("/maintenance", response_model=MaintenanceReport)
async def maintain(memory: SettledMemory, stream: bool = False) -> MaintenanceReport | StreamingResponse:
    """Runs maintenance to its end. With `stream`, events carry summaries as they are written, then the counts."""
    if stream:
        return watched(lambda tell: memory.maintain(lambda text: tell({"text": text})))
    return await asyncio.to_thread(memory.maintain)


@upkeep.get("/stats")
def stats(memory: SettledMemory) -> Stats:
    """Counts memories by state, kind and category."""
    return memory.stats()
