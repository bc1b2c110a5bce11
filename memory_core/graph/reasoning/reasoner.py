"""The trained reasoner, served as ONNX so that no request needs torch."""

import json
import math
from functools import cache
from pathlib import Path

from memory_core.graph.reasoning.plans import MODES, RELATIONS, SLOTS, Plan
from memory_core.language.embedding import MiniLM
from memory_core.language.exported import ExportedModel
from memory_core.language.words import singular, tokens, words

SHIPPED_WEIGHTS = Path(__file__).with_name("reasoner.onnx")
SURE = 0.7  # of all four choices together
MAX_NEW_WORDS = 1


class Reasoner:
    def __init__(self, minilm: MiniLM, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._minilm, self._model = minilm, ExportedModel(weights)

    def plan(self, masked_text: str) -> Plan:
        """What the question asks. Where the model is in doubt, the mode is "none"."""
        choices = self._model(tokens=self._minilm.token_vectors([masked_text])[0])
        if math.prod(float(choice.max()) for choice in choices) < SURE:
            return Plan("none")
        mode, relation, subject, value = (int(choice.argmax()) for choice in choices)
        # One word that training never used of this relation may be a synonym. Several narrow the question.
        if len(stems(masked_text) - _vocabulary()[RELATIONS[relation]]) > MAX_NEW_WORDS:
            return Plan("none")
        return Plan(MODES[mode], RELATIONS[relation], SLOTS[subject], SLOTS[value])


def stems(masked_text: str) -> set[str]:
    return {singular(word) for word in tokens(masked_text) if len(word) > 1 and word not in words("question_words")}


@cache
def _vocabulary() -> dict[str, set[str]]:
    """For each relation, the words of its training questions."""
    listed = json.loads(SHIPPED_WEIGHTS.with_suffix(".json").read_bytes())
    return {relation: set(said.split()) for relation, said in listed.items()}
