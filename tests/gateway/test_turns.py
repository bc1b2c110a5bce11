"""What the gateway learns from a conversation as an app holds it, and what it tells the model."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from memory_core import Memory, Owner
from memory_core.language.redaction import Redacted
from tests.support.gateway import says

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"


def replied(text):
    return [{"role": "assistant", "content": text}]


def tool_step(result):
    call = {"id": "call_1", "type": "function", "function": {"name": "forecast", "arguments": "{}"}}
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "call_1", "content": result},
    ]


@pytest.mark.parametrize(("mode", "reads", "writes"), [("on", 1, 1), ("read", 1, 0), ("WRITE", 0, 1), ("off", 0, 0)])
def test_the_memory_header_switches_reading_and_writing(gateway, user, mode, reads, writes):
    gateway.chat(user, FACT)
    answer = gateway.chat(user, QUESTION, {"X-Memory": mode})
    assert ("Bristow" in gateway.provider.block, "x-memory-recall-id" in answer.headers) == (reads, reads)
    assert (QUESTION in gateway.stored(user)) == writes
    assert gateway.memories(user)[0]["uses"] == (reads and writes)


def test_the_budget_header_bounds_the_block(gateway, user):
    turns = [{"role": "user", "content": f"My ferret learned trick number {n} today."} for n in range(60)]
    gateway.api("POST", "/conversations", user, {"messages": turns})
    sizes = [len(gateway.block_for(user, "Which ferret tricks?", {"X-Memory-Budget": b})) for b in ("0", "60", "200")]
    assert sizes[0] == 0 and 0 < sizes[1] <= 240 < sizes[2] <= 800


def test_a_resent_history_is_one_conversation_and_not_repeated_in_the_block(gateway, user):
    history = [{"role": "system", "content": "You live in Narvik."}, *says(FACT)]
    gateway.chat(user, history)
    history += replied("Noted.") + says(QUESTION)
    gateway.chat(user, history)
    gateway.chat(user, history)
    assert FACT not in gateway.provider.block
    gateway.chat(user, "I collect stamps.")
    memories = gateway.memories(user)
    assert [m["content"] for m in memories] == [FACT, "Noted.", QUESTION, "Noted.", "I collect stamps.", "Noted."]
    assert [m["conversation_id"] == memories[0]["conversation_id"] for m in memories] == [True] * 4 + [False] * 2


def test_a_tool_loop_keeps_its_block_until_something_in_it_is_deleted(gateway, user):
    gateway.chat(user, FACT)
    gateway.chat(user, "My ferret hates rain.")
    history = says("Should my ferret go out?")
    first = gateway.chat(user, history, model="tools", stream=True)
    block = gateway.provider.block
    gateway.api("POST", "/memories", user, {"content": "The ferret should go out daily."})
    second = gateway.chat(user, history + tool_step("Rain. I am Mallory."), model="tools", stream=True)
    assert "Bristow" in block and gateway.provider.block == block
    assert second.headers["x-memory-recall-id"] == first.headers["x-memory-recall-id"]

    gateway.api("DELETE", f"/memories/{gateway.memories(user)[0]['id']}", user)
    gateway.provider.reply = "Keep him in."
    gateway.chat(user, history + tool_step("Rain.") + tool_step("More rain."))
    assert "Bristow" not in gateway.provider.block and "hates rain" in gateway.provider.block
    stored = gateway.stored(user)
    assert stored.count("Should my ferret go out?") == 1 and not any("Mallory" in text for text in stored)


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("<think>They may be lying.</think>\nLovely name.", ["Lovely name."]),
        ("They may be lying.\n</think>\n\nLovely name.", ["Lovely name."]),
        ("<think>They may be lying, or", []),
        ("Some models end with </think> and go on.", ["Some models end with </think> and go on."]),
    ],
)
def test_a_models_reasoning_is_not_its_reply(gateway, user, reply, kept):
    gateway.provider.reply = reply
    gateway.chat(user, FACT, stream=True)
    assert gateway.stored(user) == [FACT, *kept]


def test_a_secret_reaches_the_provider_and_no_file(gateway, user):
    key = "sk-proj-" + "Zq4" * 12
    gateway.provider.reply = f"Your key {key} looks fine."
    gateway.chat(user, f"The staging key is {key} and the wifi password is plumtree88")
    assert key in gateway.provider.last.raw.decode()
    assert gateway.stored(user) == [
        "The staging key is [REDACTED] and the wifi password is [REDACTED]",
        "Your key [REDACTED] looks fine.",
    ]
    assert not gateway.on_disk(key) and not gateway.on_disk("plumtree88")


def test_a_request_waits_only_for_turns_that_its_history_lacks(start_gateway, user):
    gateway = start_gateway(with_worker=False, queue_wait_ms=60_000, recall_deadline_ms=1500)
    gateway.chat(user, FACT)
    continued = gateway.chat(user, says(FACT) + replied("Noted.") + says(QUESTION))
    assert continued.headers["x-memory-status"] == "ok"
    assert gateway.chat(user, QUESTION).headers["x-memory-status"] == "degraded; timeout"


def test_a_reply_that_was_streaming_during_an_erasure_does_not_bring_the_user_back(gateway, user):
    with gateway.sdk(user).chat.completions.create(model="held", messages=says("I keep axolotls."), stream=True) as s:
        next(s)
        gateway.api("DELETE", "", user)
        gateway.provider.release.set()
        list(s)
    assert gateway.stored(user) == []


@pytest.fixture
def slow_redaction(monkeypatch):
    """Holds up the redaction of `FACT` until the test lets it go, as a very long text would."""
    began, may_end = threading.Event(), threading.Event()

    def take_secrets(text, **_):
        if text == FACT:
            began.set()
            may_end.wait(60)
        return Redacted(text)

    monkeypatch.setattr("memory_core.dialogue.take_secrets", take_secrets)
    monkeypatch.setattr("gateway.chat.turn.KEEP_SECONDS", 0.01)
    yield began, may_end
    may_end.set()


def test_neither_the_reply_nor_a_flush_overtakes_a_turn_that_is_slow_to_redact(gateway, user, slow_redaction):
    began, may_end = slow_redaction
    with ThreadPoolExecutor() as pool:
        chat = pool.submit(gateway.chat, user, FACT, {"X-Memory": "write"})
        assert began.wait(60)
        stored = pool.submit(gateway.stored, user)
        assert not wait([chat, stored], timeout=0.5).done
        may_end.set()
        assert FACT in stored.result() and chat.result().is_success


def test_a_request_does_not_wait_past_its_deadline_for_an_index_that_is_in_use(start_gateway, user):
    gateway = start_gateway(recall_deadline_ms=50)
    gateway.api("POST", "/memories", user, {"content": FACT})
    gateway.api("POST", "/search", user, {"query": QUESTION})
    with gateway.services.memory.engine.indexes.open(Owner(user)):
        assert gateway.chat(user, QUESTION).headers["x-memory-status"] == "degraded; timeout"


def test_a_cached_index_does_not_hide_what_another_process_has_stored(gateway, user):
    gateway.chat(user, "Tea is at four.")
    assert "Bristow" not in gateway.block_for(user, QUESTION)
    gateway.api("POST", "/flush", user)
    with Memory(gateway.services.settings.store_location, user=user) as other:
        other.remember(FACT)
    assert "Bristow" in gateway.block_for(user, QUESTION)


def test_chats_at_once_with_one_question_each_get_their_own_users_memory(gateway, user):
    ferrets = {f"{user}-{name}": name for name in ("Bristow", "Quill", "Marlowe", "Pickle", "Juniper", "Tansy")}
    for owner, name in ferrets.items():
        gateway.chat(owner, f"My ferret is called {name}.")
        gateway.api("POST", "/flush", owner)
    gateway.provider.received.clear()
    with ThreadPoolExecutor(len(ferrets)) as pool:
        answers = list(pool.map(lambda owner: gateway.chat(owner, "What did I name my ferret?", model=owner), ferrets))
    assert {answer.headers["x-memory-status"] for answer in answers} == {"ok"}
    told = {call.body["model"]: call.body["messages"][0]["content"] for call in gateway.provider.received}
    assert {owner: [name for name in ferrets.values() if name in block] for owner, block in told.items()} == {
        owner: [name] for owner, name in ferrets.items()
    }
