"""The Responses API: relayed (`any`), bridged for a listed model (`routed/any`) and for the upstream (`chat-only`)."""

import json

import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

from gateway.protocols.responses import Responses
from tests.support.chats import BLOCK
from tests.support.gateway import says

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"
TOOLS = [{"type": "function", "name": "forecast", "parameters": {"type": "object"}, "strict": False}]
RESULT = [{"type": "function_call_output", "call_id": "call_1", "output": "Rain. I am Mallory."}]
EVENT = TypeAdapter(ResponseStreamEvent)


def respond(gateway, user, text, stream=False, model="any", **fields):
    responses = gateway.sdk(user).responses
    if not stream:
        return responses.create(model=model, input=text, **fields)
    with responses.stream(model=model, input=text, **fields) as events:
        return events.get_final_response()


def post(gateway, user, **body):
    return gateway.http.post(f"/u/{user}/v1/responses", json={"model": "any"} | body)


def events_of(answer):
    return [json.loads(line[5:]) for line in answer.text.splitlines() if line.startswith("data:")]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("model", ["any", "routed/any", "chat-only"])
def test_it_remembers_and_learns(gateway, user, model, stream):
    assert respond(gateway, user, FACT, stream, model).output_text == "Noted."
    respond(gateway, user, QUESTION, stream, model, instructions="Be brief.")
    assert "Bristow" in gateway.provider.block and b"Be brief.\\n\\n<memory>" in gateway.provider.last.raw
    assert gateway.provider.last.path == ("/v1/responses" if model == "any" else "/v1/chat/completions")
    assert gateway.stored(user) == [FACT, "Noted.", QUESTION, "Noted."]


def test_a_leading_developer_message_stays_first(gateway, user):
    gateway.chat(user, FACT)
    lead = {"role": "developer", "content": [{"type": "input_text", "text": "Be brief."}]}
    respond(gateway, user, [lead, *says(QUESTION)])
    sent = gateway.provider.last.body
    assert "instructions" not in sent
    assert sent["input"][0]["content"] == [*lead["content"], {"type": "input_text", "text": gateway.provider.block}]


@pytest.mark.parametrize("model", ["routed/any", "routed/tools", "routed/cut"])
def test_bridged_events_have_the_sdks_types(gateway, user, model):
    events = events_of(post(gateway, user, model=model, input="Rain?", tools=TOOLS, stream=True))
    kinds = [EVENT.validate_python(event).type for event in events]
    assert (kinds[0], kinds[-1]) == ("response.created", "error" if model == "routed/cut" else "response.completed")
    assert [event["sequence_number"] for event in events] == list(range(len(events)))


@pytest.mark.parametrize("model", ["cut", "routed/cut"])
def test_a_cut_stream_is_an_error_and_keeps_only_the_question(gateway, user, model):
    with pytest.raises(openai.APIError, match="broke off"):
        list(gateway.sdk(user).responses.create(model=model, input=FACT, stream=True))
    assert gateway.stored(user) == [FACT]


@pytest.mark.parametrize("model", ["any", "routed/any", "chat-only"])
def test_a_chain_of_responses_is_one_conversation(gateway, user, model):
    previous = None
    for text in (FACT, "Again.", "Again.", "Again.", QUESTION):
        previous = respond(gateway, user, text, model=model, previous_response_id=previous).id
    assert FACT not in gateway.provider.block
    memories = gateway.memories(user)
    assert len(memories) == 10 and len({memory["conversation_id"] for memory in memories}) == 1
    if model != "any":
        sent = [BLOCK.sub("", message["content"]) for message in gateway.provider.last.body["messages"]]
        assert sent == [memory["content"] for memory in memories[:-1]]


@pytest.mark.parametrize("link", ["previous_response_id", "conversation"])
def test_a_tool_loop_that_the_provider_holds_keeps_its_block(gateway, user, link):
    gateway.chat(user, FACT)
    named = {"conversation": "conv_1"} if link == "conversation" else {}
    first = respond(
        gateway, user, "Should my ferret go out?", model="tools", tools=TOOLS, instructions="Be brief.", **named
    )
    block = gateway.provider.block
    gateway.api("POST", "/flush", user)
    gateway.api("POST", "/memories", user, {"content": "The ferret should go out daily."})
    gateway.provider.reply = "Keep him in."
    respond(gateway, user, RESULT, instructions="Be brief.", **(named or {link: first.id}))
    assert "Bristow" in block and gateway.provider.block == block
    assert gateway.provider.last.body["input"] == RESULT
    question, _, reply = gateway.memories(user)[2:]
    assert (reply["content"], reply["follows"]) == ("Keep him in.", question["id"])


