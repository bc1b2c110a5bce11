"""The paths that lead to a provider."""

from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.passthrough import Passthrough
from gateway.protocols import PROTOCOLS
from gateway.proxy import Proxy
from gateway.services import Services

# A mistyped call, as to /v1/memories, must not carry a user's words to the provider.
OUR_OWN = ("/v1/memor", "/v1/admin")


class ChatRoutes:
    """Takes chat requests straight to the proxy, past the router and the layers that only the memory API needs."""

    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._proxies = {f"/v1{protocol.path}": Proxy(services, protocol) for protocol in PROTOCOLS}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] == "POST" and (proxy := self._proxies.get(scope["path"])):
            scope["endpoint"] = proxy
            await proxy(scope, receive, send)
        else:
            await self._app(scope, receive, send)


def add_provider_routes(app: FastAPI, services: Services) -> None:
    app.add_middleware(ChatRoutes, services=services)
    passthrough, not_found = Passthrough(services), app.router.default

    async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        is_relayed = scope["type"] == "http" and path.startswith("/v1/") and not path.lower().startswith(OUR_OWN)
        await (passthrough if is_relayed else not_found)(scope, receive, send)

    app.router.default = unrouted
