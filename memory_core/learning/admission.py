"""What may be learned, and for whom: pauses, storage limits and merged guests. And when it makes maintenance due."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from memory_core.engine import Engine
from memory_core.errors import PausedError, StorageFullError
from memory_core.learning.observation import Observation
from memory_core.model import Owner
from memory_core.store import Ledger
from memory_core.store.accounts import Allowance


def require_unpaused(engine: Engine, owner: Owner) -> Allowance:
    if (held := engine.store.allowance(owner)).pause != "none":
        raise PausedError("this user has paused learning")
    return held


def require_room(engine: Engine, owner: Owner, texts: Sequence[str]) -> None:
    """Refuses new memories before any work is done on them, if the user has paused learning or has no room."""
    require_within_quota(engine, require_unpaused(engine, owner), len(texts), sum(map(len, texts)))


def require_room_to_change(engine: Engine, owner: Owner, memories: int, characters: int) -> None:
    """Putting a memory right is allowed under a pause, and making one shorter is allowed past a limit."""
    if characters > 0:
        require_within_quota(engine, engine.store.allowance(owner), memories, characters)


def require_within_quota(engine: Engine, held: Allowance, memories: int = 1, characters: int = 1) -> None:
    for what, limit, wanted in (
        ("memories", engine.quota.memories_per_user, held.memories + memories),
        ("characters", engine.quota.characters_per_user, held.characters + characters),
    ):
        if wanted > limit:
            raise StorageFullError(
                f"this would take the user past the limit of {limit:,} {what}; "
                f"delete some, or raise limits.{what}_per_user"
            )


def admitted(engine: Engine, observations: Sequence[Observation]) -> Iterator[tuple[Owner, Sequence[Observation]]]:
    """Who is to learn which of one user's observations, as things stood when each was made, however long ago."""
    owner, earliest = observations[0].owner, min(item.at for item in observations)
    allowed = _unpaused(engine, owner, observations)
    yield from _if_room(engine, owner, allowed)
    # A merge erases the guest, so the above has been turned away. Receipts moved too, so none is learned twice.
    for heir in engine.store.accounts.heirs_since(owner, earliest):
        owed = [item for item in allowed if item.at <= heir.until and (heir.since is None or item.at > heir.since)]
        yield from _if_room(engine, heir.owner, _outside_erased_conversations(engine, owner, owed))


def merge_guest(engine: Engine, guest: Owner, account: Owner) -> int:
    """Moves all that a guest has to an account. Returns how many memories that was."""
    coming = engine.store.allowance(guest)
    require_within_quota(engine, require_unpaused(engine, account), coming.memories, coming.characters)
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


def _if_room(
    engine: Engine, owner: Owner, observations: Sequence[Observation]
) -> Iterator[tuple[Owner, Sequence[Observation]]]:
    if not observations:
        return
    try:
        require_within_quota(engine, engine.store.allowance(owner))
    except StorageFullError:
        with engine.store.reading(owner) as ledger:
            done = ledger.receipts.known(item.id for item in observations)
        if any(item.utterances and item.id not in done for item in observations):
            raise
    yield owner, observations


def _outside_erased_conversations(engine: Engine, guest: Owner, owed: Sequence[Observation]) -> list[Observation]:
    with engine.store.reading(guest) as ledger:
        return [item for item in owed if all(item.at > at for at in ledger.erasures(item.erasure_keys(guest)).values())]


def note_growth(engine: Engine, ledger: Ledger) -> None:
    """Maintenance follows every so many new memories, or else the end of the conversation, once it has gone quiet."""
    now, config = engine.clock(), engine.config.lifecycle
    waiting = ledger.memories.count_after(ledger.milestones().maintained_seq, config.every_memories)
    is_due = waiting >= config.every_memories
    schedule(engine, ledger, now if is_due else now + timedelta(minutes=config.idle_minutes), learned_at=now)


def schedule(engine: Engine, ledger: Ledger, at: datetime, **noted: datetime) -> None:
    ledger.note(maintain_at=at, **noted)
    if at <= engine.clock():
        ledger.once_committed.append(engine.maintenance_due.set)
