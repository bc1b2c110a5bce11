"""A request to forget also reaches the turns that were said before it but stored after it, as by an import."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memory_core.engine import Engine
from memory_core.graph import Mention
from memory_core.graph.relations import role_of
from memory_core.index import UserIndex
from memory_core.intent import forget_target
from memory_core.language.terms import words
from memory_core.learning.forgetting import TRIGGER, Matter, matter_of, rests_after, revise, unspare
from memory_core.learning.hiding import hide
from memory_core.learning.hindsight import read_since
from memory_core.model import Firing, MemoryRecord, Owner, new_id
from memory_core.signals.gaba import is_hidden
from memory_core.store import Ledger


class Requests(NamedTuple):
    in_force: list[str]  # oldest first
    idle: list[str]  # a bare "forget the oboe" that named no fact when it was read, and may now


def requests_after(index: UserIndex, memory_id: str) -> Requests:
    """The requests to forget that were said after this memory, and have been read already."""
    requests = Requests([], [])
    for turn in read_since(index, index.memories[memory_id]):
        if _is_in_force(index, turn):
            requests.in_force.append(turn.id)
        elif _is_idle(index, turn):
            requests.idle.append(turn.id)
    requests.in_force.sort(key=index.order_of)
    return requests


def catch_up_on_forgetting(
    engine: Engine, owner: Owner, request_ids: Sequence[str], just_read: Sequence[str] = ()
) -> None:
    """Each request gets a transaction of its own, since it is judged by what those before it have left."""
    for key in request_ids:
        with engine.editing(owner) as (ledger, index):
            if (request := index.memories.get(key)) and _is_in_force(index, request):
                _hide_latecomers(engine, owner, ledger, index, request, just_read)


def _hide_latecomers(
    engine: Engine, owner: Owner, ledger: Ledger, index: UserIndex, request: MemoryRecord, just_read: Sequence[str]
) -> None:
    if not (late := _latecomers(ledger, index, request)):
        return
    behind = {key: turn for key, turn in index.memories.items() if turn.replaced_by == request.id}
    # To fold the whole past for each batch would make an import quadratic, so a few turns show if there is any need.
    matter = matter_of(engine, index, request, among=[*just_read, *behind, *_introductions(index, request)])
    is_needed = matter is not None and not late.isdisjoint(matter.turns)
    matter = (matter_of(engine, index, request) if is_needed else None) or Matter([], {})
    concerned = late & matter.turns.keys()
    forgotten, earlier = matter.claims(index), index.knowing.readings[request.id].spares
    spares = {
        *earlier,
        *matter.spared(index, {key for key in concerned if not is_hidden(index.memories[key])}),
    } - forgotten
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
    for key, reading in index.knowing.readings.items():
        people = (claim.object for claim in reading.claims if isinstance(claim.object, Mention))
        if reading.claims and any(names_a_role or not said.isdisjoint(words(person.name)) for person in people):
            yield key


def _latecomers(ledger: Ledger, index: UserIndex, request: MemoryRecord) -> set[str]:
    """Less those that the request has hidden before: if they are in view, the user has restored them."""
    said_at, arrival = index.order_of(request.id)
    late = {key for key in index.memories if (order := index.order_of(key))[0] < said_at and order[1] > arrival}
    own = (firing for firing in ledger.firings.all() if (firing.memory_id, firing.trigger) == (request.id, TRIGGER))
    return late.difference(*(firing.targets for firing in own))


def _is_in_force(index: UserIndex, turn: MemoryRecord) -> bool:
    """A request hides itself, until it is restored."""
    reading = index.knowing.readings.get(turn.id)
    return turn.state == "suppressed" and turn.replaced_by == turn.id and reading is not None and reading.forgets


def _is_idle(index: UserIndex, turn: MemoryRecord) -> bool:
    if turn.role != "user" or is_hidden(turn) or index.knowing.readings[turn.id].forgets:
        return False
    target = forget_target(turn.content) if "forget" in turn.content.lower() else None
    return target is not None and target.if_known
