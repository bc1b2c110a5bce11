"""The paths that lead to a provider."""

from fastapi import FastAPI

from gateway.protocols import PROTOCOLS
from gateway.proxy import Proxy
from gateway.services import Services


def add_provider_routes(app: FastAPI, services: Services) -> None:
    for protocol in PROTOCOLS:
        app.router.add_route(f"/v1{protocol.path}", Proxy(services, protocol), ["POST"])  # type: ignore[arg-type]
