"""Anthropic's Messages API."""

from collections.abc import Iterator

from gateway.errors import ApiError
from gateway.protocols.base import (
    ChatProtocol,
    Collector,
    object_in,
    objects_in,
    require,
    require_tools,
    require_typed_parts,
    string_in,
    text_in,
    with_text_appended,
    without_thinking,
)
from gateway.protocols.sse import event_of
from gateway.wire import Json, encode, parse_leniently
from memory_core import Message

_ERROR_TYPES = {402: "billing_error", 413: "request_too_large", 504: "timeout_error", 529: "overloaded_error"}


class Messages(ChatProtocol):
    path = "/messages"

    def messages(self, body: Json) -> list[Message]:
        require(isinstance(body.get("messages"), list) and body["messages"], "messages", "a list of messages")
        if self.learns:
            require(type(body.get("max_tokens")) is int and body["max_tokens"] >= 0, "max_tokens", "a number of tokens")
        require_typed_parts(system := "" if body.get("system") is None else body["system"], "system")
        require_tools(body)
        said = (_messages(item, f"messages.{position}") for position, item in enumerate(body["messages"]))
        return [Message("system", text_in(system)), *(message for own in said for message in own)]

    def inject(self, body: Json, block: str) -> Json:
        """Among blocks it is one of its own, after the app's `cache_control` marks."""
        return body | {"system": with_text_appended(body.get("system"), block)}

    def reply(self, answer: Json) -> str | None:
        content = answer.get("content")
        return without_thinking(text_in(content, "")) if isinstance(content, list) else None

    def collector(self) -> Collector:
        return _MessagesCollector()

    def refusal(self, status: int, content: bytes) -> bytes:
        sent = parse_leniently(content)
        if sent.get("type") == "error":
            return content
        told = (object_in(sent.get("error")).get("message"), sent.get("error"), sent.get("message"), sent.get("detail"))
        message = next(filter(None, map(string_in, told)), content[:1000].decode(errors="replace"))
        return encode(self.error_body(ApiError(status, message or f"the provider answered {status}")))

    def error_body(self, error: ApiError) -> Json:
        return {
            "type": "error",
            "error": {"type": _ERROR_TYPES.get(error.status, error.type), "message": error.message},
        }

    def error_event(self, error: ApiError, collector: Collector) -> bytes:
        return event_of(self.error_body(error), named=True)


class CountTokens(Messages):
    """Counts what the model would be sent, the block included."""

    path = "/messages/count_tokens"
    learns = False


class _MessagesCollector(Collector):
    def read(self, data: bytes) -> None:
        event = parse_leniently(data)
        match event.get("type"):
            case "content_block_start":
                self.pieces.append(string_in(object_in(event.get("content_block")).get("text")))
            case "content_block_delta":
                self.pieces.append(string_in(object_in(event.get("delta")).get("text")))
            case "message_stop":
                self.has_reply = self.is_complete = not self.has_failed
            case "error":
                self.has_failed = True


def _messages(item: Json, field: str) -> Iterator[Message]:
    """Tools' results come in a user message, and perhaps with the user's words beside them."""
    require(isinstance(item, dict), field, "an object")
    role, content = item.get("role"), item.get("content")
    require(role in ("user", "assistant", "system"), f"{field}.role", "user or assistant")
    require_typed_parts(content, f"{field}.content")
    if any(block["type"] == "tool_result" for block in objects_in(content)):
        yield Message("tool", "")
    yield Message(item["role"], without_thinking(text_in(content, "")) if role == "assistant" else text_in(content))
