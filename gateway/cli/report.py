"""`mnemogate report`: what memory has cost, and what a roll-out shows."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gateway.cli.admin import ACTOR, AnyTenant, open_store
from gateway.cli.output import counted, say, say_json, table
from gateway.cli.session import AsJson, ConfigFile, settings_in

if TYPE_CHECKING:
    from gateway.usage.comparison import MeanEstimate
    from gateway.usage.report import UsageRow

Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="A day in UTC, which is included.")]
By = StrEnum("By", ["tenant", "user", "day"])

HEADINGS = {
    "requests": "requests",
    "tokens_added": "added",
    "tokens_withheld": "withheld",
    "prompt_tokens": "prompt",
    "cached_tokens": "cached",
    "cost": "cost $",
    "memory_cost": "memory $",
    "ratings": "ratings",
    "helped": "helped",
}


def report(
    by: Annotated[list[By] | None, typer.Option(help="Besides the tenant. It may be given twice.")] = None,
    since: Day = None,
    until: Day = None,
    tenant: AnyTenant = None,
    config: ConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Print requests, tokens, cost and feedback, and the two groups of a roll-out side by side."""
    from pydantic_core import to_jsonable_python

    from gateway.usage.report import UsageReport

    settings, dimensions = settings_in(config), list[Any](by or ())
    with open_store(settings) as store:
        usage = UsageReport(store.usage, settings.model_list, tenant, since and since.date(), until and until.date())
        rows, comparisons = usage.rows(dimensions), usage.comparisons()
        for name in {row.tenant for row in rows}:
            store.audit.add(name, "read_report", ACTOR, None, None)
    if as_json:
        say_json(to_jsonable_python({"data": rows, "rollouts": comparisons}))
        return
    _print_usage(rows, [name for name in By if name in (By.tenant, *dimensions)])
    for each in comparisons:
        say(f"\nThe roll-out at {each.rollout:g}% in {each.tenant}, as means over users with their 95% intervals:")
        lines = (
            (name.replace("_", " "), *map(_in_words, (measure.memory, measure.held_out, measure.difference)))
            for name, measure in each.measures.items()
        )
        table(["", "with memory", "held out", "difference"], lines)


def _print_usage(rows: Sequence["UsageRow"], names: Sequence[str]) -> None:
    def cells(row: "UsageRow") -> list[object]:
        user = " / ".join(filter(None, (row.within, row.user))) or "-"
        figures = (_figure(getattr(row, name)) for name in HEADINGS)
        return [*(user if name == "user" else getattr(row, name) for name in names), *figures]

    table([*names, *HEADINGS.values()], map(cells, rows))
    if unknown := sum(row.requests_without_usage for row in rows):
        say(f"The provider gave no usage for {counted(unknown, 'request')}, which prompt, cached and cost leave out.")
    if unpriced := sum(row.requests_without_price for row in rows):
        say(f"No price is known for the model of {counted(unpriced, 'request')}, which the costs leave out.")


def _in_words(estimate: "MeanEstimate") -> str:
    interval = "too few" if estimate.low is None else f"{_figure(estimate.low)} to {_figure(estimate.high)}"
    return f"{_figure(estimate.mean)} ({interval}; {counted(estimate.users, 'user')})"


def _figure(value: float | None) -> str:
    """Whole numbers in full, and small ones to three digits with no exponent."""
    if value is None:
        return "-"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{Decimal(f'{round(value, 8):.3g}'):f}"
