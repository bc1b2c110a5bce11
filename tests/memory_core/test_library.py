"""The library as its own users meet it."""

import inspect
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import memory_core
from gateway.queue import embedded
from memory_core import AsyncMemory, InvalidInputError, Memory, Owner, StoreError
from memory_core.lifecycle.upkeep import Upkeep
from memory_core.store import ledger, schema
from memory_core.store.database import Database


class Letters:
    """An embedder under which anagrams mean the same."""

    name = "letters"

    def __init__(self):
        self.batches, self.is_down = [], False

    def embed(self, texts):
        if self.is_down:
            raise ConnectionError
        self.batches.append(len(texts))
        return [[text.lower().count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"] for text in texts]


def test_the_exports_are_what_the_manual_names():
    assert " ".join(memory_core.__all__) == (
        "AsyncMemory Changed Context Deletion Embedder Engine Erasure Hit Hits InvalidInputError MaintenanceReport "
        "Memory MemoryConfig MemoryCoreError MemoryRecord Message NotFoundError Owner PausedError Policy "
        "PolicyError Quota SideEffect Stats StorageFullError StoreError"
    )


def test_serving_imports_no_torch():
    script = "import sys, memory_core; m = memory_core.Memory(); m.observe('I row.'); m.process('Do I row?'); m.close()"
    subprocess.run([sys.executable, "-c", f"{script}; assert 'torch' not in sys.modules"], check=True)


def test_everything_survives_a_restart_and_users_stay_apart(tmp_path):
    path = tmp_path / "deep" / "m.db"
    with Memory(path, user="imke") as memory:
        notes = memory.remember_many(["Oars are blue.", "Oars hang on the left."])
        memory.feedback([note.id for note in notes], True)
        before = memory.export() | {"exported_at": None, "links": len(memory.evidence.links())}
    with Memory(path, user="imke") as memory:
        assert memory.export() | {"exported_at": None, "links": len(memory.evidence.links())} == before
    for other in ({"user": "Imke"}, {"user": "imke", "namespace": "club"}):
        with Memory(path, **other) as memory:
            assert memory.recall("oars") == []
    assert path.stat().st_mode & 0o077 == 0


def test_labels_are_worked_out_unless_given_and_context_helps(memory):
    allergy, plain = memory.remember_many(["My daughter Lotte is allergic to kiwi.", "It happened at noon."])
    in_context = memory.remember("It happened at noon.", context={"topic": "critical database crash"})
    given = memory.remember("It happened.", category="lore", tags=["a"], importance=0.1, source="diary")
    assert "lotte" in allergy.tags and allergy.importance > plain.importance < in_context.importance
    assert (plain.category, in_context.category) == ("general", "technical")
    assert (given.category, given.tags, given.importance, given.source) == ("lore", ("a",), 0.1, "diary")
    stats = memory.stats()
    assert (stats.total, stats.by_kind, stats.by_category["lore"]) == (4, {"note": 4}, 1)
    assert stats.mean_importance == pytest.approx(sum(r.importance for r in (allergy, plain, in_context, given)) / 4)


def test_secrets_are_redacted_in_notes_labels_and_edits(memory):
    note = memory.remember("The password is plum7tree", metadata={"password": "plum7tree"}, context="pwd: plum7tree")
    memory.memories.update(note.id, content="New password: plum7tree", provenance="password=plum7tree")
    memory.feedback(note.id, True, reason="my password is plum7tree")
    assert "plum7tree" not in str(memory.export())


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda m: m.remember(""), "content"),
        (lambda m: m.remember("x", importance=float("nan")), "importance"),
        (lambda m: m.remember("x", metadata={"a": object()}), "metadata"),
        (lambda m: m.remember("x", visibility="red"), "visibility"),
        (lambda m: m.remember_many(["fine", {"content": 3}]), "items.1.content"),
        (lambda m: m.remember_many("one string"), "items"),
        (lambda m: m.remember_many({"content": "I row.", "kind": "hobby"}), "items"),
        (lambda m: m.remember_many(None), "items"),
        (lambda m: m.forget(["id"]), "memory_id"),
        (lambda m: m.correct(None, "x"), "memory_id"),
        (lambda m: m.conversations.erase(None), "conversation_id"),
        (lambda m: m.memories.all(state="actve"), "state"),
        (lambda m: m.recalls.explain("id"), "recall"),
        (lambda m: m.observe("x", context="text"), "context"),
        (lambda m: m.feedback("id", 2), "^helped: must be true, false or a number from 0 to 1$"),
        (lambda m: m.recall("x", kinds=[]), "kinds"),
        (lambda _: Memory(llm="openai/gpt"), "llm"),
        (lambda _: Memory(embedder=len), "embedder"),
        (lambda m: m.recall("x", limit=-1), "limit"),
        (lambda m: m.process("x", timezone="Mars/Olympus"), "timezone"),
        (lambda m: m.observe([{"content": "x"}]), "messages.0.role"),
        (lambda m: m.observe("x", 7), "reply"),
        (lambda m: m.feedback("id"), "helped"),
        (lambda _: Memory(user=""), "user"),
        (lambda _: Memory(config={"budgit": 1}), "config.budgit"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_stored(memory, call, field):
    with pytest.raises(InvalidInputError, match=field):
        call(memory)
    assert memory.stats().total == 0


def test_many_notes_are_embedded_in_batches(open_memory):
    letters = Letters()
    open_memory(embedder=letters).remember_many(f"note {number}" for number in range(200))
    assert letters.batches[:2] == [128, 72]


def test_a_changed_embedder_re_embeds_and_two_models_vectors_never_mix(open_memory, tmp_path):
    first = open_memory(tmp_path / "m.db")
    first.remember("listen")
    assert first.recall("silent night", min_score=0.5) == []
    assert open_memory(tmp_path / "m.db", embedder=Letters()).recall("enlist")[0].parts["meaning"] > 0
    assert "meaning" not in first.recall("listen")[0].parts


def test_while_the_embedder_is_down_keywords_serve_and_vectors_catch_up_later(open_memory):
    letters = Letters()
    memory = open_memory(embedder=letters)
    letters.is_down = True
    memory.remember("listen")
    assert memory.recall("listen") and not memory.recall("enlist") and "embedder" in memory.engine.faults()
    letters.is_down = False
    memory.maintain()
    assert memory.recall("enlist") and not memory.engine.faults()


def test_a_text_that_the_embedder_refuses_holds_up_no_other(open_memory):
    class Squeamish(Letters):
        def embed(self, texts):
            return super().embed(texts) if "spider" not in texts else []

    letters = Squeamish()
    memory = open_memory(embedder=letters)
    other, upkeep = Memory.of(memory.engine, Owner("other")), Upkeep(memory.engine)
    letters.is_down = True
    memory.remember_many(["spider", "listen"])
    other.remember("listen")
    upkeep.step()
    letters.is_down = False
    while upkeep.step():
        pass
    assert memory.recall("enlist") and other.recall("enlist")


@pytest.mark.parametrize("on_disk", [False, True])
def test_one_memory_serves_many_threads(tmp_path, on_disk):
    with Memory(tmp_path / "m.db" if on_disk else None) as memory, ThreadPoolExecutor(6) as pool:

        def work(number):
            note = memory.remember(f"Locker {number} holds the flag K{number}Z.")
            found = memory.recall(f"K{number}Z", kind="note")[0].memory.id == note.id
            if number % 3 == 0:
                memory.forget(note.id)
            return found

        assert all(pool.map(work, range(90))) and memory.stats().total == 60


def test_the_cache_of_indexes_stays_within_its_bound(open_memory):
    engine = open_memory(config={"cache_mb": 1}, embedder=Letters()).engine
    users = [Memory.of(engine, Owner(f"user{number}")) for number in range(12)]
    for memory in users:
        memory.remember_many(f"{memory.owner.user} note {number}" for number in range(100))
    assert all(memory.recall("note")[0].text.startswith(memory.owner.user + " ") for memory in users)
    assert 0 < engine.indexes.size <= 2**20


async def test_asyncio_gets_the_whole_front_door():
    front_door = {name for name, _ in inspect.getmembers(Memory, inspect.isfunction) if not name.startswith("_")}
    assert front_door <= set(dir(AsyncMemory))
    async with await AsyncMemory.open(user="imke") as memory:
        note = await memory.remember("Oars are blue.")
        assert [hit.memory.id async for hit in memory.recall_stream("oars")] == [note.id]
        assert (await memory.run(lambda sync: sync.memories.get(note.id))).uses == 1


@pytest.mark.parametrize(("migrations", "tables"), [(ledger.MIGRATIONS, schema), (embedded.MIGRATIONS, embedded)])
def test_the_migrations_build_todays_schema(migrations, tables):
    with Database(None, migrations).reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": f"{migrations.parent.name}_version"})
        assert compare_metadata(context, tables.metadata) == []


def test_a_store_from_a_newer_release_is_refused_untouched(tmp_path):
    with Database(tmp_path / "m.db", ledger.MIGRATIONS).writing() as connection:
        connection.exec_driver_sql("UPDATE store_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer mnemogate"):
        Memory(tmp_path / "m.db")
