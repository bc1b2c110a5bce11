"""Small facts about text: what it costs, whether it can be stored, and which caches hold it."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Protocol, TypeVar, cast
from weakref import WeakSet

CHARS_PER_TOKEN = 4

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """NULs and lone surrogates, which JSON can carry and a database cannot, become U+FFFD."""
    return _UNSTORABLE.sub("\ufffd", text)


def cost(text: str) -> int:
    """Length in quarter tokens. ASCII counts one a character; scripts that tokenizers split finely count more."""
    if text.isascii():
        return len(text)
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(text) + (3 * extra_bytes + 1) // 2


def estimated_tokens(text: str) -> int:
    return -(-cost(text) // CHARS_PER_TOKEN)


def one_line(text: str) -> str:
    return " ".join(text.split())


class TextCache(Protocol):
    def cache_clear(self) -> None: ...


Function = TypeVar("Function", bound=Callable[..., object])

_caches: WeakSet[TextCache] = WeakSet()  # all that are keyed by what users wrote, so that a deletion can empty them


def text_cache(size: int) -> Callable[[Function], Function]:
    """`lru_cache`, for a function of users' text."""

    def decorate(function: Function) -> Function:
        _caches.add(cached := lru_cache(size)(function))
        return cast(Function, cached)

    return decorate


def clear_text_caches() -> None:
    for cache in list(_caches):
        cache.cache_clear()
