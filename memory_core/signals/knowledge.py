"""What one viewer knows of the user: the graph and the signals, folded from readings in the order they were said."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import islice
from typing import Any, TypeVar, cast

from memory_core.graph import Claim, Fact, KnowledgeGraph
from memory_core.graph.records import USER_ID
from memory_core.intent import Intent
from memory_core.language.embedding import Embedder
from memory_core.language.relations import relation
from memory_core.language.words import terms
from memory_core.model import Firing, MemoryRecord, Reference, Viewer
from memory_core.reading.record import Reading, Wish, Withdrawal
from memory_core.signals import suppression
from memory_core.signals.caveats import Caveats, Sentinel, Sentinels
from memory_core.signals.clusters import Clusters
from memory_core.signals.rules import Rulebook
from memory_core.signals.salience import EntityStates, Priorities
from memory_core.signals.suppression import Switches, is_misread
from memory_core.store.pipeline import Verdict

T = TypeVar("T")

EXCERPT = 1000
BYTES_PER_FOLD, BYTES_PER_TURN, BYTES_PER_FIRING, BYTES_PER_FACT = 30_000, 90, 400, 3000
MAX_CORRECTED = 5  # of the latest corrections, this many have priority

_ADDRESSES_USER = re.compile(r"\byou(?:r|rs)?\b", re.IGNORECASE)


def tells_anything(reading: Reading) -> bool:
    """Of any other turn, unless it is recent, a fold needs only the topic."""
    asks = reading.keeps or reading.keeps_turn or reading.objects
    return bool(reading.order_matters or asks or reading.shows(Intent.ENTHUSIASM))


class Knowledge:
    def __init__(
        self,
        viewer: Viewer,
        memories: Mapping[str, MemoryRecord],
        readings: Mapping[str, Reading],
        switches: Switches,
        embedder: Embedder | None,
        is_refused: Callable[[str], bool] = lambda _: False,
        excerpts: Mapping[str, str] | None = None,
        today: date = date.min,
    ) -> None:
        self.viewer, self.memories, self._readings, self._switches = viewer, memories, readings, switches
        self._is_refused, self._excerpts = is_refused, {} if excerpts is None else excerpts
        self._today = today
        self.holds_until = date.max  # the last day before something that is folded in expires
        self._caveats = Caveats(switches)
        self.graph = KnowledgeGraph()
        self.priorities = Priorities(switches)
        self.rules = Rulebook(switches, embedder)
        self.clusters = Clusters(switches, memories)
        self.entities = EntityStates()
        self.sentinels = Sentinels(self.graph)
        self.firings: list[Firing] = []
        self.maybe_outdated: set[str] = set()  # turns that have stated something since retired
        self.activations: Mapping[str, float] = {}  # of memories, above or below the mean
        self.latest: datetime | None = None
        self._decided: datetime | None = None
        self._profiles: dict[int | None, list[Fact]] = {}
        self.lines: dict[Reference, tuple[str, tuple[str, ...]]] = {}  # facts and rules as the block words them
        self._kept: dict[str, tuple[object, Any]] = {}

    @property
    def size(self) -> int:
        turns, firings = BYTES_PER_TURN * len(self.clusters.topic_of), BYTES_PER_FIRING * len(self.firings)
        return BYTES_PER_FOLD + turns + firings + BYTES_PER_FACT * self.graph.fact_count

    def all_firings(self) -> list[Firing]:
        """Also those of the clusters that were formed by turns of which only the topic was folded in."""
        logged = {firing.id for firing in self.firings}
        return [*(firing for firing in self.clusters.firings() if firing.id not in logged), *self.firings]

    def kept(self, name: str, occasion: object, make: Callable[[], T]) -> T:
        """Something that each request derives from this agent's view. It is made again when its occasion changes."""
        if name not in self._kept or self._kept[name][0] != occasion:
            self._kept[name] = occasion, make()
        return cast(T, self._kept[name][1])

    def may_recall(self, memory: MemoryRecord) -> bool:
        """As a whole. Of another project's turn, a part may count without that."""
        is_portable = bool(memory.project_id) and memory.id in self._readings and self._readings[memory.id].is_portable
        return memory.is_recallable_by(self.viewer, in_any_project=is_portable)

    def can_take(self, turn: MemoryRecord) -> bool:
        """A turn that was said before what is already folded in needs a fresh fold, or it would overwrite the newer."""
        is_in_order = self.latest is None or (turn.created_at >= self.latest and turn.created_at != self._decided)
        return is_in_order or not self._readings[turn.id].order_matters

    def take(self, turn: MemoryRecord, *, is_recent: bool = True) -> None:
        """Only a recent turn is searched for mentions: an old one's would have faded anyway."""
        reading = self._readings[turn.id]
        if reading.order_matters:
            self.latest, self.lines = turn.created_at, {}
        claims = suppression.claims_in_force(turn, self._readings, self.memories, self._switches)
        if turn.project_id and not self.may_recall(turn):
            claims = {at: claim for at, claim in claims.items() if claim.portable_words is not None}
            wishes = [self._from_elsewhere(wish, turn) for wish in reading.wishes if wish.portable_words is not None]
            reading, is_recent = Reading(claims=tuple(claims.values()), wishes=tuple(wishes)), False
        claims |= {at: replace(claim, time="past") for at, claim in claims.items() if self._has_expired(claim.until)}
        stated, retired = self._fold_claims(turn, claims)
        fired = [*suppression.retirements(turn, list(claims.values()), retired)]
        fired += suppression.undone_retirements(turn, reading, self._switches) if self._switches else ()
        named = _entities(stated)
        self._caveats.note_misread(turn, reading)
        fired += self._take_wishes(turn, reading)
        if not suppression.is_hidden(turn):
            praised = self.memories.get(turn.follows or "") if reading.shows(Intent.ENTHUSIASM) else None
            fired += self.priorities.take(turn, reading, stated, praised, self._family_needs(stated))
            self.firings += self._caveats.note_objection(turn) if reading.objects else ()
            fired += self.clusters.take(turn, reading.topic) if reading.topic else ()
            if is_recent:
                named |= {entity.id for entity in self.graph.entities_in(turn.content[:EXCERPT])}
            if reading.shows(Intent.FRUSTRATION) and named:
                self.entities.feel(Firing.of("norepinephrine", "frustration", turn, []), named)
        self.entities.mention(turn.id, named - self._speakers(turn, stated), turn.created_at)
        for firing in fired:
            self.entities.feel(firing, _entities(retired) if firing.signal == "gaba" else named)
        self.firings += fired

    def can_apply(self, verdict: Verdict) -> bool:
        return self.latest is None or verdict.holds_from >= self.latest

    def apply(self, verdict: Verdict) -> None:
        """A verdict on somebody whom this agent's turns no longer name has no effect."""
        edits = self.graph.edits
        first, second = edits.locate(verdict.first), edits.locate(verdict.second)
        self.latest = self._decided = verdict.holds_from
        if first is None or second is None:
            return
        self._facts_change()
        link = (first[0], verdict.predicate or "", second[0])
        match verdict.ruling:
            case "merged":
                edits.merge(verdict.id, first[0], second[0], by_hand=verdict.run_id is None)
                if verdict.id in edits.joined:
                    self.entities.absorb(first[0], second[0])
            case "split":
                edits.keep_apart(first[0], second[0])
            case "confirmed":
                sources = tuple(dict.fromkeys((first[1], second[1])))
                edits.confirm(verdict.id, *link, sources, verdict.holds_from.timestamp())
            case "rejected":
                edits.reject(*link)

    def profile(self, limit: int | None = None) -> list[Fact]:
        """The user's own facts, their family's dietary needs and the latest corrections, those with priority first."""
        if limit not in self._profiles:
            corrected = (self.graph.fact(key) for key in reversed(self.priorities.corrected))
            latest = list(islice((fact for fact in corrected if fact and fact.state == "current"), MAX_CORRECTED))
            demoted = self.priorities.demoted
            own = [replace(fact, priority=False) if fact.id in demoted else fact for fact in self.graph.profile(limit)]
            needs = (fact for fact in self.graph.family_needs() if fact.id not in demoted)
            marked = [*(fact for fact in own if fact.priority), *needs, *(replace(f, priority=True) for f in latest)]
            found: dict[str, Fact] = {}
            for fact in (*marked, *own):
                found.setdefault(fact.id, fact)
            self._profiles[limit] = list(found.values())
        return self._profiles[limit][:limit]

    def quote(self, fact: Fact) -> tuple[MemoryRecord | None, str]:
        """A turn that stated a fact, and its words for it.

        There are no words if they would also state something that is since hidden, outdated or marked as wrong.
        """
        is_tie = bool(relation(fact.predicate).group)  # it is told once, and only alluded to afterwards
        for key, position in () if fact.inferred else fact.claims[:1] if is_tie else fact.claims[-1:]:
            turn, claims = self.memories[key], self._readings[key].claims
            outdated = {at for old in self.graph.outdated(key) for source, at in old.claims if source == key}
            gone = (
                claim
                for at, claim in enumerate(claims)
                if (at in outdated and fact.state == "current")
                or is_misread(self._switches, key, claim)
                or (at != position and self._has_expired(claim.until))
            )
            said = claims[position].quote
            is_spoilt = suppression.is_hidden(turn) or any(
                each.quote == said or (each.wording or "\0") in said for each in gone
            )
            is_behind = is_tie and (fact.phrase.endswith("has died") or fact.object.casefold() not in said.casefold())
            said = said if self.may_recall(turn) else claims[position].portable_words or ""
            return turn, "" if is_spoilt or is_behind else said
        return None, ""

    def outdated(self, memory: MemoryRecord, text: str) -> list[str]:
        """The ids of the retired facts and ended rules that this passage of a memory states."""
        if memory.voice == "assistant":
            tripped = self.sentinels.tripped_by(text) if _ADDRESSES_USER.search(text) else ()
            return [sentinel.wrong.id for sentinel in tripped if not _names_the_right_value(text, sentinel)]
        if memory.role == "summary":
            return [fact.id for source in memory.sources for fact in self.graph.outdated(source)]
        rules = filter(None, map(self.rules.get, self.rules.by_source.get(memory.id, ())))
        return [*(fact.id for fact in self.graph.outdated(memory.id)), *(rule.id for rule in rules if not rule.active)]

    def caveats(self, memory: MemoryRecord, text: str) -> tuple[str, ...]:
        """The ids of all that must be said beside this passage: what is outdated, misread, refused or objected to."""
        return tuple(dict.fromkeys([*self.outdated(memory, text), *self._caveats.on(memory, text)]))

    def marks(self, caveats: Sequence[str]) -> str:
        """Those caveats in words, each kind in its brackets; less any that no longer holds."""
        retired = "; ".join(filter(None, map(self._retired, caveats)))
        notes = [f"outdated: {retired}" if retired else "", *map(self._caveats.in_words, caveats)]
        return " ".join(f"[{note}]" for note in notes if note)

    def _from_elsewhere(self, wish: Wish, turn: MemoryRecord) -> Wish:
        """The latest rule in another project may be one that is unknown here, and no other must go in its place."""
        if wish.withdraws is not Withdrawal.LATEST:
            return replace(wish, text=wish.portable_words or "", key=wish.key or wish.text)
        reply = self.memories.get(turn.follows or "")
        return replace(wish, undoes=(reply and reply.follows) or turn.id)

    def _has_expired(self, until: date | None) -> bool:
        if until and until >= self._today:
            self.holds_until = min(self.holds_until, until)
        return until is not None and until < self._today

    def _retired(self, key: str) -> str:
        if self.rules.get(key):
            return "this instruction no longer holds"
        fact = self.graph.stated(key)
        return "" if fact is None else fact.phrase if fact.subject_id == USER_ID else fact.bare_sentence

    def _take_wishes(self, turn: MemoryRecord, reading: Reading) -> list[Firing]:
        """Less those that the assistant refused. Of a partly hidden turn, those in its excerpt still count."""
        wishes = reading.wishes
        if wishes and suppression.is_hidden(turn):
            rest = self.memories.get(self._excerpts.get(turn.id, ""))
            hidden = set(terms(turn.content)).difference(terms(rest.content)) if rest else set()
            wishes = tuple(wish for wish in wishes if rest and wish.text and hidden.isdisjoint(terms(wish.text)))
        if reading.demands and self._is_refused(turn.id):
            self._caveats.note_refusal(turn)
            wishes = tuple(wish for wish in wishes if wish.withdraws)
        taken = (self.rules.take(turn, wish, has_expired=self._has_expired(wish.until)) for wish in wishes)
        return [firing for firings in taken for firing in firings]

    def _fold_claims(self, turn: MemoryRecord, claims: dict[int, Claim]) -> tuple[list[Fact], list[Fact]]:
        """The facts that the claims state, and those that they retire."""
        if not claims:
            return [], []
        self._facts_change()
        self.graph.add(turn.id, turn.created_at.timestamp(), claims)
        retired = self.graph.displaced_by(turn.id)
        self.maybe_outdated.update(source for fact in retired for source in fact.sources)
        self.sentinels.post(retired, is_correction=any(claim.correction for claim in claims.values()))
        return self.graph.facts_of(turn.id, with_sources=False), retired

    def _family_needs(self, stated: list[Fact]) -> set[str]:
        may_have_any = any(fact.priority and fact.subject_id != USER_ID for fact in stated)
        return {fact.id for fact in self.graph.family_needs()} if may_have_any else set()

    def _facts_change(self) -> None:
        self._profiles, self.lines = {}, {}

    def _speakers(self, turn: MemoryRecord, stated: list[Fact]) -> set[str]:
        """Whoever is talking is in every turn, so that says nothing of what is on their mind."""
        return {USER_ID, *(fact.subject_id for fact in stated if fact.subject == turn.speaker)}


def _entities(facts: list[Fact]) -> set[str]:
    return {entity for fact in facts for entity in (fact.subject_id, fact.object_id)}


def _names_the_right_value(text: str, sentinel: Sentinel) -> bool:
    return sentinel.right is not None and sentinel.right.object.casefold() in text.casefold()
