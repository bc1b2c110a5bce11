"""A user who is not in RAM loads from a snapshot, and is then just as one who never left."""

import gc
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest
import sqlalchemy as sa
import zstandard

from memory_core import Memory
from memory_core.index import folds, records, rows, user_index
from memory_core.index.keywords import KeywordIndex
from memory_core.learning.admission import merge_guest
from memory_core.model import Owner, Viewer
from memory_core.store import Store, schema
from memory_core.store.accounts import copy_store

SUBJECTS = ["sourdough", "tax returns", "bicycle gears", "tomato blight", "jazz chords", "tent poles"]
SECRET = "The safe behind the zyzzyva painting opens with a brass key."
QUESTIONS = ["How do I mend tent poles?", "Where do I live?", "Which key opens the safe?", "What about step 7 of jazz?"]


def long_reply(subject):
    return "\n\n".join(f"Step {n} of {subject}: " + "check the parts, and then try once more. " * 6 for n in range(30))


@pytest.fixture
def warm(open_memory, location, clock):
    memory = open_memory(location)
    for said in ("I live in Ghent.", "I am allergic to kiwi.", "From now on, answer in Dutch.", "I moved to Namur."):
        memory.observe(said, "Noted.", conversation_id="me")
        clock.advance(minutes=1)
    memory.conversations.add([{"role": "user", "name": "Quillon", "content": SECRET}], "safe")
    for subject in SUBJECTS * 2:
        memory.observe(f"Tell me more of {subject}, as of {clock():%M}.", long_reply(subject), conversation_id=subject)
        clock.advance(minutes=1)
    memory.maintain()
    return memory


@pytest.fixture
def worked_out(monkeypatch):
    """The rows that have been worked out from their text."""
    filled, fill = [], rows.fill
    monkeypatch.setattr(rows, "fill", lambda index, row, *rest: (filled.append(row), fill(index, row, *rest)))
    return filled


def cold(memory):
    memory.engine.indexes.discard([memory.owner.key])
    return memory


def all_of(memory):
    blocks = [memory.process(question).block for question in QUESTIONS]
    return blocks, {key: value for key, value in memory.export().items() if key not in ("recalls", "exported_at")}


def snapshot_of(memory):
    with memory.engine.store.reading(memory.owner) as ledger:
        return zstandard.decompress(data) if (data := ledger.snapshots.data()) else b""


def briefing_of(memory, clock):
    return " ".join(line.text for line in memory.engine.store.briefing(memory.owner, memory.viewer, clock().date()))


def test_a_loaded_index_equals_the_one_that_was_built_and_only_later_rows_are_worked_out(warm, worked_out):
    warm.observe("My sister Odile keeps bees.", "How nice.")
    before = all_of(warm)
    worked_out.clear()
    assert all_of(cold(warm)) == before and len(worked_out) == 2
    assert "Namur" in before[0][1] and "kiwi" in before[0][0] and "Dutch" in before[0][0]


def test_old_turns_that_tell_nothing_are_not_fetched_for_a_recall(warm, monkeypatch):
    before = all_of(warm)[1]
    monkeypatch.setattr(folds.KnowledgeCache.fold, "__defaults__", (2,))
    with cold(warm).engine.indexes.open(warm.owner) as index:
        warm.engine.knowledge(index, warm.viewer)
        assert index.readings.size < 10 * folds.BYTES_PER_READING + 5 * folds.BYTES_PER_CLAIM
    after = all_of(warm)[1]
    assert [after[part] == before[part] for part in ("facts", "rules", "clusters", "signals")] == [True] * 4


