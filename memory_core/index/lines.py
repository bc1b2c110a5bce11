"""How a passage reads as a line of the block, where remembered text can only ever be text."""

import re

from memory_core.language.dates import local_day
from memory_core.language.text import one_line
from memory_core.model import MemoryRecord

MAX_QUESTION = 160

_TAG = re.compile(r"<(?=[\s/\\\u200b-\u200f\u2060\ufeff]{0,20}memory)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def inert(text: str) -> str:
    """On one line, and unable to open or close the block."""
    text = text if text.isprintable() and "  " not in text else _CONTROL.sub("", one_line(text))
    return _TAG.sub("&lt;", text.strip()) if "<" in text else text.strip()


def passage_line(
    memory: MemoryRecord, start: int, stop: int, timezone: str, question: str = "", times: int = 1, marks: str = ""
) -> str:
    """Dated and attributed. An ellipsis marks where more of the message is left out."""
    label, text = author(memory), memory.content[start:stop].strip()
    if start:
        text = f"…{text}"
    elif question:
        label += f' (asked "{question[-MAX_QUESTION:]}")'
    if memory.content[stop : stop + 80].strip():
        text += "…"
    if times > 1:
        label += f" ({times} times)"
    if marks:
        text += f" {marks}"
    return inert(f"{local_day(memory.created_at, memory.timezone or timezone).isoformat()} {label}: {text}")


def author(memory: MemoryRecord) -> str:
    name = (memory.speaker or "").replace(":", " ")
    if memory.voice == "user":
        return name if name and name.casefold() not in ("assistant", "system", "note", "summary") else "user"
    if memory.voice == "note" and memory.agent_id:
        return f"note by {memory.agent_id.replace(':', ' ')}"
    return f"{memory.voice} ({name})" if name else memory.voice
