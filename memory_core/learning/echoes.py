"""Finds the sentences of replies that restate some memories, so that deleting or hiding those is complete.

How much it takes depends on whether the model had the memory in view. If it had, a rare name is enough. If not, a
likeness is mostly chance, and nearly a whole statement must be there.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from heapq import nlargest
from itertools import combinations_with_replacement
from typing import NamedTuple

from memory_core.index import UserIndex
from memory_core.language.segments import sentences
from memory_core.language.traits import traits
from memory_core.language.words import terms
from memory_core.learning.substance import (
    Clause,
    ComparedSentence,
    Detail,
    Run,
    clauses_of,
    is_rare,
    runs_in,
    sentences_of,
    without,
)
from memory_core.model import MemoryRecord

SHORT_RUN, LONG_RUN = 4, 6  # words in a row, stop words apart; the short one counts of a user's words that were in view
MOST = 0.6  # of a clause's words
BULK = 0.3  # of the sentences of the shorter message, or of the words of a clause that is asked about


class Echo(NamedTuple):
    """A reply, or the excerpt of one, what is left of it without its restatements, and a memory that it restates."""

    memory: MemoryRecord
    rest: str
    original: MemoryRecord


def echoes_of(
    index: UserIndex,
    originals: Sequence[MemoryRecord],
    *,
    kept: str = "",
    topic: str = "",
    among: Collection[str] | None = None,
) -> list[Echo]:
    """With `among`, only those replies are looked at.

    Words that live on in `kept` restate nothing. A sentence with all the words of `topic` does, if it had one in view.
    """
    going = {memory.id for memory in originals}
    said = [memory for memory in originals if memory.role != "summary"]
    since = min((memory.created_at for memory in said), default=None)
    replies = [m for m in index.memories.where(roles=["assistant"], since=since) if m.id not in going] if since else []
    due = [reply for reply in replies if among is None or reply.id in among]
    if not due:
        return []
    search = _EchoFinder(index, said, replies, set(terms(kept)), set(terms(topic)))
    return [
        echo for reply in sorted(due, key=lambda reply: index.order_of(reply.id)) for echo in search.echoes_in(reply)
    ]


class _Source(NamedTuple):
    """Where a run or a clause is from. A user's prose is personal; code and a model's words could be anybody's."""

    memory: MemoryRecord
    is_personal: bool


@dataclass(frozen=True)
class _Setting:
    """What a reply had to go on."""

    reply: MemoryRecord
    in_view: set[str]  # of the originals
    own_words: Callable[[], tuple[set[str], set[str]]]  # slow, and seldom needed
    question: set[str]

    @property
    def told(self) -> set[str]:
        """The terms that the user has stated in its conversation, outside the originals."""
        return self.own_words()[0]

    @property
    def said(self) -> set[str]:
        """And those too that the user has only asked about there."""
        return self.own_words()[1]

    def is_beside(self, original: MemoryRecord) -> bool:
        return original.conversation_id is not None and original.conversation_id == self.reply.conversation_id

    def may_know(self, source: _Source) -> bool:
        """An app may have told the model what is personal to the user, even if no block did."""
        original, reply = source.memory, self.reply
        is_earlier = original.created_at <= reply.created_at and original.is_recallable_by(reply.viewer)
        return original.id in self.in_view or (source.is_personal and is_earlier)


