"""What a new reading of a turn takes over from the old one: all that the user has decided about it."""

from dataclasses import replace

from memory_core.engine import Engine
from memory_core.graph.records import claimed_fact_id
from memory_core.index import UserIndex
from memory_core.intent import Intent
from memory_core.learning.hiding import unhide
from memory_core.model import MemoryRecord, Owner, Switch
from memory_core.reading.record import PARTLY_READ, Reading
from memory_core.signals.gaba import claim_id, claims_like, is_misread, wish_like
from memory_core.store import Ledger


def carried_over(
    engine: Engine, owner: Owner, ledger: Ledger, index: UserIndex, key: str, new: Reading, pending: dict[str, Reading]
) -> Reading:
    """`pending` holds the readings that are about to be stored, and gains any other that this changes."""
    turn, old = index.memories[key], index.readings[key]
    _keep_misread(engine, ledger, index, key, old, new)
    if (hider := turn.replaced_by or "") != key and hider in index.readings:
        request = pending.get(hider) or index.readings[hider]
        if (spares := _spared(key, request.spares, old, new)) != request.spares:
            pending[hider] = request.model_copy(update={"spares": spares})
    keys = {wish_like(new, wish.text): wish.key or wish.text for wish in old.wishes if not wish.withdraws}
    changes: dict[str, object] = {
        "wishes": tuple(
            replace(wish, key=keys[wish]) if keys.get(wish, wish.text) != wish.text else wish for wish in new.wishes
        ),
        "spares": _spared(key, pending.get(key, old).spares, old, new),
    }
    if _is_hidden_behind(turn, key):
        if index.readings.version_of(key) <= PARTLY_READ and _was_never_asked(new):
            unhide(engine, owner, ledger, index, turn)
        else:
            changes |= {"forgets": True, "targets": new.targets or old.targets}
    elif not new.forgets and (reply := index.memories.get(turn.follows or "")) and _is_hidden_behind(reply, key):
        # An export of release 0.1.0 has a reply that was objected to hidden behind the objection.
        ledger.memories.update([reply.id], state="active", replaced_by=None)
        changes["objects"] = True
    return new.model_copy(update=changes)


def _was_never_asked(reading: Reading) -> bool:
    """That the reader finds no request is not enough to show again what a user may have wanted hidden."""
    return Intent.FORGET_REQUEST not in reading.intents and (reading.quotes_others or reading.in_role_play)


def _is_hidden_behind(memory: MemoryRecord, key: str) -> bool:
    return memory.state == "suppressed" and memory.replaced_by == key


def _keep_misread(engine: Engine, ledger: Ledger, index: UserIndex, key: str, old: Reading, new: Reading) -> None:
    switches, known = index.folds.switches, {claim_id(key, claim) for claim in old.claims}
    for wrong in (claim for claim in old.claims if is_misread(switches, key, claim)):
        for claim in claims_like(new, wrong.wording):
            is_another = claim_id(key, claim) in known and claim.subject.label != wrong.subject.label
            if (
                not is_another
                and not is_misread(switches, key, claim)
                and claim_id(key, claim) not in known - {claim_id(key, wrong)}
            ):
                ledger.switches.add(Switch(claimed_fact_id(key, claim), False, engine.clock(), key))


def _spared(key: str, spares: tuple[str, ...], old: Reading, new: Reading) -> tuple[str, ...]:
    """A claim of a hidden turn stands only if it takes the place of one that did, and of none that was forgotten."""
    alike: dict[bool, set[str]] = {True: set(), False: set()}
    for claim in old.claims:
        alike[claim_id(key, claim) in spares].update(claim_id(key, each) for each in claims_like(new, claim.wording))
    return (*spares, *sorted(alike[True] - alike[False] - set(spares)))
