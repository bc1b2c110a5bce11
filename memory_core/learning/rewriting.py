"""Changes a message's words in place, and stores the part of a hidden one that may still be recalled."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from memory_core.engine import Engine
from memory_core.language.terms import words
from memory_core.language.text import passage_spans
from memory_core.language.traits import traits
from memory_core.learning.drafts import labelled
from memory_core.learning.echoes import Echo
from memory_core.learning.labels import estimate
from memory_core.learning.reembedding import reembed
from memory_core.model import MemoryRecord, Owner, Passage
from memory_core.store import Ledger


def labels_after(memory: MemoryRecord, content: str) -> dict[str, Any]:
    """The category and tags for new words, where they had been worked out from the old ones."""
    before, after = estimate(memory.content, memory.role), estimate(content, memory.role)
    return {
        name: getattr(after, name) for name in ("category", "tags") if getattr(memory, name) == getattr(before, name)
    }


def cut(engine: Engine, owner: Owner, ledger: Ledger, echoes: Iterable[Echo]) -> set[str]:
    """Leaves of each echo its rest. Returns the ids of those that have none, for the caller to remove."""
    emptied, shortened = set(), []
    for memory, rest, _ in echoes:
        if words(rest):
            ledger.memories.update([memory.id], content=rest, **labels_after(memory, rest))
            ledger.note_rewriting(memory.id, engine.clock())
            shortened.append(replace(memory, content=rest))
        else:
            emptied.add(memory.id)
    _index_anew(engine, owner, ledger, shortened)
    return emptied


def add_excerpts(engine: Engine, owner: Owner, ledger: Ledger, rests: Iterable[tuple[MemoryRecord, str]]) -> None:
    """An excerpt is a summary of one message, so whatever deletes, edits or hides that message removes it."""
    excerpts = [
        labelled(
            MemoryRecord(
                content=rest,
                role="summary",
                kind="excerpt",
                source=whole.role,
                created_at=whole.created_at,
                stored_at=engine.clock(),
                timezone=whole.timezone,
                speaker=whole.speaker,
                agent_id=whole.agent_id,
                visibility=whole.visibility,
                sources=(whole.id,),
            )
        )
        for whole, rest in rests
        if not traits(rest).is_pleasantry
    ]
    ledger.memories.add(excerpts)
    _index_anew(engine, owner, ledger, excerpts)


def _index_anew(engine: Engine, owner: Owner, ledger: Ledger, memories: Sequence[MemoryRecord]) -> None:
    """Their vectors come after the transaction, so that it holds up no other writer."""

    def embed() -> None:
        reembed(engine, owner, [memory.id for memory in memories])

    if memories:
        ledger.passages.replace([Passage(each.id, *span) for each in memories for span in passage_spans(each.content)])
        ledger.once_committed.append(embed)
