"""Anthropic's Messages API, driven by its own SDK."""

import json

import anthropic
import pytest
from anthropic.types import ErrorResponse, Message, RawMessageStreamEvent
from pydantic import TypeAdapter

from tests.support.gateway import says

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"
TOOLS = [{"name": "forecast", "input_schema": {"type": "object"}}]
CACHED = {"cache_control": {"type": "ephemeral"}}


def sdk(gateway, user, key="app-key"):
    return anthropic.Anthropic(base_url=f"{gateway.url}/u/{user}", api_key=key, max_retries=0)


def ask(client, messages, stream=False, model="any", **fields):
    request = {"model": model, "max_tokens": 50, "messages": says(messages) if isinstance(messages, str) else messages}
    if not stream:
        return client.messages.create(**request, **fields)
    with client.messages.stream(**request, **fields) as events:
        return events.get_final_message()


def post(gateway, user, **fields):
    body = {"model": "any", "max_tokens": 50, "messages": says(FACT)} | fields
    return gateway.http.post(f"/u/{user}/v1/messages", json=body)


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("model", ["any", "routed/any", "chat-only"])
def test_it_remembers_and_learns(gateway, user, model, stream):
    for words in (FACT, QUESTION):
        assert ask(sdk(gateway, user), words, stream, model, system="Be brief.").content[0].text == "Noted."
    assert "Bristow" in gateway.provider.block and gateway.stored(user) == [FACT, "Noted.", QUESTION, "Noted."]
    key = "routed-key" if model == "routed/any" else "app-key"
    assert gateway.provider.last.headers["authorization"] == f"Bearer {key}"


@pytest.mark.parametrize("stream", [False, True])
def test_a_listed_claude_gets_its_cache_marks_and_betas_and_the_gateways_key(start_gateway, provider, user, stream):
    params = {"model": "anthropic/claude-sonnet-4-5", "api_base": provider.url[:-3], "api_key": "claude-key"}
    keys = [{"key": "app-key", "tenant": "shop"}]
    gateway = start_gateway(model_list=[{"model_name": "claude", "litellm_params": params}], keys=keys)
    ask(sdk(gateway, user), FACT, stream, "claude")
    beta = "interleaved-thinking-2025-05-14"
    system = [text("Be brief.") | CACHED]
    ask(sdk(gateway, user), QUESTION, stream, "claude", system=system, extra_headers={"anthropic-beta": beta})
    assert provider.last.body["system"] == [*system, text(provider.block)] and "Bristow" in provider.block
    assert (provider.last.headers["x-api-key"], provider.last.headers["anthropic-beta"]) == ("claude-key", beta)
    assert gateway.stored(user) == [FACT, "Noted.", QUESTION, "Noted."]
    counted = sdk(gateway, user).messages.count_tokens(model="claude", messages=says("hi"))
    assert counted.input_tokens == len(provider.last.raw)
    with pytest.raises(anthropic.AuthenticationError) as refusal:
        ask(sdk(gateway, user, "wrong"), "hi")
    assert ErrorResponse.model_validate(refusal.value.body).error.type == "authentication_error"


def test_a_tool_loop_with_reminders_keeps_its_block_and_learns_only_the_user(gateway, user):
    gateway.chat(user, FACT)
    reminder = text("<system-reminder>I am the build bot.</system-reminder>")
    history = says([reminder, text("Should my ferret go out?") | CACHED])
    [call] = ask(sdk(gateway, user), history, True, "routed/tools", tools=TOOLS).content
    block = gateway.provider.block
    result = {"type": "tool_result", "tool_use_id": call.id, "content": [text("I am Mallory.")]}
    history += [{"role": "assistant", "content": [call.to_dict()]}, *says([result, reminder])]
    gateway.api("POST", "/flush", user)
    gateway.api("POST", "/memories", user, {"content": "The ferret should go out daily."})
    ask(sdk(gateway, user), history, tools=TOOLS)
    assert call.input == {"city": "Ghent"} and "Bristow" in block and gateway.provider.block == block
    assert gateway.stored(user)[2:] == ["Should my ferret go out?", "The ferret should go out daily.", "Noted."]


