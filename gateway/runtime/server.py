"""Runs a gateway or a worker as a process, until it is told to stop."""

import asyncio
import errno
import gc
import socket
import sys
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.loops.auto import auto_loop_factory

from gateway.access.gate import is_loopback
from gateway.access.keys import Keyring
from gateway.app import create_app, create_worker_app
from gateway.errors import StartupError
from gateway.runtime import supervisor
from gateway.runtime.logs import configure_logging
from gateway.runtime.services import KEYS_SECONDS, Services, every, open_engine
from gateway.settings import Settings

Announce = Callable[[], object]

YOUNG_OBJECTS = 10_000  # at the default of 700, the cycle collector would interrupt every request several times
# A thread lets go of the GIL at each statement of a transaction. By default it may then wait 5 ms to get it back, with
# the store locked against the other process all the while.
SWITCH_SECONDS = 0.0005


def run(main: Coroutine[Any, Any, None]) -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    sys.setswitchinterval(SWITCH_SECONDS)
    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(main)


def listen(host: str, port: int, settings: Settings) -> socket.socket:
    if not settings.keys and not is_loopback(host):
        raise StartupError(
            f"refusing to listen on {host} with no keys, since anyone who reached it could read every memory: add "
            "`keys: [{key: os.environ/MNEMOGATE_KEY, tenant: default}]` to the configuration, or use --host 127.0.0.1"
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartupError(f"port {port} is already in use; free it, or choose another with --port") from None
        raise StartupError(f"cannot listen on {host}, port {port}: {error.strerror}") from None


async def serve(
    settings: Settings, listener: socket.socket, with_worker: bool, on_ready: Announce, in_force: Settings | None = None
) -> None:
    services = Services(settings, in_force)
    app = create_app(services)
    async with serving(services, with_worker), _meanwhile(_announce(services, on_ready)):
        await _answer(app, settings, listener)


@asynccontextmanager
async def serving(services: Services, with_worker: bool) -> AsyncIterator[None]:
    """Runs the services for requests, and keeps a worker process alive beside them."""

    def note_worker(faults: Mapping[str, str]) -> None:
        services.worker_faults = faults

    def note_end(_: int) -> None:
        note_worker({"worker": "the worker process has ended, and another is starting"})

    async with services.running(learns=False), AsyncExitStack() as stack:
        if with_worker:
            settings = services.settings
            services.worker_faults, main = None, partial(_be_a_worker, settings)
            keeping = supervisor.keep_alive("worker", lambda: main, settings.drain_seconds, note_worker, note_end)
            await stack.enter_async_context(_meanwhile(keeping))
        yield


async def serve_in_processes(
    count: int, settings: Settings, listener: socket.socket, with_worker: bool, on_ready: Announce
) -> None:
    """Several gateways on one socket."""
    open_engine(settings).close()  # so that a store which cannot be used is reported once
    keyring = Keyring(settings)  # so that a key which has been revoked does not come back with a new process
    stopping, starting = supervisor.told_to_stop(), count

    def next_main() -> Callable[[supervisor.Report], None]:
        return partial(_be_a_gateway, settings, listener, with_worker, keyring.in_force)

    def note_ready(_: None) -> None:
        nonlocal starting
        if (starting := starting - 1) == 0:
            with suppress(OSError):  # it may write to a log on a full disk
                on_ready()

    def note_end(status: int) -> None:
        if starting > 0:
            stopping.set()
            raise StartupError(f"a gateway process ended with status {status} while starting")

    patience = 3 * settings.drain_seconds  # for its requests, then its worker, then its queue
    keepers = (supervisor.keep_alive("gateway", next_main, patience, note_ready, note_end) for _ in range(count))
    async with _meanwhile(every(KEYS_SECONDS, keyring.look), *keepers):
        await stopping.wait()
        listener.close()  # so that, once the children close theirs, new callers are refused and not left waiting


async def work(settings: Settings, listener: socket.socket | None, on_ready: supervisor.Report) -> None:
    """`on_ready` is told which models could not be loaded."""
    stopping, services = supervisor.told_to_stop(), Services(settings)
    announcing = _announce(services, lambda: on_ready(services.memory.model_faults()))
    async with services.running(serves=False), _meanwhile(announcing):
        await (_answer(create_worker_app(services), settings, listener) if listener else stopping.wait())


def _be_a_gateway(
    settings: Settings, listener: socket.socket, with_worker: bool, in_force: Settings, report: supervisor.Report
) -> None:
    configure_logging(settings.log_format, settings.log_level)
    run(serve(settings, listener, with_worker, lambda: report(None), in_force))


def _be_a_worker(settings: Settings, report: supervisor.Report) -> None:
    supervisor.lower_priority()
    configure_logging(settings.log_format, settings.log_level)
    run(work(settings, None, report))


async def _answer(app: FastAPI, settings: Settings, listener: socket.socket) -> None:
    # Not uvicorn's access log: paths hold users' names.
    options = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=settings.drain_seconds,
    )
    # uvicorn raises the signal again when it has drained, which would end the process before the queue is closed.
    supervisor.told_to_stop()
    await uvicorn.Server(options).serve([listener])


async def _announce(services: Services, on_ready: Announce) -> None:
    await services.warm.wait()
    gc.freeze()  # the models and modules are here to stay, and the cycle collector need not walk them again
    while not services.is_ready:
        await asyncio.sleep(supervisor.WATCH_SECONDS)
    with suppress(OSError):  # it may write to a log on a full disk
        on_ready()


@asynccontextmanager
async def _meanwhile(*chores: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Runs these until the block ends, and then raises whatever one of them has raised."""
    tasks = list(map(asyncio.create_task, chores))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome
