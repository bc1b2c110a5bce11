"""The trained reasoner, served as ONNX so that no request needs torch."""

import math
from pathlib import Path

from memory_core.graph.reasoning.plans import MODES, RELATIONS, SLOTS, Plan
from memory_core.language.embedding import MiniLM
from memory_core.language.exported import ExportedModel

SHIPPED_WEIGHTS = Path(__file__).with_name("reasoner.onnx")
SURE = 0.7  # of all four choices together


class Reasoner:
    def __init__(self, minilm: MiniLM, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._minilm, self._model = minilm, ExportedModel(weights)

    def plan(self, masked_text: str) -> Plan:
        """What the question asks. Where the model is in doubt, the mode is "none"."""
        choices = self._model(tokens=self._minilm.token_vectors([masked_text])[0])
        if math.prod(float(choice.max()) for choice in choices) < SURE:
            return Plan("none")
        mode, relation, subject, value = (int(choice.argmax()) for choice in choices)
        return Plan(MODES[mode], RELATIONS[relation], SLOTS[subject], SLOTS[value])
