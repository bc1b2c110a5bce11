"""What operators call: health and metrics, and within an admin key's tenant its users, usage, queue and audit log."""

import asyncio
from contextlib import suppress
from dataclasses import astuple
from datetime import date, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel

from gateway.access.keys import label_of
from gateway.api.dependencies import BoundedRoute, CallerOf, ServicesOf, audit
from gateway.api.replies import Done, Page, Paged
from gateway.errors import QueueError
from gateway.policy import RequestPolicy
from gateway.queue.contract import Envelope, envelope_of, letters_of, readable, replay
from gateway.runtime.metrics import Gauges, exposition
from gateway.usage.report import Comparison, Dimension, UsageReport, UsageRow
from gateway.wire import JsonResponse
from memory_core import Owner
from memory_core.arguments import Name, Strict
from memory_core.records import Account, AuditEntry

router = APIRouter(route_class=BoundedRoute, tags=["Admin"])
health = APIRouter(tags=["Health"])

PARTS = ("store", "queue", "disk", "embedder", "keys")
BACKLOG_SECONDS = 3


class QueueStatus(BaseModel):
    """`jobs` and `lag_seconds` are of all tenants, who share the workers; `dead_letters` are this tenant's."""

    jobs: int
    lag_seconds: float
    dead_letters: int


class QueuedMessage(BaseModel):
    role: str
    content: str
    said_at: datetime


class OpenedLetter(BaseModel):
    letter: Envelope
    messages: list[QueuedMessage]


class Replay(Strict):
    ids: list[Name] | None = None


class Replayed(BaseModel):
    replayed: int


class ReportPage(Page[UsageRow]):
    rollouts: list[Comparison]


@router.get("/users", response_model=Page[Account])
async def list_users(
    request: Request, services: ServicesOf, caller: CallerOf, page: Paged, prefix: Name | None = None
) -> Any:
    """The tenant's users, by name. Act as one with X-User-Id, under `/u/{within}` if there is a `within`."""
    await audit(request)
    accounts = services.memory.accounts
    return page.part(*await asyncio.to_thread(accounts.page, caller.tenant, page.limit, page.offset, prefix or ""))


@router.get("/report", response_model=ReportPage)
async def read_report(
    request: Request,
    services: ServicesOf,
    caller: CallerOf,
    page: Paged,
    by: Annotated[list[Dimension], Query(default_factory=list)],
    since: date | None = None,
    until: date | None = None,
) -> Any:
    """Requests, tokens, cost and feedback, and the two groups of a roll-out side by side. Days are in UTC."""
    report = UsageReport(services.memory.usage, services.settings.model_list, caller.tenant, since, until)
    await audit(request)
    await asyncio.to_thread(services.meter.save)
    return await asyncio.to_thread(lambda: page.of(report.rows(by)) | {"rollouts": report.comparisons()})


class PolicyInForce(BaseModel):
    policy: RequestPolicy
    keys: dict[str, RequestPolicy]
    cuts: dict[str, int]


@router.get("/policy")
def show_policy(services: ServicesOf, caller: CallerOf) -> PolicyInForce:
    """The tenant's policy, those of its keys by name, and how many cuts were made for each reason."""
    keyring, tenant = services.keyring, caller.tenant
    own = (key for key in keyring.in_force.keys if key.tenant == tenant and key.policy)
    policy, keys = keyring.policy_of(tenant), {label_of(key): keyring.policy_of(tenant, key) for key in own}
    reasons = {name for each in (policy, *keys.values()) for name in (*each.never_keep, *each.mask, *each.patterns)}
    cuts = services.meter.cuts(tenant, [*sorted(reasons), "reply", "too long"])
    return PolicyInForce(policy=policy, keys=keys, cuts=cuts)


