"""The graph's front door."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Reversible, Sequence
from dataclasses import replace
from datetime import date

from memory_core.graph.chronology import Chronology
from memory_core.graph.directory import Node
from memory_core.graph.edits import Edits
from memory_core.graph.fold import Fold, Outline
from memory_core.graph.kinship import dietary_needs
from memory_core.graph.ledger import Entry
from memory_core.graph.questions import UNKNOWN, Questions
from memory_core.graph.reasoner import PlanFollower, Reasoner, mask
from memory_core.graph.records import Answer, Connectivity, Description, Entity, Fact, RelationUse, Statistics
from memory_core.graph.request import Neighbourhood, Request, RequestReader, asks_something, plainly
from memory_core.language.relations import relation, role_of
from memory_core.model import utc_now
from memory_core.reading.record import USER, Claim, Mention

MAX_QUESTION = 500
MAX_IN_PASSING = 200


class KnowledgeGraph:
    """One user's facts: a fold over claims in the order they were said.

    Reads may run side by side, but not beside `add`. To take a turn or a claim out, fold the rest afresh.
    """

    def __init__(self) -> None:
        self._fold = Fold()
        self._ledger, self._directory, self._inference = self._fold.ledger, self._fold.directory, self._fold.inference
        self._reader = RequestReader(self._fold)
        self._nearby = Neighbourhood(self._fold, self._reader)
        self._questions = Questions(self._fold, self._reader)
        self._chronology = Chronology(self._ledger, self._reader)
        self._follower = PlanFollower(self._fold, self._reader, self._questions)
        self.edits = Edits(self._fold)
        self._last_read: tuple[object, Request] | None = None

    @property
    def fact_count(self) -> int:
        return len(self._ledger.entries)

    def add(self, turn_id: str, said_at: float, claims: Sequence[Claim] | Mapping[int, Claim]) -> None:
        """Folds in a turn. Where some of its claims are left out, pass the others by their original index."""
        self._last_read = None
        self._fold.add(turn_id, said_at, sorted(claims.items()) if isinstance(claims, Mapping) else enumerate(claims))

    def facts(self, inferred: bool = True) -> list[Fact]:
        """What holds now: the stated facts, oldest first, and then those that follow from them."""
        return _snapshots(self._current()) + (self._inference.facts() if inferred else [])

    def history(self) -> list[Fact]:
        """What no longer holds: retired facts, and those told as past."""
        return _snapshots(entry for entry in self._ledger.entries.values() if entry.state != "current")

    def fact(self, fact_id: str) -> Fact | None:
        return self.stated(fact_id) or next((fact for fact in self._inference.facts() if fact.id == fact_id), None)

    def stated(self, fact_id: str) -> Fact | None:
        entry = self._ledger.entries.get(fact_id)
        return entry.snapshot() if entry else None

    def facts_of(self, *turn_ids: str, with_sources: bool = True) -> list[Fact]:
        """What some turns stated, in any state."""
        entries = {entry: None for turn_id in turn_ids for entry in self._ledger.stated_in(turn_id)}
        return [entry.snapshot(with_sources=with_sources) for entry in entries]

    def latest_value(self, subject_id: str, predicate: str) -> Fact | None:
        values = self._ledger.values(self._directory.nodes[subject_id], predicate).values()
        return next((entry.snapshot() for entry in reversed(values) if not entry.negated), None)

    def retired_by(self, turn_id: str) -> list[Fact]:
        return _snapshots(self._ledger.retired_by(turn_id))

    def displaced_by(self, turn_id: str) -> list[Fact]:
        """What a turn retired, less what it alone had stated: to take one's words back at once outdates nothing."""
        return [fact for fact in self.retired_by(turn_id) if fact.sources != (turn_id,)]

    def outdated(self, turn_id: str) -> list[Fact]:
        """What a turn stated that a later one retired, and that has not become true again."""
        retired = (e for e in self._ledger.stated_in(turn_id) if e.state == "retired" and e.retired_by != turn_id)
        return _snapshots(entry for entry in retired if not self._holds_again(entry))

    def entities_in(self, text: str) -> list[Entity]:
        """Whom and what a text names, other than the user."""
        return [node.snapshot() for node in self._nearby.entities(self._read(text))]

    def facts_near(self, text: str, limit: int = 10) -> list[Fact]:
        """The facts that bear on a request, best first. Only one about the past gets facts that are not current."""
        return self._nearby.facts(request, limit) if (request := self._read(text)).referents else []

    def related_turns(self, text: str) -> dict[str, float]:
        """The turns behind the facts within two hops of a request, each with a weight of at most 1."""
        return self._nearby.turns(request) if (request := self._read(text)).referents else {}

    def ask(self, question: str, reasoner: Reasoner | None = None, today: date | None = None) -> Answer:
        """The symbolic query answers if it can; the reasoner gets only what that misses."""
        if len(question := question.strip()) > MAX_QUESTION:
            return UNKNOWN  # its beginning alone may ask something else
        question = plainly(question)
        if answer := self._chronology.ask(question, today or utc_now().date()):
            return replace(answer, by="chronology") if answer.facts else UNKNOWN
        answer = self._questions.ask(question)
        return self._reason(question, reasoner) if answer.answer is None and reasoner else answer

    def answer_in_passing(self, request: str, reasoner: Reasoner | None) -> Answer:
        """For a chat request, which costs next to nothing unless it is a short question about somebody known."""
        if len(request) > MAX_IN_PASSING or not asks_something(request) or not self._names_others(self._read(request)):
            return UNKNOWN
        answer = self.ask(request, reasoner)
        return UNKNOWN if answer.by == "chronology" else answer  # the dated turns say it better

    def beside_the_point(self, request: str) -> Callable[[str, str], bool]:
        """As `Questions.beside_the_point`, for any chat request."""
        is_short_question = len(request) <= MAX_IN_PASSING and asks_something(request)
        return self._questions.beside_the_point(plainly(request) if is_short_question else "")

    def outline(self) -> Outline:
        return Outline.of(self._fold)

    def profile(self, limit: int | None = None) -> list[Fact]:
        """The user's own stated facts, the most important first."""
        return _snapshots(sorted(self._ledger.latest_about(self._directory.user, limit), key=_importance)[:limit])

    def family_needs(self) -> list[Fact]:
        """The allergies and dietary conditions of the user's close relatives."""
        return _snapshots(dietary_needs(self._ledger, self._directory.user))

    def entity(self, reference: str) -> Entity | None:
        """By id, name, alias or a phrase such as "my wife"; None if it fits several."""
        node = self._node(reference)
        return node.snapshot() if node else None

    def describe(self, reference: str) -> Description | None:
        node = self._node(reference)
        if node is None:
            return None
        to_user = [fact for fact in self._inference.facts_of(self._directory.user) if fact.object_id == node.id]
        stated = _snapshots((*self._ledger.towards(node), *self._ledger.about(node)))
        facts = (*to_user, *stated, *self._inference.facts_of(node))
        text = " ".join(f"{fact.sentence}." for fact in facts)
        return Description(node.snapshot(), facts, tuple(_snapshots(self._ledger.former(node))), text)

    def entities(self) -> list[Entity]:
        return [node.snapshot() for node in self._nodes()]

    def current_id(self, entity_id: str) -> str:
        """The id that an entity goes by since any merge."""
        node = self._directory.nodes.get(entity_id)
        return node.survivor.id if node else entity_id

    def mention(self, entity_id: str) -> Mention:
        """The way in which a claim would point at an entity."""
        node, user = self._directory.nodes[entity_id].survivor, self._directory.user
        if node.owner and (node.owner is user or not node.name):
            return Mention(node.name, node.role, self.mention(node.owner.id), node.qualifier)
        return USER if node is user else Mention(node.name, is_speaker=node.is_speaker)

    def mentions(self, entity_id: str) -> Reversible[str]:
        """Oldest first."""
        node = self._directory.nodes.get(entity_id)
        return node.mentions if node else ()

    def relations(self) -> list[RelationUse]:
        """The predicates of the current stated facts, the most used first."""
        uses = Counter(entry.predicate for entry in self._current())
        rows = ((relation(name), count) for name, count in uses.most_common())
        return [RelationUse(row.name, count, row.one, row.inverse or None, row.priority) for row, count in rows]

    def statistics(self) -> Statistics:
        states = Counter(entry.state for entry in self._ledger.entries.values())
        return Statistics(
            entities=len(self._nodes()),
            relations=len(self.relations()),
            stated=states["current"],
            inferred=len(self._inference.facts()),
            retired=states["retired"],
            past=states["past"],
        )

    def connectivity(self) -> Connectivity:
        """The parts that current facts hold together. No edge is ever made up to join them."""
        seen: set[Node] = set()
        parts = [self._part(node, seen) for node in self._nodes() if node not in seen and self._neighbours(node)]
        parts.sort(key=len, reverse=True)
        own = next((part for part in parts if self._directory.user.id in part), ("",))
        return Connectivity(tuple(parts), connected=len(parts) <= 1, reachable_from_user=len(own) - 1)

    def _read(self, text: str) -> Request:
        """A request is wanted three times in a row: for its answer, its facts and its turns."""
        key, last = (text, self._ledger.family_version, len(self._ledger.entries)), self._last_read
        if last is None or last[0] != key:
            last = self._last_read = (key, self._reader.read(text))
        return last[1]

    def _reason(self, question: str, reasoner: Reasoner) -> Answer:
        masked = mask(question, self._read(question))
        if masked is None or not any(each.holders or each.owner for each in masked.slots.values()):
            return UNKNOWN
        answer = self._follower.follow(reasoner.plan(masked.text), masked)
        return replace(answer, by="reasoner") if answer.answer is not None and answer.facts else UNKNOWN

    def _names_others(self, request: Request) -> bool:
        """Nearly every request says "I", so that alone counts only beside a role or a marriage."""
        if not request.referents:
            return False
        return bool(self._nearby.entities(request)) or any(role_of(w) or w.startswith("marr") for w in request.rest)

    def _current(self) -> Iterable[Entry]:
        return (entry for entry in self._ledger.entries.values() if entry.state == "current")

    def _holds_again(self, entry: Entry) -> bool:
        again = self._ledger.find(entry.subject, entry.predicate, entry.object)
        if again is None or again.negated != entry.negated:
            return False
        return not entry.object.is_being or again.value == entry.value

    def _nodes(self) -> list[Node]:
        """Entities that some fact is about; numbers and the like are values, not entities."""
        in_use = {node: None for entry in self._ledger.entries.values() for node in (entry.subject, entry.object)}
        return [node for node in in_use if node.kind != "value" and node.label]

    def _node(self, reference: str) -> Node | None:
        if node := self._directory.nodes.get(reference):
            return node.survivor
        request = self._reader.read(reference)
        whole = [each for each in request.referents if each.end - each.start == len(request.words)]
        return whole[0].nodes[0] if whole and len(whole[0].nodes) == 1 else None

    def _neighbours(self, node: Node) -> list[Node]:
        ends = [*(e.object for e in self._ledger.about(node)), *(e.subject for e in self._ledger.towards(node))]
        return [end for end in ends if end.kind != "value" and end.label]

    def _part(self, start: Node, seen: set[Node]) -> tuple[str, ...]:
        part = [start]
        seen.add(start)
        for node in part:
            for neighbour in self._neighbours(node):
                if neighbour not in seen:
                    seen.add(neighbour)
                    part.append(neighbour)
        return tuple(node.id for node in part)


def _importance(fact: Entry) -> tuple[bool, int, int, float]:
    row = relation(fact.predicate)
    rank = relation("diet").rank if fact.negated and row.priority_if_denied else row.rank
    return not fact.is_priority, rank, max(len(row.kin), 1), -(fact.valid_from or 0.0)


def _snapshots(entries: Iterable[Entry]) -> list[Fact]:
    return [entry.snapshot() for entry in entries]
