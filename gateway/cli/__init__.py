"""The `mnemogate` command. Heavy imports wait inside each command, so that `--help` is quick."""

import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Any

import typer

from gateway.cli import admin, chat, connect, memories, service, tenants, transfer
from gateway.cli.output import fail
from gateway.errors import GatewayError, QueueError, StartupError


def _add(group: typer.Typer, *commands: Callable[..., Any], panel: str | None = None) -> None:
    for command in commands:
        group.command(command.__name__.strip("_").replace("_", "-"), rich_help_panel=panel)(_wrapped(command))


def _group(name: str, summary: str) -> typer.Typer:
    app.add_typer(group := typer.Typer(help=summary, no_args_is_help=True), name=name)
    return group


def _wrapped(command: Callable[..., Any]) -> Callable[..., None]:
    """The command may be async, and may take several options as one dataclass. A foreseen failure is one sentence."""
    declared = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {each.name: each.annotation for each in declared if is_dataclass(each.annotation)}

    @wraps(command)
    def run(**arguments: Any) -> None:
        import asyncio

        for name, group in groups.items():
            arguments[name] = group(**{option.name: arguments.pop(option.name) for option in fields(group)})
        try:
            if inspect.iscoroutine(result := command(**arguments)):
                asyncio.run(result)
        except (GatewayError, QueueError, StartupError) as error:
            fail(str(error))
        except typer.Exit:
            raise
        except Exception as error:
            from memory_core import MemoryCoreError

            if isinstance(error, MemoryCoreError):
                fail(str(error))
            raise

    shared = (option for group in groups.values() for option in inspect.signature(group).parameters.values())
    options = [each.replace(kind=each.KEYWORD_ONLY) for each in (*declared, *shared) if each.name not in groups]
    run.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
    run.__annotations__ = {option.name: option.annotation for option in options}
    return run


app = typer.Typer(help="Long-term memory for any LLM app.", no_args_is_help=True, pretty_exceptions_enable=False)
_add(app, service.init, service.serve, connect.connect, service.worker, service.fetch, service.doctor)
_add(app, service.demo, service.train)
_add(app, admin.users, tenants.report, admin.audit, admin.backup, admin.restore, admin.migrate_store, admin.rebuild)
_add(app, chat.chat, memories.remember, memories.recall, memories.facts, memories.forget, panel="Your memory")
_add(app, memories.stats, memories.projects, transfer.export, transfer.import_, chat.mcp, panel="Your memory")

_letters = _group("dead-letters", "Show, replay or discard the jobs that could not be learned.")
_add(_letters, admin.list_, admin.show, admin.replay, admin.discard)
_add(_group("pipeline", "Run, list and undo the phases of a user's graph pipeline."), admin.run, admin.runs, admin.undo)
_knowledge = _group("knowledge", "Add, list and remove the documents that are for all users.")
_add(_knowledge, tenants.add, tenants.list_, tenants.remove)
_add(_group("policy", "Apply the configured policy to what is stored already."), tenants.purge)


def main() -> None:
    app()
