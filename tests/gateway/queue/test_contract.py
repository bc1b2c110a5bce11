"""One contract, every back end."""

import asyncio

import pytest

from gateway.errors import QueueError
from gateway.queue import worker as worker_module
from gateway.queue.contract import Backlog, Job, Outcome, lane_of
from gateway.queue.embedded import EmbeddedQueue
from gateway.queue.inbox import Inbox
from gateway.queue.redis_streams import RedisQueue
from gateway.queue.spilling import SpillingQueue
from gateway.queue.worker import MAX_FAILURES, Worker
from memory_core import Owner, StoreError
from memory_core.learning.observation import Observation
from memory_core.model import utc_now

ANN, BEN = Owner("ann"), Owner("ben")


@pytest.fixture(params=["embedded", "postgres", "redis"])
async def open_queue(request, tmp_path):
    url = request.getfixturevalue("redis_server").url if request.param == "redis" else None
    location = request.getfixturevalue("database_url") if request.param == "postgres" else tmp_path / "queue.db"
    opened = []

    def open_one():
        opened.append(RedisQueue(url) if url else EmbeddedQueue(location))
        return opened[-1]

    yield open_one
    for queue in opened:
        await queue.aclose()


@pytest.fixture
async def queue(open_queue):
    return open_queue()


def job(name, owner=ANN, conversation=None):
    return Job.of(Observation(id=name, owner=owner, at=utc_now(), conversation_id=conversation))


def ids(lease):
    return [job.id for job in lease.jobs]


async def drain(queue, learn, owners=(ANN, BEN), workers=1):
    inbox = Inbox(queue)
    crew = [Worker(inbox, learn) for _ in range(workers)]
    running = asyncio.gather(*(worker.run() for worker in crew))
    for owner in owners:
        await inbox.flush(owner)
    for worker in crew:
        worker.stop()
    await running


async def test_jobs_outlive_the_connection_and_leave_only_when_settled(open_queue):
    first = job("a1")
    await open_queue().put([first, job("a2"), job("a3")])
    queue = open_queue()
    lease = await queue.lease(2, 60)
    assert ids(lease) == ["a1", "a2"] and lease.jobs[0] == first
    assert list(await queue.waiting(lane_of(ANN))) == ["a1", "a2", "a3"]
    await queue.settle(lease, Outcome(finished=1))
    lease = await queue.lease(9, 60)
    assert ids(lease) == ["a2", "a3"]
    await queue.settle(lease, Outcome(finished=2))
    assert await queue.waiting(lane_of(ANN)) == {} and await queue.lease(9, 60) is None


async def test_a_leased_lane_is_one_workers_alone_and_holds_up_no_other(queue):
    await queue.put([job("a1"), job("a2")])
    held = await queue.lease(1, 60)
    await queue.put([job("a3"), job("b1", BEN)])
    assert (ids(held), ids(await queue.lease(9, 60)), await queue.lease(9, 60)) == (["a1"], ["b1"], None)


async def test_a_busy_lane_goes_to_the_back_after_each_lease(queue):
    await queue.put([job(f"a{n}") for n in range(5)])
    await queue.put([job("b1", BEN)])
    await queue.settle(await queue.lease(1, 60), Outcome(finished=1))
    assert ids(await queue.lease(1, 60)) == ["b1"]


async def test_a_dead_workers_lane_is_taken_over_and_its_late_word_ignored(queue):
    await queue.put([job("a1")])
    lapsed = await queue.lease(9, 0)
    heir = await queue.lease(9, 60)
    await queue.settle(lapsed, Outcome(finished=1))
    await queue.renew(lapsed, 0)
    assert ids(heir) == ["a1"] and list(await queue.waiting(lane_of(ANN))) == ["a1"]
    assert await queue.lease(9, 60) is None


async def test_renewing_keeps_a_lease(queue):
    await queue.put([job("a1")])
    await queue.renew(await queue.lease(9, 0), 60)
    assert await queue.lease(9, 60) is None


async def test_many_workers_keep_each_users_order_and_deliver_once(queue):
    owners, seen = [Owner(f"user{n}") for n in range(6)], []
    for turn in range(30):
        await asyncio.gather(*(queue.put([job(f"{owner.user}-{turn}", owner)]) for owner in owners))
    await drain(queue, seen.extend, owners, workers=3)
    for owner in owners:
        assert [item.id for item in seen if item.owner == owner] == [f"{owner.user}-{turn}" for turn in range(30)]


