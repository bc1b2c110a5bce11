"""Deletion, which only a person asks for, and which leaves nothing behind."""

from collections.abc import Callable, Sequence

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.learning.echoes import echoes_of, summaries_citing
from memory_core.learning.observe import erasure_key
from memory_core.learning.understanding import unlearn
from memory_core.model import MemoryRecord, Owner
from memory_core.store import Ledger


def delete(engine: Engine, owner: Owner, choose: Callable[[Ledger, UserIndex], Sequence[MemoryRecord]]) -> int:
    """Deletes the chosen memories, their echoes and their summaries. Returns how many went in all."""
    with engine.editing(owner) as (ledger, index):
        chosen = choose(ledger, index)
        going = {memory.id for memory in chosen} | echoes_of(index, chosen)
        going |= summaries_citing(index, going)
        # A turn that was merged into one of these is a record in its own right.
        standing_in = {key for gone in going for key in index.merged_into.get(gone, ())} - going
        ledger.memories.update(standing_in, state="active", replaced_by=None)
        ledger.recalls.forget_questions(ledger.memories.fingerprints_of(going))
        unlearn(ledger, index, going)
        ledger.memories.remove(going)
        if going:
            ledger.note(deleted_at=engine.clock())
    if going:
        engine.store.scrub()
    return len(going)


def erase_conversation(engine: Engine, owner: Owner, conversation_id: str, agent_id: str | None) -> int:
    """An agent erases its own part of a conversation; with no agent, all of it goes."""

    def choose(ledger: Ledger, _: UserIndex) -> list[MemoryRecord]:
        ledger.mark_erased(erasure_key(owner, conversation_id, agent_id), engine.clock())
        turns = ledger.memories.in_conversation(conversation_id)
        return [turn for turn in turns if agent_id in (None, turn.agent_id)]

    return delete(engine, owner, choose)


def erase_user(engine: Engine, owner: Owner) -> None:
    engine.indexes.discard(engine.store.erase(owner, engine.clock()))
