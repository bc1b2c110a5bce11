"""The two small networks that weigh phase 3's evidence: for a merge, and for a missing link."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from memory_core.neural.synthetic.graphs import Teller, any_shape
from memory_core.neural.training import SEED, Progress, begin, descend, write_onnx
from memory_core.pipeline.links import Suggester, TransE
from memory_core.pipeline.matcher import EntityMatcher

WIDTH = 16
BATCH_SIZE = 256
STEPS = 1200
MATCHER_GRAPHS = 350
LINKER_GRAPHS = 120

Example = tuple[list[float], bool]


class Scorer(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.features = features
        self.linear = nn.Linear(features, 1)
        self.interplay = nn.Sequential(nn.Linear(features, WIDTH), nn.Tanh(), nn.Linear(WIDTH, 1))

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = (self.linear(features) + self.interplay(features))[:, 0]
        return logits


def export(model: Scorer, output: Path) -> None:
    inputs = {"features": torch.zeros(2, model.features)}
    write_onnx(model, lambda features: model(features).sigmoid(), output, inputs, ["confidence"])


def train_matcher(output: Path, progress: Progress) -> nn.Module:
    progress(f"Telling {MATCHER_GRAPHS} graphs with people under two names")
    return _train(_pairs(), output, progress)


def train_linker(output: Path, progress: Progress) -> nn.Module:
    progress(f"Telling {LINKER_GRAPHS} graphs with facts left out")
    return _train(_links(), output, progress)


def _pairs() -> Iterator[Example]:
    chance = random.Random(SEED)
    for seed in range(MATCHER_GRAPHS):
        world = Teller(any_shape(chance), seed).world()
        matcher = EntityMatcher(world.graph.survey(), world.allowed)
        yield from (
            (matcher.features(pair), world.is_one(*pair)) for pair in matcher.candidates(world.identity, as_rivals=True)
        )


def _links() -> Iterator[Example]:
    chance = random.Random(SEED)
    for seed in range(LINKER_GRAPHS):
        world = Teller(replace(any_shape(chance), twice_named=0, look_alikes=0), seed).world()
        survey, truth = world.graph.survey(), {edge[:2]: edge for edge in world.untold}
        options = Suggester(survey, TransE(survey.edges)).options()
        yield from ((features, truth[edge[:2]] == edge) for edge, features in options if edge[:2] in truth)


def _train(examples: Iterable[Example], output: Path, progress: Progress) -> nn.Module:
    begin()
    listed = list(examples)
    features = torch.tensor([own for own, _ in listed], dtype=torch.float32)
    labels = torch.tensor([label for _, label in listed], dtype=torch.float32)
    model, batches = Scorer(features.shape[1]), torch.split(torch.randperm(len(listed)), BATCH_SIZE)

    def loss_of(rows: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(model(features[rows]), labels[rows])

    descend(model, batches, loss_of, progress, epochs=STEPS // len(batches), rate=1e-2, decay=0.3)
    export(model, output)
    return model
