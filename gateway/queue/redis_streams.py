"""The queue on Redis: a stream for each lane that has jobs, and a sorted set of when each lane is due."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import RedisError, ResponseError

from gateway.errors import QueueError, QueueFullError
from gateway.queue.contract import Backlog, DeadLetter, Job, Lease, Outcome, Sent
from memory_core.model import new_id

PREFIX = "mnemogate:"
DUE, DEAD = f"{PREFIX}due", f"{PREFIX}dead"
SINCE, COUNT = f"{PREFIX}since", f"{PREFIX}count"  # when each lane's first job came; how many jobs there are
TIMEOUT_SECONDS = 1.5
PAGE = 200
TRACE_SECONDS = 10  # for so long a job that has left as it should can be told from one that was lost

# Redis's own clock times the leases, so that the nodes' clocks need not agree.
_PRELUDE = f"""
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local function key(kind, lane) return '{PREFIX}' .. kind .. ':' .. lane end
local function holds(lane, token) return redis.call('HGET', key('lease', lane), 'token') == token end
-- At `maxmemory` Redis refuses a script whose first write could add something, and lets any other finish.
local function even_if_full() redis.call('DEL', '{PREFIX}nothing') end
local function remove(lane, position, id)
  if redis.call('XDEL', key('jobs', lane), position) == 0 then return end
  if redis.call('HSTRLEN', key('marks', lane), id) > 0 then
    redis.call('SET', key('left', id), '', 'EX', {TRACE_SECONDS})
  end
  redis.call('HDEL', key('marks', lane), id)
  if redis.call('DECR', '{COUNT}') <= 0 then redis.call('DEL', '{COUNT}') end
  local first = redis.call('XRANGE', key('jobs', lane), '-', '+', 'COUNT', 1)[1]
  if first then redis.call('ZADD', '{SINCE}', string.match(first[1], '%d+') / 1000, lane)
  else redis.call('ZREM', '{SINCE}', lane) end
end
"""
_PUT = f"""
-- If it is full of something else, no worker could make room, so an empty queue always takes a batch.
if redis.call('EXISTS', '{DUE}') == 0 then even_if_full() end
for i = 1, #ARGV, 4 do
  local id, lane, marks = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  if redis.call('HEXISTS', key('marks', lane), id) == 0 then
    redis.call('XADD', key('jobs', lane), '*', 'id', id, 'lane', lane, 'marks', marks, 'payload', ARGV[i + 3])
    redis.call('HSET', key('marks', lane), id, marks)
    redis.call('ZADD', '{DUE}', 'NX', now, lane)
    redis.call('ZADD', '{SINCE}', 'NX', now, lane)
    redis.call('INCR', '{COUNT}')
  end
end
"""
_LEASE = f"""
local token, seconds, limit = unpack(ARGV)
local lane = redis.call('ZRANGEBYSCORE', '{DUE}', '-inf', now, 'LIMIT', 0, 1)[1]
if not lane then return nil end
even_if_full()
redis.call('ZADD', '{DUE}', now + seconds, lane)
-- A token that is still there is that of a worker who never came back.
if (redis.call('HGET', key('lease', lane), 'token') or '') ~= '' then
  redis.call('HINCRBY', key('lease', lane), 'failures', 1)
end
redis.call('HSET', key('lease', lane), 'token', token)
local failures = redis.call('HGET', key('lease', lane), 'failures') or 0
return {{lane, failures, redis.call('XRANGE', key('jobs', lane), '-', '+', 'COUNT', limit)}}
"""
_RENEW = f"""
even_if_full()
if holds(ARGV[1], ARGV[2]) then redis.call('ZADD', '{DUE}', 'XX', now + ARGV[3], ARGV[1]) end
"""
_SETTLE = f"""
local lane, token, retry_in, failures = unpack(ARGV)
if not holds(lane, token) then return end
even_if_full()
local jobs = key('jobs', lane)
for i = 5, #ARGV, 3 do
  local position, id, cause = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local entry = cause ~= '' and redis.call('XRANGE', jobs, position, position)[1]
  if entry then redis.call('XADD', '{DEAD}', '*', 'cause', cause, unpack(entry[2])) end
  remove(lane, position, id)
