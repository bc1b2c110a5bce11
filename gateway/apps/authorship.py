"""Tells what the user wrote from what the app wrote in the user's name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from os.path import commonprefix

from gateway.apps.markers import Markers
from gateway.apps.settings import Rules
from gateway.protocols.base import SentMessage
from memory_core import Message
from memory_core.dialogue import INSTRUCTING_ROLES, TYPED_LENGTH

MAX_JOINED = 20
INTRODUCTION = 200  # characters of its instructions, in which an app says which it is
NARRATION = 600  # characters; a model that says more before it calls a tool is answering, too
TOOL_ROLES = ("tool", "function")


class Apps:
    """Knows an app by its User-Agent, or by how its instructions open."""

    def __init__(self, rules: Rules) -> None:
        self._names = rules.app_names
        self._markers = cache(partial(Markers, rules))

    def authorship(self, messages: Sequence[Message], headers: Mapping[str, str]) -> "Authorship":
        instructions = [each.content for each in messages if each.role in INSTRUCTING_ROLES and each.content]
        lead = instructions[0] if instructions else ""
        introduction = f"{headers.get('user-agent', '')}\n{lead[:INTRODUCTION]}".lower()
        markers = self._markers(frozenset(name for name in self._names if name.lower() in introduction))
        has_header = any(headers.get(name.lower()) for name in markers.rules.chore_headers)
        is_chore = has_header or any(markers.chores["system"].find(text) for text in instructions)
        if not is_chore:
            question = next((message.content for message in reversed(messages) if message.role == "user"), "")
            # A retrieved document, a tool's result or a summary may well quote a chore.
            is_chore = bool(markers.chores["user"].find(words := markers.without_wrappers(question)))
            is_chore = is_chore and not (markers.results.find(words) or markers.summaries.find(words))
        return Authorship(markers, lead, is_chore)


class Authorship:
    """Of one request. With `is_chore`, the app is asking for itself: for a title, say."""

    def __init__(self, markers: Markers, instructions: str, is_chore: bool) -> None:
        self._markers, self._instructions, self.is_chore = markers, instructions.rstrip(), is_chore
        self._is_after_a_call = False  # and the model has not answered, nor the user broken in
        self._tool: str | None = None  # the one that the last reply called in plain text
        self._command: str | None = None  # a slash command, whose expansion is due

    def as_said(self, messages: Sequence[Message]) -> list[Message]:
        """The conversation with only the user's words in the user's role. A message of nothing else stays as it is."""
        said: list[Message] = []
        self._is_after_a_call, self._tool, self._command = False, None, None
        for message, following in pairwise([*self._without_asides(messages), Message("", "")]):
            if message.role == "assistant":
                call = self._markers.call_in(message.content)
                self._is_after_a_call, self._tool, self._command = bool(call), call and call[1], None
                said.append(_saying(message, self.answer_in(message.content, following.role in TOOL_ROLES)))
            elif message.role in TOOL_ROLES:
                if isinstance(last := said and said[-1], SentMessage) and last.role == "user":
                    continue  # nothing has been called, so it only came along with the question
                self._is_after_a_call, self._tool = not self._markers.is_steerable, None
                said.append(message)
                if len(message.content) <= 2 * TYPED_LENGTH and (typed := self._markers.quoted(message.content)):
                    said.append(replace(message, role="user", content=typed))
            elif message.role == "user":
                for own in self._of_the_user(message, is_last=following.role != "user"):
                    _add(said, own, is_written=bool(message.content.strip()))
            else:
                said.append(message)
        return said

    def answer_in(self, reply: str, calls_a_tool: bool) -> str:
        """A reply, less the few words with which a model announces a tool call, and a call in plain text."""
        if call := self._markers.call_in(reply):
            reply = reply[: call[0]]
        return "" if (call or calls_a_tool) and len(reply) <= NARRATION else reply

    def _without_asides(self, messages: Sequence[Message]) -> Iterator[Message]:
        is_its_reply = False
        for message, following in pairwise([*messages, Message("", "")]):
            is_answered = (message.role, following.role) == ("user", "assistant")
            is_aside = is_answered and bool(self._markers.asides.find(message.content))
            if not is_aside and not is_its_reply:
                yield message
            is_its_reply = is_aside

    def _of_the_user(self, message: Message, *, is_last: bool) -> Iterator[Message]:
        """One message may hold several that got no answer, or a summary and what was said after it."""
        markers, words = self._markers, list[str]()
        parts = list(message.parts if isinstance(message, SentMessage) and message.parts else [message.content])
        for position, part in enumerate(parts):
            if self._command is not None and part.strip():
                command, self._command = self._command, None
                if not self._is_local_output(part) or markers.own_words(part):  # so this is its expansion
                    words.append(command)
                    continue
            if markers.summaries.find(part):
                yield from (Message("assistant", ""), Message("tool", ""))  # all before it has been answered
                self._is_after_a_call = False
                part = "".join(part.partition(f"<{markers.rules.command_tags[0]}>")[1:])
            is_result = markers.results.find(part) or (self._tool and markers.is_result_of(self._tool, part))
            if (typed := markers.quoted("\n".join(parts[position:]) if is_result else part)) is not None:
                words.append(typed)
                self._is_after_a_call = False
            if is_result:
                break
            for number, text in enumerate(self._typed_in(part) if typed is None else ()):
                if number:
                    yield self._written(message, words)
                    words = []
                words.append(text)
        if self._command is not None and is_last:
            words.append(self._command)
        yield self._written(message, words)

    def _typed_in(self, part: str) -> list[str]:
        markers = self._markers
        if self._is_after_a_call and any(mark in part for mark in markers.rules.interruptions):
            self._is_after_a_call = False
        while command := markers.command_in(part):
            typed, part = command
            if not part.strip():
                self._command = typed
            elif not self._is_local_output(part):
                return [typed]
        texts = [part]
        for mark in (mark for mark in markers.rules.separators if mark in part):
            texts = [
                piece.strip() for text in texts for piece in markers.without_wrappers(text).split(mark, MAX_JOINED)
            ]
        return list(map(markers.own_words, texts))

    def _is_local_output(self, text: str) -> bool:
        """Of a command that the app runs by itself, and which is no message to the model."""
        return text.lstrip().startswith(tuple(self._markers.rules.command_outputs))

    def _written(self, message: Message, pieces: Sequence[str]) -> Message:
        if not (whole := "\n".join(filter(str.strip, pieces))):
            return _saying(message, "")
        words, speaker = self._markers.opened(whole)
        message = _saying(message, self._without_reminder(words))
        if self._markers.prompts.find(whole) or (words is not whole and self._markers.prompts.find(words)):
            return replace(message, author="app")
        if self._is_after_a_call:
            message = replace(message, author="unknown")
        return replace(message, name=speaker) if speaker else message

    def _without_reminder(self, text: str) -> str:
        """Some apps say the last paragraphs of their instructions again after the user's words."""
        if len(self._instructions) < 10 or not (words := text.rstrip()).endswith(self._instructions[-10:]):
            return text
        shared = len(commonprefix([words[::-1], self._instructions[::-1]]))  # noqa: RUF071 - these are no paths
        start = words.find("\n\n", max(0, len(words) - shared - 2))
        return words[:start].strip() if start > 0 else text


def _saying(message: Message, words: str) -> Message:
    return message if words == message.content else replace(message, content=words)


def _add(said: list[Message], message: Message, *, is_written: bool) -> None:
    """A message in which the user says nothing must not pass for a new question, unless it is an image, say."""
    before = next((each for each in reversed(said) if each.role not in INSTRUCTING_ROLES), None)
    if message.role != "user" or before is None:
        said.append(message)
    elif message.content.strip():
        # An app may tell of one objection twice: in a tool's result, and beside it.
        if (
            before.role != "user"
            or len(said) < 2
            or said[-2].role not in TOOL_ROLES
            or before.content != message.content
        ):
            said.append(message)
    elif before.role == "assistant":
        said.append(Message("tool", "") if is_written else message)
