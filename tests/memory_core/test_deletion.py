import os
import random
import sqlite3
import subprocess
from contextlib import closing
from unittest.mock import Mock

import pytest

from memory_core import Memory, Message, NotFoundError, Owner
from memory_core.errors import StoreError
from memory_core.lifecycle.upkeep import Upkeep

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


def test_a_later_reply_that_repeats_what_an_earlier_one_was_shown_is_hidden_with_it(memory):
    note = memory.remember(FACT)
    history = [Message("user", "What is my gecko called?")]
    memory.observe(history, "He is Tamberlane.", context=memory.process(history), conversation_id="pets")
    memory.memories.suppress(note.id)
    history += [Message("assistant", "He is Tamberlane."), Message("user", "What should he eat?")]
    memory.observe(history, "Give Tamberlane crickets. Geckos also need calcium.", conversation_id="pets")
    block = memory.process("What did you say that I should give my gecko?").block
    assert "calcium" in block and "Tamberlane" not in block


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


@pytest.mark.parametrize("is_large", [False, True])
def test_erasure_leaves_nothing_in_pages_that_rows_have_moved_through(open_memory, tmp_path, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr("memory_core.store.ledger.SMALL_FILE", 0)
    engine, rng = open_memory(tmp_path / "m.db", embedder=Blind()).engine, random.Random(3)
    users = [Memory.of(engine, Owner(f"user{number}")) for number in range(6)]
    for _ in range(30):
        number = rng.randrange(6)
        notes = users[number].remember_many(f"marker{number}x " * rng.randrange(1, 40) for _ in range(8))
        users[number].feedback([note.id for note in notes[:2]], True)
        users[number].memories.suppress(rng.choice(users[number].memories.all()).id)
    for number in range(5):
        users[number].erase()
        if is_large:
            Upkeep(engine).step()
        assert not found_on_disk(tmp_path, f"marker{number}x|user{number}")
        with closing(sqlite3.connect(tmp_path / "m.db")) as file:  # whether a piece would stay is a matter of chance
            assert file.execute("PRAGMA freelist_count").fetchone() == (0,)
    assert found_on_disk(tmp_path, "marker5x")


@pytest.mark.parametrize("falls_idle", [False, True])
def test_a_very_large_store_is_compacted_when_idle_or_within_a_day(
    open_memory, tmp_path, monkeypatch, clock, falls_idle
):
    for limit in ("store.ledger.SMALL_FILE", "store.sqlite.COPIED_IN_RAM", "lifecycle.upkeep.COMPACTED_WHILE_BUSY"):
        monkeypatch.setattr(f"memory_core.{limit}", 0)
    monkeypatch.setattr("memory_core.lifecycle.upkeep.IDLE_SECONDS", 3600)
    memory = open_memory(tmp_path / "m.db", embedder=Blind())
    memory.remember_many(f"marker{number} " * 200 for number in range(20))
    memory.erase()
    upkeep = Upkeep(memory.engine)

    def has_freed_pages():
        upkeep.step()
        with closing(sqlite3.connect(tmp_path / "m.db")) as file:
            return file.execute("PRAGMA freelist_count").fetchone() != (0,)

    assert has_freed_pages()
    clock.advance(hours=1 if falls_idle else 25)
    if falls_idle:
        os.utime(tmp_path / "m.db-wal", (0, 0))
    assert not has_freed_pages()


def test_a_compaction_that_fails_is_tried_again_only_later(open_memory, tmp_path, monkeypatch, clock):
    monkeypatch.setattr("memory_core.store.ledger.SMALL_FILE", 0)
    memory = open_memory(tmp_path / "m.db", embedder=Blind())
    memory.forget(memory.remember("My gecko is called Zanzibar.").id)
    compact = Mock(side_effect=[StoreError("the disk is busy"), True])
    monkeypatch.setattr(type(memory.engine.store.database), "compact", compact)
    upkeep = Upkeep(memory.engine)
    with pytest.raises(StoreError):
        upkeep.step()
    upkeep.step()
    assert compact.call_count == 1
    clock.advance(minutes=11)
    upkeep.step()
    assert compact.call_count == 2


@pytest.mark.parametrize(
    "take_back",
    [
        lambda memory, key: memory.forget(key),
        lambda memory, key: memory.memories.update(key, content="My gecko has no name."),
        lambda memory, key: memory.memories.suppress(key),
        lambda memory, key: memory.correct(key, "My gecko has no name."),
        lambda memory, _: memory.observe("Forget what I said about my gecko.", conversation_id="elsewhere"),
    ],
    ids=["deleted", "rewritten", "suppressed", "corrected", "forgotten on request"],
)
def test_a_reply_on_its_way_does_not_bring_back_what_was_taken_back_meanwhile(memory, take_back):
    fact, _ = converse(memory, FACT, "Noted.")
    context = memory.process("What is my gecko called?")
    assert "Tamberlane" in context.block
    take_back(memory, fact.id)
    memory.observe("What is my gecko called?", "Your gecko is called Tamberlane.", context=context)
    assert "Tamberlane" not in memory.process("What did you say my gecko is called?", conversation_id="new").block


def test_a_late_reply_is_hidden_only_if_it_echoes_and_comes_back_with_its_source(memory):
    fact, _ = converse(memory, FACT, "Noted.")
    context = memory.process("What is my gecko called?")
    memory.memories.suppress(fact.id)
    for question, reply in (("What is my gecko called?", "Tamberlane."), ("And an egg?", "Boil it for seven minutes.")):
        memory.observe(question, reply, context=context)
    assert [each.content for each in memory.memories.all(state="suppressed")] == [FACT, "Tamberlane."]
    memory.memories.restore(fact.id)
    assert not memory.memories.all(state="suppressed")


def test_a_later_reply_in_the_same_chat_is_hidden_with_what_it_repeats_unless_the_user_says_it_anew(memory):
    fact, _ = memory.observe(FACT, "Noted.")
    memory.memories.suppress(fact.id)
    memory.observe("Any ideas for a birthday?", "Buy Tamberlane some crickets.")
    memory.observe("Yes, Tamberlane is my gecko.", "So your gecko is Tamberlane.")
    assert [each.content for each in memory.memories.all(state="suppressed")] == [FACT, "Buy Tamberlane some crickets."]


def test_an_agent_neither_reads_anothers_feedback_nor_switches_off_its_facts(memory):
    first, second = (Memory.of(memory.engine, memory.owner, agent) for agent in ("first", "second"))
    note = first.remember("I live in Uppsala.", visibility="shared")
    second.feedback(note.id, True, reason="for the surprise party")
    assert not first.evidence.reports() and len(second.evidence.reports()) == len(memory.evidence.reports()) == 1
    with pytest.raises(NotFoundError, match="of this agent's own"):
        second.graph.suppress(second.graph.facts()[0].id)
    assert first.graph.facts()


def test_an_agent_cannot_delete_the_reply_of_another_who_never_saw_its_memory(memory):
    first, second = (Memory.of(memory.engine, memory.owner, agent) for agent in ("first", "second"))
    note = first.remember("The staging database runs on port 5433")
    second.observe("Our staging database runs on port 5433.", "Runbook: the staging database runs on port 5433.")
    assert first.forget(note.id) == 1 and len(second.memories.all()) == 2


def test_restoring_a_correction_brings_back_its_echoes_and_not_the_mistake(memory):
    wrong = memory.remember("The boat is moored at Harwich")
    right = memory.correct(wrong.id, "The boat is moored at Lowestoft marina")
    converse(memory, "Where is the boat moored?", "The boat is moored at Lowestoft marina.")
    memory.memories.suppress(right.id)
    assert len(memory.memories.all(state="suppressed")) == 3
    memory.memories.restore(right.id)
    assert [each.id for each in memory.memories.all(state="suppressed")] == [wrong.id]
