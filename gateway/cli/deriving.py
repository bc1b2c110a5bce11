"""The commands that make derived things afresh: a store's graph, and the shipped models."""

from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.common import ConfigFile, one_sentence_errors


def rebuild(config: ConfigFile = None) -> None:
    """Derive every user's facts, rules and signals afresh. Explicit edits are kept, and a gateway may be running."""
    with one_sentence_errors():
        from gateway.errors import StartupError
        from gateway.services import open_engine
        from gateway.settings import load_settings
        from memory_core import Memory

        engine = open_engine(load_settings(config))
        engine.load_models()
        if fault := engine.faults().get("parser"):
            raise StartupError(f"nothing was rebuilt: {fault}")
        with typer.progressbar(engine.store.recently_active(None), label="Rebuilding") as owners:
            read = sum(Memory.of(engine, owner).rebuild() for owner in owners)
        engine.close()
        typer.echo(f"Read {read:,} memories afresh.")


def train(
    output: Annotated[
        Path | None, typer.Option(help="A folder; without one, the shipped weights are replaced.")
    ] = None,
) -> None:
    """Train the intent encoder from the examples in the package."""
    from memory_core.intent.encoder import SHIPPED_WEIGHTS
    from memory_core.neural.training import train as train_intents

    if output:
        output.mkdir(parents=True, exist_ok=True)
    report = train_intents(output / SHIPPED_WEIGHTS.name if output else SHIPPED_WEIGHTS, typer.echo)
    typer.echo(f"Wrote {report.output}: {report.parameters:,} parameters, in {report.seconds:.0f} s.")
