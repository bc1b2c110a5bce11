"""The Messages API through LiteLLM: as it is for a cloud that hosts Claude, and as chat completions for the others."""

import asyncio
import importlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Any

from gateway.protocols.base import object_in, objects_in
from gateway.protocols.sse import event_of
from gateway.providers.base import Call, not_bridged
from gateway.providers.dialects import Result
from gateway.providers.fields import Fields, chosen, not_passed
from gateway.providers.library import by_chat_alone, is_claude, litellm
from gateway.wire import Json

COMMON_FIELDS = """cache_control max_tokens messages output_config output_format stop_sequences stream system
    temperature thinking tool_choice tools top_k top_p"""
NATIVE = Fields(
    f"{COMMON_FIELDS} compaction context_management diagnostics inference_geo safeguards service_tier speed thread",
    unneeded="metadata",
)
BRIDGED = Fields(
    COMMON_FIELDS,
    unneeded="context_management diagnostics metadata server_timeout_minutes service_tier speed",
    impossible="billing_policy compaction fallback_credit_token fallbacks inference_geo resumption safeguards thread",
)
# LiteLLM would run these itself, at an address of the client's choosing.
_NEVER_PASSED = ("mcp", "advisor")


async def messages(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    is_native = is_claude(params)
    _refuse_what_is_lost(call.body, is_native)
    fields, body = (NATIVE, call.body) if is_native else (BRIDGED, _with_settings_on_top(call.body))
    arguments = fields.arguments(body, by_chat_alone(params))
    if is_native and (lost := arguments.get("extra_body", {}).keys() & call.body.keys()):
        raise not_passed(min(lost))
    if user := chosen(object_in(call.body.get("metadata")), "user_id"):
        arguments["metadata"] = user
    result = await litellm().anthropic_messages(**arguments)
    if not call.body.get("stream"):
        return dict(result)
    cleanup.push_async_callback(result.aclose)
    return _events(result)


async def count_tokens(params: Json, call: Call, _: AsyncExitStack) -> Result:
    """Anthropic counts for itself. For other providers it is an estimate, made here."""
    fields = chosen(call.body, "messages system tools")
    if params["model"].startswith("anthropic/"):
        counted = await litellm().acount_tokens(**chosen(params, "model api_key api_base"), **fields)
        return {"input_tokens": counted.total_tokens}
    return {"input_tokens": await asyncio.to_thread(_estimate, fields)}


def _estimate(fields: Json) -> int:
    adapters = importlib.import_module("litellm.llms.anthropic.messages.adapters.transformation")
    chat, _ = adapters.LiteLLMAnthropicMessagesAdapter().translate_anthropic_to_openai(fields | {"model": ""})
    # Measuring an image would mean fetching it.
    return int(litellm().token_counter(**chosen(chat, "messages tools"), use_default_image_token_count=True))


def _with_settings_on_top(body: Json) -> Json:
    """A system message may only change a setting, which chat completions take for the whole request."""
    settings = [item for item in body["messages"] if item["role"] == "system" and not item.get("content")]
    config = {name: value for item in (body, *settings) for name, value in object_in(item.get("output_config")).items()}
    return body | {
        "messages": [item for item in body["messages"] if item not in settings],
        "output_config": config or None,
    }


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
