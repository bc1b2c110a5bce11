"""The byte relay to `upstream`, an OpenAI-compatible server."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import lru_cache
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from gateway.access.gate import KEY_HEADERS
from gateway.access.identity import ENCODED_USER, MEMORY_HEADERS
from gateway.errors import ApiError
from gateway.providers.base import HOP_BY_HOP, Answer, Call, broken_off, passed_back, timed_out, unreachable
from gateway.settings import Settings, Upstream

CONNECT_SECONDS = 15
FIRST_READ, LARGEST_READ = 512, 2**18  # bytes

_OURS_ALONE = HOP_BY_HOP | {
    "accept-encoding",
    "cookie",
    "expect",
    "forwarded",
    "host",
    "origin",
    "referer",
    "x-real-ip",
}
_OUR_PREFIXES = ("proxy-", "sec-", "x-forwarded-", "x-openwebui-")
# With the gateway's key on a request, a header that we do not know could steer what is done with it.
_HARMLESS = (
    "accept",
    "anthropic-",
    "content-type",
    "http-referer",
    "openai-beta",
    "user-agent",
    "x-stainless-",
    "x-title",
)


class Relay:
    def __init__(self, upstream: Upstream, settings: Settings) -> None:
        self._base = URL(upstream.base_url)
        self._name = f"at {self._base.host_port_subcomponent}"
        self._key = upstream.api_key.get_secret_value() if upstream.api_key else None
        self.uses_apps_key = self._key is None and not settings.keys
        rules = settings.apps.rules
        identifying = (*rules.user_headers, *rules.conversation_headers, *MEMORY_HEADERS, ENCODED_USER)
        self._withheld = _OURS_ALONE | {name.lower() for name in identifying}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=4),  # under the 5 s at which servers hang up
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=settings.provider_timeout_seconds),
            cookie_jar=aiohttp.DummyCookieJar(),  # one user's cookie must not ride on another's request
            proxy=None if proxy_bypass(self._base.host or "") else getproxies().get(self._base.scheme),
        )

    @asynccontextmanager
    async def open(self, call: Call) -> AsyncIterator[Answer]:
        url = _address(self._base, call.path, call.query)
        refuse_anothers_key(url.host, self.key_for(call.headers))
        size = FIRST_READ if call.has_head_start else LARGEST_READ
        try:
            response = await self._session.request(
                call.method,
                url,
                data=call.raw or None,
                headers=self._headers(call),
                allow_redirects=False,
                read_bufsize=size,
            )
        except TimeoutError:
            raise timed_out(self._name) from None
        except aiohttp.ClientError as error:
            raise unreachable(self._name, error) from None
        async with response:  # an answer that is left unread closes its connection
            headers = ((name.decode("latin-1"), value.decode("latin-1")) for name, value in response.raw_headers)
            yield Answer(response.status, passed_back(headers), self._body(response, size))

    def key_for(self, received: Mapping[str, str]) -> str | None:
        if not self.uses_apps_key:
            return self._key
        return next((received[name].split()[-1] for name in KEY_HEADERS if received.get(name, "").strip()), None)

    async def close(self) -> None:
        await self._session.close()

    async def _body(self, response: aiohttp.ClientResponse, size: int) -> AsyncIterator[bytes]:
        """Each read may be as large as all before it, so a burst is not taken apart before its opening has left."""
        passed = 0
        try:
            while chunk := await response.content.read(min(max(size, passed), LARGEST_READ)):
                passed += len(chunk)
                yield chunk
        except TimeoutError:
            raise timed_out(self._name) from None
        except aiohttp.ClientError:
            raise broken_off() from None

    def _headers(self, call: Call) -> dict[str, str]:
        headers = {
            name: value
            for name, value in call.headers.items()
            if name not in self._withheld and not name.startswith(_OUR_PREFIXES)
            if self.uses_apps_key or name.startswith(_HARMLESS)
        }
        if self._key:
            headers["authorization"] = f"Bearer {self._key}"
        if "anthropic-version" in headers and (key := self.key_for(call.headers)):
            # Anthropic reads the one header, and most servers that imitate it the other.
            headers.setdefault("authorization", f"Bearer {key}")
            if self._key:
                headers["x-api-key"] = key
        if call.content_type:
            headers["content-type"] = call.content_type
        # A compressor holds chunks back until it has enough of them.
        return headers | {"accept-encoding": "identity"}


def refuse_anothers_key(host: str | None, key: str | None) -> None:
    """An Anthropic app names its model with no prefix, which out of the box would take its key to OpenAI."""
    if host == "api.openai.com" and key and key.startswith("sk-ant-"):
        message = (
            "this is an Anthropic key, and the gateway's upstream is OpenAI; name the model as anthropic/NAME, "
            "or set upstream.base_url to https://api.anthropic.com/v1"
        )
        raise ApiError(401, message, "invalid_api_key")


@lru_cache(maxsize=64)
def _address(base: URL, path: str, query: str) -> URL:
    path, query = base.raw_path.rstrip("/") + path, "&".join(filter(None, (base.raw_query_string, query)))
    return URL.build(scheme=base.scheme, authority=base.raw_authority, path=path, query_string=query, encoded=True)
