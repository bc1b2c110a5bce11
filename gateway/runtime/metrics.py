"""What Prometheus is told, and the layer round every request that gives it its id, its counts and its line in the log.

Every label has a few fixed values: none is a user, a key or a model's name.
"""

import asyncio
import logging
import os
import re
import secrets
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import PROCESS_COLLECTOR, REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.context_managers import Timer
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gateway.errors import ApiError
from gateway.runtime.logs import request_id
from gateway.runtime.supervisor import SHARED_METRICS

log = logging.getLogger("gateway.requests")

ID_HEADER = "x-gateway-request-id"  # X-Request-Id stays the provider's
UNLOGGED = ("/health/", "/metrics")

_PLAIN_ID = re.compile(rb"[\w.:-]{1,64}")
_PREFIX = re.compile(r"^(/v1/(memory|admin))?")

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)

REQUESTS = Counter("mnemogate_requests", "Requests, by route and status.", ["route", "status"])
REQUEST_SECONDS = Histogram("mnemogate_request_seconds", "Time to a response's end.", ["route"], buckets=SECONDS)
STAGE_SECONDS = Histogram("mnemogate_stage_seconds", "Time in each stage of a turn.", ["stage"], buckets=SECONDS)
BLOCK_CHARACTERS = Histogram(
    "mnemogate_block_characters", "The size of the memory block.", buckets=(0, 250, 500, 1000, 2000, 4000, 8000, 32000)
)
DEGRADED = Counter("mnemogate_degraded_requests", "Chats for which memory did less than its part.", ["reason"])
TURNS_HELD = Counter("mnemogate_turns_held", "Turns that had to wait in RAM, since no queue could be written.")
TURNS_LOST = Counter("mnemogate_turns_lost", "Answered turns that could not be kept.", ["reason"])
POLICY_CUTS = Counter("mnemogate_policy_cuts", "What a policy has kept from being stored.", ["reason"])
FAILOVERS = Counter("mnemogate_failovers", "Failures of an entry of a model that is balanced or has fallbacks.")
USAGE = Counter("mnemogate_usage", "The sums of the usage report, by the group of a roll-out.", ["sum", "group"])
JOBS = Counter("mnemogate_jobs", "Queued jobs that a worker took, by what came of them.", ["outcome"])

for _reason in (
    *("timeout", "error", "keywords only", "still learning", "no room", "refused"),
    *("not learned", "not durable", "storage full"),
):
    DEGRADED.labels(_reason)  # an alert on a rise needs the zero before it
for _reason in ("queue", "storage full", "shutdown", "redis"):
    TURNS_LOST.labels(_reason)


def timed(stage: str) -> Timer:
    return STAGE_SECONDS.labels(stage).time()


@dataclass(frozen=True)
class Gauges(Collector):
    """What is read at the moment of a scrape. `backlog` is None while the queue cannot be reached."""

    backlog: tuple[int, float, int] | None
    up: Mapping[str, bool]
    cache_bytes: int

    def collect(self) -> Iterator[Metric]:
        parts = GaugeMetricFamily("mnemogate_part_up", "Whether each part is working.", labels=["part"])
        for part, is_up in self.up.items():
            parts.add_metric([part], is_up)
        yield parts
        yield GaugeMetricFamily("mnemogate_cache_bytes", "The answering process's cached indexes.", self.cache_bytes)
        if self.backlog:
            jobs, lag_seconds, dead_letters = self.backlog
            yield GaugeMetricFamily("mnemogate_queue_jobs", "Jobs waiting to be learned.", jobs)
            yield GaugeMetricFamily("mnemogate_queue_lag_seconds", "The age of the oldest.", lag_seconds)
            yield GaugeMetricFamily("mnemogate_dead_letters", "Jobs that were set aside.", dead_letters)


def exposition(gauges: Gauges) -> bytes:
    counts: list[Collector] = [REGISTRY]
    if os.environ.get(SHARED_METRICS):
        counts = [MultiProcessCollector(CollectorRegistry()), PROCESS_COLLECTOR]  # type: ignore[no-untyped-call]
    return b"".join(map(generate_latest, (*counts, gauges)))


class ClientStalledError(Exception):
    """The client has stopped reading, and would hold the provider's connection for ever."""


class RequestMonitor:
    """`patience` is how long a client may stall."""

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
        REQUESTS.labels(route, self.status).inc()
        REQUEST_SECONDS.labels(route).observe(seconds)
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
