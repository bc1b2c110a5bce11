"""OpenAI's chat completions, and its APIs that hold no conversation and get no memory: embeddings and completions."""

from gateway.protocols.base import ChatProtocol, Collector, first_call, message_of, require, require_content, text_in
from gateway.wire import Json, object_in, objects_in, parse_leniently
from memory_core import Message
from memory_core.arguments import MAX_NAME_LENGTH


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
        self.answer |= chunk if chunk.get("id") else {}
        self.has_failed |= bool(chunk.get("error"))
        for choice in objects_in(chunk.get("choices")):
            index, reason = str(choice.get("index") or 0), choice.get("finish_reason")
            self.has_failed |= reason == "error"
            delta = object_in(choice.get("delta"))
            if audio_id := object_in(delta.get("audio")).get("id"):
                self.answer.setdefault("audio", []).append(audio_id)
            if index == "0":
                self.pieces.append(_text(delta))
                if "tool_calls" in delta:
                    self.call = self.call or first_call(delta)
                self.has_reply |= bool(reason) and not self.has_failed
            if reason:
                self._unfinished.discard(index)
                self.is_complete = not self._unfinished
            elif not self.is_complete:
                self._unfinished.add(index)


class ChatCompletions(ChatProtocol):
    path = "/chat/completions"
    collector = ChatCollector

    def messages(self, body: Json) -> list[Message]:
        require(isinstance(body.get("messages"), list) and body["messages"], "messages", "a list of messages")
        return [_message(item, position) for position, item in enumerate(body["messages"])]

    def reply(self, answer: Json) -> str | None:
        choices = objects_in(answer.get("choices"))
        if not choices or choices[0].get("finish_reason") == "error":
            return None
        return _text(choices[0].get("message"))


def _message(item: Json, position: int) -> Message:
    field = f"messages.{position}"
    require(isinstance(item, dict), field, "an object")
    role, content, name = item.get("role"), item.get("content"), item.get("name")
    require(isinstance(role, str), f"{field}.role", "a string")
    require_content("" if content is None else content, f"{field}.content")
    speaker = name[:MAX_NAME_LENGTH] if isinstance(name, str) and role == "user" else None
    return message_of(item["role"], content, position, speaker or None)


def _text(message: object) -> str:
    return text_in(object_in(message).get("content"))


class Completions(ChatProtocol):
    path = "/completions"
    collector = ChatCollector  # a completion's stream ends as a chat's does
    recalls = learns = False
    text_field = "prompt"

    def messages(self, body: Json) -> list[Message]:
        text = body.get(self.text_field)
        # Some servers also take objects, for images.
        is_list = isinstance(text, list) and text and all(type(item) in (str, int, list, dict) for item in text)
        require(is_list or isinstance(text, str), self.text_field, "a string, a list of tokens, or a list of either")
        return []

    def reply(self, answer: Json) -> str | None:
        return None


class Embeddings(Completions):
    path = "/embeddings"
    text_field = "input"

    def messages(self, body: Json) -> list[Message]:
        require(isinstance(body.get("encoding_format"), str | None), "encoding_format", "float or base64")
        return super().messages(body)
