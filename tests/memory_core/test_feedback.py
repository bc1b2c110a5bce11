import pytest

from memory_core import Memory, NotFoundError

QUESTION = "Why does the pump stop?"


def ids(hits):
    return [hit.memory.id for hit in hits]


@pytest.fixture
def agents(memory):
    return lambda *names: [Memory.of(memory.engine, memory.owner, name) for name in names]


def test_feedback_counts_for_like_questions_and_not_for_others(memory):
    memory.remember_many(["The pump stops when the filter clogs.", "The pump stops when the float sticks."])
    first, second = ids(memory.recall(QUESTION))
    unrelated = {hit.memory.id: hit.parts.get("usefulness", 0) for hit in memory.recall("filter and float prices")}
    memory.recall(QUESTION)
    memory.feedback(second, True)
    memory.feedback(first, 0.1, reason="not this time", metadata={"run": 7})
    best, worst = memory.recall("Why has the pump stopped?")
    assert ids([best, worst]) == [second, first]
    assert "has helped before" in best.why and "has failed to help" in worst.why
    assert {
        hit.memory.id: hit.parts.get("usefulness", 0) for hit in memory.recall("filter and float prices")
    } == unrelated


def test_feedback_brings_up_what_neither_words_nor_meaning_would(memory):
    fix = memory.remember("Ring Odile on extension 12.")
    assert memory.recall(QUESTION) == []
    memory.feedback(fix.id, True, query=QUESTION)
    assert ids(memory.recall("Why has the pump stopped?")) == [fix.id]


def test_recall_follows_strong_links_for_a_few_steps_until_they_fade(memory, clock):
    chain = memory.remember_many(["The pump stops at night.", "Ring Odile first.", "Invoices go in the green tray."])
    for pair in (chain[:2], chain[1:]):
        for _ in range(4):
            memory.feedback([record.id for record in pair], True, query="quarterly review")
    hits = memory.recall(QUESTION, reinforce=False)
    assert ids(hits) == [record.id for record in chain] and "together with another match" in hits[2].why
    clock.advance(days=200)
    assert ids(memory.recall(QUESTION)) == [chain[0].id]


def test_conflicting_reports_raise_a_links_uncertainty(memory):
    pair = [record.id for record in memory.remember_many(["The pump stops.", "Ring Odile."])]
    seen = []
    for helped in (True, True, True, False, False):
        memory.feedback(pair, helped)
        seen += memory.evidence.links()
    assert seen[0].uncertainty > seen[2].uncertainty < seen[4].uncertainty and seen[4].strength < seen[2].strength
    assert (seen[4].helped, seen[4].failed) == (3, 2)


def test_being_shown_together_makes_a_link_but_never_a_strong_one(memory):
    memory.remember_many(["The pump stops when the filter clogs.", "The pump stops when the float sticks."])
    for _ in range(30):
        memory.recall(QUESTION)
    [link] = memory.evidence.links()
    assert link.together == 30 and link.strength < memory.engine.config.recall.strong_link


def test_scope_chooses_between_an_agents_own_and_the_shared(agents):
    scout, fixer = agents("scout", "fixer")
    private = scout.remember("The pump leaks a little.")
    shared = scout.remember("The pump stops at night.", visibility="shared", provenance="run 4")
    own = fixer.remember("The pump was serviced in May.")
    found = {scope: set(ids(fixer.recall("pump", scope=scope))) for scope in ("local", "shared", "merged")}
    assert found == {"local": {own.id}, "shared": {shared.id}, "merged": {own.id, shared.id}}
    assert "leaks" not in fixer.process("Does the pump leak?").block and "leaks" not in str(fixer.export())
    for forbidden in (lambda: fixer.feedback(private.id, True), lambda: fixer.forget(shared.id)):
        with pytest.raises(NotFoundError):
            forbidden()


def test_an_agent_whose_shared_memories_help_ranks_higher(agents):
    good, bad, reader = agents("good", "bad", "reader")
    for agent, helped in ((good, True), (bad, False)):
        for topic in ("parking", "invoices", "ladders"):
            reader.feedback(agent.remember(f"{agent.agent_id} on {topic}", visibility="shared").id, helped, query=topic)
            bad.feedback(bad.remember(f"More on {topic}", visibility="shared").id, True, query=topic)
    good.remember("The pump stops when the filter clogs.", visibility="shared")
    bad.remember("The pump stops when the float sticks.", visibility="shared")
    best, worst = reader.recall(QUESTION)
    assert best.memory.agent_id == "good" and best.parts["trust"] > 0 > worst.parts["trust"]


def test_the_why_says_when_agents_conflict(agents):
    scout, fixer, reader = agents("scout", "fixer", "reader")
    claim = scout.remember("The pump is safe to restart.", visibility="shared")
    fixer.remember("The pump is not safe to restart.", visibility="shared")
    scout.feedback(claim.id, True)
    fixer.feedback(claim.id, False)
    [why] = [hit.why for hit in reader.recall("restart the pump") if hit.memory.id == claim.id]
    assert "it helped scout but not fixer" in why and "conflicts with memory" in why
