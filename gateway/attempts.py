"""The request as the provider is sent it, and what is tried next if memory has made the provider refuse it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from gateway.placement import Placement
from gateway.protocols.base import ChatProtocol, object_in, objects_in
from gateway.protocols.messages import Messages
from gateway.providers.base import Call, with_betas
from gateway.refusals import Refusal
from gateway.wire import Json, encode
from memory_core.store.prompts import Place, Thinking

BINDING_BETA = "thinking-binding-controls-2026-08-01"
AS_IT_CAME = Thinking()

_THINKING_TYPES = ("thinking", "redacted_thinking", "reasoning")
_THINKING_FIELDS = ("thinking_blocks", "reasoning_details")  # in chat completions: LiteLLM's, and OpenRouter's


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
