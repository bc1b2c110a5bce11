"""The answers that routes of several kinds give."""

from pydantic import BaseModel, Field


class Done(BaseModel):
    ok: bool = True


class Deleted(BaseModel):
    deleted: int = Field(description="How many memories went, echoes and summaries included.")
