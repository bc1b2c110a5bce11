"""What the commands share: their options, how they fail, and how they reach the store and print its records."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from memory_core.store import Store

ACTOR = "command line"  # in the audit log

ConfigFile = Annotated[
    Path | None, typer.Option("--config", envvar="MNEMOGATE_CONFIG", help="A YAML file; without one, the defaults.")
]


@contextmanager
def one_sentence_errors() -> Iterator[None]:
    from gateway.errors import QueueError, StartupError
    from gateway.runtime.logs import configure_logging, printable
    from memory_core import MemoryCoreError

    configure_logging()
    try:
        yield
    except (StartupError, MemoryCoreError, QueueError) as error:
        typer.echo(f"mnemogate: {printable(str(error))}", err=True)
        raise typer.Exit(1) from None


@contextmanager
def opened_store(config: Path | None) -> Iterator["Store"]:
    from gateway.settings import load_settings
    from memory_core.store import Store

    settings = load_settings(config)
    settings.require_store()
    with closing(Store(settings.store_location)) as store:
        yield store


def print_records(records: Iterable[object]) -> None:
    from pydantic_core import to_jsonable_python

    for record in records:
        typer.echo(json.dumps(to_jsonable_python(record)))  # as ASCII, so that no name can steer a terminal
