"""Two names for one person become one entity, for good and reversibly, and look-alikes stay two."""

import sqlite3

import pytest

from memory_core import InvalidInputError, Memory, NotFoundError
from memory_core.pipeline.names import likeness

TWICE = (
    "My colleague Robert Lindqvist works at Altmark.",
    "My colleague Bob works at Altmark.",
    "Bob lives in Graz.",
)
WHERE = "Where does Robert Lindqvist live?"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Peggy", "Margaret Shaw", ("nickname", "one")),
        ("Thad", "Thaddeus", ("clipped", "neither")),
        ("I. Vasko", "Ingrid Vasko", ("initial", "same")),
        ("IV", "Ingrid Vasko", ("initial", "initial")),
        ("Dr. Vasko", "Ingrid Vasko", ("absent", "same")),
        ("Filip Meyer", "Philip Meyer", ("spelling", "same")),
        ("Margeurite Duval", "Marguerite Duval", ("typo", "same")),
        ("Daniel Roos", "Daniela Roos", None),
        ("Mira", "Mina", None),
        ("Anna Berg", "Anna Borg", None),
        ("Carl", "Carlos", None),
        ("Samuel", "Samantha", None),
        ("Otto Lang Jr.", "Otto Lang Sr.", None),
        ("Otto A. Lang", "Otto B. Lang", None),
    ],
)
def test_how_names_are_alike(first, second, expected):
    assert likeness(first, second) == likeness(second, first) == expected


def test_a_merge_outlasts_new_turns_a_restart_and_a_rebuild(memory, tell, refold):
    tell(memory, *TWICE)
    assert memory.graph.ask(WHERE).answer is None
    assert memory.maintain().resolved == 1
    (merge,) = memory.pipeline.merges()
    assert (merge.kept_name, merge.merged_name, merge.by) == ("Robert Lindqvist", "Bob", "pipeline")
    tell(memory, "Bob moved to Linz.")
    facts = memory.graph.facts()
    for disturb in (refold, Memory.rebuild, Memory.maintain):
        disturb(memory)
        assert memory.graph.ask(WHERE).answer == "Linz"
        assert (memory.graph.facts(), memory.pipeline.merges()) == (facts, [merge])


def test_a_merge_outlasts_older_history_that_changes_the_ids(memory, tell):
    tell(memory, *TWICE)
    memory.maintain()
    memory.observe([{"role": "user", "content": "Bob likes jazz.", "created_at": "2020-01-01T00:00:00Z"}])
    assert memory.graph.ask("What does Robert Lindqvist like?").answer == "jazz"


def test_a_split_pair_merges_again_only_by_hand(memory, tell, refold):
    first, second, _ = tell(memory, *TWICE)
    tell(memory, "Bob works at Altmark and is my colleague too.")
    memory.maintain()
    memory.pipeline.split(memory.pipeline.merges()[0].id)
    memory.forget(second)
    refold(memory)
    assert (memory.maintain().resolved, memory.graph.ask(WHERE).answer) == (0, None)
    assert memory.pipeline.merge("Robert Lindqvist", "Bob").by == "hand"
    refold(memory)
    assert memory.graph.ask(WHERE).answer == "Graz"
    memory.forget(first)
    assert memory.pipeline.merges() == memory.pipeline.verdicts() == []


@pytest.mark.parametrize(
    ("story", "reason"),
    [
        (["My friend Robert lives in Leeds.", "My friend Bob lives in Hull."], "Robert lives in Leeds, but Bob lives"),
        (["My friend Robert likes sushi.", "My friend Bob hates sushi."], "likes sushi, but Bob dislikes"),
        (["My father is Robert.", "My son is Bob."], "generations"),
        (["My brother is Robert.", "My cousin is Bob."], "brother and the other their cousin"),
        (["My friend is Robert.", "Robert's friend is Bob."], "ties one to the other"),
        (["My friend is Robert.", "My dog is called Bob."], "different kinds"),
    ],
)
def test_people_with_conflicting_facts_never_merge(memory, tell, story, reason):
    tell(memory, *story)
    assert memory.maintain().resolved == 0
    with pytest.raises(InvalidInputError, match=reason):
        memory.pipeline.merge("Robert", "Bob")


@pytest.mark.parametrize(
    "story",
    [
        ["My colleague Samuel works at Kiln.", "My colleague Samantha works at Kiln.", "Sam works at Kiln."],
        ["My sister Elizabeth lives in Cork.", "My colleague Liz lives in Cork."],
        ["I have two sisters.", "My sister Katherine lives in Perth.", "My sister Kate lives in Perth."],
        ["My colleague Margaret Shaw works at Sable.", "Peggy lives in Derby."],
    ],
)
def test_doubt_keeps_people_apart(memory, tell, story):
    tell(memory, *story)
    assert memory.maintain().resolved == 0


@pytest.mark.parametrize("name", ["Kit", "Sandy", "Will"])
def test_a_short_name_is_read_as_a_subject(memory, tell, name):
    tell(memory, f"{name} lives in Graz.")
    assert [fact.sentence for fact in memory.graph.facts()] == [f"{name} lives in Graz"]


def test_a_second_name_for_ones_wife_retires_nothing(memory, tell):
    tell(memory, "My wife is Katherine.", "My wife Kate likes jazz.")
    memory.maintain()
    assert (memory.graph.history(), memory.graph.ask("What does Katherine like?").answer) == ([], "jazz")
    assert "outdated" not in memory.process([{"role": "user", "content": "A gift for my wife Katherine?"}]).block


def test_a_merge_is_no_more_visible_than_its_evidence(engine, memory):
    scout = Memory.of(engine, memory.owner, "scout")
    scout.remember_many({"content": text, "visibility": "shared"} for text in ("Robert is a baker.", TWICE[2]))
    scout.remember_many(["My colleague Robert works at Altmark.", TWICE[1]])
    memory.remember("I like tea.")
    memory.maintain()
    assert [each.graph.ask("Where does Robert live?").answer for each in (scout, memory)] == ["Graz", None]
    with pytest.raises(NotFoundError):
        memory.pipeline.split(scout.pipeline.merges()[0].id)


def test_the_rows_hold_no_names_and_go_with_the_user(memory, tell, tmp_path):
    def rows():
        with sqlite3.connect(tmp_path / "memory.db") as database:
            tables = ("verdicts", "activations", "pipeline_runs")
            return [database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]

    tell(memory, *TWICE)
    memory.maintain()
    assert all(rows())
    assert not [name for name in ("robert", "bob", "altmark", "graz") if name in str(rows()).lower()]
    memory.erase()
    assert rows() == [[], [], []]
