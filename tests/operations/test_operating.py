"""What an operator sees and does: metrics, logs, dead letters, backups, moving the store, and the doctor."""

import json
from itertools import pairwise

import pytest

from gateway.queue import worker
from memory_core import service
from tests.support.gateway import says
from tests.support.servers import eventually, free_port

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"


@pytest.fixture
def poison(monkeypatch):
    """Turns that hold one of these words cannot be learned."""
    words, learn = {"Hemlock"}, service.learn

    def choking(engine, owner, observations):
        if any(word in said.content for word in words for item in observations for said in item.utterances):
            raise ValueError("on Hemlock")
        return learn(engine, owner, observations)

    monkeypatch.setattr(service, "learn", choking)
    monkeypatch.setattr(worker, "FIRST_RETRY_SECONDS", 0.001)
    return words


def test_metrics_and_logs_tell_what_happened_and_nothing_of_whom(gateway_process, provider):
    gateway = gateway_process(keys=[{"key": "app-key", "tenant": "north", "admin": True}]).start()
    gateway.chat("ottoline", FACT)
    answer = gateway.chat("ottoline", QUESTION, {"X-Request-Id": "trace-9"})
    gateway.http.get("/u/ottoline/v1/memory/memories/Bristow")
    gateway.http.get("/ottoline")
    gateway.api("POST", "/flush", "ottoline")
    assert (answer.headers["x-gateway-request-id"], answer.headers["x-request-id"]) == ("trace-9", "req-7")
    for stage in ("queue_wait", "recall", "provider", "enqueue"):
        assert gateway.metric("stage_seconds_count", stage=stage) == 2
    assert gateway.metric("block_characters_sum") == len(provider.block) > 0
    assert gateway.metric("requests_total", route="/v1/memory/memories/{memory_id}", status="404") == 1
    eventually(lambda: gateway.metric("jobs_total", outcome="learned") == 2)
    lines = [json.loads(line) for line in gateway.log.read_text().splitlines() if line.startswith("{")]
    [line] = [line for line in lines if line.get("request_id") == "trace-9"]
    assert (line["route"], line["status"], line["memory"]) == ("/v1/chat/completions", 200, "ok")
    told = gateway.log.read_text() + gateway.http.get("/metrics").text
    assert not any(secret in told for secret in ("ottoline", "Bristow", "app-key"))


@pytest.mark.parametrize("with_redis", [False, True])
def test_a_poison_turn_is_set_aside_shown_to_its_tenant_and_replayed(
    start_gateway, poison, command, request, with_redis
):
    keys = [{"key": "app-key", "tenant": "north", "admin": True}, {"key": "south", "tenant": "south", "admin": True}]
    gateway = start_gateway(keys=keys, redis_url=request.getfixturevalue("redis_server").url if with_redis else None)
    for text in ("Hemlock one.", "Hemlock two.", "Hemlock three.", "Hemlock four.", "I row."):
        gateway.chat("ann", text)
    assert gateway.stored("ann") == ["I row.", "Noted."] and gateway.metric("dead_letters") == 4
    assert gateway.http.get("/v1/admin/queue").json() == {"jobs": 0, "lag_seconds": 0, "dead_letters": 4}
    letters = gateway.http.get("/v1/admin/dead-letters").json()["data"]
    assert letters == command(gateway.config, "dead-letters", "list").records and "Hemlock" not in str(letters)
    assert (letters[0]["user"], letters[0]["cause"]) == ("ann", "ValueError")
    one, two, three, _ = (letter["id"] for letter in letters)
    assert gateway.http.get(f"/v1/admin/dead-letters/{one}").json()["messages"][0]["content"] == "Hemlock one."
    assert "Hemlock two." in command(gateway.config, "dead-letters", "show", two).stdout
    assert gateway.http.get(f"/v1/admin/dead-letters/{one}", headers={"Authorization": "south"}).status_code == 404
    gateway.http.delete(f"/v1/admin/dead-letters/{one}").raise_for_status()
    command(gateway.config, "dead-letters", "discard", two)
    poison.clear()
    assert gateway.http.post("/v1/admin/dead-letters/replay", json={"ids": [three]}).json() == {"replayed": 1}
    assert "Replayed 1." in command(gateway.config, "dead-letters", "replay").stdout
    assert [text for text in gateway.stored("ann") if "Hemlock" in text] == ["Hemlock three.", "Hemlock four."]
    assert gateway.metric("dead_letters") == 0


def test_a_huge_import_starves_nobody(start_gateway, database_url):
    gateway = start_gateway(database_url=database_url)
    messages = [says(f"Parcel {number} is at the depot.")[0] for number in range(20_000)]
    gateway.api("POST", "/conversations", "importer", {"messages": messages})
    gateway.chat("ann", "I row.")
    assert gateway.stored("ann") == ["I row.", "Noted."]
    assert gateway.metric("queue_jobs") > 100 and gateway.metric("queue_lag_seconds") > 0


