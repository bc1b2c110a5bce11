"""TransE: vectors in which subject + relation lies near object. They are fitted for one run, and not kept."""

from collections.abc import Sequence

import numpy as np

from memory_core.graph.fold import Edge
from memory_core.language.embedding import Vectors, unit_length

WIDTH = 24
STEPS = 160
BATCH = 1024
MARGIN = 1.0
RATE = 0.15
MAX_EDGES = 30_000  # the latest
SHARPNESS = 4.0


class TransE:
    """Margin ranking against corrupted facts, by seeded gradient descent: the same graph gives the same vectors."""

    def __init__(self, edges: Sequence[Edge], steps: int = STEPS) -> None:
        edges = edges[-MAX_EDGES:]
        self._rows = _numbered([end for edge in edges for end in (edge.subject, edge.object)])
        self._kinds = _numbered([edge.predicate for edge in edges])
        self._chance = np.random.default_rng(0)
        self._entities = unit_length(self._chance.normal(size=(len(self._rows), WIDTH)))
        self._relations = np.zeros((len(self._kinds), WIDTH), np.float32)
        triples = np.array([(self._rows[s], self._kinds[p], self._rows[o]) for s, p, o in edges], np.intp)
        steps *= max(1, len(edges) // (4 * BATCH)) * bool(edges)
        for step in range(steps):
            batch = triples[self._chance.integers(len(edges), size=BATCH)] if len(edges) > BATCH else triples
            self._descend(batch[:, 0], batch[:, 1], batch[:, 2], RATE * (1 - step / steps))

    def similarity(self, first: str, second: str) -> float:
        if first not in self._rows or second not in self._rows:
            return 0.0
        return float(self._entities[self._rows[first]] @ self._entities[self._rows[second]])

    def objects(self, subjects: Sequence[str], predicate: str, candidates: Sequence[str]) -> Vectors:
        """For each subject, how its belief is shared among the candidates."""
        moved = self._vectors(subjects) + (self._relations[self._kinds[predicate]] if predicate in self._kinds else 0)
        # For vectors of unit length, this is the negated squared distance plus a constant.
        closeness = 2 * SHARPNESS * moved @ self._vectors(candidates).T
        odds = np.exp(closeness - closeness.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)

    def _vectors(self, keys: Sequence[str]) -> Vectors:
        rows = np.array([self._rows.get(key, -1) for key in keys])
        return np.asarray(self._entities[rows] * (rows >= 0)[:, None], np.float32)

    def _descend(self, subjects: np.ndarray, kinds: np.ndarray, objects: np.ndarray, rate: float) -> None:
        entities, size = self._entities, len(subjects)
        # Half of the wrong objects are other facts' objects, which are harder to tell from the right one.
        anyone = self._chance.integers(len(entities), size=size)
        wrong = np.where(self._chance.random(size) < 0.5, anyone, self._chance.permutation(objects))
        moved = entities[subjects] + self._relations[kinds]
        miss, wrong_miss = moved - entities[objects], moved - entities[wrong]
        violates = ((miss**2).sum(axis=1) + MARGIN > (wrong_miss**2).sum(axis=1))[:, None]
        miss, wrong_miss = miss * violates, wrong_miss * violates
        _pull(self._relations, kinds, wrong_miss - miss, rate)
        touched = np.concatenate([subjects, objects, wrong])
        rows = _pull(entities, touched, np.concatenate([wrong_miss - miss, miss, -wrong_miss]), 2 * rate)
        entities[rows] = unit_length(entities[rows])


def _pull(vectors: Vectors, rows: np.ndarray, steps: Vectors, rate: float) -> np.ndarray:
    """Moves each row by the mean of its steps, so that a hub moves no faster than a leaf. Returns the rows."""
    distinct, place, counts = np.unique(rows, return_inverse=True, return_counts=True)
    cells = (place[:, None] * WIDTH + np.arange(WIDTH)).ravel()
    vectors[distinct] += rate * np.bincount(cells, steps.ravel()).reshape(-1, WIDTH) / counts[:, None]
    return distinct


def _numbered(keys: Sequence[str]) -> dict[str, int]:
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}
