"""Anthropic's Messages API."""

from collections.abc import Iterator

from gateway.errors import ApiError
from gateway.protocols.base import (
    ChatProtocol,
    Collector,
    event_of,
    first_call,
    message_of,
    require,
    require_tools,
    require_typed_parts,
    text_in,
    with_text_appended,
)
from gateway.wire import Json, encode, object_in, objects_in, parse_leniently, string_in
from memory_core import Message

_ERROR_TYPES = {402: "billing_error", 413: "request_too_large", 504: "timeout_error", 529: "overloaded_error"}


class _MessagesCollector(Collector):
    def read(self, data: bytes) -> None:
        event = parse_leniently(data)
        match event.get("type"):
            case "message_start":
                self.answer = object_in(event.get("message")) | {"content": []}
            case "message_delta":
                self.answer |= {name: value for name, value in object_in(event.get("delta")).items() if value}
                counted = {name: value for name, value in object_in(event.get("usage")).items() if value}
                self.answer["usage"] = object_in(self.answer.get("usage")) | counted
            case "content_block_start":
                block = object_in(event.get("content_block"))
                self.answer["content"] = [*objects_in(self.answer.get("content")), block]
                self.call = self.call or first_call(block)
                self.pieces.append(string_in(block.get("text")))
            case "content_block_delta":
                self.pieces.append(string_in(object_in(event.get("delta")).get("text")))
            case "message_stop":
                self.has_reply = self.is_complete = not self.has_failed
            case "error":
                self.has_failed = True


class Messages(ChatProtocol):
    path = "/messages"
    collector = _MessagesCollector
    instructions = "system"

    def messages(self, body: Json) -> list[Message]:
        require(isinstance(body.get("messages"), list) and body["messages"], "messages", "a list of messages")
        if self.learns:
            require(type(body.get("max_tokens")) is int and body["max_tokens"] >= 0, "max_tokens", "a number of tokens")
        require_typed_parts(system := "" if body.get("system") is None else body["system"], "system")
        require_tools(body)
        said = (_messages(item, position) for position, item in enumerate(body["messages"]))
        return [Message("system", text_in(system)), *(message for own in said for message in own)]

    def with_text_after(self, content: str | list[Json], text: str) -> str | list[Json]:
        """To Anthropic a string is one block of text, so the app's own blocks can stay as they are."""
        return with_text_appended([{"type": "text", "text": content}] if isinstance(content, str) else content, text)

    def continues(self, body: Json) -> str | None:
        return string_in(object_in(body.get("thread")).get("previous_message_id")) or None

    def continued_as(self, body: Json, answer: Json) -> str | None:
        return string_in(answer.get("id")) if body.get("thread") else None

    def call_for_history(self) -> ApiError | None:
        message = 'thread_not_found: the thread holds a memory that is now withdrawn; send it whole, with "create"'
        return ApiError(404, message, "thread_not_found")

    def reply(self, answer: Json) -> str | None:
        content = answer.get("content")
        return text_in(content, "") if isinstance(content, list) else None

    def refusal(self, status: int, content: bytes) -> bytes:
        sent = parse_leniently(content)
        if sent.get("type") == "error":
            return content
        told = (object_in(sent.get("error")).get("message"), sent.get("error"), sent.get("message"), sent.get("detail"))
        message = next(filter(None, map(string_in, told)), content[:1000].decode(errors="replace"))
        return encode(self.error_body(ApiError(status, message or f"the provider answered {status}")))

    def error_body(self, error: ApiError) -> Json:
        told: Json = {"type": _ERROR_TYPES.get(error.status, error.type), "message": error.message}
        if error.code == "thread_not_found":  # upon which a client sends its whole conversation again
            told["details"] = {"error_code": error.code}
        return {"type": "error", "error": told}

    def error_event(self, error: ApiError, collector: Collector) -> bytes:
        return event_of(self.error_body(error), named=True)


class CountTokens(Messages):
    """Counts what the model would be sent, the block included."""

    path = "/messages/count_tokens"
    learns = False


def _messages(item: Json, position: int) -> Iterator[Message]:
    """Tools' results come in a user message, and perhaps with the user's words beside them."""
    field = f"messages.{position}"
    require(isinstance(item, dict), field, "an object")
    role, content = item.get("role"), item.get("content")
    require(role in ("user", "assistant", "system"), f"{field}.role", "user or assistant")
    if role == "system" and content is None:
        return  # it only changes a setting, such as `output_config`
    require_typed_parts(content, f"{field}.content")
    results = (block for block in objects_in(content) if block["type"] == "tool_result")
    yield from (message_of("tool", result.get("content"), position) for result in results)
    yield message_of(item["role"], content, position, between="" if role == "assistant" else "\n")
