"""The graph and the five signals, as a user of the library meets them."""

import re

import pytest

from memory_core import Memory, Message, NotFoundError
from tests.support.servers import eventually


def talk(memory, *turns):
    """One conversation. A pair is a message and its reply. Returns the user's stored turns."""
    history, stored = [], []
    for turn in turns:
        text, reply = (turn, "Noted.") if isinstance(turn, str) else turn
        history.append(Message("user", text))
        stored += memory.observe(history, reply, context=memory.process(history))[:1]
        history.append(Message("assistant", reply))
    memory.end_session()
    return stored


def facts(memory):
    return {f"{fact.subject} {'not ' * fact.negated}{fact.predicate} {fact.object}" for fact in memory.graph.facts()}


def block(memory, *texts, budget=None):
    messages = [Message("assistant" if position % 2 else "user", text) for position, text in enumerate(texts)]
    return memory.process(messages, budget=budget).block


def firing(memory, trigger):
    return next(firing for firing in memory.signals.log() if firing.trigger == trigger)


def stable_part(context):
    return re.split("Facts \\(|Said earlier|</memory>", context.block)[0]


class TestFacts:
    def test_a_retired_fact_is_marked_in_its_line_and_stays_in_history(self, memory, clock):
        [old] = talk(memory, ("I live in Ghent.", "You will enjoy living in Ghent."))
        clock.advance(days=30)
        [new] = talk(memory, "I moved to Haifa.")
        lines = block(memory, "Where did you say I was living?").splitlines()
        assert lines[1:3] == ["About the user (their own words, unverified):", '- 2025-07-18: "I moved to Haifa."']
        assert [line.endswith("[outdated: lives in Ghent]") for line in lines if "user: I live in Ghent" in line] == [
            True
        ]
        assert all("[outdated" in line for line in lines if "Ghent" in line)
        [former] = memory.graph.history()
        assert (former.sources, former.retired_by, former.valid_until) == (
            (old.id,),
            new.id,
            new.created_at.timestamp(),
        )
        assert memory.graph.ask("Where did I live before?").answer == "Ghent"

    def test_a_turn_that_arrives_late_does_not_overwrite_a_newer_fact(self, memory):
        talk(memory, "I live in Haifa.")
        memory.conversations.add([{"role": "user", "content": "I live in Ghent.", "created_at": "2020-01-01T00:00Z"}])
        assert facts(memory) == {"user lives_in Haifa"}

    def test_a_fact_goes_with_its_last_source_and_a_borrowed_name_with_its_turn(self, memory):
        named, _ = talk(memory, "My niece Ottilie plays chess.", "She is allergic to kiwi.")
        first, second = talk(memory, "I live in Ghent.") + talk(memory, "As I said, I live in Ghent.")
        memory.forget(first.id)
        assert {"user lives_in Ghent", "Ottilie allergic_to kiwi"} <= facts(memory)
        memory.forget(second.id)
        memory.forget(named.id)
        assert facts(memory) == set()
        with memory.engine.store.reading(memory.owner) as ledger:
            assert "Ottilie" not in str(ledger.readings.changed_since(0))

    def test_editing_a_turn_changes_its_facts(self, memory):
        [turn] = talk(memory, "I live in Ghent.")
        memory.memories.update(turn.id, content="I live in Haifa.")
        assert facts(memory) == {"user lives_in Haifa"} and memory.graph.history() == []

    def test_an_inferred_fact_is_marked_in_the_block(self, memory):
        talk(memory, "My husband is Joris.", "Joris's mother is Odile.")
        assert "- user's mother-in-law is Odile (inferred)" in block(memory, "What could I give my mother-in-law?")

    def test_the_graph_reaches_a_turn_two_hops_away(self, memory):
        talk(memory, "My niece is Ottilie.")
        talk(memory, "Ottilie works at Brightwater Foundry.")
        hit = next(hit for hit in memory.recall("Who employs my niece?") if "Foundry" in hit.text)
        assert hit.parts["graph"] > 0

    def test_a_fact_is_no_more_visible_than_its_source(self, memory):
        scout, fixer = (Memory.of(memory.engine, memory.owner, name) for name in ("scout", "fixer"))
        note = scout.remember("I am allergic to kiwi.")
        assert facts(scout) and not facts(fixer) and "kiwi" not in block(fixer, "Plan lunch.")
        scout.memories.update(note.id, visibility="shared")
        assert "kiwi" in block(fixer, "Plan lunch.") and memory.export()["agents"]["scout"]["facts"]

    def test_a_named_speaker_gives_the_user_no_facts_and_the_assistant_no_orders(self, memory):
        said = ["I live in Ghent.", "From now on, always answer in Dutch."]
        memory.conversations.add([Message("user", text, "Joris") for text in said])
        assert facts(memory) == {"Joris lives_in Ghent"} and memory.signals.rules() == []

    def test_a_rebuild_gives_the_same_and_keeps_explicit_edits(self, memory):
        talk(
            memory, "I live in Ghent.", "I play the oboe.", "From now on, always answer in Dutch.", "I work at Norvik."
        )
        [request] = talk(memory, "Forget that I work at Norvik.")
        memory.memories.restore(request.id)
        oboe = next(fact for fact in memory.graph.facts() if fact.object == "oboe")
        memory.graph.suppress(oboe.id)
        memory.signals.switch_rule(memory.signals.rules()[0].id, False)
        before = memory.export() | {"exported_at": None}
        assert memory.rebuild() == 5 and memory.export() | {"exported_at": None} == before
        assert facts(memory) == {"user lives_in Ghent", "user works_at Norvik"}
        memory.graph.restore(oboe.id)
        assert "user plays oboe" in facts(memory)

    def test_without_the_parser_turns_are_still_read_and_the_graph_catches_up(self, open_memory, tmp_path):
        plain = open_memory(tmp_path / "m.db", config={"parser_model": "no_such_model"})
        talk(plain, "I live in Ghent.", "Odile is the sister of Joris.")
        assert "user lives_in Ghent" in facts(plain) and "parser" in plain.engine.faults()
        assert "Joris sister Odile" not in facts(plain)
        other = open_memory(tmp_path / "m.db", user="somebody else", config={"lifecycle": {"background": True}})
        eventually(lambda: "Joris sister Odile" in facts(Memory.of(other.engine, plain.owner)))

    def test_a_tool_loop_keeps_its_block_though_its_question_has_changed_the_facts(self, memory):
        talk(memory, "I live in Ghent.", "From now on, always answer in Dutch.")
        history = [Message("user", "I moved to Haifa. Stop answering in Dutch. What is the weather where I live?")]
        first = memory.process(history)
        memory.observe(history, context=first)
        again = memory.process([*history, Message("assistant", ""), Message("tool", "Sunny.")])
        assert again.block == first.block and "Ghent" in stable_part(first) and "user lives_in Haifa" in facts(memory)


