"""Chooses what the block says before any recalled turn: rules, the profile, and the facts that a request touches."""

from collections.abc import Iterable
from itertools import islice

from memory_core.config import RecallConfig
from memory_core.dialogue import Dialogue
from memory_core.graph import Fact
from memory_core.graph.reasoner import Reasoner
from memory_core.graph.records import USER_ID
from memory_core.language.relations import relation
from memory_core.model import Alert, Briefing, Reference, Shown
from memory_core.recall.answers import reference_to
from memory_core.recall.block import FACTS_HEADING, PROFILE_HEADING, RULES_HEADING, BlockWriter, line_cost
from memory_core.recall.query import LIKELY, Query, ends
from memory_core.recall.ranking import Ranking
from memory_core.signals.suppression import is_hidden

LEAST_SHARE = 160  # so that an allergy fits in a small budget too
CONSIDERED = 200
NEAR_FACTS, NEAR_A_SPEAKER = 8, 2
MAX_SENTINELS = 3
SURE, ROOM_PER_SURE_LINE = 0.05, 400
CONFIDENT = 0.65
WHOLE_PROFILE = 0.6  # of the room, for a request that asks what is known of the user


def wanted_briefing(
    writer: BlockWriter, dialogue: Dialogue, query: Query, room: int, config: RecallConfig, reasoner: Reasoner | None
) -> Briefing:
    """The stable parts, and every fact of use."""
    stable = stable_briefing(writer, room, config)
    rules, profile = stable.rules, stable.profile
    if dialogue.edited_away:
        rules, profile = _unedited(writer, dialogue, rules), _unedited(writer, dialogue, profile)
    last_reply = "".join(ends(message.content) for message in dialogue.earlier[-1:] if message.role == "assistant")
    return Briefing(rules, profile, _facts(writer, query, last_reply, reasoner))


def stable_briefing(writer: BlockWriter, room: int, config: RecallConfig) -> Briefing:
    """Rules and the profile, sized by the budget alone so that only their content changes them."""
    occasion = (writer.stamp, room, config.rules_share, config.profile_share)

    def chosen() -> Briefing:
        rules = _rules(writer, room, config) if writer.policy.rules else ()
        return Briefing(rules, _profile(writer, room, config) if writer.policy.profile else ())

    return writer.knowledge.kept("stable briefing", occasion, chosen)


def room_for_documents(room: int, config: RecallConfig) -> int:
    """Never at the cost of the rules and the profile."""
    left = room - _share(room, config.rules_share) - _share(room, config.profile_share)
    return min(left, round(room * config.documents_share))


