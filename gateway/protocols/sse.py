"""Splits a stream of server-sent events into whole events, without changing a byte."""

import re

from gateway.wire import Json, encode

_EVENT_END = re.compile(rb"(?>\r\n|\n|\r){2}")


class EventSplitter:
    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """The events that this chunk completes, each with its blank line."""
        searched = max(0, len(self._buffer) - 3)
        self._buffer += chunk
        stops = [end.end() for end in _EVENT_END.finditer(self._buffer, searched)]
        events = [bytes(self._buffer[start:stop]) for start, stop in zip([0, *stops], stops, strict=False)]
        del self._buffer[: stops[-1] if stops else 0]
        return events

    @property
    def rest(self) -> bytes:
        return bytes(self._buffer)


def event_of(data: Json, *, named: bool = False) -> bytes:
    name = f"event: {data['type']}\n".encode() if named else b""
    return name + b"data: " + encode(data) + b"\n\n"


def data_of(event: bytes) -> bytes:
    return b"\n".join(line[5:].removeprefix(b" ") for line in event.splitlines() if line.startswith(b"data:"))
