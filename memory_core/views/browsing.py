"""Leafing through what is stored, and through the recall log: what each request was given, and why. It only reads."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import chain
from typing import Annotated

from pydantic import Field

from memory_core.arguments import MAX_HITS, MAX_REMARK, Moment, Name, Strict, require
from memory_core.errors import NotFoundError
from memory_core.index import UserIndex
from memory_core.model import Alert, MemoryRecord, Recall, Reference, Role, State, sections_among
from memory_core.recall.block import BlockWriter, references_in, written
from memory_core.recall.documents import passages_among
from memory_core.recall.ranking import in_words
from memory_core.store import Ledger
from memory_core.store.prompts import ERASED, Line, without
from memory_core.view import View
from memory_core.views.memories import SPOKEN, Conversation


class Selection(Strict):
    """A memory must meet all that is given. Each word of `text` must occur in its content or tags, in any case."""

    text: Annotated[str, Field(max_length=MAX_REMARK)] = ""
    ids: Annotated[frozenset[Name], Field(max_length=MAX_HITS)] | None = None
    role: Role | None = None
    state: State | None = None
    category: Name | None = None
    conversation_id: Name | None = None
    pinned: bool | None = None
    since: Moment | None = None
    before: Moment | None = None
    up_to: Name | None = Field(default=None, description="Only this memory, and those that were said before it.")
    oldest_first: bool = False

    def admits(self, memory: MemoryRecord) -> bool:
        """By those conditions that only a record can answer."""
        text = " ".join((memory.content, *memory.tags)).casefold()
        return self.category in (None, memory.category) and all(word in text for word in self.text.casefold().split())


@dataclass(frozen=True, slots=True)
class ChatRequest:
    """A logged request. `question` is its turn, if that was learned and still exists; `lines` is what it was given."""

    id: str
    at: datetime
    agent_id: str | None
    project_id: str | None
    conversation_id: str | None
    question: MemoryRecord | None
    lines: int
    alert: Alert | None
    is_shadow: bool
    failure: str | None


@dataclass(frozen=True, slots=True)
class FoundConversation(Conversation):
    """`opening` is the user's first message in it, and `match` the first memory that was selected."""

    opening: MemoryRecord
    match: MemoryRecord


class BrowsingView(View):
    def memories(self, selection: Selection, page: slice = slice(None)) -> tuple[list[MemoryRecord], int]:
        """A page of the turns, notes and summaries, newest first, and how many there are."""
        with self.engine.indexes.open(self.owner) as index:
            ids = self._selected(index, selection)
            return index.memories.get_many((ids if selection.oldest_first else ids[::-1])[page]), len(ids)

    def conversations(self, selection: Selection, page: slice = slice(None)) -> tuple[list[FoundConversation], int]:
        """The same, of the conversations that have such a turn or note, by the latest of those."""
        require(selection.role != "summary", "role", "that of a turn or a note")
        with self.engine.indexes.open(self.owner) as index:
            ids, rows = self._selected(index, selection, SPOKEN), index.rows_of
            codes = rows.table["conversation"][[rows.numbers[key] for key in ids]].tolist()
            first = dict(zip(reversed(codes), reversed(ids), strict=True))  # a code keeps its place, and its last value
            matches = [key for code, key in first.items() if code]
            matches = (matches[::-1] if selection.oldest_first else matches)[page]
            return [self._around(index, index.memories[key]) for key in matches], sum(map(bool, first))

    def _selected(self, index: UserIndex, selection: Selection, roles: Iterable[Role] = ()) -> list[str]:
        """In the order said."""
        memories, said_at = index.memories, index.order_of
        ids = memories.ids_where(
            roles=[selection.role] if selection.role else roles,
            states=filter(None, [selection.state]),
            conversation_id=selection.conversation_id,
            since=selection.since,
            **self.viewer._asdict(),
        )
        if selection.ids is not None:
            ids = [key for key in ids if key in selection.ids]
        if selection.pinned is not None:
            ids = [key for key in ids if (key in memories.pinned) == selection.pinned]
        if selection.before:
            ids = [key for key in ids if said_at(key)[0] < selection.before]
        if selection.up_to:
            ids = [key for key in ids if selection.up_to in memories and said_at(key) <= said_at(selection.up_to)]
        if selection.text or selection.category:
            ids = [memory.id for memory in memories.get_many(ids) if selection.admits(memory)]
        return index.rows_of.as_said(ids)

    def _around(self, index: UserIndex, match: MemoryRecord) -> FoundConversation:
        whole = Selection.model_construct(conversation_id=match.conversation_id)
        ids, asked = self._selected(index, whole, SPOKEN), self._selected(index, whole, ["user"])
        first, last, opening = (index.memories[key] for key in (ids[0], ids[-1], (asked or ids)[0]))
        times = first.created_at, last.created_at
        return FoundConversation(str(match.conversation_id), len(ids), *times, opening, match)

    def requests(self, recalls: Sequence[Recall]) -> list[ChatRequest]:
        with self.engine.store.reading(self.owner) as ledger:
            return [_as_request(recall, self._question(ledger, recall), _sent(ledger, recall)) for recall in recalls]

    def _question(self, ledger: Ledger, recall: Recall) -> MemoryRecord | None:
        """The log holds only a fingerprint, which the same words said on another day have too."""
        if recall.request is None:
            return None
        window = timedelta(minutes=self.engine.config.retry_minutes)
        found = ledger.memories.with_fingerprints([recall.request], recall.agent_id, recall.conversation_id, every=True)
        near = (turn for turn in found.get(recall.request, ()) if abs(turn.created_at - recall.at) <= window)
        return min(near, key=lambda turn: abs(turn.created_at - recall.at), default=None)


