"""A queue on a server, with another beneath it to hold turns while the server is down or full."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from typing import TypeVar

from gateway.errors import QueueError, QueueFullError
from gateway.queue.contract import Backlog, DeadLetter, Job, Lease, Outcome, Queue

log = logging.getLogger(__name__)

T = TypeVar("T")

RETRY_SECONDS = 0.25  # between tries at a server that has failed; requests do not wait for it meanwhile
FORWARDED_AT_ONCE = 50
FORWARD_LEASE_SECONDS = 10


class SpillingQueue:
    def __init__(self, server: Queue, spill: Queue, name: str = "Redis") -> None:
        self._server = server
        self._spill = spill
        self._name = name
        self._fault: str | None = None
        self._fullness: str | None = None  # unlike a fault, it keeps no worker away
        # Nearly always the spill is empty, and a chat should not pay to hear so. The forwarder finds out.
        self._may_have_spilt = True
        self._spills_begun = self._spills_ended = 0
        self._forwarder = asyncio.create_task(self._forward_forever())

    @property
    def fault(self) -> str | None:
        return self._fault or self._fullness or self._spill.fault

    async def put(self, jobs: Sequence[Job]) -> None:
        # Once a lane has spilt, its later jobs go the same way, or they would overtake.
        if self._fault is None and not await self._has_spilt({job.lane for job in jobs}):
            with suppress(QueueError):
                return await self._on_server(lambda: self._server.put(jobs))
        self._may_have_spilt = True
        self._spills_begun += 1
        try:
            return await self._spill.put(jobs)
        finally:
            self._spills_ended += 1

    async def waiting(self, lane: str, *, hurried: bool = False) -> dict[str, str]:
        # Jobs move from the spill to the server, so in this order none can be missed.
        spilt = await self._spill.waiting(lane, hurried=hurried) if self._may_have_spilt or not hurried else {}
        return spilt | await self._on_server(lambda: self._server.waiting(lane))

    async def peek(self, lane: str, ids: Collection[str]) -> list[Job]:
        spilt = await self._spill.peek(lane, ids)
        return await self._on_server(lambda: self._server.peek(lane, ids)) + spilt

    async def lease(self, limit: int, seconds: float) -> Lease | None:
        return await self._on_server(lambda: self._server.lease(limit, seconds))

    async def renew(self, lease: Lease, seconds: float) -> None:
        await self._server.renew(lease, seconds)

    async def settle(self, lease: Lease, outcome: Outcome) -> None:
        await self._server.settle(lease, outcome)

    async def purge(self, prefix: str, concerns: Callable[[Job], bool]) -> None:
        try:
            await self._spill.purge(prefix, concerns)
        finally:
            await self._server.purge(prefix, concerns)

    async def scrub(self) -> None:
        await self._spill.scrub()

    async def backlog(self) -> Backlog:
        return await self._spill.backlog() + await self._on_server(self._server.backlog)

    async def jobs(self) -> AsyncIterator[Job]:
        # Read in the order in which they move, so that none is missed; given in the order in which they came.
        spilt = [job async for job in self._spill.jobs()]
        async for job in self._server.jobs():
            yield job
        for job in spilt:
            yield job

    async def dead_letters(self) -> list[DeadLetter]:
        """The spill has some only from before there was a server, or from a backup."""
        return await self._spill.dead_letters() + await self._server.dead_letters()

    async def discard(self, letter: DeadLetter) -> None:
        await self._spill.discard(letter)
        await self._server.discard(letter)

    async def aclose(self) -> None:
        self._forwarder.cancel()
        await asyncio.wait([self._forwarder])
        await self._server.aclose()
        await self._spill.aclose()

    async def _has_spilt(self, lanes: set[str]) -> bool:
        with suppress(QueueError):
            return self._may_have_spilt and any([await self._spill.waiting(lane, hurried=True) for lane in lanes])
        return False

    async def _on_server(self, call: Callable[[], Awaitable[T]], *, probing: bool = False) -> T:
        if self._fault and not probing:
            raise QueueError(self._fault)
        try:
            result = await call()
        except QueueFullError as error:
            if self._fullness is None:
                log.warning("%s; turns wait in the embedded queue until the workers have made room", error)
            self._fullness = str(error)
            raise
        except QueueError as error:
            if self._fault is None:
                log.warning("%s; turns wait in the embedded queue until it is back", error)
            self._fault = str(error)
            raise
        if self._fault and probing:
            log.info("the queue in %s is back", self._name)
            self._fault = None
        return result

    async def _forward_forever(self) -> None:
        while True:
            with suppress(QueueError):
                await self._on_server(lambda: self._server.waiting(""), probing=True)
                await self._forward_all()
            await asyncio.sleep(RETRY_SECONDS)

    async def _forward_all(self) -> None:
        spills_ended = self._spills_ended
        is_empty = not (await self._spill.backlog()).jobs
        self._may_have_spilt = not is_empty or self._spills_begun > spills_ended
        if not self._may_have_spilt:
            self._fullness = None
        if not is_empty:
            while lease := await self._spill.lease(FORWARDED_AT_ONCE, FORWARD_LEASE_SECONDS):
                await self._forward(lease)
            await self._spill.scrub()  # an erasure on another node cannot reach this one's file

    async def _forward(self, lease: Lease) -> None:
        outcome = Outcome()
        try:
            await self._on_server(lambda: self._server.put(lease.jobs))
            outcome.finished = len(lease.jobs)
        finally:
            await self._spill.settle(lease, outcome)
