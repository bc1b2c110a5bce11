"""The MCP server."""

from fastapi import FastAPI

from gateway.services import Services


def add_mcp(app: FastAPI, services: Services) -> None: ...
