"""The durable queue that needs no server: tables in PostgreSQL, or in a file apart from the store's."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa

from gateway.errors import QueueError
from gateway.queue.contract import Backlog, DeadLetter, Job, Lease, Outcome, Sent
from memory_core import MemoryCoreError
from memory_core.model import new_id
from memory_core.storage import Database, Location, Serial, in_chunks

metadata = sa.MetaData()

T = TypeVar("T")

MIGRATIONS = Path(__file__).parent / "migrations"
PAGE = 200
PURGED_AT_ONCE = 20  # so few that a full disk's reserve has room for it


def _job_table(name: str, *more: sa.Column[str] | sa.Column[float]) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("seq", Serial, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("lane", sa.Text, nullable=False),
        sa.Column("marks", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        *more,
        sa.Column("payload", sa.LargeBinary, nullable=False),
        sa.Index(f"{name}_in_order", "lane", "seq"),
        sqlite_autoincrement=True,
    )


# Times are seconds since 1970.
jobs = _job_table("queue_jobs")
dead_letters = _job_table("queue_dead_letters", sa.Column("cause", sa.Text, nullable=False))

# A lane with jobs has a row here. Leasing it, or backing off, moves `due_at` into the future.
lanes = sa.Table(
    "queue_lanes",
    metadata,
    sa.Column("lane", sa.Text, primary_key=True),
    sa.Column("due_at", sa.Double, nullable=False, index=True),
    sa.Column("token", sa.Text),
    sa.Column("failures", sa.Integer, nullable=False),
)

# The jobs that wait in Redis, by which their loss is known.
sent = sa.Table(
    "queue_sent",
    metadata,
    sa.Column("seq", Serial, primary_key=True),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("lane", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)


_IN_LANE = jobs.c.lane == sa.bindparam("name")
_WAITING = sa.select(jobs.c.id, jobs.c.marks).where(_IN_LANE)
_FIRST_JOBS = jobs.select().where(_IN_LANE).order_by(jobs.c.seq).limit(sa.bindparam("limit"))
_IS_DUE = lanes.c.due_at <= sa.bindparam("now")
_LONGEST_DUE = sa.select(lanes.c.lane).where(_IS_DUE).order_by(lanes.c.due_at).limit(1)
_TAKE = (
    lanes.update()
    .where(_IS_DUE, lanes.c.lane == _LONGEST_DUE.with_for_update(skip_locked=True).scalar_subquery())
    # A token that is still there is that of a worker who never came back.
    .values(failures=lanes.c.failures + sa.case((lanes.c.token.is_(None), 0), else_=1))
    .returning(lanes.c.lane, lanes.c.failures)
)
_UPDATE_HELD = lanes.update().where(lanes.c.lane == sa.bindparam("name"), lanes.c.token == sa.bindparam("held"))
_DELETE_JOBS = jobs.delete().where(jobs.c.seq.in_(sa.bindparam("positions", expanding=True))).returning(jobs.c.id)
_ADD_JOBS = jobs.insert()
_CLOSE_IF_EMPTY = lanes.delete().where(lanes.c.lane == sa.bindparam("name"), ~sa.exists().where(_IN_LANE))
_BACKLOG = sa.select(
    sa.select(sa.func.count()).select_from(jobs).scalar_subquery(),
    sa.select(jobs.c.at).order_by(jobs.c.seq).limit(1).scalar_subquery(),
    sa.select(sa.func.count()).select_from(dead_letters).scalar_subquery(),
)
# The update changes nothing, but locks the row against a worker that is about to find the lane empty.
_OPEN_LANE = sa.text(
    "INSERT INTO queue_lanes (lane, due_at, failures) VALUES (:lane, :now, 0) "
    "ON CONFLICT (lane) DO UPDATE SET failures = queue_lanes.failures"
)


class EmbeddedQueue:
    def __init__(self, location: Location) -> None:
        self._database = Database(location, MIGRATIONS)
        self._is_local = isinstance(location, Path)
        self._threads = ThreadPoolExecutor(4, "queue")
        self._gathering: tuple[list[Job], asyncio.Task[None]] | None = None
        self._committing = asyncio.Lock()

    @property
    def fault(self) -> str | None:
        return self._database.fault

    async def put(self, new: Sequence[Job], /) -> None:
        """Jobs that come during a commit share the next, so that busy times cost few syncs."""
        if self._gathering is None:
            batch: list[Job] = []
            self._gathering = batch, asyncio.create_task(self._commit(batch))
        batch, committed = self._gathering
        batch += new
        await asyncio.shield(committed)

    async def waiting(self, lane: str, *, hurried: bool = False) -> dict[str, str]:
        return {job_id: marks for job_id, marks in await self._glance(_WAITING, name=lane)}  # noqa: C416

    async def peek(self, lane: str, ids: Collection[str]) -> list[Job]:
        wanted = jobs.select().where(jobs.c.lane == lane, jobs.c.id.in_(ids)).order_by(jobs.c.seq)
        return [_job(row) for row in await self._read(lambda db: db.execute(wanted).all())]

    async def lease(self, limit: int, seconds: float) -> Lease | None:
        def take(db: sa.Connection) -> Lease | None:
            now, token = self._now(), new_id()
            if (taken := db.execute(_TAKE, {"now": now, "due_at": now + seconds, "token": token}).first()) is None:
                return None
            rows = db.execute(_FIRST_JOBS, {"name": taken.lane, "limit": limit}).all()
            return Lease(taken.lane, token, taken.failures, [_job(row) for row in rows], [str(row.seq) for row in rows])

        # An idle worker asks often, and should not take the write lock to hear "no".
        is_due = await self._glance(_LONGEST_DUE, now=self._now())
        return await self._write(take, synced=False) if is_due else None

    async def renew(self, lease: Lease, seconds: float) -> None:
        await self._write(lambda db: _update_if_held(db, lease, due_at=self._now() + seconds))

    async def settle(self, lease: Lease, outcome: Outcome) -> None:
        def write(db: sa.Connection) -> None:
            now = self._now()
            if not _update_if_held(db, lease, due_at=now + outcome.retry_in, failures=outcome.failures, token=None):
                return
            positions = [int(position) for position in lease.positions[: outcome.finished]]
            # A job that was purged while the worker had it must not come back as a dead letter.
            settled = db.scalars(_DELETE_JOBS, {"positions": positions}).all()
            for job in lease.jobs:
                if job.id in outcome.dead and job.id in settled:
                    db.execute(dead_letters.insert(), asdict(job) | {"at": now, "cause": outcome.dead[job.id]})
            db.execute(_CLOSE_IF_EMPTY, {"name": lease.lane})

        await self._write(write, synced=False)  # at worst the jobs are delivered again

    async def purge(self, prefix: str, concerns: Callable[[Job], bool]) -> None:
        def concerned(table: sa.Table, db: sa.Connection) -> list[int]:
            rows = db.execute(table.select().where(table.c.lane.startswith(prefix)))
            return [row.seq for row in rows if concerns(_job(row))]

        for table in (jobs, dead_letters):  # in the order in which a job moves
            for positions in in_chunks(await self._read(partial(concerned, table)), PURGED_AT_ONCE):
                await self._write(partial(_delete, table, positions))

    async def scrub(self) -> None:
        await self._run(self._database.scrub)

    async def backlog(self) -> Backlog:
        count, oldest, dead = await self._read(lambda db: db.execute(_BACKLOG).one())
        return Backlog(count, max(self._now() - oldest, 0) if count else 0, dead)

    async def jobs(self) -> AsyncIterator[Job]:
        def page(db: sa.Connection) -> Sequence[sa.Row[Any]]:
            return db.execute(jobs.select().where(jobs.c.seq > after).order_by(jobs.c.seq).limit(PAGE)).all()

        after = 0
        while rows := await self._read(page):
            for row in rows:
                yield _job(row)
            after = rows[-1].seq

    async def dead_letters(self) -> list[DeadLetter]:
        rows = await self._read(lambda db: db.execute(dead_letters.select().order_by(dead_letters.c.seq)).all())
        return [DeadLetter(_job(row), row.cause, row.at, str(row.seq)) for row in rows]

    async def discard(self, letter: DeadLetter) -> None:
        if letter.position.isdigit():  # or it is one of Redis's
            chosen = (dead_letters.c.seq == int(letter.position), dead_letters.c.id == letter.job.id)
            await self._write(lambda db: db.execute(dead_letters.delete().where(*chosen)))

    async def bury(self, letters: Sequence[DeadLetter]) -> None:
        """Takes in another queue's dead letters."""
        if rows := [asdict(letter.job) | {"at": letter.at, "cause": letter.cause} for letter in letters]:
            await self._write(lambda db: db.execute(dead_letters.insert(), rows))

    async def note_sent(self, new: Sequence[Sent]) -> None:
        if rows := [job._asdict() for job in new]:
            await self._write(lambda db: db.execute(sent.insert(), rows), synced=False)

    async def sent(self, after: int = 0, limit: int | None = None, prefix: str = "") -> dict[int, Sent]:
        """By position."""
        page = sent.select().where(sent.c.seq > after, sent.c.lane.startswith(prefix)).order_by(sent.c.seq).limit(limit)
        return {row.seq: Sent(row.id, row.lane) for row in await self._read(lambda db: db.execute(page).all())}

    async def strike_off(self, positions: Sequence[int]) -> set[str]:
        """Returns the ids of those sent jobs that were still on record."""
        return await self._write(partial(_delete, sent, positions), synced=False) if positions else set()

    async def aclose(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)
        self._database.close()

    def _now(self) -> float:
        return self._database.now().timestamp()

    async def _commit(self, batch: list[Job]) -> None:
        def insert(db: sa.Connection) -> None:
            now = self._now()
            db.execute(_OPEN_LANE, [{"lane": lane, "now": now} for lane in sorted({job.lane for job in batch})])
            db.execute(_ADD_JOBS, [asdict(job) | {"at": now} for job in batch])

        async with self._committing:
            self._gathering = None
            if batch:
                await self._write(insert)

    async def _glance(self, query: sa.Select[*tuple[Any, ...]], **parameters: str | float) -> Sequence[Sequence[Any]]:
        if not self._is_local:
            return await self._run(lambda: self._database.glance(query, **parameters))
        with _translated():  # a reader of a local file waits for nobody, and is done before a thread would wake
            return self._database.glance(query, **parameters)

    async def _read(self, query: Callable[[sa.Connection], T]) -> T:
        def run() -> T:
            with self._database.reading() as db:
                return query(db)

        return await self._run(run)

    async def _write(self, change: Callable[[sa.Connection], T], *, synced: bool = True) -> T:
        def run() -> T:
            with self._database.writing(synced=synced) as db:
                return change(db)

        return await self._run(run)

    async def _run(self, work: Callable[[], T]) -> T:
        if fault := self.fault:  # without waiting for a thread
            raise QueueError(fault)
        with _translated():
            return await asyncio.get_running_loop().run_in_executor(self._threads, copy_context().run, work)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except MemoryCoreError as error:
        raise QueueError(str(error)) from error


def _delete(table: sa.Table, positions: Sequence[int], db: sa.Connection) -> set[str]:
    statements = (table.delete().where(table.c.seq.in_(chunk)).returning(table.c.id) for chunk in in_chunks(positions))
    return {job_id for statement in statements for job_id in db.scalars(statement)}


def _update_if_held(db: sa.Connection, lease: Lease, **values: object) -> bool:
    return bool(db.execute(_UPDATE_HELD, {"name": lease.lane, "held": lease.token, **values}).rowcount)


def _job(row: sa.Row[Any]) -> Job:
    return Job(row.id, row.lane, row.marks, row.payload)
