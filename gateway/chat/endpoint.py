"""The chat endpoint: it calls the provider for an exchange, and relays the reply."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from gateway.access.gate import DEPLOYMENT
from gateway.chat.exchange import Exchange, ExchangeReader, sized
from gateway.chat.overflow import Attempt, examined
from gateway.chat.streaming import send_answer, until_hang_up
from gateway.errors import ApiError
from gateway.protocols import error_response
from gateway.protocols.base import ChatProtocol, require
from gateway.providers.base import JSON, Provider, ProviderAnswer
from gateway.runtime import metrics
from gateway.runtime.services import Services
from gateway.wire import encode, parse_leniently, parse_object, read_body


class Proxy:
    """A plain ASGI endpoint, since it must choose when each byte leaves."""

    def __init__(self, services: Services, protocol: ChatProtocol) -> None:
        self._services = services
        self._protocol = protocol
        self._reader = ExchangeReader(services, protocol)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, exchange = Request(scope, receive), None
        try:
            raw = await read_body(request, self._services.settings.max_body_mb)
            body = parse_object(raw)
            if (deployment := scope.get(DEPLOYMENT)) and body.get("model") != deployment:
                raw = encode(body := body | {"model": deployment})
            require(isinstance(model := body.get("model", ""), str) and model, "model", "a model's name")
            require(isinstance(body.get("stream"), bool | None), "stream", "true or false")
            providers = self._services.providers
            provider, may_instruct = providers.serving(model, request.headers), not providers.may_be_ollama(model)
            is_guarded = not provider.uses_apps_key
            exchange = await self._reader.read(request, raw, body, is_guarded=is_guarded, may_instruct=may_instruct)
            await until_hang_up(receive, self._serve(exchange, provider, send))
        except ApiError as error:
            error.headers |= exchange.turn.headers if exchange else {}
            await error_response(scope["path"], error)(scope, receive, send)

    async def _serve(self, exchange: Exchange, provider: Provider, send: Send) -> None:
        try:
            attempt = await exchange.recall()
            began = time.perf_counter()
            async with self._open(exchange, provider, attempt) as answer:
                metrics.STAGE_SECONDS.labels("provider").observe(time.perf_counter() - began)
                if answer.is_success and answer.is_stream:
                    with exchange.streaming(answer) as events:
                        await send_answer(send, answer, exchange.turn.headers, events)
                    return
                content = await _read_whole(exchange, answer)
            if not answer.is_success:
                exchange.turn.failed(f"HTTP {answer.status}")
                answer, content = _in_our_shape(self._protocol, answer, content)
            elif self._protocol.learns:
                await exchange.answered_whole(parse_leniently(content))
            await send_answer(send, answer, exchange.turn.headers, content)
        finally:
            exchange.end()

    @asynccontextmanager
    async def _open(
        self, exchange: Exchange, provider: Provider, attempt: Attempt | None
    ) -> AsyncIterator[ProviderAnswer]:
        """Calls the provider; and again, for as long as its refusal may be memory's doing."""
        if attempt is None:
            async with provider.open(exchange.call) as answer:
                yield answer
        while attempt is not None:
            call = await sized(exchange.call.raw, attempt.call)
            async with provider.open(call) as answer, AsyncExitStack() as cleanup:
                if attempt.is_altered or not answer.is_success:
                    answer, refusal = await examined(self._protocol, answer, cleanup)
                    if refusal and (another := attempt.after(refusal)):
                        attempt = another
                        continue
                if answer.is_success:
                    exchange.turn.taken_as(attempt)
                yield answer
                return


async def _read_whole(exchange: Exchange, answer: ProviderAnswer) -> bytes:
    try:
        return await answer.read()
    except BaseException:
        if answer.is_success:
            exchange.accepted()  # so its question is kept, as if Stop had been pressed
        raise


def _in_our_shape(protocol: ChatProtocol, answer: ProviderAnswer, content: bytes) -> tuple[ProviderAnswer, bytes]:
    if (reshaped := protocol.refusal(answer.status, content)) is content:
        return answer, content
    headers = [header for header in answer.headers if header[0].lower() != "content-type"]
    return replace(answer, headers=[*headers, ("content-type", JSON)]), reshaped
