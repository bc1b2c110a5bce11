"""Puts letters in place of the entities in a question, so that the reasoner reads its form and never a name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from memory_core.graph.request import Referent, Request
from memory_core.language.relations import role_of
from memory_core.language.words import number, tokens, words

PEOPLE, THING = ("X", "Y"), "Z"
ANY_ROLE = "cousin"  # stands for every role, so that what is learned of one holds for all
ANY_NUMBER = "two"
MAX_WORDS = 24

_CAPITALISED = re.compile(r"(?<=\w )[A-Z][\w&-]+")
_THIRD_PERSON = {"do": "does", "am": "is", "are": "is", "have": "has"}


@dataclass
class Masked:
    """`slots` says whom each letter stands for. A name that the graph does not know is a thing with no holders."""

    words: list[str] = field(default_factory=list)
    slots: dict[str, Referent] = field(default_factory=dict)
    role: tuple[str, bool] | None = None
    number: int | None = None
    stranger: str = ""

    @property
    def text(self) -> str:
        return as_text(self.words)


def as_text(said: Sequence[str]) -> str:
    """The one spelling in which the model meets a question, in training and in use."""
    agreed = [
        _THIRD_PERSON.get(word, word) if after in PEOPLE else word
        for word, after in zip(said, [*said[1:], ""], strict=True)
    ]
    return " ".join(agreed).replace(" s ", "'s ").replace("X am", "X is").replace("Y am", "Y is") + "?"


def mask(question: str, request: Request) -> Masked | None:
    """None for a question that holds more than a plan can: three people, two things or two roles."""
    if len(request.words) > MAX_WORDS or not words("beyond_the_facts").isdisjoint(request.rest):
        return None
    masked, starts = Masked(), {referent.start: referent for referent in request.referents}
    names = {word for name in _CAPITALISED.findall(question) for word in tokens(name)} - words("question_words")
    position = 0
    while position < len(request.words):
        word, referent = request.words[position], starts.get(position)
        if not (_take_referent(masked, referent, word) if referent else _take_word(masked, word, word in names)):
            return None
        position = referent.end if referent else position + 1
    return masked


def _take_referent(masked: Masked, referent: Referent, word: str) -> bool:
    if referent.is_unsettled:
        return False
    is_thing = not referent.role and not referent.nodes[0].is_being
    for letter in (THING,) if is_thing else PEOPLE:
        held = masked.slots.setdefault(letter, referent)
        if (held.nodes, held.role) == (referent.nodes, referent.role):
            masked.words += [letter, "s"] if word in ("my", "our") and not referent.role else [letter]
            return True
    return False


def _take_word(masked: Masked, word: str, is_name: bool) -> bool:
    if role := role_of(word):
        masked.words.append(ANY_ROLE + "s" * role[1])
        masked.role, is_first = role, masked.role is None
        return is_first
    if (value := number(word)) is not None and word != "one":
        masked.words.append(ANY_NUMBER)
        masked.number, is_first = value, masked.number is None
        return is_first
    if is_name and masked.stranger and masked.words[-1] == THING:
        masked.stranger += f" {word}"
    elif is_name:
        if THING in masked.slots:
            return False
        masked.slots[THING], masked.stranger = Referent(0, 0, ()), word
        masked.words.append(THING)
    else:
        masked.words.append(word)
    return True
