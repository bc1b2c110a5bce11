"""The commands that take a memory out, and bring a history in."""

import os
import sys
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.output import counted, fail, one_line, progress, say, say_json, waiting
from gateway.cli.session import AsJson, MemoryAddress, Session, session
from gateway.errors import GatewayError

if TYPE_CHECKING:
    from memory_core.importing import History, ImportReport

ERRORS_SHOWN = 20
STANDARD_STREAM = Path("-")
LEFT_OUT = {
    "known": "Known already",
    "deleted": "Left out because they were deleted here",
    "excluded": "Left out by the policy",
    "skipped": "Left out as system, tool, hidden or empty",
}


class Dates(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def export(
    target: MemoryAddress,
    file: Annotated[Path, typer.Argument(help="A new file; - is standard output.", allow_dash=True)] = STANDARD_STREAM,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write everything that is stored as JSON, the users within included, which `import` takes back."""
    if file == STANDARD_STREAM:
        with session(target) as gateway:
            gateway.wait(gateway.memory.download, "/export", sys.stdout.buffer.write)
        sys.stdout.buffer.write(b"\n")
        return
    try:
        if file.exists() and not (force and file.is_file()):
            fail(f"{file} exists; name another file" + ", or give --force" * file.is_file())
        _download(target, file)
    except OSError as error:
        fail(f"cannot write {file}: {error.strerror}")
    if as_json:
        say_json({"file": str(file), "bytes": file.stat().st_size})
    else:
        say(f"Wrote {file} ({counted(file.stat().st_size, 'byte')}), readable by you alone.")


def import_(
    target: MemoryAddress,
    file: Annotated[Path, typer.Argument(help="A file, a zip or its folder; - is standard input.", allow_dash=True)],
    dates: Annotated[Dates | None, typer.Option(help="How to read a date such as 03/04/2024.")] = None,
    from_user: Annotated[str | None, typer.Option(help="Whose history, where the file holds several.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Read the file and report; store nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Bring in a ChatGPT, Claude, Open WebUI, mem0 or mnemogate export, or JSON Lines of messages."""
    from memory_core import MemoryCoreError
    from memory_core.importing import History

    with History(dates.value if dates else None, from_user) as history:
        try:
            with progress("Reading") as advance:
                history.read(sys.stdin.buffer if file == STANDARD_STREAM else file, advance)
        except MemoryCoreError as error:
            fail(f"{file}: {error}")
        if not dry_run:
            with session(target, writes=True) as gateway:
                _send(gateway, history)
        found = len(history)
    if as_json:
        say_json(history.report.model_dump() | {"found": found})
    else:
        _tell(history.report, found if dry_run else None)


def _download(target: MemoryAddress, file: Path) -> None:
    """The file is private from its first byte, and takes its name only when it is whole."""
    handle, draft = tempfile.mkstemp(dir=file.parent, prefix=".mnemogate-")
    try:
        with os.fdopen(handle, "wb") as output, session(target) as gateway, waiting("Exporting"):
            gateway.wait(gateway.memory.download, "/export", output.write)
            output.flush()
            os.fsync(handle)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def _send(gateway: Session, history: "History") -> None:
    done = 0
    try:
        with progress("Learning") as advance:
            for batch in history.batches():
                [(kind, items)] = batch.items()
                _send_items(gateway, history.report, kind, items)
                advance(done := done + len(items), len(history))
    except (GatewayError, KeyboardInterrupt):
        if done:
            say(f"Stopped after {counted(done, 'record')}. The same command goes on from there.", aside=True)
        raise


def _send_items(gateway: Session, report: "ImportReport", kind: str, items: list[dict[str, object]]) -> None:
    try:
        report.count_in(report.model_validate(gateway.call("POST", "/import/batch", {kind: items})))
    except GatewayError as error:
        if error.code != "body_too_large":
            raise
        if len(items) == 1:
            report.fault(f"the record of {items[0].get('created_at', items[0].get('at'))}", str(error))
        else:
            for half in (items[: len(items) // 2], items[len(items) // 2 :]):
                _send_items(gateway, report, kind, half)


def _tell(report: "ImportReport", only_found: int | None) -> None:
    kind = f" ({report.format})" if report.format else ""
    if only_found is None:
        say(f"Imported {counted(report.imported, 'memory')}{kind}.")
    else:
        say(f"Found {counted(only_found, 'record')}{kind}. Nothing was stored.")
    if report.restored:
        say(f"Restored with them: {counted(sum(report.restored.values()), 'record')} of their use and of your changes.")
    for name, words in LEFT_OUT.items():
        if count := getattr(report, name):
            say(f"{words}: {count:,}.")
    if report.temporary:
        say(f"Left out as temporary: {counted(report.temporary, 'chat')}.")
    for warning in report.warnings:
        say(f"Note that {warning}.", aside=True)
    if report.unreadable:
        say(f"{counted(report.unreadable, 'record')} could not be read:", aside=True)
        for error in report.errors[:ERRORS_SHOWN]:
            say(f"  {one_line(error.position)}: {one_line(error.reason)}", aside=True)
        if report.unreadable > ERRORS_SHOWN:
            say("  and more, which --json lists", aside=True)
