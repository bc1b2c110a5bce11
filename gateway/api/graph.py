"""The knowledge graph: facts, entities, and questions about them."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from gateway.api import pipeline
from gateway.api.dependencies import BoundedRoute, MemoryOf, SettledMemory
from gateway.api.replies import Done, Page, Paged
from memory_core.arguments import Name, Question
from memory_core.records import Answer, Connectivity, Description, Entity, Fact, RelationUse, Statistics, SuppressedFact

router = APIRouter(route_class=BoundedRoute, tags=["Graph"])
router.include_router(pipeline.router)


class Rebuilt(BaseModel):
    read: int


@router.get("/facts", response_model=Page[Fact])
def list_facts(memory: SettledMemory, page: Paged, inferred: bool = True, predicate: str | None = None) -> Any:
    """What holds now, stated facts first."""
    return page.of([fact for fact in memory.graph.facts(inferred) if predicate in (None, fact.predicate)])


@router.get("/facts/history", response_model=Page[Fact])
def list_former_facts(memory: SettledMemory, page: Paged) -> Any:
    """What no longer holds, and when it did."""
    return page.of(memory.graph.history())


@router.get("/facts/suppressed", response_model=Page[SuppressedFact])
def list_suppressed_facts(memory: MemoryOf, page: Paged) -> Any:
    return page.of(memory.graph.suppressed())


@router.post("/facts/{fact_id}/suppress")
def suppress_fact(fact_id: str, memory: MemoryOf) -> Done:
    """Takes a misread fact out of the graph. Its turns stay, and are marked wherever they are shown."""
    memory.graph.suppress(fact_id)
    return Done()


@router.post("/facts/{fact_id}/restore")
def restore_fact(fact_id: str, memory: MemoryOf) -> Done:
    memory.graph.restore(fact_id)
    return Done()


@router.post("/graph/query")
def ask(asked: Question, memory: SettledMemory) -> Answer:
    """The answer is null where it is not known."""
    return memory.graph.ask(asked.question)


@router.get("/graph/entities", response_model=Page[Entity])
def list_entities(memory: SettledMemory, page: Paged) -> Any:
    return page.of(memory.graph.entities())


@router.get("/graph/entities/{entity}")
def describe_entity(entity: Name, memory: SettledMemory) -> Description:
    """By id, name, alias or a phrase such as "my wife"."""
    return memory.graph.describe(entity)


@router.get("/graph/relations", response_model=Page[RelationUse])
def list_relations(memory: SettledMemory, page: Paged) -> Any:
    return page.of(memory.graph.relations())


@router.get("/graph/stats")
def graph_statistics(memory: SettledMemory) -> Statistics:
    return memory.graph.statistics()


@router.get("/graph/connectivity")
def connectivity(memory: SettledMemory) -> Connectivity:
    return memory.graph.connectivity()


@router.post("/rebuild")
def rebuild(memory: SettledMemory) -> Rebuilt:
    """Derives facts, rules and signals afresh, and keeps explicit edits."""
    return Rebuilt(read=memory.rebuild())
