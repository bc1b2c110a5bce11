"""A provider on loopback that answers in all three APIs from a script, as strictly as real coding agents need."""

import json
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from tests.support.provider import FakeProvider, Received

Json = dict[str, Any]


@dataclass(frozen=True)
class Move:
    """What the model says, and the tool that it then calls, if any."""

    text: str
    tool: str | None = None
    arguments: Json = field(default_factory=dict)
    namespace: str | None = None  # Codex groups some of its tools


class ScriptedProvider(FakeProvider):
    def __init__(self, script: Callable[[Received], Move]) -> None:
        self.script = script
        super().__init__()

    def routes(self) -> list[web.RouteDef]:
        return [web.post(f"/v1/{path}", self._answer) for path in _APIS]

    async def _answer(self, request: web.Request) -> web.Response:
        received = await self.record(request)
        whole, events = _APIS[request.path.removeprefix("/v1/")](self.script(received), received.body["model"])
        if not received.body.get("stream"):
            return web.json_response(whole)
        return web.Response(text="".join(_framed(events)), content_type="text/event-stream")


def _framed(events: list[Json]) -> Iterator[str]:
    for event in events:
        yield f"event: {event['type']}\n" if "type" in event else ""
        yield f"data: {json.dumps(event)}\n\n"
    if "type" not in events[-1]:
        yield "data: [DONE]\n\n"


def _id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"


def _chat(move: Move, model: str) -> tuple[Json, list[Json]]:
    message: Json = {"role": "assistant", "content": move.text}
    if move.tool:
        function = {"name": move.tool, "arguments": json.dumps(move.arguments)}
        message["tool_calls"] = [{"index": 0, "id": _id("call"), "type": "function", "function": function}]
    head, reason = {"id": _id("chatcmpl"), "created": 1, "model": model}, "tool_calls" if move.tool else "stop"
    usage = {"usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}}
    whole = {"object": "chat.completion", "choices": [{"index": 0, "message": message, "finish_reason": reason}]}
    chunk = head | {"object": "chat.completion.chunk"}
    return head | whole | usage, [
        chunk | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]} | usage,
    ]


def _messages(move: Move, model: str) -> tuple[Json, list[Json]]:
    blocks = [({"type": "text", "text": move.text}, {"text": ""}, {"type": "text_delta", "text": move.text})]
    if move.tool:
        use = {"type": "tool_use", "id": _id("toolu"), "name": move.tool, "input": move.arguments}
        blocks.append((use, {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(move.arguments)}))
    usage = {"input_tokens": 10, "output_tokens": 5}
    head = {"id": _id("msg"), "type": "message", "role": "assistant", "model": model, "usage": usage}
    stop = {"stop_reason": "tool_use" if move.tool else "end_turn", "stop_sequence": None}
    events = [{"type": "message_start", "message": head | {"content": []}}]
    for index, (block, emptied, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block | emptied},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    events += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    return head | stop | {"content": [block for block, *_ in blocks]}, events


def _responses(move: Move, model: str) -> tuple[Json, list[Json]]:
    content = [{"type": "output_text", "text": move.text, "annotations": []}]
    items: list[Json] = [{"type": "message", "id": _id("msg"), "role": "assistant", "content": content}]
    if move.tool:
        call = {"name": move.tool, "arguments": json.dumps(move.arguments), "call_id": _id("call")}
        named = {"namespace": move.namespace} if move.namespace else {}
        items.append({"type": "function_call", "id": _id("fc")} | call | named)
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    head = {"id": _id("resp"), "object": "response", "created_at": 1, "model": model}
    whole = head | {"status": "completed", "output": items, "usage": usage}
    events = [{"type": "response.created", "response": head | {"status": "in_progress", "output": []}}]
    for index, item in enumerate(items):
        events += [{"type": f"response.output_item.{step}", "output_index": index, "item": item} for step in _STEPS]
    return whole, [*events, {"type": "response.completed", "response": whole}]


_STEPS = ("added", "done")
_APIS = {"chat/completions": _chat, "messages": _messages, "responses": _responses}
