"""How well a row matches a query by itself: in meaning, in keywords, in time, and in what kind of thing it says."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memory_core.index import UserIndex
from memory_core.index.rows import code_of
from memory_core.language.baseline import Baseline, Baselines
from memory_core.language.embedding import Vectors, unit_length
from memory_core.recall.query import Query

Rows: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Values: TypeAlias = NDArray[np.float32]

SAMPLE = 200  # rows from which the ordinary cosine is estimated
PRIOR_VECTORS = 30  # a handful cannot show what is ordinary, so the embedder's baseline counts as this many more
PRIOR_TEXTS = 300  # and for keywords, so many imagined texts that have none of them
MAX_TERMS = 24  # the rarest of a long query's
MAX_SURPRISE = 25
CLEARLY_ALIKE = 2  # a z-score
OF_ITS_QUESTION = 0.5  # a long reply has no vector, and counts as this close to the query as its question is
SAME_QUESTION = 0.85  # of the way from unrelated to identical
QUESTION_DISCOUNT = 0.45  # an earlier question resembles this one far more than its answer does
EVEN_FOR_REPLIES = 0.06  # the chance that replies are wanted, at which one is neither raised nor lowered
OF_A_SUMMARY = 3
LOOKUP_DISCOUNT = 0.25  # and one that was put to memory brought no news at all
OPENING_TURNS = 2  # people lead with their news
DAYS_PER_YEAR = 365.25
YEARS_BACK = 10


class Ordinary:
    """What a user's rows in one script are like, from a sample of them and the embedder's baseline.

    Vectors are compared less their `centre`, since what all have in common says nothing of any one.
    """

    def __init__(self, query: Vectors, sample: Vectors, prior: Baseline) -> None:
        count = len(sample) + PRIOR_VECTORS
        self.centre: Vectors = (sample.sum(axis=0) + PRIOR_VECTORS * prior.centre) / count
        self._asked, self._mean = unit_length(query - self.centre), prior.error * (PRIOR_VECTORS / count) ** 2
        cosines = self._cosines(sample)
        self._spread = math.sqrt((float(cosines @ cosines) + PRIOR_VECTORS * prior.spread**2) / count)

    def z_scores(self, vectors: Vectors) -> Values:
        return self._cosines(vectors) / self._spread

    def _cosines(self, vectors: Vectors) -> Values:
        """Of unit vectors, with no copy made of them."""
        lengths = np.sqrt(np.maximum(1 - 2 * np.vecdot(vectors, self.centre) + self.centre @ self.centre, 1e-3))
        cosines: Values = (np.vecdot(vectors, self._asked) - self.centre @ self._asked) / lengths - self._mean
        return cosines


class Matcher:
    """Measures any of the `allowed` rows against a query.

    Meaning and keywords are z-scores: how far a row stands out among the user's others. So they mean the same for any
    embedder and in any script.
    """

    def __init__(self, index: UserIndex, query: Query, allowed: Mask, baselines: Baselines) -> None:
        self.index, self.query, self.allowed = index, query, allowed
        self._columns, self._baselines, needs = index.columns, baselines, query.needs
        # What is wanted whole is as often the assistant's as the user's.
        self.wants_replies = min(max(needs.reply, needs.whole * 0.8, needs.resume, 0.02), 0.9)
        self.embedded: Rows = np.flatnonzero(allowed & index.columns.embedded[: len(allowed)])
        is_comparable = (
            query.vector is not None and len(query.vector) == index.vectors.vectors(self.embedded[:0]).shape[1]
        )
        self._vector = query.vector if is_comparable else None
        self._baseline = None if query.vector is None else baselines.near(query.vector, query.script)
        self._ordinary: dict[int, Ordinary] = {}
        self._meaning = np.full(len(allowed), np.nan, np.float32)  # filled in where it is asked for
        self._best_meaning = np.zeros(len(index.rows_of.table), np.float32)  # of each memory

        worth = {term: weight * index.keywords.rarity(term) for term, weight in query.terms.items()}
        terms = sorted((term for term in worth if term in index.keywords), key=worth.__getitem__)[-MAX_TERMS:]
        self._whole_worth = max(sum(sorted(worth.values())[-MAX_TERMS:]), 1e-6)
        which, rows, scores = index.keywords.match(terms)
        self.bm25 = np.zeros(len(allowed), np.float32)
        np.add.at(self.bm25, rows, scores * np.array([*map(query.terms.get, terms)], np.float32)[which] * allowed[rows])
        self.worded: Rows = np.flatnonzero(self.bm25 > 0)
        scores, count = self.bm25[self.worded], np.count_nonzero(allowed) + PRIOR_TEXTS
        self._mean_bm25 = float(scores.sum()) / count
        self._spread_bm25 = max(0, float(scores @ scores) / count - self._mean_bm25**2) ** 0.5 + 0.05

    def features(self, rows: Rows) -> dict[str, Values]:
        columns, needs, named = self._columns, self.query.needs, self.query.speakers
        is_reply = columns.by_assistant[rows]
        # How a subject unfolded shows in the questions too.
        discount = 1 - np.float32((1 - QUESTION_DISCOUNT) * (1 - needs.thread)) * self.only_asks(rows)
        discount[columns.looks_up[rows]] = LOOKUP_DISCOUNT
        # A request for advice seldom has the words of the preference that it needs, so there meaning must decide.
        by_words = np.where(is_reply, 1, discount * (1 - needs.advice * (1 - needs.reply)))
        against_replies = np.float32(_log_odds(EVEN_FOR_REPLIES) - _log_odds(self.wants_replies))
        found = {
            "meaning": self._meaning_of(rows) * discount,
            "keywords": np.minimum((self.bm25[rows] - self._mean_bm25) / self._spread_bm25, MAX_SURPRISE) * by_words,
            "coverage": self.bm25[rows] / self._whole_worth * discount,
            "second_hand": is_reply * against_replies + columns.is_summary[rows] * OF_A_SUMMARY,
            "lead": ((columns.start[rows] == 0) + (columns.depth[rows] < OPENING_TURNS) / 2) * ~is_reply,
            "particulars": columns.particulars[rows] * ((needs.lookup + needs.scattered) / 2),
            "preference": columns.preference[rows] * needs.advice,
            "tells_when": (columns.about_first[rows] > 0) * np.float32(needs.when),
            "layout": columns.has_layout[rows] * np.float32(needs.whole),
        }
        if named:  # of several people, the first is most often the one asked about
            found["speaker"] = np.isin(columns.speaker[rows], [*map(code_of, named[0])]) / np.float32(
                min(len(named), 2)
            )
        if self.query.periods:
            found["time"] = self.time(rows) * discount
        return found

    def bears_on(self, rows: Rows) -> Mask:
        return (self._meaning_of(rows) > CLEARLY_ALIKE) | (self.bm25[rows] > 0)

    def only_asks(self, rows: Rows) -> Mask:
        """Whether each tells nothing; or is this very question, however much that tells on the way."""
        found: Mask = self._columns.tell_nothing(rows)
        if self._vector is not None and len(
            asking := np.flatnonzero(self._columns.has_question[rows] & (self.bm25[rows] > self._whole_worth / 2))
        ):
            found[asking] |= self.index.vectors.cosines(self._vector, rows[asking]) > self.cosine_at(SAME_QUESTION)
        return found

    def cosine_at(self, likeness: float) -> float:
        """The cosine to the query that lies this share of the way from unrelated to identical."""
        return self._baseline.cosine_at(likeness) if self._baseline else likeness

    def time(self, rows: Rows) -> Values:
        """Whether rows were said in or soon after a time that the query names, or speak of that time."""
        columns, found = self._columns, np.zeros(len(rows), np.float32)
        day, first, last = columns.day[rows], columns.about_first[rows], columns.about_last[rows]
        for period in self.query.periods:
            start, end = period.first.toordinal(), period.last.toordinal()
            shift = np.zeros(len(rows))
            if period.yearless:  # "in June" is tried against the June nearest to each row
                years = np.round(((start + end) / 2 - day) / DAYS_PER_YEAR)
                shift = np.round(np.clip(years, 0, YEARS_BACK) * DAYS_PER_YEAR)
            late, early = np.maximum(day + shift - end, 0), np.maximum(start - day - shift, 0)
            # A request for tonight's dinner names a time too, but not all that was said today bears on it.
            said = np.exp(-late / 7 - early / 2) * self.query.needs.lookup
            is_precise = last - first <= max(31, end - start)  # "last year" is not about every day of it
            about = (first + shift <= end) & (last + shift >= start) & is_precise
            found = np.maximum(found, np.maximum(said, about * 0.6), dtype=np.float32)
        return found

    def neighbours(self, rows: Rows) -> NDArray[np.int32]:
        """The numbers of the memories one before, one after, two before and two after each row's."""
        before, after = self._before(own := self._columns.memory[rows]), self._after(own)
        return np.array([before, after, self._before(before), self._after(after)])

    def peculiarities(self, rows: Rows) -> Vectors:
        """The directions in which rows differ from the user's ordinary one; none for a row without a vector."""
        found = self.index.vectors.vectors(rows)
        for places, script in self._by_script(rows):
            found[places] -= self._ordinary_in(script).centre
        return unit_length(found)

    def _meaning_of(self, rows: Rows) -> Values:
        """A row with no vector, or with no words of its own to go by, matches as its question does."""
        columns, new = self._columns, rows[np.isnan(self._meaning[rows])]
        self._meaning[new] = 0
        for places, script in self._by_script(new):
            self._meaning[new[places]] = self._ordinary_in(script).z_scores(self.index.vectors.vectors(new[places]))
        np.maximum.at(self._best_meaning, columns.memory[new], self._meaning[new] * ~columns.looks_up[new])
        own = self._meaning[rows] * np.where(columns.is_bare_answer[rows], np.float32(0.5), 1)
        inherited = self._best_meaning[self._before(columns.memory[rows])]
        share = np.maximum(columns.by_assistant[rows] * np.float32(OF_ITS_QUESTION), columns.is_bare_answer[rows])
        return np.where(share > 0, np.maximum(own, inherited * share), own)

    def _by_script(self, rows: Rows) -> Iterator[tuple[Mask, int]]:
        if self._vector is not None:
            scripts = np.where(self._columns.embedded[rows], self._columns.script[rows], -1)
            yield from ((scripts == script, script) for script in np.flatnonzero(np.bincount(scripts + 1)[1:]).tolist())

    def _ordinary_in(self, script: int) -> Ordinary:
        if script not in self._ordinary:
            assert self._vector is not None
            rows = self.embedded[:: len(self.embedded) // (4 * SAMPLE) + 1]
            rows = rows[self._columns.script[rows] == script]
            sample = self.index.vectors.vectors(rows[:: len(rows) // SAMPLE + 1])
            self._ordinary[script] = Ordinary(self._vector, sample, self._baselines.near(self._vector, script))
        return self._ordinary[script]

    def _before(self, memories: NDArray[np.int32]) -> NDArray[np.int32]:
        first: Rows = self.index.rows_of.table["first_row"][memories]
        return self._columns.memory[self._columns.before[first]]

    def _after(self, memories: NDArray[np.int32]) -> NDArray[np.int32]:
        entries = self.index.rows_of.table
        last: Rows = entries["first_row"][memories] + np.maximum(entries["row_count"][memories] - 1, 0)
        return self._columns.memory[self._columns.after[last]]


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))
