"""Maintenance and statistics."""

import asyncio
import logging
from collections.abc import AsyncIterator

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from gateway.api.bodies import BoundedRoute
from gateway.api.dependencies import SettledMemory
from gateway.errors import ApiError
from gateway.protocols.sse import event_of
from gateway.providers.base import EVENT_STREAM
from memory_core import MaintenanceReport, Memory, MemoryCoreError, Stats
from memory_core.export import as_json

log = logging.getLogger(__name__)

router = APIRouter(route_class=BoundedRoute, tags=["Maintenance"])


@router.post("/maintenance", response_model=MaintenanceReport)
async def maintain(memory: SettledMemory, stream: bool = False) -> MaintenanceReport | StreamingResponse:
    """Runs maintenance to its end. With `stream`, events carry summaries as they are written, then the counts."""
    if stream:
        return StreamingResponse(_watched(memory), media_type=EVENT_STREAM)
    return await asyncio.to_thread(memory.maintain)


@router.get("/stats")
def stats(memory: SettledMemory) -> Stats:
    return memory.stats()


async def _watched(memory: Memory) -> AsyncIterator[bytes]:
    loop, pieces = asyncio.get_running_loop(), asyncio.Queue[str | None]()
    running = loop.run_in_executor(
        None, memory.maintain, lambda text: loop.call_soon_threadsafe(pieces.put_nowait, text)
    )
    running.add_done_callback(lambda _: pieces.put_nowait(None))
    while (text := await pieces.get()) is not None:
        yield event_of({"text": text})
    try:
        last = as_json(running.result())
    except MemoryCoreError as error:
        log.warning("maintenance failed: %s", error)
        last = ApiError.of(error).in_openai_shape()
    yield event_of(last)
