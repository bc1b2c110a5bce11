"""The operator's commands: checking the setup, and looking at users, dead letters and the audit log.

They open the store and the queue themselves, so they need no running gateway. Each record is one line of JSON.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.common import ConfigFile, one_sentence_errors

if TYPE_CHECKING:
    from gateway.queue.contract import DeadLetter, Queue
    from memory_core import Owner
    from memory_core.store import Store

PAGE = 5000
ACTOR = "command line"

Tenant = Annotated[str, typer.Option(help="A gateway with no keys has only `default`.")]
AnyTenant = Annotated[str | None, typer.Option(help="Only this tenant's.")]

dead_letters = typer.Typer(help="Show, replay or discard the jobs that could not be learned.", no_args_is_help=True)


def doctor(config: ConfigFile = None) -> None:
    """Check the configuration, models, store, queue and providers, and say how to fix each fault."""
    from gateway.doctor import examine
    from gateway.logs import configure_logging, printable

    async def report() -> bool:
        is_well = True
        async for finding in examine(config):
            typer.echo(printable(f"{finding.verdict:<5} {finding.part}: {finding.found}"))
            if finding.fix:
                typer.echo(printable(f"      fix: {finding.fix}"))
            is_well &= finding.verdict != "FAIL"
        return is_well

    configure_logging(level="critical")  # the findings say it all
    raise typer.Exit(0 if asyncio.run(report()) else 1)


def users(config: ConfigFile = None, tenant: Tenant = "default", prefix: str = "") -> None:
    """List a tenant's users, with how much each holds."""
    with one_sentence_errors(), _store(config) as store:
        store.audit.add(tenant, "list_users", ACTOR, None, None)
        _print_pages(lambda offset: store.accounts.page(tenant, PAGE, offset, prefix)[0])


def audit(
    config: ConfigFile = None, tenant: Tenant = "default", user: str | None = None, within: str | None = None
) -> None:
    """Print a tenant's audit log, newest first."""
    from memory_core import Owner

    with one_sentence_errors(), _store(config) as store:
        owner = Owner(user, tenant, within) if user else None
        _print_pages(lambda offset: store.audit.page(tenant, owner, PAGE, offset)[0])
        store.audit.add(tenant, "read_audit_log", ACTOR, owner, None)


@dead_letters.command("list")
def list_letters(config: ConfigFile = None, tenant: AnyTenant = None) -> None:
    """List them, without their text."""
    from gateway.queue.letters import envelope_of

    async def run() -> None:
        async with _letters(config, tenant, None, "list_dead_letters") as (_, letters):
            _print(map(envelope_of, letters))

    with one_sentence_errors():
        asyncio.run(run())


@dead_letters.command()
def show(letter_id: str, config: ConfigFile = None) -> None:
    """Print one, with its text."""
    from gateway.queue.letters import envelope_of, readable

    async def run() -> None:
        async with _letters(config, None, [letter_id], "read_dead_letter") as (_, letters):
            letter = letters[0]
            observation = readable(letter.job)
            _print([{"letter": envelope_of(letter), "messages": observation.utterances if observation else ()}])

    with one_sentence_errors():
        asyncio.run(run())


@dead_letters.command()
def replay(
    ids: Annotated[list[str] | None, typer.Argument(help="With none, all.")] = None,
    config: ConfigFile = None,
    tenant: AnyTenant = None,
) -> None:
    """Queue them again."""
    from gateway.queue.letters import replay as queue_again

    async def run() -> None:
        async with _letters(config, tenant, ids or None, "replay_dead_letters") as (queue, letters):
            await queue_again(queue, letters)
            typer.echo(f"Replayed {len(letters):,}.")

    with one_sentence_errors():
        asyncio.run(run())


@dead_letters.command()
def discard(ids: list[str], config: ConfigFile = None) -> None:
    """Delete them for good."""

    async def run() -> None:
        async with _letters(config, None, ids, "discard_dead_letter") as (queue, letters):
            for letter in letters:
                await queue.discard(letter)
            await queue.scrub()
            typer.echo(f"Discarded {len(letters):,}.")

    with one_sentence_errors():
        asyncio.run(run())


@contextmanager
def _store(config: Path | None) -> Iterator["Store"]:
    from gateway.settings import load_settings
    from memory_core.store import Store

    settings = load_settings(config)
    settings.require_store()
    with closing(Store(settings.store_location)) as store:
        yield store


@asynccontextmanager
async def _letters(
    config: Path | None, tenant: str | None, ids: Sequence[str] | None, action: str
) -> AsyncIterator[tuple["Queue", list["DeadLetter"]]]:
    """The queue and the chosen letters, once the audit log says whose they are."""
    from gateway.queue.contract import closed_after
    from gateway.queue.letters import letters_of, readable
    from gateway.services import open_queue
    from gateway.settings import load_settings

    with _store(config) as store:
        async with closed_after(open_queue(load_settings(config))) as queue:
            letters = await letters_of(queue, tenant, ids)
            owners: set[Owner] = {found.owner for letter in letters if (found := readable(letter.job))}
            for namespace, owner in {(owner.namespace, owner if ids else None) for owner in owners}:
                store.audit.add(namespace, action, ACTOR, owner, None)
            yield queue, letters


def _print_pages(page_at: Callable[[int], Sequence[object]]) -> None:
    offset = 0
    while page := page_at(offset):
        _print(page)
        offset += len(page)


def _print(records: Iterable[object]) -> None:
    from pydantic_core import to_jsonable_python

    for record in records:
        typer.echo(json.dumps(to_jsonable_python(record)))  # as ASCII, so that no name can steer a terminal
