"""An opt-in second opinion on the best candidates. It costs hundreds of milliseconds, and needs torch."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from memory_core.errors import load_failure, require_extra
from memory_core.language.embedding import Vectors

log = logging.getLogger(__name__)


class Reranker:
    """A sentence-transformers cross-encoder, which reads the request and a passage together."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._model: Any = None
        self.fault: str | None = None

    def load(self) -> None:
        try:
            require_extra("torch")
            from sentence_transformers import CrossEncoder
            from torch.nn import Identity

            self._model = CrossEncoder(self._name, activation_fn=Identity())
        except Exception as error:  # noqa: BLE001 - hubs, runtimes and model files each fail in their own way
            self.fault = f"the reranker {self._name} could not be loaded ({load_failure(error)}); recall does without"
            log.warning(self.fault)

    def score(self, request: str, passages: Sequence[str]) -> Vectors:
        if self._model is None:
            return np.zeros(len(passages), np.float32)
        pairs = [(request, passage) for passage in passages]
        return np.asarray(self._model.predict(pairs, show_progress_bar=False), np.float32)
