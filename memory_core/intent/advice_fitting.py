"""Fits the weights of `advice.py` to the examples in `advice.yaml`. Run it as a module to write them anew."""

import json
from pathlib import Path

import numpy as np
import yaml

from memory_core.intent.advice import WEIGHTS
from memory_core.language.embedding import Embedder, MiniLM, Vectors, unit_length

RIDGE = 3.0


def fit(embedder: Embedder) -> Vectors:
    """Ridge regression, to 1 for advice and -1 for an instruction. The last weight is the bias."""
    examples = yaml.safe_load(Path(__file__).with_name("advice.yaml").read_text(encoding="utf-8"))
    labelled = [
        (f"{adverb} {command.strip()}.", 1 if kind == "advice" else -1)
        for kind, commands in examples.items()
        for command in commands.split(";")
        for adverb in ("Always", "Never")
    ]
    vectors = unit_length(embedder.embed([text for text, _ in labelled]))
    inputs, targets = np.column_stack([vectors, np.ones(len(vectors))]), [target for _, target in labelled]
    weights = np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1]), inputs.T @ targets)
    return weights.astype(np.float32)


if __name__ == "__main__":
    WEIGHTS.write_text(json.dumps([round(float(weight), 4) for weight in fit(MiniLM())]) + "\n", encoding="utf-8")
