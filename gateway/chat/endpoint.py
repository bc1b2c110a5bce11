"""The one request path: identify, recall, inject, call the provider, relay its reply, learn."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from gateway.access.gate import DEPLOYMENT
from gateway.access.identity import identify
from gateway.apps.authorship import Apps, Authorship
from gateway.chat.injection import Placement
from gateway.chat.overflow import Attempt, examined
from gateway.chat.project import in_its_project
from gateway.chat.streaming import send_answer, until_hang_up, whole_events
from gateway.chat.turn import Turn, begin_turn
from gateway.errors import ApiError, broken_off
from gateway.objects.tracking import ObjectTracker, tracker_for
from gateway.protocols.base import ChatProtocol, Collector, data_of, first_call, require
from gateway.providers.base import JSON, Call, Provider, ProviderAnswer
from gateway.runtime import metrics
from gateway.runtime.services import Services
from gateway.wire import Json, encode, error_response, parse_leniently, parse_object, read_body
from memory_core.records import Reply

T = TypeVar("T")

LONG_REQUEST = 100_000


@dataclass(frozen=True, slots=True)
class _Exchange:
    """One request on its way. `call` is without the block."""

    protocol: ChatProtocol
    provider: Provider
    call: Call
    turn: Turn
    tracker: ObjectTracker
    authorship: Authorship
    placement: Placement

    async def answered(self, answer: Json, text: str, call: str) -> None:
        self.keep_prompt(answer, text, call)
        text = self.authorship.answer_in(text, bool(call))
        await self.turn.answered(text)
        await self.tracker.leave(answer, text, self.turn)

    def keep_prompt(self, answer: Json, text: str, call: str) -> None:
        text = self.authorship.answer_in(text, bool(call))
        self.turn.keep_prompt(Reply(text, call, self.protocol.continued_as(self.call.body, answer)))


class Proxy:
    """A plain ASGI endpoint, since it must choose when each byte leaves."""

    def __init__(self, services: Services, protocol: ChatProtocol) -> None:
        self._services = services
        self._protocol = protocol
        self._apps = Apps(services.settings.apps.rules)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = None
        try:
            exchange = await self._read(Request(scope, receive))
            await until_hang_up(receive, self._serve(exchange, send))
        except ApiError as error:
            error.headers |= exchange.turn.headers if exchange else {}
            await error_response(error, self._protocol.error_body(error))(scope, receive, send)

    async def _read(self, request: Request) -> _Exchange:
        services, protocol = self._services, self._protocol
        raw = await read_body(request, services.settings.max_body_mb)
        body = parse_object(raw)
        if (deployment := request.scope.get(DEPLOYMENT)) and body.get("model") != deployment:
            raw = encode(body := body | {"model": deployment})
        require(isinstance(body.get("model"), str) and body["model"], "model", "a model's name")
        require(isinstance(body.get("stream"), bool | None), "stream", "true or false")
        messages = protocol.messages(body)
        visit = identify(request, body, services.settings)
        visit = replace(visit, reads=visit.reads and protocol.recalls, writes=visit.writes and protocol.learns)
        provider = services.providers.serving(body["model"], request.headers)
        visit = await in_its_project(services, visit, messages, request.headers)
        tracker = tracker_for(protocol)(services, visit, body, messages, is_guarded=not provider.uses_apps_key)
        await tracker.follow()
        raw = raw if tracker.body is body else encode(tracker.body)
        query = request.scope["query_string"].decode("latin-1")
        call = Call(protocol.path, tracker.body, raw, request.headers, query, continues=tracker.continues)
        return await _sized(raw, lambda: self._begin(provider, call, tracker, is_whole=tracker.messages is messages))

    def _begin(self, provider: Provider, call: Call, tracker: ObjectTracker, *, is_whole: bool) -> _Exchange:
        """`is_whole` if the request brought all of its conversation, and none lay with earlier responses."""
        protocol, visit = self._protocol, tracker.visit
        authorship = self._apps.authorship(tracker.messages, call.headers)
        said = authorship.as_said(tracker.messages) if visit.reads or visit.writes else []
        turn = begin_turn(self._services, visit, said, is_chore=authorship.is_chore)
        turn.is_verbatim = said == tracker.messages
        in_body = said if is_whole else authorship.as_said(protocol.messages(call.body))
        return _Exchange(protocol, provider, call, turn, tracker, authorship, Placement(protocol, call.body, in_body))

    async def _serve(self, exchange: _Exchange, send: Send) -> None:
        turn, protocol = exchange.turn, self._protocol
        try:
            attempt = await turn.recall(Attempt(protocol, exchange.call, exchange.placement))
            began = time.perf_counter()
            async with self._open(exchange, attempt) as answer:
                metrics.STAGE_SECONDS.labels("provider").observe(time.perf_counter() - began)
                if answer.is_success and answer.is_stream:
                    await self._stream(exchange, answer, send)
                    return
                content = await _read_whole(turn, answer)
            if not answer.is_success:
                answer, content = _in_our_shape(protocol, answer, content)
            elif protocol.learns and (reply := protocol.reply(parsed := parse_leniently(content))) is not None:
                await exchange.answered(parsed, reply, first_call(parsed))
            await send_answer(send, answer, turn.headers, content)
        finally:
            turn.end()

    @asynccontextmanager
    async def _open(self, exchange: _Exchange, attempt: Attempt | None) -> AsyncIterator[ProviderAnswer]:
        """Calls the provider; and again, for as long as its refusal may be memory's doing."""
        if attempt is None:
            async with exchange.provider.open(exchange.call) as answer:
                yield answer
        while attempt is not None:
            call = await _sized(exchange.call.raw, attempt.call)
            async with exchange.provider.open(call) as answer, AsyncExitStack() as cleanup:
                if attempt.is_altered or not answer.is_success:
                    answer, refusal = await examined(self._protocol, answer, cleanup)
                    if refusal and (another := attempt.after(refusal)):
                        attempt = another
                        continue
                if answer.is_success:
                    exchange.turn.taken_as(attempt)
                yield answer
                return

    async def _stream(self, exchange: _Exchange, answer: ProviderAnswer, send: Send) -> None:
        collector = self._protocol.collector()
        exchange.turn.accepted()
        try:
            await send_answer(send, answer, exchange.turn.headers, self._relayed(exchange, answer, collector))
        finally:
            exchange.keep_prompt(collector.answer, collector.reply, collector.call)  # if the app has hung up
            if collector.answer and not collector.has_reply:  # the provider may have stored it all the same
                self._services.see_through(exchange.tracker.leave(collector.answer, "", exchange.turn))

    async def _relayed(self, exchange: _Exchange, answer: ProviderAnswer, collector: Collector) -> AsyncIterator[bytes]:
        """The provider's events as they come. Only the one that ends the reply waits, until the turn is durable."""
        failure, is_wanted_early = broken_off(), bool(exchange.call.body.get("background"))
        try:
            async for events in whole_events(answer):
                start = 0
                for position, event in enumerate(events):
                    if _finishes_reply(collector, event):
                        yield b"".join(events[start:position])
                        start = position
                        await exchange.answered(collector.answer, collector.reply, collector.call)
                    elif is_wanted_early and collector.answer:  # the app may cancel it as soon as it has the id
                        is_wanted_early = False
                        await exchange.tracker.leave(collector.answer, "", exchange.turn)
                yield b"".join(events[start:])
        except ApiError as error:
            failure = error
        if not collector.has_reply:
            exchange.keep_prompt(collector.answer, collector.reply, collector.call)
            await exchange.turn.answered("")  # the question, too, is durable before the stream ends
        if not collector.is_complete and not collector.has_failed:
            yield self._protocol.error_event(failure, collector)


async def _sized(raw: bytes, work: Callable[[], T]) -> T:
    """Reading a long request must not hold up the others, and a short one is not worth a thread."""
    return await asyncio.to_thread(work) if len(raw) > LONG_REQUEST else work()


async def _read_whole(turn: Turn, answer: ProviderAnswer) -> bytes:
    try:
        return await answer.read()
    except BaseException:
        if answer.is_success:
            turn.accepted()  # so its question is kept, as if Stop had been pressed
        raise


def _finishes_reply(collector: Collector, event: bytes) -> bool:
    had_reply = collector.has_reply
    collector.read(data_of(event))
    return collector.has_reply and not had_reply


def _in_our_shape(protocol: ChatProtocol, answer: ProviderAnswer, content: bytes) -> tuple[ProviderAnswer, bytes]:
    if (reshaped := protocol.refusal(answer.status, content)) is content:
        return answer, content
    headers = [header for header in answer.headers if header[0].lower() != "content-type"]
    return replace(answer, headers=[*headers, ("content-type", JSON)]), reshaped
