"""Tells, with no knowledge of the app, what in a user's turn nobody has typed. It is kept, and states nothing.

The signs are that it recurs, its size, and the layout of a document or an attachment.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import islice

import numpy as np

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.intent import Intent
from memory_core.language.segments import code_spans, segments, spaced_sentences
from memory_core.language.words import terms
from memory_core.model import UNKNOWN_AUTHOR, MemoryRecord, Owner
from memory_core.reading.reader import LIKELY, Reader

MIN_RECURRING = 80  # characters, in two sentences or more: people do repeat a line word for word
OTHER_TURNS = 2  # in which they must stand too
PROBES = 3  # sentences at each end of a turn by which those are looked for, and turns at each end that are compared
MIN_DOCUMENT, MAX_TYPED = 1000, 10_000  # characters of prose
ENDS = 300  # characters at each end of a longer text, where its sender may have added a word
MAX_ELEMENTS = 50

_ORDERS = {Intent.STANDING_INSTRUCTION, Intent.STYLE_WISH, Intent.REMEMBER_REQUEST, Intent.FORGET_REQUEST}
_TIME = re.compile(
    r"\d{4}-\d\d-\d\dT?|\d\d?:\d\d[\d:.]*(?: ?[AP]M|Z)?|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:\w{0,3}day)?\b"
    r"|\b(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]* \d\d?(?:st|nd|rd|th)?\b"
)
_FRONT_MATTER = re.compile(r"\s*---\r?\n[\w-]+: ")
_HEADING = re.compile(r"^#{1,4} \S", re.MULTILINE)
_ELEMENT = re.compile(r"^<(?!\w*(?:user|human|query|message|request|task))([\w-]+)(?: [^<>\n]*)?>", re.MULTILINE)


def typed_texts(engine: Engine, reader: Reader, owner: Owner, ids: Sequence[str]) -> dict[str, str]:
    """What is left of those turns that are not all typed. Earlier ones are among them, if these prove them so."""
    typed: dict[str, str] = {}
    for key in ids:
        with engine.indexes.open(owner) as index:  # a turn at a time, so that requests get in between
            if (turn := index.memories.get(key)) is None or (turn.role, turn.source) != ("user", "chat"):
                continue
            others = _sharing_sentences(index, turn)
            stale = [each for each in others if (read := index.readings.get(each.id)) and not read.quotes_others]
            switched_on = {each.memory_id for each in index.folds.switches.values() if each.on} if others else set()
        recurring = [] if any(each.pinned or each.id in switched_on for each in others) else _recurring(turn, others)
        # People paste a few lines about themselves into chat after chat. What apps paste only gives orders.
        shown = _intents_in(reader, " ".join(recurring)) if recurring else set()
        if Intent.PERSONAL in shown or shown & _ORDERS == {Intent.FORGET_REQUEST}:
            recurring = []
        for each in [*stale, turn] if recurring else [turn]:
            if (text := _typed(reader, each, set(recurring))) != each.content:
                typed[each.id] = text
        if recurring:
            _supersede_repeats(engine, owner, turn, others)
    return typed


def _typed(reader: Reader, turn: MemoryRecord, recurring: set[str]) -> str:
    if turn.metadata.get(UNKNOWN_AUTHOR):
        return ""
    text = _without_attachments(turn.content)
    if recurring:
        text = "".join(sentence for sentence in spaced_sentences(text) if _timeless(sentence) not in recurring)
    is_document = _FRONT_MATTER.match(text) or (len(text) > MIN_DOCUMENT and _HEADING.match(text.lstrip()))
    prose = [part for part in segments(text) if part.kind == "sentence"] if len(text) > MAX_TYPED else []
    if sum(stop - start for _, start, stop in prose) <= MAX_TYPED:
        return "" if is_document and not _is_personal(reader, text) else text
    ends = "\n".join(text[start:stop].strip() for _, start, stop in prose if stop <= ENDS or start >= len(text) - ENDS)
    return ends if not is_document and _is_personal(reader, ends) else ""


def _is_personal(reader: Reader, text: str) -> bool:
    """Whether a document tells of the user and gives no orders."""
    return Intent.PERSONAL in (shown := _intents_in(reader, text)) and shown.isdisjoint(_ORDERS)


def _intents_in(reader: Reader, text: str) -> set[Intent]:
    return {intent for intent, odds in reader.intents(text).items() if odds >= LIKELY}


def _without_attachments(text: str) -> str:
    """Less the elements that begin a line outside code. One that is all of the text only frames it."""
    kept, position = [], 0
    openings = list(islice(_ELEMENT.finditer(text), MAX_ELEMENTS))
    code = code_spans(text) if openings else []
    for opening in (each for each in openings if not any(start <= each.start() < stop for start, stop in code)):
        if opening.start() >= position and (end := text.find(closing := f"</{opening[1]}>", opening.end())) >= 0:
            kept.append(text[position : opening.start()])
            position = end + len(closing)
    left = "".join([*kept, text[position:]])
    return text if len(kept) == 1 and not left.strip() and "=" not in text.partition(">")[0] else left


def _sharing_sentences(index: UserIndex, turn: MemoryRecord) -> list[MemoryRecord]:
    """The first and last few turns of its project that may have its first or last sentences. Its own edits are none."""
    said = spaced_sentences(turn.content) if len(turn.content) >= MIN_RECURRING else []
    rows: set[int] = set()
    for sentence in {*said[:PROBES], *said[-PROBES:]} if len(said) > 1 else ():
        rarest = sorted(set(terms(_timeless(sentence))), key=index.keywords.rarity)[-4:]
        if len(rarest) > 1:
            found = reduce(np.intersect1d, map(index.keywords.rows_with, rarest))
            found = found[~index.columns.by_assistant[found]]
            rows.update(found[:PROBES].tolist(), found[-PROBES - 1 :].tolist())
    ids = set(map(index.id_at, rows)) - {turn.id, ""}
    return [
        other
        for other in (index.memories.get_many(ids) if len(ids) >= OTHER_TURNS else ())
        if (other.role, other.source, other.viewer) == (turn.role, turn.source, turn.viewer)
        if not turn.follows or other.follows != turn.follows
    ]


def _recurring(turn: MemoryRecord, others: Sequence[MemoryRecord]) -> list[str]:
    theirs = [set(map(_timeless, spaced_sentences(other.content))) for other in others]
    own = dict.fromkeys(map(_timeless, spaced_sentences(turn.content))) if others else ()
    found = [sentence for sentence in own if sentence and sum(sentence in each for each in theirs) >= OTHER_TURNS]
    return found if len(found) > 1 and len(" ".join(found)) >= MIN_RECURRING else []


def _supersede_repeats(engine: Engine, owner: Owner, turn: MemoryRecord, others: Sequence[MemoryRecord]) -> None:
    """Of a poll that differs only in its time, and is answered alike, the latest stands for all."""
    alike = [
        each for each in others if each.content != turn.content and _timeless(each.content) == _timeless(turn.content)
    ]
    with engine.indexes.open(owner) as index:
        rows = {each.id: index.columns.after[index.rows_of[each.id][-1]] for each in alike if each.id in index.rows_of}
        replies = {key: index.text_at(row) for key, row in rows.items() if index.id_at(row)}
    usual = {reply for reply, count in Counter(replies.values()).items() if count > 1}
    earlier = (each for each in alike if each.is_in_force and not each.pinned and each.created_at < turn.created_at)
    if repeats := [each.id for each in earlier if replies.get(each.id) in usual]:
        with engine.editing(owner, synced=False) as (ledger, index):
            still = (each.id for each in index.memories.get_many(repeats) if each.is_in_force)
            ledger.memories.update(still, state="superseded", replaced_by=turn.id)


def _timeless(text: str) -> str:
    return " ".join(_TIME.sub("", text).split())
