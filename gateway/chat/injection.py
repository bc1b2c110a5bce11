"""Where in a request the blocks go: after the app's instructions, and after the user's messages.

No message is added for one. Ollama drops a Modelfile's system prompt for any that a request brings, and some chat
templates refuse that role, or a second message in it.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise

from gateway.protocols.base import ChatProtocol, first_call, text_in, with_text_appended
from gateway.wire import Json, objects_in, string_in
from memory_core.dialogue import INSTRUCTING_ROLES
from memory_core.records import INSTRUCTIONS_FIELD, INSTRUCTIONS_MESSAGE, LOOK_BACK, Layout, Place


class Placement:
    """One request's places. `own_words` gives a user's message less what the app has wrapped round it."""

    def __init__(self, protocol: ChatProtocol, body: Json, own_words: Callable[[str], str]) -> None:
        self._protocol, self._body, self._own_words = protocol, body, own_words

    def layout(self, continues: str | None = None) -> Layout:
        """`continues` is a response whose history the gateway has written out into the request."""
        protocol, held = self._protocol, self._protocol.continues(self._body)
        starts = list(self._lengths)[-LOOK_BACK:]
        replies = (self._items[start:stop] for start, stop in zip(starts, [*starts[1:], None], strict=False))
        resent = INSTRUCTIONS_FIELD if protocol.resends_instructions else None
        return Layout(
            lengths=tuple(self._lengths.values()),
            instructions=resent if held else self._instructions(),
            calls=tuple(filter(None, map(first_call, replies))),
            continues=held or continues,
            is_held=bool(held),
            resent=resent,
        )

    def in_system_prompt(self) -> Place | None:
        """For an operator who wants the block there even if that means making one."""
        if self._protocol.continues(self._body):
            return self.layout().instructions
        return self._instructions() or (INSTRUCTIONS_FIELD if self._protocol.instructions else INSTRUCTIONS_MESSAGE)

    def with_blocks(self, blocks: Iterable[tuple[Place, str]]) -> Json:
        """A copy of the body. The app's instructions stay as they are, cache marks included."""
        protocol, items, positions = self._protocol, list(self._items), list(self._lengths)
        fields: Json = {}
        made: list[Json] = []
        for place, text in blocks:
            if place == INSTRUCTIONS_FIELD and protocol.instructions:
                fields[protocol.instructions] = with_text_appended(self._body.get(protocol.instructions), text)
                continue
            if place.message >= 0:
                at = positions[place.message]
                items[at] = items[at] | {"content": protocol.with_text_after(items[at]["content"], text)}
            elif (lead := self._lead) is not None:
                items[lead] = items[lead] | {
                    "content": with_text_appended(items[lead]["content"], text, protocol.text_part)
                }
            else:
                made = [{"role": "system", "content": text}]
            fields[protocol.history] = [*made, *items]
        return self._body | fields

    @cached_property
    def _items(self) -> list[Json]:
        return self._protocol.items(self._body)

    @cached_property
    def _lengths(self) -> dict[int, int]:
        """Of the user's words in each message that a block may follow, by its position in the history."""
        lengths = {}
        for position, (before, item) in enumerate(pairwise([{}, *self._items])):
            if item.get("role") == "user" and item.get("content"):
                length = len(self._own_words(text_in(item["content"])).strip())
                if length or not _is_attachment(item, before):
                    lengths[position] = length
        return lengths

    def _instructions(self) -> Place | None:
        if self._lead is not None:
            return INSTRUCTIONS_MESSAGE
        return (
            INSTRUCTIONS_FIELD if self._protocol.instructions and self._body.get(self._protocol.instructions) else None
        )

    @cached_property
    def _lead(self) -> int | None:
        """The last of the instructions that open the history. Codex sends several, with other items between."""
        last = None
        for position, item in enumerate(self._items):
            if self._lengths.get(position) or item.get("role") == "assistant" or first_call(item):
                break
            if item.get("role") in INSTRUCTING_ROLES and text_in(item.get("content")):
                last = position
        return last


def _is_attachment(item: Json, before: Json) -> bool:
    """A tool's result, or something that the app has put beside one or beside the user's message."""
    has_result = any(part.get("type") == "tool_result" for part in objects_in(item["content"]))
    return (
        has_result
        or before.get("role") in ("user", "tool", "function")
        or string_in(before.get("type")).endswith("_output")
    )
