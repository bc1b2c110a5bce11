"""GABA's writes: "forget that ..." hides what it concerns, and `restore` brings it back."""

import re
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from memory_core.engine import Engine
from memory_core.graph import Fact, KnowledgeGraph
from memory_core.graph.records import USER_ID
from memory_core.index import UserIndex
from memory_core.index.records import overlaid
from memory_core.language.relations import relation
from memory_core.language.words import terms
from memory_core.learning.allusion import alluded_to, reply_row
from memory_core.learning.echoes import echoes_of, excerpts_of, repeats_of
from memory_core.learning.hiding import asks_for_more, hide, rests_of, spared_words
from memory_core.learning.rewriting import store
from memory_core.learning.substance import sentences_of, without
from memory_core.model import Firing, MemoryRecord, Viewer
from memory_core.reading.labels import FACTS, KINDS
from memory_core.reading.record import VERSION, Reading, Target
from memory_core.signals.knowledge import Knowledge
from memory_core.signals.suppression import claim_id
from memory_core.store import Ledger

MAX_FACTS = 100
LOOK_BACK = 4
TOLD_IN_PASSING = ("health", "money")  # the reader finds these kinds even where they make no fact
MONEY = FACTS["money"]
WAKING_DAY = timedelta(hours=16)  # stands for "today", since the user's midnight is not known
TRIGGER = "forget request"

_REFERS_BACK = re.compile(r"\b(?:it|its|there|he|she|they|him|her|them|his|their)\b|^th(?:at|is)\b", re.IGNORECASE)


@dataclass(frozen=True)
class SubjectMatter:
    """What a request to forget is about: facts, and the turns up to the request that tell of it."""

    facts: Sequence[Fact]
    turns: Mapping[str, MemoryRecord]
    phrases: Sequence[str] = ()  # by which the request names it; without any, it names whole turns
    in_passing: Collection[str] = ()  # turns that only touch on a kind of thing, and whose facts are of other kinds

    def rest_of(self, text: str) -> str | None:
        """What a turn says beside the matter. None if no sentence shows itself as the one that tells it.

        A fact of the user's own is told in a sentence. Talk of anything else is taken to go on for a paragraph.
        """
        values, wordings = self.values(), [set(terms(phrase)) for phrase in self.phrases]
        is_own = all(fact.subject_id == USER_ID and not relation(fact.predicate).group for fact in self.facts)
        judged, goes_on = [], False
        for sentence in sentences_of(text):
            follows = goes_on and (not (is_own and self.facts) or bool(_REFERS_BACK.search(sentence.text)))
            is_named = any(own and own <= sentence.terms for own in wordings)
            tells = follows or is_named or not values.isdisjoint(sentence.terms)
            judged.append((sentence, tells))
            goes_on = tells and sentence.text.count("\n") < 2
        return without(judged) if self.phrases and any(tells for _, tells in judged) else None

    def claims(self, index: UserIndex) -> set[str]:
        readings = index.readings
        return {claim_id(key, readings[key].claims[at]) for fact in self.facts for key, at in fact.claims}

    def spared(self, index: UserIndex, among: Container[str]) -> list[str]:
        """The other claims of these turns. A matter of money is read in pieces, its sum apart from its creditor."""
        forgotten, values = {key for fact in self.facts for key in fact.claims}, self.values()
        pieces = {(key, MONEY) for fact in self.facts if fact.predicate == MONEY for key in fact.sources}
        return [
            claim_id(key, claim)
            for key in {*(turn for turn, _ in forgotten), *self.in_passing}
            if key in among
            for position, claim in enumerate(index.readings[key].claims)
            if (key, position) not in forgotten and (key, claim.predicate) not in pieces
            if values.isdisjoint(terms(claim.wording))
        ]

    def values(self) -> set[str]:
        return {term for fact in self.facts for term in terms(fact.object)}


def forget_on_request(
    engine: Engine, ledger: Ledger, index: UserIndex, request: MemoryRecord, reading: Reading
) -> Reading:
    """Hides the request, the turns that it concerns and what restates them. Their other facts are noted as spared."""
    matter = matter_of(engine, index, request, reading.targets)
    spared, values = matter.spared(index, matter.turns), matter.values()
    told_now = (claim for claim in reading.claims if values.isdisjoint(terms(claim.wording)) and values)
    spared += (claim_id(request.id, claim) for claim in told_now)

    rests = rests_after(index, matter, {**matter.turns, request.id: request}, spared)
    if not asks_for_more(request, reading):
        rests |= {reply.id: "" for reply in ledger.memories.replies_to(request) if reply.role == "assistant"}
    _hide_behind(ledger, index, request, rests, forgotten := matter.claims(index))
    # A request that has been edited goes on sparing what it did.
    return reading.model_copy(update={"spares": (*spared, *sorted({*reading.spares} - {*spared, *forgotten}))})


