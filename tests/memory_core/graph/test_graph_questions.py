import pytest

from memory_core.graph import KnowledgeGraph, Statistics


@pytest.fixture(scope="module")
def graph(marked):
    return marked(
        "I live in [home|Ghent].",
        "I moved to [home|Turku]. ## change",
        "My wife [wife|Sana] is a [@job|pilot].",
        "[person|Sana]'s mother is [@mother|Ruth].",
        "[person|Ruth] lives in [@home|Haifa].",
        "My son [son|Finn] is allergic to [@allergy|kiwi].",
        "My daughter is [daughter|Isla].",
        "I love [likes|jazz] and [likes|tea], but I hate [dislikes|olives].",
        "My name is [name|Ilka] and I don't eat [noeat|pork].",
        "I have three [cat?|cats]. My favourite film is [likes|Solaris].",
        "[person|Hugo] works at [@employer|Nokia].",
    )


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What's my name?", "Ilka"),
        ("Which town do I live in?", "Turku"),
        ("Where did I use to live?", "Ghent"),
        ("What does my wife do?", "pilot"),
        ("Where does my mother-in-law live?", "Haifa"),
        ("Where does the mother of my wife live?", "Haifa"),
        ("Who is Finn's grandmother?", "Ruth"),
        ("Who is Ruth?", "mother-in-law"),
        ("Who am I married to?", "Sana"),
        ("Who are my kids?", ["Isla", "Finn"]),
        ("Who lives in Haifa?", "Ruth"),
        ("What do I like?", ["jazz", "tea"]),
        ("What is my favorite movie?", "Solaris"),
        ("How many kids does Sana have?", 2),
        ("How many pets do I have?", 3),
        ("Is Finn Isla's brother?", True),
        ("Is Ruth my wife?", False),
        ("Is my son allergic to kiwi?", True),
        ("Do I like olives?", False),
        ("Do I live in Ghent?", False),
        ("Did I live in Ghent?", True),
        ("Do I live in Finland?", None),
        ("Am I allergic to kiwi?", None),
        ("How many aunts do I have?", None),
        ("Where does Hugo live?", None),
        ("Is Hugo my cousin?", None),
        ("What should I cook for my wife?", None),
        ("", None),
    ],
)
def test_answers(graph, question, answer):
    found = graph.ask(question)
    assert (found.answer, type(found.answer)) == (answer, type(answer))
    assert bool(found.facts) == (answer is not None)


def test_a_request_finds_its_entities_and_their_facts(graph):
    request = "Gift ideas for my mother-in-law?"
    assert [entity.name for entity in graph.entities_in(request)] == ["Ruth"]
    assert [fact.sentence for fact in graph.facts_near(request, 3)] == [
        "user's mother-in-law is Ruth",
        "Sana's mother is Ruth",
        "Ruth lives in Haifa",
    ]


def test_only_a_request_about_the_past_gets_old_facts(graph):
    assert [fact.object for fact in graph.facts_near("Where do I live?")] == ["Turku"]
    assert [fact.object for fact in graph.facts_near("Where did I live before?")] == ["Ghent", "Turku"]
    assert graph.facts_near("Explain monads.") == []


def test_related_turns_weigh_less_at_the_second_hop(graph):
    assert graph.related_turns("Weather in Haifa") == {"t4": 1.0, "t3": 0.5}


def test_the_profile_puts_priority_first(graph):
    profile = graph.profile()
    assert [fact.phrase for fact in profile[:2]] == ["is called Ilka", "does not eat pork"]
    assert [fact.priority for fact in profile] == [True] * 5 + [False] * (len(profile) - 5)


def test_unrelated_parts_stay_apart(graph):
    connectivity = graph.connectivity()
    assert not connectivity.connected
    assert [graph.entity(entity_id).name for entity_id in connectivity.components[-1]] == ["Hugo", "Nokia"]
    assert graph.entity("Nokia").kind == "organisation"


def test_relations_are_counted(graph):
    uses = {use.name: (use.facts, use.one_valued) for use in graph.relations()}
    assert (uses["lives_in"], uses["likes"]) == ((2, True), (2, False))


def test_an_empty_graph_answers_everything():
    empty = KnowledgeGraph()
    assert empty.statistics() == Statistics(0, 0, 0, 0, 0, 0)
    assert (empty.facts(), empty.entities(), empty.describe("Ruth"), empty.fact("f")) == ([], [], None, None)
    assert empty.connectivity().connected


def test_a_question_too_long_to_read_is_not_answered_by_its_beginning(tell):
    graph = tell("I live in Leeds.")
    assert graph.ask("Where do I live?").answer == "Leeds"
    assert graph.ask("Where do I live" + " " * 500 + "in the game?").answer is None
