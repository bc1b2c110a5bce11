"""The extractor in a process of its own, so that parsing never holds the interpreter lock of one that serves chats.

The child answers one call at a time over its standard streams, and ends when its input does, however the parent goes.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any, TypeAlias

from memory_core.graph.claims import Claim, Statement
from memory_core.graph.extraction.extractor import Extractor
from memory_core.graph.extraction.parser import ParserUnavailable
from memory_core.language.text_caches import clear_text_caches

_Answer: TypeAlias = list[list[Claim]] | Exception

NICENESS = 5  # where cores are few, the process that serves chats goes first

_CHILD = f"from {__name__} import answer_calls; answer_calls()"
_LOST = (OSError, EOFError, pickle.UnpicklingError)


class ExtractorProcess:
    """Begins to load when it is made. Safe to share between threads."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = self._start()

    def wait_until_loaded(self) -> None:
        self.read([])

    def read(self, turns: Sequence[Statement]) -> list[list[Claim]]:
        """Raises `ParserUnavailable` only where the turns are not to blame."""
        with self._lock:
            answer = self._call(turns)
            if answer is None:  # the child may have been killed, as for its memory
                answer = self._call(turns)
            if answer is None and self._call([]) is None:
                raise ParserUnavailable("the parser's process keeps ending")
        if isinstance(answer, list):
            return answer
        raise answer or ChildProcessError("the parser's process ended while reading")

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-c", _CHILD, self._model]  # -P: nothing is imported from the working folder
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _call(self, turns: Sequence[Statement]) -> _Answer | None:
        """None if the child has ended. The next call starts another."""
        try:
            child = self._child = self._child or self._start()
            assert child.stdin and child.stdout
            _send(list(turns), child.stdin)
            answer: _Answer = pickle.load(child.stdout)
        except _LOST:
            self._stop()
            return None
        return answer

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()


def answer_calls() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # they reach the whole group, while the parent still has work
        signal.signal(number, signal.SIG_IGN)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that no library's print is taken for an answer
    _claims_in([])  # loads the model, before any call has come
    os.nice(NICENESS)
    with suppress(*_LOST):
        while True:
            _send(_claims_in(pickle.load(sys.stdin.buffer)), answers)
            clear_text_caches()  # this process hears of no deletion
    os._exit(0)  # nothing is left to flush, and unloading spaCy takes a while


def _claims_in(turns: Sequence[Statement]) -> _Answer:
    try:
        return Extractor(model=sys.argv[1]).read(turns)
    except Exception as error:  # noqa: BLE001 - it is raised again in the parent
        return error


def _send(value: Any, stream: IO[bytes]) -> None:
    pickle.dump(value, stream)
    stream.flush()
