"""The word lists of `vocabulary.yaml`, as pieces of regular expressions."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import yaml

_INITIAL = re.compile(r"[a-z](?![?*+{])")


def pattern(expression: str) -> re.Pattern[str]:
    """Compile case-blind, with each `<list>` standing for any entry of that list as whole words."""
    return re.compile(re.sub(r"(?<!\?P)<([a-z_]+)>", lambda name: _lists()[name[1]], expression), re.IGNORECASE)


@cache
def _lists() -> dict[str, str]:
    lists: dict[str, str] = yaml.safe_load(Path(__file__).with_name("vocabulary.yaml").read_text(encoding="utf-8"))
    return {name: rf"(?:\b(?:{'|'.join(_by_initial(entries))})(?![\w']))" for name, entries in lists.items()}


def _by_initial(entries: str) -> Iterator[str]:
    """`a(?:n|ll)|b(?:e)` for `an, be, all`: it matches the same, and `re` tries far fewer entries at each word."""
    for has_initial, run in groupby(entries.split(", "), lambda entry: bool(_INITIAL.match(entry))):
        if has_initial:
            for initial, alike in groupby(sorted(run, key=itemgetter(0)), itemgetter(0)):
                yield f"{initial}(?:{'|'.join(entry[1:] for entry in alike)})"
        else:
            yield from run
