"""What ranking needs to know of every row, as arrays that grow."""

from collections.abc import Hashable

import numpy as np


class Columns:
    """One array per attribute. Row 0 is blank and stands for "no row", so neighbours are read without a check."""

    def __init__(self, capacity: int = 16) -> None:
        self.recallable = np.zeros(capacity, np.bool_)
        self.faded = np.zeros(capacity, np.bool_)
        self.shared = np.zeros(capacity, np.bool_)
        self.embedded = np.zeros(capacity, np.bool_)
        self.agent = np.zeros(capacity, np.int32)
        self.speaker = np.zeros(capacity, np.int32)
        self.conversation = np.zeros(capacity, np.int32)
        self.by_assistant = np.zeros(capacity, np.bool_)
        self.is_summary = np.zeros(capacity, np.bool_)
        # The rows on either side, where the two really hang together.
        self.before = np.zeros(capacity, np.intp)
        self.after = np.zeros(capacity, np.intp)
        self.length = np.zeros(capacity, np.int32)
        self.wording = np.zeros(capacity, np.int64)  # a hash, equal for the same words from the same mouth
        self.depth = np.zeros(capacity, np.int32)
        self.answers = np.zeros(capacity, np.bool_)
        self.refers_back = np.zeros(capacity, np.bool_)
        self.is_bare_answer = np.zeros(capacity, np.bool_)
        self.asking = np.zeros(capacity, np.float32)
        self.only_asks = np.zeros(capacity, np.bool_)
        self.preference = np.zeros(capacity, np.float32)
        self.news = np.zeros(capacity, np.float32)
        self.particulars = np.zeros(capacity, np.float32)
        self.tells_event = np.zeros(capacity, np.bool_)
        self.importance = np.zeros(capacity, np.float32)
        self.uses = np.zeros(capacity, np.float32)
        self.said_at = np.zeros(capacity, np.float64)
        # Days as ordinals: when it was said, and the first stretch of time that it speaks of.
        self.day = np.zeros(capacity, np.int32)
        self.about_first = np.zeros(capacity, np.int32)
        self.about_last = np.zeros(capacity, np.int32)

    def make_room(self, rows: int) -> None:
        if rows > len(self.day):
            for name, column in list(vars(self).items()):
                setattr(self, name, np.pad(column, (0, rows + rows // 2 - len(column))))


class Codes:
    """Small integers for names, so that they fit in a column. None is 0, and an unknown name matches no row."""

    def __init__(self) -> None:
        self._codes: dict[Hashable, int] = {None: 0}

    def assign(self, name: Hashable) -> int:
        return self._codes.setdefault(name, len(self._codes))

    def find(self, name: Hashable) -> int:
        return self._codes.get(name, -1)
