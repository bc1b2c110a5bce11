"""When a chat waits for its user's queued turns, and when it does not."""

import asyncio
import threading

import pytest
from cachetools import TTLCache

from gateway.queue import inbox as inbox_module
from gateway.queue import worker as worker_module
from gateway.queue.contract import Job, lane_of
from gateway.queue.embedded import EmbeddedQueue
from gateway.queue.inbox import VAIN_WAITS, VAIN_WITHIN_SECONDS, Inbox
from gateway.queue.worker import Worker
from memory_core import Owner
from memory_core.learning.observation import Observation
from memory_core.model import utc_now

ANN, OTHERS = Owner("ann"), [Owner(f"other{number}") for number in range(VAIN_WAITS)]
BRIEFLY, FOR_EVER = 0.001, 600


class Timer:
    now = 0.0


@pytest.fixture
def timer():
    return Timer()


@pytest.fixture
async def inbox(tmp_path, monkeypatch, timer):
    monkeypatch.setattr(inbox_module, "TTLCache", lambda size, seconds: TTLCache(size, seconds, lambda: timer.now))
    inbox = Inbox(EmbeddedQueue(tmp_path / "queue.db"))
    await queue_turns(inbox, ANN, *OTHERS)
    yield inbox
    await inbox.close()


async def queue_turns(inbox, *owners):
    await inbox.queue.put([Job.of(Observation(owner=owner, at=utc_now())) for owner in owners])


async def holds_nothing():
    return None


async def wait_in_vain(inbox, owners):
    for owner in owners:
        await inbox.catch_up(owner, BRIEFLY, holds_nothing)


async def ann_waits(inbox):
    waiting = asyncio.create_task(inbox.catch_up(ANN, FOR_EVER, holds_nothing))
    await asyncio.wait([waiting], timeout=0.05)
    return waiting.cancel()


async def test_nobody_waits_for_a_queue_that_has_just_let_many_users_down(inbox, timer):
    await wait_in_vain(inbox, OTHERS)
    assert not await ann_waits(inbox)
    timer.now += VAIN_WITHIN_SECONDS
    assert await ann_waits(inbox)


async def test_a_few_slow_users_cost_nobody_else_the_wait(inbox):
    await wait_in_vain(inbox, OTHERS[1:] * 3)
    assert await ann_waits(inbox)


async def test_waits_that_ran_out_long_apart_do_not_add_up(inbox, timer):
    for owner in OTHERS:
        timer.now += VAIN_WITHIN_SECONDS / 2
        await wait_in_vain(inbox, [owner])
    assert await ann_waits(inbox)


async def test_waits_that_run_out_among_ones_that_succeed_do_not_add_up(inbox):
    await wait_in_vain(inbox, OTHERS[1:])
    waiting = asyncio.create_task(inbox.catch_up(ANN, FOR_EVER, holds_nothing))
    await asyncio.wait([waiting], timeout=0.05)
    await inbox.purge_user(ANN)
    await waiting
    await wait_in_vain(inbox, OTHERS[:1])
    await queue_turns(inbox, ANN)
    assert await ann_waits(inbox)


async def test_chats_wait_again_as_soon_as_the_worker_has_caught_up(inbox):
    await wait_in_vain(inbox, OTHERS)
    worker = Worker(inbox, lambda _: None)
    running = asyncio.create_task(worker.run())
    for owner in (ANN, *OTHERS):
        await inbox.flush(owner)
    await asyncio.sleep(0.05)
    worker.stop()
    await running
    await queue_turns(inbox, ANN)
    assert await ann_waits(inbox)


async def test_a_worker_that_is_stopped_while_it_gives_way_takes_no_further_job(inbox, monkeypatch):
    learned = []
    worker = Worker(inbox, learned.extend)

    async def stop_meanwhile():
        worker.stop()

    monkeypatch.setattr(worker_module, "HELD_UP_SECONDS", FOR_EVER)
    monkeypatch.setattr(worker_module, "let_chats_go_first", stop_meanwhile)
    await worker.run()
    assert len(learned) == 1


async def test_others_are_learned_in_a_rush_while_the_first_lane_is_held_up(inbox, monkeypatch):
    release = threading.Event()
    worker = Worker(inbox, lambda jobs: jobs[0].owner == ANN and release.wait(FOR_EVER))
    monkeypatch.setattr(worker_module, "HELD_UP_SECONDS", 0)
    monkeypatch.setattr(worker_module, "let_chats_go_first", asyncio.Event().wait)
    running = asyncio.create_task(worker.run())
    for owner in OTHERS:
        await inbox.flush(owner)
    assert await inbox.queue.waiting(lane_of(ANN))
    worker.stop()
    release.set()
    await running
