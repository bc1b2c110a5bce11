"""The intent encoder's examples, expanded from the model-labelled templates in `data/`."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

import yaml

from memory_core.intent.labels import Intent

DATA = files("memory_core.neural") / "data"
ROUNDS = 3  # of filling every template
JOINED_SHARE = 0.9  # turns of several sentences, for each turn of one
_SLOT = re.compile(r"\{(\w+)\}")
_CHOICE = re.compile(r"\[([^\[\]]*)\]")


@dataclass(frozen=True)
class Example:
    text: str
    labels: frozenset[Intent]
    unsure: frozenset[Intent]  # could be argued either way, so neither taught nor scored


@dataclass(frozen=True)
class Template:
    example: Example
    copies: int
    chatter: bool  # small talk, which may surround any other sentence


def load_templates() -> list[Template]:
    return [
        Template(
            Example(line, frozenset(map(Intent, group["labels"])), frozenset(map(Intent, group.get("unsure", [])))),
            group.get("copies", 8),
            group.get("chatter", False),
        )
        for group in yaml.safe_load((DATA / "templates.yaml").read_text(encoding="utf-8"))
        for line in group["texts"].splitlines()
    ]


def expand(templates: Sequence[Template], seed: int) -> list[Example]:
    """Fill each template several times, join some sentences into longer turns, and roughen the typing."""
    chance = random.Random(seed)
    slots: dict[str, str] = yaml.safe_load((DATA / "slots.yaml").read_text(encoding="utf-8"))
    fillers = {name: [value.strip() for value in values.split(";")] for name, values in slots.items()}
    filled = [
        (replace(template.example, text=_fill(template.example.text, fillers, chance)), template.chatter)
        for template in templates
        for _ in range(template.copies * ROUNDS)
    ]
    singles = [example for example, _ in filled]
    chatter = [example for example, is_chatter in filled if is_chatter] or singles
    examples = [*singles, *_longer_turns(singles, chatter, chance)]
    return list(dict.fromkeys(replace(example, text=_roughen(example.text, chance)) for example in examples))


def _fill(template: str, fillers: Mapping[str, Sequence[str]], chance: random.Random) -> str:
    text = template
    while _SLOT.search(text):
        text = _SLOT.sub(lambda slot: chance.choice(fillers[slot[1]]), text)
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), text)
    return " ".join(text.split())


def _longer_turns(singles: Sequence[Example], chatter: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    for _ in range(int(len(singles) * JOINED_SHARE)):
        parts = [chance.choice(chance.choice([singles, chatter]))]
        parts += chance.choices(chatter, k=chance.randint(1, 3)) if chance.random() < 0.6 else [chance.choice(singles)]
        chance.shuffle(parts)
        yield join(parts)


def join(parts: Sequence[Example]) -> Example:
    """A turn does whatever any of its sentences does, but is a bare request only if they all are."""
    labels = frozenset[Intent]().union(*(part.labels for part in parts))
    unsure = frozenset[Intent]().union(*(part.unsure for part in parts)) - labels
    if any(Intent.REQUEST not in part.labels | part.unsure for part in parts):
        labels, unsure = labels - {Intent.REQUEST}, unsure - {Intent.REQUEST}
    return Example(" ".join(part.text for part in parts), labels, unsure)


def _roughen(text: str, chance: random.Random) -> str:
    """People drop full stops and apostrophes. Case needs no varying, as MiniLM ignores it."""
    if chance.random() < 0.25:
        text = text.rstrip(".?!")
    elif chance.random() < 0.08:
        text = text.rstrip(".") + "!"
    return text.replace("'", "") if chance.random() < 0.08 else text
