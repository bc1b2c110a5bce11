"""Finds where else a memory's words have got to, so that deleting or hiding it is complete."""

from collections.abc import Iterable, Sequence

from memory_core.index import UserIndex
from memory_core.language.terms import terms
from memory_core.model import MemoryRecord

ECHO_SHARE = 0.6  # a reply with this much of a memory's wording repeats it
QUOTED_TERMS = 4  # and from this length up, all of its wording is no coincidence anywhere


def echoes_of(index: UserIndex, originals: Sequence[MemoryRecord], kept: str = "") -> set[str]:
    """The assistant's replies that repeat these memories. Words that live on in `kept` make no echo.

    A reply that was written with a memory in view echoes it if it has much of its wording, or any word that the user
    has said nowhere else. Any other reply must hold all of it, and be by an agent that may recall it. Echoes of echoes
    count too.
    """
    going, kept_terms = {memory.id for memory in originals}, set(terms(kept))
    wording = {memory.id: set(terms(memory.content)) for memory in originals}
    holders = {
        term: {holder.id: holder for holder in index.holders_of(term)} for term in set().union(*wording.values())
    }
    private = {
        term
        for term, found in holders.items()
        if term not in kept_terms and all(key in going or not holder.is_first_hand for key, holder in found.items())
    }
    echoes: set[str] = set()
    for original in originals:
        own = wording[original.id]
        if not own - kept_terms:
            continue
        shared: dict[str, set[str]] = {}
        for term in own:
            for key, holder in holders[term].items():
                if holder.role == "assistant" and key not in going and holder.created_at >= original.created_at:
                    shared.setdefault(key, set()).add(term)
        seen_in = {original.id}
        for key in sorted(shared, key=index.order_of):
            reply, common = index.memories[key], shared[key]
            in_view = reply.conversation_id == original.conversation_id or not seen_in.isdisjoint(reply.sources)
            repeats = bool(common & private) or (
                len(common) >= max(2, ECHO_SHARE * len(own)) and bool(common - kept_terms)
            )
            quotes = common == own and len(own) >= QUOTED_TERMS and original.is_recallable_by(reply.agent_id)
            if (in_view and repeats) or quotes:
                seen_in.add(key)
                echoes.add(key)
    return echoes


def repeats_of(index: UserIndex, memory: MemoryRecord) -> list[MemoryRecord]:
    """The memories that recall shows on one line with this one: the same words again, or merged into it."""
    rarest = max(terms(memory.content), key=index.keywords.rarity, default="")
    same = {
        other.id
        for other in index.holders_of(rarest)
        if (other.content, other.role, other.speaker, other.agent_id)
        == (memory.content, memory.role, memory.speaker, memory.agent_id)
    }
    merged = {key for twin in {memory.id, *same} for key in index.merged_into.get(twin, ())}
    return [index.memories[key] for key in (same | merged) - {memory.id}]


def summaries_citing(index: UserIndex, ids: Iterable[str]) -> set[str]:
    return {summary for key in ids for summary in index.summaries_of.get(key, ())}
