"""What feedback has taught: which memories help with which questions, which go together, and whose can be trusted."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from memory_core.index.vectors import VectorIndex
from memory_core.language.embedding import Vectors
from memory_core.model import Link, MemoryRecord, Report

GENERAL_WEIGHT = 0.35  # a report that names no question counts this much, for every question
BYTES_PER_MEMORY = 1500  # that has reports or links
SAME_QUESTION = 0.9  # from this cosine up, a report counts in full


class Evidence:
    def __init__(self, model: str) -> None:
        self._model = model
        self.reports: dict[str, list[Report]] = defaultdict(list)
        self.links: dict[str, dict[str, Link]] = defaultdict(dict)
        # One entry per distinct question, since one piece of feedback is often about many memories.
        self._questions = VectorIndex()
        self._by_question: dict[bytes, list[Report]] = {}
        self._general: dict[str, list[Report]] = defaultdict(list)
        self._verdicts_on_shared: dict[str | None, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    @property
    def size(self) -> int:
        return self._questions.size + BYTES_PER_MEMORY * (len(self.reports) + len(self.links))

    def replaced_by(self, report: Report) -> Report | None:
        """The same agent's earlier vote on the same memory in the same recall."""
        own = self.reports.get(report.memory_id, ()) if report.recall_id else ()
        return next((old for old in own if (old.recall_id, old.agent_id) == (report.recall_id, report.agent_id)), None)

    def add_report(self, report: Report, memory: MemoryRecord) -> None:
        if old := self.replaced_by(report):
            for kept in [each for each in self._drop_reports(memory.id) if each is not old]:
                self._count(kept, memory)
        self._count(report, memory)

    def _count(self, report: Report, memory: MemoryRecord) -> None:
        self.reports[memory.id].append(report)
        if report.vector is None or report.model != self._model:
            self._general[memory.id].append(report)
        else:
            if report.vector not in self._by_question:
                self._questions.extend([report.vector])
            self._by_question.setdefault(report.vector, []).append(report)
        if memory.visibility == "shared" and report.agent_id != memory.agent_id:  # nobody vouches for themselves
            self._verdicts_on_shared[memory.agent_id][memory.id].append(_verdict(report))

    def set_link(self, link: Link) -> None:
        self.links[link.first][link.second] = self.links[link.second][link.first] = link

    def drop(self, memory_id: str) -> None:
        self._drop_reports(memory_id)
        for other in self.links.pop(memory_id, {}):
            del self.links[other][memory_id]

    def _drop_reports(self, memory_id: str) -> list[Report]:
        for report in (dropped := self.reports.pop(memory_id, [])):
            if report in (asked := self._by_question.get(report.vector or b"", [])):
                asked.remove(report)
        self._general.pop(memory_id, None)
        for verdicts in self._verdicts_on_shared.values():
            verdicts.pop(memory_id, None)
        return dropped

    def usefulness(self, question: Vectors | None, like_question: float) -> tuple[dict[str, float], set[str]]:
        """From -1 to 1 for each memory that has reports, and the memories known to help with such a question."""
        sums: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for report, weight in self._relevant_reports(question, like_question):
            sums[report.memory_id][0] += weight * _verdict(report)
            sums[report.memory_id][1] += weight
        found = {key: verdicts / (weights + 1) for key, (verdicts, weights) in sums.items()}
        proven = {key for key, value in found.items() if value >= 0.25}
        for key, reports in self._general.items():
            found[key] = found.get(key, GENERAL_WEIGHT * sum(map(_verdict, reports)) / (len(reports) + 1))
        return found, proven

    def trust(self) -> dict[str | None, float]:
        """From -1 to 1 for each agent: how its shared memories have served the others."""
        return {
            agent: sum(map(fmean, verdicts.values())) / (len(verdicts) + 1)
            for agent, verdicts in self._verdicts_on_shared.items()
        }

    def disagreement(self, memory_id: str) -> tuple[list[str], list[str]]:
        """The agents whom a memory helped on the whole, and those whom it did not."""
        balance: dict[str, float] = defaultdict(float)
        for report in self.reports.get(memory_id, ()):
            balance[report.agent_id or "the user"] += _verdict(report)
        return [agent for agent in balance if balance[agent] > 0], [agent for agent in balance if balance[agent] < 0]

    def _relevant_reports(self, question: Vectors | None, like_question: float) -> Iterator[tuple[Report, float]]:
        if not self._by_question:
            return
        cosines = self._questions.similarities(question)
        weights = np.clip((cosines - like_question) / max(SAME_QUESTION - like_question, 0.01), 0, 1)
        asked = list(self._by_question.values())
        for position in np.flatnonzero(weights):
            yield from ((report, float(weights[position])) for report in asked[position])


def _verdict(report: Report) -> float:
    return 2 * report.helped - 1
