"""The everyday commands."""

import typer

from gateway.cli import chatting, forgetting, initialising, moving, remembering, serving_mcp
from gateway.cli.reaching import with_target

PANEL = "Your memory"


def register(app: typer.Typer) -> None:
    app.command()(initialising.init)
    for command in (
        chatting.chat,
        remembering.remember,
        remembering.recall,
        remembering.facts,
        forgetting.forget,
        remembering.stats,
        moving.export,
        moving.import_,
        serving_mcp.mcp,
    ):
        app.command(command.__name__.removesuffix("_"), rich_help_panel=PANEL)(with_target(command))
