"""Imports into a real memory, and the round trip of its own export."""

import io
import json
from unittest.mock import patch

import pytest

from memory_core import InvalidInputError, Memory, Owner
from memory_core.importing import import_history, intake
from tests.support import exports
from tests.support.exports import DAY, MARCH, TOLD, as_file, as_lines, chatgpt_chat

SECRET = "sk-" + "a1B2c3D4" * 6
NOT_COMPARED = ("exported_at", "user", "entity_states", "agents", "activations", "pipeline_runs", "suggestions")


def bring(memory, value, **options):
    return import_history(memory, io.BytesIO(value if isinstance(value, bytes) else as_file(value)), **options)


def contents(memory, **filters):
    return [record.content for record in memory.memories.all(**filters)]


def known(memory):
    return {(fact.subject, fact.predicate, fact.object) for fact in memory.graph.facts()}


def neighbour(memory, user, agent=None):
    return Memory.of(memory.engine, Owner(user), agent)


def test_a_history_is_learned_in_the_order_said_however_it_is_listed(memory):
    newest_first = [
        chatgpt_chat("c", MARCH + 2 * DAY, "Forget that I work at Larkfield.", "Done."),
        chatgpt_chat("b", MARCH + DAY, "I moved to Ghent."),
        chatgpt_chat("a", MARCH, "I live in Porto.", "Lovely.", "I work at Larkfield."),
    ]
    assert bring(memory, newest_first).imported == 6
    assert known(memory) == {("user", "lives_in", "Ghent")}
    assert memory.memories.all()[0].created_at.timestamp() == MARCH


def test_a_second_import_adds_only_what_is_new_and_not_what_was_deleted(memory):
    bring(memory, [chatgpt_chat("a", MARCH, TOLD, "Nice.", "I have a rash.")])
    memory.forget(memory.memories.all()[2].id)
    memory.maintain()
    report = bring(memory, [chatgpt_chat("a", MARCH, TOLD, "Nice.", "I have a rash.", "Oh.")])
    assert (report.imported, report.known, report.deleted, contents(memory)) == (1, 2, 1, [TOLD, "Nice.", "Oh."])
    assert [bring(memory, exports.mem0()).imported for _ in range(2)] == [2, 0]
    assert bring(neighbour(memory, "other"), exports.mem0()).imported == 2


def test_an_interrupted_import_goes_on_without_embedding_anything_twice(open_memory):
    class Letters:
        name, seen = "letters", []

        def embed(self, texts):
            self.seen += texts
            return [[1, len(text)] for text in texts]

    def fail_later(_engine, _owner, texts):
        if "Reply 60." in texts:
            raise KeyboardInterrupt

    memory = open_memory(embedder=Letters())
    lines = as_lines({"role": "assistant", "content": f"Reply {number}."} for number in range(70))
    with pytest.raises(KeyboardInterrupt), patch.object(intake, "require_room", fail_later):
        bring(memory, lines)
    report = bring(memory, lines)
    assert (report.known, report.imported) == (50, 20)
    assert Letters.seen == contents(memory) == [f"Reply {number}." for number in range(70)]


def test_an_erasure_stops_an_import_that_is_running(memory):
    with (
        pytest.raises(InvalidInputError, match="erased"),
        patch.object(intake, "require_room", lambda *_: memory.erase()),
    ):
        bring(memory, exports.claude())
    assert contents(memory) == [] and bring(memory, exports.claude()).imported == 2


def test_turns_that_came_through_the_gateway_are_not_imported_again(memory):
    memory.observe(TOLD, "A fine name.", conversation_id="pets")
    assert bring(memory, exports.open_webui()).known == 2


def test_secrets_are_redacted_wherever_they_stand(memory):
    note = {"id": "n", "content": f"Key: {SECRET}", "tags": [SECRET], "provenance": SECRET, "metadata": {"k": SECRET}}
    report = {"memory_id": "n", "helped": 1, "at": MARCH, "reason": SECRET}
    assert bring(memory, {"memories": [note], "feedback": [report]}).restored == {"feedback": 1}
    bring(memory, [chatgpt_chat("a", MARCH, f"My key is {SECRET}")])
    assert len(contents(memory)) == 2 and SECRET not in json.dumps(memory.export())


