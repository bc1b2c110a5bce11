"""Reads a chat request's messages: what is being asked, what is new, and what the request already holds."""

import threading
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeAlias

from pydantic import TypeAdapter

from memory_core.arguments import Said, checked
from memory_core.language.redaction import Redacted, take_secrets, without
from memory_core.language.secrets import MARK
from memory_core.language.secrets.labels import asks_for_one
from memory_core.language.speakers import split_label
from memory_core.language.spoken import spoken
from memory_core.model import Message, digest

__all__ = ["INSTRUCTING_ROLES", "SPEAKING_ROLES", "TYPED_LENGTH", "Dialogue", "Messages", "as_messages", "spoken"]

Messages: TypeAlias = str | Sequence[Message | Said | Mapping[str, Any]]

INSTRUCTING_ROLES = ("system", "developer")
SPEAKING_ROLES = ("user", "assistant")
ANCHORS = 4  # how many earlier messages may identify a conversation
SECRETS_REACH = 40  # for how many messages a secret that the user has typed is looked out for
SET_UP_LENGTH = 700
TYPED_LENGTH = 2000

_TRANSCRIPT = TypeAdapter(list[Said])


def as_messages(messages: Messages) -> list[Message]:
    """Accepts one user message as a string, or a chat as records or OpenAI-style dictionaries."""
    if isinstance(messages, str):
        return [Message("user", messages)]
    with checked("messages"):
        return [Message(**dict(said)) for said in _TRANSCRIPT.validate_python(messages)]


