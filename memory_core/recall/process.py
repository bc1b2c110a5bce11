"""`process()`: what the model should be told before it answers. It only reads."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from memory_core.arguments import Occasion
from memory_core.dialogue import Dialogue
from memory_core.engine import Engine
from memory_core.language.segments import sentences
from memory_core.language.text import CHARS_PER_TOKEN
from memory_core.language.words import terms
from memory_core.model import Briefing, MemoryRecord, Owner, Recall, Viewer
from memory_core.recall.block import FRAME_COST, MAX_KEPT, TODAY_COST, TURNS_HEADING, BlockWriter, line_cost
from memory_core.recall.briefing import fitted, room_for_documents, stable_briefing, trimmed, wanted_briefing
from memory_core.recall.documents import passages_among, passages_for, rests_on_lost_document
from memory_core.recall.growth import Growth
from memory_core.recall.packing import Lines, Packer
from memory_core.recall.projects import asking_for_projects, rows_open_to
from memory_core.recall.prompt import Prompt
from memory_core.recall.query import LIKELY, Query, ends, has_a_subject, read_query
from memory_core.recall.ranking import DIRECT, Ranking
from memory_core.recall.search import log_entry
from memory_core.results import Context
from memory_core.signals.salience import WIDER, alert_for, widened

USUAL_ROOM = 1000 * CHARS_PER_TOKEN
LOOK_BACK = 6  # messages
DIRECT_ANSWERS = 2  # at most, for one turn of a conversation that is past its cap


class Draft(NamedTuple):
    """A context whose block is ready. What only the log needs is left until the model has been called."""

    context: Context
    whole_entry: Callable[[], Recall]
    prompt: Prompt | None = None


def context_for(engine: Engine, owner: Owner, dialogue: Dialogue, occasion: Occasion) -> Context:
    draft = draft_for(engine, owner, dialogue, occasion)
    return replace(draft.context, recall=draft.whole_entry())


def draft_for(
    engine: Engine,
    owner: Owner,
    dialogue: Dialogue,
    occasion: Occasion,
    prompt: Prompt | None = None,
    *,
    has_documents: bool = True,
) -> Draft:
    """Given the conversation's `prompt` so far, it adds to that what the block has and the prompt lacks."""
    viewer, timezone = occasion.viewer, occasion.timezone or engine.config.timezone
    room = (engine.config.budget if occasion.budget is None else occasion.budget) * CHARS_PER_TOKEN - FRAME_COST
    room -= TODAY_COST
    if prompt is None and dialogue.in_tool_loop and (request := _request_of(dialogue)):
        with engine.store.reading(owner) as ledger:
            logged = ledger.recalls.latest_for(request, viewer, occasion.conversation_id)
        if logged:
            documents = passages_among(engine, owner, logged.shown)
            with engine.indexes.open(owner) as index:
                writer = BlockWriter(engine, index, viewer, timezone, occasion.policy, documents)
                return Draft(writer.context_again(logged, room), lambda: logged)

    with engine.indexes.open(owner) as index:
        speakers, projects, corrections = index.speakers, index.projects, list(index.folds.corrections)
    query = read_query(engine, dialogue.question, speakers, timezone, earlier=dialogue.earlier, corrections=corrections)
    query = asking_for_projects(engine, dialogue.question, query, viewer, projects)
    alert = alert_for(query.intents, _likeness_to_last(engine, dialogue, query))
    config = widened(engine.config.recall, WIDER) if alert else engine.config.recall
    if room > USUAL_ROOM:
        config = widened(config, room / USUAL_ROOM)
    documents = passages_for(engine, owner, query, room_for_documents(room, config)) if has_documents else {}

    with engine.indexes.open(owner) as index:
        writer = BlockWriter(engine, index, viewer, timezone, occasion.policy, documents)
        wanted = wanted_briefing(writer, dialogue, query, room, config, engine.reasoner)
        allowed = rows_open_to(index, viewer, query)
        ranking = Ranking(engine, index, writer.knowledge, query, allowed, config, occasion.conversation_id)
        briefing = fitted(writer, wanted, alert, ranking, room, config)
        left = room - writer.briefing_cost(briefing)
        packer = Packer(ranking, writer, left - line_cost(TURNS_HEADING))
        is_known = _already_known(engine, writer, dialogue, wanted)
        turns = packer.pack(lambda memory: is_known(memory) or rests_on_lost_document(engine, owner, index, memory))
        shown = tuple([line for line, _ in turns.values()])
        recall = log_entry(engine, query, occasion, shown, trimmed(writer, briefing, shown, dialogue))
        if prompt is None:
            context = writer.context(recall, turns.values()) if left >= 0 else Context("", recall)
        else:
            prompt, recall = _grown(engine, owner, prompt, writer, room, recall, _direct(ranking, turns))
            context = Context("", recall)

    def whole_entry() -> Recall:
        ranking.explain(dict(zip(turns, shown, strict=True)))
        in_view = {line.keys for line in (prompt.lines if prompt else documents)} if documents else set()
        cited = (passage for line, passage in documents.items() if line.keys in in_view)
        return replace(recall, request=_request_of(dialogue), shown=(*recall.shown, *cited))

    return Draft(context, whole_entry, prompt)


