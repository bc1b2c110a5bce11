"""The entities of one graph, the names by which they are found, and what a place's name tells of its extent."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from memory_core.graph.records import USER_ID, Entity
from memory_core.language.relations import spoken
from memory_core.language.words import ARTICLES, data, name_key, singular, value_key, word_list

# A fact that is often put right yields a little sooner, but never to a claim that is as likely a misreading as not.
SENSITIVITY_STEP = 0.05
MAX_SENSITIVITY = 0.1
_TITLES = frozenset({"dr", "mr", "mrs", "ms"})

TOWN, REGION, COUNTRY, CONTINENT = range(4)


@dataclass(eq=False)
class Node:
    id: str
    kind: str
    name: str = ""
    role: str = ""  # with `owner`, how it was first met; an unnamed one goes by this
    owner: "Node | None" = None
    qualifier: str = ""
    gender: str = ""
    generation: int | None = None  # above the user's
    is_speaker: bool = False
    has_died: bool = False  # the ledger keeps it in step with the fact that says so
    aliases: dict[str, str] = field(default_factory=dict)
    mentions: dict[str, None] = field(default_factory=dict)
    last_heard: int = 0  # the number of the turn
    corrections: int = 0
    merged_into: "Node | None" = None

    @property
    def survivor(self) -> "Node":
        node = self
        while node.merged_into:
            node = node.merged_into
        return node

    @property
    def label(self) -> str:
        if self.name or not self.owner:
            return self.name
        role = spoken(self.role) + "s" * (self.qualifier == "both")
        qualifier = "" if self.qualifier in ("", "both", "other", "another", "new") else f"{self.qualifier} "
        return f"{self.owner.survivor.label}'s {qualifier}{role}"

    @property
    def is_being(self) -> bool:
        return self.kind in ("user", "person", "pet")

    @property
    def sensitivity(self) -> float:
        return min(MAX_SENSITIVITY, SENSITIVITY_STEP * self.corrections)

    def snapshot(self) -> Entity:
        aliases = tuple(alias for alias in self.aliases.values() if alias != self.name)
        return Entity(self.id, self.label, aliases, self.kind, tuple(self.mentions), self.corrections, self.sensitivity)


class Directory:
    def __init__(self) -> None:
        self.user = Node(USER_ID, "user", USER_ID, generation=0, is_speaker=True)
        self.nodes: dict[str, Node] = {USER_ID: self.user}
        self._by_name: defaultdict[str, dict[Node, None]] = defaultdict(dict)
        self._by_first_name: defaultdict[str, dict[Node, None]] = defaultdict(dict)
        self._things: dict[str, Node] = {}
        self._openings: set[str] = set()  # the first word of each name, in the singular

    def add(self, node: Node) -> Node:
        self.nodes[node.id] = node
        if not node.is_being:
            self._things[key := value_key(node.name)] = node
            self._openings.add(key.partition(" ")[0])
        elif node.name:
            self.alias(node, node.name)
        return node

    def alias(self, node: Node, name: str) -> None:
        key = name_key(name)
        node.aliases.setdefault(key, name)
        self._by_name[key][node] = None
        self._openings.update(map(singular, (key.partition(" ")[0], _first_name(key))))
        if " " in key:
            self._by_first_name[_first_name(key)][node] = None

    def add_name(self, node: Node, name: str) -> None:
        """Adds a name, and goes by it if it is the first or the fullest."""
        self.alias(node, name)
        fuller = name_key(node.name) in ("", _first_name(name_key(name))) and name_key(name) != name_key(node.name)
        capitalised = node.name.islower() and name.lower() == node.name
        if node is not self.user and (fuller or capitalised):
            node.name = node.aliases[name_key(name)] = name

    def may_begin_name(self, word: str) -> bool:
        """Whether `named` or `thing` could know some words that begin with this one."""
        return singular(word) in self._openings or word in ARTICLES

    def named(self, name: str) -> list[Node]:
        """Those who go by a name, or whose first name it is."""
        key = name_key(name)
        return list({**self._by_name.get(key, {}), **self._by_first_name.get(key, {})})

    def named_in_short(self, name: str) -> list[Node]:
        """Those known only by the first word of this name."""
        short = _first_name(name_key(name))
        return [node for node in self._by_name.get(short, ()) if name_key(node.name) == short]

    def thing(self, text: str) -> Node | None:
        node = self._things.get(value_key(text))
        return node and node.survivor

    def absorb(self, kept: Node, gone: Node) -> None:
        if not gone.is_being:
            kept.aliases |= {name_key(gone.name): gone.name} | gone.aliases
        for key, name in gone.aliases.items() if gone.is_being else ():
            self._by_name[key].pop(gone, None)
            self._by_first_name[_first_name(key)].pop(gone, None)
            self.add_name(kept, name)
        kept.mentions.update(gone.mentions)
        kept.gender = kept.gender or gone.gender
        kept.generation = gone.generation if kept.generation is None else kept.generation
        kept.is_speaker |= gone.is_speaker
        if gone.role and not kept.role and not kept.is_speaker:
            kept.role, kept.owner, kept.kind = gone.role, gone.owner, gone.kind
        kept.corrections += gone.corrections
        gone.merged_into = kept


def _first_name(key: str) -> str:
    return next((word for word in key.split() if word not in _TITLES), key)


def extent(place: str) -> int:
    return _places().get(_place_key(place), (TOWN, ""))[0]


def may_overlap(place: str, other: str) -> bool:
    """There is no map of towns, so a town may lie in any region."""
    (size, country), (other_size, other_country) = (
        _places().get(_place_key(each), (TOWN, "")) for each in (place, other)
    )
    if country and other_country:
        return country == other_country and COUNTRY in (size, other_size)
    return size != other_size


def _place_key(place: str) -> str:
    return name_key(place).removeprefix("the ")


@cache
def _places() -> dict[str, tuple[int, str]]:
    """Each name's extent, and its country."""
    listed = {name: (COUNTRY, name) for name in word_list("countries")}
    for names, regions in data("regions").items():
        for size, group in ((COUNTRY, names), (REGION, regions)):
            listed |= {name.replace("_", " "): (size, names) for name in group.split()}
    return listed | dict.fromkeys(word_list("continents"), (CONTINENT, ""))