@pytest.mark.parametrize("line_by_line", [False, True])
def test_a_password_is_redacted_where_a_reply_repeats_it(memory, line_by_line):
    texts = [
        "my password is Plum7tree",
        "Plum7tree? Weak.",
        "Why?",
        "It is short.",
        "What was it?",
        "You said Plum7tree",
    ]
    chat = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]
    import_history(
        memory, io.BytesIO("\n".join(map(json.dumps, chat if line_by_line else [{"messages": chat}])).encode())
    )
    assert len(contents(memory)) == 6 and "Plum7tree" not in json.dumps(memory.export())


@pytest.fixture
def lived_in(open_memory, clock):
    memory = open_memory(config={"lifecycle": {"summary_size": 2}})

    def say(text, reply="Noted.", conversation="home"):
        clock.advance(minutes=20)
        context = memory.process(text, conversation_id=conversation)
        return memory.observe(text, reply, context=context, conversation_id=conversation)[0]

    say("I live in Porto and I work at Larkfield.")
    say("My sister is called Ines. I have a cat called Miso.", conversation="family")
    say("From now on, always answer in French.")
    say("Never use emojis.")
    say("Forget that I work at Larkfield.")
    say("I am allergic to peanuts.", conversation="health")
    regretted = say("Forget that I am allergic to peanuts.", conversation="health")
    memory.memories.restore(regretted.id)
    say("What is the capital of Australia?", "The capital of Australia is Sydney.", "quiz")
    say("No, that's wrong.", conversation="quiz")
    memory.memories.restore(memory.memories.all(conversation_id="quiz")[1].id)
    for chore in ("need watering", "need pruning", "are ripening"):
        say(f"The tomato plants in my greenhouse {chore}.", conversation="garden")
    memory.signals.correct_intent(say("I am a pirate captain.").id, "role_play", True)
    gate, boat = memory.remember_many(["The gate opens at six.", "The boat is moored by the gate."])
    memory.memories.update(boat.id, content="The canoe is moored by the gate.", importance=0.9, tags=["river"])
    memory.memories.pin(gate.id)
    memory.correct(memory.remember("The rent is 800.").id, "The rent is 900.")
    Memory.of(memory.engine, memory.owner, "coder").remember("I prefer tabs.", metadata={"editor": "ed"})
    memory.feedback(recall_id=memory.recall("What is by the gate?").recall_id, helped=True, reason="both")
    memory.maintain()
    memory.graph.suppress(next(fact.id for fact in memory.graph.facts() if fact.object == "Miso"))
    memory.signals.switch_rule(memory.signals.rules()[0].id, False)
    memory.signals.switch_cluster(memory.signals.clusters()[0].id, False)
    memory.signals.undo(next(firing.id for firing in memory.signals.log() if firing.trigger == "personal fact"))
    return memory


def comparable(memory):
    """Less what changes with each look at the clock."""
    document = memory.export()
    for link in document["links"]:
        del link["strength"]
    return {name: part for name, part in document.items() if name not in NOT_COMPARED}


def gist(memory):
    """What holds, whatever the ids."""
    return {
        "memories": [(each.content, each.state, each.pinned, each.importance) for each in memory.memories.all()],
        "facts": known(memory),
        "rules": [(rule.text, rule.active) for rule in memory.signals.rules(include_inactive=True)],
        "clusters": [(len(cluster.members), cluster.active) for cluster in memory.signals.clusters()],
        "signals": sorted((firing.at, firing.trigger, firing.undone) for firing in memory.signals.log()),
        "blocks": [memory.recalls.explained(recall).block for recall in memory.recalls.all()],
        "stats": memory.stats(),
    }


