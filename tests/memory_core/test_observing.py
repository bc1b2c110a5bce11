"""Each turn is stored once, in its conversation."""

from memory_core import Message, Owner
from memory_core.arguments import Occasion
from memory_core.dialogue import Dialogue
from memory_core.learning.observation import Observation
from memory_core.learning.observe import learn


def chat(*texts):
    return [Message("assistant" if position % 2 else "user", text) for position, text in enumerate(texts)]


def contents(memory, **filters):
    return [record.content for record in memory.memories.all(**filters)]


def observation(memory, messages, reply=None, **fields):
    """As the gateway makes them: with no conversation's id."""
    blank = Observation.of(memory.owner, Occasion(), memory.engine.clock(), **fields)
    return blank.with_turn(Dialogue(messages), reply)


def deliver(memory, *observations):
    learn(memory.engine, memory.owner, observations)


def test_a_retry_is_stored_once_and_the_same_words_later_are_a_new_turn(memory, clock):
    memory.observe("I row.", "Nice sport.")
    clock.advance(minutes=3)
    assert memory.observe("I row.", "Nice sport.") == []
    clock.advance(hours=3)
    memory.observe("I row.")
    assert contents(memory) == ["I row.", "Nice sport.", "I row."]


def test_the_same_words_twice_in_one_conversation_are_two_turns(memory):
    for length in (1, 3, 5):
        memory.observe(chat(*["again", "Done."] * 3)[:length], "Done.")
    assert contents(memory) == ["again", "Done."] * 3


def test_an_unanswered_message_is_not_learned_again_with_the_next(memory, clock):
    memory.observe("I row.")
    clock.advance(hours=3)
    memory.observe([Message("user", "I row."), Message("user", "And I swim.")])
    assert contents(memory) == ["I row.", "And I swim."]


def test_a_regenerated_reply_supersedes_the_first_which_the_model_is_not_shown(memory):
    memory.observe("Name a rowing boat.", "Call the rowing boat Petrel.")
    assert memory.process("Name a rowing boat.").block == ""
    memory.observe("Name a rowing boat.", "Call the rowing boat Skua.")
    assert contents(memory, state="superseded") == ["Call the rowing boat Petrel."]


def test_a_prefilled_reply_is_learned_whole(memory):
    memory.observe(chat("Name a boat.", "Call it"), " Petrel.")
    assert contents(memory) == ["Name a boat.", "Call it Petrel."]


def test_an_observation_delivered_twice_does_nothing_even_after_a_deletion(memory):
    turn = observation(memory, chat("I row."))
    deliver(memory, turn, turn)
    memory.forget(memory.memories.all()[0].id)
    deliver(memory, Observation.model_validate_json(turn.model_dump_json()))
    assert contents(memory) == []


def test_chats_that_open_alike_on_different_days_stay_apart_and_a_trimmed_history_stays_together(memory, clock):
    deliver(memory, observation(memory, chat("hi"), "Hello."))
    clock.advance(days=1)
    deliver(memory, observation(memory, chat("hi"), "Hello."))
    deliver(memory, observation(memory, chat("hi", "Hello.", "I row."), "Where?"))
    deliver(memory, observation(memory, chat("I row.", "Where?", "In Ghent.")))
    assert [conversation.turns for conversation in memory.conversations.all()] == [2, 5]


def test_a_turn_from_before_an_erasure_is_turned_away(memory):
    inner = Owner("kid", within=memory.owner.user)
    queued = observation(memory, chat("I row."))
    memory.erase()
    deliver(memory, queued)
    assert learn(memory.engine, inner, [queued.model_copy(update={"owner": inner})]) == []
    assert contents(memory) == [] and memory.engine.store.recently_active(9) == []
    memory.observe("I swim.")
    assert contents(memory) == ["I swim."]


def test_a_reply_on_its_way_is_dropped_if_what_it_drew_on_is_deleted_meanwhile(memory):
    secret = memory.remember("The gecko is called Tamberlane.")
    recall = memory.process("What is the gecko called?").recall
    on_its_way = observation(memory, chat("What is the gecko called?"), "Tamberlane.", recall=recall)
    memory.forget(secret.id)
    deliver(memory, on_its_way)
    assert contents(memory) == ["What is the gecko called?"]


def test_a_growing_transcript_adds_only_its_new_end_across_chunks(memory):
    messages = chat(*(f"Line {number}" for number in range(230)))
    memory.conversations.add(messages[:150], "c")
    memory.conversations.add(messages, "c")
    stored = memory.memories.all()
    assert [record.content for record in stored] == [message.content for message in messages]
    assert [record.follows for record in stored[1:]] == [record.id for record in stored[:-1]]


def test_ending_a_session_begins_a_new_conversation(memory):
    memory.observe("I row.")
    memory.end_session()
    memory.observe("I swim.")
    assert len(memory.conversations.all()) == 2


def test_a_request_of_very_many_messages_is_queued_in_parts_and_stays_one_conversation(memory):
    said = [f"Line {number}" for number in range(130)]
    parts = list(observation(memory, [Message("user", text) for text in said], "Done.").in_parts())
    deliver(memory, *parts)
    assert [len(part.utterances) for part in parts] == [100, 31] and contents(memory) == [*said, "Done."]
    assert len(memory.conversations.all()) == 1


def test_many_messages_in_a_row_are_gone_over_once_to_find_what_came_before():
    class Counted(list):
        passes = 0

        def __iter__(self):
            self.passes += 1
            return super().__iter__()

    before = [Message("user", "Hello."), Message("assistant", "Hi.")]
    dialogue = Dialogue([*before, *(Message("user", f"Line {number}.") for number in range(50))])
    dialogue.asked = Counted(dialogue.asked)
    assert dialogue.earlier == before and dialogue.asked.passes <= 1


def test_a_transcript_is_learned_less_what_the_policy_excludes(open_memory):
    memory = open_memory(policy={"mask": ["email"]})
    memory.conversations.add([{"role": "user", "content": "The rowing club can reach me at wren@example.org."}])
    [turn] = memory.memories.all()
    assert "rowing club" in turn.content
    assert "wren@" not in turn.content


def test_a_name_or_a_number_is_noticed_in_any_script(memory):
    said = {"мы живём в Казани": True, "ο γιος μου Νίκος": True, "我住在3楼": True, "мы живём у реки": False}
    notes = memory.remember_many(list(said))
    with memory.engine.indexes.open(memory.owner) as index:
        assert {note.content: index.columns.particulars[index.rows_of[note.id][0]] > 0 for note in notes} == said
