"""What the library's calls return."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from operator import not_
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field

from memory_core.model import MemoryRecord, Recall, Role

Change: TypeAlias = Literal["deleted", "shortened", "hidden", "partly hidden"]


@dataclass(frozen=True, slots=True)
class SideEffect:
    """What a call does to a memory that it did not name. `sentences` are those that go, or are hidden."""

    id: str
    role: Role
    conversation_id: str | None
    change: Change
    sentences: tuple[str, ...]


Also: TypeAlias = Annotated[
    tuple[SideEffect, ...], Field(exclude_if=not_, description="What else is touched. Left out where nothing is.")
]


@dataclass(frozen=True, kw_only=True, eq=False)
class Changed(MemoryRecord):
    """A memory as a call has left it, and what else that call has touched. It equals the memory."""

    also: Also = ()

    @classmethod
    def of(cls, memory: MemoryRecord, also: Iterable[SideEffect]) -> Self:
        return cls(**_fields_of(memory), also=tuple(also))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MemoryRecord) and _fields_of(self) == _fields_of(other)


def _fields_of(memory: MemoryRecord) -> dict[str, Any]:
    return {each.name: getattr(memory, each.name) for each in fields(MemoryRecord)}


class Deletion(int):
    """How many memories went whole, and what the call has touched beside those that it named."""

    also: tuple[SideEffect, ...]

    def __new__(cls, count: int, also: Iterable[SideEffect] = ()) -> Self:
        deletion = super().__new__(cls, count)
        deletion.also = tuple(also)
        return deletion


@dataclass(frozen=True, slots=True)
class Erasure:
    """How many turns and notes go with a user: their own, and by name those of the users within."""

    memories: int
    within: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Hit:
    """A memory that a search found. `text` is the passage that matched; `parts` add up to `score`.

    A bare answer, such as "43", comes with the `question` that it answers.
    """

    memory: MemoryRecord
    text: str
    score: float
    parts: Mapping[str, float]
    why: str
    question: str = ""


class Hits(list[Hit]):
    """A list of hits, and the id under which feedback can be given on all of them."""

    def __init__(self, hits: Iterable[Hit], recall_id: str) -> None:
        super().__init__(hits)
        self.recall_id = recall_id


@dataclass(frozen=True, slots=True)
class Context:
    """What `process()` found: the block for the prompt, empty with nothing to say, and its log entry."""

    block: str
    recall: Recall


@dataclass(slots=True)
class MaintenanceReport:
    """How many memories one pass decayed, faded (`pruned`), merged, summarised, had rated, and deleted by age."""

    decayed: int = 0
    pruned: int = 0
    merged: int = 0
    abstracted: int = 0
    rated: int = 0
    expired: int = 0
    resolved: int = 0  # entities that the pipeline merged into others
    suggested: int = 0  # links that it now proposes


@dataclass(frozen=True, slots=True)
class Stats:
    """Counts of one user's turns and notes, and of what was derived from them."""

    total: int
    by_state: Mapping[str, int]
    by_kind: Mapping[str, int]
    by_category: Mapping[str, int]
    mean_importance: float
    conversations: int
    summaries: int
    links: int
    feedback: int