@pytest.mark.parametrize("how", ["delete", "edit", "conversation", "retention"])
def test_what_is_deleted_leaves_the_snapshot_and_a_new_one_takes_its_place(warm, how, worked_out, clock):
    [secret] = warm.memories.all(conversation_id="safe")
    with warm.engine.indexes.open(warm.owner) as index:
        vector = index.vectors.vector(index.rows_of[secret.id][0])
    codes = np.rint(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes()
    assert all(trace in snapshot_of(warm) for trace in (b"zyzzyva", b"Quillon", codes))
    if how == "delete":
        warm.forget(secret.id)
    elif how == "edit":
        warm.memories.update(secret.id, content="The safe is gone.")
    elif how == "conversation":
        warm.conversations.erase("safe")
    else:
        config = warm.engine.config
        warm.engine.config = config.model_copy(
            update={"lifecycle": config.lifecycle.model_copy(update={"retention_days": 1})}
        )
        clock.advance(seconds=(secret.created_at + timedelta(days=1, seconds=1) - clock()).total_seconds())
        assert warm.maintain().expired
    left = snapshot_of(warm)
    assert b"sourdough" in left and b"zyzzyva" not in left and codes not in left
    assert (b"Quillon" in left) == (how == "edit")
    worked_out.clear()
    assert "zyzzyva" not in cold(warm).process(QUESTIONS[2]).block and not worked_out


def test_a_snapshot_from_before_a_deletion_is_never_stored_after_it(warm):
    with warm.engine.indexes.open(warm.owner) as index:
        late = index.snapshot()
    with warm.engine.store.writing(warm.owner) as ledger:
        ledger.memories.remove([warm.memories.all(conversation_id="safe")[0].id])
    assert snapshot_of(warm) == b""
    with warm.engine.store.deriving(warm.owner) as ledger:
        ledger.snapshots.put(*late)
    assert snapshot_of(warm) == b""


def test_a_record_that_another_process_deletes_under_a_reader_is_blank(warm, open_memory, location):
    [secret] = warm.memories.all(conversation_id="safe")
    with cold(warm).engine.indexes.open(warm.owner) as index:
        open_memory(location).forget(secret.id)
        assert (index.memories[secret.id].content, index.memories[secret.id].state) == ("", "suppressed")
    assert not warm.memories.all(conversation_id="safe")


@pytest.mark.parametrize("change", [{"layout": "of another release"}, {"data": b"\x28\xb5\x2f\xfd damaged"}])
def test_a_snapshot_that_cannot_be_used_is_made_again(warm, change, worked_out):
    before = all_of(warm)
    with warm.engine.store.database.writing() as connection:
        connection.execute(schema.snapshots.update().values(change))
    assert all_of(cold(warm)) == before and len(worked_out) > 300
    warm.maintain()
    worked_out.clear()
    assert cold(warm).recall("safe") and not worked_out


def test_a_large_user_gets_a_snapshot_in_the_background_after_an_upgrade(warm, monkeypatch):
    monkeypatch.setattr("memory_core.store.ledger.SLOW_TO_LOAD", 50_000)
    monkeypatch.setattr(rows, "LAYOUT", rows.LAYOUT + 1)
    store, now = warm.engine.store, warm.engine.clock()
    store.schedule_upgrades(0, warm.engine.indexes.layout, now)
    assert store.claim_maintenance(now, now) is None
    store.schedule_upgrades(0, user_index.layout_of(warm.engine.encoder.model, "UTC"), now)
    assert store.claim_maintenance(now, now) == warm.owner


def test_snapshots_survive_a_backup_and_a_guests_does_not_pass_to_the_account(warm, tmp_path, open_memory, worked_out):
    copy = Store(tmp_path / "copy.db")
    copy_store(warm.engine.store.database, copy.database)
    copy.close()
    assert "zyzzyva" in open_memory(tmp_path / "copy.db").process(QUESTIONS[2]).block and not worked_out
    account = Memory.of(warm.engine, Owner("account"))
    account.remember("I play the oboe.")
    merge_guest(warm.engine, warm.owner, account.owner)
    assert cold(account).recall("oboe") and "zyzzyva" in account.process(QUESTIONS[2]).block
    account.maintain()
    account.erase()
    with warm.engine.store.database.reading() as connection:
        assert not any(connection.execute(sa.select(table)).all() for table in (schema.snapshots, schema.briefings))


def test_rules_and_profile_are_ready_made_and_lose_what_is_taken_back(warm, clock):
    assert all(word in briefing_of(warm, clock) for word in ("kiwi", "Dutch", "Namur"))
    warm.signals.switch_rule(warm.signals.rules()[0].id, active=False)
    assert "Dutch" not in briefing_of(warm, clock)
    home = next(turn for turn in warm.memories.all() if "Namur" in turn.content)
    warm.memories.suppress(home.id)
    assert "Namur" not in briefing_of(warm, clock) and "kiwi" in briefing_of(warm, clock)
    warm.forget(next(turn.id for turn in warm.memories.all() if "kiwi" in turn.content))
    assert "kiwi" not in briefing_of(warm, clock)
    assert not warm.engine.store.briefing(warm.owner, Viewer("another agent"), clock().date())


def test_one_users_load_holds_up_no_other(warm, monkeypatch):
    other, is_loading, may_go_on = Memory.of(warm.engine, Owner("other")), threading.Event(), threading.Event()
    other.remember("I play the oboe.")
    unpack = user_index._unpack
    monkeypatch.setattr(user_index, "_unpack", lambda data: (is_loading.set(), may_go_on.wait(60), unpack(data))[-1])
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(cold(warm).process, QUESTIONS[2])
        assert is_loading.wait(60) and "oboe" in other.process("Which instrument do I play?").block and not slow.done()
        may_go_on.set()
        assert "zyzzyva" in slow.result().block


def test_the_cache_counts_about_what_an_index_takes(warm):
    warm.process(QUESTIONS[0])
    cold(warm)
    gc.collect()
    tracemalloc.start()
    try:
        warm.process(QUESTIONS[0])
        warm.memories.all()
        gc.collect()
        counted, with_it = warm.engine.indexes.size, tracemalloc.get_traced_memory()[0]
        cold(warm)
        taken = with_it - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 0.75 < counted / taken < 1.33


def test_long_replies_are_let_go_of_and_fetched_again(warm, monkeypatch):
    monkeypatch.setattr(records, "MAX_LONG", 2)
    everything, before = warm.memories.all(), warm.engine.indexes.size
    warm.observe("Thanks.")
    assert warm.engine.indexes.size < before - 9 * len(long_reply("")) and warm.memories.all()[:-1] == everything


def test_packed_postings_match_as_those_that_wait():
    rng, words = np.random.default_rng(1), [f"w{n}" for n in range(60)]
    waiting, packed = KeywordIndex(), KeywordIndex()
    for row in range(200):
        terms = list(rng.choice(words[: 5 + row // 3], size=rng.integers(9)))
        assert waiting.append(terms) == packed.append(terms)
        if row % 17 == 0:
            state, packed = packed.state(), KeywordIndex()
            packed.restore(state)
    assert sorted(zip(*waiting.match(words), strict=True)) == sorted(zip(*packed.match(words), strict=True))
    is_live = np.arange(200) % 50 == 1
    packed.keep_only(is_live)
    for word in words:
        left = [row for row in waiting.rows_with(word) if is_live[row]]
        assert (list(packed.rows_with(word)), word in packed) == (left, bool(left))
