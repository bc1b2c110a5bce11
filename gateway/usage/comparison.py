"""The two groups of a roll-out side by side.

Users are drawn at random, and their requests are not: one user's are alike. So each measure is worked out for each user
first, and the groups are compared as two samples of users, by Welch's method.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, variance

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
