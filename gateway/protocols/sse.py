"""Splits a stream of server-sent events into whole events, without changing a byte."""

import re

from gateway.wire import Json, encode

_EVENT_END = re.compile(rb"(?>\r\n|\n|\r){2}")


class EventSplitter:
    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """The events that this chunk completes, each with its blank line."""
        if len(self._buffer) <= len(chunk) and b"\r" not in (joined := bytes(self._buffer) + chunk):
            *whole, self._buffer[:] = joined.split(b"\n\n")  # nearly always, and far quicker than the pattern
            return [event + b"\n\n" for event in whole]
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
    if len(lines := event.splitlines()) == 2 and event.startswith(b"data: ") and not lines[1]:
        return lines[0][6:]
    return b"\n".join(line[5:].removeprefix(b" ") for line in lines if line.startswith(b"data:"))