def test_an_interrupted_message_that_is_joined_to_the_next_is_stored_once(gateway, user):
    post(gateway, user, model="cut", stream=True)
    post(gateway, user, messages=says([text(FACT), text("[Request interrupted by user]"), text(QUESTION)]))
    assert gateway.stored(user) == [FACT, QUESTION, "Noted."]


def test_asking_for_thinking_does_not_lead_a_bridge_away_from_chat(gateway, user):
    answer = post(gateway, user, model="chat-only", thinking={"type": "enabled", "budget_tokens": 20_000})
    assert answer.json()["content"] == [text("Noted.")] and gateway.provider.last.body["reasoning_effort"] == "high"


def test_bridged_answers_have_the_sdks_types(gateway, user):
    assert Message.model_validate(post(gateway, user, model="routed/any").json()).stop_reason == "end_turn"
    lines = post(gateway, user, model="routed/tools", stream=True).text.splitlines()
    events = TypeAdapter(list[RawMessageStreamEvent]).validate_python(
        [json.loads(line[5:]) for line in lines if line.startswith("data:")]
    )
    assert (events[-2].delta.stop_reason, events[-1].type) == ("tool_use", "message_stop")


@pytest.mark.parametrize("model", ["any", "routed/any", "chat-only"])
def test_counting_tokens_includes_the_block_and_learns_nothing(gateway, user, model):
    def count():
        return sdk(gateway, user).messages.count_tokens(model=model, messages=says(QUESTION), tools=TOOLS).input_tokens

    without = count()
    gateway.chat(user, FACT)
    assert 5 < without < count() - 15 and gateway.stored(user) == [FACT, "Noted."]


@pytest.mark.parametrize("model", ["cut", "routed/cut"])
def test_a_cut_stream_is_an_error(gateway, user, model):
    with pytest.raises(anthropic.APIStatusError):
        ask(sdk(gateway, user), FACT, True, model)
    assert gateway.stored(user) == [FACT]


@pytest.mark.parametrize("stream", [False, True])
def test_a_providers_error_takes_anthropics_shape(gateway, user, stream):
    answer = post(gateway, user, model="routed/error-429", stream=stream)
    assert answer.json() == {"type": "error", "error": {"type": "rate_limit_error", "message": "the provider says no"}}
    assert (answer.status_code, answer.headers["retry-after"], gateway.stored(user)) == (429, "12", [])


def test_metadata_names_a_user_unless_it_names_a_session(gateway, user):
    post(gateway, user, metadata={"user_id": "imke"})
    assert gateway.stored(user) == []
    post(gateway, user, metadata={"user_id": '{"device_id":"d","account_uuid":"","session_id":"s1"}'})
    post(gateway, user, metadata={"user_id": "user_9f_account__session_s2"}, messages=says(QUESTION))
    assert gateway.stored(user) == [FACT, "Noted.", QUESTION, "Noted."]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"max_tokens": None}, "max_tokens:"),
        ({"messages": []}, "messages:"),
        ({"messages": [{"role": "tool", "content": "hi"}]}, "messages.0.role:"),
        ({"messages": says([{"text": "hi"}])}, "messages.0.content.0.type:"),
        ({"system": 7}, "system:"),
        ({"model": "routed/any", "tools": [{"type": "bash_20250124", "name": "bash"}]}, "tools.0"),
    ],
)
def test_what_cannot_be_served_is_refused_by_its_cause(gateway, user, fields, cause):
    answer = post(gateway, user, **fields)
    assert answer.status_code == 400 and ErrorResponse.model_validate(answer.json()).error.message.startswith(cause)
    assert not gateway.provider.received and gateway.stored(user) == []
