"""Secrets that an earlier release stored, for want of knowing them."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from memory_core.learning.observation import Observation, Utterance
from memory_core.learning.observe import learn
from memory_core.store import schema
from tests.support.migrations import migrate_again

SECRET = "q7Xw2Lp9Rt5vZk"
CHAT = [
    {"role": "user", "content": f"I live in Ghent. Remember that we deploy with MAIL_PASSWORD_PROD={SECRET}"},
    {"role": "assistant", "content": f"I will keep {SECRET} in mind. " + "Rotate it now and then. " * 60},
    {"role": "user", "content": f"From now on, always add --storepass {SECRET} to keytool commands."},
    {"role": "assistant", "content": "I will."},
]


def everything_in(store):
    with store.database.reading() as db:
        return str([db.execute(sa.select(table)).all() for table in schema.metadata.sorted_tables]).lower()


@pytest.fixture
def upgraded(open_memory, location, monkeypatch):
    """A memory that learned `CHAT` while it knew no secret at all, and has been through the migration."""
    with monkeypatch.context() as patched:
        patched.setattr("memory_core.language.redaction.shapes_for", lambda text: [])
        old = open_memory(location)
        for length in (1, 3):
            old.observe(CHAT[:length], CHAT[length]["content"], conversation_id="mail")
        old.observe("What did I deploy with?", f"With {SECRET}, you said.", conversation_id="later")
        note = old.remember("The mail server is in Ghent.", metadata={"smtp_pass_2": SECRET})
        old.feedback(note.id, False, reason=f"SECRET_KEY_BASE={SECRET} was missing")
    assert SECRET in old.process("How do we deploy mail?").block
    migrate_again(old.engine.store)
    assert SECRET.lower() not in everything_in(old.engine.store)  # even before anything is read again
    return open_memory(location)


def test_they_leave_every_table_and_the_rest_stays(upgraded):
    block = upgraded.process("How do we deploy mail, and where do I live?").block
    assert "MAIL_PASSWORD_PROD=[REDACTED]" in block and "Ghent" in block and "keytool" in block
    assert upgraded.recall("What did you say about rotating it?")[0].memory.content == CHAT[1]["content"].replace(
        SECRET, "[REDACTED]"
    )
    assert SECRET.lower() not in everything_in(upgraded.engine.store)
    held = upgraded.engine.store.stamp(upgraded.owner)[2].characters
    assert sum(len(memory.content) for memory in upgraded.memories.all()) == held

    assert upgraded.observe(CHAT[:3], CHAT[3]["content"], conversation_id="mail") == []  # a retry is still known
    [question] = upgraded.observe([*CHAT, {"role": "user", "content": "Thanks!"}], conversation_id="mail")
    assert upgraded.memories.get(question.follows).content == "I will."


def test_opening_an_earlier_releases_store_wipes_them_from_the_disk(start_gateway, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("0.1.0.zip")) as archive:
        archive.extractall(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data" / "memory.db")) as db, db:
        db.execute(f"UPDATE memories SET content = content || ' <password>{SECRET}</password>' WHERE role = 'user'")
    gateway = start_gateway(memory={"lifecycle": {"background": False}})
    assert not gateway.on_disk(SECRET)
    assert "Turku" in gateway.block_for("imke", "Where does Margaret Voss live?")
    assert "<password>[REDACTED]</password>" in json.dumps(gateway.stored("imke"))


def test_a_turn_that_it_queued_is_redacted_as_it_is_learned(memory, clock):
    said = (Utterance(**message, said_at=clock(), fingerprint=str(at)) for at, message in enumerate(CHAT))
    learn(memory.engine, memory.owner, [Observation(owner=memory.owner, at=clock(), utterances=tuple(said))])
    assert len(memory.memories.all()) == len(CHAT) and SECRET.lower() not in everything_in(memory.engine.store)
