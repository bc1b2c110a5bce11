"""How a passage reads as a line of the block, where remembered text can only ever be text."""

import re
from collections.abc import Sequence
from datetime import date

from memory_core.language.text import one_line
from memory_core.model import MemoryRecord

MAX_QUESTION, MAX_FRAME = 160, 80
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")  # whatever the locale

_TAG = re.compile(r"<(?=[\s/\\>\u200b-\u200f\u2060\ufeff]{0,20}memory)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def inert(text: str) -> str:
    """On one line, and unable to open or close the block."""
    text = text if text.isprintable() and "  " not in text else _CONTROL.sub("", one_line(text))
    return _untagged(text.strip())


def passage_line(memory: MemoryRecord, start: int, stop: int, day: date, asides: Sequence[str], marks: str) -> str:
    """Dated and attributed. An ellipsis marks where more of the message is left out.

    Text of several lines keeps them, each behind a `>`, so that none can pass for a line of ours.
    """
    head = " ".join([day.isoformat(), author(memory), *(f"({aside})" for aside in asides)])
    before, after = "…" * bool(start), "…" * bool(memory.content[stop : stop + 80].strip())
    lines = memory.content[start:stop].rstrip().splitlines()
    while lines and not lines[0].strip():
        del lines[0]
    if len(lines) < 2:
        return inert(f"{head}: {before}{''.join(lines).strip()}{after} {marks}")
    quoted = (f"> {_CONTROL.sub('', line)}".rstrip() for line in [*lines, *after])
    return _untagged("\n".join([inert(f"{head}: {marks} {before}"), *quoted]))


def today_line(day: date) -> str:
    return f"Today is {_WEEKDAYS[day.weekday()]} {day.isoformat()}."


def excerpt(text: str, length: int) -> str:
    return text[:length] + "…" * (len(text) > length)


def author(memory: MemoryRecord) -> str:
    name = (memory.speaker or "").replace(":", " ")
    if memory.voice == "user":
        return name if name and name.casefold() not in ("assistant", "system", "note", "summary") else "user"
    if memory.voice == "note" and memory.agent_id:
        return f"note by {memory.agent_id.replace(':', ' ')}"
    return f"{memory.voice} ({name})" if name else memory.voice


def _untagged(text: str) -> str:
    return _TAG.sub("&lt;", text) if "<" in text else text
