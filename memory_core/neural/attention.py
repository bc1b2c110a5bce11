"""The graph attention network, and the simulated conversations from which it learns what later turns need."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, elu, leaky_relu

from memory_core.neural.training import SEED, Progress, begin, descend, write_onnx
from memory_core.pipeline.activation import FEATURES, NEIGHBOURS, Network, Trace, network_of, propagate
from memory_core.store.table import in_chunks

HORIZON_DAYS = 21
_TELLING = {"fact": 1.0, "preference": 1.2, "remark": 0.5, "request": 0.05, "noise": 0.0}
_IMPORTANCE = {"fact": 0.6, "preference": 0.65, "remark": 0.45, "request": 0.3, "noise": 0.15}

LAYERS = 3
HEADS = 4
WIDTH = 128
USERS = 600
USERS_PER_BATCH = 2
EPOCHS = 2


@dataclass(frozen=True)
class Habits:
    days: int
    sessions: int
    concerns: int
    lasting: float  # the share of concerns that never end
    flare_days: float
    skew: float  # how far a few concerns outweigh the rest
    feedback: float  # how often a needed memory is reported to have helped
    chatter: float


@dataclass
class Concern:
    number: int
    weight: float
    begins: float
    ends: float
    turns: list["SimulatedTurn"] = field(default_factory=list)


@dataclass
class SimulatedTurn:
    trace: Trace
    kind: str
    concern: int
    worth: float


@dataclass(frozen=True)
class SimulatedHistory:
    """`needs` holds, for each later turn, the turn that it needed."""

    turns: list[SimulatedTurn]
    ties: list[tuple[str, str]]
    needs: list[SimulatedTurn]

    def network(self) -> Network:
        return network_of([turn.trace for turn in self.turns], self.ties)

    def needed(self) -> list[bool]:
        ids = {turn.trace.id for turn in self.needs}
        return [turn.trace.id in ids for turn in self.turns]


def any_habits(chance: random.Random) -> Habits:
    """The habits of training."""
    return Habits(
        days=chance.choice((2, 14, 45, 90, 150)),
        sessions=chance.choice((4, 12, 25, 40)),
        concerns=chance.randint(8, 24),
        lasting=chance.uniform(0.2, 0.5),
        flare_days=chance.uniform(7, 25),
        skew=chance.uniform(0.5, 1.0),
        feedback=chance.choice((0, 0.1, 0.3)),
        chatter=chance.uniform(0.1, 0.3),
    )


def history(habits: Habits, seed: int) -> SimulatedHistory:
    """A user has concerns, each with a person and a subject: some last, some flare up and die.

    Nothing of this is in the traces. A later turn takes up a living concern, and needs one of its telling memories.
    """
    chance = random.Random(seed)
    concerns = [_concern(number, habits, chance) for number in range(habits.concerns)]
    turns: list[SimulatedTurn] = []
    for day in sorted(chance.uniform(0, habits.days) for _ in range(habits.sessions)):
        concern = _taken_up(concerns, day, chance)
        if (helped := _needed(concern, chance)) and chance.random() < habits.feedback:
            helped.trace = replace(helped.trace, usefulness=(1 + helped.trace.usefulness) / 2)
        for place in range(chance.randint(2, 7)):
            concern = _taken_up(concerns, day, chance) if chance.random() < 0.2 else concern
            turn = _turn(f"m{len(turns)}", concern, habits.days - day, habits, chance)
            turn.trace = replace(turn.trace, beside=(turns[-1].trace.id,) if place else ())
            turns.append(turn)
    later = (habits.days + chance.uniform(0, HORIZON_DAYS) for _ in range(len(turns) // 2))
    needs = [need for day in later if (need := _needed(_taken_up(concerns, day, chance), chance))]
    ties = [(f"person {c.number}", f"thing {c.number}") for c in concerns if any(t.kind == "fact" for t in c.turns)]
    return SimulatedHistory(turns, ties, needs)


def _concern(number: int, habits: Habits, chance: random.Random) -> Concern:
    weight = chance.lognormvariate(0, habits.skew)
    if not number or chance.random() < habits.lasting:
        return Concern(number, weight, 0, float("inf"))
    begins = chance.uniform(-habits.flare_days / 2, habits.days)
    return Concern(number, 4 * weight, begins, begins + chance.expovariate(1 / habits.flare_days))


def _taken_up(concerns: Sequence[Concern], day: float, chance: random.Random) -> Concern:
    alive = [concern for concern in concerns if concern.begins <= day <= concern.ends]
    return chance.choices(alive, [concern.weight for concern in alive])[0]


def _needed(concern: Concern, chance: random.Random) -> SimulatedTurn | None:
    worths = [turn.worth * (0.05 if turn.trace.is_outdated else 1) for turn in concern.turns]
    return chance.choices(concern.turns, worths)[0] if sum(worths) else None


def _turn(key: str, concern: Concern, age: float, habits: Habits, chance: random.Random) -> SimulatedTurn:
    kind = chance.choices(list(_TELLING), (0.25, 0.1, 0.3, 0.25, habits.chatter))[0]
    worth = _TELLING[kind] * chance.lognormvariate(0, 0.7)
    named = [f"{what} {concern.number}" for what in ("person", "thing") if kind != "noise" and chance.random() < 0.55]
    trace = Trace(
        key,
        age,
        entities=tuple(named or [f"person {concern.number}"] * (kind == "fact")),
        topic=None if kind == "noise" else f"topic {concern.number}" if chance.random() < 0.7 else key,
        pinned=worth > 1.5 and chance.random() < 0.1,
        importance=min(max(chance.gauss(_IMPORTANCE[kind], 0.12), 0), 1),
        states_facts=kind == "fact" or (kind == "preference" and chance.random() < 0.5),
        states_preference=kind == "preference",
        asks=kind == "request",
        is_noise=kind == "noise",
    )
    facts = [turn for turn in concern.turns if turn.kind == "fact"]
    if kind == "fact" and facts and chance.random() < 0.2:
        retired = chance.choice(facts)
        retired.trace = replace(retired.trace, is_outdated=True)
    concern.turns.append(SimulatedTurn(trace, kind, concern.number, worth * (3 if trace.pinned else 1)))
    return concern.turns[-1]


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
        """A logit for each node of a `Network`."""
        states = self.embed(features)
        for layer in self.layers:
            states = layer(states, neighbours)
        logits: Tensor = self.verdict(states)[:, 0]
        return logits


class NetworkBatch(NamedTuple):
    """Several users' networks as one, with both sets of labels for the rows that are `memories`."""

    features: Tensor
    neighbours: Tensor
    memories: Tensor
    by_rule: Tensor
    needed: Tensor


