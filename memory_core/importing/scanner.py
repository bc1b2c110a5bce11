"""Takes JSON or JSON Lines apart into records, holding one at a time and getting past those that are damaged.

Streaming parsers give up at the first fault, half an emoji included. So this finds where records begin, and leaves
each to the standard decoder.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

CHUNK = 2**16
MAX_RECORD = 64 * 2**20  # characters
MAX_INDENT = 16
CUT_TOKEN = 12  # a fault this close to the end of what has been read may only be half a number or escape

# An object with a list under one of these is a wrapper, unless it has shown itself to be a record.
WRAPPING_KEYS = frozenset({"memories", "results", "conversations", "chats", "data", "clusters", "facts"})
RECORD_KEYS = frozenset({"role", "content", "messages", "mapping", "chat", "chat_messages", "memory"})

_NOT_SPACE = re.compile(r"[^\s\ufeff]")  # files that were joined keep their byte order marks
_UNDECODED = re.compile("[\udc80-\udcff]")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)|[\[\]{},]', re.DOTALL)
_DECODER = json.JSONDecoder()


@dataclass(frozen=True, slots=True)
class Record:
    """A value, or the `fault` that kept it from being read. `section` is the key of the list that it was in."""

    position: str
    value: Any = None
    section: str = ""
    fault: str = ""
    is_wrapper: bool = False  # then `value` is what the object had beside its lists


class _DamageError(Exception):
    """One value cannot be read."""


class _DeadEndError(Exception):
    """Nothing further can be read."""


class Scanner:
    def __init__(self, source: TextIO) -> None:
        self._source = source
        self._text = ""
        self._at = 0
        self._start = 0  # of the record in hand; all before it may be dropped
        self._line = 1  # of `_start`
        self._position = "line 1"

    def records(self) -> Iterator[Record]:
        try:
            while first := self._peek():
                before = self._text[max(0, self._at - MAX_INDENT) : self._at]
                indent = len(before) - len(before.rstrip(" \t"))
                self._drop_behind()
                position = self._position = f"line {self._line}"
                try:
                    if first == "[":
                        yield from self._items("")
                    elif first == "{":
                        yield from self._object(position)
                    elif first in "`#/":  # a comment, or the fence of pasted Markdown
                        self._skip_lines(MAX_INDENT)
                    elif not self._take(","):
                        yield Record(position, self._value())
                except _DamageError as damage:
                    lost = "" if self._position == position else "; the lists after it were not read"
                    yield Record(self._position, fault=f"{damage}{lost}")
                    self._skip_lines(indent)
        except _DeadEndError as error:
            yield Record(self._position, fault=f"{error}; nothing after it was read")

    def _object(self, position: str, is_wrapper: bool = False) -> Iterator[Record]:
        fields: dict[str, Any] = {}
        for key in self._keys():
            may_wrap = RECORD_KEYS.isdisjoint(fields)
            if self._peek() == "[" and may_wrap and (is_wrapper or "format" in fields or key in WRAPPING_KEYS):
                is_wrapper = True
                yield from self._items(key)
            elif self._peek() == "{" and may_wrap and key == "agents":  # our own export has lists for each agent
                for _ in self._keys():
                    if self._peek() == "{":
                        yield from (each for each in self._object(position, True) if not each.is_wrapper)
                    else:
                        self._value()
            else:
                fields[key] = self._value()
        yield Record(position, fields, is_wrapper=is_wrapper and RECORD_KEYS.isdisjoint(fields))

    def _keys(self) -> Iterator[str]:
        """The caller reads each key's value."""
        self._take("{")
        while not self._take("}"):
            if self._peek() != '"':
                raise self._damage("a key or } is missing")
            key = self._value()
            if not self._take(":"):
                raise self._damage("a colon is missing")
            yield key
            if not self._take(",") and self._peek() != "}":
                raise self._damage("a comma or } is missing")

    def _items(self, section: str) -> Iterator[Record]:
        self._take("[")
        number = 0
        while (first := self._begin()) != "]":
            number += 1
            self._position = f"{section[:40]} record {number} (line {self._line})".lstrip()
            if not first:
                raise _DeadEndError("the file is cut short")
            try:
                yield Record(self._position, self._value(), section)
            except _DamageError as damage:
                self._skip_item(damage)
                yield Record(self._position, section=section, fault=str(damage))
            self._take(",")
        self._take("]")

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if not error.msg.startswith("Unterminated") and len(self._text) - error.pos > CUT_TOKEN:
                    raise _DamageError(f"is not valid JSON ({error.msg.removesuffix(' at').lower()})") from None
                if not self._read_more():
                    raise _DamageError("is not valid JSON, or is cut short") from None
            except RecursionError:
                raise _DamageError("nests too deeply") from None
            except ValueError:
                raise _DamageError("holds a number that is too long") from None
            else:
                if len(self._text) - end > CUT_TOKEN or not self._read_more():
                    break
        if not self._text.isascii() and _UNDECODED.search(self._text, self._at, end):
            raise _DamageError("is not UTF-8 text; save the file as UTF-8")
        self._at = end
        return value

    def _skip_item(self, damage: _DamageError) -> None:
        """Goes by brackets and quotes to the end of a list's item."""
        while True:
            depth = 0
            for token in _TOKEN.finditer(self._text, self._start):
                if depth == 0 and token[0] in (",", "]"):
                    self._at = token.start()
                    return
                depth = max(0, depth + (token[0] in ("[", "{")) - (token[0] in ("]", "}")))
            if not self._read_more():
                raise _DeadEndError(damage)

    def _skip_lines(self, indent: int) -> None:
        """Goes to the next line that is no part of the record in hand: one that is indented no further."""
        next_record = re.compile(rf"\n[ \t]{{0,{indent}}}[^\s\]}}]")
        while not (found := next_record.search(self._text, self._start)):
            self._at = max(self._start, len(self._text) - indent - 1)
            self._drop_behind()
            if not self._read_more():
                self._at = len(self._text)
                return
        self._at = found.end() - 1

    def _damage(self, what: str) -> _DamageError:
        return _DamageError(f"is not valid JSON ({what})" if self._peek() else "is cut short")

    def _begin(self) -> str:
        first = self._peek()
        self._drop_behind()
        return first

    def _drop_behind(self) -> None:
        self._line += self._text.count("\n", self._start, self._at)
        self._start = self._at

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self._at += found
        return found

    def _peek(self) -> str:
        """The next character that is not space; nothing at the end of the file."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def _read_more(self) -> bool:
        """Doubles what is held of the record, so that decoding it again and again stays linear."""
        held = len(self._text) - self._start
        if held > MAX_RECORD:
            raise _DeadEndError(f"is longer than the limit of {MAX_RECORD:,} characters for one record")
        try:
            more = self._source.read(max(CHUNK, min(held, MAX_RECORD - held)))
        except UnicodeError:
            raise _DeadEndError("is not UTF-8 or UTF-16 text") from None
        if more:
            self._text, self._at, self._start = self._text[self._start :] + more, self._at - self._start, 0
        return bool(more)