@router.get("/queue")
async def queue_status(services: ServicesOf, caller: CallerOf) -> QueueStatus:
    """How many jobs wait to be learned and how old the oldest is, and how many dead letters the tenant has."""
    backlog = await services.inbox.queue.backlog()
    letters = await letters_of(services.inbox.queue, caller.tenant) if backlog.dead_letters else []
    return QueueStatus(jobs=backlog.jobs, lag_seconds=backlog.lag_seconds, dead_letters=len(letters))


@router.get("/dead-letters", response_model=Page[Envelope])
async def list_dead_letters(request: Request, services: ServicesOf, caller: CallerOf, page: Paged) -> Any:
    """Jobs that could not be learned, oldest first, without their text."""
    await audit(request)
    return page.of([envelope_of(letter) for letter in await letters_of(services.inbox.queue, caller.tenant)])


@router.post("/dead-letters/replay")
async def replay_dead_letters(chosen: Replay, request: Request, services: ServicesOf, caller: CallerOf) -> Replayed:
    """Queues them again: those with these ids, or with none given all."""
    letters = await letters_of(services.inbox.queue, caller.tenant, chosen.ids)
    await audit(request)
    await replay(services.inbox.queue, letters)
    return Replayed(replayed=len(letters))


@router.get("/dead-letters/{letter_id}")
async def show_dead_letter(letter_id: Name, request: Request, services: ServicesOf, caller: CallerOf) -> OpenedLetter:
    """Why it could not be learned, with its messages."""
    letter = (await letters_of(services.inbox.queue, caller.tenant, [letter_id]))[0]
    observation = readable(letter.job)
    await audit(request, observation.owner if observation else None, "read_dead_letter")
    said = observation.utterances if observation else ()
    lines = [QueuedMessage.model_validate(each, from_attributes=True) for each in said]
    return OpenedLetter(letter=envelope_of(letter), messages=lines)


@router.delete("/dead-letters/{letter_id}")
async def discard_dead_letter(letter_id: Name, request: Request, services: ServicesOf, caller: CallerOf) -> Done:
    """Deletes it for good, so that its turns are never learned."""
    letter = (await letters_of(services.inbox.queue, caller.tenant, [letter_id]))[0]
    await audit(request)
    await services.inbox.queue.discard(letter)
    await services.inbox.queue.scrub()
    return Done()


@router.get("/audit", response_model=Page[AuditEntry])
async def read_audit_log(
    request: Request,
    services: ServicesOf,
    caller: CallerOf,
    page: Paged,
    user: Name | None = None,
    within: Name | None = None,
) -> Any:
    """Newest first. Naming a user finds their entries even after an erasure."""
    owner = Owner(user, caller.tenant, within) if user else None
    found = await asyncio.to_thread(services.memory.audit.page, caller.tenant, owner, page.limit, page.offset)
    if not page.offset:  # or each page would push the next one along
        await audit(request, owner)
    return page.part(*found)


@health.get("/health/live")
async def live() -> JsonResponse:
    """200 while the process runs."""
    return JsonResponse({"status": "ok"})


@health.get("/health/ready")
async def ready(services: ServicesOf) -> JsonResponse:
    """200 once the models are warm. A degraded gateway still serves; `faults` says what is wrong with it."""
    if not services.is_ready:
        return JsonResponse({"status": "starting"}, 503)
    faults = services.faults()
    return JsonResponse({"status": "degraded" if faults else "ok", "faults": faults})


@health.get("/metrics")
async def metrics(services: ServicesOf) -> Response:
    """In Prometheus's format. Where there are keys, it needs an admin's."""
    backlog = None
    with suppress(QueueError, TimeoutError):
        async with asyncio.timeout(BACKLOG_SECONDS):
            backlog = await services.inbox.queue.backlog()
    faults = services.faults()
    up = dict.fromkeys(PARTS, True) | {"queue": backlog is not None} | dict.fromkeys(faults, False)
    gauges = Gauges(astuple(backlog) if backlog else None, up, services.memory.cache_bytes)
    return Response(await asyncio.to_thread(exposition, gauges), media_type=CONTENT_TYPE_LATEST)
