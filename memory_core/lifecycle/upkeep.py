"""The background thread that re-embeds, compacts the store, and maintains each user when that is due."""

import logging
import math
import threading
from datetime import datetime, timedelta

from memory_core.engine import COMPACTED, EMBEDDED_AT_ONCE, Engine
from memory_core.errors import StoreError
from memory_core.lifecycle.maintenance import maintain
from memory_core.reading.record import UNREAD

log = logging.getLogger(__name__)

POLL_SECONDS = 5  # for what another process has made due
RETRY_AFTER = timedelta(minutes=10)  # also how long a claim keeps other processes off a user
MAX_REFUSED = 1000  # memories that the embedder will not take; they are offered again after the same time
EXPIRY_EVERY = timedelta(hours=1)
# A file of more bytes is compacted once nobody has written for a while, or failing that after a day.
COMPACTED_WHILE_BUSY, IDLE_SECONDS, LONGEST_WAIT = 2**29, 60, timedelta(days=1)


class Upkeep:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="memory-upkeep", daemon=True)
        self._expiry_checked_at: datetime | None = None
        self._has_looked_for_upgrades = False
        self._refused: set[str] = set()
        self._refused_since = self._may_compact_at = self._clean_at = engine.clock()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._engine.maintenance_due.set()
        if self._thread.is_alive():
            self._thread.join()

    def step(self) -> bool:
        """Does one piece of what is due. Returns whether there was any."""
        engine, now = self._engine, self._engine.clock()
        self._compact_if_due(engine.follow_deletions())
        days = engine.config.lifecycle.retention_days
        if now - self._refused_since >= RETRY_AFTER:
            self._refused, self._refused_since = set(), now
        if days and (self._expiry_checked_at is None or now - self._expiry_checked_at >= EXPIRY_EVERY):
            engine.store.schedule_expiry(now - timedelta(days), now)
            self._expiry_checked_at = now
        if not self._has_looked_for_upgrades:
            reader = engine.interpreter.version if engine.interpreter.reader else UNREAD
            engine.store.schedule_upgrades(reader, engine.indexes.layout, now)
            self._has_looked_for_upgrades = True
        if len(self._refused) < MAX_REFUSED and self._embed_some():
            return True
        owner = engine.store.claim_maintenance(now, now + RETRY_AFTER) if engine.config.lifecycle.background else None
        if owner is not None:
            maintain(engine, owner, should_stop=self._stopping.is_set)
        return owner is not None

    def _embed_some(self) -> bool:
        """One batch of the memories that have no vector, or another model's. Returns whether there may be more.

        A memory that a working embedder will not take is set aside, so that it holds up no other.
        """
        engine = self._engine
        if engine.encoder.embedder is None:
            return False
        found = engine.store.not_embedded_by(engine.encoder.model, EMBEDDED_AT_ONCE, without=self._refused)
        for owner, ids in found.items():
            for key in () if engine.embed(owner, ids) else ids:
                if not engine.embed(owner, [key]):
                    if engine.encoder.encode(["ready"]) is None:
                        return False
                    self._refused.add(key)
        return bool(found)

    def _compact_if_due(self, deletions: int) -> None:
        """After any deletion since the last time, but so seldom that writers wait for a hundredth of the time."""
        store, began = self._engine.store, self._engine.clock()
        if deletions <= 0:
            self._clean_at = began
        elif began >= self._may_compact_at:
            most_bytes = COMPACTED_WHILE_BUSY if began - self._clean_at < LONGEST_WAIT else math.inf
            self._may_compact_at = began + RETRY_AFTER  # should it fail, so that it keeps no other work waiting
            if store.database.compact(most_bytes, IDLE_SECONDS):
                store.tallies.add({COMPACTED: deletions})
                self._clean_at = began
            self._may_compact_at = began + 100 * (self._engine.clock() - began)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                is_busy = self.step()
            except StoreError as error:
                log.warning("background maintenance is held up: %s", error)
                is_busy = False
            except Exception:  # the thread must outlive one user's bad data
                log.exception("background maintenance failed, and will be tried again")
                is_busy = False
            if not is_busy:
                self._engine.maintenance_due.wait(POLL_SECONDS)
                self._engine.maintenance_due.clear()
