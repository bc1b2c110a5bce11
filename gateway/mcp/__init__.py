"""The MCP server. Its parts are imported late, so that `mnemogate mcp --url` starts without a gateway's own weight."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import FastAPI

    from gateway.runtime.services import Services


def add_mcp(app: "FastAPI", services: "Services") -> None:
    from gateway.mcp.http import PATHS, Endpoint

    endpoint = Endpoint(services)
    for path in PATHS:
        app.router.add_route(path, endpoint, ["POST"], include_in_schema=False)  # type: ignore[arg-type]
