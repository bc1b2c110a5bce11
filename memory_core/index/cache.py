"""Keeps the indexes of recently seen users, within a limit on their total size."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from memory_core.index.user_index import UserIndex
from memory_core.model import Owner
from memory_core.store import Ledger, Store
from memory_core.store.accounts import Allowance
from memory_core.store.changes import changes_since
from memory_core.store.holders import stamps_of


class IndexCache:
    def __init__(self, store: Store, model: str, timezone: str, max_bytes: int) -> None:
        self._store = store
        self._model = model
        self._timezone = timezone
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._indexes: OrderedDict[str, UserIndex] = OrderedDict()
        self._owners: dict[str, Owner] = {}
        self._sizes: dict[str, int] = {}
        self._steady = threading.local()
        self.size = 0

    @contextmanager
    def open(self, owner: Owner) -> Iterator[UserIndex]:
        """The user's index, as new as the store and locked for the caller. Never open one while writing."""
        if index := self._steady_index(owner):
            with index.lock:
                yield index
        else:
            with self._synced(owner) as (index, _):
                yield index

    @contextmanager
    def checked_once(self, owner: Owner) -> Iterator[Allowance]:
        """The store is asked now, and not again when this thread opens the index, but for a `refresh`."""
        with self._synced(owner) as (index, allowance):
            self._steady.index = owner.key, index
        try:
            yield allowance
        finally:
            self._steady.index = None, None

    @contextmanager
    def if_at_hand(self, owner: Owner, agent_id: str | None) -> Iterator[Allowance | None]:
        """As `checked_once`, but gives None where that would mean waiting, loading or folding."""
        with self._lock:
            if (index := self._indexes.get(owner.key)) is not None:
                self._indexes.move_to_end(owner.key)
        if index is None or not index.lock.acquire(blocking=False):
            yield None
            return
        try:
            user_id, version, allowance = self._store.stamp(owner)
            self._steady.index = owner.key, index
            is_current = (user_id, version) == (index.user_id, index.version)
            yield allowance if is_current and index.knowing.is_folded(agent_id) else None
        finally:
            self._steady.index = None, None
            index.lock.release()

    @contextmanager
    def writing(self, owner: Owner, *, create: bool = False, synced: bool = True) -> Iterator[Ledger]:
        """A transaction that the index takes in at its end. Its changes are read back within it, to spare another."""
        with self._store.writing(owner, create=create, synced=synced) as ledger:
            yield ledger
            written = changes_since(ledger, ledger.committed)
        index = self._steady_index(owner) or self._cached(owner)
        with index.lock:
            follows_on = index.version and (index.user_id, index.version) == (ledger.user_id, ledger.committed)
            if follows_on and not index.is_sparse:
                index.advance(written, ledger.committed + 1)
                self._account_for(owner.key, index)
                return
        self.refresh(owner)

    def refresh(self, owner: Owner) -> None:
        """Takes in what has just been written, which the user's next request would otherwise wait for."""
        with self._synced(owner) as (index, _):
            if self._steady_index(owner):
                self._steady.index = owner.key, index

    def catch_up(self) -> None:
        """Brings every index up to date, so that none holds what is deleted until its user comes back."""
        with self._lock:
            held = [(self._owners[key], index) for key, index in self._indexes.items()]
        stamps = stamps_of(self._store.database, [owner.key for owner, _ in held])
        self.discard(owner.key for owner, _ in held if owner.key not in stamps)
        for owner, index in held:
            if stamps.get(owner.key) not in (None, (index.user_id, index.version)):
                self.refresh(owner)

    def discard(self, keys: Iterable[str]) -> None:
        with self._lock:
            for key in keys:
                self._evict(key)

    def _steady_index(self, owner: Owner) -> UserIndex | None:
        key, index = getattr(self._steady, "index", (None, None))
        return index if key == owner.key else None

    def _cached(self, owner: Owner) -> UserIndex:
        with self._lock:
            if (index := self._indexes.get(owner.key)) is None:
                index = self._indexes[owner.key] = UserIndex(self._model, self._timezone)
                self._owners[owner.key] = owner
            self._indexes.move_to_end(owner.key)
            return index

    @contextmanager
    def _synced(self, owner: Owner) -> Iterator[tuple[UserIndex, Allowance]]:
        index = self._cached(owner)
        with index.lock:
            try:
                user_id, version, allowance = self._store.stamp(owner)
                if (user_id, version) != (index.user_id, index.version):
                    with self._store.reading(owner) as ledger:
                        index.sync(ledger)
            finally:  # an empty index takes room too, and an outage makes one for every caller
                self._account_for(owner.key, index)
            yield index, allowance

    def _account_for(self, key: str, index: UserIndex) -> None:
        with self._lock:
            if self._indexes.get(key) is index:
                self.size += index.size - self._sizes.get(key, 0)
                self._sizes[key] = index.size
            while self.size > self._max_bytes and len(self._indexes) > 1:
                self._evict(next(iter(self._indexes)))

    def _evict(self, key: str) -> None:
        self._indexes.pop(key, None)
        self._owners.pop(key, None)
        self.size -= self._sizes.pop(key, 0)
