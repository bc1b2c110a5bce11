"""Transcripts and imported histories, and the calls on a user as a whole: pause, merge, flush, export and erase."""

import asyncio
import io
from contextlib import suppress
from functools import partial
from operator import not_
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from gateway.access.identity import HOW_TO_NAME_A_USER
from gateway.api.dependencies import (
    SETTLE_SECONDS,
    BoundedRoute,
    CallerOf,
    DryRun,
    MemoryOf,
    ServicesOf,
    SettledMemory,
    ViewRoutes,
    VisitOf,
    audit,
)
from gateway.api.replies import Deleted, Done, watched
from gateway.errors import ApiError
from gateway.runtime.services import Services
from gateway.wire import JsonResponse
from memory_core import NotFoundError, Owner, StoreError
from memory_core.arguments import Name, Said, Strict, Timezone
from memory_core.dialogue import as_messages
from memory_core.importing import Batch, DateOrder, ImportReport, import_history, take_in
from memory_core.model import new_id
from memory_core.records import ConversationsView, Observation, Pause, ProjectsView

router = APIRouter(route_class=BoundedRoute, tags=["Conversations and users"])
imports = APIRouter(route_class=BoundedRoute, tags=["Import"])

ViewRoutes(router, ConversationsView).add("GET /conversations", "list_conversations", ConversationsView.all)
ViewRoutes(router, ProjectsView).add("GET /projects", "list_projects", ProjectsView.all)

ZIP_EXPANSION = 20  # a zip may unpack to this many times the body limit
_ANY_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Transcript(Strict):
    conversation_id: Name | None = None
    timezone: Timezone | None = None
    messages: list[Said] = Field(min_length=1)


class Accepted(BaseModel):
    conversation_id: str
    temporary: bool = Field(default=False, exclude_if=not_, description="Marked so by the app, and so not learned.")


class Erased(Done):
    memories: int | None = Field(default=None, description="In a dry run, how many turns and notes the user has.")
    within: dict[str, int] | None = Field(default=None, description="The users within, if any, each with that count.")


@router.post("/conversations")
async def add_conversation(transcript: Transcript, services: ServicesOf, memory: MemoryOf, visit: VisitOf) -> Accepted:
    """Queues a transcript to be learned. Posting it again adds only what is new."""
    conversation_id = transcript.conversation_id or visit.occasion.conversation_id or new_id()
    if visit.is_temporary or services.settings.apps.rules.is_temporary_id(conversation_id):
        return Accepted(conversation_id=conversation_id, temporary=True)
    texts = [said.content for said in transcript.messages if said.role in ("user", "assistant")]
    with suppress(StoreError):  # the queue can take it all the same, and the worker checks again
        await asyncio.to_thread(services.memory.require_room, memory.owner, texts)
    place = {"conversation_id": conversation_id, "timezone": transcript.timezone or visit.occasion.timezone}
    blank = Observation.of(memory.owner, visit.occasion.model_copy(update=place), services.memory.now())
    messages = as_messages(transcript.messages)
    await services.inbox.put(lambda: services.memory.screened(visit.policy, blank.with_transcript(messages)))
    return Accepted(conversation_id=conversation_id)


@router.post("/conversations/{conversation_id:path}/end")
def end_conversation(conversation_id: Name, memory: SettledMemory) -> Done:
    """Says that a conversation is over, so that maintenance need not wait for it to go quiet."""
    if not memory.memories.all(conversation_id=conversation_id):
        raise NotFoundError(f"no conversation {conversation_id[:64]!r}")
    memory.end_session()
    return Done()


@router.delete("/conversations/{conversation_id:path}")
async def erase_conversation(
    conversation_id: Name, dry_run: DryRun, services: ServicesOf, memory: SettledMemory
) -> Deleted:
    """Deletes a conversation for good, with its queued turns, its summaries and the sentences that restate it."""
    deletion = await asyncio.to_thread(memory.conversations.erase, conversation_id, dry_run=dry_run)
    if not dry_run:
        await services.inbox.purge_part(memory.owner, memory.agent_id, conversation_id=conversation_id)
    return Deleted.of(deletion)


@router.delete("/projects/{project_id:path}")
async def erase_project(project_id: Name, dry_run: DryRun, services: ServicesOf, memory: SettledMemory) -> Deleted:
    """Deletes all that was said in a project for good, as for a conversation."""
    deletion = await asyncio.to_thread(memory.projects.erase, project_id, dry_run=dry_run)
    if not dry_run:
        await services.inbox.purge_part(memory.owner, memory.agent_id, project_id=project_id)
    return Deleted.of(deletion)


