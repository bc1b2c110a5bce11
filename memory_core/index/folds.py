"""Each turn's reading, and each viewer's `Knowledge`, which is folded from those when it is asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from statistics import fmean
from typing import Any, TypeAlias

import numpy as np

from memory_core.index.records import ROLES, LazyMapping, Records
from memory_core.index.rows import code_of
from memory_core.intent import Correction, Intent
from memory_core.language.embedding import Embedder, Vectors
from memory_core.language.encoder import pack_vector, unpack_vector
from memory_core.model import MemoryRecord, Switch, Viewer
from memory_core.reading.record import UNREAD, Reading
from memory_core.signals.knowledge import Knowledge, tells_anything
from memory_core.store.changes import Changes
from memory_core.store.pipeline import Verdict

MAX_VIEWERS = 8  # whose knowledge is kept folded at once
RECENT_TURNS = 200
BYTES_PER_READING, BYTES_PER_CLAIM = 1250, 900
BYTES_PER_WISH_VECTOR = 900

Step: TypeAlias = str | Verdict  # a turn, by its id


class Readings(LazyMapping[Reading]):
    """Those of users' turns and of notes. A reply is read only for whether it refuses a demand."""

    flag = "is_read"

    def __init__(self, memories: Records, fetch: Callable[[Sequence[str]], Mapping[str, Reading]]) -> None:
        super().__init__(memories.entries, fetch)
        self._memories = memories
        self.unread: set[str] = set()
        # Those that hold more than a topic, each with whether a fold needs it. The others need never be fetched.
        self.notable: dict[str, bool] = {}
        self.standing_requests: set[str] = set()  # never to keep something
        self.of_replies: dict[str, bool] = {}  # whether each refuses

    def notable_items(self) -> Iterator[tuple[str, Reading]]:
        keys = sorted(self.notable, key=self.entries.numbers.__getitem__)
        return zip(keys, self.get_many(keys), strict=True)

    def version_of(self, key: str) -> int:
        """Of the reader that made it."""
        return int(self.entries.entry(key)["reader"])

    def older_than(self, version: int) -> list[str]:
        old = self.entries.table["is_read"] & (self.entries.table["reader"] < version)
        return [*self.entries.ids_where(old), *(key for key in self.of_replies if self.version_of(key) < version)]

    def topic_size(self, topic: str) -> int:
        return int(self.entries.table["topic_size"][self.entries.numbers.get(topic, 0)])

    def topics_of(self, keys: Iterable[str]) -> Iterator[str]:
        """Empty for a turn that has none, or is hidden."""
        numbers, table = list(map(self.entries.numbers.__getitem__, keys)), self.entries.table
        return map(self.entries.ids.__getitem__, (table["topic"][numbers] * ~table["is_hidden"][numbers]).tolist())

    def is_refused(self, turn_id: str) -> bool:
        """By its reply; after a regenerate, by the one that the user has kept."""
        refusals = filter(self.of_replies.get, self._replies_to(turn_id)) if turn_id in self else ()
        return any(self._memories[key].state != "superseded" for key in refusals)

    def expect(self, new: MemoryRecord) -> None:
        if new.is_first_hand or (new.role == "assistant" and new.follows in self.notable and self[new.follows].demands):
            self.unread.add(new.id)

    def file(self, key: str, version: int, reading: Reading) -> bool:
        """Returns whether it changes the past."""
        (self.unread.add if version == UNREAD else self.unread.discard)(key)
        if self.entries.entry(key)["role"] == ROLES.index("assistant"):
            refused, self.of_replies[key] = self.of_replies.get(key, False), reading.refuses
            self.entries.entry(key)["reader"] = version
            return refused != reading.refuses
        was_read, topic = self._forget(key), self.entries.number(reading.topic)
        entry = self.entries.entry(key)
        entry["is_read"], entry["reader"], entry["topic"] = True, version, topic
        entry["has_portable_part"] = reading.has_portable_part
        self.entries.table["topic_size"][topic] += bool(topic)
        self._hold(key, reading)
        if (tells := tells_anything(reading)) or reading.forgets or reading.discloses or reading.spares:
            self.notable[key] = tells
        if any(target.is_standing for target in reading.targets):
            self.standing_requests.add(key)
        if reading.demands:
            self.unread.update(reply for reply in self._replies_to(key) if reply not in self.of_replies)
        return was_read

    def remove(self, key: str) -> None:
        self._forget(key)
        self.unread.discard(key)
        self.of_replies.pop(key, None)

    def state(self) -> list[Any]:
        return [list(self.unread), self.notable, list(self.standing_requests), self.of_replies]

    def restore(
        self, unread: list[str], notable: dict[str, bool], requests: list[str], of_replies: dict[str, bool]
    ) -> None:
        self.unread, self.notable, self.standing_requests = set(unread), notable, set(requests)
        self.of_replies = of_replies

    def _forget(self, key: str) -> bool:
        if was_read := key in self:
            topic = self.entries.entry(key)["topic"]
            self.entries.table["topic_size"][topic] -= bool(topic)
            self._release(key)
            self.notable.pop(key, None)
            self.standing_requests.discard(key)
        return was_read

    def _replies_to(self, turn_id: str) -> list[str]:
        later = self.entries.table[(turn := self.entries.numbers[turn_id]) :]
        found = np.flatnonzero(later["follows"] == turn).tolist()
        return [self.entries.ids[turn + at] for at in found if later["role"][at] == ROLES.index("assistant")]

    def _blank(self, key: str) -> Reading:
        return Reading()

    def _size_of(self, value: Reading) -> int:
        return BYTES_PER_READING + BYTES_PER_CLAIM * (len(value.claims) + len(value.wishes))


