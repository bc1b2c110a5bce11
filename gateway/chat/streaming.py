"""Passing a provider's answer on to the app as it comes, for as long as the app is there."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from typing import Any

from starlette.types import Receive, Send

from gateway.protocols.base import EventSplitter, data_of
from gateway.providers.base import ProviderAnswer
from gateway.wire import parse_leniently


async def whole_events(answer: ProviderAnswer) -> AsyncIterator[list[bytes]]:
    """Half an event is never passed on: an error must be able to follow whatever was sent."""
    splitter = EventSplitter()
    async for chunk in answer.body:
        yield splitter.feed(chunk)
    if (data := data_of(splitter.rest)).strip() == b"[DONE]" or parse_leniently(data):
        yield [splitter.rest + b"\n\n"]  # whole, but for its blank line


async def send_answer(
    send: Send, answer: ProviderAnswer, ours: dict[str, str], body: bytes | AsyncIterator[bytes]
) -> None:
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

    try:
        async with asyncio.timeout(None) as deadline:
            watching = asyncio.create_task(watch())
            try:
                await work
            finally:
                watching.cancel()
    except TimeoutError:
        if not deadline.expired():
            raise
