"""Tells what the user wrote from what the app wrote in the user's name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from gateway.apps.settings import Preamble, Rules
from memory_core import Message
from memory_core.dialogue import INSTRUCTING_ROLES

MAX_JOINED = 20

_QUERY_OPEN, _QUERY_CLOSE = "<user_query>", "</user_query>"


class Authorship:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._chores = [
            (chore.role, (chore.starts or "").lower(), [phrase.lower() for phrase in chore.contains])
            for chore in rules.chores
        ]
        names = "|".join(map(re.escape, rules.wrapper_tags))
        self._tag = re.compile(rf"<(/?)({names})(?:\s[^<>]{{0,500}})?(?<!/)>", re.IGNORECASE)

    def is_chore(self, messages: Sequence[Message], headers: Mapping[str, str]) -> bool:
        """Whether the app is asking for itself: for a title, say."""
        if any(headers.get(name.lower()) for name in self._rules.chore_headers):
            return True
        question = next((message.content for message in reversed(messages) if message.role == "user"), "")
        # A retrieved document may well quote a chore.
        texts = {
            "user": [self._without_wrappers(question).lstrip().lower()],
            "system": [message.content.lstrip().lower() for message in messages if message.role in INSTRUCTING_ROLES],
        }
        return any(
            all(map(text.__contains__, phrases))
            for role, opening, phrases in self._chores
            for text in texts[role]
            if text.startswith(opening)
        )

    def own_words(self, text: str) -> str:
        """A user message without the app's additions. One that has none is returned as it is."""
        words = text
        for preamble in self._rules.preambles:
            words = _without_preamble(words, preamble)
        words = self._without_wrappers(words)
        return text if words == text else _unquoted(words.strip())

    def as_said(self, messages: Sequence[Message]) -> list[Message]:
        said: list[Message] = []
        for message in self._separated(messages):
            if message.role == "user":
                words = self.own_words(message.content)
                if not words.strip() and said and said[-1].role in ("user", "tool", "function"):
                    continue  # an attachment to the message before, which must not pass for a new question
                message = message if words is message.content else replace(message, content=words)
            said.append(message)
        return said

    def _separated(self, messages: Sequence[Message]) -> Iterator[Message]:
        for message in messages:
            if message.role != "user" or not any(mark in message.content for mark in self._rules.separators):
                yield message
                continue
            texts = [self._without_wrappers(message.content)]
            for mark in self._rules.separators:
                texts = [part for text in texts for part in text.split(mark, MAX_JOINED)]
            yield from (replace(message, content=text.strip()) for text in texts)

    def _without_wrappers(self, text: str) -> str:
        kept, position = [], 0
        for start, stop in sorted(self._wrapped_spans(text)):
            kept.append(text[position:start])
            position = max(position, stop)
        return "\n".join(filter(None, map(str.strip, [*kept, text[position:]]))) if kept else text

    def _wrapped_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """A tag that is never closed is only being talked about. One closed twice was closed early by its content."""
        opened: dict[str, int] = {}
        last_opened: dict[str, int] = {}
        for tag in self._tag.finditer(text):
            closes, name = tag[1], tag[2].lower()
            if not closes:
                last_opened[name] = opened.setdefault(name, tag.start())
            elif name in last_opened:
                opened.pop(name, None)
                yield last_opened[name], tag.end()


def _without_preamble(text: str, preamble: Preamble) -> str:
    if preamble.starts not in text or (start := f"\n{text}".find(f"\n{preamble.starts}")) < 0:
        return text
    if preamble.ends is None:
        return text[:start]
    # A closing tag may also stand inside what it wraps, so there the last one counts.
    end = (text.rfind if preamble.ends.startswith("</") else text.find)(preamble.ends, start)
    return text if end < 0 else text[:start] + text[end + len(preamble.ends) :]


def _unquoted(words: str) -> str:
    """Some templates quote the user's words, and may then repeat them."""
    before, _, rest = words.partition(_QUERY_OPEN)
    quoted, closed, after = (part.strip() for part in rest.partition(_QUERY_CLOSE))
    if not closed or before:
        return words
    return after if quoted in after else quoted
