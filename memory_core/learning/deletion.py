"""Deletion, which only a person asks for. It takes what was named and what restates that, and nothing else."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import partial

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.learning.echoes import Echo, echoes_of, summaries_citing
from memory_core.learning.forgetting import requests_in, revise
from memory_core.learning.observation import erasure_key
from memory_core.learning.rewriting import cut, side_effects
from memory_core.model import MemoryRecord, Owner
from memory_core.reading.record import UNREAD, Reading
from memory_core.results import Deletion, Erasure
from memory_core.signals.suppression import claim_id
from memory_core.store import Ledger

Choice = Callable[[UserIndex], Sequence[MemoryRecord]]


def delete(
    engine: Engine, owner: Owner, agent_id: str | None, choose: Choice, dry_run: bool, mark: str | None = None
) -> Deletion:
    """Deletes the chosen memories and their summaries, and from replies the sentences that restate them.

    `mark` is the key of an erasure, by which turns that are still on their way are turned away.
    """

    def search(index: UserIndex) -> tuple[set[str], list[Echo]]:
        # Whoever names an excerpt means the message that it stands in for.
        chosen = [index.memories[each.sources[0]] if each.is_excerpt else each for each in choose(index)]
        return {memory.id for memory in chosen}, echoes_of(index, chosen)

    with engine.editing_after(owner, search, dry_run=dry_run) as (ledger, index, (named, echoes)):
        if mark:
            ledger.mark_erased(mark, engine.clock())
        count = remove(ledger, index, named | cut(ledger, echoes))
        if count:
            ledger.note(deleted_at=engine.clock())
        deletion = Deletion(count, side_effects(ledger, index, named, agent_id))
    if count and not dry_run:
        engine.finish_deletion()
    return deletion


def expire(engine: Engine, owner: Owner, said_before: datetime) -> int:
    """Deletes by age alone. A newer message stays whole, whatever it repeats, and so does one that is on its way."""
    with engine.editing(owner) as (ledger, index):
        count = remove(ledger, index, {memory.id for memory in ledger.memories.said_before(said_before)})
    if count:
        engine.finish_deletion()
    return count


def erase_conversation(
    engine: Engine, owner: Owner, conversation_id: str, agent_id: str | None, dry_run: bool
) -> Deletion:
    """An agent erases its own part of a conversation; with no agent, all of it goes."""

    choose = partial(_agents_part, agent_id, conversation_id=conversation_id)
    return delete(engine, owner, agent_id, choose, dry_run, erasure_key(owner, conversation_id, agent_id))


def erase_project(engine: Engine, owner: Owner, project_id: str, agent_id: str | None, dry_run: bool) -> Deletion:
    """As for a conversation. With the whole of it go the logs and the signs that have its name."""
    choose = partial(_agents_part, agent_id, project_id=project_id)
    deletion = delete(engine, owner, agent_id, choose, dry_run, erasure_key(owner, ("project", project_id), agent_id))
    if agent_id is None and not dry_run:
        with engine.store.writing(owner) as ledger:
            ledger.projects.erase(project_id)
        engine.store.scrub()
    return deletion


def _agents_part(agent_id: str | None, index: UserIndex, **place: str) -> list[MemoryRecord]:
    return [turn for turn in index.memories.where(**place) if agent_id in (None, turn.agent_id)]


def erase_user(engine: Engine, owner: Owner, dry_run: bool) -> Erasure:
    erasure = Erasure(engine.store.allowance(owner).memories, engine.store.accounts.within(owner))
    if not dry_run:
        engine.indexes.discard(engine.store.erase(owner, engine.clock()))
        engine.finish_deletion(is_scrubbed=True)
    return erasure


def remove(ledger: Ledger, index: UserIndex, ids: set[str], rewritten: Collection[str] = ()) -> int:
    """Removes memories, and all that was derived from them or from the old words of those that are `rewritten`.

    Returns how many went, summaries included.
    """
    going = ids | summaries_citing(index, {*ids, *rewritten})
    lost = going.union(rewritten)
    # A turn that was merged into one of these is a record in its own right.
    standing_in = {key for gone in lost for key in index.memories.merged_into.get(gone, ())} - going
    ledger.memories.update(standing_in, state="active", replaced_by=None)
    ledger.recalls.forget_questions(ledger.memories.fingerprints_of(lost))
    _outlive_requests(ledger, index, going)
    _unlearn(ledger, index, lost)
    ledger.memories.remove(going)
    return len(going)


def _outlive_requests(ledger: Ledger, index: UserIndex, going: set[str]) -> None:
    """Before a request to forget is deleted, each turn that it hides takes its place for itself.

    Otherwise the facts that were spared in it would go too, and the values that it had replaced would come back.
    """
    for key, request in requests_in(index).items():
        for turn in index.memories.hidden_behind[key] - going if key in going else ():
            own = index.readings.get(turn, Reading())
            # One of these would act as a request again, or come back into view as one that was never made.
            if own.claims and not (own.forgets or own.quotes_others or own.in_role_play):
                spared = {claim_id(turn, claim) for claim in own.claims}.intersection(request.spares)
                ledger.memories.update([turn], replaced_by=turn)
                revise(ledger, index, turn, forgets=True, spares=tuple(sorted(spared)))


def _unlearn(ledger: Ledger, index: UserIndex, lost: set[str]) -> None:
    """Takes the words of these memories out of all readings: a pronoun's claim has its name from an earlier turn."""
    for key, reading in index.readings.notable_items():
        left = tuple(claim for claim in reading.claims if lost.isdisjoint(claim.premises))
        if len(left) < len(reading.claims):
            revise(ledger, index, key, claims=left)
    # What a request has spared is a list of hashes, which its next reading takes over.
    old = ledger.readings.get_many(filter(index.readings.__contains__, lost))
    blanks = {key: Reading(spares=Reading.model_validate_json(text).spares).as_stored() for key, text in old.items()}
    ledger.readings.put(blanks, UNREAD)
