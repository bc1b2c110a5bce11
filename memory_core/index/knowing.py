"""Keeps each agent's `Knowledge` in step with the store."""

import heapq
import weakref
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from statistics import fmean
from typing import TypeAlias

from memory_core.intent import Correction, Intent
from memory_core.language.embedding import Embedder
from memory_core.language.encoder import unpack_vector
from memory_core.model import MemoryRecord, Switch
from memory_core.reading.record import UNREAD, Reading
from memory_core.signals.gaba import is_hidden
from memory_core.signals.knowledge import Knowledge
from memory_core.store.changes import Changes
from memory_core.store.pipeline import Verdict

MAX_AGENTS = 8  # whose knowledge is kept folded at once
RECENT_TURNS = 200
STEPS_AT_ONCE = 100

Step: TypeAlias = MemoryRecord | Verdict

_NOTHING = Reading()


@dataclass
class _Fold:
    knowledge: Knowledge
    pending: deque[Step]

    def advance(self) -> bool:
        """False if a step has come out of order, which spoils the fold."""
        for _ in range(min(STEPS_AT_ONCE, len(self.pending))):
            step = self.pending.popleft()
            if isinstance(step, Verdict) and self.knowledge.can_apply(step):
                self.knowledge.apply(step)
            elif isinstance(step, MemoryRecord) and self.knowledge.can_take(step):
                self.knowledge.take(step, is_recent=len(self.pending) < RECENT_TURNS)
            else:
                return False
        return True


