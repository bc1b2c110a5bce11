"""Moves everything, queued turns included: into a backup file, out of one, or from SQLite to PostgreSQL."""

import asyncio
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import aclosing, closing, contextmanager
from pathlib import Path

from gateway.errors import StartupError
from gateway.queue.contract import Queue
from gateway.queue.embedded import EmbeddedQueue
from gateway.runtime.services import open_queue
from gateway.settings import Settings
from memory_core.storage import Location, Store, copy_store, is_in_use, is_store

Moved = tuple[int, int, int]  # how many users, memories and jobs

JOBS_AT_ONCE = 200


async def back_up(settings: Settings, file: Path) -> Moved:
    """A backup is one SQLite file with the store's tables and the queue's, whichever databases they came from."""
    if file.exists():
        raise StartupError(f"{file} already exists; name a new file")
    settings.require_store()
    with _scratch(file.parent) as draft:
        # The queue first: a turn that is learned meanwhile is then in both, which does no harm, and never in neither.
        async with aclosing(open_queue(settings)) as queue:
            jobs = await _copy_queue(queue, draft)
        users, memories = await _copy_store(settings.store_location, draft)
        draft.rename(file)
    return users, memories, jobs


async def restore(settings: Settings, file: Path) -> Moved:
    if not file.is_file():
        raise StartupError(f"there is no file {file}")
    if not is_store(file):
        raise StartupError(f"{file} is not a whole mnemogate backup")
    # Opening an older backup migrates it, so a copy is opened.
    with _scratch(settings.data_path) as copy:
        shutil.copyfile(file, copy)
        return await _move_in(copy, copy, settings)


async def migrate_store(settings: Settings) -> Moved:
    store, queue = settings.store_file, settings.queue_file
    if settings.database_url is None:
        raise StartupError("add `database_url: postgresql://…` to the configuration, to say where the store should go")
    if not store.exists():
        raise StartupError(f"there is no store at {store}; check `data_dir`")
    if is_in_use(store):
        raise StartupError(f"{store} is in use, and what is learned meanwhile would be left behind; stop the gateway")
    moved = await _move_in(store, queue, settings)
    async with aclosing(EmbeddedQueue(queue)) as local:  # it stays in use, for the times when PostgreSQL is away
        await local.purge("", lambda _: True)
        await local.scrub()
    return moved


async def _move_in(store: Path, queue: Path, settings: Settings) -> Moved:
    """The store first, since that refuses a target that is not empty. Jobs find their own way on to Redis."""
    users, memories = await _copy_store(store, settings.store_location)
    async with aclosing(EmbeddedQueue(queue)) as source:
        return users, memories, await _copy_queue(source, settings.database_url or settings.queue_file)


async def _copy_store(source: Location, target: Location) -> tuple[int, int]:
    with closing(Store(source)) as old, closing(Store(target)) as new:
        rows = await asyncio.to_thread(copy_store, old.database, new.database)
    return rows["users"], rows["memories"]


async def _copy_queue(source: Queue, location: Location) -> int:
    async with aclosing(EmbeddedQueue(location)) as target:
        count, batch = 0, []
        async for job in source.jobs():
            batch.append(job)
            count += 1
            if len(batch) == JOBS_AT_ONCE:
                await target.put(batch)
                batch = []
        await target.put(batch)
        letters = await source.dead_letters()
        await target.bury(letters)
    return count + len(letters)


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """A file's name in a private folder, which goes when the block ends."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".mnemogate-") as private:
            yield Path(private) / "backup.db"
    except OSError as error:
        raise StartupError(f"cannot write in {folder}: {error.strerror}") from None
