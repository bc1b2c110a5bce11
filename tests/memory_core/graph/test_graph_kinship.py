import pytest

from memory_core.graph import Claim, KnowledgeGraph, Mention


def chain(*roles):
    """A graph in which each person holds a role for the one before: P1 is P0's first role, and so on."""
    graph = KnowledgeGraph()
    for number, role in enumerate(roles):
        graph.add(f"t{number}", number, [Claim(Mention(f"P{number}"), role, Mention(f"P{number + 1}"))])
    return graph


@pytest.mark.parametrize(
    ("roles", "term", "alternatives"),
    [
        ("husband mother", "mother-in-law", ()),
        ("son wife", "daughter-in-law", ()),
        ("mother brother daughter", "cousin", ()),
        ("father father father father mother", "great-great-great-grandmother", ()),
        ("mother mother sister son son", "second cousin", ()),
        ("mother sister son son", "cousin once removed", ()),
        ("sister son daughter", "great-niece", ()),
        ("brother sister brother mother", "mother", ()),
        ("daughter father", "co-parent", ()),
        ("father wife", "mother", ("stepmother",)),
        ("grandmother son", "father", ("uncle",)),
        ("father mother son", "uncle", ()),
        ("son grandfather", "father", ("father-in-law",)),
        ("stepfather son", "stepbrother", ()),
        ("sister husband mother", "sibling's spouse's mother", ()),
    ],
)
def test_a_chain_is_named_with_its_other_readings(roles, term, alternatives):
    answer = chain(*roles.split()).ask(f"How is P{len(roles.split())} related to P0?")
    assert (answer.answer, answer.alternatives) == (term, alternatives)


def test_a_chain_reads_backwards_too():
    assert chain("mother", "brother").ask("How is P0 related to P2?").answer == "niece or nephew"


def test_an_inferred_fact_shows_its_path_and_falls_with_it(tell):
    told = ["My husband is Nils.", "Nils's mother is Ruth."]
    graph = tell(*told)
    [fact] = [fact for fact in graph.facts() if fact.inferred and fact.subject == "user"]
    assert (fact.predicate, fact.object, fact.sources) == ("mother_in_law", "Ruth", ("t0", "t1"))
    assert fact.path == ("user's husband is Nils", "Nils's mother is Ruth")
    assert graph.fact(fact.id) == fact
    assert tell(*told, "Nils and I got divorced.").fact(fact.id) is None


def test_a_chain_with_two_likely_readings_is_no_fact(tell):
    graph = tell("My grandmother is Edna.", "Edna's son is Otto.")
    assert [fact for fact in graph.facts() if fact.inferred and fact.subject == "user"] == []


def test_a_known_father_settles_the_reading(tell):
    graph = tell("My grandmother is Edna.", "Edna's son is Otto.", "My father is Ken.")
    assert graph.ask("What is my uncle's name?").answer == "Otto"
