"""Long-term memory for LLM apps, as a library. Start with `Memory`."""

from importlib import import_module
from typing import TYPE_CHECKING

from memory_core.arguments import Policy
from memory_core.config import MemoryConfig, Quota
from memory_core.errors import (
    InvalidInputError,
    MemoryCoreError,
    NotFoundError,
    PausedError,
    PolicyError,
    StorageFullError,
    StoreError,
)
from memory_core.language.embedding import Embedder
from memory_core.model import MemoryRecord, Message, Owner
from memory_core.results import Changed, Context, Deletion, Erasure, Hit, Hits, MaintenanceReport, SideEffect, Stats

if TYPE_CHECKING:
    from memory_core.aio import AsyncMemory
    from memory_core.engine import Engine
    from memory_core.memory import Memory

__all__ = [
    "AsyncMemory",
    "Changed",
    "Context",
    "Deletion",
    "Embedder",
    "Engine",
    "Erasure",
    "Hit",
    "Hits",
    "InvalidInputError",
    "MaintenanceReport",
    "Memory",
    "MemoryConfig",
    "MemoryCoreError",
    "MemoryRecord",
    "Message",
    "NotFoundError",
    "Owner",
    "PausedError",
    "Policy",
    "PolicyError",
    "Quota",
    "SideEffect",
    "Stats",
    "StorageFullError",
    "StoreError",
]

# These bring in the store and the indexes, which the parser's process and a mere client can do without.
_IMPORTED_LATE = {"AsyncMemory": "aio", "Engine": "engine", "Memory": "memory"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> type:
        if name not in _IMPORTED_LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_IMPORTED_LATE[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
