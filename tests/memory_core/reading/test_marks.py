"""What the code makes of the model's marks. The marks are given, so that these tests hold for any weights."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_core.graph import KnowledgeGraph
from memory_core.language.dates import last_day
from memory_core.language.text import cost
from memory_core.neural import messages
from memory_core.reading.labels import Excerpt, Mark, Tagged, parse
from memory_core.reading.marks import QUOTE_COST, claims_in, kept_in, quote, targets_in, wishes_in
from memory_core.reading.parser import MODEL, load_parser
from memory_core.reading.people import People
from memory_core.reading.record import USER

TODAY = date(2025, 6, 18)  # a Wednesday


def claims(line, confidence=1.0, parser=True):
    tagged = parse(line)
    tagged = replace(tagged, marks=tuple(replace(mark, confidence=confidence) for mark in tagged.marks))
    return claims_in(tagged, People(tagged, USER, load_parser(MODEL) if parser else None, list), USER, TODAY)


def facts(*turns):
    graph = KnowledgeGraph()
    for number, turn in enumerate(turns):
        graph.add(f"t{number}", 1_750_000_000 + number, claims(turn) if isinstance(turn, str) else turn)
    return {
        f"{f.subject} {'NOT ' * f.negated}{f.predicate} {f.object}".removeprefix("user ") for f in graph.facts(False)
    }


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("my sister [sister|Oda] lives in [@home|Lund]", {"sister Oda", "Oda lives_in Lund"}),
        ("[@relative|Kit] is [person|Jo]'s grandson.", {"Jo grandson Kit"}),
        ("[person|olu]'s dad is [@father|bayo]", {"olu father bayo"}),
        ("[person|Lea] has a son named [@son|Kit].", {"Lea son Kit"}),
        ("[@sister|Pia] is the sister of [person|Bo].", {"Bo sister Pia"}),
        ("My mother-in-law is called [relative|Ruth].", {"mother_in_law Ruth"}),
        ("my wife's brother [@brother|Teo]", {"wife user's wife", "user's wife brother Teo"}),
        ("my [@age|5]-year-old daughter [daughter|Isla]", {"daughter Isla", "Isla age 5"}),
        ("My son [son|Bo] has two cats, [@cat|Ink] and [@cat|Moss].", {"son Bo", "Bo cat Ink", "Bo cat Moss"}),
        ("Meine Tochter [daughter|Wiebke] spielt [@plays|Harfe].", {"daughter Wiebke", "Wiebke plays Harfe"}),
        ("Kit is Jo's grandson.", {"Jo grandson Kit"}),
        ("Kit is not Jo's grandson. Maybe if Al is Bo's son. Is Ida Ulf's wife?", set()),
        ("Kit is Jo's grandson. ## pasted", set()),
        ("I have two [son?|sons]", {"has two sons"}),
        ("a [person?|passenger] with [@condition|gout]", set()),
        ("[son|Bo] and [son|Al] came. He has [@condition|gout].", {"son Bo", "son Al"}),
        ("[job|nurse] and [job|poet]", {"occupation nurse", "occupation poet"}),
        ("I never touch [noeat|pork]", {"NOT eats pork"}),
        ("My favourite colour is [likes|teal].", {"favorite_color teal"}),
    ],
)
def test_marks_become_facts(line, expected):
    assert facts(line) == expected


def test_without_the_parser_a_name_takes_the_role_before_it():
    assert facts(claims("my niece [relative|Oda] plays [@plays|oboe]", parser=False)) == {"niece Oda", "Oda plays oboe"}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("[drives|Skoda]", "sold the [-owns|old Skoda]", set()),
        ("[employer|Vantor] [job|clerk]", "I quit my [-job|job]", set()),
        ("[home|Lund]", "[home|Gent], not [!home|Lund]", {"lives_in Gent"}),
        ("[home|Lund]", "moved to [home|York] [when|in 1998]", {"lives_in Lund"}),
        ("[home|Lund]", "moved to [home|York] [when|last year]", {"lives_in York"}),
        ("[home|Lund]", "also [+home|York]", {"lives_in Lund", "lives_in York"}),
        ("[employer|Vantor], [home|Lund]", "left [-home|Vantor] for [home|Korda]", {"works_at Korda", "lives_in Lund"}),
        ("my aunt [relative|Oda]", "[sister|Oda] plays [@plays|oboe]", {"aunt Oda", "Oda plays oboe"}),
        ("my girlfriend [girlfriend|Mia]", "[wife|Mia] and I got married ## change", {"wife Mia"}),
        ("my rabbit [pet|Moss]", "we gave [-dog|Moss] away", set()),
        ("[eats|meat]", "no [noeat|red meat]", {"eats meat", "NOT eats red meat"}),
        ("my girlfriend [girlfriend|Mia]", "my [-girlfriend?|girlfriend] left", {"ex Mia"}),
    ],
)
def test_later_marks_change_facts(before, after, expected):
    assert facts(before, after) == expected


def test_a_doubtful_mark_replaces_and_ends_nothing():
    assert facts("[home|Lund]", claims("[home|York]", 0.7)) == {"lives_in Lund", "lives_in York"}
    assert facts("[home|Lund]", claims("[-home|Lund]", 0.7)) == {"lives_in Lund"}


def test_a_faint_mark_counts_only_for_health():
    assert facts(claims("[home|York] [allergy|celery]", 0.45)) == {"allergic_to celery"}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Hello. I'm [diet|vegan], so what can I cook?", "I'm vegan"),
        (
            "took the pen again, the dip had [allergy|tahini] in it. help",
            "took the pen again, the dip had tahini in it.",
        ),
        ("Can I fly with my [condition|stent]?", "Can I fly with my stent?"),
    ],
)
def test_the_quote_is_the_sentence_less_a_question_after_it(line, expected):
    assert claims(line)[0].quote == expected


@given(st.text("ab ,.?\n好", max_size=500), st.text("ab ,.?\n好", max_size=500))
def test_a_quote_has_its_value_and_is_short(before, after):
    mark = Mark("home", len(before), len(before) + 4)
    said = quote(Tagged(Excerpt(f"{before}Lund{after}"), (mark,)), mark)
    assert "Lund" in said and cost(said.strip("…")) <= QUOTE_COST


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        ("until Friday", date(2025, 6, 20)),
        ("till Monday", date(2025, 6, 23)),
        ("for the next two weeks", date(2025, 7, 2)),
        ("for twelve days", date(2025, 6, 30)),
        ("this month", date(2025, 6, 30)),
        ("until the end of March", date(2026, 3, 31)),
        ("until 3 May", date(2026, 5, 3)),
        ("until my exam", None),
    ],
)
def test_a_limit_lies_ahead(limit, expected):
    assert last_day(limit, TODAY) == expected


def test_a_limit_belongs_to_the_nearest_mark():
    home, medicine = claims("in [home|Lund] these days and on [medication|prednisone] [until|until Friday]")
    assert (home.until, medicine.until) == (None, date(2025, 6, 20))


def test_orders():
    tagged = parse(
        "[rule:long|go deep] [until|this month], drop [unrule:short|the word cap]. [keep|gate 4]. [never:money|pay]"
    )
    withdrawal, rule = wishes_in(tagged, TODAY)
    assert (withdrawal.withdraws, withdrawal.topic) == ("named", "short")
    assert (rule.text, rule.until) == ("Go deep (this month)", date(2025, 6, 30))
    assert kept_in(tagged) == "gate 4"
    assert [(target.kind, target.is_standing) for target in targets_in(tagged)] == [("money", True)]


def test_a_rule_that_is_marked_in_part_keeps_the_rest_of_its_clause():
    [rule] = wishes_in(parse("One more thing, don't [rule|quote prices] before tax. What is a quasar?"), TODAY)
    assert rule.text == "Don't quote prices before tax"


def test_to_forget_everything_takes_the_most_confidence():
    def targets(topic):
        return list(targets_in(Tagged(Excerpt("wipe it"), (Mark("forget", 0, 7, topic=topic, confidence=0.8),))))

    assert targets("last") and not targets("all")


def test_every_labelled_message_can_be_made_into_claims_that_quote_it():
    for tagged in messages.written()[::7]:
        for claim in claims_in(tagged, People(tagged, USER, None, list), USER, TODAY):
            assert claim.quote.strip("…") in " ".join(tagged.passage.text.split())