def fitted(
    writer: BlockWriter, wanted: Briefing, alert: Alert | None, ranking: Ranking, room: int, config: RecallConfig
) -> Briefing:
    """No room is kept for a fact that the profile has, or whose own turn is all but sure to be shown."""
    facts: tuple[Reference, ...] = ()
    if wanted.facts:
        sure = {writer.index.id_at(row) for row in ranking.rows[ranking.chances >= SURE][: room // ROOM_PER_SURE_LINE]}
        untold = (
            key for key in wanted.facts if key.id not in wanted.profile and sure.isdisjoint(_told_in(writer, key))
        )
        share = WHOLE_PROFILE if ranking.query.needs.profile >= LIKELY else config.facts_share
        facts = tuple(_fitting(writer, untold, _share(room, share) - line_cost(FACTS_HEADING)))
    for cautions in (True, False):
        if writer.briefing_cost(fuller := Briefing(wanted.rules, wanted.profile, facts, alert, cautions)) <= room:
            return fuller
    return Briefing(wanted.rules, wanted.profile, alert=alert)


def _unedited(writer: BlockWriter, dialogue: Dialogue, references: tuple[str, ...]) -> tuple[str, ...]:
    """The edit is not yet learned, but its own request must not be told what it has just taken back."""
    texts = ({writer.index.memories[source].content for source in writer.item(key)[1]} for key in references)
    return tuple(key for key, own in zip(references, texts, strict=True) if not own <= dialogue.edited_away)


def trimmed(writer: BlockWriter, briefing: Briefing, shown: tuple[Shown, ...], dialogue: Dialogue) -> Briefing:
    """Drops the facts whose own turn the model has anyway, and a caution that has nothing to caution about."""
    sizes = {line.id: line.stop - line.start for line in shown} if briefing.facts else {}

    def is_told(reference: Reference) -> bool:
        texts = ((turn, writer.index.memories[turn].content) for turn in _told_in(writer, reference))
        return any(sizes.get(turn) == len(text) or dialogue.holds(text) for turn, text in texts)

    facts = tuple(reference for reference in briefing.facts if not is_told(reference))
    cautions = briefing.cautions and (briefing.alert == "frustration" or bool(facts or shown))
    sources = tuple(dict.fromkeys(writer.stable(briefing).sources + writer.sources_of(facts)))
    return Briefing(briefing.rules, briefing.profile, facts, briefing.alert, cautions, sources)


def _told_in(writer: BlockWriter, reference: Reference) -> tuple[str, ...]:
    """The turns that state this fact in so many words."""
    fact = writer.knowledge.graph.stated(reference.id) if reference.kind == "current" else None
    return () if fact is None or fact.confirmed else fact.cited


def _rules(writer: BlockWriter, room: int, config: RecallConfig) -> tuple[str, ...]:
    """Where not all fit, the newest; in the order in which they were made."""
    active = [Reference(rule.id) for rule in writer.knowledge.rules.latest_active(CONSIDERED)]
    chosen = _fitting(writer, active, _share(room, config.rules_share) - line_cost(RULES_HEADING))
    return tuple(rule.id for rule in reversed(chosen))


def _profile(writer: BlockWriter, room: int, config: RecallConfig) -> tuple[str, ...]:
    """Priority facts and what the user asked to have kept; then, in a third of the share, home, work and the like."""
    knowledge, memories = writer.knowledge, writer.index.memories
    share = _share(room, config.profile_share) - line_cost(PROFILE_HEADING)
    facts = [fact for fact in knowledge.profile(CONSIDERED) if is_for_every_block(fact)]
    kept = (
        memories.get(key)
        for key in dict.fromkeys([*reversed(writer.index.memories.pinned), *reversed(knowledge.priorities.kept)])
    )
    in_force = (
        memory.id
        for memory in islice(kept, CONSIDERED)
        if memory and knowledge.may_recall(memory) and not is_hidden(memory)
        if not knowledge.outdated(memory, memory.content)
    )
    # Health comes before anything that the user has merely asked for; a cousin's name comes after.
    vital, other = (
        [f.id for f in facts if f.priority and bool(relation(f.predicate).group) == is_tie] for is_tie in (False, True)
    )
    chosen = _fitting(writer, map(Reference, [*vital, *in_force, *other]), share)
    left = min(
        share - sum(map(line_cost, {writer.item(*key)[0] for key in chosen})), round(room * config.profile_share / 3)
    )
    lesser = (Reference(fact.id) for fact in facts if not fact.priority and relation(fact.predicate).one)
    return tuple(key.id for key in [*chosen, *_fitting(writer, lesser, left)])


def _facts(writer: BlockWriter, query: Query, last_reply: str, reasoner: Reasoner | None) -> tuple[Reference, ...]:
    """The right value for any wrong one that was just mentioned, the graph's answer, then the facts nearby."""
    knowledge = writer.knowledge
    if query.needs.profile >= LIKELY and not query.projects:
        return tuple(Reference(fact.id) for fact in knowledge.profile(CONSIDERED))
    tripped = (sentinel for text in (query.text, last_reply) for sentinel in knowledge.sentinels.tripped_by(text))
    corrections = (Reference(sentinel.wrong.id, "correction") for sentinel in tripped if sentinel.was_corrected)
    # All that a speaker has said is near that speaker's name, so there only the nearest tells anything.
    facts = knowledge.graph.facts_near(query.text, NEAR_A_SPEAKER if query.speakers else NEAR_FACTS)
    near = map(_reference, (fact for fact in facts if _earns_a_line(fact) and not _is_left_to_ranking(fact, writer)))
    answer = reference_to(knowledge.graph.answer_in_passing(query.text, reasoner), knowledge.graph)
    return tuple(dict.fromkeys([*islice(corrections, MAX_SENTINELS), *filter(None, [answer]), *near]))


def _earns_a_line(fact: Fact) -> bool:
    """That the user has a sister helps nobody until something is known of her."""
    return not fact.phrase.startswith(("has a ", "has an ")) or not relation(fact.predicate).group


def is_for_every_block(fact: Fact) -> bool:
    """What the reader was unsure of waits until a request touches it, unless missing it could harm."""
    return _earns_a_line(fact) and (fact.confidence >= CONFIDENT or fact.predicate in ("allergic_to", "intolerant_to"))


def _is_left_to_ranking(fact: Fact, writer: BlockWriter) -> bool:
    """One of the user's many tastes or things would only be quoted, and its turn competes better as a turn."""
    row = relation(fact.predicate)
    is_one_of_many = fact.subject_id == USER_ID and fact.state == "current" and not (row.one or row.group)
    turn, words = writer.knowledge.quote(fact) if is_one_of_many else (None, "")
    return bool(turn and words and writer.knowledge.may_recall(turn))


def _reference(fact: Fact) -> Reference:
    return Reference(fact.id, "current" if fact.state == "current" else "past")


def _share(room: int, share: float) -> int:
    return round(max(room * share, min(LEAST_SHARE, room / 2))) if share else 0


def _fitting(writer: BlockWriter, references: Iterable[Reference], room: int) -> list[Reference]:
    """Facts that one sentence tells share its line, and its cost."""
    chosen, paid = [], {""}
    for reference in references:
        text = writer.item(*reference)[0]
        if text and writer.allows(reference) and (size := 0 if text in paid else line_cost(text)) <= room:
            chosen.append(reference)
            paid.add(text)
            room -= size
    return chosen
