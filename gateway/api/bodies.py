"""How the API's routes read a request's body, and find the user that it may name."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from gateway.access.identity import USER_FIELDS
from gateway.api.dependencies import services_of
from gateway.wire import parse_object, read_body


class BoundedRoute(APIRoute):
    """Reads bodies as the proxy does: within the limits, and as JSON whatever `curl -d` calls them."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_bounded(request: Request) -> Response:
            raw = await read_body(request, services_of(request).settings.max_body_mb)
            body = parse_object(raw) if raw else {}
            request.scope["named_in_body"] = {field: body.pop(field, None) for field in USER_FIELDS}
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            parsed = Request(request.scope, request.receive)
            parsed._body, parsed._json = raw, body
            return await handle(parsed)

        return handle_bounded


class FileRoute(APIRoute):
    """Takes the body as a file. So it names no user: an export's `user` is whose it was, not whose it is to be."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_file(request: Request) -> Response:
            request.scope["named_in_body"] = {}
            return await handle(request)

        return handle_file
