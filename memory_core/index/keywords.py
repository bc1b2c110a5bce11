"""BM25 over one user's passages, grown a row at a time."""

import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SATURATION = 1.2
LENGTH_PENALTY = 0.4  # below the usual 0.75: a longer turn tends to say more, not to say it at greater length


class Matches(NamedTuple):
    """Each occurrence of some terms: which of them it is, its row, and what it is worth there."""

    terms: NDArray[np.intp]
    rows: NDArray[np.intp]
    scores: NDArray[np.float32]


class KeywordIndex:
    def __init__(self) -> None:
        self._postings: dict[str, array[int]] = {}  # row, count, row, count, ...
        self._lengths = array("i")
        self._total_length = 0

    def append(self, terms: Iterable[str]) -> int:
        """Adds the next row, and returns how many of its terms no earlier row has."""
        counts, row, known = Counter(terms), len(self._lengths), len(self._postings)
        for term, count in counts.items():
            if (postings := self._postings.get(term)) is None:
                postings = self._postings[term] = array("i")
            postings.extend((row, count))
        self._lengths.append(length := counts.total())
        self._total_length += length
        return len(self._postings) - known

    def keep_only(self, is_live: Callable[[int], object]) -> None:
        """Forgets the terms that no live row has, since they are words of what was deleted."""
        self._postings = {term: own for term, own in self._postings.items() if any(map(is_live, own[::2]))}

    def __contains__(self, term: str) -> bool:
        return term in self._postings

    def rarity(self, term: str) -> float:
        holders = len(self._postings.get(term, ())) / 2
        return math.log(1 + (len(self._lengths) - holders + 0.5) / (holders + 0.5))

    def rows_with(self, term: str) -> list[int]:
        return list(self._postings.get(term, array("i"))[::2])

    def match(self, terms: Sequence[str]) -> Matches:
        postings = [self._postings[term] for term in terms]
        pairs = np.frombuffer(b"".join(postings), np.int32)
        rows, counts = pairs[::2].astype(np.intp), pairs[1::2].astype(np.float32)
        which = np.arange(len(terms)).repeat([len(own) // 2 for own in postings])
        per_word = SATURATION * LENGTH_PENALTY * len(self._lengths) / max(self._total_length, 1)
        lengths = np.frombuffer(self._lengths, np.int32)[rows].astype(np.float32)
        damping = SATURATION * (1 - LENGTH_PENALTY) + per_word * lengths
        ceilings = np.array([self.rarity(term) * (SATURATION + 1) for term in terms], np.float32)
        return Matches(which, rows, ceilings[which] * counts / (counts + damping))
