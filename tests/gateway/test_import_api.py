"""`POST /import`."""

from tests.support import exports
from tests.support.exports import TOLD, as_file, as_lines, zipped


def post(gateway, user, content, **params):
    return gateway.http.post(f"/u/{user}/v1/memory/import", content=content, params=params)


def test_it_takes_what_export_gives_even_for_another_user(gateway, user):
    gateway.chat(user, TOLD)
    document = gateway.api("GET", "/export", user)
    assert gateway.api("POST", "/import", f"{user}-2", document)["imported"] == 2
    assert gateway.api("POST", "/import", f"{user}-2", document)["known"] == 2
    assert TOLD in gateway.block_for(f"{user}-2", "What is my ferret called?")
    assert post(gateway, f"{user}-3", as_file(gateway.api("GET", "/export", "nobody"))).json()["imported"] == 0


def test_it_takes_a_zip_and_reports_by_position(gateway, user):
    report = post(gateway, user, zipped({"conversations.json": as_file([*exports.chatgpt(), {"mapping": 1}])})).json()
    assert (report["format"], report["imported"], report["skipped"]) == ("chatgpt", 2, 5)
    assert report["errors"] == [
        {"position": "conversations.json, record 2 (line 1)", "reason": "its mapping is not an object"}
    ]
    assert "2024-03-14 user: My ferret" in gateway.block_for(user, "What is my ferret called?")


def test_a_wrong_file_is_a_400_that_names_the_cause(gateway, user):
    line = as_lines([{"role": "user", "content": TOLD, "date": "03/04/2024"}])
    for content, cause in ((b"", "empty"), (b"\xff\xfe\x00\xd8\x00", "nothing in the file"), (line, "ambiguous")):
        answer = post(gateway, user, content)
        assert answer.status_code == 400 and cause in answer.json()["error"]["message"]
    assert gateway.http.post("/v1/memory/import", content=line).json()["error"]["code"] == "user_required"
    post(gateway, user, line, dates="day-first")
    assert [memory["created_at"] for memory in gateway.memories(user)] == ["2024-04-03T00:00:00Z"]


def test_an_import_heeds_pauses_storage_limits_and_chat_only_keys(start_gateway):
    keys = [{"key": "app-key", "tenant": "a"}, {"key": "chat", "tenant": "a", "chat_only": True}]
    gateway, file = start_gateway(keys=keys, limits={"memories_per_user": 3}), as_file(exports.claude())
    assert gateway.call("POST", "/import", "ana", exports.claude(), {"Authorization": "Bearer chat"}).status_code == 403
    gateway.api("PUT", "/pause", "ana", {"pause": "learning"})
    assert post(gateway, "ana", file).json()["error"]["code"] == "paused"
    gateway.api("PUT", "/pause", "ana", {"pause": "none"})
    assert [post(gateway, "ana", file).json()["imported"] for _ in range(2)] == [2, 0]
    assert post(gateway, "ana", as_file(exports.mem0())).json()["error"]["code"] == "storage_full"
