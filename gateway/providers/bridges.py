"""Providers that are relayed in each API that they speak, and reached through LiteLLM in the others."""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from cachetools import TTLCache
from yarl import URL

from gateway.access.gate import KEY_HEADERS, offered_keys
from gateway.providers.base import Call, Provider, ProviderAnswer, at_once, with_betas
from gateway.providers.library import address_of, chosen, litellm, provider_of
from gateway.providers.relay import Connections, Relay
from gateway.providers.translator import FIELDS, Translator
from gateway.wire import Json, encode, object_in, parse_leniently, string_in

BRIDGED_PATHS = ("/responses", "/messages", "/messages/count_tokens")
NO_SUCH_PATH = (404, 405, 501)
ASK_AGAIN_SECONDS = 600
MAX_REMEMBERED = 1000

_NAMES_AN_OBJECT = re.compile(r"model|previous|conversation|item|vector|container|prompt|file[-_]|resp_", re.IGNORECASE)

API = "https://api.anthropic.com"
API_VERSION = "2023-06-01"
OAUTH_PREFIX, OAUTH_BETA = "sk-ant-oat", "oauth-2025-04-20"
_CLAUDES_FIELDS = FIELDS["native_messages"].translated
# An entry that says anything else needs LiteLLM to act on it.
_UNDERSTOOD = frozenset(
    f"""api_base api_key base_url custom_llm_provider drop_params extra_headers max_retries model num_retries timeout
    {_CLAUDES_FIELDS}""".split()
)


class BridgedUpstream:
    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        # By path and model.
        self._bridged: TTLCache[tuple[str, str], None] = TTLCache(MAX_REMEMBERED, ASK_AGAIN_SECONDS)
        self.uses_apps_key = relay.uses_apps_key

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[ProviderAnswer]:
        route = (call.path, call.body["model"])
        is_known = route in self._bridged
        if not is_known:
            async with self._relay.open(call) as answer:
                if call.path not in BRIDGED_PATHS or answer.status not in NO_SUCH_PATH:
                    yield answer
                    return
                content = await answer.read()
            if _is_about_the_request(content):
                yield replace(answer, body=at_once(content))
                return
            await asyncio.to_thread(litellm)
        key = self._relay.key_for(call.headers)
        params = {"model": f"openai/{route[1]}", "api_base": self._relay.base_url, "api_key": key}
        async with Translator(params, self._relay.timeout).open(call) as answer:
            if answer.is_success and not is_known:
                self._bridged[route] = None
            yield answer


def _is_about_the_request(refusal: bytes) -> bool:
    """A 404 may also be for a model, a file or an earlier response."""
    error = parse_leniently(refusal).get("error")
    return bool(_NAMES_AN_OBJECT.search(string_in(error) or string_in(object_in(error).get("message"))))


class Claude:
    def __init__(self, params: Json, timeout: float, connections: Connections, routed: Provider) -> None:
        """`routed` serves the other APIs."""
        self._params = params
        self._timeout = float(params.get("timeout") or timeout)
        self._connections = connections
        self._routed = routed
        self.uses_apps_key = routed.uses_apps_key

    @staticmethod
    def can_serve(params: Json) -> bool:
        """With no key at hand, LiteLLM may yet get one by workload identity, or else says which is missing."""
        is_plain = provider_of(params) == "anthropic" and params.keys() <= _UNDERSTOOD
        return is_plain and bool(address_of(params) or _credentials(params))

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[ProviderAnswer]:
        if call.path.startswith("/messages"):
            is_counting = call.path != "/messages"
            defaults = {} if is_counting else chosen(self._params, _CLAUDES_FIELDS)
            body = defaults | call.body | {"model": self._params["model"].removeprefix("anthropic/")}
            sent = replace(call, body=body, raw=encode(body))
            async with self._connections.open(self._base(), sent, self._headers(call), self._timeout) as answer:
                if not (is_counting and answer.status in NO_SUCH_PATH):  # an imitation's tokens are estimated
                    yield answer
                    return
        async with self._routed.open(call) as answer:
            yield answer

    def _base(self) -> URL:
        """Found as LiteLLM finds it, so that all APIs lead to one place."""
        ambient = os.environ.get("ANTHROPIC_API_BASE") or os.environ.get("ANTHROPIC_BASE_URL")
        url = URL(address_of(self._params) or ambient or API)
        root = url.path.rstrip("/").removesuffix("/messages").removesuffix("/v1")
        return url.with_path(f"{root}/v1", keep_query=True)

    def _headers(self, call: Call) -> dict[str, str]:
        apps = {"anthropic-version": API_VERSION} | self._connections.passed_on(call, with_apps_key=self.uses_apps_key)
        if self.uses_apps_key:  # under the header in which it came, and without any other key
            own = [name for name, key in offered_keys(apps).items() if key == self._params["api_key"]]
            headers = {name: value for name, value in apps.items() if name not in KEY_HEADERS or name in own}
        else:
            headers = apps | _credentials(self._params)
            if OAUTH_PREFIX in headers.get("authorization", ""):
                headers = with_betas(headers, "anthropic-beta", OAUTH_BETA)
        configured = {name.lower(): value for name, value in (self._params.get("extra_headers") or {}).items()}
        if betas := configured.pop("anthropic-beta", None):
            headers = with_betas(headers, "anthropic-beta", betas)
        return headers | configured


def _credentials(params: Json) -> dict[str, str]:
    """An entry with an address of its own is sent nothing from the environment."""
    ambient = {} if address_of(params) else os.environ
    if key := params.get("api_key") or ambient.get("ANTHROPIC_API_KEY"):
        return {"authorization": f"Bearer {key}"} if key.startswith(OAUTH_PREFIX) else {"x-api-key": key}
    return {"authorization": f"Bearer {token}"} if (token := ambient.get("ANTHROPIC_AUTH_TOKEN")) else {}
