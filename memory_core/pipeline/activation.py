"""Phases 1 and 2: how likely each memory is to be needed next, by rule and by graph attention.

Both work on a `Network`: memories, and the entities and topics that join them, as arrays.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memory_core.language.embedding import Vectors
from memory_core.language.models import ExportedModel

NEIGHBOURS = 10  # a node's own row included
FEATURES = 17

HALF_LIFE_DAYS = 7
STEPS = 4
CARRIED = 0.6  # of a node's activation, the share that comes from its neighbours


@dataclass(frozen=True, slots=True)
class Trace:
    """What the phases may know of a memory. How often recall has shown it is left out, or recall would teach itself."""

    id: str
    age_days: float
    entities: tuple[str, ...] = ()
    topic: str | None = None
    beside: tuple[str, ...] = ()  # the turn before it, and memories that have helped together with it
    pinned: bool = False
    usefulness: float = 0  # by feedback, from -1 to 1
    importance: float = 0.5
    states_facts: bool = False
    states_preference: bool = False
    asks: bool = False
    is_outdated: bool = False
    is_noise: bool = False


@dataclass(frozen=True)
class Network:
    """The first rows are the traces'. `neighbours` holds rows, the node's own first, and is padded with -1."""

    traces: Sequence[Trace]
    features: Vectors
    neighbours: NDArray[np.int64]


def network_of(traces: Sequence[Trace], ties: Iterable[tuple[str, str]]) -> Network:
    """`ties` are the facts between entities. Of a hub's memories, the latest are its neighbours."""
    rows = {trace.id: row for row, trace in enumerate(traces)}
    near: dict[int, dict[int, None]] = defaultdict(dict)
    members: dict[tuple[bool, str], list[Trace]] = defaultdict(list)
    for trace in sorted(traces, key=lambda trace: trace.age_days):
        for hub in [*((False, entity) for entity in trace.entities), *([(True, trace.topic)] if trace.topic else [])]:
            members[hub].append(trace)
    hubs = {hub: row for row, hub in enumerate(members, len(traces))}
    for first, second in ties:
        if (False, first) in hubs and (False, second) in hubs:
            for one, other in ((first, second), (second, first)):
                if len(near[hubs[False, one]]) < NEIGHBOURS // 3:
                    near[hubs[False, one]][hubs[False, other]] = None
    for hub, own in members.items():
        for trace in own:
            near[hubs[hub]][rows[trace.id]] = near[rows[trace.id]][hubs[hub]] = None
    for row, trace in enumerate(traces):
        for other_row in (rows[key] for key in trace.beside if key in rows):
            near[row][other_row] = near[other_row][row] = None
    neighbours = np.full((len(traces) + len(hubs), NEIGHBOURS), -1, np.int64)
    for row in range(len(neighbours)):
        listed = [row, *near[row]][:NEIGHBOURS]
        neighbours[row, : len(listed)] = listed
    features = [*map(_of_memory, traces), *(_of_hub(is_topic, own) for (is_topic, _), own in members.items())]
    return Network(traces, np.array(features, np.float32).reshape(-1, FEATURES), neighbours)


def _of_memory(trace: Trace) -> list[float]:
    kind = [trace.states_facts, trace.states_preference, trace.asks, trace.is_outdated, trace.is_noise]
    return [*_age(trace.age_days), trace.pinned, trace.usefulness, trace.importance, *kind, 0, 0, 0, 0, 0, 0]


def _of_hub(is_topic: bool, own: Sequence[Trace]) -> list[float]:
    days, span = len({int(trace.age_days) for trace in own}), own[-1].age_days - own[0].age_days
    lately = sum(0.5 ** (trace.age_days / 14) for trace in own)
    shape = [math.log1p(amount) / 3 for amount in (len(own), days, span, lately)]
    return [*_age(own[0].age_days), 0, 0, 0, 0, 0, 0, 0, 0, not is_topic, is_topic, *shape]


def _age(days: float) -> list[float]:
    return [0.5 ** (days / 3), 0.5 ** (days / 30), min(math.log1p(days) / 5, 1.2)]


def propagate(network: Network) -> Vectors:
    """From 0 to 1 for each memory. It spreads from what is recent, pinned or useful, and never through noise."""
    count, others = len(network.traces), network.neighbours[:, 1:]
    seeds, awake = np.zeros(len(others), np.float32), np.ones(len(others), np.bool_)
    seeds[:count] = [_seed(trace) for trace in network.traces]
    awake[:count] = [not is_quiet(trace) for trace in network.traces]
    heard = (others >= 0) & awake[others]
    levels = seeds * awake
    for _ in range(STEPS):
        around = (levels[others] * heard).sum(axis=1) / np.maximum(heard.sum(axis=1), 1)
        levels = (around * awake).astype(np.float32)
        levels[:count] = CARRIED * levels[:count] + (1 - CARRIED) * (seeds * awake)[:count]
    return levels[:count] / max(float(levels.max(initial=0)), 0.1)


def attend(network: Network, model: ExportedModel) -> Vectors:
    """For each memory, the probability that a turn of the coming weeks needs it."""
    if not network.traces:
        return np.zeros(0, np.float32)
    return model(features=network.features, neighbours=network.neighbours)[0][: len(network.traces)]


def is_quiet(trace: Trace) -> bool:
    return not trace.pinned and (trace.is_noise or trace.is_outdated or trace.usefulness < 0)


def _seed(trace: Trace) -> float:
    recent: float = 0.5 ** (trace.age_days / HALF_LIFE_DAYS)
    return min(1.0, recent + trace.pinned + max(trace.usefulness, 0))
