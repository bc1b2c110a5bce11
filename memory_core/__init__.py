"""Long-term memory for LLM apps, as a library. Start with `Memory`."""

from memory_core.aio import AsyncMemory
from memory_core.config import MemoryConfig
from memory_core.engine import Engine
from memory_core.errors import InvalidInputError, MemoryCoreError, NotFoundError, StoreError
from memory_core.language.embedding import Embedder
from memory_core.memory import Memory
from memory_core.model import Context, Hit, Hits, MaintenanceReport, MemoryRecord, Message, Owner, Stats

__all__ = [
    "AsyncMemory",
    "Context",
    "Embedder",
    "Engine",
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
    "Stats",
    "StoreError",
]
