"""Who the caller is, and a user's say over their memory: pausing it, and bringing along what they said as a guest."""

import asyncio

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from gateway.api.dependencies import BoundedRoute, CallerOf, MemoryOf, ServicesOf, VisitOf, audit, settle
from memory_core import Owner
from memory_core.arguments import Name, Strict
from memory_core.records import Pause

router = APIRouter(route_class=BoundedRoute, tags=["Conversations and users"])


class Paused(Strict):
    pause: Pause = Field(description="`learning`: nothing new is learned. `all`: nothing is recalled either.")


class Guest(Strict):
    guest: Name


class Merged(BaseModel):
    moved: int = Field(description="How many memories the account has gained.")


@router.get("/pause")
def get_pause(memory: MemoryOf) -> Paused:
    return Paused(pause=memory.paused)


@router.put("/pause")
def set_pause(paused: Paused, memory: MemoryOf) -> Paused:
    """Holds on every node from the next request, until it is set to `none`. An erasure does not end it."""
    memory.pause(paused.pause)
    return paused


@router.post("/merge")
async def merge(named: Guest, request: Request, services: ServicesOf, caller: CallerOf, memory: MemoryOf) -> Merged:
    """Moves all of a guest's memory to this user, queued turns included. It cannot be undone."""
    account = memory.owner
    # The guest is the account's neighbour; but a personal key reaches only those within its user.
    within = caller.user if caller.is_personal else account.within
    guest = Owner(named.guest, account.namespace, within if within != named.guest else None)
    await settle(services, guest)  # what is still queued then follows the guest to the account
    await audit(request, "merge_guest", guest)
    return Merged(moved=await asyncio.to_thread(memory.merge, guest))


class CallerIdentity(BaseModel):
    tenant: str
    admin: bool
    keyed: bool = Field(description="Whether this gateway asks for keys.")
    outer: str | None = Field(description="The user that the key or the path fixes.")
    user: str | None = Field(description="Whose memory a request with these headers reaches.")
    within: str | None
    has_provider: bool
    needs_provider_key: bool = Field(description="Whether the caller's own key goes on to the provider.")
    dry_runs: bool = Field(default=True, description="A gateway without this would take a dry run for the real call.")


@router.get("/whoami")
async def whoami(services: ServicesOf, caller: CallerOf, visit: VisitOf) -> CallerIdentity:
    settings, relay = services.settings, services.providers.relay
    return CallerIdentity(
        tenant=caller.tenant,
        admin=caller.is_admin,
        keyed=bool(settings.keys),
        outer=caller.user,
        user=visit.owner.user if visit.owner else None,
        within=visit.owner.within if visit.owner else None,
        has_provider=bool(relay or settings.model_list),
        needs_provider_key=bool(relay and relay.uses_apps_key),
    )
