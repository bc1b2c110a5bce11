"""Whether a queued turn may be learned, and for whom: pauses, storage limits, and guests who have been merged."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_core.engine import Engine
from memory_core.errors import MemoryCoreError
from memory_core.learning.observation import Observation
from memory_core.learning.observe import erasure_key, learn
from memory_core.model import Owner
from memory_core.store.accounts import Allowance


class StorageFullError(MemoryCoreError):
    """A user holds as much as they may. The message names the limit."""


@dataclass(frozen=True, slots=True)
class Quota:
    memories: int
    characters: int

    def check(self, held: Allowance, memories: int = 1, characters: int = 1) -> None:
        """Raises unless there is room for so much more."""
        for what, limit, wanted in (
            ("memories", self.memories, held.memories + memories),
            ("characters", self.characters, held.characters + characters),
        ):
            if wanted > limit:
                raise StorageFullError(
                    f"this would take the user past the limit of {limit:,} {what}; "
                    f"delete some, or raise limits.{what}_per_user"
                )


def learn_queued(engine: Engine, observations: Sequence[Observation], quota: Quota) -> None:
    """Learns one user's observations as things stood when each was made, however long it has waited since."""
    owner, earliest = observations[0].owner, min(item.at for item in observations)
    allowed = _unpaused(engine, owner, observations)
    _learn_within(engine, owner, allowed, quota)
    # A merge erases the guest, so the above has turned these away. Receipts moved too, so none is learned twice.
    for heir in engine.store.accounts.heirs_since(owner, earliest):
        owed = [item for item in allowed if item.at <= heir.until and (heir.since is None or item.at > heir.since)]
        _learn_within(engine, heir.owner, _outside_erased_conversations(engine, owner, owed), quota)


def merge_guest(engine: Engine, guest: Owner, account: Owner) -> int:
    """Moves all that a guest has to an account. Returns how many memories that was."""
    moved = engine.store.merge(guest, account, engine.clock())
    engine.indexes.discard([guest.key, account.key])
    engine.maintenance_due.set()
    return moved


def _unpaused(engine: Engine, owner: Owner, observations: Sequence[Observation]) -> list[Observation]:
    """What is left of each: under a pause of learning the entry for the recall log, and under a full one nothing."""
    pauses = engine.store.accounts.pauses_since(owner, min(item.at for item in observations))
    left = []
    for item in observations:
        paused = {what for what, since, until in pauses if since <= item.at and (until is None or item.at < until)}
        if not paused:
            left.append(item)
        elif "all" not in paused and item.recall:
            left.append(item.model_copy(update={"utterances": (), "reinforce": False}))
    return left


def _learn_within(engine: Engine, owner: Owner, observations: Sequence[Observation], quota: Quota) -> None:
    if not observations:
        return
    try:
        quota.check(engine.store.stamp(owner)[-1])
    except StorageFullError:
        with engine.store.reading(owner) as ledger:
            done = ledger.receipts.known(item.id for item in observations)
        if any(item.utterances and item.id not in done for item in observations):
            raise
    learn(engine, owner, observations)


def _outside_erased_conversations(engine: Engine, guest: Owner, owed: Sequence[Observation]) -> list[Observation]:
    def was_erased(item: Observation) -> bool:
        keys = (erasure_key(guest, item.conversation_id, agent) for agent in {None, item.agent_id})
        return any(item.at <= at for at in ledger.erasures(list(keys)).values())

    with engine.store.reading(guest) as ledger:
        return [item for item in owed if not was_erased(item)]
