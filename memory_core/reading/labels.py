"""What the reader can say of a message, and its mark-up, in which the training data is kept and the helper answers.

`labels.md` explains each label. The order of each table is that of the model's outputs: it changes with the weights.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

# Each label of a fact, and its predicate.
FACTS = {
    "name": "name",
    "nickname": "nickname",
    "pronouns": "pronouns",
    "age": "age",
    "birthday": "birthday",
    "home": "lives_in",
    "address": "address",
    "origin": "comes_from",
    "born": "born_in",
    "nationality": "nationality",
    "employer": "works_at",
    "job": "occupation",
    "school": "studies_at",
    "studies": "studies",
    "graduated": "graduated_from",
    "degree": "has_degree",
    "speaks": "speaks",
    "learns": "learns",
    "allergy": "allergic_to",
    "intolerance": "intolerant_to",
    "diet": "diet",
    "noeat": "eats",
    "nodrink": "drinks",
    "condition": "has_condition",
    "medication": "takes_medication",
    "belief": "is_a",
    "status": "marital_status",
    "owns": "owns",
    "drives": "drives",
    "tool": "uses",
    "project": "works_on",
    "likes": "likes",
    "dislikes": "dislikes",
    "plays": "plays",
    "does": "practises",
    "eats": "eats",
    "drinks": "drinks",
    "member": "member_of",
    "money": "has_finances",
    "email": "email",
    "phone": "phone_number",
}
PEOPLE = (
    *("partner", "wife", "husband", "girlfriend", "boyfriend", "ex", "child", "son", "daughter"),
    *("parent", "mother", "father", "sibling", "sister", "brother", "relative"),
    *("friend", "colleague", "boss", "pet", "dog", "cat", "person"),
)
TIMES = ("when", "until")
ORDERS = ("rule", "wish", "unrule", "keep", "forget", "never")
LABELS = (*FACTS, *PEOPLE, *TIMES, *ORDERS)

# Labels that the reader may mistake for each other, with little harm done.
ALIKE = (
    ("name", "nickname"),
    ("origin", "born", "nationality"),
    ("school", "graduated"),
    ("studies", "degree", "learns", "speaks"),
    ("allergy", "intolerance"),
    ("diet", "noeat", "nodrink"),
    ("owns", "drives", "tool"),
    ("likes", "plays", "does", "eats", "drinks"),
    PEOPLE,
    ("forget", "never"),
)

Status: TypeAlias = Literal["holds", "ended", "past", "denied", "also", "died"]
STATUSES: tuple[Status, ...] = get_args(Status)

# What a rule or a wish is about. A rule ends any other on the same line of this table.
STYLES = (
    ("short", "long"),
    ("language",),
    ("formal", "casual"),
    ("simple", "expert"),
    ("emoji", "noemoji"),
    ("lists", "prose"),
    ("units",),
    ("spelling",),
    ("callme",),
)
# The kinds of thing that a user may ask to have forgotten or never kept, and the labels of each.
KINDS = {
    "name": ("name", "nickname"),
    "age": ("age", "birthday"),
    "home": ("home", "address"),
    "work": ("employer", "job"),
    "health": ("allergy", "intolerance", "condition", "medication"),
    "family": PEOPLE[: PEOPLE.index("friend")],
    "beliefs": ("belief",),
    "money": ("money",),
    "contact": ("address", "email", "phone"),
}
REACHES = ("last", "this", "chat", "today", "all")
TOPICS = ("", *(style for styles in STYLES for style in styles), *KINDS, *REACHES)

TAGS = (
    *("tells", "pref", "health", "money", "change", "fix", "joke", "object"),
    *("praise", "angry", "remember", "pasted", "play", "endplay", "refused"),
)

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
    styles = tuple(style for styles in STYLES for style in styles)
    allowed = {
        "rule": styles,
        "wish": styles,
        "unrule": (*styles, "last", "all"),
        "keep": ("last",),
        "forget": (*KINDS, *REACHES),
        "never": (*KINDS,),
    }
    return "", *allowed.get(label, ())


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
