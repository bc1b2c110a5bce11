"""The labelled messages that the reader learns from, and the ways in which each is varied."""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

import regex

from memory_core.reading.labels import PEOPLE, Mark, Tagged, parse

FOLDER = Path(__file__).with_name("data") / "messages"
REAL_LABELS = FOLDER / "real.labels"
HELD_OUT, REAL_HELD_OUT = 40, 4  # one in so many is never trained on

IN_A_CONVERSATION = 0.2  # the share of lone messages that is given unrelated turns before it

# One value of these labels fits wherever another does, whatever its sentence says.
_NAMED = ("name", "nickname", "home", "origin", "born", "employer", "school", "graduated", "medication", *PEOPLE)
_OF_ITS_CONTEXT = frozenset({"pasted", "play", "endplay", "joke", "fix", "object"})
_PLAIN_NAME = regex.compile(r"\p{Lu}[\p{Latin} '-]+|[a-z]+")
_PUNCTUATION = regex.compile(r"[.,:;?!'\"’](?!\d)")
_LONG_WORD = regex.compile(r"[a-z]{4,}")


def written() -> list[Tagged]:
    lines = (line for path in sorted(FOLDER.glob("*.txt")) for line in path.read_text("utf-8").split("\n"))
    return [parse(line) for line in lines if line]


def real(path: Path) -> list[Tagged]:
    """Those messages of a JSON Lines file for which we have labels. A label has offsets in the place of its words."""
    labels = dict(line.split("\t") for line in REAL_LABELS.read_text("utf-8").splitlines())
    examples = []
    for text in (json.loads(line)["text"] for line in path.read_text("utf-8").split("\n") if line):
        if (line := labels.get(key_of(text))) is not None:
            known = parse(line)
            spans = (map(int, known.words(mark).split("-")) for mark in known.marks)
            marks = (replace(mark, start=a, stop=b) for mark, (a, b) in zip(known.marks, spans, strict=True))
            examples.append(Tagged(replace(known.passage, text=text), tuple(marks), known.tags))
    return examples


def key_of(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()


def split(examples: Sequence[Tagged], one_in: int) -> tuple[list[Tagged], list[Tagged]]:
    """Those to train on, and those held out. A message keeps its side as the data grows."""
    sides: tuple[list[Tagged], list[Tagged]] = [], []
    for example in examples:
        sides[int(key_of(example.passage.text), 16) % one_in == 0].append(example)
    return sides


class Variations:
    """People type carelessly, and say several things at once. No name should be learned by heart."""

    def __init__(self, examples: Sequence[Tagged]) -> None:
        self._alone = [example for example in examples if _stands_alone(example)]
        self._unmarked = [example for example in self._alone if not example.marks]
        self._replies = [example.passage.text for example in examples if example.passage.voice == "assistant"]
        self._replies += (each.passage.reply for each in examples if each.passage.reply.endswith((".", "!")))
        self._demands = [each.passage.text for each in examples if any(mark.label == "rule" for mark in each.marks)]
        self._names: defaultdict[str, list[str]] = defaultdict(list)
        for example in examples:
            for mark in example.marks:
                if kind := _kind_of_name(example, mark):
                    self._names[kind].append(example.words(mark))

    def of(self, example: Tagged, chance: random.Random) -> Tagged:
        if _stands_alone(example):
            while chance.random() < 0.25:
                other = chance.choice(self._alone if chance.random() < 0.4 else self._unmarked)
                first, second = chance.sample([example, other], 2)
                example = _joined(first, chance.choice([" ", " ", "\n", "\n\n"]), second)
        passage = example.passage
        if passage.voice == "user" and not (passage.before or passage.reply) and chance.random() < IN_A_CONVERSATION:
            before, reply = chance.choice(self._alone).passage.text, chance.choice(self._replies)
            example = replace(example, passage=replace(passage, before=before, reply=reply))
        elif passage.voice == "assistant" and chance.random() < 0.5:  # a refusal shows in the reply, not in the demand
            example = replace(example, passage=replace(passage, before=chance.choice(self._demands)))
        if chance.random() < 0.4:
            example = _rewritten(example, str, lambda mark: self._another(example, mark, chance))
        for odds, careless in (
            (0.15, str.lower),
            (0.08, lambda text: _PUNCTUATION.sub("", text)),
            (0.1, lambda text: _LONG_WORD.sub(lambda word: _mistyped(word[0], chance), text)),
            (0.01, str.upper),
        ):
            example = _rewritten(example, careless) if chance.random() < odds else example
        return example

    def _another(self, example: Tagged, mark: Mark, chance: random.Random) -> str:
        words, passage, kind = example.words(mark), example.passage, _kind_of_name(example, mark)
        is_repeated = f"{passage.scene} {passage.before} {passage.reply} {passage.text}".count(words) > 1
        return chance.choice(self._names[kind]) if kind and not is_repeated else words


def _kind_of_name(example: Tagged, mark: Mark) -> str:
    words = example.words(mark)
    if mark.label not in _NAMED or mark.unnamed or not _PLAIN_NAME.fullmatch(words):
        return ""
    return f"{mark.label} {words.islower()}"


def _stands_alone(example: Tagged) -> bool:
    """Whether it would mean the same beside any other such message."""
    passage = example.passage
    has_context = passage.scene or passage.before or passage.reply or passage.voice != "user"
    return not has_context and _OF_ITS_CONTEXT.isdisjoint(example.tags) and 20 < len(passage.text) < 500


def _joined(first: Tagged, gap: str, second: Tagged) -> Tagged:
    shift = len(first.passage.text + gap)
    moved = (replace(mark, start=mark.start + shift, stop=mark.stop + shift) for mark in second.marks)
    passage = replace(first.passage, text=first.passage.text + gap + second.passage.text)
    return Tagged(passage, (*first.marks, *moved), first.tags | second.tags)


def _rewritten(example: Tagged, change: Callable[[str], str], words: Callable[[Mark], str] | None = None) -> Tagged:
    text, marks, position = "", [], 0
    for mark in example.marks:
        text += change(example.passage.text[position : mark.start])
        marked = change((words or example.words)(mark))
        marks.append(replace(mark, start=len(text), stop=len(text + marked)))
        text, position = text + marked, mark.stop
    text += change(example.passage.text[position:])
    return Tagged(replace(example.passage, text=text), tuple(marks), example.tags)


def _mistyped(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    slips = (
        word[:at] + word[at + 1 :],
        word[:at] + word[at + 1] + word[at] + word[at + 2 :],
        word[: at + 1] + word[at:],
    )
    return chance.choice(slips) if chance.random() < 0.15 else word
