"""The request as the provider is sent it, whether a refusal may be memory's doing, and what is tried next."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

from gateway.chat.injection import Placement
from gateway.protocols.base import ChatProtocol, EventSplitter, data_of
from gateway.protocols.messages import Messages
from gateway.providers.base import Call, ProviderAnswer, at_once, with_betas
from gateway.wire import Json, encode, object_in, objects_in, parse_leniently, string_in
from memory_core.records import Place, Thinking

BINDING_BETA = "thinking-binding-controls-2026-08-01"
AS_IT_CAME = Thinking()

_THINKING_TYPES = ("thinking", "redacted_thinking", "reasoning")
_THINKING_FIELDS = ("thinking_blocks", "reasoning_details")  # in chat completions: LiteLLM's, and OpenRouter's

Refusal: TypeAlias = Literal["no room", "refused", "role", "stale thinking"]

OPENING_SECONDS = 0.5  # how long a stream's opening events wait to see whether a refusal follows them

_TOO_LONG = re.compile(
    rb"context[ _](?:length|window|size|limit)|(?:prompt|input) is too long|maximum (?:prompt|model) length"
    rb"|too many (?:input )?tokens|exceeds the maximum number of tokens|reduce the length of",
    re.IGNORECASE,
)
_STALE_THINKING = re.compile(rb"bound to a different conversation|block_binding|thinking-binding-controls")
_OF_A_ROLE = re.compile(rb"system|role|instruction", re.IGNORECASE)
_OF_THE_PROMPT = ("messages", "input", "instructions", "system", "prompt", "thinking")


@dataclass(frozen=True, slots=True)
class Attempt:
    """`original` is the app's own request. `withdrawn` says why it goes without its blocks after all."""

    protocol: ChatProtocol
    original: Call
    placement: Placement
    blocks: Sequence[tuple[Place, str]] = ()
    thinking: Thinking = AS_IT_CAME
    withdrawn: Refusal | None = None

    @property
    def is_altered(self) -> bool:
        return bool(self.blocks) or self.thinking != AS_IT_CAME

    def call(self) -> Call:
        if not self.is_altered:
            return self.original
        body, headers = self.placement.with_blocks(self.blocks), self.original.headers
        if self.thinking.cut_before:
            items, stop = self.protocol.items(body), self.thinking.cut_before
            body[self.protocol.history] = [*_without_thinking(items[:stop]), *items[stop:]]
        if self.thinking.is_dropped and self._may_ask_to_drop:
            binding = {"block_binding": {"prefix_mismatch_behavior": "drop_block"}}
            body["thinking"] = (object_in(body.get("thinking")) or {"type": "adaptive"}) | binding
            headers = with_betas(headers, "anthropic-beta", BINDING_BETA)
        return replace(self.original, body=body, raw=encode(body), headers=headers)

    def after(self, refusal: Refusal) -> Self | None:
        """What to try next, if anything.

        Anthropic binds a model's thinking to all that came before it. Once that is rewritten, its docs give two ways
        on: to have it drop the thinking that no longer fits or, where that cannot be asked, to leave all of it out.
        """
        if refusal == "role":
            moved = self.placement.without_new_role(self.blocks)
            return self.after("refused") if moved == list(self.blocks) else replace(self, blocks=moved)
        if refusal != "stale thinking":
            may_withdraw = self.is_altered and self.withdrawn is None
            return replace(self, blocks=(), thinking=AS_IT_CAME, withdrawn=refusal) if may_withdraw else None
        if self.thinking == AS_IT_CAME and self._may_ask_to_drop:
            return replace(self, thinking=Thinking(is_dropped=True))
        cut = Thinking(cut_before=len(self.protocol.items(self.original.body)))
        return None if cut == self.thinking else replace(self, thinking=cut)

    @property
    def _may_ask_to_drop(self) -> bool:
        is_off = object_in(self.original.body.get("thinking")).get("type") == "disabled"
        return isinstance(self.protocol, Messages) and not is_off


def _without_thinking(items: Sequence[Json]) -> list[Json]:
    left = []
    for item in items:
        kept = {name: value for name, value in item.items() if name not in _THINKING_FIELDS}
        if parts := objects_in(item.get("content")):
            kept["content"] = [part for part in parts if part.get("type") not in _THINKING_TYPES]
        if item.get("type") not in _THINKING_TYPES and (not parts or kept["content"]):
            left.append(kept)
    return left


async def examined(
    protocol: ChatProtocol, answer: ProviderAnswer, cleanup: AsyncExitStack
) -> tuple[ProviderAnswer, Refusal | None]:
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
    if status not in (400, 422) or (blamed and not blamed.startswith(_OF_THE_PROMPT)):
        return None
    return "role" if _OF_A_ROLE.search(content) else "refused"


async def _opened(
    protocol: ChatProtocol, answer: ProviderAnswer, cleanup: AsyncExitStack
) -> tuple[ProviderAnswer, Refusal | None]:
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
