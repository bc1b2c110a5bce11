"""The features on which candidates are scored. Each has the name of its weight in `config.Weights`."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from memory_core.index.rows import code_of
from memory_core.recall.candidates import Candidates
from memory_core.recall.relevance import REQUEST_DISCOUNT, Values

SECONDS_PER_DAY = 86_400
OPENING_TURNS = 2  # people lead with their news
MAX_USES = 10
PREFERENCE_BY_MEANING = 0.7
PREFERENCE_SLOPE = 0.15
SCATTERED = 0.5  # where several answers are wanted, the talk around a match counts for so much less
FIRST_PASS_SOFTNESS = 1.5  # how evenly the best of the first pass share their say

_DISCOUNTS = np.array([1, REQUEST_DISCOUNT], np.float32)  # for False and for True


def features(found: Candidates, conversation_id: str | None) -> dict[str, ArrayLike]:
    inherits = _inherits(found)
    return (
        _match(found, inherits)
        | _context(found, inherits, conversation_id)
        | _who_and_when(found)
        | _standing(found)
        | _known(found)
    )


def likeness_to_the_best(found: Candidates, parts: Values) -> ArrayLike:
    """A request for advice seldom has the words of what it needs, but its best matches show the subject."""
    if not found.query.wants_advice or len(found.rows) < 2:
        return 0
    odds = parts.sum(axis=0)
    say = np.exp((odds - odds.max()) / FIRST_PASS_SOFTNESS)
    say /= say.sum()
    peculiar = found.relevance.peculiarities(found.rows)
    # Less each row's likeness to itself, or the first pass would only be told its own opinion.
    likeness: Values = np.vecdot(peculiar, np.einsum("i,ij->j", say, peculiar)) - say * np.vecdot(peculiar, peculiar)
    return likeness


def _match(found: Candidates, inherits: Values | float) -> dict[str, ArrayLike]:
    rows, relevance, columns = found.rows, found.relevance, found.index.columns
    before, after, two_before, _ = found.around
    asked = np.where(columns.is_bare_answer[rows], before, rows)
    discount = _DISCOUNTS.take(found.is_request)
    meaning = np.maximum(relevance.meaning[rows], relevance.meaning[asked] * inherits) * discount
    own, around = relevance.coverage(rows, [before, after, two_before])
    # A request for advice seldom has the words of the preference that it needs, so there meaning must decide.
    by_words, preference = discount, 0
    if found.query.wants_advice:
        stated = columns.preference[rows] * found.query.wants_advice
        by_words = discount * (1 - PREFERENCE_BY_MEANING * stated)
        preference = stated * (1 + np.maximum(meaning, 0) * PREFERENCE_SLOPE)
    nearby = (own + (around - own) * inherits) * by_words
    return {
        "meaning": meaning,
        "keywords": relevance.keywords[rows] * by_words,
        "coverage": own * by_words,
        "nearby_words": nearby * SCATTERED if found.query.asks_for_several else nearby,
        "preference": preference,
    }


def _inherits(found: Candidates) -> Values | float:
    """The reply to a like question resembles this one through no merit of its own, unless a reply is what is sought."""
    return 1 if found.query.asks_of_assistant else _DISCOUNTS.take(found.index.columns.by_assistant[found.rows])


def _context(found: Candidates, inherits: Values | float, conversation_id: str | None) -> dict[str, ArrayLike]:
    """What a turn inherits from the talk around it."""
    rows, columns = found.rows, found.index.columns
    overall, conversation = found.relevance.overall, columns.conversation[rows]
    before, after, two_before, two_after = found.around
    in_dialogue = np.logical_or(before, after) & found.tells
    return {
        "answer": overall[before] * columns.answers[rows] * inherits,
        "thread": (overall[two_before] + overall[two_after]) * found.tells,
        "conversation": 0
        if found.query.asks_for_several
        else _peaks(conversation, overall[rows] * found.tells) * in_dialogue,
        "same_conversation": conversation == found.index.conversations.get(code_of(conversation_id), -1)
        if conversation_id
        else 0,
        "opening": (columns.depth[rows] < OPENING_TURNS) & in_dialogue & ~columns.by_assistant[rows],
    }


def _peaks(groups: NDArray[np.int32], values: Values) -> Values:
    """For each value, the highest of its group."""
    peaks = np.zeros(groups.max(initial=0) + 1, np.float32)
    np.maximum.at(peaks, groups, values)
    return peaks[groups]


def _who_and_when(found: Candidates) -> dict[str, ArrayLike]:
    rows, index, query = found.rows, found.index, found.query
    speaker: ArrayLike = 0
    if query.speakers:  # of several people named, the first is most often the one asked about
        is_theirs = np.isin(index.columns.speaker[rows], [code_of(name) for name in query.speakers[0]])
        speaker = is_theirs * (1 if len(query.speakers) == 1 else 0.5)
    said_then, about_then = found.relevance.in_time(rows) if query.periods else (0, 0)
    dated = index.columns.about_first[rows] > 0
    return {
        "speaker": speaker,
        "said_then": said_then * (1 if query.asks_of_record or query.speakers else 0.15),
        "about_then": about_then,
        "dated": dated,
        "tells_when": dated if query.asks_when else 0,
    }


def _standing(found: Candidates) -> dict[str, ArrayLike]:
    """What a memory brings whatever the words of the request."""
    rows, index, query, columns = found.rows, found.index, found.query, found.index.columns
    age_days = np.maximum(query.now.timestamp() - columns.said_at[rows], 0) / SECONDS_PER_DAY
    trust: Values | float = 0
    for agent, earned in index.evidence.trust().items():
        trust = trust + np.float32(earned) * (columns.shared[rows] & (columns.agent[rows] == code_of(agent)))
    particulars, asking = columns.particulars[rows], columns.asking[rows]
    return {
        "news": columns.news[rows] * (1 - asking),
        "particulars": particulars,
        "names": particulars if query.asks_for_a_name else 0,
        "event": columns.tells_event[rows],
        "asking": 0 if query.asks_of_requests else asking,
        "second_hand": 2 * columns.is_summary[rows] + (0 if query.asks_of_assistant else columns.by_assistant[rows]),
        "importance": columns.importance[rows],
        "recency": 0.5 ** (age_days / found.config.recency_half_life_days),
        "use": np.minimum(columns.uses[rows], MAX_USES) / MAX_USES,
        "usefulness": found.spread(found.usefulness),
        "link": found.spread(found.linked),
        "trust": trust,
    }


def _known(found: Candidates) -> dict[str, ArrayLike]:
    """What the graph and the signals say."""
    knowledge, query = found.knowledge, found.query
    telling = partial(found.spread, only=found.tells)
    return {
        "graph": found.spread(found.by_graph),
        "cluster": telling(found.clustered),
        "activation": telling(knowledge.entities.activation_of_turns(found.ids, query.now)),
        "stored_activation": telling(knowledge.activations),
        "praise": found.spread(knowledge.priorities.praised),
        "outdated": 0 if query.asks_of_record else found.spread(_outdated(found)),
    }


def _outdated(found: Candidates) -> dict[str, float]:
    suspects = found.knowledge.maybe_outdated.intersection(found.ids)
    return dict.fromkeys(filter(found.knowledge.graph.outdated, suspects), 1.0)
