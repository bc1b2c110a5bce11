"""Finds the sentences of replies that restate some memories, so that deleting or hiding those is complete.

How much it takes depends on whether the model had the memory in view. If it had, a rare name is enough. If not, a
likeness is mostly chance, and nearly a whole statement must be there.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from heapq import nlargest
from math import ceil
from typing import Any, NamedTuple

from memory_core.graph import Claim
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
    if not (said := [memory for memory in originals if memory.role != "summary"]):
        return []
    later = index.memories.ids_where(roles=["assistant"], since=min(each.created_at for each in said), among=among)
    if not (due := set(later).difference(memory.id for memory in originals)):
        return []
    return list(_EchoFinder(index, said, kept, topic).echoes_among(due))


class _Source(NamedTuple):
    """Where a run or a clause is from. A user's prose is personal; code and a model's words could be anybody's."""

    memory: MemoryRecord
    is_personal: bool


class _Sign(NamedTuple):
    """A sentence is compared with a clause, or with a run of words, only if it has the `least` of these terms."""

    terms: frozenset[str]
    least: int
    needs_view: bool  # it counts only in a reply that had the memory in view
    source: _Source
    wording: Clause | Run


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

    def heeds(self, sign: _Sign) -> bool:
        """An app may have told the model what is personal to the user, even if no block did."""
        original, reply = sign.source.memory, self.reply
        is_earlier = original.created_at <= reply.created_at and original.is_recallable_by(reply.viewer)
        return original.id in self.in_view or (is_earlier and not sign.needs_view)


