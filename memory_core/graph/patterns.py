"""Pieces that the regular expressions share."""

import re

from memory_core.graph.words import words

OPENING = r"(?:^|[.!?,:;] )(?:(?:please|now|ok|okay|so|just|and|then|can you|could you|let'?s|let us),? ){0,3}"


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE | re.MULTILINE)


def one_of(*lists: str) -> str:
    """A pattern for any word of these lists in `data/words.yaml`."""
    listed = sorted({word for name in lists for word in words(name)}, reverse=True)
    return f"(?:{'|'.join(map(re.escape, listed))})"
