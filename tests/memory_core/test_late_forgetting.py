"""A request to forget reaches what was said before it, however late that is stored."""

import io
import json

import pytest

from memory_core import Memory, Owner
from memory_core.importing import import_history
from memory_core.learning import understanding


def say(memory, text):
    turn = memory.observe(text, "Noted.")[0]
    memory.end_session()
    return turn


def dated(texts, year):
    """A leading "> " marks the assistant's."""
    return [
        {
            "role": "assistant" if text.startswith("> ") else "user",
            "content": text.removeprefix("> "),
            "created_at": f"{year}-03-01T10:{minute:02}:00Z",
            "conversation_id": f"chat of {year}",
        }
        for minute, text in enumerate(texts)
    ]


def by_import(memory, *texts, year=2021):
    import_history(memory, io.BytesIO(json.dumps(dated(texts, year)).encode()))


def by_transcript(memory, *texts, year=2021):
    memory.conversations.add([{k: v for k, v in each.items() if k != "conversation_id"} for each in dated(texts, year)])


def facts(memory):
    return {f"{fact.subject} {fact.predicate} {fact.object}" for fact in memory.graph.facts()}


def hidden(memory):
    """Of the older history."""
    return {each.content for each in memory.signals.suppressed() if each.created_at.year < 2025}


@pytest.mark.parametrize("bring", [by_import, by_transcript])
def test_older_turns_and_their_echoes_are_hidden_until_the_request_is_restored(memory, bring):
    request = say(memory, "Forget that I work at Quillon.")
    told, echo = "I work at Quillon and I play the bassoon.", "Quillon must keep you busy."
    bring(memory, told, f"> {echo}", "My kettle leaks.")
    assert hidden(memory) == {told, echo} and facts(memory) == {"user plays bassoon"}
    assert "Quillon" not in memory.process("Did I say where I work?").block
    memory.memories.restore(request.id)
    assert hidden(memory) == set() and "user works_at Quillon" in facts(memory)


@pytest.mark.parametrize(
    ("request_text", "told", "left"),
    [
        ("Please forget where I work.", "I work at Quillon.", {"My kettle leaks."}),
        ("Forget everything I told you about my aunt.", "My aunt Wilma lives in Uppsala.", {"My kettle leaks."}),
        ("Forget what I said about the court hearing.", "The court hearing is in June.", {"My kettle leaks."}),
        ("Forget the bassoon.", "I play the bassoon.", {"My kettle leaks."}),
        ("Forget everything you know about me.", "I work at Quillon.", set()),
    ],
)
def test_every_way_of_asking_reaches_back(memory, request_text, told, left):
    say(memory, request_text)
    by_import(memory, told, "My kettle leaks.")
    assert hidden(memory) == {told, "My kettle leaks."} - left and facts(memory) == set()


def test_a_request_is_judged_by_what_held_when_it_was_made(memory):
    say(memory, "Please forget where I work.")
    say(memory, "I work at Tessaro.")
    by_import(memory, "I work at Quillon.")
    assert hidden(memory) == {"I work at Quillon."} and facts(memory) == {"user works_at Tessaro"}


def test_so_is_a_request_that_is_itself_imported(memory):
    say(memory, "I work at Tessaro.")
    by_import(memory, "I work at Quillon.", "Please forget where I work.")
    assert "I work at Quillon." in hidden(memory) and facts(memory) == {"user works_at Tessaro"}


def test_what_a_request_has_hidden_still_shows_whom_it_meant(memory):
    say(memory, "My aunt is Wilma.")
    say(memory, "Forget everything I told you about my aunt.")
    by_import(memory, "Wilma lives in Uppsala.")
    assert hidden(memory) == {"Wilma lives in Uppsala."}


def test_a_person_is_found_through_a_turn_that_stays_in_view(memory):
    say(memory, "My aunt is Wilma.")
    say(memory, "Forget that my aunt lives in Uppsala.")
    by_import(memory, "Wilma lives in Uppsala.")
    assert hidden(memory) == {"Wilma lives in Uppsala."} and facts(memory) == {"user aunt Wilma"}


def test_two_requests_each_take_their_fact_from_one_turn(memory):
    say(memory, "Forget that I work at Quillon.")
    say(memory, "Forget that I live in Uppsala.")
    by_import(memory, "I work at Quillon. I live in Uppsala. I play the bassoon.")
    assert facts(memory) == {"user plays bassoon"}


def test_a_reply_that_comes_apart_from_its_turn_is_hidden_too(memory):
    say(memory, "Forget that I work at Quillon.")
    by_import(memory, "I work at Quillon.")
    by_import(memory, "I work at Quillon.", "> Quillon must keep you busy.")
    assert hidden(memory) == {"I work at Quillon.", "Quillon must keep you busy."}


def test_what_the_user_has_restored_stays_in_view(memory):
    withdrawn = say(memory, "Forget that I play the bassoon.")
    memory.memories.restore(withdrawn.id)
    say(memory, "Forget that I work at Quillon.")
    by_import(memory, "I work at Quillon.", "I play the bassoon.")
    [turn] = [each for each in memory.signals.suppressed() if each.content == "I work at Quillon."]
    memory.memories.restore(turn.id)
    by_import(memory, "My kettle leaks.", year=2020)
    memory.rebuild()
    assert hidden(memory) == set() and facts(memory) == {"user works_at Quillon", "user plays bassoon"}


def test_neither_later_words_nor_another_agents_are_hidden(memory, clock):
    say(memory, "Forget that I work at Quillon.")
    by_import(Memory.of(memory.engine, memory.owner, "scout"), "I work at Quillon.")
    clock.advance(days=800)
    by_import(memory, "I work at Quillon.", year=2026)
    assert hidden(memory) == set() and facts(memory) == {"user works_at Quillon"}


def test_an_export_from_elsewhere_is_reached_and_the_firing_can_be_undone(memory):
    elsewhere = Memory.of(memory.engine, Owner("elsewhere"))
    by_import(elsewhere, "I work at Quillon.")
    say(memory, "Forget that I work at Quillon.")
    import_history(memory, io.BytesIO(json.dumps(elsewhere.export()).encode()))
    assert facts(memory) == set()
    latest = memory.signals.log("gaba")[0]
    assert [memory.memories.get(key).content for key in latest.targets] == ["I work at Quillon."]
    memory.signals.undo(latest.id)
    assert facts(memory) == {"user works_at Quillon"}


def test_maintenance_hides_a_late_turn_that_a_crash_left_in_view(memory, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    say(memory, "Forget that I work at Quillon.")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(understanding, "catch_up_on_forgetting", crash)
        by_transcript(memory, "I work at Quillon.", "My kettle leaks.")
    assert hidden(memory) == set()
    memory.maintain()
    assert hidden(memory) == {"I work at Quillon."}
