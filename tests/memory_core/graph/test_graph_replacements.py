"""A new value that is given only by the one it replaces: "I left A for B", and a bare "X, not Y"."""

import pytest

from memory_core.graph import KnowledgeGraph, Statement

KNOWN = "I work at Quillon and I live in Uppsala."
MARKED = "I work at [employer|Quillon] and I live in [home|Uppsala]."
LEFT = "I left [-employer|Quillon] for [employer|Tessaro]. ## change"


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
        ("I left Quillon for Tessaro.", "Tessaro", "Uppsala"),
        ("Just left Quillon for Tessaro!", "Tessaro", "Uppsala"),
        ("i quit quillon for tessaro yesterday", "tessaro", "Uppsala"),
        ("I left my job at Quillon for one at Tessaro.", "Tessaro", "Uppsala"),
        ("I left Quillon last year for a startup called Tessaro.", "Tessaro", "Uppsala"),
        ("I've left Quillon to join Tessaro.", "Tessaro", "Uppsala"),
        ("I switched from Quillon to Tessaro.", "Tessaro", "Uppsala"),
        ("I moved from Quillon to Tessaro.", "Tessaro", "Uppsala"),
        ("We left Uppsala for Malaga in March.", "Quillon", "Malaga"),
        ("I swapped Uppsala for Malaga.", "Quillon", "Malaga"),
        ("I left Uppsala for a job in Malaga.", "Quillon", "Malaga"),
        ("I moved from Uppsala to Malaga.", "Quillon", "Malaga"),
        ("I left Uppsala for Malaga this morning.", "Quillon", "Uppsala"),
        ("I left Uppsala for two weeks.", "Quillon", "Uppsala"),
        ("I almost left Quillon for Tessaro.", "Quillon", "Uppsala"),
        ("If I left Quillon for Tessaro, I'd earn more.", "Quillon", "Uppsala"),
        ("I never left Quillon for Tessaro.", "Quillon", "Uppsala"),
        ("I left Varberg for Malaga.", "Quillon", "Uppsala"),
        ("I left Quillon for Portugal.", None, "Uppsala"),
        ("I left Quillon for personal reasons.", None, "Uppsala"),
    ],
)
def test_the_new_name_follows_the_old_in_its_relation(in_new_chats, stated, text, employer, home):
    expected = {f"lives_in {home}"} | ({f"works_at {employer}"} if employer else set())
    assert stated(in_new_chats(KNOWN, text)) == expected


def test_what_was_left_stays_in_history_and_may_have_been_left_before(marked):
    graph = marked(MARKED, "I quit [-employer|Quillon].", LEFT)
    assert graph.ask("Where do I work?").answer == "Tessaro"
    assert [(fact.object, fact.corrected) for fact in graph.history()] == [("Quillon", False)]


def test_the_new_name_can_be_corrected(marked, stated):
    graph = marked(MARKED, LEFT, "Sorry, [employer|Tessara], not [!employer|Tessaro]. ## fix")
    assert stated(graph) == {"works_at Tessara", "lives_in Uppsala"}


@pytest.mark.parametrize(
    ("told", "text", "facts"),
    [
        ("I live in [home|Uppsala].", "[home|Malaga], not [!home|Uppsala].", {"lives_in Malaga"}),
        ("I live in [home|Uppsala].", "Not [!home|Uppsala], [home|Malaga].", {"lives_in Malaga"}),
        ("I work at [employer|Quillon].", "[home|Tessaro], not [!home|Quillon].", {"works_at Tessaro"}),
        ("I'm [age|43].", "[age|34], not [!age|43]!", {"age 34"}),
        ("I'm allergic to [allergy|walnuts].", "[allergy|Pecans], not [!allergy|walnuts].", {"allergic_to Pecans"}),
    ],
)
def test_a_bare_contrast_corrects_the_one_fact_with_that_value(marked, stated, told, text, facts):
    graph = marked(told, f"{text} ## fix")
    assert stated(graph) == facts
    assert [fact.corrected for fact in graph.history()] == [True]


@pytest.mark.parametrize(
    ("told", "text"),
    [
        ("I live in Uppsala.", "Malaga, not Uppsala?"),
        ("I live in Uppsala.", "Ugh, not Uppsala."),
        ("I live in Uppsala.", "Try Malaga, not Uppsala."),
        ("I like coffee.", "Order tea, not coffee."),
        ("I don't eat pork.", "Beef, not pork."),
    ],
)
def test_in_doubt_a_contrast_changes_nothing(in_new_chats, stated, told, text):
    assert stated(in_new_chats(told, text)) == stated(in_new_chats(told)) != set()


def test_a_named_speaker_does_not_correct_the_user(in_new_chats, stated):
    graph = in_new_chats("I live in Uppsala.", "I live in Malaga, not Uppsala.", speaker="Anselm")
    assert stated(graph) == {"lives_in Uppsala", "Anselm lives_in Malaga"}


@pytest.mark.parametrize(
    ("before", "home"),
    [
        (["Any tips?", "> Since you live in Uppsala, try skiing."], "Malaga"),
        (["Plan a trip to Uppsala.", "> Here is a plan."], "Uppsala"),
        (["Where shall we go?", "> You could try Uppsala."], "Uppsala"),
        (["Name a town for my story.", "> Which country?"], "Uppsala"),
    ],
)
def test_within_a_chat_a_contrast_may_be_about_the_task(tell, stated, before, home):
    out_of_sight = ["I live in Uppsala.", *["Thanks.", "> Welcome."] * 3]
    assert stated(tell(*out_of_sight, *before, "Malaga, not Uppsala.")) == {f"lives_in {home}"}
