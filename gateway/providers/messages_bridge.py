"""The Messages API through LiteLLM: as it is for a provider of Claude, and as chat completions for the others."""

import asyncio
import importlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Any

from gateway.protocols.base import objects_in
from gateway.protocols.sse import event_of
from gateway.providers.base import Call, not_bridged
from gateway.providers.dialects import Result, allowed
from gateway.providers.library import by_chat_alone, litellm
from gateway.wire import Json

FIELDS = """cache_control max_tokens messages output_config output_format stop_sequences stream system temperature
    thinking tool_choice tools top_k top_p"""
NATIVE_FIELDS = "context_management service_tier"
# LiteLLM would run these itself, at an address of the client's choosing.
_NEVER_PASSED = ("mcp", "advisor")


async def messages(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    is_native = _is_native(params["model"])
    _refuse_what_is_lost(call.body, is_native)
    fields = allowed(call.body, f"{FIELDS} {NATIVE_FIELDS}" if is_native else FIELDS)
    if isinstance(metadata := call.body.get("metadata"), dict) and (user := allowed(metadata, "user_id")):
        fields["metadata"] = user
    if is_native and (beta := call.headers.get("anthropic-beta")):
        fields["extra_headers"] = params.get("extra_headers", {}) | {"anthropic-beta": beta}
    result = await litellm().anthropic_messages(**(by_chat_alone(params) | fields))
    if not call.body.get("stream"):
        return dict(result)
    cleanup.push_async_callback(result.aclose)
    return _events(result)


async def count_tokens(params: Json, call: Call, _: AsyncExitStack) -> Result:
    """Anthropic counts for itself. For other providers it is an estimate, made here."""
    fields = allowed(call.body, "messages system tools")
    if params["model"].startswith("anthropic/"):
        counted = await litellm().acount_tokens(**allowed(params, "model api_key api_base"), **fields)
        return {"input_tokens": counted.total_tokens}
    return {"input_tokens": await asyncio.to_thread(_estimate, fields)}


def _estimate(fields: Json) -> int:
    adapters = importlib.import_module("litellm.llms.anthropic.messages.adapters.transformation")
    chat, _ = adapters.LiteLLMAnthropicMessagesAdapter().translate_anthropic_to_openai(fields | {"model": ""})
    # Measuring an image would mean fetching it.
    return int(litellm().token_counter(**allowed(chat, "messages tools"), use_default_image_token_count=True))


def _is_native(model: str) -> bool:
    hosts_claude = model.startswith(("bedrock/", "vertex_ai/", "azure_ai/")) and "claude" in model
    return hosts_claude or model.startswith(("anthropic/", "claude-"))


def _refuse_what_is_lost(body: Json, is_native: bool) -> None:
    for field in ("container", "mcp_servers"):
        if body.get(field):
            raise not_bridged(field, "make a provider that has it the gateway's upstream")
    for position, tool in enumerate(objects_in(body.get("tools"))):
        kind = str(tool.get("type") or "custom")
        if kind.startswith(_NEVER_PASSED) or (kind != "custom" and not is_native):
            raise not_bridged(f"tools.{position} ({kind[:50]})", "send only tools with an `input_schema`")


async def _events(stream: Any) -> AsyncIterator[bytes]:
    async for event in stream:
        yield event_of(event, named=True) if isinstance(event, dict) else event
