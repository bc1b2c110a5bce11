"""Reads a request without the parser: whom it names and which relations it asks about."""

import re
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from memory_core.graph.directory import Node
from memory_core.graph.fold import Fold
from memory_core.graph.kinship import answers_to, as_fact
from memory_core.graph.records import Fact
from memory_core.language.relations import FAVOURITE, asking_words, join_roles, narrower, relation, role_of
from memory_core.language.words import singular, tokens, word_list

MAX_CHARACTERS = 600
MAX_NAME_WORDS = 4
MAX_HOLDERS = 25
REACH = 4
_SPELLINGS = {"favourite": "favorite", "fav": "favorite", "fave": "favorite", "colour": "color", "film": "movie"}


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
        said = [_SPELLINGS.get(word, word) for word in tokens(join_roles(text))]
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


_OPENING = re.compile(
    r"^(?:\W{0,5}(?:hey|hi|ok|okay|so|and|also|um|hmm|btw|sorry|please|quick question|by the way|just checking"
    r"|(?:can|could) you|(?:would|will) you(?= (?:please|tell|remind|name|list|count))"
    r"|(?:do|would) you (?:happen to )?(?:know|remember|recall)|(?:tell|remind) me(?: again)?(?: of)?|let me know"
    r"|i(?: have|['’]ve)? (?:forget|forgot(?:ten)?|wonder)|i(?: was| am|['’]m) (?:wondering|curious)"
    r"|i(?: would|['’]d) like to know|i (?:want|need) to know|i can(?:['’]?t|not) (?:remember|recall)|any idea)\b)+\W*",
    re.IGNORECASE,
)
_REWORDINGS = {
    r"(?: please| again|, (?:please|again|correct|right|(?:is|does|do|are)n['’]?t \w+|do you know))\W{0,3}$": "",
    r"\b(?:did|have) i (?:say|said|tell you|told you|mention(?:ed)?)(?: that)?(?= (?!about))": "is it that",
    r"\b(?:do|that) i know (?:who|that) ": "",
    r"\b(people|anyone|person) (?:that |do )?i know\b": r"\1",
    r"^((?:count|tally|list|name|add)\b.*) for me\b": r"\1",
    r"\b(how many|which) folks\b": r"\1 people",
    r"\b(give|show) me\b": r"\1",
    r"\bof (?:mine|ours)\b": "of me",
    r"^(is|are|does|do|has|have)n['’]?t\b": r"\1",
    r"^what do i call\b": "what is the name of",
    r"\b(?:other|better) half\b": "partner",
    r"\b(?:brother and sister|sister and brother)(?=\W{0,3}$)": "siblings",
    r"\b(?:husband|man) and wife\b": "married",
    r"\bi['’]m\b": "I am",
    r"\bi['’]ve\b": "I have",
    r"\b(what|who|where|when|how)['’]?s\b": r"\1 is",
}
_COMPILED = [(re.compile(pattern, re.IGNORECASE), plainer) for pattern, plainer in _REWORDINGS.items()]
_ASKS = re.compile(r"(?:who[ms]?e?|what|where|when|which|how|is|are|am|do|does|name|list|count)\b", re.IGNORECASE)


def plainly(question: str) -> str:
    question = _OPENING.sub("", question.strip())
    for pattern, plainer in _COMPILED:
        question = pattern.sub(plainer, question)
    return question.strip()


def is_question(text: str) -> bool:
    return text.rstrip().endswith("?") or bool(_ASKS.match(_OPENING.sub("", text.strip())))
