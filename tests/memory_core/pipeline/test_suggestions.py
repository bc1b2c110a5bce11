"""A suggested link is no fact until the user says so."""

import pytest

from memory_core import InvalidInputError, NotFoundError

WHERE = "Where does Sana live?"


@pytest.fixture
def turns(memory, tell):
    return tell(memory, "I live in Turku.", "My wife is Sana.")


@pytest.fixture
def suggestion(memory, turns):
    assert memory.maintain().suggested == 1
    return memory.pipeline.suggestions()[0]


def block(memory):
    return memory.process([{"role": "user", "content": WHERE}]).block


def test_a_suggestion_stays_out_of_the_facts_and_the_block(memory, suggestion):
    assert (suggestion.subject, suggestion.predicate, suggestion.object) == ("Sana", "lives_in", "Turku")
    assert 0.5 <= suggestion.confidence < 1
    assert memory.graph.ask(WHERE).answer is None and "Sana lives in" not in block(memory)
    memory.maintain()
    assert memory.pipeline.suggestions() == [suggestion]


def test_a_confirmed_one_is_a_fact_like_any_other(memory, turns, suggestion, tell, refold):
    fact = memory.pipeline.confirm(suggestion.id)
    assert (fact.sentence, fact.confirmed, set(fact.sources)) == ("Sana lives in Turku", suggestion.id, set(turns))
    refold(memory)
    memory.rebuild()
    assert memory.pipeline.confirm(suggestion.id) == fact
    assert "- Sana lives in Turku" in block(memory) and memory.pipeline.suggestions() == []
    tell(memory, "Sana moved to Oulu.")
    refold(memory)
    assert memory.graph.ask(WHERE).answer == "Oulu" and "I live in Turku. [outdated" not in block(memory)


@pytest.mark.parametrize("take_back", ["reject", "suppress", "forget"])
def test_a_confirmed_fact_can_be_taken_back(memory, turns, suggestion, take_back):
    fact = memory.pipeline.confirm(suggestion.id)
    {
        "reject": lambda: memory.pipeline.reject(suggestion.id),
        "suppress": lambda: memory.graph.suppress(fact.id),
        "forget": lambda: memory.forget(turns[0]),
    }[take_back]()
    assert (memory.graph.ask(WHERE).answer, memory.maintain().suggested) == (None, 0)


def test_a_rejected_one_never_returns(memory, suggestion, refold):
    memory.pipeline.reject(suggestion.id)
    refold(memory)
    assert memory.maintain().suggested == 0
    with pytest.raises(InvalidInputError, match="rejected"):
        memory.pipeline.confirm(suggestion.id)
    with pytest.raises(NotFoundError, match="no suggestion 'nothing'"):
        memory.pipeline.reject("nothing")


def test_a_turn_that_settles_the_matter_closes_it(memory, suggestion, tell):
    tell(memory, "Sana lives in Oulu.")
    assert memory.pipeline.suggestions() == []
    with pytest.raises(InvalidInputError, match="no longer fits"):
        memory.pipeline.confirm(suggestion.id)
