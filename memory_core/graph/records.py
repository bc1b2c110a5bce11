"""What the graph hands out: immutable snapshots, safe to keep and to serialise."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import PlainSerializer

from memory_core.model import moment_at
from memory_core.reading.record import Claim

USER_ID = "user"

ClaimKey = tuple[str, int]
"""A turn's id, and the claim's index in that turn."""

Instant = Annotated[float, PlainSerializer(moment_at, return_type=datetime)]
"""Seconds since 1970; in JSON, a date and time."""

State = Literal["current", "retired", "past"]
"""A retired fact was current until a later turn; a past one was history when it was told."""


def first_and_latest(sources: tuple[str, ...]) -> tuple[str, ...]:
    """What was said many times is worded from the first or the last of them, so a line need name only those."""
    return sources if len(sources) <= 12 else (*sources[:3], *sources[-9:])


def stable_id(prefix: str, *parts: object) -> str:
    return f"{prefix}_{hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()}"


def stated_fact_id(*origin: object) -> str:
    """A stated fact is known by where it came from: a claim, or the suggestion that the user confirmed."""
    return stable_id("f", *origin)


def claimed_fact_id(turn_id: str, claim: Claim) -> str:
    """It goes by what is claimed, not by its place in the turn, so that no edit gives the id to another fact."""
    value = claim.object if isinstance(claim.object, str) else claim.object.label
    return stated_fact_id(turn_id, claim.subject.label, claim.predicate, value, claim.negated, claim.time)


@dataclass(frozen=True)
class Fact:
    id: str
    subject: str
    predicate: str
    object: str
    negated: bool
    subject_id: str
    object_id: str
    phrase: str  # without the subject: "lives in Namur"
    sources: tuple[str, ...]  # turn ids
    claims: tuple[ClaimKey, ...] = ()  # leave these out of the fold to suppress it
    state: State = "current"
    valid_from: Instant | None = None
    valid_until: Instant | None = None
    retired_by: str | None = None
    corrected: bool = False  # retired as a mistake, so it never held
    confidence: float = 1.0
    priority: bool = False
    inferred: bool = False
    premises: tuple[str, ...] = ()  # fact ids
    path: tuple[str, ...] = ()  # the premises as sentences
    confirmed: str | None = None  # the suggestion that the user confirmed; `sources` then name its two entities
    alternatives: tuple[str, ...] = ()  # other readings of a chain, or doubtful values that stand beside it
    began: str | None = None  # as far as the user's words tell: "March 2025", "by 4 March 2025"
    ended: str | None = None

    @property
    def bare_sentence(self) -> str:
        """With the subject, and no word of whether it still holds: "X lives in Haifa", "user's sister is X"."""
        joined = self.phrase.replace("-", "_").replace(" ", "_")
        is_possessive = joined.startswith(tuple(f"{self.predicate}_{verb}" for verb in ("is_", "was_", "has_died")))
        return f"{self.subject}'s {self.phrase}" if is_possessive else f"{self.subject} {self.phrase}"

    @property
    def cited(self) -> tuple[str, ...]:
        return self.sources if self.inferred else first_and_latest(self.sources)

    @property
    def sentence(self) -> str:
        return self.bare_sentence if self.state == "current" else f"formerly: {self.bare_sentence}"


@dataclass(frozen=True)
class Entity:
    id: str
    name: str
    aliases: tuple[str, ...]
    kind: str  # user, person, pet, place, organisation or thing
    mentions: tuple[str, ...]  # turn ids
    corrections: int
    sensitivity: float  # added to a doubtful claim's confidence when it would retire a fact


@dataclass(frozen=True)
class Answer:
    answer: str | bool | int | list[str] | None = None
    alternatives: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    by: Literal["query", "chronology", "reasoner"] = "query"


@dataclass(frozen=True)
class Description:
    entity: Entity
    facts: tuple[Fact, ...]
    history: tuple[Fact, ...]
    text: str


@dataclass(frozen=True)
class RelationUse:
    name: str
    facts: int
    one_valued: bool
    inverse: str | None
    priority: bool


@dataclass(frozen=True)
class Statistics:
    entities: int
    relations: int
    stated: int
    inferred: int
    retired: int
    past: int


@dataclass(frozen=True)
class Connectivity:
    components: tuple[tuple[str, ...], ...]  # entity ids, the largest part first
    connected: bool
    reachable_from_user: int
