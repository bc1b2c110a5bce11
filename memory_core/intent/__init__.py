"""What a turn is doing, and the small head that tells it at once, from the embedding that recall needs anyway."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TypeAlias

import numpy as np

from memory_core.language.embedding import Vectors, unit_length
from memory_core.language.models import ExportedModel

SHIPPED_WEIGHTS = Path(__file__).with_name("encoder.onnx")

UNRELATED = 0.6  # up to this cosine, a correction has no effect at all
ALIKE = 0.9  # from this cosine, it has its full effect
CORRECTED_LOGIT = 3.0  # where a corrected sentence ends up: 0.95, or 0.05


class Intent(StrEnum):
    """The order is that of the encoder's outputs: change it only together with the weights."""

    CORRECTION = "correction"  # puts a right value in the place of a wrong one
    DENIAL = "denial"  # says that something is untrue or was never said
    ENTHUSIASM = "enthusiasm"  # praise or delight
    PERSONAL = "personal"  # information about the speaker
    FRUSTRATION = "frustration"
    CONTRADICTION = "contradiction"  # something has changed, or the speaker reverses what they said
    PREFERENCE = "preference"  # a lasting like, dislike, constraint or requirement of the speaker's
    STANDING_INSTRUCTION = "standing_instruction"
    STYLE_WISH = "style_wish"  # a one-off wish about how to be answered
    ROLE_PLAY = "role_play"
    FORGET_REQUEST = "forget_request"
    REMEMBER_REQUEST = "remember_request"
    REQUEST = "request"  # only asks or commands, and tells nothing worth recalling


Intents: TypeAlias = Mapping[Intent, float]
"""A probability for every intent."""

_INTENTS = tuple(Intent)


class IntentEncoder:
    """Reads intents from `MiniLM.token_vectors`. One instance serves any number of threads."""

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._model = ExportedModel(weights)

    def read(self, tokens: Vectors) -> Intents:
        """For a text's token vectors, the probability of every intent."""
        (probabilities,) = self._model(tokens=tokens)
        return dict(zip(_INTENTS, probabilities.tolist(), strict=True))


@dataclass(frozen=True)
class Correction:
    """The user said that the sentence with this vector did, or did not, have this intent."""

    vector: Vectors
    intent: Intent
    holds: bool


def adapt(intents: Intents, vector: Vectors, corrections: Sequence[Correction]) -> Intents:
    """Move each probability towards the verdict of the nearest correction, the further the more alike they are.

    Corrections come oldest first; among those that are fully alike, the latest wins.
    """
    adapted = dict(intents)
    if not corrections:
        return adapted
    cosines = unit_length([correction.vector for correction in corrections]) @ unit_length(vector)
    weights = np.clip((cosines - UNRELATED) / (ALIKE - UNRELATED), 0, 1)
    nearest = {corrections[at].intent: at for at in np.argsort(weights, kind="stable") if weights[at] > 0}
    for intent, at in nearest.items():
        adapted[intent] = _shift(intents[intent], corrections[at].holds, float(weights[at]))
    return adapted


def _shift(probability: float, holds: bool, weight: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    logit = np.log(bounded / (1 - bounded))
    gap = (CORRECTED_LOGIT if holds else -CORRECTED_LOGIT) - logit
    if (gap > 0) != holds:
        return probability  # already surer than the correction would make it
    return float(1 / (1 + np.exp(-(logit + weight * gap))))
