"""`memory.signals`: what the five signals have done, the state of entities, and the switches for it all."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from pydantic import TypeAdapter

from memory_core.arguments import IntentVerdict, checked
from memory_core.errors import InvalidInputError, NotFoundError
from memory_core.graph import Fact
from memory_core.intent import Intent, adapt
from memory_core.language.encoder import pack_vector
from memory_core.language.words import terms
from memory_core.learning import editing
from memory_core.learning.understanding import understand
from memory_core.model import Firing, MemoryRecord, Signal, Switch
from memory_core.recall.query import ends
from memory_core.signals.caveats import OBJECTION
from memory_core.signals.clusters import Cluster
from memory_core.signals.rules import Rule
from memory_core.signals.suppression import is_hidden, is_off
from memory_core.views import View

EFFECTS = {
    ("dopamine", "personal fact"): "gave these facts priority",
    ("dopamine", "correction"): "gave these facts priority",
    ("dopamine", "remember request"): "keeps this in every block",
    ("dopamine", "pin"): "keeps this in every block",
    ("dopamine", "praise"): "ranks this reply higher",
    ("dopamine", "correct"): "stored the right version with high importance",
    ("gaba", "denial"): "retired these facts",
    ("gaba", "contradiction"): "retired these facts",
    ("gaba", "correction"): "retired these facts",
    ("gaba", OBJECTION): "shows the objection beside this reply",
    ("gaba", "staleness"): "let this memory fade",
    ("serotonin", "withdrawal"): "ended these rules",
}
USUAL_EFFECTS: dict[Signal, str] = {
    "dopamine": "marked priority",
    "gaba": "suppressed these memories",
    "serotonin": "made this rule",
    "acetylcholine": "made these turns a cluster",
    "norepinephrine": "widened recall for this one request",
}
ALERTS_LISTED = 1000  # recalls searched for norepinephrine's firings


@dataclass(frozen=True, slots=True)
class LoggedFiring:
    id: str
    signal: Signal
    trigger: str
    at: datetime
    memory_id: str | None
    effect: str
    targets: tuple[str, ...]
    undone: bool


@dataclass(frozen=True, slots=True)
class Priority:
    """What is in every block: a fact, or a memory that is pinned or was asked to be remembered."""

    id: str
    text: str
    sources: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class EntityState:
    id: str
    name: str
    kind: str
    activation: float
    sensitivity: dict[Signal, float]
    corrections: int
    history: list[str]  # ids of firings


@dataclass(frozen=True, slots=True)
class SentinelStatus:
    wrong: Fact
    right: Fact | None
    flags: list[str]  # the later turns that mention the wrong value


class SignalsView(View):
    def log(self, signal: Signal | None = None) -> list[LoggedFiring]:
        """Each firing with its trigger, time and effect, newest first."""
        with self.engine.store.reading(self.owner) as ledger:
            stored, recalls = ledger.firings.all(), list(ledger.recalls.newest(ALERTS_LISTED))
        visible = self._visible_ids()
        with self._knowledge() as (knowledge, index):
            index.memories.load(knowledge.clusters.topic_of)
            stored = [firing for firing in stored if firing.memory_id in visible]
            alerts = [
                Firing(recall.id, "norepinephrine", recall.briefing.alert, recall.at, None, (recall.id,))
                for recall in recalls
                if recall.briefing.alert and recall.viewer == self.viewer and not recall.is_shadow
            ]
            firings = [
                firing for firing in (*knowledge.all_firings(), *stored, *alerts) if signal in (None, firing.signal)
            ]
            logged = [as_logged(firing, is_off(index.folds.switches, firing.id)) for firing in reversed(firings)]
        return sorted(logged, key=lambda firing: firing.at, reverse=True)

    def undo(self, firing_id: str) -> None:
        """Reverses a firing's effect."""
        firing = self._firing(firing_id)
        access = (self.engine, self.owner, self.agent_id)
        if firing.trigger == "pin":
            editing.pin(*access, firing.targets[0], False)
        elif (firing.signal, firing.trigger) == ("dopamine", "correct"):
            editing.suppress(*access, firing.targets[0])
        elif firing.signal == "gaba" and firing.trigger not in ("denial", "contradiction", "correction", OBJECTION):
            editing.restore(*access, str(firing.memory_id))
        self._switch(False, {firing.id: firing.memory_id})

    def redo(self, firing_id: str) -> None:
        """Brings back an effect on facts, rules, clusters or priority. A memory is hidden or pinned anew instead."""
        with self._knowledge() as (knowledge, _):
            is_folded = any(firing.id == firing_id for firing in knowledge.all_firings())
        firing = self._firing(firing_id)
        if not is_folded:
            raise InvalidInputError("firing_id: this firing cannot be redone; suppress or pin its memory again")
        self._switch(True, {firing.id: firing.memory_id})

    def priority(self) -> list[Priority]:
        """What goes into every block."""
        with self._knowledge() as (knowledge, index):
            facts = [Priority(fact.id, fact.sentence, fact.sources) for fact in knowledge.profile() if fact.priority]
            kept = (index.memories.get(key) for key in {**index.memories.pinned, **knowledge.priorities.kept})
            return facts + [
                Priority(memory.id, knowledge.priorities.kept.get(memory.id) or memory.content, (memory.id,))
                for memory in kept
                if memory and knowledge.may_recall(memory) and not is_hidden(memory)
            ]

    def suppressed(self) -> list[MemoryRecord]:
        """Each names in `replaced_by` what hid it. Restoring that brings back all that it hid."""
        return self._visible(states=["suppressed"])

    def rules(self, include_inactive: bool = False) -> list[Rule]:
        with self._knowledge() as (knowledge, index):
            rules = knowledge.rules.all()
            return (
                list(rules)
                if include_inactive
                else self._allowed(index, (each for each in rules if each.active), "rule")
            )

    def switch_rule(self, rule_id: str, active: bool) -> Rule:
        rule = _by_id(self.rules(include_inactive=True), rule_id, "rule")
        self._switch(active, {rule.id: rule.sources[0]})
        return _by_id(self.rules(include_inactive=True), rule_id, "rule")

    def clusters(self) -> list[Cluster]:
        with self._knowledge() as (knowledge, index):
            index.memories.load(knowledge.clusters.topic_of)
            return knowledge.clusters.all()

    def switch_cluster(self, cluster_id: str, active: bool) -> Cluster:
        self._switch(active, {cluster_id: _by_id(self.clusters(), cluster_id, "cluster").members[0]})
        return _by_id(self.clusters(), cluster_id, "cluster")

    def entities(self) -> list[EntityState]:
        """The most active first."""
        now = self.engine.clock()
        with self._knowledge() as (knowledge, _):
            states, found = knowledge.entities, []
            for entity in knowledge.graph.entities():
                sensitivity: dict[Signal, float] = states.sensitivity(entity.id)
                activation, history = round(states.activation(entity.id, now), 4), states.history(entity.id)
                found.append(
                    EntityState(
                        entity.id, entity.name, entity.kind, activation, sensitivity, entity.corrections, history
                    )
                )
        return sorted(found, key=lambda state: -state.activation)

    def sentinels(self) -> list[SentinelStatus]:
        """Corrected values, with the later turns that mention them."""
        with self._knowledge() as (knowledge, index):
            found, recallable = [], set(index.rows_of.ids_where(index.rows_of.recallable_by(self.viewer)))
            for sentinel in knowledge.sentinels.corrections():
                since = index.order_of(str(sentinel.wrong.retired_by))
                later = {key for key in index.holding_all(terms(sentinel.wrong.object)) if index.order_of(key) > since}
                flags = sorted(later & recallable, key=index.order_of)
                found.append(SentinelStatus(sentinel.wrong, sentinel.right, flags))
            return found

    def intents(self, text: str) -> dict[Intent, float]:
        """How the reader takes a text, fitted to this user's corrections."""
        with self.engine.indexes.open(self.owner) as index:
            corrections = list(index.folds.corrections)
        interpreter = self.engine.interpreter
        heard = interpreter.hear([ends(text)], corrections)[0]
        if interpreter.reader is None or heard.vector is None:
            return dict(heard.intents)
        return dict(adapt(interpreter.reader.intents(text), heard.vector, corrections))

    def correct_intent(self, memory_id: str, intent: str, holds: bool) -> None:
        """Says that a turn did, or did not, have an intent. It is read again, and so are like turns in future."""
        with checked():
            verdict = IntentVerdict(memory_id=memory_id, intent=intent, holds=holds)
        with checked("intent"):
            named = TypeAdapter(Intent).validate_python(intent)
        with self.engine.indexes.open(self.owner) as index:
            turn = editing.find(index, verdict.memory_id, self.agent_id, to_change=True)
            text = index.text_at(index.rows_of[turn.id][0])
        vector = self.engine.interpreter.hear([text], [])[0].vector
        if vector is None or not turn.is_first_hand:
            raise InvalidInputError("memory_id: the intent encoder has not read this memory")
        with self.engine.editing(self.owner) as (ledger, index):
            editing.find(index, turn.id, self.agent_id)
            ledger.switches.add(Switch(named.value, verdict.holds, self.engine.clock(), turn.id, pack_vector(vector)))
        understand(self.engine, self.owner, again=[turn.id])

    def _firing(self, firing_id: str) -> LoggedFiring:
        firing = _by_id(self.log(), firing_id, "firing")
        if firing.signal == "norepinephrine":
            raise InvalidInputError("firing_id: norepinephrine's effect ended with its request")
        return firing


_Identified = TypeVar("_Identified", Rule, Cluster, LoggedFiring)


def _by_id(items: list[_Identified], wanted: str, what: str) -> _Identified:
    for item in items:
        if item.id == wanted:
            return item
    raise NotFoundError(f"no {what} {wanted[:64]!r}")


def as_logged(firing: Firing, undone: bool) -> LoggedFiring:
    effect = EFFECTS.get((firing.signal, firing.trigger), USUAL_EFFECTS[firing.signal])
    return LoggedFiring(
        firing.id, firing.signal, firing.trigger, firing.at, firing.memory_id, effect, firing.targets, undone
    )
