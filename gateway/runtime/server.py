"""Runs a gateway or a worker as a process, until it is told to stop."""

import asyncio
import errno
import gc
import signal
import socket
import time
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.loops.auto import auto_loop_factory

from gateway.access.gate import is_loopback
from gateway.app import create_app, create_worker_app
from gateway.errors import StartupError
from gateway.runtime.services import Services
from gateway.settings import Key, Settings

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
    await _run(services, with_worker, on_ready, _answer(create_app(services), settings, listener))


async def work(settings: Settings, listener: socket.socket | None, on_ready: Callable[[], None]) -> None:
    services = Services(settings)
    until = _answer(create_worker_app(services), settings, listener) if listener else _told_to_stop()
    await _run(services, True, on_ready, until)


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
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    await uvicorn.Server(options).serve([listener])


async def _told_to_stop() -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    await stopping.wait()


async def _run(
    services: Services, with_worker: bool, on_ready: Callable[[], None], until: Coroutine[Any, Any, object]
) -> None:
    async def announce() -> None:
        await services.warm.wait()
        with suppress(OSError):  # it may write to a log on a full disk
            on_ready()

    async with services.running(with_worker=with_worker):
        announcing = asyncio.create_task(announce())
        await until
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
