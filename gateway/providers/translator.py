"""Calls a listed model through LiteLLM, and gives its answer back in the app's wire format."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import httpx

from gateway.errors import ApiError
from gateway.providers import dialects
from gateway.providers.base import (
    EVENT_STREAM,
    Call,
    ProviderAnswer,
    at_once,
    broken_off,
    causes,
    json_answer,
    passed_back,
    timed_out,
    unreachable,
    with_betas,
)
from gateway.providers.dialects import Dialect
from gateway.providers.library import is_claude, safe_params, speaks_openai
from gateway.wire import Json

DIALECTS: dict[str, Dialect] = {
    "/chat/completions": dialects.chat,
    "/completions": dialects.completions,
    "/embeddings": dialects.embeddings,
    "/messages": dialects.messages,
    "/messages/count_tokens": dialects.count_tokens,
    "/responses": dialects.responses,
}
STREAM_HEADERS = [("content-type", EVENT_STREAM), ("cache-control", "no-cache")]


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
                result = await DIALECTS[call.path](self._with_betas(call), call, cleanup)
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

    def _with_betas(self, call: Call) -> Json:
        params = self._params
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
            raise broken_off(self._without_secrets(str(causes(error)[-1]))) from None

    def _refusal(self, error: Exception) -> ProviderAnswer:
        """The provider's own error response, which lies at the bottom of LiteLLM's rewording of it."""
        for cause in reversed(causes(error)):
            if isinstance(cause, httpx.HTTPStatusError) and cause.response.is_closed:
                response = cause.response
                return ProviderAnswer(
                    response.status_code, passed_back(response.headers.items()), at_once(response.content)
                )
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
        return self._masked(message.partition("\n")[0])[:500]

    def _masked(self, message: str) -> str:
        for name, value in self._params.items():
            if isinstance(value, str) and len(value) >= 8 and any(word in name for word in ("key", "secret", "token")):
                message = message.replace(value, "***")
        return message
