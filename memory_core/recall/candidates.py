"""Gathers the rows worth scoring for a request."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from memory_core.config import RecallConfig
from memory_core.graph.request import SECOND_HOP
from memory_core.recall.matching import Matcher, Rows
from memory_core.recall.query import LIKELY, has_a_subject
from memory_core.signals.knowledge import Knowledge

NO_ROWS: Rows = np.zeros(0, np.intp)
SEEDS, CLUSTER_SEEDS = 5, 2  # the best matches, from which links and clusters are followed
WITH_NEIGHBOURS = 20  # and those that bring the messages around them
MAX_OF_A_TIME = 600
MAX_OF_A_REPLY = 12  # passages that come along for the sake of their question
LAST_CONVERSATIONS = 5  # among which one with a subject is looked for
LAST_ROWS, FADING = 40, 0.98  # of that one; each row further from its end counts for this much less


class Candidates:
    """`rows` come from vectors, keywords, times, feedback, the graph, links, clusters and the best ones' neighbours.

    The other attributes say, by row or by memory, what each of those sources holds of them.
    """

    def __init__(self, matcher: Matcher, knowledge: Knowledge, config: RecallConfig) -> None:
        self.matcher, self.knowledge, self.config = matcher, knowledge, config
        index, query = self._index, self._query = matcher.index, matcher.query
        self.usefulness, proven = index.evidence.usefulness(query.vector, matcher.cosine_at(config.like_question))
        self.by_graph = {
            key: near for key, near in knowledge.graph.related_turns(query.text).items() if near >= SECOND_HOP
        }
        self.overview = self._of_the_user() if query.needs.profile >= LIKELY else self._of_the_last_conversation()

        best = self._best_of(self._pool())
        seeds = list(dict.fromkeys(map(index.id_at, best[:SEEDS][matcher.bears_on(best[:SEEDS])].tolist())))
        self.linked, self.clustered = self._follow_links(seeds), knowledge.clusters.loaded_by(seeds[:CLUSTER_SEEDS])
        vouched_for = self._rows_of({*proven, *self.by_graph, *self.linked, *self.clustered})
        rows = np.unique(np.concatenate([best, vouched_for, self._around(best), np.array([*self.overview], np.intp)]))
        self.rows: Rows = rows[matcher.allowed[rows]]
        self.ids = [index.rows_of.ids[number] for number in index.columns.memory[self.rows].tolist()]

    def _pool(self) -> Rows:
        """Every row that may match."""
        matcher, columns, count = self.matcher, self._index.columns, 2 * self.config.candidates
        is_reply = columns.by_assistant[worded := matcher.worded]
        found = [_top(rows, matcher.bm25[rows], count) for rows in (worded[is_reply], worded[~is_reply])]
        if self._query.periods:
            closeness = matcher.time(matcher.embedded)
            found.append(_top(matcher.embedded[closeness > 0.3], closeness[closeness > 0.3], MAX_OF_A_TIME))
        return np.unique(np.concatenate([self._index.vectors.shortlist(self._query.vector, matcher.allowed), *found]))

    def _best_of(self, rows: Rows) -> Rows:
        """Best first, by what each row shows by itself."""
        weights = vars(self.config.weights)
        total = sum(weights[name] * values for name, values in self.matcher.features(rows).items())
        return rows[np.argsort(-total)[: self.config.candidates]]

    def _around(self, best: Rows) -> Rows:
        """The first row of each message near the very best; or the first few, where replies are wanted."""
        entries = self._index.rows_of.table[np.unique(self.matcher.neighbours(best[:WITH_NEIGHBOURS]))]
        steps = np.arange(MAX_OF_A_REPLY if self.matcher.wants_replies > 0.3 else 1)
        rows: Rows = (entries["first_row"][:, None] + steps)[steps < entries["row_count"][:, None]]
        return rows

    def _rows_of(self, memory_ids: Iterable[str]) -> Rows:
        """The best-worded row of each memory."""
        spans, bm25 = map(self._index.rows_of.__getitem__, memory_ids), self.matcher.bm25
        return np.array(
            [rows[bm25[rows.start : rows.stop].argmax() if len(rows) > 1 else 0] for rows in spans], np.intp
        )

    def _of_the_user(self) -> dict[int, float]:
        """What says most of who the user is, each row with how much."""
        columns, rows = self._index.columns, np.flatnonzero(self.matcher.allowed)
        rows = rows[~(columns.by_assistant[rows] | columns.is_summary[rows] | columns.looks_up[rows])]
        worth = (np.maximum(columns.personal[rows], columns.preference[rows]) + columns.importance[rows] + 2) / 4
        best = np.argsort(-worth, kind="stable")[: self.config.candidates]
        return dict(zip(rows[best].tolist(), worth[best].tolist(), strict=True))

    def _of_the_last_conversation(self) -> dict[int, float]:
        """Its opening, which says what it was about, and then from its end back. Long messages' middles come last."""
        if self._query.needs.resume < LIKELY:
            return {}
        columns = self._index.columns
        rows = next(filter(self._has_a_subject, islice(self._conversations(), LAST_CONVERSATIONS)), NO_ROWS)
        is_inner = (columns.start[rows] > 0) & (columns.memory[rows] == np.append(columns.memory[rows[1:]], 0))
        in_order = dict.fromkeys(np.concatenate([rows[:1], rows[~is_inner][::-1], rows[is_inner][::-1]]).tolist())
        return {row: FADING**place for place, row in enumerate(islice(in_order, LAST_ROWS))}

    def _conversations(self) -> Iterator[Rows]:
        """The rows of each, with the latest conversation first."""
        columns, rows = self._index.columns, np.flatnonzero(self.matcher.allowed)
        rows = rows[columns.conversation[rows] > 0]
        while len(rows):
            latest = rows[::-1][columns.said_at[rows[::-1]].argmax()]
            is_its = columns.conversation[rows] == columns.conversation[latest]
            yield rows[is_its]
            rows = rows[~is_its]

    def _has_a_subject(self, rows: Rows) -> bool:
        """To have asked "where were we?" is not where the user left off."""
        said = map(self._index.text_at, rows[~self._index.columns.by_assistant[rows]].tolist())
        return any(map(has_a_subject, said))

    def _follow_links(self, seeds: list[str]) -> dict[str, float]:
        """Memories a few strong links away from the best matches, each with the strength of its path."""
        frontier = dict.fromkeys(seeds, 1.0)
        reached: dict[str, float] = {}
        came_from: dict[str, str] = {}
        for _ in range(self.config.link_steps):
            steps, frontier = frontier, {}
            for memory_id, carried in steps.items():
                for other, strength in self._strong_links(memory_id):
                    may_show = self.matcher.allowed[self._index.rows_of[other][0]] and came_from.get(memory_id) != other
                    if may_show and carried * strength > reached.get(other, 0):
                        reached[other] = frontier[other] = carried * strength
                        came_from[other] = memory_id
        return reached

    def _strong_links(self, memory_id: str) -> Iterable[tuple[str, float]]:
        for other, link in self._index.evidence.links.get(memory_id, {}).items():
            if link.helped:
                strength = link.strength(self._query.now, self.config.link_half_life_days) * (1 - link.uncertainty / 2)
                if strength >= self.config.strong_link:
                    yield other, strength


def _top(rows: Rows, values: np.ndarray, count: int) -> Rows:
    """The rows with the highest values, in no order."""
    return rows[values.argpartition(-count)[-count:]] if len(rows) > count else rows
