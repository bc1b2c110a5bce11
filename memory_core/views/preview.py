"""What a turn taught, and what a request would be given and would teach if it were made. It only reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from memory_core.arguments import Occasion
from memory_core.dialogue import Dialogue
from memory_core.errors import InvalidInputError
from memory_core.graph import ContextTurn, Fact, Statement
from memory_core.index.records import overlaid
from memory_core.intent import Intent
from memory_core.language.dates import local_day
from memory_core.learning import editing
from memory_core.learning.forgetting import matter_of, rests_after
from memory_core.learning.hiding import hide
from memory_core.learning.rewriting import side_effects
from memory_core.learning.understanding import CONTEXT_TURNS, fitted
from memory_core.model import Alert, MemoryRecord, Message, new_id
from memory_core.reading.record import Reading
from memory_core.reading.screening import Screen
from memory_core.recall.process import context_for
from memory_core.recall.query import ends
from memory_core.results import SideEffect
from memory_core.signals.knowledge import Knowledge
from memory_core.view import View
from memory_core.views.browsing import RecalledLine, RecallsView
from memory_core.views.signals import LoggedFiring, SignalsView, as_logged

LOOK_BACK = 20  # messages, for one that set up a game


@dataclass(frozen=True, slots=True)
class ReadWish:
    """A wish about how to be answered. A `standing` one is a rule at once; any other must come up again."""

    text: str
    standing: bool
    withdraws: bool


@dataclass(frozen=True, slots=True)
class Lesson:
    """What one turn states and retires, what it asks of the memory, and the signals that it sets off."""

    facts: list[Fact]
    retired: list[Fact]
    wishes: list[ReadWish]
    keeps: str
    forgets: bool
    intents: dict[Intent, float]
    signals: list[LoggedFiring]


@dataclass(frozen=True, slots=True)
class Preview:
    """`stored_as` is the last user message as it would be stored, without its secrets and what the policy excludes.

    If it asks to forget something, `hides` says which stored messages that would reach.
    """

    block: str
    lines: list[RecalledLine]
    alert: Alert | None
    stored_as: str
    lesson: Lesson
    hides: list[SideEffect]


class PreviewView(View):
    def of(self, messages: Sequence[Message], occasion: Occasion) -> Preview:
        dialogue = Dialogue(messages)
        if not dialogue.question:
            raise InvalidInputError("messages: there must be a user message that says something")
        context = context_for(self.engine, self.owner, dialogue, occasion)
        lines = RecallsView(self.engine, self.owner, self.viewer).explain(context.recall)
        turn, reading = self._read(dialogue, occasion.timezone or self.engine.config.timezone)
        knowledge = self._knowledge_with(turn, reading)
        signals = (as_logged(firing, undone=False) for firing in knowledge.firings)
        lesson = _lesson(turn.id, reading, knowledge, signals)
        hides = self._hidden_by(turn, reading, dialogue, occasion) if reading.forgets else []
        return Preview(context.block, lines, context.recall.briefing.alert, turn.content, lesson, hides)

    def lesson_of(self, memory_id: str) -> Lesson:
        """What was learned from a stored turn or note."""
        signals = SignalsView(self.engine, self.owner, self.viewer).log()
        with self.engine.indexes.open(self.owner) as index:
            turn = editing.find(index, memory_id, self.agent_id)
            knowledge = self.engine.knowledge(index, turn.viewer._replace(agent_id=self.agent_id or turn.agent_id))
            return _lesson(turn.id, index.readings.get(turn.id, Reading()), knowledge, signals)

    def _hidden_by(
        self, request: MemoryRecord, reading: Reading, dialogue: Dialogue, occasion: Occasion
    ) -> list[SideEffect]:
        engine, anchors = self.engine, dialogue.anchors(dialogue.asked[-1])[:1]
        with engine.editing(self.owner, dry_run=True) as (ledger, index):
            known = ledger.memories.with_fingerprints(anchors, self.agent_id, occasion.conversation_id)
            named = ledger.memories.last_in(occasion.conversation_id) if occasion.conversation_id else None
            if before := known[anchors[0]][-1] if known else named:
                request = replace(request, follows=before.id, conversation_id=before.conversation_id)
            matter = matter_of(engine, index, request, reading.targets)
            rests = rests_after(index, matter, matter.turns, matter.spared(index, matter.turns))
            hide(ledger, index, rests, request.id)
            return side_effects(ledger, index, (), self.agent_id)

    def _read(self, dialogue: Dialogue, timezone: str) -> tuple[MemoryRecord, Reading]:
        """Reads the last user message as the worker would, with the request's own history for context."""
        *before, last = (at for at in dialogue.spoken if at <= dialogue.asked[-1])
        earlier, asked = {at: dialogue.messages[at] for at in before}, dialogue.messages[last]
        screen, now = Screen(self.policy), self.engine.clock()
        screen.follow((dialogue.redacted(at), earlier[at].role) for at in before[-LOOK_BACK:] if self.policy.cuts_words)
        text = screen.message(dialogue.redacted(last))
        turn = MemoryRecord(
            content=text,
            role="user",
            kind="turn",
            created_at=now,
            stored_at=now,
            speaker=asked.name,
            **self.viewer._asdict(),
        )
        if (reader := self.engine.interpreter.reader) is None:
            return turn, Reading()
        history = [
            ContextTurn(new_id(), earlier[at].role, dialogue.redacted(at), earlier[at].name)
            for at in before[-LOOK_BACK:]
        ]
        history.append(ContextTurn(turn.id, "user", text, asked.name))
        is_playing, today = self.engine.interpreter.sets_a_scene(dialogue.set_up), local_day(now, timezone)
        leading = ((said, tuple(history[:at][-CONTEXT_TURNS:])) for at, said in enumerate(history))
        statements = [
            Statement(said.id, said.text, "user", said.speaker, context, is_playing, said_on=today)
            for said, context in leading
            if said.role == "user"
        ]
        with self.engine.indexes.open(self.owner) as index:
            corrections = list(index.folds.corrections)
        return turn, fitted(self.engine, turn, reader.read(statements)[-1], ends(text), corrections)

    def _knowledge_with(self, turn: MemoryRecord, reading: Reading) -> Knowledge:
        """A fold of its own, since the user's real one must never see this turn."""
        # The turns of the request's history are not stored under these ids, and a claim without its premises is void.
        added = dict.fromkeys((turn.id, *(key for claim in reading.claims for key in claim.premises)), turn)
        with self.engine.indexes.open(self.owner) as index:
            memories, readings = overlaid(index.memories, added), overlaid(index.readings, {turn.id: reading})
            today = local_day(turn.created_at, self.engine.config.timezone)
            knowledge = index.folds.blank(self.viewer, memories, readings, self.engine.interpreter.minilm, today)
            if reading.order_matters:  # only a fact or a wish has anything to do with earlier ones
                index.folds.fold(knowledge, index.folds.steps(self.viewer), recent=0)
            knowledge.take(turn, is_recent=False)
        return knowledge


def _lesson(turn_id: str, reading: Reading, knowledge: Knowledge, signals: Iterable[LoggedFiring]) -> Lesson:
    return Lesson(
        facts=knowledge.graph.facts_of(turn_id),
        retired=knowledge.graph.displaced_by(turn_id),
        wishes=[ReadWish(wish.text, wish.standing, withdraws=wish.withdraws is not None) for wish in reading.wishes],
        keeps=reading.keeps,
        forgets=reading.forgets,
        intents=dict(reading.intents),
        signals=[firing for firing in signals if firing.memory_id == turn_id],
    )
