"""`recall()`: the hits for a search. It only reads."""

from dataclasses import replace

import numpy as np

from memory_core.arguments import Occasion, Search
from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.language.encoder import pack_vector
from memory_core.model import NO_BRIEFING, Briefing, Owner, Recall, Shown
from memory_core.recall.block import BlockWriter
from memory_core.recall.documents import rests_on_lost_document
from memory_core.recall.matching import Mask
from memory_core.recall.packing import Repeats
from memory_core.recall.projects import asking_for_projects, rows_open_to
from memory_core.recall.query import Query, read_query
from memory_core.recall.ranking import Ranking
from memory_core.results import Hit

LENIENCE = 0.2  # a hit costs whoever searches less than a line costs a prompt


def hits_for(engine: Engine, owner: Owner, search: Search, occasion: Occasion) -> tuple[list[Hit], Recall]:
    """The best passage of each matching memory, best first."""
    timezone = search.timezone or occasion.timezone or engine.config.timezone
    with engine.indexes.open(owner) as index:
        speakers, projects = index.speakers, index.projects
    query = read_query(engine, search.query, speakers, timezone, background=search.context or "").as_a_search()
    query = asking_for_projects(engine, search.query, query, occasion.viewer, projects)
    if occasion.project_id is None:  # each hit says which project it is from
        query = query._replace(projects=query.projects or projects)
    config = engine.config.recall
    config = config.model_copy(update={"candidates": max(config.candidates, 2 * search.limit)})
    with engine.indexes.open(owner) as index:
        allowed = _filtered(index, rows_open_to(index, occasion.viewer, query, search.scope), search)
        writer = BlockWriter(engine, index, occasion.viewer, timezone, occasion.policy)
        ranking = Ranking(engine, index, writer.knowledge, query, allowed, config, occasion.conversation_id)
        repeats, shown = Repeats(ranking), dict[str, tuple[int, Shown]]()
        least = ranking.least_chance * LENIENCE
        index.memories.load(map(index.id_at, ranking.rows[: search.limit]))
        for place, row in enumerate(ranking.rows.tolist()):
            if len(shown) == search.limit or ranking.chances[place] < max(search.min_score, least):
                break
            if index.id_at(row) not in shown and not repeats.is_taken(place):
                line, memory = repeats.take(place), index.memory_at(row)
                line.outdated = writer.home_of(memory).knowledge.caveats(memory, index.text_at(row))
                if writer.allows(line) and not rests_on_lost_document(engine, owner, index, memory):
                    shown[line.id] = place, line
        ranking.explain(dict(shown.values()))
        hits = [_with_marks(ranking.hit(place), line, writer) for place, line in shown.values()]
        return hits, log_entry(engine, query, occasion, tuple(line for _, line in shown.values()))


def with_documents(
    engine: Engine, owner: Owner, search: Search, hits: list[Hit], recall: Recall
) -> tuple[list[Hit], Recall]:
    """A user's own hits, with those in the documents that are for everyone."""
    found = list(zip(hits, recall.shown, strict=True))
    for shelf in owner.shelves if search.scope != "local" else ():
        own, logged = hits_for(engine, shelf, search.model_copy(update={"scope": "merged"}), Occasion())
        found += zip(own, logged.shown, strict=True)
    best = sorted(found, key=lambda each: -each[0].score)[: search.limit]
    return [hit for hit, _ in best], replace(recall, shown=tuple(line for _, line in best))


def _with_marks(hit: Hit, line: Shown, writer: BlockWriter) -> Hit:
    marks = writer.home_of(hit.memory).knowledge.marks(line.outdated)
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
        project_id=occasion.project_id,
        conversation_id=occasion.conversation_id,
        shown=shown,
        briefing=briefing,
        model=engine.encoder.model,
        vector=vector,
    )
