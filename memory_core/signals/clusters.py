"""Acetylcholine gathers turns on one topic into a cluster, which loads as a unit when the topic returns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from memory_core.language.words import data, terms, words
from memory_core.model import Firing, MemoryRecord, digest
from memory_core.signals.suppression import Switches, is_off

CLUSTER_SIZE = 3
MAX_MEMBERS = 12  # a larger one would fill the block by itself, so the topic goes on in a new cluster
SAME_TOPIC = 0.39  # of the way from unrelated to identical
GOES_ON = 0.22  # enough for the very next turn of a conversation
LABEL_WORDS = 3
EXCERPT = 500
_FILLER = frozenset(terms(data("words")["bland"]))


@dataclass(frozen=True, slots=True)
class Cluster:
    id: str
    label: str
    members: tuple[str, ...]
    active: bool


class Clusters:
    def __init__(self, switches: Switches, memories: Mapping[str, MemoryRecord]) -> None:
        self._switches, self._memories = switches, memories
        self._members: dict[str, list[str]] = defaultdict(list)
        self._labels: dict[str, tuple[list[MemoryRecord], str]] = {}  # each with the members that it was made of
        self.topic_of: dict[str, str] = {}

    def join(self, turn_id: str, topic: str) -> None:
        self._members[topic].append(turn_id)
        self.topic_of[turn_id] = topic

    def take(self, turn: MemoryRecord, topic: str) -> list[Firing]:
        self.join(turn.id, topic)
        return [self._firing(topic)] if len(self._members[topic]) == CLUSTER_SIZE else []

    def firings(self) -> list[Firing]:
        return [self._firing(topic) for topic, members in self._members.items() if len(members) >= CLUSTER_SIZE]

    def all(self) -> list[Cluster]:
        return [
            Cluster(_cluster_id(topic), self._label_of(topic), tuple(members), self._is_active(topic))
            for topic, members in self._members.items()
            if len(members) >= CLUSTER_SIZE
        ]

    def loaded_by(self, matches: Iterable[str]) -> dict[str, float]:
        """The members of the clusters that these memories belong to."""
        topics = {self.topic_of[key] for key in matches if key in self.topic_of}
        formed = (topic for topic in topics if len(self._members[topic]) >= CLUSTER_SIZE and self._is_active(topic))
        return {member: 1.0 for topic in formed for member in self._members[topic]}

    def _label_of(self, topic: str) -> str:
        members = [self._memories[key] for key in self._members[topic]]
        if topic not in self._labels or self._labels[topic][0] != members:
            self._labels[topic] = members, _label(members)
        return self._labels[topic][1]

    def _firing(self, topic: str) -> Firing:
        first = self._members[topic][:CLUSTER_SIZE]
        firing = Firing.of("acetylcholine", "turns on a topic", self._memories[first[-1]], first)
        return replace(firing, id=_cluster_id(topic))  # so that undoing the firing is deactivating the cluster

    def _is_active(self, topic: str) -> bool:
        return not (self._switches and is_off(self._switches, _cluster_id(topic)))


def _cluster_id(topic: str) -> str:
    return digest("cluster", topic)


def _label(members: list[MemoryRecord]) -> str:
    """The words that most members share; tags break ties, and stand in where nothing is shared."""
    spelling: dict[str, str] = {}
    holders: Counter[str] = Counter()
    for member in members:
        own = {stems[0]: word for word in words(member.content[:EXCERPT]) if len(word) > 2 and (stems := terms(word))}
        holders.update(stem for stem in own if stem not in _FILLER)
        spelling = own | spelling
    tags = Counter(tag for member in members for tag in member.tags)
    shared = [stem for stem, count in holders.items() if count > 1]
    shared.sort(key=lambda stem: (-holders[stem], -tags[spelling[stem]]))
    return ", ".join(([spelling[stem] for stem in shared] or [tag for tag, _ in tags.most_common()])[:LABEL_WORDS])
