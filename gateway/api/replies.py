"""The answers that routes of several kinds give, and lists a page at a time."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, Self, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, Field

from memory_core.model import Also, Deletion

T = TypeVar("T")

MAX_OFFSET = 2**31 - 1


class Page(BaseModel, Generic[T]):
    data: list[T]
    has_more: bool = False
    total: int


class Paging(BaseModel):
    limit: int
    offset: int

    def of(self, items: Sequence[T]) -> dict[str, Any]:
        return self.part(items[self.offset : self.offset + self.limit], len(items))

    def part(self, items: Sequence[T], total: int) -> dict[str, Any]:
        return {"data": items, "has_more": self.offset + self.limit < total, "total": total}


async def _paging(
    limit: Annotated[int, Query(ge=1, le=5000)] = 500, offset: Annotated[int, Query(ge=0, le=MAX_OFFSET)] = 0
) -> Paging:
    return Paging(limit=limit, offset=offset)


Paged = Annotated[Paging, Depends(_paging)]


class Done(BaseModel):
    ok: bool = True


class Deleted(BaseModel):
    deleted: int = Field(description="How many memories went whole, summaries included.")
    also: Also = ()

    @classmethod
    def of(cls, deletion: Deletion) -> Self:
        return cls(deleted=int(deletion), also=deletion.also)


class Applied(BaseModel):
    applied: int = Field(description="How many memories the feedback applied to.")
