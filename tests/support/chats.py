"""An app that holds a conversation in any of the three APIs, and the prompts that its provider is sent."""

import json
import re
import uuid

APIS = ("chat/completions", "responses", "messages")
BLOCK = re.compile(r"(?:\n\n)?<memory>.*?</memory>", re.DOTALL)


def pieces_of(body):
    """A request as a provider's cache sees it: a string is one block of text, and a cache mark is no part of that."""
    lead = body.get("system") or body.get("instructions")
    items = body.get("messages") or body.get("input") or []
    items = [{"role": "user", "content": items}] if isinstance(items, str) else items
    pieces = []
    for item in [*([{"role": "system", "content": lead}] if lead else []), *items]:
        content = item.get("content") or []
        rest = {name: value for name, value in item.items() if name != "content"}
        for part in [{"text": content}] if isinstance(content, str) else content or [{}]:
            unmarked = {name: value for name, value in part.items() if name != "cache_control"}
            pieces.append(f"{json.dumps(rest)} {part.get('text') or json.dumps(unmarked)}")
    return pieces


class Chat:
    """Like Claude Code, it marks its latest message for the cache, and sends that one alone as a list of parts."""

    def __init__(self, gateway, user, api="chat/completions", system="You are careful.", headers=None, **fields):
        self.gateway, self.user, self.api, self.system = gateway, user, api, system
        self.headers, self.fields = headers or {}, fields
        self.history, self.prompts = [], []

    def ask(self, text, reply="Noted.", tool_results=(), headers=None):
        """One turn. Returns the blocks that came with it, and were not in the request before."""
        before = self.blocks
        self.history.append({"role": "user", "content": text})
        for result in tool_results:
            self.send("", headers)
            self.history += self.tool_step(result)
        self.send(reply, headers)
        self.history.append({"role": "assistant", "content": reply})
        return "\n".join(block for block in self.blocks if block not in before)

    def send(self, reply="Noted.", headers=None, history=None):
        self.gateway.provider.reply = reply
        self.answer = self.post(history or self.history, headers)
        assert self.answer.is_success, self.answer.text
        self.prompts.append(pieces_of(self.gateway.provider.last.body))

    def post(self, history, headers=None):
        *earlier, last = history
        if last.get("role") == "user" and isinstance(last["content"], str):
            kind = "input_text" if self.api == "responses" else "text"
            last = last | {"content": [{"type": kind, "text": last["content"], "cache_control": {"type": "ephemeral"}}]}
        items, system = [*earlier, last], self.system
        body = {
            "chat/completions": {"messages": [*([{"role": "system", "content": system}] if system else []), *items]},
            "responses": {"input": items, "store": False} | ({"instructions": system} if system else {}),
            "messages": {"messages": items, "max_tokens": 99} | ({"system": system} if system else {}),
        }[self.api]
        url, headers = f"/u/{self.user}/v1/{self.api}", self.headers | (headers or {})
        return self.gateway.http.post(url, json={"model": "any"} | body | self.fields, headers=headers)

    @property
    def blocks(self):
        """Those of the latest request."""
        return [block.strip() for piece in (self.prompts or [[]])[-1] for block in BLOCK.findall(piece)]

    @property
    def told(self):
        return "\n".join(self.blocks)

    @property
    def rewrites(self):
        """The requests, counted from 0, that do not begin with all of the one before."""
        pairs = enumerate(zip(self.prompts, self.prompts[1:], strict=False), 1)
        return [number for number, (before, after) in pairs if after[: len(before)] != before]

    def tool_step(self, result, key=None):
        key = key or f"call_{uuid.uuid4().hex}"
        function = {"name": "read", "arguments": "{}"}
        return {
            "chat/completions": [
                {"role": "assistant", "tool_calls": [{"id": key, "type": "function", "function": function}]},
                {"role": "tool", "tool_call_id": key, "content": result},
            ],
            "responses": [
                {"type": "function_call", "call_id": key} | function,
                {"type": "function_call_output", "call_id": key, "output": result},
            ],
            "messages": [
                {"role": "assistant", "content": [{"type": "tool_use", "id": key, "name": "read", "input": {}}]},
                {"role": "user", "content": [{"type": "tool_result", "tool_use_id": key, "content": result}]},
            ],
        }[self.api]
