"""Calls an ASGI app with no socket between. httpx's own transport for that holds a reply back until it is whole."""

import asyncio
from collections.abc import AsyncIterator

import httpx
from starlette.types import ASGIApp, Message

BASE_URL = "http://localhost"


class InProcess(httpx.AsyncBaseTransport):
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        scope = {
            "type": "http",
            "asgi": {"version": "3.0"},
            "http_version": "1.1",
            "scheme": "http",
            "method": request.method,
            "path": request.url.path,
            "raw_path": request.url.raw_path.partition(b"?")[0],
            "query_string": request.url.query,
            "headers": [(name.lower(), value) for name, value in request.headers.raw],
        }
        exchange = _Exchange(self._app, scope, await request.aread())
        try:
            start = await exchange.next_message()
        except BaseException:
            await exchange.aclose()
            raise
        return httpx.Response(start["status"], headers=start.get("headers"), stream=exchange)


class _Exchange(httpx.AsyncByteStream):
    def __init__(self, app: ASGIApp, scope: Message, body: bytes) -> None:
        self._inward, self._outward = asyncio.Queue[Message](), asyncio.Queue[Message | None]()
        self._inward.put_nowait({"type": "http.request", "body": body})
        self._serving = asyncio.ensure_future(app(scope, self._inward.get, self._outward.put))
        self._serving.add_done_callback(lambda _: self._outward.put_nowait(None))

    async def next_message(self) -> Message:
        if (message := await self._outward.get()) is None:
            raise httpx.ReadError("the gateway ended before its answer did")
        return message

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while True:
            message = await self.next_message()
            yield message.get("body", b"")
            if not message.get("more_body"):
                return

    async def aclose(self) -> None:
        """Hangs up, and lets the app finish as it would behind a server. A failure of its own is left to the log."""
        self._inward.put_nowait({"type": "http.disconnect"})
        await asyncio.wait([self._serving])
