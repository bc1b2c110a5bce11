"""Memory inside LiteLLM's proxy, as `callbacks: gateway.litellm_callback.memory`.

LiteLLM checks the key and calls the provider. All else is the gateway's own request path, with the settings in the
file that MNEMOGATE_CONFIG names.
"""

import asyncio
import json
import logging
import os
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from fastapi import HTTPException, Request
from litellm.integrations.custom_logger import CustomLogger
from pydantic_core import to_jsonable_python

from gateway.access.gate import Caller
from gateway.chat.exchange import Exchange, ExchangeReader
from gateway.errors import ApiError
from gateway.protocols.base import event_of
from gateway.protocols.chat import ChatCompletions
from gateway.protocols.messages import Messages
from gateway.protocols.responses import Responses
from gateway.providers.base import ProviderAnswer
from gateway.runtime.logs import cause_of
from gateway.runtime.server import serving
from gateway.runtime.services import Services
from gateway.settings import Settings, load_settings
from gateway.wire import Json, parse_object
from memory_core.model import DEFAULT_NAMESPACE

log = logging.getLogger(__name__)

PROTOCOLS = {"acompletion": ChatCompletions(), "aresponses": Responses(), "anthropic_messages": Messages()}
CALL = "litellm_logging_obj"  # stands for a request in every hook, where its id would be the client's to choose


class MemoryCallback(CustomLogger):
    """It starts memory as soon as there is an event loop, and runs it for as long as that loop."""

    def __init__(self, settings: Settings, *, with_worker: bool = True) -> None:
        super().__init__()
        self._settings, self._with_worker = settings, with_worker
        self._exchanges = WeakKeyDictionary[Any, Exchange]()
        self._running: asyncio.Task[None] | None = None
        with suppress(RuntimeError):  # with no loop yet, the first request starts it
            self._start()

    async def async_pre_call_hook(self, user_api_key_dict: Any, cache: Any, data: Json, call_type: str) -> Json:
        if call_type not in PROTOCOLS or CALL not in data:
            return data
        try:
            exchange = await self._read(user_api_key_dict, data, call_type)
        except Exception as error:  # noqa: BLE001 - a request of the wrong shape is for LiteLLM to refuse
            cause = ascii(error.message) if isinstance(error, ApiError) else cause_of(error)
            log.warning("a request went on without memory: %s", cause)
            return data
        try:
            attempt = await exchange.recall()
        except ApiError as error:
            raise HTTPException(error.status, error.message) from None
        self._exchanges[data[CALL]] = exchange
        if attempt is not None:
            exchange.turn.taken_as(attempt)
            sent = exchange.call.body
            data |= {name: value for name, value in attempt.call().body.items() if value is not sent.get(name)}
        return data

    async def async_post_call_response_headers_hook(self, data: Json, *_: Any, **__: Any) -> dict[str, str] | None:
        return exchange.turn.headers if (exchange := self._exchange_of(data)) else None

    async def async_post_call_success_hook(self, data: Json, user_api_key_dict: Any, response: Any) -> Any:
        if (exchange := self._exchange_of(data)) and not exchange.call.body.get("stream"):
            try:
                await exchange.answered_whole(_as_json(response))
            finally:
                exchange.end()
        return response

    async def async_post_call_streaming_iterator_hook(
        self, user_api_key_dict: Any, response: Any, request_data: Json
    ) -> AsyncGenerator[Any, None]:
        """The app gets LiteLLM's own chunks, each when the gateway would have relayed it."""
        if (exchange := self._exchange_of(request_data)) is None:
            async for chunk in response:
                yield chunk
            return
        held = deque[Any]()

        async def events() -> AsyncIterator[bytes]:
            async for chunk in response:
                held.append(chunk)
                yield _as_event(chunk)

        try:
            with exchange.streaming(ProviderAnswer(200, [], events())) as relayed:
                async for released in relayed:
                    while released and held:
                        yield held.popleft()
            for chunk in held:
                yield chunk
        finally:
            exchange.end()

    def _start(self) -> None:
        loop = asyncio.get_running_loop()
        self.services = Services(self._settings)
        self._readers = {name: ExchangeReader(self.services, protocol) for name, protocol in PROTOCOLS.items()}
        self._running = loop.create_task(self._run())

    async def _run(self) -> None:
        async with serving(self.services, self._with_worker):
            await asyncio.Event().wait()

    async def _read(self, key: Any, data: Json, call_type: str) -> Exchange:
        """From the fields that the client sent, as any hooks before this one have left them."""
        if self._running is None:
            self._start()
        received, tenant = data["proxy_server_request"], _tenant_of(key)
        sent = {name: data[name] for name in received["body"] if name in data}
        if isinstance(previous := sent.get("previous_response_id"), str):
            from litellm.proxy.hooks.responses_id_security import decrypted_response_id

            sent["previous_response_id"] = decrypted_response_id(previous)  # LiteLLM encrypts ids after our hooks
        raw = json.dumps(sent, default=lambda _: None).encode()  # LiteLLM keeps objects of its own in `metadata`
        scope = {
            "type": "http",
            "path": f"/v1{PROTOCOLS[call_type].path}",
            "query_string": b"",
            "headers": [(name.lower().encode(), text.encode("latin-1")) for name, text in received["headers"].items()],
            "caller": Caller(self.services.keyring.policy_of(tenant), tenant),
        }
        # LiteLLM has yet to choose the provider, which may be Ollama.
        reader = self._readers[call_type]
        return await reader.read(Request(scope), raw, parse_object(raw), is_guarded=False, may_instruct=False)

    def _exchange_of(self, data: Json) -> Exchange | None:
        return self._exchanges.get(data[CALL]) if data.get(CALL) else None


def _tenant_of(key: Any) -> str:
    """Whoever holds a key can name any user, so a team's keys, and a person's, reach only users of their own."""
    person = None if key.user_role == "proxy_admin" else key.user_id
    names = (f"{kind}:{name}" for kind, name in (("team", key.team_id), ("user", person)) if name)
    return "/".join(names) or DEFAULT_NAMESPACE


def _as_json(value: object) -> Json:
    found = to_jsonable_python(value, fallback=lambda _: None)
    return found if isinstance(found, dict) else {}


def _as_event(chunk: object) -> bytes:
    if isinstance(chunk, str):
        return chunk.encode(errors="replace")
    return chunk if isinstance(chunk, bytes) else event_of(_as_json(chunk))


def __getattr__(name: str) -> MemoryCallback:
    """`memory` is made when LiteLLM first asks for it, so that to import this module opens no store."""
    if name != "memory":
        raise AttributeError(name)
    config = os.environ.get("MNEMOGATE_CONFIG")
    made = globals()[name] = MemoryCallback(load_settings(Path(config) if config else None))
    return made
