"""All SQL of memories, and the migrations."""

from memory_core.store.ledger import Ledger, Store
