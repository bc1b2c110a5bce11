"""Tells what the user wrote from what the app wrote in the user's name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from os.path import commonprefix

from gateway.apps.markers import Markers, opened
from gateway.apps.settings import Rules
from gateway.protocols.base import SentMessage
from memory_core import Message
from memory_core.dialogue import INSTRUCTING_ROLES, TYPED_LENGTH

MAX_JOINED = 20
INTRODUCTION = 200  # characters of its instructions, in which an app says which it is
NARRATION = 600  # characters; a model that says more before it calls a tool is answering, too
SHORTEST_REMINDER = 10
TOOL_ROLES = ("tool", "function")

_END = Message("", "")


class Apps:
    """Knows an app by its User-Agent, or by how its instructions open."""

    def __init__(self, rules: Rules) -> None:
        self._names = rules.app_names
        self._markers = cache(partial(Markers, rules))

    def authorship(self, messages: Sequence[Message], headers: Mapping[str, str]) -> "Authorship":
        instructions = [each.content for each in messages if each.role in INSTRUCTING_ROLES and each.content]
        lead = instructions[0].rstrip() if instructions else ""
        introduction = f"{headers.get('user-agent', '')}\n{lead[:INTRODUCTION]}".lower()
        markers = self._markers(frozenset(name for name in self._names if name.lower() in introduction))
        # A retrieved document, a tool's result or a summary may well quote a chore.
        question = markers.without_wrappers(next((each.content for each in messages[::-1] if each.role == "user"), ""))
        is_quoting = markers.results.find(question) or markers.around_summary(question)
        is_chore = (
            any(headers.get(name.lower()) for name in markers.rules.chore_headers)
            or any(map(markers.chores["system"].find, instructions))
            or (not is_quoting and markers.chores["user"].find(question) is not None)
        )
        return Authorship(markers, lead, is_chore)


@dataclass(frozen=True, slots=True)
class Authorship:
    """Of one request. With `is_chore`, the app is asking for itself: for a title, say."""

    markers: Markers
    instructions: str
    is_chore: bool

    def as_said(self, messages: Sequence[Message]) -> list[Message]:
        """The conversation with only the user's words in the user's role. A message of nothing else stays as it is."""
        transcript = _Transcript(self)
        for message, following in pairwise([*self._without_asides(messages), _END]):
            transcript.read(message, following.role)
        return transcript.said

    def answer_in(self, reply: str, calls_a_tool: bool) -> str:
        """A reply, less the few words with which a model announces a tool call, and a call in plain text."""
        if call := self.markers.call_in(reply):
            reply = reply[: call[0]]
        return "" if (call or calls_a_tool) and len(reply) <= NARRATION else reply

    def without_reminder(self, text: str) -> str:
        """Some apps say the last paragraphs of their instructions again after the user's words."""
        if not self.instructions or not (words := text.rstrip()).endswith(self.instructions[-SHORTEST_REMINDER:]):
            return text
        shared = len(commonprefix([words[::-1], self.instructions[::-1]]))  # noqa: RUF071 - these are no paths
        start = words.find("\n\n", max(0, len(words) - shared - 2))
        return words[:start].strip() if start > 0 else text

    def _without_asides(self, messages: Sequence[Message]) -> Iterator[Message]:
        is_its_reply = False
        for message, following in pairwise([*messages, _END]):
            is_answered = (message.role, following.role) == ("user", "assistant")
            is_aside = is_answered and self.markers.asides.find(message.content) is not None
            if not is_aside and not is_its_reply:
                yield message
            is_its_reply = is_aside


