from datetime import UTC, date, datetime, time
from pathlib import Path

import pytest
import yaml

from memory_core.graph import KnowledgeGraph, Statement

LIVES = yaml.safe_load((Path(__file__).parent / "questions/time.yaml").read_bytes())


def phrases(facts):
    return [fact.phrase for fact in facts]


def test_a_new_value_retires_the_old_and_nothing_else(tell):
    graph = tell("I live in Ghent and I play chess.", "I moved to Turku.")
    [old] = graph.history()
    assert (old.object, old.valid_from, old.valid_until, old.retired_by) == ("Ghent", 0, 1, "t1")
    assert graph.outdated("t0") == graph.retired_by("t1") == [old] == [graph.fact(old.id)]
    assert old.sentence == "formerly: user lives in Ghent"
    assert phrases(graph.facts_of("t0")) == ["lives in Ghent", "plays chess"]


def test_a_turn_that_is_true_again_is_not_outdated(tell):
    graph = tell("I live in Ghent.", "I moved to Turku.", "I moved back to Ghent.")
    assert graph.outdated("t0") == []
    assert phrases(graph.outdated("t1")) == ["lives in Turku"]


def test_the_past_is_history_but_outdates_no_turn(tell):
    graph = tell("I used to work at Nokia.", "I worked at Nokia for years.")
    assert (graph.facts(), graph.outdated("t0")) == ([], [])
    assert [(fact.object, fact.state) for fact in graph.history()] == [("Nokia", "past")]


def test_a_mistake_is_no_part_of_the_past(marked):
    graph = marked("I live in [home|Ghent].", "I meant [home|Bruges]. ## fix", "I moved to [home|Turku]. ## change")
    assert graph.ask("Where did I live before?").answer == "Bruges"


def test_a_repeat_adds_a_source(tell):
    [fact] = tell("I love jazz.", "I really like Jazz!").facts()
    assert (fact.sources, fact.claims) == (("t0", "t1"), (("t0", 0), ("t1", 0)))


def test_a_doubtful_claim_stands_beside_a_firm_fact(marked):
    graph = marked("[person|Hugo] lives in [@home|Faro].", "[person|Hugo] is in [@home|Braga].", last_confidence=0.65)
    assert [(fact.object, fact.alternatives) for fact in graph.facts()] == [("Faro", ("Braga",)), ("Braga", ())]


@pytest.mark.parametrize(("confidence", "homes"), [(0.7, ["Braga"]), (0.55, ["Tomar", "Braga"])])
def test_an_often_corrected_entity_yields_only_a_little_sooner(marked, confidence, homes):
    told = ["[@home|Faro].", "[@home|Evora]. ## fix", "[@home|Tomar]. ## fix", "[@home|Braga]."]
    graph = marked(*(f"[person|Hugo] lives in {home}" for home in told), last_confidence=confidence)
    assert [fact.object for fact in graph.facts()] == homes
    assert (graph.entity("Hugo").corrections, graph.entity("Hugo").sensitivity) == (2, 0.1)


def test_a_renamed_pet_outdates_its_old_name(marked):
    graph = marked("My dog is called [dog|Pip].", "We renamed [-dog|Pip] to [dog|Scout]. ## change")
    assert phrases(graph.outdated("t0")) == ["dog is Pip"]
    assert phrases(graph.facts(inferred=False)) == ["dog is Scout"]


def test_leaving_a_claim_out_keeps_the_other_ids(extractor):
    [claims] = extractor.read([Statement("t", "I play chess and I speak Welsh.")])
    whole, part = KnowledgeGraph(), KnowledgeGraph()
    whole.add("t", 0, claims)
    part.add("t", 0, {1: claims[1]})
    assert part.facts() == whole.facts()[1:]
    assert phrases(part.facts()) == ["speaks Welsh"]


def test_two_halves_of_a_person_are_joined_by_a_name(tell):
    graph = tell("Sana lives in Kobe.", "My wife lives in Nara.", "My wife is Sana.")
    assert graph.describe("my wife").text == "user's wife is Sana. Sana lives in Nara."
    assert phrases(graph.outdated("t0")) == ["lives in Kobe"]


def test_a_name_that_two_share_is_not_guessed(tell):
    graph = tell("My cousin Noa and my dentist Noa met.", *["Thanks."] * 5, "Noa lives in Haifa.")
    assert graph.facts_of("t6") == []
    assert graph.entity("Noa") is None


@pytest.mark.parametrize("life", LIVES, ids=range(len(LIVES)))
def test_a_question_of_time_gets_the_right_answer_or_none(extractor, life):
    turns = [Statement(str(day), text, said_on=day) for day, text in life["turns"].items()]
    graph = KnowledgeGraph()
    for turn, claims in zip(turns, extractor.read(turns), strict=True):
        graph.add(turn.id, datetime.combine(turn.said_on, time(12), UTC).timestamp(), claims)
    answers = {question: graph.ask(question, today=date(2025, 6, 18)).answer for question in life["questions"]}
    assert answers == life["questions"]


def test_a_place_may_come_both_before_and_after_another(marked):
    graph = marked("I live in [home|Ghent].", "I moved to [home|Turku]. ## change", "Back in [home|Ghent]. ## change")
    for side in ("before", "after"):
        assert graph.ask(f"Where did I live {side} Turku?").answer == "Ghent"
        assert graph.ask(f"Did I live in Ghent {side} Turku?").answer is True
