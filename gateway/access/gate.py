"""The first thing that a request meets: its key or, with no keys configured, proof that it is local."""

import ipaddress
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote_to_bytes, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.access.keys import Keyring, RateLimits, fingerprint_of, label_of
from gateway.errors import ApiError
from gateway.policy import RequestPolicy
from gateway.protocols import error_response
from gateway.settings import Key, Settings
from memory_core.model import DEFAULT_NAMESPACE

KEY_HEADERS = ("authorization", "x-api-key", "api-key")
OPEN_PATHS = ("/health/", "/docs", "/ui", "/openapi.json")
ADMIN_PATHS = ("/v1/admin", "/metrics")
MEMORY_PATH = "/v1/memory"
DEPLOYMENT = "mnemogate.deployment"  # a key of the scope: the model that an Azure client names in the path
# Docker Desktop and Podman bring a container's request to loopback, under one of these names.
FROM_A_CONTAINER = ("host.docker.internal", "host.containers.internal")

_AZURE_PATH = re.compile(rb"/openai(?:/v1|/deployments/([^/]+))?(/.+)")
_COUNTED = "mnemogate.counted"  # a key of the scope, where no client can put anything


@dataclass(frozen=True, slots=True)
class Caller:
    """`user` is the outer name: the key's own user, or else the one in the path."""

    policy: RequestPolicy
    tenant: str = DEFAULT_NAMESPACE
    user: str | None = None
    is_admin: bool = False
    is_personal: bool = False
    key_label: str | None = None  # None on a gateway with no keys


class Gate:
    """Admits a request, takes `/u/{user}` off its path, and leaves a `Caller` in its scope."""

    def __init__(self, app: ASGIApp, settings: Settings, keyring: Keyring, rates: RateLimits) -> None:
        self._app = app
        self._settings = settings
        self._keyring = keyring
        self._rates = rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] in ("http", "websocket"):
            try:
                path_user = _take_user_from_path(scope)
                _translate_from_azure(scope)
                if scope["type"] == "websocket":  # upon this status Codex goes on over HTTP, and upon others it retries
                    raise ApiError(426, "WebSockets are not served; send it over HTTP", "websocket_unsupported")
                scope["caller"] = self._admit(scope, path_user)
            except ApiError as error:
                await error_response(scope["path"], error)(scope, receive, send)
                return
        await self._app(scope, receive, send)

    def _admit(self, scope: Scope, path_user: str | None) -> Caller | None:
        headers = Headers(scope=scope)
        if not self._keyring.is_required:
            _require_local(scope, headers, self._settings.cors_origins)
            return Caller(self._keyring.policy_of(DEFAULT_NAMESPACE), user=path_user, is_admin=True)
        if scope["path"].startswith(OPEN_PATHS):
            return None
        key = next(filter(None, map(self._keyring.find, offered_keys(headers).values())), None)
        if key is None:
            message = "the API key is missing or unknown; send one of the gateway's keys as `Authorization: Bearer KEY`"
            raise ApiError(401, message, "invalid_api_key")
        if key.user and path_user not in (None, key.user):
            raise ApiError(403, "this key belongs to another user than the one in the path", "wrong_user")
        _require_rights(key, scope["path"])
        if _COUNTED not in scope:
            self._rates.take(fingerprint_of(key), key.requests_per_minute or self._settings.limits.requests_per_minute)
        policy = self._keyring.policy_of(key.tenant, key)
        return Caller(policy, key.tenant, key.user or path_user, key.admin, bool(key.user), label_of(key))


def offered_keys(headers: Mapping[str, str]) -> dict[str, str]:
    """By the header that holds each."""
    return {name: headers[name].split()[-1] for name in KEY_HEADERS if headers.get(name, "").strip()}


def already_counted(app: ASGIApp) -> ASGIApp:
    """The app, for calls made on behalf of an admitted request. They meet every check but the rate limit."""

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, _COUNTED: True}, receive, send)

    return call


@lru_cache(maxsize=16)
def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def as_text(raw: bytes) -> str:
    """Names are UTF-8. Other bytes are spelt out, so that two names never become one."""
    return raw.decode(errors="backslashreplace")


def _require_rights(key: Key, path: str) -> None:
    if path.startswith(ADMIN_PATHS) and not key.admin:
        raise ApiError(403, "this call needs a key with `admin: true`", "admin_required")
    if path.startswith(MEMORY_PATH) and key.chat_only:
        raise ApiError(403, "this key is limited to chat, and cannot use the memory API", "chat_only")


def _require_local(scope: Scope, headers: Headers, origins: Sequence[str]) -> None:
    """Any web page can make a browser call loopback, by its address or by a name that it has pointed there."""
    peer = scope["client"][0] if scope.get("client") else "localhost"
    origin = headers.get("origin", "//localhost")
    host = _host_in(f"//{headers.get('host', 'localhost')}")
    # A browser sends no Origin with a GET, and a hostile network could resolve such a name, so a GET tells nothing.
    is_harmless = scope["method"] not in ("GET", "HEAD") or scope["path"] in ("/v1/models", "/health/ready")
    for what, is_local in (
        ("address", is_loopback(peer)),
        ("Host", is_loopback(host) or (host in FROM_A_CONTAINER and is_harmless)),
        ("Origin", origin in origins or is_loopback(_host_in(origin))),
    ):
        if not is_local:
            message = f"the request's {what} is not loopback; add `keys` to the gateway's configuration to serve it"
            raise ApiError(403, f"{message}, or for a container see `mnemogate connect APP --docker`", "keys_required")


@lru_cache(maxsize=16)
def _host_in(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def _translate_from_azure(scope: Scope) -> None:
    """Gives a request of the `AzureOpenAI` client the path, query and key that any other provider expects."""
    if (found := _AZURE_PATH.fullmatch(scope["raw_path"])) is None:
        return
    scope["raw_path"] = b"/v1" + found[2]
    scope["path"], scope[DEPLOYMENT] = (as_text(unquote_to_bytes(raw or b"")) for raw in (scope["raw_path"], found[1]))
    fields = scope["query_string"].split(b"&")
    scope["query_string"] = b"&".join(field for field in fields if not field.startswith(b"api-version="))
    if key := (headers := MutableHeaders(scope=scope)).get("api-key"):
        headers["authorization"] = f"Bearer {key}"
        del headers["api-key"]


def _take_user_from_path(scope: Scope) -> str | None:
    """Splits the raw path, so that an encoded slash stays part of the name."""
    raw: bytes = scope["raw_path"]
    if not raw.startswith(b"/u/"):
        return None
    user, _, rest = raw[3:].partition(b"/")
    scope["raw_path"] = b"/" + rest
    scope["path"] = as_text(unquote_to_bytes(b"/" + rest))
    return as_text(unquote_to_bytes(user))
