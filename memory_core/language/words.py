"""Words: the lists of them, the keys by which names are compared, and the terms by which a text is found."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import regex
import yaml
from Stemmer import Stemmer

from memory_core.language.text import text_cache

_WORD = re.compile(r"\w+[+#]*")
ARTICLES = frozenset({"a", "an", "the"})

SPELLINGS = {"favourite": "favorite", "fav": "favorite", "fave": "favorite", "colour": "color", "film": "movie"}

MAX_TERM_LENGTH = 80
MAX_RECENT_LENGTH = 1300


_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_TOKEN = regex.compile(rf"{_UNSPACED}++|{_LETTERS}++(?:[-_./:@]{_LETTERS}++)*+", regex.V1)
_ASCII_TOKEN = re.compile(r"[a-z0-9]++(?:[-_./:@][a-z0-9]++)*+")  # the same, several times quicker
_UNSPACED_RUN = regex.compile(_UNSPACED)
_JOINER = regex.compile(r"[-_./:@]")
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_HAN = regex.compile(r"\p{Han}")


@cache
def data(name: str) -> Any:
    return yaml.safe_load(files("memory_core.language").joinpath("data", f"{name}.yaml").read_text(encoding="utf-8"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in data("words")[name].split())


STOP_WORDS = word_list("stop_words")
_BASE_FORMS = {form: row.split(":")[0] for row in word_list("irregular_forms") for form in row.split(":")[1].split(",")}


def number(word: str) -> int | None:
    """In digits, or spelled out up to "ninety-nine"."""
    return int(word) if word.isdecimal() and len(word) < 5 else spelled_numbers().get(word.lower())


@cache
def spelled_numbers() -> dict[str, int]:
    small = data("words")["numbers"].split()
    found = {word: value for value, word in enumerate(small)}
    for tens, name in enumerate(data("words")["tens"].split(), 2):
        found[name] = 10 * tens
        found |= {f"{name}{gap}{small[unit]}": 10 * tens + unit for gap in " -" for unit in range(1, 10)}
    return found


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


def terms(text: str) -> list[str]:
    """Stemmed words less stop words; codes both whole and by part; pairs of characters where a script has no spaces."""
    return list(_recent_terms(text) if len(text) <= MAX_RECENT_LENGTH else _terms(text))


def word_terms(text: str) -> list[str]:
    """One term for each word but a stop word, in order. Where a script has no spaces, for each pair of characters."""
    found: list[str] = []
    for token in words(text):
        own = _short_token_terms(token) if len(token) <= MAX_TERM_LENGTH else ()
        found += own[: max(len(token) - 1, 1)] if _UNSPACED_RUN.match(token) else own[-1:]
    return found


def is_common(term: str) -> bool:
    """Whether it is among the words that English uses most."""
    return term in _common_terms()


@cache
def _common_terms() -> frozenset[str]:
    listed = files("memory_core.language").joinpath("common_words.txt").read_text(encoding="utf-8")
    return frozenset(_terms(listed.partition("\n")[2]))


def words(text: str) -> list[str]:
    """The text's words, without case or accents."""
    if text.isascii():
        return _ASCII_TOKEN.findall(text.lower())
    text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return _TOKEN.findall(text.casefold())


def _terms(text: str) -> list[str]:
    found: list[str] = []
    for token in words(text):
        found += _short_token_terms(token) if len(token) <= MAX_TERM_LENGTH else _token_terms(token)
    return found


def _token_terms(token: str) -> tuple[str, ...]:
    if _UNSPACED_RUN.match(token):
        return (*map("".join, pairwise(token)), *_HAN.findall(token)) or (token,)
    parts = [part for part in _JOINER.split(token) if part not in STOP_WORDS and len(part) <= MAX_TERM_LENGTH]
    stemmer = Stemmer("russian" if "а" <= token[0] <= "ё" else "english", 0)  # cheap, and unsafe to share
    stems = tuple(stemmer.stemWord(_BASE_FORMS.get(part, part)) for part in parts)
    is_code = _JOINER.search(token) and len(token) <= MAX_TERM_LENGTH
    return (*stems, token) if is_code else stems


_short_token_terms = text_cache(50_000)(_token_terms)
_recent_terms = text_cache(256)(_terms)  # a turn is read when it is asked, labelled and indexed