def _as_request(recall: Recall, question: MemoryRecord | None, sent: list[tuple[Line, ...]] | None) -> ChatRequest:
    lines = _size(recall) if sent is None else len(_told(sent)) + [*chain(*sent)].count(ERASED)
    conversation_id = question.conversation_id if question else recall.conversation_id
    origin = recall.id, recall.at, recall.agent_id, recall.project_id, conversation_id
    return ChatRequest(*origin, question, lines, recall.briefing.alert, recall.is_shadow, recall.failure)


def _told(blocks: list[tuple[Line, ...]]) -> set[str]:
    """A sentence that tells several facts is quoted once."""
    return {line.text for line in chain(*blocks) if line.text and line.part not in ("today", "caution")}


def _size(recall: Recall) -> int:
    return len([*references_in(recall.briefing), *recall.shown])


def _sent(ledger: Ledger, recall: Recall) -> list[tuple[Line, ...]] | None:
    """The blocks of a request's prompt as they were kept, in which a deletion or an edit has blanked its lines."""
    if (ids := ledger.prompts.blocks_of(recall)) is None:
        return None
    stored = ledger.blocks.get_many(ids)
    return [stored[key] for key in ids] if len(stored) == len(ids) else None


@dataclass(frozen=True, slots=True)
class RecalledLine:
    id: str
    part: str  # rule, profile, fact, document or turn
    text: str
    score: float | None
    why: str
    sources: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ExplainedRecall:
    """`block` has every block of the prompt if it `is_verbatim`, and is otherwise worded anew from the log.

    So many lines are `omitted`, because what they quote has since been deleted, edited or hidden.
    """

    id: str
    at: datetime
    agent_id: str | None
    project_id: str | None
    conversation_id: str | None
    block: str
    lines: list[RecalledLine]
    omitted: int
    is_verbatim: bool
    is_shadow: bool
    failure: str | None
    helped: float | None


_WHY_BRIEFED = {
    "rule": "It is a standing instruction",
    "profile": "It is in the user's profile",
    "fact": "It is about somebody or something that the request or the last reply mentions",
}


