"""A user's circle of people, with made-up names, told piecemeal into a real graph. The truth is kept aside."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memory_core.graph import USER, Claim, KnowledgeGraph, Mention
from memory_core.graph.fold import Edge
from memory_core.pipeline.matcher import Pair
from memory_core.pipeline.names import nicknames

VOWELS = "aeiou"
_RESPELLINGS = (("k", "c"), ("f", "ph"), ("i", "y"), ("s", "z"), ("t", "th"), ("l", "ll"), ("n", "nn"), ("v", "w"))
ROLES = ("colleague", "colleague", "friend", "friend", "neighbour", "cousin", "sister", "brother")


@dataclass(frozen=True)
class Tongue:
    """The sounds that names are made of."""

    onsets: tuple[str, ...]
    codas: tuple[str, ...]

    def word(self, chance: random.Random, syllables: int) -> str:
        open_syllables = "".join(chance.choice(self.onsets) + chance.choice(VOWELS) for _ in range(syllables))
        return (open_syllables + chance.choice(self.codas)).capitalize()

    def person(self, chance: random.Random) -> tuple[str, str]:
        listed = chance.choice(chance.choice(nicknames())[0]).capitalize()
        return listed if chance.random() < 0.4 else self.word(chance, chance.choice((2, 3, 3))), self.word(chance, 2)


def another_form(given: str, family: str, chance: random.Random) -> str:
    """What else the same person may be called. One in twenty is a pet name that no rule could tell."""
    listed = next((short for full, short in nicknames() if given.lower() in full), [])
    short = chance.choice(listed).capitalize() if listed else given[: 3 if len(given) < 8 else chance.choice((3, 5))]
    forms = {
        short: 8,
        f"{short} {family}".strip(): 3,
        f"{_respelled(given, chance)} {family}".strip(): 3,
        _respelled(given, chance): 1.5,
        f"{_mistyped(given, chance)} {family}".strip(): 1,
        pet_name(given): 1,
    }
    if family:
        forms |= {f"{given[0]}. {family}": 3, f"{given} {family[0]}.": 1, f"Dr. {family}": 0.5}
        forms |= {f"{given} {_respelled(family, chance)}": 1.5, f"{given[0]}{family[0]}": 0.5}
    return chance.choices(list(forms), list(forms.values()))[0]


def pet_name(given: str) -> str:
    return f"{given[::-1].capitalize()[:4]}o"


def look_alike(given: str, family: str, tongue: Tongue, chance: random.Random) -> str:
    """Somebody else's name."""
    vowel = chance.choice([place for place, letter in enumerate(given) if letter in VOWELS and place][:1] or [1])
    others = [
        f"{given}{'n' if given[-1] in VOWELS else 'a'} {family}",
        f"{given[:vowel]}{chance.choice(VOWELS.replace(given[vowel], ''))}{given[vowel + 1 :]} {family}",
        f"{chance.choice('BDGHJ'.replace(given[0], ''))}{given[1:]} {family}",
        f"{given[:2]}{tongue.word(chance, 1).lower()} {chance.choice((family, ''))}",
    ]
    if family:
        others += [f"{given} {tongue.word(chance, 2)}", f"{given} {family[:-2]}{tongue.word(chance, 1).lower()}"]
    return chance.choice(others).strip()


def _respelled(word: str, chance: random.Random) -> str:
    options = [(old, new) for old, new in _RESPELLINGS if old in word.lower()]
    return word.lower().replace(*chance.choice(options), 1).capitalize() if options else word


def _mistyped(word: str, chance: random.Random) -> str:
    if len(word) < 6:
        return word
    place = chance.randrange(2, len(word) - 2)
    return word[:place] + word[place + 1] + word[place] * (chance.random() < 0.5) + word[place + 2 :]


TONGUE = Tongue((*"bdfklmnrstv", "br", "st"), ("", "", *"nlrs"))


@dataclass(frozen=True)
class CircleShape:
    """`cohesion` is how often people are like their circle; the last two are shares of the people."""

    people: int
    roles: Sequence[str] = ROLES
    group_size: int = 6  # people to each employer and each town
    cohesion: float = 0.8
    tongue: Tongue = TONGUE
    told: float = 0.65  # the share of a person's attributes that get said
    twice_named: float = 0.2
    look_alikes: float = 0.2


@dataclass
class InventedPerson:
    given: str
    family: str
    role: str
    owner: "InventedPerson | None"  # None is the user
    attributes: dict[str, str]

    @property
    def name(self) -> str:
        return f"{self.given} {self.family}".strip()


@dataclass
class World:
    """`identity` numbers the real person behind each entity; `untold` are true facts that no turn states."""

    graph: KnowledgeGraph = field(default_factory=KnowledgeGraph)
    identity: dict[str, int] = field(default_factory=dict)
    pet_named: set[int] = field(default_factory=set)  # people whose second name has nothing of the first
    untold: list[Edge] = field(default_factory=list)

    def allowed(self, pairs: Sequence[Pair]) -> list[bool]:
        return [self.graph.edits.may_be_one(*pair) for pair in pairs]

    def is_one(self, first: str, second: str) -> bool:
        return first in self.identity and self.identity[first] == self.identity.get(second)


