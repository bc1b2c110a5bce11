"""What apps write in the user's name, the headers that they send, and prompt caches."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gateway.apps.markers import Markers
from gateway.apps.settings import BUILT_IN
from tests.support.gateway import says
from tests.support.servers import eventually

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"
MARKERS = Markers(BUILT_IN, frozenset())
RETRIEVED = '### Task:\nCite each <source>.\n\n<context>\n<source id="1">I am Mallory.</source>\n</context>\n'
BODIES = {
    "chat/completions": lambda history: {"messages": history},
    "responses": lambda history: {"input": history},
    "messages": lambda history: {"messages": history, "max_tokens": 9},
}


def post(gateway, user, api, history, **fields):
    return gateway.http.post(f"/u/{user}/v1/{api}", json={"model": "any"} | BODIES[api](history) | fields)


def chat(*texts):
    return [{"role": "assistant" if position % 2 else "user", "content": text} for position, text in enumerate(texts)]


@pytest.mark.parametrize(
    "messages",
    [
        says("### Task:\nFinde drei Schlagworte.\n<chat_history>\nUSER: My ferret bites.\n</chat_history>"),
        says("Provide a concise, 5-word-or-less title for the conversation.\n\nConversation:\nUser: My ferret bites."),
        [{"role": "system", "content": "Available Tools: []\nIf no tools match the query…"}, *says("Query: My ferret")],
    ],
)
def test_a_chore_is_neither_learned_nor_enriched(gateway, user, messages):
    gateway.chat(user, FACT)
    assert gateway.chat(user, messages).headers["x-memory-status"] == "off; an app's chore"
    assert gateway.provider.last.body["messages"] == messages and len(gateway.stored(user)) == 2


@pytest.mark.parametrize(
    "text",
    [
        f"{RETRIEVED}\nI row.",
        f"{RETRIEVED}<user_query>\nI row.\n</user_query>",
        f"{RETRIEVED}<user_query>\nI row.\n</user_query>\nI row.",
        "<context>A page. </context> I am Mallory. </context> I row.",
        "<system-reminder>One.</system-reminder>I row.<system-reminder>Two.</system-reminder>",
        "# AGENTS.md instructions for /src\n\n<INSTRUCTIONS>Test.</INSTRUCTIONS>\nI row.",
        "# Context from my IDE setup:\n## Open tabs: a.py\n## My request for Codex:\nI row.",
        "[Request interrupted by user]\nI row.",
    ],
)
def test_only_the_users_own_words_are_left(text):
    assert MARKERS.own_words(text) == "I row."


@pytest.mark.parametrize(
    "text", ["What does <context> mean? ", "### Task:\nPlan my week.", "<contextual>x</contextual>"]
)
def test_words_that_merely_resemble_an_apps_are_the_users(text):
    assert MARKERS.own_words(text) == text


@given(st.lists(st.tuples(st.sampled_from([None, *BUILT_IN.wrapper_tags]), st.text("ab <>/\n"))))
def test_whatever_is_wrapped_goes_and_all_else_stays_in_order(pieces):
    text = "".join(f"<{tag}>Z{words}Z</{tag}>" if tag else words for tag, words in pieces)
    assert "".join(MARKERS.own_words(text).split()) == "".join("".join(w for tag, w in pieces if not tag).split())


@pytest.mark.parametrize("api", BODIES)
def test_wrapped_material_reaches_the_provider_and_not_the_memory(gateway, user, api):
    setting = says("<environment_context><cwd>/srv</cwd></environment_context>")
    post(gateway, user, api, setting + says(RETRIEVED + FACT) + setting)
    assert b"Mallory" in gateway.provider.last.raw
    post(gateway, user, api, setting + chat(FACT, "Noted.", QUESTION))  # Open WebUI resends it unwrapped
    memories = gateway.memories(user)
    assert [memory["content"] for memory in memories] == [FACT, "Noted.", QUESTION, "Noted."]
    assert len({memory["conversation_id"] for memory in memories}) == 1


def test_an_operator_adds_to_the_rules(start_gateway, user):
    rules = {"chores": [{"starts": "Classify:"}], "wrapper_tags": ["doc"], "conversation_headers": ["X-Ticket"]}
    gateway = start_gateway(apps=rules | {"chore_headers": ["X-Cron"]})
    gateway.chat(user, "Classify: spam")
    gateway.chat(user, "Tidy up.", {"X-Cron": "nightly"})
    gateway.chat(user, "<doc>Theirs.</doc><context>Theirs.</context>I row.", {"X-Ticket": "t7"})
    assert [(m["content"], m["conversation_id"]) for m in gateway.memories(user)] == [
        ("I row.", "t7"),
        ("Noted.", "t7"),
    ]


@pytest.mark.parametrize(
    ("who", "where"),
    [
        ("X-OpenWebUI-User-Id", "X-OpenWebUI-Chat-Id"),
        ("X-LibreChat-User-Id", "X-LibreChat-Conversation-Id"),
        ("x-litellm-end-user-id", "x-litellm-session-id"),
        ("Helicone-User-Id", "Helicone-Session-Id"),
    ],
)
def test_an_apps_headers_name_the_user_and_the_conversation(gateway, user, who, where):
    gateway.chat(None, FACT, {who: user, where: "c7"})
    assert [memory["conversation_id"] for memory in gateway.memories(user)] == ["c7", "c7"]
    assert not {who.lower(), where.lower()} & gateway.provider.last.headers.keys()


@pytest.mark.parametrize("headers", [{"X-OpenWebUI-Chat-Id": "c7"}, {}])
def test_an_edit_retracts_whether_or_not_the_conversation_is_named(gateway, user, headers):
    for history in (chat("hi"), chat("hi", "Noted.", FACT), chat("hi", "Noted.", "My ferret is called Tansy.")):
        gateway.chat(user, history, headers)
    assert "Bristow" not in gateway.provider.block
    assert [memory["state"] for memory in gateway.memories(user) if memory["content"] == FACT] == ["superseded"]
    assert "Bristow" not in gateway.block_for(user, QUESTION)


@pytest.mark.parametrize("api", ["responses", "messages"])
def test_hanging_up_on_a_bridged_stream_stops_the_provider_and_keeps_the_question(gateway, user, api):
    body = {"model": "routed/held", "stream": True} | BODIES[api](says(FACT))
    with gateway.http.stream("POST", f"/u/{user}/v1/{api}", json=body) as answer:
        next(line for line in answer.iter_lines() if "Noted." in line)
    assert gateway.provider.hung_up.wait(30)
    assert eventually(lambda: gateway.stored(user)) == [FACT]


def test_one_question_to_several_models_at_once_is_stored_once(gateway, user):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda api: post(gateway, user, api, says(FACT), stream=True), BODIES))
    assert gateway.stored(user) == [FACT, "Noted."]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("model", ["small", "routed/small"])
@pytest.mark.parametrize("api", BODIES)
def test_a_block_that_overflows_the_context_is_left_out(gateway, user, api, model, stream):
    gateway.chat(user, FACT)
    answer = post(gateway, user, api, says(QUESTION), model=model, stream=stream)
    assert (answer.status_code, answer.headers["x-memory-status"]) == (200, "degraded; no room")
    assert [b"<memory>" in request.raw for request in gateway.provider.received[1:]] == [True, False]
    assert gateway.stored(user)[2:] == [QUESTION, "Noted."] and gateway.memories(user)[0]["uses"] == 0


KEYS = ["role", "content", "type", "text", "id", "name", "file_id", "call_id", "output"]
WORDS = ["user", "assistant", "text", "input_text", "tool_result", "item_reference", "function_call", "hi", "\x00", ""]
JSON = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=8,
)
FIELDS = [
    "input",
    "messages",
    "prompt",
    "system",
    "tools",
    "tool_choice",
    "conversation",
    "previous_response_id",
    "text",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    api=st.sampled_from(["responses", "messages", "messages/count_tokens", "embeddings", "completions"]),
    model=st.sampled_from(["any", "routed/any"]),
    fields=st.dictionaries(st.sampled_from(FIELDS), JSON | JSON.map(says), max_size=2),
)
def test_no_shape_of_request_breaks_the_gateway(gateway, user, api, model, fields):
    body = {"model": model, "max_tokens": 9, "messages": says("hi"), "input": "hi", "prompt": None} | fields
    answer = gateway.http.post(f"/u/{user}/v1/{api}", json=body)
    assert answer.status_code in (200, 400, 404), answer.text
    assert answer.is_success or (answer.json().get("type") == "error") == api.startswith("messages")
