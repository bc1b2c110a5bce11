"""Logging that never holds what people said."""

import logging
import traceback
from typing import Any

from gateway.queue.contract import QueueError
from memory_core import StoreError


def cause_of(error: BaseException) -> str:
    """A foreign error's message may quote a prompt or a key, so only ours are repeated."""
    return f"{type(error).__name__}: {error}" if isinstance(error, StoreError | QueueError) else type(error).__name__


class _Discreet(logging.Formatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        return "".join(traceback.format_tb(ei[2])) + cause_of(ei[1])


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for ours in ("gateway", "memory_core"):
        logging.getLogger(ours).setLevel(logging.INFO)
