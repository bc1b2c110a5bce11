"""One request and its reply, whoever calls the provider: identify, recall, follow the reply, learn and count."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import TypeVar

from starlette.requests import Request

from gateway.access.identity import HOW_TO_NAME_A_USER, Visit, identify
from gateway.apps.authorship import Apps
from gateway.chat.injection import Placement
from gateway.chat.overflow import Attempt
from gateway.chat.project import in_its_project
from gateway.chat.shadow import ShadowTurn
from gateway.chat.streaming import whole_events
from gateway.chat.turn import RememberedTurn, ReplayingTurn, Turn
from gateway.errors import ApiError, broken_off
from gateway.objects.tracking import ObjectTracker, tracker_for
from gateway.protocols.base import ChatProtocol, Collector, data_of, first_call
from gateway.providers.base import Call, ProviderAnswer
from gateway.runtime.services import Services
from gateway.usage.meter import model_name, tokens_in
from gateway.wire import Json, encode
from memory_core import Message
from memory_core.records import Reply, UsageKey

log = logging.getLogger(__name__)

T = TypeVar("T")

CHORE = "off; an app's chore"
LONG_REQUEST = 100_000


class ExchangeReader:
    def __init__(self, services: Services, protocol: ChatProtocol) -> None:
        self.services, self.protocol, self.apps = services, protocol, Apps(services.settings.apps.rules)

    async def read(
        self, request: Request, raw: bytes, body: Json, *, is_guarded: bool, may_instruct: bool
    ) -> "Exchange":
        """A request `is_guarded` if it goes out under the gateway's key. `may_instruct` is as for `Placement`."""
        services, protocol = self.services, self.protocol
        messages = protocol.messages(body)
        visit = identify(request, body, services.settings)
        visit = replace(visit, reads=visit.reads and protocol.recalls, writes=visit.writes and protocol.learns)
        visit = await in_its_project(services, visit, messages, request.headers)
        tracker = tracker_for(protocol)(services, visit, body, messages, is_guarded)
        await tracker.follow()
        raw = raw if tracker.body is body else encode(tracker.body)
        query = request.scope["query_string"].decode("latin-1")
        call = Call(protocol.path, tracker.body, raw, request.headers, query, continues=tracker.continues)
        is_whole = tracker.messages is messages
        return await sized(raw, lambda: Exchange(self, call, tracker, is_whole=is_whole, may_instruct=may_instruct))


