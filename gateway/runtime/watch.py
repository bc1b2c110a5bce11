"""Around every request: its id, its line in the log, its metrics, and a limit on how long its client may stall."""

import asyncio
import logging
import re
import secrets
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gateway.errors import ApiError
from gateway.runtime import metrics
from gateway.runtime.logs import request_id

log = logging.getLogger("gateway.requests")

ID_HEADER = "x-gateway-request-id"  # X-Request-Id stays the provider's
UNLOGGED = ("/health/", "/metrics")

_PLAIN_ID = re.compile(rb"[\w.:-]{1,64}")
_PREFIX = re.compile(r"^(/v1/(memory|admin))?")


class ClientStalledError(Exception):
    """The client has stopped reading, and would hold the provider's connection for ever."""


class RequestMonitor:
    def __init__(self, app: ASGIApp, patience: float) -> None:
        self._app = app
        self._patience = patience

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        exchange = _WatchedRequest(scope, receive, send, self._patience)
        request_id.set(exchange.id)
        try:
            await self._app(scope, exchange.receive, exchange.send)
        except ClientStalledError:
            exchange.status = 408
        except Exception:
            exchange.status = 500
            raise
        finally:
            exchange.report()


class _WatchedRequest:
    def __init__(self, scope: Scope, receive: Receive, send: Send, patience: float) -> None:
        self._scope, self._receive, self._send, self._patience = scope, receive, send, patience
        given = next((value for name, value in scope["headers"] if name == b"x-request-id"), b"")
        self.id = given.decode() if _PLAIN_ID.fullmatch(given) else secrets.token_hex(8)
        self.status = 499  # unless a response begins, the client has left
        self._memory: str | None = None
        self._has_body = False
        self._began = time.perf_counter()

    async def receive(self) -> Message:
        if self._has_body:
            return await self._receive()
        try:
            async with asyncio.timeout(self._patience):
                message = await self._receive()
        except TimeoutError:
            cause = f"no more of the request's body came for {self._patience:g} seconds"
            raise ApiError(408, cause, "client_timeout", {"connection": "close"}) from None
        self._has_body = not message.get("more_body")
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = list(message.get("headers", ()))
            self.status = message["status"]
            self._memory = next((value.decode() for name, value in headers if name == b"x-memory-status"), None)
            message["headers"] = [*headers, (ID_HEADER.encode(), self.id.encode())]
        try:
            async with asyncio.timeout(self._patience):
                await self._send(message)
        except TimeoutError:
            raise ClientStalledError from None

    def report(self) -> None:
        # The route's pattern, never the path: that holds users' names, and has no bound.
        route, seconds = _route_of(self._scope), time.perf_counter() - self._began
        metrics.REQUESTS.labels(route, self.status).inc()
        metrics.REQUEST_SECONDS.labels(route).observe(seconds)
        if not route.startswith(UNLOGGED):
            fields = {"method": self._scope["method"], "route": route, "status": self.status}
            fields |= {"ms": round(seconds * 1000, 1), "memory": self._memory and self._memory.partition(";")[0]}
            log.info("request", extra={"fields": fields})


def _route_of(scope: Scope) -> str:
    if "endpoint" not in scope:
        return "other"
    path: str = scope["path"]
    if not scope.get("path_params"):
        return path
    # A route's own pattern lacks the prefix under which it was included.
    return f"{_PREFIX.match(path)[0]}{_PREFIX.sub('', scope['route'].path)}"  # type: ignore[index]
