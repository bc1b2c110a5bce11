"""How each of OpenAI's stateless APIs is put to LiteLLM."""

import base64
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Any, TypeAlias

import numpy as np

from gateway.protocols.base import require
from gateway.providers.base import Call, broken_off
from gateway.providers.fields import Fields
from gateway.providers.library import address_of, completion_has_finished, litellm, provider_has_finished, provider_of
from gateway.wire import Json, parse_leniently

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