class WishVectors:
    """An embedder that embeds each wish once. Its vectors are kept in the snapshot, so a fold waits for no model."""

    name = "wishes"

    def __init__(self) -> None:
        self.embedder: Embedder
        self.known: dict[int, bytes] = {}
        self.unsaved = 0

    def state(self) -> dict[str, Any]:
        return {"keys": list(self.known), "vectors": np.frombuffer(b"".join(self.known.values()), np.uint8)}

    def restore(self, state: Mapping[str, Any]) -> None:
        if keys := state["keys"]:
            self.known = dict(zip(keys, map(bytes, state["vectors"].reshape(len(keys), -1)), strict=True))

    def embed(self, texts: Sequence[str]) -> Vectors:
        keys = list(map(code_of, texts))
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in self.known}:
            self.known.update(zip(new, map(pack_vector, np.asarray(self.embedder.embed([*new.values()]))), strict=True))
            self.unsaved += len(new)
        return unpack_vector(b"".join(map(self.known.__getitem__, keys))).reshape(len(keys), -1)


class KnowledgeCache:
    """New turns are folded in as they are needed. Any change to the past drops the folds, which are then made again."""

    def __init__(self, memories: Records, readings: Readings) -> None:
        self._memories, self._readings = memories, readings
        self.switches: dict[str, Switch] = {}
        self.corrections: list[Correction] = []
        self.verdicts: dict[str, Verdict] = {}
        self.wish_vectors = WishVectors()
        self._activations: dict[str | None, dict[str, float]] = {}
        self._folds: dict[Viewer, tuple[Knowledge, list[Step]]] = {}  # each with the steps that it still lacks

    @property
    def size(self) -> int:
        folded = sum(knowledge.size for knowledge, _ in self._folds.values())
        return folded + BYTES_PER_WISH_VECTOR * len(self.wish_vectors.known)

    def of(self, viewer: Viewer, embedder: Embedder | None, today: date) -> Knowledge:
        """From the memories that the viewer may recall, so a fact is no more visible than its sources."""
        knowledge, steps = self._folds.pop(viewer, (None, []))
        if knowledge is None or knowledge.holds_until < today or not self.fold(knowledge, steps):
            knowledge = self.blank(viewer, self._memories, self._readings, embedder, today)
            self.fold(knowledge, self.steps(viewer))
        self._folds[viewer] = knowledge, []
        if len(self._folds) > MAX_VIEWERS:
            del self._folds[next(iter(self._folds))]
        knowledge.activations = self._activations.get(viewer.agent_id, {})
        return knowledge

    def blank(
        self,
        viewer: Viewer,
        memories: Mapping[str, MemoryRecord],
        readings: Mapping[str, Reading],
        embedder: Embedder | None,
        today: date,
    ) -> Knowledge:
        if embedder:
            self.wish_vectors.embedder = embedder
        wishes, is_refused = embedder and self.wish_vectors, self._readings.is_refused
        return Knowledge(viewer, memories, readings, self.switches, wishes, is_refused, self._memories.excerpts, today)

    def steps(self, viewer: Viewer, among: Iterable[str] | None = None) -> list[Step]:
        """The turns that have been read, as they were said, and the verdicts among them. Of one moment, turns first."""
        entries = self._memories.entries
        is_own = entries.table["is_read"] & entries.recallable_by(viewer)
        if among is not None:
            is_own &= np.isin(np.arange(len(is_own)), [entries.numbers[key] for key in among])
        steps: list[Step] = [*entries.as_said(entries.ids_where(is_own))]
        times = np.sort(entries.table["said_at"][is_own])
        for verdict in reversed(sorted(self.verdicts.values(), key=lambda verdict: verdict.holds_from)):  # noqa: C413 - of one moment, they must stay in order
            if verdict.is_recallable_by(viewer):
                steps.insert(times.searchsorted(verdict.holds_from.timestamp(), "right"), verdict)
        return steps

    def fold(self, knowledge: Knowledge, steps: Sequence[Step], recent: int = RECENT_TURNS) -> bool:
        """False if a step has come out of order, which spoils the fold."""
        turns = [step for step in steps if isinstance(step, str)]
        latest = set(turns[max(len(turns) - recent, 0) :])
        whole = latest.union(filter(self._readings.notable.get, turns))
        self._memories.load(whole)
        self._readings.load(whole)
        topics = self._readings.topics_of(turns)
        for step in steps:
            if not isinstance(step, str):
                if not knowledge.can_apply(step):
                    return False
                knowledge.apply(step)
                continue
            topic = next(topics)
            if step in whole:
                if not knowledge.can_take(turn := knowledge.memories[step]):
                    return False
                knowledge.take(turn, is_recent=step in latest)
            elif topic:
                knowledge.clusters.join(step, topic)
        return True

    def drop(self) -> None:
        self._folds.clear()

    def forget_lost_wishes(self) -> None:
        if known := self.wish_vectors.known:
            left = {code_of(wish.text) for _, reading in self._readings.notable_items() for wish in reading.wishes}
            self.wish_vectors.known = {key: known[key] for key in left & known.keys()}

    def take_in(self, changes: Changes) -> None:
        """Of switches, verdicts, activations and readings."""
        for switch in changes.switches:
            if switch.vector is not None:
                self.corrections.append(Correction(unpack_vector(switch.vector), Intent(switch.target), switch.on))
            else:
                self.switches[switch.target] = switch
                self.drop()
        for verdict in changes.verdicts:
            if verdict.id in self.verdicts or verdict.ruling == "split":
                self.drop()
            self.verdicts[verdict.id] = verdict
            self._queue(verdict)
        for agent_id, levels in changes.activations.items():
            mean = fmean(levels.values() or [0])  # so that a memory newer than the run starts level with the rest
            self._activations[agent_id] = {key: level - mean for key, level in levels.items()}
        for key, version, stored in sorted(changes.readings, key=lambda row: self._memories.entries.order_of(row[0])):
            if self._readings.file(key, version, Reading.model_validate_json(stored)):
                self.drop()
            elif key in self._readings:
                self._queue(key)

    def _queue(self, step: Step) -> None:
        for viewer, (_, steps) in self._folds.items():
            if isinstance(step, str):
                is_due = self._memories[step].is_recallable_by(
                    viewer, in_any_project=self._readings[step].has_portable_part
                )
            else:
                is_due = step.is_recallable_by(viewer)
            if is_due:
                steps.append(step)
