"""Opens what a person hands over, be it a file, a zip or an unpacked folder, and yields its records."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, TypeAlias, cast

from memory_core.errors import InvalidInputError
from memory_core.importing.scanner import Record, Scanner

Source: TypeAlias = Path | IO[bytes]
Progress: TypeAlias = Callable[[int, int], object]  # bytes read, and in all

MAX_EXPANSION = 100  # real exports shrink to a tenth or so
ALWAYS_UNPACKED = 16 * 2**20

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
    # Python unpacks the other methods without a bound on each step.
    if any(
        each.flag_bits & 1 or each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members
    ):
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
