"""`mnemogate dead-letters`: straight on the queue, so it needs no running gateway."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.common import ACTOR, ConfigFile, one_sentence_errors, opened_store, print_records

if TYPE_CHECKING:
    from gateway.queue.contract import DeadLetter, Queue
    from memory_core import Owner

AnyTenant = Annotated[str | None, typer.Option(help="Only this tenant's.")]

app = typer.Typer(help="Show, replay or discard the jobs that could not be learned.", no_args_is_help=True)


@app.command("list")
def list_letters(config: ConfigFile = None, tenant: AnyTenant = None) -> None:
    """List them, without their text."""
    from gateway.queue.contract import envelope_of

    async def run() -> None:
        async with _letters(config, tenant, None, "list_dead_letters") as (_, letters):
            print_records(map(envelope_of, letters))

    with one_sentence_errors():
        asyncio.run(run())


@app.command()
def show(letter_id: str, config: ConfigFile = None) -> None:
    """Print one, with its text."""
    from gateway.queue.contract import envelope_of, readable

    async def run() -> None:
        async with _letters(config, None, [letter_id], "read_dead_letter") as (_, letters):
            letter = letters[0]
            observation = readable(letter.job)
            print_records([{"letter": envelope_of(letter), "messages": observation.utterances if observation else ()}])

    with one_sentence_errors():
        asyncio.run(run())


@app.command()
def replay(
    ids: Annotated[list[str] | None, typer.Argument(help="With none, all.")] = None,
    config: ConfigFile = None,
    tenant: AnyTenant = None,
) -> None:
    """Queue them again."""
    from gateway.queue.contract import replay as queue_again

    async def run() -> None:
        async with _letters(config, tenant, ids or None, "replay_dead_letters") as (queue, letters):
            await queue_again(queue, letters)
            typer.echo(f"Replayed {len(letters):,}.")

    with one_sentence_errors():
        asyncio.run(run())


@app.command()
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


@asynccontextmanager
async def _letters(
    config: Path | None, tenant: str | None, ids: Sequence[str] | None, action: str
) -> AsyncIterator[tuple["Queue", list["DeadLetter"]]]:
    """The queue and the chosen letters, once the audit log says whose they are."""
    from gateway.queue.contract import closed_after, letters_of, readable
    from gateway.runtime.services import open_queue
    from gateway.settings import load_settings

    with opened_store(config) as store:
        async with closed_after(open_queue(load_settings(config))) as queue:
            letters = await letters_of(queue, tenant, ids)
            owners: set[Owner] = {found.owner for letter in letters if (found := readable(letter.job))}
            for namespace, owner in {(owner.namespace, owner if ids else None) for owner in owners}:
                store.audit.add(namespace, action, ACTOR, owner, None)
            yield queue, letters
