"""A request of a user whom the roll-out has not reached: it is learned, and its block is only logged."""

import asyncio
import logging
from dataclasses import replace
from functools import partial

from gateway.access.identity import Visit
from gateway.chat.overflow import Attempt
from gateway.chat.turn import RememberedTurn
from gateway.queue.inbox import as_jobs
from gateway.runtime.logs import cause_of
from gateway.runtime.services import Services
from memory_core import Message, Owner
from memory_core.records import Draft, Observation, UsageKey, estimated_tokens

log = logging.getLogger(__name__)


class ShadowTurn(RememberedTurn):
    """A turn that only writes, beside a recall for which neither the request nor the reply waits.

    It has no prompt, so nothing of it can be replayed, and its reply cites no memory.
    """

    def __init__(self, services: Services, visit: Visit, owner: Owner, messages: list[Message]) -> None:
        super().__init__(services, replace(visit, reads=False), owner, messages)
        self.headers["x-memory-status"] = "shadow"
        self._unsent: Draft | None = None
        self._consulting: asyncio.Task[None] | None = None

    async def recall(self, bare: Attempt) -> None:
        await super().recall(bare)
        if bare.protocol.learns and self.headers["x-memory-status"] != "paused; all":
            self.headers["x-memory-recall-id"] = self._blank.id  # so that the app can rate both groups' replies alike
            self._consulting = self._services.see_through(self._consult())

    async def _consult(self) -> None:
        services, owner = self._services, self._owner
        try:
            async with asyncio.timeout(services.settings.recall_deadline_ms / 1000):
                await services.warm.wait()
                await services.catch_up(owner, self._held)
                consult = partial(services.memory.consult, owner, self._dialogue, self._visit.occasion)
                self._unsent, _ = await services.with_index(owner, consult)
        except Exception as error:  # noqa: BLE001 - the chat never depended on it
            log.warning("a recall in shadow failed, and is logged as empty: %s", cause_of(error))

    def _queue(self, reply: str | None) -> None:
        super()._queue(reply)
        if self._consulting is not None and self._queued is not None:
            logging_it = self._services.see_through(self._log(self._consulting, self._queued))
            self._services.inbox.expect(self._owner, logging_it)
            self._consulting = None

    async def _log(self, *after: asyncio.Task[None]) -> None:
        """After the turn, which may be what makes the user."""
        await asyncio.wait(after)
        services, visit, at = self._services, self._visit, self._arrived_at
        if self._unsent:
            key = UsageKey(visit.tenant, self._owner, at.date(), visit.policy.rollout, is_held_out=True)
            services.meter.add(key, at, {"tokens_withheld": estimated_tokens(self._unsent.context.block)})
        try:
            await services.inbox.put_or_hold(await as_jobs(self._as_observations))
        except Exception as error:  # noqa: BLE001 - as above
            log.warning("a recall in shadow could not be logged: %s", cause_of(error))

    def _as_observations(self) -> list[Observation]:
        entry = self._unsent.whole_entry() if self._unsent else self._blank
        # Its question's vector would serve only as evidence, which a block that nobody saw cannot give.
        marks = {"rollout": self._visit.policy.rollout, "is_shadow": True, "model": None, "vector": None}
        recall = replace(entry, id=self._blank.id, **marks)  # type: ignore[arg-type]
        return [Observation.of(self._owner, self._visit.occasion, self._arrived_at, recall=recall, reinforce=False)]
