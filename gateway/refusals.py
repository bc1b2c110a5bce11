"""Tells whether a provider's refusal may be memory's doing."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Literal, TypeAlias

from gateway.protocols.base import ChatProtocol, object_in, string_in
from gateway.protocols.sse import EventSplitter, data_of
from gateway.providers.base import Answer, at_once
from gateway.wire import Json, encode, parse_leniently

Refusal: TypeAlias = Literal["no room", "refused", "stale thinking"]

OPENING_SECONDS = 0.5  # how long a stream's opening events wait to see whether a refusal follows them

_TOO_LONG = re.compile(
    rb"context[ _](?:length|window|size|limit)|(?:prompt|input) is too long|maximum (?:prompt|model) length"
    rb"|too many (?:input )?tokens|exceeds the maximum number of tokens|reduce the length of",
    re.IGNORECASE,
)
_STALE_THINKING = re.compile(rb"bound to a different conversation|block_binding|thinking-binding-controls")
_OF_THE_PROMPT = ("messages", "input", "instructions", "system", "prompt", "thinking")


async def examined(protocol: ChatProtocol, answer: Answer, cleanup: AsyncExitStack) -> tuple[Answer, Refusal | None]:
    """The answer, as good as unread, and what kind of refusal it is if memory may have caused it."""
    if answer.is_success:
        return (
            await _opened(protocol, answer, cleanup) if answer.is_stream and protocol.opening_events else (answer, None)
        )
    content = await answer.read()
    return replace(answer, body=at_once(content)), _refusal(answer.status, content)


def _refusal(status: int, content: bytes) -> Refusal | None:
    if status == 400 and _STALE_THINKING.search(content):
        return "stale thinking"
    if status == 413 or (status != 429 and _TOO_LONG.search(content)):
        return "no room"
    blamed = string_in(object_in(parse_leniently(content).get("error")).get("param"))
    return "refused" if status in (400, 422) and (not blamed or blamed.startswith(_OF_THE_PROMPT)) else None


async def _opened(protocol: ChatProtocol, answer: Answer, cleanup: AsyncExitStack) -> tuple[Answer, Refusal | None]:
    """OpenAI accepts a streamed response, and only then finds it too long."""
    splitter, seen, deadline = EventSplitter(), b"", asyncio.get_running_loop().time() + OPENING_SECONDS
    event: Json | None = None
    while True:
        coming = asyncio.ensure_future(anext(answer.body, b""))
        cleanup.push_async_callback(_abandon, coming)
        if event is None:
            await asyncio.wait([coming], timeout=deadline - asyncio.get_running_loop().time())
        if event is not None or not coming.done() or coming.exception() or not coming.result():
            failed = event and event.get("type") in ("error", "response.failed") and _TOO_LONG.search(_error_of(event))
            return replace(answer, body=_rejoined(seen, coming, answer.body)), "no room" if failed else None
        seen += coming.result()
        events = (parse_leniently(data_of(whole)) for whole in splitter.feed(coming.result()))
        event = next((one for one in events if one and one.get("type") not in protocol.opening_events), None)


def _error_of(event: Json) -> bytes:
    response = event.get("response")
    return encode(response.get("error") if isinstance(response, dict) else event)


async def _rejoined(seen: bytes, coming: asyncio.Future[bytes], rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield seen
    yield await coming
    async for chunk in rest:
        yield chunk


async def _abandon(task: asyncio.Future[bytes]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
