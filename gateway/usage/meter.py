"""Counts chats and cuts in RAM, and adds them to the store every few seconds, so that a chat needs no transaction."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import datetime

from gateway.runtime import metrics
from gateway.wire import Json, object_in
from memory_core import StoreError
from memory_core.model import digest
from memory_core.records import UsageKey, UsageLog

MAX_MODEL_NAME = 200
MAX_TOKENS = 2**31


class Meter:
    """It is safe to share between threads. The totals in the store are those of all nodes."""

    def __init__(self, stored: UsageLog, tally: Callable[[Mapping[str, int]], Mapping[str, int]]) -> None:
        self._stored, self._tally = stored, tally
        self._sums = defaultdict[UsageKey, Counter[str]](Counter)
        self._since: datetime | None = None  # when the first of the requests in those came
        self._cuts = Counter[str]()
        self._adding, self._saving = threading.Lock(), threading.Lock()

    def add(self, key: UsageKey, arrived_at: datetime, counts: Mapping[str, float]) -> None:
        with self._adding:
            self._sums[key].update(counts)
            self._since = min(arrived_at, self._since or arrived_at)

    def add_cut(self, tenant: str, reason: str) -> None:
        """A policy has kept something from being stored."""
        metrics.POLICY_CUTS.labels(reason).inc()
        with self._adding:
            self._cuts[digest("cuts", tenant, reason)] += 1

    def cuts(self, tenant: str, reasons: Iterable[str]) -> dict[str, int]:
        self.save()
        names = {digest("cuts", tenant, reason): reason for reason in reasons}
        return {names[name]: total for name, total in self._tally(dict.fromkeys(names, 0)).items() if total}

    def save(self) -> None:
        """While the store is away, the counts wait."""
        with self._saving, suppress(StoreError):
            self._save_sums()
            with self._adding:
                cuts = self._cuts.copy()
            if cuts:
                self._tally(cuts)
                with self._adding:
                    self._cuts -= cuts

    def _save_sums(self) -> None:
        with self._adding:
            sums, since, self._sums, self._since = self._sums, self._since, defaultdict(Counter), None
        if since is None:
            return
        try:
            self._stored.add(sums, since)
        except StoreError:
            for key, counts in sums.items():
                self.add(key, since, counts)
            raise
        for key, counts in sums.items():
            for name in counts.keys() - {"helped"}:  # a changed rating may lower that, and a counter only rises
                metrics.USAGE.labels(name, "held out" if key.is_held_out else "memory").inc(counts[name])


def model_name(given: object) -> str:
    """Only what any database can hold, since one bad name would cost everybody's sums."""
    return given[:MAX_MODEL_NAME] if isinstance(given, str) and given.isprintable() else ""


def tokens_in(answer: Json) -> dict[str, int]:
    """The provider's own figures, in any API. The prompt's include those read from a cache or written to one."""
    usage = object_in(answer.get("usage"))
    details = object_in(usage.get("prompt_tokens_details") or usage.get("input_tokens_details"))
    cached = _first(details.get("cached_tokens"), usage.get("cache_read_input_tokens"))
    written = _first(details.get("cache_write_tokens"), usage.get("cache_creation_input_tokens"))
    prompt = _first(usage.get("prompt_tokens"), usage.get("input_tokens"))
    if "prompt_tokens" not in usage and not details:
        prompt += cached + written  # Anthropic counts them apart
    if not prompt:
        return {"requests_without_usage": 1}
    return {
        "prompt_tokens": prompt,
        "cached_tokens": cached,
        "cache_write_tokens": written,
        "completion_tokens": _first(usage.get("completion_tokens"), usage.get("output_tokens")),
    }


def _first(*given: object) -> int:
    return next((count for count in given if type(count) is int and 0 < count < MAX_TOKENS), 0)
