"""Each request of a conversation begins with the one before, so that a provider's cache and bound thinking hold."""

import random
import re
from datetime import timedelta

import pytest

from memory_core import Owner
from memory_core.store import prompts
from tests.support.chats import APIS, Chat, pieces_of
from tests.support.gateway import says

NOTES = {
    "What is my ferret called?": "My ferret is called Bristow.",
    "Which prefix do invoices get?": "Invoices get the prefix zinc.",
    "When does the choir rehearse?": "The choir rehearses on Thursdays in the granary.",
    "Which flour goes in the sourdough?": "The sourdough takes spelt flour from the mill.",
}
FERRET, INVOICES, CHOIR, FLOUR = NOTES
LONG = "Here are some thoughts on that, with the reasons for each and what I would try first. " * 40
RESULT = "line of a file that the tool has read\n" * 60
SUMMARISE = "Your task is to create a detailed summary of the conversation so far."


def teach(gateway, user, notes=()):
    return [gateway.api("POST", "/memories", user, {"content": note})["id"] for note in notes or NOTES.values()]


def tell(gateway, user, text):
    """In another conversation."""
    gateway.chat(user, text).raise_for_status()
    gateway.api("POST", "/flush", user)


@pytest.fixture
def notes(gateway, user):
    return teach(gateway, user)


@pytest.mark.parametrize(
    ("system", "headers"), [("Be brief.", {}), ("", {"X-Conversation-Id": "c"}), ("Be brief.", {"X-Memory": "read"})]
)
@pytest.mark.parametrize("api", APIS)
def test_each_turn_adds_what_it_needs_and_moves_nothing(gateway, user, notes, api, system, headers):
    chat = Chat(gateway, user, api, system, headers)
    for question, note in NOTES.items():
        chat.ask(question, LONG, [RESULT] * 2 * (question != CHOIR))
        assert note in chat.told
    chat.ask(FERRET)
    chat.send(history=[*chat.history, *says(SUMMARISE)])
    assert chat.answer.headers["x-memory-status"] == "off; an app's chore"
    assert not chat.rewrites and [chat.told.count(note) for note in NOTES.values()] == [1] * 4
    assert "Bristow" in chat.prompts[0][0] and '"system"' in chat.prompts[0][0]


def test_the_date_is_told_once_and_again_after_midnight(start_gateway, user):
    gateway = start_gateway()
    teach(gateway, user)
    chat, engine = Chat(gateway, user), gateway.services.memory.engine
    assert "Today is" in chat.ask(FERRET, LONG) and "Today is" not in chat.ask(INVOICES, LONG)
    engine.clock = lambda now=engine.clock: now() + timedelta(days=1)
    assert f"{engine.clock():%A %Y-%m-%d}." in chat.ask("Thanks, go on.") and not chat.rewrites


def test_a_change_names_the_fact_that_ended_and_not_the_others_of_its_sentence(gateway, user):
    tell(gateway, user, "I live in Ghent and I'm allergic to celery.")
    chat = Chat(gateway, user)
    chat.ask("Name a prime number.")
    tell(gateway, user, "I have moved to Haifa.")
    added = chat.ask("Name a planet.")
    assert re.findall(r"\[outdated: (.*)]", added) == ["user lives in Ghent"] and "Haifa" in added
    assert chat.ask("Name a metal.") == ""


def test_it_holds_on_another_node_and_after_a_restart(start_gateway, either_store, user):
    one, other = start_gateway(**either_store), start_gateway(**either_store)
    ferret, *_ = teach(one, user)
    chat = Chat(one, user, "messages")
    chat.ask(FERRET, LONG, [RESULT])
    chat.gateway = other
    chat.ask(INVOICES, LONG, [RESULT])
    one.stop()
    chat.gateway = start_gateway(**either_store)
    chat.ask(CHOIR)
    assert not chat.rewrites and all(word in chat.told for word in ("Bristow", "zinc", "granary"))
    other.api("DELETE", f"/memories/{ferret}", user)
    chat.ask(FLOUR)
    assert "Bristow" not in chat.told and "zinc" in chat.told


