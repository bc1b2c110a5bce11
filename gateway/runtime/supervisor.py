"""`serve --workers N`: several gateway processes on one socket, which live and die with this one."""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from gateway.access.keys import Keyring
from gateway.errors import StartupError
from gateway.runtime import processes, server
from gateway.runtime.logs import configure_logging
from gateway.runtime.services import open_engine
from gateway.settings import Key, Settings

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2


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
    open_engine(settings).close()  # so that a store which cannot be used is reported once
    stopping = threading.Event()
    processes.on_stop_signals(stopping.set)
    heard, ready = processes.pipe(duplex=False)
    orders, starting = _Orders(settings, settings.keys, listener, with_worker, ready), count
    keyring = Keyring(settings)  # so that a key which has been revoked does not come back with a new process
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
        processes.stop(children)


def _kept_alive(child: BaseProcess, orders: _Orders, keyring: Keyring, is_starting: bool) -> BaseProcess:
    if child.is_alive():
        return child
    if is_starting:
        raise StartupError(f"a gateway process ended with status {child.exitcode} while starting")
    log.error("gateway process %s ended with status %s, and is being replaced", child.pid, child.exitcode)
    time.sleep(processes.RESTART_SECONDS)
    return _start(replace(orders, keys=keyring.keys))


def _start(orders: _Orders) -> BaseProcess:
    return processes.start("gateway", partial(_serve, orders), 2 * orders.settings.drain_seconds)


def _serve(orders: _Orders) -> None:
    configure_logging(orders.settings.log_format, orders.settings.log_level)
    announce = partial(orders.ready.send, None)
    server.run(server.serve(orders.settings, orders.listener, orders.with_worker, announce, orders.keys))
