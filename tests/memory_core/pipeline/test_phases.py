"""Each phase runs alone, says what it changed, and can be undone."""

import subprocess
import sys

import pytest

from memory_core import InvalidInputError, NotFoundError
from memory_core.graph import Claim, KnowledgeGraph, Mention
from memory_core.lifecycle.maintenance import maintain
from memory_core.pipeline import phases
from memory_core.pipeline.links import Suggester
from memory_core.pipeline.matcher import EntityMatcher
from memory_core.pipeline.phases import LINKER, MATCHER


def levels(memory):
    return {each.memory_id: each.level for each in memory.pipeline.activations()}


def test_every_phase_runs_on_an_empty_graph(memory):
    for phase in ("propagation", "attention", "completion"):
        assert not any(memory.pipeline.run(phase).run.changes.values())
    assert memory.pipeline.run("retrieval", "Who?").ranking == ()
    assert memory.pipeline.run("reasoner", "Who?").answer.answer is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["magic"], "must be one of"),
        (["reasoner"], "needs one"),
        (["attention", "Who?"], "takes none"),
        (["retrieval", " "], "empty"),
    ],
)
def test_a_bad_run_is_refused_by_name(memory, arguments, message):
    with pytest.raises(InvalidInputError, match=message):
        memory.pipeline.run(*arguments)


def test_activation_spreads_to_old_memories_of_somebody_recent(memory, tell, clock):
    near, far, noise = tell(memory, "My friend Oskar restores pianos.", "My cousin Edith breeds alpacas.", "Thanks!")
    clock.advance(days=90)
    memory.end_session()
    (recent,) = tell(memory, "Oskar lives in Bergen.")
    run = memory.pipeline.run("propagation").run
    assert run.changes == {"activated": 3, "quieted": 1, "merged": 0, "repaired": 0}
    found = levels(memory)
    assert found[recent] > found[near] > found[far] > found[noise] == 0


def test_propagation_merges_plain_duplicates_and_repairs_the_family(memory, tell):
    tell(memory, "I work at Altmark.", "My father-in-law lives in Graz.", "My wife is Sana.")
    tell(memory, "Sana's father is Hugo.", "Sana works at Altmark Ltd.")
    before, run = memory.graph.facts(), memory.pipeline.run("propagation").run
    assert (run.changes["merged"], run.changes["repaired"]) == (1, 1)
    assert memory.graph.ask("Where does Hugo live?").answer == "Graz"
    assert memory.graph.ask("Who works at Altmark?").answer == ["user", "Sana"]
    assert memory.pipeline.undo(run.id).undone
    assert (memory.graph.facts(), levels(memory)) == (before, {})


def test_an_undo_brings_back_the_activations_before(memory, tell):
    tell(memory, "My friend Oskar restores pianos.", "What is a good gift for him?")
    memory.pipeline.run("propagation")
    by_rule, run = levels(memory), memory.pipeline.run("attention").run
    assert levels(memory).keys() == by_rule.keys() and levels(memory) != by_rule
    memory.pipeline.undo(run.id)
    assert levels(memory) == by_rule
    assert [(run["phase"], run["undone"]) for run in memory.export()["pipeline_runs"]] == [
        ("attention", True),
        ("propagation", False),
    ]
    with pytest.raises(NotFoundError, match="no pipeline run"):
        memory.pipeline.undo("nothing")


def test_stored_activation_breaks_a_tie(memory, tell, clock):
    first, second = tell(memory, "My friend Oskar teaches pottery.", "My friend Edith teaches pottery.")
    clock.advance(days=90)
    liveliest, runner_up = [hit.id for hit in memory.pipeline.run("retrieval", "Who teaches pottery?").ranking][::-1]
    memory.end_session()
    tell(memory, f"{ {first: 'Oskar', second: 'Edith'}[liveliest] } is 40 years old.")
    memory.pipeline.run("propagation")
    found = {hit.id: hit.activation for hit in memory.pipeline.run("retrieval", "Who teaches pottery?").ranking}
    assert found[liveliest] > found[runner_up]


def test_in_the_background_a_phase_waits_for_growth_or_a_day(memory, tell, clock, monkeypatch):
    def runs_after_a_pass():
        maintain(memory.engine, memory.owner)
        return len(memory.pipeline.runs())

    monkeypatch.setattr(phases, "GROWTH", 0.5)
    tell(memory, "My colleague Robert Lindqvist works at Altmark.", "I like tea.", "I play chess.")
    assert (runs_after_a_pass(), runs_after_a_pass()) == (3, 3)
    tell(memory, "My colleague Bob works at Altmark.")
    assert runs_after_a_pass() == 3
    clock.advance(days=1)
    assert (runs_after_a_pass(), len(memory.pipeline.merges())) == (6, 1)


def test_a_phase_that_is_off_runs_only_by_hand(open_memory, tell):
    memory = open_memory(config={"pipeline": {"completion": False, "reasoner": False}})
    tell(memory, "My colleague Robert Lindqvist works at Altmark.", "My colleague Bob works at Altmark.")
    assert (memory.maintain().resolved, memory.graph.ask("Who employs Bob?").by) == (0, "query")
    assert [state.phase for state in memory.pipeline.phases() if not state.on] == ["completion", "reasoner"]
    assert memory.pipeline.run("completion").run.changes["merged"] == 1
    assert memory.pipeline.run("reasoner", "Whose payroll is Bob on?").answer.answer == "Altmark"


def test_completion_finds_the_one_double_among_ten_thousand():
    graph = KnowledgeGraph()
    people = [
        *((f"P{n}x Q{n}y", f"Firm {n // 10}") for n in range(10_000)),
        ("Robert Lind", "Firm 1"),
        ("Bob Lind", "Firm 1"),
    ]
    for number, (name, firm) in enumerate(people):
        graph.add(f"t{number}", number, [Claim(Mention(name), "works_at", firm)])
    matcher = EntityMatcher(outline := graph.outline(), lambda pairs: [graph.edits.may_be_one(*pair) for pair in pairs])
    (match,) = matcher.matches(MATCHER, 0.9, among=list(outline.members)[-5:])
    assert [outline.members[key].name for key in match[:2]] == ["Robert Lind", "Bob Lind"]
    assert Suggester(outline, matcher.transe).proposals(LINKER) == []


def test_no_phase_imports_torch():
    code = """
import sys
from memory_core import Memory
memory = Memory(config={"lifecycle": {"background": False}})
memory.remember_many(["I live in Turku.", "My wife is Sana.", "My friend Robert Lind is 40.", "Bob Lind likes tea."])
memory.maintain()
assert memory.graph.ask("Who did Sana marry?").by == "reasoner" and len(memory.pipeline.runs()) == 3
assert not sys.modules.get("torch")
"""
    subprocess.run([sys.executable, "-c", code], check=True)
