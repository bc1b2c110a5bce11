"""Which two entities are one: by spelling alone in phase 1, and for people in phase 3.

There names propose, neighbourhoods and TransE weigh, and facts veto.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias, get_args

import numpy as np

from memory_core.graph.fold import Edge, Member, Outline
from memory_core.language.models import ExportedModel
from memory_core.language.relations import compatible, relation
from memory_core.language.words import tokens
from memory_core.pipeline.links import TransE
from memory_core.pipeline.names import Family, Given, Likeness, likeness, parse, search_keys

FEATURES = len(get_args(Given)) + len(get_args(Family)) + 11  # the width of `EntityMatcher.features`
MAX_COMPARED = 400  # a name that so many resemble identifies nobody
MAX_EDGES = 60
RIVAL = 0.45  # from this confidence, a second candidate makes a name ambiguous
_OPEN_CIRCLES = ("friend", "neighbour")  # anybody may be one, so sharing these says least

Pair: TypeAlias = tuple[str, str]
Allowed: TypeAlias = Callable[[Sequence[Pair]], list[bool]]
"""For each pair, whether the graph lets the two be one."""

MAX_GROUP = 10
_LEGAL_FORMS = frozenset({"inc", "ltd", "llc", "llp", "plc", "gmbh", "corp", "corporation", "limited", "incorporated"})


class Duplicate(NamedTuple):
    kept: str
    merged: str
    confidence: float


class EntityMatcher:
    def __init__(self, outline: Outline, allowed: Allowed) -> None:
        self._outline, self._allowed = outline, allowed
        self._people = {key: m.name for key, m in outline.members.items() if m.name and m.kind in ("person", "pet")}
        self._by_key: dict[str, list[str]] = defaultdict(list)
        for key, name in self._people.items():
            for search_key in search_keys(name):
                self._by_key[search_key].append(key)
        self._displaced: dict[str, list[Edge]] = defaultdict(list)
        for edge in outline.displaced:  # a second name for the one wife or boss has displaced the first
            if relation(edge.predicate).group:
                self._displaced[edge.object].append(edge)

    @cached_property
    def transe(self) -> TransE:
        return TransE(self._outline.edges)

    def matches(self, model: ExportedModel, least: float, among: Iterable[str] | None = None) -> list[Duplicate]:
        """The sure and unrivalled pairs that have one of `among` in them. Nobody is in two."""
        scores = self._scores(model, self.candidates(self._people if among is None else among))
        sure = sorted((pair for pair in scores if scores[pair] >= least), key=lambda pair: -scores[pair])
        scores |= self._scores(model, self.candidates({key for pair in sure for key in pair}, as_rivals=True))
        rivals = defaultdict(set)
        for first, second in (pair for pair in scores if scores[pair] >= RIVAL):
            rivals[first].add(second)
            rivals[second].add(first)
        found, taken = [], set[str]()
        for first, second in sure:
            # A third who may be the same as both is no rival; one who fits only one of them is.
            thirds = [(one, c) for one, other in ((first, second), (second, first)) for c in rivals[other] - {one}]
            if taken.isdisjoint((first, second)) and all(map(self._likeness, thirds)) and all(self._allowed(thirds)):
                taken |= {first, second}
                kept, merged = sorted((first, second), key=self._fullness, reverse=True)
                found.append(Duplicate(kept, merged, round(scores[first, second], 3)))
        return found

    def candidates(self, among: Iterable[str], as_rivals: bool = False) -> list[Pair]:
        """The pairs whose names are alike, that have more in common than a given name, and that no fact keeps apart."""
        pairs: dict[Pair, None] = {}
        for key in among:
            blocks = (
                (self._by_key[each] for each in sorted(search_keys(self._people[key]))) if key in self._people else ()
            )
            for other in dict.fromkeys(other for block in blocks if len(block) <= MAX_COMPARED for other in block):
                pair = (min(key, other), max(key, other))
                if other != key and pair not in pairs and self._is_candidate(pair, as_rivals):
                    pairs[pair] = None
        return [pair for pair, is_allowed in zip(pairs, self._allowed(list(pairs)), strict=True) if is_allowed]

    def features(self, pair: Pair) -> list[float]:
        alike, shared = self._likeness(pair), self._shared(pair)
        rows = [relation(edge.predicate) for edge in shared]
        roles, values = [row for row in rows if row.group], [row for row in rows if not row.group]
        rarity = [1 / math.log2(self._crowd(edge, pair) + 1) for edge in shared]
        return [
            *(alike is not None and alike.given == kind for kind in get_args(Given)),
            *(alike is not None and alike.family == kind for kind in get_args(Family)),
            any(row.one for row in roles),
            any(row.group != "social" for row in roles),
            any(row.group == "social" for row in roles),
            any(row.name in _OPEN_CIRCLES for row in roles),
            any(row.kind == "organisation" for row in values),
            min(sum(row.one for row in values), 3) / 2,
            min(sum(not row.one for row in values), 3) / 2,
            max(rarity, default=0),
            min(sum(rarity), 3) / 2,
            min(*(len(self._outline.around[key]) for key in pair), 6) / 4,
            self.transe.similarity(*pair),
        ]

    def _scores(self, model: ExportedModel, pairs: Sequence[Pair]) -> dict[Pair, float]:
        if not pairs:
            return {}
        (scores,) = model(features=np.array([self.features(pair) for pair in pairs], np.float32))
        return dict(zip(pairs, scores.tolist(), strict=True))

    def _likeness(self, pair: Pair) -> Likeness | None:
        return likeness(self._people[pair[0]], self._people[pair[1]])

    def _is_candidate(self, pair: Pair, as_rival: bool) -> bool:
        first, second = (parse(self._people[key]).family for key in pair)
        if len(first) > 1 and len(second) > 1 and first[-1] != second[-1] and first[0] != second[0]:
            return False  # the common case, settled cheaply
        if (alike := self._likeness(pair)) is None:
            return False
        if alike.family in ("same", "spelling") and alike.given not in ("initial", "absent"):
            return True
        # Anybody has many friends and colleagues, so that alone can cast doubt on a merge, but never cause one.
        has_family = alike.family not in ("one", "neither")
        return any(as_rival or has_family or not relation(edge.predicate).vague for edge in self._shared(pair))

    def _shared(self, pair: Pair) -> list[Edge]:
        """The first one's facts that the second has too."""
        first, second = ([*self._outline.around[key][-MAX_EDGES:], *self._displaced.get(key, ())] for key in pair)
        theirs = defaultdict(list)
        for edge in second:
            theirs[_far_end(edge, pair[1])].append(edge.predicate)
        return [e for e in first if any(compatible(e.predicate, name) for name in theirs.get(_far_end(e, pair[0]), ()))]

    def _crowd(self, edge: Edge, pair: Pair) -> int:
        """How many others, give or take, the shared fact is true of."""
        return max(self._sizes.get((*_far_end(edge, pair[0]), edge.predicate), 0) - 1, 1)

    @cached_property
    def _sizes(self) -> dict[tuple[str, bool, str], int]:
        sizes: dict[tuple[str, bool, str], int] = defaultdict(int)
        for subject, predicate, value in self._outline.edges:
            sizes[subject, False, predicate] += 1
            sizes[value, True, predicate] += 1
        return sizes

    def _fullness(self, key: str) -> tuple[bool, bool, int, int]:
        name = parse(self._people[key])
        whole_words = (len(name.given) > 1) + (len(name.family) > 1)
        return self._outline.members[key].is_speaker, whole_words == 2, len(name.given), len(self._outline.around[key])


def _far_end(edge: Edge, near: str) -> tuple[str, bool]:
    return (edge.object, True) if edge.subject == near else (edge.subject, False)


def plain_duplicates(outline: Outline) -> Iterator[tuple[str, str]]:
    """Pairs of the first met and a later one. People need a full name, as many share a first."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, member in outline.members.items():
        if spelling := _spelling(member):
            groups[member.kind, spelling].append(key)
    for first, *later in groups.values():
        yield from ((first, other) for other in later[:MAX_GROUP])


def _spelling(member: Member) -> str:
    if member.kind not in ("organisation", "place", "person"):
        return ""
    said = tokens(member.name)
    if member.kind == "person":
        return " ".join(said) if len(said) > 1 and min(map(len, said)) > 2 else ""
    return "".join(said[:-1] if len(said) > 1 and said[-1] in _LEGAL_FORMS else said)
