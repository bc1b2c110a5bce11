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
        return resolve_name(f"{__name__}.{self.source}")  # type: ignore[no-any-return]


MODELS = {
    "reader": ShippedModel(_PACKAGE / "reading/reader.onnx", "reader:train"),
    "intents": ShippedModel(_PACKAGE / "intent/encoder.onnx", "intents:train"),
    "needs": ShippedModel(_PACKAGE / "intent/needs.npz", "needs:train"),
    "reach": ShippedModel(_PACKAGE / "intent/reach.npz", "reach:train"),
    "attention": ShippedModel(_PACKAGE / "pipeline/weights/attention.onnx", "attention:train"),
    "matcher": ShippedModel(_PACKAGE / "pipeline/weights/matcher.onnx", "completion:train_matcher"),
    "linker": ShippedModel(_PACKAGE / "pipeline/weights/linker.onnx", "completion:train_linker"),
    "reasoner": ShippedModel(_PACKAGE / "graph/reasoner.onnx", "reasoner:train"),
}