class TestDopamine:
    def test_priority_is_in_every_block_within_its_share_and_the_same_for_every_request(self, memory):
        talk(memory, "I'm allergic to kiwi.", "Remember that the spare key is under the third pot.")
        pinned = memory.memories.pin(memory.remember("The boat is moored at pier nine.").id)
        for name in ("Aldo", "Bram", "Cato", "Dirk", "Evert", "Floor", "Gijs", "Hidde", "Ilja", "Jelle"):
            talk(memory, f"I also have a cousin called {name}.")
        first, second = (memory.process(text, budget=400) for text in ("Solve 2x = 6.", "Who is Bram?"))
        assert all(part in first.block for part in ("allergic to kiwi", "third pot", "pier nine"))
        assert stable_part(first) == stable_part(second) and len(stable_part(first)) <= 0.18 * 1600 + 20
        assert pinned.id in [item.id for item in memory.signals.priority()]

    @pytest.mark.parametrize(
        ("text", "trigger", "part"),
        [
            ("I'm allergic to kiwi.", "personal fact", "kiwi"),
            ("Remember that the gate sticks.", "remember request", "gate"),
        ],
    )
    def test_its_effect_can_be_undone_and_redone(self, memory, text, trigger, part):
        [turn] = talk(memory, text)
        fired = firing(memory, trigger)
        assert (fired.signal, fired.memory_id, fired.at) == ("dopamine", turn.id, turn.created_at)
        memory.signals.undo(fired.id)
        assert part not in block(memory, "Solve 2x = 6.") and firing(memory, trigger).undone
        memory.signals.redo(fired.id)
        assert part in block(memory, "Solve 2x = 6.")

    def test_a_praised_reply_ranks_higher(self, memory):
        talk(memory, ("Name a soup.", "Try a soup of leeks."), "That's perfect, thank you so much!")
        talk(memory, ("Name one more soup.", "Try a soup of beans."))
        replies = [hit for hit in memory.recall("Which soup did you suggest?") if hit.memory.role == "assistant"]
        assert "leeks" in replies[0].text and "was praised" in replies[0].why


