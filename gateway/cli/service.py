"""The commands that set up and run the service, and train its models."""

import logging
import os
import secrets
import shlex
import signal
import tempfile
import threading
import time
import webbrowser
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.output import fail, one_line, say, say_json
from gateway.cli.session import AsJson, ConfigFile, engine_of, settings_in

NO_KEYS = "# keys:\n#   - {key: os.environ/MNEMOGATE_KEY, tenant: default}\n"


def init(
    file: Annotated[Path, typer.Argument(help="An existing file is never replaced.")] = Path("mnemogate.yaml"),
    with_key: Annotated[bool, typer.Option("--with-key", help="Make a key, to serve beyond this machine.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a commented configuration to start from."""
    from gateway.settings import TEMPLATE

    key = f"mg-{secrets.token_urlsafe(32)}" if with_key else None
    keys = f"keys:\n  - {{key: {key}, tenant: default}}\n" if key else NO_KEYS
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as output:
            output.write(TEMPLATE.read_text("utf-8") + keys)
    except FileExistsError as error:
        fail(f"{error.filename} exists, and was left as it is; name another file")
    except OSError as error:
        fail(f"cannot write {file}: {error.strerror}")
    if as_json:
        say_json({"file": str(file), "key": key})
        return
    say(f"Wrote {file}. To use it:\n  export MNEMOGATE_CONFIG={shlex.quote(str(file.resolve()))}\n  mnemogate serve")
    if key:
        say(f"Give your apps this key:\n  {key}\nand set `upstream.api_key` in the file, for the provider.")


def serve(
    config: ConfigFile = None,
    host: Annotated[str, typer.Option(help="Anything but loopback needs `keys`.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 4000,
    worker: Annotated[bool, typer.Option(help="Run a worker process beside each gateway process.")] = True,
    workers: Annotated[int, typer.Option(min=1, max=256, help="How many gateway processes share the port.")] = 1,
) -> None:
    """Run the gateway."""
    from gateway.runtime import supervisor

    supervisor.keep_numpy_to_one_thread()
    with supervisor.shared_metrics() if worker or workers > 1 else nullcontext():
        from gateway.runtime import server

        settings = settings_in(config, as_a_service=True)
        listener = server.listen(host, port, settings)
        address = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        url = f"http://{address}:{listener.getsockname()[1]}/u/me/v1"
        key = "\n  OPENAI_API_KEY=<one of the gateway's keys>" if settings.keys else ""
        announce = partial(typer.echo, f"mnemogate is ready. Point your app at it:\n  OPENAI_BASE_URL={url}{key}")
        main = server.serve if workers == 1 else partial(server.serve_in_processes, workers)
        server.run(main(settings, listener, worker, announce))


def worker(
    config: ConfigFile = None,
    host: Annotated[str, typer.Option(help="Anything but loopback needs `keys`.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Serve health and metrics here.")] = None,
) -> None:
    """Learn queued turns, apart from any gateway."""
    from gateway.runtime import supervisor

    supervisor.keep_numpy_to_one_thread()
    from gateway.runtime import server

    settings = settings_in(config, as_a_service=True)
    listener = None if port is None else server.listen(host, port, settings)
    server.run(server.work(settings, listener, lambda _: typer.echo("The worker is ready.")))


def fetch(config: ConfigFile = None) -> None:
    """Download the models, so that serving needs no network."""
    with engine_of(settings_in(config), in_memory=True) as engine:
        engine.load_models()
        if faults := engine.faults():
            fail("; ".join(faults.values()))
    typer.echo("The models are ready.")


async def doctor(config: ConfigFile = None) -> None:
    """Check the configuration, models, store, queue and providers, and say how to fix each fault."""
    from gateway.ops.doctor import examine
    from gateway.runtime.logs import configure_logging

    configure_logging(level="critical")  # the findings say it all
    has_failed = False
    async for finding in examine(config):
        say(f"{finding.verdict:<5} {one_line(finding.part)}: {one_line(finding.found)}")
        if finding.fix:
            say(f"      fix: {finding.fix}")
        has_failed |= finding.verdict == "FAIL"
    raise typer.Exit(has_failed)


def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open it in the default browser.")] = True,
) -> None:
    """Open the dashboard on an invented user, in a temporary store."""

    def announce(url: str) -> None:
        typer.echo(f"The demo is at {url}\nPress Ctrl+C to stop it. Its store is then removed.")
        if open_browser:
            # In a thread, because some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    # So that the store is removed on `kill` and on a closed terminal, as it is on Ctrl+C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    from gateway.dashboard import DEMO_USER, learn_sample
    from gateway.runtime import logs, server
    from gateway.settings import Settings

    logs.configure_logging()
    logging.disable(logging.INFO)  # a line for each of the pages' calls would scroll the address away
    with tempfile.TemporaryDirectory(prefix="mnemogate-demo-") as folder:
        settings = Settings(data_dir=Path(folder), default_user=DEMO_USER, log_level="warning")
        listener = server.listen("127.0.0.1", port, settings)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/ui/"
        typer.echo("Learning a few months of an invented user's chats…")
        learn_sample(settings)
        server.run(server.serve(settings, listener, True, lambda: announce(url)))


def train(
    output: Annotated[Path | None, typer.Option(help="A folder; otherwise the shipped weights are replaced.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="Train this model and no other; may be repeated.")] = None,
    real_messages: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Public messages for the reader, as JSON Lines.")
    ] = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Do not go on from the reader's shipped weights.")] = False,
) -> None:
    """Train the shipped models from the data in the package. The reader takes about an hour on one core."""
    from memory_core.neural import MODELS

    if unknown := set(only or ()) - MODELS.keys():
        raise typer.BadParameter(f"{min(unknown)} is not one of {', '.join(MODELS)}", param_hint="--only")
    chosen = [name for name in MODELS if not only or name in only]
    for number, name in enumerate(chosen, 1):
        typer.echo(f"Model {number} of {len(chosen)}: {name}")
        weights, trainer = MODELS[name].weights, MODELS[name].trainer()
        file, started = output / weights.name if output else weights, time.monotonic()
        options = {"real": real_messages, "afresh": afresh} if name == "reader" else {}
        model = trainer(file, lambda line: typer.echo(f"  {line}"), **options)
        parameters = sum(parameter.numel() for parameter in model.parameters())
        typer.echo(f"Wrote {file}: {parameters:,} parameters, in {time.monotonic() - started:.0f} s.")