class RecallsView(View):
    def all(self, limit: int | None = None) -> list[Recall]:
        """The recall log, newest first."""
        with self.engine.store.reading(self.owner) as ledger:
            own = (recall for recall in ledger.recalls.newest(limit) if self.agent_id in (None, recall.agent_id))
            return [recall for recall in own if self.viewer.project_id in (None, recall.project_id)]

    def get(self, recall_id: str) -> Recall:
        require(isinstance(recall_id, str), "recall_id", "a string")
        with self.engine.store.reading(self.owner) as ledger:
            recall = ledger.recalls.get(recall_id)
        if recall is None or self.agent_id not in (None, recall.agent_id):
            raise NotFoundError(f"no recall {recall_id[:64]!r}")
        return recall

    def explain(self, recall: Recall) -> list[RecalledLine]:
        """Each line that a recall showed and that still stands as it was, best first, with why it was there."""
        return self.explained(recall).lines

    def explained(self, recall: Recall) -> ExplainedRecall:
        """Its block and its lines, with how the request ended."""
        require(isinstance(recall, Recall), "recall", "an entry of the log, as `recalls.get` returns it")
        engine, documents = self.engine, passages_among(self.engine, self.owner, recall.shown)
        with engine.store.reading(self.owner) as ledger:
            sent = _sent(ledger, recall)
            cited = sections_among(key for line in chain(*sent or ()) for key in line.sources)
            current_sections = set(ledger.memories.ids_in_use(cited))
            rewritten = ledger.rewritten([*recall.briefing.sources, *(line.id for line in recall.shown)])
        with engine.indexes.open(self.owner) as index:
            writer = BlockWriter(engine, index, recall.viewer, documents=documents)
            left = _unchanged(recall, writer, {key for key, at in rewritten.items() if at >= recall.at})
            if sent is None:
                block = writer.context_again(left, sys.maxsize).block if recall.request else ""
                briefed = [(part, key.id, *writer.item(*key)) for part, key in references_in(left.briefing)]
                omitted = _size(recall) - _size(left) - len(documents)
            else:
                hidden = {key for line in chain(*sent) for key in line.sources if not writer.may_show(key)}
                blocks = [without(lines, hidden - current_sections) for lines in sent]
                block, omitted = "\n".join(filter(None, map(written, blocks))), [*chain(*blocks)].count(ERASED)
                given = {line.keys[0]: (line.text, line.sources) for line in chain(*blocks) if line.text}
                briefed = [(part, key.id, *given[key]) for part, key in references_in(recall.briefing) if key in given]
            lines = [
                RecalledLine(key, part, text.removeprefix("- "), None, _WHY_BRIEFED[part], sources)
                for part, key, text, sources in briefed
            ]
            lines += (
                RecalledLine(shown.id, "document", line.text, shown.score, in_words(shown.reasons), ())
                for line, shown in documents.items()
            )
            for shown in left.shown:
                text = index.memories[shown.id].content[shown.start : shown.stop]
                lines.append(RecalledLine(shown.id, "turn", text, shown.score, in_words(shown.reasons), (shown.id,)))
        origin = recall.id, recall.at, recall.agent_id, recall.project_id, recall.conversation_id
        outcome = recall.is_shadow, recall.failure, recall.helped
        return ExplainedRecall(*origin, block, lines, omitted, sent is not None, *outcome)


def _unchanged(recall: Recall, writer: BlockWriter, edited: set[str]) -> Recall:
    """The log holds ids alone, so a line that would now be worded from other text than it was must be left out."""
    briefing, memories = recall.briefing, writer.index.memories

    def is_hidden_since(memory_id: str) -> bool:
        """Its other facts still hold, but are no longer told in its words."""
        memory = memories.get(memory_id)
        cause = memories.get(memory.replaced_by or "") if memory and memory.state == "suppressed" else None
        return cause is not None and cause.stored_at > recall.at

    def stands(reference: Reference) -> bool:
        text, sources = writer.item(*reference)
        is_reworded = any(key in edited or is_hidden_since(key) for key in sources)
        return bool(text) and not is_reworded and set(sources[-1:]) <= set(briefing.sources)

    rules, profile = (
        tuple(key for key in keys if stands(Reference(key))) for keys in (briefing.rules, briefing.profile)
    )
    left = replace(briefing, rules=rules, profile=profile, facts=tuple(filter(stands, briefing.facts)))
    shown = tuple(line for line in recall.shown if line.id not in edited and writer.may_show(line.id))
    return replace(recall, shown=shown, briefing=left)
