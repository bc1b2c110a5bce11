"""Opens what a person hands over, be it a file, a zip or a folder, and takes its JSON apart into records.

Streaming parsers give up at the first fault, half an emoji included. So this finds where records begin, holds one at a
time, and leaves each to the standard decoder.
"""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any, TextIO, TypeAlias, cast

from memory_core.errors import InvalidInputError

Source: TypeAlias = Path | IO[bytes]
Progress: TypeAlias = Callable[[int, int], object]  # bytes read, and in all

MAX_EXPANSION = 100  # real exports shrink to a tenth or so
ALWAYS_UNPACKED = 16 * 2**20
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Python unpacks the others without a bound on each step

# An export's archive holds much else. The first of these that matches anything says which files are the history.
_HISTORIES = [re.compile(name) for name in (r"conversations(-\d+)?\.json", r"memories\.json", r".*\.(jsonl?|ndjson)")]
_OTHER_KINDS = {
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"SQLite format": "a database, not an export",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"<": "HTML or XML; of a ChatGPT export, give the zip or its conversations.json",
}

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
    beside: Mapping[str, Any] | None = None  # what came before the list that it was in


def records_of(source: Source, progress: Progress, max_unpacked: int | None = None) -> Iterator[Record]:
    try:
        if not isinstance(source, Path):
            yield from _of_file(source, progress, max_unpacked)
        elif source.is_dir():
            yield from _of_folder(source, progress)
        else:
            with source.open("rb") as file:
                yield from _of_file(file, progress, max_unpacked)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError):
        raise InvalidInputError("the zip is damaged or incomplete; download it again") from None
    except OSError as error:
        raise InvalidInputError(f"the file cannot be read: {error.strerror}") from None


def _of_file(file: IO[bytes], progress: Progress, max_unpacked: int | None) -> Iterator[Record]:
    size = 0
    if file.seekable():
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
    buffered = _buffered(file)
    if not buffered.peek(2).startswith(b"PK"):
        yield from _scanned(buffered, "", lambda done: progress(done, size))
    elif not file.seekable():
        raise InvalidInputError("a zip cannot be read from a pipe; name its file")
    else:
        with zipfile.ZipFile(buffered) as archive:
            yield from _of_zip(archive, progress, max(ALWAYS_UNPACKED, max_unpacked or MAX_EXPANSION * size))


def _of_zip(archive: zipfile.ZipFile, progress: Progress, limit: int) -> Iterator[Record]:
    members = [archive.getinfo(name) for name in _histories_among(archive.namelist(), "zip")]
    # No member yields more than the size that it declares.
    if (total := sum(member.file_size for member in members)) > limit:
        raise InvalidInputError(
            f"the zip unpacks to {total / 2**20:,.0f} MB, past its limit of {limit / 2**20:,.0f} MB; "
            "unpack it yourself and give the folder to `mnemogate import`"
        )
    if any(each.flag_bits & 1 or each.compress_type not in _SAFE_METHODS for each in members):
        raise InvalidInputError("the zip is encrypted, or compressed in an unusual way; unpack it first")
    yield from _in_turn([(each.filename, each.file_size) for each in members], archive.open, progress)


def _of_folder(folder: Path, progress: Progress) -> Iterator[Record]:
    names = _histories_among([path.name for path in folder.iterdir() if path.is_file()], "folder")
    sized = [(name, (folder / name).stat().st_size) for name in names]
    return _in_turn(sized, lambda name: (folder / name).open("rb"), progress)


def _in_turn(
    files: Sequence[tuple[str, int]], opened: Callable[[str], IO[bytes]], progress: Progress
) -> Iterator[Record]:
    total, before = sum(size for _, size in files), 0

    def advance(done: int) -> None:
        progress(before + done, total)

    for name, size in files:
        with opened(name) as file:
            yield from _scanned(_buffered(file), f"{name[-80:]}, ", advance)
        before += size


def _histories_among(names: Sequence[str], container: str) -> list[str]:
    plain = {name: PurePosixPath(name.replace("\\", "/")).name.lower() for name in names}
    for pattern in _HISTORIES:
        if found := [name for name, last in plain.items() if pattern.fullmatch(last) and not last.startswith(".")]:
            return sorted(found)
    hint = "; unpack it, and import the zip within" if any(last.endswith(".zip") for last in plain.values()) else ""
    raise InvalidInputError(f"the {container} holds no conversations.json, nor any other JSON file{hint}")


def _buffered(file: IO[bytes]) -> io.BufferedReader:
    """So that its first bytes can be looked at, though it be a pipe."""
    return io.BufferedReader(cast(io.RawIOBase, file))


def _scanned(file: io.BufferedReader, prefix: str, advance: Callable[[int], object]) -> Iterator[Record]:
    head = file.peek(16)
    if kind := next((kind for mark, kind in _OTHER_KINDS.items() if head.startswith(mark)), None):
        raise InvalidInputError(f"{prefix.removesuffix(', ') or 'the file'} is {kind}")
    # Bytes that are not text are carried along, so that only the record that holds them is lost.
    with io.TextIOWrapper(file, json.detect_encoding(head), "surrogateescape") as text:
        for record in Scanner(text).records():
            advance(file.tell() if file.seekable() else 0)
            yield replace(record, position=prefix + record.position) if prefix else record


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
                yield from self._items(key, fields)
            elif self._peek() == "{" and may_wrap and key in ("agents", "projects"):  # ours has lists for each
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

    def _items(self, section: str, beside: Mapping[str, Any] | None = None) -> Iterator[Record]:
        self._take("[")
        number = 0
        while (first := self._begin()) != "]":
            number += 1
            self._position = f"{section[:40]} record {number} (line {self._line})".lstrip()
            if not first:
                raise _DeadEndError("the file is cut short")
            try:
                yield Record(self._position, self._value(), section, beside=beside)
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
