"""One user's vectors: compared in full while they are few, and through a FAISS first pass once they are many."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from memory_core.language.embedding import Vectors

FEW = 1200  # up to this many vectors, all are compared
SHORTLIST = 350  # and beyond, this many and one more for every hundred
AROUND = 20_000  # vectors on each side of a new one, among which its duplicates and its topic are looked for
LEAST_BITS = 128  # fewer signs than this say too little of a vector


class VectorIndex:
    """The vectors of the rows that have one, at a byte a dimension. Any other row is similar to nothing.

    The first pass compares signs alone, a bit a dimension, which FAISS does thirty times faster.
    """

    def __init__(self) -> None:
        self._row_count, self._count = 0, 1
        self._slots = np.zeros(0, np.int32)  # each row's place in the arrays below, where place 0 is all zeros
        self._rows = np.zeros(1, np.int32)
        self._codes: NDArray[np.int8] = np.zeros((1, 0), np.int8)
        self._scales: Vectors = np.zeros(1, np.float32)
        self._signs: faiss.IndexBinaryFlat | None = None  # made when first wanted
        self._centre: Vectors = np.zeros(0, np.float32)  # some models keep to a corner, where all signs agree

    @property
    def size(self) -> int:
        return self._slots.nbytes + self._rows.nbytes + self._codes.nbytes * 9 // 8 + self._scales.nbytes

    def extend(self, packed: Sequence[bytes | None]) -> None:
        first, self._row_count = self._row_count, self._row_count + len(packed)
        self._slots = _with_room(self._slots, self._row_count)
        dimensions = self._codes.shape[1] or next((len(vector) // 2 for vector in packed if vector), 0)
        if not (given := {row: own for row, own in enumerate(packed, first) if own and len(own) == 2 * dimensions}):
            return
        new = slice(self._count, self._count + len(given))
        self._count = new.stop
        self._codes = _with_room(self._codes if self._codes.size else np.zeros((1, dimensions), np.int8), new.stop)
        self._rows, self._scales = _with_room(self._rows, new.stop), _with_room(self._scales, new.stop)
        vectors = np.frombuffer(b"".join(given.values()), "<f2").reshape(len(given), -1).astype(np.float32)
        scales = self._scales[new] = np.abs(vectors).max(axis=1) / 127
        self._codes[new] = np.rint(vectors / np.maximum(scales, 1e-12)[:, None])
        self._rows[new] = list(given)
        self._slots[self._rows[new]] = np.arange(new.start, new.stop)

    def keep_only(self, is_live: NDArray[np.bool_]) -> None:
        kept = np.append(0, np.flatnonzero(is_live[self._rows[1 : self._count]]) + 1)
        if len(kept) < self._count:
            self._hold(self._rows[kept], self._codes[kept], self._scales[kept])

    def cosines(self, query: Vectors | None, rows: NDArray[np.intp]) -> Vectors:
        found = np.zeros(len(rows), np.float32)
        if query is not None and len(query) == self._codes.shape[1]:
            slots = self._slots[rows]
            slots = slots[places := slots.nonzero()[0]]
            # Not a matrix product, for which BLAS would wake threads that cost more than they save.
            found[places] = np.vecdot(self._codes.take(slots, axis=0).astype(np.float32), query) * self._scales[slots]
        return found

    def shortlist(self, query: Vectors | None, allowed: NDArray[np.bool_] | None = None) -> NDArray[np.intp]:
        """Those of the allowed rows that may be among the most similar."""
        if query is None or len(query) != self._codes.shape[1]:
            return np.zeros(0, np.intp)
        rows = self._rows[1 : self._count].astype(np.intp)
        is_allowed = np.ones(len(rows), np.bool_) if allowed is None else allowed[rows]
        if len(query) < LEAST_BITS or np.count_nonzero(is_allowed) <= FEW:
            return rows[is_allowed]
        signs, bitmap = self._first_pass(), np.packbits(is_allowed, bitorder="little")
        among = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bitmap))  # type: ignore[call-arg, arg-type]
        with _one_thread():
            places = signs.search(self._signs_of(query[None]), SHORTLIST + len(rows) // 100, params=among)[1][0]
        return np.sort(rows[places[places >= 0]])

    def around(self, row: int) -> NDArray[np.intp]:
        """The rows whose vectors were stored not long before or after this row's."""
        slot = int(self._slots[row])
        return self._rows[max(slot - AROUND, 1) : min(slot + AROUND, self._count) if slot else 0].astype(np.intp)

    def shortlist_among(self, row: int, others: NDArray[np.intp]) -> NDArray[np.intp]:
        """As `shortlist`, for some of the rows `around` one, at a cost that does not grow with the rest."""
        if len(others) <= FEW or self._codes.shape[1] < LEAST_BITS:
            return others
        slots = self._slots[others]
        signs = self._first_pass().reconstruct_n(int(slots[0]) - 1, int(slots[-1] - slots[0]) + 1)
        with _one_thread():
            asked = self._signs_of(self.vectors(np.array([row])))
            places = faiss.knn_hamming(asked, signs.take(slots - slots[0], axis=0), SHORTLIST, variant="mc")[1][0]
        return np.sort(others[places[places >= 0]])

    def similarities(self, query: Vectors | None, allowed: NDArray[np.bool_] | None = None) -> Vectors:
        """For every row, its cosine to the query; or 0, if it is not allowed or too far to matter."""
        found, rows = np.zeros(self._row_count, np.float32), self.shortlist(query, allowed)
        found[rows] = self.cosines(query, rows)
        return found

    def vectors(self, rows: NDArray[np.integer]) -> Vectors:
        found: Vectors = self._codes.take(slots := self._slots[rows], axis=0).astype(np.float32)
        found *= self._scales[slots, None]
        return found

    def vector(self, row: int) -> Vectors | None:
        return self._codes[self._slots[row]] * self._scales[self._slots[row]] if self._codes.size else None

    def state(self) -> dict[str, Any]:
        rows, codes, scales = (values[: self._count] for values in (self._rows, self._codes, self._scales))
        return {"count": self._row_count, "rows": rows, "codes": codes, "scales": scales}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._row_count = state["count"]
        self._hold(state["rows"], state["codes"], state["scales"])

    def _hold(self, rows: NDArray[np.int32], codes: NDArray[np.int8], scales: Vectors) -> None:
        self._rows, self._codes, self._scales, self._count, self._signs = rows, codes, scales, len(rows), None
        self._slots = np.zeros(self._row_count, np.int32)
        self._slots[rows[1:]] = np.arange(1, len(rows))

    def _first_pass(self) -> faiss.IndexBinaryFlat:
        if self._signs is None:
            self._centre = self.vectors(self._rows[1 : self._count : self._count // FEW]).mean(axis=0)
            self._signs = faiss.IndexBinaryFlat(-(-len(self._centre) // 8) * 8)
            self._signs.use_heap = False  # type: ignore[attr-defined]  # counting is three times quicker
        for start in range(self._signs.ntotal + 1, self._count, FEW):
            some = self._rows[start : min(start + FEW, self._count)]
            self._signs.add(self._signs_of(self.vectors(some)))
        return self._signs

    def _signs_of(self, vectors: Vectors) -> NDArray[np.uint8]:
        return np.packbits(vectors > self._centre, axis=1)


@contextmanager
def _one_thread() -> Iterator[None]:
    """For one query, waking others costs a hundred times the search."""
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(threads)


def _with_room(values: NDArray[Any], length: int) -> NDArray[Any]:
    if length <= len(values):
        return values
    return np.concatenate([values, np.zeros((length * 9 // 8 + 8 - len(values), *values.shape[1:]), values.dtype)])
