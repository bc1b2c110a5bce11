"""Whether the process is alive, and whether it is ready for traffic."""

from fastapi import APIRouter

from gateway.api.access import ServicesOf
from gateway.wire import JsonResponse

router = APIRouter(prefix="/health", tags=["Health"])


@router.get("/live")
async def live() -> JsonResponse:
    return JsonResponse({"status": "ok"})


@router.get("/ready")
async def ready(services: ServicesOf) -> JsonResponse:
    """200 once the models are warm. A degraded gateway still serves; `faults` says what is wrong with it."""
    if not services.warm.is_set():
        return JsonResponse({"status": "starting"}, 503)
    faults = services.faults()
    return JsonResponse({"status": "degraded" if faults else "ok", "faults": faults})
