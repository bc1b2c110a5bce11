"""Importing histories: a whole file in one request, or a large one in batches."""

import asyncio
import io
from typing import Annotated

from fastapi import APIRouter, Query, Request

from gateway.api.dependencies import BoundedRoute, FileRoute, ServicesOf, SettledMemory
from gateway.wire import read_body
from memory_core.importing import Batch, DateOrder, ImportReport, import_history, take_in

ZIP_EXPANSION = 20  # a zip may unpack to this many times the body limit

_ANY_FILE = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


_files = APIRouter(route_class=FileRoute)
_batches = APIRouter(route_class=BoundedRoute)


@_files.post("/import", openapi_extra={"requestBody": _ANY_FILE})
async def import_file(
    request: Request,
    services: ServicesOf,
    memory: SettledMemory,
    dates: Annotated[DateOrder | None, Query(description="How to read a date such as 03/04/2024.")] = None,
    from_user: Annotated[str | None, Query(alias="from-user", description="Whose history, of several.")] = None,
) -> ImportReport:
    """Takes what `GET /export` gives; a ChatGPT, Claude, Open WebUI or mem0 export; or JSON Lines of messages."""
    limit = services.settings.max_body_mb
    file = io.BytesIO(await read_body(request, limit))
    return await asyncio.to_thread(
        import_history,
        memory,
        file,
        dates=dates,
        from_user=from_user,
        max_unpacked=int(ZIP_EXPANSION * limit * 2**20),
    )


@_batches.post("/import/batch")
def import_batch(batch: Batch, memory: SettledMemory) -> ImportReport:
    """One part of a file that `mnemogate import` has read and sorted."""
    return take_in(memory, batch)


router = APIRouter(tags=["Import"])
router.include_router(_files)
router.include_router(_batches)
