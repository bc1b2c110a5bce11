"""Speakers' names in text. They say who is meant, not what about, so they are kept out of the comparison."""

import re
from collections.abc import Iterable

from memory_core.language.terms import STOP_WORDS

_WORD = re.compile(r"(\w+)(['’]s\b)?")
_CALLED = re.compile(
    r"(?:^|(?<=[,.!?-] )|\b(?i:hey|hi|hello|thanks|wow|congrats|yeah|yes|oh|sorry|bye|you) )(\w{2,})(?=[,.!?]|$| -)"
)


class Speakers:
    """The named speakers in one user's memory. Immutable, so that it can be read without a lock."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = frozenset(names)
        self._by_word: dict[str, set[str]] = {}
        for name in self.names:
            for word in {name.lower(), *re.findall(r"[^\W_]+", name.lower())[:1]}:
                self._by_word.setdefault(word, set()).add(name)
        self._short_forms = {word[:stop] for word in self._by_word for stop in range(2, len(word) + 1)} - STOP_WORDS

    def including(self, names: Iterable[str | None]) -> "Speakers":
        new = {name for name in names if name} - self.names
        return Speakers(self.names | new) if new else self

    def without_greetings(self, text: str) -> str:
        """Drops a name, or its short form, where it only addresses someone: "Thanks, Anne!" is not about her."""

        def drop(match: re.Match[str]) -> str:
            is_name = match[1][0].isupper() and match[1].lower() in self._short_forms
            return match[0].removesuffix(match[1]) if is_name else match[0]

        return _CALLED.sub(drop, text) if self.names else text

    def named_in(self, text: str) -> list[set[str]]:
        """For each speaker's name in the text, in order, the speakers that it may mean."""
        found = [self._meant_by(match[1]) for match in _WORD.finditer(text)] if self.names else []
        return [names for position, names in enumerate(found) if names and names not in found[:position]]

    def in_first_person(self, text: str) -> str:
        """People say "my dog" of what a question calls "Anne's dog"."""

        def reword(match: re.Match[str]) -> str:
            return ("my" if match[2] else "I") if self._meant_by(match[1]) else match[0]

        return _WORD.sub(reword, text) if self.names else text

    def _meant_by(self, word: str) -> set[str]:
        return set() if word in STOP_WORDS else self._by_word.get(word.lower(), set())
