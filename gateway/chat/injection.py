"""Where in a request the blocks go: after the app's instructions, and after the user's messages.

No second system message is ever added, since some chat templates refuse one.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import starmap

from gateway.protocols.base import ChatProtocol, SentMessage, first_call, text_in, with_text_appended
from gateway.wire import Json
from memory_core import Message
from memory_core.dialogue import INSTRUCTING_ROLES
from memory_core.records import INSTRUCTIONS_FIELD, INSTRUCTIONS_MESSAGE, LOOK_BACK, Layout, Place


class Placement:
    """One request's places. `said` is its conversation, with only the user's words in the user's role.

    With `may_instruct`, a request that has no instructions is given some, so that the user's message stays as it was.
    """

    def __init__(self, protocol: ChatProtocol, body: Json, said: Iterable[Message], *, may_instruct: bool) -> None:
        self._protocol, self._body, self._may_instruct = protocol, body, may_instruct
        # Of the user's words in each message that a block may follow, by its position in the history.
        self._lengths = Counter[int]()
        for message in said:
            if (
                message.role == "user"
                and isinstance(message, SentMessage)
                and self._items[message.position].get("content")
            ):
                self._lengths[message.position] += len(message.content.strip())

    def layout(self, continues: str | None = None) -> Layout:
        """`continues` is a response whose history the gateway has written out into the request."""
        protocol, held = self._protocol, self._protocol.continues(self._body)
        starts = list(self._lengths)[-LOOK_BACK:]
        replies = (self._items[start:stop] for start, stop in zip(starts, [*starts[1:], None], strict=False))
        resent = INSTRUCTIONS_FIELD if protocol.resends_instructions else None
        return Layout(
            lengths=tuple(self._lengths.values()),
            instructions=resent if held else self.in_system_prompt() if self._may_instruct else self._instructions(),
            calls=tuple(filter(None, map(first_call, replies))),
            continues=held or continues,
            is_held=bool(held),
            resent=resent,
        )

    def in_system_prompt(self) -> Place | None:
        """Even if that means making one."""
        if self._protocol.continues(self._body):
            return self.layout().instructions
        return self._instructions() or (INSTRUCTIONS_FIELD if self._protocol.instructions else INSTRUCTIONS_MESSAGE)

    def without_new_role(self, blocks: Sequence[tuple[Place, str]]) -> list[tuple[Place, str]]:
        """For a model that takes no system message: what would make one follows the user's first message instead."""
        first = next(starmap(Place, enumerate(self._lengths.values())), None) if self._lead is None else None
        return [(first if first and place == INSTRUCTIONS_MESSAGE else place, text) for place, text in blocks]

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
