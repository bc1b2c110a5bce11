"""Shadow mode, and a stable percentage of users."""

import json
import threading

import pytest
import yaml

from gateway.errors import StartupError
from gateway.policy import RequestPolicy
from gateway.settings import load_settings
from memory_core import Owner
from tests.support.gateway import says
from tests.support.servers import eventually

SAID, ASKED = "The boiler was serviced in October.", "When was the boiler serviced?"
BODIES = {
    "/chat/completions": {"messages": says(ASKED)},
    "/responses": {"input": ASKED},
    "/messages": {"messages": says(ASKED), "max_tokens": 50},
}
# One tenant at every stage at once.
KEYS = [
    {"key": "app-key", "tenant": "shop", "admin": True},
    {"key": "some", "tenant": "shop", "policy": {"rollout": "40%"}},
    {"key": "most", "tenant": "shop", "policy": {"rollout": "80%"}},
    {"key": "all", "tenant": "shop", "policy": {"rollout": "all"}},
]
CONFIG = {"keys": KEYS, "policy": {"tenants": {"shop": {"rollout": "shadow"}}}}


def under(key):
    return {"Authorization": f"Bearer {key}"}


def test_in_shadow_the_provider_gets_the_apps_bytes_and_the_block_is_logged(start_gateway, provider, either_store):
    gateway = start_gateway(**CONFIG, **either_store)
    gateway.chat("ana", SAID)
    for path, fields in BODIES.items():
        for stream in (False, True):
            gateway.api("POST", "/flush", "ana")
            raw = json.dumps({"model": "any", "stream": stream} | fields, indent=3).encode()
            answer = gateway.http.post(f"/u/ana/v1{path}", content=raw)
            assert provider.last.raw == raw
            assert (answer.headers["x-memory-status"], answer.headers["x-memory-tokens"]) == ("shadow", "0")
            logged = gateway.api("GET", f"/recalls/{answer.headers['x-memory-recall-id']}", "ana")
            assert logged["is_shadow"]
            assert SAID in logged["block"]
    [row] = gateway.http.get("/v1/admin/report").json()["data"]
    assert row["tokens_added"] == 0 < row["tokens_withheld"]
    assert all(request["is_shadow"] for request in gateway.api("GET", "/requests", "ana")["data"])


def test_a_shadow_block_is_never_used_cited_rated_or_replayed(start_gateway, provider):
    gateway = start_gateway(**CONFIG)
    note = gateway.api("POST", "/memories", "ana", {"content": SAID})
    opening = [{"role": "system", "content": "Be brief."}, *says(ASKED)]
    recall_id = gateway.chat("ana", opening).headers["x-memory-recall-id"]
    assert gateway.api("POST", "/feedback", "ana", {"recall_id": recall_id, "helped": True}) == {"applied": 0}
    assert [line["id"] for line in gateway.api("GET", f"/recalls/{recall_id}", "ana")["lines"]] == [note["id"]]
    assert [(memory["uses"], memory["sources"]) for memory in gateway.memories("ana")] == [(0, [])] * 3
    assert gateway.api("GET", "/feedback", "ana")["data"] == []

    gateway.chat("ana", [*opening, {"role": "assistant", "content": "Noted."}, *says("And the boiler?")], under("all"))
    assert provider.last.body["messages"][:2] == opening
    assert SAID in provider.last.body["messages"][-1]["content"]


def test_going_back_to_shadow_replays_nothing(start_gateway, provider):
    gateway = start_gateway(**CONFIG)
    gateway.api("POST", "/memories", "ana", {"content": SAID})
    gateway.chat("ana", ASKED, under("all"))
    assert SAID in provider.block
    history = [*says(ASKED), {"role": "assistant", "content": "Noted."}, *says("And by whom?")]
    gateway.chat("ana", history)
    assert provider.last.body["messages"] == history