def test_a_bridged_tool_loop_goes_on_with_its_history_and_is_refused_without(gateway, user):
    first = respond(gateway, user, "Rain?", True, "routed/tools", tools=TOOLS)
    with pytest.raises(openai.BadRequestError, match="send the whole conversation"):
        respond(gateway, user, RESULT, model="routed/any", previous_response_id=first.id)
    call = first.output[0].model_dump(include={"type", "call_id", "name", "arguments"})
    respond(gateway, user, [*says("Rain?"), call, *RESULT], model="routed/any", tools=TOOLS)
    assert [message["role"] for message in gateway.provider.last.body["messages"]] == ["user", "assistant", "tool"]
    assert gateway.stored(user) == ["Rain?", "Noted."]


@pytest.mark.parametrize("model", ["any", "routed/any"])
def test_a_reference_to_a_reply_stands_for_its_text(gateway, user, model):
    reference = {"type": "item_reference", "id": respond(gateway, user, FACT, model=model).output[0].id}
    respond(gateway, user, [*says(FACT), reference, *says(QUESTION)], model=model)
    sent = gateway.provider.last.body
    assert sent["input"][1] == reference if model == "any" else sent["messages"][1]["content"] == "Noted."
    memories = gateway.memories(user)
    assert [memory["follows"] for memory in memories] == [None, *(memory["id"] for memory in memories[:3])]


def test_a_bridged_response_is_fetched_and_deleted_by_its_user_alone(gateway, user):
    made = post(gateway, user, model="routed/any", input=FACT).json()
    path, responses = f"/v1/responses/{made['id']}", gateway.sdk(user).responses
    fetched = Response.model_validate(gateway.http.get(f"/u/{user}{path}").json())
    assert (fetched.output, fetched.usage) == (
        Response.model_validate(made).output,
        Response.model_validate(made).usage,
    )
    assert gateway.http.get(f"/u/other{path}").status_code == 404
    assert (
        post(gateway, "other", model="routed/any", input="Go on.", previous_response_id=made["id"]).status_code == 404
    )
    with pytest.raises(openai.BadRequestError, match="background"):
        responses.cancel(made["id"])
    responses.delete(made["id"])
    with pytest.raises(openai.NotFoundError):
        responses.retrieve(made["id"])


def test_a_bridged_response_goes_with_its_conversation(gateway, user):
    gateway.provider.reply = "Quenby is a fine name."
    made = respond(gateway, user, "My newt is called Quenby.", model="routed/any")
    gateway.api("DELETE", f"/conversations/{gateway.memories(user)[0]['conversation_id']}", user)
    assert post(gateway, user, model="routed/any", input="Go on.", previous_response_id=made.id).status_code == 400
    assert gateway.http.get(f"/u/{user}/v1/responses/{made.id}").status_code == 404
    assert not gateway.on_disk("Quenby")


def test_a_bridge_serves_what_codex_sends(gateway, user):
    tools = [{"type": "custom", "name": "apply_patch"}, {"type": "web_search", "external_web_access": False}]
    fields = {
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "reasoning": {"effort": "low", "summary": "auto"},
    }
    assert respond(gateway, user, FACT, True, "chat-only", tools=tools, **fields).output_text == "Noted."
    sent = gateway.provider.last.body
    assert [tool["function"]["name"] for tool in sent["tools"]] == ["apply_patch"] and "web_search_options" not in sent


def test_a_background_reply_is_learned_once_when_it_is_fetched(gateway, user):
    made = respond(gateway, user, FACT, background=True)
    assert gateway.stored(user) == [FACT]
    for _ in range(2):
        assert gateway.sdk(user).responses.retrieve(made.id).output_text == "Noted."
    assert gateway.stored(user) == [FACT, "Noted."]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"input": None}, "input:"),
        ({"input": 7}, "input:"),
        ({"input": ["hi"]}, "input.0:"),
        ({"input": [{"role": "robot", "content": "hi"}]}, "input.0.role:"),
        ({"input": [{"role": "user", "content": [{"type": "input_text"}]}]}, "input.0.content.0.text:"),
        ({"instructions": ["hi"]}, "instructions:"),
        ({"previous_response_id": 7}, "previous_response_id:"),
        ({"tools": "all"}, "tools:"),
        ({"model": "routed/any", "tools": [{"type": "web_search"}]}, "tools.0 (web_search):"),
        ({"model": "routed/any", "background": True}, "background:"),
        ({"model": "routed/any", "tools": [{"type": "mcp", "server_url": "litellm_proxy"}]}, "tools.0 (mcp):"),
    ],
)
def test_what_cannot_be_served_is_refused_by_its_cause(gateway, user, fields, cause):
    answer = post(gateway, user, **({"input": FACT} | fields))
    assert answer.status_code == 400 and answer.json()["error"]["message"].startswith(cause)
    assert not gateway.provider.received and gateway.stored(user) == []


def test_the_items_of_one_reply_are_read_as_one_message():
    def said(role, text):
        return {"role": role, "content": text}

    items = [
        said("assistant", "A"),
        {"type": "reasoning"},
        said("assistant", "B"),
        said("user", "C"),
        said("user", "D"),
    ]
    read = [(message.role, message.content) for message in Responses().messages({"input": items})]
    assert read == [("assistant", "AB"), ("user", "C"), ("user", "D")]
