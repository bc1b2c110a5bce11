"""How each API is put to LiteLLM.

Responses go over a provider's chat completions. So do Messages, except for a cloud that hosts Claude.
"""

import asyncio
import base64
import importlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from typing import Any, TypeAlias

import numpy as np

from gateway.protocols.base import event_of, require
from gateway.protocols.responses import items_of, kind_of
from gateway.providers.base import Call, broken_off, not_bridged
from gateway.providers.library import (
    Fields,
    address_of,
    by_chat_alone,
    chosen,
    completion_has_finished,
    is_claude,
    litellm,
    not_passed,
    provider_has_finished,
    provider_of,
)
from gateway.wire import Json, object_in, objects_in, parse_leniently
from memory_core.model import new_id

Result: TypeAlias = Json | AsyncIterator[bytes]  # an answer, or its events
Dialect: TypeAlias = Callable[[Json, Call, AsyncExitStack], Awaitable[Result]]

CHAT = Fields(
    """audio frequency_penalty function_call functions logit_bias logprobs max_completion_tokens max_tokens messages
    min_p modalities n parallel_tool_calls prediction presence_penalty prompt_cache_key reasoning_effort
    repetition_penalty response_format safety_identifier seed service_tier stop store stream stream_options temperature
    thinking tool_choice tools top_k top_logprobs top_p user verbosity web_search_options""",
    openai_hints="metadata prompt_cache_options prompt_cache_retention",
    openai_only="moderation",
)
COMPLETIONS = Fields(
    """best_of echo frequency_penalty logit_bias logprobs max_tokens n presence_penalty prompt seed stop stream
    stream_options suffix temperature top_p user"""
)
EMBEDDINGS = Fields("dimensions input user", unneeded="encoding_format")
_TAKE_TOKENS = ("openai/", "azure/", "hosted_vllm/", "text-embedding-")

COMMON_FIELDS = """cache_control max_tokens messages output_config output_format stop_sequences stream system
    temperature thinking tool_choice tools top_k top_p"""
NATIVE = Fields(
    f"{COMMON_FIELDS} compaction context_management diagnostics inference_geo safeguards service_tier speed thread",
    unneeded="metadata",
)
BRIDGED_MESSAGES = Fields(
    COMMON_FIELDS,
    unneeded="context_management diagnostics metadata server_timeout_minutes service_tier speed",
    impossible="billing_policy compaction fallback_credit_token fallbacks inference_geo resumption safeguards thread",
)
# LiteLLM would run these itself, at an address of the client's choosing.
_NEVER_PASSED = ("mcp", "advisor")

BRIDGED = "resp_mnemogate_"  # begins the id of a response that no provider holds

RESPONSES = Fields(
    """input instructions max_output_tokens parallel_tool_calls prompt_cache_key reasoning safety_identifier
    service_tier stream temperature text tool_choice tools top_p user""",
    openai_hints="prompt_cache_options prompt_cache_retention",
    openai_only="moderation",
    unneeded="""background background_options client_metadata conversation image include max_tool_calls metadata
    previous_response_id prompt storage_routing store stream_options truncation""",
    impossible="context_management top_logprobs",
)
_ECHOED = "max_output_tokens metadata parallel_tool_calls temperature text tool_choice top_p"
_SEND_HISTORY = "send the whole conversation as `input`, with `store: false`"
_STATEFUL_FIELDS = {
    "background": "leave it out",
    "conversation": _SEND_HISTORY,
    "previous_response_id": _SEND_HISTORY,
    "prompt": "send the prompt as `instructions`",
}
_APPS_TOOLS = ("function", "custom", "namespace", "tool_search")
_SEARCH_TOOLS = ("web_search", "web_search_preview")
_SEARCHING_PROVIDERS = ("anthropic/", "gemini/", "vertex_ai/")


