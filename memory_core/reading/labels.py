"""What the reader can say of a message, and its mark-up, in which the training data is kept and the helper answers."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias, get_args

import yaml

_TABLES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())

FACTS: dict[str, str] = _TABLES["facts"]
PEOPLE: list[str] = _TABLES["people"]
TAGS: list[str] = _TABLES["tags"]
ALIKE: list[list[str]] = [*_TABLES["alike"], PEOPLE]
STYLES: list[list[str]] = _TABLES["styles"]
STOCK_RULES: dict[str, str] = _TABLES["stock_rules"]
KINDS: dict[str, list[str]] = _TABLES["kinds"]

# As in those tables, the order of these is that of the model's outputs.
ORDERS = ("rule", "wish", "unrule", "keep", "forget", "never")
LABELS = (*FACTS, *PEOPLE, "when", "until", *ORDERS)
# Said in a project, these may as well be about it as about the person.
MAY_BE_WORK = ("tool", "project", "likes", "dislikes", "owns", "money", "email", "phone", "colleague", "boss", "person")
REACHES = ("last", "this", "chat", "today", "all")
_STYLES = [style for styles in STYLES for style in styles]
TOPICS = ("", *_STYLES, *KINDS, *REACHES)
Status: TypeAlias = Literal["holds", "ended", "past", "denied", "also", "died"]
STATUSES: tuple[Status, ...] = get_args(Status)

Voice: TypeAlias = Literal["user", "assistant", "app"]

_MARK = re.compile(rf"\[(@?)([-<!+^]?)({'|'.join(LABELS)})(\??)(?::([a-z]+))?\|([^\[\]|]+)\]")
_STATUSES: dict[str, Status] = {"": "holds", "-": "ended", "<": "past", "!": "denied", "+": "also", "^": "died"}
_VOICES: dict[str, Voice] = {"R: ": "assistant", "S: ": "app"}


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A text to read, with its context: the words that set a scene, and the last turn of each side."""

    text: str
    voice: Voice = "user"
    scene: str = ""
    before: str = ""
    reply: str = ""


@dataclass(frozen=True, slots=True)
class Mark:
    """Some words of a text, and what they are."""

    label: str
    start: int
    stop: int
    status: Status = "holds"
    of_another: bool = False
    unnamed: bool = False  # the words are a role, and no name
    topic: str = ""
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Tagged:
    passage: Excerpt
    marks: tuple[Mark, ...] = ()
    tags: dict[str, float] = field(default_factory=dict)  # with their probabilities

    def words(self, mark: Mark) -> str:
        return self.passage.text[mark.start : mark.stop]

    def odds(self, tag: str) -> float:
        return self.tags.get(tag, 0.0)


def topics_of(label: str) -> tuple[str, ...]:
    of_styles = {"rule": _STYLES, "wish": _STYLES, "unrule": [*_STYLES, "last", "all"]}
    of_matters = {"keep": ["last"], "forget": [*KINDS, *REACHES], "never": [*KINDS]}
    return "", *(of_styles | of_matters).get(label, ())


def parse(line: str) -> Tagged:
    """Raises `ValueError` for a tag or a topic that the reader does not have."""
    body, _, tags = line.rpartition(" ## ") if " ## " in line else (line, "", "")
    if unknown := set(tags.split()) - set(TAGS):
        raise ValueError(f"{min(unknown)} is no tag")
    *earlier, message = body.replace("\\n", "\n").split(" ||| ")
    context = {part[:3]: part[3:] for part in earlier}
    voice = _VOICES.get(message[:3], "user")
    text, marks, position = "", [], 0 if voice == "user" else 3
    for found in _MARK.finditer(message):
        other, status, label, unnamed, topic, words = found.groups("")
        if topic not in topics_of(label):
            raise ValueError(f"{topic} is no topic of {label}")
        text += message[position : found.start()]
        marks.append(Mark(label, len(text), len(text + words), _STATUSES[status], bool(other), bool(unnamed), topic))
        text, position = text + words, found.end()
    passage = Excerpt(text + message[position:], voice, *(context.get(key, "") for key in ("S: ", "U: ", "A: ")))
    return Tagged(passage, tuple(marks), dict.fromkeys(tags.split(), 1.0))
