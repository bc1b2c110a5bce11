"""What the request path needs to know of an API's wire format."""

import re
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from gateway.errors import ApiError
from gateway.wire import Json, encode
from memory_core import Message

_THINKING = re.compile(r"\s*<think>.*?</think>\s*", re.DOTALL)


class Collector(ABC):
    """Follows a stream's events, to learn the reply and how the stream ended."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.has_reply = False  # the reply's last event has been read
        self.is_complete = False  # the stream may end here
        self.has_failed = False  # the provider has said so itself

    @abstractmethod
    def read(self, data: bytes) -> None: ...

    @property
    def reply(self) -> str:
        return without_thinking("".join(self.pieces))


class ChatProtocol(ABC):
    path: ClassVar[str]  # below /v1

    @abstractmethod
    def messages(self, body: Json) -> list[Message]:
        """The request's conversation as text. Refuses a body of the wrong shape."""

    @abstractmethod
    def inject(self, body: Json, block: str) -> Json:
        """A copy of the body with the block after the app's own instructions."""

    @abstractmethod
    def reply(self, answer: Json) -> str | None:
        """The text of an unstreamed answer, or None if it is no answer after all."""

    @abstractmethod
    def collector(self) -> Collector: ...

    def error_body(self, error: ApiError) -> Json:
        return error.in_openai_shape()

    def error_event(self, error: ApiError) -> bytes:
        return b"data: " + encode(self.error_body(error)) + b"\n\n"


def require(holds: object, field: str, what: str) -> None:
    if not holds:
        raise ApiError(400, f"{field}: must be {what}", "invalid_value")


def objects_in(value: Any) -> list[Json]:
    """The objects in what should be a list of them. A provider's answer is not ours to refuse."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def with_text_appended(content: str | list[Json] | None, text: str) -> str | list[Json]:
    if isinstance(content, list):
        return [*content, {"type": "text", "text": text}]
    return f"{content}\n\n{text}" if content else text


def without_thinking(reply: str) -> str:
    """Some local models put their reasoning before the reply, where it is no more said than any other model's."""
    thought = _THINKING.match(reply)
    return reply[thought.end() :] if thought else reply
