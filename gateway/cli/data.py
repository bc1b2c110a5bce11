"""The commands that copy everything: backup, restore and migrate-store."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.common import ConfigFile, one_sentence_errors


def backup(file: Annotated[Path, typer.Argument(help="A new file.")], config: ConfigFile = None) -> None:
    """Copy the store and the queue to one file, while the gateway runs."""
    with one_sentence_errors():
        from gateway.ops import backups
        from gateway.settings import load_settings

        typer.echo(f"Backed up {asyncio.run(backups.back_up(load_settings(config), file))}.")


def restore(file: Annotated[Path, typer.Argument(help="What `backup` wrote.")], config: ConfigFile = None) -> None:
    """Fill an empty store, SQLite or PostgreSQL, from a backup."""
    with one_sentence_errors():
        from gateway.ops import backups
        from gateway.settings import load_settings

        typer.echo(f"Restored {asyncio.run(backups.restore(load_settings(config), file))}.")


def migrate_store(config: ConfigFile = None) -> None:
    """Move the SQLite store in `data_dir` to the empty PostgreSQL database at `database_url`."""
    with one_sentence_errors():
        from gateway.ops import backups
        from gateway.settings import load_settings

        settings = load_settings(config)
        typer.echo(f"Moved {asyncio.run(backups.migrate_store(settings))}.")
        typer.echo(f"Once you are content, delete {settings.store_file}: erasures no longer reach it.")
