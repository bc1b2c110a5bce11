"""Finds the turns that a request to forget alludes to, where it names its matter in other words than were used."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from memory_core.index import UserIndex
from memory_core.language.baseline import Baseline, script_of
from memory_core.language.embedding import Vectors, unit_length
from memory_core.language.encoder import Encoder
from memory_core.language.relations import relation
from memory_core.language.segments import sentences
from memory_core.language.words import terms, words
from memory_core.model import MemoryRecord

MAX_WORDS, MAX_ROWS = 16, 60
CARRYING = 0.8  # of the likeness that a phrase has to its likest word, at which another of its words counts too
STEM, ENDING = 5, 3  # letters: in any form, a word keeps its first so many, and all but its last so many
# Scores are in spreads of the likeness of unrelated texts, so that they depend little on the embedder and the language.
LEAST = 2.7
LEAD, CROWD = 1.2, 4  # among many turns some are alike by chance, so one must lead all but so many by so much
HINT = 1.2  # for each sign other than meaning
ONLY_ASKS = 0.6  # the weight of a mere question, which tells little that one would want forgotten


class Allusion(NamedTuple):
    """The turns, and the wordings by which their sentences on the matter are known. The first is the matter's name."""

    turns: list[MemoryRecord]
    wordings: list[str]


def alluded_to(
    encoder: Encoder, index: UserIndex, request: MemoryRecord, phrase: str, among: Collection[str] | None
) -> Allusion:
    """The turns that name the matter; and the likest of all, if it stands out, with those like it in its conversation.

    Hidden turns compete too, or else a request that is made again would take the next best. So do the likest
    of those that are not `among` the given ones.
    """
    said = [word for word in dict.fromkeys(words(phrase)) if terms(word)][-MAX_WORDS:]
    if not said or (vectors := encoder.encode([phrase, *said])) is None:
        return Allusion([], [])
    # Most words of "what I told you about the loan" only lead up to the one that carries its meaning.
    baseline = encoder.baselines.near(vectors[0], script_of(phrase))
    centred = unit_length(vectors - baseline.centre)
    weights = np.maximum(centred[1:] @ centred[0], 0)
    carrying = np.flatnonzero(weights >= CARRYING * weights.max())
    query = unit_length(vectors[0] + vectors[1:][carrying].mean(axis=0))
    search = _Search(encoder, index, request, " ".join(said[at] for at in carrying), query, baseline)

    scores = {turn.id: search.score(turn) for turn in search.candidates(among)}
    naming = {key for key in scores if key in search.holders or all(search.forms_in(index.memories[key].content))}
    crowd = sorted((scores[key] for key in scores.keys() - naming), reverse=True)[CROWD:]
    least = max([LEAST, *(score + LEAD for score in crowd)])
    likely = index.memories.get_many(key for key in scores if scores[key] >= (LEAST if key in naming else least))
    if not (best := max(likely, key=lambda turn: scores[turn.id], default=None)):
        return Allusion([], [])
    places = {best.conversation_id, request.conversation_id} - {None}
    meant = [turn for turn in likely if turn is best or turn.id in naming or turn.conversation_id in places]
    passages = (index.text_at(search.best_row(turn)) for turn in meant if turn.id not in search.holders)
    return Allusion(meant, [search.name, *(sentence for passage in passages for sentence in sentences(passage))])


class _Search:
    def __init__(
        self, encoder: Encoder, index: UserIndex, request: MemoryRecord, name: str, query: Vectors, baseline: Baseline
    ) -> None:
        self._encoder, self._index, self._request = encoder, index, request
        self._query, self._baseline = query, baseline
        self.name, self.holders = name, index.holding_all(terms(name))
        self._likeness = self._in_spreads(index.vectors.similarities(query))
        self._just_said = {turn.id for turn in index.before(request, 2)}

    def candidates(self, among: Collection[str] | None) -> Iterator[MemoryRecord]:
        """The user's earlier turns that have the name, are among the likest, or led to a reply of which that holds."""
        index = self._index
        likest = map(index.id_at, np.argsort(-self._likeness)[:MAX_ROWS].tolist())
        holders = self.holders if among is None else self.holders.intersection(among)
        found = index.memories.get_many({*holders, *self._just_said, *filter(None, likest)})
        keys = {memory.id if memory.is_first_hand else memory.follows or "" for memory in found}
        turns = index.memories.get_many(index.rows_of.as_said(index.memories.keys() & keys))
        return (turn for turn in turns if _may_be_meant(index, self._request, turn))

    def score(self, turn: MemoryRecord) -> float:
        """The general word for what a turn tells is often in its reply, or in a fact's label: "takes medication"."""
        index, row = self._index, self.best_row(turn)
        claims = [claim for claim in index.readings[turn.id].claims if not relation(claim.predicate).group]
        labels = [claim.predicate.replace("_", " ") for claim in claims]
        reply = reply_row(index, turn.id)
        own, beside = float(self._likeness[row]), [float(self._likeness[reply])]
        if turn.id not in self.holders and (vectors := self._encoder.encode(labels)) is not None:
            beside += self._in_spreads(vectors @ self._query).tolist()
        texts = turn.content, index.text_at(reply) if reply else "", " ".join(claim.wording for claim in claims)
        hints = sum(any(self.forms_in(text)) for text in texts) + (turn.id in self._just_said)
        hints += turn.id in self.holders or all(self.forms_in(turn.content))
        weight = ONLY_ASKS if index.columns.only_asks[row] and not claims else 1
        return weight * (max(own, (own + max(beside)) / 2) + HINT * hints)

    def best_row(self, turn: MemoryRecord) -> int:
        return max(self._index.rows_of[turn.id], key=self._likeness.__getitem__)

    def forms_in(self, text: str) -> list[bool]:
        """For each word of the name, whether the text has it. The stemmer knows few languages, and no compounds."""
        stems, said = set(terms(text)), " ".join(words(text))
        return [
            stems.issuperset(terms(word)) or (len(word) >= STEM and word[: max(STEM, len(word) - ENDING)] in said)
            for word in self.name.split()
        ]

    def _in_spreads(self, cosines: Vectors) -> Vectors:
        return self._baseline.likeness_of(cosines) / np.float32(self._baseline.spread)


def _may_be_meant(index: UserIndex, request: MemoryRecord, turn: MemoryRecord) -> bool:
    reading = index.readings.get(turn.id)
    if reading is None or reading.forgets or not turn.is_first_hand:
        return False
    return turn.created_at <= request.created_at and turn.is_recallable_by(request.viewer, in_any_project=True)


def reply_row(index: UserIndex, turn_id: str) -> int:
    """The first row of the reply to a turn, or the blank row."""
    row = int(index.columns.after[index.rows_of[turn_id][-1]])
    return row if index.columns.by_assistant[row] else 0
