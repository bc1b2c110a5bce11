"""The two small networks that weigh a merge and a missing link, and the invented circles that they learn from."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from memory_core.graph import USER, Claim, KnowledgeGraph, Mention
from memory_core.graph.fold import Edge
from memory_core.neural.training import SEED, Progress, begin, descend, write_onnx
from memory_core.pipeline.links import Suggester, TransE
from memory_core.pipeline.matcher import EntityMatcher, Pair
from memory_core.pipeline.names import nicknames

VOWELS = "aeiou"
_RESPELLINGS = (("k", "c"), ("f", "ph"), ("i", "y"), ("s", "z"), ("t", "th"), ("l", "ll"), ("n", "nn"), ("v", "w"))
ROLES = ("colleague", "colleague", "friend", "friend", "neighbour", "cousin", "sister", "brother")

WIDTH = 16
BATCH_SIZE = 256
STEPS = 1200
MATCHER_GRAPHS = 350
LINKER_GRAPHS = 120

Example = tuple[list[float], bool]


@dataclass(frozen=True)
class Syllables:
    """The sounds that names are made of."""

    onsets: tuple[str, ...]
    codas: tuple[str, ...]

    def word(self, chance: random.Random, length: int) -> str:
        open_syllables = "".join(chance.choice(self.onsets) + chance.choice(VOWELS) for _ in range(length))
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


def look_alike(given: str, family: str, syllables: Syllables, chance: random.Random) -> str:
    """Somebody else's name."""
    vowel = chance.choice([place for place, letter in enumerate(given) if letter in VOWELS and place][:1] or [1])
    others = [
        f"{given}{'n' if given[-1] in VOWELS else 'a'} {family}",
        f"{given[:vowel]}{chance.choice(VOWELS.replace(given[vowel], ''))}{given[vowel + 1 :]} {family}",
        f"{chance.choice('BDGHJ'.replace(given[0], ''))}{given[1:]} {family}",
        f"{given[:2]}{syllables.word(chance, 1).lower()} {chance.choice((family, ''))}",
    ]
    if family:
        others += [f"{given} {syllables.word(chance, 2)}", f"{given} {family[:-2]}{syllables.word(chance, 1).lower()}"]
    return chance.choice(others).strip()


def _respelled(word: str, chance: random.Random) -> str:
    options = [(old, new) for old, new in _RESPELLINGS if old in word.lower()]
    return word.lower().replace(*chance.choice(options), 1).capitalize() if options else word


def _mistyped(word: str, chance: random.Random) -> str:
    if len(word) < 6:
        return word
    place = chance.randrange(2, len(word) - 2)
    return word[:place] + word[place + 1] + word[place] * (chance.random() < 0.5) + word[place + 2 :]


SYLLABLES = Syllables((*"bdfklmnrstv", "br", "st"), ("", "", *"nlrs"))


@dataclass(frozen=True)
class CircleShape:
    """`cohesion` is how often people are like their circle; the last two are shares of the people."""

    people: int
    roles: Sequence[str] = ROLES
    group_size: int = 6  # people to each employer and each town
    cohesion: float = 0.8
    syllables: Syllables = SYLLABLES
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
class InventedGraph:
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


class CircleGenerator:
    """Tells of a user's people, with made-up names, piecemeal into a real graph. The truth is kept aside."""

    def __init__(self, shape: CircleShape, seed: int) -> None:
        self._shape, self._chance, self._world, self._turns = shape, random.Random(seed), InventedGraph(), 0
        many = max(4, shape.people // shape.group_size)
        self._values = {
            predicate: [shape.syllables.word(self._chance, 2) + ending for _ in range(many * times)]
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

    def world(self) -> InventedGraph:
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
        chance, (given, family) = self._chance, self._shape.syllables.person(self._chance)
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
            name = look_alike(person.given, person.family, shape.syllables, chance)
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


class Scorer(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.features = features
        self.linear = nn.Linear(features, 1)
        self.interplay = nn.Sequential(nn.Linear(features, WIDTH), nn.Tanh(), nn.Linear(WIDTH, 1))

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = (self.linear(features) + self.interplay(features))[:, 0]
        return logits


def export(model: Scorer, output: Path) -> None:
    inputs = {"features": torch.zeros(2, model.features)}
    write_onnx(model, lambda features: model(features).sigmoid(), output, inputs, ["confidence"])


def train_matcher(output: Path, progress: Progress) -> nn.Module:
    progress(f"Telling {MATCHER_GRAPHS} graphs with people under two names")
    return _train(_pairs(), output, progress)


def train_linker(output: Path, progress: Progress) -> nn.Module:
    progress(f"Telling {LINKER_GRAPHS} graphs with facts left out")
    return _train(_links(), output, progress)


def _pairs() -> Iterator[Example]:
    chance = random.Random(SEED)
    for seed in range(MATCHER_GRAPHS):
        world = CircleGenerator(any_shape(chance), seed).world()
        matcher = EntityMatcher(world.graph.outline(), world.allowed)
        yield from (
            (matcher.features(pair), world.is_one(*pair)) for pair in matcher.candidates(world.identity, as_rivals=True)
        )


def _links() -> Iterator[Example]:
    chance = random.Random(SEED)
    for seed in range(LINKER_GRAPHS):
        world = CircleGenerator(replace(any_shape(chance), twice_named=0, look_alikes=0), seed).world()
        outline, truth = world.graph.outline(), {edge[:2]: edge for edge in world.untold}
        options = Suggester(outline, TransE(outline.edges)).options()
        yield from ((features, truth[edge[:2]] == edge) for edge, features in options if edge[:2] in truth)


def _train(examples: Iterable[Example], output: Path, progress: Progress) -> nn.Module:
    begin()
    listed = list(examples)
    features = torch.tensor([own for own, _ in listed], dtype=torch.float32)
    labels = torch.tensor([label for _, label in listed], dtype=torch.float32)
    model, batches = Scorer(features.shape[1]), torch.split(torch.randperm(len(listed)), BATCH_SIZE)

    def loss_of(rows: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(model(features[rows]), labels[rows])

    descend(model, batches, loss_of, progress, epochs=STEPS // len(batches), rate=1e-2, decay=0.3)
    export(model, output)
    return model
