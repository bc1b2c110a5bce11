"""The word lists, and the one way in which texts are compared."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from memory_core.language.text_caches import text_cache

_WORD = re.compile(r"\w+[+#]*")
ARTICLES = frozenset({"a", "an", "the"})


@cache
def data(name: str) -> Any:
    return yaml.safe_load(files("memory_core.language").joinpath("data", f"{name}.yaml").read_text(encoding="utf-8"))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in data("words")[name].split())


def number(word: str) -> int | None:
    spelled: list[str] = data("words")["numbers"].split()
    if word.lower() in spelled:
        return spelled.index(word.lower())
    return int(word) if word.isdecimal() and len(word) < 5 else None


def quantity(value: str) -> int | None:
    """The 2 of "two sons"."""
    return number(value.split()[0])


def tokens(text: str) -> list[str]:
    """Words without case or accents."""
    if not text.isascii():
        text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return _WORD.findall(text.casefold())


@text_cache(4096)
def singular(word: str) -> str:
    """A stem that a noun's two numbers share; not always a word."""
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word.removesuffix("s")[:-2] + "y"
    if len(word) > 4 and word.endswith(("oes", "ches", "shes", "sses", "xes")):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


@text_cache(4096)
def name_key(name: str) -> str:
    return " ".join(tokens(name))


@text_cache(4096)
def value_key(value: str) -> str:
    """Equal for "the Olives" and "olive"."""
    return " ".join(singular(word) for word in tokens(value) if word not in ARTICLES) or value.casefold()
