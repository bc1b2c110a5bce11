"""The two ways to recall: a block for a request, and hits for a search. Both only read."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

import numpy as np

from memory_core.arguments import Occasion, Search
from memory_core.dialogue import Dialogue
from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.language.encoder import pack_vector
from memory_core.language.text import CHARS_PER_TOKEN
from memory_core.model import Context, Hit, MemoryRecord, Owner, Recall, Shown
from memory_core.recall.block import FRAME_COST, TURNS_HEADING, assemble, line_cost, turn_line
from memory_core.recall.candidates import Candidates
from memory_core.recall.packing import distinct, pack
from memory_core.recall.query import Query, read_query
from memory_core.recall.ranking import Ranking
from memory_core.recall.relevance import Mask


def context_for(engine: Engine, owner: Owner, dialogue: Dialogue, occasion: Occasion) -> Context:
    """What the model should be told before it answers this dialogue."""
    timezone = occasion.timezone or engine.config.timezone
    budget = engine.config.budget if occasion.budget is None else occasion.budget
    room = budget * CHARS_PER_TOKEN - FRAME_COST - line_cost(TURNS_HEADING)
    request = dialogue.fingerprint(dialogue.asked[-1]) if dialogue.asked else None
    if request and dialogue.in_tool_loop:
        with engine.store.reading(owner) as ledger:
            logged = ledger.recalls.latest_for(request, occasion.agent_id, occasion.conversation_id)
        if logged:
            with engine.indexes.open(owner) as index:
                return Context(_render(index, logged, room, timezone), logged)

    query = read_query(
        dialogue.question,
        earlier=[message.content for message in dialogue.earlier[-2:]],
        encoder=engine.encoder,
        speakers=engine.speakers(owner),
        now=engine.clock(),
        timezone=timezone,
    )
    with engine.indexes.open(owner) as index:
        found = Candidates(index, query, index.visible(occasion.agent_id, "merged"), engine.config.recall)
        ranking = Ranking(found, occasion.conversation_id, engine.reranker)
        lines = pack(ranking, room, timezone, _already_known(engine, index, dialogue))
        block = _block(index, {line.shown: line.text for line in lines})
    recall = _log_entry(engine, query, occasion, tuple(line.shown for line in lines))
    return Context(block, replace(recall, request=request))


def hits_for(engine: Engine, owner: Owner, search: Search, occasion: Occasion) -> tuple[list[Hit], Recall]:
    """The best passage of each matching memory, best first."""
    query = read_query(
        search.query,
        background=search.context or "",
        encoder=engine.encoder,
        speakers=engine.speakers(owner),
        now=engine.clock(),
        timezone=search.timezone or occasion.timezone or engine.config.timezone,
    )
    config = engine.config.recall
    config = config.model_copy(update={"candidates": max(config.candidates, 2 * search.limit)})
    with engine.indexes.open(owner) as index:
        allowed = _filtered(index, index.visible(occasion.agent_id, search.scope), search)
        ranking = Ranking(Candidates(index, query, allowed, config), occasion.conversation_id, engine.reranker)
        seen: set[str] = set()

        def is_listed(memory: MemoryRecord) -> bool:
            listed = memory.id in seen
            seen.add(memory.id)
            return listed

        places = [
            entry for entry in distinct(ranking, is_listed, search.limit) if ranking.score(entry[0]) >= search.min_score
        ]
        hits = [ranking.hit(place) for place, _ in places]
        return hits, _log_entry(engine, query, occasion, tuple(ranking.shown(*entry) for entry in places))


def _already_known(engine: Engine, index: UserIndex, dialogue: Dialogue) -> Callable[[MemoryRecord], bool]:
    """What the request holds itself, and the reply that a regenerate has just turned down."""
    retries_since = engine.clock() - timedelta(minutes=engine.config.retry_minutes)

    def is_known(memory: MemoryRecord) -> bool:
        if memory.role == "assistant" and memory.created_at >= retries_since:
            answered = index.memories.get(memory.follows or "")
            if answered and answered.content.strip() == dialogue.question:
                return True
        return dialogue.holds(memory.content)

    return is_known


def _render(index: UserIndex, recall: Recall, room: int, timezone: str) -> str:
    """A logged block again, less whatever has been deleted or hidden since."""
    lines = {}
    for shown in recall.shown:
        memory = index.memories.get(shown.id)
        if memory is None or memory.state == "suppressed":
            continue
        may_see = memory.agent_id == recall.agent_id or memory.visibility == "shared"
        if may_see and line_cost(text := turn_line(index, shown, timezone)) <= room:
            lines[shown] = text
            room -= line_cost(text)
    return _block(index, lines)


def _block(index: UserIndex, lines: dict[Shown, str]) -> str:
    """Turns stand in the order in which they were said, so that the latest word comes last."""
    in_order = sorted(lines, key=lambda shown: (index.order_of(shown.id), shown.start))
    return assemble([(TURNS_HEADING, [lines[shown] for shown in in_order])])


def _filtered(index: UserIndex, allowed: Mask, search: Search) -> Mask:
    kinds = {*(search.kinds or ()), *([search.kind] if search.kind else ())}
    wanted = search.metadata_filter or {}
    if kinds or wanted or search.min_importance:
        for row in np.flatnonzero(allowed).tolist():
            memory = index.memory_at(row)
            allowed[row] = (
                (not kinds or memory.kind in kinds)
                and memory.importance >= search.min_importance
                and all(key in memory.metadata and memory.metadata[key] == value for key, value in wanted.items())
            )
    return allowed


def _log_entry(engine: Engine, query: Query, occasion: Occasion, shown: tuple[Shown, ...]) -> Recall:
    vector = pack_vector(query.vector) if shown and query.vector is not None else None
    return Recall(
        at=query.now,
        agent_id=occasion.agent_id,
        conversation_id=occasion.conversation_id,
        shown=shown,
        model=engine.encoder.model,
        vector=vector,
    )
