"""`process()`: what the model should be told before it answers. It only reads."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from memory_core.arguments import Occasion
from memory_core.config import RecallConfig
from memory_core.dialogue import Dialogue
from memory_core.engine import Engine
from memory_core.graph.reasoning.reasoner import Reasoner
from memory_core.intent import Correction
from memory_core.language.embedding import unit_length
from memory_core.language.text import CHARS_PER_TOKEN, sentences
from memory_core.model import Alert, Briefing, Context, MemoryRecord, Owner, Shown
from memory_core.recall.block import FRAME_COST, MAX_KEPT, TURNS_HEADING, BlockWriter, line_cost
from memory_core.recall.briefing import facts_for, profile_for, rules_for
from memory_core.recall.candidates import Candidates
from memory_core.recall.packing import pack
from memory_core.recall.query import Query, ends, read_query
from memory_core.recall.ranking import Ranking
from memory_core.recall.search import log_entry
from memory_core.signals.norepinephrine import alert_for, widened

ROOM_PER_SURE_LINE = 400


def context_for(engine: Engine, owner: Owner, dialogue: Dialogue, occasion: Occasion) -> Context:
    agent_id, timezone = occasion.agent_id, occasion.timezone or engine.config.timezone
    room = (engine.config.budget if occasion.budget is None else occasion.budget) * CHARS_PER_TOKEN - FRAME_COST
    request = dialogue.fingerprint(dialogue.asked[-1]) if dialogue.asked else None
    if request and dialogue.in_tool_loop:
        with engine.store.reading(owner) as ledger:
            logged = ledger.recalls.latest_for(request, agent_id, occasion.conversation_id)
        if logged:
            with engine.indexes.open(owner) as index:
                return BlockWriter(index, engine.knowledge(index, agent_id), agent_id, timezone).context(logged, room)

    with engine.indexes.open(owner) as index:
        speakers, corrections = index.speakers, list(index.knowing.corrections)
    earlier = [message.content for message in dialogue.earlier[-2:]]
    query = read_query(
        dialogue.question,
        encoder=engine.encoder,
        speakers=speakers,
        now=engine.clock(),
        timezone=timezone,
        earlier=earlier,
    )
    alert = _alert(engine, dialogue, query, corrections)
    config = widened(engine.config.recall) if alert else engine.config.recall

    with engine.indexes.open(owner) as index:
        writer = BlockWriter(index, engine.knowledge(index, agent_id), agent_id, timezone)
        found = Candidates(index, writer.knowledge, query, index.visible(agent_id, "merged"), config)
        ranking = Ranking(found, occasion.conversation_id, engine.reranker)
        briefing = _briefing(writer, dialogue, ranking, agent_id, room, config, alert, engine.reasoner)
        left = room - writer.briefing_cost(briefing) - line_cost(TURNS_HEADING)
        shown = pack(ranking, writer, left, _already_known(engine, writer, dialogue, briefing))
        recall = log_entry(engine, query, occasion, shown)
        return writer.context(
            replace(recall, request=request, briefing=_trimmed(writer, briefing, shown, dialogue)), room
        )


def _alert(engine: Engine, dialogue: Dialogue, query: Query, corrections: list[Correction]) -> Alert | None:
    if not dialogue.question:
        return None
    previous = [message.content for message in dialogue.earlier if message.role == "user"][-1:]
    texts = [query.embedded, *(() if query.is_follow_up else map(ends, previous))]
    now, *before = engine.interpreter.hear(texts, corrections)
    vectors = [heard.vector for heard in (now, *before) if heard.vector is not None]
    return alert_for(now.intents, float(unit_length(vectors).prod(axis=0).sum()) if len(vectors) == 2 else None)


def _briefing(
    writer: BlockWriter,
    dialogue: Dialogue,
    ranking: Ranking,
    agent_id: str | None,
    room: int,
    config: RecallConfig,
    alert: Alert | None,
    reasoner: Reasoner | None,
) -> Briefing:
    # The stable parts are sized by the budget alone, so that they change only when their content does.
    briefing = Briefing(
        rules=rules_for(writer, room, config), profile=profile_for(writer, agent_id, room, config), alert=alert
    )
    if dialogue.edited_away:
        briefing = replace(
            briefing,
            rules=_unedited(writer, dialogue, briefing.rules),
            profile=_unedited(writer, dialogue, briefing.profile),
        )
    last_reply = "".join(ends(message.content) for message in dialogue.earlier[-1:] if message.role == "assistant")
    # No room is kept for a fact whose own turn is all but sure to be shown.
    sure = (writer.index.rows[row].memory_id for row in ranking.rows[: room // ROOM_PER_SURE_LINE])
    told = {fact.id for key in sure for fact in writer.knowledge.graph.facts_of(key) if fact.state == "current"}
    facts = facts_for(writer, ranking.query, last_reply, told | set(briefing.profile), room, config, reasoner)
    for fuller in (replace(briefing, facts=tuple(facts), cautions=True), replace(briefing, facts=tuple(facts))):
        if writer.briefing_cost(fuller) <= room:
            return fuller
    return briefing


def _unedited(writer: BlockWriter, dialogue: Dialogue, references: tuple[str, ...]) -> tuple[str, ...]:
    """The edit is not yet learned, but its own request must not be told what it has just taken back."""
    texts = ({writer.index.memories[source].content for source in writer.item(key)[1]} for key in references)
    return tuple(key for key, own in zip(references, texts, strict=True) if not own <= dialogue.edited_away)


def _trimmed(writer: BlockWriter, briefing: Briefing, shown: tuple[Shown, ...], dialogue: Dialogue) -> Briefing:
    """Drops the facts whose own turn the model has anyway, and a caution that has nothing to caution about."""
    whole = {line.id for line in shown if line.stop - line.start == len(writer.index.memories[line.id].content)}

    def is_told(reference: str) -> bool:
        fact = writer.knowledge.graph.stated(reference)
        turns = () if fact is None or fact.confirmed else fact.sources
        return any(turn in whole or dialogue.holds(writer.index.memories[turn].content) for turn in turns)

    facts = tuple(reference for reference in briefing.facts if not is_told(reference))
    references = (*briefing.rules, *briefing.profile, *facts)
    return replace(
        briefing,
        facts=facts,
        cautions=briefing.cautions and (briefing.alert == "frustration" or bool(facts or shown)),
        sources=tuple(dict.fromkeys(source for reference in references for source in writer.item(reference)[1][-3:])),
    )


def _already_known(
    engine: Engine, writer: BlockWriter, dialogue: Dialogue, briefing: Briefing
) -> Callable[[MemoryRecord], bool]:
    """What the request or the briefing holds, and the reply that a regenerate has just turned down."""
    retries_since = engine.clock() - timedelta(minutes=engine.config.retry_minutes)
    briefed = {*briefing.profile, *(source for rule in briefing.rules for source in writer.item(rule)[1])}

    def is_known(memory: MemoryRecord) -> bool:
        if memory.role == "assistant" and memory.created_at >= retries_since:
            answered = writer.index.memories.get(memory.follows or "")
            if answered and answered.content.strip() == dialogue.question:
                return True
        return (memory.id in briefed and len(sentences(memory.content[: MAX_KEPT + 1])) == 1) or dialogue.holds(
            memory.content
        )

    return is_known
