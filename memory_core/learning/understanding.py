"""Reads stored turns for their intents, claims, wishes and topic. Whatever is unread is read next time."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from memory_core.baton import BATON
from memory_core.engine import Engine
from memory_core.graph import Claim, ContextTurn, Statement, role_play_after
from memory_core.index import UserIndex
from memory_core.intent import Intent, Reach, Wish, forget_target, read_wishes, remember_target, takes_back
from memory_core.interpreter import Heard
from memory_core.language.encoder import searchable
from memory_core.language.text import one_line
from memory_core.learning.forgetting import forget_on_request, revise
from memory_core.learning.latecomers import catch_up_on_forgetting, requests_after
from memory_core.model import MemoryRecord, Owner
from memory_core.recall.block import MAX_KEPT
from memory_core.signals.acetylcholine import GOES_ON, MAX_MEMBERS, SAME_TOPIC
from memory_core.signals.reactions import objects, refuses
from memory_core.signals.reading import Reading
from memory_core.store import Ledger
from memory_core.store.table import in_chunks

log = logging.getLogger(__name__)

BATCH = 50
CONTEXT_TURNS = 6
NOTABLE = 0.3  # less likely intents are not stored
CERTAIN = 0.97


def understand(engine: Engine, owner: Owner, again: Iterable[str] = ()) -> int:
    """Reads what is unread, what was read without a parser that is now there, and `again`. Returns how many."""
    with engine.indexes.open(owner) as index:
        knowing, one_reader = index.knowing, index.reading
        if not (knowing.unread or again or (knowing.unparsed and engine.interpreter.can_parse)):
            return 0
    with one_reader:
        with engine.indexes.open(owner) as index:
            due = {*index.knowing.unread, *again, *(index.knowing.unparsed if engine.interpreter.can_parse else ())}
            in_order = sorted((key for key in due if _is_first_hand(index, key)), key=index.order_of)
            overtaking, idle = requests_after(index, in_order[0]) if in_order else ([], [])
            in_order = sorted({*in_order, *idle}, key=index.order_of) if idle else in_order
        for ids in in_chunks(in_order, BATCH):
            _read_batch(engine, owner, ids)
        _read_replies(engine, owner, due)
        catch_up_on_forgetting(engine, owner, overtaking, in_order)
    return len(in_order)


def rebuild(engine: Engine, owner: Owner) -> int:
    """Derives every reading afresh. What the user has edited, hidden or switched stays so."""
    with engine.indexes.open(owner) as index:
        everything = [*index.knowing.readings, *index.knowing.reply_readings]
    return understand(engine, owner, everything)


def unlearn(ledger: Ledger, index: UserIndex, gone: set[str]) -> None:
    """Takes the words of these memories out of all readings: a pronoun's claim has its name from an earlier turn."""
    for key, reading in index.knowing.readings.items():
        left = tuple(claim for claim in reading.claims if gone.isdisjoint(claim.premises))
        if key in gone:
            ledger.readings.put({key: Reading().as_stored()}, is_parsed=False)
        elif len(left) < len(reading.claims):
            revise(ledger, index, key, claims=left)


def _is_first_hand(index: UserIndex, key: str) -> bool:
    return key in index.memories and index.memories[key].is_first_hand


def _read_replies(engine: Engine, owner: Owner, due: set[str]) -> None:
    """A reply is read for whether it refuses a demand. It falls due once that is read, so this comes after."""
    with engine.indexes.open(owner) as index:
        memories = filter(None, map(index.memories.get, due | index.knowing.unread))
        exchanges = [
            (reply, index.memories.get(reply.follows or "")) for reply in memories if reply.role == "assistant"
        ]
    verdicts = {reply.id: demand is not None and refuses(reply.content, demand.content) for reply, demand in exchanges}
    if verdicts:
        with engine.editing(owner, synced=False) as (ledger, index):
            read = {key: Reading(refuses=verdicts[key]).as_stored() for key in verdicts.keys() & index.memories.keys()}
            ledger.readings.put(read, is_parsed=True)


