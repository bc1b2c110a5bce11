"""A queue on a server, with the embedded one beneath it to hold turns while the server is down."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from gateway.queue.contract import DeadLetter, Job, Lease, Outcome, Queue, QueueError

log = logging.getLogger(__name__)

T = TypeVar("T")

RETRY_SECONDS = 0.25  # between tries at a server that has failed; requests do not wait for it meanwhile
FORWARDED_AT_ONCE = 50
FORWARD_LEASE_SECONDS = 10


class SpillingQueue:
    def __init__(self, server: Queue, spill: Queue) -> None:
        self._server = server
        self._spill = spill
        self.fault: str | None = None
        self._forwarder = asyncio.create_task(self._forward_forever())

    async def put(self, jobs: Sequence[Job]) -> None:
        # Once a lane has spilt, its later jobs go the same way, or they would overtake.
        if self.fault is None and not await self._has_spilt({job.lane for job in jobs}):
            with suppress(QueueError):
                return await self._on_server(lambda: self._server.put(jobs))
        return await self._spill.put(jobs)

    async def waiting(self, lane: str) -> dict[str, str]:
        # Jobs move from the spill to the server, so in this order none can be missed.
        return await self._spill.waiting(lane) | await self._on_server(lambda: self._server.waiting(lane))

    async def lease(self, limit: int, seconds: float) -> Lease | None:
        return await self._on_server(lambda: self._server.lease(limit, seconds))

    async def renew(self, lease: Lease, seconds: float) -> None:
        await self._server.renew(lease, seconds)

    async def settle(self, lease: Lease, outcome: Outcome) -> None:
        await self._server.settle(lease, outcome)

    async def purge(self, prefix: str, concerns: Callable[[Job], bool]) -> None:
        await self._spill.purge(prefix, concerns)
        await self._server.purge(prefix, concerns)

    async def scrub(self) -> None:
        await self._spill.scrub()

    async def dead_letters(self) -> list[DeadLetter]:
        return await self._server.dead_letters()

    async def close(self) -> None:
        self._forwarder.cancel()
        await asyncio.wait([self._forwarder])
        await self._server.close()
        await self._spill.close()

    async def _has_spilt(self, lanes: set[str]) -> bool:
        with suppress(QueueError):
            return any([await self._spill.waiting(lane) for lane in lanes])
        return False

    async def _on_server(self, call: Callable[[], Awaitable[T]], *, probing: bool = False) -> T:
        if self.fault and not probing:
            raise QueueError(self.fault)
        try:
            result = await call()
        except QueueError as error:
            if self.fault is None:
                log.warning("%s; turns wait in the embedded queue until it is back", error)
            self.fault = str(error)
            raise
        if self.fault and probing:
            log.info("Redis is back")
            self.fault = None
        return result

    async def _forward_forever(self) -> None:
        while True:
            with suppress(QueueError):
                await self._on_server(lambda: self._server.waiting(""), probing=True)
                while lease := await self._spill.lease(FORWARDED_AT_ONCE, FORWARD_LEASE_SECONDS):
                    await self._forward(lease)
            await asyncio.sleep(RETRY_SECONDS)

    async def _forward(self, lease: Lease) -> None:
        outcome = Outcome()
        try:
            await self._on_server(lambda: self._server.put(lease.jobs))
            outcome.finished = len(lease.jobs)
        finally:
            await self._spill.settle(lease, outcome)
