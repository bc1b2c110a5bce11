"""Assembles the HTTP application."""

import logging
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.access.gate import Gate
from gateway.api import admin, conversations, documents, knowledge, memories, recall
from gateway.chat.endpoint import Proxy
from gateway.chat.passthrough import Passthrough
from gateway.dashboard import add_dashboard
from gateway.errors import ApiError, QueueError
from gateway.mcp.http import add_mcp
from gateway.protocols import PROTOCOLS, error_response
from gateway.runtime.metrics import ID_HEADER, RequestMonitor
from gateway.runtime.services import Services
from gateway.wire import as_api_error
from memory_core import MemoryCoreError, StoreError
from memory_core.arguments import describe

log = logging.getLogger(__name__)

DESCRIPTION = "Every path is also served under `/u/{user}`. Lists are paged by `limit` and `offset`."
SHOWN_TO_PAGES = ("x-memory-status", "x-memory-recall-id", "x-memory-tokens", "retry-after", ID_HEADER)
NO_TELEMETRY: Any = {"tracing": False, "metrics": False, "logs": False}  # FastAPI's own would name users by their paths

# A mistyped call, as to /v1/memories, must not carry a user's words to the provider.
OUR_OWN = ("/v1/memor", "/v1/admin")


def create_app(services: Services) -> FastAPI:
    app = FastAPI(
        title="mnemogate",
        version=version("mnemogate"),
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry=NO_TELEMETRY,
    )
    app.state.services = services
    app.include_router(admin.health)
    everyday = (conversations.router, memories.router, recall.router, knowledge.graph_router, knowledge.signal_router)
    for router in (*everyday, recall.inspection, conversations.imports, memories.upkeep, documents.of_the_user):
        app.include_router(router, prefix="/v1/memory")
    for router in (admin.router, documents.of_the_tenant):
        app.include_router(router, prefix="/v1/admin")
    add_dashboard(app)
    add_mcp(app, services)
    app.add_middleware(ChatRoutes, services=services)
    _relay_the_rest(app, Passthrough(services))
    for kind in (ApiError, HTTPException, MemoryCoreError, QueueError, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer_error)
    _add_middleware(app, services)
    return app


def create_worker_app(services: Services) -> FastAPI:
    """A worker serves only what its operator asks of it."""
    app = FastAPI(openapi_url=None, telemetry=NO_TELEMETRY)
    app.state.services = services
    app.include_router(admin.health)
    _add_middleware(app, services)
    return app


def _add_middleware(app: FastAPI, services: Services) -> None:
    """From the inside out. CORS lies outside the gate, since a browser sends no key with its preflight."""
    settings = services.settings
    app.add_middleware(Gate, settings=settings, keyring=services.keyring, rates=services.rates)
    if settings.cors_origins:
        allowed = {"allow_origins": settings.cors_origins, "allow_methods": ["*"], "allow_headers": ["*"]}
        app.add_middleware(CORSMiddleware, expose_headers=SHOWN_TO_PAGES, **allowed)  # type: ignore[arg-type]
    app.add_middleware(RequestMonitor, patience=settings.client_timeout_seconds)


async def _answer_error(request: Request, cause: Exception) -> Response:
    if isinstance(cause, StoreError | QueueError):
        log.warning("%s", cause)
    return error_response(request.scope["path"], _translated(request, cause))


def _translated(request: Request, error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case MemoryCoreError():
            return as_api_error(error)
        case QueueError():
            return ApiError(503, f"the queue is unavailable, so try again: {error}", "queue_unavailable")
        case RequestValidationError():
            faults = (fault | {"loc": fault["loc"][1:] or fault["loc"]} for fault in error.errors())
            return ApiError(400, describe(faults), "invalid_value")
        case HTTPException():
            message = f"{error.detail}: {request.method} {request.scope['path'][:200]}"
            return ApiError(error.status_code, message, headers=error.headers)
        case _:
            return ApiError(500, "the gateway failed; its log has the details")


class ChatRoutes:
    """Takes chat requests straight to the proxy, past the router and the layers that only the memory API needs."""

    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._proxies = {f"/v1{protocol.path}": Proxy(services, protocol) for protocol in PROTOCOLS}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] == "POST" and (proxy := self._proxies.get(scope["path"])):
            scope["endpoint"] = proxy
            await proxy(scope, receive, send)
        else:
            await self._app(scope, receive, send)


def _relay_the_rest(app: FastAPI, passthrough: Passthrough) -> None:
    not_found = app.router.default

    async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        is_relayed = scope["type"] == "http" and path.startswith("/v1/") and not path.lower().startswith(OUR_OWN)
        await (passthrough if is_relayed else not_found)(scope, receive, send)

    app.router.default = unrouted