def test_a_turn_whose_recall_is_late_still_replays_and_the_next_catches_up(start_gateway, user):
    gateway = start_gateway(recall_deadline_ms=1500)
    teach(gateway, user)
    chat, late = Chat(gateway, user), Chat(gateway, user, headers={"X-Conversation-Id": "late"})
    chat.ask(FERRET)
    gateway.api("POST", "/flush", user)
    with gateway.services.memory.engine.indexes.open(Owner(user)):
        chat.ask(INVOICES, tool_results=[RESULT])
        late.ask(INVOICES)
        assert late.answer.headers["x-memory-status"] == "degraded; timeout"
    assert "Bristow" in chat.told and "zinc" not in chat.told and not late.told
    for each in (chat, late):
        assert "zinc" in each.ask(INVOICES) and not each.rewrites


def test_turns_with_memory_off_do_not_lose_the_blocks_before_them(gateway, user, notes):
    chat = Chat(gateway, user)
    chat.ask(FERRET)
    chat.ask(INVOICES, headers={"X-Memory": "off"})
    assert not chat.told
    chat.ask(CHOIR)
    assert chat.prompts[2][: len(chat.prompts[0])] == chat.prompts[0]


def test_many_messages_between_two_replies_do_not_lose_the_blocks_before_them(gateway, user, notes):
    chat = Chat(gateway, user)
    chat.ask(FERRET)
    chat.history += [message for number in range(20) for message in says(f"Remark {number} in a group.")]
    assert "granary" in chat.ask(CHOIR) + chat.ask(CHOIR) and not chat.rewrites


def test_a_change_of_fact_or_rule_goes_with_the_turn(gateway, user):
    tell(gateway, user, "I live in Ghent.")
    tell(gateway, user, "From now on, always answer in Dutch.")
    chat = Chat(gateway, user)
    assert all(word in chat.ask("Name a prime number.") + chat.told for word in ("Ghent", "Dutch"))
    tell(gateway, user, "I have moved to Haifa.")
    tell(gateway, user, "From now on, always use metric units.")
    added = chat.ask("Name a planet.")
    assert "[outdated: user lives in Ghent]" in added
    assert '"I have moved to Haifa."' in added and "metric" in added
    assert "Dutch" not in added
    rule = next(rule for rule in gateway.api("GET", "/rules", user)["data"] if "Dutch" in rule["text"])
    gateway.api("POST", f"/rules/{rule['id']}/deactivate", user)
    assert re.search(rf"\[outdated: [\d-]{{10}}: {rule['text']}]", chat.ask("Name a metal."))
    assert "outdated" not in chat.ask("Name a tree.")
    gateway.api("POST", f"/rules/{rule['id']}/activate", user)
    assert f": {rule['text']}\n" in chat.ask("Name a river.") and not chat.rewrites


def test_a_recalled_turn_that_becomes_outdated_is_marked_with_what_holds_now(gateway, user):
    tell(gateway, user, "My sister Ines works at Solvay. She likes the canteen.")
    chat = Chat(gateway, user)
    assert "Solvay" in chat.ask("Where does my sister work?")
    tell(gateway, user, "Ines now works at Umicore.")
    added = chat.ask("Name a planet.")
    assert "[outdated: Ines works at Solvay]" in added and "Umicore" in added and not chat.rewrites


def test_what_the_conversation_itself_says_is_not_added_to_it(gateway, user):
    chat = Chat(gateway, user)
    for text in ("I am allergic to kiwi.", "From now on, always use metric units.", "Suggest a dessert."):
        chat.ask(text, tool_results=[RESULT])
        gateway.api("POST", "/flush", user)
    assert "kiwi" not in chat.told and "metric" not in chat.told and not chat.rewrites


def test_past_its_cap_a_conversation_gets_only_changes_and_direct_answers(gateway, user, notes):
    subjects = ("garden", "bicycle", "thesis", "violin", "kitchen", "passport", "aquarium", "telescope")
    turns = [f"Note {n} on my {subject}: it needs attention in week {n}." for subject in subjects for n in range(12)]
    gateway.api("POST", "/memories/batch", user, {"memories": [{"content": turn} for turn in turns]})
    chat = Chat(gateway, user, headers={"X-Memory-Budget": "100"})
    added = [chat.ask(f"Any thoughts about my {subject}?") for subject in subjects]
    assert all(len(block) <= 400 for block in added) and [block.count("Note") >= 3 for block in added[:4]] == [True] * 4
    assert all(block.count("Note") <= 2 for block in added[5:])
    tell(gateway, user, "I am allergic to kiwi.")
    assert all(word in chat.ask(INVOICES) + chat.told for word in ("zinc", "kiwi")) and not chat.rewrites


