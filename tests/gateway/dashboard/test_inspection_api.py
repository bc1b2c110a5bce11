"""The read-only calls that the dashboard is built on."""

from tests.support.gateway import says


def without_time(export):
    return {key: value for key, value in export.items() if key not in ("exported_at", "entity_states", "links")}


def gist(lesson):
    facts = [[fact["phrase"] for fact in lesson[part]] for part in ("facts", "retired")]
    return facts, lesson["wishes"], {(firing["signal"], firing["trigger"]) for firing in lesson["signals"]}


def test_a_preview_stores_nothing_and_foretells_the_real_request(gateway, provider, user, tell):
    tell("I live in Porto.", "The boathouse opens at six on weekdays.")
    text = "I moved to Ghent. From now on, answer in French. When does the boathouse open?"
    before = gateway.api("GET", "/export", user)

    preview = gateway.api("POST", "/preview", user, {"messages": says(text)})
    assert without_time(gateway.api("GET", "/export", user)) == without_time(before)
    assert gist(preview["lesson"])[0] == [["lives in Ghent"], ["lives in Porto"]]
    assert preview["lesson"]["wishes"] == [
        {"text": "From now on, answer in French", "standing": True, "withdraws": False}
    ]

    recall_id = gateway.chat(user, text).headers["x-memory-recall-id"]
    assert preview["block"] == provider.block != ""
    turn = gateway.api("GET", f"/requests/{recall_id}", user)["question"]
    assert gist(gateway.api("GET", f"/memories/{turn['id']}/lesson", user)) == gist(preview["lesson"])


def test_a_preview_reads_a_message_in_its_context_and_without_secrets(gateway, user):
    asked = [{"role": "assistant", "content": "What's your name?"}, *says("Marek")]
    [fact] = gateway.api("POST", "/preview", user, {"messages": asked})["lesson"]["facts"]
    assert (fact["predicate"], fact["object"]) == ("name", "Marek")

    preview = gateway.api("POST", "/preview", user, {"messages": says("My password is hunter2-Xq9.")})
    assert "[REDACTED]" in preview["stored_as"]
    assert "hunter2" not in str(preview)


def test_a_preview_needs_a_user_message(gateway, user):
    for messages in ([], says(" "), [{"role": "system", "content": "Be kind."}]):
        refused = gateway.call("POST", "/preview", user, {"messages": messages})
        assert (refused.status_code, refused.json()["error"]["message"][:9]) == (400, "messages:")


def test_browsing_finds_hidden_memories_but_not_another_agents(gateway, user):
    hidden = gateway.api("POST", "/memories", user, {"content": "The old gate code."}, {"X-Agent-Id": "porter"})
    gateway.api("POST", f"/memories/{hidden['id']}/suppress", user)

    def found(selection, headers=None):
        return [memory["id"] for memory in gateway.api("POST", "/browse", user, selection, headers)["data"]]

    assert found({"text": "GATE old", "state": "suppressed"}) == found({"ids": [hidden["id"]]}) == [hidden["id"]]
    assert found({"text": "gate new"}) == found({"ids": []}) == found({}, {"X-Agent-Id": "cook"}) == []
    assert (
        gateway.call("GET", f"/memories/{hidden['id']}/lesson", user, None, {"X-Agent-Id": "cook"}).status_code == 404
    )
    assert gateway.api("GET", "/recalls", user)["total"] == 0


def test_a_deleted_question_leaves_the_log_of_requests(gateway, user):
    gateway.chat(user, "Where is the boathouse?")
    [request] = gateway.api("GET", "/requests", user)["data"]
    assert request["question"]["content"] == "Where is the boathouse?"
    gateway.api("DELETE", f"/memories/{request['question']['id']}", user)
    assert "boathouse" not in str(gateway.api("GET", "/requests", user))


def test_whoami_names_the_user_and_a_plain_header_beats_an_encoded_one(gateway):
    def whoami(path, headers):
        answer = gateway.http.get(f"{path}/v1/memory/whoami", headers=headers).json()
        return answer["user"], answer["within"]

    assert whoami("", {}) == (None, None)
    assert whoami("/u/team", {"X-User-Id-Encoded": "%20a%0A%C3%A9"}) == (" a\né", "team")
    assert whoami("", {"X-User-Id-Encoded": "theirs", "X-User-Id": "mine"}) == ("mine", None)
