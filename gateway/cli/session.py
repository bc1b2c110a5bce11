"""How a command reaches the settings, the store or a memory, and the options that say which."""

import inspect
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from gateway.cli.output import fail, waiting

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal

    from gateway.cli.connection import MemoryAddress
    from gateway.client import MemoryClient
    from gateway.settings import Settings

T = TypeVar("T")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
ConfigFile = Annotated[
    Path | None, typer.Option("--config", envvar="MNEMOGATE_CONFIG", help="A YAML file; without one, the defaults.")
]

_TARGET_OPTIONS = {
    "user": "Whose memory. Otherwise the URL's or the key's user, or `me`.",
    "agent": "Act as this agent, which sees its own memories and the shared ones.",
    "url": "A running gateway. Without one, the store is opened directly.",
    "key": "One of the gateway's keys.",
    "config": "The YAML file that names the store; without one, the defaults.",
    "tenant": "Which of the store's tenants, where its keys name several.",
}


def settings_in(config: Path | None) -> "Settings":
    from gateway.runtime.logs import configure_logging
    from gateway.settings import load_settings

    configure_logging()
    return load_settings(config)


def with_target(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options above, which it receives as its first argument, and one-sentence errors."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        from gateway.cli.connection import MemoryAddress
        from gateway.client import GatewayError

        try:
            command(MemoryAddress(**{name: arguments.pop(name) for name in _TARGET_OPTIONS}), **arguments)
        except GatewayError as error:
            fail(str(error))

    own = list(inspect.signature(command).parameters.values())[1:]
    shared = [_parameter(name, text) for name, text in _TARGET_OPTIONS.items()]
    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
    return run


def _parameter(name: str, text: str) -> inspect.Parameter:
    option = typer.Option(
        f"--{name}", envvar=f"MNEMOGATE_{name.upper()}", help=text, rich_help_panel="Whose, and where"
    )
    annotation = Annotated[Path | None, option] if name == "config" else Annotated[str | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


class Session:
    """The client runs in a thread of its own, so a gateway in this process learns on while a prompt waits."""

    def __init__(self, portal: "BlockingPortal", memory: "MemoryClient") -> None:
        self._portal = portal
        self.memory = memory

    def wait(self, action: Callable[..., Awaitable[T]], *args: Any, **options: Any) -> T:
        running = self._portal.start_task_soon(partial(action, *args, **options))
        try:
            return running.result()
        finally:
            running.cancel()  # after Ctrl-C

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self.wait(self.memory.call, method, path, body)


@contextmanager
def session(
    target: "MemoryAddress", provider_key: str | None = None, *, chats: bool = False, writes: bool = False
) -> Iterator[Session]:
    from anyio.from_thread import start_blocking_portal

    from gateway.cli.connection import connect

    with start_blocking_portal() as portal:
        connection: AbstractContextManager[MemoryClient] = portal.wrap_async_context_manager(
            connect(target, provider_key, chats=chats, writes=chats or writes)
        )
        with waiting("Opening the memory"):
            memory = connection.__enter__()
        try:
            yield Session(portal, memory)
        finally:
            connection.__exit__(None, None, None)  # a command's failure is no concern of the gateway's
