"""What Prometheus is told. Every label has a few fixed values: none is a user, a key or a model's name."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import PROCESS_COLLECTOR, REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.context_managers import Timer
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from gateway.runtime.supervisor import SHARED_METRICS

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
