"""Takes memories out of recall without deleting them, and keeps their words from coming back by another way."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.language.relations import phrase
from memory_core.language.segments import sentences
from memory_core.language.words import terms
from memory_core.learning.echoes import Echo, echoes_of, excerpts_of, summaries_citing
from memory_core.learning.rewriting import add_excerpts
from memory_core.model import MemoryRecord, Owner
from memory_core.reading.record import Reading
from memory_core.signals.suppression import claim_id, is_hidden
from memory_core.store import Ledger

TURNS_IN_VIEW = 40  # of its own conversation, which a reply may have drawn on


def hide(ledger: Ledger, index: UserIndex, rests: Mapping[str, str], behind: str | None) -> list[str]:
    """Suppresses memories, which restoring `behind` brings back. Returns those that were not hidden before.

    Their summaries go, since those repeat them. The rest that is given for each, if any, is recalled in its place.
    """
    memories = [index.memories[key] for key in sorted(rests, key=index.order_of)]
    in_view = [
        memory for memory in memories if any(each.is_in_force for each in (memory, *excerpts_of(index, memory.id)))
    ]
    ledger.memories.remove(summaries_citing(index, rests))
    add_excerpts(ledger, ((memory, rests[memory.id]) for memory in in_view))
    hidden = [memory.id for memory in memories if not is_hidden(memory)]
    ledger.memories.update(hidden, state="suppressed", replaced_by=behind)
    # More is hidden of the others too, and only a new version tells that to a prompt that has shown part of them.
    ledger.memories.update(rests.keys() - hidden)
    return hidden


def rests_of(echoes: Iterable[Echo]) -> dict[str, str]:
    """By reply. Of one that is hidden already, it is what is left of its excerpt."""
    shown = (echo for echo in echoes if echo.memory.is_excerpt or not is_hidden(echo.memory))
    return {memory.sources[0] if memory.is_excerpt else memory.id: rest for memory, rest, _ in shown}


def unhide(ledger: Ledger, index: UserIndex, memory: MemoryRecord) -> None:
    """Brings back a memory and all that stands behind it, less the sentences that restate something still hidden."""
    wrong, suppressed = corrected(ledger), index.memories.where(states=["suppressed"])
    behind = (each for each in suppressed if each.replaced_by == memory.id)
    back = {each.id: each for each in (memory, *behind) if each.id == memory.id or each.id not in wrong}
    still = [each for each in suppressed if each.id not in back and (each.is_first_hand or not each.replaced_by)]
    in_part = {each.id for each in suppressed if each.id not in back and excerpts_of(index, each.id)}
    gaining = {echo.memory.id for echo in echoes_of(index, list(back.values()), among=in_part)} & in_part
    due = {*back, *gaining} - {memory.id}
    echoes = [
        each for each in echoes_of(index, still, kept=still_told(index, still), among=due) if each.memory.id in due
    ]
    rests = {key: index.memories[key].content for key in gaining} | {echo.memory.id: echo.rest for echo in echoes}
    ledger.memories.remove(excerpt.id for key in {*back, *gaining} for excerpt in excerpts_of(index, key))
    ledger.memories.revive(back, ledger.now)
    add_excerpts(ledger, ((index.memories[key], rest) for key, rest in rests.items()))
    for echo in echoes:
        ledger.memories.update([echo.memory.id], state="suppressed", replaced_by=_hider_of(echo.original, wrong))


def still_told(index: UserIndex, hidden: Iterable[MemoryRecord]) -> str:
    """The words of these memories that live on: in a correction, an excerpt, or a fact that a request has spared."""
    told, readings = [], index.readings
    for memory in hidden:
        hider = index.memories.get(memory.replaced_by or "")
        if hider and hider.source == "correction" and not is_hidden(hider):
            told.append(hider.content)
        told += spared_words(index, memory.id, readings.get(memory.replaced_by or "", Reading()).spares)
        told += (excerpt.content for excerpt in excerpts_of(index, memory.id))
    return "\n".join(told)


def spared_words(index: UserIndex, turn_id: str, spared: Collection[str]) -> list[str]:
    claims = (claim for claim in index.readings.get(turn_id, Reading()).claims if claim_id(turn_id, claim) in spared)
    return [f"{claim.subject.label} {phrase(claim.predicate, claim.wording)}" for claim in claims]


def corrected(ledger: Ledger) -> set[str | None]:
    """These name their correction in `replaced_by`, but were not hidden along with it."""
    return {each.memory_id for each in ledger.firings.all() if (each.signal, each.trigger) == ("gaba", "correct")}


def asks_for_more(request: MemoryRecord, reading: Reading) -> bool:
    """Whether a request names what to forget and goes on to other things, so that its reply is worth keeping."""
    return all(target.phrase for target in reading.targets) and len(sentences(request.content)) > 1


def hide_acknowledgements(ledger: Ledger, stored: Iterable[MemoryRecord]) -> None:
    """A slow reply to "forget that ..." is stored after the request has acted, and may well repeat the matter."""
    new = {turn.id: turn for turn in stored}
    for reply in new.values():
        if reply.role == "assistant" and reply.follows and reply.follows not in new:
            request = ledger.memories.get(reply.follows)
            if request is None or request.replaced_by != request.id:
                continue
            if not asks_for_more(request, Reading.model_validate_json(ledger.readings.get(request.id) or "{}")):
                ledger.memories.update([reply.id], state="suppressed", replaced_by=request.id)


def hide_late_echoes(engine: Engine, owner: Owner, stored: Sequence[MemoryRecord]) -> None:
    """A model may repeat what is hidden: its block was written before that, or the app has resent the turn."""
    with engine.indexes.open(owner) as index:
        if not _late_echoes(index, stored):
            return
    with engine.editing(owner) as (ledger, index):
        wrong, by_hider = corrected(ledger), defaultdict(list)
        for echo in _late_echoes(index, stored):
            by_hider[_hider_of(echo.original, wrong)].append(echo)
        for hider, echoes in by_hider.items():
            hide(ledger, index, rests_of(echoes), hider)


def _hider_of(original: MemoryRecord, wrong: Collection[str | None]) -> str:
    return original.id if original.id in wrong else original.replaced_by or original.id


def _late_echoes(index: UserIndex, stored: Sequence[MemoryRecord]) -> list[Echo]:
    originals: dict[str, MemoryRecord] = {}
    replies = [reply for turn in stored if turn.role == "assistant" and (reply := index.memories.get(turn.id))]
    for reply in (reply for reply in replies if not is_hidden(reply)):
        turns = (reply, *index.before(reply, TURNS_IN_VIEW))
        in_view = (*turns, *filter(None, map(index.memories.get, {key for turn in turns for key in turn.sources})))
        hidden = [memory for memory in in_view if memory.state == "suppressed" and memory.is_first_hand]
        said = set(terms(reply.content)) if hidden else set()
        originals |= {memory.id: memory for memory in hidden if not said.isdisjoint(terms(memory.content))}
    if not originals:
        return []
    among, kept = {reply.id for reply in replies if not is_hidden(reply)}, still_told(index, originals.values())
    return echoes_of(index, list(originals.values()), kept=kept, among=among)
