"""Usage by tenant, user and day, priced from LiteLLM's table when it is asked for."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from gateway.providers.router import Models
from gateway.settings import ListedModel
from gateway.usage.comparison import Comparison, compared
from gateway.wire import Json
from memory_core import InvalidInputError
from memory_core.records import COUNTS, UsageLog

Dimension: TypeAlias = Literal["tenant", "user", "day"]

PRICE_TABLE = "model_prices_and_context_window_backup.json"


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
