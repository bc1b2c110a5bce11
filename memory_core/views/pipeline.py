"""`memory.pipeline`: the five phases, and the merges and suggestions that they make."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, cast, get_args

from memory_core.arguments import Question, checked, require
from memory_core.errors import InvalidInputError, NotFoundError
from memory_core.graph import Answer, Fact
from memory_core.graph.reasoner import Reasoner
from memory_core.graph.records import USER_ID, stated_fact_id
from memory_core.pipeline.phases import BACKGROUND, GraphAccess, logged, run_phase
from memory_core.recall.projects import rows_open_to
from memory_core.recall.query import read_query
from memory_core.recall.ranking import Ranking
from memory_core.signals.knowledge import Knowledge
from memory_core.store.pipeline import Phase, Run, Verdict
from memory_core.view import View

SHOWN = 10
TERMS = ("meaning", "stored_activation", "graph")

PHASES: tuple[Phase, ...] = get_args(Phase)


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


@dataclass(frozen=True, slots=True)
class PhaseState:
    phase: Phase
    on: bool
    last_run: Run | None


@dataclass(frozen=True, slots=True)
class RunResult:
    """A run, with what the two phases that take a question have found. That part is not stored."""

    run: Run
    ranking: tuple[Ranked, ...] = ()
    answer: Answer | None = None


@dataclass(frozen=True, slots=True)
class Activation:
    memory_id: str
    level: float


@dataclass(frozen=True, slots=True)
class Merge:
    """`kept` and `merged` are entity ids, and the names are those that the two had before."""

    id: str
    kept: str
    merged: str
    kept_name: str
    merged_name: str
    confidence: float
    by: Literal["pipeline", "hand"]


@dataclass(frozen=True, slots=True)
class Suggestion:
    id: str
    subject: str
    subject_id: str
    predicate: str
    object: str
    object_id: str
    confidence: float


class PipelineView(View):
    def phases(self) -> list[PhaseState]:
        """The five phases: whether each is on, and its last run."""
        config, latest = self.engine.config, {run.phase: run for run in reversed(self.runs())}
        on = config.pipeline.model_dump() | {"retrieval": config.recall.weights.stored_activation != 0}
        return [PhaseState(phase, on[phase], latest.get(phase)) for phase in PHASES]

    def run(self, phase: str, question: str | None = None) -> RunResult:
        """Runs one phase now, even one that is off. `retrieval` and `reasoner` take a question, and only read."""
        require(phase in PHASES, "phase", f"one of {', '.join(PHASES)}")
        known = cast(Phase, phase)
        if (question is None) != (known in BACKGROUND):
            raise InvalidInputError(f"question: the {known} phase {'needs one' if question is None else 'takes none'}")
        if question is None:
            return RunResult(run_phase(self._access, known))
        with checked():
            Question(question=question)
        if known == "retrieval":
            ranking = tuple(self._ranked(question))
            changes = {"ranked": len(ranking), "moved": sum(bool(hit.moved) for hit in ranking)}
            return RunResult(logged(self._access, known, lambda _: changes), ranking=ranking)
        minilm = self.engine.interpreter.minilm
        with self.looking() as (knowledge, _):
            answer = knowledge.graph.ask(question, self.engine.reasoner or (Reasoner(minilm) if minilm else None))
        changes = {"answered": int(answer.answer is not None)}
        return RunResult(logged(self._access, known, lambda _: changes), answer=answer)

    def runs(self) -> list[Run]:
        """The log of runs, each with what it changed, the newest first."""
        return self._access.runs()

    def undo(self, run_id: str) -> Run:
        """Its merges are split, its open suggestions withdrawn, and the activations before its own hold again."""
        run = next((run for run in self.runs() if run.id == run_id), None)
        if run is None:
            raise NotFoundError(f"no pipeline run {run_id[:64]!r}")
        with self.engine.editing(self.owner) as (ledger, _):
            ledger.verdicts.overrule("merged", "split", run_id=run.id)
            ledger.verdicts.withdraw(run_id=run.id)
            ledger.runs.change(run.id, undone=True)
        return replace(run, undone=True)

    def activations(self) -> list[Activation]:
        """Each memory's stored activation, which ranking reads, the highest first."""
        with self.engine.store.reading(self.owner) as ledger:
            levels = ledger.activations.in_force(self.agent_id)
        return [Activation(*item) for item in sorted(levels.items(), key=lambda item: -item[1])]

    def verdicts(self) -> list[Verdict]:
        """Every merge, split, confirmation and rejection, as it is stored."""
        with self.engine.store.reading(self.owner) as ledger:
            return [each for each in ledger.verdicts.decided_since(0) if each.agent_id == self.agent_id]

    def merges(self) -> list[Merge]:
        """The pairs of entities that have been made one, by hand or by the pipeline."""
        with self.looking() as (knowledge, index):
            return [_merge(knowledge, index.folds.verdicts[key]) for key in knowledge.graph.edits.joined]

    def merge(self, kept: str, merged: str) -> Merge:
        """Makes one entity of two, each given by id or name. Refuses two whose facts conflict."""
        with self.looking() as (knowledge, index):
            first, second = _entity(knowledge, "kept", kept), _entity(knowledge, "merged", merged)
            if second == USER_ID:
                raise InvalidInputError("these cannot be merged: the user must be the one kept")
            if reason := knowledge.graph.edits.conflict(first, second):
                raise InvalidInputError(f"these cannot be merged: {reason}")
            self._access.store([verdict := self._access.verdict(knowledge, "merged", (first, second), 1.0, None)])
            knowledge = self.engine.knowledge(index, self.viewer)
            if verdict.id not in knowledge.graph.edits.joined:
                raise InvalidInputError("these cannot be merged: no turn tells one of them from a namesake")
            return _merge(knowledge, verdict)

    def split(self, merge_id: str) -> None:
        """Takes a merge back. The two never merge again, except by hand."""
        with self.engine.editing(self.owner) as (ledger, _):
            verdict = ledger.verdicts.get(merge_id, self.agent_id)
            if verdict is None or verdict.ruling not in ("merged", "split"):
                raise NotFoundError(f"no merge {merge_id[:64]!r}")
            ledger.verdicts.overrule("merged", "split", id=merge_id)

    def suggestions(self) -> list[Suggestion]:
        """Links that seem to be missing, the likeliest first. None is a fact until it is confirmed."""
        with self.engine.store.reading(self.owner) as ledger:
            verdicts = ledger.verdicts.suggested(self.agent_id)
        with self.looking() as (knowledge, _):
            found = [each for verdict in verdicts if (each := _suggestion(knowledge, verdict))]
        return sorted(found, key=lambda each: -each.confidence)

    def confirm(self, suggestion_id: str) -> Fact:
        """Makes a fact of a suggestion. To reject it afterwards takes the fact back."""
        with self.looking() as (knowledge, index):
            verdict = self._on_link(suggestion_id)
            if verdict.ruling == "rejected":
                raise InvalidInputError("this suggestion has been rejected")
            if verdict.ruling == "suggested" and _suggestion(knowledge, verdict):
                self._decide(knowledge, replace(verdict, ruling="confirmed"))
            if fact := self.engine.knowledge(index, self.viewer).graph.stated(stated_fact_id(verdict.id)):
                return fact
        raise InvalidInputError("this suggestion no longer fits the facts")

    def reject(self, suggestion_id: str) -> None:
        """It is never suggested again. If it had been confirmed, its fact goes."""
        with self.looking() as (knowledge, _):
            verdict = self._on_link(suggestion_id)
            if verdict.ruling == "suggested":
                self._decide(knowledge, replace(verdict, ruling="rejected"))
            else:
                with self.engine.editing(self.owner) as (ledger, _):
                    ledger.verdicts.overrule("confirmed", "rejected", id=verdict.id)

    @property
    def _access(self) -> GraphAccess:
        return GraphAccess(self.engine, self.owner, self.viewer)

    def _ranked(self, question: str) -> Iterator[Ranked]:
        engine, config = self.engine, self.engine.config.recall
        query = read_query(engine, question, engine.speakers(self.owner), engine.config.timezone).as_a_search()
        weights = config.weights.model_copy(update=dict.fromkeys(TERMS[1:], 0.0))
        with self.looking() as (knowledge, index):
            rank = partial(Ranking, engine, index, knowledge, query, rows_open_to(index, self.viewer, query))
            ranking, plain = rank(config), rank(config.model_copy(update={"weights": weights}))
            before = {row: place for place, row in enumerate(plain.rows.tolist())}
            for place, row in enumerate(ranking.rows[ranking.chances >= ranking.least_chance][:SHOWN].tolist()):
                hit, moved = ranking.hit(place), before.get(row, len(before)) - place
                similarity, activation, graph = (hit.parts.get(name, 0.0) for name in TERMS)
                yield Ranked(hit.memory.id, hit.text, hit.score, similarity, activation, graph, moved)

    def _on_link(self, suggestion_id: str) -> Verdict:
        with self.engine.store.reading(self.owner) as ledger:
            verdict = ledger.verdicts.get(suggestion_id, self.agent_id)
        if verdict is None or verdict.predicate is None:
            raise NotFoundError(f"no suggestion {suggestion_id[:64]!r}")
        return verdict

    def _decide(self, knowledge: Knowledge, verdict: Verdict) -> None:
        decided = replace(verdict, run_id=None, holds_from=knowledge.latest or verdict.holds_from)
        self._access.store([decided], instead_of={"id": verdict.id})


