"""Chooses what the block says before any recalled turn: rules, the profile, and the facts that a request touches."""

from collections.abc import Iterable
from itertools import islice

from memory_core.config import RecallConfig
from memory_core.graph import Fact
from memory_core.graph.reasoning.reasoner import Reasoner
from memory_core.graph.relations import relation
from memory_core.recall.answers import reference_to
from memory_core.recall.block import FACTS_HEADING, PROFILE_HEADING, RULES_HEADING, BlockWriter, line_cost
from memory_core.recall.query import Query
from memory_core.signals.gaba import is_hidden

LEAST_SHARE = 160  # so that an allergy fits in a small budget too
CONSIDERED = 200
NEAR_FACTS, NEAR_A_SPEAKER = 8, 2
MAX_SENTINELS = 3


def rules_for(writer: BlockWriter, room: int, config: RecallConfig) -> tuple[str, ...]:
    """Where not all fit, the newest; in the order in which they were made."""
    active = [rule.id for rule in writer.knowledge.rules.all() if rule.active]
    chosen = _fitting(writer, reversed(active), _share(room, config.rules_share) - line_cost(RULES_HEADING))
    return tuple(reversed(chosen))


def profile_for(writer: BlockWriter, agent_id: str | None, room: int, config: RecallConfig) -> tuple[str, ...]:
    """Priority facts and what the user asked to have kept; then, in a third of the share, home, work and the like."""
    knowledge, memories = writer.knowledge, writer.index.memories
    share = _share(room, config.profile_share) - line_cost(PROFILE_HEADING)
    facts = knowledge.profile()[:CONSIDERED]
    kept = (
        memories.get(key)
        for key in dict.fromkeys([*reversed(writer.index.knowing.pinned), *reversed(knowledge.priorities.kept)])
    )
    in_force = (
        memory.id
        for memory in islice(kept, CONSIDERED)
        if memory and memory.is_recallable_by(agent_id) and not is_hidden(memory)
        if not knowledge.outdated(memory, memory.content)
    )
    # Health comes before anything that the user has merely asked for; a cousin's name comes after.
    vital, other = (
        [f.id for f in facts if f.priority and bool(relation(f.predicate).group) == is_tie] for is_tie in (False, True)
    )
    chosen = _fitting(writer, [*vital, *in_force, *other], share)
    left = min(share - sum(map(writer.cost_of, chosen)), round(room * config.profile_share / 3))
    return (
        *chosen,
        *_fitting(writer, (fact.id for fact in facts if not fact.priority and relation(fact.predicate).one), left),
    )


def facts_for(
    writer: BlockWriter,
    query: Query,
    last_reply: str,
    known: set[str],
    room: int,
    config: RecallConfig,
    reasoner: Reasoner | None,
) -> list[str]:
    """The right value for any wrong one that was just mentioned, the graph's answer, then the facts nearby."""
    knowledge = writer.knowledge
    tripped = (sentinel for text in (query.text, last_reply) for sentinel in knowledge.sentinels.tripped_by(text))
    corrections = (f"!{sentinel.wrong.id}" for sentinel in tripped if sentinel.was_corrected)
    # All that a speaker has said is near that speaker's name, so there only the nearest tells anything.
    facts = knowledge.graph.facts_near(query.text, NEAR_A_SPEAKER if query.speakers else NEAR_FACTS)
    near = (_reference(fact) for fact in facts if fact.id not in known)
    answer = reference_to(knowledge.graph.answer_in_passing(query.text, reasoner), knowledge.graph)
    wanted = dict.fromkeys([*islice(corrections, MAX_SENTINELS), *filter(None, [answer]), *near])
    return _fitting(writer, wanted, _share(room, config.facts_share) - line_cost(FACTS_HEADING))


def _reference(fact: Fact) -> str:
    return fact.id if fact.state == "current" else f"~{fact.id}"


def _share(room: int, share: float) -> int:
    return round(max(room * share, min(LEAST_SHARE, room / 2))) if share else 0


def _fitting(writer: BlockWriter, references: Iterable[str], room: int) -> list[str]:
    chosen = []
    for reference in references:
        if 0 < (size := writer.cost_of(reference)) <= room:
            chosen.append(reference)
            room -= size
    return chosen
