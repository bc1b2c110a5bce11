"""The five signals, and the state of entities."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel

from gateway.api.dependencies import BoundedRoute, MemoryOf, SettledMemory
from gateway.api.replies import Done, Page, Paged
from memory_core import MemoryRecord
from memory_core.arguments import IntentVerdict, Strict, Text
from memory_core.model import Signal
from memory_core.records import Cluster, EntityState, Fact, Intent, LoggedFiring, Priority, Rule, SentinelStatus

router = APIRouter(route_class=BoundedRoute, tags=["Signals"])

Switching = Literal["activate", "deactivate"]
MOST_ACTIVE = 10


class Profile(BaseModel):
    summary: str
    facts: list[Fact]
    priority: list[Priority]
    rules: list[Rule]
    clusters: list[Cluster]
    most_active: list[EntityState]


class Sample(Strict):
    text: Text


@router.get("/profile")
def profile(memory: SettledMemory) -> Profile:
    """All that is known of the user themselves; `summary` is the short form."""
    signals = memory.signals
    return Profile(
        summary=memory.graph.short_profile(),
        facts=memory.graph.profile(),
        priority=signals.priority(),
        rules=signals.rules(),
        clusters=signals.clusters(),
        most_active=signals.entities()[:MOST_ACTIVE],
    )


@router.get("/signals", response_model=Page[LoggedFiring])
def list_firings(memory: SettledMemory, page: Paged, signal: Signal | None = None) -> Any:
    """Each firing with its trigger, time and effect, newest first."""
    return page.of(memory.signals.log(signal))


@router.post("/signals/{firing_id}/{action}")
def switch_firing(firing_id: str, action: Literal["undo", "redo"], memory: SettledMemory) -> Done:
    (memory.signals.undo if action == "undo" else memory.signals.redo)(firing_id)
    return Done()


@router.get("/priority", response_model=Page[Priority])
def list_priority(memory: SettledMemory, page: Paged) -> Any:
    """What goes into every block."""
    return page.of(memory.signals.priority())


@router.get("/suppressed", response_model=Page[MemoryRecord])
def list_suppressed(memory: SettledMemory, page: Paged) -> Any:
    return page.of(memory.signals.suppressed())


@router.get("/rules", response_model=Page[Rule])
def list_rules(memory: SettledMemory, page: Paged, include_inactive: bool = False) -> Any:
    return page.of(memory.signals.rules(include_inactive))


@router.post("/rules/{rule_id}/{action}")
def switch_rule(rule_id: str, action: Switching, memory: SettledMemory) -> Rule:
    return memory.signals.switch_rule(rule_id, action == "activate")


@router.get("/clusters", response_model=Page[Cluster])
def list_clusters(memory: SettledMemory, page: Paged) -> Any:
    return page.of(memory.signals.clusters())


@router.post("/clusters/{cluster_id}/{action}")
def switch_cluster(cluster_id: str, action: Switching, memory: SettledMemory) -> Cluster:
    return memory.signals.switch_cluster(cluster_id, action == "activate")


@router.get("/entity-states", response_model=Page[EntityState])
def list_entity_states(memory: SettledMemory, page: Paged) -> Any:
    """The most active first."""
    return page.of(memory.signals.entities())


@router.get("/sentinels", response_model=Page[SentinelStatus])
def list_sentinels(memory: SettledMemory, page: Paged) -> Any:
    """Corrected values, with the later turns that mention them."""
    return page.of(memory.signals.sentinels())


@router.post("/intents")
def read_intents(sample: Sample, memory: MemoryOf) -> dict[Intent, float]:
    """How the intent encoder reads a text for this user."""
    return memory.signals.intents(sample.text)


@router.post("/intents/corrections")
def correct_intent(verdict: IntentVerdict, memory: SettledMemory) -> Done:
    """Says that a turn did, or did not, have an intent. Like turns are read so from then on."""
    memory.signals.correct_intent(verdict.memory_id, verdict.intent, verdict.holds)
    return Done()
