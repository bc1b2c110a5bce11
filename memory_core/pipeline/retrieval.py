"""Phase 4 on its own: a question's ranking, beside what it would be without stored activation and the graph."""

from dataclasses import dataclass

from memory_core.pipeline.workbench import Workbench
from memory_core.recall.candidates import Candidates, Leads
from memory_core.recall.population import Population
from memory_core.recall.query import read_query
from memory_core.recall.ranking import Ranking

SHOWN = 10
TERMS = ("meaning", "stored_activation", "graph")


@dataclass(frozen=True, slots=True)
class Ranked:
    """The three terms are parts of `score`. `moved` is by how many places the last two have raised the memory."""

    id: str
    text: str
    score: float
    similarity: float
    activation: float
    graph: float
    moved: int


def ranked(bench: Workbench, question: str) -> list[Ranked]:
    engine, config = bench.engine, bench.engine.config.recall
    speakers, timezone = engine.speakers(bench.owner), engine.config.timezone
    query = read_query(question, speakers=speakers, now=engine.clock(), timezone=timezone).embedded(engine.encoder)
    without = config.model_copy(update={"weights": config.weights.model_copy(update=dict.fromkeys(TERMS[1:], 0.0))})
    with bench.looking() as (knowledge, index):
        population = Population.of(index, index.visible(bench.agent_id, "merged"))
        ranking, plain = (
            Ranking(Candidates(index, knowledge, query, Leads.of(index, knowledge, query, population), each), None)
            for each in (config, without)
        )
        before = {row: place for place, row in enumerate(plain.rows)}
        found = []
        for place, row in enumerate(ranking.rows[:SHOWN]):
            hit, moved = ranking.hit(place), before.get(row, len(before)) - place
            similarity, activation, graph = (hit.parts.get(name, 0.0) for name in TERMS)
            found.append(Ranked(hit.memory.id, hit.text, hit.score, similarity, activation, graph, moved))
    return found
