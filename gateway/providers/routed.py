"""Calls a listed model through LiteLLM, and gives its answer back in the app's wire format."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx

from gateway.errors import ApiError
from gateway.providers.base import (
    EVENT_STREAM,
    Answer,
    Call,
    at_once,
    broken_off,
    causes,
    passed_back,
    timed_out,
    unreachable,
)
from gateway.providers.library import litellm, provider_has_finished, safe_params
from gateway.wire import Json

# LiteLLM takes its own settings in the same namespace as a request's fields. Anything else that a client sent
# (`api_base`, `mock_response`, `extra_headers`, callbacks) could steer the gateway or leak its key.
CHAT_FIELDS = frozenset(
    """audio frequency_penalty function_call functions logit_bias logprobs max_completion_tokens max_tokens messages
    min_p modalities n parallel_tool_calls prediction presence_penalty prompt_cache_key reasoning_effort
    repetition_penalty response_format safety_identifier seed service_tier stop store stream stream_options temperature
    thinking tool_choice tools top_k top_logprobs top_p user verbosity web_search_options""".split()  # noqa: SIM905
)
JSON_HEADERS = [("content-type", "application/json")]
STREAM_HEADERS = [("content-type", EVENT_STREAM), ("cache-control", "no-cache")]


class Routed:
    """One model of `model_list`, with any wildcard filled in."""

    def __init__(self, params: Json, timeout: float) -> None:
        self._params = safe_params({"timeout": timeout, "drop_params": True} | params)
        self._name = f"of {params['model']}"

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[Answer]:
        fields = {name: value for name, value in call.body.items() if name in CHAT_FIELDS and value is not None}
        stream = None
        try:
            try:
                result = await litellm().acompletion(**(self._params | fields))
                if fields.get("stream"):
                    stream = result
                    # Some providers are not called until the first chunk is asked for, and may yet refuse.
                    answer = Answer(200, STREAM_HEADERS, self._events(stream, await anext(stream, None)))
                else:
                    answer = Answer(200, JSON_HEADERS, at_once(result.model_dump_json().encode()))
            except Exception as error:  # noqa: BLE001 - LiteLLM raises every kind, for its providers' faults and the app's
                answer = self._refusal(error)
            yield answer
        finally:
            if stream is not None:
                await stream.aclose()

    async def _events(self, stream: Any, chunk: Any) -> AsyncIterator[bytes]:
        while chunk is not None:
            if any(choice.finish_reason for choice in chunk.choices) and not provider_has_finished(stream):
                raise broken_off()
            yield b"data: " + chunk.model_dump_json(exclude_none=True).encode() + b"\n\n"
            try:
                chunk = await anext(stream, None)
            except Exception as error:  # noqa: BLE001 - as above
                raise broken_off(self._without_secrets(str(causes(error)[-1]))) from None
        if provider_has_finished(stream):
            yield b"data: [DONE]\n\n"

    def _refusal(self, error: Exception) -> Answer:
        """The provider's own error response, which lies at the bottom of LiteLLM's rewording of it."""
        for cause in reversed(causes(error)):
            if isinstance(cause, httpx.HTTPStatusError) and cause.response.is_closed:
                response = cause.response
                return Answer(response.status_code, passed_back(response.headers.items()), at_once(response.content))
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
        return ApiError(status, self._without_secrets(str(error)), "provider_error")

    def _without_secrets(self, message: str) -> str:
        message = message.partition("\nTraceback")[0].partition("\n")[0]
        for name, value in self._params.items():
            if isinstance(value, str) and len(value) >= 8 and any(word in name for word in ("key", "secret", "token")):
                message = message.replace(value, "***")
        return message[:500]
