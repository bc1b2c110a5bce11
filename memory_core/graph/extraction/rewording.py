"""Puts idioms into plain words before parsing, by the table in `data/rewordings.yaml`."""

import re
from functools import cache

from memory_core.graph.patterns import one_of
from memory_core.graph.words import data

_WORD = re.compile(r"[a-z]+")
_PIECES = {
    "X": r"(?!(?:i|you|he|she|it|we|they|that|this|these|those|what|which|who|my|your|our|his|her|their|if|not?)\b)"
    r"[\w'-]{1,30}(?: (?!(?:i|you|is|are|not|said|says|thinks?)\b)[\w'-]{1,30}){0,2}",
    "Name": r"(?-i:[A-Z][\w'-]{1,30}(?: [A-Z][\w'-]{1,30}){0,2})",
    "start": r"^(?:(?:oh|well|yes|yeah|lol|haha|honestly|and|but|so|hi|hey|cool|nice|wow) ?,? ){0,2}",
    "end": r"(?= ?[,.!;]|$| (?:and|but|so|lol|haha|btw|though)\b)",
}
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), spelled)
    for pattern, spelled in (
        (r"\bi'?m\b", "I am"),
        (r"\bi'?ve\b", "I have"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\b(it|that)'s\b", r"\1 is"),
    )
]


def reworded(sentence: str) -> str:
    """The sentence as it is, unless it holds an idiom."""
    keys = [word for word in dict.fromkeys(_WORD.findall(sentence.lower())) if word in _table()]
    if not keys:
        return sentence
    in_full = spelled_out(sentence)
    for key in keys:
        for pattern, plain in _table()[key]:
            if pattern.search(in_full):
                return pattern.sub(plain, in_full, count=1)
    return sentence


def spelled_out(sentence: str) -> str:
    for pattern, spelled in _CONTRACTIONS:
        sentence = pattern.sub(spelled, sentence)
    return sentence


def compiled(idiom: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"<(\w+)>", _piece, idiom), re.IGNORECASE)


@cache
def _table() -> dict[str, list[tuple[re.Pattern[str], str]]]:
    table: dict[str, list[tuple[re.Pattern[str], str]]] = {}
    for keys, rows in data("rewordings").items():
        patterns = [(compiled(idiom), plain) for idiom, plain in rows]
        for key in keys.split():
            table.setdefault(key, []).extend(patterns)
    return table


def _piece(name: re.Match[str]) -> str:
    return _PIECES.get(name[1]) or one_of(name[1])
