"""The fake provider's APIs besides chat. Like a real one, it shows whatever it keeps to whoever has its key."""

import json
import re
import uuid

from aiohttp import web

TOO_LONG = {"error": {"message": "Your input exceeds the context window.", "code": "context_length_exceeded"}}
MODEL = {"id": "any", "object": "model", "created": 7, "owned_by": "fake"}


def fresh(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"


async def stream(request, events):
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for number, event in enumerate(events):
        data = json.dumps(event | {"sequence_number": number})
        await response.write(f"event: {event['type']}\ndata: {data}\n\n".encode())
    return response


class OtherApis:
    def __init__(self, provider):
        self.provider = provider
        self.objects = {}

    def routes(self):
        return [
            web.post("/v1/responses", self._responses),
            web.post("/v1/messages", self._messages),
            web.post("/v1/messages/count_tokens", self._messages),
            web.post("/v1/completions", self._completions),
            web.route("*", "/v1/{rest:.*}", self._anything_else),
        ]

    async def _body(self, request):
        body = (await self.provider.record(request)).body
        if body["model"] == "chat-only":
            raise web.HTTPNotFound
        return body

    async def _responses(self, request):
        body = await self._body(request)
        model, text = body["model"], self.provider.reply
        part = {"type": "output_text", "text": text, "annotations": []}
        item = {"id": fresh("msg"), "type": "message", "role": "assistant", "status": "completed", "content": [part]}
        if model == "tools":
            item = {
                "id": fresh("fc"),
                "type": "function_call",
                "call_id": "call_1",
                "name": "forecast",
                "arguments": "{}",
            }
        head = {"id": fresh("resp"), "object": "response", "created_at": 7, "model": model, "tools": []}
        begun = head | {"status": "in_progress", "output": [], "instructions": body.get("instructions")}
        usage = self.provider.usage or {"input_tokens": 1, "output_tokens": 1}
        whole = begun | {"status": "completed", "output": [item], "usage": usage}
        self.objects[whole["id"]] = whole
        is_too_long = model == "small" and self.provider.block
        if not body.get("stream"):
            if is_too_long:
                return web.json_response(TOO_LONG, status=400)
            return web.json_response(begun if body.get("background") else whole)
        place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
        events = [
            {"type": "response.created", "response": begun},
            {"type": "response.output_item.added", "output_index": 0, "item": item | {"content": []}},
            {"type": "response.content_part.added", "part": part | {"text": ""}} | place,
            *({"type": "response.output_text.delta", "delta": word} | place for word in re.findall(r"\S+\s*", text)),
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": whole},
        ]
        if is_too_long:
            events[1:] = [{"type": "response.failed", "response": begun | TOO_LONG}]
        return await stream(request, events[:-1] if model == "cut" else events)

    async def _messages(self, request):
        body = await self._body(request)
        model, text = body["model"], self.provider.reply
        if request.path.endswith("count_tokens"):
            return web.json_response({"input_tokens": len(self.provider.last.raw)})
        if model == "small" and self.provider.block:
            error = {"type": "invalid_request_error", "message": "prompt is too long: 9 tokens > 8 maximum"}
            return web.json_response({"type": "error", "error": error}, status=400)
        usage = self.provider.usage or {"input_tokens": 9, "output_tokens": 3}
        head = {"id": fresh("msg"), "type": "message", "role": "assistant", "model": model, "usage": usage}
        if not body.get("stream"):
            return web.json_response(head | {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"})
        counted = {"output_tokens": usage["output_tokens"]}
        events = [
            {"type": "message_start", "message": head | {"content": [], "usage": usage | {"output_tokens": 1}}},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": counted},
            {"type": "message_stop"},
        ]
        return await stream(request, events[:3] if model == "cut" else events)

    async def _completions(self, request):
        body = await self._body(request)
        choice = {"index": 0, "text": self.provider.reply, "finish_reason": "stop", "logprobs": None}
        answer = {
            "id": "cmpl-7",
            "object": "text_completion",
            "created": 7,
            "model": body["model"],
            "choices": [choice],
        }
        if not body.get("stream"):
            return web.json_response(
                answer | {"usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}}
            )
        parts = [choice | {"finish_reason": None}, choice | {"text": ""}]
        if body["model"] == "cut":
            return web.Response(
                text=f"data: {json.dumps(answer | {'choices': parts[:1]})}\n\n", content_type="text/event-stream"
            )
        events = "".join(f"data: {json.dumps(answer | {'choices': [part]})}\n\n" for part in parts)
        return web.Response(text=f"{events}data: [DONE]\n\n", content_type="text/event-stream")

    async def _anything_else(self, request):
        received = await self.provider.record(request)
        kind, key, part = [*request.match_info["rest"].split("/"), None, None][:3]
        if kind == "models":
            return web.json_response(MODEL if key else {"object": "list", "data": [MODEL]})
        if kind in ("audio", "images", "moderations"):
            return web.Response(body=received.raw, content_type="application/octet-stream")
        if key is None and request.method == "POST":
            made = {"id": fresh(kind), "object": kind}
            self.objects[made["id"]] = made | ({"output_file_id": "files_output"} if kind == "batches" else {})
            return web.json_response(made)
        if key is None:
            ids = [name for name in self.objects if name.startswith(kind)]
            ids = ids[ids.index(request.query["after"]) + 1 :] if "after" in request.query else ids
            return web.json_response({"data": [self.objects[name] for name in ids[:2]], "has_more": len(ids) > 2})
        if part == "content":
            return web.Response(body=b"\x00the file", content_type="application/octet-stream")
        if key not in self.objects:
            return web.json_response({"error": {"message": "the provider has no such thing"}}, status=404)
        return web.json_response(self.objects.pop(key) if request.method == "DELETE" else self.objects[key])
