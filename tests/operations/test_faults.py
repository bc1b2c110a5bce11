"""Whatever dies, hangs or fills up, chat goes on and each answered turn is stored once."""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from gateway.queue import inbox
from tests.support.gateway import ROOT, says
from tests.support.servers import children_of, eventually

USERS = ("ann", "ben", "cem")
MAX_TURNS = 150  # of each user, so that a stuck test cannot load the machine for long
LIVELY = {"queue_wait_ms": 50, "recall_deadline_ms": 2000}


class Load:
    """A few users who keep talking, to each of the gateways in turn."""

    def __init__(self, gateways):
        self.gateways, self.answered, self.failed = list(gateways), [], []
        self.allowed = threading.Semaphore(0)
        self.is_over = False

    def talk(self, user):
        for number in range(MAX_TURNS):
            self.allowed.acquire()
            if self.is_over:
                return
            gateways, text = self.gateways, f"Parcel {user}-{number} is at the depot."
            try:
                reply = gateways[number % len(gateways)].chat(user, text, stream=number % 2 == 0)
                (self.answered if '"stop"' in reply.text else self.failed).append((user, text))
            except httpx.TransportError:
                self.failed.append((user, text))

    def during(self, fault, turns=18):
        """Strikes while turns are in flight, and returns when they have all ended."""
        before = len(self.answered) + len(self.failed)
        self.allowed.release(turns)
        eventually(lambda: len(self.answered) + len(self.failed) >= before + turns // 3)
        fault()
        eventually(lambda: len(self.answered) + len(self.failed) >= before + turns, 120)

    def assert_stored_once(self, gateway):
        eventually(lambda: gateway.http.get("/health/ready").json()["status"] == "ok")
        stored = {user: gateway.stored(user) for user in USERS}
        assert self.answered and [stored[user].count(text) for user, text in self.answered] == [1] * len(self.answered)


@contextmanager
def under_load(*gateways):
    load = Load(gateways)
    with ThreadPoolExecutor(len(USERS)) as pool:
        talking = [pool.submit(load.talk, user) for user in USERS]
        try:
            yield load
        finally:
            load.is_over = True
            load.allowed.release(len(USERS))
    for talker in talking:
        talker.result()


def test_kill_9_of_a_worker_then_of_a_gateway_with_its_disk(gateway_process, database_url, redis_server):
    shared = {"database_url": database_url, "redis_url": redis_server.url} | LIVELY
    doomed, survivor = gateway_process("a", **shared).launch("--no-worker"), gateway_process("b", **shared)
    worker = survivor.launch("--no-worker").spawn("worker")
    survivor.spawn("worker")
    eventually(lambda: survivor.log.read_text().count("The worker is ready") == 2, 180)
    with under_load(doomed.wait_until_ready(), survivor.wait_until_ready()) as load:
        load.during(worker.kill)
        assert not load.failed
        load.during(redis_server.kill)  # so that the doomed gateway has turns in the spill
        load.during(doomed.kill)
    redis_server.start()
    load.assert_stored_once(survivor)
    eventually(lambda: redis_server.client.keys() == [])


@pytest.mark.parametrize("with_redis", [True, False])
def test_kill_9_of_the_servers(start_gateway, postgres, database_url, redis_server, with_redis):
    gateway = start_gateway(database_url=database_url, redis_url=redis_server.url if with_redis else None, **LIVELY)
    with under_load(gateway) as load:
        load.during(postgres.kill)
        eventually(lambda: "store" in gateway.http.get("/health/ready").json()["faults"])
        assert gateway.call("GET", "/export", "ann").status_code == 503 and not gateway.metric("part_up", part="store")
        load.during(redis_server.kill)
        load.during(redis_server.start)
        load.during(postgres.start)
    assert not load.failed
    load.assert_stored_once(gateway)


def test_a_hung_postgres_holds_up_no_chat(start_gateway, postgres, database_url, monkeypatch):
    monkeypatch.setattr("memory_core.store.postgres.HUNG_SECONDS", 1)
    gateway = start_gateway(database_url=database_url, **LIVELY)
    with under_load(gateway) as load:
        load.during(lambda: postgres.signal(signal.SIGSTOP))
        assert gateway.chat("dee", "Anyone there?").headers["x-memory-status"].startswith("degraded")
        postgres.signal(signal.SIGCONT)
    assert not load.failed
    load.assert_stored_once(gateway)


def test_a_gateway_starts_without_postgres_and_migrates_when_it_comes(start_gateway, postgres, database_url):
    postgres.kill()
    gateway = start_gateway(database_url=database_url)
    assert gateway.chat("ann", "I row.").headers["x-memory-status"] == "degraded; error"
    postgres.start()
    eventually(lambda: gateway.http.get("/health/ready").json()["status"] == "ok")
    assert gateway.stored("ann") == ["I row.", "Noted."]


# A real worker, which stops itself just before its first commit: with a lease, and with the user's lock.
STALLING_WORKER = """
import os, signal, sys
from gateway.cli import main
from memory_core.learning import observe
def stall(*_):
    observe.note_growth = real
    os.kill(os.getpid(), signal.SIGSTOP)
real, observe.note_growth = observe.note_growth, stall
main()
"""


def test_a_stalled_worker_is_taken_over_and_cannot_write_twice(gateway_process, start_gateway, database_url):
    node = gateway_process("worker", database_url=database_url)
    command = [sys.executable, "-c", STALLING_WORKER, "worker", "--config", node.config_file]
    node.processes.append(worker := subprocess.Popen(command, cwd=ROOT, start_new_session=True))
    start_gateway(database_url=database_url, with_worker=False).chat("ann", "I row.")
    assert os.WIFSTOPPED(os.waitpid(worker.pid, os.WUNTRACED)[1])
    heir = start_gateway("heir", database_url=database_url)
    assert heir.stored("ann") == ["I row.", "Noted."]
    worker.send_signal(signal.SIGCONT)
    worker.terminate()
    assert worker.wait(60) == 0 and heir.stored("ann") == ["I row.", "Noted."]


def test_a_turn_that_was_queued_anywhere_stays_erased(start_gateway, postgres, database_url, redis_server):
    shared = {"database_url": database_url, "redis_url": redis_server.url}
    away = start_gateway("away", with_worker=False, **shared)
    away.chat("ann", "In Redis.")
    redis_server.kill()
    away.chat("ann", "In PostgreSQL.")
    postgres.kill()
    away.chat("ann", "In a file, with Quillfeather.")
    away.stop()
    postgres.start()
    other = start_gateway("other", **shared)
    assert other.call("DELETE", "", "ann").json()["error"]["code"] == "queue_unavailable"  # Redis was not reached
    redis_server.start()
    back = start_gateway("away", **shared)
    back.chat("ann", "Afterwards.")
    assert back.stored("ann") == ["Afterwards.", "Noted."]
    eventually(lambda: not back.on_disk("Quillfeather") and redis_server.client.keys() == [])


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit a running process's files")
def test_a_full_disk(gateway_process):
    gateway = gateway_process(log_level="error", **LIVELY).start()

    def limit_files(size):
        resource.prlimit(gateway.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with under_load(gateway) as load:
        load.during(lambda: limit_files(4000))  # room for the log, and for no page of a database
        assert gateway.chat("dee", "Hello.").headers["x-memory-status"] == "degraded; not durable"
        assert gateway.call("POST", "/conversations", "dee", {"messages": says("Hi.")}).status_code == 503
        assert gateway.metric("turns_held_total") > 0
        load.during(lambda: limit_files(resource.RLIM_INFINITY))
    assert not load.failed
    load.assert_stored_once(gateway)
    limit_files(4000)
    gateway.chat("dee", "This cannot be kept.")
    gateway.process.terminate()
    assert gateway.process.wait(60) == 0 and "1 turns could not be queued" in gateway.log.read_text()


def test_what_not_even_ram_can_hold_is_counted_and_logged(start_gateway, monkeypatch, caplog):
    monkeypatch.setattr(inbox, "MAX_BYTES", 0)
    gateway = start_gateway()
    with gateway.services.inbox.queue._database.writing() as connection:
        connection.exec_driver_sql("DROP TABLE queue_jobs")
    before = gateway.metric("turns_lost_total", reason="queue")
    assert gateway.chat("ann", "I row.").headers["x-memory-status"] == "degraded; not learned"
    assert gateway.metric("turns_lost_total", reason="queue") == before + 1 and "not remembered" in caplog.text


@contextmanager
def raw_request(gateway, body, sent):
    with socket.socket() as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(60)
        client.connect(("127.0.0.1", gateway.http.base_url.port))
        head = f"POST /u/slow/v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        client.sendall((head + body[:sent]).encode())
        yield client


def test_a_slow_client_holds_up_nobody_and_is_let_go(start_gateway, provider):
    gateway = start_gateway(client_timeout_seconds=1)
    body = json.dumps({"model": "any", "messages": says("Tell me all."), "stream": True})
    with raw_request(gateway, body, sent=10) as mute:
        assert gateway.chat("ann", "I row.").status_code == 200
        assert mute.recv(100).startswith(b"HTTP/1.1 408")
    before = gateway.metric("requests_total", status="408")
    provider.reply = f"{'x' * 50_000} " * 400  # more than the sockets between them hold
    with raw_request(gateway, body, sent=None):
        eventually(lambda: gateway.metric("requests_total", status="408") > before)
    assert gateway.stored("slow") == ["Tell me all."]


@pytest.mark.parametrize("model", ["held", "listed"])
def test_a_provider_that_hangs_times_out_and_holds_up_nobody(start_gateway, provider, model):
    listed = {"model_name": "listed", "litellm_params": {"model": "openai/held", "api_base": provider.url}}
    gateway = start_gateway(provider_timeout_seconds=2, model_list=[listed])
    with ThreadPoolExecutor(2) as pool:
        whole, streamed = (
            pool.submit(gateway.chat, user, "I row.", model=model, stream=user == "ben") for user in USERS[:2]
        )
        assert gateway.chat("cem", "I sail.").status_code == 200
    assert whole.result().status_code == 504 and '"error"' in streamed.result().text
    assert (gateway.stored("ann"), gateway.stored("ben")) == ([], ["I row."])


def test_several_processes_share_a_port_their_counts_and_their_fate(gateway_process, either_store, provider):
    gateway = gateway_process(**either_store, **LIVELY).launch("--workers", "2")
    eventually(lambda: "mnemogate is ready" in gateway.log.read_text(), 180)
    gateway.http.headers["Connection"] = "close"  # so that both get requests
    with under_load(gateway) as load:
        load.during(lambda: None)
        eventually(lambda: gateway.metric("requests_total", route="/v1/chat/completions") == len(load.answered))
        load.during(lambda: os.kill(max(children_of(gateway.process.pid)), signal.SIGKILL))
    load.assert_stored_once(gateway)
    with gateway.sdk("dee").chat.completions.create(model="held", messages=says("Hi."), stream=True) as stream:
        next(stream)
        # Told to stop, or killed outright: either way its children drain, and give up the port.
        gateway.process.send_signal(signal.SIGTERM if either_store else signal.SIGKILL)
        eventually(lambda: not gateway.is_ready())
        provider.release.set()
        assert list(stream)[-1].choices[0].finish_reason == "stop"
    assert gateway.process.wait(60) == (0 if either_store else -signal.SIGKILL)
    assert "is being replaced" in gateway.log.read_text()


def worker_of(gateway):
    """The pid of the one child that runs at a lower priority than its gateway, if there is one yet."""
    listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,nice="], capture_output=True, text=True, check=True).stdout
    parent = gateway.process.pid
    rows = (map(int, line.split()) for line in listing.splitlines() if not line.endswith("-"))
    return next(
        (pid for pid, of, nice in rows if of == parent and nice > os.getpriority(os.PRIO_PROCESS, parent)), None
    )


def test_the_worker_is_a_process_that_is_replaced_when_it_dies_and_ends_with_its_gateway(gateway_process, user):
    gateway = gateway_process().start()
    os.kill(first := worker_of(gateway), signal.SIGKILL)
    eventually(lambda: "worker" in gateway.http.get("/health/ready").json()["faults"])
    gateway.chat(user, "I live in Ghent.").raise_for_status()
    assert "I live in Ghent." in gateway.stored(user) and worker_of(gateway) not in (None, first)
    assert [fact["object"] for fact in gateway.api("GET", "/facts", user)["data"]] == ["Ghent"]
    eventually(lambda: gateway.metric("jobs_total", outcome="learned") == 1)
    assert gateway.http.get("/health/ready").json()["faults"] == {}

    second = worker_of(gateway)
    gateway.process.kill()
    status = ["ps", "-o", "stat=", "-p", str(second)]
    eventually(lambda: subprocess.run(status, capture_output=True, check=False).stdout[:1] in (b"", b"Z"))
