"""Keys and what each may do, limits, pauses, merging, and the audit log."""

import os
import signal

import pytest
import yaml

from gateway.access.keys import RateLimits
from gateway.errors import ApiError, StartupError
from gateway.settings import load_settings
from tests.support.gateway import says
from tests.support.servers import children_of, eventually

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"
KEYS = [
    {"key": "app-key", "tenant": "north", "name": "shop"},
    {"key": "admin-key", "tenant": "north", "admin": True, "name": "support"},
    {"key": "own-key", "tenant": "north", "user": "imke"},
    {"key": "chat-key", "tenant": "north", "chat_only": True},
    {"key": "south-key", "tenant": "south", "admin": True},
    {"key": "slow-key", "tenant": "north", "requests_per_minute": 2},
]


def bearer(name):
    return {"Authorization": f"Bearer {name}-key"}


def admin_list(gateway, path, key="admin", **params):
    return gateway.http.get(f"/v1/admin/{path}", headers=bearer(key), params=params).raise_for_status().json()


def test_what_each_kind_of_key_may_do(start_gateway):
    gateway = start_gateway(keys=KEYS)
    calls = [
        ("GET", "/v1/memory/export"),
        ("DELETE", "/u/imke/v1/memory"),
        ("GET", "/v1/admin/users"),
        ("GET", "/metrics"),
    ]
    expected = {"admin": [200] * 4, "app": [200, 200, 403, 403], "own": [200, 200, 403, 403], "chat": [403] * 4}
    for key, statuses in expected.items():
        headers = bearer(key) | {"X-User-Id": "imke"}
        assert [gateway.http.request(*call, headers=headers).status_code for call in calls] == statuses, key
    gateway.chat("imke", FACT, bearer("chat"))
    assert "Bristow" in gateway.block_for("imke", QUESTION, bearer("chat"))


def test_an_admin_lists_only_its_tenants_users_and_acts_as_any(start_gateway, either_store, command):
    gateway = start_gateway(keys=KEYS, **either_store)
    for user, key in (("joris", "app"), ("kid", "own"), ("Jo\x1b", "app"), ("zed", "south")):
        gateway.api("POST", "/memories", "", {"content": FACT, "user": user}, bearer(key))
    listed = admin_list(gateway, "users")["data"]
    assert {(row["user"], row["within"], row["memories"]) for row in listed} == {
        ("joris", None, 1),
        ("kid", "imke", 1),
        ("Jo\x1b", None, 1),
    }
    assert [row["user"] for row in admin_list(gateway, "users", prefix="jo")["data"]] == ["joris"]
    assert admin_list(gateway, "users", limit=1, offset=1) == {"data": listed[1:2], "has_more": True, "total": 3}
    export = gateway.http.get("/u/imke/v1/memory/export", headers=bearer("admin") | {"X-User-Id": "kid"})
    assert export.json()["memories"][0]["content"] == FACT
    printed = command(gateway.config, "users", "--tenant", "north")
    assert printed.records == listed and "\x1b" not in printed.stdout


def test_the_audit_log_has_exports_erasures_and_admin_reads_but_no_erased_name(start_gateway, either_store, command):
    gateway = start_gateway(keys=KEYS, **either_store)
    gateway.api("POST", "/memories", "ottoline", {"content": FACT})
    gateway.api("GET", "/memories", "ottoline")
    gateway.api("GET", "/memories", "ottoline", headers=bearer("admin"))
    gateway.api("GET", "/export", "ottoline", headers={"X-Request-Id": "ticket-12"})
    [export, read] = admin_list(gateway, "audit")["data"]
    assert [export[field] for field in ("action", "actor", "user", "request_id")] == [
        "export",
        "shop",
        "ottoline",
        "ticket-12",
    ]
    assert (read["action"], read["actor"]) == ("list_memories", "support")
    gateway.api("DELETE", "", "ottoline")
    entries = command(gateway.config, "audit", "--tenant", "north", "--user", "ottoline").records
    assert [entry["action"] for entry in entries] == ["erase_user", "export", "list_memories"]
    assert {entry["user"] for entry in entries} == {None} and not gateway.on_disk("ottoline")
    assert admin_list(gateway, "audit", "south")["total"] == 0


