"""Single memories: storing, reading, changing and deleting them."""

import asyncio
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from gateway.api.allowances import require_room, require_room_to_change
from gateway.api.bodies import BoundedRoute
from gateway.api.dependencies import MemoryOf, ServicesOf, SettledMemory
from gateway.api.paging import Page, Paged
from gateway.api.replies import Deleted
from memory_core import MemoryRecord
from memory_core.arguments import Edit, Note, Strict, Text
from memory_core.model import State

router = APIRouter(route_class=BoundedRoute, tags=["Memories"])


class Notes(Strict):
    memories: list[Note] = Field(min_length=1, max_length=10_000)


class Correction(Strict):
    content: Text


@router.post("/memories")
def remember(note: Note, services: ServicesOf, memory: MemoryOf) -> MemoryRecord:
    """Stores a note, searchable at once."""
    require_room(services, memory.owner, [note.content])
    return memory.remember_many([note])[0]


@router.post("/memories/batch", response_model=Page[MemoryRecord])
def remember_many(notes: Notes, services: ServicesOf, memory: MemoryOf) -> Any:
    """Stores all of the notes or none."""
    require_room(services, memory.owner, [note.content for note in notes.memories])
    return {"data": memory.remember_many(notes.memories), "total": len(notes.memories)}


@router.get("/memories", response_model=Page[MemoryRecord])
def list_memories(
    memory: SettledMemory,
    page: Paged,
    state: State | None = None,
    kind: str | None = None,
    conversation_id: str | None = None,
    pinned: bool | None = None,
) -> Any:
    """Turns and notes, in the order stored."""
    return page.of(memory.memories.all(state=state, kind=kind, conversation_id=conversation_id, pinned=pinned))


@router.get("/summaries", response_model=Page[MemoryRecord])
def list_summaries(memory: MemoryOf, page: Paged) -> Any:
    """Each cites its memories in `sources`."""
    return page.of(memory.memories.summaries())


@router.get("/memories/{memory_id}")
def get_memory(memory_id: str, memory: MemoryOf) -> MemoryRecord:
    return memory.memories.get(memory_id)


@router.patch("/memories/{memory_id}")
async def edit_memory(memory_id: str, edit: Edit, services: ServicesOf, memory: SettledMemory) -> MemoryRecord:
    """New content replaces the old for good."""
    if edit.content is not None:
        old = await asyncio.to_thread(memory.memories.get, memory_id)
        growth = len(edit.content) - len(old.content)
        await asyncio.to_thread(require_room_to_change, services, memory.owner, 0, growth)
    edited = await asyncio.to_thread(memory.memories.update, memory_id, **dict(edit))
    await services.inbox.queue.scrub()
    return edited


@router.delete("/memories/{memory_id}")
async def forget(memory_id: str, services: ServicesOf, memory: SettledMemory) -> Deleted:
    """Deletes a memory for good, with the replies that echo it and its summaries."""
    deleted = await asyncio.to_thread(memory.forget, memory_id)
    await services.inbox.queue.scrub()
    return Deleted(deleted=deleted)


@router.post("/memories/{memory_id}/correct")
def correct(memory_id: str, correction: Correction, services: ServicesOf, memory: SettledMemory) -> MemoryRecord:
    """Stores the right version and suppresses this one. Answers with the new memory."""
    require_room_to_change(services, memory.owner, 1, len(correction.content))
    return memory.correct(memory_id, correction.content)


@router.post("/memories/{memory_id}/suppress")
def suppress(memory_id: str, memory: SettledMemory) -> MemoryRecord:
    """Keeps a memory, its repeats and its echoes out of recall until it is restored."""
    return memory.memories.suppress(memory_id)


@router.post("/memories/{memory_id}/restore")
def restore(memory_id: str, memory: MemoryOf) -> MemoryRecord:
    """Undoes suppression, merging, fading and decay."""
    return memory.memories.restore(memory_id)


@router.post("/memories/{memory_id}/pin")
def pin(memory_id: str, memory: MemoryOf) -> MemoryRecord:
    return memory.memories.pin(memory_id)


@router.post("/memories/{memory_id}/unpin")
def unpin(memory_id: str, memory: MemoryOf) -> MemoryRecord:
    return memory.memories.pin(memory_id, pinned=False)