class Dialogue:
    """The messages of one request. Apps resend the whole history each time; only its end is news.

    A model's reasoning, and any copy of a memory block, are no part of a message.
    """

    def __init__(self, messages: Iterable[Message]) -> None:
        messages = list(messages)
        self._instructions = next((message.content for message in messages if message.role in INSTRUCTING_ROLES), "")
        sent = [message for message in messages if message.role not in INSTRUCTING_ROLES]
        self.messages = list(map(_as_spoken, sent))
        roles = [message.role for message in self.messages]
        stop = max((position + 1 for position, role in enumerate(roles) if role == "user"), default=0)
        start = max((position + 1 for position in range(stop) if roles[position] == "assistant"), default=0)
        # Positions of the user's messages that the model is answering.
        self.asked = [position for position in range(start, stop) if roles[position] == "user"]
        # A last assistant message is the start of the reply. Anything else after the question is a tool loop.
        self.prefill = sent[-1].content if roles[stop:] == ["assistant"] else ""
        self.in_tool_loop = roles[stop:] not in ([], ["assistant"])
        # What was said on the branch that this request edits away.
        self.edited_away: frozenset[str] = frozenset()
        self._redacted: dict[tuple[str, bool], Redacted] = {}
        self._redacting = threading.Lock()  # recall and the queue may both want a long text at once
        self._alone_at: dict[int, Redacted] = {}
        self._fingerprints: dict[int, str] = {}

    @classmethod
    def of_redacted(cls, messages: Iterable[Message]) -> "Dialogue":
        """Of messages whose secrets are out already, so that they are not searched for any again."""
        dialogue = cls(messages)
        dialogue._alone_at = {at: Redacted(message.content) for at, message in enumerate(dialogue.messages)}
        return dialogue

    @property
    def question(self) -> str:
        return "\n".join(self.messages[position].content for position in self.asked).strip()

    @property
    def set_up(self) -> str:
        """How the app's instructions open, which says whether the user has a part to play."""
        return take_secrets(self._instructions[: 2 * SET_UP_LENGTH]).text[:SET_UP_LENGTH]

    @property
    def earlier(self) -> list[Message]:
        """What the user and the assistant said before the question."""
        stop = bisect_left(self.spoken, min(self.asked, default=0))
        return [self.messages[position] for position in self.spoken[:stop]]

    def holds(self, stored_text: str) -> bool:
        """Whether the request itself contains this stored text as a message, or puts another in its place."""
        if stored_text in self.edited_away:
            return True
        text = stored_text.strip()
        return text in self._texts or ((MARK in text or "\ufffd" in text) and text in self._redacted_texts)

    def redacted(self, position: int) -> str:
        """A message as it may be stored: less its own secrets, and those that it repeats from earlier ones."""
        stop = bisect_left(self.spoken, position)
        earlier = self.spoken[max(0, stop - SECRETS_REACH) : stop][::-1]
        typed = (at for at in earlier[1:] if _is_typed(self.messages[at]))
        known = (secret for at in (*earlier[:1], *typed) for secret in self._alone(at).secrets)
        return without(self._alone(position).text, known)

    def fingerprint(self, position: int) -> str:
        """Names a message by its words and its place, so that it is known again in a retry or a trimmed history.

        It is taken over redacted text: a hash of a password could be guessed.
        """
        if position not in self._fingerprints:
            message, before = self.messages[position], self._before(position) if position in self._repeats else None
            words, words_before = ("" if at is None else self.redacted(at).strip() for at in (position, before))
            when = message.created_at and message.created_at.timestamp()
            place = (words_before, self._repeats.get(position, 0), when)
            self._fingerprints[position] = digest(message.role, message.name, words, *place)
        return self._fingerprints[position]

    def anchors(self, before: int, most: int = ANCHORS) -> tuple[str, ...]:
        """Fingerprints of the last few spoken messages, newest first."""
        stop = bisect_left(self.spoken, before)
        return tuple(self.fingerprint(position) for position in reversed(self.spoken[max(0, stop - most) : stop]))

    def answered(self, reply: str) -> "Dialogue":
        """This dialogue as the app will hold it once it has the reply."""
        history = self.messages[:-1] if self.prefill else self.messages
        whole = reply if reply.startswith(self.prefill) else self.prefill + reply
        longer = Dialogue([*history, Message("assistant", whole)])
        longer._redacted, longer._redacting = self._redacted, self._redacting
        return longer

    def going_on(self, messages: Sequence[Message]) -> "Dialogue":
        """These messages, after as many of this dialogue's as bear on their redaction."""
        longer = Dialogue([*self.messages[-SECRETS_REACH - 1 :], *messages])
        wanted = {message.content for message in longer.messages}
        longer._redacted = {key: done for key, done in self._redacted.items() if key[0] in wanted}
        return longer

    @cached_property
    def spoken(self) -> list[int]:
        """Positions of the messages in which the user or the assistant says something."""
        return [
            position
            for position, message in enumerate(self.messages)
            if message.role in SPEAKING_ROLES and message.content.strip()
        ]

    def _before(self, position: int) -> int | None:
        stop = bisect_left(self.spoken, position)
        return self.spoken[stop - 1] if stop else None

    def _alone(self, position: int) -> Redacted:
        if position not in self._alone_at:
            text, before = self.messages[position].content, self._before(position)
            was_asked_for = before is not None and asks_for_one(self.messages[before].content)
            with self._redacting:
                if (text, was_asked_for) not in self._redacted:
                    self._redacted[text, was_asked_for] = take_secrets(text, was_asked_for=was_asked_for)
            self._alone_at[position] = self._redacted[text, was_asked_for]
        return self._alone_at[position]

    @cached_property
    def _repeats(self) -> dict[int, int]:
        """For each spoken message, how often it has come up so far after the same text."""
        repeats, seen, before = {}, Counter[tuple[str, str]](), ""
        for position in self.spoken:
            pair = (before, before := self.messages[position].content.strip())
            seen[pair] += 1
            repeats[position] = seen[pair]
        return repeats

    @cached_property
    def _texts(self) -> set[str]:
        texts = {self.messages[position].content.strip() for position in self.spoken}
        return texts | {split_label(text)[1] for text in texts}  # a speaker's name is stored apart from the words

    @cached_property
    def _redacted_texts(self) -> set[str]:
        return {self.redacted(position).strip() for position in self.spoken}


def _as_spoken(message: Message) -> Message:
    words = spoken(message.content, message.role)
    return message if words is message.content else replace(message, content=words)


def _is_typed(message: Message) -> bool:
    return message.role == "user" and len(message.content) <= TYPED_LENGTH
