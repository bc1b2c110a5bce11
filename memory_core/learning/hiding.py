"""Takes memories out of recall without deleting them, and keeps their words from coming back by another way."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from memory_core.index import UserIndex
from memory_core.learning.echoes import summaries_citing
from memory_core.model import MemoryRecord
from memory_core.store import Ledger


def hide(ledger: Ledger, index: UserIndex, ids: Collection[str], behind: str | None, at: datetime) -> None:
    """Suppresses memories, which restoring `behind` brings back. Their summaries go, since those repeat them."""
    ledger.memories.remove(summaries_citing(index, ids))
    ledger.memories.update(ids, state="suppressed", replaced_by=behind)
    ledger.note_retraction(at)


def corrected(ledger: Ledger) -> set[str | None]:
    """These name their correction in `replaced_by`, but were not hidden along with it."""
    return {each.memory_id for each in ledger.firings.all() if (each.signal, each.trigger) == ("gaba", "correct")}


def as_things_stand(ledger: Ledger, reply: MemoryRecord, since: datetime) -> MemoryRecord | None:
    """A reply shares the fate of whatever it had in view, and was taken back while it was on its way."""
    if not ledger.has_retracted_since(since):
        return reply
    sources = ledger.memories.get_many(reply.sources)
    if len(sources) < len(reply.sources) or any(source.stored_at > since for source in sources):
        return None
    return _behind_any_hidden(ledger, reply, [*sources, *ledger.memories.get_many(filter(None, [reply.follows]))])


def hide_acknowledgements(ledger: Ledger, stored: Iterable[MemoryRecord]) -> None:
    """A slow reply to "forget that ..." is stored after the request has acted, and may well repeat the matter."""
    new = {turn.id: turn for turn in stored}
    for reply in new.values():
        if reply.role == "assistant" and reply.follows and reply.follows not in new:
            request = ledger.memories.get(reply.follows)
            if request and request.replaced_by == request.id:
                ledger.memories.update([reply.id], state="suppressed", replaced_by=request.id)


def _behind_any_hidden(ledger: Ledger, reply: MemoryRecord, in_view: Sequence[MemoryRecord]) -> MemoryRecord:
    hidden = next((memory for memory in in_view if memory.state == "suppressed"), None)
    if hidden is None:
        return reply
    behind = hidden.id if hidden.id in corrected(ledger) else hidden.replaced_by or hidden.id
    return replace(reply, state="suppressed", replaced_by=behind)
