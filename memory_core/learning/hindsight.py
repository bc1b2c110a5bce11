"""Looks back from a turn: what has been said since, and what the graph held at the time."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from memory_core.engine import Engine
from memory_core.graph import KnowledgeGraph
from memory_core.index import UserIndex
from memory_core.index.knowing import steps_in_order
from memory_core.model import MemoryRecord
from memory_core.signals.knowledge import Knowledge
from memory_core.store.pipeline import Verdict


def read_since(index: UserIndex, turn: MemoryRecord) -> list[MemoryRecord]:
    """The turns that were said after this one and have been read. For a turn that comes in order, there are none."""
    rows = np.flatnonzero(index.columns.said_at[: index.row_count] > turn.created_at.timestamp())
    keys = dict.fromkeys(index.id_at(row) for row in rows.tolist())
    return [index.memories[key] for key in keys if key in index.knowing.readings]


def graph_before(
    engine: Engine, index: UserIndex, request: MemoryRecord, among: Iterable[str] | None
) -> KnowledgeGraph:
    """The graph just before a request to forget, with all that it and later requests have hidden in view again."""
    knowing, since = index.knowing, {turn.id for turn in read_since(index, request)}
    if not since and request.id not in knowing.readings:
        return engine.knowledge(index, request.agent_id).graph
    hiders = {key for key in (request.id, *since) if key in knowing.readings and knowing.readings[key].forgets}
    memories = {
        key: replace(memory, state="active")
        if memory.state == "suppressed" and memory.replaced_by in hiders
        else memory
        for key, memory in index.memories.items()
    }
    end = index.order_of(request.id)
    readable = knowing.readings.keys() if among is None else knowing.readings.keys() & among
    earlier = (key for key in readable if index.order_of(key) < end)
    verdicts = (each for each in knowing.verdicts.values() if each.holds_from < end[0])
    return _folded(
        index, Knowledge(memories, knowing.readings, knowing.switches, None), earlier, verdicts, request.agent_id
    )


def graph_as_read(index: UserIndex, agent_id: str | None) -> KnowledgeGraph:
    """The graph as it would be if nothing had been switched by hand."""
    knowing = index.knowing
    knowledge = Knowledge(index.memories, knowing.readings, {}, None)
    return _folded(index, knowledge, knowing.readings, knowing.verdicts.values(), agent_id)


def _folded(
    index: UserIndex, knowledge: Knowledge, read: Iterable[str], verdicts: Iterable[Verdict], agent_id: str | None
) -> KnowledgeGraph:
    telling = sorted((key for key in read if index.knowing.readings[key].claims), key=index.order_of)
    for step in steps_in_order((knowledge.memories[key] for key in telling), verdicts, agent_id):
        if isinstance(step, Verdict):
            knowledge.apply(step)
        else:
            knowledge.take(step, is_recent=False)
    return knowledge.graph
