"""One user's memories held ready for search. An index is a cache: the store's version number keeps it true."""

from memory_core.index.cache import IndexCache
from memory_core.index.user_index import UserIndex

__all__ = ["IndexCache", "UserIndex"]
