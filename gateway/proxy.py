"""The one request path: identify, recall, inject, call the provider, relay its reply, learn."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import suppress
from typing import Any

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from gateway.access.identity import identify
from gateway.errors import ApiError
from gateway.protocols.base import ChatProtocol, Collector, require
from gateway.protocols.sse import EventSplitter, data_of
from gateway.providers.base import Answer, Call, Provider, broken_off
from gateway.services import Services
from gateway.turn import Turn, begin_turn
from gateway.wire import Json, encode, error_response, parse_leniently, parse_object, read_body


class Proxy:
    """A plain ASGI endpoint, since it must choose when each byte leaves."""

    def __init__(self, services: Services, protocol: ChatProtocol) -> None:
        self._services = services
        self._protocol = protocol

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, settings, turn = Request(scope, receive), self._services.settings, None
        try:
            raw = await read_body(request, settings.max_body_mb)
            body = parse_object(raw)
            require(isinstance(body.get("model"), str) and body["model"], "model", "a model's name")
            require(isinstance(body.get("stream"), bool | None), "stream", "true or false")
            messages = self._protocol.messages(body)
            visit = identify(request, body, settings)
            provider = self._services.providers.serving(body["model"])
            turn = begin_turn(self._services, visit, messages)
            await until_hang_up(receive, self._serve(request, body, raw, provider, turn, send))
        except ApiError as error:
            error.headers |= turn.headers if turn else {}
            await error_response(error, self._protocol.error_body(error))(scope, receive, send)

    async def _serve(
        self, request: Request, body: Json, raw: bytes, provider: Provider, turn: Turn, send: Send
    ) -> None:
        if block := await turn.recall():
            body = self._protocol.inject(body, block)
            raw = encode(body)
        call = Call(self._protocol.path, body, raw, request.headers, request.scope["query_string"].decode("latin-1"))
        try:
            async with provider.open(call) as answer:
                if answer.is_success and answer.is_stream:
                    turn.accepted()
                    await send_answer(send, answer, turn.headers, self._relayed(answer, turn))
                    return
                content = await answer.read()
            if answer.is_success and (reply := self._protocol.reply(parse_leniently(content))) is not None:
                await turn.answered(reply)
            await send_answer(send, answer, turn.headers, content)
        finally:
            turn.end()

    async def _relayed(self, answer: Answer, turn: Turn) -> AsyncIterator[bytes]:
        """The provider's events as they come. Only the one that ends the reply waits, until the turn is durable."""
        collector, failure = self._protocol.collector(), broken_off()
        try:
            async for events in _whole_events(answer):
                start = 0
                for position, event in enumerate(events):
                    if _finishes_reply(collector, event):
                        yield b"".join(events[:position])
                        start = position
                        await turn.answered(collector.reply)
                yield b"".join(events[start:])
        except ApiError as error:
            failure = error
        if not collector.is_complete and not collector.has_failed:
            yield self._protocol.error_event(failure)


def _finishes_reply(collector: Collector, event: bytes) -> bool:
    had_reply = collector.has_reply
    collector.read(data_of(event))
    return collector.has_reply and not had_reply


async def _whole_events(answer: Answer) -> AsyncIterator[list[bytes]]:
    """Half an event is never passed on: an error must be able to follow whatever was sent."""
    splitter = EventSplitter()
    async for chunk in answer.body:
        yield splitter.feed(chunk)
    if (data := data_of(splitter.rest)).strip() == b"[DONE]" or parse_leniently(data):
        yield [splitter.rest + b"\n\n"]  # whole, but for its blank line


async def send_answer(send: Send, answer: Answer, ours: dict[str, str], body: bytes | AsyncIterator[bytes]) -> None:
    framing = {"content-length": str(len(body))} if isinstance(body, bytes) else {"x-accel-buffering": "no"}
    headers = [
        (name.encode("latin-1"), value.encode("latin-1"))
        for name, value in (*answer.headers, *(ours | framing).items())
    ]
    await send({"type": "http.response.start", "status": answer.status, "headers": headers})
    if not isinstance(body, bytes):
        async for chunk in body:
            if chunk:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
    await send({"type": "http.response.body", "body": body if isinstance(body, bytes) else b""})


async def until_hang_up(receive: Receive, work: Coroutine[Any, Any, None]) -> None:
    """Cancels the work, and with it the provider's, as soon as the client has gone."""

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        deadline.reschedule(0)

    with suppress(TimeoutError):
        async with asyncio.timeout(None) as deadline:
            watching = asyncio.create_task(watch())
            try:
                await work
            finally:
                watching.cancel()
