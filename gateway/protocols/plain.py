"""The APIs that hold no conversation, and so get no memory: embeddings and legacy completions."""

from gateway.protocols.base import ChatProtocol, Collector, require
from gateway.protocols.chat import ChatCollector
from gateway.wire import Json
from memory_core import Message


class _Plain(ChatProtocol):
    recalls = learns = False

    def reply(self, answer: Json) -> str | None:
        return None

    def collector(self) -> Collector:
        return ChatCollector()  # a completion's stream ends as a chat's does


class Completions(_Plain):
    path = "/completions"

    def messages(self, body: Json) -> list[Message]:
        require(_is_text_or_tokens(body.get("prompt")), "prompt", "a string, a list of tokens, or a list of either")
        return []


class Embeddings(_Plain):
    path = "/embeddings"

    def messages(self, body: Json) -> list[Message]:
        require(_is_text_or_tokens(body.get("input")), "input", "a string, a list of tokens, or a list of either")
        require(isinstance(body.get("encoding_format"), str | None), "encoding_format", "float or base64")
        return []


def _is_text_or_tokens(value: object) -> bool:
    """Some servers also take objects, for images."""
    if isinstance(value, list):
        return bool(value) and all(type(item) in (str, int, list, dict) for item in value)
    return isinstance(value, str)
