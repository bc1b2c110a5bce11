"""Torch models and their training. Nothing here is imported to serve a request."""

from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).parent.parent


class ShippedModel(NamedTuple):
    weights: Path
    trainer: str  # for `pkgutil.resolve_name`: given the file to write and a `Progress`, it returns the model


MODELS = {
    name: ShippedModel(_PACKAGE / weights, f"{__name__}.{trainer}")
    for name, weights, trainer in (
        ("reader", "reading/reader.onnx", "reader_training:train"),
        ("intents", "intent/encoder.onnx", "intent_model:train"),
        ("attention", "pipeline/weights/attention.onnx", "attention_model:train"),
        ("matcher", "pipeline/weights/matcher.onnx", "completion_models:train_matcher"),
        ("linker", "pipeline/weights/linker.onnx", "completion_models:train_linker"),
        ("reasoner", "graph/reasoning/reasoner.onnx", "reasoner_model:train"),
    )
}
