"""Every model that ships with the package: where its weights lie, and what rebuilds them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from memory_core.graph.reasoning import reasoner
from memory_core.intent import encoder
from memory_core.neural import attention_model, completion_models, reader_training, reasoner_model, training
from memory_core.neural.fitting import TrainingReport
from memory_core.pipeline import activation, matching, suggesting
from memory_core.reading import tagger


class Shipped(NamedTuple):
    weights: Path
    train: Callable[..., TrainingReport]  # given the file to write, and a `Progress`


MODELS: Mapping[str, Shipped] = {
    "reader": Shipped(tagger.SHIPPED_WEIGHTS, reader_training.train),
    "intents": Shipped(encoder.SHIPPED_WEIGHTS, training.train),
    "attention": Shipped(activation.SHIPPED_WEIGHTS, attention_model.train),
    "matcher": Shipped(matching.SHIPPED_WEIGHTS, completion_models.train_matcher),
    "linker": Shipped(suggesting.SHIPPED_WEIGHTS, completion_models.train_linker),
    "reasoner": Shipped(reasoner.SHIPPED_WEIGHTS, reasoner_model.train),
}
