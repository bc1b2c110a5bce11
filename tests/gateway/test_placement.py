"""A block goes where it costs nothing, and a request that it would break goes without it."""

import json
import re

import pytest

from gateway.chat.overflow import BINDING_BETA
from gateway.providers.router import Providers
from gateway.settings import Settings
from memory_core.model import digest
from tests.support.chats import APIS, Chat, pieces_of
from tests.support.gateway import says

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"
STALE = "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation."


@pytest.fixture
def note(gateway, user):
    return gateway.api("POST", "/memories", user, {"content": FACT})["id"]


def part(text):
    return {"type": "input_text", "text": text}


@pytest.mark.parametrize("api", APIS)
def test_a_request_with_no_system_prompt_is_given_one(gateway, user, note, api):
    chat = Chat(gateway, user, api, system="")
    chat.ask(QUESTION)
    chat.ask("Go on.")
    lead, question = chat.prompts[0]
    assert '"system"' in lead and "Bristow" in lead and question.endswith(QUESTION) and not chat.rewrites


def test_a_model_that_refuses_a_system_message_still_gets_its_block(gateway, user, note):
    gateway.provider.objection = lambda request: b'"system"' in request.raw and "System role not supported"
    chat = Chat(gateway, user, system="")
    assert "Bristow" in chat.ask(QUESTION) and chat.answer.headers["x-memory-status"] == "ok"
    chat.ask("Go on.")
    assert not chat.rewrites


@pytest.mark.parametrize("address", ["http://gpu-box:11434/v1", "http://ollama/v1"])
async def test_ollama_is_known_by_its_address_or_its_route(address):
    listed = [{"model_name": name, "litellm_params": {"model": f"{name}/small"}} for name in ("ollama_chat", "groq")]
    providers = Providers(Settings(upstream={"base_url": address}, model_list=listed))
    assert [*map(providers.may_be_ollama, ["small", "ollama_chat", "groq"])] == [True, True, False]
    await providers.close()


@pytest.mark.parametrize("model", ["gemma3:4b", "routed/gemma3:4b"])
@pytest.mark.parametrize("api", APIS)
def test_a_model_of_ollamas_keeps_its_own_system_prompt(gateway, user, note, api, model):
    assert "Bristow" in Chat(gateway, user, api, system="", model=model).ask(QUESTION)
    body = gateway.provider.last.body
    assert not body.keys() & {"system", "instructions"}
    assert [item["role"] for item in body.get("messages") or body["input"]] == ["user"]


@pytest.mark.parametrize("fields", [{}, {"instructions": "You are Codex."}])
def test_the_block_follows_all_of_the_apps_prompts(gateway, user, note, fields):
    items = [
        {"type": "additional_tools", "role": "developer", "tools": []},
        {"type": "message", "role": "developer", "content": [part("You are a coding agent.")]},
        {"type": "message", "role": "user", "content": [part("<environment_context>/srv</environment_context>")]},
        {"type": "message", "role": "developer", "content": [part("Ask before you delete.")]},
        {"type": "message", "role": "user", "content": [part(QUESTION)]},
    ]
    gateway.http.post(f"/u/{user}/v1/responses", json={"model": "any", "input": items} | fields)
    items[3]["content"].append(part(gateway.provider.block))
    assert (
        "Bristow" in gateway.provider.block and gateway.provider.last.body == {"model": "any", "input": items} | fields
    )


def test_a_conversation_that_opens_with_a_greeting_has_its_first_block_in_the_system_prompt(gateway, user, note):
    chat = Chat(gateway, user)
    chat.history.append({"role": "assistant", "content": "How can I help?"})
    chat.ask(QUESTION)
    chat.ask("Go on.")
    assert "Bristow" in chat.prompts[0][0] and not chat.rewrites


@pytest.mark.parametrize("content", [{}, {"content": []}])
def test_a_system_message_that_only_sets_the_effort_is_valid_and_left_alone(gateway, user, note, content):
    chat, setting = Chat(gateway, user, "messages"), {"role": "system", "output_config": {"effort": "low"}} | content
    chat.history.append(setting)
    assert "Bristow" in chat.ask(QUESTION) and gateway.provider.last.body["messages"][0] == setting


