"""How well every row matches a query by itself: in meaning, in keywords and in time."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memory_core.index import UserIndex
from memory_core.language.terms import terms
from memory_core.recall.query import Query

Rows: TypeAlias = NDArray[np.intp]
Values: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]

MAX_TERMS = 24  # the rarest of a long query's
# A handful of memories cannot show what an ordinary cosine is, so this many imagined ones steady the estimate.
PRIOR_ROWS, PRIOR_MEAN, PRIOR_SPREAD = 30, 0.1, 0.1
MAX_KEYWORD_SURPRISE = 25
REQUEST_DISCOUNT = 0.45  # an earlier question resembles this one far more than its answer does
DAYS_PER_YEAR = 365.25
YEARS_BACK = 10


class Relevance:
    """`meaning` and `keywords` are z-scores: how far a row stands out from the user's other memories."""

    def __init__(self, index: UserIndex, query: Query, allowed: Mask) -> None:
        self._index = index
        self._query = query
        count = len(index.rows)
        only_asks = index.columns.asking[:count] >= 0.95
        self.is_request: Mask = only_asks & (not query.asks_of_requests)
        usual = allowed & ~only_asks

        self.cosine: Values = index.vectors.similarities(query.vector) * allowed
        sample = self.cosine[usual & index.columns.embedded[:count]]
        mean = (float(sample.sum()) + PRIOR_ROWS * PRIOR_MEAN) / (len(sample) + PRIOR_ROWS)
        variance = (float(np.square(sample - mean).sum()) + PRIOR_ROWS * PRIOR_SPREAD**2) / (len(sample) + PRIOR_ROWS)
        self.has_vector: Mask = index.columns.embedded[:count] & (query.vector is not None)
        self.meaning: Values = (self.cosine - np.float32(mean)) * np.float32(variance**-0.5) * self.has_vector

        worth = {term: weight * index.keywords.rarity(term) for term, weight in query.terms.items()}
        known = sorted((term for term in worth if term in index.keywords), key=worth.__getitem__)[-MAX_TERMS:]
        self._matches = {term: index.keywords.match(term) for term in known}
        self._known_worth = sum(worth[term] for term in known) or 1.0
        names = {term for group in query.speakers for name in group for term in terms(name)}
        self._whole_worth = sum(value for term, value in worth.items() if term not in names) or 1.0
        self.bm25: Values = np.zeros(count, np.float32)
        for term, (rows, scores) in self._matches.items():
            self.bm25[rows] += scores * query.terms[term]
        self.bm25 *= allowed
        sample = self.bm25[usual] if usual.any() else self.bm25
        spread = float(sample.std()) + 0.05
        self.keywords: Values = np.minimum((self.bm25 - sample.mean()) / np.float32(spread), MAX_KEYWORD_SURPRISE)

        self._allowed = allowed
        self.overall: Values = np.maximum(self.meaning + 0.5 * self.keywords, 0) * allowed

    def share_of_query(self, rows: Rows) -> Values:
        """How much of the query's wording a row has, counting the words that no memory has."""
        return self.bm25[rows] / np.float32(self._whole_worth)

    def coverage(self, rows: Rows, neighbours: list[Rows]) -> tuple[Values, Values]:
        """How much of the query's wording a row has, and how much it and its neighbours have between them."""
        window = np.array([rows, *neighbours])
        own, around = np.zeros((2, len(rows)), np.float32)
        for term, match in self._matches.items():
            scores = np.zeros(len(self.bm25), np.float32)
            scores[match.rows] = match.scores * (self._query.terms[term] / self._known_worth)
            found = scores[window] * self._allowed[window]
            own += found[0]
            around += found.max(axis=0)
        return own, around

    def in_time(self, rows: Rows) -> tuple[Values, Values]:
        """Whether rows were said in or soon after a time that the query names, and whether they speak of that time."""
        columns = self._index.columns
        said, about = np.zeros(len(rows), np.float32), np.zeros(len(rows), np.float32)
        day, first, last = columns.day[rows], columns.about_first[rows], columns.about_last[rows]
        for period in self._query.periods:
            start, end = period.first.toordinal(), period.last.toordinal()
            shift = np.zeros(len(rows))
            if period.yearless:  # "in June" is tried against the June nearest to each row
                years = np.round(((start + end) / 2 - day) / DAYS_PER_YEAR)
                shift = np.round(np.clip(years, 0, YEARS_BACK) * DAYS_PER_YEAR)
            late, early = np.maximum(day + shift - end, 0), np.maximum(start - day - shift, 0)
            said = np.maximum(said, np.exp(-late / 7 - early / 2), dtype=np.float32)
            is_precise = last - first <= max(31, end - start)  # "last year" is not about every day of it
            about = np.maximum(about, (first + shift <= end) & (last + shift >= start) & is_precise)
        return said, about


def best(values: Values, count: int) -> Rows:
    """The rows with the highest values, of those above zero, in no order."""
    rows = np.flatnonzero(values > 0)
    return rows if len(rows) <= count else rows[np.argpartition(values[rows], -count)[-count:]]
