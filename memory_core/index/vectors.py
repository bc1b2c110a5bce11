"""One user's vectors: compared in full while they are few, and through a FAISS first pass once they are many."""

from collections.abc import Sequence

import faiss
import numpy as np
from numpy.typing import NDArray

from memory_core.language.embedding import Vectors

FEW = 1200  # up to this many rows, all are compared
SHORTLIST = 350  # and beyond, this many and one more for every hundred rows
LEAST_BITS = 128  # fewer signs than this say too little of a vector


class VectorIndex:
    """Row for row with the user's index, at a byte a dimension. A row without a vector is similar to nothing.

    The first pass compares signs alone, a bit a dimension, which FAISS does thirty times faster.
    """

    def __init__(self) -> None:
        self._rows = 0
        self._codes: NDArray[np.int8] = np.zeros((0, 0), np.int8)
        self._scales: Vectors = np.zeros(0, np.float32)
        self._signs: NDArray[np.uint8] = np.zeros((0, 0), np.uint8)
        self._centre: Vectors | None = None  # some models keep to one corner of their space, where all signs agree

    @property
    def size(self) -> int:
        return self._codes.nbytes + self._scales.nbytes + self._signs.nbytes

    def extend(self, packed: Sequence[bytes | None]) -> None:
        start, self._rows = self._rows, self._rows + len(packed)
        dimensions = self._codes.shape[1] or next((len(vector) // 2 for vector in packed if vector), 0)
        if not dimensions or not packed:
            return
        self._make_room(dimensions)
        blank = bytes(2 * dimensions)
        joined = b"".join(vector if vector and len(vector) == len(blank) else blank for vector in packed)
        vectors = np.frombuffer(joined, "<f2").reshape(len(packed), dimensions).astype(np.float32)
        scales = self._scales[start : self._rows] = np.abs(vectors).max(axis=1) / 127
        self._codes[start : self._rows] = np.rint(vectors / np.maximum(scales, 1e-12)[:, None])
        if self._centre is None and dimensions >= LEAST_BITS and np.count_nonzero(self._scales) > FEW:
            start, vectors = 0, self._codes[: self._rows] * self._scales[: self._rows, None]
            self._centre = vectors.sum(axis=0) / np.float32(np.count_nonzero(self._scales))
        if self._centre is not None:
            self._signs[start : self._rows] = self._signs_of(vectors - self._centre)

    def cosines(self, query: Vectors | None, rows: NDArray[np.intp]) -> Vectors:
        if query is None or len(query) != self._codes.shape[1]:
            return np.zeros(len(rows), np.float32)
        # Not a matrix product, for which BLAS would wake threads that cost more than they save.
        found: Vectors = np.vecdot(self._codes.take(rows, axis=0).astype(np.float32), query) * self._scales[rows]
        return found

    def shortlist(self, query: Vectors | None, allowed: NDArray[np.bool_] | None = None) -> NDArray[np.intp]:
        """Those of the allowed rows that may be among the most similar."""
        if query is None or len(query) != self._codes.shape[1]:
            return np.zeros(0, np.intp)
        if self._centre is None or (allowed is not None and np.count_nonzero(allowed) <= FEW):
            return np.arange(self._rows) if allowed is None else np.flatnonzero(allowed)
        signs, distances = self._signs_of(query[None] - self._centre), np.empty(self._rows, np.int32)
        ours, theirs, into = faiss.swig_ptr(signs), faiss.swig_ptr(self._signs), faiss.swig_ptr(distances)
        faiss.hammings(ours, theirs, 1, self._rows, signs.shape[1], into)  # type: ignore[attr-defined]
        # The cut-off is read from a sample, which spares a pass over every row.
        step = self._rows // 4000 + 1
        sample = distances[::step] if allowed is None else distances[::step][allowed[::step]]
        place = (SHORTLIST + self._rows // 100) // step
        is_near = distances <= (np.bincount(sample).cumsum().searchsorted(place) if place < len(sample) else np.inf)
        return (is_near if allowed is None else is_near & allowed).nonzero()[0]

    def similarities(self, query: Vectors | None, allowed: NDArray[np.bool_] | None = None) -> Vectors:
        """For every row, its cosine to the query; or 0, if it is not allowed or too far to matter."""
        found, rows = np.zeros(self._rows, np.float32), self.shortlist(query, allowed)
        found[rows] = self.cosines(query, rows)
        return found

    def vectors(self, rows: NDArray[np.intp]) -> Vectors:
        if not self._codes.shape[1]:
            return np.zeros((len(rows), 0), np.float32)
        found = self._codes.take(rows, axis=0).astype(np.float32)
        found *= self._scales[rows, None]
        return found

    def vector(self, row: int) -> Vectors | None:
        return self._codes[row] * self._scales[row] if self._codes.shape[1] else None

    def _make_room(self, dimensions: int) -> None:
        if self._rows > len(self._codes):
            more = self._rows + self._rows // 4 + 8 - len(self._codes)
            self._codes = np.pad(self._codes, ((0, more), (0, dimensions - self._codes.shape[1])))
            self._signs = np.pad(self._signs, ((0, more), (0, -(-dimensions // 64) * 8 - self._signs.shape[1])))
            self._scales = np.pad(self._scales, (0, more))

    def _signs_of(self, vectors: Vectors) -> NDArray[np.uint8]:
        signs = np.zeros((len(vectors), self._signs.shape[1]), np.uint8)
        bits = np.packbits(vectors > 0, axis=1)
        signs[:, : bits.shape[1]] = bits
        return signs