def test_an_erasure_reaches_the_process_log_at_any_level(gateway_process):
    gateway = gateway_process(log_level="warning").start()
    gateway.api("DELETE", "", "ottoline")
    assert gateway.log.read_text().count('"action": "erase_user"') == 1


def test_a_key_past_its_rate_is_refused_before_the_provider_and_no_other_is(start_gateway, provider):
    gateway = start_gateway(keys=KEYS)
    answers = [gateway.chat(None, "hi", bearer("slow")) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429] and len(provider.received) == 2
    assert 0 < int(answers[2].headers["retry-after"]) <= 30 and "2 requests a minute" in answers[2].text
    assert gateway.chat(None, "hi").status_code == 200


async def test_nodes_share_a_rate_and_it_refills(location, open_memory):
    now, tally = [0.0], open_memory(location).engine.store.tallies.add
    here, there = RateLimits(lambda: now[0]), RateLimits(lambda: now[0])
    for node, requests in ((here, 1), (there, 9), (here, 0)):
        for _ in range(requests):
            node.take("key", 10)
        await node.share(tally)
    with pytest.raises(ApiError) as refused:
        here.take("key", 10)
    now[0] += int(refused.value.headers["retry-after"])
    here.take("key", 10)


def test_a_full_user_is_refused_new_memories_but_can_chat_and_make_room(start_gateway, either_store):
    gateway = start_gateway(limits={"memories_per_user": 2, "characters_per_user": 100}, **either_store)
    assert "100 characters" in gateway.call("POST", "/memories", "ann", {"content": "word " * 30}).text
    note, spare = gateway.api(
        "POST", "/memories/batch", "ann", {"memories": [{"content": FACT}, {"content": "Spare."}]}
    )["data"]
    for method, path, body in (
        ("POST", "/memories", {"content": "More."}),
        ("POST", "/conversations", {"messages": says("More.")}),
        ("PATCH", f"/memories/{note['id']}", {"content": "word " * 30}),
    ):
        refused = gateway.call(method, path, "ann", body)
        assert (refused.status_code, refused.json()["error"]["code"]) == (413, "storage_full")
    lost = gateway.metric("turns_lost_total", reason="storage full")
    assert gateway.chat("ann", QUESTION).headers["x-memory-status"] == "degraded; storage full"
    assert "Bristow" in gateway.provider.block and gateway.stored("ann") == [FACT, "Spare."]
    assert gateway.metric("turns_lost_total", reason="storage full") == lost + 1
    gateway.api("DELETE", f"/memories/{spare['id']}", "ann")
    gateway.api("POST", "/memories", "ann", {"content": "More."})


def test_a_pause_holds_on_every_node_and_through_an_erasure(start_gateway, either_store):
    here, there = start_gateway(**either_store), start_gateway(**either_store)
    there.chat("ann", FACT)
    here.api("PUT", "/pause", "ann", {"pause": "learning"})
    assert there.chat("ann", "Is my ferret ill, Quillfeather?").headers["x-memory-status"] == "paused; learning"
    assert "Bristow" in there.provider.block
    there.chat("ann", "Quillfeather again.", {"X-Memory": "write"})
    assert there.call("POST", "/conversations", "ann", {"messages": says("Hi.")}).status_code == 409
    here.api("PUT", "/pause", "ann", {"pause": "all"})
    assert there.chat("ann", QUESTION).headers["x-memory-status"] == "paused; all" and not there.provider.block
    assert there.api("POST", "/search", "ann", {"query": "ferret"})["data"] == []
    assert not there.on_disk("Quillfeather") and there.stored("ann") == [FACT, "Noted."]
    here.api("DELETE", "", "ann")
    assert there.api("GET", "/pause", "ann") == {"pause": "all"}
    here.api("PUT", "/pause", "ann", {"pause": "none"})
    there.chat("ann", "I row.")
    assert there.stored("ann") == ["I row.", "Noted."]