def lived_in(start_gateway, poison, **config):
    """A gateway with something of every kind, a dead letter and a queued turn among them; and its user's export."""
    gateway = start_gateway("old", **config)
    for text in (FACT, "I live in Porto.", "Always answer in Dutch.", "Hemlock."):
        gateway.chat("ann", text)
    recall_id = gateway.chat("ann", QUESTION).headers["x-memory-recall-id"]
    gateway.api("POST", "/feedback", "ann", {"recall_id": recall_id, "helped": True})
    gateway.api("PUT", "/pause", "cem", {"pause": "all"})
    export = gateway.api("GET", "/export", "ann")
    gateway.stop()
    gateway = start_gateway("old", with_worker=False, **config)
    gateway.chat("ben", "Still queued.")
    return gateway, export


def assert_nothing_lost(gateway, export):
    now = gateway.api("GET", "/export", "ann")
    assert all(now[part] == export[part] != [] for part in ("memories", "facts", "rules", "feedback", "recalls"))
    assert gateway.stored("ben") == ["Still queued.", "Noted."] and gateway.metric("dead_letters") == 1
    assert gateway.api("GET", "/pause", "cem") == {"pause": "all"}
    gateway.chat("ann", "My ferret likes socks.")
    assert "Bristow" in gateway.provider.block and "My ferret likes socks." in gateway.stored("ann")


@pytest.mark.parametrize("kind", ["a laptop", "a cluster"])
def test_a_running_gateway_is_backed_up_and_restored(start_gateway, poison, command, tmp_path, request, kind):
    old, new = {}, {}
    if kind == "a cluster":
        server = request.getfixturevalue("shared_postgres")
        old = {"database_url": server.new_database(), "redis_url": request.getfixturevalue("redis_server").url}
        new = {"database_url": server.new_database()}
    gateway, export = lived_in(start_gateway, poison, **old)
    file = tmp_path / "backups" / "monday.db"
    assert "2 users, 8 memories and 2 queued" in command(gateway.config, "backup", file).stdout
    assert list(file.parent.iterdir()) == [file] and file.stat().st_mode & 0o777 == 0o600
    assert "already exists" in command(gateway.config, "backup", file, status=1).stderr
    assert "already holds data" in command(gateway.config, "restore", file, status=1).stderr
    config = {"data_dir": str(tmp_path / "new" / "data")} | new
    (cut := tmp_path / "cut.db").write_bytes(file.read_bytes()[:20_000])
    assert "not a whole" in command(config, "restore", cut, status=1).stderr
    command(config, "restore", file)
    assert_nothing_lost(start_gateway("new", **new), export)


def test_the_store_moves_to_postgres_once_the_gateway_has_stopped(start_gateway, poison, command, database_url):
    gateway, export = lived_in(start_gateway, poison)
    config = gateway.config | {"database_url": database_url}
    assert "stop the gateway" in command(config, "migrate-store", status=1).stderr
    gateway.stop()
    assert "migrate-store" in command(config, "doctor").stdout
    command(config, "migrate-store")
    assert "already holds data" in command(config, "migrate-store", status=1).stderr
    assert_nothing_lost(start_gateway("old", database_url=database_url), export)


def test_the_doctor_passes_what_is_well(command, provider, tmp_path, database_url, redis_server):
    listed = {"model_name": "listed", "litellm_params": {"model": "openai/any", "api_base": provider.url}}
    config = {"data_dir": "data", "database_url": database_url, "redis_url": redis_server.url, "model_list": [listed]}
    lines = command(config, "doctor").stdout.splitlines()
    parts = ["config", "models", "store", "redis", "queue", "model listed"]
    assert [line.partition(":")[0] for line in lines] == [f"ok    {part}" for part in parts]
    redis_server.client.config_set("appendfsync", "everysec")
    assert "fix: set `appendfsync always`" in command(config, "doctor").stdout


def test_the_doctor_says_how_to_fix_each_fault(command):
    nowhere = f"127.0.0.1:{free_port()}"
    config = {
        "data_dir": "data",
        "database_url": f"postgresql://me:hunter2@{nowhere}/memory",
        "redis_url": f"redis://me:hunter2@{nowhere}",
        "upstream": {"base_url": f"http://{nowhere}/v1", "api_key": "hunter2"},
        "model_list": [{"model_name": "odd", "litellm_params": {"model": "nobody/any"}}],
        "memory": {"parser_model": "no_such_parser"},
    }
    report = command(config, "doctor", status=1).output
    lines = report.splitlines()
    failed = [line[6:].partition(":")[0] for line, fix in pairwise(lines) if "fix: " in fix]
    assert failed == ["models", "store", "redis", "upstream", "model odd"] and "hunter2" not in report
    for faulty in ({"redis": "x"}, {"upstream": {"base_url": f"http://me:hunter2@{nowhere}/v1"}}):
        report = command(faulty, "doctor", status=1).output
        assert "FAIL  config" in report and "hunter2" not in report
