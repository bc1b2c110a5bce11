"""Looks back from a turn: what has been said since, and what the graph held at the time."""

from collections.abc import Iterable
from dataclasses import replace

from memory_core.engine import Engine
from memory_core.graph import KnowledgeGraph
from memory_core.index import UserIndex
from memory_core.index.records import overlaid
from memory_core.model import MemoryRecord
from memory_core.signals.knowledge import Knowledge


def read_since(index: UserIndex, turn: MemoryRecord) -> list[MemoryRecord]:
    """The turns that were said after this one and have been read. For a turn that comes in order, there are none."""
    table = index.rows_of.table
    return index.memories.get_many(
        index.rows_of.ids_where(table["is_read"] & (table["said_at"] > turn.created_at.timestamp()))
    )


def graph_before(
    engine: Engine, index: UserIndex, request: MemoryRecord, among: Iterable[str] | None
) -> KnowledgeGraph:
    """The graph just before a request to forget, with all that it and later requests have hidden in view again."""
    readings, since = index.readings, {turn.id for turn in read_since(index, request)}
    if not since and request.id not in readings:
        return engine.knowledge(index, request.agent_id).graph
    hiders = {key for key in readings.notable.keys() & {request.id, *since} if readings[key].forgets}
    hidden = index.memories.where(states=["suppressed"])
    in_view = {memory.id: replace(memory, state="active") for memory in hidden if memory.replaced_by in hiders}
    end, readable = index.order_of(request.id), set(readings.notable if among is None else among)
    steps = [
        step
        for step in index.folds.steps(request.agent_id)
        if (step in readable and index.order_of(step) < end if isinstance(step, str) else step.holds_from < end[0])
    ]
    knowledge = Knowledge(overlaid(index.memories, in_view), readings, index.folds.switches, None)
    index.folds.fold(knowledge, steps, recent=0)
    return knowledge.graph


def graph_as_read(index: UserIndex, agent_id: str | None) -> KnowledgeGraph:
    """The graph as it would be if nothing had been switched by hand."""
    index.folds.fold(
        knowledge := Knowledge(index.memories, index.readings, {}, None), index.folds.steps(agent_id), recent=0
    )
    return knowledge.graph