def forget_behind_note(
    ledger: Ledger,
    index: UserIndex,
    note: MemoryRecord,
    rests: Mapping[str, str],
    forgotten: set[str],
    spared: Sequence[str],
) -> None:
    """For a request whose own words are not stored. The note stands for it, so that it can be restored."""
    store(ledger, [replace(note, state="suppressed", replaced_by=note.id)])
    ledger.readings.put({note.id: Reading(forgets=True, spares=tuple(spared)).as_stored()}, VERSION)
    _hide_behind(ledger, index, note, rests, forgotten.difference(spared))


def _hide_behind(
    ledger: Ledger, index: UserIndex, request: MemoryRecord, rests: Mapping[str, str], forgotten: set[str]
) -> None:
    hidden = hide(ledger, index, rests, request.id)
    ledger.firings.add([Firing.of("gaba", TRIGGER, request, hidden)])
    unspare(ledger, index, forgotten)


def rests_after(
    index: UserIndex,
    matter: SubjectMatter,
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
    topic = next(iter(matter.phrases), "")
    echoes = rests_of(echoes_of(index, list(turns.values()), kept=kept, topic=topic, among=among))
    # The answer to a turn that is all about the matter is about it too, in whatever words.
    whole = (key for key in matter.turns.keys() & rests if topic and not (matter.facts or rests[key]))
    answers = filter(None, (index.id_at(reply_row(index, key)) for key in whole))
    return echoes | dict.fromkeys(answers, "") | rests


def matter_of(
    engine: Engine,
    index: UserIndex,
    request: MemoryRecord,
    targets: Sequence[Target],
    among: Collection[str] | None = None,
) -> SubjectMatter:
    """With `among`, only those turns are considered, so that the cost does not grow with the rest."""
    facts: list[Fact] = []
    concerned: dict[str, MemoryRecord] = {}
    in_passing: list[str] = []
    wordings: list[str] = []
    for target in targets:
        turns = _turns_within(index, request, target.reach, among)
        if target.phrase:
            graph = _graph_for(engine, index, request, target, among)
            facts += (named := _facts_named(graph, target))
            turns += (index.memories[source] for fact in named for source in fact.sources)
            if target.kind in TOLD_IN_PASSING or (target.kind and not named):
                index.readings.load(notable := _notable(index, among))
                touching = [key for key in notable if target.kind in index.readings[key].discloses]
                turns += index.memories.get_many(touching)
                in_passing += touching
            else:
                turns += _turns_telling(index, graph, target, named, among)
            if not (turns or target.is_standing):
                allusion = alluded_to(engine.encoder, index, request, target.phrase, among)
                turns += allusion.turns
                wordings += allusion.wordings
            wordings.append(target.phrase)
        turns += [repeat for turn in turns[:MAX_FACTS] for repeat in repeats_of(index, turn)]
        stating = {source for fact in facts for source in fact.sources}
        concerned |= {
            turn.id: turn
            for turn in turns
            if _may_reach(index, request, target, turn, stating) and turn.role != "summary"
            if target.is_standing or turn.created_at <= request.created_at
        }
    phrases = wordings if all(target.phrase for target in targets) else []
    # A reply goes whole only if it is itself what the request names.
    first_hand = {key: turn for key, turn in concerned.items() if turn.is_first_hand}
    return SubjectMatter(facts, first_hand if phrases and first_hand else concerned, phrases, in_passing)


def revise(ledger: Ledger, index: UserIndex, memory_id: str, **changes: object) -> None:
    """Stores a reading again with some fields changed."""
    reading = Reading.model_validate_json(ledger.readings.get(memory_id) or "{}").model_copy(update=changes)
    ledger.readings.put({memory_id: reading.as_stored()}, index.readings.version_of(memory_id))


def unspare(ledger: Ledger, index: UserIndex, claims: set[str]) -> None:
    """An earlier request may have hidden the same turn, and left these facts standing."""
    for key, earlier in requests_in(index).items() if claims else ():
        if claims.intersection(earlier.spares):
            revise(ledger, index, key, spares=tuple(set(earlier.spares) - claims))


def requests_in(index: UserIndex) -> dict[str, Reading]:
    """The requests to forget that have anything hidden behind them."""
    hiders = [key for key, behind in index.memories.hidden_behind.items() if behind and key in index.readings.notable]
    return {key: own for key, own in zip(hiders, index.readings.get_many(hiders), strict=True) if own.forgets}


def _may_reach(index: UserIndex, request: MemoryRecord, target: Target, turn: MemoryRecord, stating: set[str]) -> bool:
    """From within a project, another's turn is reached only for what it tells of the person."""
    if target.is_bound and turn.project_id != request.project_id:
        return False
    if request.project_id is None or turn.project_id in (None, request.project_id) or target.kind or turn.id in stating:
        return turn.is_recallable_by(request.viewer, in_any_project=True)
    reading = index.readings.get(turn.id, Reading())
    is_personal = reading.is_portable if target.phrase else reading.has_portable_part
    return turn.is_recallable_by(request.viewer, in_any_project=is_personal)


def _turns_within(
    index: UserIndex, request: MemoryRecord, reach: str, among: Collection[str] | None
) -> list[MemoryRecord]:
    match reach:
        case "last":
            return [turn for turn in index.before(request, LOOK_BACK) if turn.role == "user"][-1:]
        case "chat" if request.conversation_id is None:
            return index.before(request, len(index.memories))
        case "chat":
            return index.memories.where(conversation_id=request.conversation_id, among=among)
        case "today":
            return index.memories.where(since=request.created_at - WAKING_DAY, among=among)
        case "all":
            return index.memories.where(among=among)
    return []


def _notable(index: UserIndex, among: Collection[str] | None) -> list[str]:
    return [key for key in (index.readings.notable if among is None else among) if key in index.readings.notable]


def _facts_named(graph: KnowledgeGraph, target: Target) -> list[Fact]:
    """The facts that the phrase states ("I live in X"), is about ("my sister") or asks for ("where I live")."""
    phrase, stated = target.phrase, [*graph.facts(inferred=False), *graph.history()]
    if (somebody := graph.describe(phrase.rpartition(" about ")[2])) and somebody.entity.kind in ("person", "pet"):
        return [fact for fact in (*somebody.facts, *somebody.history) if not fact.inferred]
    wording = set(terms(phrase))
    others = {each.id for each in graph.entities_in(phrase) if each.kind in ("person", "pet")}
    named = [fact for fact in stated if (own := set(terms(fact.object))) and (own <= wording or set() < wording <= own)]
    # "My sister X lives in Y" also says that she is my sister, but only to say who is meant.
    plain = [fact for fact in named if not relation(fact.predicate).group]
    if named := [fact for fact in plain if fact.subject_id in (others or {USER_ID})] or plain:
        return named
    asked = [] if target.is_standing else [fact for fact in graph.ask(f"{phrase}?").facts if not fact.inferred]
    if asked or not target.kind or (others and target.kind != "family"):
        near = asked or [fact for fact in graph.facts_near(phrase, MAX_FACTS) if not fact.inferred]
        return [fact for fact in near if asked or not relation(fact.predicate).group]
    if target.kind == "family":
        family = {fact.object_id for fact in stated if relation(fact.predicate).group == "family"}
        return [fact for fact in stated if family & {fact.subject_id, fact.object_id} - {USER_ID}]
    predicates = {FACTS[label] for label in KINDS[target.kind]}
    return [fact for fact in stated if fact.subject_id == USER_ID and fact.predicate in predicates]


def _turns_telling(
    index: UserIndex, graph: KnowledgeGraph, target: Target, facts: Sequence[Fact], among: Collection[str] | None
) -> list[MemoryRecord]:
    """Turns that have all of the phrase's words."""
    wording, ids = set(terms(target.phrase)), {fact.id for fact in facts}
    holders = index.holding_all(wording)
    found = index.memories.get_many(holders if among is None else holders.intersection(among))
    if facts and wording & {term for fact in facts for term in terms(fact.object)}:
        # The same words may be about somebody else, as the turn's own facts show.
        def is_of_another(turn: MemoryRecord) -> bool:
            return any(fact.id not in ids and wording & set(terms(fact.object)) for fact in graph.facts_of(turn.id))

        return [turn for turn in found if not is_of_another(turn)]
    if facts:
        return []
    return [turn for turn in found if not index.readings.get(turn.id, Reading(forgets=True)).forgets]


def _graph_for(
    engine: Engine, index: UserIndex, request: MemoryRecord, target: Target, among: Collection[str] | None
) -> KnowledgeGraph:
    """The graph just before a request to forget, with all that it and later requests have hidden in view again.

    A standing request goes by the graph as it is.
    """
    readings, table = index.readings, index.rows_of.table
    is_latest = not (table["is_read"] & (table["said_at"] > request.created_at.timestamp())).any()
    if among is None and (target.is_standing or (is_latest and request.id not in readings)):
        return engine.knowledge(index, request.viewer).graph
    steps, in_view = index.folds.steps(request.viewer, turns := _notable(index, among)), {}
    if not target.is_standing:
        end = request.created_at, index.rows_of.numbers.get(request.id, len(table))  # a preview's is not stored
        steps = [at for at in steps if (index.order_of(at) < end if isinstance(at, str) else at.holds_from < end[0])]
        hiders = {key for key in requests_in(index) if index.order_of(key) >= end}
        hidden = index.memories.where(states=["suppressed"], among=turns)
        in_view = {turn.id: replace(turn, state="active") for turn in hidden if turn.replaced_by in hiders}
    knowledge = Knowledge(request.viewer, overlaid(index.memories, in_view), readings, index.folds.switches, None)
    index.folds.fold(knowledge, steps, recent=0)
    return knowledge.graph


def graph_as_read(index: UserIndex, viewer: Viewer) -> KnowledgeGraph:
    """The graph as it would be if nothing had been switched by hand."""
    knowledge = Knowledge(viewer, index.memories, index.readings, {}, None)
    index.folds.fold(knowledge, index.folds.steps(viewer), recent=0)
    return knowledge.graph
