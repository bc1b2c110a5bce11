"""The plain records that are stored, and that pass between the library's parts."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeAlias

from pydantic import BeforeValidator, PlainSerializer

Role: TypeAlias = Literal["user", "assistant", "note", "summary"]
Visibility: TypeAlias = Literal["local", "shared"]
Scope: TypeAlias = Literal["local", "shared", "merged"]
State: TypeAlias = Literal["active", "faded", "merged", "superseded", "suppressed"]
Signal: TypeAlias = Literal["dopamine", "gaba", "serotonin", "acetylcholine", "norepinephrine"]
Alert: TypeAlias = Literal["frustration", "topic shift"]
ReferenceKind: TypeAlias = Literal["past", "correction", "answer", "current"]

_SIGNS: dict[ReferenceKind, str] = {"past": "~", "correction": "!", "answer": "=", "current": ""}
DEFAULT_NAMESPACE = "default"
ROLE_PLAY = "role_play"  # in a turn's metadata: the app had given the user a part to play
UNKNOWN_AUTHOR = "unknown_author"  # there too: it came in the user's role, and an app may have written it
GIVEN_READING = "given_reading"  # in that of a note: what it states, which the user has said by hand
GIVEN_AGAIN = "given_again"  # in that of a reply: a second request has had these very words
EXPIRES_AT = "expires_at_seconds"  # in that of an imported memory: when it is to be hidden
SECTION = "section-"  # begins the id of a document's section, which is none of the user's own memories
DAY = timedelta(days=1)


def new_id() -> str:
    return secrets.token_hex(16)


def sections_among(ids: Iterable[str]) -> set[str]:
    return {key for key in ids if key.startswith(SECTION)}


def moment_at(seconds: float) -> datetime:
    """On Windows, `datetime.fromtimestamp` refuses a time before 1970."""
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def utc_now() -> datetime:
    return datetime.now(UTC)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Owner:
    """Whose memory it is. A user `within` another is a separate user, who is erased along with the outer one."""

    user: str
    namespace: str = DEFAULT_NAMESPACE
    within: str | None = None

    @cached_property
    def key(self) -> str:
        return digest(self.namespace, self.within, self.user)

    @cached_property
    def outer_key(self) -> str:
        """The key of the user whom this one is within; otherwise its own."""
        return self.key if self.within is None else Owner(self.within, self.namespace).key

    @cached_property
    def shelves(self) -> tuple["Owner", "Owner"]:
        """The holders of the tenant's documents and of the outer user's. No request can give an empty name."""
        return Owner("", self.namespace), Owner("", self.namespace, self.within or self.user)


class Viewer(NamedTuple):
    """From where a user's memory is seen: by which agent, if any, and in which project, if any."""

    agent_id: str | None = None
    project_id: str | None = None


@dataclass(frozen=True, slots=True)
class Message:
    """One message of a chat, as text. Only the roles `user` and `assistant` are ever learned.

    An app may write in the user's role. Its message is not stored, and one of an `unknown` author states nothing.
    """

    role: str
    content: str
    name: str | None = None
    created_at: datetime | None = None
    author: Literal["person", "app", "unknown"] = "person"


@dataclass(frozen=True, slots=True, kw_only=True)
class MemoryRecord:
    """A stored turn, note or summary.

    `importance` decays from `full_importance` while the memory goes unused. A turn `follows` the one before it in its
    conversation. `sources` are what a summary cites, or what the model had been shown when it wrote a reply.
    """

    id: str = field(default_factory=new_id)
    content: str
    role: Role
    kind: str
    created_at: datetime
    stored_at: datetime
    timezone: str | None = None
    speaker: str | None = None
    conversation_id: str | None = None
    agent_id: str | None = None
    project_id: str | None = None
    visibility: Visibility = "local"
    source: str = "chat"
    provenance: str | None = None
    category: str = "general"
    tags: tuple[str, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    importance: float = 0.5
    full_importance: float = 0.5
    rated_by: Literal["rule", "helper", "caller"] = "rule"
    pinned: bool = False
    state: State = "active"
    replaced_by: str | None = None
    uses: int = 0
    used_at: datetime | None = None
    follows: str | None = None
    sources: tuple[str, ...] = ()

    @property
    def is_first_hand(self) -> bool:
        """Said by a user or stored by a caller, and not written by a model."""
        return self.role in ("user", "note")

    @property
    def is_excerpt(self) -> bool:
        """What needs no hiding of a suppressed message, for which it stands in. `source` is the role of that."""
        return self.role == "summary" and self.kind == "excerpt" and len(self.sources) == 1

    @property
    def voice(self) -> str:
        """The role whose words these are."""
        return self.source if self.is_excerpt else self.role

    @property
    def is_in_force(self) -> bool:
        """Neither hidden nor replaced by another. One that has faded still counts."""
        return self.state in ("active", "faded")

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.agent_id, self.project_id)

    def is_recallable_by(self, viewer: Viewer, *, in_any_project: bool = False) -> bool:
        """What was said outside any project is recalled in all of them."""
        is_the_agents = self.agent_id == viewer.agent_id or self.visibility == "shared"
        return is_the_agents and (in_any_project or self.project_id in (None, viewer.project_id))

    def is_open_to(self, agent_id: str | None) -> bool:
        """An agent may look at its own memories and the shared ones. With no agent, the user may look at all."""
        return agent_id in (None, self.agent_id) or self.visibility == "shared"