class Exchange:
    """`call` is without the block. It `is_whole` if none of its conversation lay with earlier responses."""

    def __init__(
        self, reader: ExchangeReader, call: Call, tracker: ObjectTracker, *, is_whole: bool, may_instruct: bool
    ) -> None:
        self._services, self._protocol, self._tracker, self.call = reader.services, reader.protocol, tracker, call
        self._authorship = authorship = reader.apps.authorship(tracker.messages, call.headers)
        self._arrived_at = self._services.memory.now()
        self._answer: Json | None = None  # as much of it as has come, once the provider has taken the request
        visit = tracker.visit
        said = authorship.as_said(tracker.messages) if visit.reads or visit.writes else []
        is_probe = call.body.get("max_tokens") == 1  # so apps try a key, or keep a prompt cached
        self.turn = _begin_turn(self._services, visit, said, is_chore=authorship.is_chore or is_probe)
        self.turn.is_verbatim = said == tracker.messages
        in_body = said if is_whole else authorship.as_said(self._protocol.messages(call.body))
        self._placement = Placement(self._protocol, call.body, in_body, may_instruct=may_instruct)

    async def recall(self) -> Attempt | None:
        return await self.turn.recall(Attempt(self._protocol, self.call, self._placement))

    def accepted(self) -> None:
        self._answer = {}
        self.turn.accepted()

    async def answered_whole(self, answer: Json) -> None:
        self._answer = answer
        if (reply := self._protocol.reply(answer)) is not None:
            await self._answered(answer, reply, first_call(answer))

    @contextmanager
    def streaming(self, answer: ProviderAnswer) -> Iterator[AsyncIterator[bytes]]:
        collector = self._protocol.collector()
        self.accepted()
        try:
            yield self._relayed(answer, collector)
        finally:
            self._answer = collector.answer
            self._keep_prompt(collector.answer, collector.reply, collector.call)  # if the app has hung up
            if collector.answer and not collector.has_reply:  # the provider may have stored it all the same
                self._services.see_through(self._tracker.leave(collector.answer, "", self.turn))

    def end(self) -> None:
        """However the request has ended."""
        if self._answer is None and self._protocol.learns:
            self.turn.failed("no answer")
        self.turn.end()
        if self._answer is not None and self._protocol.learns:
            visit, at = self._tracker.visit, self._arrived_at
            asked, answered = model_name(self.call.body.get("model")), model_name(self._answer.get("model"))
            rollout, is_held_out = visit.policy.rollout if visit.owner else 100, visit.policy.holds_out(visit.owner)
            key = UsageKey(visit.tenant, visit.owner, at.date(), rollout, is_held_out, asked, answered)
            counts = {"requests": 1, "tokens_added": self.turn.tokens_added} | tokens_in(self._answer)
            self._services.meter.add(key, at, counts)

    async def _answered(self, answer: Json, text: str, call: str) -> None:
        self._keep_prompt(answer, text, call)
        text = self._authorship.answer_in(text, bool(call))
        await self.turn.answered(text)
        await self._tracker.leave(answer, text, self.turn)

    def _keep_prompt(self, answer: Json, text: str, call: str) -> None:
        text = self._authorship.answer_in(text, bool(call))
        self.turn.keep_prompt(Reply(text, call, self._protocol.continued_as(self.call.body, answer)))

    async def _relayed(self, answer: ProviderAnswer, collector: Collector) -> AsyncIterator[bytes]:
        """The provider's events as they come. Only the one that ends the reply waits, until the turn is durable."""
        failure, is_wanted_early = broken_off(), bool(self.call.body.get("background"))
        try:
            async for events in whole_events(answer):
                start = 0
                for position, event in enumerate(events):
                    if _finishes_reply(collector, event):
                        yield b"".join(events[start:position])
                        start = position
                        await self._answered(collector.answer, collector.reply, collector.call)
                    elif is_wanted_early and collector.answer:  # the app may cancel it as soon as it has the id
                        is_wanted_early = False
                        await self._tracker.leave(collector.answer, "", self.turn)
                yield b"".join(events[start:])
        except ApiError as error:
            failure = error
        if not collector.has_reply:
            self._keep_prompt(collector.answer, collector.reply, collector.call)
            await self.turn.answered("")  # the question, too, is durable before the stream ends
        if not collector.is_complete and not collector.has_failed:
            yield self._protocol.error_event(failure, collector)


async def sized(raw: bytes, work: Callable[[], T]) -> T:
    """Reading a long request must not hold up the others, and a short one is not worth a thread."""
    return await asyncio.to_thread(work) if len(raw) > LONG_REQUEST else work()


def _finishes_reply(collector: Collector, event: bytes) -> bool:
    had_reply = collector.has_reply
    collector.read(data_of(event))
    return collector.has_reply and not had_reply


def _begin_turn(services: Services, visit: Visit, said: list[Message], *, is_chore: bool) -> Turn:
    if not visit.reads and not visit.writes:
        return Turn("off")
    if visit.owner is None:
        _say_how_to_name_a_user()
        return Turn(f"no user; {HOW_TO_NAME_A_USER}")
    is_in_shadow = visit.reads and visit.policy.holds_out(visit.owner)
    if not is_chore:
        return (ShadowTurn if is_in_shadow else RememberedTurn)(services, visit, visit.owner, said)
    if visit.reads and not is_in_shadow and any(message.role in ("assistant", "tool") for message in said):
        return ReplayingTurn(services, visit, visit.owner, said, CHORE)
    return Turn(CHORE)


@cache
def _say_how_to_name_a_user() -> None:
    log.warning("a request named no user, and was relayed without memory; %s", HOW_TO_NAME_A_USER)
