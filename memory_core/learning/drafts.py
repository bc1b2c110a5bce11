"""What every new memory is given before it is stored, be it a turn, a note or a summary."""

from dataclasses import replace

from memory_core.learning.labels import estimate
from memory_core.model import MemoryRecord


def labelled(draft: MemoryRecord, context: str = "") -> MemoryRecord:
    """With the category, tags and importance that its words suggest. Nothing of that importance has decayed yet."""
    category, tags, importance = estimate(draft.content, draft.role, context)
    return replace(draft, category=category, tags=tags, importance=importance, full_importance=importance)
