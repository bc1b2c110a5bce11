"""What the profile says of the user's nearest."""

import pytest

from memory_core import Engine, Memory, MemoryConfig, Owner


@pytest.fixture
def block_after():
    engine = Engine(config=MemoryConfig.model_validate({"lifecycle": {"background": False}}))

    def block(*texts: str) -> str:
        memory = Memory.of(engine, Owner("someone"))
        for text in texts:
            memory.observe(text, "Okay.")
        memory.end_session()
        return memory.process("What shall we cook on Sunday?").block.partition("Said earlier")[0]

    yield block
    engine.close()


def test_a_close_relatives_dietary_needs_follow_the_users_own_health(block_after):
    block = block_after("my daughter Mia is allergic to peanuts", "my wife is coeliac", "I have COPD")
    assert block.index("COPD") < block.index('"my wife is coeliac"')
    assert '"my daughter Mia is allergic to peanuts"' in block


def test_other_people_and_other_conditions_stay_out(block_after):
    block = block_after("my boss is allergic to fish", "my dad has arthritis")
    assert "fish" not in block
    assert "arthritis" not in block


def test_a_late_husband_is_not_shown_as_living(block_after):
    block = block_after("My husband is Tom", "Tom is allergic to nuts", "Tom passed away in March")
    assert "husband was Tom, who has died" in block
    assert "nuts" not in block


def test_a_death_that_is_taken_back_leaves_the_tie_as_it_was(tell):
    graph = tell("My husband is Tom", "Tom died", "just kidding")
    assert [fact.bare_sentence for fact in graph.facts()] == ["user's husband is Tom"]
