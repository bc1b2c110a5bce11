"""`mnemogate demo`."""

import signal
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.common import one_sentence_errors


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

    _unwind_on_signals()
    with one_sentence_errors(), tempfile.TemporaryDirectory(prefix="mnemogate-demo-") as folder:
        from gateway.dashboard import sample
        from gateway.runtime import server
        from gateway.settings import Settings

        settings = Settings(data_dir=Path(folder), default_user=sample.USER)
        listener = server.listen("127.0.0.1", port, settings)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/ui/"
        typer.echo("Learning a few months of an invented user's chats…")
        sample.plant(settings)
        server.run(server.serve(settings, listener, True, lambda: announce(url)))


def _unwind_on_signals() -> None:
    """So that the store is removed on `kill` and on a closed terminal, as it is on Ctrl+C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