async def test_a_poison_job_is_retried_then_set_aside_and_its_neighbours_are_learned(queue, monkeypatch):
    monkeypatch.setattr(worker_module, "FIRST_RETRY_SECONDS", 0.001)
    learned, tries = [], []

    def learn(observations):
        names = [item.id for item in observations]
        tries.append(names)
        if "poison" in names:
            raise RuntimeError("with the user's words in it")
        learned.extend(names)

    await queue.put([job("a1"), job("poison"), job("a2")])
    await drain(queue, learn)
    [letter] = await queue.dead_letters()
    assert learned == ["a1", "a2"] and (letter.job.id, letter.cause) == ("poison", "RuntimeError")
    assert sum(names[0] == "poison" for names in tries) == MAX_FAILURES


async def test_a_store_that_is_down_makes_no_dead_letters(queue, monkeypatch):
    monkeypatch.setattr(worker_module, "STORE_RETRY_SECONDS", 0.001)
    tries = []

    def learn(observations):
        tries.append(observations)
        if len(tries) <= 2 * MAX_FAILURES:
            raise StoreError("disk full")

    await queue.put([job("a1")])
    await drain(queue, learn)
    assert len(tries) == 2 * MAX_FAILURES + 1 and await queue.dead_letters() == []


async def test_purging_reaches_inner_users_conversations_and_dead_letters(queue):
    inner, inbox = Owner("kid", within="ann"), Inbox(queue)
    await queue.put([job("dead")])
    await queue.settle(await queue.lease(1, 60), Outcome(finished=1, dead={"dead": "Error"}))
    await queue.put([job("a1"), job("k1", inner), job("b1", BEN, "keep"), job("b2", BEN, "drop")])
    await inbox.purge_user(ANN)
    await inbox.purge_part(BEN, None, conversation_id="drop")
    assert [list(await queue.waiting(lane_of(owner))) for owner in (ANN, inner, BEN)] == [[], [], ["b1"]]
    assert await queue.dead_letters() == []


async def test_a_job_that_outlives_every_worker_is_set_aside(queue):
    await queue.put([job("deadly"), job("a2")])
    for _ in range(worker_module.MAX_LOST_WORKERS):
        await queue.lease(9, 0)
    seen = []
    await drain(queue, seen.extend)
    assert [item.id for item in seen] == ["a2"]
    assert [letter.job.id for letter in await queue.dead_letters()] == ["deadly"]


async def test_the_backlog_follows_jobs_in_and_out(queue):
    await queue.put([job("a1"), job("a2")])
    await queue.put([job("b1", BEN)])
    await queue.settle(await queue.lease(1, 60), Outcome(finished=1, dead={"a1": "Error"}))
    backlog = await queue.backlog()
    assert (backlog.jobs, backlog.dead_letters) == (2, 1) and backlog.lag_seconds > 0
    assert sorted([waiting.id async for waiting in queue.jobs()]) == ["a2", "b1"]
    await queue.purge("", lambda _: True)
    assert await queue.backlog() == Backlog()


async def test_flush_gives_up_when_nothing_moves(queue):
    await queue.put([job("a1")])
    with pytest.raises(QueueError, match="no worker"):
        await Inbox(queue).flush(ANN, patience=0.05)


async def test_turns_wait_out_a_redis_outage_in_order_and_leave_nothing_behind(redis_server, tmp_path):
    queue, seen = SpillingQueue(RedisQueue(redis_server.url), EmbeddedQueue(tmp_path / "queue.db")), []
    await queue.put([job("before")])
    redis_server.kill()
    await queue.put([job("during")])
    assert "Redis" in queue.fault
    redis_server.start()
    await queue.put([job("after")])
    await drain(queue, seen.extend)
    await queue.aclose()
    assert [item.id for item in seen] == ["before", "during", "after"]
    assert redis_server.client.keys() == []


async def test_a_redis_at_its_maxmemory_drains(redis_server, tmp_path, monkeypatch):
    monkeypatch.setattr(worker_module, "FIRST_RETRY_SECONDS", 0.001)
    queue, seen = SpillingQueue(RedisQueue(redis_server.url), EmbeddedQueue(tmp_path / "queue.db")), []
    await queue.put([job("poison"), job("a1"), job("b1", BEN)])
    redis_server.client.config_set("maxmemory", 1)  # so that no draining ever makes room
    await queue.put([job("a2"), job("b2", BEN)])
    assert "maxmemory" in queue.fault
    await queue.renew(await queue.lease(1, 60), 0)

    def learn(observations):
        assert all(item.id != "poison" for item in observations)
        seen.extend(item.id for item in observations)

    await drain(queue, learn)
    assert sorted(seen, key=lambda name: name[0]) == ["a1", "a2", "b1", "b2"]
    assert [letter.job.id for letter in await queue.dead_letters()] == ["poison"]
    await queue.purge("", lambda _: True)
    assert await queue.backlog() == Backlog()
    await queue.aclose()


async def test_a_deadline_holds_while_redis_is_being_asked(redis_server):
    queue = RedisQueue(redis_server.url)
    await queue.put([job("a1")])
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0):
            await queue.waiting(lane_of(ANN))
    await queue.aclose()
