"""The trained intent encoder, served as ONNX so that no request needs torch."""

from pathlib import Path

from memory_core.intent.labels import Intent, Intents
from memory_core.language.embedding import Vectors
from memory_core.language.exported import ExportedModel

SHIPPED_WEIGHTS = Path(__file__).with_name("encoder.onnx")
_INTENTS = tuple(Intent)


class IntentEncoder:
    """Reads intents from `MiniLM.token_vectors`. One instance serves any number of threads."""

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._model = ExportedModel(weights)

    def read(self, tokens: Vectors) -> Intents:
        """For a text's token vectors, the probability of every intent."""
        (probabilities,) = self._model(tokens=tokens)
        return dict(zip(_INTENTS, probabilities.tolist(), strict=True))
