"""Logging that never holds what people said: a line of JSON for each event, or of text at a terminal."""

import json
import logging
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Literal

from gateway.errors import QueueError
from memory_core import MemoryCoreError

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def cause_of(error: BaseException) -> str:
    """A foreign error's message may quote a prompt or a key, so only ours are repeated."""
    is_ours = isinstance(error, MemoryCoreError | QueueError) and not isinstance(error, ValueError | LookupError)
    return f"{type(error).__name__}: {error}" if is_ours else type(error).__name__


def _printable(text: str) -> str:
    """Spells out whatever would begin a line of its own, or steer a terminal."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def _fields(record: logging.LogRecord) -> dict[str, object]:
    """Those given as `extra={"fields": ...}`, and the request's id."""
    fields = {"request_id": request_id.get()} | getattr(record, "fields", {})
    return {name: value for name, value in fields.items() if value is not None}


def _trace(record: logging.LogRecord) -> str:
    _, error, frames = record.exc_info or (None, None, None)
    return "".join(traceback.format_tb(frames)) + cause_of(error) if error else ""


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "logger": record.name, "message": record.getMessage()}
        return json.dumps(line | _fields(record) | ({"error": trace} if (trace := _trace(record)) else {}))


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = (f"{name}={value}" for name, value in _fields(record).items())
        line = _printable(" ".join((self.formatTime(record), record.levelname, record.getMessage(), *fields)))
        return f"{line}\n{_trace(record)}".rstrip()


def configure_logging(style: Literal["auto", "json", "text"] = "text", level: str = "info") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Text() if style == "text" or (style == "auto" and sys.stderr.isatty()) else _Json())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("psycopg").setLevel(logging.ERROR)  # it warns of each lost connection, which we report once
    for ours in ("gateway", "memory_core"):
        logging.getLogger(ours).setLevel(level.upper())
    logging.getLogger("gateway.audit").setLevel(logging.INFO)  # after a restore, these lines are the only record
