"""How two names may be one person's. It says in what way they are alike; whether they are one is decided elsewhere."""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

from rapidfuzz.distance import OSA

from memory_core.language.text import text_cache
from memory_core.language.words import tokens

Given = Literal["same", "nickname", "clipped", "initial", "spelling", "typo", "absent"]
Family = Literal["same", "spelling", "initial", "one", "neither"]
"""`one` and `neither` count the names that have a family name."""

_TITLES = frozenset({"dr", "mr", "mrs", "ms", "miss", "prof", "professor", "sir"})
_GENERATIONS = frozenset({"jr", "sr", "junior", "senior", "ii", "iii"})
_SOUNDS = [
    (re.compile(written), heard)
    for written, heard in (
        *(("ph", "f"), ("ch(?=[rl])|ck|c(?![eihy])|q", "k"), ("x", "ks"), ("z", "s"), ("w", "v"), ("th", "t")),
        *(("(?<=[aeiou])h(?![aeiouy])", ""), ("(?<=.)(ie|ey|ee)$|y", "i"), ("oe", "o"), ("ue", "u"), (r"(.)\1", r"\1")),
    )
]
# What turns a name into another person's: a feminine or a foreign form, and not a longer way to say it.
_OTHER_NAME = re.compile(r".|[aeiou]s|[lnt]?[aei]|[ei]?[ln]{1,2}[ae]|et+[ae]|ia|an+[ae]?")


class Likeness(NamedTuple):
    given: Given
    family: Family


class PersonName(NamedTuple):
    given: str
    middle: tuple[str, ...]
    family: str
    generation: str


@cache
def nicknames() -> list[tuple[list[str], list[str]]]:
    """For each given name, its spellings and its short forms."""
    lines = files("memory_core.pipeline").joinpath("data", "nicknames.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.partition(":") for line in lines if not line.startswith("#"))
    return [(full.split(), short.split()) for full, _, short in rows]


@text_cache(32_768)
def parse(name: str) -> PersonName:
    said = list(name.lower()) if re.fullmatch("[A-Z]{2}", name) else tokens(name)
    bare = [word for word in said if word not in _TITLES | _GENERATIONS] or said or [name]
    generation = next((word[0] for word in said[1:] if word in _GENERATIONS), "")
    return PersonName(bare[0], tuple(bare[1:-1]), bare[-1] if len(bare) > 1 else "", generation)


@text_cache(32_768)
def sound(word: str) -> str:
    for written, heard in _SOUNDS:
        word = written.sub(heard, word)
    return word


def likeness(first: str, second: str) -> Likeness | None:
    """None for names that only look alike."""
    one, other = sorted((parse(first), parse(second)), key=lambda name: not name.family)
    if one.generation != other.generation or any(a[0] != b[0] for a, b in zip(one.middle, other.middle, strict=False)):
        return None
    if not other.family and other.given == one.family:
        return Likeness("absent", "same")
    given, family = _given(one.given, other.given), _family(one.family, other.family)
    return Likeness(given, family) if given and family else None


def search_keys(name: str) -> set[str]:
    """Names that are alike share one of these, so that nobody has to be compared with everybody."""
    given, _, family, _ = parse(name)
    keys = {given[:3], sound(given)[:3], *(f"#{row}" for rows in _rows() for row in rows.get(given, ()))}
    if not family:
        return {*keys, f"={sound(given)}"}
    return {*keys, f"={sound(family)}", f"{given[0]}.{family[0]}."}


def _given(first: str, second: str) -> Given | None:
    short, long = sorted((first, second), key=len)
    if short == long:
        return "same"
    if len(short) == 1:
        return "initial" if long.startswith(short) else None
    if _are_spellings(short, long):
        return "spelling"
    full, informal = _rows()
    if any(
        informal.get(a, set()) & (full.get(b, set()) | _fellow_forms(a, b)) for a, b in ((short, long), (long, short))
    ):
        return "nickname"
    if short in full and long in full:
        return None  # two names in their own right
    if _is_clipped(short, long):
        return "clipped"
    return "typo" if _is_typo(short, long) else None


def _fellow_forms(first: str, second: str) -> set[int]:
    """Two short forms of one name are each other's nicknames only if one grows out of the other."""
    return _rows()[1].get(second, set()) if first[:3] == second[:3] else set()


def _family(first: str, second: str) -> Family | None:
    short, long = sorted((first, second), key=len)
    if not short:
        return "one" if long else "neither"
    if short == long:
        return "same"
    if len(short) == 1:
        return "initial" if long.startswith(short) else None
    return "spelling" if sound(short) == sound(long) or _is_typo(short, long) else None


def _are_spellings(first: str, second: str) -> bool:
    full = _rows()[0]
    if first in full and second in full:
        return bool(full[first] & full[second])
    one, other = sound(first), sound(second)
    if one == other:
        return True
    # An unstressed vowel in the middle of a long name; a first or a last one makes another name.
    changed = [place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b]
    is_inner = len(one) == len(other) >= 7 and len(changed) == 1 and 3 <= changed[0] < len(one) - 2
    return is_inner and {one[changed[0]], other[changed[0]]} <= set("aeiou")


def _is_clipped(short: str, long: str) -> bool:
    if long.startswith(short) and _OTHER_NAME.fullmatch(long[len(short) :]) and len(short) > 3:
        return False
    stem = sound(short).removesuffix("i") if len(sound(short)) > 3 else sound(short).ljust(3)
    fits = 3 <= len(short) <= 6 and len(long) - len(short) >= 2 and len(long) >= 5
    return fits and short not in _rows()[0] and (long.startswith(short) or sound(long).startswith(stem))


def _is_typo(short: str, long: str) -> bool:
    """Two letters swapped or one dropped, away from the ends of a long word."""
    is_slip = len(short) < len(long) or sorted(short) == sorted(long)
    return (
        len(long) >= 7 and short[:2] + short[-1] == long[:2] + long[-1] and is_slip and OSA.distance(short, long) == 1
    )


@cache
def _rows() -> tuple[dict[str, set[int]], dict[str, set[int]]]:
    """The rows of the table in which each word is a full name, and those in which it is a short form."""
    found: tuple[dict[str, set[int]], dict[str, set[int]]] = (defaultdict(set), defaultdict(set))
    for number, row in enumerate(nicknames()):
        for by_word, said in zip(found, row, strict=True):
            for word in said:
                by_word[word].add(number)
    return dict(found[0]), dict(found[1])