def _entity(knowledge: Knowledge, argument: str, reference: str) -> str:
    require(isinstance(reference, str), argument, "an entity's id or name")
    entity = knowledge.graph.entity(reference)
    if entity is None or entity.kind == "value":
        raise NotFoundError(f"{argument}: no one entity is known as {reference[:64]!r}")
    return entity.id


def _merge(knowledge: Knowledge, verdict: Verdict) -> Merge:
    was = knowledge.graph.edits.joined[verdict.id]
    by: Literal["pipeline", "hand"] = "pipeline" if verdict.run_id else "hand"
    return Merge(verdict.id, was.kept, was.merged, was.kept_name, was.merged_name, verdict.confidence, by)


def _suggestion(knowledge: Knowledge, verdict: Verdict) -> Suggestion | None:
    """None once one of its entities is hidden, or a turn has settled the matter."""
    edits, predicate = knowledge.graph.edits, verdict.predicate or ""
    subject, value = edits.locate(verdict.first), edits.locate(verdict.second)
    if subject is None or value is None or not edits.is_open(subject[0], predicate, value[0]):
        return None
    subject_name, value_name = edits.name(subject[0]) or "", edits.name(value[0]) or ""
    return Suggestion(verdict.id, subject_name, subject[0], predicate, value_name, value[0], verdict.confidence)
