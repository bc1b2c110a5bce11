"""Each limit that the manual states holds at its figure, and one more is refused by name."""

import json

import pytest

from gateway.api.memories import Notes
from gateway.settings import Settings
from tests.support.exports import zipped
from tests.support.gateway import says

MB = 2**20
LINE = b'{"role": "user", "content": "I row on Sundays."}\n'


def nested(levels):
    return {"a": nested(levels - 1) if levels > 1 else 1}


def of_length(characters):
    """Metadata that is exactly so long as JSON."""
    return {"a": "x" * (characters - len(json.dumps({"a": ""})))}


def assert_refused(answer, *causes):
    assert answer.status_code == 400, answer.text
    message = answer.json()["error"]["message"]
    assert [cause for cause in causes if str(cause) not in message] == [], message


@pytest.mark.parametrize(
    ("field", "limit", "sized"),
    [
        pytest.param("kind", 256, lambda size: "x" * size, id="kind"),
        pytest.param("category", 256, lambda size: "x" * size, id="category"),
        pytest.param("source", 256, lambda size: "x" * size, id="source"),
        pytest.param("conversation_id", 256, lambda size: "x" * size, id="conversation"),
        pytest.param("provenance", 4000, lambda size: "x" * size, id="provenance"),
        pytest.param("tags", 256, lambda size: ["x" * size], id="a tag"),
        pytest.param("tags", 64, lambda size: [f"tag{number}" for number in range(size)], id="tags"),
        pytest.param("metadata", 65_536, of_length, id="metadata's length"),
        pytest.param("metadata", 32, nested, id="metadata's depth"),
    ],
)
def test_a_notes_fields(gateway, user, field, limit, sized):
    assert gateway.api("POST", "/memories", user, {"content": "I row.", field: sized(limit)})[field] == sized(limit)
    refused = gateway.call("POST", "/memories", user, {"content": "I sail.", field: sized(limit + 1)})
    assert_refused(refused, field, limit)
    assert gateway.stored(user) == ["I row."]


@pytest.mark.parametrize(
    ("header", "cause"),
    [("X-User-Id", "user"), ("X-Agent-Id", "X-Agent-Id"), ("X-Conversation-Id", "X-Conversation-Id")],
)
def test_a_name_in_a_header(gateway, user, header, cause):
    assert_refused(gateway.chat(user, "hi", {header: user.ljust(257, "x")}), cause, 256)
    assert not gateway.provider.received
    assert gateway.chat(user, "hi", {header: user.ljust(256, "x")}).headers["x-memory-status"] == "ok"


def test_a_users_name_in_the_path_or_the_body(gateway, user):
    name = user.ljust(256, "x")
    assert gateway.chat(None, "hi", user=name).headers["x-memory-status"] == "ok"
    assert gateway.http.get(f"/u/{name}/v1/memory/stats").status_code == 200
    assert_refused(gateway.chat(None, "hi", user=f"{name}x"), "user", 256)
    assert_refused(gateway.http.get(f"/u/{name}x/v1/memory/stats"), "user", 256)


def test_the_budget(gateway, user):
    assert gateway.chat(user, "hi", {"X-Memory-Budget": "100000"}).headers["x-memory-status"] == "ok"
    assert_refused(gateway.chat(user, "hi", {"X-Memory-Budget": "100001"}), "X-Memory-Budget", 100_000)


def test_the_hits_of_a_search(gateway, user):
    gateway.api("POST", "/search", user, {"query": "rowing", "limit": 1000})
    assert_refused(gateway.call("POST", "/search", user, {"query": "rowing", "limit": 1001}), "limit", 1000)


def test_feedbacks_ids_and_reason(gateway, user):
    note = gateway.api("POST", "/memories", user, {"content": "I row."})
    fullest = {"ids": [note["id"]] * 1000, "helped": True, "reason": "x" * 4000}
    assert gateway.api("POST", "/feedback", user, fullest) == {"applied": 1}
    assert_refused(gateway.call("POST", "/feedback", user, fullest | {"ids": [note["id"]] * 1001}), "ids", 1000)
    assert_refused(gateway.call("POST", "/feedback", user, fullest | {"reason": "x" * 4001}), "reason", 4000)


def test_a_question_to_the_graph(gateway, user):
    assert gateway.api("POST", "/graph/query", user, {"question": "x" * 4000})["answer"] is None
    assert_refused(gateway.call("POST", "/graph/query", user, {"question": "x" * 4001}), "question", 4000)


@pytest.mark.parametrize("path", ["/v1/memory/memories", "/v1/admin/users"])
def test_a_page(gateway, user, path):
    assert gateway.http.get(f"{path}?limit=5000", headers={"X-User-Id": user}).status_code == 200
    assert_refused(gateway.http.get(f"{path}?limit=5001", headers={"X-User-Id": user}), "limit", 5000)


def test_a_batch(gateway, user):
    notes = [{"content": "I row."}] * 10_001
    assert_refused(gateway.call("POST", "/memories/batch", user, {"memories": notes}), "memories", 10_000)
    assert gateway.stored(user) == []
    assert len(Notes(memories=notes[1:]).memories) == 10_000  # to learn them would take too long here


def test_a_request_id(gateway, user):
    def echoed(request_id):
        return gateway.chat(user, "hi", {"X-Request-Id": request_id}).headers["x-gateway-request-id"]

    assert echoed("r" * 64) == "r" * 64 and "rr" not in echoed("r" * 65)


def test_a_body_to_the_byte(start_gateway, user):
    gateway, body = start_gateway(max_body_mb=1), json.dumps({"model": "any", "messages": says("hi")})
    at, past = (gateway.http.post(f"/u/{user}/v1/chat/completions", content=body.ljust(size)) for size in (MB, MB + 1))
    assert (at.status_code, past.status_code) == (200, 413) and "1 MB" in past.json()["error"]["message"]


@pytest.mark.parametrize(("max_body_mb", "unpacked_mb"), [(1, 20), (0.5, 16)])
def test_a_zip_unpacks_to_twenty_bodies_or_at_least_16_mb(start_gateway, user, max_body_mb, unpacked_mb):
    gateway = start_gateway(max_body_mb=max_body_mb)
    at, past = (
        gateway.http.post(f"/u/{user}/v1/memory/import", content=zipped({"conversations.json": LINE.ljust(size)}))
        for size in (unpacked_mb * MB, unpacked_mb * MB + 1)
    )
    assert at.json()["imported"] == 1
    assert_refused(past, f"limit of {unpacked_mb} MB")


def test_a_report_names_a_thousand_unreadable_records_and_counts_all(gateway, user):
    unreadable = b'{"role": "user", "content": "I sail.", "created_at": "soon"}\n'
    report = gateway.http.post(f"/u/{user}/v1/memory/import", content=LINE + unreadable * 1001).json()
    assert (report["imported"], report["unreadable"], len(report["errors"])) == (1, 1001, 1000)


def test_the_defaults_of_the_limits_that_are_tested_with_lower_values():
    settings = Settings()
    assert settings.max_body_mb == 32
    assert dict(settings.limits) == {
        "requests_per_minute": 120_000,
        "memories_per_user": 1_000_000,
        "characters_per_user": 2_000_000_000,
    }