def prepare(engine: Engine, owner: Owner, viewer: Viewer) -> None:
    """Words the rules and the profile, and stores them for any request whose recall comes too late."""
    with engine.indexes.open(owner) as index:
        writer = BlockWriter(engine, index, viewer)
        lines = tuple(writer.stable(usual_briefing(engine, writer)).lines)
        stamp, last_day = (index.user_id, index.version), writer.knowledge.holds_until
    engine.store.keep_briefing(owner, viewer, lines, last_day, stamp)


def usual_briefing(engine: Engine, writer: BlockWriter) -> Briefing:
    """The rules and the profile that a request gets with the configured budget."""
    room = engine.config.budget * CHARS_PER_TOKEN - FRAME_COST - TODAY_COST
    return stable_briefing(writer, room, engine.config.recall)


def _grown(
    engine: Engine, owner: Owner, prompt: Prompt, writer: BlockWriter, room: int, recall: Recall, direct: list[int]
) -> tuple[Prompt, Recall]:
    if prompt.blocks and prompt.version < writer.index.version:  # a request to forget may just have been learned
        with engine.store.reading(owner) as ledger:
            prompt = prompt.checked(ledger)
    cap = round((room + FRAME_COST) * engine.config.budgets_per_conversation)
    prompt, recall = Growth(replace(prompt, version=writer.index.version), writer, room, cap).grown(recall, direct)
    if prompt.retried and prompt.retried.gist == prompt.gist:
        with engine.store.reading(owner) as ledger:
            prompt = prompt.as_tried_before(prompt.retried, ledger)
    return prompt, recall


def _direct(ranking: Ranking, turns: Lines) -> list[int]:
    """Which of the best lines, if any, answer the request directly."""
    return [line for line, place in enumerate(turns) if ranking.chances[place] >= DIRECT][:DIRECT_ANSWERS]


def _request_of(dialogue: Dialogue) -> str | None:
    return dialogue.fingerprint(dialogue.asked[-1]) if dialogue.asked else None


def _likeness_to_last(engine: Engine, dialogue: Dialogue, query: Query) -> float | None:
    """To the user's last message that had a subject, from 0 for unrelated to 1. None where it is plain enough."""
    said = [ends(message.content) for message in dialogue.earlier[-LOOK_BACK:] if message.role == "user"]
    if query.goes_on or query.vector is None:
        return None
    if any(query.terms.get(term, 0) > LIKELY for text in said[-2:] for term in terms(text)):
        return None
    if (vectors := engine.encoder.encode(list(islice(filter(has_a_subject, reversed(said)), 1)))) is None:
        return None
    return float(engine.encoder.baselines.near(query.vector, query.script).likeness_of(vectors @ query.vector).max())


def _already_known(
    engine: Engine, writer: BlockWriter, dialogue: Dialogue, briefing: Briefing
) -> Callable[[MemoryRecord], bool]:
    """What the request or the briefing holds, a reply that a regenerate has turned down, and what is not asked."""
    retries_since = engine.clock() - timedelta(minutes=engine.config.retry_minutes)
    briefed = {*briefing.profile, *(source for rule in briefing.rules for source in writer.item(rule)[1])}
    quoted, is_beside = writer.stable(briefing).quoted, writer.knowledge.graph.beside_the_point(dialogue.question)

    def is_known(memory: MemoryRecord) -> bool:
        if memory.role == "assistant" and memory.created_at >= retries_since:
            answered = writer.index.memories.get(memory.follows or "")
            if answered and answered.content.strip() == dialogue.question:
                return True
        if memory.role == "summary" and dialogue.edited_away:
            cited = filter(None, map(writer.index.memories.get, memory.sources))
            return any(source.content in dialogue.edited_away for source in cited)
        is_briefed = memory.id in briefed and len(sentences(memory.content[: MAX_KEPT + 1])) == 1
        turn = (memory.role == "assistant" and writer.index.memories.get(memory.follows or "")) or memory
        return is_briefed or memory.id in quoted or dialogue.holds(memory.content) or is_beside(turn.id, turn.content)

    return is_known
