"""The paths that lead to a provider."""

from fastapi import FastAPI
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from gateway.passthrough import Passthrough
from gateway.protocols import PROTOCOLS
from gateway.proxy import Proxy
from gateway.services import Services

OUR_OWN = ("/v1/memory", "/v1/admin")  # a mistyped call to these must not carry a user's words to the provider


def add_provider_routes(app: FastAPI, services: Services) -> None:
    for protocol in PROTOCOLS:
        # At the front, since routes are tried in order and these are the ones that must be quick.
        app.router.routes.insert(0, Route(f"/v1{protocol.path}", Proxy(services, protocol), methods=["POST"]))
    passthrough, not_found = Passthrough(services), app.router.default
    app.router.add_route("/v1/chat/completions", passthrough, ["GET"], include_in_schema=False)  # type: ignore[arg-type]

    async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        is_relayed = scope["type"] == "http" and path.startswith("/v1/") and not path.lower().startswith(OUR_OWN)
        await (passthrough if is_relayed else not_found)(scope, receive, send)

    app.router.default = unrouted
