"""The graph attention network as a torch model, with its training and its export."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, elu, leaky_relu

from memory_core.neural.synthetic.conversations import SimulatedHistory, any_habits, history
from memory_core.neural.training import SEED, Progress, begin, descend, write_onnx
from memory_core.pipeline.activation import FEATURES, NEIGHBOURS, propagate
from memory_core.store.table import in_chunks

LAYERS = 3
HEADS = 4
WIDTH = 128
USERS = 600
USERS_PER_BATCH = 2
EPOCHS = 2


class Layer(nn.Module):
    """Each node takes in its neighbours, weighted by each head's attention (Veličković et al., 2018)."""

    def __init__(self) -> None:
        super().__init__()
        self.transform = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH))
        self.as_listener = nn.Linear(WIDTH, HEADS)
        self.as_speaker = nn.Linear(WIDTH, HEADS)

    def forward(self, states: Tensor, neighbours: Tensor) -> Tensor:
        messages, rows = self.transform(states), neighbours.clamp(min=0).reshape(-1)
        speakers = self.as_speaker(messages).index_select(0, rows).reshape(-1, NEIGHBOURS, HEADS)
        affinity = leaky_relu(self.as_listener(messages)[:, None] + speakers, 0.2)
        attention = affinity.masked_fill(neighbours[:, :, None] < 0, -1e9).softmax(dim=1)
        heard = messages.index_select(0, rows).reshape(-1, NEIGHBOURS, HEADS, WIDTH // HEADS)
        return states + elu((attention[..., None] * heard).sum(dim=1).reshape(-1, WIDTH))


class AttentionModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(FEATURES, WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.verdict = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 1))

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        """A logit for each node of a `Web`."""
        states = self.embed(features)
        for layer in self.layers:
            states = layer(states, neighbours)
        logits: Tensor = self.verdict(states)[:, 0]
        return logits


class WebBatch(NamedTuple):
    """Several users' webs as one, with both sets of labels for the rows that are `memories`."""

    features: Tensor
    neighbours: Tensor
    memories: Tensor
    by_rule: Tensor
    needed: Tensor


def export(model: AttentionModel, output: Path) -> None:
    inputs = {"features": torch.zeros(3, FEATURES), "neighbours": torch.zeros(3, NEIGHBOURS, dtype=torch.int64)}
    write_onnx(model, lambda *web: model(*web).sigmoid(), output, inputs, ["activation"])


def train(output: Path, progress: Progress) -> nn.Module:
    begin()
    chance = random.Random(SEED)
    progress(f"Simulating {USERS} users")
    histories = [history(any_habits(chance), seed) for seed in range(USERS)]
    batches, model = [_batch(chunk) for chunk in in_chunks(histories, USERS_PER_BATCH)], AttentionModel()

    def loss(batch: WebBatch, labels: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(model(batch.features, batch.neighbours)[batch.memories], labels)

    progress("Starting from the rule's labels")
    descend(model, batches[: len(batches) // 3], lambda b: loss(b, b.by_rule), progress, epochs=1, rate=2e-3)
    progress("Learning what later turns needed")
    descend(model, batches, lambda b: loss(b, b.needed), progress, epochs=EPOCHS, rate=2e-3)
    export(model, output)
    return model


def _batch(histories: Sequence[SimulatedHistory]) -> WebBatch:
    webs = [each.web() for each in histories]
    placed = list(zip(webs, np.cumsum([0, *(len(web.features) for web in webs)]), strict=False))
    parts = (
        [web.features for web in webs],
        [np.where(web.neighbours < 0, -1, web.neighbours + start) for web, start in placed],
        [np.arange(len(web.traces)) + start for web, start in placed],
        [propagate(web) for web in webs],
        [np.array(each.needed(), np.float32) for each in histories],
    )
    return WebBatch(*(torch.from_numpy(np.concatenate(part)) for part in parts))
