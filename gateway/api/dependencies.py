"""What a route can ask for: the services, the caller, and the user's memory, with access to it audited."""

import asyncio
import logging
from typing import Annotated

from fastapi import Depends, Header, Query, Request

from gateway.access.gate import Caller
from gateway.access.identity import HOW_TO_NAME_A_USER, Visit, identify
from gateway.errors import ApiError
from gateway.logs import request_id
from gateway.services import Services
from memory_core import Memory, Owner, StoreError

log = logging.getLogger("gateway.audit")


SETTLE_SECONDS = 5
# These calls are audited whoever makes them. With an admin key, every call is.
ALWAYS_AUDITED = frozenset({"export", "erase_user", "erase_conversation", "forget"})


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
    if (action := request.scope["route"].name) in ALWAYS_AUDITED or (caller.is_admin and caller.key_label):
        await audit(request, f"{action} (dry run)" if request.scope.get("dry_run") else action, visit.owner)
    return Memory.of(services.engine, visit.owner, visit.occasion.agent_id)


MemoryOf = Annotated[Memory, Depends(_memory)]


async def settle(services: Services, owner: Owner) -> None:
    """Waits until a user's queued turns are learned. If the queue is stuck, the call goes ahead with what is stored."""
    await services.inbox.flush_within(owner, SETTLE_SECONDS)


async def _settled_memory(services: ServicesOf, memory: MemoryOf) -> Memory:
    """For a call that must see the turns before it."""
    await settle(services, memory.owner)
    return memory


SettledMemory = Annotated[Memory, Depends(_settled_memory)]


async def _caught_up_memory(services: ServicesOf, memory: MemoryOf) -> Memory:
    """For a call that waits for queued turns as briefly as a chat does."""

    async def nothing_held() -> set[str]:
        return set()

    await services.inbox.catch_up(memory.owner, services.settings.queue_wait_ms / 1000, nothing_held)
    return memory


CaughtUpMemory = Annotated[Memory, Depends(_caught_up_memory)]
