"""A model provider that speaks OpenAI's wire format. The model's name picks how it behaves."""

import asyncio
import json
import re
import threading
from dataclasses import dataclass

from aiohttp import web

from tests.support.provider_apis import TOO_LONG, OtherApis
from tests.support.servers import BackgroundLoop, free_port

HEAD = {"id": "chatcmpl-7", "created": 7}
USAGE = {"prompt_tokens": 11, "completion_tokens": 4, "total_tokens": 15}
REFUSAL = {"error": {"message": "the provider says no", "type": "refusal", "param": "model", "code": "nope"}}


@dataclass
class Received:
    path: str
    headers: dict
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)


class FakeProvider:
    """`held` sends one word and waits for `release`; `cut` and `dropped` stop short; `error-429` refuses.

    `small` has no room for a memory block, and `chat-only` has none of the other APIs.
    """

    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/v1"
        self.apis = OtherApis(self)
        self.reset()
        self._loop = BackgroundLoop()
        self._loop.run(self._start())

    def reset(self):
        self.reply = "Noted."
        self.call_id = "call_1"
        self.usage = None  # in place of each API's own
        self.objection = lambda _: None  # gives the message with which a request is refused, if it is
        self.received = []
        self.apis.objects.clear()
        self.release = threading.Event()
        self.hung_up = threading.Event()

    def stop(self):
        self._loop.run(self._runner.cleanup())
        self._loop.stop()

    @property
    def last(self):
        return self.received[-1]

    @property
    def block(self):
        """The memory blocks of the latest request."""
        return "\n".join(
            json.loads(f'"{found}"') for found in re.findall(r"<memory>.*?</memory>", self.last.raw.decode())
        )

    def routes(self):
        return [
            web.post("/v1/chat/completions", self._chat),
            web.post("/v1/embeddings", self._embeddings),
            *self.apis.routes(),
        ]

    async def record(self, request):
        headers = {name.lower(): value for name, value in request.headers.items()}
        self.received.append(Received(request.path_qs, headers, await request.read()))
        if message := self.objection(self.last):
            error = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
            raise web.HTTPBadRequest(text=json.dumps(error), content_type="application/json")
        return self.last

    async def _start(self):
        app = web.Application(client_max_size=2**27)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()

    async def _embeddings(self, request):
        texts = (await self.record(request)).body["input"]
        texts = [texts] if isinstance(texts, str) else texts
        vectors = [[str(text).lower().count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"] for text in texts]
        rows = [{"object": "embedding", "index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        return web.json_response({"object": "list", "model": "letters", "data": rows, "usage": USAGE})

    async def _chat(self, request):
        body = (await self.record(request)).body
        model = body["model"]
        if model.startswith("error-"):
            return web.json_response(REFUSAL, status=int(model[6:]), headers={"Retry-After": "12"})
        if model == "small" and self.block:
            return web.json_response(TOO_LONG, status=400)
        if body.get("stream"):
            return await self._stream(request, body)
        if model == "stalling":  # it has accepted, and keeps the connection alive with blanks
            await (response := web.StreamResponse()).prepare(request)
            await response.write(b" ")
        if model in ("held", "stalling"):
            await self._hold()
        choices = [
            {"index": index, "finish_reason": "stop", "message": {"role": "assistant", "content": self._text(index)}}
            for index in range(body.get("n", 1))
        ]
        answer = HEAD | {"object": "chat.completion", "model": model, "choices": choices, "extra": [1]}
        answer["usage"] = self.usage or USAGE
        return web.json_response(answer, headers={"X-Request-Id": "req-7", "Set-Cookie": "session=1"})

    async def _stream(self, request, body):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        model = body["model"]

        async def send(choices, **fields):
            chunk = HEAD | {"object": "chat.completion.chunk", "model": model, "choices": choices} | fields
            await response.write(f"data: {json.dumps(chunk)}\n\n".encode())

        for index in range(body.get("n", 1)):
            for delta in self._deltas(model, index):
                await send([{"index": index, "delta": delta, "finish_reason": None}])
                if model == "held":
                    await self._hold()
        if model == "dropped":
            await response.write(b'data: {"id": "half an ev')
            await asyncio.sleep(0.05)
            request.transport.abort()
        if model in ("cut", "dropped"):
            return response
        for index in range(body.get("n", 1)):
            await send([{"index": index, "delta": {}, "finish_reason": "tool_calls" if model == "tools" else "stop"}])
        if (body.get("stream_options") or {}).get("include_usage"):
            await send([], usage=self.usage or USAGE)
        await response.write(b"data: [DONE]\n\n")
        return response

    def _text(self, index):
        return self.reply if index == 0 else f"Choice {index}."

    def _deltas(self, model, index):
        if model != "tools":
            return [{"role": "assistant", "content": word} for word in re.findall(r"\S+\s*", self._text(index))]
        call = {"index": 0, "id": self.call_id, "type": "function", "function": {"name": "forecast", "arguments": ""}}
        parts = [{"index": 0, "function": {"arguments": part}} for part in ('{"city":', '"Ghent"}')]
        return [{"role": "assistant", "tool_calls": [call]}, *({"tool_calls": [part]} for part in parts)]

    async def _hold(self):
        try:
            while not self.release.is_set():
                await asyncio.sleep(0.01)
        except asyncio.CancelledError:
            self.hung_up.set()
            raise
