"""The MCP server over streamable HTTP. It keeps no sessions, so any node can answer any request."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import httpx
from fastapi import FastAPI, Request
from starlette.types import Receive, Scope, Send

from gateway.access.gate import KEY_HEADERS, already_counted
from gateway.access.identity import ENCODED_USER, identify
from gateway.client import BASE_URL, InProcess, MemoryClient, segment
from gateway.errors import ApiError, GatewayError
from gateway.runtime.services import Services

if TYPE_CHECKING:
    from mcp.server.lowlevel import Server

PATHS = ("/mcp", "/mcp/", "/v1/mcp", "/v1/mcp/")

_PASSED_ON = (*KEY_HEADERS, ENCODED_USER, "x-agent-id", "x-project-id", "x-timezone", "x-memory")


def add_mcp(app: FastAPI, services: Services) -> None:
    endpoint = _Endpoint(int(services.settings.max_body_mb * 2**20))
    for path in PATHS:
        app.router.add_route(path, endpoint, ["POST"], include_in_schema=False)  # type: ignore[arg-type]


class _Endpoint:
    def __init__(self, max_body: int) -> None:
        self._max_body = max_body

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        server = await asyncio.to_thread(_server)
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        # The gate has seen to the key, the Host and the Origin.
        manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=self._max_body
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


@cache
def _server() -> "Server[Any]":
    """Made at the first request, since the SDK is slow to import and most gateways never need it."""
    from gateway.mcp.tools import create_server

    server = create_server(lambda context: _as_the_caller(context.request_context.request))
    server.streamable_http_app(stateless_http=True)  # the SDK's way to the server beneath
    return server.session_manager.app


@asynccontextmanager
async def _as_the_caller(request: Request) -> AsyncIterator[MemoryClient]:
    """The memory API under the request's own key and names, so a tool can do no more than its caller could."""
    settings = request.app.state.services.settings
    try:
        owner = identify(request, {}, settings).owner
    except ApiError as error:
        raise GatewayError(error.message) from None
    if owner is None:
        raise GatewayError("no user is named; connect to /u/NAME/mcp, or send an X-User-Id header")
    rules = settings.apps.rules
    passed = {*_PASSED_ON, *map(str.lower, (*rules.user_headers, *rules.conversation_headers, *rules.temporary_marks))}
    headers = [(name, value) for name, value in request.headers.raw if name.decode("latin-1") in passed]
    outer = request.scope["caller"].user
    base_url = f"{BASE_URL}/u/{segment(outer)}/v1" if outer else f"{BASE_URL}/v1"
    transport = InProcess(already_counted(request.app))
    async with httpx.AsyncClient(transport=transport, base_url=base_url, headers=headers) as http:
        yield MemoryClient(http)
