"""`memory.recalls`: the recall log, with what each request was given and why."""

import sys
from dataclasses import dataclass

from memory_core.arguments import require
from memory_core.errors import NotFoundError
from memory_core.index import UserIndex
from memory_core.model import Recall
from memory_core.recall.block import BlockWriter, references_in
from memory_core.recall.ranking import in_words
from memory_core.views import View


@dataclass(frozen=True, slots=True)
class RecalledLine:
    id: str
    part: str  # rule, profile, fact or turn
    text: str
    score: float | None
    why: str
    sources: tuple[str, ...]


_WHY_BRIEFED = {
    "rule": "It is a standing instruction, which every block has",
    "profile": "It is in the user's profile, which every block has",
    "fact": "It is about somebody or something that the request or the last reply mentions",
}


class RecallsView(View):
    def all(self, limit: int | None = None) -> list[Recall]:
        """The recall log, newest first."""
        with self.engine.store.reading(self.owner) as ledger:
            return [recall for recall in ledger.recalls.newest(limit) if self.agent_id in (None, recall.agent_id)]

    def get(self, recall_id: str) -> Recall:
        require(isinstance(recall_id, str), "recall_id", "a string")
        with self.engine.store.reading(self.owner) as ledger:
            recall = ledger.recalls.get(recall_id)
        if recall is None or self.agent_id not in (None, recall.agent_id):
            raise NotFoundError(f"no recall {recall_id[:64]!r}")
        return recall

    def explain(self, recall: Recall) -> list[RecalledLine]:
        """Each line that a recall showed and that still exists, best first, with why it was there."""
        with self.engine.indexes.open(self.owner) as index:
            writer = self._writer(index, recall)
            briefed = [
                RecalledLine(key.id, part, text.removeprefix("- "), None, _WHY_BRIEFED[part], sources)
                for part, key in references_in(recall.briefing)
                for text, sources in [writer.item(*key)]
                if text
            ]
            return briefed + [
                RecalledLine(
                    line.id,
                    "turn",
                    memory.content[line.start : line.stop],
                    line.score,
                    in_words(line.reasons),
                    (line.id,),
                )
                for line in recall.shown
                if (memory := index.memories.get(line.id)) and memory.is_open_to(self.agent_id)
            ]

    def block(self, recall: Recall) -> str:
        """The block that a request was sent, less anything since deleted or hidden."""
        with self.engine.indexes.open(self.owner) as index:
            return self._writer(index, recall).context_again(recall, sys.maxsize).block if recall.request else ""

    def _writer(self, index: UserIndex, recall: Recall) -> BlockWriter:
        require(isinstance(recall, Recall), "recall", "an entry of the log, as `recalls.get` returns it")
        return BlockWriter(
            index, self.engine.knowledge(index, recall.agent_id), recall.agent_id, self.engine.config.timezone
        )
