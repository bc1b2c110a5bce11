"""The `mnemogate` command. Heavy imports wait inside each command, so that `--help` is quick."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from gateway.cli import admin, chat, memories, service, transfer
from gateway.cli.output import fail
from gateway.cli.session import with_target


def _add(group: typer.Typer, *commands: Callable[..., Any], panel: str | None = None) -> None:
    for command in commands:
        group.command(command.__name__.strip("_").replace("_", "-"), rich_help_panel=panel)(_wrapped(command))


def _wrapped(command: Callable[..., Any]) -> Callable[..., None]:
    """The command may be async. A failure that we have foreseen ends it with one sentence."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        import asyncio

        try:
            if inspect.iscoroutine(result := command(**arguments)):
                asyncio.run(result)
        except typer.Exit:
            raise
        except Exception as error:
            from gateway.errors import QueueError, StartupError
            from memory_core import MemoryCoreError

            if isinstance(error, StartupError | MemoryCoreError | QueueError):
                fail(str(error))
            raise

    return run


app = typer.Typer(help="Long-term memory for any LLM app.", no_args_is_help=True, pretty_exceptions_enable=False)
_add(app, service.init, service.serve, service.worker, service.fetch, service.doctor, service.demo, service.train)
_add(app, admin.users, admin.audit, admin.backup, admin.restore, admin.migrate_store, admin.rebuild)
_everyday: list[Callable[..., None]] = [chat.chat, memories.remember, memories.recall, memories.facts, memories.forget]
_everyday += memories.stats, transfer.export, transfer.import_, chat.mcp
_add(app, *map(with_target, _everyday), panel="Your memory")

_letters = typer.Typer(help="Show, replay or discard the jobs that could not be learned.", no_args_is_help=True)
_add(_letters, admin.list_, admin.show, admin.replay, admin.discard)
app.add_typer(_letters, name="dead-letters")

_pipeline = typer.Typer(help="Run, list and undo the phases of a user's graph pipeline.", no_args_is_help=True)
_add(_pipeline, admin.run, admin.runs, admin.undo)
app.add_typer(_pipeline, name="pipeline")


def main() -> None:
    app()