@dataclass(frozen=True, slots=True)
class Passage:
    """The span of a memory that is searched as one, with its vector as half-precision floats."""

    memory_id: str
    start: int
    stop: int
    model: str | None = None
    vector: bytes | None = None


@dataclass(slots=True)  # not frozen: dozens are made for each request, and explained once they are chosen
class Shown:
    """One line of a recall, by reference: the log must hold nothing that a deletion would have to chase."""

    id: str
    start: int
    stop: int
    times: int = 1
    score: float = 0
    reasons: tuple[str, ...] = ()  # the features that counted most
    outdated: tuple[str, ...] = ()  # the ids of its caveats, such as the retired facts that it states


class Reference(NamedTuple):
    """What a line of a block tells of: a fact, rule or memory as it stands, as past or as corrected; or an answer."""

    id: str
    kind: ReferenceKind = "current"

    @classmethod
    def of(cls, stored: str) -> "Reference":
        kind: ReferenceKind = next(kind for kind, sign in _SIGNS.items() if stored.startswith(sign))
        return cls(stored.removeprefix(_SIGNS[kind]), kind)

    def as_stored(self) -> str:
        """In the queue, the recall log and exports, a sign before the id gives the kind."""
        return _SIGNS[self.kind] + self.id


StoredReference: TypeAlias = Annotated[
    Reference,
    BeforeValidator(lambda given: Reference.of(given) if isinstance(given, str) else given),
    PlainSerializer(Reference.as_stored),
]


@dataclass(frozen=True, slots=True)
class Briefing:
    """What a block says before its turns: the ids of rules and of the profile's entries, and the facts.

    `sources` are the turns behind it all.
    """

    rules: tuple[str, ...] = ()
    profile: tuple[str, ...] = ()
    facts: tuple[StoredReference, ...] = ()
    alert: Alert | None = None
    cautions: bool = False
    sources: tuple[str, ...] = ()


NO_BRIEFING = Briefing()


@dataclass(frozen=True, slots=True, kw_only=True)
class Recall:
    """An entry of the recall log: what one request was given or, if it `is_shadow`, would have been.

    `request` is the fingerprint of its question, and `rollout` the percentage of users who had memory at the time.
    """

    id: str = field(default_factory=new_id)
    at: datetime
    agent_id: str | None = None
    project_id: str | None = None
    conversation_id: str | None = None
    request: str | None = None
    shown: tuple[Shown, ...] = ()
    briefing: Briefing = NO_BRIEFING
    model: str | None = None
    vector: bytes | None = None
    rollout: float = 100
    is_shadow: bool = False
    failure: str | None = None  # why the request got no reply or no recall: "HTTP 429", "degraded; timeout"
    helped: float | None = None  # the latest feedback on it as a whole

    @property
    def was_used(self) -> bool:
        """Whether a model answered with it in view."""
        return not self.is_shadow and self.failure is None

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.agent_id, self.project_id)


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """One piece of feedback on one memory. `vector` is that of the question that it helped with, or did not."""

    memory_id: str
    helped: float
    at: datetime
    agent_id: str | None = None
    recall_id: str | None = None
    reason: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    model: str | None = None
    vector: bytes | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """Two memories that were recalled together, with the reports on whether that helped."""

    first: str
    second: str
    together: int
    helped: float
    failed: float
    used_at: datetime

    @property
    def uncertainty(self) -> float:
        """1 with no reports; it falls as they agree and rises again when they conflict."""
        return (1 + 2 * min(self.helped, self.failed)) / (1 + self.helped + self.failed)

    def strength(self, now: datetime, half_life_days: float) -> float:
        """From 0 to 1. Being shown together counts for little, or recall would teach itself its own habits."""
        support = self.helped + 0.04 * min(self.together, 10)
        return support / (support + self.failed + 1) * halved(now - self.used_at, half_life_days)


@dataclass(frozen=True, slots=True)
class Firing:
    """One firing of a signal: what set it off, in which memory, and the ids of what it acted on."""

    id: str
    signal: Signal
    trigger: str
    at: datetime
    memory_id: str | None
    targets: tuple[str, ...]

    @classmethod
    def of(cls, signal: Signal, trigger: str, memory: MemoryRecord, targets: Iterable[str]) -> Self:
        return cls(firing_id(signal, trigger, memory.id), signal, trigger, memory.created_at, memory.id, tuple(targets))

    @classmethod
    def upon(cls, signal: Signal, trigger: str, memory: MemoryRecord, at: datetime) -> Self:
        """For what was done to a memory, not said in it."""
        return cls(new_id(), signal, trigger, at, memory.id, (memory.id,))


def firing_id(signal: Signal, cause: str, memory_id: str) -> str:
    return digest(signal, cause, memory_id)


@dataclass(frozen=True, slots=True)
class Switch:
    """A rule, cluster, claim or firing that the user has turned on or off. It goes when `memory_id` is deleted.

    With a `vector`, it is the user's verdict on whether texts like that one have the intent `target`.
    """

    target: str
    on: bool
    at: datetime
    memory_id: str | None = None
    vector: bytes | None = None


def halved(age: timedelta, half_life_days: float) -> float:
    return float(0.5 ** (max(age / DAY, 0) / half_life_days))
