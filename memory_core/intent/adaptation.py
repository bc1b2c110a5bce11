"""Fits the encoder's readings to one user, from that user's explicit corrections and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memory_core.intent.labels import Intent, Intents
from memory_core.language.embedding import Vectors, unit_length

UNRELATED = 0.6  # up to this cosine, a correction has no effect at all
ALIKE = 0.9  # from this cosine, it has its full effect
CORRECTED_LOGIT = 3.0  # where a corrected sentence ends up: 0.95, or 0.05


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
