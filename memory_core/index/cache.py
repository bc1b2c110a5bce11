"""Keeps the indexes of recently seen users, within a limit on their total size."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from functools import partial
from typing import NamedTuple

from memory_core.errors import StoreError
from memory_core.index.user_index import UserIndex, layout_of
from memory_core.model import Owner
from memory_core.store import Ledger, Store
from memory_core.store.accounts import Allowance
from memory_core.store.changes import changes_since
from memory_core.store.snapshots import Header

SMALL = 300  # rows, which are worked out about as quickly as a snapshot is loaded


class Lag(NamedTuple):
    """How far a snapshot may fall behind. By a share of all rows, so that saving costs each turn the same."""

    rows: int
    share: float


WHILE_LEARNING, AFTER_MAINTENANCE = Lag(SMALL, 1 / 50), Lag(60, 1 / 400)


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
        # A store in RAM has a single connection, through which no record could be fetched during a write.
        self._can_fetch = not store.database.is_in_ram
        self.size = 0
        self.layout = layout_of(model, timezone)

    @contextmanager
    def open(self, owner: Owner) -> Iterator[UserIndex]:
        """The user's index, as new as the store and locked for the caller. Never open one while writing."""
        if index := self._steady_index(owner):
            with index.lock:
                yield index
                self._account_for(owner.key, index)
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
    def writing(self, owner: Owner, *, create: bool = False, synced: bool = True) -> Iterator[Ledger]:
        """A transaction that the index takes in at its end. Its changes are read back within it, to spare another."""
        with self._store.writing(owner, create=create, synced=synced) as ledger:
            yield ledger
            written = changes_since(ledger, ledger.committed)
        index = self._steady_index(owner) or self._cached(owner)
        with index.lock:
            if ledger.memories.has_lost_words:
                index.note_snapshot(Header())
            follows_on = index.version and (index.user_id, index.version) == (ledger.user_id, ledger.committed)
            if follows_on and not index.is_sparse:
                index.advance(written, ledger.committed + 1)
                self._slim(index)
                self._save(owner, index, WHILE_LEARNING)
                self._account_for(owner.key, index)
                return
        self.refresh(owner)

    def refresh(self, owner: Owner, lag: Lag = WHILE_LEARNING) -> None:
        """Takes in what has just been written, which the user's next request would otherwise wait for."""
        with self._synced(owner) as (index, _):
            if self._steady_index(owner):
                self._steady.index = owner.key, index
            self._save(owner, index, lag)

    def catch_up(self) -> None:
        """Brings every index up to date, so that none holds what is deleted until its user comes back."""
        with self._lock:
            held = [(self._owners[key], index) for key, index in self._indexes.items()]
        stamps = self._store.accounts.stamps(owner.key for owner, _ in held)
        self.discard(owner.key for owner, _ in held if owner.key not in stamps)
        for owner, index in held:
            if stamps.get(owner.key) not in (None, (index.user_id, index.version)):
                self.refresh(owner)

    def holds(self, owner: Owner) -> bool:
        return owner.key in self._indexes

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
                index = UserIndex(self._model, self._timezone, partial(self._store.reading, owner))
                self._indexes[owner.key], self._owners[owner.key] = index, owner
            self._indexes.move_to_end(owner.key)
            return index

    @contextmanager
    def _synced(self, owner: Owner) -> Iterator[tuple[UserIndex, Allowance]]:
        index = self._cached(owner)
        with index.lock:
            try:
                user_id, version, allowance = self._store.stamp(owner)
                if (user_id, version) != (index.user_id, index.version):
                    index.sync()
                    self._slim(index)
                yield index, allowance
            finally:  # it has fetched records meanwhile; and an outage makes an empty one for every caller
                self._account_for(owner.key, index)

    def _slim(self, index: UserIndex) -> None:
        if self._can_fetch:
            index.memories.release_long()

    def _save(self, owner: Owner, index: UserIndex, lag: Lag) -> None:
        is_due = index.row_count >= SMALL and index.unsaved >= max(lag.rows, index.row_count * lag.share)
        if not (is_due and self._can_fetch):
            return
        header, data = index.snapshot()
        index.note_snapshot(header)

        def put() -> None:
            with suppress(StoreError), self._store.deriving(owner) as ledger:  # without one, a load is only slower
                if ledger.user_id == index.user_id:
                    ledger.snapshots.put(header, data)

        Context().run(put)  # apart from any deletion, whose reserve on a full disk it must not take

    def _account_for(self, key: str, index: UserIndex) -> None:
        size = index.size
        with self._lock:
            if self._indexes.get(key) is index:
                self.size += size - self._sizes.get(key, 0)
                self._sizes[key] = size
            while self.size > self._max_bytes and len(self._indexes) > 1:
                self._evict(next(iter(self._indexes)))

    def _evict(self, key: str) -> None:
        self._indexes.pop(key, None)
        self._owners.pop(key, None)
        self.size -= self._sizes.pop(key, 0)
