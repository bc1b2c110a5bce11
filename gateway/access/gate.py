"""The first thing that a request meets: its key or, with no keys configured, proof that it is local."""

import hashlib
import ipaddress
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes, urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.errors import ApiError
from gateway.protocols import error_body
from gateway.settings import Key
from gateway.wire import error_response
from memory_core.model import DEFAULT_NAMESPACE

KEY_HEADERS = ("authorization", "x-api-key", "api-key")
OPEN_PATHS = ("/health/", "/docs", "/ui", "/openapi.json")


@dataclass(frozen=True, slots=True)
class Caller:
    """`user` is the outer name: the key's own user, or else the one in the path."""

    tenant: str = DEFAULT_NAMESPACE
    user: str | None = None
    is_admin: bool = False


class Gate:
    """Admits a request, takes `/u/{user}` off its path, and leaves a `Caller` in its scope."""

    def __init__(self, app: ASGIApp, keys: Sequence[Key]) -> None:
        self._app = app
        # Looked up by hash, so that the time taken tells nothing of how much of a guess was right.
        self._keys = {_hashed(entry.key.get_secret_value()): entry for entry in keys}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            try:
                scope["caller"] = self._admit(scope, _take_user_from_path(scope))
            except ApiError as error:
                await error_response(error, error_body(scope["path"], error))(scope, receive, send)
                return
        await self._app(scope, receive, send)

    def _admit(self, scope: Scope, path_user: str | None) -> Caller | None:
        headers = Headers(scope=scope)
        if not self._keys:
            _require_local(scope, headers)
            return Caller(user=path_user, is_admin=True)
        if scope["path"].startswith(OPEN_PATHS):
            return None
        offered = (headers[name].split()[-1] for name in KEY_HEADERS if headers.get(name, "").strip())
        key = next(filter(None, (self._keys.get(_hashed(secret)) for secret in offered)), None)
        if key is None:
            message = (
                "the API key is missing or unknown; send one of this gateway's keys as `Authorization: Bearer KEY`"
            )
            raise ApiError(401, message, "invalid_api_key")
        if key.user and path_user not in (None, key.user):
            raise ApiError(403, "this key belongs to another user than the one in the path", "wrong_user")
        return Caller(key.tenant, key.user or path_user, key.admin)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def as_text(raw: bytes) -> str:
    """Names are UTF-8. Other bytes are spelt out, so that two names never become one."""
    return raw.decode(errors="backslashreplace")


def _require_local(scope: Scope, headers: Headers) -> None:
    """Any web page can make a browser call loopback, by its address or by a name that it has pointed there."""
    peer = scope["client"][0] if scope.get("client") else "localhost"
    try:
        host = urlsplit(f"//{headers.get('host', 'localhost')}").hostname
        origin = urlsplit(headers.get("origin", "//localhost")).hostname
    except ValueError:
        host = origin = None
    for what, name in (("address", peer), ("Host", host), ("Origin", origin)):
        if not is_loopback(name):
            message = f"the request's {what} is not loopback; add `keys` to the gateway's configuration to serve it"
            raise ApiError(403, message, "keys_required")


def _take_user_from_path(scope: Scope) -> str | None:
    """Splits the raw path, so that an encoded slash stays part of the name."""
    raw: bytes = scope["raw_path"]
    if not raw.startswith(b"/u/"):
        return None
    user, _, rest = raw[3:].partition(b"/")
    scope["raw_path"] = b"/" + rest
    scope["path"] = as_text(unquote_to_bytes(b"/" + rest))
    return as_text(unquote_to_bytes(user))


def _hashed(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
