"""Takes lanes from the queue and runs `observe()` on their turns."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate

from gateway.errors import QueueError
from gateway.queue.contract import Job, Lease, Outcome
from gateway.queue.inbox import Inbox, wait_briefly
from gateway.runtime import metrics
from gateway.runtime.logs import cause_of
from memory_core import StoreError
from memory_core.records import Observation

log = logging.getLogger(__name__)

LANES_AT_ONCE = 3  # so that neither a long message nor a wait for the parser stops everybody's learning
JOBS_AT_ONCE = 16
BYTES_AT_ONCE = 64_000
LEASE_SECONDS = 9.0
POLL_SECONDS = 0.05
MAX_FAILURES = 5
MAX_LOST_WORKERS = 10  # a turn that kills the process must not do so for ever
FIRST_RETRY_SECONDS = 0.1
STORE_RETRY_SECONDS = 1.0
SCRUB_AFTER_SECONDS = 1.0
QUIET_SECONDS = 10  # between lines about one outage, which holds up every lane


class Worker:
    def __init__(self, inbox: Inbox, learn: Callable[[Sequence[Observation]], object]) -> None:
        self._inbox = inbox
        self._queue = inbox.queue
        self._learn = learn
        self._stopping = False
        self._quiet_until = 0.0
        self._scrub_at: float | None = None

    async def run(self) -> None:
        await asyncio.gather(*(self._work(is_first=number == 0) for number in range(LANES_AT_ONCE)))

    def stop(self) -> None:
        """`run` returns once the jobs in hand are settled. The others keep until the next start."""
        self._stopping = True
        self._inbox.arrived.fire()

    async def _work(self, is_first: bool) -> None:
        while not self._stopping:
            arrived = self._inbox.arrived.next()
            try:
                if lease := await self._queue.lease(JOBS_AT_ONCE, LEASE_SECONDS):
                    await self._serve(lease)
                    continue
                await self._scrub_when_idle()
            except QueueError as error:
                log.debug("the worker is waiting for the queue: %s", error)
            await wait_briefly(arrived, POLL_SECONDS if is_first else 10 * POLL_SECONDS)

    async def _serve(self, lease: Lease) -> None:
        learning = asyncio.ensure_future(asyncio.to_thread(self._attempt, lease))
        while not (await asyncio.wait([learning], timeout=LEASE_SECONDS / 3))[0]:
            with suppress(QueueError):
                await self._queue.renew(lease, LEASE_SECONDS)
        outcome = learning.result()
        await self._queue.settle(lease, outcome)
        metrics.JOBS.labels("learned").inc(outcome.finished - len(outcome.dead))
        metrics.JOBS.labels("dead").inc(len(outcome.dead))
        metrics.JOBS.labels("retried").inc(bool(outcome.retry_in))
        self._inbox.settled.fire(lease.lane)
        self._scrub_at = asyncio.get_running_loop().time() + SCRUB_AFTER_SECONDS

    def _attempt(self, lease: Lease) -> Outcome:
        # After a failure jobs go singly, so that only the one at fault is blamed.
        jobs = lease.jobs[:1] if lease.failures else _within_size(lease.jobs)
        if jobs and lease.failures >= MAX_LOST_WORKERS:
            log.error("job %s has outlived too many workers, and is now a dead letter", jobs[0].id)
            return Outcome(finished=1, dead={jobs[0].id: "each worker that took it died or stalled"})
        try:
            if jobs:
                with metrics.timed("learn"):
                    self._learn([job.observation() for job in jobs])
        except StoreError as error:  # no fault of the turns', so they wait for as long as it takes
            if time.monotonic() >= self._quiet_until:
                self._quiet_until = time.monotonic() + QUIET_SECONDS
                log.warning("learning is held up: %s", error)
            return Outcome(failures=lease.failures, retry_in=STORE_RETRY_SECONDS)
        except Exception as error:
            if lease.failures + 1 < MAX_FAILURES:
                log.warning("learning failed, and will be tried again: %s", cause_of(error))
                return Outcome(failures=lease.failures + 1, retry_in=FIRST_RETRY_SECONDS * 2**lease.failures)
            log.exception("job %s failed %d times, and is now a dead letter", jobs[0].id, MAX_FAILURES)
            return Outcome(finished=1, dead={jobs[0].id: cause_of(error)})
        return Outcome(finished=len(jobs))

    async def _scrub_when_idle(self) -> None:
        """A turn that was on its way during an erasure is turned away, but has been through the queue's log."""
        if self._scrub_at is not None and asyncio.get_running_loop().time() >= self._scrub_at:
            self._scrub_at = None
            await self._queue.scrub()


def _within_size(jobs: list[Job]) -> list[Job]:
    before = accumulate((len(job.payload) for job in jobs), initial=0)
    return [job for job, size in zip(jobs, before, strict=False) if size < BYTES_AT_ONCE]
