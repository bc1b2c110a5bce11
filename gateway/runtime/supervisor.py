"""`serve --workers N`: several gateway processes on one socket, which live and die with this one."""

import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from gateway.access.keys import Keyring
from gateway.errors import StartupError
from gateway.runtime import metrics, server
from gateway.runtime.logs import configure_logging
from gateway.settings import Key, Settings

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2
RESTART_SECONDS = 1.0
IN_RAM = Path("/dev/shm")

_processes = multiprocessing.get_context("spawn")  # a fork would copy threads' locks and open connections


@dataclass(frozen=True)
class _Orders:
    settings: Settings
    keys: list[Key]
    listener: socket.socket
    with_worker: bool
    ready: "Connection[None, None]"


def supervise(
    count: int, settings: Settings, listener: socket.socket, with_worker: bool, on_ready: Callable[[], None]
) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    heard, ready = _processes.Pipe(duplex=False)
    orders, starting = _Orders(settings, settings.keys, listener, with_worker, ready), count
    keyring = Keyring(settings)  # so that a key which has been revoked does not come back with a new process
    # The counts are mapped into memory, and on a full disk a new one would kill its process.
    with tempfile.TemporaryDirectory(prefix="mnemogate-metrics-", dir=IN_RAM if IN_RAM.is_dir() else None) as folder:
        os.environ[metrics.SHARED_FOLDER] = folder
        children = [_start(orders) for _ in range(count)]
        try:
            while not stopping.is_set():
                if heard in wait([heard, *(child.sentinel for child in children)], POLL_SECONDS):
                    heard.recv()
                    if (starting := starting - 1) == 0:
                        with suppress(OSError):  # it may write to a log on a full disk
                            on_ready()
                elif not stopping.is_set():
                    keyring.look()
                    children = [_kept_alive(child, orders, keyring, is_starting=starting > 0) for child in children]
        finally:
            listener.close()  # so that, once the children close theirs, new callers are refused and not left waiting
            for child in children:
                child.terminate()
            for child in children:
                child.join()


def _kept_alive(child: BaseProcess, orders: _Orders, keyring: Keyring, is_starting: bool) -> BaseProcess:
    if child.is_alive():
        return child
    if is_starting:
        raise StartupError(f"a gateway process ended with status {child.exitcode} while starting")
    log.error("gateway process %s ended with status %s, and is being replaced", child.pid, child.exitcode)
    time.sleep(RESTART_SECONDS)
    return _start(replace(orders, keys=keyring.keys))


def _start(orders: _Orders) -> BaseProcess:
    child = _processes.Process(target=_serve, args=(orders,), name="gateway")
    child.start()
    return child


def _serve(orders: _Orders) -> None:
    configure_logging(orders.settings.log_format, orders.settings.log_level)
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    announce = partial(orders.ready.send, None)
    server.run(server.serve(orders.settings, orders.listener, orders.with_worker, announce, orders.keys))


def _stop_when_orphaned() -> None:
    """After a kill -9 of the supervisor, its children must not keep the port from its successor."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
