import random
import subprocess

from memory_core import Memory, Owner

FACT = "My gecko is called Tamberlane."


def found_on_disk(folder, pattern):
    # From another process: closing a file in this one would drop SQLite's locks on it.
    return subprocess.run(["grep", "-raoiE", pattern, folder], capture_output=True, text=True, check=False).stdout


def converse(memory, text, reply):
    turns = memory.observe(text, reply, context=memory.process(text))
    memory.end_session()
    return turns


def test_forgetting_reaches_the_replies_that_echo_it_and_no_others(open_memory, tmp_path):
    memory = open_memory(tmp_path / "m.db")
    fact, _ = converse(memory, FACT, "What a name, Tamberlane!")
    converse(memory, "What is my gecko called?", "He is Tamberlane.")
    converse(memory, "What does a gecko eat?", "Mostly crickets.")
    memory.feedback(fact.id, True, reason="Tamberlane is right")
    assert memory.forget(fact.id) == 3
    assert [record.content for record in memory.memories.all()] == [
        "What is my gecko called?",
        "What does a gecko eat?",
        "Mostly crickets.",
    ]
    assert not found_on_disk(tmp_path, "tamberlan")


def test_suppressing_hides_repeats_and_echoes_until_restored(memory):
    fact, _ = converse(memory, FACT, "What a name, Tamberlane!")
    converse(memory, FACT, "Noted.")
    memory.memories.suppress(fact.id)
    assert "Tamberlane" not in memory.process("Did you say my gecko is Tamberlane?").block
    memory.memories.restore(fact.id)
    assert memory.stats().by_state == {"active": 4}


def test_a_correction_replaces_a_memory_without_losing_it(memory):
    wrong = memory.remember("Tea is at four.", kind="rota", metadata={"room": 2})
    right = memory.correct(wrong.id, "Tea is at five.")
    assert [hit.memory.id for hit in memory.recall("When is tea?", kind="rota")] == [right.id]
    assert right.importance >= 0.8 and memory.memories.get(wrong.id).replaced_by == right.id


def test_another_engine_on_the_file_sees_each_change_at_once(open_memory, tmp_path):
    writer, reader = open_memory(tmp_path / "m.db"), open_memory(tmp_path / "m.db")

    def seen():
        return [hit.text for hit in reader.recall("gecko")]

    first = writer.remember(FACT)
    assert seen() == [FACT]
    writer.memories.update(first.id, content="My gecko is shy.")
    assert seen() == ["My gecko is shy."]
    writer.forget(first.id)
    assert seen() == []
    writer.remember(FACT)
    assert seen() == [FACT]
    writer.erase()
    writer.remember("My gecko is new.")
    assert seen() == ["My gecko is new."]


class Blind:
    name = "blind"

    def embed(self, texts):
        return [[1.0]] * len(texts)


def test_erasure_leaves_nothing_in_pages_that_rows_have_moved_through(open_memory, tmp_path):
    engine, rng = open_memory(tmp_path / "m.db", embedder=Blind()).engine, random.Random(3)
    users = [Memory.of(engine, Owner(f"user{number}")) for number in range(6)]
    for _ in range(150):
        number = rng.randrange(6)
        notes = users[number].remember_many(f"marker{number}x " * rng.randrange(1, 40) for _ in range(8))
        users[number].feedback([note.id for note in notes[:2]], True)
        users[number].memories.suppress(rng.choice(users[number].memories.all()).id)
    for number in range(5):
        users[number].erase()
        assert not found_on_disk(tmp_path, f"marker{number}x|user{number}")
    assert found_on_disk(tmp_path, "marker5x")
