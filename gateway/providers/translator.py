"""Calls a listed model through LiteLLM, and gives its answer back in the app's wire format.

Responses go over a provider's chat completions. So do Messages, except for a cloud that hosts Claude.
"""

import asyncio
import base64
import importlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, TypeAlias

import httpx
import numpy as np
import yaml

from gateway.errors import ApiError, broken_off, causes, not_bridged, timed_out, unreachable
from gateway.protocols.base import event_of, require
from gateway.protocols.responses import items_of, kind_of
from gateway.providers.base import EVENT_STREAM, Call, ProviderAnswer, at_once, json_answer, passed_back, with_betas
from gateway.providers.library import (
    Fields,
    address_of,
    by_chat_alone,
    chosen,
    completion_has_finished,
    for_a_stream,
    is_claude,
    litellm,
    not_passed,
    provider_has_finished,
    provider_of,
    safe_params,
    speaks_openai,
)
from gateway.wire import Json, object_in, objects_in, parse_leniently
from memory_core.model import new_id

Result: TypeAlias = Json | AsyncIterator[bytes]  # an answer, or its events

FIELDS = {
    api: Fields(**row) for api, row in yaml.safe_load(Path(__file__).with_name("fields.yaml").read_bytes()).items()
}
_TAKE_TOKENS = ("openai/", "azure/", "hosted_vllm/", "text-embedding-")

# LiteLLM would run these itself, at an address of the client's choosing.
_NEVER_PASSED = ("mcp", "advisor")

BRIDGED = "resp_mnemogate_"  # begins the id of a response that no provider holds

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

STREAM_HEADERS = [("content-type", EVENT_STREAM), ("cache-control", "no-cache")]


