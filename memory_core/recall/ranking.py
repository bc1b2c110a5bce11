"""Scores candidates by the weights in the configuration, and says why."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from memory_core.language.details import contradicts
from memory_core.language.reranking import Reranker
from memory_core.language.terms import terms, words
from memory_core.model import Hit, Shown
from memory_core.recall.candidates import Candidates
from memory_core.recall.features import features, likeness_to_the_best
from memory_core.recall.relevance import Values

SCALE = 7.0  # log-odds of this size become a score of 0.63

# Each feature in words: when it raises a score, and when it lowers one.
REASONS = {
    "meaning": ("is close in meaning", ""),
    "nearby_words": ("sits among the request's words", ""),
    "like_the_best": ("is on the subject of the best matches", ""),
    "answer": ("answers a like question", ""),
    "thread": ("is near a matching turn", ""),
    "conversation": ("is from a conversation on the subject", ""),
    "same_conversation": ("is from this conversation", ""),
    "speaker": ("was said by the person asked about", ""),
    "said_then": ("was said around the time asked about", ""),
    "about_then": ("speaks of the time asked about", ""),
    "tells_when": ("says when", ""),
    "names": ("names somebody or something", ""),
    "preference": ("states a preference", ""),
    "asking": ("", "mostly asks"),
    "second_hand": ("", "is not the user's own word"),
    "importance": ("is important", ""),
    "recency": ("is recent", ""),
    "usefulness": ("has helped before", "has failed to help before"),
    "link": ("has helped together with another match", ""),
    "trust": ("comes from an agent whose memories help", "comes from an agent whose memories have not helped"),
    "graph": ("states a fact near what is asked", ""),
    "cluster": ("belongs to the topic that has come up", ""),
    "activation": ("is about somebody or something much on the user's mind", ""),
    "stored_activation": ("is likely to be needed again", "has gone quiet"),
    "praise": ("was praised", ""),
    "outdated": ("", "states something that no longer holds"),
    "rerank": ("is favoured by the reranker", "is doubted by the reranker"),
}
WORTH_A_WORD = 0.25
LOGGED_REASONS = 3
_RAISING = {name for name, (raising, _) in REASONS.items() if raising}


class Ranking:
    """Candidates best first. `rows`, `odds` (log-odds that a row is needed) and `scores` run in step."""

    def __init__(self, found: Candidates, conversation_id: str | None, reranker: Reranker | None = None) -> None:
        self.index = found.index
        self.query = found.query
        rows, weights = found.rows, vars(found.config.weights)
        # Of a given request most features say nothing, and are a plain 0.
        values = {
            name: value for name, value in features(found, conversation_id).items() if isinstance(value, np.ndarray)
        }
        self._names = list(values)
        parts = np.array(list(values.values()), np.float32)
        parts *= np.array([weights[name] for name in values], np.float32)[:, None]
        for name, second_look in (("like_the_best", likeness_to_the_best), ("rerank", partial(_verdicts, reranker))):
            if isinstance(value := second_look(found, parts), np.ndarray):
                self._names.append(name)
                parts = np.concatenate([parts, weights[name] * value[None]])
        odds = parts.sum(axis=0, dtype=np.float64)
        order = odds.argsort(kind="stable")[::-1]  # of equals, the newer
        order = order[odds[order] >= odds.max(initial=0) - found.config.margin]
        self.row_array = rows[order]
        self.rows: list[int] = self.row_array.tolist()
        self.odds = odds[order]
        self.is_request: list[bool] = found.relevance.is_request[self.row_array].tolist()
        self._parts, self._order = parts, order  # features by candidates, and the candidate at each place

    def explain(self, lines: Mapping[int, Shown]) -> None:
        """Gives the lines of these places their scores, and the features that count most."""
        places = np.fromiter(lines, np.intp, len(lines))
        parts = self._parts.take(self._order[places], axis=1).T * np.array([name in _RAISING for name in self._names])
        chief = np.array(self._names, object)[(-parts).argsort(kind="stable")[:, :LOGGED_REASONS]].tolist()
        counts = (parts >= WORTH_A_WORD).sum(axis=1).tolist()
        scores = _score(self.odds[places]).round(3).tolist()
        for line, score, names, count in zip(lines.values(), scores, chief, counts, strict=True):
            line.score, line.reasons = score, tuple(names[:count])

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        return _score(self.odds)

    def hit(self, place: int) -> Hit:
        row, score = self.rows[place], float(self.scores[place])
        odds = dict.fromkeys(REASONS, 0.0) | dict(
            zip(self._names, self._parts[:, self._order[place]].tolist(), strict=True)
        )
        scale = score / max(float(self.odds[place]), 1)
        parts = {name: value * scale for name, value in odds.items() if value}
        if self.odds[place] < 1:
            parts["floor"] = score - sum(parts.values())
        why = "; ".join(filter(None, [self._reasons(row, odds), *self._conflicts(row)]))
        return Hit(
            self.index.memory_at(row), self.index.text_at(row), score, parts, why, self.index.question_before(row)
        )

    def _reasons(self, row: int, odds: dict[str, float]) -> str:
        shared = [word for word in dict.fromkeys(words(self.index.text_at(row))) if self._is_asked(word)]
        reasons = [f"shares the words {', '.join(shared[:5])}"] if shared else []
        by_weight = sorted(REASONS.keys() - ({"nearby_words"} if shared else set()), key=lambda name: -abs(odds[name]))
        reasons += [text for name in by_weight if odds[name] >= WORTH_A_WORD and (text := REASONS[name][0])]
        against = [text for name in by_weight if odds[name] <= -WORTH_A_WORD and (text := REASONS[name][1])]
        sentence = f"It {'; it '.join(reasons[:5] or ['is loosely related'])}"
        return f"{sentence}; but it {' and '.join(against)}" if against else sentence

    def _is_asked(self, word: str) -> bool:
        """A code is shared only as a whole."""
        return bool(own := terms(word)) and self.query.terms.keys() >= set(own)

    def _conflicts(self, row: int) -> Iterator[str]:
        memory = self.index.memory_at(row)
        helped, failed = self.index.evidence.disagreement(memory.id)
        if helped and failed:
            yield f"the evidence conflicts: it helped {', '.join(helped)} but not {', '.join(failed)}"
        for other_row in self.rows[:10]:
            other = self.index.memory_at(other_row)
            if other.agent_id != memory.agent_id and contradicts(
                self.index.text_at(row), self.index.text_at(other_row)
            ):
                yield f"it conflicts with memory {other.id} of {other.agent_id or 'the user'}"


def in_words(reasons: Iterable[str]) -> str:
    """The why of a logged line."""
    return f"It {'; it '.join(REASONS[name][0] for name in reasons if name in REASONS) or 'is loosely related'}"


def _score(odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """From 0 to 1, in the same order."""
    return 1 - np.exp(np.logaddexp(0, odds) / -SCALE)


def _verdicts(reranker: Reranker | None, found: Candidates, parts: Values) -> ArrayLike:
    """The cross-encoder's, on the best so far."""
    if reranker is None or not len(found.rows):
        return 0
    best = np.argsort(-parts.sum(axis=0))[: found.config.rerank_candidates]
    verdicts = np.zeros(len(found.rows), np.float32)
    scores = reranker.score(found.query.text, [found.index.text_at(row) for row in found.rows[best]])
    verdicts[best] = scores - scores.min()
    return verdicts
