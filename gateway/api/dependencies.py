"""How a route reads its body, and what it can ask for: the services, the caller, and the user's memory, audited."""

import asyncio
import logging
import re
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import dataclass
from inspect import Parameter, Signature
from typing import Annotated, Any, cast, get_args, get_origin

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from gateway.access.gate import Caller
from gateway.access.identity import HOW_TO_NAME_A_USER, USER_FIELDS, Visit, identify
from gateway.api.replies import Done, Page, Paged, Paging
from gateway.errors import ApiError
from gateway.runtime.logs import request_id
from gateway.runtime.services import Services
from gateway.wire import parse_object, read_body
from memory_core import Memory, Owner, StoreError
from memory_core.arguments import Name
from memory_core.records import View
from memory_core.storage import DELETING

log = logging.getLogger("gateway.audit")

SETTLE_SECONDS = 5
# These calls are audited whoever makes them. With an admin key, every call is.
ALWAYS_AUDITED = frozenset({"export", "erase_user", "erase_conversation", "erase_project", "forget"})


async def services_of(request: Request) -> Services:
    """A dependency that is not async would cost a thread."""
    return cast(Services, request.app.state.services)


async def _caller(request: Request) -> Caller:
    return cast(Caller, request.scope["caller"])


ServicesOf = Annotated[Services, Depends(services_of)]
CallerOf = Annotated[Caller, Depends(_caller)]


async def audit(request: Request, owner: Owner | None = None, action: str = "") -> None:
    """Notes what is about to be done, by its route's name. If the store cannot take that, the process's log has it."""
    caller, entries = await _caller(request), (await services_of(request)).memory.audit
    action = (action or request.scope["route"].name) + " (dry run)" * request.scope.get("dry_run", False)
    actor = caller.key_label or "local"
    log.info("audit", extra={"fields": {"action": action, "actor": actor, "user_hash": owner and owner.key}})
    try:
        await asyncio.to_thread(entries.add, caller.tenant, action, actor, owner, request_id.get())
    except StoreError as error:
        log.error("an entry of the audit log is in this log alone: %s", error)


async def _visit(
    request: Request,
    services: ServicesOf,
    # Declared for the OpenAPI page; `identify` reads these, and every other way to name a user.
    x_user_id: Annotated[str | None, Header(description="The user, unless the path or the key names one.")] = None,
    x_agent_id: Annotated[str | None, Header(description="The agent that is calling, if any.")] = None,
    x_project_id: Annotated[str | None, Header(description="The project that the call is about, if any.")] = None,
) -> Visit:
    return identify(request, request.scope["named_in_body"], services.settings)


VisitOf = Annotated[Visit, Depends(_visit)]


async def _dry_run(
    request: Request, dry_run: Annotated[bool, Query(description="Answers the same, and changes nothing.")] = False
) -> bool:
    request.scope["dry_run"] = dry_run
    return dry_run


DryRun = Annotated[bool, Depends(_dry_run)]  # before the memory among a route's parameters, so that the audit knows


async def _memory(request: Request, services: ServicesOf, caller: CallerOf, visit: VisitOf) -> Memory:
    if visit.owner is None:
        raise ApiError(400, f"this call needs a user; {HOW_TO_NAME_A_USER}", "user_required")
    await services.warm.wait()
    if request.scope["route"].name in ALWAYS_AUDITED or (caller.is_admin and caller.key_label):
        await audit(request, visit.owner)
    return Memory.of(services.memory.engine, visit.owner, *visit.occasion.viewer, visit.policy)


MemoryOf = Annotated[Memory, Depends(_memory)]


async def _settled_memory(services: ServicesOf, memory: MemoryOf) -> Memory:
    """For a call that must see the turns before it. If the queue is stuck, it goes ahead with what is stored."""
    await services.inbox.flush_within(memory.owner, SETTLE_SECONDS)
    return memory


SettledMemory = Annotated[Memory, Depends(_settled_memory)]


@dataclass(frozen=True)
class ViewRoutes:
    """Routes that only call a method of one of a `Memory`'s attributes, and take their parameters and text from it."""

    router: APIRouter
    view: type[View]

    def add(
        self, route: str, name: str, method: Callable[..., Any], body: type | None = None, *, settles: bool = True
    ) -> None:
        """The arguments come from the `body`, or else from the path and the query. The audit log has the `name`.

        A list is given a page at a time, and nothing as `Done`.
        """
        (verb, path), signature = route.split(), Signature.from_callable(method)
        returned = signature.return_annotation or Done
        is_list = get_origin(returned) is list

        def endpoint(memory: Memory, page: Paging | None = None, body: Any = (), **arguments: Any) -> Any:
            view = self.view(memory.engine, memory.owner, memory.viewer, memory.policy)
            answer = method(view, **dict(body), **arguments)
            return page.of(answer) if page else Done() if answer is None else answer

        ours = {"memory": SettledMemory if settles else MemoryOf, "page": is_list and Paged, "body": body}
        parameters = [Parameter(key, Parameter.KEYWORD_ONLY, annotation=kind) for key, kind in ours.items() if kind]
        for own in [] if body else list(signature.parameters.values())[1:]:
            is_in_path = f"{{{own.name}}}" in path
            parameters.append(own.replace(kind=own.KEYWORD_ONLY, annotation=Name if is_in_path else own.annotation))
        endpoint.__doc__ = method.__doc__
        endpoint.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        model = Page.__class_getitem__(get_args(returned)) if is_list else returned
        self.router.add_api_route(path, endpoint, methods=[verb], name=name, response_model=model)


class BoundedRoute(APIRoute):
    """Reads bodies as the proxy does: within the limits, and as JSON whatever `curl -d` calls them.

    A file is left as it is, and so names no user: an export's is whose it was, not whose it is to be.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_bounded(request: Request) -> Response:
            raw = await read_body(request, (await services_of(request)).settings.max_body_mb)
            is_file = "requestBody" in (self.openapi_extra or ())
            body = parse_object(raw) if raw and not is_file else {}
            _refuse_unheeded_dry_run(self, request, body)
            request.scope["named_in_body"] = {field: body.pop(field, None) for field in USER_FIELDS}
            if not is_file:
                MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            parsed = Request(request.scope, request.receive)
            parsed._body, parsed._json = raw, body
            token = DELETING.set(request.method == "DELETE")
            try:
                return await handle(parsed)
            finally:
                DELETING.reset(token)

        return handle_bounded


def _refuse_unheeded_dry_run(route: APIRoute, request: Request, fields: Iterable[str]) -> None:
    """One that is misspelt, put in the body or asked of a call that has none must not pass for the real thing."""
    has_one = "dry_run" in route.endpoint.__annotations__
    given = [*(name for name in request.query_params if not (has_one and name == "dry_run")), *fields]
    if mistaken := next((name for name in given if re.fullmatch(r"dry\W?_?run", name, re.IGNORECASE)), None):
        advice = "ask for a dry run in the query, as ?dry_run=true" if has_one else "this call has no dry run"
        raise ApiError(400, f"{mistaken}: {advice}", "invalid_value")
