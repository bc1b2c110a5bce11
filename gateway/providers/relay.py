"""The byte relay, and `upstream` as reached through it. An app's own key goes to its issuer, and to no other."""

import re
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import lru_cache
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from gateway.access.gate import offered_keys
from gateway.access.identity import ENCODED_USER, MEMORY_HEADERS
from gateway.errors import ApiError, broken_off, timed_out, unreachable
from gateway.providers.base import HOP_BY_HOP, Call, ProviderAnswer, passed_back
from gateway.providers.library import address_of, provider_of, steering
from gateway.settings import Settings, Upstream
from gateway.wire import Json

CONNECT_SECONDS = 15
READ_BYTES = 2**18

_OURS_ALONE = {"accept-encoding", "cookie", "expect", "forwarded", "host", "origin", "referer", "x-real-ip"}
_OUR_PREFIXES = ("proxy-", "sec-", "x-forwarded-", "x-openwebui-")
# With the gateway's key on a request, a header that we do not know could steer what is done with it.
_OF_SDKS = ("anthropic-", "openai-beta", "x-stainless-", "http-referer", "x-title")
_HARMLESS = ("accept", "content-type", "user-agent", *_OF_SDKS)
_WORKSPACE = "anthropic-workspace-id"  # picks whose bill and files a key uses

TAKE_APPS_KEY = ("anthropic", "gemini")  # their keys can be told from all others
# Many providers imitate OpenAI's prefix, so `openai` stands for them all.
_ISSUER = re.compile(r"(?P<anthropic>sk-ant-)|(?P<gemini>AIza)|(?P<openai>sk-)|(?P<groq>gsk_)|(?P<xai>xai-)")
_HOSTS = {"api.anthropic.com": "anthropic", "api.openai.com": "openai", "generativelanguage.googleapis.com": "gemini"}


class Connections:
    """Sends a call's bytes to a provider, and gives back the provider's."""

    def __init__(self, settings: Settings) -> None:
        rules = settings.apps.rules
        identifying = (*rules.user_headers, *rules.conversation_headers, *MEMORY_HEADERS, ENCODED_USER)
        self._withheld = HOP_BY_HOP | _OURS_ALONE | {name.lower() for name in identifying}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=4),  # under the 5 s at which servers hang up
            cookie_jar=aiohttp.DummyCookieJar(),  # one user's cookie must not ride on another's request
        )

    def passed_on(self, call: Call, *, with_apps_key: bool) -> dict[str, str]:
        """Those of the app's headers that the provider gets."""
        if not with_apps_key and _WORKSPACE in call.headers:
            raise steering(_WORKSPACE)
        return {
            name: value
            for name, value in call.headers.items()
            if name not in self._withheld and not name.startswith(_OUR_PREFIXES)
            if with_apps_key or name.startswith(_HARMLESS)
        }

    @asynccontextmanager
    async def open(
        self, base: URL, call: Call, headers: dict[str, str], timeout: float
    ) -> AsyncIterator[ProviderAnswer]:
        provider = f"at {base.host_port_subcomponent}"
        ours = {"content-type": call.content_type} if call.content_type else {}
        ours["accept-encoding"] = "identity"  # a compressor holds chunks back until it has enough of them
        try:
            response = await self._session.request(
                call.method,
                _address(base, call.path, call.query),
                data=call.raw or None,
                headers=headers | ours,
                allow_redirects=False,
                read_bufsize=READ_BYTES,
                proxy=_proxy_for(base),
                timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=timeout),
            )
        except TimeoutError:
            raise timed_out(provider) from None
        except aiohttp.ClientError as error:
            raise unreachable(provider, error) from None
        async with response:  # an answer that is left unread closes its connection
            sent = ((name.decode("latin-1"), value.decode("latin-1")) for name, value in response.raw_headers)
            yield ProviderAnswer(response.status, passed_back(sent), _body(response, provider))

    async def close(self) -> None:
        await self._session.close()


class Relay:
    def __init__(self, upstream: Upstream, settings: Settings, connections: Connections) -> None:
        self.base_url, self._base = upstream.base_url, URL(upstream.base_url)
        self._key = upstream.api_key.get_secret_value() if upstream.api_key else None
        self.timeout = settings.provider_timeout_seconds
        self._connections = connections
        self.uses_apps_key = self._key is None and not settings.keys

    def open(self, call: Call) -> AbstractAsyncContextManager[ProviderAnswer]:
        key, headers = self.key_for(call.headers), self._connections.passed_on(call, with_apps_key=self.uses_apps_key)
        for sent in (self._key, *offered_keys(headers).values()):
            refuse_anothers_key(self._base.host, sent)
        if self._key:
            headers["authorization"] = f"Bearer {self._key}"
        if "anthropic-version" in headers and key:
            # Anthropic reads the one header, and most servers that imitate it the other.
            headers.setdefault("authorization", f"Bearer {key}")
            if self._key:
                headers["x-api-key"] = key
        return self._connections.open(self._base, call, headers, self.timeout)

    def key_for(self, received: Mapping[str, str]) -> str | None:
        return next(iter(offered_keys(received).values()), None) if self.uses_apps_key else self._key


async def _body(response: aiohttp.ClientResponse, provider: str) -> AsyncIterator[bytes]:
    try:
        async for chunk in response.content.iter_any():
            yield chunk
    except TimeoutError:
        raise timed_out(provider) from None
    except aiohttp.ClientError:
        raise broken_off() from None


@lru_cache(maxsize=64)
def _proxy_for(base: URL) -> str | None:
    return None if proxy_bypass(base.host or "") else getproxies().get(base.scheme)


@lru_cache(maxsize=64)
def _address(base: URL, path: str, query: str) -> URL:
    path, query = base.raw_path.rstrip("/") + path, "&".join(filter(None, (base.raw_query_string, query)))
    return URL.build(scheme=base.scheme, authority=base.raw_authority, path=path, query_string=query, encoded=True)


def apps_key_for(params: Json, headers: Mapping[str, str]) -> str | None:
    """The app's key, if it is for the provider of this entry of `model_list`, and the entry names none."""
    provider = provider_of(params)
    if params.get("api_key") or provider not in TAKE_APPS_KEY:
        return None
    # A server that imitates Anthropic has keys of no known look, and an app that speaks its API has one of those.
    is_imitation = provider == "anthropic" and address_of(params) and "anthropic-version" in headers
    issuers = (provider, None) if is_imitation else (provider,)
    keys = offered_keys(headers).values()
    return next((key for issuer in issuers for key in keys if _issuer_of(key) == issuer), None)


def refuse_anothers_key(host: str | None, key: str | None) -> None:
    """An Anthropic app names its model with no prefix, which out of the box would take its key to OpenAI."""
    if host in _HOSTS and key and (issuer := _issuer_of(key)) not in (None, _HOSTS[host]):
        message = (
            f"this key is another provider's, and is not sent to the gateway's upstream at {host}; name the model as "
            f"model_list does, such as {issuer}/NAME, or change upstream.base_url"
        )
        raise ApiError(401, message, "invalid_api_key")


def _issuer_of(key: str) -> str | None:
    return found.lastgroup if (found := _ISSUER.match(key)) else None
