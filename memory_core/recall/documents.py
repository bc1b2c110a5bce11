"""Recall from the documents that a user shares with others: the tenant's, and the outer user's."""

from collections.abc import Iterable

from memory_core.engine import Engine
from memory_core.intent.needs import Needs
from memory_core.model import Owner, Reference, Shown, Viewer
from memory_core.recall.block import DOCUMENTS_HEADING, BlockWriter, line_cost
from memory_core.recall.lines import passage_line
from memory_core.recall.packing import Packer
from memory_core.recall.query import LIKELY, Query
from memory_core.recall.ranking import Ranking
from memory_core.store.prompts import Line


class _DocumentWriter(BlockWriter):
    """A document's "today" is not the day on which it was stored, so its lines have no marks."""

    def _worded(self, shown: Shown) -> str:
        section = self.index.memories[shown.id]
        source = ": ".join(filter(None, [f"from {section.source}", section.provenance]))
        return passage_line(section, shown.start, shown.stop, self._day(section), [source], "")

    def line_of(self, shown: Shown) -> Line:
        """It has no `sources`, since those are the user's own memories."""
        return Line("document", self.turn_line(shown), (Reference(f"{shown.id} {shown.start} {shown.stop}"),))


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
            if index.memories:
                knowledge, allowed = engine.knowledge(index, Viewer()), index.visible(None, "merged")
                ranking = Ranking(engine, index, knowledge, query, allowed, config)
                writer = _DocumentWriter(index, knowledge, engine.config.timezone)
                packed = {at: shown for at, (shown, _) in Packer(ranking, writer, room).pack(lambda _: False).items()}
                ranking.explain(packed)
                found += ((writer.line_of(shown), shown) for shown in packed.values())
    chosen = {}
    for line, shown in sorted(found, key=lambda each: -each[1].score):
        if line_cost(line.text) <= room:
            chosen[line], room = shown, room - line_cost(line.text)
    return chosen


def passages_among(engine: Engine, owner: Owner, logged: Iterable[Shown]) -> dict[Line, Shown]:
    """Of a logged recall's lines, those of documents that have not been replaced or removed."""
    found: dict[Line, Shown] = {}
    for shelf in owner.shelves if engine.store.stamp(owner)[-1].shelves else ():
        with engine.indexes.open(shelf) as index:
            writer = _DocumentWriter(index, engine.knowledge(index, Viewer()), engine.config.timezone)
            found |= {writer.line_of(shown): shown for shown in logged if shown.id in index.memories}
    return found
