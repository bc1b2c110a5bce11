"""Redis that loses what it held, and PostgreSQL behind a pooler."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from gateway.queue import redis_streams
from tests.support.servers import eventually, pgbouncer


def lost(gateway):
    return gateway.metric("turns_lost_total", reason="redis")


@pytest.fixture(autouse=True)
def prompt_counting(monkeypatch):
    monkeypatch.setattr(redis_streams, "GRACE_SECONDS", 0.1)
    monkeypatch.setattr(redis_streams, "JOBS_AT_ONCE", 2)


def test_turns_lost_with_an_emptied_redis_are_counted_once(start_gateway, either_store, redis_server, caplog):
    shared = {"redis_url": redis_server.url, "queue_wait_ms": 0} | either_store
    first = start_gateway(**shared)
    before = lost(first)
    first.chat("ann", "This is learned.")
    assert first.stored("ann") == ["This is learned.", "Noted."]
    first.stop()

    second = start_gateway(with_worker=False, **shared)
    for number in range(5):
        second.chat("ann", f"Parcel {number} is at the depot.", {"X-Memory": "write"})
    second.chat("dot", "This holds no turn.", {"X-Memory": "read"})
    second.chat("ben", "This is erased.")
    book = second.services.inbox.queue._server._book
    eventually(lambda: len(second.loop.run(book.sent())) >= 6)  # so that it waits behind the others
    second.api("DELETE", "", "ben")
    second.stop()
    redis_server.client.flushall()  # while no gateway is there to see it

    one, another = (start_gateway(with_worker=False, **shared) for _ in range(2))
    eventually(lambda: lost(one) >= before + 5)
    another.chat("cem", "This goes at once.")
    redis_server.client.flushall()
    eventually(lambda: "lost 1 turns" in caplog.text and lost(one) > before + 5)
    assert lost(one) == before + 6


def test_everything_works_through_pgbouncer(start_gateway, shared_postgres, database_url, command, tmp_path, caplog):
    def talk(user):
        said = [f"Parcel {user}-{number} is at the depot." for number in range(8)]
        for turn, text in enumerate(said):
            assert nodes[turn % 2].chat(user, text).headers["x-memory-status"] == "ok"
        assert nodes[0].stored(user)[::2] == said

    with pgbouncer(shared_postgres) as port:
        pooled = database_url.replace(f":{shared_postgres.port}/", f":{port}/")
        nodes = [start_gateway(name, database_url=pooled) for name in "ab"]
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(talk, ("ann", "ben", "cem")))
        assert "ann-3" in nodes[1].block_for("ann", "Where is parcel ann-3?")
        nodes[0].api("DELETE", "", "ann")
        assert nodes[1].stored("ann") == []
        assert "2 users" in command(nodes[0].config, "backup", tmp_path / "memory.backup").output
        for node in nodes:
            node.stop()
    assert "prepared" not in caplog.text and "away" not in caplog.text