async def chat(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    if provider_of(params) == "openai" and address_of(params):  # LiteLLM cannot know what that server lacks
        params = {"allowed_openai_params": ["user", "verbosity"]} | params
    result = await litellm().acompletion(**FIELDS["chat"].arguments(call.body, params))
    if not call.body.get("stream"):
        return parse_leniently(result.model_dump_json())
    cleanup.push_async_callback(result.aclose)
    return _chunks(result, provider_has_finished)


async def completions(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    result = await litellm().atext_completion(**FIELDS["completions"].arguments(call.body, params))
    if not call.body.get("stream"):
        return parse_leniently(result.model_dump_json())
    cleanup.push_async_callback(result.completion_stream.aclose)
    return _chunks(result, completion_has_finished)


async def embeddings(params: Json, call: Call, _: AsyncExitStack) -> Result:
    """Few providers have base64, which the SDKs ask for unbidden, so it is made here."""
    encoding = call.body.get("encoding_format") or "float"
    require(encoding in ("float", "base64"), "encoding_format", "float or base64")
    fields = FIELDS["embeddings"].arguments(call.body, params)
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
    api, body = ("native_messages", call.body) if is_native else ("bridged_messages", _with_settings_on_top(call.body))
    arguments = FIELDS[api].arguments(body, by_chat_alone(params))
    if is_native and (lost := arguments.get("extra_body", {}).keys() & call.body.keys()):
        raise not_passed(min(lost))
    if user := chosen(object_in(call.body.get("metadata")), "user_id"):
        arguments["metadata"] = user
    result = await litellm().anthropic_messages(**arguments)
    if not call.body.get("stream"):
        return dict(result)
    cleanup.push_async_callback(result.aclose)
    return (event_of(event, named=True) if isinstance(event, dict) else event async for event in result)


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
    said = [item for item in body["messages"] if item not in settings]
    return body | {"messages": said, "output_config": config or None}


def _refuse_lost_tools(body: Json, is_native: bool) -> None:
    for field in ("container", "mcp_servers"):
        if body.get(field):
            raise not_bridged(field, "make a provider that has it the gateway's upstream")
    for position, tool in enumerate(objects_in(body.get("tools"))):
        kind = str(tool.get("type") or "custom")
        if kind.startswith(_NEVER_PASSED) or (kind != "custom" and not is_native):
            raise not_bridged(f"tools.{position} ({kind[:50]})", "send only tools with an `input_schema`")


async def responses(params: Json, call: Call, cleanup: AsyncExitStack) -> Result:
    _refuse_lost_state(call.body)
    body = call.body | {"tools": list(_tools(call.body, params["model"])) or None}
    arguments = FIELDS["responses"].arguments(body, by_chat_alone(params))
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


DIALECTS: dict[str, Callable[[Json, Call, AsyncExitStack], Awaitable[Result]]] = {
    "/chat/completions": chat,
    "/completions": completions,
    "/embeddings": embeddings,
    "/messages": messages,
    "/messages/count_tokens": count_tokens,
    "/responses": responses,
}


class Translator:
    """One model of `model_list`, with any wildcard filled in."""

    def __init__(self, params: Json, timeout: float, *, uses_apps_key: bool = False) -> None:
        self.uses_apps_key = uses_apps_key
        self._params = safe_params({"timeout": timeout, "drop_params": True} | params)
        self._name = f"of {params['model']}"

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[ProviderAnswer]:
        async with AsyncExitStack() as cleanup:
            try:
                result = await DIALECTS[call.path](self._params_for(call), call, cleanup)
                if isinstance(result, dict):
                    answer = json_answer(result)
                else:
                    # Some providers are not called until the first chunk is asked for, and may yet refuse.
                    answer = ProviderAnswer(200, STREAM_HEADERS, self._events(await anext(result, b""), result))
            except ApiError:
                raise
            except Exception as error:  # noqa: BLE001 - LiteLLM raises every kind, for its providers' faults and the app's
                answer = self._refusal(error)
            yield answer

    def _params_for(self, call: Call) -> Json:
        params = for_a_stream(self._params) if call.body.get("stream") else self._params
        name = "anthropic-beta" if is_claude(params) else "openai-beta" if speaks_openai(params) else None
        if name is None or name not in call.headers:
            return params
        return params | {"extra_headers": with_betas(params.get("extra_headers") or {}, name, call.headers[name])}

    async def _events(self, first: bytes, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        yield first
        try:
            async for event in rest:
                is_error = event.startswith(b"event: error")  # a bridge puts its exception's own words there
                yield self._masked(event.decode("latin-1")).encode("latin-1") if is_error else event
        except ApiError:
            raise
        except Exception as error:  # noqa: BLE001 - as above
            raise broken_off(self._summary(causes(error)[-1])) from None

    def _refusal(self, error: Exception) -> ProviderAnswer:
        """The provider's own error response, which lies at the bottom of LiteLLM's rewording of it."""
        for cause in reversed(causes(error)):
            if isinstance(cause, httpx.HTTPStatusError) and cause.response.is_closed:
                sent = cause.response
                return ProviderAnswer(sent.status_code, passed_back(sent.headers.items()), at_once(sent.content))
        raise self._failure(error) from None

    def _failure(self, error: Exception) -> ApiError:
        chain = causes(error)
        if any(isinstance(cause, TimeoutError | httpx.TimeoutException) for cause in chain):
            return timed_out(self._name)
        if any(isinstance(cause, httpx.TransportError) for cause in chain):
            return unreachable(self._name, error)
        # Nothing went wrong on the wire: LiteLLM has no key, or could not translate the request.
        status = getattr(error, "status_code", 400)
        if isinstance(chain[-1], AttributeError | LookupError | TypeError | ValueError) and status >= 500:
            status = 400
        return ApiError(status, self._summary(error), "provider_error")

    def _summary(self, error: BaseException) -> str:
        return self._masked(str(error).partition("\n")[0])[:500]

    def _masked(self, message: str) -> str:
        for name, value in self._params.items():
            if isinstance(value, str) and len(value) >= 8 and any(word in name for word in ("key", "secret", "token")):
                message = message.replace(value, "***")
        return message
