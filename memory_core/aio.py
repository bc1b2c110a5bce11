"""`Memory` for asyncio: the same methods, each run in a thread."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Generator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from memory_core.memory import Memory
from memory_core.results import Hit

P = ParamSpec("P")
R = TypeVar("R")


def _threaded(
    method: Callable[Concatenate[Memory, P], R],
) -> Callable[Concatenate["AsyncMemory", P], Coroutine[Any, Any, R]]:
    async def call(self: "AsyncMemory", /, *args: P.args, **kwargs: P.kwargs) -> R:
        return await asyncio.to_thread(method, self.sync, *args, **kwargs)

    wraps(method)(call)
    return call


def _streamed(
    method: Callable[Concatenate[Memory, P], Generator[Hit, None, None]],
) -> Callable[Concatenate["AsyncMemory", P], AsyncIterator[Hit]]:
    async def stream(self: "AsyncMemory", /, *args: P.args, **kwargs: P.kwargs) -> AsyncIterator[Hit]:
        hits = method(self.sync, *args, **kwargs)
        try:
            while (hit := await asyncio.to_thread(next, hits, None)) is not None:
                yield hit
        finally:
            await asyncio.to_thread(hits.close)

    wraps(method)(stream)
    return stream


class AsyncMemory:
    """Wraps a `Memory`. Reach its attributes through `run`: `await memory.run(lambda m: m.memories.all())`."""

    def __init__(self, sync: Memory) -> None:
        self.sync = sync

    @classmethod
    async def open(cls, *args: Any, **kwargs: Any) -> Self:
        """Takes `Memory`'s arguments, and loads the models without holding up the event loop."""
        return cls(await asyncio.to_thread(Memory, *args, **kwargs))

    process = _threaded(Memory.process)
    observe = _threaded(Memory.observe)
    end_session = _threaded(Memory.end_session)
    remember = _threaded(Memory.remember)
    remember_many = _threaded(Memory.remember_many)
    recall = _threaded(Memory.recall)
    recall_stream = _streamed(Memory.recall_stream)
    pause = _threaded(Memory.pause)
    merge = _threaded(Memory.merge)
    feedback = _threaded(Memory.feedback)
    forget = _threaded(Memory.forget)
    correct = _threaded(Memory.correct)
    maintain = _threaded(Memory.maintain)
    stats = _threaded(Memory.stats)
    export = _threaded(Memory.export)
    erase = _threaded(Memory.erase)
    purge = _threaded(Memory.purge)
    catch_up = _threaded(Memory.catch_up)
    rebuild = _threaded(Memory.rebuild)
    close = _threaded(Memory.close)

    async def run(self, call: Callable[[Memory], R]) -> R:
        return await asyncio.to_thread(call, self.sync)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
