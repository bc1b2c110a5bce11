"""Dead letters as an operator sees them, and sending them round again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import ValidationError

from gateway.queue.contract import DeadLetter, Job, Queue
from memory_core import NotFoundError
from memory_core.learning.observation import Observation


@dataclass(frozen=True, slots=True)
class Envelope:
    """All but the text. The names are None where the job cannot even be read."""

    id: str
    tenant: str | None
    user: str | None
    within: str | None
    turns: int
    cause: str
    at: datetime


def readable(job: Job) -> Observation | None:
    try:
        return job.observation()
    except ValidationError:
        return None


def envelope_of(letter: DeadLetter) -> Envelope:
    observation, at = readable(letter.job), datetime.fromtimestamp(letter.at, UTC)
    if observation is None:
        return Envelope(letter.job.id, None, None, None, 0, letter.cause, at)
    owner, turns = observation.owner, len(observation.utterances)
    return Envelope(letter.job.id, owner.namespace, owner.user, owner.within, turns, letter.cause, at)


async def letters_of(queue: Queue, tenant: str | None, ids: Sequence[str] | None = None) -> list[DeadLetter]:
    """One tenant's, or with None everybody's: those with these ids, or with None all."""
    letters = [letter for letter in await queue.dead_letters() if tenant in (None, envelope_of(letter).tenant)]
    if ids is None:
        return letters
    wanted = set(ids)
    if unknown := wanted - {letter.job.id for letter in letters}:
        raise NotFoundError(f"no dead letter {min(unknown)[:64]!r}")
    return [letter for letter in letters if letter.job.id in wanted]


async def replay(queue: Queue, letters: Sequence[DeadLetter]) -> None:
    """Each goes back before it is discarded: a crash in between may repeat a job, which does nothing."""
    for letter in letters:
        await queue.put([letter.job])
        await queue.discard(letter)
