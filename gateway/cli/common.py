"""What the commands share: their options, and how they fail."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

ConfigFile = Annotated[
    Path | None, typer.Option("--config", envvar="MNEMOGATE_CONFIG", help="A YAML file; without one, the defaults.")
]


@contextmanager
def one_sentence_errors() -> Iterator[None]:
    from gateway.errors import StartupError
    from gateway.logs import configure_logging, printable
    from gateway.queue.contract import QueueError
    from memory_core import MemoryCoreError

    configure_logging()
    try:
        yield
    except (StartupError, MemoryCoreError, QueueError) as error:
        typer.echo(f"mnemogate: {printable(str(error))}", err=True)
        raise typer.Exit(1) from None