@pytest.mark.parametrize("headers", [{}, {"X-Conversation-Id": "c"}])
def test_a_retry_is_sent_the_same_and_each_branch_goes_on_from_its_own_past(gateway, user, notes, headers):
    chat = Chat(gateway, user, headers=headers)
    for question in (f"I live in Ghent. {FERRET}", INVOICES):
        chat.ask(question, "First try.")
        gateway.api("POST", "/flush", user)
        del chat.history[-2:]
        chat.ask(question, "Second try.")
        assert chat.prompts[-1] == chat.prompts[-2]
    left, prompt = chat.history[:], chat.prompts[-1]
    del chat.history[-2:]
    chat.ask(CHOIR)
    assert "zinc" not in chat.told and chat.prompts[-1][: len(chat.prompts[0])] == chat.prompts[0]
    chat.send(history=[*left, *says(FLOUR)])
    assert chat.prompts[-1][: len(prompt)] == prompt and "granary" not in chat.told


def test_conversations_that_open_alike_keep_their_own_blocks(gateway, user, notes):
    first, second = Chat(gateway, user), Chat(gateway, user)
    first.ask(FERRET, "He is Bristow.")
    teach(gateway, user, ["My ferret answers to Bris for short."])
    assert "for short" in second.ask(FERRET, "Bristow, or Bris.")
    for chat in (first, second, first):
        chat.ask(INVOICES)
    assert not first.rewrites and not second.rewrites


@pytest.mark.parametrize("api", APIS)
def test_tool_loops_that_open_alike_are_known_by_their_calls(gateway, user, notes, api):
    chats = [Chat(gateway, user, api, model="routed/tools", stream=True) for _ in range(2)]
    for number, chat in enumerate(chats):
        gateway.provider.call_id = f"call_{number}"
        chat.history += says(FERRET)
        chat.send()
        teach(gateway, user, ["My ferret answers to Bris for short."])
    for number, chat in enumerate(chats):
        chat.send(history=[*chat.history, *chat.tool_step(RESULT, f"call_{number}")])
    assert [("for short" in chat.told, chat.rewrites) for chat in chats] == [(False, []), (True, [])]


def test_a_trimmed_history_keeps_the_opening_and_gets_again_what_it_has_lost(gateway, user, notes):
    chat = Chat(gateway, user)
    for question in NOTES:
        chat.ask(question, f"On that: {question}")
    opening, *_, choir, flour = chat.blocks
    del chat.history[:4]
    chat.ask(INVOICES)
    assert chat.blocks[:3] == [opening, choir, flour] and "zinc" in chat.blocks[3]
    assert CHOIR in chat.prompts[-1][1] and choir in chat.prompts[-1][1]
    chat.ask(FERRET)
    assert chat.rewrites == [4]


def test_a_request_that_begins_with_a_tool_result_gets_its_block(gateway, user, notes):
    chat = Chat(gateway, user)
    chat.history += [*says(FERRET), *chat.tool_step(RESULT)]
    chat.send("")
    chat.send(history=[*chat.history, *chat.tool_step(RESULT)])
    assert "Bristow" in chat.told and not chat.rewrites


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [("DELETE", "", None), ("PATCH", "", {"content": "Receipts get no number."}), ("POST", "/suppress", None)],
)
def test_what_is_deleted_or_hidden_leaves_the_prompt_and_the_rest_stays(gateway, user, notes, method, path, body):
    word = f"tin{user}"
    [key] = teach(gateway, user, [f"The prefix of older invoices was {word}."])
    chat = Chat(gateway, user)
    chat.ask(FERRET)
    assert word in chat.ask(INVOICES)
    gateway.api(method, f"/memories/{key}{path}", user, body)
    assert path or not gateway.on_disk(word)
    chat.ask(CHOIR)
    assert word not in chat.told and "zinc" in chat.told and chat.prompts[2][:3] == chat.prompts[1][:3]
    if path:
        gateway.api("POST", f"/memories/{key}/restore", user)
    chat.ask(FLOUR)
    assert chat.rewrites == [2]


