import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gateway.protocols.base import EventSplitter
from gateway.wire import MAX_DEPTH
from tests.support.gateway import says

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8) | st.sampled_from(["user", "assistant", "system"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["role", "content", "name", "type", "text"]), inner, max_size=4)
    ),
    max_leaves=10,
)


def nested(levels):
    """A request that nests exactly so deep."""
    return f'{{"model":"any","messages":{json.dumps(says("hi"))},"x":{"[" * (levels - 1)}{"]" * (levels - 1)}}}'


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"model": "any",', "not valid JSON"),
        (b'{"model": "\xff"}', "not valid JSON"),
        (b'{"temperature": NaN}', "not a finite number"),
        (b'{"temperature": 1e999}', "not a finite number"),
        (b"7", "must be a JSON object"),
        (b'{"a":' * 200_000, "nests deeper"),
        (nested(MAX_DEPTH + 1), "nests deeper"),
        (b'{"messages": [{"role": "user", "content": "hi"}]}', "model:"),
        (b'{"model": "any", "messages": []}', "messages:"),
        (b'{"model": "any", "messages": ["hi"]}', "messages.0:"),
        (b'{"model": "any", "messages": [{"content": "hi"}]}', "messages.0.role:"),
        (b'{"model": "any", "messages": [{"role": "user", "content": 7}]}', "messages.0.content:"),
        (b'{"model": "any", "stream": "yes", "messages": [{"role": "user"}]}', "stream:"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_body_is_refused_by_its_cause(gateway, user, body, cause):
    answer = gateway.http.post(f"/u/{user}/v1/chat/completions", content=body)
    assert answer.status_code == 400 and cause in answer.json()["error"]["message"]
    assert not gateway.provider.received


def test_a_body_at_the_depth_limit_and_one_with_a_bom_are_served(gateway):
    for body in (nested(MAX_DEPTH).encode(), b"\xef\xbb\xbf" + nested(2).encode()):
        assert gateway.http.post("/v1/chat/completions", content=body).status_code == 200
        assert gateway.provider.last.raw == body


@pytest.mark.parametrize(
    "header",
    [{"X-Memory": "maybe"}, {"X-Memory-Budget": "-1"}, {"X-Memory-Budget": "lots"}, {"X-Timezone": "../etc/passwd"}],
)
def test_a_bad_header_is_named(gateway, user, header):
    answer = gateway.chat(user, "hi", header)
    assert answer.status_code == 400 and answer.json()["error"]["message"].startswith(next(iter(header)))


@pytest.mark.parametrize("path", ["/v1/chat/completions", "/v1/memory/conversations"])
def test_a_body_past_the_limit_is_refused_with_or_without_its_length(start_gateway, user, path):
    gateway = start_gateway(max_body_mb=0.01)
    for content in (b" " * 11_000, iter([b" " * 1000] * 11)):
        answer = gateway.http.post(path, content=content, headers={"X-User-Id": user})
        assert answer.status_code == 413 and "0.01 MB" in answer.json()["error"]["message"]


def test_lone_surrogates_and_nuls_reach_the_provider_and_are_stored_as_replacements(gateway, user):
    gateway.chat(user, "My ferret is called Bristow.")
    text = "My ferret \ud83d likes\x00 socks."
    body = {"model": "any", "messages": [{"role": "user", "content": text, "name": "a\udc00"}]}
    assert gateway.http.post(f"/u/{user}/v1/chat/completions", content=json.dumps(body)).status_code == 200
    assert "Bristow" in gateway.provider.block and gateway.provider.last.body["messages"][-1] == body["messages"][0]
    for path, note in (("memories", {"content": text}), ("conversations", {"messages": says(text)})):
        assert gateway.http.post(f"/u/{user}/v1/memory/{path}", content=json.dumps(note)).status_code == 200
    assert gateway.stored(user).count("My ferret \ufffd likes\ufffd socks.") == 3


def test_an_unknown_path_gets_an_openai_error(gateway):
    assert gateway.http.get("/nowhere").json()["error"]["message"] == "Not Found: GET /nowhere"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(messages=st.lists(st.fixed_dictionaries({"role": st.just("user"), "content": JSON}) | JSON, max_size=3))
def test_no_shape_of_messages_breaks_the_gateway_or_its_memory(gateway, user, messages):
    answer = gateway.chat(user, messages)
    assert answer.status_code == 400 or answer.headers["x-memory-status"] == "ok"
    assert gateway.call("POST", "/conversations", user, {"messages": messages}).status_code in (200, 400)


@given(st.lists(st.sampled_from([b"data: x", b": ping", b"\n", b"\n\n", b"\r\n", b"\r\n\r\n"])), st.integers(1, 9))
def test_splitting_events_changes_no_byte_however_they_arrive(pieces, size):
    stream, splitter = b"".join(pieces), EventSplitter()
    events = [event for start in range(0, len(stream), size) for event in splitter.feed(stream[start : start + size])]
    assert b"".join(events) + splitter.rest == stream
    assert b"\n\n" not in splitter.rest and b"\r\n\r\n" not in splitter.rest


def test_a_lone_surrogate_in_feedback_does_not_mark_the_embedder_as_broken(gateway, user):
    note = gateway.api("POST", "/memories", user, {"content": "My ferret is called Bristow."})
    report = json.dumps({"ids": [note["id"]], "helped": True, "query": "My ferret \ud83d"})
    assert gateway.http.post(f"/u/{user}/v1/memory/feedback", content=report).status_code == 200
    assert gateway.http.get("/health/ready").json()["faults"] == {}
    assert gateway.api("GET", "/export", user)["feedback"][0]["vector"]
