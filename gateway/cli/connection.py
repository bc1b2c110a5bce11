"""Reaches a user's memory: at a running gateway, or else at one that lives inside this process."""

import logging
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

import httpx

from gateway.cli.session import MemoryAddress
from gateway.client import BASE_URL, InProcess, MemoryClient, segment
from gateway.errors import GatewayError

if TYPE_CHECKING:
    from gateway.settings import Settings

DEFAULT_USER = "me"
TIMEOUT = httpx.Timeout(900, connect=10)

_USER_IN_URL = re.compile(r"/u/[^/]+$")


@asynccontextmanager
async def connect(
    target: MemoryAddress, provider_key: str | None = None, chats: bool = False, writes: bool = True
) -> AsyncIterator[MemoryClient]:
    """`provider_key` is for a gateway that has no keys, and passes the caller's own on to its provider.

    Maintenance needs the reader, which is slow to load, so only a caller that `writes` takes it on.
    """
    async with AsyncExitStack() as stack:
        if target.url:
            if target.tenant:
                raise GatewayError("--tenant is for the store on this machine; at a gateway, the key names the tenant")
            url = gateway_url(target.url)
            is_near = url.host in ("localhost", "127.0.0.1", "::1")
            key, base = target.key or (provider_key if is_near else None), str(url).rstrip("/").removesuffix("/v1")
            http = httpx.AsyncClient(timeout=TIMEOUT, trust_env=not is_near)
        else:
            transport, key = await stack.enter_async_context(_own_gateway(target, chats, writes))
            key, base = key or provider_key, BASE_URL
            http = httpx.AsyncClient(transport=transport)
        await stack.enter_async_context(http)
        http.headers = httpx.Headers(_headers(key, target.agent, target.project_id), encoding="utf-8")
        await _aim(http, base, target.user, has_key=bool(target.key))
        yield MemoryClient(http)


async def _aim(http: httpx.AsyncClient, base: str, user: str | None, has_key: bool) -> None:
    """The user is the one asked for, the URL's, the key's own, or else `me`."""
    if user is None and _USER_IN_URL.search(base):
        http.base_url = httpx.URL(f"{base}/v1")
        return
    base = _USER_IN_URL.sub("", base)
    http.base_url = httpx.URL(f"{base}/u/{segment(DEFAULT_USER if user is None else user)}/v1")
    if user is None and has_key:
        try:
            await MemoryClient(http).call("GET", "/agents", params={"limit": 1})
        except GatewayError as error:
            if error.code == "wrong_user":
                http.base_url = httpx.URL(f"{base}/v1")


def gateway_url(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url.strip())
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or (parsed.port or 0) > 65535 or parsed.query:
        raise GatewayError("--url must be a gateway's address, such as http://127.0.0.1:4000")
    return parsed


def _headers(key: str | None, agent: str | None, project: str | None) -> dict[str, str]:
    for option, value in (("--key", key), ("--agent", agent), ("--project", project)):
        if value and not value.strip().isprintable():
            raise GatewayError(f"{option} must be one line of text")
    headers = {"authorization": key and f"Bearer {key.strip()}", "x-agent-id": agent, "x-project-id": project}
    return {"content-type": "application/json"} | {name: value.strip() for name, value in headers.items() if value}


@asynccontextmanager
async def _own_gateway(
    target: MemoryAddress, chats: bool, writes: bool
) -> AsyncIterator[tuple[httpx.AsyncBaseTransport, str | None]]:
    from gateway.app import create_app
    from gateway.runtime.logs import configure_logging
    from gateway.runtime.services import Services
    from gateway.settings import load_settings

    configure_logging(level="warning")
    logging.getLogger("gateway.audit").setLevel(logging.WARNING)
    settings, key = _with_a_key(load_settings(target.config), target)
    if not (chats or settings.helper_model or settings.hosted_embedding_model):
        settings = settings.model_copy(update={"model_list": []})  # LiteLLM takes seconds to import
    services = Services(settings)
    async with services.running(maintains=writes):
        await services.warm.wait()
        yield InProcess(create_app(services)), key


def _with_a_key(settings: "Settings", target: MemoryAddress) -> tuple["Settings", str | None]:
    """Whoever can open the store needs no key to it, so one is made up for the tenant."""
    from memory_core.arguments import checked

    if settings.keys and target.key:
        return settings, target.key
    tenants = {target.tenant} if target.tenant else {key.tenant for key in settings.keys}
    if len(tenants) > 1:
        raise GatewayError(f"the store has several tenants ({', '.join(sorted(tenants))}); give --tenant or --key")
    if not tenants:
        return settings, None
    secret = secrets.token_urlsafe()
    with checked():
        # Made anew, not copied, so that the keys are not reloaded from the file.
        return settings.model_validate(dict(vars(settings), keys=[{"key": secret, "tenant": tenants.pop()}])), secret
