"""A request to forget also reaches the turns that were said before it but stored after it, as by an import.

One never to keep a kind of thing reaches all that is stored after it.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from memory_core.engine import Engine
from memory_core.graph import Mention
from memory_core.index import UserIndex
from memory_core.language.relations import role_of, role_words
from memory_core.language.words import terms, words
from memory_core.learning.forgetting import TRIGGER, matter_of, requests_in, rests_after, revise, unspare
from memory_core.learning.hiding import hide
from memory_core.model import Firing, MemoryRecord, Owner, new_id
from memory_core.reading.record import Reading
from memory_core.signals.suppression import is_hidden
from memory_core.store import Ledger

AT_EACH_END = 20  # of the turns that a request has hidden, or that name somebody: those that stand for all


def stored_with(index: UserIndex, turn_ids: Iterable[str]) -> list[str]:
    """These turns and the replies around them: all that was stored between the read turns on either side."""
    entries = index.rows_of
    if not (own := [entries.numbers[key] for key in turn_ids if key in index.memories]):
        return []
    read = np.flatnonzero(entries.table["is_read"])
    start, stop = read[read < min(own)].max(initial=0) + 1, read[read > max(own)].min(initial=len(entries.ids))
    return [key for key in entries.ids[start:stop] if key in index.memories]


def catch_up_on_forgetting(engine: Engine, owner: Owner, batch: Sequence[str], spent: Container[str] = ()) -> None:
    """Hides what in a batch of memories is concerned by the requests that came before it, but for the `spent` ones.

    Each request gets a transaction of its own, since it is judged by what those before it have left.
    """
    with engine.indexes.open(owner) as index:
        requests = [key for key in _requests_reaching(index, batch) if key not in spent]
    for key in requests:
        with engine.editing(owner) as (ledger, index):
            if key in index.memories.hidden_behind.get(key, ()):
                _hide_latecomers(engine, ledger, index, index.memories[key], batch)


def _requests_reaching(index: UserIndex, batch: Sequence[str]) -> list[str]:
    """Oldest first. A request hides itself, until it is restored."""
    in_force = (key for key in requests_in(index) if key in index.memories.hidden_behind[key])
    return index.rows_of.as_said(key for key in in_force if _latecomers(index, index.memories[key], batch))


def _latecomers(index: UserIndex, request: MemoryRecord, batch: Sequence[str]) -> dict[str, MemoryRecord]:
    arrival = index.rows_of.numbers
    after = [memory for memory in index.memories.get_many(batch) if arrival[memory.id] > arrival[request.id]]
    is_standing = request.id in index.readings.standing_requests
    takes_all = is_standing and any(_may_concern(index, request.id, memory) for memory in after)
    return {memory.id: memory for memory in after if takes_all or memory.created_at < request.created_at}


def _hide_latecomers(
    engine: Engine, ledger: Ledger, index: UserIndex, request: MemoryRecord, batch: Sequence[str]
) -> None:
    if not (arrived := _latecomers(index, request, batch)):
        return
    # If the request has hidden one before and it is in view, the user has restored it.
    earliest = min(memory.stored_at for memory in arrived.values())
    fired = (firing for firing in ledger.firings.of(request, earliest) if firing.trigger == TRIGGER)
    late = set(arrived).difference(*(firing.targets for firing in fired))

    # To go through the whole past for each batch would make an import quadratic, so a few turns stand for it.
    reading = index.readings[request.id]
    behind = _first_and_last(index, index.memories.hidden_behind[request.id])
    known = {*batch, *behind, *_introductions(index, reading)}
    matter = matter_of(engine, index, request, reading.targets, among=known)
    concerned = late & matter.turns.keys()
    forgotten = matter.claims(index)
    in_view = {key for key in concerned if not is_hidden(index.memories[key])}
    spares = {*reading.spares, *matter.spared(index, in_view)} - forgotten
    told = {turn.id: turn for turn in index.memories.get_many([*behind, *concerned])}
    rests = {key: rest for key, rest in rests_after(index, matter, told, spares, among=late).items() if key in late}
    unspare(ledger, index, forgotten)
    if hidden := hide(ledger, index, rests, request.id):
        ledger.firings.add([replace(Firing.of("gaba", TRIGGER, request, hidden), id=new_id(), at=ledger.now)])
        revise(ledger, index, request.id, spares=tuple(sorted(spares)))


def _first_and_last(index: UserIndex, ids: Iterable[str]) -> list[str]:
    """Of the user's own turns among these, in the order stored."""
    own = index.memories.ids_where(roles=["user", "note"], among=ids)
    return own if len(own) <= 2 * AT_EACH_END else own[:AT_EACH_END] + own[-AT_EACH_END:]


def _introductions(index: UserIndex, request: Reading) -> Iterator[str]:
    """The turns that may say whom the request means by a role or a name."""
    said = {word for target in request.targets for word in words(target.phrase)}
    roles = {found[0] for word in said if (found := role_of(word))}
    said.update(word for word, (role, _) in role_words().items() if role in roles and "_" not in word)
    for term in set(terms(" ".join(said))):
        for key in _first_and_last(index, index.holding_all([term]) & index.readings.notable.keys()):
            if any(isinstance(claim.object, Mention) for claim in index.readings[key].claims):
                yield key


def _may_concern(index: UserIndex, request_id: str, memory: MemoryRecord) -> bool:
    reading = index.readings.get(memory.id)
    return reading is not None and any(
        target.kind in reading.discloses
        if target.kind
        else not set(terms(target.phrase)).isdisjoint(terms(memory.content))
        for target in index.readings[request_id].targets
    )
