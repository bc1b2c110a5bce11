"""Chats that an app marks as temporary: they get memory, and leave none."""

import pytest

from gateway.apps.settings import BUILT_IN, AppSettings
from memory_core.importing.other_exports import TEMPORARY_IDS
from tests.support.exports import MARCH, as_file, as_lines, chatgpt_chat, claude, open_webui
from tests.support.gateway import says

PRIVATE = "I am secretly interviewing at Quillfeather."
KNOWN = ["My ferret is called Bristow.", "Noted."]


@pytest.mark.parametrize(
    ("headers", "fields"),
    [
        ({"X-OpenWebUI-Chat-Id": "temporary:a1"}, {}),
        ({"X-OpenWebUI-Chat-Id": "local:a1", "X-Memory": "on"}, {"stream": True}),
        ({"X-OpenWebUI-Chat-Id": "local"}, {}),
        ({"X-Conversation-Id": "from-a-proxy", "X-LiteLLM-Session-Id": "local:a1"}, {}),
        ({}, {"metadata": {"chat_id": "temporary:a1"}}),
        ({}, {"chat_id": "local:a1"}),
        ({}, {"isTemporary": True}),
    ],
)
def test_a_temporary_chat_is_given_memory_and_leaves_none(gateway, user, headers, fields):
    gateway.chat(user, KNOWN[0])
    answer = gateway.chat(user, f"{PRIVATE} Who could mind my ferret meanwhile?", headers, **fields)
    assert "Bristow" in gateway.provider.block
    assert answer.headers["x-memory-status"] == "read only; a temporary chat"
    assert gateway.stored(user) == KNOWN and not gateway.on_disk("Quillfeather")


@pytest.mark.parametrize("name", ["localisation", "temporary-staff", "local", "notes:local:1"])
def test_a_chat_with_a_like_name_is_learned(gateway, user, name):
    gateway.chat(user, KNOWN[0], {"X-Conversation-Id": name}, isTemporary=False, metadata={"chat_id": [name]})
    assert gateway.stored(user) == KNOWN


def test_a_response_that_continues_a_temporary_one_is_temporary(gateway, user):
    responses = gateway.sdk(user).responses
    first = responses.create(model="any", input="Hello.", metadata={"chat_id": "temporary:a1"})
    responses.create(model="any", input=PRIVATE, previous_response_id=first.id)
    assert gateway.stored(user) == []


def test_neither_its_transcript_nor_a_note_from_within_it_is_stored(gateway, user):
    transcript = {"conversation_id": "local:a1", "messages": says(PRIVATE)}
    assert gateway.api("POST", "/conversations", user, transcript)["temporary"]
    note = gateway.call("POST", "/memories", user, {"content": PRIVATE}, {"X-OpenWebUI-Chat-Id": "temporary:a1"})
    assert note.status_code == 409 and gateway.stored(user) == []


@pytest.mark.parametrize(
    "file",
    [
        as_file([chatgpt_chat("a", MARCH, PRIVATE, "Good luck.") | {"is_do_not_remember": True}]),
        as_file([claude()[0] | {"is_temporary": True}]),
        as_file([open_webui()[0] | {"id": "local:a1"}]),
        as_lines([{"role": role, "content": PRIVATE, "chat_id": "temporary:a1"} for role in ("user", "assistant")]),
    ],
    ids=["chatgpt", "claude", "open-webui", "lines"],
)
def test_an_import_leaves_it_out_and_says_so(gateway, user, file):
    report = gateway.http.post(f"/u/{user}/v1/memory/import", content=file).json()
    assert (report["imported"], report["temporary"]) == (0, 1) and gateway.stored(user) == []


def test_an_import_takes_the_other_chats(gateway, user):
    chats = [chatgpt_chat(str(flag), MARCH, *KNOWN) | {"is_do_not_remember": flag} for flag in (True, False, None)]
    report = gateway.api("POST", "/import", user, chats)
    assert (report["imported"], report["temporary"]) == (4, 1)


def test_an_operators_marks_add_to_ours_which_imports_know_too():
    rules = AppSettings(temporary_ids=["incognito-"], temporary_marks={"X-Private": "yes"}).rules
    assert rules.is_temporary_id("incognito-1") and rules.is_temporary_id("local:1")
    assert {"X-Private", "isTemporary"} <= rules.temporary_marks.keys()
    assert tuple(BUILT_IN.temporary_ids) == TEMPORARY_IDS