def _read_batch(engine: Engine, owner: Owner, ids: Sequence[str]) -> None:
    with engine.indexes.open(owner) as index:
        turns = [index.memories[key] for key in ids if key in index.memories]
        statements = _statements(index, turns)
        # The text that was embedded a moment ago, whose token vectors are still at hand.
        texts = [searchable(turn, 0, index.rows[index.rows_of[turn.id][0]].stop, index.speakers) for turn in turns]
        corrections = list(index.knowing.corrections)
        before = {turn.id: index.memories.get(turn.follows or "") for turn in turns}
    topics = _topics(engine, owner, turns)
    heard = engine.interpreter.hear(texts, corrections)
    with BATON.set_aside():
        claimed = claims_of(engine, statements)
    readings = {
        turn.id: reading_of(turn, statement, sense, claims, topics.get(turn.id))
        for turn, statement, sense, claims in zip(turns, statements, heard, claimed, strict=True)
    }
    for turn in turns:
        reply, reading = before[turn.id], readings[turn.id]
        if reply and reply.role == "assistant" and objects(turn.content, reading, reply.content):
            readings[turn.id] = reading.model_copy(update={"objects": True})
    # A request to forget is judged by the graph as it then stands, so it is stored alone, after all before it.
    for _, run in groupby(turns, key=lambda turn: readings[turn.id].forgets and turn.id):
        _store(engine, owner, list(run), readings)


def _store(engine: Engine, owner: Owner, turns: Sequence[MemoryRecord], readings: dict[str, Reading]) -> None:
    with engine.editing(owner, synced=False) as (ledger, index):
        final = {}
        for turn in turns:
            if turn.id not in index.memories or index.memories[turn.id].content != turn.content:
                continue  # deleted or edited while it was being read
            reading, earlier = readings[turn.id], index.knowing.readings.get(turn.id)
            claims = tuple(claim for claim in reading.claims if index.memories.keys() >= set(claim.premises))
            reading = reading.model_copy(update={"claims": claims, "spares": earlier.spares if earlier else ()})
            # It acts once: to read a turn again must not undo the user's `restore`.
            if reading.forgets and not (earlier and earlier.forgets):
                reading = forget_on_request(engine, owner, ledger, index, turn, reading)
            elif not reading.forgets and (reply := index.memories.get(turn.follows or "")) and _hides(turn, reply):
                ledger.memories.update([reply.id], state="active", replaced_by=None)
                reading = reading.model_copy(update={"objects": True})
            final[turn.id] = reading.as_stored()
        ledger.readings.put(final, engine.interpreter.can_parse)


def _hides(objection: MemoryRecord, reply: MemoryRecord) -> bool:
    """An export of release 0.1.0 has a reply that was objected to hidden behind the objection."""
    is_behind = (reply.role, reply.state, reply.replaced_by) == ("assistant", "suppressed", objection.id)
    return is_behind and objection.replaced_by != objection.id


def claims_of(engine: Engine, statements: Sequence[Statement]) -> list[list[Claim]]:
    """A turn that the extractor trips over must not keep all later ones from being read."""
    try:
        return engine.interpreter.claims(statements)
    except Exception:
        if len(statements) > 1:
            return [claims_of(engine, [statement])[0] for statement in statements]
        log.exception("no facts could be read from memory %s", statements[0].id)
        return [[]]


def _statements(index: UserIndex, turns: Sequence[MemoryRecord]) -> list[Statement]:
    made: dict[str, Statement] = {}
    for turn in turns:
        context = [earlier for earlier in index.before(turn, CONTEXT_TURNS) if earlier.state != "suppressed"]
        last = next((e.id for e in reversed(context) if (e.role, e.speaker) == (turn.role, turn.speaker)), "")
        if last in made:
            was_playing = _plays_after(made[last].text, made[last].in_role_play)
        else:
            was_playing = last in index.knowing.readings and index.knowing.readings[last].in_role_play
        before = tuple(ContextTurn(earlier.id, earlier.role, earlier.content, earlier.speaker) for earlier in context)
        made[turn.id] = Statement(turn.id, turn.content, "user", turn.speaker, before, was_playing)
    return list(made.values())


def _plays_after(text: str, was_playing: bool) -> bool:
    """ "Pretend I never said that" begins no game."""
    return role_play_after(text, was_playing) and (was_playing or forget_target(text) is None)


