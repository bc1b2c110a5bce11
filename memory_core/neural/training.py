"""Rebuilds the intent encoder's weights from the examples in the repository."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from memory_core.intent.labels import Intent
from memory_core.language.embedding import MiniLM
from memory_core.neural.fitting import SEED, Progress, TrainingReport, begin, descend
from memory_core.neural.intent_model import IntentModel, export
from memory_core.neural.synthetic.intents import Example, expand, load_templates
from memory_core.store.table import in_chunks

EPOCHS = 8
BATCH_SIZE = 48
LEARNING_RATE = 3e-3
SMOOTHING = 0.01  # templates are easier than people: keep the model from certainty


@dataclass(frozen=True)
class Batch:
    tokens: Tensor  # in half precision, to halve the memory that training holds
    padding: Tensor
    targets: Tensor
    known: Tensor


def train(output: Path, progress: Progress) -> TrainingReport:
    """Train from scratch and write the ONNX file `output`, which `IntentEncoder` loads."""
    started = begin()
    examples = expand(load_templates(), SEED)
    progress(f"Embedding {len(examples):,} examples")
    batches = embed(examples, MiniLM())
    torch.manual_seed(SEED)
    model = IntentModel()
    loss = fit(model, batches, EPOCHS, progress)
    export(model, output)
    return TrainingReport.of(model, output, len(examples), loss, started)


def embed(examples: Sequence[Example], embedder: MiniLM) -> list[Batch]:
    """Batches of texts of like length, so that little of each is padding."""
    ordered = sorted(examples, key=lambda example: len(example.text))
    return [_batch(chunk, embedder) for chunk in in_chunks(ordered, BATCH_SIZE)]


def fit(model: IntentModel, batches: Sequence[Batch], epochs: int, progress: Progress) -> float:
    """Train the model in place, and give the last epoch's mean loss."""

    def loss_of(batch: Batch) -> Tensor:
        logits = model(batch.tokens.float(), batch.padding)
        return binary_cross_entropy_with_logits(logits, batch.targets, weight=batch.known)

    return descend(model, batches, loss_of, progress, epochs=epochs, rate=LEARNING_RATE, decay=0.1)


def _batch(examples: Sequence[Example], embedder: MiniLM) -> Batch:
    # One text at a time, as when serving: int8 scales are shared within a call and would shift the vectors.
    rows = [torch.from_numpy(embedder.token_vectors([example.text])[0]).half() for example in examples]
    tokens = pad_sequence(rows, batch_first=True)
    lengths = torch.tensor([len(row) for row in rows])
    labels = torch.tensor([[intent in example.labels for intent in Intent] for example in examples])
    known = torch.tensor([[intent not in example.unsure for intent in Intent] for example in examples])
    padding = torch.arange(tokens.shape[1]) >= lengths[:, None]
    return Batch(tokens, padding, labels.float().clamp(SMOOTHING / 5, 1 - SMOOTHING), known.float())
