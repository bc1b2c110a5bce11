"""What the candidates gain from each other, and from what is known of them. `config.Weights` has each one's weight."""

from collections.abc import Mapping
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from memory_core.index.rows import code_of
from memory_core.recall.candidates import Candidates
from memory_core.recall.matching import Mask, Values

Features: TypeAlias = dict[str, NDArray[Any] | float]  # one that says nothing of this request is a plain 0

OF_AN_ANSWER = 2  # a question's match counts this much more for its answer than for any other neighbour
BEST, SOFTNESS = 48, 1.1  # so many of a first pass have a say in the second, shared this evenly
RESTATES = 0.25  # from this likeness, a row is about the same thing as another
REVISIONS, MAY_REVISE = 3, 0.1  # so many later figures come with the best match, from this likeness
SECONDS_PER_DAY = 86_400
MAX_USES = 10


def first_look(found: Candidates, conversation_id: str | None) -> Features:
    own = found.matcher.features(found.rows)
    return {**own, **_context(found, own), **_standing(found, conversation_id), **_known(found)}


def second_look(found: Candidates, total: Values) -> Features:
    """What the best of the first look tell of the others."""
    rows, columns, needs = found.rows, found.matcher.index.columns, found.matcher.query.needs
    best = np.argsort(-total)[:BEST]
    if len(best := best[columns.embedded[rows[best]] & ~found.matcher.only_asks(rows[best])]) == 0:
        return {}
    peculiar = found.matcher.peculiarities(rows)
    likeness = peculiar @ peculiar[best].T
    likeness[best, np.arange(len(best))] = 0
    say = np.exp((total[best] - total[best[0]]) / SOFTNESS)
    is_later = (rows[:, None] > rows[best]) & ~columns.by_assistant[rows[best]]
    # A figure that is revised is often told in other words than the first time, and so than the request.
    may_revise = (columns.said_at[rows] > columns.said_at[rows[best[0]]]) & columns.has_figure[rows]
    may_revise &= ~(columns.is_bare_answer[rows] | columns.looks_up[rows])
    revises = likeness[:, 0] * (may_revise & columns.has_figure[rows[best[0]]]) * (1 - needs.advice)
    # Where advice or many things are wanted, the request seldom has their words, but its best matches do.
    on_subject = likeness @ (say / say.sum()) * ~columns.looks_up[rows]
    repeats = np.maximum((likeness * is_later).max(axis=1) - RESTATES, 0) * (revises < RESTATES)
    return {
        "like_the_best": on_subject * max(needs.advice, needs.scattered),
        "revision": revises * (revises >= max(MAY_REVISE, np.sort(revises)[-REVISIONS:][0])),
        "repetition": repeats * needs.scattered,
    }


def _context(found: Candidates, own: Mapping[str, Values]) -> Features:
    """What a row inherits from the talk around it.

    Between people one thing is told over several turns. A message to an assistant stands by itself, unless it answers
    or goes on from the last.
    """
    matcher, rows = found.matcher, found.rows
    columns, needs = matcher.index.columns, matcher.query.needs
    is_own, tells = ~columns.by_assistant[rows], ~matcher.only_asks(rows)
    match = np.maximum(own["meaning"] + own["keywords"] / 2, 0)
    around = _peaks(columns.memory[rows], match, len(matcher.index.rows_of.table))[matcher.neighbours(rows)]
    conversation = _peaks(columns.conversation[rows], match * is_own, len(matcher.index.conversations))
    conversation[0] = 0  # notes are in none
    inherited = around.sum(axis=0) * (columns.speaker[rows] != 0) + around[2] * columns.goes_on[rows]
    inherited += OF_AN_ANSWER * around[0] * columns.answers[rows]
    return {
        "thread": inherited * (is_own & tells),
        "conversation": conversation[columns.conversation[rows]] * tells * (1 - needs.scattered),
        "overview": np.array([*map(found.overview.get, rows.tolist(), repeat(0.0))]) if found.overview else 0,
    }


def _peaks(groups: np.ndarray, values: Values, count: int) -> Values:
    """The highest value of each group."""
    peaks = np.zeros(count, np.float32)
    np.maximum.at(peaks, groups, values)
    return peaks


def _standing(found: Candidates, conversation_id: str | None) -> Features:
    """What a memory brings whatever the words of the request."""
    rows, index, columns = found.rows, found.matcher.index, found.matcher.index.columns
    age_days = np.maximum(found.matcher.query.now.timestamp() - columns.said_at[rows], 0) / SECONDS_PER_DAY
    trust: Values | float = 0
    for agent, earned in index.evidence.trust().items():
        trust = trust + np.float32(earned) * (columns.shared[rows] & (columns.agent[rows] == code_of(agent)))
    conversation = index.conversations.get(code_of(conversation_id))
    return {
        "same_conversation": columns.conversation[rows] == conversation if conversation else 0,
        "importance": columns.importance[rows],
        "recency": 0.5 ** (age_days / found.config.recency_half_life_days),
        "use": np.minimum(columns.uses[rows], MAX_USES) / MAX_USES,
        "usefulness": _spread(found, found.usefulness),
        "link": _spread(found, found.linked),
        "trust": trust,
    }


def _known(found: Candidates) -> Features:
    """What the graph and the signals say."""
    knowledge, query = found.knowledge, found.matcher.query
    tells = ~found.matcher.index.columns.only_asks[found.rows]
    outdated = filter(knowledge.graph.outdated, knowledge.maybe_outdated.intersection(found.ids))
    return {
        "graph": _spread(found, found.by_graph),
        "cluster": _spread(found, found.clustered, tells),
        "activation": _spread(found, knowledge.entities.activation_of_turns(found.ids, query.now), tells),
        "stored_activation": _spread(found, knowledge.activations, tells),
        "praise": _spread(found, knowledge.priorities.praised),
        "outdated": _spread(found, dict.fromkeys(outdated, 1 - query.needs.lookup / 2)),
    }


def _spread(found: Candidates, by_memory: Mapping[str, float], only: Mask | bool = True) -> Values | float:
    """A value per memory, laid out over the rows."""
    if not by_memory:
        return 0
    return np.fromiter(map(by_memory.get, found.ids, repeat(0.0)), np.float32, len(found.ids)) * only
