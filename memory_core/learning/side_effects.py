"""Says what a transaction has done to memories that nobody named. It reads that back, so it cannot be mistaken."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace

from memory_core.index import UserIndex
from memory_core.learning.substance import sentences_of
from memory_core.model import Change, MemoryRecord, SideEffect
from memory_core.store import Ledger


def side_effects(ledger: Ledger, index: UserIndex, named: Container[str], agent_id: str | None) -> list[SideEffect]:
    """In the order said. An agent learns that another's memory is touched, and not what it says."""
    written = {memory.id: memory for memory in ledger.memories.changed_since(ledger.committed)}
    removed = set(ledger.memories.removed_since(ledger.committed))
    excerpts = {memory.sources[0]: memory.content for memory in written.values() if memory.is_excerpt}
    touched, found = (written.keys() | removed) & index.memories.keys(), []

    def effect(old: MemoryRecord, change: Change, rest: str = "") -> SideEffect:
        is_open = old.is_open_to(agent_id)
        gone = tuple(_missing(old.content, rest)) if is_open else ()
        return SideEffect(old.id, old.role, old.conversation_id if is_open else None, change, gone)

    for key in sorted((key for key in touched if key not in named), key=index.order_of):
        old = index.memories[key]
        if old.is_excerpt:
            if (whole := old.sources[0]) not in touched:  # it was partly hidden already, and now more of it is
                shown, rest = replace(index.memories[whole], content=old.content), excerpts.get(whole, "")
                found.append(effect(shown, "partly hidden" if rest else "hidden", rest))
        elif key in removed:
            found.append(effect(old, "deleted"))
        elif written[key].content != old.content:
            found.append(effect(old, "shortened", written[key].content))
        elif written[key].state == "suppressed" != old.state:
            found.append(effect(old, "partly hidden" if key in excerpts else "hidden", excerpts.get(key, "")))
    return found


def _missing(text: str, rest: str) -> Iterator[str]:
    left = Counter(sentence.text.strip() for sentence in sentences_of(rest))
    for sentence in filter(None, (sentence.text.strip() for sentence in sentences_of(text))):
        left[sentence] -= 1
        if left[sentence] < 0:
            yield sentence
