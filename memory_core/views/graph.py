"""`memory.graph`: the facts, and the entities that they are about."""

from collections.abc import Iterable
from dataclasses import dataclass

from memory_core.arguments import Amendment, Question, checked
from memory_core.errors import NotFoundError
from memory_core.graph import Answer, Claim, Connectivity, Description, Entity, Fact, RelationUse, Statistics
from memory_core.graph.records import USER_ID, ClaimKey, claimed_fact_id
from memory_core.index import UserIndex
from memory_core.language.dates import local_day
from memory_core.language.relations import phrase
from memory_core.learning import amending
from memory_core.learning.forgetting import graph_as_read
from memory_core.learning.understanding import understand
from memory_core.recall.process import prepare
from memory_core.results import SideEffect
from memory_core.signals.suppression import claim_id, is_misread
from memory_core.view import View
from memory_core.views.pipeline import PipelineView

SHORT_PROFILE = 12


@dataclass(frozen=True, slots=True)
class SuppressedFact:
    id: str
    predicate: str
    object: str
    source: str
    subject: str
    negated: bool
    phrase: str  # without the subject
    has_ended: bool  # it was told as past, or as over


class GraphView(View):
    def facts(self, inferred: bool = True, predicate: str | None = None) -> list[Fact]:
        """What holds now: the stated facts, oldest first, and then those that follow from them."""
        with self.looking() as (knowledge, index):
            facts = self._allowed(index, knowledge.graph.facts(inferred))
        return [fact for fact in facts if predicate in (None, fact.predicate)]

    def history(self) -> list[Fact]:
        """What no longer holds, and when it did."""
        with self.looking() as (knowledge, index):
            return self._allowed(index, knowledge.graph.history())

    def get(self, fact_id: str) -> Fact:
        """One fact as it now stands, whether or not it still holds."""
        with self.looking() as (knowledge, index):
            if (fact := knowledge.graph.fact(fact_id)) and self._allowed(index, [fact]):
                return fact
        raise NotFoundError(f"no fact {fact_id[:64]!r}")

    def amend(self, key: str, value: str | None = None, *, dry_run: bool = False) -> list[SideEffect]:
        """Gives the fact or the rule with this id its right value. With none, it is removed; or if inferred, denied.

        Returns the memories that this hides.
        """
        with checked():
            Amendment(value=value)
        with self.looking() as (knowledge, _):
            fact = knowledge.graph.stated(key)
        hidden = amending.amend(self.engine, self.owner, self.viewer, self.policy, key, value, dry_run)
        if not dry_run:
            if fact and fact.confirmed:
                PipelineView(self.engine, self.owner, self.viewer).reject(fact.confirmed)
            understand(self.engine, self.owner)
            prepare(self.engine, self.owner, self.viewer)
        return hidden

    def ask(self, question: str) -> Answer:
        """Answers a question from the facts, and gives those that it used. The answer is null where it is not known."""
        with checked():
            Question(question=question)
        with self.looking() as (knowledge, index):
            today = local_day(self.engine.clock(), self.engine.config.timezone)
            answer = knowledge.graph.ask(question, self.engine.reasoner, today)
            return answer if len(self._allowed(index, answer.facts)) == len(answer.facts) else Answer()

    def describe(self, entity: str) -> Description:
        """An entity with its facts, present and past. It is named by id, name, alias or a phrase such as "my wife"."""
        with self.looking() as (knowledge, _):
            if description := knowledge.graph.describe(entity):
                return description
        raise NotFoundError(f"no one entity is known as {entity[:64]!r}")

    def profile(self) -> list[Fact]:
        """The user's own facts and the latest corrections, those with priority first."""
        with self.looking() as (knowledge, index):
            return self._allowed(index, knowledge.profile(), "profile")

    def short_profile(self) -> str:
        return "; ".join([fact.phrase for fact in self.profile() if fact.subject_id == USER_ID][:SHORT_PROFILE])

    def entities(self) -> list[Entity]:
        """The people, places and things that facts are about, each with its other names."""
        with self.looking() as (knowledge, _):
            return knowledge.graph.entities()

    def relations(self) -> list[RelationUse]:
        """The predicates that are in use, and how many facts have each."""
        with self.looking() as (knowledge, _):
            return knowledge.graph.relations()

    def statistics(self) -> Statistics:
        """Counts the entities, the relations, and the facts by how they stand."""
        with self.looking() as (knowledge, _):
            return knowledge.graph.statistics()

    def connectivity(self) -> Connectivity:
        """The groups of entities that facts join together, and how many can be reached from the user."""
        with self.looking() as (knowledge, _):
            return knowledge.graph.connectivity()

    def suppress(self, fact_id: str) -> None:
        """Takes a stated fact out of the graph, as misread. Its turns stay, and are marked wherever they are shown."""
        with self.looking() as (knowledge, index):
            fact = knowledge.graph.fact(fact_id)
            if fact is None or fact.inferred:
                raise NotFoundError(f"no stated fact {fact_id[:64]!r}; an inferred one falls with its premises")
            targets = _switches_of(index, fact.claims)
        if fact.confirmed:
            PipelineView(self.engine, self.owner, self.viewer).reject(fact.confirmed)
        self._switch(False, targets)

    def restore(self, fact_id: str) -> None:
        """Puts back one fact, with every turn that stated it."""
        with self.looking() as (_, index):
            suppressed = self._suppressed(index)
            named = next((key for key, fact in suppressed.items() if fact.id == fact_id), None)
            if named is None:
                raise NotFoundError(f"no suppressed fact {fact_id[:64]!r}")
            stated = graph_as_read(index, self.viewer).facts_of(named[0])
            same = {named}.union(*(fact.claims for fact in stated if named in fact.claims))
            targets = _switches_of(index, same & suppressed.keys())
        self._switch(True, targets)

    def suppressed(self) -> list[SuppressedFact]:
        """The facts that were taken out as misread, each with its turn."""
        with self.looking() as (_, index):
            return list(self._suppressed(index).values())

    def _suppressed(self, index: UserIndex) -> dict[ClaimKey, SuppressedFact]:
        readings, switches = index.readings, index.folds.switches
        turns = dict.fromkeys(switch.memory_id or "" for switch in switches.values())
        return {
            (turn, position): _as_suppressed(turn, claim)
            for turn in turns
            if turn in readings and index.memories[turn].is_recallable_by(self.viewer)
            for position, claim in enumerate(readings[turn].claims)
            if is_misread(switches, turn, claim)
        }


def _as_suppressed(turn: str, claim: Claim) -> SuppressedFact:
    value = claim.object if isinstance(claim.object, str) else claim.object.label
    said = claim.subject.label, claim.negated, phrase(claim.predicate, value, claim.negated), claim.time != "present"
    return SuppressedFact(claimed_fact_id(turn, claim), claim.predicate, claim.wording, turn, *said)


def _switches_of(index: UserIndex, keys: Iterable[ClaimKey]) -> dict[str, str | None]:
    """A `claim_id` outlasts a new reading best, but cannot tell two people apart of whom a turn says the same."""
    targets: dict[str, str | None] = {}
    for turn, position in keys:
        claims = index.readings[turn].claims
        general, own = claim_id(turn, claims[position]), claimed_fact_id(turn, claims[position])
        is_shared = sum(claim_id(turn, claim) == general for claim in claims) > 1
        targets[own if is_shared or own in index.folds.switches else general] = turn
    return targets
