"""Runs a gateway or a worker as a process, until it is told to stop."""

import asyncio
import errno
import gc
import logging
import socket
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.loops.auto import auto_loop_factory

from gateway.access.gate import is_loopback
from gateway.app import create_app, create_worker_app
from gateway.errors import StartupError
from gateway.runtime import processes
from gateway.runtime.logs import configure_logging
from gateway.runtime.services import Services
from gateway.settings import Key, Settings

log = logging.getLogger(__name__)

WATCH_SECONDS = 0.1
OLDEST_GENERATION = 2
YOUNG_OBJECTS = 10_000  # at the default of 700, every request would be interrupted several times
THOROUGH_SECONDS = 1800


def run(main: Coroutine[Any, Any, None]) -> None:
    spare_long_lived_objects()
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


async def serve(
    settings: Settings,
    listener: socket.socket,
    with_worker: bool,
    on_ready: Callable[[], None],
    keys: list[Key] | None = None,
) -> None:
    """`keys` are those in force now, if the settings were read a while ago."""
    services = Services(settings)
    services.keyring.take(settings.keys if keys is None else keys)
    if with_worker:
        services.ready = asyncio.Event()
    async with services.running(learns=False), _announcing(services, on_ready):
        keeping = asyncio.create_task(_keep_a_worker(services)) if with_worker else None
        try:
            await _answer(create_app(services), settings, listener)
        finally:
            if keeping:
                keeping.cancel()
                await asyncio.wait([keeping])


async def work(settings: Settings, listener: socket.socket | None, on_ready: Callable[[Services], None]) -> None:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    processes.on_stop_signals(lambda: loop.is_closed() or loop.call_soon_threadsafe(stopping.set))
    services = Services(settings)
    async with services.running(serves=False), _announcing(services, lambda: on_ready(services)):
        await (_answer(create_worker_app(services), settings, listener) if listener else stopping.wait())


async def _keep_a_worker(services: Services) -> None:
    """Runs a worker in a process of its own, and another whenever that one ends, until it is cancelled."""
    settings = services.settings
    while True:
        heard, told = processes.pipe(duplex=False)
        child = processes.start("worker", partial(_be_a_worker, settings, told), settings.drain_seconds)
        try:
            while child.is_alive():
                if heard.poll():
                    services.worker_faults = heard.recv()
                    await services.warm.wait()
                    services.ready.set()
                await asyncio.sleep(WATCH_SECONDS)
        finally:
            await asyncio.to_thread(processes.stop, [child], settings.drain_seconds)
        log.error("worker process %s ended with status %s, and is being replaced", child.pid, child.exitcode)
        services.worker_faults = {"worker": "the worker process has ended, and another is starting"}
        await services.warm.wait()
        services.ready.set()  # chats go on without one
        await asyncio.sleep(processes.RESTART_SECONDS)


def _be_a_worker(settings: Settings, told: "Connection[dict[str, str], None]") -> None:
    processes.lower_priority()
    configure_logging(settings.log_format, settings.log_level)
    run(work(settings, None, lambda services: told.send(services.memory.model_faults())))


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
    processes.on_stop_signals(lambda: None)
    await uvicorn.Server(options).serve([listener])


@asynccontextmanager
async def _announcing(services: Services, on_ready: Callable[[], None]) -> AsyncIterator[None]:
    async def announce() -> None:
        await services.ready.wait()
        with suppress(OSError):  # it may write to a log on a full disk
            on_ready()

    announcing = asyncio.create_task(announce())
    try:
        yield
    finally:
        announcing.cancel()


class _Sparing:
    """Keeps Python's cycle collector from walking every cached index, which stops all chats for a second or more.

    What survives a full collection is set aside, and the next looks only at what is new. An evicted index holds no
    cycle, so it is freed all the same. Whatever else was set aside is looked at again now and then.
    """

    def __init__(self) -> None:
        self._thorough_at = time.monotonic() + THOROUGH_SECONDS

    def __call__(self, phase: str, info: Mapping[str, int]) -> None:
        if info["generation"] != OLDEST_GENERATION:
            return
        if phase == "stop":
            gc.freeze()
        elif time.monotonic() >= self._thorough_at:
            self._thorough_at = time.monotonic() + THOROUGH_SECONDS
            gc.unfreeze()


def spare_long_lived_objects() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    gc.callbacks.append(_Sparing())