class _Transcript:
    """Takes messages in order, since who wrote a text may depend on what came before it."""

    def __init__(self, authorship: Authorship) -> None:
        self._authorship, self._markers = authorship, authorship.markers
        self.said: list[Message] = []
        self._last = _END  # of those, but for instructions
        self._is_after_a_call = False  # and the model has not answered, nor the user broken in
        self._tool: str | None = None  # the one that the last reply called in plain text
        self._command: str | None = None  # a slash command, whose expansion is due
        self._objection = ""  # which an app may pass on twice: in a tool's result, and beside it
        self._senders: set[str] = set()

    def read(self, message: Message, next_role: str) -> None:
        if message.role == "user":
            self._read_users(message, is_last=next_role != "user")
        elif message.role == "assistant":
            call = self._markers.call_in(message.content)
            self._is_after_a_call, self._tool = bool(call), call[1] if call else None
            self._command, self._objection = None, ""
            self._add(_saying(message, self._authorship.answer_in(message.content, next_role in TOOL_ROLES)))
        elif message.role not in TOOL_ROLES:
            self.said.append(message)
        elif not (isinstance(self._last, SentMessage) and self._last.role == "user"):  # else no call has asked for it
            self._is_after_a_call, self._tool = not self._markers.is_steerable, None
            self._add(message)
            if len(message.content) <= 2 * TYPED_LENGTH and (typed := self._markers.quoted(message.content)):
                self._objection = typed
                self._add(replace(message, role="user", content=typed))

    def _read_users(self, message: Message, *, is_last: bool) -> None:
        """One message may hold several that got no answer, or a summary and what was said after it."""
        markers, words = self._markers, list[str]()
        parts = message.parts if isinstance(message, SentMessage) else (message.content,)
        for position, part in enumerate(parts):
            if command := part.strip() and self._expanded_by(part):
                words.append(command)
                continue
            if around := markers.around_summary(part):
                self._add(Message("assistant", ""), Message("tool", ""))  # all before it has been answered
                self._is_after_a_call = False
                part = "\n".join(filter(None, around))
            is_result = markers.results.find(part) or (self._tool and markers.is_result_of(self._tool, part))
            if (typed := markers.quoted("\n".join(parts[position:]) if is_result else part)) is not None:
                self._is_after_a_call = False
                words.append(typed)
            elif not is_result:
                *earlier, latest = self._typed_in(part, is_alone=len(parts) == 1)
                for text in earlier:
                    self._add_users(message, [*words, text])
                    words = []
                words.append(latest)
            if is_result:
                break
        self._add_users(message, [*words, self._command] if self._command and is_last else words)

    def _expanded_by(self, part: str) -> str | None:
        """The command of which this is the expansion."""
        command, self._command = self._command, None
        is_its_output = command and self._is_local_output(part) and not self._markers.own_words(part)
        return None if is_its_output else command

    def _typed_in(self, part: str, *, is_alone: bool) -> list[str]:
        """One text for each of the messages that the app has joined."""
        markers, rules = self._markers, self._markers.rules
        self._is_after_a_call = self._is_after_a_call and not any(mark in part for mark in rules.interruptions)
        if not is_alone and markers.is_enclosed(part):
            return [""]
        for _ in range(MAX_JOINED):
            if (command := markers.command_in(part)) is None:
                break
            typed, part = command
            if not part.strip():
                self._command = typed
            elif not self._is_local_output(part):
                return [typed]
        texts = [part]
        for mark in filter(part.__contains__, rules.separators):
            bare = map(markers.without_wrappers, texts)
            texts = [piece.strip() for text in bare for piece in text.split(mark, MAX_JOINED)]
        return list(map(markers.own_words, texts))

    def _is_local_output(self, text: str) -> bool:
        """Of a command that the app runs by itself, and which is no message to the model."""
        return text.lstrip().startswith(tuple(self._markers.rules.command_outputs))

    def _add_users(self, message: Message, pieces: Sequence[str]) -> None:
        """A message in which the user says nothing must not pass for a new question, unless it is an image, say."""
        whole = "\n".join(filter(str.strip, pieces))
        words, sender, is_in_a_group = opened(whole, self._markers.rules)
        own = _saying(message, self._authorship.without_reminder(words))
        if sender:  # who, in a direct message, is the user
            self._senders.add(sender)
            own = replace(own, name=sender) if is_in_a_group or len(self._senders) > 1 else own
        if any(map(self._markers.prompts.find, {whole, words})):
            self._add(replace(own, author="app"))
        elif words.strip() and words != self._objection:
            self._add(replace(own, author="unknown") if self._is_after_a_call else own)
        elif self._last is _END:
            self._add(own)
        elif self._last.role == "assistant":
            self._add(Message("tool", "") if message.content.strip() else own)

    def _add(self, *messages: Message) -> None:
        self.said += messages
        self._last = messages[-1]


def _saying(message: Message, words: str) -> Message:
    return message if words == message.content else replace(message, content=words)
