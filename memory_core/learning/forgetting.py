"""GABA's writes: "forget that ..." and "that's wrong" hide what they concern, and `restore` brings it back."""

from collections.abc import Iterable, Sequence

import numpy as np

from memory_core.engine import Engine
from memory_core.graph import Fact, Statement
from memory_core.index import UserIndex
from memory_core.intent import Intent, Reach, forget_target
from memory_core.language.terms import terms
from memory_core.learning.echoes import echoes_of, repeats_of, summaries_citing
from memory_core.model import Firing, MemoryRecord
from memory_core.signals.gaba import is_hidden
from memory_core.signals.knowledge import Knowledge
from memory_core.signals.reading import Reading, claim_id
from memory_core.store import Ledger

SAME_MATTER = 0.55  # the cosine at which a turn tells what is to be forgotten, in other words
MAX_FACTS = 100
LOOK_BACK = 4


def forget_on_request(
    engine: Engine, ledger: Ledger, index: UserIndex, request: MemoryRecord, reading: Reading
) -> Reading:
    """Hides the request, the turns that it concerns and their echoes. Their other facts are noted as spared."""
    target = forget_target(request.content)
    facts: list[Fact] = []
    if target is None or target.reach is Reach.PREVIOUS_TURN:
        turns = [turn for turn in index.before(request, LOOK_BACK) if turn.role == "user"][-1:]
    elif target.reach is Reach.EVERYTHING:
        turns = list(index.memories.values())
    else:
        knowledge = engine.knowledge(index, request.agent_id)
        facts = _facts_named(engine, knowledge, target.phrase)
        if target.if_known:
            facts = [fact for fact in facts if _is_named_by(fact, target.phrase, index, request)]
            if not facts:
                return reading.model_copy(update={"forgets": False})
        turns = [index.memories[source] for fact in facts for source in fact.sources]
        turns += _turns_telling(engine, index, knowledge, target.phrase, facts)
    turns += [repeat for turn in turns[:MAX_FACTS] for repeat in repeats_of(index, turn)]
    concerned = {
        turn.id: turn
        for turn in turns
        if turn.is_recallable_by(request.agent_id) and turn.created_at <= request.created_at and turn.role != "summary"
    }
    forgotten = {key for fact in facts for key in fact.claims}
    values = {term for fact in facts for term in terms(fact.object)}
    spared = [
        claim_id(key, claim)
        for key in {turn for turn, _ in forgotten} & concerned.keys()
        for position, claim in enumerate(index.knowing.readings[key].claims)
        if (key, position) not in forgotten and values.isdisjoint(terms(claim.wording))
    ]
    told_now = (claim for claim in reading.claims if values.isdisjoint(terms(claim.wording)) and values)
    spared += (claim_id(request.id, claim) for claim in told_now)

    concerned[request.id] = request
    replies = (reply.id for reply in ledger.memories.replies_to(request) if reply.role == "assistant")
    hidden = {*concerned, *echoes_of(index, list(concerned.values())), *replies}
    _hide(ledger, index, [key for key in hidden if not is_hidden(index.memories[key])], request, "forget request")
    _unspare(ledger, index, {claim_id(key, index.knowing.readings[key].claims[at]) for key, at in forgotten})
    return reading.model_copy(update={"spares": tuple(spared)})


def hide_denied_reply(ledger: Ledger, index: UserIndex, turn: MemoryRecord, reading: Reading) -> None:
    """A reply that the user calls wrong must not be recalled as if it were right. A "no" to a question is no denial."""
    reply = index.memories.get(turn.follows or "")
    if reply is None or reply.role != "assistant" or is_hidden(reply) or reading.in_role_play:
        return
    last_row = index.rows[index.rows_of[reply.id][-1]]
    denies = reading.shows(Intent.DENIAL) or reading.shows(Intent.CORRECTION)
    if (
        denies
        and len(turn.content.split()) > 1
        and last_row.says_something
        and last_row.question != reply.content.strip()
    ):
        _hide(ledger, index, [reply.id], turn, "denied reply")