@router.post("/flush")
async def flush(services: ServicesOf, memory: MemoryOf) -> Done:
    """Returns when all that was accepted for this user is learned."""
    await services.inbox.flush(memory.owner)
    await asyncio.to_thread(memory.catch_up)
    return Done()


@router.get("/export")
def export(memory: SettledMemory) -> JsonResponse:
    """Everything stored for this user and the users within, unpaged. `left_out` names what it does not hold."""
    return JsonResponse(memory.export())


@router.delete("", response_model_exclude_none=True)
async def erase_user(request: Request, dry_run: DryRun, services: ServicesOf, memory: MemoryOf) -> Erased:
    """Deletes this user for good, with the users within and all queued turns."""
    await _refuse_narrowing(request, services)
    if dry_run:
        await services.inbox.flush_within(memory.owner, SETTLE_SECONDS)
        erasure = await asyncio.to_thread(memory.erase, dry_run=True)
        return Erased(memories=erasure.memories, within=dict(erasure.within) or None)
    try:
        await services.inbox.purge_user(memory.owner)
    finally:  # with the queue down the store is still erased, and turns away what the queue holds
        erasure = await asyncio.to_thread(memory.erase)
    return Erased(within=dict(erasure.within) or None)


async def _refuse_narrowing(request: Request, services: Services) -> None:
    """Whatever seems meant to limit an erasure, and would not, must not let it reach further than was meant."""
    blank = (name for name in services.settings.apps.rules.user_headers if request.headers.get(name) == "")
    narrowing = [name for name in ("X-Agent-Id", "X-Project-Id") if request.headers.get(name)]
    query = (name for name in request.query_params if name != "dry_run")
    if unread := next(iter([*query, *await request.json(), *blank, *narrowing]), None):
        message = f"{unread[:100]}: this call erases a whole user, and cannot be limited so; {HOW_TO_NAME_A_USER}"
        raise ApiError(400, message, "invalid_value")


@imports.post("/import", response_model=ImportReport, openapi_extra={"requestBody": {"content": _ANY_FILE}})
async def import_file(
    request: Request,
    services: ServicesOf,
    memory: SettledMemory,
    dates: Annotated[DateOrder | None, Query(description="How to read a date such as 03/04/2024.")] = None,
    from_user: Annotated[str | None, Query(alias="from-user", description="Whose history, of several.")] = None,
    stream: Annotated[bool, Query(description="Events tell the progress, and to hang up stops the import.")] = False,
) -> ImportReport | StreamingResponse:
    """Takes what `GET /export` gives; a ChatGPT, Claude, Open WebUI or mem0 export; or JSON Lines of messages."""
    file, most = io.BytesIO(await request.body()), int(ZIP_EXPANSION * services.settings.max_body_mb * 2**20)
    run = partial(import_history, memory, file, dates=dates, from_user=from_user, max_unpacked=most)
    if stream:
        return watched(lambda tell: run(progress=lambda done, total: tell({"done": done, "total": total})))
    return await asyncio.to_thread(run)


@imports.post("/import/batch")
def import_batch(batch: Batch, memory: SettledMemory) -> ImportReport:
    """One part of a file that `mnemogate import` has read and sorted."""
    return take_in(memory, batch)


class Paused(Strict):
    pause: Pause = Field(description="`learning`: nothing new is learned. `all`: nothing is recalled either.")


class Guest(Strict):
    guest: Name


class Merged(BaseModel):
    moved: int = Field(description="How many memories the account has gained.")


@router.get("/pause")
def get_pause(memory: MemoryOf) -> Paused:
    """What this user has paused: `none`, `learning` or `all`."""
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
    await services.inbox.flush_within(guest, SETTLE_SECONDS)  # what is still queued then follows the guest
    await audit(request, guest, "merge_guest")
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
    is_held_out: bool = Field(default=False, description="Whether a roll-out has yet to reach this user.")
    dry_runs: bool = Field(default=True, description="A gateway without this would take a dry run for the real call.")


@router.get("/whoami")
async def whoami(services: ServicesOf, caller: CallerOf, visit: VisitOf) -> CallerIdentity:
    """The tenant and the user whom this key and these headers reach, and whether the key is an admin's."""
    settings, relay = services.settings, services.providers.relay
    return CallerIdentity(
        tenant=caller.tenant,
        admin=caller.is_admin,
        keyed=bool(settings.keys),
        outer=caller.user,
        user=visit.owner.user if visit.owner else None,
        within=visit.owner.within if visit.owner else None,
        is_held_out=visit.policy.holds_out(visit.owner),
        has_provider=bool(relay or settings.model_list),
        needs_provider_key=bool(relay and relay.uses_apps_key),
    )
