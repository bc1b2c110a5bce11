"""The relation table: what each predicate means, how it is said and what a new value does to the old."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from memory_core.language.text import text_cache
from memory_core.language.words import data, singular

FAVOURITE = "favorite_"
_GREAT = "great_"


@dataclass(frozen=True)
class Relation:
    """A row of `data/relations.yaml`, which explains the columns."""

    name: str
    phrase: str = ""
    kind: str = "thing"
    one: bool = False
    priority: bool = False
    priority_if_denied: bool = False
    rank: int = 8
    opposites: tuple[str, ...] = ()
    nouns: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    # Roles alone have the rest.
    group: str = ""
    broader: tuple[str, ...] = ()
    inverse: str = ""
    gender: str = ""
    kin: str = ""
    vague: bool = False  # without a name, two mentions are not taken for one person
    words: tuple[str, ...] = ()
    plural: str = ""

    def is_a(self, role: str) -> bool:
        return role == self.name or role in self.broader

    @property
    def generation(self) -> int | None:
        steps = self.kin.partition(" ")[0]
        return steps.count("P") - steps.count("C") if steps else None


def _columns(row: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in row.items() if key != "is"}


@cache
def table() -> dict[str, Relation]:
    rows = {name: Relation(name, **_columns(row)) for name, row in data("relations")["relations"].items()}
    for group, roles in data("relations")["roles"].items():
        rank = {"family": 3, "pet": 5, "social": 7}[group]
        for name, row in roles.items():
            base = Relation(name, group=group, rank=rank, priority=group == "family")
            if broader := rows.get(row.get("is", "")):
                base = replace(broader, name=name, broader=(broader.name, *broader.broader), words=(), plural="")
            rows[name] = replace(base, **_columns(row))
    return rows


def relation(name: str) -> Relation:
    """The table's row, or what can be told about a predicate that it does not list."""
    if listed := table().get(name):
        return listed
    if name.startswith(FAVOURITE):
        return Relation(name, one=True, phrase=f"has the {name.replace('_', ' ')}")
    base = table().get(name.replace(_GREAT, ""))
    if base and base.generation:
        more = name.count(_GREAT)
        readings = ["P" * more + steps if base.generation > 0 else steps + "C" * more for steps in base.kin.split()]
        return replace(base, name=name, kin=" ".join(readings), broader=(), inverse="", one=False)
    return Relation(name)


@cache
def narrower(role: str) -> tuple[str, ...]:
    """A role and all that are a kind of it: child, daughter, son."""
    return tuple(name for name, row in table().items() if row.is_a(role)) or (role,)


def compatible(role: str, other: str) -> bool:
    return relation(role).is_a(other) or relation(other).is_a(role)


@cache
def asking_words() -> dict[str, tuple[str, ...]]:
    """The relations that a word of a request may be asking about, the likeliest first."""
    found: dict[str, tuple[str, ...]] = {}
    for row in table().values():
        for word in dict.fromkeys(singular(word) for word in (*row.nouns, *row.asks)):
            found[word] = (*found.get(word, ()), row.name)
    return found


@cache
def role_words() -> dict[str, tuple[str, bool]]:
    """Each word for a role, with underscores for spaces: the role, and whether the word is plural."""
    found: dict[str, tuple[str, bool]] = {}
    for row in table().values():
        for word in (row.name, *row.words) if row.group else ():
            joined = word.replace(" ", "_")
            found[re.sub(r"(?<=[^aeiou])y$", "ie", joined) + "s"] = (row.name, True)
            found[joined] = (row.name, False)
        if row.plural:
            found[row.plural] = (row.name, True)
    return found


@text_cache(4096)
def role_of(word: str) -> tuple[str, bool] | None:
    word = word.lower()
    greats = word.count(_GREAT)
    found = role_words().get(word.replace(_GREAT, ""))
    return found and (_GREAT * greats + found[0], found[1])


@cache
def _long_roles() -> re.Pattern[str]:
    long = sorted((word for word in role_words() if "_" in word), key=len, reverse=True)
    greats = r"(?:great[- ]){1,8}(?:grand[a-z]{2,9}|aunts?|uncles?|nieces?|nephews?)"
    starts = "|".join(sorted({"great", *(word.partition("_")[0] for word in long)}))  # to fail fast
    roles = "|".join(word.replace("_", "[- ]") for word in long)
    return re.compile(rf"\b(?=(?:{starts})[- ])(?:{greats}|{roles})\b", re.IGNORECASE)


def join_roles(text: str) -> str:
    """Makes one word of "father-in-law" and "best friend"."""
    return _long_roles().sub(lambda match: re.sub("[- ]", "_", match[0].lower()), text)


def role_written(said: str) -> tuple[str, bool] | None:
    """`role_of`, for words as people write them: "little sis", "mother-in-law", "two boys"."""
    last = join_roles(said).split()[-1:]
    return role_of(last[0]) if last else None


def role_spans(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Where a stretch of text has a word for a role."""
    for word in re.finditer(r"\w+", join_roles(text[start:stop])):
        if role_of(word[0]):
            yield start + word.start(), start + word.end()


def spoken(role: str) -> str:
    """The way to write a role: "father-in-law", "best friend"."""
    hyphenated = role.endswith("in_law") or role.startswith(("great_", "ex_", "co_"))
    return role.replace("_", "-" if hyphenated else " ")


def phrase(predicate: str, value: str, negated: bool = False) -> str:
    """A fact without its subject: "lives in Namur", "does not drink coffee", "sister is X"."""
    row = relation(predicate)
    if row.group:
        return f"{spoken(predicate)} is {'not ' * negated}{value}"
    template = row.phrase or predicate.replace("_", " ")
    said = (template.replace("{}", value) if "{}" in template else f"{template} {value}").strip()
    if not negated:
        return said
    verb, _, rest = said.partition(" ")
    if verb in ("is", "was"):
        return f"{verb} not {rest}"
    if verb.endswith("s"):
        return f"does not {'have' if verb == 'has' else singular(verb)} {rest}".strip()
    return f"never {said}"
