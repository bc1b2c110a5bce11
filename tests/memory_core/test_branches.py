"""An edited-away message stops counting, on proof alone, and counts again when the user returns to it."""

import pytest

from memory_core import Message
from memory_core.arguments import Occasion
from memory_core.dialogue import Dialogue
from memory_core.learning.observation import Observation
from memory_core.learning.observe import learn


def request(memory, *asked, skip=0, conversation="c", **fields):
    """A chat in which each question is answered by "Re:" and itself, less its first `skip` messages."""
    history = [message for text in asked for message in (Message("user", text), Message("assistant", f"Re: {text}"))]
    occasion = Occasion(conversation_id=conversation)
    blank = Observation.of(memory.owner, occasion, memory.engine.clock(), may_branch=bool(conversation), **fields)
    return blank.with_turn(Dialogue(history[skip:-1]), history[-1].content)


def deliver(memory, *observations):
    learn(memory.engine, memory.owner, observations)


def talk(memory, *asked, **options):
    for length in range(1, len(asked) + 1):
        deliver(memory, request(memory, *asked[:length], **options))


def left(memory):
    return [turn.content for turn in memory.memories.all(state="superseded")]


@pytest.mark.parametrize("conversation", ["c", None])
def test_an_edit_retires_the_message_and_what_followed_until_the_user_returns(memory, conversation):
    talk(memory, "hi", "Porto", "a", "b", "c", conversation=conversation)
    deliver(memory, request(memory, "hi", "Ghent", conversation=conversation))
    assert left(memory) == [text for asked in ("Porto", "a", "b", "c") for text in (asked, f"Re: {asked}")]
    [edit] = [turn for turn in memory.memories.all() if turn.content == "Ghent"]
    assert {turn.replaced_by for turn in memory.memories.all(state="superseded")} == {edit.id}
    deliver(memory, request(memory, "hi", "Porto", "a", "b", "c", "d", conversation=conversation))
    assert left(memory) == ["Ghent", "Re: Ghent"] and len(memory.memories.all()) == 14


@pytest.mark.parametrize("minutes", [1, 60])
def test_two_unnamed_chats_that_open_alike_retire_only_their_own_edits(memory, clock, minutes):
    talk(memory, "hi", conversation=None)
    clock.advance(minutes=minutes)
    talk(memory, "hi", "Porto", "a", conversation=None)
    deliver(memory, request(memory, "hi", "Ghent", conversation=None))
    assert left(memory) == []
    deliver(memory, request(memory, "hi", "Porto", "b", conversation=None))
    assert left(memory) == ["a", "Re: a"]


def test_an_unnamed_edit_is_not_reminded_of_what_it_replaces(memory):
    opening = [Message("user", "Help me pack."), Message("assistant", "Where to?")]
    memory.observe(opening[:1], opening[1].content)
    memory.observe([*opening, Message("user", "The trip is to Porto.")], "Pack light.")
    assert "Porto" in memory.process("Where is the trip to?").block
    assert "Porto" not in memory.process([*opening, Message("user", "The trip is to Ghent.")]).block


@pytest.mark.parametrize("conversation", ["c", None])
def test_a_regenerated_reply_takes_the_place_of_the_old_one_however_late(memory, clock, conversation):
    talk(memory, "hi", "Porto", conversation=conversation)
    clock.advance(days=1)
    again = request(memory, "hi", "Porto", conversation=conversation)
    other = again.utterances[1].model_copy(update={"content": "Anew.", "fingerprint": "new"})
    deliver(memory, again.model_copy(update={"utterances": (again.utterances[0], other)}))
    assert left(memory) == ["Re: Porto"] and len(memory.memories.all()) == 5


@pytest.mark.parametrize(
    ("asked", "options"),
    [
        (("hello",), {}),  # no prefix
        (("hey", "Ghent"), {}),  # a prefix that is not the stored one
        (("hi", "Ghent"), {"conversation": "another"}),
        (("hi", "Porto"), {}),  # a regenerate
        (("hi", "Porto", "a", "b"), {"skip": 5}),  # a trimmed history
    ],
)
def test_nothing_is_retracted_without_proof(memory, clock, asked, options):
    talk(memory, "hi", "Porto", "a")
    clock.advance(hours=1)
    deliver(memory, request(memory, *asked, **options))
    assert left(memory) == []


def test_a_trimmed_history_that_ends_like_an_earlier_exchange_is_no_edit(memory):
    talk(memory, "hi", "go on", "Porto", "go on")
    deliver(memory, request(memory, "hi", "go on", "Porto", "go on", "Ghent", skip=4))
    assert left(memory) == []


@pytest.mark.parametrize("is_sequel", [False, True])
def test_a_slow_reply_does_not_undo_the_edit_that_overtook_it(memory, is_sequel):
    talk(memory, "hi")
    slow = request(memory, "hi", "Porto", is_sequel=is_sequel)
    if is_sequel:
        deliver(memory, slow.model_copy(update={"id": "q", "is_sequel": False, "utterances": slow.utterances[:1]}))
    deliver(memory, request(memory, "hi", "Ghent"), slow)
    assert left(memory) == ["Porto", "Re: Porto"]


def test_what_another_chat_said_still_stands_though_it_was_merged_into_the_edited_message(memory, clock):
    talk(memory, "I keep bees on the roof.", conversation="other")
    clock.advance(minutes=30)
    talk(memory, "hi", "I keep bees on the roof.")
    assert memory.maintain().merged
    deliver(memory, request(memory, "hi", "I keep hens."))
    states = [turn.state for turn in memory.memories.all() if turn.content == "I keep bees on the roof."]
    assert states == ["active", "superseded"]


def test_a_summary_outlasts_new_labels_but_not_the_retiring_of_its_sources(memory):
    crops = [f"I grow {crop} in my garden." for crop in ("tomatoes", "cucumbers", "hemp", "peppers", "leeks", "beans")]
    talk(memory, "hi", *crops)
    assert memory.maintain().abstracted == 1
    memory.memories.update(next(each.id for each in memory.memories.all() if each.content == crops[2]), importance=0.9)
    assert memory.stats().summaries == 1
    edit = [Message("user", "hi"), Message("assistant", "Re: hi"), Message("user", "What do I grow in my garden?")]
    assert "summary" not in memory.process(edit, conversation_id="c").block
    deliver(memory, request(memory, "hi", "Let us talk about bicycles."))
    assert memory.stats().summaries == 0 and "grow" not in memory.process("What do I grow in my garden?").block
