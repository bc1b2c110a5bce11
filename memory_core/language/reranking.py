"""An opt-in second opinion on the best candidates. It costs hundreds of milliseconds, and needs torch."""

from collections.abc import Sequence

import numpy as np

from memory_core.errors import InvalidInputError
from memory_core.language.embedding import Vectors


class Reranker:
    """A sentence-transformers cross-encoder, which reads the request and a passage together."""

    def __init__(self, name: str) -> None:
        from sentence_transformers import CrossEncoder
        from torch.nn import Identity

        try:
            self._model = CrossEncoder(name, activation_fn=Identity())
        except (OSError, ValueError) as error:
            raise InvalidInputError(f"recall.reranker: cannot load {name} ({type(error).__name__})") from error

    def score(self, request: str, passages: Sequence[str]) -> Vectors:
        pairs = [(request, passage) for passage in passages]
        return np.asarray(self._model.predict(pairs, show_progress_bar=False), np.float32)
