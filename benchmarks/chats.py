"""Chats of real size, in any number: questions of a few hundred characters, and replies of about 4,000.

They are made from the messages that the reader was trained on, or taken from any export that `mnemogate import` reads.
"""

import itertools
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memory_core.importing import History
from memory_core.neural import messages
from memory_core.reading.labels import ORDERS

QUESTION, REPLY = 250, 4000  # characters, on average
TELLING = 0.15  # the share of questions that also state a fact
EXCHANGES_IN_A_CHAT = 15
DAYS = 700  # over which a history is spread

# Many of the reader's messages were written to look like orders, which few real ones do.
_ORDINARY = re.compile(r"(?!.*\b(?:forg[eo]t|never|always|remember|delete))[ -~]{40,}", re.IGNORECASE)


class Exchange(NamedTuple):
    question: str
    reply: str


def exchanges(seed: int, source: Path | None = None) -> Iterator[Exchange]:
    """Without end, and no two alike, so that no cache of texts helps."""
    if source:
        known = _exchanges_in(source)
        again = itertools.islice(itertools.cycle(known), seed * 97 % len(known), None)
        return (Exchange(*(f"{text} ({seed}.{number})" for text in pair)) for number, pair in enumerate(again))
    writer = _Writer(random.Random(seed))
    return (Exchange(writer.question(), writer.reply()) for _ in itertools.count())


def write_history(file: Path, turns: int, talk: Iterator[Exchange]) -> Path:
    """As JSON Lines, a conversation to a line. A question and its reply are two turns."""
    count, now = turns // 2, datetime.now(UTC)
    with file.open("w", encoding="utf-8") as output:
        for first in range(0, count, EXCHANGES_IN_A_CHAT):
            began = now - timedelta(days=1 + DAYS * (1 - first / count))
            said = itertools.chain.from_iterable(itertools.islice(talk, min(EXCHANGES_IN_A_CHAT, count - first)))
            lines = [
                {"role": role, "content": text, "created_at": (began + timedelta(minutes=minute)).isoformat()}
                for minute, (text, role) in enumerate(zip(said, itertools.cycle(("user", "assistant"))))
            ]
            output.write(json.dumps({"id": f"chat-{first}", "messages": lines}) + "\n")
    return file


@cache
def _exchanges_in(source: Path) -> list[Exchange]:
    with History() as history:
        history.read(source)
        turns = [memory for batch in history.batches() for memory in batch.get("memories", ())]
    asked = {turn["id"]: turn["content"] for turn in turns if turn.get("role") == "user"}
    found = [Exchange(asked[turn["follows"]], turn["content"]) for turn in turns if turn.get("follows") in asked]
    if not found:
        raise SystemExit(f"{source} holds no question with a reply")
    return found


class _Corpus(NamedTuple):
    plain: list[str]
    telling: list[str]
    followers: dict[str, list[str]]  # the words that have come after each word; a sentence starts and ends with ""


@cache
def _corpus() -> _Corpus:
    corpus = _Corpus([], [], defaultdict(list))
    for example in messages.written():
        text, labels = example.passage.text, {mark.label for mark in example.marks}
        if not _ORDINARY.fullmatch(text):
            continue
        if example.passage.voice == "user" and labels.isdisjoint(ORDERS) and example.tags.keys() <= {"tells", "pref"}:
            (corpus.telling if labels else corpus.plain).append(text)
        for sentence in re.split(r"(?<=[.!?]) ", f"{text} {example.passage.reply}"):
            if len(words := re.findall(r"[\w'-]+,?", sentence)) > 5:
                for word, follower in itertools.pairwise(["", *words, ""]):
                    corpus.followers[word].append(follower)
    return corpus


class _Writer:
    """A reply has the words, lists and code of a real one, and makes no sense."""

    def __init__(self, chance: random.Random) -> None:
        self._chance, self._corpus = chance, _corpus()

    def question(self) -> str:
        chance, length = self._chance, QUESTION * self._chance.lognormvariate(-0.4, 0.6)
        parts = [chance.choice(self._corpus.telling)] if chance.random() < TELLING else []
        while len(parts) < 2 or sum(map(len, parts)) < length:
            parts.append(chance.choice(self._corpus.plain))
        return " ".join(parts)

    def reply(self) -> str:
        parts, length = [self._paragraph()], self._chance.uniform(0.5, 1.35) * REPLY
        while sum(map(len, parts)) < length:
            part = self._chance.choices((self._paragraph, self._list, self._code), (3, 5, 1))[0]
            parts += (f"### {self._words(4).title()}", part())
        return "\n\n".join(parts)

    def _paragraph(self) -> str:
        return " ".join(self._sentence() for _ in range(self._chance.randint(2, 4)))

    def _list(self) -> str:
        return "\n".join(f"- **{self._words(2)}**: {self._sentence()}" for _ in range(self._chance.randint(3, 6)))

    def _code(self) -> str:
        names = (re.findall("[a-z]+", self._sentence().lower()) * 3 for _ in range(self._chance.randint(5, 25)))
        lines = (f"{a}_{b} = {c}({self._chance.randrange(500)})" for a, b, c, *_ in filter(None, names))
        return "\n".join(["```python", *lines, "```"])

    def _sentence(self) -> str:
        text = self._words(self._chance.randint(8, 24))
        return f"{text[0].upper()}{text[1:]}."

    def _words(self, count: int) -> str:
        words, word = [], ""
        while len(words) < count:
            if word := self._chance.choice(self._corpus.followers[word]):
                words.append(word)
        return " ".join(words).rstrip(",")
