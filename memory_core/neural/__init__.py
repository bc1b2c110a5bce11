"""Torch models and their training. Nothing here is imported to serve a request."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from memory_core.errors import require_extra

_PACKAGE = Path(__file__).parent.parent


class ShippedModel(NamedTuple):
    weights: Path
    source: str  # "module:function"

    def trainer(self) -> Callable[..., Any]:
        """Given the file to write and a `Progress`, it returns the torch model."""
        require_extra("train")
        return resolve_name(self.source)  # type: ignore[no-any-return]


MODELS = {
    name: ShippedModel(_PACKAGE / weights, f"{__name__}.{trainer}")
    for name, weights, trainer in (
        ("reader", "reading/reader.onnx", "reader_training:train"),
        ("intents", "intent/encoder.onnx", "intent_model:train"),
        ("needs", "intent/needs.npz", "needs_model:train"),
        ("attention", "pipeline/weights/attention.onnx", "attention_model:train"),
        ("matcher", "pipeline/weights/matcher.onnx", "completion_models:train_matcher"),
        ("linker", "pipeline/weights/linker.onnx", "completion_models:train_linker"),
        ("reasoner", "graph/reasoner.onnx", "reasoner_model:train"),
    )
}
