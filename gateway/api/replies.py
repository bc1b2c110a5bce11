"""The answers that routes of several kinds give."""

from typing import Self

from pydantic import BaseModel, Field

from memory_core.model import Also, Deletion


class Done(BaseModel):
    ok: bool = True


class Deleted(BaseModel):
    deleted: int = Field(description="How many memories went whole, summaries included.")
    also: Also = ()

    @classmethod
    def of(cls, deletion: Deletion) -> Self:
        return cls(deleted=int(deletion), also=deletion.also)
