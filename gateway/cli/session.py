"""How a command reaches the settings, the store or a memory, and the options that say which."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from gateway.cli.output import waiting

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal

    from gateway.client import MemoryClient
    from gateway.settings import Settings
    from memory_core import Engine
    from memory_core.storage import Store

T = TypeVar("T")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
ConfigFile = Annotated[
    Path | None, typer.Option("--config", envvar="MNEMOGATE_CONFIG", help="A YAML file; without one, the defaults.")
]


def _option(name: str, text: str) -> Any:
    return typer.Option(f"--{name}", envvar=f"MNEMOGATE_{name.upper()}", help=text, rich_help_panel="Whose, and where")


@dataclass(frozen=True, slots=True)
class MemoryAddress:
    user: Annotated[str | None, _option("user", "Whose memory. Otherwise the URL's or the key's user, or `me`.")] = None
    agent: Annotated[
        str | None, _option("agent", "Act as this agent, which sees its own memories and the shared ones.")
    ] = None
    project: Annotated[str | None, _option("project", "Act in this project. `.` is the repository here.")] = None
    url: Annotated[str | None, _option("url", "A running gateway. Without one, the store is opened directly.")] = None
    key: Annotated[str | None, _option("key", "One of the gateway's keys.")] = field(default=None, repr=False)
    config: Annotated[Path | None, _option("config", "The YAML file that names the store, if not the defaults.")] = None
    tenant: Annotated[str | None, _option("tenant", "Which of the store's tenants, if its keys name several.")] = None

    @property
    def project_id(self) -> str | None:
        return (repository_at(Path.cwd()) or Path.cwd().as_posix()) if self.project == "." else self.project or None


def repository_at(folder: Path) -> str | None:
    """The id that a coding agent's project has there: the path of the main checkout."""
    import subprocess

    command = ["git", "worktree", "list", "--porcelain", "-z"]
    with suppress(OSError, subprocess.CalledProcessError):
        listed = subprocess.run(command, cwd=folder, capture_output=True, check=True, stdin=subprocess.DEVNULL).stdout
        return listed.partition(b"\0")[0].decode(errors="replace").removeprefix("worktree ")
    return None


def settings_in(config: Path | None, *, as_a_service: bool = False) -> "Settings":
    """Only a service logs as the file says."""
    from gateway.runtime.logs import configure_logging
    from gateway.settings import load_settings

    settings = load_settings(config)
    style, level = (settings.log_format, settings.log_level) if as_a_service else ("text", "info")
    configure_logging(style, level)
    return settings


def store_of(settings: "Settings") -> "closing[Store]":
    from memory_core.storage import Store

    settings.require_store()
    return closing(Store(settings.store_location))


def engine_of(settings: "Settings", *, in_memory: bool = False) -> "closing[Engine]":
    from gateway.runtime.services import open_engine

    return closing(open_engine(settings, in_memory=in_memory))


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

    def call(self, method: str, path: str, body: object = None, params: Mapping[str, Any] | None = None) -> Any:
        return self.wait(self.memory.call, method, path, body, params)


@contextmanager
def session(
    target: MemoryAddress, provider_key: str | None = None, *, chats: bool = False, writes: bool = False
) -> Iterator[Session]:
    from anyio.from_thread import start_blocking_portal

    from gateway.cli.connection import connect

    with start_blocking_portal() as portal:
        connection = portal.wrap_async_context_manager(connect(target, provider_key, chats, chats or writes))
        with waiting("Opening the memory"):
            memory = connection.__enter__()
        try:
            yield Session(portal, memory)
        finally:
            connection.__exit__(None, None, None)  # a command's failure is no concern of the gateway's
