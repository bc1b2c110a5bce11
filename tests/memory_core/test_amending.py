"""Putting a fact or a rule right by hand."""

import io
import json

import pytest

from memory_core import InvalidInputError, NotFoundError
from memory_core.importing import import_history


def told(memory, *texts):
    for text in texts:
        memory.observe(text, "Noted.")
        memory.end_session()
    return memory


def known(memory):
    return {*(fact.sentence for fact in memory.graph.facts()), *(rule.text for rule in memory.signals.rules())}


def id_of(memory, words):
    [key] = [
        *(fact.id for fact in memory.graph.facts() if words in fact.sentence),
        *(rule.id for rule in memory.signals.rules() if words in rule.text),
    ]
    return key


@pytest.mark.parametrize(
    ("said", "wrong", "value", "right"),
    [
        ("I live in Porto and I'm allergic to walnuts.", "Porto", "Xq", "user lives in Xq"),
        ("I live in Porto.", "Porto", "I don't live in Faro. I live in Leeds.", "user lives in Leeds"),
        ("I live in Porto. From now on, always answer in French.", "Porto", "Leeds", "user lives in Leeds"),
        ("My sister Noor lives in Ghent.", "Ghent", "Namur", "Noor lives in Namur"),
        ("My sister is Noor.", "Noor", "Nora", "user's sister is Nora"),
        ("I don't eat pork.", "pork", "beef", "user does not eat beef"),
        ("I work at Acme. From now on, always answer in French.", "French", "Use Welsh", "Use Welsh"),
    ],
)
def test_only_the_wrong_value_changes_and_that_outlasts_a_rebuild_and_an_export(open_memory, said, wrong, value, right):
    memory, copy = told(open_memory(), said), open_memory()
    expected = {each for each in known(memory) if wrong not in each} | {right}
    memory.graph.amend(id_of(memory, wrong), value)
    assert known(memory) == expected

    memory.rebuild()
    import_history(copy, io.BytesIO(json.dumps(memory.export()).encode()))
    for each in (memory, copy):
        assert known(each) == expected
        assert wrong not in each.process(said.replace(wrong, "what")).block


def test_a_removal_brings_back_nothing_older_and_a_dry_run_changes_nothing(memory):
    told(memory, "I live in Porto.", "I moved to Ghent.")
    told(memory, "From now on, always answer in Spanish.", "From now on, always answer in French.")
    before, fact = memory.memories.all(), id_of(memory, "Ghent")
    assert [each.sentences for each in memory.graph.amend(fact, dry_run=True)] == [("I moved to Ghent.",)]
    assert memory.memories.all() == before

    memory.graph.amend(fact)
    memory.graph.amend(id_of(memory, "French"))
    assert known(memory) == set()
    with pytest.raises(NotFoundError, match="may have changed"):
        memory.graph.amend(fact, "Leeds")
    memory.memories.restore(next(each.id for each in before if "Ghent" in each.content))
    assert known(memory) == {"user lives in Ghent"}


@pytest.mark.parametrize("by_hand", [True, False])
def test_deleting_the_request_leaves_the_facts_as_it_had_left_them(open_memory, by_hand):
    memory, copy = told(open_memory(), "I live in Porto.", "I moved to Ghent. I'm allergic to walnuts."), open_memory()
    if by_hand:
        memory.graph.amend(id_of(memory, "Ghent"))
    else:
        told(memory, "Forget that I live in Ghent.")
    [request] = [each for each in memory.memories.all() if each.replaced_by == each.id]
    memory.forget(request.id)
    assert known(memory) == {"user is allergic to walnuts"}

    memory.rebuild()
    import_history(copy, io.BytesIO(json.dumps(memory.export()).encode()))
    for each in (memory, copy):
        assert known(each) == {"user is allergic to walnuts"}
        assert "Ghent" not in each.process("Where do I live?").block
    memory.memories.restore(next(each.id for each in memory.memories.all() if "Ghent" in each.content))
    assert "user lives in Ghent" in known(memory)


def test_a_correction_holds_wherever_the_wrong_value_did(open_memory, tmp_path):
    shop, clinic = (open_memory(tmp_path / "memory.db", project_id=name) for name in ("shop", "clinic"))
    told(shop, "I live in Porto.", "In this repo, never use an ORM.")
    shop.graph.amend(id_of(shop, "Porto"), "Leeds")
    shop.graph.amend(id_of(shop, "ORM"), "Never use raw SQL")
    assert known(shop) == {"user lives in Leeds", "Never use raw SQL"}
    assert known(clinic) == {"user lives in Leeds"}


def test_a_given_reading_goes_with_its_words_and_no_caller_can_give_one(memory):
    told(memory, "I live in Porto.")
    with pytest.raises(InvalidInputError, match="free of secrets"):
        memory.graph.amend(id_of(memory, "Porto"), "password: hunter2hunter2")
    memory.graph.amend(id_of(memory, "Porto"), "Leeds")
    note = memory.memories.all()[-1]
    memory.memories.update(note.id, content="The gate opens at six.")
    memory.remember("The gate shuts at ten.", source="correction", metadata=note.metadata)
    assert known(memory) == set()
    assert "Leeds" not in json.dumps(memory.export())


def test_a_second_change_to_one_turn_says_what_more_it_hides(memory):
    memory.observe("I live in Bristol. I work at Fernhill Press.")
    home, job = memory.graph.facts(inferred=False)
    memory.graph.amend(home.id, "Leeds")
    [also] = memory.graph.amend(job.id, dry_run=True)
    assert (also.change, also.sentences) == ("hidden", ("I work at Fernhill Press.",))


def test_the_log_does_not_reword_a_line_whose_turn_has_since_been_partly_hidden(memory):
    memory.observe("I'm vegetarian and I'm allergic to walnuts.")
    context = memory.process("Suggest a snack.")
    memory.observe("Suggest a snack.", "An apple.", context=context)
    memory.graph.amend(next(fact.id for fact in memory.graph.facts() if fact.object == "walnuts"))
    logged = memory.recalls.explained(memory.recalls.get(context.recall.id))
    assert logged.omitted and all(line.text in context.block for line in logged.lines)
    assert any("vegetarian" in line.text for line in memory.recalls.explain(memory.process("Hello.").recall))
