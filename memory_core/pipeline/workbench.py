"""A phase's way to one agent's graph. Each look holds the user's lock for a moment; the work is done in between."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from memory_core.engine import Engine
from memory_core.graph.fold import Survey
from memory_core.graph.records import USER_ID
from memory_core.index import UserIndex
from memory_core.model import MemoryRecord, Owner, Viewer, new_id
from memory_core.pipeline.activation import Trace, Web, weave
from memory_core.pipeline.matcher import Duplicate, Pair
from memory_core.signals.knowledge import Knowledge
from memory_core.store.pipeline import Ruling, Run, Verdict
from memory_core.store.table import in_chunks

WORKING_SET = 1500  # of the latest memories; as many again may join them for being pinned, useful or near
MAX_SCANNED = 20_000
PER_ENTITY = 5
AT_ONCE = 200


@dataclass(frozen=True)
class Workbench:
    engine: Engine
    owner: Owner
    viewer: Viewer

    @contextmanager
    def looking(self) -> Iterator[tuple[Knowledge, UserIndex]]:
        with self.engine.indexes.open(self.owner) as index:
            yield self.engine.knowledge(index, self.viewer), index

    def survey(self) -> Survey:
        with self.looking() as (knowledge, _):
            return knowledge.graph.survey()

    def stored_since(self, moment: datetime) -> tuple[set[str], int]:
        """The agent's memories that are newer, and how many the user has in all."""
        found = set()
        with self.engine.indexes.open(self.owner) as index:
            for memory in islice(index.memories.latest_first(), MAX_SCANNED):
                if memory.stored_at < moment:
                    break
                if memory.is_first_hand and memory.is_recallable_by(self.viewer):
                    found.add(memory.id)
            return found, len(index.memories)

    def allowed(self, pairs: Sequence[Pair]) -> list[bool]:
        verdicts: list[bool] = []
        for chunk in in_chunks(pairs, AT_ONCE):
            with self.looking() as (knowledge, _):
                verdicts += [knowledge.graph.edits.may_be_one(*pair) for pair in chunk]
        return verdicts

    def merge(self, matches: Sequence[Duplicate], run: Run) -> int:
        """Stores those that the graph still allows. Returns how many took effect."""
        merged = 0
        for chunk in in_chunks(matches, AT_ONCE // 4):
            with self.looking() as (knowledge, index):
                edits = knowledge.graph.edits
                new = [
                    self.verdict(knowledge, "merged", kept, other, confidence, run_id=run.id)
                    for kept, other, confidence in chunk
                    if edits.may_be_one(kept, other)
                ]
                self.store(new)
                joined = self.engine.knowledge(index, self.viewer).graph.edits.joined
                merged += sum(verdict.id in joined for verdict in new)
        return merged

    def verdict(
        self,
        knowledge: Knowledge,
        ruling: Ruling,
        first: str,
        second: str,
        confidence: float,
        *,
        run_id: str | None = None,
    ) -> Verdict:
        return Verdict(
            id=new_id(),
            ruling=ruling,
            first=knowledge.graph.edits.anchors(first),
            second=knowledge.graph.edits.anchors(second),
            confidence=confidence,
            agent_id=self.viewer.agent_id,
            run_id=run_id,
            holds_from=knowledge.latest or self.engine.clock(),
        )

    def store(self, verdicts: Sequence[Verdict], *, instead_of: Mapping[str, str | None] | None = None) -> None:
        """`instead_of` picks out open suggestions to withdraw in the same transaction."""
        if verdicts or instead_of:
            with self.engine.editing(self.owner) as (ledger, index):
                if instead_of:
                    ledger.verdicts.withdraw(**instead_of)
                ledger.verdicts.add(
                    verdict
                    for verdict in verdicts
                    if all(turn in index.memories for turn, _ in (*verdict.first, *verdict.second))
                )

    def activate(self, run: Run, web: Web, levels: Sequence[float]) -> None:
        with self.engine.editing(self.owner) as (ledger, index):
            kept = {
                t.id: round(level, 3) for t, level in zip(web.traces, levels, strict=True) if t.id in index.memories
            }
            ledger.activations.add(run, kept)

    def web(self) -> Web:
        """Of the working set, so that its cost has a bound however much the user has said."""
        with self.looking() as (_, index):
            recent = (m.id for m in islice(index.memories.latest_first(), MAX_SCANNED) if self._counts(m))
            vouched_for = islice(
                [*reversed(index.memories.pinned), *reversed(index.evidence.reports)], WORKING_SET // 2
            )
            core = list(dict.fromkeys([*islice(recent, WORKING_SET), *vouched_for]))
        ties: dict[Pair, None] = {}
        traces = self._traces(core, ties)
        entities = dict.fromkeys(entity for trace in traces.values() for entity in trace.entities)
        with self.looking() as (knowledge, _):
            older = (
                turn for entity in entities for turn in islice(reversed(knowledge.graph.mentions(entity)), PER_ENTITY)
            )
            near = list(islice((turn for turn in older if turn not in traces), WORKING_SET // 2))
        return weave(list((traces | self._traces(near, ties)).values()), ties)

    def _traces(self, ids: Sequence[str], ties: dict[Pair, None]) -> dict[str, Trace]:
        traces, now = {}, self.engine.clock()
        for chunk in in_chunks(ids, AT_ONCE):
            with self.looking() as (knowledge, index):
                memories = list(filter(self._counts, index.memories.get_many(chunk)))
                index.memories.load(memory.follows or "" for memory in memories)
                index.readings.load(chunk)
                for memory in memories:
                    traces[memory.id] = _trace(knowledge, index, memory, now, ties)
        return traces

    def _counts(self, memory: MemoryRecord) -> bool:
        return memory.is_first_hand and memory.is_in_force and memory.is_recallable_by(self.viewer)


def _trace(
    knowledge: Knowledge, index: UserIndex, memory: MemoryRecord, now: datetime, ties: dict[Pair, None]
) -> Trace:
    """Adds the facts that the memory states to `ties`."""
    row, columns, facts = (
        index.rows_of[memory.id][0],
        index.columns,
        knowledge.graph.facts_of(memory.id, with_sources=False),
    )
    ties.update(((fact.subject_id, fact.object_id), None) for fact in facts if fact.state == "current")
    reports, reading = index.evidence.reports.get(memory.id, ()), index.readings.get(memory.id)
    helped_with = (key for key, link in index.evidence.links.get(memory.id, {}).items() if link.helped > link.failed)
    entities = dict.fromkeys(map(knowledge.graph.current_id, knowledge.entities.named_in(memory.id)))
    return Trace(
        id=memory.id,
        age_days=max((now - memory.created_at).total_seconds(), 0) / 86_400,
        entities=tuple(sorted(entity for entity in entities if entity != USER_ID)),
        topic=reading.topic if reading else None,
        beside=(*(e.id for e in index.before(memory, 2)[::-1] if e.role == memory.role), *islice(helped_with, 3)),
        pinned=memory.pinned,
        usefulness=sum(2 * report.helped - 1 for report in reports) / (len(reports) + 1),
        importance=memory.importance,
        states_facts=bool(facts),
        states_preference=bool(columns.preference[row]),
        asks=bool(columns.asking[row] >= 0.5),
        is_outdated=memory.id in knowledge.maybe_outdated and bool(knowledge.graph.outdated(memory.id)),
        is_noise=not columns.recallable[row],
    )