class Knowing:
    """New turns are folded in as they come. Any change to the past drops the folds, which are made again when asked."""

    def __init__(self, memories: Mapping[str, MemoryRecord], order_of: Callable[[str], tuple[datetime, int]]) -> None:
        self._memories = memories
        self._order_of = order_of
        self.readings: dict[str, Reading] = {}
        self.reply_readings: dict[str, Reading] = {}  # of replies to demands; no other reply is read
        self._replies: dict[str, list[str]] = {}  # by the turn that they answer
        self._excerpts: dict[str, MemoryRecord] = {}  # by the turn that each stands in for
        self.unread: set[str] = set()
        self.versions: dict[str, int] = {}  # of the reader that made each reading
        self.standing_requests: set[str] = set()  # never to keep something
        self.pinned: dict[str, None] = {}
        self.topic_sizes: dict[str | None, int] = defaultdict(int)
        self.switches: dict[str, Switch] = {}
        self.corrections: list[Correction] = []
        self.verdicts: dict[str, Verdict] = {}
        self._activations: dict[str | None, dict[str, float]] = {}
        self._today = date.min
        self._folds: dict[str | None, _Fold] = {}

    def move_on_to(self, today: date) -> None:
        """Drops the folds in which something has expired."""
        self._today = today
        self._folds = {agent: fold for agent, fold in self._folds.items() if fold.knowledge.holds_until >= today}

    def of(self, agent_id: str | None, embedder: Embedder | None) -> Knowledge:
        """From the agent's own memories and the shared ones, so a fact is no more visible than its sources."""
        while not self.prepare(agent_id, embedder):
            pass
        knowledge = self._folds[agent_id].knowledge
        knowledge.activations = self._activations.get(agent_id, {})
        return knowledge

    def is_folded(self, agent_id: str | None) -> bool:
        return agent_id in self._folds and not self._folds[agent_id].pending

    def prepare(self, agent_id: str | None, embedder: Embedder | None) -> bool:
        """Folds a little more, so that background work can let go of the lock in between. True once it is whole."""
        fold = self._folds.pop(agent_id) if agent_id in self._folds else self._begin(agent_id, embedder)
        self._folds[agent_id] = fold
        if len(self._folds) > MAX_AGENTS:
            del self._folds[next(iter(self._folds))]
        if not fold.advance():
            del self._folds[agent_id]
            return False
        return not fold.pending

    def is_refused(self, turn_id: str) -> bool:
        """By its reply; after a regenerate, by the one that the user has kept."""
        read = (key for key in self._replies.get(turn_id, ()) if key in self.reply_readings)
        return any(self.reply_readings[key].refuses and self._memories[key].state != "superseded" for key in read)

    def notice(self, old: MemoryRecord | None, new: MemoryRecord) -> None:
        if old is None and new.is_first_hand:
            self.unread.add(new.id)
        elif old is None and new.role == "assistant" and new.follows:
            self._replies.setdefault(new.follows, []).append(new.id)
            if new.follows in self.readings and self.readings[new.follows].demands:
                self.unread.add(new.id)
        if new.is_excerpt and new.voice == "user":
            self._excerpts[new.sources[0]] = new
            if old is None:
                self._folds.clear()
        if new.pinned:
            self.pinned[new.id] = None
        else:
            self.pinned.pop(new.id, None)
        counts = new.role != "assistant" or self.reply_readings.get(new.id, _NOTHING).refuses
        if old is not None and counts and _standing(old) != _standing(new):
            self._folds.clear()

    def drop(self, memory: MemoryRecord) -> None:
        if memory.is_excerpt:
            self._excerpts.pop(memory.sources[0], None)
        self.unread.discard(memory.id)
        self.versions.pop(memory.id, None)
        self.pinned.pop(memory.id, None)
        self.reply_readings.pop(memory.id, None)
        self._replies.pop(memory.id, None)
        self._forget_reading(memory.id)
        self._folds.clear()

    def take_in(self, changes: Changes) -> list[str]:
        """Takes in new readings, switches and verdicts. Returns the ids of those read."""
        for switch in changes.switches:
            if switch.vector is not None:
                self.corrections.append(Correction(unpack_vector(switch.vector), Intent(switch.target), switch.on))
            else:
                self.switches[switch.target] = switch
                self._folds.clear()
        self._take_in_pipeline(changes)
        for memory_id, version, stored in sorted(changes.readings, key=lambda row: self._order_of(row[0])):
            memory, reading = self._memories[memory_id], Reading.model_validate_json(stored)
            self.versions[memory_id] = version
            (self.unread.add if version == UNREAD else self.unread.discard)(memory_id)
            (self._take_in_reply if memory.role == "assistant" else self._take_in_turn)(memory, reading)
        return [row[0] for row in changes.readings]

    def _take_in_turn(self, turn: MemoryRecord, reading: Reading) -> None:
        self._forget_reading(turn.id)
        self.readings[turn.id] = reading
        self.topic_sizes[reading.topic] += 1
        if any(target.is_standing for target in reading.targets):
            self.standing_requests.add(turn.id)
        if reading.demands:
            replies = self._replies.get(turn.id, ())
            self.unread.update(key for key in replies if key in self._memories and key not in self.reply_readings)
        self._fold_in(turn)

    def _take_in_reply(self, reply: MemoryRecord, reading: Reading) -> None:
        if reading.refuses != self.reply_readings.get(reply.id, _NOTHING).refuses:
            self._folds.clear()
        self.reply_readings[reply.id] = reading

    def _forget_reading(self, memory_id: str) -> None:
        if (old := self.readings.pop(memory_id, None)) is not None:
            self.topic_sizes[old.topic] -= 1
            self.standing_requests.discard(memory_id)
            self._folds.clear()

    def _begin(self, agent_id: str | None, embedder: Embedder | None) -> _Fold:
        turns = (self._memories[key] for key in sorted(self.readings, key=self._order_of))
        this = weakref.proxy(self)  # with no cycle, an index that is evicted is freed at once
        knowledge = Knowledge(
            self._memories,
            self.readings,
            self.switches,
            embedder,
            lambda key: this.is_refused(key),
            self._excerpts,
            self._today,
        )
        return _Fold(knowledge, deque(steps_in_order(turns, self.verdicts.values(), agent_id)))

    def _fold_in(self, step: Step) -> None:
        for agent_id, fold in list(self._folds.items()):
            if step.is_recallable_by(agent_id):
                fold.pending.append(step)
                if len(fold.pending) == 1 and not fold.advance():
                    del self._folds[agent_id]

    def _take_in_pipeline(self, changes: Changes) -> None:
        for verdict in changes.verdicts:
            if verdict.id in self.verdicts or verdict.ruling == "split":
                self._folds.clear()
            self.verdicts[verdict.id] = verdict
            self._fold_in(verdict)
        for agent_id, levels in changes.activations.items():
            mean = fmean(levels.values() or [0])  # so that a memory newer than the run starts level with the rest
            self._activations[agent_id] = {key: level - mean for key, level in levels.items()}


def steps_in_order(turns: Iterable[MemoryRecord], verdicts: Iterable[Verdict], agent_id: str | None) -> Iterator[Step]:
    """Sets the verdicts among turns that are in order. Of one moment, turns come first."""
    steps: Iterable[Step] = heapq.merge(turns, sorted(verdicts, key=_time_of), key=_time_of)
    return (step for step in steps if step.is_recallable_by(agent_id))


def _time_of(step: Step) -> datetime:
    return step.holds_from if isinstance(step, Verdict) else step.created_at


def _standing(memory: MemoryRecord) -> tuple[object, ...]:
    return is_hidden(memory) and (memory.state, memory.replaced_by), memory.visibility
