"""`memory.signals`: what the five signals have done, the state of entities, and the switches for it all."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, TypeAlias, TypeVar

from pydantic import TypeAdapter

from memory_core.arguments import IntentVerdict, checked
from memory_core.errors import InvalidInputError, NotFoundError
from memory_core.graph import Fact
from memory_core.index import UserIndex
from memory_core.intent import Intent, adapt
from memory_core.language.encoder import pack_vector
from memory_core.language.words import terms
from memory_core.learning import editing
from memory_core.learning.understanding import understand
from memory_core.model import Firing, MemoryRecord, Reference, Signal, Switch, Viewer
from memory_core.recall.block import BlockWriter
from memory_core.recall.briefing import is_for_every_block
from memory_core.recall.process import usual_briefing
from memory_core.recall.query import ends
from memory_core.signals.caveats import OBJECTION
from memory_core.signals.clusters import Cluster
from memory_core.signals.rules import Rule
from memory_core.signals.suppression import is_hidden, is_off
from memory_core.view import View

EFFECTS = {
    ("dopamine", "personal fact"): "gave these facts priority",
    ("dopamine", "correction"): "gave these facts priority",
    ("dopamine", "remember request"): "gave this priority",
    ("dopamine", "pin"): "gave this priority",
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
# What was done by hand to one memory holds for as long as that is so, however it has been changed since.
BY_HAND: dict[tuple[Signal, str], Callable[[MemoryRecord], bool]] = {
    ("dopamine", "pin"): lambda memory: memory.pinned,
    ("dopamine", "correct"): lambda memory: memory.state != "suppressed",
    ("gaba", "correct"): lambda memory: memory.state == "suppressed",
    ("gaba", "suppress"): lambda memory: memory.state == "suppressed",
}
Omission: TypeAlias = Literal["outdated", "too vague", "policy", "no room"]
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
    is_redoable: bool = True


@dataclass(frozen=True, slots=True)
class Priority:
    """A fact with priority, or a memory that is pinned or was asked to be remembered.

    It is in every block of the configured budget, unless `left_out` says why not.
    """

    id: str
    text: str
    sources: tuple[str, ...]
    left_out: Omission | None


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
        with self.looking() as (knowledge, index):
            index.memories.load(knowledge.clusters.topic_of)
            stored = [firing for firing in stored if firing.memory_id in visible]
            alerts = [
                Firing(recall.id, "norepinephrine", recall.briefing.alert, recall.at, None, (recall.id,))
                for recall in recalls
                if recall.briefing.alert and recall.viewer == self.viewer and recall.was_used
            ]
            switches = index.folds.switches
            logged = [as_logged(firing, is_off(switches, firing.id)) for firing in knowledge.all_firings()]
            for firing in (*stored, *alerts):
                holds, memory = BY_HAND.get((firing.signal, firing.trigger)), index.memories.get(firing.memory_id or "")
                undone = not holds(memory) if holds and memory else is_off(switches, firing.id)
                logged.append(replace(as_logged(firing, undone), is_redoable=holds is not None))
        wanted = (firing for firing in reversed(logged) if signal in (None, firing.signal))
        return sorted(wanted, key=lambda firing: firing.at, reverse=True)

    def undo(self, firing_id: str) -> None:
        """Reverses a firing's effect."""
        self._set(self._firing(firing_id), on=False)

    def redo(self, firing_id: str) -> None:
        """Brings back the effect of a firing that was undone. Fading and forgetting cannot be redone."""
        firing = self._firing(firing_id)
        if not firing.is_redoable:
            raise InvalidInputError("firing_id: this firing cannot be redone; suppress its memories instead")
        self._set(firing, on=True)

    def priority(self) -> list[Priority]:
        """The facts and memories that are meant for every block, and why any is left out."""
        with self.looking() as (knowledge, index):
            writer = BlockWriter(self.engine, index, knowledge.viewer, policy=self.policy)
            given = set(usual_briefing(self.engine, writer).profile)

            def left_out(key: str) -> Omission | None:
                is_allowed = self.policy.profile and writer.allows(Reference(key))
                return None if key in given else "no room" if is_allowed else "policy"

            found = [
                Priority(
                    fact.id, fact.sentence, fact.sources, left_out(fact.id) if is_for_every_block(fact) else "too vague"
                )
                for fact in knowledge.profile()
                if fact.priority
            ]
            for memory in map(index.memories.get, {**index.memories.pinned, **knowledge.priorities.kept}):
                if memory and knowledge.may_recall(memory) and not is_hidden(memory):
                    text = knowledge.priorities.kept.get(memory.id) or memory.content
                    why = "outdated" if knowledge.outdated(memory, memory.content) else left_out(memory.id)
                    found.append(Priority(memory.id, text, (memory.id,), why))
            return found

    def suppressed(self) -> list[MemoryRecord]:
        """The hidden memories. Each names in `replaced_by` what hid it; restoring that brings it back."""
        return self._visible(states=["suppressed"])

    def rules(self, include_inactive: bool = False, everywhere: bool = False) -> list[Rule]:
        """The standing instructions. With `everywhere`, also those that hold only for an agent or in a project."""
        with self.looking() as (knowledge, index):
            found = {rule.id: rule for rule in knowledge.rules.all()}
            for viewer in self._other_viewers(index) if everywhere else ():
                found |= {
                    rule.id: rule for rule in self.engine.knowledge(index, viewer).rules.all() if rule.id not in found
                }
            rules = list(found.values())
            return rules if include_inactive else self._allowed(index, (each for each in rules if each.active), "rule")

    def switch_rule(self, rule_id: str, active: bool) -> Rule:
        """To switch one on switches off those that cannot stand beside it."""
        rule = _by_id(self.rules(include_inactive=True, everywhere=True), rule_id, "rule")
        self._switch(active, {rule.id: rule.sources[0]})
        return _by_id(self.rules(include_inactive=True, everywhere=True), rule_id, "rule")

    def clusters(self) -> list[Cluster]:
        """The groups of turns on one topic, each with its label, its members and whether it is active."""
        with self.looking() as (knowledge, index):
            index.memories.load(knowledge.clusters.topic_of)
            return knowledge.clusters.all()

    def switch_cluster(self, cluster_id: str, active: bool) -> Cluster:
        self._switch(active, {cluster_id: _by_id(self.clusters(), cluster_id, "cluster").members[0]})
        return _by_id(self.clusters(), cluster_id, "cluster")

    def entities(self) -> list[EntityState]:
        """Each entity's activation and sensitivities, the most active first."""
        now = self.engine.clock()
        with self.looking() as (knowledge, _):
            states, found = knowledge.entities, []
            for entity in knowledge.graph.entities():
                levels = round(states.activation(entity.id, now), 4), states.sensitivity(entity.id)
                past = entity.corrections, states.history(entity.id)
                found.append(EntityState(entity.id, entity.name, entity.kind, *levels, *past))
        return sorted(found, key=lambda state: -state.activation)

    def sentinels(self) -> list[SentinelStatus]:
        """Corrected values, with the later turns that mention them."""
        with self.looking() as (knowledge, index):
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
        estimate = interpreter.estimate(ends(text), corrections)
        if interpreter.reader is None or estimate.vector is None:
            return dict(estimate.intents)
        return dict(adapt(interpreter.reader.intents(text), estimate.vector, corrections))

    def correct_intent(self, memory_id: str, intent: str, holds: bool) -> None:
        """Says that a turn did, or did not, have an intent. It is read again, and so are like turns in future."""
        with checked():
            verdict = IntentVerdict(memory_id=memory_id, intent=intent, holds=holds)
        with checked("intent"):
            named = TypeAdapter(Intent).validate_python(intent)
        with self.engine.indexes.open(self.owner) as index:
            turn = editing.find(index, verdict.memory_id, self.agent_id, to_change=True)
            text = index.text_at(index.rows_of[turn.id][0])
        vector = self.engine.interpreter.estimate(text).vector
        if vector is None or not turn.is_first_hand:
            raise InvalidInputError("memory_id: the intent encoder has not read this memory")
        with self.engine.editing(self.owner) as (ledger, index):
            editing.find(index, turn.id, self.agent_id)
            ledger.switches.add(Switch(named.value, verdict.holds, self.engine.clock(), turn.id, pack_vector(vector)))
        understand(self.engine, self.owner, again=[turn.id])

    def _other_viewers(self, index: UserIndex) -> list[Viewer]:
        """Those in whose turns there is a wish, and that this one may look at; the wider first."""
        turns = (index.memories[key] for key, reading in index.readings.notable_items() if reading.wishes)
        viewers = dict.fromkeys(turn.viewer for turn in turns if self.agent_id in (None, turn.agent_id))
        own = (viewer for viewer in viewers if self.viewer.project_id in (None, viewer.project_id))
        return sorted(own, key=lambda viewer: viewer.project_id is not None)

    def _set(self, firing: LoggedFiring, *, on: bool) -> None:
        access, cause = (self.engine, self.owner, self.agent_id, str(firing.memory_id)), (firing.signal, firing.trigger)
        if firing.trigger == "pin":
            editing.pin(*access, on, fires=False)
        elif cause in BY_HAND and on == (firing.signal == "gaba"):
            editing.suppress(*access, fires=False)
        elif cause in BY_HAND or not firing.is_redoable:
            editing.restore(*access)
        if cause not in BY_HAND:
            self._switch(on, {firing.id: firing.memory_id})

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
