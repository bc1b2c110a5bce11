"""The Responses API over a provider's chat completions, by LiteLLM's translation."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack
from typing import Any

from gateway.protocols.base import object_in, objects_in
from gateway.protocols.responses import items_of, kind_of
from gateway.protocols.sse import event_of
from gateway.providers.base import Call, not_bridged
from gateway.providers.dialects import Result
from gateway.providers.fields import Fields, chosen
from gateway.providers.library import by_chat_alone, litellm
from gateway.wire import Json
from memory_core.model import new_id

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


async def responses(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    _refuse_what_is_lost(call.body)
    body = call.body | {"tools": list(_tools(call.body, params["model"])) or None}
    arguments = RESPONSES.arguments(body, by_chat_alone(params))
    result = await litellm().aresponses(**arguments, use_chat_completions_api=True)
    ours = chosen(call.body, _ECHOED) | {"id": BRIDGED + new_id(), "previous_response_id": call.continues}
    if not call.body.get("stream"):
        return _whole(_dumped(result), ours)
    cleanup.push_async_callback(result.litellm_custom_stream_wrapper.aclose)
    return _events(result, ours)


def _refuse_what_is_lost(body: Json) -> None:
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


async def _events(stream: Any, ours: Json) -> AsyncIterator[bytes]:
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
