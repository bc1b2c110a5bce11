"""The reasoner answers in other words what the graph knows, and nothing that it does not."""

import pytest

from memory_core import Engine, Memory, Owner
from memory_core.graph.reasoner import Plan

STORY = [
    "My wife is Sana.",
    "Sana's mother is Ruth.",
    "My son is Finn.",
    "My daughter is Isla.",
    "Ruth lives in Haifa.",
    "Sana works at Nokia.",
    "Finn likes chess.",
]


@pytest.fixture(scope="module")
def family():
    memory = Memory.of(Engine(), Owner("ilka"))
    memory.remember_many(STORY)
    return memory


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Whose mother is Ruth?", "Sana"),
        ("Which town does my mother-in-law call home?", "Haifa"),
        ("Who is on the payroll of Nokia?", "Sana"),
        ("Are Finn and Isla siblings?", True),
        ("Is it true that Ruth is my daughter?", False),
        ("What is the total number of my kids?", 2),
        ("How many of my children like chess?", 1),
    ],
)
def test_it_points_says_whether_and_counts(family, question, expected):
    answer = family.graph.ask(question)
    assert (answer.answer, answer.by) == (expected, "reasoner") and answer.facts


@pytest.mark.parametrize(
    "question",
    [
        "Which town does Finn call home?",
        "Where does Ruth go shopping?",
        "Where would Ruth like to live?",
        "Does Sana want to work at Nokia?",
        "Does Sana work at night?",
        "Does Ruth live in Latvia?",
        "Who does Ruth live with?",
        "Who is my oldest child?",
        "What is Finn keen on in the school holidays?",
        "How many children do I want?",
    ],
)
def test_with_no_path_the_answer_is_unknown(family, question):
    assert family.graph.ask(question).answer is None


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Do I have three children?", False),
        ("Are Finn and Isla my children?", True),
        ("Is Oslo where Ruth lives?", False),
    ],
)
def test_every_word_of_a_question_counts(family, question, expected):
    assert family.graph.ask(question).answer is expected


@pytest.mark.parametrize(
    "plan", [Plan("point", "works_at", "X"), Plan("point", "lives_in", "X", "Z"), Plan("count", "role", "X")]
)
def test_a_wrong_plan_finds_no_path(family, plan, monkeypatch):
    monkeypatch.setattr(family.engine.reasoner, "plan", lambda _: plan)
    assert family.graph.ask("Which town does Ruth call home?").answer is None


def test_an_ordinary_request_does_not_run_it(family, monkeypatch):
    monkeypatch.setattr(family.engine.reasoner, "plan", pytest.fail)
    for text in ("How do I sort a list?", "Write a poem for Sana.", "Where does Ruth live?"):
        assert "answer, as far as known" not in family.process([{"role": "user", "content": text}]).block


def test_an_answer_enters_the_block_and_is_replayed_by_ids(memory, tell, refold):
    turns = tell(memory, *STORY[:2])
    asked = [{"role": "user", "content": "Whose mother is Ruth?"}]
    context = memory.process(asked)
    assert "- answer, as far as known: Sana (inferred), as Sana's mother is Ruth" in context.block
    assert "Sana" not in repr(context.recall.briefing)
    memory.observe(asked, context=context)
    refold(memory)
    loop = [*asked, {"role": "assistant", "content": ""}, {"role": "tool", "content": "42"}]
    assert memory.process(loop).block == context.block
    memory.forget(turns[1])
    assert "answer, as far as known" not in memory.process(loop).block
