"""Phase 3's guesses at missing links, and the TransE vectors behind them. A guess is no fact until it is confirmed."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from memory_core.graph.fold import Edge, Outline
from memory_core.language.embedding import Vectors, unit_length
from memory_core.language.models import ExportedModel
from memory_core.language.relations import relation

WIDTH = 24
STEPS = 160
BATCH = 1024
MARGIN = 1.0
RATE = 0.15
MAX_EDGES = 30_000  # the latest
SHARPNESS = 4.0

PREDICATES = ("lives_in", "works_at", "studies_at", "comes_from")  # nothing as private as health is ever guessed
FEATURES = 10  # the width of an option's features
MAX_PEOPLE = 150  # the latest; also the sample from which the graph's habits are measured
MAX_COMPANIONS = 8
_KINDS_OF_TIE = ("partner", "parent", "child", "sibling", "friend")
_HOUSEHOLD = ("partner", "roommate", "neighbour")


class TransE:
    """Vectors in which subject + relation lies near object. They are fitted for one run, and not kept.

    Margin ranking against corrupted facts, by seeded gradient descent: the same graph gives the same vectors.
    """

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


class Proposal(NamedTuple):
    edge: Edge
    confidence: float


class Suggester:
    def __init__(self, outline: Outline, transe: TransE) -> None:
        self._outline, self._transe = outline, transe
        self._values: dict[str, dict[str, str]] = {predicate: {} for predicate in PREDICATES}
        self._sharing: dict[tuple[str, str], list[str]] = defaultdict(list)
        for subject, predicate, value in outline.edges:
            if predicate in self._values:
                self._values[predicate][subject] = value
                self._sharing[predicate, value].append(subject)
            elif relation(predicate).group:
                self._sharing[_kind_of(predicate), subject].append(value)

    def proposals(self, model: ExportedModel, people: Sequence[str] | None = None) -> list[Proposal]:
        """For each gap, the likeliest value; the surest first."""
        options = dict(self.options(people))
        if not options:
            return []
        (scores,) = model(features=np.array(list(options.values()), np.float32))
        best: dict[tuple[str, str], Proposal] = {}
        for edge, score in sorted(zip(options, scores.tolist(), strict=True), key=lambda option: -option[1]):
            best.setdefault(edge[:2], Proposal(edge, round(score, 3)))
        return list(best.values())

    def options(self, people: Sequence[str] | None = None) -> Iterator[tuple[Edge, list[float]]]:
        """The values worth considering for each gap, with their features."""
        if people is None:
            named = (key for key, m in reversed(self._outline.members.items()) if m.name and m.kind == "person")
            people = list(islice(named, MAX_PEOPLE))
        for predicate, values in self._values.items():
            counts = Counter(values.values())
            if not counts or not (lacking := [person for person in people if person not in values]):
                continue
            candidates, habits = [value for value, _ in counts.most_common()], self._habits(predicate)
            place_of = {value: place for place, value in enumerate(candidates)}
            for person, belief in zip(lacking, self._transe.objects(lacking, predicate, candidates), strict=True):
                votes, favourite = self._votes(person, predicate), candidates[int(belief.argmax())]
                for value in dict.fromkeys([favourite, candidates[0], *(v for tally in votes.values() for v in tally)]):
                    prior = [float(belief[place_of[value]]), value == favourite, counts[value] / (len(values) + 2)]
                    yield Edge(person, predicate, value), [*prior, *_support(predicate, value, votes, habits)]

    def _votes(self, person: str, predicate: str) -> dict[str, Counter[str]]:
        """The values that a person's companions have, by the kind of companion."""
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for kind, other in self._companions(person, predicate):
            if other != person and (value := self._values[predicate].get(other)):
                votes[kind][value] += 1
        return votes

    def _companions(self, person: str, unless: str) -> Iterator[tuple[str, str]]:
        for subject, predicate, value in self._outline.around[person][-3 * MAX_COMPANIONS :]:
            if relation(predicate).group:
                kind = _kind_of(predicate)
                yield kind, value if subject == person else subject
                fellows = self._sharing[kind, subject][-MAX_COMPANIONS:] if value == person else ()
                yield from ((f"fellow {kind}", other) for other in fellows)
            elif predicate in self._values and predicate != unless:
                yield from ((predicate, other) for other in self._sharing[predicate, value][-MAX_COMPANIONS:])

    def _habits(self, predicate: str) -> dict[str, tuple[float, int]]:
        """How often each kind of companion has the same value in this very graph, and in how many cases."""
        shares = defaultdict(list)
        for person, value in islice(reversed(self._values[predicate].items()), MAX_PEOPLE):
            for kind, tally in self._votes(person, predicate).items():
                shares[kind].append(tally[value] / tally.total())
        return {kind: ((sum(own) + 0.5) / (len(own) + 2), len(own)) for kind, own in shares.items()}


def _support(
    predicate: str, value: str, votes: dict[str, Counter[str]], habits: dict[str, tuple[float, int]]
) -> list[float]:
    shares = {kind: tally[value] / tally.total() for kind, tally in votes.items()}
    rated = {kind: habits.get(kind, (0.25, 0)) for kind in votes}
    strongest, cases = max(((shares[kind] * rate, cases) for kind, (rate, cases) in rated.items()), default=(0.0, 0))
    return [
        strongest,
        math.log1p(cases) / 4,
        max(((1 - shares[kind]) * rate for kind, (rate, _) in rated.items()), default=0.0),
        max(shares.values(), default=0.0),
        math.log1p(sum(tally[value] for tally in votes.values())) / 2,
        max(shares.get(kind, 0.0) for kind in _HOUSEHOLD) * (predicate == "lives_in"),
        max(shares.get(kind, 0.0) for kind in ("colleague", "fellow colleague", "boss")) * (predicate == "works_at"),
    ]


def _kind_of(role: str) -> str:
    return next((kind for kind in _KINDS_OF_TIE if relation(role).is_a(kind)), role)