def hide_acknowledgements(ledger: Ledger, stored: Iterable[MemoryRecord]) -> None:
    """A slow reply to "forget that ..." is stored after the request has acted, and may well repeat the matter."""
    new = {turn.id: turn for turn in stored}
    for reply in new.values():
        if reply.role == "assistant" and reply.follows and reply.follows not in new:
            request = ledger.memories.get(reply.follows)
            if request and request.replaced_by == request.id:
                ledger.memories.update([reply.id], state="suppressed", replaced_by=request.id)


def _hide(ledger: Ledger, index: UserIndex, ids: Sequence[str], cause: MemoryRecord, trigger: str) -> None:
    ledger.memories.remove(summaries_citing(index, ids))
    ledger.memories.update(ids, state="suppressed", replaced_by=cause.id)
    ledger.firings.add([Firing.of("gaba", trigger, cause, ids)])


def _unspare(ledger: Ledger, index: UserIndex, claims: set[str]) -> None:
    """An earlier request may have hidden the same turn, and left these facts standing."""
    for key, earlier in index.knowing.readings.items():
        if claims.intersection(earlier.spares):
            fewer = earlier.model_copy(update={"spares": tuple(set(earlier.spares) - claims)})
            ledger.readings.put({key: fewer.as_stored()}, key not in index.knowing.unparsed)


def _is_named_by(fact: Fact, phrase: str, index: UserIndex, request: MemoryRecord) -> bool:
    """Only what was known at the time counts, so that a rebuild forgets nothing new."""
    was_known = any(index.memories[source].created_at <= request.created_at for source in fact.sources)
    return was_known and set(terms(phrase)) <= set(terms(f"{fact.predicate} {fact.object}"))


def _facts_named(engine: Engine, knowledge: Knowledge, phrase: str) -> list[Fact]:
    """The facts that the phrase states ("I live in X"), asks for ("where I live") or is about ("my sister")."""
    graph, wording = knowledge.graph, set(terms(phrase))
    [claims] = engine.interpreter.claims([Statement("", phrase)])
    stated = [*graph.facts(inferred=False), *graph.history()]
    if values := [claim for claim in claims if claim.wording]:
        subjects = {entity.id for entity in graph.entities_in(phrase)} | {"user"}
        # "My sister X lives in Y" also claims that she is my sister, but that only says who is meant.
        meant = set(terms(values[-1].wording))
        named = [fact for fact in stated if fact.subject_id in subjects and meant and meant <= set(terms(fact.object))]
        return [fact for fact in named if (fact.subject_id == "user") == values[-1].subject.is_speaker] or named
    if (somebody := graph.describe(phrase)) and somebody.entity.kind != "user":
        return [fact for fact in (*somebody.facts, *somebody.history) if not fact.inferred]
    found = graph.ask(f"{phrase}?").facts or graph.facts_near(phrase, MAX_FACTS)
    found = [fact for fact in found if not fact.inferred]
    return found or [fact for fact in stated if (own := set(terms(fact.object))) and own == wording]


def _turns_telling(
    engine: Engine, index: UserIndex, knowledge: Knowledge, phrase: str, facts: Sequence[Fact]
) -> list[MemoryRecord]:
    """Turns that have all of the phrase's words; or else, with no fact to go by, those that mean the same."""
    wording, ids = set(terms(phrase)), {fact.id for fact in facts}
    found = [index.memories[key] for key in index.holding_all(wording)]
    if facts and wording & {term for fact in facts for term in terms(fact.object)}:
        # The same words may be about somebody else, as the turn's own facts show.
        def is_of_another(turn: MemoryRecord) -> bool:
            return any(
                fact.id not in ids and wording & set(terms(fact.object)) for fact in knowledge.graph.facts_of(turn.id)
            )

        return [turn for turn in found if not is_of_another(turn)]
    if facts:
        return []
    vectors = engine.encoder.encode([phrase])
    cosines = index.vectors.similarities(None if vectors is None else vectors[0])
    alike = (row for row in np.flatnonzero(cosines >= SAME_MATTER).tolist() if index.rows[row].memory_id)
    earlier = [turn for turn in found if not index.knowing.readings.get(turn.id, Reading(forgets=True)).forgets]
    return earlier or [index.memory_at(row) for row in alike]
