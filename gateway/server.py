"""Runs a gateway or a worker as a process, until it is told to stop."""

import asyncio
import errno
import signal
import socket
from collections.abc import Callable, Coroutine
from typing import Any

import uvicorn
from uvicorn.loops.auto import auto_loop_factory

from gateway.access.gate import is_loopback
from gateway.app import create_app
from gateway.errors import StartupError
from gateway.services import Services
from gateway.settings import Settings

DRAIN_SECONDS = 30  # how long open streams may go on after SIGTERM


def run(main: Coroutine[Any, Any, None]) -> None:
    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(main)


def listen(host: str, port: int, settings: Settings) -> socket.socket:
    if not settings.keys and not is_loopback(host):
        raise StartupError(
            f"refusing to listen on {host} with no keys, since anyone who reached it could read every memory: add "
            "`keys: [{key: os.environ/MNEMOGATE_KEY, tenant: default}]` to the configuration, or use --host 127.0.0.1"
        )
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartupError(
                f"port {port} is already in use; stop what has it, or choose another with --port"
            ) from None
        raise StartupError(f"cannot listen on {host}, port {port}: {error.strerror}") from None


async def serve(settings: Settings, listener: socket.socket, with_worker: bool, on_ready: Callable[[], None]) -> None:
    services = Services(settings)
    # No access log: paths hold users' names.
    options = uvicorn.Config(
        create_app(services),
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    # uvicorn raises the signal again when it has drained, which would end the process before the queue is closed.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    await _run(services, with_worker, on_ready, uvicorn.Server(options).serve([listener]))


async def work(settings: Settings, on_ready: Callable[[], None]) -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    await _run(Services(settings), True, on_ready, stopping.wait())


async def _run(
    services: Services, with_worker: bool, on_ready: Callable[[], None], until: Coroutine[Any, Any, object]
) -> None:
    async def announce() -> None:
        await services.warm.wait()
        on_ready()

    async with services.running(with_worker=with_worker):
        announcing = asyncio.create_task(announce())
        await until
        announcing.cancel()
