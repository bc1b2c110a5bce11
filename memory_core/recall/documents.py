"""Recall from the documents that a user shares with others: the tenant's, and the outer user's."""

import math
from collections.abc import Iterable

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.intent.needs import Needs
from memory_core.language.baseline import LATIN
from memory_core.model import MemoryRecord, Owner, Reference, Shown, Viewer
from memory_core.recall.block import DOCUMENTS_HEADING, BlockWriter, line_cost, sections_behind
from memory_core.recall.lines import passage_line
from memory_core.recall.packing import Packer
from memory_core.recall.query import LIKELY, Query
from memory_core.recall.ranking import Ranking
from memory_core.store.prompts import Line

# The more passages there are, the nearer the best comes to any message by chance: by so much for each factor of e.
BY_CHANCE, NEVER_BY_CHANCE = 0.034, 0.3


class _DocumentWriter(BlockWriter):
    """A document's "today" is not the day on which it was stored, so its lines have no marks."""

    def _worded(self, shown: Shown) -> str:
        section = self.index.memories[shown.id]
        source = ": ".join(filter(None, [f"from {section.source}", section.provenance]))
        return passage_line(section, shown.start, shown.stop, self._day(section), [source], "")

    def line_of(self, shown: Shown) -> Line:
        return Line(
            "document", self.turn_line(shown), (Reference(f"{shown.id} {shown.start} {shown.stop}"),), (shown.id,)
        )


def passages_for(engine: Engine, owner: Owner, query: Query, room: int) -> dict[Line, Shown]:
    """Those that are worth their tokens and fit in the room, best first."""
    if query.needs.filler + query.needs.profile >= LIKELY:
        return {}
    # A task needs a manual as much as a question does, and a document's date says nothing of what it is about.
    query = query._replace(needs=Needs(lookup=1, many=query.needs.many), periods=[], speakers=[])
    # People lead with their news, and name what they have done. A manual does neither.
    weights = engine.config.recall.weights.model_copy(update={"lead": 0, "particulars": 0})
    config = engine.config.recall.model_copy(update={"weights": weights})
    found: list[tuple[Line, Shown]] = []
    room -= line_cost(DOCUMENTS_HEADING)
    for shelf in owner.shelves:
        with engine.indexes.open(shelf) as index:
            if index.memories and _may_bear_on(engine, index, query):
                writer = _DocumentWriter(engine, index, Viewer())
                ranking = Ranking(engine, index, writer.knowledge, query, index.visible(None, "merged"), config)
                packed = {at: shown for at, (shown, _) in Packer(ranking, writer, room).pack(lambda _: False).items()}
                ranking.explain(packed)
                found += ((writer.line_of(shown), shown) for shown in packed.values())
    chosen = {}
    for line, shown in sorted(found, key=lambda each: -each[1].score):
        if line_cost(line.text) <= room:
            chosen[line], room = shown, room - line_cost(line.text)
    return chosen


def _may_bear_on(engine: Engine, index: UserIndex, query: Query) -> bool:
    """Meaning cannot rule out a code that the documents have, or a script that the embedder hardly knows."""
    has_code = any(term in index.keywords for term in query.terms if not term.isalpha())
    if query.vector is None or query.script != LATIN or has_code or not index.columns.embedded.any():
        return True
    cosines = index.vectors.similarities(query.vector)
    least = min(BY_CHANCE * math.log(len(cosines)), NEVER_BY_CHANCE)
    return bool(cosines.max() >= engine.encoder.baselines.near(query.vector, LATIN).cosine_at(least))


def rests_on_lost_document(engine: Engine, owner: Owner, index: UserIndex, memory: MemoryRecord) -> bool:
    """A reply may repeat what a document said before it was replaced or removed."""
    if not (sections := sections_behind(index, memory)):
        return False
    with engine.store.reading(owner) as ledger:
        return len(ledger.memories.ids_in_use(sections)) < len(sections)


def passages_among(engine: Engine, owner: Owner, logged: Iterable[Shown]) -> dict[Line, Shown]:
    """Of a logged recall's lines, those of documents that have not been replaced or removed."""
    found: dict[Line, Shown] = {}
    for shelf in owner.shelves if engine.store.allowance(owner).shelves else ():
        with engine.indexes.open(shelf) as index:
            writer = _DocumentWriter(engine, index, Viewer())
            found |= {writer.line_of(shown): shown for shown in logged if shown.id in index.memories}
    return found
