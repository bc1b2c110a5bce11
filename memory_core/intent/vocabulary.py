"""The word lists of `vocabulary.yaml`, as pieces of regular expressions."""

import re
from functools import cache
from pathlib import Path

import yaml


def pattern(expression: str) -> re.Pattern[str]:
    """Compile case-blind, with each `<list>` standing for any entry of that list as whole words."""
    return re.compile(re.sub(r"(?<!\?P)<([a-z_]+)>", lambda name: _lists()[name[1]], expression), re.IGNORECASE)


@cache
def _lists() -> dict[str, str]:
    lists: dict[str, str] = yaml.safe_load(Path(__file__).with_name("vocabulary.yaml").read_text(encoding="utf-8"))
    return {name: rf"(?:\b(?:{entries.replace(', ', '|')})(?![\w']))" for name, entries in lists.items()}
