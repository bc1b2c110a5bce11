"""MiniLM's published int8 weights in a graph of our own, for one text at a time.

The published graph masks and reshapes for a batch, and for a short text such a step costs more than its sums.
This one gives the same vectors, but for rounding, in under half the steps.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

LAYERS, HEADS = 6, 12
EPSILON = 1e-12
CONTRIB = "com.microsoft"  # the operators that ONNX Runtime adds to the standard's

_OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
_IR_VERSION = 8


def rebuilt(published: Path) -> bytes:
    """A model that takes `ids` and `positions`, each one row, and gives that row's token vectors."""
    bert = _Bert(onnx.load(published).graph)
    tokens = bert.embeddings()
    for layer in range(LAYERS):
        tokens = bert.layer(tokens, f"encoder.layer.{layer}")
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "length"]) for name in ("ids", "positions")]
    outputs = [helper.make_tensor_value_info(tokens, TensorProto.FLOAT, None)]
    graph = helper.make_graph(bert.nodes, "minilm", inputs, outputs, bert.constants)
    model: bytes = helper.make_model(graph, opset_imports=_OPSETS, ir_version=_IR_VERSION).SerializeToString()
    return model


class _Bert:
    """Each method adds steps to the graph, and returns the name of their result."""

    def __init__(self, published: onnx.GraphProto) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in published.initializer}
        # The matrices lost their names in the export. The steps that use them did not: /encoder/layer.0/output/dense/…
        self._matrix_of = {
            ".".join(node.name.split("/")[1:-1]): node.input[1].removesuffix("_quantized")
            for node in published.node
            if node.op_type == "MatMulInteger"
        }

    def embeddings(self) -> str:
        words = self._step("Add", self._looked_up("word", "ids"), self._looked_up("token_type", np.zeros(1, np.int64)))
        return self._normalised_sum(words, self._looked_up("position", "positions"), "embeddings")

    def layer(self, tokens: str, name: str) -> str:
        parts = ("query", "key", "value")
        together = self._dense(tokens, *(f"{name}.attention.self.{part}" for part in parts))
        apart = [f"{name}.{part}" for part in parts]
        self.nodes.append(helper.make_node("Split", [together], apart, axis=2))
        attended = self._step("MultiHeadAttention", *apart, domain=CONTRIB, num_heads=HEADS)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        tokens = self._normalised_sum(attended, tokens, f"{name}.attention.output")
        wide = self._step("Gelu", self._dense(tokens, f"{name}.intermediate.dense"), domain=CONTRIB)
        return self._normalised_sum(self._dense(wide, f"{name}.output.dense"), tokens, f"{name}.output")

    def _looked_up(self, table: str, rows: str | NDArray[Any]) -> str:
        name = f"embeddings.{table}_embeddings.weight"
        codes, scale, zero = (self._weights[f"{name}_{part}"] for part in ("quantized", "scale", "zero_point"))
        return self._step("DequantizeLinear", self._step("Gather", codes, rows), scale, zero)

    def _dense(self, tokens: str, *names: str) -> str:
        """Several layers with one input are one wider layer. The matrices are centred, so they need no zero point."""
        matrix, scales = (
            np.hstack([self._weights[f"{self._matrix_of[name]}_{part}"] for name in names])
            for part in ("quantized", "scale")
        )
        bias = np.hstack([self._weights[f"{name}.bias"] for name in names])
        return self._step("DynamicQuantizeMatMul", tokens, matrix, scales, "", bias, domain=CONTRIB)

    def _normalised_sum(self, first: str, second: str, name: str) -> str:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self._step("LayerNormalization", self._step("Add", first, second), scale, bias, epsilon=EPSILON)

    def _step(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self.nodes.append(helper.make_node(operator, names, [result := f"step{len(self.nodes)}"], **attributes))
        return result

    def _constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, name := f"constant{len(self.constants)}"))
        return name
