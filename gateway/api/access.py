"""What every call of the memory API has in common: its body, its user, and its pages."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Header, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.datastructures import MutableHeaders

from gateway.access.gate import Caller
from gateway.access.identity import HOW_TO_NAME_A_USER, USER_FIELDS, Visit, identify
from gateway.errors import ApiError
from gateway.logs import request_id
from gateway.queue.contract import QueueError
from gateway.services import Services
from gateway.wire import parse_object, read_body
from memory_core import Memory, Owner, StoreError
from memory_core.store.accounts import Allowance

log = logging.getLogger("gateway.audit")

T = TypeVar("T")

BEFORE_A_CHANGE_SECONDS = 5
MAX_OFFSET = 2**31 - 1
# Every caller's are in the audit log. Of an admin key, so is any other call.
ALWAYS_AUDITED = frozenset({"export", "erase_user", "erase_conversation", "forget"})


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


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _services(request: Request) -> Services:
    return services_of(request)


async def _caller(request: Request) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


async def audit(request: Request, action: str, owner: Owner | None = None) -> None:
    """Notes what is about to be done. If the store cannot take the entry, the process's log still has it."""
    caller, entries = await _caller(request), services_of(request).engine.store.audit
    actor = caller.key_label or "local"
    log.info("audit", extra={"fields": {"action": action, "actor": actor, "user_hash": owner and owner.key}})
    try:
        await asyncio.to_thread(entries.add, caller.tenant, action, actor, owner, request_id.get())
    except StoreError as error:
        log.error("an entry of the audit log is in this log alone: %s", error)


async def _visit(
    request: Request,
    # Declared for the OpenAPI page; `identify` reads these, and every other way to name a user.
    x_user_id: Annotated[str | None, Header(description="The user, unless the path or the key names one.")] = None,
    x_agent_id: Annotated[str | None, Header(description="The agent that is calling, if any.")] = None,
) -> Visit:
    return identify(request, request.scope["named_in_body"], services_of(request).settings)


ServicesOf = Annotated[Services, Depends(_services)]
CallerOf = Annotated[Caller, Depends(_caller)]
VisitOf = Annotated[Visit, Depends(_visit)]


async def _memory(request: Request, services: ServicesOf, caller: CallerOf, visit: VisitOf) -> Memory:
    if visit.owner is None:
        raise ApiError(400, f"this call needs a user; {HOW_TO_NAME_A_USER}", "user_required")
    await services.warm.wait()
    if (action := request.scope["route"].name) in ALWAYS_AUDITED or (caller.is_admin and caller.key_label):
        await audit(request, action, visit.owner)
    return Memory.of(services.engine, visit.owner, visit.occasion.agent_id)


MemoryOf = Annotated[Memory, Depends(_memory)]


async def _settled_memory(services: ServicesOf, memory: MemoryOf) -> Memory:
    """For a call that must see the turns before it. If the queue is stuck, it goes ahead with what is stored."""
    with suppress(QueueError, TimeoutError):
        async with asyncio.timeout(BEFORE_A_CHANGE_SECONDS):
            await services.inbox.flush(memory.owner)
    return memory


SettledMemory = Annotated[Memory, Depends(_settled_memory)]


def require_room(services: Services, owner: Owner, texts: Sequence[str]) -> None:
    """Refuses new memories before any work is done on them, if the user has paused learning or has no room."""
    services.quota.check(require_unpaused(services, owner), len(texts), sum(map(len, texts)))


def require_unpaused(services: Services, owner: Owner) -> Allowance:
    if (allowance := services.allowance_of(owner)).pause != "none":
        raise ApiError.paused()
    return allowance


async def _caught_up_memory(services: ServicesOf, memory: MemoryOf) -> Memory:
    """For a call that waits for queued turns as briefly as a chat does."""

    async def nothing_held() -> set[str]:
        return set()

    await services.inbox.catch_up(memory.owner, services.settings.queue_wait_ms / 1000, nothing_held)
    return memory


CaughtUpMemory = Annotated[Memory, Depends(_caught_up_memory)]


class Page(BaseModel, Generic[T]):
    data: list[T]
    has_more: bool = False
    total: int


class Paging(BaseModel):
    limit: int
    offset: int

    def of(self, items: Sequence[T]) -> dict[str, Any]:
        return self.part(items[self.offset : self.offset + self.limit], len(items))

    def part(self, items: Sequence[T], total: int) -> dict[str, Any]:
        return {"data": items, "has_more": self.offset + self.limit < total, "total": total}


async def _paging(
    limit: Annotated[int, Query(ge=1, le=5000)] = 500, offset: Annotated[int, Query(ge=0, le=MAX_OFFSET)] = 0
) -> Paging:
    return Paging(limit=limit, offset=offset)


Paged = Annotated[Paging, Depends(_paging)]