async def chat(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    if provider_of(params) == "openai" and address_of(params):  # LiteLLM cannot know what that server lacks
        params = {"allowed_openai_params": ["user", "verbosity"]} | params
    result = await litellm().acompletion(**CHAT.arguments(call.body, params))
    if not call.body.get("stream"):
        return parse_leniently(result.model_dump_json())
    cleanup.push_async_callback(result.aclose)
    return _chunks(result, provider_has_finished)


async def completions(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    result = await litellm().atext_completion(**COMPLETIONS.arguments(call.body, params))
    if not call.body.get("stream"):
        return parse_leniently(result.model_dump_json())
    cleanup.push_async_callback(result.completion_stream.aclose)
    return _chunks(result, completion_has_finished)


async def embeddings(params: Json, call: Call, _: AsyncExitStack) -> Result:
    """Few providers have base64, which the SDKs ask for unbidden, so it is made here."""
    encoding = call.body.get("encoding_format") or "float"
    require(encoding in ("float", "base64"), "encoding_format", "float or base64")
    fields = EMBEDDINGS.arguments(call.body, params)
    if isinstance(given := fields["input"], str) or isinstance(given[0], int):
        fields["input"] = [given]
    if not params["model"].startswith(_TAKE_TOKENS):
        # LangChain sends OpenAI's tokens to whatever it is pointed at.
        fields["input"] = [litellm().decode(tokens=row) if isinstance(row, list) else row for row in fields["input"]]
    result = (await litellm().aembedding(**fields)).model_dump(mode="json", warnings=False)
    rows = [
        {"object": "embedding", "index": row["index"], "embedding": _encoded(row["embedding"], encoding)}
        for row in result["data"]
    ]
    usage = {name: (result.get("usage") or {}).get(name) or 0 for name in ("prompt_tokens", "total_tokens")}
    return {"object": "list", "model": result.get("model") or call.body["model"], "data": rows, "usage": usage}


def _encoded(vector: list[float] | str, encoding: str) -> list[float] | str:
    if isinstance(vector, str):
        return vector if encoding == "base64" else list(np.frombuffer(base64.b64decode(vector), "<f4").tolist())
    return base64.b64encode(np.asarray(vector, "<f4").tobytes()).decode() if encoding == "base64" else vector


async def _chunks(chunks: Any, has_finished: Callable[[Any], bool]) -> AsyncIterator[bytes]:
    async for chunk in chunks:
        if any(choice.finish_reason for choice in chunk.choices) and not has_finished(chunks):
            raise broken_off()
        yield b"data: " + chunk.model_dump_json(exclude_none=True).encode() + b"\n\n"
    if has_finished(chunks):
        yield b"data: [DONE]\n\n"


async def messages(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    is_native = is_claude(params)
    _refuse_lost_tools(call.body, is_native)
    fields, body = (NATIVE, call.body) if is_native else (BRIDGED_MESSAGES, _with_settings_on_top(call.body))
    arguments = fields.arguments(body, by_chat_alone(params))
    if is_native and (lost := arguments.get("extra_body", {}).keys() & call.body.keys()):
        raise not_passed(min(lost))
    if user := chosen(object_in(call.body.get("metadata")), "user_id"):
        arguments["metadata"] = user
    result = await litellm().anthropic_messages(**arguments)
    if not call.body.get("stream"):
        return dict(result)
    cleanup.push_async_callback(result.aclose)
    return _message_events(result)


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


def _refuse_lost_tools(body: Json, is_native: bool) -> None:
    for field in ("container", "mcp_servers"):
        if body.get(field):
            raise not_bridged(field, "make a provider that has it the gateway's upstream")
    for position, tool in enumerate(objects_in(body.get("tools"))):
        kind = str(tool.get("type") or "custom")
        if kind.startswith(_NEVER_PASSED) or (kind != "custom" and not is_native):
            raise not_bridged(f"tools.{position} ({kind[:50]})", "send only tools with an `input_schema`")


async def _message_events(stream: Any) -> AsyncIterator[bytes]:
    async for event in stream:
        yield event_of(event, named=True) if isinstance(event, dict) else event


async def responses(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    _refuse_lost_state(call.body)
    body = call.body | {"tools": list(_tools(call.body, params["model"])) or None}
    arguments = RESPONSES.arguments(body, by_chat_alone(params))
    result = await litellm().aresponses(**arguments, use_chat_completions_api=True)
    ours = chosen(call.body, _ECHOED) | {"id": BRIDGED + new_id(), "previous_response_id": call.continues}
    if not call.body.get("stream"):
        return _whole(_dumped(result), ours)
    cleanup.push_async_callback(result.litellm_custom_stream_wrapper.aclose)
    return _response_events(result, ours)


def _refuse_lost_state(body: Json) -> None:
    for field, instead in _STATEFUL_FIELDS.items():
        if body.get(field):
            raise not_bridged(field, instead)
    for position, item in enumerate(items_of(body)):
        if kind_of(item) == "item_reference":
            raise not_bridged(f"input.{position} (item_reference)", _SEND_HISTORY)


def _tools(body: Json, model: str) -> Iterator[Json]:
    for position, tool in enumerate(objects_in(body.get("tools"))):
        kind = str(tool.get("type"))
        if kind in _SEARCH_TOOLS and tool.get("external_web_access") is False:
            continue  # a search of OpenAI's own cache, which Codex offers to every model
        if kind not in _APPS_TOOLS and not (kind in _SEARCH_TOOLS and model.startswith(_SEARCHING_PROVIDERS)):
            raise not_bridged(f"tools.{position} ({kind[:50]})", "send only tools that the app runs")
        yield tool


async def _response_events(stream: Any, ours: Json) -> AsyncIterator[bytes]:
    async for translated in stream:
        event = _dumped(translated)
        if "response" in event:
            event["response"] = _whole(event["response"], ours)
        if event["type"] in ("response.output_text.delta", "response.output_text.done"):
            event.setdefault("logprobs", [])
        yield event_of(event, named=True)


def _dumped(model: Any) -> Json:
    return dict(model.model_dump(mode="json", exclude_none=True, warnings=False))


def _whole(response: Json, ours: Json) -> Json:
    """With the fields that OpenAI's own types require, and LiteLLM leaves out."""
    if usage := object_in(response.get("usage")):
        for name, counts in (
            ("input_tokens_details", {"cached_tokens": 0, "cache_write_tokens": 0}),
            ("output_tokens_details", {"reasoning_tokens": 0}),
        ):
            usage[name] = counts | object_in(usage.get(name))
    return {"error": None, "incomplete_details": None, "parallel_tool_calls": True, "tools": []} | response | ours
