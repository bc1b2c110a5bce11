"""The databases as a host sees them: for tables of its own, for backups, and for keeping room on a full disk."""

from memory_core.store import Store
from memory_core.store.accounts import copy_store
from memory_core.store.database import Database, Location
from memory_core.store.reserve import DELETING, Reserve
from memory_core.store.schema import Serial
from memory_core.store.sqlite import is_in_use, is_store
from memory_core.store.table import in_chunks