def test_what_a_guest_has_hidden_does_not_come_back_with_a_merge(gateway, user, notes):
    chat = Chat(gateway, user)
    chat.ask(FERRET)
    chat.ask(INVOICES)
    gateway.api("POST", f"/memories/{notes[0]}/suppress", user)
    chat.user = f"{user}-account"
    gateway.api("POST", "/merge", chat.user, {"guest": user})
    chat.ask(CHOIR)
    assert "Bristow" not in chat.told and "zinc" in chat.told


def test_deleting_a_conversation_leaves_the_prompt_of_one_that_opened_alike(gateway, user, notes):
    kept, deleted = (Chat(gateway, user, headers={"X-Conversation-Id": name}) for name in ("kept", "deleted"))
    for chat in (kept, deleted):
        assert "Bristow" in chat.ask(FERRET)
    gateway.api("DELETE", "/conversations/deleted", user)
    kept.ask(INVOICES)
    assert not kept.rewrites


def test_a_request_to_forget_and_a_misread_fact_leave_the_prompt(gateway, user):
    for text in ("I live in Ghent.", "I work at Solvay.", "I am allergic to kiwi."):
        tell(gateway, user, text)
    chat = Chat(gateway, user)
    chat.ask("Name a planet.")
    gateway.chat(user, "Forget that I am allergic to kiwi.")
    chat.ask("Name a metal.")
    assert "kiwi" not in chat.told and "Ghent" in chat.told
    fact = next(fact for fact in gateway.api("GET", "/facts", user)["data"] if fact["object"] == "Ghent")
    gateway.api("POST", f"/facts/{fact['id']}/suppress", user)
    chat.ask("Name a tree.")
    chat.ask("Name a river.")
    assert "Ghent" not in chat.told and "Solvay" in chat.told and chat.rewrites == [1, 2]


def test_a_name_that_a_fact_took_from_a_deleted_turn_is_erased_with_it(gateway, user):
    tell(gateway, user, "My daughter is called Ysolde.")
    tell(gateway, user, "My daughter is allergic to sesame.")
    assert '(of Ysolde): "My daughter is allergic to sesame."' in Chat(gateway, user).ask("Name a planet.")
    gateway.api("DELETE", f"/memories/{gateway.memories(user)[0]['id']}", user)
    assert not gateway.on_disk("Ysolde")


@pytest.mark.parametrize("whole_user", [False, True])
def test_a_deletion_that_overtakes_the_reply_leaves_no_copy(gateway, user, whole_user):
    [key] = teach(gateway, user, [f"My ferret is called Quill{user}."])
    with gateway.sdk(user).chat.completions.create(model="held", messages=says(FERRET), stream=True) as stream:
        next(stream)
        assert f"Quill{user}" in gateway.provider.block
        gateway.api("DELETE", "" if whole_user else f"/memories/{key}", user)
        gateway.provider.release.set()
        list(stream)
    assert not gateway.on_disk(f"Quill{user}")


def test_retention_erases_the_copies_too(start_gateway, user):
    gateway = start_gateway(memory={"lifecycle": {"retention_days": 30, "background": False}})
    then = (gateway.services.memory.engine.clock() - timedelta(days=29)).isoformat()
    gateway.api("POST", "/conversations", user, {"messages": [says(NOTES[FERRET])[0] | {"created_at": then}]})
    assert "Bristow" in Chat(gateway, user).ask(FERRET)
    gateway.api("POST", "/flush", user)
    gateway.services.memory.engine.clock = lambda now=gateway.services.memory.engine.clock: now() + timedelta(days=2)
    assert gateway.on_disk("user: My ferret")
    assert gateway.api("POST", "/maintenance", user)["expired"] and not gateway.on_disk("user: My ferret")


def test_what_is_kept_for_replay_is_bounded_and_the_live_conversation_stays(gateway, user, notes, monkeypatch):
    monkeypatch.setattr(prompts, "MAX_PROMPTS", 3)
    monkeypatch.setattr(prompts, "MAX_CHARACTERS", 6 * prompts.PER_BLOCK)
    monkeypatch.setattr("memory_core.recall.prompt.PRUNE_EVERY", 1)
    chat = Chat(gateway, user)
    for number, question in enumerate(NOTES):
        chat.ask(question)
        for other in (INVOICES, CHOIR):
            gateway.block_for(user, f"{other} ({number})")
    with gateway.services.memory.engine.store.reading(Owner(user)) as ledger:
        kept = [
            ledger.connection.execute(rows.table.select().where(rows.mine)).all()
            for rows in (ledger.prompts, ledger.blocks)
        ]
    assert not chat.rewrites and list(map(len, kept)) == [3, 6]


