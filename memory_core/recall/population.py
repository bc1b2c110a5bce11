"""The rows that a request may recall, and those of them against which a match is measured."""

from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from memory_core.index import UserIndex

Rows: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

SAMPLE = 200  # rows from which the ordinary cosine is estimated


class Population(NamedTuple):
    """None of it depends on the request, so a chat finds it made."""

    allowed: Mask
    usual: Mask  # those that do more than ask
    usual_count: int
    sample: Rows

    @classmethod
    def of(cls, index: UserIndex, allowed: Mask) -> Self:
        usual = allowed & ~index.columns.only_asks[: len(allowed)]
        embedded = np.flatnonzero(usual & index.columns.embedded[: len(allowed)])
        return cls(allowed, usual, int(np.count_nonzero(usual)), embedded[:: len(embedded) // SAMPLE + 1].copy())