class _EchoFinder:
    def __init__(
        self,
        index: UserIndex,
        originals: Sequence[MemoryRecord],
        replies: Sequence[MemoryRecord],
        kept: set[str],
        topic: set[str],
    ) -> None:
        self._index, self._kept, self._topic = index, kept, topic
        self._originals = {memory.id: memory for memory in originals}
        self._lengths: dict[str, int] = {}  # in sentences
        self._clauses: dict[str, list[tuple[Clause, _Source]]] = defaultdict(list)
        self._runs: dict[Run, list[_Source]] = defaultdict(list)
        self._carried: dict[str, set[str]] = defaultdict(set)  # the originals that a memory would put in view
        for original in originals:
            self._add(original)
        self._views = self._views_of(replies)
        staying = index.memories.ids_where(roles=["user", "note"], states=["active", "faded", "merged"])
        self._staying = set(staying) - self._originals.keys()
        self._words_in: dict[str | None, tuple[set[str], set[str]]] = {}
        self._holders: dict[str, set[str]] = {}
        # Only a reply, and in it only a sentence, that has the rarest words of a run need be searched for the run.
        self._run_leads = {frozenset(nlargest(2, run, key=index.keywords.rarity)) for run in self._runs}
        self._run_terms = set[str]().union(*self._run_leads)
        by_run = (set.intersection(*map(self._with, lead)) for lead in self._run_leads)
        self._suspects = set[str]().union(*by_run, *map(self._with, {*self._clauses, *topic}))

    def echoes_in(self, reply: MemoryRecord) -> Iterator[Echo]:
        if reply.id not in self._suspects:
            return
        in_view = self._views[reply.id].union(*(self._carried.get(key, ()) for key in reply.sources))
        question = self._index.memories.get(reply.follows or "")
        asked = set(terms(question.content)) if question and question.id not in self._originals else set()
        setting = _Setting(reply, in_view, partial(self._own_words, reply.conversation_id), asked)
        for memory in (reply, *excerpts_of(self._index, reply.id)):
            parts = sentences_of(memory.content)
            restated = self._originals_restated(parts, setting)
            if found := set().union(*restated):
                self._carried[memory.id] |= found  # an echo has echoes too
                rest = without(zip(parts, map(bool, restated), strict=True))
                yield Echo(memory, rest, self._originals[min(found, key=self._index.order_of)])

    def _originals_restated(self, parts: Sequence[ComparedSentence], setting: _Setting) -> list[set[str]]:
        """For each sentence. In another conversation, words that could be anybody's count only in bulk."""
        likenesses = [
            {(source.memory.id, source.is_personal) for source in self._alike(part, setting)} for part in parts
        ]
        counts = Counter(key for found in likenesses for key, is_personal in found if not is_personal)
        copied = {
            key
            for key, count in counts.items()
            if setting.is_beside(self._originals[key]) or count >= BULK * min(len(parts), self._lengths[key])
        }
        return [{key for key, is_personal in found if is_personal or key in copied} for found in likenesses]

    def _add(self, original: MemoryRecord) -> None:
        for key in (original.id, *self._index.memories.summaries_of.get(original.id, ())):
            self._carried[key].add(original.id)
        reading, parts = self._index.readings.get(original.id), sentences_of(original.content)
        self._lengths[original.id] = len(parts)
        for sentence in (part for part in parts if part.terms):
            source = _Source(original, original.is_first_hand and not sentence.is_code)
            for clause in clauses_of(sentence, reading.claims if reading else ()):
                # Whatever has most of a clause has one of its rarest words, so only those need lead to it.
                by_rarity = sorted(clause.terms, key=lambda term: (-self._index.keywords.rarity(term), term))
                leads = by_rarity[: int(len(by_rarity) * (1 - MOST)) + 1] if source.is_personal else ()
                for term in {*leads, *(min(detail.terms) for detail in clause.details)}:
                    self._clauses[term].append((clause, source))
            for length in (SHORT_RUN, LONG_RUN) if source.is_personal else (LONG_RUN,):
                for run in runs_in(sentence.text, length):
                    self._runs[run].append(source)

    def _views_of(self, replies: Sequence[MemoryRecord]) -> dict[str, set[str]]:
        """What was said in a conversation, or recalled for it, stays in view for the rest of it."""
        views = {key: set[str]() for key in self._index.memories.ids_where(roles=["assistant"])}
        seen: dict[str | None, set[str]] = defaultdict(set)
        for memory in sorted([*replies, *self._originals.values()], key=lambda each: self._index.order_of(each.id)):
            place = memory.conversation_id or memory.id
            for key in self._carried.keys() & {memory.id, *memory.sources}:
                if not self._carried[key] <= seen[place]:
                    seen[place] = seen[place] | self._carried[key]
            views[memory.id] = seen[place]
        return views

    def _alike(self, sentence: ComparedSentence, setting: _Setting) -> Iterator[_Source]:
        if self._topic and self._topic <= sentence.terms and not self._topic <= setting.said:
            yield from (_Source(self._originals[key], is_personal=True) for key in setting.in_view)
        leads = sentence.terms & self._run_terms
        may_quote = any(frozenset(pair) in self._run_leads for pair in combinations_with_replacement(leads, 2))
        for length in (SHORT_RUN, LONG_RUN) if may_quote else ():
            for run in runs_in(sentence.text, length):
                yield from (source for source in self._runs.get(run, ()) if self._quotes(run, source, setting))
        for term in sentence.terms & self._clauses.keys():
            for clause, source in self._clauses[term]:
                if setting.may_know(source) and self._restates(sentence, clause, source, setting):
                    yield source

    def _quotes(self, run: Run, source: _Source, setting: _Setting) -> bool:
        if not setting.may_know(source) or setting.said.issuperset(run):
            return False
        if source.is_personal:
            return len(run) == LONG_RUN or source.memory.id in setting.in_view
        return any(map(is_rare, run)) and not self._is_stock(run, source.memory)  # models have their pet phrases

    def _restates(self, sentence: ComparedSentence, clause: Clause, source: _Source, setting: _Setting) -> bool:
        original = source.memory
        shared = clause.terms & sentence.terms
        if len(shared) < MOST * len(clause.terms) and not any(map(sentence.has, clause.details)):
            return False
        news = shared - (setting.said if clause.asks or not source.is_personal else setting.told)
        details = [detail for detail in clause.details if not news.isdisjoint(detail.terms) and sentence.has(detail)]
        private = [detail for detail in details if self._is_private(detail, setting)]
        if not source.is_personal:
            return any(len(shared - detail.terms) >= 2 and self._is_telling(detail, original) for detail in private)
        has_most = bool(news) and len(shared) >= MOST * len(clause.terms)
        is_particular = bool(details) or any(map(is_rare, news))
        tells_user = clause.is_of_self and not clause.asks and shared <= sentence.of_the_user  # "I ..." as "you ..."
        if original.id not in setting.in_view:
            return (
                (has_most and tells_user and shared == clause.terms and len(shared) > 1 and is_particular)
                or (has_most and len(shared) >= 3 and bool(private) and not clause.asks)
                or any(detail.is_somebody and detail.is_rare and not sentence.is_code for detail in private)
            )
        is_beside = setting.is_beside(original)
        if has_most and tells_user and (is_particular or len(shared) >= min(max(len(clause.terms), 2), 3)):
            return True
        is_alike = has_most and len(shared) >= (3 if is_beside or details else 4) and any(map(is_rare, shared))
        confirms = shared <= setting.question
        if is_alike and (is_beside or confirms or self._is_private(Detail(shared), setting)):
            return True
        asked = shared | (clause.terms & setting.question)
        about = asked if len(asked) >= BULK * len(clause.terms) else shared  # a long clause shares a word by chance
        return any(
            is_beside
            or about > detail.terms
            or detail.terms <= sentence.of_the_user
            or (not sentence.is_code and self._is_telling(detail, original))
            for detail in private
            if detail.is_rare or not all(map(str.isdigit, detail.terms))
        )

    def _is_private(self, detail: Detail, setting: _Setting) -> bool:
        """The user has said it nowhere else."""
        holders = set.intersection(*map(self._with, detail.terms))
        return not detail.terms <= setting.said and self._staying.isdisjoint(holders)

    def _is_telling(self, detail: Detail, original: MemoryRecord) -> bool:
        """It is rare, and no model has come up with it unprompted."""
        return (len(detail.terms) > 1 or detail.is_rare) and not self._is_stock(detail.terms, original)

    def _is_stock(self, wording: Iterable[str], original: MemoryRecord) -> bool:
        """Some reply has these words that did not have the original in view."""
        holders = set.intersection(*map(self._with, wording)) - self._originals.keys()
        return any(key in self._views and original.id not in self._views[key] for key in holders)

    def _with(self, term: str) -> set[str]:
        if term not in self._holders:
            self._holders[term] = self._index.holding_all([term])
        return self._holders[term]

    def _own_words(self, conversation_id: str | None) -> tuple[set[str], set[str]]:
        if conversation_id not in self._words_in:
            beside = self._index.memories.ids_where(conversation_id=conversation_id) if conversation_id else ()
            turns = self._index.memories.get_many(self._staying.intersection(beside))
            parts = [sentence for turn in turns for sentence in sentences(turn.content)]
            told = self._kept.union(*(terms(part) for part in parts if not traits(part).asking))
            self._words_in[conversation_id] = told, told.union(*map(terms, parts))
        return self._words_in[conversation_id]


def excerpts_of(index: UserIndex, memory_id: str) -> list[MemoryRecord]:
    return [
        summary for key in index.memories.summaries_of.get(memory_id, ()) if (summary := index.memories[key]).is_excerpt
    ]


def repeats_of(index: UserIndex, memory: MemoryRecord) -> list[MemoryRecord]:
    """The memories that recall shows on one line with this one: the same words again, or merged into it."""
    rarest = max(terms(memory.content), key=index.keywords.rarity, default="")
    same = {
        other.id
        for other in index.memories.get_many(index.holding_all([rarest]))
        if (other.content, other.role, other.speaker, other.viewer)
        == (memory.content, memory.role, memory.speaker, memory.viewer)
    }
    merged = {key for twin in {memory.id, *same} for key in index.memories.merged_into.get(twin, ())}
    return [index.memories[key] for key in (same | merged) - {memory.id}]


def summaries_citing(index: UserIndex, ids: Iterable[str]) -> set[str]:
    return {summary for key in ids for summary in index.memories.summaries_of.get(key, ())}