def test_nothing_waits_for_a_recall_in_shadow(start_gateway, monkeypatch):
    gateway, release = start_gateway(**CONFIG), threading.Event()
    gateway.api("POST", "/memories", "ana", {"content": SAID})
    consult = gateway.services.memory.consult
    monkeypatch.setattr(gateway.services.memory, "consult", lambda *given: release.wait() and consult(*given))
    try:
        answer = gateway.chat("ana", ASKED)
        eventually(lambda: gateway.services.memory.allowance(Owner("ana", "shop")).memories == 3)
    finally:
        release.set()
    assert SAID in gateway.api("GET", f"/recalls/{answer.headers['x-memory-recall-id']}", "ana")["block"]


def test_shadow_obeys_off_and_a_pause(start_gateway):
    gateway = start_gateway(**CONFIG)
    off = gateway.chat("ana", SAID, {"X-Memory": "off"})
    gateway.api("PUT", "/pause", "bo", {"pause": "all"})
    paused = gateway.chat("bo", SAID)
    assert [answer.headers["x-memory-status"] for answer in (off, paused)] == ["off", "paused; all"]
    for user in ("ana", "bo"):
        assert gateway.stored(user) == gateway.api("GET", "/recalls", user)["data"] == []


def test_every_node_gives_memory_to_the_same_users_and_the_groups_are_compared(start_gateway, provider, database_url):
    nodes = [start_gateway(**CONFIG, database_url=database_url) for _ in range(2)]
    users = [f"customer-{number}" for number in range(30)]

    def given_memory(gateway, key):
        answers = {}
        for user in users:
            answer = gateway.chat(user, ASKED, under(key) | {"X-Memory": "read"})
            answers[user] = (SAID in provider.block, answer.headers["x-memory-recall-id"])
        return {user for user in users if answers[user][0]}, answers

    for user in users:
        nodes[0].api("POST", "/memories", user, {"content": SAID})
    (some, answers), (again, _), (most, _) = map(given_memory, [*nodes, nodes[1]], ["some", "some", "most"])
    assert set() < some == again < most < set(users)

    # The ratings come later, under another key and policy.
    content = min(set(users) - some)
    for user, (had_memory, recall_id) in answers.items():
        nodes[0].api("POST", "/feedback", user, {"recall_id": recall_id, "helped": had_memory or user == content})
    eventually(lambda: nodes[1].http.get("/v1/admin/report").json()["data"][0]["requests"] == 90)
    at_40, at_80 = nodes[0].http.get("/v1/admin/report").json()["rollouts"]
    helped, added = at_40["measures"]["helped"], at_40["measures"]["tokens_added_per_request"]
    assert (at_40["rollout"], helped["memory"]["users"], helped["memory"]["mean"]) == (40, len(some), 1)
    assert helped["held_out"]["mean"] == pytest.approx(1 / (30 - len(some)))
    assert 0 < helped["difference"]["low"] < helped["difference"]["mean"]
    assert added["held_out"]["mean"] == 0 < added["memory"]["mean"]
    assert at_40["measures"]["requests_per_user"]["difference"]["mean"] == 0
    assert (at_80["rollout"], at_80["measures"]["helped"]["difference"]["mean"]) == (80, None)


@pytest.mark.parametrize("percentage", [0, 0.5, 10, 50, 100])
def test_the_share_of_users_is_the_one_asked_for(percentage):
    policy = RequestPolicy(rollout=f"{percentage}%")
    given = sum(not policy.holds_out(Owner(f"user{number}")) for number in range(4000))
    assert given == pytest.approx(40 * percentage, abs=3 * (0.4 * percentage * (100 - percentage)) ** 0.5)


@pytest.mark.parametrize("given", [10, 0.1, "101%", "-1%", "nan%", "ten", True, None, ["10%"]])
def test_a_bad_rollout_names_its_key(tmp_path, given):
    (path := tmp_path / "config.yaml").write_text(yaml.safe_dump({"policy": {"tenants": {"shop": {"rollout": given}}}}))
    with pytest.raises(StartupError, match=r"policy\.tenants\.shop\.rollout: must be shadow, all, or a percentage"):
        load_settings(path)
