"""Rebuilds the intent encoder's weights from the reader's training messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from memory_core.intent.labels import Intent
from memory_core.language.embedding import MiniLM
from memory_core.neural import messages
from memory_core.neural.fitting import SEED, Progress, TrainingReport, begin, descend
from memory_core.neural.intent_model import IntentModel, export
from memory_core.neural.messages import HELD_OUT
from memory_core.reading.labels import Tagged
from memory_core.reading.reader import intents_of
from memory_core.store.table import in_chunks

EPOCHS = 8
BATCH_SIZE = 48
REACTIONS = frozenset({"angry", "praise", "object"})
LEARNING_RATE = 3e-3


@dataclass(frozen=True)
class Batch:
    tokens: Tensor  # in half precision, to halve the memory that training holds
    padding: Tensor
    targets: Tensor


def train(output: Path, progress: Progress) -> TrainingReport:
    """Train from scratch and write the ONNX file `output`, which `IntentEncoder` loads."""
    started = begin()
    examples = [example for example in messages.split(messages.written(), HELD_OUT)[0] if _suits(example)]
    # Reactions are few among the reader's messages, and they are what a request needs this head for.
    reactions = [example for example in examples if not REACTIONS.isdisjoint(example.tags)]
    examples = examples[::3] + reactions
    progress(f"Embedding {len(examples):,} examples")
    batches = embed(examples, MiniLM())
    torch.manual_seed(SEED)
    model = IntentModel()
    loss = fit(model, batches, EPOCHS, progress)
    export(model, output)
    return TrainingReport.of(model, output, len(examples), loss, started)


def embed(examples: Sequence[Tagged], embedder: MiniLM) -> list[Batch]:
    """Batches of texts of like length, so that little of each is padding."""
    ordered = sorted(examples, key=lambda example: len(example.passage.text))
    return [_batch(chunk, embedder) for chunk in in_chunks(ordered, BATCH_SIZE)]


def fit(model: IntentModel, batches: Sequence[Batch], epochs: int, progress: Progress) -> float:
    """Train the model in place, and give the last epoch's mean loss."""

    shares = torch.cat([batch.targets for batch in batches]).mean(dim=0)
    weights = (0.2 / shares).clamp(1, 8)  # so that a rare intent is not learned as "never"

    def loss_of(batch: Batch) -> Tensor:
        logits = model(batch.tokens.float(), batch.padding)
        return binary_cross_entropy_with_logits(logits, batch.targets, pos_weight=weights)

    return descend(model, batches, loss_of, progress, epochs=epochs, rate=LEARNING_RATE, decay=0.1)


def _suits(example: Tagged) -> bool:
    """The head sees no context, so it cannot learn from a turn in a scene, or from a bare answer."""
    passage = example.passage
    return passage.voice == "user" and not passage.scene and not (passage.reply.endswith("?") and example.marks)


def _batch(examples: Sequence[Tagged], embedder: MiniLM) -> Batch:
    # One text at a time, as when serving: int8 scales are shared within a call and would shift the vectors.
    rows = [torch.from_numpy(embedder.token_vectors([example.passage.text])[0]).half() for example in examples]
    tokens = pad_sequence(rows, batch_first=True)
    lengths = torch.tensor([len(row) for row in rows])
    labels = torch.tensor([[float(intents[intent]) for intent in Intent] for intents in map(intents_of, examples)])
    return Batch(tokens, torch.arange(tokens.shape[1]) >= lengths[:, None], labels)