def test_a_guest_is_merged_into_an_account_within_the_keys_reach(start_gateway):
    gateway = start_gateway(keys=KEYS)
    gateway.chat("guest-7", FACT)
    assert gateway.api("POST", "/merge", "imke", {"guest": "guest-7"}, bearer("own")) == {"moved": 0}
    assert gateway.api("POST", "/merge", "joris", {"guest": "guest-7"}, bearer("south")) == {"moved": 0}
    assert gateway.call("POST", "/merge", "joris", {"guest": "joris"}).status_code == 400
    assert gateway.api("POST", "/merge", "joris", {"guest": "guest-7"}) == {"moved": 2}
    assert "Bristow" in gateway.block_for("joris", QUESTION) and gateway.stored("guest-7") == []
    gateway.api("POST", "/memories", "kid", {"content": "Mine."}, bearer("own"))
    assert "users within" in gateway.call("POST", "/merge", "joris", {"guest": "imke"}).text


def test_keys_are_reloaded_and_no_edit_throws_the_gateway_open(gateway_process, tmp_path):
    (keys := tmp_path / "keys.yaml").write_text(yaml.safe_dump(KEYS[:1]))
    gateway = gateway_process(keys_file="keys.yaml").start()

    def status(key):
        return gateway.chat(None, "hi", bearer(key)).status_code

    assert (status("app"), status("own")) == (200, 401)
    keys.write_text(yaml.safe_dump(KEYS[2:3]))
    eventually(lambda: (status("app"), status("own")) == (401, 200))
    keys.write_text("- {key: own-key, tenant: [")
    eventually(lambda: "keys" in gateway.http.get("/health/ready").json()["faults"])
    assert status("own") == 200
    keys.write_text("")
    eventually(lambda: status("own") == 401)
    assert "own-key" not in gateway.log.read_text()


def test_a_revoked_key_does_not_come_back_with_a_replaced_process(gateway_process, tmp_path):
    (keys := tmp_path / "keys.yaml").write_text(yaml.safe_dump(KEYS[:1]))
    gateway = gateway_process(keys_file="keys.yaml").launch("--workers", "2")
    eventually(lambda: "mnemogate is ready" in gateway.log.read_text(), 180)
    gateway.http.headers["Connection"] = "close"
    keys.write_text(yaml.safe_dump(KEYS[2:3]))
    eventually(lambda: gateway.log.read_text().count("reloaded the keys") == 5)  # with two gateways and two workers
    keys.write_text("- {key: own-key, tenant: [")
    for child in sorted(children_of(gateway.process.pid))[-2:]:
        os.kill(child, signal.SIGKILL)
    eventually(gateway.is_ready, 120)
    assert [gateway.chat(None, "hi", bearer(key)).status_code for key in ("app", "own")] == [401, 200]


@pytest.mark.parametrize("keys", [[], KEYS])
def test_only_listed_origins_may_call_from_a_browser(start_gateway, keys):
    gateway = start_gateway(keys=keys, cors_origins=["https://App.example/"])
    asking = {
        "Authorization": "",
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "x-user-id",
    }
    for origin, allowed in (("https://app.example", "https://app.example"), ("https://other.example", None)):
        preflight = gateway.http.options("/v1/chat/completions", headers=asking | {"Origin": origin})
        answer = gateway.chat("ann", "hi", {"Origin": origin})
        assert [one.headers.get("access-control-allow-origin") for one in (preflight, answer)] == [allowed] * 2
        assert answer.status_code == (200 if allowed or keys else 403)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cors_origins: ['*']", "needs `keys`"),
        ("cors_origins: ['https://a.example/app']", "no path"),
        ("keys: [{key: k, tenant: t, admin: true, chat_only: true}]", "an admin key"),
        ("keys_file: absent.yaml", "cannot read"),
        ("database_url: 'mysql://a:hunter2@b/c'", "postgresql://"),
        ("redis_url: 'redis://a:hunter2/x@b/0'", "percent-encode"),
    ],
)
def test_an_unsafe_or_unusable_setting_is_named(tmp_path, text, cause):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(StartupError, match=cause) as caught:
        load_settings(tmp_path / "config.yaml")
    assert "hunter2" not in str(caught.value)
