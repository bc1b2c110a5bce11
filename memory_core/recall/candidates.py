"""Gathers the rows worth scoring, and decides which of them bear on the request at all."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import repeat
from typing import NamedTuple, Self

import numpy as np

from memory_core.config import RecallConfig
from memory_core.graph.nearby import SECOND_HOP
from memory_core.index import UserIndex
from memory_core.recall.population import Mask, Population, Rows
from memory_core.recall.query import Query
from memory_core.recall.relevance import Relevance, Values, distinct_rows, top
from memory_core.signals.knowledge import Knowledge

NO_ROWS: Rows = np.zeros(0, np.intp)
EARLIER_REQUESTS = 6
MAX_OF_A_TIME = 600
SEEDS = 5  # the best matches, from which links are followed
CLUSTER_SEEDS = 2
TELLING_SHARE = 0.4  # of the query's wording, which shows that a row bears on it whatever the vectors say
DIRECT_SHARE = 0.6
KEYWORDS_ALONE = 0.15  # enough where there is no vector to go by
OF_A_SPEAKER = 0.8  # a request that names one is surely about the record, so this share of each cosine is enough


class Leads(NamedTuple):
    """What the words of a request lead to, which can be found while its vector is still on the way."""

    relevance: Relevance
    by_graph: dict[str, float]
    by_time: Rows

    @classmethod
    def of(cls, index: UserIndex, knowledge: Knowledge, query: Query, population: Population) -> Self:
        relevance, related = Relevance(index, query, population), knowledge.graph.related_turns(query.text)
        by_time = NO_ROWS
        if query.periods:
            said, about = relevance.in_time(rows := np.flatnonzero(population.allowed))
            by_time = top(rows, np.maximum(said * (said > 0.3), about), MAX_OF_A_TIME)
        return cls(relevance, {key: weight for key, weight in related.items() if weight >= SECOND_HOP}, by_time)


class Candidates:
    """`rows` come from vectors, keywords, times, feedback, the graph, links, clusters and the best ones' neighbours."""

    def __init__(
        self, index: UserIndex, knowledge: Knowledge, query: Query, leads: Leads, config: RecallConfig
    ) -> None:
        self.index = index
        self.knowledge = knowledge
        self.query = query
        self.config = config
        self.relevance = relevance = leads.relevance
        self.by_graph, allowed = leads.by_graph, relevance.allowed
        self.usefulness, proven = index.evidence.usefulness(query.vector, config.like_question)

        matches = relevance.match(query.vector)
        asks = relevance.is_request[matches]
        overall = relevance.overall[matches]
        matching = distinct_rows(
            top(matches, overall * ~asks, config.candidates),
            top(matches, overall * asks, EARLIER_REQUESTS),
            relevance.best_worded,
            self._preferences(matches),
            self._of_named_times(leads.by_time),
        )
        helpful = self._rows_of({*proven, *self.by_graph})
        lenience = OF_A_SPEAKER if query.speakers else 1
        anchors = matching[self._matches(matching, config.bears_on * lenience, TELLING_SHARE)]
        if len(helpful):
            anchors = distinct_rows(anchors, helpful[allowed[helpful]])
        best_anchors = anchors[(-relevance.overall[anchors]).argsort()[:SEEDS]].tolist()
        seeds = [index.id_at(row) for row in best_anchors]
        self.linked = self._follow_links(seeds, allowed)
        self.clustered = knowledge.clusters.loaded_by(seeds[:CLUSTER_SEEDS])
        vouched_for = np.concatenate([helpful, self._rows_of([*self.linked, *self.clustered])])
        near_anchors = np.concatenate(self.neighbours(anchors))

        rows = distinct_rows(matching, vouched_for, near_anchors) if len(anchors) else anchors
        rows = rows[allowed[rows]]
        relevance.resolve(np.concatenate([rows, *self.neighbours(rows)]))
        is_near, is_vouched_for = np.zeros((2, len(allowed)), np.bool_)
        is_near[near_anchors] = is_vouched_for[vouched_for] = True
        wanted = self._matches(rows, config.related * lenience, 1e-6) | is_near[rows]
        if np.count_nonzero(faded := index.columns.faded[rows]):
            wanted = np.where(faded, self.answer_directly(rows), wanted)
        wanted |= is_vouched_for[rows]
        self.rows: Rows = rows[wanted]
        self.is_request, self.tells = (asks := relevance.is_request[self.rows]), ~asks
        self.around = self.neighbours(self.rows)
        self.ids = [index.id_at(row) for row in self.rows.tolist()]

    def neighbours(self, rows: Rows) -> list[Rows]:
        """The rows one before, one after, two before and two after."""
        before, after = self.index.columns.before, self.index.columns.after
        one_before, one_after = before[rows], after[rows]
        return [one_before, one_after, before[one_before], after[one_after]]

    def spread(self, by_memory: Mapping[str, float], only: Mask | None = None) -> Values | float:
        """A value per memory, laid out over the candidate rows."""
        if not by_memory:
            return 0
        values = np.fromiter(map(by_memory.get, self.ids, repeat(0.0)), np.float32, len(self.ids))
        return values if only is None else values * only

    def answer_directly(self, rows: Rows) -> Mask:
        return self._matches(rows, self.config.direct_question, DIRECT_SHARE)

    def _matches(self, rows: Rows, cosine: float, share: float) -> Mask:
        relevance, columns = self.relevance, self.index.columns
        closest, wording = relevance.cosine[rows], relevance.share_of_query(rows)
        is_bare = columns.is_bare_answer[rows]
        if np.count_nonzero(is_bare):  # such a row has no words of its own, and matches as its question does
            asked = np.where(is_bare, columns.before[rows], rows)
            closest = np.maximum(closest, relevance.cosine[asked])
            wording = np.maximum(wording, relevance.share_of_query(asked))
        found: Mask = (closest >= cosine) | (wording >= share)
        if share > KEYWORDS_ALONE:
            found |= (wording >= KEYWORDS_ALONE) & ~relevance.has_vector(rows)
        # A request for tonight's dinner names a time too, but not all that was said today bears on it.
        if self.query.periods and self.query.asks_of_record:
            said, about = relevance.in_time(rows)
            found |= (said == 1) | (about == 1)
        return found

    def _preferences(self, matches: Rows) -> Rows:
        """A request for advice resembles the preference that it needs less than it does much small talk."""
        if not self.query.wants_advice:
            return NO_ROWS
        stated = matches[self.index.columns.preference[matches] > 0]
        return top(stated, self.relevance.meaning[stated], self.config.candidates // 2)

    def _of_named_times(self, rows: Rows) -> Rows:
        if not len(rows):
            return NO_ROWS
        self.relevance.resolve(rows)
        return top(
            rows,
            1 + self.relevance.overall[rows] + 5 * np.maximum(*self.relevance.in_time(rows)),
            self.config.candidates,
        )

    def _follow_links(self, seeds: list[str], allowed: Mask) -> dict[str, float]:
        """Memories a few strong links away from the best matches, each with the strength of its path."""
        frontier = dict.fromkeys(seeds, 1.0)
        reached: dict[str, float] = {}
        came_from: dict[str, str] = {}
        for _ in range(self.config.link_steps):
            steps, frontier = frontier, {}
            for memory_id, carried in steps.items():
                for other, strength in self._strong_links(memory_id, self.query.now):
                    may_show = allowed[self.index.rows_of[other][0]] and came_from.get(memory_id) != other
                    if may_show and carried * strength > reached.get(other, 0):
                        reached[other] = frontier[other] = carried * strength
                        came_from[other] = memory_id
        return reached

    def _strong_links(self, memory_id: str, now: datetime) -> Iterable[tuple[str, float]]:
        for other, link in self.index.evidence.links.get(memory_id, {}).items():
            if link.helped:
                strength = link.strength(now, self.config.link_half_life_days) * (1 - link.uncertainty / 2)
                if strength >= self.config.strong_link:
                    yield other, strength

    def _rows_of(self, memory_ids: Iterable[str]) -> Rows:
        """The best-matching row of each memory."""
        overall = self.relevance.overall
        spans = map(self.index.rows_of.__getitem__, memory_ids)
        return np.array(
            [rows[int(overall[rows.start : rows.stop].argmax()) if len(rows) > 1 else 0] for rows in spans], np.intp
        )
