"""One user's memory through a gateway's API, for the everyday commands and the MCP tools.

The gateway may run elsewhere, or inside this process. Keys, limits and audits are then the API's, whoever calls.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import quote, unquote

import httpx
from starlette.types import ASGIApp, Message

from gateway.errors import GatewayError

PAGE = 5000
QUEUE_SECONDS = 5
BASE_URL = "http://localhost"


def segment(name: str) -> str:
    """A name as one step of a path. Left as they are, two dots would make "delete this" mean "erase the user"."""
    if not name.strip("./ "):
        raise GatewayError(f"{name[:20]!r} is not a name or an id")
    return quote(name, safe="", errors="backslashreplace").replace(".", "%2E")


class MemoryClient:
    """`http` has the base URL up to `/v1`, and the key."""

    def __init__(self, http: httpx.AsyncClient) -> None:
        self._http = http

    @property
    def user(self) -> str | None:
        """The user in the base URL. Without one, the key or a header names the user."""
        *_, marker, name, _, _ = ["", "", *self._http.base_url.raw_path.decode().split("/")]
        return unquote(name) if marker == "u" else None

    async def call(self, method: str, path: str, body: object = None, params: Mapping[str, Any] | None = None) -> Any:
        async with self._answer(method, f"memory{path}", body, params=params) as response:
            try:
                return json.loads(await response.aread())
            except ValueError:
                raise GatewayError(f"what answers at {self._address} is not a mnemogate") from None

    async def delete(self, path: str, *, dry_run: bool = False) -> Any:
        if dry_run and not (await self.call("GET", "/whoami")).get("dry_runs"):
            raise GatewayError(f"the gateway at {self._address} is too old to say what would go; upgrade it")
        return await self.call("DELETE", path, params={"dry_run": True} if dry_run else None)

    async def all(self, path: str, params: Mapping[str, Any] | None = None) -> list[Any]:
        """Every page of a list."""
        found: list[Any] = []
        while True:
            page = await self.call("GET", path, params={**(params or {}), "limit": PAGE, "offset": len(found)})
            found += page["data"]
            if not page["has_more"]:
                return found

    async def download(self, path: str, write: Callable[[bytes], object]) -> None:
        async with self._answer("GET", f"memory{path}") as response:
            async for chunk in response.aiter_bytes():
                write(chunk)

    async def search(self, query: str, **options: object) -> Any:
        """Turns that are still queued are searched too, as they would be for a chat."""
        with suppress(TimeoutError, GatewayError):  # if the fault is not the queue's, the search will meet it too
            async with asyncio.timeout(QUEUE_SECONDS):
                await self.call("POST", "/flush")
        return await self.call("POST", "/search", {"query": query} | options)

    async def chat(
        self, model: str, messages: Sequence[object], headers: Mapping[str, str], on_text: Callable[[str], object]
    ) -> httpx.Headers:
        """Streams a reply through the proxy, and returns the answer's headers."""
        body = {"model": model, "messages": messages, "stream": True}
        async with self._answer("POST", "chat/completions", body, headers=headers) as response:
            async for line in _lines(response):
                event = _object_in(line.removeprefix(b"data:"))
                if event.get("error"):
                    raise GatewayError(_message_in(event) or "the provider failed")
                for choice in event.get("choices") or ():
                    if text := (choice.get("delta") or choice.get("message") or {}).get("content"):
                        on_text(str(text))
            return response.headers

    @property
    def _address(self) -> str:
        return f"{self._http.base_url.scheme}://{self._http.base_url.netloc.decode()}"

    @asynccontextmanager
    async def _answer(self, method: str, path: str, body: object = None, **more: Any) -> AsyncIterator[httpx.Response]:
        content = None if body is None else json.dumps(body).encode()
        try:
            async with self._http.stream(method, path, content=content, **more) as response:
                if not response.is_success:
                    refusal = _object_in(await response.aread())
                    fallback = f"{self._address} answered with status {response.status_code}"
                    code = refusal["error"].get("code") if isinstance(refusal.get("error"), dict) else None
                    raise GatewayError(_message_in(refusal) or fallback, code)
                yield response
        except httpx.ConnectError:
            raise GatewayError(f"cannot reach a gateway at {self._address}; is `mnemogate serve` running?") from None
        except httpx.RequestError as error:
            raise GatewayError(f"the connection to {self._address} failed ({type(error).__name__})") from None


async def _lines(response: httpx.Response) -> AsyncIterator[bytes]:
    """Split as bytes: as text, a reply's own U+2028 would end a line too."""
    rest = b""
    async for chunk in response.aiter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            yield line
    yield rest


def _object_in(raw: bytes) -> dict[str, Any]:
    try:
        value = json.loads(raw)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _message_in(answer: Mapping[str, Any]) -> str:
    error = answer.get("error")
    return str((error.get("message") if isinstance(error, dict) else error) or "")


class InProcess(httpx.AsyncBaseTransport):
    """Calls an ASGI app with no socket between. httpx's own transport for that holds a reply back until it is whole."""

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
        exchange = _AppReply(self._app, scope, await request.aread())
        try:
            start = await exchange.next_message()
        except BaseException:
            await exchange.aclose()
            raise
        return httpx.Response(start["status"], headers=start.get("headers"), stream=exchange)


class _AppReply(httpx.AsyncByteStream):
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
