"""What every queue promises.

Each user has a lane, in which jobs keep their order. A worker leases one lane at a time, the one that has waited
longest, so a busy user holds up nobody. A job leaves only when it is settled: it may be delivered twice, but is
never lost, and the store's receipts make a second delivery do nothing.
"""

from collections.abc import AsyncIterator, Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple, Protocol, Self

from pydantic import ValidationError

from memory_core import NotFoundError, Owner
from memory_core.records import Observation

MAX_MARKS = 8  # a job with so many is a part of a transcript, and no turn of a chat


def lane_of(owner: Owner) -> str:
    return f"{owner.outer_key}:{owner.key}"


def user_key_of(lane: str) -> str:
    return lane.partition(":")[2]


def lanes_within(owner: Owner) -> str:
    """The prefix of a user's own lane, and of the lanes of the users within."""
    return lane_of(owner) if owner.within else f"{owner.key}:"


@dataclass(frozen=True, slots=True)
class Job:
    """`marks` are the fingerprints of its turns, by which a request can tell that it holds them already."""

    id: str
    lane: str
    marks: str
    payload: bytes

    @classmethod
    def of(cls, observation: Observation) -> Self:
        marks = " ".join(said.fingerprint for said in observation.utterances[:MAX_MARKS])
        return cls(observation.id, lane_of(observation.owner), marks, observation.model_dump_json().encode())

    def observation(self) -> Observation:
        return Observation.model_validate_json(self.payload)


class Sent(NamedTuple):
    """A job that was handed to Redis, without its words."""

    id: str
    lane: str


@dataclass(frozen=True, slots=True)
class Lease:
    """The first jobs of one lane. `failures` counts how often the very first has failed, or lost its worker."""

    lane: str
    token: str
    failures: int
    jobs: list[Job]
    positions: list[str]  # where the back end keeps each job


@dataclass(slots=True)
class Outcome:
    """The first `finished` jobs leave the lane, those in `dead` for the dead letters. The rest wait `retry_in`."""

    finished: int = 0
    dead: dict[str, str] = field(default_factory=dict)  # job id: cause
    failures: int = 0
    retry_in: float = 0


@dataclass(frozen=True, slots=True)
class DeadLetter:
    job: Job
    cause: str
    at: float
    position: str


@dataclass(frozen=True, slots=True)
class Backlog:
    """`lag_seconds` is the age of the oldest job."""

    jobs: int = 0
    lag_seconds: float = 0
    dead_letters: int = 0

    def __add__(self, other: "Backlog") -> "Backlog":
        lag = max(self.lag_seconds, other.lag_seconds)
        return Backlog(self.jobs + other.jobs, lag, self.dead_letters + other.dead_letters)


class Queue(Protocol):
    @property
    def fault(self) -> str | None:
        """What is known to be wrong, without asking."""

    async def put(self, jobs: Sequence[Job], /) -> None:
        """Returns once the jobs are durable."""

    async def waiting(self, lane: str, *, hurried: bool = False) -> dict[str, str]:
        """The marks of the lane's unsettled jobs, by id. In a hurry it may miss what another process has just spilt."""

    async def peek(self, lane: str, ids: Collection[str]) -> list[Job]:
        """Those of these jobs that are unsettled, in order. They stay in their lane."""

    async def lease(self, limit: int, seconds: float) -> Lease | None: ...

    async def renew(self, lease: Lease, seconds: float) -> None: ...

    async def settle(self, lease: Lease, outcome: Outcome) -> None:
        """Does nothing if the lease has run out and another worker has the lane."""

    async def purge(self, prefix: str, concerns: Callable[[Job], bool]) -> None:
        """Deletes the jobs and dead letters that it concerns, in lanes that begin with the prefix."""

    async def scrub(self) -> None:
        """Wipes what settled and purged jobs have left on disk."""

    async def backlog(self) -> Backlog: ...

    def jobs(self) -> AsyncIterator[Job]:
        """Every unsettled job, those of each lane in order."""

    async def dead_letters(self) -> list[DeadLetter]: ...

    async def discard(self, letter: DeadLetter) -> None: ...

    async def aclose(self) -> None: ...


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
