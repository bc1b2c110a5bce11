"""A pause holds through every way in and out, not only the chat."""

from tests.gateway.test_mcp import FACT, QUESTION, connected, recalled, refusal, use
from tests.support.gateway import says


async def test_no_tool_tells_a_model_anything_under_a_full_pause(gateway, user):
    gateway.chat(user, f"{FACT} I live in Ghent. Always answer in French.")
    async with connected(f"{gateway.url}/u/{user}/mcp") as client:
        gateway.api("PUT", "/pause", user, {"pause": "learning"})
        assert (await use(client, "ask_graph", question=QUESTION))["answer"] == "Bristow"
        assert "paused" in await refusal(client, "remember", content="I row.")
        gateway.api("PUT", "/pause", user, {"pause": "all"})
        assert await recalled(client) == []
        assert await use(client, "ask_graph", question=QUESTION) == {"answer": None, "alternatives": [], "facts": []}
        assert await use(client, "profile") == {"facts": [], "rules": []}


def test_a_preview_has_no_block_where_the_chat_would_have_none(gateway, user):
    def given(headers=None):
        preview = gateway.api("POST", "/preview", user, {"messages": says(QUESTION)}, headers)
        return preview["block"], preview["lines"]

    gateway.chat(user, FACT)
    assert FACT in given()[0] and given({"X-Memory": "write"}) == ("", [])
    gateway.api("PUT", "/pause", user, {"pause": "all"})
    assert given() == ("", [])


def test_feedback_is_not_stored_under_a_pause_by_any_call(gateway, user):
    note = gateway.api("POST", "/memories", user, {"content": FACT})
    report = {"memory_id": note["id"], "helped": 1, "reason": "Quillfeather", "at": "2024-03-14T09:30:00Z"}
    export = gateway.api("GET", "/export", user) | {"feedback": [report]}
    gateway.api("PUT", "/pause", user, {"pause": "learning"})
    for path, body in (
        ("/feedback", {"ids": [note["id"]], "helped": True, "reason": "Quillfeather"}),
        ("/import", export),
        ("/import/batch", {"feedback": [report]}),
    ):
        assert gateway.call("POST", path, user, body).status_code == 409, path
    assert gateway.api("GET", "/feedback", user)["data"] == []
