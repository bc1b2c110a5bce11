"""`recall()`: the hits for a search. It only reads."""

from dataclasses import replace

import numpy as np

from memory_core.arguments import Occasion, Search
from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.language.encoder import pack_vector
from memory_core.model import NO_BRIEFING, Briefing, Hit, Owner, Recall, Shown
from memory_core.recall.candidates import Candidates, Leads
from memory_core.recall.packing import Repeats
from memory_core.recall.population import Mask, Population
from memory_core.recall.query import Query, read_query
from memory_core.recall.ranking import Ranking
from memory_core.signals.knowledge import Knowledge

LENIENCE = 0.8  # whoever searches wants an answer, where a chat request may need none


def hits_for(engine: Engine, owner: Owner, search: Search, occasion: Occasion) -> tuple[list[Hit], Recall]:
    """The best passage of each matching memory, best first."""
    query = read_query(
        search.query,
        background=search.context or "",
        speakers=engine.speakers(owner),
        now=engine.clock(),
        timezone=search.timezone or occasion.timezone or engine.config.timezone,
    ).embedded(engine.encoder)
    config = engine.config.recall
    config = config.model_copy(
        update={"candidates": max(config.candidates, 2 * search.limit), "bears_on": config.bears_on * LENIENCE}
    )
    with engine.indexes.open(owner) as index:
        population = Population.of(index, _filtered(index, index.visible(occasion.agent_id, search.scope), search))
        knowledge = engine.knowledge(index, occasion.agent_id)
        found = Candidates(index, knowledge, query, Leads.of(index, knowledge, query, population), config)
        ranking = Ranking(found, occasion.conversation_id, engine.reranker)
        repeats, shown = Repeats(ranking), dict[str, tuple[int, Shown]]()
        for place, row in enumerate(ranking.rows):
            if len(shown) == search.limit or ranking.scores[place] < search.min_score:
                break
            if index.id_at(row) not in shown and not repeats.is_taken(place):
                shown[index.id_at(row)] = place, repeats.take(place)
        ranking.explain(dict(shown.values()))
        hits = [_with_marks(knowledge, ranking.hit(place)) for place, _ in shown.values()]
        return hits, log_entry(engine, query, occasion, tuple(line for _, line in shown.values()))


def _with_marks(knowledge: Knowledge, hit: Hit) -> Hit:
    marks = knowledge.marks(knowledge.caveats(hit.memory, hit.text))
    return replace(hit, why=f"{hit.why} {marks}") if marks else hit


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


def log_entry(
    engine: Engine, query: Query, occasion: Occasion, shown: tuple[Shown, ...], briefing: Briefing = NO_BRIEFING
) -> Recall:
    vector = pack_vector(query.vector) if shown and query.vector is not None else None
    return Recall(
        at=query.now,
        agent_id=occasion.agent_id,
        conversation_id=occasion.conversation_id,
        shown=shown,
        briefing=briefing,
        model=engine.encoder.model,
        vector=vector,
    )
