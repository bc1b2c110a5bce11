"""How far some words that are said in a project are meant to reach, as told by a linear model."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from memory_core.intent.needs import LinearModel
from memory_core.language.embedding import Vectors

SHIPPED_WEIGHTS = Path(__file__).with_name("reach.npz")
PROJECT_NAME = "projectname"  # what the model knows the name of any other project by


class Reach(NamedTuple):
    """Probabilities, in the order of the model's outputs. All but the last add up to 1."""

    work: float  # a convention, a decision or a task
    here: float  # it says that it is about this project
    person: float  # who the user is, or how they want to be spoken to
    everywhere: float  # it says that it holds in all projects
    elsewhere: float  # it asks for what was said in another
    overview: float  # or for all that is known of another
    lasting: float  # it is an order for all of the work to come, and not for the task at hand


def reach_of(text: str, vector: Vectors | None) -> Reach:
    odds = _model().odds(text, vector)
    return Reach._make([*(odds[:-1] / odds[:-1].sum()).tolist(), float(odds[-1] / (1 + odds[-1]))])


@cache
def _model() -> LinearModel:
    return LinearModel(SHIPPED_WEIGHTS)
