"""Phases 1 and 2: how likely each memory is to be needed next, by rule and by graph attention."""

from pathlib import Path

import numpy as np

from memory_core.language.embedding import Vectors
from memory_core.language.exported import ExportedModel
from memory_core.pipeline.web import Trace, Web

SHIPPED_WEIGHTS = Path(__file__).with_name("weights") / "attention.onnx"
HALF_LIFE_DAYS = 7
STEPS = 4
CARRIED = 0.6  # of a node's activation, the share that comes from its neighbours


def propagate(web: Web) -> Vectors:
    """From 0 to 1 for each memory. It spreads from what is recent, pinned or useful, and never through noise."""
    count, others = len(web.traces), web.neighbours[:, 1:]
    seeds, awake = np.zeros(len(others), np.float32), np.ones(len(others), np.bool_)
    seeds[:count] = [_seed(trace) for trace in web.traces]
    awake[:count] = [not is_quiet(trace) for trace in web.traces]
    heard = (others >= 0) & awake[others]
    levels = seeds * awake
    for _ in range(STEPS):
        around = (levels[others] * heard).sum(axis=1) / np.maximum(heard.sum(axis=1), 1)
        levels = (around * awake).astype(np.float32)
        levels[:count] = CARRIED * levels[:count] + (1 - CARRIED) * (seeds * awake)[:count]
    return levels[:count] / max(float(levels.max(initial=0)), 0.1)


def attend(web: Web, model: ExportedModel) -> Vectors:
    """For each memory, the probability that a turn of the coming weeks needs it."""
    if not web.traces:
        return np.zeros(0, np.float32)
    return model(features=web.features, neighbours=web.neighbours)[0][: len(web.traces)]


def is_quiet(trace: Trace) -> bool:
    return not trace.pinned and (trace.is_noise or trace.is_outdated or trace.usefulness < 0)


def _seed(trace: Trace) -> float:
    recent: float = 0.5 ** (trace.age_days / HALF_LIFE_DAYS)
    return min(1.0, recent + trace.pinned + max(trace.usefulness, 0))
