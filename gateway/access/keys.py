"""The keys that may call, kept up to date with the configuration's files, and how often each may."""

import asyncio
import hashlib
import logging
import math
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gateway.errors import ApiError, StartupError
from gateway.policy import RequestPolicy
from gateway.settings import Key, Settings, load_settings
from memory_core import StoreError

log = logging.getLogger(__name__)

IDLE_SECONDS = 60  # by when a key's bucket is full again, and as good as new


class Keyring:
    """Whether there are keys at all is settled at start-up, so that no edit can throw a gateway open."""

    def __init__(self, settings: Settings, in_force: Settings | None = None) -> None:
        self.is_required = bool(settings.keys)
        self.in_force = in_force or settings  # of these, only the keys and the policy count
        self.fault: str | None = None
        self._keys = _by_hash(self.in_force.keys)
        self._seen: list[bytes] | None = None
        self._loaded: list[bytes] | None = None

    def policy_of(self, tenant: str, key: Key | None = None) -> RequestPolicy:
        return self.in_force.policy.of(tenant).under(key.policy if key else None)

    def find(self, secret: str) -> Key | None:
        # Looked up by hash, so that the time taken tells nothing of how much of a guess was right.
        return self._keys.get(_hashed(secret))

    def look(self) -> None:
        """Reloads when the files have changed and then stood still, so that half a file is not taken for all of it."""
        if (source := self.in_force.source) is None:
            return
        previous, self._seen = self._seen, self._contents(source)
        if self._seen == previous != self._loaded:
            self._reload(source)
            self._loaded = self._seen

    def _contents(self, source: Path) -> list[bytes]:
        try:
            return [path.read_bytes() for path in (source, self.in_force.keys_file) if path]
        except OSError:
            return []

    def _reload(self, source: Path) -> None:
        try:
            settings = load_settings(source, in_force=self.in_force)
            if settings.keys and not self.is_required:
                raise StartupError("a gateway that began with no keys needs a restart to take some")
        except StartupError as error:
            self.fault = "the keys could not be reloaded; the gateway's log says why"
            log.error("the keys were not reloaded, and stay as they were: %s", error)
            return
        self.in_force, self.fault = settings, None
        if (keys := _by_hash(settings.keys)) != self._keys:
            self._keys = keys
            log.info("reloaded the keys: there are now %d", len(keys))


def label_of(key: Key) -> str:
    """What stands for a key in the audit log."""
    return key.name or f"key-{fingerprint_of(key)[:8]}"


def fingerprint_of(key: Key) -> str:
    return _hashed(key.key.get_secret_value()).hex()[:16]


def _by_hash(keys: Sequence[Key]) -> dict[bytes, Key]:
    return {_hashed(entry.key.get_secret_value()): entry for entry in keys}


def _hashed(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


@dataclass(slots=True)
class _Bucket:
    """Holds up to a minute's requests, and fills evenly."""

    left: float
    used_at: float
    unshared: int = 0
    total: int | None = None  # everybody's requests, when last shared


class RateLimits:
    """A request asks only this process; once a second the processes tell each other."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: dict[str, _Bucket] = {}

    def take(self, name: str, per_minute: int) -> None:
        now = self._clock()
        if (bucket := self._buckets.get(name)) is None:
            bucket = self._buckets[name] = _Bucket(per_minute, now)
        bucket.left = min(per_minute, max(bucket.left, -per_minute) + (now - bucket.used_at) * per_minute / 60)
        bucket.used_at = now
        if bucket.left < 1:
            wait = math.ceil((1 - bucket.left) * 60 / per_minute)
            message = f"this key is limited to {per_minute:,} requests a minute; try again in {wait} s"
            raise ApiError(429, message, "rate_limit_exceeded", {"retry-after": str(wait)})
        bucket.left -= 1
        bucket.unshared += 1

    async def share(self, tally: Callable[[Mapping[str, int]], Mapping[str, int]]) -> None:
        """Adds this process's requests to the common totals, and takes the others' out of its buckets."""
        now = self._clock()
        self._buckets = {name: bucket for name, bucket in self._buckets.items() if now - bucket.used_at < IDLE_SECONDS}
        if not (ours := {name: bucket.unshared for name, bucket in self._buckets.items()}):
            return
        totals: Mapping[str, int] = {}
        with suppress(StoreError):  # each process then limits by itself
            totals = await asyncio.to_thread(tally, ours)
        for name, count in ours.items():
            bucket, total = self._buckets[name], totals.get(name)
            if total is not None and bucket.total is not None:
                bucket.left -= max(total - bucket.total - count, 0)
            bucket.unshared -= count
            bucket.total = total