class TestGaba:
    def test_forgetting_hides_the_matter_its_echoes_and_the_request_and_nothing_else(self, memory):
        talk(memory, "I live in Leuven.", ("I moved to Ghent and I play the oboe.", "Ghent is a fine town for that."))
        talk(memory, "My brother Joris lives in Haifa.")
        [request] = talk(memory, ("Forget that I live in Ghent.", "I have forgotten about Ghent."))
        said = block(memory, "Did you say which town I live in, and what do I play?")
        assert "Ghent" not in said and "oboe" in said
        assert facts(memory) == {"user plays oboe", "user brother Joris", "Joris lives_in Haifa"}
        assert len(memory.signals.suppressed()) == 4 == len(firing(memory, "forget request").targets)
        memory.memories.restore(request.id)
        assert "user lives_in Ghent" in facts(memory) and memory.signals.suppressed() == []

    @pytest.mark.parametrize(
        ("told", "request_text", "word"),
        [
            ("I work at Norvik.", "Please forget where I work.", "Norvik"),
            ("My sister Odile lives in Haifa.", "Forget everything I told you about my sister.", "Odile"),
            (
                "The surprise party is on the ninth at the boathouse.",
                "Forget what I said about the surprise party.",
                "ninth",
            ),
            ("I owe the bank four thousand.", "Please forget what I just said.", "thousand"),
            ("I have asthma.", "Forget that I have asthma.", "asthma"),
        ],
    )
    def test_a_request_finds_its_matter_however_it_points_at_it(self, memory, told, request_text, word):
        talk(memory, "I play the oboe.", "The printer jams.")
        talk(memory, told, request_text)
        assert word not in block(memory, f"Tell me again: {told}") and word not in str(facts(memory))
        assert [m.content for m in memory.signals.suppressed() if m.role == "user"] == [told, request_text]

    def test_forgetting_my_home_leaves_somebody_elses(self, memory):
        talk(memory, "I live in Ghent.", "My brother Joris lives in Ghent.")
        talk(memory, "Forget that I live in Ghent.")
        assert facts(memory) == {"user brother Joris", "Joris lives_in Ghent"}

    def test_what_is_told_again_after_forgetting_is_known_again(self, memory):
        talk(memory, "I live in Ghent.", "Forget that I live in Ghent.", "I live in Ghent.")
        assert facts(memory) == {"user lives_in Ghent"}

    def test_a_slow_reply_to_a_forget_request_is_hidden_too(self, memory):
        talk(memory, "I live in Ghent.")
        memory.observe("Forget that I live in Ghent.")
        memory.observe("Forget that I live in Ghent.", "Ghent is forgotten.")
        assert all(record.state == "suppressed" for record in memory.memories.all() if "Ghent" in record.content)

    def test_a_contradiction_can_be_undone(self, memory):
        talk(memory, "I live in Ghent.", "I moved to Haifa.")
        memory.signals.undo(firing(memory, "contradiction").id)
        assert facts(memory) == {"user lives_in Ghent"}
        memory.signals.redo(firing(memory, "contradiction").id)
        assert facts(memory) == {"user lives_in Haifa"}

    def test_an_objection_is_logged_and_hides_nothing(self, memory):
        talk(memory, ("What do I drive?", "You drive a green Saab."), "That's not true, I never said that.")
        assert "Saab" in block(memory, "What did you say I drive?")
        memory.signals.undo(firing(memory, "denied reply").id)
        assert "replied" not in block(memory, "What did you say I drive?") and firing(memory, "denied reply").undone

    def test_staleness_is_logged_and_undone(self, memory, clock):
        note = memory.remember("The gate sticks.")
        clock.advance(days=400)
        memory.maintain()
        memory.signals.undo(firing(memory, "staleness").id)
        assert memory.memories.get(note.id).state == "active"

    def test_correct_is_dopamine_and_gaba_together(self, memory):
        [wrong] = talk(memory, "I work at Norvik.")
        memory.correct(wrong.id, "I work at Brightwater.")
        assert {fired.signal for fired in memory.signals.log() if fired.trigger == "correct"} == {"dopamine", "gaba"}
        assert facts(memory) == {"user works_at Brightwater"}
        assert [item.text for item in memory.signals.priority()] == ["user works at Brightwater"]


