"""For questions that the symbolic query misses: masks their names, has a model choose a plan, and follows that."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Literal, get_args

from memory_core.graph.directory import TOWN, Node, extent
from memory_core.graph.fold import Fold
from memory_core.graph.ledger import Entry
from memory_core.graph.questions import MAX_COUNT, UNKNOWN, Questions, listing, of_the_kind_asked
from memory_core.graph.records import Answer, Fact
from memory_core.graph.request import MAX_HOLDERS, Referent, Request, RequestReader
from memory_core.language.embedding import MiniLM
from memory_core.language.models import ExportedModel
from memory_core.language.relations import relation, role_of
from memory_core.language.words import number, singular, tokens, word_list

PEOPLE, THING = ("X", "Y"), "Z"
ANY_ROLE = "cousin"  # stands for every role, so that what is learned of one holds for all
ANY_NUMBER = "two"
MAX_WORDS = 24

_CAPITALISED = re.compile(r"(?<=\w )[A-Z][\w&-]+")
_THIRD_PERSON = {"do": "does", "am": "is", "are": "is", "have": "has"}


@dataclass
class MaskedQuestion:
    """`slots` says whom each letter stands for. A name that the graph does not know is a thing with no holders."""

    words: list[str] = field(default_factory=list)
    slots: dict[str, Referent] = field(default_factory=dict)
    role: tuple[str, bool] | None = None
    number: int | None = None
    stranger: str = ""

    @property
    def text(self) -> str:
        return as_text(self.words)


def as_text(said: Sequence[str]) -> str:
    """The one spelling in which the model meets a question, in training and in use."""
    agreed = [
        _THIRD_PERSON.get(word, word) if after in PEOPLE else word
        for word, after in zip(said, [*said[1:], ""], strict=True)
    ]
    return " ".join(agreed).replace(" s ", "'s ").replace("X am", "X is").replace("Y am", "Y is") + "?"


def mask(question: str, request: Request) -> MaskedQuestion | None:
    """None for a question that holds more than a plan can: three people, two things or two roles."""
    if len(request.words) > MAX_WORDS or not word_list("beyond_the_facts").isdisjoint(request.rest):
        return None
    masked, starts = MaskedQuestion(), {referent.start: referent for referent in request.referents}
    names = {word for name in _CAPITALISED.findall(question) for word in tokens(name)} - word_list("question_words")
    position = 0
    while position < len(request.words):
        word, referent = request.words[position], starts.get(position)
        if not (_take_referent(masked, referent, word) if referent else _take_word(masked, word, word in names)):
            return None
        position = referent.end if referent else position + 1
    return masked


def _take_referent(masked: MaskedQuestion, referent: Referent, word: str) -> bool:
    if referent.is_unsettled:
        return False
    for letter in PEOPLE if referent.is_somebody else (THING,):
        held = masked.slots.setdefault(letter, referent)
        if (held.nodes, held.role) == (referent.nodes, referent.role):
            masked.words += [letter, "s"] if word in ("my", "our") and not referent.role else [letter]
            return True
    return False


def _take_word(masked: MaskedQuestion, word: str, is_name: bool) -> bool:
    if role := role_of(word):
        masked.words.append(ANY_ROLE + "s" * role[1])
        masked.role, is_first = role, masked.role is None
        return is_first
    if (value := number(word)) is not None and word != "one":
        masked.words.append(ANY_NUMBER)
        masked.number, is_first = value, masked.number is None
        return is_first
    if is_name and masked.stranger and masked.words[-1] == THING:
        masked.stranger += f" {word}"
    elif is_name:
        if THING in masked.slots:
            return False
        masked.slots[THING], masked.stranger = Referent(0, 0, ()), word
        masked.words.append(THING)
    else:
        masked.words.append(word)
    return True


Mode = Literal["none", "point", "whether", "count"]
MODES: tuple[Mode, ...] = get_args(Mode)
OPEN = "-"
SLOTS = (OPEN, *PEOPLE, THING)

# The role that the question names; the role by which it reaches a person ("my aunt"); whatever ties two people.
ROLE, SAME, TIE = "role", "same", "tie"
IMPLIED_ROLES = ("spouse", "parent", "mother", "child", "boss", "colleague")
TIMELESS = ("born_in", "grew_up_in", "comes_from", "birthday", "visited", "graduated_from")
PRESENT = (
    *("lives_in", "works_at", "occupation", "age", "studies", "studies_at", "speaks"),
    *("likes", "dislikes", "fears", "allergic_to", "drives", "plays"),
)
RELATIONS = (ROLE, SAME, TIE, *IMPLIED_ROLES, *TIMELESS, *PRESENT)


@dataclass(frozen=True)
class Plan:
    """Reads "subject's relation is object", each end a letter of the masked question or left open."""

    mode: Mode
    relation: str = ROLE
    subject: str = OPEN
    object: str = OPEN


class PlanFollower:
    def __init__(self, fold: Fold, reader: RequestReader, questions: Questions) -> None:
        self._user, self._ledger = fold.directory.user, fold.ledger
        self._inference, self._reader, self._questions = fold.inference, reader, questions

    def follow(self, plan: Plan, masked: MaskedQuestion) -> Answer:
        if not _accounts_for(plan, masked):
            return UNKNOWN
        subject, value = masked.slots.get(plan.subject), masked.slots.get(plan.object)
        if plan.relation == SAME:
            return self._same(plan.mode, subject, value, masked) if subject else UNKNOWN
        if plan.relation == TIE:
            return self._tie(plan.mode, _only(subject), _only(value))
        if plan.relation in (ROLE, *IMPLIED_ROLES):
            role = masked.role if plan.relation == ROLE else (plan.relation, False)
            return self._role(plan.mode, subject, role, value, masked) if role else UNKNOWN
        if masked.role and subject is None:  # "which colleague" is one of the user's
            subject = Referent(0, 0, tuple(self._reader.holders(self._user, masked.role[0])), masked.role[0], True)
        return self._attribute(plan, subject, value, masked)

    def _same(self, mode: Mode, first: Referent, second: Referent | None, masked: MaskedQuestion) -> Answer:
        described, other = (second, first) if second and second.role and not first.role else (first, second)
        if not described.role or (mode == "count" and not described.plural):
            return UNKNOWN
        if mode == "point":
            return UNKNOWN if other else self._questions.named(described)
        return self._role(mode, described.owner, (described.role, False), other, masked)

    def _tie(self, mode: Mode, origin: Node | None, node: Node | None) -> Answer:
        if origin is None or node is None or mode == "count":
            return UNKNOWN
        tie = self._questions.tie(node, origin)
        if mode == "point":
            return tie
        return Answer(True, facts=tie.facts) if node in self._inference.relatives(origin) else UNKNOWN

    def _role(
        self,
        mode: Mode,
        subject: Referent | None,
        role: tuple[str, bool],
        value: Referent | None,
        masked: MaskedQuestion,
    ) -> Answer:
        (name, is_plural), owner, holder = role, _only(subject), _only(value)
        if subject is None:
            return self._owners(holder, name) if holder and mode == "point" else UNKNOWN
        if owner is None or (value and (holder is None or mode != "whether")):
            return UNKNOWN
        way = _way_to(subject) + _way_to(value)
        if holder:
            answer = self._questions.holds([holder], [owner], name)
            if is_plural and answer.answer:  # "are they sisters" says so of both
                answer = self._questions.holds([owner], [holder], name)
        elif mode == "point":
            answer = self._questions.named(Referent(0, 0, tuple(self._reader.holders(owner, name)), name))
        elif mode == "count":
            answer = self._questions.headcount(owner, name)
        else:
            answer = self._questions.has(owner, name, masked.number)
        return answer if answer.answer is None else Answer(answer.answer, answer.alternatives, way + answer.facts)

    def _owners(self, holder: Node, role: str) -> Answer:
        """As in "Whose son is he?"."""
        near = [
            *(entry.subject for entry in islice(self._ledger.towards(holder), MAX_HOLDERS)),
            *(entry.object for entry in islice(self._ledger.about(holder), MAX_HOLDERS) if entry.object.is_being),
            *(islice(self._inference.relatives(holder), MAX_HOLDERS) if relation(role).kin else ()),
        ]
        found = {
            owner: held.facts
            for owner in dict.fromkeys(near)
            for held in self._reader.holders(owner, role)
            if held.node is holder and held.is_sure and owner.name
        }
        return listing([owner.label for owner in found], [fact for facts in found.values() for fact in facts])

    def _attribute(
        self, plan: Plan, subject: Referent | None, value: Referent | None, masked: MaskedQuestion
    ) -> Answer:
        is_choice = bool(subject and value and plan.mode != "whether")  # "which of my friends", "how many of them"
        if subject and not (subject.role if is_choice else _only(subject) or (subject.plural and not value)):
            return UNKNOWN
        entries = self._entries(subject, plan.relation, value)
        entries = entries if value else of_the_kind_asked(entries, plan.relation, masked.words)
        held = [entry for entry in entries if not entry.negated]
        if plan.mode == "whether" and subject and value and not held:
            return self._denial(subject, plan.relation, value, masked.stranger)
        facts = (*(() if is_choice else _way_to(subject)), *(entry.snapshot() for entry in held))
        if not held or (plan.mode == "whether" and not value):
            return UNKNOWN
        if plan.mode == "point":
            doubts = [doubt for entry in held for doubt in entry.doubts]
            return listing([entry.subject.label if value else entry.value for entry in held], facts, doubts)
        return Answer(len(held) if plan.mode == "count" else True, facts=facts)

    def _entries(self, subject: Referent | None, predicate: str, value: Referent | None) -> list[Entry]:
        if subject is None:
            towards = (entry for node in (value.nodes if value else ()) for entry in self._ledger.towards(node))
            return [entry for entry in islice(towards, MAX_COUNT) if entry.predicate == predicate]
        sure = (holder.node for holder in subject.holders if holder.is_sure)
        own = (entry for node in sure for entry in self._ledger.values(node, predicate).values())
        return [entry for entry in own if value is None or entry.object in value.nodes]

    def _denial(self, subject: Referent, predicate: str, value: Referent, stranger: str) -> Answer:
        """No needs a fact as well: a denial, an opposite, or another value where there can be only one."""
        row = relation(predicate)
        against: Sequence[Entry] = [
            *self._entries(subject, predicate, value),
            *(e for name in row.opposites for e in self._entries(subject, name, value) if not e.negated),
        ]
        rivals = [entry for entry in self._entries(subject, predicate, None) if not entry.negated]
        asked = stranger or value.nodes[0].name.casefold()
        said = [asked, *(entry.value.casefold() for entry in rivals)]
        overlaps = any(set(asked.split()) & set(other.split()) for other in said[1:])
        # There is no map, so a town does not rule out a country.
        if not against and row.one and not overlaps and all(extent(place) == TOWN for place in said):
            against = rivals
        return Answer(False, facts=(*_way_to(subject), against[0].snapshot())) if against else UNKNOWN


def _accounts_for(plan: Plan, masked: MaskedQuestion) -> bool:
    """A plan that leaves out part of the question answers another question."""
    ends = [end for end in (plan.subject, plan.object) if end != OPEN]
    is_of_people = plan.relation not in (*TIMELESS, *PRESENT)
    wants_somebody = not {"who", "whom"}.isdisjoint(masked.words)
    is_past = not {"did", "was", "were", "had"}.isdisjoint(masked.words)
    return (
        plan.mode != "none"
        and sorted(ends) == sorted(masked.slots)
        and (THING not in ends if is_of_people else plan.subject != THING and plan.object not in PEOPLE)
        and (masked.role is None or plan.relation == ROLE or (not is_of_people and plan.subject == OPEN))
        and (masked.number is None or (plan.mode == "whether" and is_of_people and plan.object == OPEN))
        and not (wants_somebody and not is_of_people and plan.object == OPEN and plan.relation != "works_at")
        and not (is_past and plan.relation in (*PRESENT, "boss", "colleague"))
    )


def _only(referent: Referent | None) -> Node | None:
    holders = referent.holders if referent else ()
    return holders[0].node if len(holders) == 1 and holders[0].is_sure else None


def _way_to(referent: Referent | None) -> tuple[Fact, ...]:
    return referent.facts if referent else ()


SHIPPED_WEIGHTS = Path(__file__).with_name("reasoner.onnx")
SURE = 0.7  # of all four choices together
MAX_NEW_WORDS = 1


class Reasoner:
    def __init__(self, minilm: MiniLM, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._minilm, self._model = minilm, ExportedModel(weights)

    def plan(self, masked_text: str) -> Plan:
        """What the question asks. Where the model is in doubt, the mode is "none"."""
        choices = self._model(tokens=self._minilm.token_vectors([masked_text])[0])
        if math.prod(float(choice.max()) for choice in choices) < SURE:
            return Plan("none")
        mode, relation, subject, value = (int(choice.argmax()) for choice in choices)
        # One word that training never used of this relation may be a synonym. Several narrow the question.
        if len(stems(masked_text) - _vocabulary()[RELATIONS[relation]]) > MAX_NEW_WORDS:
            return Plan("none")
        return Plan(MODES[mode], RELATIONS[relation], SLOTS[subject], SLOTS[value])


def stems(masked_text: str) -> set[str]:
    return {singular(word) for word in tokens(masked_text) if len(word) > 1 and word not in word_list("question_words")}


@cache
def _vocabulary() -> dict[str, set[str]]:
    """For each relation, the words of its training questions."""
    listed = json.loads(SHIPPED_WEIGHTS.with_suffix(".json").read_bytes())
    return {relation: set(said.split()) for relation, said in listed.items()}