end
if redis.call('XLEN', jobs) == 0 then
  redis.call('DEL', jobs, key('marks', lane), key('lease', lane))
  redis.call('ZREM', '{DUE}', lane)
else
  redis.call('HSET', key('lease', lane), 'token', '', 'failures', failures)
  redis.call('ZADD', '{DUE}', now + retry_in, lane)
end
"""
# From the newest back, since a long import may lie before them.
_PEEK = """
local wanted, left, found, stop = {}, #ARGV - 1, {}, '+'
for i = 2, #ARGV do wanted[ARGV[i]] = true end
while left > 0 do
  local entry = redis.call('XREVRANGE', key('jobs', ARGV[1]), stop, '-', 'COUNT', 1)[1]
  if not entry then break end
  if wanted[entry[2][2]] then table.insert(found, 1, entry[2]); left = left - 1 end
  stop = '(' .. entry[1]
end
return found
"""
_REMOVE = "remove(unpack(ARGV))"
_DEPARTURES = """
local settled, missing = {}, {}
for i = 1, #ARGV, 2 do
  local id, lane = ARGV[i], ARGV[i + 1]
  if redis.call('HEXISTS', key('marks', lane), id) == 0 then
    table.insert(redis.call('DEL', key('left', id)) == 1 and settled or missing, id)
  end