def reading_of(
    turn: MemoryRecord, statement: Statement, heard: Heard, claims: list[Claim], topic: str | None
) -> Reading:
    intents = {intent: round(value, 2) for intent, value in heard.intents.items() if value >= NOTABLE}
    in_role_play = heard.verdicts.get(Intent.ROLE_PLAY, _plays_after(turn.content, statement.in_role_play))
    reading = Reading(intents=intents, in_role_play=in_role_play, topic=topic)
    if heard.verdicts.get(Intent.ROLE_PLAY) or heard.verdicts.get(Intent.PERSONAL) is False:
        claims = []
    if turn.source == "correction" or heard.verdicts.get(
        Intent.CORRECTION, intents.get(Intent.CORRECTION, 0) >= CERTAIN
    ):
        changed = reading.shows(Intent.CONTRADICTION)  # then what it replaces was true until now
        claims = [replace(claim, correction=True, change=claim.change or changed) for claim in claims]
    fields: dict[str, object] = {"claims": tuple(claims)}
    # Only the user, speaking as themselves, gives the assistant orders.
    if turn.role == "user" and turn.speaker is None and not in_role_play:
        fields |= _requests(turn, statement, heard)
    return reading.model_copy(update=fields)


def _requests(turn: MemoryRecord, statement: Statement, heard: Heard) -> dict[str, object]:
    wishes = read_wishes(turn.content, heard.intents, heard.vector)
    if (is_standing := heard.verdicts.get(Intent.STANDING_INSTRUCTION)) is not None:
        wishes = [replace(wish, standing=is_standing) for wish in wishes]
        wishes = wishes or [Wish.stating(one_line(turn.content)[:MAX_KEPT], standing=True)] * is_standing
    if heard.verdicts.get(Intent.STYLE_WISH) is False:
        wishes = [wish for wish in wishes if wish.standing or wish.withdraws]
    last = {earlier.role: earlier for earlier in statement.context}
    previous = last["user"].id if "user" in last else None
    reply = last["assistant"].text if "assistant" in last else ""
    if previous and not any(wish.withdraws for wish in wishes) and takes_back(turn.content, last["user"].text, reply):
        wishes = [Wish.undoing(previous), *wishes]
    fields: dict[str, object] = {"wishes": tuple(wishes)}
    if heard.verdicts.get(Intent.FORGET_REQUEST, True) and forget_target(turn.content):
        return fields | {"forgets": True}
    keep = remember_target(turn.content) if heard.verdicts.get(Intent.REMEMBER_REQUEST, True) else None
    if heard.verdicts.get(Intent.REMEMBER_REQUEST) and keep is None:
        fields["keeps_turn"] = turn.id
    elif keep and keep.reach is Reach.PREVIOUS_TURN:
        fields["keeps_turn"] = previous
    elif keep and not any(wish.standing for wish in wishes):
        fields["keeps"] = keep.phrase[:MAX_KEPT]
    return fields


def _topics(engine: Engine, owner: Owner, turns: Sequence[MemoryRecord]) -> dict[str, str]:
    """Each turn joins the topic of the likest earlier one, or begins its own."""
    topics: dict[str, str] = {}
    for turn in turns:
        with engine.indexes.open(owner) as index:  # a turn at a time, so that requests get in between
            if turn.id in index.memories and index.rows[index.rows_of[turn.id][0]].says_something:
                topics[turn.id] = _topic(index, turn, topics)
    return topics


def _topic(index: UserIndex, turn: MemoryRecord, batch: dict[str, str]) -> str:
    readings = index.knowing.readings
    if turn.id in readings:
        return readings[turn.id].topic or turn.id
    vector = index.vectors.vector(index.rows_of[turn.id][0])
    just_before = np.array([index.rows_of[e.id][0] for e in index.before(turn, 2) if e.role == turn.role], np.intp)
    goes_on = zip(
        (index.vectors.cosines(vector, just_before) + SAME_TOPIC - GOES_ON).tolist(), just_before.tolist(), strict=True
    )
    for cosine, row in sorted([*index.nearest(turn, SAME_TOPIC, MAX_MEMBERS), *goes_on], reverse=True):
        key = index.rows[row].memory_id
        topic = batch.get(key) or (readings[key].topic if key in readings else None)
        if (
            cosine >= SAME_TOPIC
            and topic
            and index.knowing.topic_sizes[topic] + list(batch.values()).count(topic) < MAX_MEMBERS
        ):
            return topic
    return turn.id
