"""The FAISS index of one user's passages."""

from collections.abc import Sequence

import faiss
import numpy as np

from memory_core.language.embedding import Vectors


class VectorIndex:
    """Half-precision vectors, row for row with the user's index. A row without a vector is similar to nothing."""

    def __init__(self) -> None:
        self._index: faiss.IndexScalarQuantizer | None = None  # made when the first vector shows the dimension
        self._rows = 0

    @property
    def size(self) -> int:
        return int(self._index.ntotal * self._index.code_size) if self._index else 0

    def extend(self, packed: Sequence[bytes | None]) -> None:
        self._rows += len(packed)
        if self._index is None:
            if not (size := next((len(vector) for vector in packed if vector), 0)):
                return
            self._index = faiss.IndexScalarQuantizer(
                size // 2, faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
            )
            packed = [None] * (self._rows - len(packed)) + list(packed)
        blank = bytes(self._index.code_size)
        codes = b"".join(vector if vector and len(vector) == len(blank) else blank for vector in packed)
        self._index.add_sa_codes(np.frombuffer(codes, np.uint8).reshape(len(packed), len(blank)))

    def similarities(self, query: Vectors | None) -> Vectors:
        """The cosine of every row to the query. Ranking wants them all, to see how far the best stand out."""
        cosines = np.zeros(self._rows, np.float32)
        if self._index is not None and query is not None and len(query) == self._index.d:
            faiss.omp_set_num_threads(1)  # one query cannot use more, and idle ones spin
            _, found, rows = self._index.range_search(query[None], -2.0)
            cosines[rows] = found
        return cosines

    def vector(self, row: int) -> Vectors | None:
        return None if self._index is None else np.asarray(self._index.reconstruct(row), np.float32)
