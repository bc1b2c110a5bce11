"""What the request path needs to know of an API's wire format, and of the server-sent events that it streams."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from gateway.errors import ApiError
from gateway.wire import Json, encode, objects_in, string_in
from memory_core import Message

_TEXT_PARTS = ("text", "input_text", "output_text", None)
_HOLDERS = ("choices", "message", "delta", "content", "content_block", "tool_calls", "output")  # of tool calls

_EVENT_END = re.compile(rb"(?>\r\n|\n|\r){2}")


@dataclass(frozen=True, slots=True, kw_only=True)
class SentMessage(Message):
    """With its `position` in the request's history. Where it came in `parts`, those may have different authors."""

    position: int
    parts: tuple[str, ...] = ()


class Collector(ABC):
    """Follows a stream's events, to learn the reply and how the stream ended."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.answer: Json = {}  # what the stream has told of the object that it makes
        self.call = ""  # the id of its first tool call
        self.has_reply = False  # the reply's last event has been read
        self.is_complete = False  # the stream may end here
        self.has_failed = False  # the provider has said so itself
        self.events = 0  # how many it has read, where the API numbers them

    @abstractmethod
    def read(self, data: bytes) -> None: ...

    @property
    def reply(self) -> str:
        return "".join(self.pieces)


class ChatProtocol(ABC):
    path: ClassVar[str]  # below /v1
    collector: ClassVar[type[Collector]]
    recalls: ClassVar[bool] = True
    learns: ClassVar[bool] = True
    history: ClassVar[str] = "messages"  # the field that holds the conversation
    instructions: ClassVar[str | None] = None  # the field that holds the app's, where they need not be a message
    resends_instructions: ClassVar[bool] = False  # the provider keeps that field for no later request
    text_part: ClassVar[str] = "text"
    opening_events: ClassVar[tuple[str, ...]] = ()  # those after which a stream may yet refuse the request

    @abstractmethod
    def messages(self, body: Json) -> list[Message]:
        """The request's conversation as text. Refuses a body of the wrong shape."""

    @abstractmethod
    def reply(self, answer: Json) -> str | None:
        """The text of an unstreamed answer, or None if it is no answer after all."""

    def items(self, body: Json) -> list[Json]:
        """The conversation as the request has it."""
        return objects_in(body.get(self.history))

    def with_text_after(self, content: str | list[Json], text: str) -> str | list[Json]:
        """A user's message with more text, which is the same to the model whether the app sent a string or one part.

        Apps switch between the two as their cache marks move on.
        """
        if isinstance(content, str) or not text_in(content[-1:]):
            return with_text_appended(content, text, self.text_part)
        return [*content[:-1], content[-1] | {"text": with_text_appended(content[-1]["text"], text)}]

    def continues(self, body: Json) -> str | None:
        """The provider's name for the conversation so far, if the request leaves that out."""
        return None

    def continued_as(self, body: Json, answer: Json) -> str | None:
        """The name by which a later request may continue this one."""
        return None

    def call_for_history(self) -> ApiError | None:
        """The error, if the API has one, upon which a client sends again all that the provider was holding for it."""
        return None

    def refusal(self, status: int, content: bytes) -> bytes:
        """A provider's error as the app can read it."""
        return content

    def error_body(self, error: ApiError) -> Json:
        return error.in_openai_shape()

    def error_event(self, error: ApiError, collector: Collector) -> bytes:
        return event_of(self.error_body(error))


def require(holds: object, field: str, what: str) -> None:
    if not holds:
        raise ApiError(400, f"{field}: must be {what}", "invalid_value")


def texts_in(content: Any) -> tuple[str, ...]:
    """The texts of a message's content, which is a string or a list of parts. Reasoning and documents are not."""
    if isinstance(content, str):
        return (content,)
    parts = (part for part in objects_in(content) if part.get("type") in _TEXT_PARTS)
    return tuple(part["text"] for part in parts if isinstance(part.get("text"), str))


def text_in(content: Any, between: str = "\n") -> str:
    return between.join(texts_in(content))


def message_of(role: str, content: Any, position: int, name: str | None = None, between: str = "\n") -> SentMessage:
    parts = texts_in(content)
    return SentMessage(role, between.join(parts), name, position=position, parts=parts)


def require_content(content: Any, field: str) -> None:
    is_parts = isinstance(content, list) and all(isinstance(part, dict) for part in content)
    require(is_parts or isinstance(content, str), field, "a string or a list of parts")


def require_typed_parts(content: Any, field: str) -> None:
    require_content(content, field)
    for position, part in enumerate(objects_in(content)):
        require(isinstance(part.get("type"), str), f"{field}.{position}.type", "a string")
        if part["type"] in _TEXT_PARTS:
            require(isinstance(part.get("text"), str), f"{field}.{position}.text", "a string")


def require_tools(body: Json) -> None:
    tools = [] if body.get("tools") is None else body["tools"]
    require(tools == objects_in(tools), "tools", "a list of objects")


def with_text_appended(content: str | list[Json] | None, text: str, kind: str = "text") -> str | list[Json]:
    if isinstance(content, list):
        return [*content, {"type": kind, "text": text}]
    return f"{content}\n\n{text}" if content else text


def first_call(value: Any) -> str:
    """The id of the first tool call in an answer, an event or some items of a history, in any of the APIs."""
    for item in objects_in(value) or objects_in([value]):
        own = item.get("id") if item.get("type") in ("function", "tool_use") else item.get("call_id")
        within = (first_call(item[key]) for key in _HOLDERS if key in item)
        if found := string_in(own) or next(filter(None, within), ""):
            return found
    return ""


class EventSplitter:
    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """The events that this chunk completes, each with its blank line."""
        if len(self._buffer) <= len(chunk) and b"\r" not in (joined := bytes(self._buffer) + chunk):
            *whole, self._buffer[:] = joined.split(b"\n\n")  # nearly always, and far quicker than the pattern
            return [event + b"\n\n" for event in whole]
        searched = max(0, len(self._buffer) - 3)
        self._buffer += chunk
        stops = [end.end() for end in _EVENT_END.finditer(self._buffer, searched)]
        events = [bytes(self._buffer[start:stop]) for start, stop in zip([0, *stops], stops, strict=False)]
        del self._buffer[: stops[-1] if stops else 0]
        return events

    @property
    def rest(self) -> bytes:
        return bytes(self._buffer)


def event_of(data: Json, *, named: bool = False) -> bytes:
    name = f"event: {data['type']}\n".encode() if named else b""
    return name + b"data: " + encode(data) + b"\n\n"


def data_of(event: bytes) -> bytes:
    if len(lines := event.splitlines()) == 2 and event.startswith(b"data: ") and not lines[1]:
        return lines[0][6:]
    return b"\n".join(line[5:].removeprefix(b" ") for line in lines if line.startswith(b"data:"))
