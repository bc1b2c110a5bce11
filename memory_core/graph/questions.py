"""Answers questions from the facts. What they do not settle is unknown."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise

from memory_core.graph.directory import COUNTRY, TOWN, Node, extent
from memory_core.graph.fold import Fold
from memory_core.graph.kinship import answers_to, as_fact
from memory_core.graph.ledger import Entry
from memory_core.graph.records import Answer, Fact
from memory_core.graph.request import Referent, Request, RequestReader
from memory_core.language.relations import asking_words, compatible, narrower, relation, role_of, spoken
from memory_core.language.words import data, number, quantity, singular, tokens, value_key, word_list

UNKNOWN = Answer()
MAX_COUNT = 100_000
YES_OR_NO = frozenset({"is", "are", "am", "do", "does", "did", "was", "has", "have"})
# What "Is she vegan?" may be about, since no verb of it names a relation.
_STATES = ("diet", "is_a", "occupation", "marital_status", "has_condition", "nationality", "owns", "age", "comes_from")
# Words that narrow no question, and so need no fact to account for them.
_TOLERATED = frozenset({"things", "foods", "food", "movie", "place", "years", "tastes"})
_IN_ALL = frozenset({"total", "altogether", "there", "own", "keep"})  # the same, for a count
_MARRIED_TO = re.compile(r"^who (?:is|am) (.{1,60}) married to", re.IGNORECASE)
_FOR_A_LIVING = re.compile(r"\bdo(?: for (?:a living|work))?\W{0,3}$", re.IGNORECASE)

_OF_PEOPLE = frozenset({"who", "whom", "whose", "with"})
_PRESENT = frozenset({"do", "does", "am", "is", "are", "s", "whats"})
_FIRST_PERSON = ("i", "we", "us", "me", "our")

_OF_ANY_KIND = frozenset({"likes", "dislikes", "plays", "practises", "avoids"})
_ANYTHING = frozenset({"thing", "stuff", "hobby", "interest", "activity", "taste", "else"})


class Questions:
    def __init__(self, fold: Fold, reader: RequestReader) -> None:
        self._user, self._ledger, self._inference = fold.directory.user, fold.ledger, fold.inference
        self._reader = reader

    def ask(self, question: str) -> Answer:
        question = _MARRIED_TO.sub(r"who is \1 spouse", question)
        request = self._reader.read(_FOR_A_LIVING.sub("profession", question.replace(" I spouse", " my spouse")))
        people = [each for each in request.referents if each.is_somebody]
        said = request.words
        content = _content(request)
        if not people:
            return self._who_does(request) if said[:1] in (["who"], ["which"]) else UNKNOWN
        if not people[0].holders or any(each.is_unsettled for each in people):
            return UNKNOWN
        if ("how", "many") in pairwise(said):
            return self._count(people[0], request) if len(people) == 1 else UNKNOWN
        if len(people) == 2 and set(content) <= {"related", "relation", "relationship", "between", "each", "other"}:
            return self._between(people[0], people[1], request)
        if said[0] in YES_OR_NO:
            return self._of_both(people, request) or self._whether(people[0], request, question)
        if not content and "from" not in said:
            return self._who_is(people[0], request)
        if len(content) == 1 and (role := role_of(content[0])) and len(people[0].nodes) == 1:
            holders = self._reader.holders(people[0].nodes[0], role[0])
            return self._who_is(Referent(0, 0, tuple(holders), *role), request)
        return self._attribute(people[0], request, content)

    def beside_the_point(self, question: str) -> Callable[[str, str], bool]:
        """Tells, of a turn's id and text, whether it answers this question only for somebody else or for long ago.

        That is known only where every word of the question is accounted for, as in "Where do I live?".
        """
        request = self._reader.read(question)
        person, said = next(iter(request.referents), None), request.rest
        if len(request.referents) != 1 or not (person and person.is_somebody) or len(person.nodes) != 1:
            return lambda *_: False
        node, content = person.nodes[0], [word for word in _content(request) if word not in word_list("past_markers")]
        predicates = [] if person.plural or _OF_PEOPLE.intersection(said) else self._reader.asked_predicates(node, said)
        asked = {name for name in predicates if all(asks_about(word, name) for word in content)}
        of_now = not request.is_about_past and not _PRESENT.isdisjoint(said)
        latest = {
            turn for name in asked for entry in self._ledger.values(node, name).values() for turn in entry.told_in
        }
        if not (latest or node is self._user):
            asked = set()  # the answer may stand under another of their names
        own_words = {*tokens(node.name), *(_FIRST_PERSON if node.is_speaker else [person.role])}

        def is_beside(turn_id: str, text: str) -> bool:
            stated = [entry for entry in self._ledger.stated_in(turn_id) if entry.predicate in asked]
            if own := [entry for entry in stated if entry.subject is node]:
                # The value before the present one stays in view, in case the change was misread.
                return of_now and bool(latest) and all(e.state == "retired" and e.retired_by not in latest for e in own)
            return bool(stated) and own_words.isdisjoint(tokens(text))  # the reader may have missed "Ana and I"

        return is_beside

    def _who_is(self, referent: Referent, request: Request) -> Answer:
        if "where" in request.words or "when" in request.words:
            return UNKNOWN
        if referent.role:
            return self.named(referent)
        if referent.nodes == [self._user]:
            return _of_entries(self._ledger.values(self._user, "name").values())
        return self.tie(referent.nodes[0], self._user) if len(referent.nodes) == 1 else UNKNOWN

    def named(self, referent: Referent) -> Answer:
        """The names of those who hold a role."""
        named = [holder for holder in referent.holders if holder.node.name]
        sure = [holder for holder in named if holder.is_sure] or named
        facts = [fact for holder in sure for fact in holder.facts]
        others = [*(h.node.label for h in named if h not in sure), *(a for f in facts for a in f.alternatives)]
        return listing([holder.node.label for holder in sure], facts, others)

    def _between(self, first: Referent, second: Referent, request: Request) -> Answer:
        if request.words[0] in YES_OR_NO and second.role and second.owner and "related" not in request.words:
            return self.holds(first.nodes, second.owner.nodes, second.role)
        if len(first.nodes) != 1 or len(second.nodes) != 1:
            return UNKNOWN
        tie = self.tie(first.nodes[0], second.nodes[0])
        if request.words[0] not in YES_OR_NO:
            return tie
        is_kin = first.nodes[0] in self._inference.relatives(second.nodes[0])
        return Answer(True, facts=tie.facts) if is_kin and "related" in request.words else UNKNOWN

    def tie(self, node: Node, origin: Node) -> Answer:
        """What `node` is to `origin`."""
        stated = [e for e in self._ledger.towards(node) if e.subject is origin and relation(e.predicate).group]
        if stated := [entry for entry in stated if not entry.negated]:
            names = [spoken(entry.predicate) for entry in stated]
            return Answer(names[0], tuple(names[1:]), tuple(entry.snapshot() for entry in stated))
        if relative := self._inference.relatives(origin).get(node):
            terms = [spoken(name) for name in relative.terms]
            facts = (as_fact(origin, relative), *(entry.snapshot() for entry in relative.path))
            return Answer(terms[0], tuple(terms[1:]), tuple(dict.fromkeys(facts)))
        for entry in self._ledger.towards(origin):
            if entry.subject is node and not entry.negated and (inverse := relation(entry.predicate).inverse):
                return Answer(spoken(inverse), facts=(entry.snapshot(),))
        return UNKNOWN

    def holds(self, nodes: list[Node], owners: list[Node], role: str) -> Answer:
        if len(owners) != 1:
            return UNKNOWN
        owner, row = owners[0], relation(role)
        holders = self._reader.holders(owner, role, MAX_COUNT)
        for holder in holders:
            if holder.node in nodes:
                return Answer(True, holder.facts[-1].alternatives, holder.facts)
        if len(nodes) != 1:
            return UNKNOWN
        if denial := self._ledger.find(owner, role, nodes[0]):
            return Answer(False, facts=(denial.snapshot(),))
        if row.kin and (relative := self._inference.relatives(owner).get(nodes[0])):
            gender = nodes[0].gender or row.gender
            possible = any(answers_to("", reading.steps, gender, role) for reading in relative.usual_readings)
            return UNKNOWN if possible else Answer(False, facts=(as_fact(owner, relative),))
        rival = next((holder for holder in holders if holder.node.name and holder.is_sure), None)
        return Answer(False, facts=rival.facts) if rival and row.one else UNKNOWN

    def _count(self, owner: Referent, request: Request) -> Answer:
        role = next(filter(None, map(role_of, request.rest)), None)
        if len(owner.nodes) != 1:
            return UNKNOWN
        if role is None:
            found = self._attribute(owner, request, _content(request))
            own = [fact for fact in found.facts if fact.subject_id == owner.nodes[0].id]
            return Answer(len(own), facts=found.facts) if own and not relation(own[0].predicate).one else UNKNOWN
        unexplained = [word for word in _content(request) if word not in _IN_ALL]
        return self.headcount(owner.nodes[0], role[0]) if len(unexplained) == 1 and not owner.plural else UNKNOWN

    def headcount(self, owner: Node, role: str) -> Answer:
        """The most that the facts show: those met one by one, or a stated number, kind by kind."""
        holders = [holder for holder in self._reader.holders(owner, role, MAX_COUNT) if holder.is_sure]
        if sum(bool(holder.node.name) for holder in holders) > 1:  # an unnamed one is then likely one of those
            holders = [holder for holder in holders if holder.node.name or holder.node.qualifier]
        stated = [e for e in self._ledger.values(owner, "has").values() if e.slot and compatible(e.slot, role)]
        numbers = {e.slot: quantity(e.value) or 0 for e in stated if not e.negated}
        met = [holder.facts[-1].predicate for holder in holders]
        by_kind = sum(max(numbers.get(kind, 0), met.count(kind)) for kind in narrower(role) if kind != role)
        total = max(len(holders), by_kind, numbers.get(role, 0))
        facts = (*(fact for holder in holders for fact in holder.facts), *(entry.snapshot() for entry in stated))
        denied = any(entry.negated and relation(role).is_a(entry.slot) for entry in stated)
        return Answer(total, facts=facts) if total or denied else UNKNOWN

    def has(self, owner: Node, role: str, exactly: int | None = None) -> Answer:
        count = self.headcount(owner, role)
        if count.answer is None:
            return UNKNOWN
        return Answer(bool(count.answer) if exactly is None else count.answer == exactly, facts=count.facts)

    def _of_both(self, people: list[Referent], request: Request) -> Answer | None:
        """Takes "Are X and Y my sons?" as two questions."""
        said = request.words
        if len(request.referents) != 3 or len(people) < 2 or said[people[0].end : people[1].start] != ["and"]:
            return None
        singly = ([said[0], *said[each.start : each.end], *said[people[1].end :]] for each in people[:2])
        answers = [self.ask(" ".join(each)) for each in singly]
        if all(answer.answer is True for answer in answers):
            return Answer(True, facts=tuple(fact for answer in answers for fact in answer.facts))
        return next((answer for answer in answers if answer.answer is False), UNKNOWN)

    def _whether(self, subject: Referent, request: Request, question: str) -> Answer:
        if len(subject.nodes) != 1:
            return UNKNOWN
        node, rest = subject.nodes[0], request.rest
        if {"have", "has"} & set(rest) and (role := next(filter(None, map(role_of, rest)), None)):
            counts = [count for word in rest if (count := number(word)) is not None]
            extra = [word for word in _content(request) if not role_of(word)]
            return self.has(node, role[0], *counts[:1]) if len(extra) == len(counts[:1]) else UNKNOWN
        asked = self._reader.asked_predicates(node, rest)[:1] or [*_STATES]
        past = request.is_about_past or request.words[0] in ("did", "was")
        entries = self._entries(node, [*asked, *relation(asked[0]).opposites], past)
        ignored = word_list("question_words") | word_list("past_markers") | _TOLERATED | {"anymore", "old"}
        others = [*request.words[: subject.start], *request.words[subject.end :]]
        leftover = [word for word in others if word not in ignored and not asks_about(word, asked[0])]
        for entry in entries:
            value = set(value_key(entry.value).split())
            # Every word must be accounted for: to want to work somewhere is not to work there.
            if {singular(word) for word in leftover} <= value <= set(map(singular, others)):
                return Answer(entry.negated != (entry.predicate in asked), facts=(entry.snapshot(),))
        held = [entry for entry in entries if not entry.negated and entry.predicate == asked[0]]
        if held and not leftover and len(asked) == 1:
            return Answer(True, facts=tuple(entry.snapshot() for entry in held))
        if held and relation(asked[0]).one and not past and _is_rival(leftover, held[0], request, question):
            return Answer(False, facts=(held[0].snapshot(),))
        return UNKNOWN

    def _attribute(self, subject: Referent, request: Request, content: list[str]) -> Answer:
        if len(subject.nodes) > 1 and not subject.plural:
            return UNKNOWN
        said = ["origin"] if not content else [word for word in request.rest if word != "name" or content != ["name"]]
        for predicate in self._reader.asked_predicates(subject.nodes[0], said):
            row = relation(predicate)
            if "where" in said and row.kind not in ("place", "organisation") and predicate != "works_in":
                continue
            if ("with" in said) != predicate.endswith("_with") and row.kind != "thing":
                continue
            explained = (
                asks_about(word, predicate) or word in _TOLERATED or is_kind(word, predicate)
                for word in content
                if word not in word_list("past_markers")
            )
            if not all(explained):
                continue
            entries = [e for node in subject.nodes for e in self._entries(node, [predicate], request.is_about_past)]
            if request.is_about_past and not {"have", "has"}.isdisjoint(said):  # what has been includes what is
                entries[:0] = (e for node in subject.nodes for e in self._entries(node, [predicate], past=False))
            entries = of_the_kind_asked(entries, predicate, request.words)
            if (found := _of_entries(entries, subject)).answer is not None or (row.one and "where" not in said):
                return found
        return UNKNOWN

    def _entries(self, node: Node, predicates: Sequence[str], past: bool) -> list[Entry]:
        if past:
            former = reversed(self._ledger.former(node))
            return [e for e in former if e.subject is node and e.predicate in predicates and not e.corrected]
        return [entry for name in predicates for entry in self._ledger.values(node, name).values()]

    def _who_does(self, request: Request) -> Answer:
        """As in "Who lives in Haifa?"."""
        entries = [
            entry
            for referent in request.referents
            for entry in self._ledger.towards(referent.nodes[0])
            if not entry.negated and entry.predicate in self._reader.asked_predicates(entry.subject, request.words)
        ]
        return listing([entry.subject.label for entry in entries], [entry.snapshot() for entry in entries])


def _content(request: Request) -> list[str]:
    """The words that a fact must account for."""
    return [word for word in request.rest if word not in word_list("question_words")]


def asks_about(word: str, predicate: str) -> bool:
    own = {singular(part) for text in (predicate, *relation(predicate).nouns) for part in re.split("[_ ]", text)}
    return singular(word) in own or predicate in asking_words().get(singular(word), ())


def _is_rival(leftover: list[str], held: Entry, request: Request, question: str) -> bool:
    """Whether the words name another value than the one held: a number, or a proper name such as "night" is not."""
    if all(word.isdecimal() for word in leftover):
        return bool(leftover) and held.value.isdecimal()
    things = (each for each in request.referents if not each.is_somebody)
    known = {word for thing in things for word in request.words[thing.start : thing.end]}
    names = known.union(*(tokens(word) for word in question.split()[1:] if word[0].isupper() or question.islower()))
    # There is no map, so a town does not rule out a country, nor a country a town.
    is_wider = any(extent(place) != TOWN for place in (*leftover, " ".join(leftover), held.value))
    overlaps = not set(tokens(held.value)).isdisjoint(leftover)
    is_placed = bool({"in", "at", "for"} & set(request.rest)) and "a" not in request.rest
    is_name = names.issuperset(leftover) and word_list("beyond_the_facts").isdisjoint(leftover)
    return is_placed and is_name and not (is_wider or overlaps)


def _of_entries(entries: Iterable[Entry], subject: Referent | None = None) -> Answer:
    facts = [entry.snapshot() for entry in entries if not entry.negated]
    way = subject.facts if subject and subject.role else ()
    return listing([fact.object for fact in facts], [*way, *facts], [a for fact in facts for a in fact.alternatives])


def listing(values: list[str], facts: Sequence[Fact], alternatives: Sequence[str] = ()) -> Answer:
    values = list(dict.fromkeys(values))
    if not values:
        return UNKNOWN
    return Answer(values[0] if len(values) == 1 else values, tuple(alternatives), tuple(dict.fromkeys(facts)))


def is_kind(word: str, predicate: str) -> bool:
    return predicate in _OF_ANY_KIND and singular(word) in _kinds()


def of_the_kind_asked(entries: list[Entry], predicate: str, question: Sequence[str]) -> list[Entry]:
    """A value that may be of another kind is no answer: rowing is no food, and a town is no country."""
    noun = _asked_noun(question)
    if predicate == "lives_in":
        sized = [entry for entry in entries if extent(entry.value) == (COUNTRY if noun == "country" else TOWN)]
        return sized if noun in ("country", "city", "town") else sized or entries
    if predicate not in _OF_ANY_KIND or not noun or noun in _ANYTHING:
        return entries
    members = {noun, *_kinds().get(noun, ())}
    return [entry for entry in entries if value_key(entry.value).rpartition(" ")[2] in members]


def _asked_noun(question: Sequence[str]) -> str:
    """The "food" of "what kind of food do I like"."""
    start = next((i for i, word in enumerate(question) if word in ("what", "which", "many")), len(question))
    after = (word for word in question[start + 1 :] if singular(word) not in ("kind", "type", "sort", "of"))
    noun = next(after, "")
    is_noun = noun.islower() and noun not in word_list("question_words") | {"my", "i"} and not role_of(noun)
    return singular(noun) if is_noun else ""


@cache
def _kinds() -> dict[str, frozenset[str]]:
    return {
        singular(kind): frozenset(singular(member) for name in lists for member in word_list(name))
        for kind, lists in data("kinds").items()
    }
