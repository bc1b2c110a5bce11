"""Reads a request without the parser: whom it names, what it asks about, and which facts bear on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise

from memory_core.graph.directory import Node
from memory_core.graph.fold import Fold
from memory_core.graph.kinship import answers_to, as_fact
from memory_core.graph.ledger import Entry
from memory_core.graph.records import Fact
from memory_core.language.relations import FAVOURITE, asking_words, join_roles, narrower, relation, role_of
from memory_core.language.words import SPELLINGS, data, singular, tokens, word_list

MAX_CHARACTERS = 600
MAX_NAME_WORDS = 4
MAX_HOLDERS = 25
REACH = 4
_OPENING = re.compile(rf"^(?:\W{{0,5}}(?:{'|'.join(data('rewordings')['openings'])})\b)+\W*", re.IGNORECASE)
_REWORDINGS = {re.compile(said, re.IGNORECASE): plainer for said, plainer in data("rewordings")["plainer"].items()}
_ASKS = re.compile(r"(?:who[ms]?e?|what|where|when|which|how|is|are|am|do|does|name|list|count)\b", re.IGNORECASE)

FAN_OUT = 12
MAX_SEEDS = 8
SECOND_HOP = 0.5
SPEAKER = 0.25  # a speaker is tied to nearly everything, so naming one says little


@dataclass(frozen=True)
class Holder:
    node: Node
    facts: tuple[Fact, ...] = ()
    is_sure: bool = True


@dataclass(frozen=True)
class Referent:
    """A stretch of words and whom it points at, which may be nobody known."""

    start: int
    end: int
    holders: tuple[Holder, ...]
    role: str = ""
    plural: bool = False
    owner: "Referent | None" = None
    is_unsettled: bool = False  # "my oldest son", where nobody has said which that is

    @property
    def nodes(self) -> list[Node]:
        return [holder.node for holder in self.holders]

    @property
    def is_somebody(self) -> bool:
        """A person or a pet, and not a thing."""
        return bool(self.role) or self.nodes[0].is_being

    @property
    def facts(self) -> tuple[Fact, ...]:
        """Those by which its holders are reached."""
        return tuple(fact for holder in self.holders for fact in holder.facts)


@dataclass(frozen=True)
class Request:
    words: list[str]
    referents: list[Referent]

    @property
    def rest(self) -> list[str]:
        """The words that point at nobody."""
        used = {i for each in self.referents if each.is_somebody for i in range(each.start, each.end)}
        return [word for i, word in enumerate(self.words) if i not in used]

    def around(self, referent: Referent) -> list[str]:
        """The words near enough to a referent to be asking about it."""
        return self.words[: referent.start][-REACH:] + self.words[referent.end :][:REACH]

    @property
    def is_about_past(self) -> bool:
        used_to = any(pair in (("used", "to"), ("use", "to")) for pair in pairwise(self.words))
        return used_to or not word_list("past_markers").isdisjoint(self.words)


class RequestReader:
    def __init__(self, fold: Fold) -> None:
        self._directory, self._ledger, self._inference = fold.directory, fold.ledger, fold.inference

    def read(self, text: str) -> Request:
        if len(text) > MAX_CHARACTERS:  # the request in a long message comes first or last
            text = f"{text[: MAX_CHARACTERS // 2]} {text[-MAX_CHARACTERS // 2 :]}"
        said = [SPELLINGS.get(word, word) for word in tokens(join_roles(text))]
        referents: list[Referent] = []
        i = 0
        while i < len(said):
            referent = self._of_phrase(said, i) or self._referent(said, i, text)
            if referent:
                referents.append(referent)
            i = referent.end if referent else i + 1
        return Request(said, referents)

    def _referent(self, said: list[str], i: int, text: str = "") -> Referent | None:
        referent = self._root(said, i, text)
        while referent:
            j = referent.end
            possessive = said[j : j + 1] == ["s"]
            if not possessive and said[j - 1] not in ("my", "our") and not (referent.plural and j < len(said)):
                break
            j += possessive
            qualifier = said[j] if j < len(said) and said[j] in word_list("qualifiers") | {"little", "big"} else ""
            j += bool(qualifier)
            if j >= len(said) or not (role := role_of(said[j])):
                break
            referent = self._narrowed(self._owned(referent, role, j + 1), said, qualifier)
        return referent

    def _of_phrase(self, said: list[str], i: int) -> Referent | None:
        """As in "The father of my wife"."""
        role = role_of(said[i]) if said[i + 1 : i + 2] == ["of"] and i + 2 < len(said) else None
        owner = self._referent(said, i + 2 + (said[i + 2] == "the")) if role and said[i + 2 :] != ["the"] else None
        return replace(self._owned(owner, role, owner.end), start=i) if role and owner else None

    def _root(self, said: list[str], i: int, text: str) -> Referent | None:
        if said[i] in ("i", "my", "me", "our", "we", "myself"):
            return Referent(i, i + 1, (Holder(self._directory.user),))
        if not self._directory.may_begin_name(said[i]):
            return None
        longest = 1 if said[i] in word_list("begin_no_name") else MAX_NAME_WORDS
        for end in range(min(i + longest, len(said)), i, -1):
            if end > i + 1 and said[end - 1] in word_list("begin_no_name"):
                continue
            name = " ".join(said[i:end])
            if end == i + 1 and name in word_list("names_that_are_words") and name.capitalize() not in text[1:]:
                continue
            if nodes := self._directory.named(name)[:MAX_HOLDERS]:
                return Referent(i, end, tuple(Holder(node) for node in nodes))
            thing = self._directory.thing(name) if said[end - 1] not in ("a", "an", "the") else None
            if thing and thing.kind != "value" and (self._ledger.towards(thing) or self._ledger.former(thing)):
                return Referent(i, end, (Holder(thing),))
        return None

    def _owned(self, owner: Referent, role: tuple[str, bool], end: int) -> Referent:
        found = {
            holder.node: Holder(holder.node, (*each.facts, *holder.facts), each.is_sure and holder.is_sure)
            for each in owner.holders[:5]
            for holder in self.holders(each.node, role[0])
        }
        return Referent(owner.start, end, tuple(found.values()), *role, owner=owner)

    def _narrowed(self, referent: Referent, said: list[str], qualifier: str) -> Referent:
        """Picks among the holders: "my brother X", "my older brother"."""
        named = self._root(said, referent.end, "") if referent.end < len(said) else None
        if named and (both := tuple(h for h in referent.holders if h.node in named.nodes)):
            return replace(referent, end=named.end, holders=both)
        alike = tuple(holder for holder in referent.holders if holder.node.qualifier == qualifier != "")
        is_unsettled = bool(qualifier) and not alike and not referent.plural and len(referent.holders) > 1
        return replace(referent, holders=alike or referent.holders, is_unsettled=is_unsettled)

    def holders(self, owner: Node, role: str, limit: int = MAX_HOLDERS) -> list[Holder]:
        """Who holds a role, as stated, as its inverse, or as inferred."""
        row = relation(role)
        found: dict[Node, Holder] = {}
        for name in narrower(role):
            for entry in islice(self._ledger.values(owner, name).values(), limit):
                if not entry.negated:
                    found[entry.object] = Holder(entry.object, (entry.snapshot(),))
        if row.kin or role in ("partner", "co_parent"):
            for node, relative in self._inference.relatives(owner).items():
                if len(found) >= limit:
                    break
                steps = relative.readings[0].steps
                gender = node.gender or (row.gender if steps == "M" else "")  # there is only one spouse to mean
                if node not in found and answers_to(relative.name(relative.readings[0]), steps, gender, role):
                    found[node] = Holder(node, (as_fact(owner, relative),), relative.is_sure)
        for entry in islice(self._ledger.towards(owner), limit) if not row.kin else ():
            if relation(entry.predicate).inverse == role and not entry.negated:
                found.setdefault(entry.subject, Holder(entry.subject, (entry.snapshot(),)))
        return list(found.values())

    def asked_predicates(self, subject: Node, said: list[str]) -> list[str]:
        """The relations that some words ask about, the best match first."""
        stems = {singular(word) for word in said}
        own = [name for name in self._ledger.predicates(subject) if not relation(name).group and name != "has"]
        if FAVOURITE[:-1] in stems:
            return [name for name in own if name.startswith(FAVOURITE) and set(map(singular, name.split("_"))) <= stems]
        hinted = [name for word in said for name in asking_words().get(singular(word), ())]
        by_verb = [name for name in own if singular(name) in stems]
        return sorted(dict.fromkeys((*by_verb, *hinted)), key=lambda name: -_directness(name, stems))


def _directness(predicate: str, stems: set[str]) -> int:
    parts = [singular(part) for part in predicate.split("_")]
    by_noun = any(stems.issuperset(singular(part) for part in noun.split()) for noun in relation(predicate).nouns)
    as_verb = predicate == "occupation" and "as" in stems
    return 2 * len(parts) * stems.issuperset(parts) + by_noun + 3 * as_verb


def plainly(question: str) -> str:
    question = _OPENING.sub("", question.strip())
    for pattern, plainer in _REWORDINGS.items():
        question = pattern.sub(plainer, question)
    return question.strip()


def asks_something(text: str) -> bool:
    return text.rstrip().endswith("?") or bool(_ASKS.match(_OPENING.sub("", text.strip())))


class Neighbourhood:
    """Every walk is bounded, since this runs before each reply."""

    def __init__(self, fold: Fold, reader: RequestReader) -> None:
        self._user, self._ledger, self._reader = fold.directory.user, fold.ledger, reader

    def entities(self, request: Request) -> list[Node]:
        return list(dict.fromkeys(node for each in request.referents for node in each.nodes if node is not self._user))

    def facts(self, request: Request, limit: int) -> list[Fact]:
        found: dict[str, Fact] = {}
        for each in self._candidates(request):
            if len(found) >= limit:
                break
            if each.id not in found:
                found[each.id] = each if isinstance(each, Fact) else each.snapshot()
        return list(found.values())

    def _candidates(self, request: Request) -> Iterator[Fact | Entry]:
        """The most pertinent first: what is asked, how its people are reached, and then whatever is known of them."""
        nodes = self.entities(request)[:MAX_SEEDS]
        yield from self._asked(request)
        for referent in request.referents:
            yield from (fact for holder in referent.holders if holder.is_sure for fact in reversed(holder.facts))
        for node in nodes:
            yield from islice(reversed(self._ledger.towards(node)), FAN_OUT // 2)
        for node in nodes:
            own = islice(self._ledger.about(node), 4 * FAN_OUT)
            yield from sorted(own, key=lambda entry: relation(entry.predicate).rank)[:FAN_OUT]
        for node in nodes if request.is_about_past else ():
            yield from (entry for entry in islice(reversed(self._ledger.former(node)), FAN_OUT) if not entry.corrected)

    def _asked(self, request: Request) -> Iterator[Fact | Entry]:
        subjects: dict[Node, list[str]] = {}
        for referent in request.referents:
            for node in (node for node in referent.nodes if node.is_being):
                subjects.setdefault(node, []).extend(request.around(referent))
        roles = dict.fromkeys(found[0] for found in map(role_of, request.rest) if found)
        for node, said in islice(subjects.items(), MAX_SEEDS):
            predicates = self._reader.asked_predicates(node, said)
            if request.is_about_past:
                former = islice(reversed(self._ledger.former(node)), 20 * FAN_OUT)
                yield from (e for e in former if e.subject is node and e.predicate in predicates and not e.corrected)
            for predicate in predicates:
                yield from islice(reversed(self._ledger.values(node, predicate).values()), FAN_OUT)
            for role in roles:
                holders = self._reader.holders(node, role, FAN_OUT)
                yield from (fact for holder in holders if holder.is_sure for fact in holder.facts)
                counts = self._ledger.values(node, "has").values()
                yield from (entry for entry in counts if relation(entry.slot).is_a(role))

    def turns(self, request: Request) -> dict[str, float]:
        weights: dict[str, float] = {}

        def credit(turns: tuple[str, ...], weight: float) -> None:
            for turn in turns[-FAN_OUT:]:
                weights[turn] = max(weights.get(turn, 0.0), weight)

        for each in self._asked(request):
            credit(each.sources if isinstance(each, Fact) else each.turns, 1.0)
        for fact in (fact for referent in request.referents for fact in referent.facts):
            credit(fact.sources, 1.0)
        for node in self.entities(request)[:MAX_SEEDS]:
            for entry in self._edges(node):
                credit(entry.turns, SPEAKER if node.is_speaker else 1.0)
                neighbour = entry.object if entry.subject is node else entry.subject
                if not node.is_speaker and not neighbour.is_speaker and neighbour.kind != "value":
                    for further in self._edges(neighbour):
                        credit(further.turns, SECOND_HOP)
        return weights

    def _edges(self, node: Node) -> Iterator[Entry]:
        return chain(islice(self._ledger.about(node), FAN_OUT), islice(reversed(self._ledger.towards(node)), FAN_OUT))
