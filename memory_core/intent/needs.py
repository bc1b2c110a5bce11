"""Two linear models of a text's words and vector: what a request needs, and how far words in a project reach."""

from collections.abc import Container
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from memory_core.language.embedding import Vectors, unit_length

SHIPPED_WEIGHTS = Path(__file__).with_name("needs.npz")
REACH_WEIGHTS = Path(__file__).with_name("reach.npz")
PROJECT_NAME = "projectname"  # what the second model knows the name of any other project by
STEM = 4  # letters, by which the forms of one word are known in any language
SUBJECT_WEIGHT = 6  # that sign counts as so many grams, since it is far surer than any one word

_TOKEN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}?？:`\n]|[\p{L}\p{M}]+|\d+")


class Needs(NamedTuple):
    """Probabilities. The order is that of the model's outputs: change it only together with the weights."""

    # A request is of one of these kinds.
    task: float = 0  # anybody would get the same answer
    advice: float = 0  # the user's tastes and circumstances matter
    lookup: float = 0  # it asks for something that was said
    tells: float = 0  # it asks for nothing
    resume: float = 0  # it wants to pick up the last conversation
    profile: float = 0  # it asks what is known of the user
    filler: float = 0  # a nod, or a nudge to go on
    # A lookup may have any of these marks, and any request the last.
    reply: float = 0  # it is about what the assistant said
    whole: float = 0  # it wants a recipe, list or script back
    many: float = 0  # its answer lies in several places
    thread: float = 0  # it wants the course of a subject over time
    when: float = 0
    sequel: float = 0  # it makes no sense without the message before it

    @property
    def scattered(self) -> float:
        """No one passage holds its answer."""
        return max(self.many, self.thread)

    @property
    def overview(self) -> float:
        """It wants memory, and names no subject."""
        return self.resume + self.profile


KINDS = Needs._fields[: Needs._fields.index("reply")]


class Reach(NamedTuple):
    """Probabilities, in the order of the model's outputs. All but the last add up to 1."""

    work: float  # a convention, a decision or a task
    here: float  # it says that it is about this project
    person: float  # who the user is, or how they want to be spoken to
    everywhere: float  # it says that it holds in all projects
    elsewhere: float  # it asks for what was said in another
    overview: float  # or for all that is known of another
    lasting: float  # it is an order for all of the work to come, and not for the task at hand


class LinearModel:
    def __init__(self, weights: Path) -> None:
        with np.load(weights) as stored:
            self._places = {gram: place for place, gram in enumerate(stored["grams"].tolist())}
            self._of_grams, self._of_vector = stored["of_grams"].astype(np.float32), stored["of_vector"]
            self._bias, self._plain = stored["bias"], frozenset(stored["plain"].tolist())

    def odds(self, text: str, vector: Vectors | None) -> Vectors:
        """`vector` is MiniLM's. Without it the words alone decide, a little less well."""
        own = grams(text, self._plain)
        places = [self._places[gram] for gram in own if gram in self._places]
        logits = self._bias + self._of_grams[places].sum(axis=0) * weight_of_each(len(own))
        if vector is not None:
            logits += unit_length(vector) @ self._of_vector
        odds: Vectors = np.exp(logits.clip(-30, 30))
        return odds


class NeedsModel(LinearModel):
    """`framing` gives each term's share of the requests of one sort. Such a term says little of the subject."""

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        super().__init__(weights)
        with np.load(weights) as stored:
            self.framing: dict[str, float] = dict(zip(stored["terms"].tolist(), stored["shares"].tolist(), strict=True))

    def read(self, text: str, vector: Vectors | None = None) -> Needs:
        odds = self.odds(text, vector)
        kinds, marks = odds[: len(KINDS)], odds[len(KINDS) :]
        kinds, marks = kinds / kinds.sum(), marks / (1 + marks)
        marks[:-1] *= min(1, 2 * kinds[KINDS.index("lookup")])
        return Needs(*kinds.tolist(), *marks.tolist())


def stems(text: str) -> set[str]:
    return {word[:STEM] for word in _TOKEN.findall(text.casefold()) if len(word) >= STEM}


def grams(text: str, plain: Container[str]) -> list[str]:
    """Words, their beginnings, their pairs and their number. Where a script has no spaces, a character is a word.

    `plain` are the stems that requests with no subject have. Any other word, however rare, is a sign of a subject.
    """
    words = _TOKEN.findall(text.casefold())
    beginnings = (f"{word[:STEM]}-" for word in words if len(word) > STEM)
    signs = [f"#subject{number}" for number in range(SUBJECT_WEIGHT)] * any(stem not in plain for stem in stems(text))
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    return list(dict.fromkeys([*words, *beginnings, *pairs, *signs, f"#{len(words).bit_length()}"]))


def weight_of_each(count: int) -> float:
    return float(count**-0.4)


@cache
def load_needs_model() -> NeedsModel:
    return NeedsModel()


def reach_of(text: str, vector: Vectors | None) -> Reach:
    odds = _reach_model().odds(text, vector)
    return Reach._make([*(odds[:-1] / odds[:-1].sum()).tolist(), float(odds[-1] / (1 + odds[-1]))])


@cache
def _reach_model() -> LinearModel:
    return LinearModel(REACH_WEIGHTS)
