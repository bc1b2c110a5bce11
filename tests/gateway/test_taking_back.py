"""Each call that takes something back says beforehand, and afterwards, what else it touches."""

import pytest

SAID = "My tortoise is called Quimby."
GIVEAWAY = "Quimby would enjoy the sun."
REST = "The park opens at nine. Bring water."
CALLS = [
    ("DELETE", "/memories/{}", None, "shortened"),
    ("DELETE", "/conversations/pets", None, "shortened"),
    ("PATCH", "/memories/{}", {"content": "I have no pets."}, "shortened"),
    ("POST", "/memories/{}/suppress", None, "partly hidden"),
    ("POST", "/memories/{}/correct", {"content": "I have no pets."}, "partly hidden"),
]


@pytest.fixture
def stored(gateway, user):
    """The ids of a turn, and of a reply in another conversation that restates it."""
    outing = [{"role": "user", "content": "Plan an outing."}, {"role": "assistant", "content": f"{GIVEAWAY} {REST}"}]
    for name, messages in {"pets": [{"role": "user", "content": SAID}], "outing": outing}.items():
        gateway.api("POST", "/conversations", user, {"conversation_id": name, "messages": messages})
    gateway.api("POST", "/flush", user)
    turn, _, reply = gateway.api("GET", "/memories", user)["data"]
    return turn["id"], reply["id"]


@pytest.mark.parametrize(("method", "path", "body", "change"), CALLS)
def test_a_dry_run_foretells_what_else_is_touched(gateway, user, stored, method, path, body, change):
    turn, reply = stored
    also = [{"id": reply, "role": "assistant", "conversation_id": "outing", "change": change, "sentences": [GIVEAWAY]}]
    question = "What did you say about the outing to the park?"
    assert gateway.api(method, f"{path.format(turn)}?dry_run=true", user, body)["also"] == also
    assert GIVEAWAY in gateway.block_for(user, question)
    assert gateway.api(method, path.format(turn), user, body)["also"] == also
    block = gateway.block_for(user, question)
    assert f"assistant: {REST}" in block and "Quimby" not in block


@pytest.mark.parametrize(("query", "body"), [("?dry-run=true", None), ("?dryRun=1", None), ("", {"dry_run": True})])
def test_a_dry_run_that_is_asked_for_wrongly_deletes_nothing(gateway, user, stored, query, body):
    for path in (f"/memories/{stored[0]}", "/conversations/pets", ""):
        assert gateway.call("DELETE", path + query, user, body).status_code == 400
    assert SAID in gateway.stored(user)


def test_a_call_that_has_no_dry_run_refuses_to_be_asked_for_one(gateway, user):
    gateway.api("POST", "/memories", user, {"content": "I live in Ghent."})
    [fact] = gateway.api("GET", "/facts", user)["data"]
    for path in (f"/facts/{fact['id']}/suppress", "/maintenance", "/import"):
        answer = gateway.call("POST", f"{path}?dry_run=true", user)
        assert (answer.status_code, answer.json()["error"]["message"]) == (400, "dry_run: this call has no dry run")
    assert gateway.api("GET", "/facts", user)["data"] == [fact]


def test_a_deletion_spares_replies_that_only_share_its_subject(gateway, user):
    def converse(name, text, reply):
        gateway.provider.reply = reply
        gateway.chat(user, text, {"X-Conversation-Id": name}).raise_for_status()
        gateway.api("POST", "/flush", user)

    plans = "I think I will add an evening yoga class on Tuesdays to help with stress, and practise with a coin toss."
    converse("plans", f"{plans} Then maybe some dice rolls or coin tosses.", "Noted.")
    converse("quiz", "The quiz covers coin tosses and dice rolls.", "Noted.")
    converse("week", "Plan a week around my yoga.", "Tuesday: read. Then try dice, a coin toss, a roll.")
    assert "yoga class" in gateway.provider.block
    assert "also" not in gateway.api("DELETE", "/conversations/plans", user)


def test_a_preview_says_what_a_request_to_forget_would_hide(gateway, user, stored):
    messages = [{"role": "user", "content": "Forget what I told you about my tortoise."}]
    hides = gateway.api("POST", "/preview", user, {"messages": messages})["hides"]
    assert [(each["id"], each["change"]) for each in hides] == list(
        zip(stored, ["hidden", "partly hidden"], strict=True)
    )
    assert not gateway.api("GET", "/suppressed", user)["data"]


def test_an_excerpt_comes_back_with_an_export(gateway, user, stored):
    gateway.api("POST", f"/memories/{stored[0]}/suppress", user)
    gateway.api("POST", "/import", f"{user}-copy", gateway.api("GET", "/export", user))
    assert [each["content"] for each in gateway.api("GET", "/summaries", f"{user}-copy")["data"]] == [REST]


def test_an_export_holds_what_an_erasure_deletes_and_brings_it_back(gateway, user):
    def call(method, path, body=None, **headers):
        return gateway.http.request(method, f"/u/{user}/v1/memory{path}", json=body, headers=headers).json()

    call("POST", "/memories", {"content": "The scout's cache is flaky."}, **{"X-Agent-Id": "scout"})
    call("POST", "/memories", {"content": "I like trains."}, **{"X-User-Id": "kid"})
    export = call("GET", "/export")
    assert "flaky" in export["memories"][0]["content"]
    assert [(inner["user"]["user"], inner["memories"][0]["content"]) for inner in export["within"]] == [
        ("kid", "I like trains.")
    ]
    narrow = call("GET", "/export", **{"X-Agent-Id": "scout"})
    assert not narrow["within"] and narrow["left_out"].keys() - export["left_out"].keys() == {"other_agents", "within"}
    assert call("DELETE", "?dry_run=true") == {"ok": True, "memories": 1, "within": {"kid": 1}}
    assert call("DELETE", "") == {"ok": True, "within": {"kid": 1}}
    assert not call("GET", "/export")["within"]

    report = call("POST", "/import", export)
    assert (report["imported"], report["unreadable"]) == (2, 0) and call("POST", "/import", export)["known"] == 2
    [inner] = call("GET", "/export")["within"]
    assert all(inner[section] == export["within"][0][section] for section in ("user", "memories", "facts"))
    assert "outer user" in call("POST", "/import", export, **{"X-User-Id": "guest"})["error"]["message"]
