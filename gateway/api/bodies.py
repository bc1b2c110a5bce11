"""How the API's routes read a request's body, and find the user that it may name."""

import re
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from gateway.access.identity import USER_FIELDS
from gateway.api.dependencies import services_of
from gateway.errors import ApiError
from gateway.wire import parse_object, read_body


class BoundedRoute(APIRoute):
    """Reads bodies as the proxy does: within the limits, and as JSON whatever `curl -d` calls them."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_bounded(request: Request) -> Response:
            raw = await read_body(request, services_of(request).settings.max_body_mb)
            body = parse_object(raw) if raw else {}
            _refuse_unheeded_dry_run(self, request, body)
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
            _refuse_unheeded_dry_run(self, request, ())
            request.scope["named_in_body"] = {}
            return await handle(request)

        return handle_file


def _refuse_unheeded_dry_run(route: APIRoute, request: Request, fields: Iterable[str]) -> None:
    """One that is misspelt, put in the body or asked of a call that has none must not pass for the real thing."""
    has_one = "dry_run" in route.endpoint.__annotations__
    given = [*(name for name in request.query_params if not (has_one and name == "dry_run")), *fields]
    if mistaken := next((name for name in given if re.fullmatch(r"dry\W?_?run", name, re.IGNORECASE)), None):
        advice = "ask for a dry run in the query, as ?dry_run=true" if has_one else "this call has no dry run"
        raise ApiError(400, f"{mistaken}: {advice}", "invalid_value")
