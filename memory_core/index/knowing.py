"""Keeps each agent's `Knowledge` in step with the store."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime

from memory_core.intent import Correction, Intent
from memory_core.language.embedding import Embedder
from memory_core.language.encoder import unpack_vector
from memory_core.model import MemoryRecord, Switch
from memory_core.signals.gaba import is_hidden
from memory_core.signals.knowledge import Knowledge
from memory_core.signals.reading import Reading
from memory_core.store import Ledger

MAX_AGENTS = 8  # whose knowledge is kept folded at once
RECENT_TURNS = 200


class Knowing:
    """New turns are folded in as they come. Any change to the past drops the folds, which are made again when asked."""

    def __init__(self, memories: Mapping[str, MemoryRecord], order_of: Callable[[str], tuple[datetime, int]]) -> None:
        self._memories = memories
        self._order_of = order_of
        self.readings: dict[str, Reading] = {}
        self.unread: set[str] = set()
        self.unparsed: set[str] = set()
        self.pinned: dict[str, None] = {}
        self.topic_sizes: dict[str | None, int] = defaultdict(int)
        self.switches: dict[str, Switch] = {}
        self.corrections: list[Correction] = []
        self._folds: dict[str | None, Knowledge] = {}

    def of(self, agent_id: str | None, embedder: Embedder | None) -> Knowledge:
        """From the agent's own memories and the shared ones, so a fact is no more visible than its sources."""
        if (knowledge := self._folds.pop(agent_id, None)) is None:
            knowledge = Knowledge(self._memories, self.readings, self.switches, embedder)
            turns = [self._memories[key] for key in sorted(self.readings, key=self._order_of)]
            turns = [turn for turn in turns if turn.is_recallable_by(agent_id)]
            for position, turn in enumerate(turns):
                knowledge.take(turn, is_recent=position >= len(turns) - RECENT_TURNS)
        self._folds[agent_id] = knowledge
        if len(self._folds) > MAX_AGENTS:
            del self._folds[next(iter(self._folds))]
        return knowledge

    def notice(self, old: MemoryRecord | None, new: MemoryRecord) -> None:
        if old is None and new.role in ("user", "note"):
            self.unread.add(new.id)
        if new.pinned:
            self.pinned[new.id] = None
        else:
            self.pinned.pop(new.id, None)
        if old is not None and new.role != "assistant" and _standing(old) != _standing(new):
            self._folds.clear()

    def drop(self, memory_id: str) -> None:
        self.unread.discard(memory_id)
        self.unparsed.discard(memory_id)
        self.pinned.pop(memory_id, None)
        self._forget_reading(memory_id)
        self._folds.clear()

    def sync(self, ledger: Ledger, version: int) -> list[str]:
        """Takes in the readings and switches that are newer than this version. Returns the ids of those read."""
        for switch in ledger.switches.changed_since(version):
            if switch.vector is not None:
                self.corrections.append(Correction(unpack_vector(switch.vector), Intent(switch.target), switch.on))
            else:
                self.switches[switch.target] = switch
                self._folds.clear()
        rows = ledger.readings.changed_since(version)
        for memory_id, is_parsed, stored in sorted(rows, key=lambda row: self._order_of(row[0])):
            self._forget_reading(memory_id)
            reading = self.readings[memory_id] = Reading.model_validate_json(stored)
            self.topic_sizes[reading.topic] += 1
            self.unread.discard(memory_id)
            (self.unparsed.discard if is_parsed else self.unparsed.add)(memory_id)
            self._fold_in(self._memories[memory_id])
        return [row[0] for row in rows]

    def _forget_reading(self, memory_id: str) -> None:
        if (old := self.readings.pop(memory_id, None)) is not None:
            self.topic_sizes[old.topic] -= 1
            self._folds.clear()

    def _fold_in(self, turn: MemoryRecord) -> None:
        for agent_id, knowledge in list(self._folds.items()):
            if not turn.is_recallable_by(agent_id):
                continue
            if knowledge.can_take(turn):
                knowledge.take(turn)
            else:
                del self._folds[agent_id]


def _standing(memory: MemoryRecord) -> tuple[object, ...]:
    return is_hidden(memory) and (memory.state, memory.replaced_by), memory.visibility
