"""Runs a model that torch has exported, without torch."""

from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray


class ExportedModel:
    """Loaded at its first use, so that it adds nothing to start-up. One instance serves any number of threads."""

    def __init__(self, weights: Path) -> None:
        self._weights = weights

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, inputs))

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are for requests
        options.enable_cpu_mem_arena = False  # or the largest graph's buffers would be kept for good
        return onnxruntime.InferenceSession(self._weights, options, providers=["CPUExecutionProvider"])
