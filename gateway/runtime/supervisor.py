"""Child processes: they share their parent's metrics, are replaced when they end, and never outlive it.

A gateway imports this before its metrics and numpy, which read their settings from the environment.
"""

import asyncio
import logging
import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)

Report = Callable[[Any], object]  # by which a child tells its parent that it is ready

SHARED_METRICS = "PROMETHEUS_MULTIPROC_DIR"
IN_RAM = Path("/dev/shm")
WORKER_NICENESS = 5  # a third of a chat's share of a busy core, so that learning slows down but never stops
WATCH_SECONDS, RESTART_SECONDS = 0.1, 1.0

_spawning = multiprocessing.get_context("spawn")  # a fork would copy threads' locks and open connections


@contextmanager
def shared_metrics() -> Iterator[None]:
    # The counts are mapped into memory, and on a full disk a new one would kill its process.
    parent = IN_RAM if os.access(IN_RAM, os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="mnemogate-metrics-", dir=parent, ignore_cleanup_errors=True) as folder:
        os.environ[SHARED_METRICS] = folder
        try:
            yield
        finally:
            del os.environ[SHARED_METRICS]


def keep_numpy_to_one_thread() -> None:
    """Before numpy is imported. Its other threads would spin after each small product, and double a turn's CPU time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def told_to_stop() -> asyncio.Event:
    """Not by way of the event loop's signal handlers, which Windows lacks."""
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stopping.set))
    return stopping


def lower_priority() -> None:
    """Before any thread starts, since on Linux each has a priority of its own. Windows has no such call."""
    if hasattr(os, "nice"):
        with suppress(OSError):
            os.nice(WORKER_NICENESS)


async def keep_alive(
    name: str, next_main: Callable[[], Callable[[Report], None]], patience: float, on_ready: Report, on_end: Report
) -> None:
    """Runs a child, and another whenever that one ends, until it is cancelled. `on_end` is given the exit status.

    `patience` is how long a child may take to finish its work once it is stopped, or its parent has gone.
    """
    heard, told = _spawning.Pipe(duplex=False)
    while True:
        child = _spawning.Process(target=_run_child, args=(next_main(), told.send, patience), name=name)
        child.start()
        try:
            while child.is_alive():
                if heard.poll():
                    on_ready(heard.recv())
                await asyncio.sleep(WATCH_SECONDS)
        finally:
            child.terminate()
            await asyncio.to_thread(child.join, patience)
            child.kill()
        on_end(child.exitcode)
        if child.exitcode:  # or else a signal to the whole group has stopped it, and is stopping this process too
            log.error("%s process %s ended with status %s, and is being replaced", name, child.pid, child.exitcode)
        await asyncio.sleep(RESTART_SECONDS)


def _run_child(main: Callable[[Report], None], report: Report, patience: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # until it can stop in good order
    threading.Thread(target=_stop_when_orphaned, args=(patience,), daemon=True).start()
    main(report)


def _stop_when_orphaned(patience: float) -> None:
    """After a kill -9 of the parent, its children must not keep the port or the queue from its successor."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
        time.sleep(patience)
        os._exit(1)
