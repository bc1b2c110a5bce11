"""The first thing that a request meets: its key or, with no keys configured, proof that it is local."""

import ipaddress
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote_to_bytes, urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.access.keys import Keyring, RateLimits, fingerprint_of, label_of
from gateway.errors import ApiError
from gateway.policy import RequestPolicy
from gateway.protocols import error_body
from gateway.settings import Key, Settings
from gateway.wire import error_response
from memory_core.model import DEFAULT_NAMESPACE

KEY_HEADERS = ("authorization", "x-api-key", "api-key")
OPEN_PATHS = ("/health/", "/docs", "/ui", "/openapi.json")
ADMIN_PATHS = ("/v1/admin", "/metrics")
MEMORY_PATH = "/v1/memory"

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
                if scope["type"] == "websocket":  # upon this status Codex goes on over HTTP, and upon others it retries
                    raise ApiError(
                        426, "WebSockets are not served; send the request over HTTP", "websocket_unsupported"
                    )
                scope["caller"] = self._admit(scope, path_user)
            except ApiError as error:
                await error_response(error, error_body(scope["path"], error))(scope, receive, send)
                return
        await self._app(scope, receive, send)

    def _admit(self, scope: Scope, path_user: str | None) -> Caller | None:
        headers = Headers(scope=scope)
        if not self._keyring.is_required:
            _require_local(scope, headers, self._settings.cors_origins)
            return Caller(self._keyring.policy_of(DEFAULT_NAMESPACE), user=path_user, is_admin=True)
        if scope["path"].startswith(OPEN_PATHS):
            return None
        offered = (headers[name].split()[-1] for name in KEY_HEADERS if headers.get(name, "").strip())
        key = next(filter(None, map(self._keyring.find, offered)), None)
        if key is None:
            message = (
                "the API key is missing or unknown; send one of this gateway's keys as `Authorization: Bearer KEY`"
            )
            raise ApiError(401, message, "invalid_api_key")
        if key.user and path_user not in (None, key.user):
            raise ApiError(403, "this key belongs to another user than the one in the path", "wrong_user")
        _require_rights(key, scope["path"])
        if _COUNTED not in scope:
            self._rates.take(fingerprint_of(key), key.requests_per_minute or self._settings.limits.requests_per_minute)
        policy = self._keyring.policy_of(key.tenant, key)
        return Caller(policy, key.tenant, key.user or path_user, key.admin, bool(key.user), label_of(key))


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
    for what, is_local in (
        ("address", is_loopback(peer)),
        ("Host", _is_on_loopback(f"//{headers.get('host', 'localhost')}")),
        ("Origin", origin in origins or _is_on_loopback(origin)),
    ):
        if not is_local:
            message = f"the request's {what} is not loopback; add `keys` to the gateway's configuration to serve it"
            raise ApiError(403, message, "keys_required")


@lru_cache(maxsize=16)
def _is_on_loopback(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname)
    except ValueError:
        return False


def _take_user_from_path(scope: Scope) -> str | None:
    """Splits the raw path, so that an encoded slash stays part of the name."""
    raw: bytes = scope["raw_path"]
    if not raw.startswith(b"/u/"):
        return None
    user, _, rest = raw[3:].partition(b"/")
    scope["raw_path"] = b"/" + rest
    scope["path"] = as_text(unquote_to_bytes(b"/" + rest))
    return as_text(unquote_to_bytes(user))