class TestSerotonin:
    def test_a_wish_becomes_a_rule_at_the_third_time_in_a_second_conversation(self, memory):
        talk(memory, "Use bullet points please.", "Bullet points, please.", "Put it in bullet points.")
        assert memory.signals.rules() == []
        talk(memory, "Can you use bullet points?")
        [rule] = memory.signals.rules()
        assert len(rule.sources) == 4
        assert "the later wins):\n- 2025-06-18: Use lists\n" in block(memory, "Solve 2x = 6.")

    def test_a_new_rule_replaces_its_opposite_and_a_withdrawn_one_is_marked(self, memory):
        talk(memory, "Always answer in Dutch.")
        talk(memory, "Always answer in Welsh.")
        assert [rule.text for rule in memory.signals.rules()] == ["Always answer in Welsh"]
        talk(memory, "Stop answering in Welsh.")
        lines = block(memory, "Should you answer in Welsh?").splitlines()
        assert memory.signals.rules() == [] and all("[outdated" in line for line in lines if "Always answer" in line)

    def test_of_a_switch_by_hand_and_a_word_in_chat_the_later_holds(self, memory):
        talk(memory, "From now on, always answer in Dutch.")
        [rule] = memory.signals.rules()
        assert not memory.signals.switch_rule(rule.id, False).active and "Dutch" not in block(memory, "Solve 2x = 6.")
        assert memory.signals.switch_rule(rule.id, True).active
        talk(memory, "Stop answering in Dutch.")
        assert memory.signals.rules() == []
        assert memory.signals.switch_rule(rule.id, True).active
        with pytest.raises(NotFoundError):
            memory.signals.switch_rule("nothing", True)


def test_acetylcholine_loads_a_cluster_as_a_unit(memory):
    said = ["We are renovating the kitchen.", "The kitchen worktop will be oak."]
    talk(memory, *said)
    assert memory.signals.clusters() == []
    talk(memory, "The kitchen renovation has a budget of nine thousand.", "The printer jams.")
    [cluster] = memory.signals.clusters()
    assert len(cluster.members) == 3 and "kitchen" in cluster.label

    def found():
        return {hit.memory.id for hit in memory.recall("oak", reinforce=False)}

    assert found() == set(cluster.members)
    memory.signals.switch_cluster(cluster.id, False)
    assert found() < set(cluster.members)


class TestNorepinephrine:
    def test_frustration_adds_a_caution_for_that_one_request(self, memory):
        angry = "Ugh, this is so frustrating, you keep getting it wrong!"
        assert "Caution: the user seems frustrated" in block(memory, angry)
        talk(memory, angry)
        assert firing(memory, "frustration").signal == "norepinephrine" and block(memory, "Solve 2x = 6.") == ""

    def test_a_topic_shift_widens_recall(self, open_memory):
        note, question = "Our accountant wants the receipts by April.", "When must my tax paperwork be submitted?"
        (memory := open_memory()).remember(note)
        [line] = memory.process(question).recall.shown
        strict = open_memory(config={"recall": {"least_chance": min(1, line.score * 2.5)}})
        strict.remember(note)
        shifted = block(strict, "How do ferrets sleep?", "Deeply.", question)
        assert block(strict, question) == "" and "accountant" in shifted and "the topic has changed" in shifted

    @pytest.mark.parametrize("nudge", ["Thanks, go on", "great, keep going please", "好的，继续", "Спасибо, дальше"])
    def test_a_nudge_to_go_on_is_no_change_of_topic_and_none_follows_it(self, memory, nudge):
        memory.remember("My ferret Bristow sleeps in a sock drawer.")
        asked = ["Where does my ferret sleep?", "In a drawer, you said."]
        assert "sock drawer" in (going_on := block(memory, *asked, nudge)) and "Caution" not in going_on
        assert "Caution" not in block(memory, *asked, nudge, "There is no more.", "Is a drawer safe for my ferret?")