@pytest.mark.parametrize("link", ["previous_response_id", "conversation"])
@pytest.mark.parametrize("mode", ["on", "read"])
def test_a_conversation_that_the_provider_holds_gets_each_line_once(gateway, user, notes, link, mode):
    sent, fields = [], {"conversation": f"conv_{user}"} if link == "conversation" else {}

    def respond(given):
        body = {"model": "any", "instructions": "Be brief.", "input": given} | fields
        answer = gateway.http.post(f"/u/{user}/v1/responses", json=body, headers={"X-Memory": mode})
        fields[link] = fields.get("conversation") or answer.json()["id"]
        sent.append(pieces_of(gateway.provider.last.body))

    for given in (
        FERRET,
        INVOICES,
        [{"type": "function_call_output", "call_id": "1", "output": RESULT}],
        INVOICES,
        FERRET,
    ):
        respond(given)
    assert len({instructions for instructions, _ in sent}) == 1 and "Bristow" in sent[0][0]
    assert [("zinc" in item, "Bristow" in item) for _, item in sent] == [(step == 1, False) for step in range(5)]
    gateway.api("DELETE", f"/memories/{notes[0]}", user)
    respond(CHOIR)
    assert "Bristow" not in str(sent[-1])


def test_an_anthropic_thread_keeps_its_system_prompt_and_is_sent_anew_after_a_deletion(gateway, user, notes):
    chat = Chat(gateway, user, "messages", thread={"type": "create"})

    def go_on(history):
        chat.fields["thread"] = {"type": "continue", "previous_message_id": chat.answer.json()["id"]}
        return chat.post(history)

    chat.history += says(FERRET)
    chat.send("")
    call, result = chat.tool_step(RESULT)
    chat.system = ""
    chat.answer = go_on([result])
    assert "system" not in gateway.provider.last.body and not gateway.provider.block
    chat.answer = go_on(says(INVOICES))
    assert "system" not in gateway.provider.last.body and "zinc" in gateway.provider.block
    gateway.api("DELETE", f"/memories/{notes[0]}", user)
    refusal = go_on([result])
    assert (refusal.status_code, refusal.json()["error"]["details"]) == (404, {"error_code": "thread_not_found"})
    chat.fields["thread"] = {"type": "create"}
    chat.send(history=[*chat.history, call, result])
    assert "Bristow" not in chat.told and go_on([result]).is_success


def test_the_system_setting_writes_the_whole_block_anew_on_each_turn(start_gateway, user):
    gateway = start_gateway(apps={"recalled_turns": "system"})
    teach(gateway, user)
    for api in APIS:
        chat = Chat(gateway, user, api, system="")
        chat.ask(FERRET, tool_results=[RESULT])
        chat.ask(INVOICES)
        assert chat.rewrites == [2] and len(chat.blocks) == 1
        assert '"system"' in chat.prompts[-1][0] and "zinc" in chat.prompts[-1][0]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_said_in_between_the_prompt_only_grows_and_no_line_comes_twice(gateway, user, notes, seed):
    draw = random.Random(seed)
    news = [f"I have moved to {town}." for town in ("Ghent", "Haifa", "Turku")]
    news += ["My sister is called Ines.", "Ines is married to Joris.", "Always answer in Dutch.", "That is wrong!"]
    questions = [*NOTES, "Who is Joris to me?", "Where do I live?", "Go on."]
    chats = [Chat(gateway, user, api, draw.choice(["", "Be brief."])) for api in APIS[:2]]
    for step in range(24):
        chat = draw.choice(chats)
        chat.ask(draw.choice(news + questions), f"Reply {step}. {LONG}", [RESULT] * draw.choice([0, 0, 2]))
    for chat in chats:
        records = [line for line in chat.told.splitlines() if line[:4].isdigit()]
        assert not chat.rewrites and len(records) == len(set(records))