def test_the_round_trip_loses_nothing(lived_in, open_memory):
    document, before = lived_in.export(), comparable(lived_in)
    assert all(document[part] for part in ("summaries", "feedback", "links", "recalls", "switches", "suppressed_facts"))
    assert {("user", "lives_in", "Porto"), ("user", "allergic_to", "peanuts")} <= known(lived_in)
    assert "Larkfield" not in str(known(lived_in))

    elsewhere = open_memory()
    report = bring(elsewhere, as_file(document, sort_keys=True))
    assert (report.imported, report.unreadable) == (len(document["memories"] + document["summaries"]), 0)
    assert comparable(elsewhere) == before

    copy = neighbour(lived_in, "copy")
    bring(copy, document)
    assert gist(copy) == gist(lived_in)
    assert {each.id for each in copy.memories.all()}.isdisjoint(each["id"] for each in document["memories"])
    copy.rebuild()
    assert known(copy) == known(lived_in)

    for memory, again in ((elsewhere, document), (copy, document), (lived_in, document), (lived_in, copy.export())):
        report = bring(memory, again)
        assert (report.imported, report.restored) == (0, {})
    assert comparable(lived_in) == before

    lived_in.erase()
    bring(lived_in, document)
    assert comparable(lived_in) == before


def test_a_restored_conversation_is_known_when_it_goes_on_or_is_posted_again(memory):
    dated = exports.messages()
    memory.conversations.add(dated, "pets")
    copy = neighbour(memory, "copy")
    bring(copy, memory.export())
    copy.conversations.add([*dated, {"role": "user", "content": "He bites."}], "pets")
    *_, reply, latest = copy.memories.all()
    assert contents(copy) == [TOLD, "A fine name.", "He bites."] and latest.follows == reply.id


def test_feedback_keeps_its_question_where_the_export_has_that_vector(memory):
    memory.feedback(memory.remember(TOLD).id, True, query="What is my pet called?")
    [given], document = memory.evidence.reports(), memory.export()
    for user, vector, kept in (("whole", given.vector, given.vector), ("cut", given.vector[:8], None)):
        document["feedback"][0] |= {"model": given.model, "vector": vector.hex()}
        bring(neighbour(memory, user), document)
        assert neighbour(memory, user).evidence.reports()[0].vector == kept


def test_an_export_is_checked_record_by_record_and_an_agent_writes_only_as_itself(memory):
    notes = [
        {"id": "../a", "content": "Fine.", "agent_id": "other"},
        {"content": "Heavy.", "importance": 7},
        {"id": "c"},
    ]
    agent = Memory.of(memory.engine, memory.owner, "coder")
    report = bring(agent, {"format": 1, "memories": notes, "links": [{"first": "../a"}]})
    assert [(error.position.partition(" (")[0], error.reason.partition(":")[0]) for error in report.errors] == [
        ("memories record 2", "importance"),
        ("memories record 3", "content"),
        ("links record 1", "second"),
    ]
    [stored] = memory.memories.all()
    assert stored.agent_id == "coder" and stored.id.isalnum()


def test_entities_that_were_merged_by_hand_stay_merged(memory, open_memory):
    memory.remember_many(["My friend Robert lives in Ghent.", "My colleague Ziggy works at Larkfield."])
    memory.pipeline.merge("Robert", "Ziggy")
    assert ("Robert", "works_at", "Larkfield") in known(memory)
    for other in (open_memory(), neighbour(memory, "copy")):
        assert [bring(other, memory.export()).restored for _ in range(2)] == [{"verdicts": 1}, {}]
        assert known(other) == known(memory)


def test_what_an_import_found_already_there_stays_deleted_when_it_is_repeated(memory):
    memory.observe("My gecko is called Tamberlane.", "Noted.", conversation_id="pets")
    export = memory.export()
    assert bring(memory, export).known == 2
    memory.conversations.erase("pets")
    assert bring(memory, export).imported == 0 and not contents(memory)


def test_a_summary_does_not_bring_back_words_that_were_edited_here(open_memory):
    origin, copy = open_memory(config={"lifecycle": {"summary_size": 2}}), open_memory()
    origin.remember_many(["I am taking warfarin for my heart.", "My heart doctor checks the warfarin dose monthly."])
    bring(copy, origin.export())
    for note in copy.memories.all():
        copy.memories.update(note.id, content="I take a pill.")
    assert origin.maintain().abstracted == 1
    bring(copy, origin.export())
    assert "warfarin" not in json.dumps(copy.export())


