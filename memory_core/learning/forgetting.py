"""GABA's writes: "forget that ..." hides what it concerns, and `restore` brings it back."""

import re
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from memory_core.engine import Engine
from memory_core.graph import Fact, KnowledgeGraph, Statement
from memory_core.graph.records import USER_ID
from memory_core.graph.relations import relation
from memory_core.index import UserIndex
from memory_core.intent import Reach, discloses, forget_target, may_tell_of, names_a_secret
from memory_core.language.terms import terms
from memory_core.learning.echoes import echoes_of, excerpts_of, repeats_of
from memory_core.learning.hiding import asks_for_more, hide, rests_of, spared_words
from memory_core.learning.hindsight import graph_before
from memory_core.learning.substance import sentences_of, without
from memory_core.model import Firing, MemoryRecord, Owner
from memory_core.signals.reading import Reading, claim_id
from memory_core.store import Ledger

SAME_MATTER = 0.55  # the cosine at which a turn tells what is to be forgotten, in other words
MAX_FACTS = 100
LOOK_BACK = 4
MAX_SUBJECT = 40  # the characters before "is 1234" that say what it is
WAKING_DAY = timedelta(hours=16)  # stands for "today", since the user's midnight is not known
TRIGGER = "forget request"

_GIVES_A_VALUE = re.compile(r"(?:\b(?:is|was)|'s|[:=]) (?:now )?\S{0,20}[\d\[]")  # a bracket is a redacted one
_REFERS_BACK = re.compile(r"\b(?:it|its|there|he|she|they|him|her|them|his|their)\b|^th(?:at|is)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Matter:
    """What a request to forget is about: facts, and the turns up to the request that tell of it."""

    facts: Sequence[Fact]
    turns: Mapping[str, MemoryRecord]
    phrase: str = ""  # by which the request names it; without one, it names whole turns

    def rest_of(self, text: str) -> str | None:
        """What a turn says beside the matter. None if no sentence shows itself as the one that tells it.

        A fact of the user's own is told in a sentence. Talk of anything else is taken to go on for a paragraph.
        """
        values, wording = self.values(), set(terms(self.phrase))
        is_own = all(fact.subject_id == USER_ID and not relation(fact.predicate).group for fact in self.facts)
        judged, goes_on = [], False
        for sentence in sentences_of(text):
            follows = goes_on and (not (is_own and self.facts) or bool(_REFERS_BACK.search(sentence.text)))
            tells = follows or not values.isdisjoint(sentence.terms) or bool(wording and wording <= sentence.terms)
            judged.append((sentence, tells))
            goes_on = tells and sentence.text.count("\n") < 2
        return without(judged) if self.phrase and any(tells for _, tells in judged) else None

    def claims(self, index: UserIndex) -> set[str]:
        readings = index.knowing.readings
        return {claim_id(key, readings[key].claims[at]) for fact in self.facts for key, at in fact.claims}

    def spared(self, index: UserIndex, among: Container[str]) -> list[str]:
        """The other claims of these turns."""
        forgotten, values = {key for fact in self.facts for key in fact.claims}, self.values()
        return [
            claim_id(key, claim)
            for key in {turn for turn, _ in forgotten if turn in among}
            for position, claim in enumerate(index.knowing.readings[key].claims)
            if (key, position) not in forgotten and values.isdisjoint(terms(claim.wording))
        ]

    def values(self) -> set[str]:
        return {term for fact in self.facts for term in terms(fact.object)}


def forget_on_request(
    engine: Engine, owner: Owner, ledger: Ledger, index: UserIndex, request: MemoryRecord, reading: Reading
) -> Reading:
    """Hides the request, the turns that it concerns and what restates them. Their other facts are noted as spared."""
    if (matter := matter_of(engine, index, request)) is None:
        return reading.model_copy(update={"forgets": False})
    spared, values = matter.spared(index, matter.turns), matter.values()
    told_now = (claim for claim in reading.claims if values.isdisjoint(terms(claim.wording)) and values)
    spared += (claim_id(request.id, claim) for claim in told_now)

    rests = rests_after(index, matter, {**matter.turns, request.id: request}, spared)
    if not asks_for_more(request):
        rests |= {reply.id: "" for reply in ledger.memories.replies_to(request) if reply.role == "assistant"}
    hidden = hide(engine, owner, ledger, index, rests, request.id)
    ledger.firings.add([Firing.of("gaba", TRIGGER, request, hidden)])
    unspare(ledger, index, matter.claims(index))
    return reading.model_copy(update={"spares": tuple(spared)})


def rests_after(
    index: UserIndex,
    matter: Matter,
    turns: Mapping[str, MemoryRecord],
    spared: Collection[str],
    among: Collection[str] | None = None,
) -> dict[str, str]:
    """What may still be recalled of each of these turns, and of each reply that restates them."""
    rests = {}
    for key, turn in turns.items():
        # Where an earlier request has left only an excerpt, this one goes on from that.
        shown = next(iter(excerpts_of(index, key)), turn)
        rest = matter.rest_of(shown.content) if turn.is_first_hand else None
        is_elsewhere = shown is not turn and matter.rest_of(turn.content) is not None
        rests[key] = rest if rest is not None else shown.content if is_elsewhere else ""
    kept = "\n".join([*rests.values(), *(said for key in turns for said in spared_words(index, key, spared))])
    return rests_of(echoes_of(index, list(turns.values()), kept=kept, topic=matter.phrase, among=among)) | rests


def matter_of(
    engine: Engine, index: UserIndex, request: MemoryRecord, among: Iterable[str] | None = None
) -> Matter | None:
    """None where a bare "forget the oboe" names nothing known, or "don't save it" is about a file.

    With `among`, only the facts of those turns are considered.
    """
    target = forget_target(request.content)
    facts: list[Fact] = []
    phrase = ""
    if target is None or target.reach is Reach.PREVIOUS_TURN:
        turns = _previous_turn(index, request, if_personal=bool(target and target.if_known))
        if target and target.if_known and not turns:
            return None
    elif target.reach is Reach.THIS_TURN:
        turns = _previous_turn(index, request, if_personal=True) if target.if_known else []
    elif target.reach is Reach.CONVERSATION:
        turns = _conversation_of(index, request)
    elif target.reach is Reach.TODAY:
        turns = [turn for turn in index.memories.values() if request.created_at - turn.created_at <= WAKING_DAY]
    elif target.reach is Reach.EVERYTHING:
        turns = list(index.memories.values())
    else:
        graph = graph_before(engine, index, request, among)
        if target.if_person and not any(entity.kind == "person" for entity in graph.entities_in(target.phrase)):
            return None
        facts, phrase = _facts_named(engine, graph, target.phrase), target.phrase
        facts = [fact for fact in facts if not target.if_known or _is_named_by(fact, target.phrase)]
        turns = [index.memories[source] for fact in facts for source in fact.sources]
        if facts or not target.if_known:
            turns += _turns_telling(engine, index, graph, target.phrase, facts, request.created_at)
        elif not (names_a_secret(target.phrase) and (turns := _turns_giving_its_value(index, request, target.phrase))):
            return None
    turns += [repeat for turn in turns[:MAX_FACTS] for repeat in repeats_of(index, turn)]
    concerned = {
        turn.id: turn
        for turn in turns
        if turn.is_recallable_by(request.agent_id) and turn.created_at <= request.created_at and turn.role != "summary"
    }
    # A reply goes whole only if it is itself what the request names.
    first_hand = {key: turn for key, turn in concerned.items() if turn.is_first_hand}
    return Matter(facts, first_hand if phrase and first_hand else concerned, phrase)


def revise(ledger: Ledger, index: UserIndex, memory_id: str, **changes: object) -> None:
    """Stores a reading again with some fields changed."""
    reading = index.knowing.readings[memory_id].model_copy(update=changes)
    ledger.readings.put({memory_id: reading.as_stored()}, memory_id not in index.knowing.unparsed)


def unspare(ledger: Ledger, index: UserIndex, claims: set[str]) -> None:
    """An earlier request may have hidden the same turn, and left these facts standing."""
    for key, earlier in index.knowing.readings.items():
        if claims.intersection(earlier.spares):
            revise(ledger, index, key, spares=tuple(set(earlier.spares) - claims))


def _previous_turn(index: UserIndex, request: MemoryRecord, if_personal: bool) -> list[MemoryRecord]:
    def is_personal(turn: MemoryRecord) -> bool:
        return discloses(turn.content, bool(index.knowing.readings.get(turn.id, Reading()).claims))

    turns = [turn for turn in index.before(request, LOOK_BACK) if turn.role == "user"][-1:]
    return [turn for turn in turns if not if_personal or is_personal(turn)]


def _conversation_of(index: UserIndex, request: MemoryRecord) -> list[MemoryRecord]:
    if request.conversation_id is None:
        return index.before(request, len(index.memories))
    return [turn for turn in index.memories.values() if turn.conversation_id == request.conversation_id]


def _turns_giving_its_value(index: UserIndex, request: MemoryRecord, phrase: str) -> list[MemoryRecord]:
    """ "The gate code is 1234" makes no fact, yet it is plainly what "forget the gate code" means."""
    wording = set(terms(phrase))

    def gives_it(text: str) -> bool:
        subjects = (
            text[max(0, value.start() - MAX_SUBJECT) : value.start()] for value in _GIVES_A_VALUE.finditer(text)
        )
        return any(wording <= set(terms(subject)) for subject in subjects)

    holders = (index.memories[key] for key in index.holding_all(wording))
    earlier = (turn for turn in holders if turn.is_first_hand and turn.created_at <= request.created_at)
    return [turn for turn in earlier if turn.is_recallable_by(request.agent_id) and gives_it(turn.content)]


def _is_named_by(fact: Fact, phrase: str) -> bool:
    return set(terms(phrase)) <= set(terms(f"{fact.predicate} {fact.object}"))


def _facts_named(engine: Engine, graph: KnowledgeGraph, phrase: str) -> list[Fact]:
    """The facts that the phrase states ("I live in X"), asks for ("where I live") or is about ("my sister")."""
    wording = set(terms(phrase))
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
    engine: Engine, index: UserIndex, graph: KnowledgeGraph, phrase: str, facts: Sequence[Fact], until: datetime
) -> list[MemoryRecord]:
    """Turns that have all of the phrase's words; or else, with no fact to go by, those that mean the same."""
    wording, ids = set(terms(phrase)), {fact.id for fact in facts}
    found = [turn for key in index.holding_all(wording) if (turn := index.memories[key]).created_at <= until]
    found = [turn for turn in found if may_tell_of(turn.content, phrase)]
    if facts and wording & {term for fact in facts for term in terms(fact.object)}:
        # The same words may be about somebody else, as the turn's own facts show.
        def is_of_another(turn: MemoryRecord) -> bool:
            return any(fact.id not in ids and wording & set(terms(fact.object)) for fact in graph.facts_of(turn.id))

        return [turn for turn in found if not is_of_another(turn)]
    if facts:
        return []
    vectors = engine.encoder.encode([phrase])
    cosines = index.vectors.similarities(None if vectors is None else vectors[0])
    alike = (row for row in np.flatnonzero(cosines >= SAME_MATTER).tolist() if index.rows[row].memory_id)
    earlier = [turn for turn in found if not index.knowing.readings.get(turn.id, Reading(forgets=True)).forgets]
    return earlier or [index.memory_at(row) for row in alike]
