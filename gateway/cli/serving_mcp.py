"""`mnemogate mcp`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

from gateway.cli.reaching import start_logging

if TYPE_CHECKING:
    from gateway.client.connecting import Target


def mcp(target: "Target") -> None:
    """Serve the memory to an MCP client, over standard input and output."""
    import asyncio

    from gateway.client.connecting import connect
    from gateway.mcp.tools import create_server

    async def serve() -> None:
        async with connect(target) as memory:
            await create_server(lambda _: nullcontext(memory)).run_stdio_async()

    start_logging(target)
    asyncio.run(serve())
