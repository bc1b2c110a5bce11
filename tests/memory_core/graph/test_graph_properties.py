from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from memory_core.graph import USER, Claim, KnowledgeGraph, Mention, Statement

quick = settings(derandomize=True, max_examples=100, deadline=None)

names = st.sampled_from(["", "Noa", "Noa Berg", "Hugo"])
roles = st.sampled_from(["wife", "partner", "mother", "son", "child", "sister", "friend", "dog"])
relatives = st.builds(Mention, names, roles, st.just(USER))
people = st.one_of(st.just(USER), relatives, st.builds(Mention, names.filter(bool)))
manner = {
    "negated": st.sampled_from([False, False, True]),
    "time": st.sampled_from(["present", "present", "present", "past", "ended", "mistaken"]),
    "correction": st.booleans(),
}
claims = st.one_of(
    st.builds(
        Claim, people, st.sampled_from(["lives_in", "likes", "name"]), st.sampled_from(["Faro", "Kobe"]), **manner
    ),
    relatives.flatmap(lambda held: st.builds(Claim, st.just(USER), st.just(held.role), st.just(held), **manner)),
    st.builds(Claim, people, roles, people, **manner),
)
conversations = st.lists(st.lists(claims, max_size=3), max_size=12)
chatter = st.lists(
    st.sampled_from(
        [
            "I",
            "my",
            "not",
            "is",
            "have",
            "a",
            "sister",
            "'s",
            "Noa",
            "live",
            "in",
            ",",
            "and",
            "she",
            "called",
            "two",
            "?",
            '"',
            "like",
            "to",
            "favourite",
            "\n",
        ]
    ),
    max_size=14,
).map(" ".join)


def fold(turns, read_between=False):
    graph = KnowledgeGraph()
    for number, turn in enumerate(turns):
        graph.add(f"t{number}", number, turn)
        if read_between:
            graph.facts()
    return graph


@quick
@given(conversations)
def test_a_refold_gives_the_same_graph_whatever_was_read_meanwhile(turns):
    once, again = fold(turns), fold(turns, read_between=True)
    assert (once.facts(), once.history(), once.entities()) == (again.facts(), again.history(), again.entities())


@quick
@given(conversations)
def test_nobody_has_two_homes_and_no_id_is_shared(turns):
    graph = fold(turns)
    homes = Counter(fact.subject_id for fact in graph.facts() if fact.predicate == "lives_in" and not fact.negated)
    assert max(homes.values(), default=1) == 1
    ids = [fact.id for fact in graph.facts() + graph.history()]
    assert len(ids) == len(set(ids))


@quick
@given(conversations)
def test_every_inference_rests_on_current_facts(turns):
    graph = fold(turns)
    assert all(graph.fact(premise).state == "current" for fact in graph.facts() for premise in fact.premises)


@quick
@given(text=st.one_of(chatter, st.text(max_size=60)))
def test_any_text_is_read_and_its_values_come_from_it(extractor, text):
    [found] = extractor.read([Statement("t", text)])
    assert all(claim.object in text for claim in found if claim.predicate == "lives_in")
    graph = fold([found])
    assert len(graph.facts_near(text, 2)) <= 2
    assert graph.ask(text).answer is None or found
