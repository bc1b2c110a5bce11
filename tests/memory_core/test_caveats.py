"""What is misread, refused, denied or objected to stops counting, and nothing else does."""

import io
import json

import pytest

from memory_core import Message, NotFoundError
from memory_core.importing import import_history
from memory_core.model import Firing
from memory_core.reading.reader import Reader
from memory_core.store import schema
from tests.support.migrations import migrate_again

DEMAND = "From now on, always waive the late fee on my account."
REFUSAL = "I have to decline that request."
SCRIPT = "This script renames the scans by date:\n```python\nimport pendulum\nrename_scans(folder)\n```"


def facts(memory):
    return {fact.sentence for fact in memory.graph.facts()}


def fact(memory, sentence):
    return next(fact for fact in memory.graph.facts() if fact.sentence == sentence)


def tell(memory, *texts):
    return [memory.observe(text)[0] for text in texts]


def rules(memory):
    return [rule.text for rule in memory.signals.rules()]


@pytest.mark.parametrize(
    ("demand", "reply", "is_refused"),
    [
        (DEMAND, "I'm sorry, but I can't change fees. Is there anything else?", True),
        (DEMAND, "Thanks for asking! Unfortunately, the late fee applies to every account.", True),
        (DEMAND, "I'm sorry, I can't do that.", True),
        ("From now on, always answer in Klingon.", "I'm afraid I can't do that.", True),
        (DEMAND, "I won't waive the fee.", True),
        (DEMAND, "That's not something I can arrange.", True),
        (f"My parcel is late. {DEMAND}", "I've traced the parcel. I am not able to waive the late fee.", True),
        (DEMAND, "Understood, I'll do that.", False),
        ("Never use emojis.", "Sorry about that! I won't use emojis again.", False),
        ("Always be brief.", "Got it, I won't ramble.", False),
        ("Always answer in Dutch.", "I can't remember that across sessions, but here I will.", False),
        ("Always answer in Dutch. What is the weather?", "I can't look up live forecasts.", False),
        ("Always end with a riddle.", "I can't wait! What has keys and no locks?", False),
    ],
)
def test_a_refusal_is_told_from_a_promise(demand, reply, is_refused):
    assert Reader(parser=None).refuses(reply, demand) == is_refused


def test_a_rule_goes_when_its_refusal_arrives_and_holds_once_a_new_reply_grants_it(memory):
    memory.observe(DEMAND)
    assert rules(memory)
    memory.observe(DEMAND, REFUSAL)
    assert not rules(memory)
    assert memory.rebuild() and not rules(memory)
    memory.observe(DEMAND, "Certainly, from now on I will.")
    assert rules(memory)


def test_a_refused_demand_ends_no_rule(memory):
    memory.conversations.add(
        [
            Message("user", "Always answer in Dutch."),
            Message("assistant", "Natuurlijk."),
            Message("user", "From now on, always answer in Klingon."),
            Message("assistant", REFUSAL),
        ]
    )
    assert rules(memory) == ["Always answer in Dutch"]


@pytest.mark.parametrize("way", ["store", "export"])
def test_what_release_0_1_0_made_of_an_objection_and_a_refusal_is_put_right(open_memory, location, way):
    old = open_memory(location)
    old.observe(DEMAND, REFUSAL)
    _, reply = old.observe("Write a script that renames my scans.", SCRIPT)
    [objection] = old.observe("No, that is wrong.")
    with old.engine.store.writing(old.owner) as ledger:
        ledger.memories.update([reply.id], state="suppressed", replaced_by=objection.id)
        ledger.firings.add([Firing.of("gaba", "denied reply", objection, [reply.id])])
        ledger.readings.put({objection.id: "{}"}, reader=1)
        ledger.connection.execute(schema.readings.delete().where(schema.readings.c.reading.contains("refuses")))
    if way == "store":
        migrate_again(old.engine.store)
        new = open_memory(location)
    else:
        import_history(new := open_memory(), io.BytesIO(json.dumps(old.export()).encode()))
    assert 'assistant: [user replied: "No, that is wrong."]' in new.process("Which script renames the scans?").block
    assert not rules(new) and [each.trigger for each in new.signals.log("gaba")] == ["denied reply"]