def export(model: AttentionModel, output: Path) -> None:
    inputs = {"features": torch.zeros(3, FEATURES), "neighbours": torch.zeros(3, NEIGHBOURS, dtype=torch.int64)}
    write_onnx(model, lambda *network: model(*network).sigmoid(), output, inputs, ["activation"])


def train(output: Path, progress: Progress) -> nn.Module:
    begin()
    chance = random.Random(SEED)
    progress(f"Simulating {USERS} users")
    histories = [history(any_habits(chance), seed) for seed in range(USERS)]
    batches, model = [_batch(chunk) for chunk in in_chunks(histories, USERS_PER_BATCH)], AttentionModel()

    def loss(batch: NetworkBatch, labels: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(model(batch.features, batch.neighbours)[batch.memories], labels)

    progress("Starting from the rule's labels")
    descend(model, batches[: len(batches) // 3], lambda b: loss(b, b.by_rule), progress, epochs=1, rate=2e-3)
    progress("Learning what later turns needed")
    descend(model, batches, lambda b: loss(b, b.needed), progress, epochs=EPOCHS, rate=2e-3)
    export(model, output)
    return model


def _batch(histories: Sequence[SimulatedHistory]) -> NetworkBatch:
    networks = [each.network() for each in histories]
    placed = list(zip(networks, np.cumsum([0, *(len(network.features) for network in networks)]), strict=False))
    parts = (
        [network.features for network in networks],
        [np.where(network.neighbours < 0, -1, network.neighbours + start) for network, start in placed],
        [np.arange(len(network.traces)) + start for network, start in placed],
        [propagate(network) for network in networks],
        [np.array(each.needed(), np.float32) for each in histories],
    )
    return NetworkBatch(*(torch.from_numpy(np.concatenate(part)) for part in parts))
