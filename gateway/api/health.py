"""Whether the process is alive, whether it is ready for traffic, and its metrics."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST

from gateway.api.dependencies import ServicesOf
from gateway.metrics import Gauges, exposition
from gateway.queue.contract import QueueError
from gateway.wire import JsonResponse

router = APIRouter(tags=["Health"])

PARTS = ("store", "queue", "disk", "embedder", "keys")
BACKLOG_SECONDS = 3


@router.get("/health/live")
async def live() -> JsonResponse:
    return JsonResponse({"status": "ok"})


@router.get("/health/ready")
async def ready(services: ServicesOf) -> JsonResponse:
    """200 once the models are warm. A degraded gateway still serves; `faults` says what is wrong with it."""
    if not services.warm.is_set():
        return JsonResponse({"status": "starting"}, 503)
    faults = services.faults()
    return JsonResponse({"status": "degraded" if faults else "ok", "faults": faults})


@router.get("/metrics")
async def metrics(services: ServicesOf) -> Response:
    """In Prometheus's format. Where there are keys, it needs an admin's."""
    backlog = None
    with suppress(QueueError, TimeoutError):
        async with asyncio.timeout(BACKLOG_SECONDS):
            backlog = await services.inbox.queue.backlog()
    faults = services.faults()
    up = dict.fromkeys(PARTS, True) | {"queue": backlog is not None} | dict.fromkeys(faults, False)
    gauges = Gauges(backlog, up, services.engine.indexes.size)
    return Response(await asyncio.to_thread(exposition, gauges), media_type=CONTENT_TYPE_LATEST)
