"""Takes a turn's claims into the graph: finds whom each is about, and merges people who turn out to be one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from rapidfuzz.distance import OSA

from memory_core.graph.directory import Directory, Node
from memory_core.graph.kinship import Inference, follows
from memory_core.graph.ledger import Entry, FactLedger
from memory_core.graph.records import claimed_fact_id, stable_id, stated_fact_id
from memory_core.graph.resolution import Resolver
from memory_core.graph.timeline import Event, Origin, Timeline
from memory_core.language.relations import relation
from memory_core.language.words import name_key
from memory_core.reading.record import USER, Claim, Mention


class Fold:
    def __init__(self) -> None:
        self.directory = Directory()
        self.ledger = FactLedger()
        self.resolver = Resolver(self.directory, self.ledger)
        self.timeline = Timeline(self.ledger)
        self.inference = Inference(self.ledger, self.directory.user)
        self._meant: dict[tuple[str, Mention], Node] = {}  # so that a pronoun finds the very one its antecedent did
        self.apart: list[tuple[Node, Node]] = []  # pairs that the user has split
        self._turns = 0
        self._origin: Origin
        self._serial = count()

    def add(self, turn_id: str, said_at: float, claims: Iterable[tuple[int, Claim]]) -> None:
        self._turns += 1
        claims = list(claims)
        meant = dict(filter(None, (self._relation_meant(claim) for _, claim in claims)))
        for index, claim in claims:
            self._origin = Origin((turn_id, index), claimed_fact_id(turn_id, claim), said_at, claim)
            self._serial = count()
            if self._origin.fact_id not in self.ledger.entries:
                predicate = meant and meant.get((claim.subject, claim.predicate))
                self._take(replace(claim, predicate=predicate) if predicate else claim)

    def _relation_meant(self, claim: Claim) -> tuple[tuple[Mention, str], str] | None:
        """Only the graph can tell whether "I left A for B", or "B, not A", is about a town or a firm."""
        is_left = claim.subject == USER and claim.time in ("ended", "mistaken") and relation(claim.predicate).one
        node = self.directory.thing(claim.wording) if is_left and claim.wording else None
        held = [entry for entry in self.ledger.towards(node) if entry.subject is self.directory.user] if node else []
        is_plain = len(held) == 1 and relation(held[0].predicate).one and isinstance(claim.object, str)
        return ((USER, claim.predicate), held[0].predicate) if is_plain else None

    def _take(self, claim: Claim) -> None:
        namesakes = self.directory.named(claim.wording) if claim.unless_known else []
        if known := next((node for node in namesakes if node.role), None):
            # Of somebody known, a guess may tell of a wedding or of an ending, and of nothing else.
            is_wedding = claim.change and relation(claim.predicate).is_a("spouse")
            if claim.time == "present" and not is_wedding:
                return
            if not is_wedding and claim.predicate != "partner":
                claim = replace(claim, predicate=known.role, if_known=True)
        subject = self._find(claim.subject, create=not claim.if_known and claim.time != "mistaken")
        if subject is None or (value := self._object(subject, claim)) is None or value is subject:
            return
        for node in (subject, value):
            node.mentions[self._origin.key[0]] = None
            node.last_heard = self._turns
        if claim.time == "present" and not claim.negated:
            self._learn(subject, claim, value)
        event = Event(self._origin.key, self._origin.fact_id, self._origin.at, claim, subject, value)
        self.timeline.apply(event)
        if claim.time == "mistaken" and not claim.negated and follows(self.ledger, subject, claim.predicate, value):
            # There is no stated fact to retire, so only a denial keeps it from being inferred.
            self.timeline.apply(replace(event, claim=replace(claim, time="present", negated=True)))

    def _object(self, subject: Node, claim: Claim) -> Node | None:
        row, said = relation(claim.predicate), claim.object
        create = claim.time != "mistaken" and not (claim.time == "ended" and claim.if_known)
        if isinstance(said, str):
            people = self.directory.named(said) if row.kind == "thing" and said[:1].isupper() else []
            return people[0] if len(people) == 1 else self._thing(said, row.kind)
        if not row.group or said.is_speaker or not create:
            node = self._find(said, create)
            return None if node and claim.time == "mistaken" and self._was_just_respelled(node, said) else node
        if claim.correction and said.name and not claim.negated and claim.time == "present":
            self._mend_spelling(subject, replace(said, role=claim.predicate))
        if said.owner is None:
            held = Mention(said.name, claim.predicate, claim.subject)
            node = self._holder(subject, held, introduced=False) or self._person(held, subject)
            self._meant[self._origin.key[0], said] = self._meant[self._origin.key[0], held] = node
            return node
        return self._find(said, create)

    def _find(self, mention: Mention, create: bool) -> Node | None:
        if mention.is_speaker and not mention.name:
            return self.directory.user
        turn_id = self._origin.key[0]
        for turn in (turn_id, *self._origin.claim.premises):
            if meant := self._meant.get((turn, mention)):
                return meant.survivor
        if mention.owner:
            owner = self._find(mention.owner, create)
            node = owner and (self._holder(owner, mention) or (self._person(mention, owner) if create else None))
        else:
            node = self._named(mention, create)
        if node:
            node.is_speaker |= mention.is_speaker
            self._meant[turn_id, mention] = node
        return node

    def _holder(self, owner: Node, mention: Mention, introduced: bool = True) -> Node | None:
        found = self.resolver.by_role(owner, mention, introduced)
        if len(found) == 2 and not self.are_apart(*found):
            self._unite(*found)
        node = next(iter(found), None)
        if node is None and mention.name and not relation(mention.role).vague:
            # "I got a puppy. Her name is X" names that very puppy, however many there are.
            nameless = replace(mention, name="")
            turns = (self._origin.key[0], *self._origin.claim.premises)
            met = (self._meant[turn, nameless].survivor for turn in turns if (turn, nameless) in self._meant)
            node = next((each for each in met if not each.name), None)
        if node and mention.name:
            self.directory.add_name(node, mention.name)
            self.ledger.family_version += bool(self.ledger.kin(node))
        if node and not node.qualifier:
            node.qualifier = mention.qualifier
        return node

    def _named(self, mention: Mention, create: bool) -> Node | None:
        found = self.resolver.by_name(mention, self._turns)
        if found:
            return found[0] if len(found) == 1 else None  # better no fact than one on the wrong namesake
        return self._person(mention, None) if create or mention.is_speaker else None

    def _person(self, mention: Mention, owner: Node | None) -> Node:
        kind = "pet" if relation(mention.role).group == "pet" else "person"
        return self.directory.add(Node(self._new_id(), kind, mention.name, mention.role, owner, mention.qualifier))

    def _thing(self, text: str, kind: str) -> Node:
        node = self.directory.thing(text) or self.directory.add(Node(self._new_id(), kind, text))
        if node.kind in ("thing", "value") and kind != "value" and self._origin.claim.time == "present":
            node.kind = kind
        return node

    def _new_id(self) -> str:
        return stable_id("e", self._origin.fact_id, next(self._serial))

    def _learn(self, subject: Node, claim: Claim, value: Node) -> None:
        """What a fact tells about its people themselves."""
        row = relation(claim.predicate)
        if row.group:
            value.gender = row.gender or value.gender
            if not value.role and not value.is_speaker:
                value.role, value.owner = row.name, subject
                value.kind = "pet" if row.group == "pet" else "person"
            if subject.generation is not None and row.generation is not None and value is not self.directory.user:
                value.generation = subject.generation + row.generation
        elif claim.predicate == "name" and not subject.is_speaker:
            self._rename(subject, value.name)
        elif claim.predicate in ("name", "nickname"):
            self.directory.alias(subject, value.name)

    def _mend_spelling(self, owner: Node, said: Mention) -> None:
        """A correction by one letter ("sorry, my sister is X") is the same sister, spelled anew."""
        holders = self.resolver.holders(owner, said.role)
        if len(holders) == 1 and holders[0].name and not self._origin.claim.additional and not said.qualifier:
            old, new = name_key(holders[0].name), name_key(said.name)
            if old != new and OSA.distance(old, new) <= 1:
                self._rename(holders[0], said.name)

    def _was_just_respelled(self, node: Node, said: Mention) -> bool:
        """In "my wife is X, not Y", Y may be the old spelling of that very wife."""
        return bool(said.name) and self._origin.key[0] in node.mentions and name_key(said.name) != name_key(node.name)

    def _rename(self, node: Node, name: str) -> None:
        """The ties stay, but the turns that used the old name are out of date."""
        ties = [tie for tie in self.ledger.towards(node) if relation(tie.predicate).group] if node.name else []
        turn_id, old = self._origin.key[0], node.name
        for tie in ties if old != name else ():
            renewed = replace(tie, id=stated_fact_id(self._origin.fact_id, tie.id), claims={self._origin.key: None})
            self.ledger.retire(tie, turn_id, self._origin.at, self._origin.claim.correction)
            tie.wording = old
            self.ledger.enter(replace(renewed, valid_from=self._origin.at, doubts={}))
        self.directory.alias(node, name)
        node.name = name

    def are_apart(self, first: Node, second: Node) -> bool:
        return any({one.survivor, other.survivor} == {first, second} for one, other in self.apart)

    def join(self, kept: Node, gone: Node) -> None:
        """A merge after the event. "My wife X" and then "my wife Y" now turns out to have changed nothing."""
        self._unite(kept, gone)
        self.ledger.family_version += 1
        for entry in list(self.ledger.former(kept)):
            twin = self.ledger.find(entry.subject, entry.predicate, entry.object)
            if twin and twin.negated == entry.negated and entry.retired_by in twin.turns and not entry.corrected:
                self.ledger.lift(entry)
                self.ledger.discard(entry)
                self.ledger.support(twin, entry.claims)

    def _unite(self, kept: Node, gone: Node) -> None:
        """Makes one entity of two. Where their facts clash, the later stands."""
        moved = dict.fromkeys((*self.ledger.about(gone), *self.ledger.towards(gone), *self.ledger.former(gone)))
        self.directory.absorb(kept, gone)
        for entry in moved:
            self.ledger.lift(entry)
            entry.subject, entry.object = entry.subject.survivor, entry.object.survivor
        for entry in moved:
            self._settle(entry)

    def _settle(self, entry: Entry) -> None:
        current = entry.state == "current"
        twin = self.ledger.find(entry.subject, entry.predicate, entry.object) if current else None
        if entry.subject is entry.object or (twin and (twin.negated == entry.negated or twin.order > entry.order)):
            self.ledger.discard(entry)
            if twin and twin.negated == entry.negated:
                self.ledger.support(twin, entry.claims)
            return
        if twin:
            self.ledger.retire(twin, entry.turns[0], self._origin.at)
        self.ledger.enter(entry)
        if current and relation(entry.predicate).one:
            held = (each for each in self.ledger.values(entry.subject, entry.predicate).values() if not each.negated)
            rivals = sorted(held, key=lambda each: each.order)
            for older in rivals[:-1]:
                self.ledger.retire(older, rivals[-1].turns[0], rivals[-1].valid_from or self._origin.at)


class Member(NamedTuple):
    name: str  # empty for somebody unnamed
    kind: str
    last_turn: str
    is_speaker: bool


class Edge(NamedTuple):
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True)
class Outline:
    """A plain copy of the graph's shape, for work that takes too long to do under a lock.

    It has entities by id, and the stated facts, oldest first. Denials are left out; `displaced` are the retired ones.
    """

    members: dict[str, Member]
    edges: list[Edge]
    displaced: list[Edge]

    @classmethod
    def of(cls, fold: Fold) -> "Outline":
        members: dict[str, Member] = {}
        edges: dict[str, list[Edge]] = {"current": [], "retired": []}
        for entry in fold.ledger.entries.values():
            if entry.negated or entry.state == "past":
                continue
            edges[entry.state].append(Edge(entry.subject.id, entry.predicate, entry.object.id))
            for node in (entry.subject, entry.object):
                if node.id not in members:
                    members[node.id] = Member(node.name, node.kind, next(reversed(node.mentions), ""), node.is_speaker)
        return cls(members, edges["current"], edges["retired"])

    @cached_property
    def around(self) -> dict[str, list[Edge]]:
        """The current facts that each entity is at either end of."""
        found: dict[str, list[Edge]] = {key: [] for key in self.members}
        for edge in self.edges:
            found[edge.subject].append(edge)
            found[edge.object].append(edge)
        return found
