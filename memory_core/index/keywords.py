"""BM25 over one user's passages, grown a row at a time."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_LATEST = 20_000  # postings that wait to be packed; or an eighth of all, if that is more
BYTES_PER_TERM = 110
SATURATION = 1.2
LENGTH_PENALTY = 0.4  # below the usual 0.75: a longer turn tends to say more, not to say it at greater length


class Matches(NamedTuple):
    """Each occurrence of some terms: which of them it is, its row, and what it is worth there."""

    terms: NDArray[np.intp]
    rows: NDArray[np.intp]
    scores: NDArray[np.float32]


class KeywordIndex:
    """Most postings are packed in arrays, term after term. Those of the latest rows wait beside them."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._starts = np.zeros(1, np.int64)  # of each term's postings, and the end of the last
        self._rows = np.zeros(0, np.int32)
        self._counts = np.zeros(0, np.uint8)
        self._latest: dict[str, array[int]] = {}  # row, count, row, count, ...
        self._latest_count = 0
        self._lengths = array("i")
        self._total_length = 0

    @property
    def size(self) -> int:
        packed = self._starts.nbytes + self._rows.nbytes + self._counts.nbytes + 4 * len(self._lengths)
        return packed + BYTES_PER_TERM * (len(self._numbers) + 2 * len(self._latest)) + 9 * self._latest_count

    def append(self, terms: Iterable[str]) -> int:
        """Adds the next row, and returns how many of its terms no earlier row has."""
        counts, row, new = Counter(terms), len(self._lengths), 0
        for term, count in counts.items():
            if (postings := self._latest.get(term)) is None:
                postings = self._latest[term] = array("i")
                new += term not in self._numbers
            postings.extend((row, count))
        self._lengths.append(length := counts.total())
        self._total_length += length
        self._latest_count += len(counts)
        if self._latest_count > max(MAX_LATEST, len(self._rows) // 8):
            self._pack()
        return new

    def keep_only(self, is_live: NDArray[np.bool_]) -> None:
        """Forgets the other rows, and the terms that only they have, since those are words of what was deleted."""
        self._pack()
        gone = np.flatnonzero(~is_live[self._rows])
        self._rows, self._counts = np.delete(self._rows, gone), np.delete(self._counts, gone)
        starts = self._starts - gone.searchsorted(self._starts)
        is_left = np.diff(starts) > 0
        self._starts = starts[np.append(is_left, True)]
        self._numbers = dict(zip(compress(self._numbers, is_left.tolist()), range(len(starts)), strict=False))

    def __contains__(self, term: str) -> bool:
        return term in self._numbers or term in self._latest

    def rarity(self, term: str) -> float:
        packed = self._span(term)
        holders = packed.stop - packed.start + len(self._latest.get(term, ())) / 2
        return math.log(1 + (len(self._lengths) - holders + 0.5) / (holders + 0.5))

    def rows_with(self, term: str) -> NDArray[np.intp]:
        return np.concatenate([self._rows[self._span(term)], self._latest.get(term, array("i"))[::2]], dtype=np.intp)

    def match(self, terms: Sequence[str]) -> Matches:
        spans = [self._span(term) for term in terms]
        latest = [self._latest.get(term, array("i")) for term in terms]
        pairs = np.frombuffer(b"".join(latest), np.int32)
        rows = np.concatenate([*(self._rows[span] for span in spans), pairs[::2]], dtype=np.intp)
        counts = np.concatenate([*(self._counts[span] for span in spans), pairs[1::2]], dtype=np.float32)
        sizes = [*(span.stop - span.start for span in spans), *(len(own) // 2 for own in latest)]
        which = np.array([*range(len(terms))] * 2, np.intp).repeat(sizes)
        per_word = SATURATION * LENGTH_PENALTY * len(self._lengths) / max(self._total_length, 1)
        lengths = np.frombuffer(self._lengths, np.int32)[rows].astype(np.float32)
        damping = SATURATION * (1 - LENGTH_PENALTY) + per_word * lengths
        ceilings = np.array([self.rarity(term) * (SATURATION + 1) for term in terms], np.float32)
        return Matches(which, rows, ceilings[which] * counts / (counts + damping))

    def state(self) -> dict[str, Any]:
        self._pack()
        steps = np.diff(self._rows, prepend=np.int32(0))  # small numbers, which compress well
        terms, lengths = list(self._numbers), np.array(self._lengths, np.int32)
        return {"terms": terms, "starts": self._starts, "steps": steps, "counts": self._counts, "lengths": lengths}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._numbers = dict(zip(state["terms"], range(len(state["terms"])), strict=True))
        self._starts, self._counts = state["starts"], state["counts"]
        self._rows = state["steps"].cumsum(out=state["steps"])
        self._lengths, self._total_length = array("i", state["lengths"].tobytes()), int(state["lengths"].sum())

    def _span(self, term: str) -> slice:
        number = self._numbers.get(term)
        return slice(0, 0) if number is None else slice(*self._starts[number : number + 2].tolist())

    def _pack(self) -> None:
        if not self._latest:
            return
        numbers = np.array([self._numbers.setdefault(term, len(self._numbers)) for term in self._latest])
        pairs = np.frombuffer(b"".join(self._latest.values()), np.int32)
        owners = numbers.repeat([len(own) // 2 for own in self._latest.values()])
        order = owners.argsort(kind="stable")
        starts = np.pad(self._starts, (0, len(self._numbers) + 1 - len(self._starts)), mode="edge")
        places = starts[owners[order] + 1]
        self._rows = np.insert(self._rows, places, pairs[::2][order])
        self._counts = np.insert(self._counts, places, np.minimum(pairs[1::2][order], 255))
        starts[1:] += np.bincount(owners, minlength=len(self._numbers)).cumsum()
        self._starts, self._latest, self._latest_count = starts, {}, 0
