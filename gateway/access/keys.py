"""The keys that may call, kept up to date with the configuration's files."""

import asyncio
import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

from gateway.errors import StartupError
from gateway.settings import Key, Settings, load_settings

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5


class Keyring:
    """Whether there are keys at all is settled at start-up, so that no edit can throw a gateway open."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.is_required = bool(settings.keys)
        self._keys = _by_hash(settings.keys)
        self._seen: list[bytes] | None = None
        self._loaded: list[bytes] | None = None
        self.fault: str | None = None

    @property
    def keys(self) -> list[Key]:
        return list(self._keys.values())

    def take(self, keys: Sequence[Key]) -> None:
        self._keys = _by_hash(keys)

    def find(self, secret: str) -> Key | None:
        # Looked up by hash, so that the time taken tells nothing of how much of a guess was right.
        return self._keys.get(_hashed(secret))

    async def follow(self) -> None:
        while self._settings.source is not None:
            await asyncio.to_thread(self.look)
            await asyncio.sleep(POLL_SECONDS)

    def look(self) -> None:
        """Reloads when the files have changed and then stood still, so that half a file is not taken for all of it."""
        if (source := self._settings.source) is None:
            return
        previous, self._seen = self._seen, self._contents(source)
        if self._seen == previous != self._loaded:
            self._reload(source)
            self._loaded = self._seen

    def _contents(self, source: Path) -> list[bytes]:
        try:
            return [path.read_bytes() for path in (source, self._settings.keys_file) if path]
        except OSError:
            return []

    def _reload(self, source: Path) -> None:
        try:
            settings = load_settings(source, may_lack_keys=True)
            if settings.keys and not self.is_required:
                raise StartupError("a gateway that began with no keys needs a restart to take some")
        except StartupError as error:
            self.fault = "the keys could not be reloaded; the gateway's log says why"
            log.error("the keys were not reloaded, and stay as they were: %s", error)
            return
        self._settings, self.fault = settings, None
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
