"""The operator's commands. They open the store and the queue themselves, so a gateway may be running or not."""

import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.output import counted, fail
from gateway.cli.session import ConfigFile, engine_of, settings_in, store_of

if TYPE_CHECKING:
    from gateway.queue.contract import DeadLetter, Queue
    from memory_core import Memory

ACTOR = "command line"  # in the audit log
PAGE = 5000

Tenant = Annotated[str, typer.Option(help="A gateway with no keys has only `default`.")]
AnyTenant = Annotated[str | None, typer.Option(help="Only this tenant's.")]
Within = Annotated[str | None, typer.Option(help="The outer user, for a nested one.")]


@dataclass(frozen=True, slots=True)
class GraphAddress:
    user: Annotated[str, typer.Option(help="Whose graph.")]
    tenant: Tenant = "default"
    within: Within = None
    agent: Annotated[str | None, typer.Option(help="The agent whose graph it is, if any.")] = None
    config: ConfigFile = None


def users(config: ConfigFile = None, tenant: Tenant = "default", prefix: str = "") -> None:
    """List a tenant's users, with how much each holds."""
    with store_of(settings_in(config)) as store:
        store.audit.add(tenant, "list_users", ACTOR, None, None)
        _print_pages(lambda offset: store.accounts.page(tenant, PAGE, offset, prefix)[0])


def audit(
    config: ConfigFile = None, tenant: Tenant = "default", user: str | None = None, within: Within = None
) -> None:
    """Print a tenant's audit log, newest first."""
    from memory_core import Owner

    with store_of(settings_in(config)) as store:
        owner = Owner(user, tenant, within) if user else None
        _print_pages(lambda offset: store.audit.page(tenant, owner, PAGE, offset)[0])
        store.audit.add(tenant, "read_audit_log", ACTOR, owner, None)


async def backup(file: Annotated[Path, typer.Argument(help="A new file.")], config: ConfigFile = None) -> None:
    """Copy the store and the queue to one file, while the gateway runs."""
    from gateway.ops import backups

    typer.echo(f"Backed up {_in_words(*await backups.back_up(settings_in(config), file))}.")


async def restore(
    file: Annotated[Path, typer.Argument(help="What `backup` wrote.")], config: ConfigFile = None
) -> None:
    """Fill an empty store, SQLite or PostgreSQL, from a backup."""
    from gateway.ops import backups

    typer.echo(f"Restored {_in_words(*await backups.restore(settings_in(config), file))}.")


async def migrate_store(config: ConfigFile = None) -> None:
    """Move the SQLite store in `data_dir` to the empty PostgreSQL database at `database_url`."""
    from gateway.ops import backups

    settings = settings_in(config)
    typer.echo(f"Moved {_in_words(*await backups.migrate_store(settings))}.")
    typer.echo(f"Once you are content, delete {settings.store_file}: erasures no longer reach it.")


def rebuild(config: ConfigFile = None) -> None:
    """Derive every user's facts, rules and signals afresh. Explicit edits are kept, and a gateway may be running."""
    from memory_core import Memory
    from memory_core.service import Service

    with engine_of(settings_in(config)) as engine:
        engine.load_models()
        if fault := engine.faults().get("reader") or engine.faults().get("parser"):
            fail(f"nothing was rebuilt: {fault}")
        with typer.progressbar(Service(engine).users(), label="Rebuilding") as owners:
            read = sum(Memory.of(engine, owner).rebuild() for owner in owners)
    typer.echo(f"Read {counted(read, 'memory')} afresh.")


async def list_(config: ConfigFile = None, tenant: AnyTenant = None) -> None:
    """List them, without their text."""
    from gateway.queue.contract import envelope_of

    async with _letters(config, tenant, None, "list_dead_letters") as (_, letters):
        _print(map(envelope_of, letters))


async def show(letter_id: str, config: ConfigFile = None) -> None:
    """Print one, with its text."""
    from gateway.queue.contract import envelope_of, readable

    async with _letters(config, None, [letter_id], "read_dead_letter") as (_, [letter]):
        observation = readable(letter.job)
        _print([{"letter": envelope_of(letter), "messages": observation.utterances if observation else ()}])


async def replay(
    ids: Annotated[list[str] | None, typer.Argument(help="With none, all.")] = None,
    config: ConfigFile = None,
    tenant: AnyTenant = None,
) -> None:
    """Queue them again."""
    from gateway.queue import contract

    async with _letters(config, tenant, ids or None, "replay_dead_letters") as (queue, letters):
        await contract.replay(queue, letters)
        typer.echo(f"Replayed {len(letters):,}.")


async def discard(ids: list[str], config: ConfigFile = None) -> None:
    """Delete them for good."""
    async with _letters(config, None, ids, "discard_dead_letter") as (queue, letters):
        for letter in letters:
            await queue.discard(letter)
        await queue.scrub()
        typer.echo(f"Discarded {len(letters):,}.")


def run(
    phase: Annotated[str, typer.Argument(help="propagation, attention, completion, retrieval or reasoner.")],
    graph: GraphAddress,
    question: Annotated[str | None, typer.Option(help="For retrieval and the reasoner.")] = None,
) -> None:
    """Run one phase, and print what it changed."""
    with _memory(graph) as memory:
        _print([memory.pipeline.run(phase, question)])


def runs(graph: GraphAddress) -> None:
    """List the latest runs, one a line."""
    with _memory(graph) as memory:
        _print(memory.pipeline.runs())


def undo(run_id: str, graph: GraphAddress) -> None:
    """Take back what a run changed."""
    with _memory(graph) as memory:
        _print([memory.pipeline.undo(run_id)])


@contextmanager
def _memory(graph: GraphAddress) -> Iterator["Memory"]:
    from memory_core import Memory, Owner
    from memory_core.service import Service

    with engine_of(settings_in(graph.config)) as engine:
        if (owner := Owner(graph.user, graph.tenant, graph.within)) not in Service(engine).users():
            fail(f"nothing is stored for the user {graph.user!r} of the tenant {graph.tenant!r}")
        engine.load_models()
        yield Memory.of(engine, owner, graph.agent)


@asynccontextmanager
async def _letters(
    config: Path | None, tenant: str | None, ids: Sequence[str] | None, action: str
) -> AsyncIterator[tuple["Queue", list["DeadLetter"]]]:
    """The queue and the chosen letters, once the audit log says whose they are."""
    from gateway.queue.contract import letters_of, readable
    from gateway.runtime.services import open_queue

    with store_of(settings := settings_in(config)) as store:
        async with aclosing(open_queue(settings)) as queue:
            letters = await letters_of(queue, tenant, ids)
            owners = {found.owner for letter in letters if (found := readable(letter.job))}
            for namespace, owner in {(owner.namespace, owner if ids else None) for owner in owners}:
                store.audit.add(namespace, action, ACTOR, owner, None)
            yield queue, letters


def _in_words(users: int, memories: int, jobs: int) -> str:
    return f"{counted(users, 'user')}, {counted(memories, 'memory')} and {counted(jobs, 'queued or dead job')}"


def _print(records: Iterable[object]) -> None:
    """Each as one line of JSON, in ASCII, so that no name can steer a terminal."""
    from pydantic_core import to_jsonable_python

    for record in records:
        typer.echo(json.dumps(to_jsonable_python(record)))


def _print_pages(page_at: Callable[[int], Sequence[object]]) -> None:
    offset = 0
    while page := page_at(offset):
        _print(page)
        offset += len(page)