def test_a_note_on_the_user_is_of_the_user_and_is_quoted_as_written(memory):
    texts = ["User lives in Ghent", "The user is allergic to figs.", "User's sister Ida works at Larkfield"]
    bring(memory, {"results": [{"memory": text} for text in texts[:2]]})
    memory.remember(texts[2])
    memory.remember("In my app, the user lives in a walled garden.")
    assert {subject for subject, _, _ in known(memory)} == {"user", "Ida"} and contents(memory)[:3] == texts
    assert {("user", "lives_in", "Ghent"), ("user", "allergic_to", "figs")} <= known(memory)
    assert f'"{texts[1]}"' in memory.process("Hello").block


def test_a_mem0_memory_is_hidden_once_it_has_expired(memory, clock):
    days = {"Is on call": "2025-06-17", "Is on leave": "2025-06-18", "Keeps bees": None}
    bring(memory, [{"memory": text, "expiration_date": day} for text, day in days.items()])
    assert [each.content for each in memory.signals.suppressed()] == ["Is on call"]
    memory.maintain()
    with memory.engine.store.reading(memory.owner) as ledger:
        assert ledger.milestones().maintain_at.isoformat() == "2025-06-19T00:00:00+00:00"
    clock.advance(days=1)
    memory.maintain()
    [_, leave] = memory.signals.suppressed()
    memory.memories.restore(leave.id)
    memory.maintain()
    assert leave.content == "Is on leave" and len(memory.signals.suppressed()) == 1


def test_one_page_of_several_is_imported_with_a_warning(memory):
    first, last = ({"count": 4, "next": link} | exports.mem0() for link in ("https://example.com/?page=2", None))
    for page in (first, last):
        [warning] = bring(memory, page).warnings
        assert "2 of 4 memories" in warning
    assert bring(memory, as_lines([first, last])).warnings == bring(memory, exports.mem0()).warnings == []


def test_an_openmemory_backup_keeps_its_categories(memory):
    ids = [f"7d0c1f0e-52aa-4c39-9e0b-1d6f3a8c9b2{n}" for n in range(2)]
    categories = [{"id": key, "name": name} for key, name in zip(ids, ("travel", "pets"), strict=True)]
    memories = [{"content": TOLD, "state": "active", "category_ids": ids[1:]}]
    backup = {"user": {}, "apps": [], "categories": categories, "memories": memories, "memory_categories": []}
    bring(memory, exports.zipped({"memories.json": as_file(backup)}))
    assert [each.tags for each in memory.memories.all()] == [("pets",)]


def test_an_open_webui_reply_that_is_only_in_output(memory):
    [chat] = exports.open_webui()
    kinds = {"Hm.": "reasoning", "Let me look.": "message", "[3 results]": "function_call_output", "Yes.": "message"}
    output = [{"type": kind, "content": [{"type": "output_text", "text": text}]} for text, kind in kinds.items()]
    chat["chat"]["history"]["messages"]["b"] |= {"content": "", "output": output}
    bring(memory, [chat])
    assert contents(memory) == [TOLD, "Let me look.\n\nYes."]


def test_a_manifest_of_links_gets_a_hint_that_repeats_no_link(memory):
    manifest = {
        "created_at": "2026-09-10",
        "files": [{"name": "conversations-000.zip", "url": "https://example.com/k9"}],
    }
    with pytest.raises(InvalidInputError, match="download the zip of conversations") as refusal:
        bring(memory, manifest)
    assert "k9" not in str(refusal.value)


def test_a_reply_stays_out_though_its_excluded_question_came_in_the_batch_before(open_memory):
    memory = open_memory(policy={"never_keep": ["health"]})
    with patch("memory_core.importing.history.MEMORIES_AT_ONCE", 1):
        report = bring(memory, [chatgpt_chat("a", MARCH, "I row. I have gout.", "Cherries may help.", TOLD, "Nice.")])
    assert (report.excluded, contents(memory)) == (1, ["I row. [REDACTED]", TOLD, "Nice."])
