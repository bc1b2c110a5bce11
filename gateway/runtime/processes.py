"""Child processes: they share their parent's metrics, stop when asked, and never outlive it.

A gateway imports this before its metrics, which must find the shared folder when they are made.
"""

import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

SHARED_METRICS = "PROMETHEUS_MULTIPROC_DIR"
IN_RAM = Path("/dev/shm")
WORKER_NICENESS = 5  # a third of a chat's share of a busy core, so that learning slows down but never stops
RESTART_SECONDS = 1.0

_spawning = multiprocessing.get_context("spawn")  # a fork would copy threads' locks and open connections
pipe = _spawning.Pipe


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


def on_stop_signals(handle: Callable[[], object]) -> None:
    """Not by way of the event loop, which has no signal handlers on Windows."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: handle())


def lower_priority() -> None:
    """Before any thread starts, since on Linux each has a priority of its own. Windows has no such call."""
    if hasattr(os, "nice"):
        with suppress(OSError):
            os.nice(WORKER_NICENESS)


def start(name: str, main: Callable[[], None], patience: float) -> BaseProcess:
    """`patience` is how long the child may take to finish its work once its parent has gone."""
    child = _spawning.Process(target=_run_child, args=(main, patience), name=name)
    child.start()
    return child


def stop(children: Sequence[BaseProcess], patience: float | None = None) -> None:
    for child in children:
        child.terminate()
    for child in children:
        child.join(patience)
        child.kill()


def _run_child(main: Callable[[], None], patience: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which then stops its children
    threading.Thread(target=_stop_when_orphaned, args=(patience,), daemon=True).start()
    main()


def _stop_when_orphaned(patience: float) -> None:
    """After a kill -9 of the parent, its children must not keep the port or the queue from its successor."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
        time.sleep(patience)
        os._exit(1)