class _EchoFinder:
    def __init__(self, index: UserIndex, originals: Sequence[MemoryRecord], kept: str, topic: str) -> None:
        self._index, self._kept, self._topic = index, set(terms(kept)), frozenset(terms(topic))
        self._originals = {memory.id: memory for memory in originals}
        self._lengths: dict[str, int] = {}  # in sentences
        self._signs: dict[str, list[_Sign]] = defaultdict(list)  # by a term that a sentence must have
        self._carried: dict[str, set[str]] = defaultdict(set)  # the originals that a memory would put in view
        self._echoed: dict[str, set[str]] = {}  # and those that it is found to restate
        self._views: dict[str, set[str]] = {}
        self._words_in: dict[str | None, tuple[set[str], set[str]]] = {}
        self._rarity, self._holding = cache(index.keywords.rarity), cache(index.holding_all)
        self._is_told_once = cache(lambda detail: not self._staying(among=self._holding(detail.terms)))
        for original in originals:
            self._add(original)

    def echoes_among(self, due: set[str]) -> Iterator[Echo]:
        """To read every reply would take seconds, so the keyword index says which have enough words close together."""
        index, signs = self._index, [sign for own in self._signs.values() for sign in own]
        anywhere = index.holding_close({sign[:2] for sign in signs if not sign.needs_view}, due)
        in_view_only = {(self._topic, len(self._topic)), *(sign[:2] for sign in signs if sign.needs_view)}
        suspects = anywhere | index.holding_close(in_view_only, due)
        for reply in index.memories.get_many(index.rows_of.as_said(suspects)):
            in_view = self._view_of(reply).union(*(self._echoed.get(key, ()) for key in reply.sources))
            if in_view or reply.id in anywhere:
                yield from self._echoes_in(reply, in_view)

    def _echoes_in(self, reply: MemoryRecord, in_view: set[str]) -> Iterator[Echo]:
        question = self._index.memories.get(reply.follows or "")
        asked = set(terms(question.content)) if question and question.id not in self._originals else set()
        setting = _Setting(reply, in_view, partial(self._own_words, reply.conversation_id), asked)
        for memory in (reply, *excerpts_of(self._index, reply.id)):
            parts = sentences_of(memory.content)
            restated = self._originals_restated(parts, setting)
            if found := set().union(*restated):
                self._echoed[memory.id] = found  # an echo has echoes too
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
            for sign in self._signs_in(sentence, source, reading.claims if reading else ()):
                # Whatever has enough of the terms has one of the rarest, so only those need lead to the sign.
                for term in nlargest(len(sign.terms) - sign.least + 1, sign.terms, key=self._rarity):
                    self._signs[term].append(sign)

    def _signs_in(self, sentence: ComparedSentence, source: _Source, claims: Sequence[Claim]) -> Iterator[_Sign]:
        def sign(wording: Clause | Run, wanted: Iterable[str], *, anywhere: object = False, share: float = 1) -> _Sign:
            return _Sign(own := frozenset(wanted), ceil(share * len(own)), not anywhere, source, wording)

        yield from (sign(run, run, anywhere=source.is_personal) for run in runs_in(sentence.text, LONG_RUN))
        yield from (sign(run, run) for run in runs_in(sentence.text, SHORT_RUN) if source.is_personal)
        for clause in clauses_of(sentence, claims):
            for detail in clause.details:
                yield sign(clause, detail.terms, anywhere=source.is_personal and self._is_told_once(detail))
            if source.is_personal:
                yield sign(clause, clause.terms, share=MOST)
                if len(clause.terms) > 1 and clause.is_of_self and not clause.asks:
                    yield sign(clause, clause.terms, anywhere=True)

    def _view_of(self, reply: MemoryRecord) -> set[str]:
        """What was said in a conversation, or recalled for it, stays in view for the rest of it."""
        if reply.id not in self._views:
            memories, place, seen = self._index.memories, reply.conversation_id, set[str]()
            bearing = memories.ids_where(roles=["assistant"], conversation_id=place) if place else [reply.id]
            bearing += (key for key, original in self._originals.items() if place and original.conversation_id == place)
            for memory in memories.get_many(self._index.rows_of.as_said(bearing)):
                carried = map(self._carried.__getitem__, self._carried.keys() & {memory.id, *memory.sources})
                self._views[memory.id] = seen = seen.union(*carried)
        return self._views.get(reply.id, set())

    def _alike(self, sentence: ComparedSentence, setting: _Setting) -> Iterator[_Source]:
        if self._topic and self._topic <= sentence.terms and not self._topic <= setting.said:
            yield from (_Source(self._originals[key], is_personal=True) for key in setting.in_view)
        signs = (sign for term in sentence.terms & self._signs.keys() for sign in self._signs[term])
        met = (sign for sign in signs if len(sign.terms & sentence.terms) >= sign.least and setting.heeds(sign))
        for *_, source, wording in met:
            if isinstance(wording, Clause):
                is_alike = self._restates(sentence, wording, source, setting)
            else:
                is_alike = wording in runs_in(sentence.text, len(wording)) and self._quotes(wording, source, setting)
            if is_alike:
                yield source

    def _quotes(self, run: Run, source: _Source, setting: _Setting) -> bool:
        """Models have their pet phrases, so theirs count only if they are rare."""
        is_telling = source.is_personal or (any(map(is_rare, run)) and not self._is_stock(run, source.memory))
        return is_telling and not setting.said.issuperset(run)

    def _restates(self, sentence: ComparedSentence, clause: Clause, source: _Source, setting: _Setting) -> bool:
        original, shared = source.memory, clause.terms & sentence.terms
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
        return self._is_told_once(detail) and not detail.terms <= setting.said

    def _staying(self, **conditions: Any) -> set[str]:
        """The user's own turns that are in view, and are none of the originals."""
        own = self._index.memories.ids_where(roles=["user", "note"], states=["active", "faded", "merged"], **conditions)
        return set(own) - self._originals.keys()

    def _is_telling(self, detail: Detail, original: MemoryRecord) -> bool:
        """It is rare, and no model has come up with it unprompted."""
        return (len(detail.terms) > 1 or detail.is_rare) and not self._is_stock(detail.terms, original)

    def _is_stock(self, wording: Iterable[str], original: MemoryRecord) -> bool:
        """Some reply has these words that did not have the original in view."""
        memories, holders = self._index.memories, self._holding(frozenset(wording)) - self._originals.keys()
        replies = memories.ids_where(roles=["assistant"], among=holders) if holders else ()
        return any(original.id not in self._view_of(memories[key]) for key in replies)

    def _own_words(self, conversation_id: str | None) -> tuple[set[str], set[str]]:
        if conversation_id not in self._words_in:
            beside = self._staying(conversation_id=conversation_id) if conversation_id else ()
            turns = self._index.memories.get_many(beside)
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
    rarest = nlargest(SHORT_RUN, set(terms(memory.content)), key=index.keywords.rarity)
    same = {
        other.id
        for other in index.memories.get_many(index.holding_all(rarest))
        if (other.content, other.role, other.speaker, other.viewer)
        == (memory.content, memory.role, memory.speaker, memory.viewer)
    }
    merged = {key for twin in {memory.id, *same} for key in index.memories.merged_into.get(twin, ())}
    return [index.memories[key] for key in (same | merged) - {memory.id}]


def summaries_citing(index: UserIndex, ids: Iterable[str]) -> set[str]:
    return {summary for key in ids for summary in index.memories.summaries_of.get(key, ())}
