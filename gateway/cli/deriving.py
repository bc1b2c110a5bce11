"""The commands that make derived things afresh: a store's graph, and the shipped models."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

import typer

from gateway.cli.common import ConfigFile, one_sentence_errors


def rebuild(config: ConfigFile = None) -> None:
    """Derive every user's facts, rules and signals afresh. Explicit edits are kept, and a gateway may be running."""
    with one_sentence_errors():
        from gateway.errors import StartupError
        from gateway.runtime.services import open_engine
        from gateway.settings import load_settings
        from memory_core import Memory

        engine = open_engine(load_settings(config))
        engine.load_models()
        if fault := engine.faults().get("reader") or engine.faults().get("parser"):
            raise StartupError(f"nothing was rebuilt: {fault}")
        with typer.progressbar(engine.store.recently_active(None), label="Rebuilding") as owners:
            read = sum(Memory.of(engine, owner).rebuild() for owner in owners)
        engine.close()
        typer.echo(f"Read {read:,} memories afresh.")


def train(
    output: Annotated[
        Path | None, typer.Option(help="A folder; without one, the shipped weights are replaced.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(help="A model to train, leaving the others; may be repeated.")
    ] = None,
    real_messages: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Public messages for the reader, as JSON Lines.")
    ] = None,
) -> None:
    """Train the shipped models from the data in the package. The reader takes minutes on a GPU, and hours without."""
    from memory_core.neural import MODELS

    if unknown := set(only or ()) - MODELS.keys():
        raise typer.BadParameter(f"{min(unknown)} is not one of {', '.join(MODELS)}", param_hint="--only")
    chosen = [name for name in MODELS if not only or name in only]
    for number, name in enumerate(chosen, 1):
        typer.echo(f"Model {number} of {len(chosen)}: {name}")
        weights, train_model = MODELS[name].weights, resolve_name(MODELS[name].trainer)
        train_model = partial(train_model, real=real_messages) if name == "reader" else train_model
        report = train_model(output / weights.name if output else weights, lambda line: typer.echo(f"  {line}"))
        typer.echo(f"Wrote {report.output}: {report.parameters:,} parameters, in {report.seconds:.0f} s.")
