"""`mnemogate pipeline`: one user's graph pipeline, straight on the store. A gateway may be running."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.common import ConfigFile, one_sentence_errors

if TYPE_CHECKING:
    from memory_core.views.pipeline import PipelineView

app = typer.Typer(help="Run, list and undo the phases of a user's graph pipeline.", no_args_is_help=True)

User = Annotated[str, typer.Option(help="Whose graph.")]
Tenant = Annotated[str, typer.Option(help="The user's tenant.")]
Within = Annotated[str | None, typer.Option(help="The outer user, for a nested one.")]
Agent = Annotated[str | None, typer.Option(help="The agent whose graph it is, if any.")]


@app.command()
def run(
    phase: Annotated[str, typer.Argument(help="propagation, attention, completion, retrieval or reasoner.")],
    user: User,
    question: Annotated[str | None, typer.Option(help="For retrieval and the reasoner.")] = None,
    tenant: Tenant = "default",
    within: Within = None,
    agent: Agent = None,
    config: ConfigFile = None,
) -> None:
    """Run one phase, and print what it changed."""
    _print(lambda pipeline: [pipeline.run(phase, question)], config, user, tenant, within, agent)


@app.command()
def runs(
    user: User, tenant: Tenant = "default", within: Within = None, agent: Agent = None, config: ConfigFile = None
) -> None:
    """List the latest runs, one a line."""
    _print(lambda pipeline: pipeline.runs(), config, user, tenant, within, agent)


@app.command()
def undo(
    run_id: str,
    user: User,
    tenant: Tenant = "default",
    within: Within = None,
    agent: Agent = None,
    config: ConfigFile = None,
) -> None:
    """Take back what a run changed."""
    _print(lambda pipeline: [pipeline.undo(run_id)], config, user, tenant, within, agent)


def _print(
    act: Callable[["PipelineView"], Sequence[object]],
    config: Path | None,
    user: str,
    tenant: str,
    within: str | None,
    agent: str | None,
) -> None:
    with one_sentence_errors():
        from contextlib import closing

        from gateway.runtime.services import open_engine
        from gateway.settings import load_settings
        from memory_core import Memory, NotFoundError, Owner
        from memory_core.export import as_json

        with closing(open_engine(load_settings(config))) as engine:
            owner = Owner(user, tenant, within)
            if owner not in engine.store.recently_active(None):
                raise NotFoundError(f"nothing is stored for the user {user!r} of the tenant {tenant!r}")
            engine.load_models()
            for record in act(Memory.of(engine, owner, agent).pipeline):
                typer.echo(json.dumps(as_json(record), ensure_ascii=False))
