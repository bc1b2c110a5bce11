"""`upstream`, relayed in each API that it speaks and bridged to its chat completions in the others."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from cachetools import TTLCache

from gateway.protocols.base import object_in, string_in
from gateway.providers.base import Answer, Call, at_once
from gateway.providers.library import litellm
from gateway.providers.relay import Relay
from gateway.providers.routed import Routed
from gateway.wire import parse_leniently

BRIDGED_PATHS = ("/responses", "/messages", "/messages/count_tokens")
NO_SUCH_PATH = (404, 405, 501)
ASK_AGAIN_SECONDS = 600
MAX_REMEMBERED = 1000

_NAMES_AN_OBJECT = re.compile(r"model|previous|conversation|item|vector|container|prompt|file[-_]|resp_", re.IGNORECASE)


class Bridging:
    def __init__(self, relay: Relay, base_url: str, timeout: float) -> None:
        self._relay = relay
        self._base_url = base_url
        self._timeout = timeout
        # By path and model.
        self._bridged: TTLCache[tuple[str, str], None] = TTLCache(MAX_REMEMBERED, ASK_AGAIN_SECONDS)
        self.uses_apps_key = relay.uses_apps_key

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[Answer]:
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
        params = {
            "model": f"openai/{route[1]}",
            "api_base": self._base_url,
            "api_key": self._relay.key_for(call.headers),
        }
        async with Routed(params, self._timeout).open(call) as answer:
            if answer.is_success and not is_known:
                self._bridged[route] = None
            yield answer


def _is_about_the_request(refusal: bytes) -> bool:
    """A 404 may also be for a model, a file or an earlier response."""
    error = parse_leniently(refusal).get("error")
    return bool(_NAMES_AN_OBJECT.search(string_in(error) or string_in(object_in(error).get("message"))))