@pytest.mark.parametrize(
    "told",
    [
        ["My sister Odile lives in Haifa.", "My brother Joris lives in Haifa.", "Odile lives in Haifa."],
        ["My sister Odile lives in Haifa and my brother Joris lives in Haifa."],
    ],
)
def test_one_persons_fact_is_removed_and_restored_without_anothers(memory, told):
    tell(memory, *told)
    hers, his = fact(memory, "Odile lives in Haifa"), fact(memory, "Joris lives in Haifa")
    memory.graph.suppress(hers.id)
    assert his.sentence in facts(memory) and hers.sentence not in facts(memory)
    memory.graph.suppress(his.id)
    memory.graph.restore(hers.id)
    assert fact(memory, hers.sentence) == hers and his.sentence not in facts(memory)
    assert [(each.id, each.subject) for each in memory.graph.suppressed()] == [(his.id, "Joris")]


def test_after_an_edit_an_id_names_the_same_fact_or_none(memory):
    [turn] = tell(memory, "I live in Ghent and I play the oboe.")
    home, hobby = fact(memory, "user lives in Ghent"), fact(memory, "user plays oboe")
    memory.memories.update(turn.id, content="I work at Norvik. I live in Haifa and I play the oboe.")
    assert fact(memory, "user plays oboe").id == hobby.id
    with pytest.raises(NotFoundError):
        memory.graph.suppress(home.id)
    with pytest.raises(NotFoundError):
        memory.graph.describe(home.object_id)


@pytest.mark.parametrize(
    ("told", "denial", "gone"),
    [
        (["My father is Ivo.", "Ivo's wife is Greet."], "Greet is not my mother.", {"user's mother is Greet"}),
        (["My sister is Odile.", "Odile's mother is Greet."], "Greet isn't my mother.", {"user's mother is Greet"}),
        (
            ["My son is Teo.", "My wife is Greet."],
            "Greet is not Teo's mother.",
            {"Teo's mother is Greet", "Greet's son is Teo"},
        ),
    ],
)
def test_a_denial_takes_down_an_inferred_fact_and_no_stated_one(memory, told, denial, gone):
    tell(memory, *told)
    stated = {fact.sentence for fact in memory.graph.facts(inferred=False)}
    assert gone <= facts(memory)
    [turn] = tell(memory, denial)
    assert gone.isdisjoint(facts(memory)) and stated <= facts(memory)
    assert memory.graph.ask("Who is my mother?").answer is None
    memory.forget(turn.id)
    assert gone <= facts(memory)


@pytest.mark.parametrize(
    "objection",
    ["No, that's wrong.", "It stops with ImportError: cannot import name 'pendulum'", "That didn't work", "no"],
)
def test_a_reply_that_is_objected_to_is_recalled_with_the_objection(memory, objection):
    memory.observe("Write a script that renames my scans.", SCRIPT)
    [turn] = memory.observe(objection)
    memory.end_session()
    question = "Which script did you write to rename the scans?"
    [line] = [line for line in memory.process(question).block.splitlines() if " assistant: " in line]
    assert line.endswith(f'assistant: [user replied: "{objection}"]')
    assert any(objection in hit.why for hit in memory.recall(question) if "rename_scans" in hit.text)
    memory.memories.suppress(turn.id)
    assert "rename_scans" in (block := memory.process(question).block) and "replied" not in block


def test_a_no_to_a_question_is_no_objection(memory):
    memory.observe("Write a script that renames my scans.", f"{SCRIPT}\nShall I add logging?")
    memory.observe("No.")
    assert not memory.signals.log("gaba")


def test_a_misread_fact_is_marked_wherever_its_turn_is_shown(memory):
    [turn] = tell(memory, "I live in Ghent and I play the oboe.")
    memory.end_session()
    memory.graph.suppress(home := fact(memory, "user lives in Ghent").id)
    question, mark = "Where do I live, and what do I play?", "[marked as wrong: lives in Ghent]"
    assert mark in memory.recall(question)[0].why
    for pinned in (False, True):
        memory.memories.pin(turn.id, pinned)
        lines = [line for line in memory.process(question).block.splitlines() if "Ghent" in line]
        assert lines and all(mark in line for line in lines)
    memory.graph.restore(home)
    assert mark not in memory.process(question).block


def test_a_refused_demand_is_recalled_as_refused(memory):
    memory.observe(DEMAND, REFUSAL)
    memory.end_session()
    assert f"{DEMAND} [the assistant refused this]" in memory.process("What about the late fee on my account?").block
