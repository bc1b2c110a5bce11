"""What a chat is given, and told, while its user's turns are still queued."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gateway.queue.contract import Job, lane_of
from gateway.queue.embedded import EmbeddedQueue
from gateway.queue.inbox import Inbox
from gateway.queue.worker import Worker
from gateway.runtime.services import RECALL_THREADS
from memory_core import Owner
from memory_core.model import Briefing, Recall, Reference, utc_now
from memory_core.records import Observation
from tests.support.gateway import says
from tests.support.servers import eventually

FACT, QUESTION = "My locker at the boathouse has the tag Quillon.", "Which tag does my locker have?"
BEHIND, READ = "degraded; still learning", {"X-Memory": "read"}


@pytest.fixture(params=["sqlite", "postgres", "redis"])
def stores(request):
    if request.param == "redis":
        return {"redis_url": request.getfixturevalue("redis_server").url}
    return {"database_url": request.getfixturevalue("database_url")} if request.param == "postgres" else {}


@pytest.fixture
def behind(start_gateway):
    return start_gateway(with_worker=False, queue_wait_ms=0)


def test_words_are_recalled_before_any_worker_runs_and_are_stored_once(start_gateway, stores, user):
    gateway = start_gateway(with_worker=False, queue_wait_ms=0, **stores)
    transcript = [{"role": "user", "content": f"Lap {number} took a minute."} for number in range(150)]
    gateway.api("POST", "/conversations", user, {"messages": transcript})
    gateway.chat(user, f"{FACT} I live in Ghent.", {"X-Memory": "write"})
    assert gateway.chat(user, QUESTION).headers["x-memory-status"] == BEHIND
    assert "Quillon" in gateway.provider.block
    assert gateway.services.memory.engine.interpreter._reader is None

    gateway = start_gateway(**stores)
    stored = gateway.stored(user)
    assert sum(FACT in text for text in stored) == 1 and sum("Lap" in text for text in stored) == 150
    assert "Ghent" in [fact["object"] for fact in gateway.api("GET", "/facts", user)["data"]]
    assert gateway.chat(user, QUESTION).headers["x-memory-status"] == "ok"


def test_a_search_finds_queued_words_and_says_that_more_may_be_missing(behind, user):
    behind.chat(user, FACT)
    found = behind.call("POST", "/search", user, {"query": QUESTION})
    assert found.json()["data"][0]["content"] == FACT and found.headers["x-memory-status"] == BEHIND


def test_nothing_is_missing_where_the_request_holds_what_is_queued(behind, user):
    reply = behind.chat(user, FACT).json()["choices"][0]["message"]
    assert behind.chat(user, [*says(FACT), reply, *says(QUESTION)]).headers["x-memory-status"] == "ok"


def test_queued_words_stay_out_of_another_agent_and_go_with_their_conversation(behind, user):
    behind.chat(user, FACT, {"X-Agent-Id": "coach", "X-Conversation-Id": "first"})
    assert "Quillon" not in behind.block_for(user, QUESTION, {"X-Agent-Id": "clerk"})
    assert "Quillon" in behind.block_for(user, QUESTION, {"X-Agent-Id": "coach"})
    behind.api("DELETE", "/conversations/first", user)
    assert "Quillon" not in behind.block_for(user, QUESTION, {"X-Agent-Id": "coach"})


async def test_others_are_learned_while_one_lane_is_held_up(tmp_path):
    ann, joris, release = Owner("ann"), Owner("joris"), threading.Event()
    inbox = Inbox(EmbeddedQueue(tmp_path / "queue.db"))
    await inbox.put(lambda: [Observation(owner=owner, at=utc_now()) for owner in (ann, joris)])
    worker = Worker(inbox, lambda jobs: jobs[0].owner == ann and release.wait(600))
    running = asyncio.create_task(worker.run())
    await inbox.flush(joris)
    assert await inbox.queue.waiting(lane_of(ann))
    worker.stop()
    release.set()
    await running
    await inbox.close()


@pytest.mark.parametrize("place", ["latest_user_message", "system"])
def test_a_user_who_is_slow_to_load_has_rules_and_profile_and_holds_up_nobody(start_gateway, user, place):
    gateway = start_gateway(recall_deadline_ms=1500, apps={"recalled_turns": place})
    for who in (user, "other"):
        gateway.chat(who, f"I am allergic to kiwi. Always answer in French. {FACT}")
        gateway.api("POST", "/flush", who)
    with gateway.services.memory.engine.indexes.open(Owner(user)):
        with ThreadPoolExecutor(RECALL_THREADS + 2) as pool:
            replies = list(pool.map(lambda _: gateway.chat(user, QUESTION, READ), range(RECALL_THREADS + 2)))
        assert {reply.headers["x-memory-status"] for reply in replies} == {"degraded; timeout"}
        block = gateway.block_for(user, QUESTION)
        assert "kiwi" in block and "French" in block
        assert gateway.block_for(user, QUESTION, {"X-Memory-Budget": "0"}) == ""
        assert "Quillon" in gateway.block_for("other", QUESTION)


def test_a_turn_whose_block_held_facts_comes_back_from_the_queue_as_it_went_in():
    briefing = Briefing(facts=(Reference("f_1"), Reference("f_2", "past")))
    observation = Observation(owner=Owner("ann"), at=utc_now(), recall=Recall(at=utc_now(), briefing=briefing))
    assert Job.of(observation).observation() == observation


def test_a_gateway_takes_in_what_was_learned_before_the_next_request_asks(start_gateway, user):
    gateway, learner = start_gateway(with_worker=False), start_gateway()
    memory = gateway.services.memory
    empty = gateway.block_for(user, QUESTION) == "" and memory.cache_bytes
    learner.api("POST", "/memories", user, {"content": FACT})
    gateway.chat(user, "Thanks.", {"X-Memory": "write"})  # which opens no index
    eventually(lambda: memory.cache_bytes > empty)


def test_a_turn_that_is_slow_to_reach_the_queue_keeps_no_earlier_one_from_being_recalled(behind, user):
    behind.chat(user, FACT)

    async def expect_one():
        behind.services.inbox.expect(Owner(user), asyncio.create_task(release.wait()))

    release = asyncio.Event()
    asyncio.run_coroutine_threadsafe(expect_one(), behind.loop.loop).result()
    assert behind.chat(user, QUESTION, READ).headers["x-memory-status"] == BEHIND
    assert "Quillon" in behind.provider.block
    behind.loop.loop.call_soon_threadsafe(release.set)
