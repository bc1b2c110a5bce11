"""What the commands print. Remembered text is anybody's, so it is shown as text and never obeyed."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

import typer

if TYPE_CHECKING:
    from rich.console import Console

UNBOUNDED = 100_000  # columns, so that a row in a pipe is one line

# Controls, which move the cursor or retitle the window; marks that reorder text; and halves of characters.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: object) -> str:
    return " ".join(inert(str(text)).split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else 'memories' if noun == 'memory' else noun + 's'}"


def say(text: str, *, aside: bool = False, end: str = "\n") -> None:
    """An aside goes to standard error, and so stays out of a pipe."""
    stream = sys.stderr if aside else sys.stdout
    encoding = stream.encoding or "utf-8"
    stream.write(inert(text).encode(encoding, "backslashreplace").decode(encoding) + end)
    stream.flush()


def say_json(value: object) -> None:
    say(json.dumps(value, indent=2))


def fail(message: str) -> NoReturn:
    say(f"mnemogate: {one_line(message)}", aside=True)
    raise typer.Exit(1)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, aside: bool = False) -> None:
    """A column headed `id` is never folded, so that it can be copied."""
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(name, overflow="fold", no_wrap=name in ("id", "date", "score")) for name in headings)
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        grid.add_row(*(Text(one_line(cell)) for cell in row))
    console = _console(aside)
    with console.capture() as captured:
        console.print(grid)
    lines = "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())
    console.file.write(lines.encode(console.encoding, "backslashreplace").decode(console.encoding))


@contextmanager
def waiting(label: str) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    with _console(aside=True).status(label):
        yield


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and nothing elsewhere. It is told how much is done, and of how much."""
    from rich.progress import Progress

    console = _console(aside=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bars:
        bar = bars.add_task(label, total=None)
        yield lambda done, total: bars.update(bar, completed=done, total=total or None)


def _console(aside: bool) -> "Console":
    from rich.console import Console

    console = Console(stderr=aside, highlight=False)
    if not console.is_terminal:
        console.width = UNBOUNDED
    return console
