"""The phases: how they reach an agent's graph, what each does there, when it is due, and its log."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

from memory_core.engine import Engine
from memory_core.graph.fold import Outline
from memory_core.graph.records import USER_ID, stable_id
from memory_core.index import UserIndex
from memory_core.language.models import ExportedModel
from memory_core.model import MemoryRecord, Owner, Viewer, new_id
from memory_core.pipeline import activation
from memory_core.pipeline.activation import Network, Trace, network_of
from memory_core.pipeline.links import Proposal, Suggester
from memory_core.pipeline.matcher import Duplicate, EntityMatcher, Pair, plain_duplicates
from memory_core.signals.knowledge import Knowledge
from memory_core.store.ledger import NOBODY
from memory_core.store.pipeline import Phase, Ruling, Run, Verdict
from memory_core.store.table import in_chunks
from memory_core.view import View

WORKING_SET = 1500  # of the latest memories; as many again may join them for being pinned, useful or near
MAX_SCANNED = 20_000
PER_ENTITY = 5
AT_ONCE = 200

ROUNDS = 3  # a merge pools evidence, which may bring a third name within reach
MAX_SUGGESTIONS = 50

ATTENTION, MATCHER, LINKER = (
    ExportedModel(Path(__file__).with_name("weights") / f"{name}.onnx") for name in ("attention", "matcher", "linker")
)

Changes: TypeAlias = dict[str, int]
Fresh: TypeAlias = set[str] | None
"""The memories that are new since the phase last ran, or None to look at everything."""

# In the background a phase waits for this much growth, so its cost per memory stays the same at any size; or a day.
GROWTH = 0.02
AT_LEAST_EVERY = timedelta(days=1)


class GraphAccess(View):
    """Each look holds the user's lock for a moment; the work is done in between."""

    def outline(self) -> Outline:
        with self.looking() as (knowledge, _):
            return knowledge.graph.outline()

    def runs(self) -> list[Run]:
        with self.engine.store.reading(self.owner) as ledger:
            return ledger.runs.newest_first(self.viewer.agent_id)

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
                    self.verdict(knowledge, "merged", (kept, other), confidence, run)
                    for kept, other, confidence in chunk
                    if edits.may_be_one(kept, other)
                ]
                self.store(new)
                joined = self.engine.knowledge(index, self.viewer).graph.edits.joined
                merged += sum(verdict.id in joined for verdict in new)
        return merged

    def verdict(self, knowledge: Knowledge, ruling: Ruling, pair: Pair, confidence: float, run: Run | None) -> Verdict:
        return Verdict(
            id=new_id(),
            ruling=ruling,
            first=knowledge.graph.edits.anchors(pair[0]),
            second=knowledge.graph.edits.anchors(pair[1]),
            confidence=confidence,
            agent_id=self.viewer.agent_id,
            run_id=run.id if run else None,
            holds_from=knowledge.latest or self.engine.clock(),
        )

    def store(self, verdicts: Sequence[Verdict], *, instead_of: Mapping[str, str | None] | None = None) -> None:
        """`instead_of` picks out open suggestions to withdraw in the same transaction."""
        if verdicts or instead_of:
            with self.engine.editing(self.owner) as (ledger, index):
                if instead_of:
                    ledger.verdicts.withdraw(**instead_of)
                anchored = (own for own in verdicts if all(key in index.memories for key, _ in own.first + own.second))
                ledger.verdicts.add(anchored)

    def activate(self, run: Run, network: Network, levels: Sequence[float]) -> None:
        with self.engine.editing(self.owner) as (ledger, index):
            each = zip(network.traces, levels, strict=True)
            ledger.activations.add(run, {own.id: round(level, 3) for own, level in each if own.id in index.memories})

    def network(self) -> Network:
        """Of the working set, so that its cost has a bound however much the user has said."""
        with self.looking() as (_, index):
            recent = (m.id for m in islice(index.memories.latest_first(), MAX_SCANNED) if self._counts(m))
            vouched_for = [*reversed(index.memories.pinned), *reversed(index.evidence.reports)]
            core = list(dict.fromkeys([*islice(recent, WORKING_SET), *vouched_for[: WORKING_SET // 2]]))
        ties: dict[Pair, None] = {}
        traces = self._traces(core, ties)
        entities = dict.fromkeys(entity for trace in traces.values() for entity in trace.entities)
        with self.looking() as (knowledge, _):
            latest = (islice(reversed(knowledge.graph.mentions(entity)), PER_ENTITY) for entity in entities)
            older = chain.from_iterable(latest)
            near = list(islice((turn for turn in older if turn not in traces), WORKING_SET // 2))
        return network_of(list((traces | self._traces(near, ties)).values()), ties)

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
    row, columns = index.rows_of[memory.id][0], index.columns
    facts = knowledge.graph.facts_of(memory.id, with_sources=False)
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


def propagation(access: GraphAccess, run: Run, _: Fresh) -> Changes:
    duplicates = access.merge([Duplicate(*pair, 1.0) for pair in plain_duplicates(access.outline())], run)
    with access.looking() as (knowledge, _index):
        stand_ins = [Duplicate(*pair, 1.0) for pair in knowledge.graph.edits.stand_ins()]
    repaired = access.merge(stand_ins, run)
    network = access.network()
    access.activate(run, network, activation.propagate(network).tolist())
    quieted = sum(map(activation.is_quiet, network.traces))
    return {"activated": len(network.traces) - quieted, "quieted": quieted, "merged": duplicates, "repaired": repaired}


def attention(access: GraphAccess, run: Run, _: Fresh) -> Changes:
    network = access.network()
    access.activate(run, network, activation.attend(network, ATTENTION).tolist())
    return {"activated": len(network.traces)}


def completion(access: GraphAccess, run: Run, fresh: Fresh) -> Changes:
    config, merged = access.engine.config.pipeline, 0
    for rounds_left in range(ROUNDS, -1, -1):
        outline = access.outline()
        matcher = EntityMatcher(outline, access.allowed)
        matches = matcher.matches(MATCHER, config.merge_confidence, _named_in(outline, fresh)) if rounds_left else []
        if not (now_merged := access.merge(matches, run)):
            break
        merged += now_merged
    proposals = Suggester(outline, matcher.transe).proposals(LINKER)
    likely = [proposal for proposal in proposals if proposal.confidence >= config.suggest_confidence]
    return {"merged": merged, "suggested": _suggest(access, run, likely)}


def _named_in(outline: Outline, fresh: Fresh) -> list[str] | None:
    return None if fresh is None else [key for key, member in outline.members.items() if member.last_turn in fresh]


def _suggest(access: GraphAccess, run: Run, proposals: Iterable[Proposal]) -> int:
    """Takes the place of the last run's open suggestions. One that is made again keeps its id."""
    chosen: list[Verdict] = []
    with access.looking() as (knowledge, index):
        for edge, confidence in proposals:
            key = stable_id("s", access.viewer.agent_id, *edge)
            is_wanted = len(chosen) < MAX_SUGGESTIONS and key not in index.folds.verdicts
            if is_wanted and knowledge.graph.edits.is_open(*edge):
                verdict = access.verdict(knowledge, "suggested", (edge.subject, edge.object), confidence, run)
                chosen.append(replace(verdict, id=key, predicate=edge.predicate))
        access.store(chosen, instead_of={"agent_id": access.viewer.agent_id})
    return len(chosen)


BACKGROUND: Mapping[Phase, Callable[[GraphAccess, Run, Fresh], Changes]] = {
    "propagation": propagation,
    "attention": attention,
    "completion": completion,
}


def run_due(engine: Engine, owner: Owner, should_stop: Callable[[], bool], *, thorough: bool) -> list[Run]:
    """The phases that are on, for each agent. Unless `thorough`, only where enough is new, and on what is."""
    with engine.indexes.open(owner) as index:
        agents = index.memories.agents()
    done: list[Run] = []
    for access in (GraphAccess(engine, owner, Viewer(agent_id)) for agent_id in agents):
        latest = {run.phase: run for run in reversed(access.runs())}
        for phase in (phase for phase in BACKGROUND if getattr(engine.config.pipeline, phase)):
            if should_stop():
                return done
            fresh = None
            if not thorough and (last := latest.get(phase)):
                fresh, total = access.stored_since(last.at)
                if not fresh or (len(fresh) < GROWTH * total and engine.clock() - last.at < AT_LEAST_EVERY):
                    continue
            done.append(run_phase(access, phase, fresh))
    return done


def run_phase(access: GraphAccess, phase: Phase, fresh: set[str] | None = None) -> Run:
    with access.engine.indexes.open(access.owner) as index:
        one_pass_at_a_time = index.upkeep
    with one_pass_at_a_time:
        return logged(access, phase, lambda run: BACKGROUND[phase](access, run, fresh))


def logged(access: GraphAccess, phase: Phase, work: Callable[[Run], Changes]) -> Run:
    """The run is logged first, so that one cut short can be undone too."""
    engine, run = access.engine, Run(phase=phase, agent_id=access.viewer.agent_id, at=access.engine.clock())
    with engine.store.writing(access.owner) as ledger:
        if ledger.user_id != NOBODY:
            ledger.runs.add(run)
    changes = work(run)
    with engine.store.writing(access.owner) as ledger:
        ledger.runs.change(run.id, changes=changes)
    engine.indexes.refresh(access.owner)
    return replace(run, changes=changes)
