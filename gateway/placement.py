"""Where in a request the block goes, and what to do when the model has no room for it."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack
from dataclasses import replace

from gateway.protocols.base import ChatProtocol
from gateway.protocols.sse import EventSplitter, data_of
from gateway.providers.base import Answer, at_once
from gateway.wire import Json, encode, parse_leniently
from memory_core import Context

OPENING_SECONDS = 0.5  # how long a stream's opening events wait to see whether a refusal follows them

_TOO_LONG = re.compile(
    rb"context[ _](?:length|window|size|limit)|(?:prompt|input) is too long|maximum (?:prompt|model) length"
    rb"|too many (?:input )?tokens|exceeds the maximum number of tokens|reduce the length of",
    re.IGNORECASE,
)


def with_recalled_turns_last(
    protocol: ChatProtocol, body: Json, context: Context, own_words: Callable[[str], str]
) -> Json:
    """All that comes before the user's latest message is then as it was in the last request, and stays cached."""
    stable, recalled = context.stable, context.recalled
    late = protocol.inject_late(body, recalled, own_words) if recalled else body
    if late is None:
        return protocol.inject(body, context.block)
    return protocol.inject(late, stable) if stable else late


async def unless_overflowed(protocol: ChatProtocol, answer: Answer, cleanup: AsyncExitStack) -> Answer | None:
    """The answer, as good as unread; or None if it says that the request is too long for the model."""
    if answer.is_success:
        return await _opened(protocol, answer, cleanup) if answer.is_stream and protocol.opening_events else answer
    content = await answer.read()
    return None if answer.status != 429 and _TOO_LONG.search(content) else replace(answer, body=at_once(content))


async def _opened(protocol: ChatProtocol, answer: Answer, cleanup: AsyncExitStack) -> Answer | None:
    """OpenAI accepts a streamed response, and only then finds it too long."""
    splitter, seen, deadline = EventSplitter(), b"", asyncio.get_running_loop().time() + OPENING_SECONDS
    event: Json | None = None
    while True:
        coming = asyncio.ensure_future(anext(answer.body, b""))
        cleanup.push_async_callback(_abandon, coming)
        if event is None:
            await asyncio.wait([coming], timeout=deadline - asyncio.get_running_loop().time())
        if event is not None or not coming.done() or coming.exception() or not coming.result():
            return replace(answer, body=_rejoined(seen, coming, answer.body))
        seen += coming.result()
        events = (parse_leniently(data_of(whole)) for whole in splitter.feed(coming.result()))
        event = next((one for one in events if one and one.get("type") not in protocol.opening_events), None)
        if event and event.get("type") in ("error", "response.failed") and _TOO_LONG.search(_error_of(event)):
            return None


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
