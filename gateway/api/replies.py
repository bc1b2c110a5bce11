"""The answers that routes of several kinds give, lists a page at a time, and streams of events."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Self, TypeVar

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from gateway.protocols.base import event_of
from gateway.providers.base import EVENT_STREAM
from gateway.wire import as_api_error
from memory_core import MemoryCoreError
from memory_core.records import as_json
from memory_core.results import Also, Deletion

log = logging.getLogger(__name__)

T = TypeVar("T")

MAX_OFFSET = 2**31 - 1


class Page(BaseModel, Generic[T]):
    data: list[T]
    has_more: bool = False
    total: int


@dataclass(frozen=True)
class Paging:
    limit: Annotated[int, Query(ge=1, le=5000)] = 500
    offset: Annotated[int, Query(ge=0, le=MAX_OFFSET)] = 0

    def of(self, items: Sequence[T]) -> dict[str, Any]:
        return self.part(items[self.offset : self.offset + self.limit], len(items))

    def part(self, items: Sequence[T], total: int) -> dict[str, Any]:
        return {"data": items, "has_more": self.offset + self.limit < total, "total": total}


Paged = Annotated[Paging, Depends()]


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


def watched(work: Callable[[Callable[[dict[str, Any]], bool]], object]) -> StreamingResponse:
    """Streams what `work` tells, then its result or its error. Telling returns whether anybody is still listening."""
    loop, told, hung_up = asyncio.get_running_loop(), asyncio.Queue[dict[str, Any] | None](), threading.Event()

    def tell(event: dict[str, Any]) -> bool:
        loop.call_soon_threadsafe(told.put_nowait, event)
        return not hung_up.is_set()

    async def events() -> AsyncIterator[bytes]:
        running = loop.run_in_executor(None, work, tell)
        running.add_done_callback(lambda _: told.put_nowait(None))
        try:
            while (event := await told.get()) is not None:
                yield event_of(event)
            yield event_of(as_json(running.result()))
        except MemoryCoreError as error:
            log.warning("a streamed call failed: %s", type(error).__name__)  # its message may quote the user's file
            yield event_of(as_api_error(error).in_openai_shape())
        finally:
            hung_up.set()

    return StreamingResponse(events(), media_type=EVENT_STREAM)
