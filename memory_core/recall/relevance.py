"""How well every row matches a query by itself: in meaning, in keywords and in time."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memory_core.index import UserIndex
from memory_core.language.embedding import Vectors
from memory_core.language.terms import terms
from memory_core.recall.population import Mask, Population, Rows
from memory_core.recall.query import Query

Values: TypeAlias = NDArray[np.float32]

MAX_TERMS = 24  # the rarest of a long query's
# A handful of memories cannot show what an ordinary cosine is, so this many imagined ones steady the estimate.
PRIOR_ROWS, PRIOR_MEAN, PRIOR_SPREAD = 30, 0.1, 0.1
BEST_WORDED = 25
MAX_KEYWORD_SURPRISE = 25
REQUEST_DISCOUNT = 0.45  # an earlier question resembles this one far more than its answer does
DAYS_PER_YEAR = 365.25
YEARS_BACK = 10

_BEFORE_ALL = np.array([-1], np.intp)


class Relevance:
    """`meaning` and `keywords` are z-scores: how far a row stands out from the user's other memories.

    The arrays have a place for every row. Those that need the vector are filled in only where matched or resolved.
    """

    def __init__(self, index: UserIndex, query: Query, population: Population) -> None:
        self._index, self._query, self.allowed = index, query, population.allowed
        count, columns = index.row_count, index.columns
        self.is_request: Mask = columns.only_asks[:count] & (not query.asks_of_requests)
        self.cosine, self.meaning, self.overall, self.bm25 = np.zeros((4, count), np.float32)
        self._is_resolved = ~self.allowed

        self._version = (index.user_id, index.version)
        self._sample = index.vectors.vectors(population.sample)

        worded = self._match_keywords()
        scores, usual = self.bm25[worded[population.usual[worded]]], population.usual_count or 1
        mean = float(scores.sum()) / usual
        spread = max(0, float(np.square(scores).sum()) / usual - mean**2) ** 0.5 + 0.05
        self.keywords = np.minimum((self.bm25 - mean) / spread, MAX_KEYWORD_SURPRISE)

        self.best_worded: Rows = top(worded, self.bm25[worded] * ~self.is_request[worded], BEST_WORDED)
        self._worded = np.concatenate([self.best_worded, top(worded, self.bm25[worded], BEST_WORDED)])
        self._vector: Vectors | None = None
        self._mean, self._spread = PRIOR_MEAN, PRIOR_SPREAD

    def is_true_of(self, index: UserIndex) -> bool:
        return index is self._index and self._version == (index.user_id, index.version)

    def match(self, vector: Vectors | None) -> Rows:
        """Takes the query's vector, which comes last, and returns the rows that match it or its words."""
        self._vector = vector
        if vector is not None and len(vector) == self._sample.shape[1]:
            cosines, count = np.vecdot(self._sample, vector), len(self._sample) + PRIOR_ROWS
            self._mean = (float(cosines.sum()) + PRIOR_ROWS * PRIOR_MEAN) / count
            cosines -= self._mean
            self._spread = ((float(np.vecdot(cosines, cosines)) + PRIOR_ROWS * PRIOR_SPREAD**2) / count) ** 0.5
        return self.resolve(np.concatenate([self._index.vectors.shortlist(vector, self.allowed), self._worded]))

    def resolve(self, rows: Rows) -> Rows:
        """Fills in the arrays for these rows, and returns those of them that are new."""
        rows = distinct_rows(rows[~self._is_resolved[rows]])
        self._is_resolved[rows] = True
        self.cosine[rows] = cosine = self._index.vectors.cosines(self._vector, rows)
        self.meaning[rows] = meaning = (cosine - self._mean) / self._spread * self.has_vector(rows)
        self.overall[rows] = np.maximum(meaning + 0.5 * self.keywords[rows], 0)
        return rows

    def peculiarities(self, rows: Rows) -> Vectors:
        """The rows' vectors, less what all of this user's have in common."""
        usual = self._sample.sum(axis=0) / np.float32(len(self._sample) + PRIOR_ROWS)
        found = self._index.vectors.vectors(rows)
        found -= usual
        found[~self._index.columns.embedded[rows]] = 0
        return found

    def has_vector(self, rows: Rows) -> Mask:
        return np.zeros(len(rows), np.bool_) if self._vector is None else self._index.columns.embedded[rows]

    def _match_keywords(self) -> Rows:
        """Fills in `bm25`, and returns the rows that have any of the query's terms."""
        query, keywords = self._query, self._index.keywords
        worth = {term: weight * keywords.rarity(term) for term, weight in query.terms.items()}
        known = sorted((term for term in worth if term in keywords), key=worth.__getitem__)[-MAX_TERMS:]
        known_worth = sum(worth[term] for term in known) or 1.0
        names = {term for group in query.speakers for name in group for term in terms(name)}
        self._whole_worth = sum(value for term, value in worth.items() if term not in names) or 1.0
        which, rows, scores = keywords.match(known)
        scores *= np.array([query.terms[term] for term in known], np.float32)[which] * self.allowed[rows]
        np.add.at(self.bm25, rows, scores)
        worded = (self.bm25 > 0).nonzero()[0]
        # What each term is worth in each row that has any; the first column stands for all other rows.
        self._place = np.zeros(len(self.bm25), np.int32)
        self._place[worded] = np.arange(1, len(worded) + 1)
        self._by_term = np.zeros((len(known), len(worded) + 1), np.float32)
        self._by_term[which, self._place[rows]] = scores / known_worth
        return worded

    def share_of_query(self, rows: Rows) -> Values:
        """How much of the query's wording a row has, counting the words that no memory has."""
        return self.bm25[rows] / np.float32(self._whole_worth)

    def coverage(self, rows: Rows, neighbours: list[Rows]) -> tuple[Values, Values]:
        """How much of the query's wording a row has, and how much it and its neighbours have between them."""
        window = np.array([rows, *neighbours])
        found = self._by_term.take(self._place[window], axis=1)  # terms by neighbours by rows
        own, around = found[:, 0].sum(axis=0), found.max(axis=1).sum(axis=0)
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


def top(rows: Rows, values: Values, count: int) -> Rows:
    """The rows with the highest values, of those above zero, in no order."""
    if len(rows) > count:
        highest = values.argpartition(-count)[-count:]
        rows, values = rows[highest], values[highest]
    return rows[values > 0]


def distinct_rows(*groups: Rows) -> Rows:
    """Several times quicker than `np.unique`, at these sizes."""
    rows = np.concatenate([_BEFORE_ALL, *groups])
    rows.sort()
    distinct: Rows = (later := rows[1:])[later != rows[:-1]]
    return distinct
