"""What the store promises, on SQLite and on PostgreSQL. Each `Engine` stands for one node."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import timedelta

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from gateway.queue import embedded
from memory_core import Engine, InvalidInputError, Memory, MemoryCoreError, Owner, StoreError
from memory_core.arguments import Occasion
from memory_core.dialogue import Dialogue, as_messages
from memory_core.learning.admission import merge_guest
from memory_core.learning.observation import Observation
from memory_core.model import utc_now
from memory_core.service import Service
from memory_core.store import Store, ledger, postgres, schema
from memory_core.store.database import Database
from tests.support.gateway import ROOT, says
from tests.support.servers import children_of, eventually

ANN, GUEST = Owner("ann"), Owner("guest")


@pytest.fixture
def nodes(location):
    with closing(Engine(location)) as first, closing(Engine(location)) as second:
        yield first, second


def turn(owner, text, conversation_id=None):
    blank = Observation.of(owner, Occasion(conversation_id=conversation_id), utc_now())
    return blank.with_turn(Dialogue(as_messages(says(text))))


def stored(engine, owner):
    return [memory.content for memory in Memory.of(engine, owner).memories.all()]


@pytest.mark.parametrize(("migrations", "tables"), [(ledger.MIGRATIONS, schema), (embedded.MIGRATIONS, embedded)])
def test_the_migrations_build_todays_schema(location, migrations, tables):
    with closing(Database(location, migrations)) as database, database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": f"{migrations.parent.name}_version"})
        assert compare_metadata(context, tables.metadata) == []


def test_processes_that_start_at_once_migrate_once(location):
    opening = "import sys, memory_core.store as s; print(flush=True); input(); s.Store(sys.argv[1]).recently_active(1)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT, "bufsize": 0}
    racers = [subprocess.Popen([sys.executable, "-c", opening, location], **pipes) for _ in range(2)]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.write(b"\n")
    assert [racer.wait(120) for racer in racers] == [0, 0]


def test_a_commit_that_fails_spoils_no_later_write(tmp_path):
    with closing(Engine(tmp_path / "memory.db")) as engine:

        def commit_an_orphan():
            with engine.store.database.writing() as connection:
                connection.execute(sa.text("PRAGMA defer_foreign_keys=ON"))
                connection.execute(schema.receipts.insert().values(user_id=99, id="orphan", at=utc_now()))

        with pytest.raises(MemoryCoreError, match="refused a row"):
            commit_an_orphan()
        Memory.of(engine, ANN).remember("Still writable.")
        assert stored(engine, ANN) == ["Still writable."]


def test_an_index_that_takes_in_its_own_write_misses_none_of_another_nodes(nodes):
    Service(nodes[0]).learn([turn(ANN, "First.")])
    with nodes[0].indexes.checked_once(ANN):
        Service(nodes[1]).learn([turn(ANN, "Second.")])
        with nodes[0].indexes.writing(ANN) as ledger:
            ledger.memories.update([ledger.memories.after(0, 1)[0].id], pinned=True)
        with nodes[0].indexes.open(ANN) as index:
            held = [(memory.content, memory.pinned) for memory in index.memories.values()]
    assert held == [("First.", True), ("Second.", False)]


def test_a_sparse_index_is_made_afresh_outside_any_write(nodes):
    Service(nodes[0]).learn([turn(ANN, "First.")])
    with nodes[0].indexes.open(ANN) as index:
        index._blank_rows = 5000
    with nodes[0].editing(ANN) as (_, within):
        assert within.is_sparse
    assert not index.is_sparse
    assert [memory.content for memory in index.memories.values()] == ["First."]


def test_a_write_that_is_rolled_back_never_reaches_the_index(nodes):
    Service(nodes[0]).learn([turn(ANN, "First.")])
    with suppress(ZeroDivisionError), nodes[0].editing(ANN) as (ledger, index):
        ledger.memories.remove(list(index.memories))
        raise ZeroDivisionError
    with nodes[0].indexes.open(ANN) as index:
        assert [memory.content for memory in index.memories.values()] == ["First."]


def test_a_reader_sees_one_moment(nodes):
    Memory.of(nodes[0], ANN).remember("First.")
    with nodes[0].store.reading(ANN) as snapshot:
        Memory.of(nodes[1], ANN).remember("Second.")
        assert [memory.content for memory in snapshot.memories.changed_since(0)] == ["First."]


def test_writers_who_race_to_make_a_user_all_succeed_and_a_turn_is_stored_once(nodes):
    same, start = turn(ANN, "Said once."), threading.Barrier(6)

    def write(number):
        start.wait()
        Service(nodes[number % 2]).learn([same, turn(ANN, f"Parcel {number} came.")])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
    expected = sorted(["Said once.", *(f"Parcel {number} came." for number in range(6))])
    assert sorted(stored(nodes[0], ANN)) == sorted(stored(nodes[1], ANN)) == expected


@pytest.mark.parametrize("owner", [ANN, Owner("kid", within="ann")])
def test_an_erasure_waits_for_a_writer_who_is_making_the_user(nodes, owner):
    with ThreadPoolExecutor(1) as pool:
        with nodes[0].store.writing(owner, create=True):
            erasing = pool.submit(Memory.of(nodes[1], ANN).erase)
            time.sleep(0.3)  # its chance to overtake
        erasing.result()
    assert nodes[0].store.accounts.page("default", 10) == ([], 0)


def test_a_change_on_one_node_holds_on_the_other_at_once(nodes):
    here, there = (Memory.of(engine, ANN) for engine in nodes)
    note = here.remember("The boathouse opens at six.")
    assert "six" in there.process(says("When does the boathouse open?")).block
    here.correct(note.id, "The boathouse opens at seven.")
    block = there.process(says("When does the boathouse open?")).block
    assert "seven" in block and "six" not in block
    here.erase()
    here.remember("The boathouse is shut.")
    assert stored(nodes[1], ANN) == ["The boathouse is shut."]


def test_the_totals_follow_every_change(nodes):
    memory = Memory.of(nodes[0], ANN)
    first, second, _ = memory.remember_many(["Oars are blue.", "Sails 🛶 are red.", "Keels are heavy."])
    memory.memories.update(first.id, content="Oars are pale green.")
    memory.forget(second.id)
    [account], _ = nodes[1].store.accounts.page("default", 10)
    assert (account.memories, account.characters) == (2, len("Oars are pale green.Keels are heavy."))


def test_a_pause_goes_by_when_a_turn_was_said_not_by_when_it_is_learned(nodes):
    before = turn(ANN, "Before.")
    nodes[0].store.accounts.pause(ANN, "learning", utc_now())
    during = turn(ANN, "During.")
    nodes[0].store.accounts.pause(ANN, "none", utc_now())
    Service(nodes[1]).learn([before, during, turn(ANN, "After.")])
    assert stored(nodes[0], ANN) == ["Before.", "After."]


def test_a_merge_moves_every_row_and_what_is_on_its_way_follows_once(nodes):
    erased = turn(GUEST, "Erased with the user.")
    Memory.of(nodes[0], GUEST).erase()
    withdrawn = turn(GUEST, "Erased with its conversation.", "regretted")
    learned, queued = turn(GUEST, "I live in Porto."), turn(GUEST, "Still queued.")
    Service(nodes[0]).learn([learned])
    Memory.of(nodes[0], GUEST).conversations.erase("regretted")
    Service(nodes[1]).learn([turn(ANN, "My sister is called Noor.")])
    assert merge_guest(nodes[0], GUEST, ANN) == 1
    Service(nodes[1]).learn([erased, withdrawn, learned, queued, turn(GUEST, "A new guest.")])
    assert sorted(stored(nodes[1], ANN)) == ["I live in Porto.", "My sister is called Noor.", "Still queued."]
    assert stored(nodes[1], GUEST) == ["A new guest."]
    facts = {(fact["predicate"], fact["object"]) for fact in Memory.of(nodes[1], ANN).export()["facts"]}
    assert {("lives_in", "Porto"), ("sister", "Noor")} <= facts


def test_a_refused_value_is_not_taken_for_an_outage(database_url):
    with (
        closing(Store(database_url)) as store,
        pytest.raises(InvalidInputError, match="NUL"),
        store.reading(ANN) as rows,
    ):
        rows.memories.get("a\x00b")


def test_a_wrong_database_is_named_at_once_and_the_password_never(shared_postgres):
    url = shared_postgres.url_of("absent").replace("test@", "test:hunter2@")
    with pytest.raises(StoreError, match='"absent" does not exist') as caught:
        Store(url)
    assert "hunter2" not in str(caught.value)


def test_connections_that_the_server_has_ended_are_replaced_unnoticed(shared_postgres, database_url):
    with closing(Store(database_url)) as store, closing(Store(database_url)) as other:
        with other.database.writing() as connection:
            others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            ended = connection.scalars(sa.text(f"SELECT pid, pg_terminate_backend(pid) {others}")).all()
        eventually(lambda: not set(ended) & set(children_of(shared_postgres.process.pid)))
        assert store.recently_active(1) == []


def test_a_writer_who_is_busy_is_not_taken_for_stalled(database_url, monkeypatch):
    monkeypatch.setattr(postgres, "HEARTBEAT_SECONDS", 0.05)
    with closing(Store(database_url)) as store, store.database.writing() as connection:
        connection.execute(sa.text("SET LOCAL idle_in_transaction_session_timeout = '2s'"))
        time.sleep(2.5)
        assert connection.scalar(sa.select(1)) == 1


def test_a_node_whose_clock_is_wrong_tells_the_databases_time(database_url, monkeypatch):
    true_time = time.time
    monkeypatch.setattr(time, "time", lambda: true_time() + 3600)
    with closing(Store(database_url)) as store:
        assert abs(store.database.now() - utc_now()) < timedelta(minutes=1)


def test_a_file_with_wide_rights_is_made_private(tmp_path):
    (file := tmp_path / "memory.db").touch(mode=0o644)
    with closing(Store(file)):
        assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}
