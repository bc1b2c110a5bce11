"""A new value that is given only by the one it replaces: "I left A for B", and a bare "X, not Y"."""

import pytest

from memory_core.graph import KnowledgeGraph, Statement

KNOWN = "I work at Quillon and I live in Tromso."


@pytest.fixture
def in_new_chats(extractor):
    def play(*texts, speaker=None):
        graph, turns = KnowledgeGraph(), [Statement(f"t{at}", text) for at, text in enumerate(texts[:-1])]
        turns.append(Statement("last", texts[-1], speaker=speaker))
        for at, claims in enumerate(extractor.read(turns)):
            graph.add(turns[at].id, at, claims)
        return graph

    return play


@pytest.mark.parametrize(
    ("text", "employer", "home"),
    [
        ("I left Quillon for Tessaro.", "Tessaro", "Tromso"),
        ("Just left Quillon for Tessaro!", "Tessaro", "Tromso"),
        ("i quit quillon for tessaro yesterday", "tessaro", "Tromso"),
        ("I left my job at Quillon for one at Tessaro.", "Tessaro", "Tromso"),
        ("I left Quillon last year for a startup called Tessaro.", "Tessaro", "Tromso"),
        ("I've left Quillon to join Tessaro.", "Tessaro", "Tromso"),
        ("I switched from Quillon to Tessaro.", "Tessaro", "Tromso"),
        ("I moved from Quillon to Tessaro.", "Tessaro", "Tromso"),
        ("We left Tromso for Malaga in March.", "Quillon", "Malaga"),
        ("I swapped Tromso for Malaga.", "Quillon", "Malaga"),
        ("I left Tromso for a job in Malaga.", "Quillon", "Malaga"),
        ("I moved from Tromso to Malaga.", "Quillon", "Malaga"),
        ("I left Tromso for Malaga this morning.", "Quillon", "Tromso"),
        ("I left Tromso for two weeks.", "Quillon", "Tromso"),
        ("I almost left Quillon for Tessaro.", "Quillon", "Tromso"),
        ("If I left Quillon for Tessaro, I'd earn more.", "Quillon", "Tromso"),
        ("I never left Quillon for Tessaro.", "Quillon", "Tromso"),
        ("I left Varberg for Malaga.", "Quillon", "Tromso"),
        ("I left Quillon for Portugal.", None, "Tromso"),
        ("I left Quillon for personal reasons.", None, "Tromso"),
    ],
)
def test_the_new_name_follows_the_old_in_its_relation(in_new_chats, stated, text, employer, home):
    expected = {f"lives_in {home}"} | ({f"works_at {employer}"} if employer else set())
    assert stated(in_new_chats(KNOWN, text)) == expected


def test_what_was_left_stays_in_history_and_may_have_been_left_before(in_new_chats):
    graph = in_new_chats(KNOWN, "I quit Quillon.", "I left Quillon for Tessaro.")
    assert graph.ask("Where do I work?").answer == "Tessaro"
    assert [(fact.object, fact.corrected) for fact in graph.history()] == [("Quillon", False)]


def test_the_new_name_can_be_corrected(tell, stated):
    graph = tell(KNOWN, "I left Quillon for Tessaro.", "Sorry, Tessara, not Tessaro.")
    assert stated(graph) == {"works_at Tessara", "lives_in Tromso"}


@pytest.mark.parametrize(
    ("told", "text", "facts"),
    [
        ("I live in Tromso.", "Malaga, not Tromso.", {"lives_in Malaga"}),
        ("I live in Tromso.", "Sorry, it's San Sebastian, not Tromso", {"lives_in San Sebastian"}),
        ("I live in Tromso.", "Not Tromso, Malaga.", {"lives_in Malaga"}),
        ("I'm 43.", "34, not 43!", {"age 34"}),
        ("I'm allergic to walnuts.", "Pecans, not walnuts.", {"allergic_to pecans"}),
        ("My aunt Wilma lives in Tromso.", "Malaga, not Tromso.", {"aunt Wilma", "Wilma lives_in Malaga"}),
        ("My aunt Wilma lives in Tromso.", "Vilma, not Wilma.", {"aunt Vilma", "Vilma lives_in Tromso"}),
        ("My boss is Wilma. My friend is Anselm.", "Anselm, not Wilma.", {"boss Anselm", "friend Anselm"}),
    ],
)
def test_a_bare_contrast_corrects_the_one_fact_with_that_value(in_new_chats, stated, told, text, facts):
    graph = in_new_chats(told, text)
    assert stated(graph) == facts
    assert [fact.corrected for fact in graph.history()] == [True]


@pytest.mark.parametrize(
    ("told", "text"),
    [
        ("I live in Tromso. My aunt Wilma lives in Tromso.", "Malaga, not Tromso."),
        ("I live in Tromso.", "Malaga, not Varberg."),
        ("I live in Tromso.", "Malaga, not Tromso?"),
        ("I live in Tromso.", "Ugh, not Tromso."),
        ("I live in Tromso.", "Try Malaga, not Tromso."),
        ("I like coffee.", "Order tea, not coffee."),
        ("I don't eat pork.", "Beef, not pork."),
    ],
)
def test_in_doubt_a_contrast_changes_nothing(in_new_chats, stated, told, text):
    assert stated(in_new_chats(told, text)) == stated(in_new_chats(told)) != set()


def test_a_named_speaker_does_not_correct_the_user(in_new_chats, stated):
    assert stated(in_new_chats("I live in Tromso.", "Malaga, not Tromso.", speaker="Anselm")) == {"lives_in Tromso"}


@pytest.mark.parametrize(
    ("before", "home"),
    [
        (["Any tips?", "> Since you live in Tromso, try skiing."], "Malaga"),
        (["Plan a trip to Tromso.", "> Here is a plan."], "Tromso"),
        (["Where shall we go?", "> You could try Tromso."], "Tromso"),
        (["Name a town for my story.", "> Which country?"], "Tromso"),
    ],
)
def test_within_a_chat_a_contrast_may_be_about_the_task(tell, stated, before, home):
    out_of_sight = ["I live in Tromso.", *["Thanks.", "> Welcome."] * 3]
    assert stated(tell(*out_of_sight, *before, "Malaga, not Tromso.")) == {f"lives_in {home}"}
