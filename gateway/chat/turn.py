"""Memory's part in one request: recall before it, learning after it, and never in its way."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from gateway.access.identity import Visit
from gateway.chat.overflow import Attempt
from gateway.queue.contract import Job
from gateway.queue.inbox import as_jobs
from gateway.runtime import metrics
from gateway.runtime.logs import cause_of
from gateway.runtime.services import Services
from memory_core import Message, Owner
from memory_core.dialogue import Dialogue
from memory_core.model import Recall
from memory_core.records import Draft, Observation, Prompt, Reply, estimated_tokens

log = logging.getLogger(__name__)

GRACE_SECONDS = 0.2  # a reply that ends this soon is queued with its question, in one write
BRIEFING_SECONDS = 0.5  # past recall's deadline, for the rules and the profile alone
KEEP_SECONDS = 5  # the longest that a reply's end waits for a queue that is stuck
KEEP_PROMPT_SECONDS = 2  # and for the store


class Turn:
    """A request that memory has no part in."""

    def __init__(self, status: str) -> None:
        self.headers = {"x-memory-status": status, "x-memory-tokens": "0"}
        self.tokens_added = 0
        self.is_verbatim = True  # nothing that the app wrapped round the user's words was cut from its messages

    async def recall(self, bare: Attempt) -> Attempt | None:
        """The request with its blocks, if any; None if it is to be relayed as it came, whatever the answer."""
        return None

    def taken_as(self, attempt: Attempt) -> None:
        """The provider has taken the request in this form."""

    def fingerprints(self, reply: str, skipped: int) -> list[str] | None:
        """Those of the messages after the first `skipped`, and of the reply. None if the turn is not learned."""
        return None

    def accepted(self) -> None:
        """The provider has taken the request, and its reply will take a while, if it comes at all."""

    def keep_prompt(self, reply: Reply) -> None:
        """The app may go on from this reply, whether or not it came whole."""

    async def answered(self, reply: str) -> None:
        """Returns once the turn is durable, and its prompt is kept."""

    def failed(self, cause: str) -> None:
        """The provider has not taken the request."""

    def end(self) -> None:
        """However the request has ended."""


class ReplayingTurn(Turn):
    """A request that begins as the last of its conversation did. A chore gets no more than that."""

    def __init__(self, services: Services, visit: Visit, owner: Owner, messages: list[Message], status: str) -> None:
        super().__init__(status)
        self._services = services
        self._visit = visit
        self._owner = owner
        self._dialogue = Dialogue(messages)
        self._arrived_at = services.memory.now()
        self._prompt: Prompt | None = None

    async def recall(self, bare: Attempt) -> Attempt | None:
        try:
            async with asyncio.timeout(self._services.settings.recall_deadline_ms / 1000):
                await self._process(bare)
        except TimeoutError:
            self._do_without("timeout", "it passed its deadline")
            await self._fall_back()
        except Exception as error:  # noqa: BLE001 - whatever is wrong with memory, the chat goes on
            self._do_without("error", cause_of(error))
            await self._fall_back()
        if self._prompt is None:
            return bare if self._visit.reads else None
        if self._prompt.is_stale_at_provider and (call_for_history := bare.protocol.call_for_history()):
            raise call_for_history
        return replace(bare, blocks=self._prompt.to_send(), thinking=self._prompt.thinking)

    def taken_as(self, attempt: Attempt) -> None:
        """Blocks that the provider holds from earlier requests are in the prompt too, and are billed again."""
        texts = [*(text for _, text in attempt.blocks), *(self._prompt.held() if self._prompt else ())]
        self.tokens_added = sum(map(estimated_tokens, texts))
        self.headers["x-memory-tokens"] = str(self.tokens_added)

    async def _process(self, bare: Attempt) -> None:
        """The replay needs neither the index nor a model, so it stands even if the rest of recall comes too late."""
        services = self._services
        if self._visit.reads and services.settings.apps.recalled_turns != "system":
            with metrics.timed("replay"):
                self._prompt = await asyncio.to_thread(self._replayed, bare)

    def _replayed(self, bare: Attempt) -> Prompt | None:
        layout = bare.placement.layout(bare.original.continues)
        prompt = Prompt(self._dialogue, self._visit.occasion, layout, self._arrived_at)
        return self._services.memory.replay(self._owner, prompt)

    async def _fall_back(self) -> None:
        """Does what can still be done when recall has failed."""

    def _do_without(self, what: str, cause: str) -> None:
        log.warning("a request went on without memory: %s", cause)
        self._degrade(what)

    def _degrade(self, what: str) -> None:
        if self.headers["x-memory-status"] != (status := f"degraded; {what}"):
            metrics.DEGRADED.labels(what).inc()
            self.headers["x-memory-status"] = status


class RememberedTurn(ReplayingTurn):
    def __init__(self, services: Services, visit: Visit, owner: Owner, messages: list[Message]) -> None:
        status = "read only; a temporary chat" if visit.is_temporary else "ok"
        super().__init__(services, visit, owner, messages, status)
        self._draft: Draft | None = None
        self._is_turned_away = False  # for want of room
        self._failure: str | None = None
        self._grace: asyncio.TimerHandle | None = None
        self._made: asyncio.Task[list[Job]] | None = None
        self._queued: asyncio.Task[None] | None = None
        self._kept: asyncio.Task[None] | None = None

    async def recall(self, bare: Attempt) -> Attempt | None:
        attempt = await super().recall(bare)
        if attempt and self._draft:
            if (block := self._draft.context.block) and (place := attempt.placement.in_system_prompt()):
                attempt = replace(attempt, blocks=[(place, block)])
            metrics.BLOCK_CHARACTERS.observe(sum(len(text) for _, text in attempt.blocks))
        return attempt

    def taken_as(self, attempt: Attempt) -> None:
        if attempt.withdrawn:
            self._draft, self._prompt = None, self._prompt and self._prompt.without_blocks()
            self.headers.pop("x-memory-recall-id", None)
            self._do_without(attempt.withdrawn, "the provider took it only without its blocks")
        self._prompt = self._prompt and replace(self._prompt, thinking=attempt.thinking)
        super().taken_as(attempt)

    def fingerprints(self, reply: str, skipped: int) -> list[str] | None:
        if not self._visit.writes:
            return None
        dialogue = self._dialogue.answered(reply) if reply.strip() else self._dialogue
        return [dialogue.fingerprint(position) for position in dialogue.spoken if position >= skipped]

    def accepted(self) -> None:
        self._grace = asyncio.get_running_loop().call_later(GRACE_SECONDS, self._queue, None)

    def keep_prompt(self, reply: Reply) -> None:
        if self._prompt and self._kept is None:
            self._kept = self._services.see_through(self._store_prompt(self._prompt, reply))

    async def answered(self, reply: str) -> None:
        if self._queued is None or (self._visit.writes and reply.strip()):
            self._queue(reply)
        if self._made is not None and self._queued is not None:
            await asyncio.wait([self._made])  # however long the text, since that is no sign of a stuck queue
            if not self._queued.done() and not (await asyncio.wait([self._queued], timeout=KEEP_SECONDS))[0]:
                self._degrade("not durable")
        if self._kept is not None and not self._kept.done():
            await asyncio.wait([self._kept], timeout=KEEP_PROMPT_SECONDS)

    def failed(self, cause: str) -> None:
        """Its recall is logged, and nothing of it is learned."""
        if (self._draft or self._failure) and self._queued is None:
            self._visit, self._failure, self._is_turned_away = replace(self._visit, writes=False), cause, False
            self._queue(None)

    def end(self) -> None:
        if self._grace is not None:
            self._queue(None)

    async def _process(self, bare: Attempt) -> None:
        await super()._process(bare)
        services, visit, is_caught_up = self._services, self._visit, True
        if self._recalls_anew:
            await services.warm.wait()
            with metrics.timed("queue_wait"):
                is_caught_up = await services.catch_up(self._owner, self._held)
            consult = partial(services.memory.consult, self._owner, self._dialogue, visit.occasion, self._prompt)
            consulting = services.with_index(self._owner, consult)
        else:
            consulting = asyncio.to_thread(services.memory.without_recall, self._owner, self._prompt)
        with metrics.timed("recall"):
            draft, allowance = await consulting
        if draft is not None:
            self._take(draft)
            if services.memory.is_by_keyword_only:
                self._degrade("keywords only")
            elif not is_caught_up:
                self._degrade("still learning")
        # Where the store could not be asked, the turn is queued, and the worker applies the same rules.
        if allowance.pause != "none":
            self._visit = replace(visit, writes=False)
            self.headers["x-memory-status"] = f"paused; {allowance.pause}"
        elif visit.writes and services.memory.is_full(allowance):
            self._visit, self._is_turned_away = replace(visit, writes=False), True
            self._degrade("storage full")

    async def _fall_back(self) -> None:
        is_replayed = self._prompt is not None or self._services.settings.apps.recalled_turns == "system"
        if self._recalls_anew and is_replayed:
            brief = partial(self._services.memory.brief, self._owner, self._visit.occasion, self._prompt)
            with suppress(Exception):  # the status and the log already say that memory has failed
                if draft := await asyncio.wait_for(asyncio.to_thread(brief), BRIEFING_SECONDS):
                    self._take(draft)

    def _do_without(self, what: str, cause: str) -> None:
        """The recall log lists the request all the same, with whatever it was still given."""
        super()._do_without(what, cause)
        if self._recalls_anew:
            self._failure = self.headers["x-memory-status"]
            self._prompt = self._prompt and replace(self._prompt, recall_id=self._blank.id)

    @cached_property
    def _blank(self) -> Recall:
        occasion = self._visit.occasion
        return Recall(at=self._arrived_at, conversation_id=occasion.conversation_id, **occasion.viewer._asdict())

    @property
    def _recalls_anew(self) -> bool:
        return self._visit.reads and not (self._prompt and self._prompt.is_sequel)

    def _take(self, draft: Draft) -> None:
        self._draft, self._prompt = draft, draft.prompt
        self.headers["x-memory-recall-id"] = draft.context.recall.id

    async def _store_prompt(self, prompt: Prompt, reply: Reply) -> None:
        """Not by way of the queue: the next step of a tool loop comes at once, and perhaps to another node."""
        try:
            await asyncio.to_thread(self._services.memory.keep, self._owner, prompt, reply, create=self._visit.writes)
        except Exception as error:  # noqa: BLE001 - the next request then misses the provider's cache, and no more
            log.warning("a request's blocks could not be kept for the next: %s", cause_of(error))

    async def _held(self) -> set[str] | None:
        if self._dialogue.in_tool_loop:
            return None  # it needs the recall log of its first step, which its history does not hold
        return set(await asyncio.to_thread(self._dialogue.anchors, len(self._dialogue.messages)))

    def _queue(self, reply: str | None) -> None:
        if self._grace is not None:
            self._grace.cancel()
            self._grace = None
        observations = partial(self._observations, reply, self._queued is not None)
        self._made = asyncio.create_task(as_jobs(observations))
        self._queued = self._services.see_through(self._put(self._made, after=self._queued))
        self._services.inbox.expect(self._owner, self._queued)

    def _observations(self, reply: str | None, is_sequel: bool) -> Iterator[Observation]:
        visit, recall = self._visit, self._draft.whole_entry() if self._draft else None
        if self._failure and (asked := self._dialogue.asked):
            recall = replace(recall or self._blank, request=self._dialogue.fingerprint(asked[-1]))
        if recall and visit.policy.rollout < 100:
            recall = replace(recall, rollout=visit.policy.rollout)
        if recall and (visit.is_temporary or self._failure):  # much of a question can be told from its vector
            recall = replace(recall, model=None, vector=None, failure=self._failure)
        fields = {"recall": recall, "reinforce": visit.writes, "is_sequel": is_sequel}
        fields["may_branch"] = visit.occasion.conversation_id is not None
        observation = Observation.of(self._owner, visit.occasion, self._arrived_at, **fields)
        if visit.writes:
            observation = observation.with_turn(self._dialogue, reply)
        if visit.writes or recall:
            for kept in self._services.memory.screened(visit.policy, [observation], self._dialogue):
                yield from kept.in_parts()

    async def _put(self, made: asyncio.Task[list[Job]], after: asyncio.Task[None] | None) -> None:
        if after is not None:
            await after
        if self._is_turned_away:
            _count_as_lost("storage full", "its user is at a storage limit")
        try:
            with metrics.timed("enqueue"):
                if not await self._services.inbox.put_or_hold(await made):
                    self._degrade("not durable")
            if self.headers["x-memory-status"] == "ok":  # or else there is no time to spare for it
                self._services.prepare_later(self._owner, self._visit.occasion.viewer)
        except Exception as error:  # noqa: BLE001 - as above
            if self._visit.writes:
                _count_as_lost("queue", cause_of(error))
                self._degrade("not learned")


def _count_as_lost(reason: str, cause: str) -> None:
    metrics.TURNS_LOST.labels(reason).inc()
    log.error("a turn could not be queued, and is not remembered: %s", cause)
