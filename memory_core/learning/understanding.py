"""Reads stored turns for their intents, claims, wishes and topic. Whatever is unread is read next time.

A new reading of a turn takes over from the old one all that the user has decided about it.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np

from memory_core.engine import Engine
from memory_core.graph.records import claimed_fact_id
from memory_core.index import UserIndex
from memory_core.intent import Correction, Intent, adapt
from memory_core.language.baseline import Baselines
from memory_core.language.dates import local_day
from memory_core.language.encoder import searchable
from memory_core.language.text import one_line
from memory_core.learning.boilerplate import typed_texts
from memory_core.learning.forgetting import forget_on_request, revise
from memory_core.learning.hiding import unhide
from memory_core.learning.latecomers import catch_up_on_forgetting, stored_with
from memory_core.learning.portability import with_conventions, with_portability
from memory_core.model import GIVEN_READING, ROLE_PLAY, MemoryRecord, Owner, Switch
from memory_core.reading.marks import MAX_WORDS
from memory_core.reading.reader import NOTABLE, Reader
from memory_core.reading.record import FIRM, PARTLY_READ, VERSION, ContextTurn, Reading, Statement, Wish
from memory_core.signals.clusters import GOES_ON, MAX_MEMBERS, SAME_TOPIC
from memory_core.signals.suppression import claim_id, claims_like, is_misread, wish_like
from memory_core.store import Ledger
from memory_core.store.table import in_chunks

log = logging.getLogger(__name__)

BATCH = 50
CONTEXT_TURNS = 6


def understand(engine: Engine, owner: Owner, again: Iterable[str] = ()) -> int:
    """Reads what is unread, and `again`. Returns how many."""
    with engine.indexes.open(owner) as index:
        is_due, one_at_a_time = bool(index.readings.unread or again), index.reading
    if not is_due or (reader := engine.interpreter.reader) is None:
        return 0
    with one_at_a_time:
        with engine.indexes.open(owner) as index:
            due = {*index.readings.unread, *again}
            in_order = sorted((key for key in due if _is_first_hand(index, key)), key=index.order_of)
            # A request that is only read again, or comes in an export, has had its effect on the turns beside it.
            spent = {key for key in in_order if index.readings.get(key, Reading()).forgets}
        for ids in in_chunks(in_order, BATCH):
            _read_batch(engine, reader, owner, ids)
        _read_replies(engine, reader, owner, due)
        with engine.indexes.open(owner) as index:
            batch = stored_with(index, in_order)
        catch_up_on_forgetting(engine, owner, batch, spent)
    return len(in_order)


def _is_first_hand(index: UserIndex, key: str) -> bool:
    return key in index.memories and index.memories[key].is_first_hand


def _read_replies(engine: Engine, reader: Reader, owner: Owner, due: set[str]) -> None:
    """A reply is read for whether it refuses a demand. It falls due once that is read, so this comes after."""
    with engine.indexes.open(owner) as index:
        memories = filter(None, map(index.memories.get, due | index.readings.unread))
        exchanges = [
            (reply, index.memories.get(reply.follows or "")) for reply in memories if reply.role == "assistant"
        ]
    verdicts = {reply.id: bool(demand and reader.refuses(reply.content, demand.content)) for reply, demand in exchanges}
    if verdicts:
        with engine.editing(owner, synced=False) as (ledger, index):
            read = {key: Reading(refuses=verdicts[key]).as_stored() for key in verdicts.keys() & index.memories.keys()}
            ledger.readings.put(read, VERSION)


def _read_batch(engine: Engine, reader: Reader, owner: Owner, ids: Sequence[str]) -> None:
    typed = typed_texts(engine, reader, owner, ids)
    with engine.indexes.open(owner) as index:
        turns = index.memories.get_many(sorted(index.memories.keys() & {*ids, *typed}, key=index.order_of))
        as_typed = [replace(turn, content=typed[turn.id]) if turn.id in typed else turn for turn in turns]
        statements = [_statement(index, turn) for turn in as_typed]
        texts = [searchable(turn, *index.span_at(index.rows_of[turn.id][0]), index.speakers) for turn in turns]
        corrections = list(index.folds.corrections)
    topics = _topics(engine, owner, turns)
    readings = {}
    for turn, text, reading in zip(as_typed, texts, _read(reader, statements), strict=True):
        pasted = {"quotes_others": True, "is_portable": False} if turn.id in typed else {}
        own = fitted(engine, turn, reading, text, corrections if turn.content.strip() else ())
        readings[turn.id] = own.model_copy(update={"topic": topics.get(turn.id)} | pasted)
    # A request to forget is judged by the graph as it then stands, so it is stored alone, after all before it.
    for _, run in groupby(
        turns, key=lambda turn: (readings[turn.id].forgets or turn.replaced_by == turn.id) and turn.id
    ):
        _store(engine, owner, list(run), readings)


def _store(engine: Engine, owner: Owner, turns: Sequence[MemoryRecord], readings: dict[str, Reading]) -> None:
    with engine.editing(owner, synced=False) as (ledger, index):
        final: dict[str, Reading] = {}
        for turn in turns:
            if turn.id not in index.memories or index.memories[turn.id].content != turn.content:
                continue  # deleted or edited while it was being read
            reading, earlier = readings[turn.id], index.readings.get(turn.id)
            claims = tuple(claim for claim in reading.claims if index.memories.keys() >= set(claim.premises))
            reading = reading.model_copy(update={"claims": claims})
            if earlier:
                reading = carried_over(ledger, index, turn.id, reading, final)
            # It acts once: to read a turn again must not undo the user's `restore`.
            if reading.forgets and not (earlier and earlier.forgets):
                reading = forget_on_request(engine, ledger, index, turn, reading)
            final[turn.id] = reading
        for key in final.keys() - {turn.id for turn in turns}:  # a request, not yet read, whose spares have changed
            revise(ledger, index, key, spares=final.pop(key).spares)
        ledger.readings.put({key: reading.as_stored() for key, reading in final.items()}, engine.interpreter.version)


def _read(reader: Reader, statements: Sequence[Statement]) -> list[Reading]:
    """A turn that the reader trips over must not keep all later ones from being read."""
    try:
        return reader.read(statements)
    except Exception:
        if len(statements) > 1:
            return [_read(reader, [statement])[0] for statement in statements]
        log.exception("nothing could be read from memory %s", statements[0].id)
        return [Reading()]


def _statement(index: UserIndex, turn: MemoryRecord) -> Statement:
    context = tuple(_as_context(each) for each in index.before(turn, CONTEXT_TURNS))
    statement = Statement(
        turn.id,
        turn.content,
        speaker=turn.speaker,
        context=context,
        in_role_play=turn.metadata.get(ROLE_PLAY) is True,
        is_note=turn.role == "note",
        said_on=local_day(turn.created_at, turn.timezone or index.timezone),
    )
    before = statement.last_of_its_speaker
    earlier = index.readings.get(before.id) if before else None
    scene = index.memories.get(earlier.scene or "") if earlier else None
    return replace(statement, scene=_as_context(scene)) if scene else statement


def _as_context(turn: MemoryRecord) -> ContextTurn:
    """A hidden turn keeps its place, or a "just kidding" would fall on the one before it."""
    return ContextTurn(turn.id, turn.role, "" if turn.state == "suppressed" else turn.content, turn.speaker)


def fitted(
    engine: Engine, turn: MemoryRecord, reading: Reading, opening: str, corrections: Sequence[Correction]
) -> Reading:
    """The reading as it suits this kind of memory, and as the user has corrected the reading of others like it."""
    if GIVEN_READING in turn.metadata:
        with suppress(ValueError):  # an import may hold anything
            given = Reading.model_validate(turn.metadata[GIVEN_READING])
            return Reading(claims=given.claims, wishes=given.wishes, discloses=reading.discloses)
    if turn.role != "user":  # a note gives no orders
        reading = Reading(intents=reading.intents, claims=reading.claims, discloses=reading.discloses)
    elif turn.project_id and turn.speaker is None:
        reading = with_conventions(turn.content, reading, engine.interpreter.reach)
    verdicts: dict[Intent, bool] = {}
    changes: dict[str, object] = {}
    if corrections and (estimate := engine.interpreter.estimate(opening, corrections)).vector is not None:
        verdicts = estimate.verdicts
        intents = adapt(dict.fromkeys(Intent, 0.0) | reading.intents, estimate.vector, corrections)
        changes["intents"] = {intent: round(odds, 2) for intent, odds in intents.items() if odds >= NOTABLE}
    claims, is_playing = reading.claims, verdicts.get(Intent.ROLE_PLAY)
    if is_playing or verdicts.get(Intent.PERSONAL) is False:
        claims = ()
    if (corrects := turn.source == "correction" or verdicts.get(Intent.CORRECTION)) is not None:
        claims = tuple(
            replace(each, correction=corrects, confidence=FIRM if corrects else each.confidence) for each in claims
        )
    if is_playing:
        changes |= {"in_role_play": True, "wishes": (), "forgets": False, "keeps": "", "keeps_turn": None}
    elif verdicts and turn.role == "user" and turn.speaker is None:
        changes |= _orders_as_corrected(turn, reading, verdicts)
    reading = reading.model_copy(update=changes | {"claims": claims})
    return with_portability(turn.content, reading, engine.interpreter.reach) if turn.project_id else reading


def _orders_as_corrected(turn: MemoryRecord, reading: Reading, verdicts: dict[Intent, bool]) -> dict[str, object]:
    wishes = list(reading.wishes)
    if (is_standing := verdicts.get(Intent.STANDING_INSTRUCTION)) is not None:
        wishes = [replace(wish, standing=is_standing) for wish in wishes]
        wishes = wishes or [Wish(one_line(turn.content)[:MAX_WORDS], standing=True)] * is_standing
    if verdicts.get(Intent.STYLE_WISH) is False:
        wishes = [wish for wish in wishes if wish.standing or wish.withdraws]
    changes: dict[str, object] = {"wishes": tuple(wishes), "objects": verdicts.get(Intent.DENIAL, reading.objects)}
    if verdicts.get(Intent.FORGET_REQUEST) is False:
        changes |= {"forgets": False, "targets": ()}
    if verdicts.get(Intent.REMEMBER_REQUEST) is False:
        changes |= {"keeps": "", "keeps_turn": None}
    elif verdicts.get(Intent.REMEMBER_REQUEST) and not reading.keeps:
        changes["keeps_turn"] = reading.keeps_turn or turn.id
    return changes


def _topics(engine: Engine, owner: Owner, turns: Sequence[MemoryRecord]) -> dict[str, str]:
    """Each turn joins the topic of the likest earlier one, or begins its own."""
    topics: dict[str, str] = {}
    for turn in turns:
        with engine.indexes.open(owner) as index:  # a turn at a time, so that requests get in between
            if turn.id in index.memories and index.columns.says_something[index.rows_of[turn.id][0]]:
                topics[turn.id] = _topic(index, turn, topics, engine.encoder.baselines)
    return topics


def _topic(index: UserIndex, turn: MemoryRecord, batch: dict[str, str], baselines: Baselines) -> str:
    readings, joining = index.readings, Counter(batch.values())
    if turn.id in readings:
        return readings[turn.id].topic or turn.id
    just_before = np.array([index.rows_of[e.id][0] for e in index.before(turn, 2) if e.role == turn.role], np.intp)
    leniently = index.likeness(index.rows_of[turn.id][0], just_before, baselines) + SAME_TOPIC - GOES_ON
    goes_on = zip(leniently.tolist(), just_before.tolist(), strict=True)
    for likeness, row in sorted([*index.nearest(turn, SAME_TOPIC, MAX_MEMBERS, baselines), *goes_on], reverse=True):
        key = index.id_at(row)
        topic = batch.get(key) or (readings[key].topic if key in readings else None)
        if topic and likeness >= SAME_TOPIC and readings.topic_size(topic) + joining[topic] < MAX_MEMBERS:
            return topic
    return turn.id


def carried_over(ledger: Ledger, index: UserIndex, key: str, new: Reading, pending: dict[str, Reading]) -> Reading:
    """`pending` holds the readings that are about to be stored, and gains any other that this changes."""
    turn, old = index.memories[key], index.readings[key]
    _keep_misread(ledger, index, key, old, new)
    if (hider := turn.replaced_by or "") != key and hider in index.readings:
        request = pending.get(hider) or index.readings[hider]
        if (spares := _spared(key, request.spares, old, new)) != request.spares:
            pending[hider] = request.model_copy(update={"spares": spares})
    keys = {wish_like(new, wish.text): wish.key or wish.text for wish in old.wishes if not wish.withdraws}
    changes: dict[str, object] = {
        "wishes": tuple(
            replace(wish, key=keys[wish]) if keys.get(wish, wish.text) != wish.text else wish for wish in new.wishes
        ),
        "spares": _spared(key, pending.get(key, old).spares, old, new),
    }
    if _is_hidden_behind(turn, key):
        if old.forgets and index.readings.version_of(key) <= PARTLY_READ and _was_never_asked(new):
            unhide(ledger, index, turn)
        else:
            changes |= {"forgets": True, "targets": new.targets or old.targets}
    elif not new.forgets and (reply := index.memories.get(turn.follows or "")) and _is_hidden_behind(reply, key):
        # An export of release 0.1.0 has a reply that was objected to hidden behind the objection.
        ledger.memories.update([reply.id], state="active", replaced_by=None)
        changes["objects"] = True
    return new.model_copy(update=changes)


def _was_never_asked(reading: Reading) -> bool:
    """That the reader finds no request is not enough to show again what a user may have wanted hidden."""
    return Intent.FORGET_REQUEST not in reading.intents and (reading.quotes_others or reading.in_role_play)


def _is_hidden_behind(memory: MemoryRecord, key: str) -> bool:
    return memory.state == "suppressed" and memory.replaced_by == key


def _keep_misread(ledger: Ledger, index: UserIndex, key: str, old: Reading, new: Reading) -> None:
    switches, known = index.folds.switches, {claim_id(key, claim) for claim in old.claims}
    for wrong in (claim for claim in old.claims if is_misread(switches, key, claim)):
        for claim in claims_like(new, wrong.wording):
            own = claim_id(key, claim)
            is_another = own in known and (own != claim_id(key, wrong) or claim.subject.label != wrong.subject.label)
            if not is_another and not is_misread(switches, key, claim):
                ledger.switches.add(Switch(claimed_fact_id(key, claim), False, ledger.now, key))


def _spared(key: str, spares: tuple[str, ...], old: Reading, new: Reading) -> tuple[str, ...]:
    """A claim of a hidden turn stands only if it takes the place of one that did, and of none that was forgotten."""
    alike: dict[bool, set[str]] = {True: set(), False: set()}
    for claim in old.claims:
        alike[claim_id(key, claim) in spares].update(claim_id(key, each) for each in claims_like(new, claim.wording))
    return (*spares, *sorted(alike[True] - alike[False] - set(spares)))
