"""Usage by tenant, user and day, priced from LiteLLM's table; and the two groups of a roll-out side by side.

Users are drawn at random, and their requests are not: one user's are alike. So each measure is worked out for each user
first, and the groups are compared as two samples of users, by Welch's method.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.util import find_spec
from math import sqrt
from pathlib import Path
from statistics import NormalDist, fmean, variance
from typing import Any, Literal, NamedTuple, TypeAlias

from gateway.providers.router import Models
from gateway.settings import ListedModel
from gateway.wire import Json
from memory_core import InvalidInputError
from memory_core.records import COUNTS, UsageLog

Dimension: TypeAlias = Literal["tenant", "user", "day"]

PRICE_TABLE = "model_prices_and_context_window_backup.json"
MIN_USERS = 10  # in each group, for an interval
Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class MeanEstimate:
    """A mean over users, or a difference of two, with its 95% interval if there are enough users for one."""

    users: int
    mean: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True)
class Measure:
    memory: MeanEstimate
    held_out: MeanEstimate
    difference: MeanEstimate


@dataclass(frozen=True, slots=True)
class Comparison:
    """Of the days on which `rollout` per cent of a tenant's users had memory."""

    tenant: str
    rollout: float
    measures: dict[str, Measure]


def compared(tenant: str, rollout: float, *groups: Sequence[Counter[str]]) -> Comparison:
    """Each group has the sums of each of its users: first those with memory, then those held out."""
    given, held_out = ([_measures_of(user) for user in group] for group in groups)
    measures = {}
    for name in _measures_of(Counter()):
        samples = ([value for user in group if (value := user[name]) is not None] for group in (given, held_out))
        measures[name] = measured(*samples, is_share=name == "helped")
    return Comparison(tenant, rollout, measures)


def measured(given: list[float], held_out: list[float], *, is_share: bool = False) -> Measure:
    return Measure(_estimate(is_share, given), _estimate(is_share, held_out), _estimate(is_share, given, held_out))


def _measures_of(user: Counter[str]) -> dict[str, float | None]:
    """A user for whom something is unknown has no part in that measure."""
    known = user["requests"] - user["requests_without_usage"]
    ratios = {
        "helped": (user["helped"], user["ratings"]),
        "requests_per_user": (user["requests"], bool(user["requests"])),
        "tokens_added_per_request": (user["tokens_added"], user["requests"]),
        "prompt_tokens_per_request": (user["prompt_tokens"], known),
        "cached_tokens_per_request": (user["cached_tokens"], known),
        "cost_per_request": (user["cost"], known - user["requests_without_price"]),
    }
    return {name: part / whole if whole else None for name, (part, whole) in ratios.items()}