def any_shape(chance: random.Random) -> CircleShape:
    """The shapes of training: from a handful of people to some dozens."""
    size = chance.choice((2, 3, 5, 8, 15, 30, 70))
    cohesion, told = chance.uniform(0.55, 0.95), chance.choice((0.2, 0.4, 0.65, 0.8))
    roles = (*ROLES, *["colleague"] * chance.choice((0, 0, 12)))
    return CircleShape(size, roles, chance.choice((3, 6, 10)), cohesion, told=told, twice_named=0.3)


class Teller:
    def __init__(self, shape: CircleShape, seed: int) -> None:
        self._shape, self._chance, self._world, self._turns = shape, random.Random(seed), World(), 0
        many = max(4, shape.people // shape.group_size)
        self._values = {
            predicate: [shape.tongue.word(self._chance, 2) + ending for _ in range(many * times)]
            for predicate, ending, times in (
                ("works_at", " Works", 1),
                ("lives_in", "ton", 1),
                ("comes_from", "by", 2),
                ("occupation", "ist", 3),
                ("likes", "ing", 4),
            )
        }
        self._town_of = {firm: self._chance.choice(self._values["lives_in"]) for firm in self._values["works_at"]}
        self._own = self._attributes("", {})

    def world(self) -> World:
        people: list[InventedPerson] = []
        for _ in range(self._shape.people):
            people.append(self._person(people, is_first=len(people) < 2))
        for predicate, value in self._own.items():
            if self._chance.random() < self._shape.told:
                self._say(Claim(USER, predicate, value))
        told = [(number, person, self._tell(number, person, 1.0)) for number, person in enumerate(people)]
        for number, person, _ in told:
            self._confuse(number, person)
        for _, person, entity in told:
            self._keep_untold(person, entity)
        return self._world

    def _person(self, people: Sequence[InventedPerson], is_first: bool = False) -> InventedPerson:
        chance, (given, family) = self._chance, self._shape.tongue.person(self._chance)
        owner, role = None, chance.choice(self._shape.roles)
        if people and chance.random() < 0.35:
            owner, role = chance.choice(people), chance.choice(("spouse", "colleague", "friend", "sibling"))
        elif is_first and chance.random() < 0.7:
            role = ("wife", "boss")[len(people)]
        attributes = self._attributes(role, owner.attributes if owner else self._own)
        return InventedPerson(given, family * (chance.random() < 0.65), role, owner, attributes)

    def _attributes(self, role: str, circle: dict[str, str]) -> dict[str, str]:
        own = {predicate: self._chance.choice(values) for predicate, values in self._values.items()}
        follows = {
            "works_at": role in ("colleague", "boss"),
            "lives_in": role in ("spouse", "wife", "neighbour", "roommate"),
            "comes_from": role in ("sibling", "sister", "brother", "cousin"),
        }
        for predicate, is_shared in follows.items():
            if is_shared and self._chance.random() < (1 + self._shape.cohesion) / 2:
                own[predicate] = circle[predicate]
            elif predicate == "lives_in" and self._chance.random() < self._shape.cohesion:
                own[predicate] = self._town_of[own["works_at"]]
        return own

    def _confuse(self, number: int, person: InventedPerson) -> None:
        """Tells of the same person under another name, of a look-alike in the same circle, or of a namesake."""
        chance, shape = self._chance, self._shape
        if chance.random() < shape.twice_named:
            other_name = another_form(person.given, person.family, chance)
            self._world.pet_named |= {number} if other_name == pet_name(person.given) else set()
            self._tell(number, replace(person, given=other_name, family=""), 0.85)
        if chance.random() < shape.look_alikes:
            name = look_alike(person.given, person.family, shape.tongue, chance)
            attributes = self._attributes(person.role, person.owner.attributes if person.owner else self._own)
            self._tell(-self._turns, replace(person, given=name, family="", attributes=attributes), 1.0)
        if chance.random() < shape.look_alikes:  # somebody from anywhere, whose name could be a form of this one
            name = another_form(person.given, "", chance).split()[0]
            stranger = self._person([])
            role = person.role if person.role in ("friend", "neighbour") else stranger.role
            self._tell(-self._turns, replace(stranger, given=name, family="", role=role), 0.85)

    def _tell(self, number: int, person: InventedPerson, role_told: float) -> str | None:
        """Returns the entity that the graph took the person for."""
        owner = Mention(person.owner.name) if person.owner else USER
        has_role = self._chance.random() < role_told
        mention = Mention(person.name, person.role, owner) if has_role else Mention(person.name)
        said = [Claim(mention, *pair) for pair in person.attributes.items() if self._chance.random() < self._shape.told]
        turn = self._say(*([Claim(owner, person.role, mention)] if has_role else []), *said)
        facts = self._world.graph.facts_of(turn)
        ends = [fact.object_id if fact.predicate not in person.attributes else fact.subject_id for fact in facts]
        if ends:
            self._world.identity.setdefault(ends[0], number)
        return ends[0] if ends else None

    def _keep_untold(self, person: InventedPerson, entity: str | None) -> None:
        graph = self._world.graph
        for predicate in ("works_at", "lives_in", "comes_from"):
            value = graph.entity(person.attributes[predicate])
            if entity and (value is None or graph.edits.is_open(entity, predicate, value.id)):
                self._world.untold.append(Edge(entity, predicate, value.id if value else ""))

    def _say(self, *claims: Claim) -> str:
        self._turns += 1
        self._world.graph.add(turn := f"t{self._turns}", self._turns, claims)
        return turn
