"""The commands that set up and run the service."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.common import ConfigFile, one_sentence_errors

if TYPE_CHECKING:
    from gateway.settings import Settings


def serve(
    config: ConfigFile = None,
    host: Annotated[str, typer.Option(help="Anything but loopback needs `keys`.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 4000,
    worker: Annotated[bool, typer.Option(help="Learn in this process, not only in `mnemogate worker`.")] = True,
    workers: Annotated[int, typer.Option(min=1, max=256, help="How many gateway processes share the port.")] = 1,
) -> None:
    """Run the gateway."""
    with one_sentence_errors():
        from gateway.runtime import server, supervisor
        from memory_core.store import Store

        settings = _settings_for_a_service(config)
        listener = server.listen(host, port, settings)
        address = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        ready = f"mnemogate is ready. Point your app at it:\n  OPENAI_BASE_URL=http://{address}:{listener.getsockname()[1]}/u/me/v1"
        if workers == 1:
            server.run(server.serve(settings, listener, worker, lambda: typer.echo(ready)))
        else:
            Store(settings.store_location).close()  # so that a store which cannot be used is reported once
            supervisor.supervise(workers, settings, listener, worker, lambda: typer.echo(ready))


def worker(
    config: ConfigFile = None,
    host: Annotated[str, typer.Option(help="Anything but loopback needs `keys`.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Serve health and metrics here.")] = None,
) -> None:
    """Learn queued turns, apart from any gateway."""
    with one_sentence_errors():
        from gateway.runtime import server

        settings = _settings_for_a_service(config)
        listener = None if port is None else server.listen(host, port, settings)
        server.run(server.work(settings, listener, lambda: typer.echo("The worker is ready.")))


def fetch(config: ConfigFile = None) -> None:
    """Download the models, so that serving needs no network."""
    with one_sentence_errors():
        from gateway.errors import StartupError
        from gateway.runtime.services import open_engine
        from gateway.settings import load_settings

        engine = open_engine(load_settings(config), in_memory=True)
        engine.load_models()
        if faults := engine.faults():
            raise StartupError("; ".join(faults.values()))
        typer.echo("The models are ready.")


def _settings_for_a_service(config: Path | None) -> "Settings":
    from gateway.runtime.logs import configure_logging
    from gateway.settings import load_settings

    settings = load_settings(config)
    configure_logging(settings.log_format, settings.log_level)
    return settings