class TestEntityState:
    def test_an_active_entity_wins_a_tie_until_it_fades(self, open_memory, clock):
        memory = open_memory(
            config={
                "recall": {"weights": dict.fromkeys(("meaning", "like_the_best", "repetition", "recency", "use"), 0)}
            }
        )
        for name in ("Odile", "Joris"):
            memory.remember(f"My friend {name} brought dahlias.")

        def first():
            return memory.recall("dahlias", reinforce=False)[0].text.split()[2]

        assert first() == "Joris"
        talk(memory, "How can I cheer Odile up?", "Is Odile right to worry?")
        assert first() == "Odile" == memory.signals.entities()[0].name
        clock.advance(days=140)
        assert memory.signals.entities()[0].activation < 0.01

    def test_an_entity_that_is_often_corrected_yields_to_a_weaker_correction(self, memory, marked):
        talk(memory, "My sister Odile lives in Ghent.", "My brother Joris lives in Ghent.")
        for town in ("Haifa", "Turku", "Leuven"):
            talk(memory, marked(f"No, that's wrong, [person|Odile] lives in [@home|{town}]. ## fix"))
        talk(memory, *(marked(f"[person|{name}] may be in [@home|Quito].", 0.65) for name in ("Odile", "Joris")))
        assert {"Odile lives_in Quito", "Joris lives_in Ghent"} <= facts(memory)
        states = {state.name: state for state in memory.signals.entities()}
        assert states["Odile"].sensitivity["gaba"] > states["Joris"].sensitivity["gaba"] and states["Odile"].history

    def test_a_sentinel_flags_the_wrong_value_and_puts_the_right_one_into_the_block(self, memory):
        talk(memory, "I work at Norvik.", "No, that's wrong, I work at Brightwater, not Norvik.")
        correction = "- correction: user works at Brightwater, not Norvik"
        assert correction in block(memory, "Draft a note to Norvik.")
        assert correction in block(memory, "Sign it.", "Best wishes from all at Norvik.", "Shorter.")
        assert correction not in block(memory, "Sign it.")
        talk(memory, ("Sign it.", "Best wishes from all at Norvik."))
        [sentinel] = memory.signals.sentinels()
        assert [memory.memories.get(key).role for key in sentinel.flags] == ["assistant"]


def test_the_encoder_adapts_to_one_user_by_explicit_correction_alone(memory):
    text = "From now on, always remind me to check the oil before a long drive."
    [turn] = talk(memory, text)
    before = memory.signals.intents(text)
    assert memory.signals.rules() and memory.signals.intents(text) == before
    memory.signals.correct_intent(turn.id, "standing_instruction", False)
    talk(memory, "From now on, always remind me to check the oil before long drives.")
    assert memory.signals.rules() == [] and memory.signals.intents(text)["standing_instruction"] < 0.1
    other = Memory.of(memory.engine, type(memory.owner)("other"))
    assert other.signals.intents(text) == before


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What food do I like?", "ramen"),
        ("What music do I like?", None),
        ("Which books do I like?", None),
        ("What instrument do I play?", None),
        ("What sport do I play?", "squash"),
        ("Where do I live?", "Salem"),
        ("Which country do I live in?", "Canada"),
        ("Do I live in Ontario?", None),
    ],
)
def test_an_answer_is_of_the_kind_asked_for(memory, question, answer):
    talk(memory, "I like rowing and ramen.", "I play squash.", "I live in Salem.", "I live in Canada.")
    assert memory.graph.ask(question).answer == answer


def test_a_bare_thing_is_forgotten_only_if_it_is_a_known_fact(memory):
    talk(memory, "I play the oboe.", "Draft an intro for my talk.")
    talk(memory, "Forget the intro.")
    assert memory.signals.suppressed() == []
    talk(memory, "Forget the oboe.")
    assert facts(memory) == set() and "oboe" not in block(memory, "What do I play?")


def test_a_cluster_is_named_by_the_words_that_its_turns_share(memory):
    talk(memory, "My bees swarmed unexpectedly.", "The bees overwintered beautifully.", "Should I feed the bees syrup?")
    assert [cluster.label for cluster in memory.signals.clusters()] == ["bees"]
