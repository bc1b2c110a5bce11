"""A request to forget also reaches the turns that were said before it but stored after it, as by an import.

One never to keep a kind of thing reaches all that is stored after it.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from memory_core.engine import Engine
from memory_core.graph import Mention
from memory_core.index import UserIndex
from memory_core.language.relations import role_of
from memory_core.language.words import terms, words
from memory_core.learning.forgetting import TRIGGER, SubjectMatter, matter_of, read_since, rests_after, revise, unspare
from memory_core.learning.hiding import hide
from memory_core.model import Firing, MemoryRecord, Owner, new_id
from memory_core.signals.suppression import is_hidden
from memory_core.store import Ledger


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
            if (request := index.memories.get(key)) and _is_in_force(index, request):
                _hide_latecomers(engine, owner, ledger, index, request, batch)


def _requests_reaching(index: UserIndex, batch: Sequence[str]) -> list[str]:
    """Oldest first."""
    if not (memories := index.memories.get_many(batch)):
        return []
    readings, arrival = index.readings, index.rows_of.numbers
    later = read_since(index, min(memory.created_at for memory in memories)) & readings.notable.keys()
    standing = (key for key in readings.standing_requests if any(_may_concern(index, key, each) for each in memories))
    last = max(arrival[memory.id] for memory in memories)
    earlier = index.memories.get_many(key for key in {*later, *standing} if arrival[key] < last)
    return index.rows_of.as_said(turn.id for turn in earlier if _is_in_force(index, turn))


def _hide_latecomers(
    engine: Engine, owner: Owner, ledger: Ledger, index: UserIndex, request: MemoryRecord, batch: Sequence[str]
) -> None:
    if not (late := _latecomers(ledger, index, request, batch)):
        return
    behind = {turn.id: turn for turn in index.memories.where(states=["suppressed"]) if turn.replaced_by == request.id}
    # To fold the whole past for each batch would make an import quadratic, so a few turns show if there is any need.
    targets = index.readings[request.id].targets
    matter = matter_of(engine, index, request, targets, among=[*batch, *behind, *_introductions(index, request)])
    matter = SubjectMatter([], {}) if late.isdisjoint(matter.turns) else matter_of(engine, index, request, targets)
    concerned = late & matter.turns.keys()
    forgotten, earlier = matter.claims(index), index.readings[request.id].spares
    in_view = {key for key in concerned if not is_hidden(index.memories[key])}
    spares = {*earlier, *matter.spared(index, in_view)} - forgotten
    told = {key: turn for key, turn in {**behind, **matter.turns}.items() if turn.is_first_hand or key in concerned}
    rests = {key: rest for key, rest in rests_after(index, matter, told, spares, among=late).items() if key in late}
    unspare(ledger, index, forgotten)
    if hidden := hide(engine, owner, ledger, index, rests, request.id):
        ledger.firings.add([replace(Firing.of("gaba", TRIGGER, request, hidden), id=new_id(), at=engine.clock())])
        revise(ledger, index, request.id, spares=tuple(sorted(spares)))


def _introductions(index: UserIndex, request: MemoryRecord) -> Iterator[str]:
    """The turns that may say whom the request means by a role or a name."""
    said = set(words(request.content))
    names_a_role = any(map(role_of, said))
    for key, reading in index.readings.notable_items():
        people = (claim.object for claim in reading.claims if isinstance(claim.object, Mention))
        if reading.claims and any(names_a_role or not said.isdisjoint(words(person.name)) for person in people):
            yield key


def _latecomers(ledger: Ledger, index: UserIndex, request: MemoryRecord, batch: Sequence[str]) -> set[str]:
    """Less those that the request has hidden before: if they are in view, the user has restored them."""
    arrival, is_standing = index.rows_of.numbers, request.id in index.readings.standing_requests
    after = (memory for memory in index.memories.get_many(batch) if arrival[memory.id] > arrival[request.id])
    late = {memory.id for memory in after if is_standing or memory.created_at < request.created_at}
    own = (firing for firing in ledger.firings.all() if (firing.memory_id, firing.trigger) == (request.id, TRIGGER))
    return late.difference(*(firing.targets for firing in own))


def _is_in_force(index: UserIndex, turn: MemoryRecord) -> bool:
    """A request hides itself, until it is restored."""
    reading = index.readings.get(turn.id)
    return turn.state == "suppressed" and turn.replaced_by == turn.id and reading is not None and reading.forgets


def _may_concern(index: UserIndex, request_id: str, memory: MemoryRecord) -> bool:
    reading = index.readings.get(memory.id)
    return reading is not None and any(
        target.kind in reading.discloses
        if target.kind
        else not set(terms(target.phrase)).isdisjoint(terms(memory.content))
        for target in index.readings[request_id].targets
    )
