"""The operator's commands for a tenant as a whole: its documents, its policy, and the report on what memory costs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gateway.cli.admin import ACTOR, AnyTenant
from gateway.cli.output import counted, fail, one_line, say, say_json, table
from gateway.cli.session import AsJson, ConfigFile, engine_of, settings_in, store_of

if TYPE_CHECKING:
    from gateway.queue.contract import Queue
    from gateway.usage.report import MeanEstimate, UsageRow
    from memory_core import Owner, Policy
    from memory_core.records import Documents
    from memory_core.service import Service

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


@dataclass(frozen=True, slots=True)
class Audience:
    tenant: Annotated[str | None, typer.Option(help="Which tenant's, if the keys name several.")] = None
    user: Annotated[str | None, typer.Option(help="Only for this user and those within.")] = None
    config: ConfigFile = None


def add(
    files: Annotated[list[Path], typer.Argument(help="Plain text or Markdown. Each is named after its file.")],
    audience: Audience,
) -> None:
    """Add documents, each in the place of any of the same name."""
    from memory_core import InvalidInputError

    if twice := [name for name, count in Counter(file.name for file in files).items() if count > 1]:
        fail(f"two of the files are called {twice[0]}, and one would replace the other")
    with _documents(audience, "put_document") as documents:
        for file in files:
            try:
                stored = documents.put(file.name, file.read_bytes())
            except OSError as error:
                fail(f"cannot read {file}: {error.strerror}")
            except InvalidInputError as error:
                fail(f"{file}: {error}")
            say(f"Stored {one_line(stored.name)} ({counted(stored.characters, 'character')}).")


def list_(audience: Audience) -> None:
    """List the documents."""
    with _documents(audience, "list_documents") as documents:
        for each in documents.all():
            say(f"{each.stored_at:%Y-%m-%d %H:%M}  {each.characters:>9,}  {one_line(each.name)}")


def remove(name: str, audience: Audience) -> None:
    """Remove a document."""
    with _documents(audience, "remove_document") as documents:
        documents.remove(name)
    say(f"Removed {one_line(name)}.")


async def purge(
    config: ConfigFile = None,
    tenant: AnyTenant = None,
    key: Annotated[str | None, typer.Option(help="Go by the policy of the key with this `name`.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count what would go; change nothing.")] = False,
) -> None:
    """Cut from what is stored or queued, for good, all that the policy excludes. A gateway may be running."""
    from gateway.runtime.services import open_queue
    from memory_core import Memory
    from memory_core.service import Service

    settings, counts = settings_in(config), Counter[str]()
    settings.require_store()
    named = next((each for each in settings.keys if key and each.name == key and tenant in (None, each.tenant)), None)
    if key and named is None:
        fail(f"no key has the name {key!r}")
    tenant, only = (named.tenant, named.user) if named else (tenant, None)

    def policy_of(owner: "Owner") -> "Policy | None":
        is_meant = tenant in (None, owner.namespace) and only in (None, owner.within or owner.user)
        return settings.policy.of(owner.namespace).under(named.policy if named else None) if is_meant else None

    with engine_of(settings) as engine:
        (service := Service(engine)).load_models()
        async with aclosing(open_queue(settings)) as queue:
            counts += await _purge_queue(queue, service, policy_of, dry_run)
        owners = {owner: policy for owner in service.users() if (policy := policy_of(owner))}
        for name in () if dry_run else {owner.namespace for owner in owners}:
            service.audit.add(name, "purge", ACTOR, None, None)
        with typer.progressbar(owners, label="Purging") as bar:
            for owner in bar:
                counts.update(Memory.of(engine, owner, policy=owners[owner]).purge(dry_run=dry_run))
    found = ", ".join(f"{reason}: {count:,}" for reason, count in counts.items()) or "nothing to cut"
    say(f"Went through {counted(len(owners), 'user')}; {found}." + " Nothing was changed." * dry_run)


async def _purge_queue(
    queue: "Queue", service: "Service", policy_of: Callable[["Owner"], "Policy | None"], dry_run: bool
) -> Counter[str]:
    """Learns what may be kept of each waiting turn, and unqueues it. A dead letter that is cut is queued again."""
    from gateway.queue.contract import Job, readable

    letters = {letter.job: letter for letter in await queue.dead_letters()}
    learned, counts = set[str](), Counter[str]()
    for job in [*[job async for job in queue.jobs()], *letters]:
        if not ((turn := readable(job)) and (policy := policy_of(turn.owner)) and policy.keeps_less):
            continue
        counts["queued or dead jobs looked at"] += 1
        if dry_run:
            continue
        [kept] = service.screened(policy, [turn])
        if job not in letters:
            service.learn([kept])
            learned.add(job.id)
        elif kept != turn:
            await queue.put([Job.of(kept)])
            await queue.discard(letters[job])
    if learned:
        await queue.purge("", lambda job: job.id in learned)
    await queue.scrub()
    return counts


@contextmanager
def _documents(audience: Audience, action: str) -> Iterator["Documents"]:
    from memory_core.records import Documents

    settings = settings_in(audience.config)
    known = settings.tenants
    if (tenant := audience.tenant or known[0]) not in known or (len(known) > 1 and not audience.tenant):
        fail(f"give --tenant, which must be one of {', '.join(known)}")
    with engine_of(settings) as engine:
        if action == "put_document":
            engine.encoder.load()
        engine.store.audit.add(tenant, action, ACTOR, None, None)
        yield Documents(engine, tenant, audience.user)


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
    with store_of(settings) as store:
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