end
return {settled, missing}
"""
_BACKLOG = f"""
local since = redis.call('ZRANGE', '{SINCE}', 0, 0, 'WITHSCORES')[2] or now
return {{redis.call('GET', '{COUNT}') or 0, tostring(now - since), redis.call('XLEN', '{DEAD}')}}
"""


class RedisQueue:
    fault = None  # it finds out by asking

    def __init__(self, url: str) -> None:
        self._redis: Any = Redis.from_url(
            url,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            # One retry replaces a pooled connection to a server that has restarted.
            retry=Retry(NoBackoff(), 1, (RedisConnectionError,)),
            protocol=2,
            max_connections=10_000,
        )
        sources = (_PUT, _LEASE, _RENEW, _SETTLE, _REMOVE, _DEPARTURES, _BACKLOG)
        scripts = (self._redis.register_script(_PRELUDE + source) for source in sources)
        self._put, self._lease, self._renew, self._settle, self._remove, self._departures, self._backlog = scripts
        self._peek = self._redis.register_script(_PRELUDE + _PEEK)

    async def put(self, jobs: Sequence[Job]) -> None:
        with _translated():
            await self._put(args=[value for job in jobs for value in (job.id, job.lane, job.marks, job.payload)])

    async def waiting(self, lane: str, *, hurried: bool = False) -> dict[str, str]:
        with _translated():
            marks = await self._redis.hgetall(f"{PREFIX}marks:{lane}")
        return {job_id.decode(): own.decode() for job_id, own in marks.items()}

    async def peek(self, lane: str, ids: Collection[str]) -> list[Job]:
        with _translated():
            return list(map(_listed_job, await self._peek(args=[lane, *ids])))

    async def lease(self, limit: int, seconds: float) -> Lease | None:
        token = new_id()
        with _translated():
            if (taken := await self._lease(args=[token, seconds, limit])) is None:
                return None
        lane, failures, entries = taken
        jobs = [_listed_job(fields) for _, fields in entries]
        return Lease(lane.decode(), token, int(failures), jobs, [position.decode() for position, _ in entries])

    async def renew(self, lease: Lease, seconds: float) -> None:
        with _translated():
            await self._renew(args=[lease.lane, lease.token, seconds])

    async def settle(self, lease: Lease, outcome: Outcome) -> None:
        finished = zip(lease.positions, lease.jobs[: outcome.finished], strict=False)
        each = [value for position, job in finished for value in (position, job.id, outcome.dead.get(job.id, ""))]
        with _translated():
            await self._settle(args=[lease.lane, lease.token, outcome.retry_in, outcome.failures, *each])

    async def purge(self, prefix: str, concerns: Callable[[Job], bool]) -> None:
        """A lane that this empties is closed by the next worker to lease it."""
        with _translated():
            async for position, job in self._queued(prefix):
                if concerns(job):
                    await self._remove(args=[job.lane, position, job.id])
        for letter in await self.dead_letters():
            if letter.job.lane.startswith(prefix) and concerns(letter.job):
                await self.discard(letter)

    async def scrub(self) -> None:
        """Redis's own files are beyond a client's reach."""

    async def backlog(self) -> Backlog:
        with _translated():
            count, lag, dead = await self._backlog()
        return Backlog(int(count), max(float(lag), 0), dead)

    async def jobs(self) -> AsyncIterator[Job]:
        with _translated():
            async for _, job in self._queued(""):
                yield job

    async def dead_letters(self) -> list[DeadLetter]:
        with _translated():
            return [
                DeadLetter(_job(fields), fields[b"cause"].decode(), int(at.partition(b"-")[0]) / 1000, at.decode())
                async for at, fields in self._entries(DEAD)
            ]

    async def discard(self, letter: DeadLetter) -> None:
        with _translated():
            await self._redis.xdel(DEAD, letter.position)

    async def departures(self, jobs: Sequence[Sent]) -> tuple[set[str], set[str]]:
        """Of those that no longer wait: the ids that were settled or purged, which is told once, and the others."""
        ids_and_lanes = [value for job in jobs for value in job]
        with _translated():
            settled, missing = await self._departures(args=ids_and_lanes) if jobs else ([], [])
        return set(map(bytes.decode, settled)), set(map(bytes.decode, missing))

    async def settings(self) -> dict[str, str]:
        """Those that decide whether it can lose a turn. A hosted Redis may not tell."""
        with _translated():
            await self._redis.ping()
            try:
                return dict(await self._redis.config_get("append*") | await self._redis.config_get("maxmemory*"))
            except ResponseError:
                return {}

    async def close(self) -> None:
        await self._redis.aclose()

    async def _queued(self, prefix: str) -> AsyncIterator[tuple[bytes, Job]]:
        for lane in {lane.decode() async for lane, _ in self._redis.zscan_iter(DUE, match=f"{prefix}*", count=1000)}:
            async for position, fields in self._entries(f"{PREFIX}jobs:{lane}"):
                yield position, _job(fields)

    async def _entries(self, stream: str) -> AsyncIterator[tuple[bytes, dict[bytes, bytes]]]:
        start = b"-"
        while page := await self._redis.xrange(stream, start, count=PAGE):
            for entry in page:
                yield entry
            start = b"(" + page[-1][0]


def _listed_job(fields: list[bytes]) -> Job:
    return _job(dict(zip(fields[::2], fields[1::2], strict=True)))


def _job(fields: dict[bytes, bytes]) -> Job:
    return Job(fields[b"id"].decode(), fields[b"lane"].decode(), fields[b"marks"].decode(), fields[b"payload"])


@contextmanager
def _translated() -> Iterator[None]:
    """The client sends through `wait_for`, which on Python 3.11 can swallow a cancellation, and so a deadline."""
    task = asyncio.current_task()
    cancellations = task.cancelling() if task else 0
    try:
        yield
    except (RedisError, OSError) as error:
        if "command not allowed when used memory" in str(error):  # Redis 6 gives a script's error no code
            raise QueueFullError("Redis has reached its maxmemory") from error
        raise QueueError(f"cannot use Redis: {str(error)[:200]}") from error
    if task and task.cancelling() > cancellations:
        raise asyncio.CancelledError
