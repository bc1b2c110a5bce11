"""The commands that set up and run the service."""

from typing import Annotated

import typer

from gateway.cli.common import ConfigFile, one_sentence_errors


def serve(
    config: ConfigFile = None,
    host: Annotated[str, typer.Option(help="Anything but loopback needs `keys`.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 4000,
    worker: Annotated[bool, typer.Option(help="Learn in this process, not only in `mnemogate worker`.")] = True,
) -> None:
    """Run the gateway."""
    with one_sentence_errors():
        from gateway import server
        from gateway.settings import load_settings

        settings = load_settings(config)
        listener = server.listen(host, port, settings)
        address = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        ready = f"mnemogate is ready. Point your app at it:\n  OPENAI_BASE_URL=http://{address}:{listener.getsockname()[1]}/u/me/v1"
        server.run(server.serve(settings, listener, worker, lambda: typer.echo(ready)))


def worker(config: ConfigFile = None) -> None:
    """Learn queued turns, apart from any gateway."""
    with one_sentence_errors():
        from gateway import server
        from gateway.settings import load_settings

        server.run(server.work(load_settings(config), lambda: typer.echo("The worker is ready.")))


def fetch(config: ConfigFile = None) -> None:
    """Download the models, so that serving needs no network."""
    with one_sentence_errors():
        from gateway.errors import StartupError
        from gateway.services import open_engine
        from gateway.settings import load_settings

        engine = open_engine(load_settings(config), in_memory=True)
        engine.load_models()
        if faults := engine.faults():
            raise StartupError("; ".join(faults.values()))
        typer.echo("The models are ready.")
