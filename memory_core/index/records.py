"""One user's memories: a few numbers for each in an array, and the record itself once somebody has wanted it."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, ValuesView
from datetime import datetime
from itertools import islice
from sys import getsizeof
from typing import Any, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from memory_core.index.rows import code_of
from memory_core.model import EXPIRES_AT, MemoryRecord, Role, State, Viewer, moment_at
from memory_core.signals.suppression import is_hidden

T = TypeVar("T")

ROLES, STATES = get_args(Role), get_args(State)
BYTES_PER_ID = 190
BYTES_PER_RECORD = 1400  # beside its text
LONG, MAX_LONG = 1000, 100  # characters of a record, and how many such are held on to

ENTRY = np.dtype(
    [
        ("is_stored", "?"),
        ("first_row", "<i4"),
        ("row_count", "<i4"),
        ("said_at", "<f8"),
        ("expires_at", "<f8"),  # 0 for never
        ("role", "i1"),
        ("state", "i1"),
        ("is_hidden", "?"),
        ("is_shared", "?"),
        ("agent", "<i8"),
        ("project", "<i8"),
        ("speaker", "<i8"),
        ("conversation", "<i8"),
        ("standing", "<i8"),  # a hash of all that a fold goes by
        ("follows", "<i4"),
        # The rest are filled by `Readings`.
        ("is_read", "?"),
        ("has_portable_part", "?"),
        ("reader", "<i2"),
        ("topic", "<i4"),
        ("topic_size", "<i4"),  # of the topic that this turn began
    ]
)


def overlaid(base: Mapping[str, T], changes: dict[str, T]) -> Mapping[str, T]:
    """Both as one, with no copy made of the first."""
    return ChainMap(changes, base)  # type: ignore[arg-type]  # it is only read


class LazyMapping(Mapping[str, T]):
    """Its keys are those of the entries with a flag. Its values are fetched from the store when first wanted."""

    flag: str

    def __init__(self, entries: "Catalog", fetch: Callable[[Sequence[str]], Mapping[str, T]]) -> None:
        self.entries, self._fetch = entries, fetch
        self._held: dict[str, T] = {}
        self.size = 0

    def __contains__(self, key: object) -> bool:
        return key in self._held or bool(self.entries.table[self.flag][self.entries.numbers.get(key, 0)])  # type: ignore[call-overload]

    def __getitem__(self, key: str) -> T:
        if key not in self._held:
            self.load([key])
        return self._held[key]

    def __iter__(self) -> Iterator[str]:
        return self.entries.ids_where(self.entries.table[self.flag])

    def __len__(self) -> int:
        return int(np.count_nonzero(self.entries.table[self.flag]))

    def values(self) -> ValuesView[T]:
        self.load(self)
        return super().values()

    def items(self) -> Any:
        self.load(self)
        return super().items()

    def load(self, keys: Iterable[str]) -> None:
        """Fetches many in one query. One that has just been deleted is blank, until the index hears of that."""
        if missing := [key for key in keys if key not in self._held and key in self]:
            found = self._fetch(missing)
            for key in missing:
                self._hold(key, found[key] if key in found else self._blank(key))

    def get_many(self, keys: Iterable[str]) -> list[T]:
        self.load(keys := list(keys))
        return [self._held[key] for key in keys if key in self._held]

    def _hold(self, key: str, value: T) -> None:
        self._release(key)
        self._held[key] = value
        self.size += self._size_of(value)

    def _release(self, key: str) -> None:
        if key in self._held:
            self.size -= self._size_of(self._held.pop(key))

    def _blank(self, key: str) -> T:
        raise NotImplementedError

    def _size_of(self, value: T) -> int:
        raise NotImplementedError


class Catalog(Mapping[str, range]):
    """Numbers the memories as they arrive, and maps each id to its rows. Number 0 stands for none."""

    def __init__(self, ids: Sequence[str] = ("",), table: NDArray[np.void] | None = None) -> None:
        self.ids = list(ids)
        self.numbers = dict(zip(ids, range(len(ids)), strict=True))
        self.table = np.zeros(8, ENTRY) if table is None else table

    def __getitem__(self, key: str) -> range:
        entry = self.table[self.numbers[key]]
        if not (count := entry["row_count"]):
            raise KeyError(key)
        return range(first := entry["first_row"], first + count)

    def __iter__(self) -> Iterator[str]:
        return self.ids_where(self.table["row_count"] > 0)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.table["row_count"]))

    @property
    def size(self) -> int:
        return self.table.nbytes + BYTES_PER_ID * len(self.ids)

    def number(self, key: str | None) -> int:
        if (number := self.numbers.setdefault(key or "", len(self.ids))) == len(self.ids):
            self.ids.append(key or "")
            if number == len(self.table):
                self.table = np.concatenate([self.table, np.zeros(number // 4 + 8, ENTRY)])
        return number

    def entry(self, key: str | None) -> np.void:
        """It can be written to, until the next id is numbered."""
        number = self.number(key)
        entry: np.void = self.table[number]
        return entry

    def ids_where(self, mask: NDArray[Any]) -> Iterator[str]:
        return map(self.ids.__getitem__, np.flatnonzero(mask).tolist())

    def order_of(self, key: str) -> tuple[datetime, int]:
        """Sorts memories as they were said; those of one moment, as they were stored."""
        return moment_at(float(self.table["said_at"][number := self.numbers[key]])), number

    def as_said(self, keys: Iterable[str]) -> list[str]:
        """Sorted by `order_of`."""
        numbers = np.array([self.numbers[key] for key in keys], np.intp)
        return [self.ids[number] for number in numbers[np.lexsort([numbers, self.table["said_at"][numbers]])].tolist()]

    def of_agent(self, agent_id: str | None) -> NDArray[np.bool_]:
        """Its own and the shared ones."""
        mask: NDArray[np.bool_] = (self.table["agent"] == code_of(agent_id)) | self.table["is_shared"]
        mask &= self.table["is_stored"]
        return mask

    def recallable_by(self, viewer: Viewer) -> NDArray[np.bool_]:
        """In whole or in part."""
        mask = self.of_agent(viewer.agent_id)
        mask &= np.isin(self.table["project"], [0, code_of(viewer.project_id)]) | self.table["has_portable_part"]
        return mask


class Records(LazyMapping[MemoryRecord]):
    """In the order stored. To go through all of them fetches all of them, so narrow that down with `where`."""

    flag = "is_stored"

    def __init__(self, entries: Catalog, fetch: Callable[[Sequence[str]], Mapping[str, MemoryRecord]]) -> None:
        super().__init__(entries, fetch)
        self._long: dict[str, None] = {}  # those that are held, the latest last
        self.pinned: dict[str, None] = {}
        self.excerpts: dict[str, str] = {}  # by the user's turn that each stands in for
        self.summaries_of: dict[str, set[str]] = defaultdict(set)
        self.merged_into: dict[str, set[str]] = defaultdict(set)
        self.hidden_behind: dict[str, set[str]] = defaultdict(set)  # a request to forget is behind itself
        self._sources: dict[str, Sequence[str]] = {}  # of each summary
        self._replaced_by: dict[str, str] = {}  # of each merged or suppressed memory

    def ids_where(
        self,
        *,
        roles: Iterable[Role] = (),
        states: Iterable[State] = (),
        conversation_id: str | None = None,
        agent_id: str | None = None,
        project_id: str | None = None,
        since: datetime | None = None,
        among: Iterable[str] | None = None,
    ) -> list[str]:
        """Of those that meet all that is given. An agent has the shared ones too, and `since` is of when said."""
        table = self.entries.table
        if among is None:
            numbers = np.arange(len(table))
        else:
            table = table[numbers := np.unique(np.fromiter((self.entries.numbers.get(key, 0) for key in among), int))]
        mask = table["is_stored"].copy()
        for field, names, wanted in (("role", ROLES, roles), ("state", STATES, states)):
            if codes := [names.index(name) for name in wanted]:
                mask &= np.logical_or.reduce([table[field] == code for code in codes])
        for field, name in (("conversation", conversation_id), ("project", project_id)):
            if name is not None:
                mask &= table[field] == code_of(name)
        if agent_id is not None:
            mask &= self.entries.of_agent(agent_id)[numbers]
        if since is not None:
            mask &= table["said_at"] >= since.timestamp()
        return list(map(self.entries.ids.__getitem__, numbers[mask].tolist()))

    def where(self, **conditions: Any) -> list[MemoryRecord]:
        """Takes those of `ids_where`."""
        return self.get_many(self.ids_where(**conditions))

    def agents(self) -> list[str | None]:
        stored = np.flatnonzero(self.entries.table["is_stored"])
        firsts = np.sort(stored[np.unique(self.entries.table["agent"][stored], return_index=True)[1]])
        return [memory.agent_id for memory in self.get_many(self.entries.ids[number] for number in firsts)]

    def latest_first(self) -> Iterator[MemoryRecord]:
        keys, count = reversed(self.entries.ids), 4
        while some := list(islice(keys, count := count * 2)):
            yield from self.get_many(some)

    def file(self, record: MemoryRecord) -> bool:
        """Returns whether a known memory has been hidden, brought back, shared or unshared."""
        follows, key = self.entries.number(record.follows), record.id
        entry = self.entries.entry(key)
        standing = code_of(repr((is_hidden(record) and (record.state, record.replaced_by), record.visibility)))
        has_changed = bool(entry["is_stored"]) and entry["standing"] != standing
        entry["is_stored"], entry["standing"], entry["follows"] = True, standing, follows
        entry["role"], entry["state"] = ROLES.index(record.role), STATES.index(record.state)
        entry["is_hidden"], entry["is_shared"] = is_hidden(record), record.visibility == "shared"
        entry["agent"], entry["speaker"] = code_of(record.agent_id), code_of(record.speaker)
        entry["project"] = code_of(record.project_id)
        entry["said_at"], entry["conversation"] = record.created_at.timestamp(), code_of(record.conversation_id)
        expires_at = record.metadata.get(EXPIRES_AT)
        entry["expires_at"] = expires_at if isinstance(expires_at, float) else 0
        self._hold(key, record)
        self._unlink(key)
        self._link(key, record.sources if record.role == "summary" else (), record.replaced_by)
        if record.is_excerpt and record.voice == "user":
            self.excerpts[record.sources[0]] = key
        if record.pinned:
            self.pinned[key] = None
        else:
            self.pinned.pop(key, None)
        return has_changed

    def remove(self, key: str) -> None:
        """Its number stays taken, and so does the size of the topic that it began."""
        entry = self.entries.entry(key)
        for field in ENTRY.names or ():
            entry[field] *= field == "topic_size"
        self._release(key)
        self._unlink(key)
        self.pinned.pop(key, None)

    def release_long(self) -> None:
        """Long replies are most of the text, and are seldom wanted twice."""
        for key in list(self._long)[:-MAX_LONG]:
            self._release(key)

    def state(self) -> list[Any]:
        return [list(self.pinned), self.excerpts, self._sources, self._replaced_by]

    def restore(self, pinned: list[str], excerpts: dict[str, str], sources: Any, replaced_by: Any) -> None:
        self.pinned, self.excerpts = dict.fromkeys(pinned), excerpts
        for key in {*sources, *replaced_by}:
            self._link(key, sources.get(key, ()), replaced_by.get(key))

    def _hold(self, key: str, value: MemoryRecord) -> None:
        super()._hold(key, value)
        if len(value.content) > LONG:
            self._long[key] = None

    def _release(self, key: str) -> None:
        super()._release(key)
        self._long.pop(key, None)

    def _link(self, key: str, sources: Sequence[str], replaced_by: str | None) -> None:
        for source in sources:
            self._sources[key] = sources
            self.summaries_of[source].add(key)
        if replaced_by and (state := STATES[self.entries.entry(key)["state"]]) in ("merged", "suppressed"):
            self._replaced_by[key] = replaced_by
            (self.merged_into if state == "merged" else self.hidden_behind)[replaced_by].add(key)

    def _unlink(self, key: str) -> None:
        for source in self._sources.pop(key, ()):
            self.summaries_of[source].discard(key)
            if self.excerpts.get(source) == key:
                del self.excerpts[source]
        if replaced_by := self._replaced_by.pop(key, None):
            for behind in (self.merged_into, self.hidden_behind):
                behind.get(replaced_by, set()).discard(key)

    def _blank(self, key: str) -> MemoryRecord:
        at, role = self.entries.order_of(key)[0], ROLES[self.entries.entry(key)["role"]]
        return MemoryRecord(id=key, content="", role=role, kind="", created_at=at, stored_at=at, state="suppressed")

    def _size_of(self, value: MemoryRecord) -> int:
        return BYTES_PER_RECORD + getsizeof(value.content) + 90 * len(value.sources)
