"""OpenAI's Responses API."""

from itertools import groupby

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
)
from gateway.wire import Json, object_in, objects_in, parse_leniently, string_in
from memory_core import Message
from memory_core.dialogue import INSTRUCTING_ROLES, SPEAKING_ROLES

ROLES = (*SPEAKING_ROLES, *INSTRUCTING_ROLES)


class _ResponsesCollector(Collector):
    def read(self, data: bytes) -> None:
        event = parse_leniently(data)
        self.events += bool(event)
        self.answer = object_in(event.get("response")) or self.answer
        match event.get("type"):
            case "response.output_text.delta":
                self.pieces.append(string_in(event.get("delta")))
            case "response.completed" | "response.incomplete":
                self.call = first_call(self.answer)
                self.pieces = [_output_text(self.answer) or "".join(self.pieces)]
                self.has_reply = self.is_complete = not self.has_failed
            case "response.failed" | "error":
                self.has_failed = True


class Responses(ChatProtocol):
    path = "/responses"
    collector = _ResponsesCollector
    history = "input"
    instructions = "instructions"
    resends_instructions = True
    text_part = "input_text"
    opening_events = ("response.created", "response.in_progress")

    def messages(self, body: Json) -> list[Message]:
        for field in ("instructions", "previous_response_id"):
            require(isinstance(body.get(field), str | None), field, "a string")
        require(body.get("conversation") is None or conversation_of(body), "conversation", "a conversation's id")
        require_tools(body)
        given = body.get("input")
        may_be_empty = isinstance(given, list | None) and (self.continues(body) or body.get("prompt"))
        has_input = isinstance(given, str) or (isinstance(given, list) and given)
        require(has_input or may_be_empty, "input", "a string or a list of items")
        messages = [Message("system", body["instructions"])] if body.get("instructions") else []
        said = (_message(item, position) for position, item in enumerate(items_of(body)))
        for role, run in groupby(filter(None, said), key=lambda message: message.role):
            parts = list(run)  # one reply may be many items
            messages += [Message(role, "".join(part.content for part in parts))] if role == "assistant" else parts
        return messages

    def items(self, body: Json) -> list[Json]:
        return items_of(body)

    def continues(self, body: Json) -> str | None:
        return conversation_of(body) or body.get("previous_response_id") or None

    def continued_as(self, body: Json, answer: Json) -> str | None:
        return conversation_of(body) or (None if body.get("store") is False else string_in(answer.get("id")))

    def reply(self, answer: Json) -> str | None:
        if not isinstance(answer.get("output"), list) or answer.get("status") == "failed":
            return None
        return _output_text(answer) if is_finished(answer) else ""

    def error_event(self, error: ApiError, collector: Collector) -> bytes:
        """The SDKs raise on the nested `error`; other clients read the fields beside it."""
        body = self.error_body(error)
        return event_of(body["error"] | body | {"type": "error", "sequence_number": collector.events}, named=True)


def items_of(body: Json) -> list[Json]:
    given = body.get("input")
    return [{"role": "user", "content": given}] if isinstance(given, str) else given or []


def kind_of(item: Json) -> str:
    """A message and a reference may both leave their type out."""
    return string_in(item.get("type")) or ("item_reference" if "id" in item and "role" not in item else "message")


def conversation_of(body: Json) -> str:
    given = body.get("conversation")
    return string_in(given) or string_in(object_in(given).get("id"))


def is_finished(response: Json) -> bool:
    return response.get("status") in ("completed", "incomplete", None)


def _output_text(response: Json) -> str:
    messages = (item for item in objects_in(response.get("output")) if item.get("type") == "message")
    return "".join(text_in(item.get("content"), "") for item in messages)


def _message(item: Json, position: int) -> Message | None:
    field = f"input.{position}"
    require(isinstance(item, dict), field, "an object")
    require(isinstance(item.get("type"), str | None), f"{field}.type", "a string")
    kind = kind_of(item)
    if kind == "message":
        require(item.get("role") in ROLES, f"{field}.role", f"one of {', '.join(ROLES)}")
        require_typed_parts(item.get("content"), f"{field}.content")
        if item["role"] == "assistant":
            return Message("assistant", text_in(item["content"], ""))
        return message_of(item["role"], item["content"], position)
    if kind == "item_reference":
        require(isinstance(item.get("id"), str), f"{field}.id", "a string")
    if kind.endswith(("_output", "_response")):
        return Message("tool", "")
    return Message("assistant", "") if kind.endswith(("_call", "_reference", "_request")) else None
