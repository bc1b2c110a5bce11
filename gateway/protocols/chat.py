"""OpenAI's chat completions."""

from gateway.protocols.base import (
    ChatProtocol,
    Collector,
    object_in,
    objects_in,
    require,
    require_content,
    text_in,
    with_text_appended,
    without_thinking,
)
from gateway.wire import Json, parse_leniently
from memory_core import Message
from memory_core.arguments import MAX_NAME_LENGTH, text_of
from memory_core.dialogue import INSTRUCTING_ROLES


class ChatCompletions(ChatProtocol):
    path = "/chat/completions"

    def messages(self, body: Json) -> list[Message]:
        require(isinstance(body.get("messages"), list) and body["messages"], "messages", "a list of messages")
        return [_message(item, f"messages.{position}") for position, item in enumerate(body["messages"])]

    def inject(self, body: Json, block: str) -> Json:
        first, *rest = messages = body["messages"]
        if first["role"] in INSTRUCTING_ROLES:
            return body | {"messages": [first | {"content": with_text_appended(first.get("content"), block)}, *rest]}
        return body | {"messages": [{"role": "system", "content": block}, *messages]}

    def reply(self, answer: Json) -> str | None:
        choices = objects_in(answer.get("choices"))
        if not choices or choices[0].get("finish_reason") == "error":
            return None
        return without_thinking(_text(choices[0].get("message")))

    def collector(self) -> Collector:
        return ChatCollector()


class ChatCollector(Collector):
    """Of `n` choices the first is the reply: the gateway cannot know which one the app will keep."""

    def __init__(self) -> None:
        super().__init__()
        self._unfinished: set[str] = set()

    def read(self, data: bytes) -> None:
        if data.strip() == b"[DONE]":
            self.has_reply = self.is_complete = not self.has_failed
            return
        chunk = parse_leniently(data)
        self.answer = chunk if chunk.get("id") else self.answer
        self.has_failed |= bool(chunk.get("error"))
        for choice in objects_in(chunk.get("choices")):
            index, reason = str(choice.get("index") or 0), choice.get("finish_reason")
            self.has_failed |= reason == "error"
            if index == "0":
                self.pieces.append(_text(choice.get("delta")))
                self.has_reply |= bool(reason) and not self.has_failed
            if reason:
                self._unfinished.discard(index)
                self.is_complete = not self._unfinished
            elif not self.is_complete:
                self._unfinished.add(index)


def _message(item: Json, field: str) -> Message:
    require(isinstance(item, dict), field, "an object")
    role, content, name = item.get("role"), item.get("content"), item.get("name")
    require(isinstance(role, str), f"{field}.role", "a string")
    require_content("" if content is None else content, f"{field}.content")
    text = str(text_of(content))
    speaker = name[:MAX_NAME_LENGTH] if isinstance(name, str) and role == "user" else None
    return Message(item["role"], without_thinking(text) if role == "assistant" else text, speaker or None)


def _text(message: object) -> str:
    return text_in(object_in(message).get("content"))
