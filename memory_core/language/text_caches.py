"""Every cache in this process that is keyed by what users wrote, so that a deletion can empty them all."""

from collections.abc import Callable
from functools import lru_cache
from typing import Protocol, TypeVar, cast
from weakref import WeakSet


class TextCache(Protocol):
    def cache_clear(self) -> None: ...


Function = TypeVar("Function", bound=Callable[..., object])

_caches: WeakSet[TextCache] = WeakSet()


def text_cache(size: int) -> Callable[[Function], Function]:
    """`lru_cache`, for a function of users' text."""

    def decorate(function: Function) -> Function:
        _caches.add(cached := lru_cache(size)(function))
        return cast(Function, cached)

    return decorate


def clear_text_caches() -> None:
    for cache in list(_caches):
        cache.cache_clear()