def _estimate(is_share: bool, *samples: list[float]) -> MeanEstimate:
    """The mean of one sample, or that of the first of two less that of the second."""
    sizes = list(map(len, samples))
    mean = _contrast(samples) if min(sizes) else None
    if min(sizes) < MIN_USERS:
        return MeanEstimate(sum(sizes), mean)
    if is_share:  # Agresti's two more of each outcome, or ten users who all agree would pass for certainty
        samples = tuple(sample + [0, 1] * (2 // len(samples)) for sample in samples)
    errors = [variance(sample) / len(sample) for sample in samples]
    spread = sum(error**2 / (len(sample) - 1) for error, sample in zip(errors, samples, strict=True))
    margin = _t_quantile(sum(errors) ** 2 / spread) * sqrt(sum(errors)) if spread else 0
    low, high = _contrast(samples) - margin, _contrast(samples) + margin
    return MeanEstimate(sum(sizes), mean, max(low, 0) if len(samples) == 1 else low, min(high, 1) if is_share else high)


def _contrast(samples: Sequence[list[float]]) -> float:
    return fmean(samples[0]) - sum(map(fmean, samples[1:]))


def _t_quantile(freedom: float) -> float:
    """Student's, by Fisher's expansion, which is within 0.2% from nine degrees of freedom up."""
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)


@dataclass(frozen=True, slots=True, kw_only=True)
class UsageRow:
    """Costs are in US dollars. `user` is None for those who were erased, were not named, or have nothing stored."""

    tenant: str
    user: str | None = None
    within: str | None = None
    day: str | None = None
    requests: int = 0
    requests_without_usage: int = 0
    requests_without_price: int = 0
    tokens_added: int = 0
    tokens_withheld: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    completion_tokens: int = 0
    cost: float = 0
    memory_cost: float = 0
    ratings: int = 0
    helped: float = 0


class Price(NamedTuple):
    """Of one token."""

    prompt: float
    cached: float
    cache_write: float
    completion: float


class UsageReport:
    """From `since` to `until`, both included. With no `tenant`, of all."""

    def __init__(
        self, stored: UsageLog, listed: list[ListedModel], tenant: str | None, since: date | None, until: date | None
    ) -> None:
        self._stored, self._tenant, self._days = stored, tenant, (since or date.min, until or date.max)
        if self._days[0] > self._days[1]:
            raise InvalidInputError("since: must not be after until")
        self._listed, self._models, self._price = listed, Models(listed), cache(self._price_of)

    def rows(self, by: Sequence[Dimension]) -> list[UsageRow]:
        columns = ["tenant", *(("user", "within") if "user" in by else ()), *(("day",) if "day" in by else ())]
        sums = sorted(self._sums(columns).items(), key=lambda item: [name or "" for name in item[0]])
        rows: list[Json] = [{**dict(zip(columns, names, strict=True)), **counts} for names, counts in sums]
        return [UsageRow(**row) for row in rows]

    def comparisons(self) -> list[Comparison]:
        """One for each percentage at which a roll-out has stood, since only users of the same days are alike."""
        stages = defaultdict[tuple[str, float], tuple[list[Counter[str]], ...]](lambda: ([], []))
        for (*stage, is_held_out, _), counts in self._sums(["tenant", "rollout", "is_held_out", "key"], True).items():
            stages[tuple(stage)][is_held_out].append(counts)
        return [compared(*stage, *stages[stage]) for stage in sorted(stages)]

    def _sums(self, columns: list[str], is_split: bool = False) -> Mapping[tuple[Any, ...], Counter[str]]:
        sums = defaultdict[tuple[Any, ...], Counter[str]](Counter)
        for row in self._stored.sums([*columns, "model", "answered_by"], self._tenant, *self._days, is_split=is_split):
            counts = {name: row[name] for name in COUNTS}
            costs = _costs(counts, self._price(row["model"], row["answered_by"]))
            sums[tuple(row[name] for name in columns)].update(counts | costs)
        return sums

    def _price_of(self, model: str, answered_by: str) -> Price | None:
        """That of the entry in `model_list`, which may state its own; or else of the model that answered."""
        names, own = [answered_by, model], {}
        for position, params in list(self._models.matching(model).items())[:1]:
            names, own = [params["model"], answered_by], self._listed[position].model_info | params
        return _price_in(own) or next(filter(None, map(_price_table().get, names)), None)


def _costs(counts: Mapping[str, float], price: Price | None) -> dict[str, float]:
    """Memory's tokens are taken to be cached as often as the rest of the prompt, and never where that is unknown."""
    known = counts["requests"] - counts["requests_without_usage"]
    if price is None:
        return {"requests_without_price": known}
    prompt, cached, written = counts["prompt_tokens"], counts["cached_tokens"], counts["cache_write_tokens"]
    of_prompt = max(prompt - cached - written, 0) * price.prompt + cached * price.cached + written * price.cache_write
    return {
        "cost": of_prompt + counts["completion_tokens"] * price.completion,
        "memory_cost": counts["tokens_added"] * (of_prompt / prompt if prompt else price.prompt),
    }


@cache
def _price_table() -> dict[str, Price]:
    """Read as a file, since importing LiteLLM takes seconds. A model is found with or without its provider's prefix."""
    package = find_spec("litellm")
    entries = json.loads(Path(str(package and package.origin)).with_name(PRICE_TABLE).read_bytes())
    prices = {name: price for name, entry in entries.items() if (price := _price_in(entry))}
    return {f"{entries[name].get('litellm_provider')}/{name}": price for name, price in prices.items()} | prices


def _price_in(entry: Json) -> Price | None:
    given = {name: value for name, value in entry.items() if isinstance(value, int | float)}
    if (prompt := given.get("input_cost_per_token")) is None:
        return None
    cached, written = (given.get(f"cache_{what}_input_token_cost", prompt) for what in ("read", "creation"))
    return Price(prompt, cached, written, given.get("output_cost_per_token", 0))