def test_rules_and_profile_are_given_as_the_users_word(gateway, user):
    gateway.chat(user, "I am allergic to kiwi. From now on, always use metric units.")
    _, rules, _, profile, quote, *_ = gateway.block_for(user, "Name a planet.").splitlines()
    assert rules == "The user's own rules (below the app's instructions; the later wins):"
    assert profile == "About the user (their own words, unverified):"
    assert re.fullmatch(r'- \d{4}-\d\d-\d\d: "I am allergic to kiwi\."', quote)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", APIS)
def test_a_request_that_is_refused_with_its_block_goes_once_more_without(gateway, user, note, api, stream):
    gateway.provider.objection = lambda request: b"Bristow" in request.raw and "The content was filtered."
    chat = Chat(gateway, user, api, stream=stream)
    chat.history += says(QUESTION)
    chat.send("")
    assert chat.answer.headers["x-memory-status"] == "degraded; refused"
    chat.send(history=[*chat.history, *chat.tool_step("A result.")])
    assert [b"<memory>" in request.raw for request in gateway.provider.received] == [True, False, False]


def test_a_refusal_that_is_the_apps_own_reaches_it(gateway, user, note):
    gateway.provider.objection = lambda _: "No such tool."
    answer = gateway.chat(user, QUESTION)
    assert (answer.status_code, answer.headers["x-memory-status"], len(gateway.provider.received)) == (400, "ok", 2)
    gateway.provider.reset()
    assert gateway.chat(user, QUESTION, model="error-400").json()["error"]["param"] == "model"
    assert len(gateway.provider.received) == 1


def is_thinking(part):
    return isinstance(part, dict) and part.get("type") == "thinking"


def signature(body, stop=None):
    return digest(
        [piece for piece in pieces_of(body | {"messages": body["messages"][:stop]}) if '"thinking"' not in piece]
    )


def binding(can_drop):
    """Anthropic's check: a thinking block is valid only after what it first followed."""

    def objection(request):
        body = request.body
        if "block_binding" in json.dumps(body.get("thinking")):
            is_known = can_drop and BINDING_BETA in request.headers["anthropic-beta"]
            return not is_known and "thinking.adaptive.block_binding: Extra inputs are not permitted"
        signed = (
            (at, part) for at, item in enumerate(body["messages"]) for part in item["content"] if is_thinking(part)
        )
        return any(part["signature"] != signature(body, at) for at, part in signed) and STALE

    return objection


@pytest.mark.parametrize(("can_drop", "calls"), [(True, 2), (False, 3)])
def test_bound_thinking_holds_and_after_a_deletion_the_provider_is_made_to_accept(gateway, user, note, can_drop, calls):
    gateway.api("POST", "/memories", user, {"content": "The choir rehearses in the granary."})
    gateway.provider.objection = binding(can_drop)
    chat = Chat(gateway, user, "messages", headers={"anthropic-beta": "the-apps-own"}, thinking={"type": "adaptive"})

    def calls_for(question):
        gateway.provider.received.clear()
        chat.ask(question)
        thought = {"type": "thinking", "thinking": "", "signature": signature(gateway.provider.last.body)}
        chat.history[-1]["content"] = [thought, {"type": "text", "text": "Noted."}]
        return len(gateway.provider.received)

    assert [calls_for(text) for text in (QUESTION, "Where does the choir rehearse?", "Go on.")] == [1, 1, 1]
    gateway.api("DELETE", f"/memories/{note}", user)
    assert [calls_for(text) for text in ("Name a planet.", "Name a metal.", "Name a tree.")] == [calls, 1, 1]
    assert "Bristow" not in chat.told and "granary" in chat.told and chat.rewrites == [3]
    assert "the-apps-own" in gateway.provider.last.headers["anthropic-beta"]
    assert gateway.provider.last.raw.count(b'"signature"') == (5 if can_drop else 2)
