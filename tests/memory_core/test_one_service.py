"""Pauses, limits and edits hold in the library as they do behind the proxy."""

import inspect
import io

import pytest

from memory_core import InvalidInputError, Memory, Owner, PausedError, Quota, StorageFullError
from memory_core.arguments import Edit, Feedback, Note, Search
from memory_core.importing import import_history
from memory_core.views.memories import MemoriesView

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"
LINE = b'{"role": "user", "content": "I row on Sundays."}\n'
ADDITIONS = [
    lambda memory: memory.remember("I row on Sundays."),
    lambda memory: memory.conversations.add([{"role": "user", "content": "I row on Sundays."}]),
    lambda memory: import_history(memory, io.BytesIO(LINE)),
]


def test_a_pause_stops_learning_and_a_full_one_recall_too(memory):
    note = memory.remember(FACT)
    memory.pause("learning")
    assert memory.paused == "learning" and memory.observe("I row on Sundays.", "Good.") == []
    for call in (*ADDITIONS, lambda memory: memory.feedback(note.id, helped=True)):
        with pytest.raises(PausedError):
            call(memory)
    assert "Bristow" in memory.process(QUESTION).block and memory.recall(QUESTION)
    assert memory.memories.get(note.id).uses == 0
    memory.pause("all")
    assert memory.process(QUESTION).block == "" and memory.recall(QUESTION) == []
    memory.pause("none")
    assert len(memory.observe("I row on Sundays.", "Good.")) == 2
    with pytest.raises(InvalidInputError, match="what"):
        memory.pause("forever")


def test_a_quota_refuses_every_way_in_but_lets_a_memory_shrink(open_memory):
    memory = open_memory(quota=Quota(memories_per_user=1, characters_per_user=40))
    note, guest = memory.remember(FACT), Owner("guest")
    Memory.of(memory.engine, guest).remember("I swim.")
    for call in (
        *ADDITIONS,
        lambda memory: memory.observe("I row on Sundays."),
        lambda memory: memory.merge(guest),
        lambda memory: memory.correct(note.id, "It is called Pike."),
        lambda memory: memory.memories.update(note.id, content=FACT * 2),
    ):
        with pytest.raises(StorageFullError):
            call(memory)
    assert memory.memories.update(note.id, content="I have a ferret.").content == "I have a ferret."


def test_a_request_that_edits_a_question_is_not_given_the_old_one(memory):
    opening = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hello there."}]
    memory.observe(opening[:1], "Hello there.", conversation_id="chat")
    memory.observe([*opening, {"role": "user", "content": "Book the Hotel Quillon for May."}], conversation_id="chat")
    edited = [*opening, {"role": "user", "content": "Book the hotel for June."}]
    assert "Quillon" in memory.process(edited, conversation_id="another").block
    assert "Quillon" not in memory.process(edited, conversation_id="chat").block


@pytest.mark.parametrize(
    ("method", "model"),
    [
        (Memory.remember, Note),
        (Memory.recall, Search),
        (Memory.recall_stream, Search),
        (Memory.feedback, Feedback),
        (MemoriesView.update, Edit),
    ],
)
def test_the_front_door_names_every_field_of_the_http_api(method, model):
    assert inspect.signature(method).parameters.keys() >= model.model_fields.keys()
