"""Gives each candidate its chance of being needed, by the weights in the configuration, and says why."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from memory_core.config import RecallConfig
from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.intent.needs import Needs
from memory_core.language.models import Reranker
from memory_core.language.traits import contradicts
from memory_core.language.words import terms, words
from memory_core.model import Shown
from memory_core.recall.candidates import Candidates
from memory_core.recall.features import Features, first_look, second_look
from memory_core.recall.matching import Mask, Matcher, Values
from memory_core.recall.query import Query
from memory_core.results import Hit
from memory_core.signals.knowledge import Knowledge

# The chance that memory holds anything for a request: a constant, what the best row shows, and the request's kind.
UNLIKELY, BY_KIND = -2.8, 2.0
EVIDENCE = {"meaning": 1.6, "coverage": 4.8, "speaker": 7, "time": 5, "usefulness": 20, "link": 10, "overview": 20}
NEED = Needs(task=0.025, advice=0.6, lookup=1, tells=0.1, resume=1, profile=1, filler=1e-6)
# A row with less evidence than this is unrelated, however few others there are. Ties to a related one count too.
RELATED, TIES = 2.0, {"keywords": 0.3, "thread": 0.6, "like_the_best": 12, "revision": 8, "graph": 5, "cluster": 5}
BROUGHT_ALONG = {"link": 0.06, "revision": 0.05}  # a row has at least this chance, times these features
# And that a row is what it holds: a constant, how well other rows match, and whether the answer lies in several.
BIAS, RIVALRY, SCATTER = -2.8, 0.69, 1.2
MISLEADING = 0.02  # beside its tokens, a line costs this much where memory has nothing for the request
DIRECT = 0.25  # the chance from which a row answers the request directly

# Each feature in words: when it raises a score, and when it lowers one.
REASONS = {
    "meaning": ("is close in meaning", ""),
    "like_the_best": ("is on the subject of the best matches", ""),
    "revision": ("may revise the best match", ""),
    "thread": ("answers a like question, or is near a matching turn", ""),
    "conversation": ("is from a conversation on the subject", ""),
    "same_conversation": ("is from this conversation", ""),
    "speaker": ("was said by the person asked about", ""),
    "time": ("was said around the time asked about, or speaks of it", ""),
    "tells_when": ("says when", ""),
    "preference": ("states a preference", ""),
    "layout": ("is a list, a table or code", ""),
    "overview": ("belongs to the overview that is asked for", ""),
    "repetition": ("", "repeats what was said before"),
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
    """Candidates best first. `rows` and `chances` run in step; below `least_chance`, a line is not worth having."""

    def __init__(
        self,
        engine: Engine,
        index: UserIndex,
        knowledge: Knowledge,
        query: Query,
        allowed: Mask,
        config: RecallConfig,
        conversation_id: str | None = None,
    ) -> None:
        self.index, self.query = index, query
        matcher = Matcher(index, query, allowed, engine.encoder.baselines)
        found = Candidates(matcher, knowledge, config)
        features = first_look(found, conversation_id)
        self._weights, self._parts = vars(config.weights), dict[str, Values]()
        total = self._add(np.zeros(len(found.rows), np.float32), features)
        features |= (second := second_look(found, total))
        total = self._add(total, second)
        total = self._add(total, {"rerank": _verdicts(engine.reranker, found, total)})
        tells, needs = ~matcher.only_asks(found.rows), query.needs

        evidence = _weighted(features, EVIDENCE)
        self.relevance = float(_chance(UNLIKELY + np.max(evidence, initial=0) + BY_KIND * np.log(np.dot(needs, NEED))))
        rivals = np.logaddexp.reduce(total[tells], initial=0)
        chances = _chance(total + BIAS - RIVALRY * rivals + SCATTER * needs.scattered)
        chances *= evidence + _weighted(features, TIES) >= RELATED * (1 - needs.scattered / 3)
        chances = np.float32(self.relevance) * np.maximum(chances, _weighted(features, BROUGHT_ALONG))
        order = np.lexsort((total, chances))[::-1]  # of equals, the newer
        self._order = order[chances[order] > DIRECT * index.columns.faded[found.rows[order]]]
        self.rows, self.chances = found.rows[self._order], chances[self._order]
        self.least_chance = config.least_chance + MISLEADING * (1 - self.relevance)

    def explain(self, lines: Mapping[int, Shown]) -> None:
        """Gives the lines of these places their scores, and the features that count most."""
        names = [name for name in self._parts if name in _RAISING]
        parts = np.array([self._parts[name] for name in names])[:, self._order[[*lines]]].T
        chief = np.array(names, object)[(-parts).argsort(kind="stable")[:, :LOGGED_REASONS]].tolist()
        counts = (parts >= WORTH_A_WORD).sum(axis=1).tolist()
        for (place, line), own, count in zip(lines.items(), chief, counts, strict=True):
            line.score, line.reasons = round(float(self.chances[place]), 4), tuple(own[:count])

    def hit(self, place: int) -> Hit:
        index, row, score = self.index, int(self.rows[place]), float(self.chances[place])
        odds = {name: float(values[self._order[place]]) for name, values in self._parts.items()}
        scale = score / max(sum(odds.values()), 1)
        parts = {name: value * scale for name, value in odds.items() if value}
        if sum(odds.values()) < 1:
            parts["floor"] = score - sum(parts.values())
        why = "; ".join(filter(None, [self._reasons(row, dict.fromkeys(REASONS, 0.0) | odds), *self._conflicts(row)]))
        return Hit(index.memory_at(row), index.text_at(row), score, parts, why, index.question_before(row))

    def _add(self, total: Values, features: Features) -> Values:
        for name, values in features.items():
            if isinstance(values, np.ndarray):
                self._parts[name] = np.multiply(values, self._weights.get(name, 0), dtype=np.float32)
                total = total + self._parts[name]
        return total

    def _reasons(self, row: int, odds: dict[str, float]) -> str:
        shared = [word for word in dict.fromkeys(words(self.index.text_at(row))) if self._is_asked(word)]
        reasons = [f"shares the words {', '.join(shared[:5])}"] if shared else []
        by_weight = sorted(REASONS, key=lambda name: -abs(odds[name]))
        reasons += [text for name in by_weight if odds[name] >= WORTH_A_WORD and (text := REASONS[name][0])]
        against = [text for name in by_weight if odds[name] <= -WORTH_A_WORD and (text := REASONS[name][1])]
        sentence = f"It {'; it '.join(reasons[:5] or ['is loosely related'])}"
        return f"{sentence}; but it {' and '.join(against)}" if against else sentence

    def _is_asked(self, word: str) -> bool:
        """A code is shared only as a whole."""
        return bool(own := terms(word)) and self.query.terms.keys() >= set(own)

    def _conflicts(self, row: int) -> Iterator[str]:
        index, memory = self.index, self.index.memory_at(row)
        helped, failed = index.evidence.disagreement(memory.id)
        if helped and failed:
            yield f"the evidence conflicts: it helped {', '.join(helped)} but not {', '.join(failed)}"
        best = self.rows[:10]
        for rival in best[index.columns.agent[best] != index.columns.agent[row]].tolist():
            if contradicts(index.text_at(row), index.text_at(rival)):
                other = index.memory_at(rival)
                yield f"it conflicts with memory {other.id} of {other.agent_id or 'the user'}"


def in_words(reasons: Iterable[str]) -> str:
    """The why of a logged line."""
    return f"It {'; it '.join(REASONS[name][0] for name in reasons if name in REASONS) or 'is loosely related'}"


def _weighted(features: Features, weights: Mapping[str, float]) -> Values:
    """What speaks for each row, whatever speaks against it."""
    total: Any = sum(weight * np.maximum(features.get(name, 0), 0) for name, weight in weights.items())
    return np.asarray(total, np.float32)


def _chance(odds: Values) -> Values:
    chance: Values = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
    return chance


def _verdicts(reranker: Reranker | None, found: Candidates, total: Values) -> Values | float:
    """The cross-encoder's, on the best so far."""
    if reranker is None or not len(found.rows):
        return 0
    best = np.argsort(-total)[: found.config.rerank_candidates]
    verdicts = np.zeros(len(found.rows), np.float32)
    scores = reranker.score(found.matcher.query.text, [found.matcher.index.text_at(row) for row in found.rows[best]])
    verdicts[best] = scores - scores.min()
    return verdicts
