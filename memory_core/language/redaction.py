"""Takes secrets out of text before it is written anywhere."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice, pairwise
from string import ascii_letters, ascii_uppercase, digits
from typing import Any, NamedTuple

import regex

from memory_core.language.secrets import (
    DIGITS,
    LONG_TEXT,
    LONG_WORD,
    MANY_DIGITS,
    MARK,
    Shape,
    labels,
    looks,
    looks_generated,
    numbers,
)
from memory_core.language.secrets.labels import ANSWER
from memory_core.language.text import storable

REDACTION_VERSION = 1  # raise it with each new kind of secret, so that turns which are still queued lose theirs too
LABEL_LENGTH = 80  # of a field's name, whose end is read again with each value in its list
MAX_FOLLOWED = 16  # secrets that are also looked for where they stand with no label
FOLLOWED_LENGTHS = range(4, 201)

_YEAR = regex.compile(r"(?:19|20)\d\d")
_MY_PASSWORD = regex.compile(r"(?i)\bmy (?:\w+ ){0,2}password(?: is|['’]s) \W?")

SHAPES = (*looks.SURE, *labels.SHAPES, *numbers.SHAPES, *looks.LIKELY)

_CUES = {cue for shape in SHAPES for cue in shape.cues} - {LONG_WORD, DIGITS, MANY_DIGITS}
_AS_RUN = bytes.maketrans(_run := f"{ascii_letters}{digits}_+/~-".encode(), b"w" * len(_run))
_AS_DIGIT = bytes.maketrans(digits.encode(), b"0" * len(digits))
_BETWEEN_DIGITS = f" .-\u00a0{ascii_uppercase}".encode()
_LONG_RUN = re.compile(b"w" * 16 + b"w*")
_JOINED_WORDS = re.compile(rb"(?:[A-Z]?[a-z]{2,15}+(?![a-z])|[_/-])++")


class Redacted(NamedTuple):
    """`secrets` are those of the values taken out that could be nothing else wherever they come again."""

    text: str
    secrets: tuple[str, ...] = ()


def redact(text: str) -> str:
    """The text as it may be stored: verbatim but for its secrets."""
    return take_secrets(text).text


def redact_together(texts: Iterable[str]) -> list[str]:
    """Also takes a secret out of the other texts, which may repeat it with no label."""
    each = list(map(take_secrets, texts))
    return [without(own.text, (secret for other in each for secret in other.secrets)) for own in each]


def take_secrets(text: str, *, was_asked_for: bool = False) -> Redacted:
    text, found = (said := storable(text)), list[str]()
    for shape in (*shapes_for(text), *([ANSWER] if was_asked_for else ())):
        text = _without_shape(text, shape, found)
    secrets = tuple(secret for secret in islice(dict.fromkeys(found), MAX_FOLLOWED) if _is_unmistakable(secret, said))
    return Redacted(without(text, secrets), secrets)


def without(text: str, secrets: Iterable[str]) -> str:
    """Takes out values that are known to be secret, wherever they stand as words."""
    for secret in islice(secrets, MAX_FOLLOWED):
        if secret in text and secret not in MARK:
            pieces = text.split(secret)  # a pattern made of the secret would stay in the cache of patterns
            text = pieces[0] + "".join(
                (secret if before[-1:].isalnum() or after[:1].isalnum() else MARK) + after
                for before, after in pairwise(pieces)
            )
    return text


def redact_values(value: Any, label: str = "") -> Any:
    """Redacts a JSON value. A field's name is its label, so `{"password": "x"}` loses its x."""
    if isinstance(value, Mapping):
        return {redact(name): redact_values(item, _label(label, name, value)) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_values(item, label) for item in value]
    if not isinstance(value, str | int) or isinstance(value, bool):
        return value
    if _is_labelled_secret(label, value):
        return MARK
    return redact(value) if isinstance(value, str) else value


def _label(outer: str, name: str, fields: Mapping[str, Any]) -> str:
    """The whole path counts, as in `{"password": {"old": "x"}}`; and so does the name in a pair of name and value."""
    paired = fields.get("name", fields.get("key")) if name == "value" else None
    return f"{outer}_{paired if isinstance(paired, str) else name}"[-LABEL_LENGTH:]


def _is_labelled_secret(label: str, value: str | int) -> bool:
    return bool(label) and redact(f'{label}="{value}"').endswith(f'="{MARK}"')


def _without_shape(text: str, shape: Shape, found: list[str]) -> str:
    kept: list[str] = []
    kept_to = 0
    for start, stop in shape.find(text):
        kept += (text[kept_to:start], MARK)
        found.append(text[start:stop])
        kept_to = stop
    return "".join([*kept, text[kept_to:]])


def _is_unmistakable(secret: str, said: str) -> bool:
    """A plain word may be a name in code, or no secret at all, and is needed elsewhere; unless it is "my password"."""
    if len(secret) not in FOLLOWED_LENGTHS or _YEAR.fullmatch(secret):
        return False
    if secret.isdigit() or looks_generated(secret) or " " in secret:
        return True
    return any(said.startswith(secret, label.end()) for label in _MY_PASSWORD.finditer(said[:LONG_TEXT]))


def shapes_for(text: str) -> list[Shape]:
    """Those that this text could hold. Every message meets this, and most hold none."""
    raw = text.encode()
    found = set(filter(text.lower().__contains__, _CUES))
    if not all(_JOINED_WORDS.fullmatch(raw, *run.span()) for run in _LONG_RUN.finditer(raw.translate(_AS_RUN))):
        found.add(LONG_WORD)
    numbers = raw.translate(_AS_DIGIT, delete=_BETWEEN_DIGITS)
    found.update(cue for cue, run in ((DIGITS, b"0" * 3), (MANY_DIGITS, b"0" * 9)) if run in numbers)
    return [shape for shape in SHAPES if not found.isdisjoint(shape.cues)]
