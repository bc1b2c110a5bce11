"""Takes memories out of recall without deleting them, and keeps their words from coming back by another way."""

from collections.abc import Collection, Iterable, Sequence

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.language.terms import terms
from memory_core.learning.echoes import echoes_of, summaries_citing
from memory_core.model import MemoryRecord, Owner
from memory_core.signals.gaba import is_hidden
from memory_core.store import Ledger

TURNS_IN_VIEW = 40  # of its own conversation, which a reply may have drawn on


def hide(ledger: Ledger, index: UserIndex, ids: Collection[str], behind: str | None) -> None:
    """Suppresses memories, which restoring `behind` brings back. Their summaries go, since those repeat them."""
    ledger.memories.remove(summaries_citing(index, ids))
    ledger.memories.update(ids, state="suppressed", replaced_by=behind)


def corrected(ledger: Ledger) -> set[str | None]:
    """These name their correction in `replaced_by`, but were not hidden along with it."""
    return {each.memory_id for each in ledger.firings.all() if (each.signal, each.trigger) == ("gaba", "correct")}


def hide_acknowledgements(ledger: Ledger, stored: Iterable[MemoryRecord]) -> None:
    """A slow reply to "forget that ..." is stored after the request has acted, and may well repeat the matter."""
    new = {turn.id: turn for turn in stored}
    for reply in new.values():
        if reply.role == "assistant" and reply.follows and reply.follows not in new:
            request = ledger.memories.get(reply.follows)
            if request and request.replaced_by == request.id:
                ledger.memories.update([reply.id], state="suppressed", replaced_by=request.id)


def hide_late_echoes(engine: Engine, owner: Owner, stored: Sequence[MemoryRecord]) -> None:
    """A model may repeat what is hidden: its block was written before that, or the app has resent the turn."""
    with engine.indexes.open(owner) as index:
        echoes = {turn.id: found for turn in stored if (found := _hidden_and_echoed(index, turn.id))}
    if echoes:
        with engine.editing(owner) as (ledger, index):
            wrong = corrected(ledger)
            for reply_id, original in echoes.items():
                if original.id in index.memories and is_hidden(original := index.memories[original.id]):
                    behind = original.id if original.id in wrong else original.replaced_by or original.id
                    hide(ledger, index, [reply_id], behind)


def _hidden_and_echoed(index: UserIndex, reply_id: str) -> MemoryRecord | None:
    reply = index.memories.get(reply_id)
    if reply is None or reply.role != "assistant" or is_hidden(reply):
        return None
    before = index.before(reply, TURNS_IN_VIEW)
    in_view = (*before, *filter(None, map(index.memories.get, reply.sources)))
    hidden = [memory for memory in in_view if memory.state == "suppressed" and memory.is_first_hand]
    if not hidden:
        return None
    # What the user has just said again is not hidden, and nor is the answer to it.
    said_anew = " ".join(turn.content for turn in before[-1:] if not is_hidden(turn))
    new_words = set(terms(reply.content)).difference(terms(said_anew))
    suspects = (memory for memory in hidden if not new_words.isdisjoint(terms(memory.content)))
    return next((memory for memory in suspects if reply.id in echoes_of(index, [memory], said_anew)), None)
