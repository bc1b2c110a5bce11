"""`memory.graph`: the facts, and the entities that they are about."""

from dataclasses import dataclass

from memory_core.arguments import Question, checked
from memory_core.errors import NotFoundError
from memory_core.graph import Answer, Connectivity, Description, Entity, Fact, RelationUse, Statistics
from memory_core.graph.records import USER_ID, stated_fact_id
from memory_core.index import UserIndex
from memory_core.signals.reading import claim_id, is_off
from memory_core.views.base import View
from memory_core.views.pipeline import PipelineView

SHORT_PROFILE = 12


@dataclass(frozen=True, slots=True)
class SuppressedFact:
    id: str
    predicate: str
    object: str
    source: str


class GraphView(View):
    def facts(self, inferred: bool = True) -> list[Fact]:
        """What holds now: the stated facts, oldest first, and then those that follow from them."""
        with self._knowing() as (knowledge, _):
            return knowledge.graph.facts(inferred)

    def history(self) -> list[Fact]:
        """What no longer holds, and when it did."""
        with self._knowing() as (knowledge, _):
            return knowledge.graph.history()

    def ask(self, question: str) -> Answer:
        with checked():
            Question(question=question)
        with self._knowing() as (knowledge, _):
            return knowledge.graph.ask(question, self.engine.reasoner)

    def describe(self, entity: str) -> Description:
        """By id, name, alias or a phrase such as "my wife"."""
        with self._knowing() as (knowledge, _):
            if description := knowledge.graph.describe(entity):
                return description
        raise NotFoundError(f"no one entity is known as {entity[:64]!r}")

    def profile(self) -> list[Fact]:
        """The user's own facts and the latest corrections, those with priority first."""
        with self._knowing() as (knowledge, _):
            return list(knowledge.profile())

    def short_profile(self) -> str:
        return "; ".join([fact.phrase for fact in self.profile() if fact.subject_id == USER_ID][:SHORT_PROFILE])

    def entities(self) -> list[Entity]:
        with self._knowing() as (knowledge, _):
            return knowledge.graph.entities()

    def relations(self) -> list[RelationUse]:
        with self._knowing() as (knowledge, _):
            return knowledge.graph.relations()

    def statistics(self) -> Statistics:
        with self._knowing() as (knowledge, _):
            return knowledge.graph.statistics()

    def connectivity(self) -> Connectivity:
        with self._knowing() as (knowledge, _):
            return knowledge.graph.connectivity()

    def suppress(self, fact_id: str) -> None:
        """Takes a stated fact out of the graph, as misread. Its turns stay as they are."""
        with self._knowing() as (knowledge, index):
            fact = knowledge.graph.fact(fact_id)
            if fact is None or fact.inferred:
                raise NotFoundError(f"no stated fact {fact_id[:64]!r}; an inferred one falls with its premises")
            claims = [(turn, index.knowing.readings[turn].claims[position]) for turn, position in fact.claims]
        if fact.confirmed:
            PipelineView(self.engine, self.owner, self.agent_id).reject(fact.confirmed)
        self._switch(False, {claim_id(turn, claim): turn for turn, claim in claims})

    def restore(self, fact_id: str) -> None:
        with self._knowing() as (_, index):
            suppressed = self._suppressed(index)
        named = next((fact for fact in suppressed.values() if fact.id == fact_id), None)
        if named is None:
            raise NotFoundError(f"no suppressed fact {fact_id[:64]!r}")
        same = (named.predicate, named.object)
        self._switch(
            True, {key: fact.source for key, fact in suppressed.items() if (fact.predicate, fact.object) == same}
        )

    def suppressed(self) -> list[SuppressedFact]:
        with self._knowing() as (_, index):
            return list(self._suppressed(index).values())

    def _suppressed(self, index: UserIndex) -> dict[str, SuppressedFact]:
        readings, switches = index.knowing.readings, index.knowing.switches
        turns = dict.fromkeys(switch.memory_id or "" for switch in switches.values())
        return {
            key: SuppressedFact(stated_fact_id(turn, position), claim.predicate, claim.wording, turn)
            for turn in turns
            if turn in readings and index.memories[turn].is_recallable_by(self.agent_id)
            for position, claim in enumerate(readings[turn].claims)
            if is_off(switches, key := claim_id(turn, claim))
        }
