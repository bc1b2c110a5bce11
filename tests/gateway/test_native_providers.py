"""Anthropic and Gemini through LiteLLM, answered in their own wire formats."""

import contextvars
import json

import httpx
import openai
import pytest
import respx

from gateway.providers.library import litellm
from gateway.settings import load_settings
from tests.support.chats import APIS, Chat
from tests.support.gateway import says

TOOLS = [{"type": "function", "function": {"name": "forecast", "parameters": {"type": "object", "properties": {}}}}]


class Anthropic:
    model, url, key_header = "anthropic/claude-sonnet-4-5", r"https://api\.anthropic\.com/v1/messages", "x-api-key"
    refusal = {"type": "error", "error": {"type": "rate_limit_error", "message": "slow down"}}  # noqa: RUF012

    def system(self, body):
        return " ".join(part["text"] for part in body["system"])

    def tool_names(self, body):
        return [tool["name"] for tool in body["tools"]]

    def whole(self, tool):
        call = {"type": "tool_use", "id": "toolu_1", "name": "forecast", "input": {"city": "Ghent"}}
        content = [call if tool else {"type": "text", "text": "Hello there."}]
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-sonnet-4-5"}
        usage = {"input_tokens": 9, "output_tokens": 3}
        return head | {"content": content, "stop_reason": "tool_use" if tool else "end_turn", "usage": usage}

    def events(self, tool, cut=False):
        whole = self.whole(tool)
        block = whole["content"][0] | ({"input": {}} if tool else {"text": ""})
        kind, field = ("input_json_delta", "partial_json") if tool else ("text_delta", "text")
        pieces = ['{"city": ', '"Ghent"}'] if tool else ["Hello ", "there."]
        events = [
            {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            *({"type": "content_block_delta", "index": 0, "delta": {"type": kind, field: piece}} for piece in pieces),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": {"output_tokens": 3}},
            {"type": "message_stop"},
        ]
        return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events[: 3 if cut else None])


class Gemini:
    model, url, key_header = (
        "gemini/gemini-2.5-flash",
        r"https://generativelanguage\.googleapis\.com/",
        "x-goog-api-key",
    )
    refusal = {"error": {"code": 429, "message": "slow down", "status": "RESOURCE_EXHAUSTED"}}  # noqa: RUF012

    def system(self, body):
        return " ".join(part["text"] for part in body["system_instruction"]["parts"])

    def tool_names(self, body):
        return [tool["name"] for tool in body["tools"][0]["function_declarations"]]

    def whole(self, tool, text="Hello there.", last=True):
        part = {"functionCall": {"name": "forecast", "args": {"city": "Ghent"}}} if tool else {"text": text}
        candidate = {"index": 0, "content": {"role": "model", "parts": [part]}} | (
            {"finishReason": "STOP"} if last else {}
        )
        usage = {"promptTokenCount": 9, "candidatesTokenCount": 3, "totalTokenCount": 12}
        return {"candidates": [candidate], "usageMetadata": usage}

    def events(self, tool, cut=False):
        chunks = [self.whole(tool)] if tool else [self.whole(tool, "Hello ", last=False), self.whole(tool, "there.")]
        return "".join(f"data: {json.dumps(chunk)}\r\n\r\n" for chunk in chunks[: 1 if cut else None])


@pytest.fixture(params=[Anthropic(), Gemini()], ids=["anthropic", "gemini"])
def wire(request):
    return request.param


@pytest.fixture
def gateway(start_gateway, monkeypatch):
    """The shipped `model_list`."""
    monkeypatch.setattr(litellm(), "disable_aiohttp_transport", True)  # respx sees only httpx's own transport
    for name in ("ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, "provider-key")
    return start_gateway(model_list=load_settings(None).model_list)


@pytest.fixture
def endpoint(wire):
    with respx.mock(assert_all_called=False) as router:
        router.route(host="127.0.0.1").pass_through()
        yield router.post(url__regex=wire.url)


def answer_with(endpoint, wire, stream, tool=False, cut=False):
    if stream:
        endpoint.respond(content=wire.events(tool, cut), content_type="text/event-stream")
    else:
        endpoint.respond(json=wire.whole(tool))


def complete(gateway, user, wire, text, stream, **fields):
    chat, request = gateway.sdk(user).chat.completions, {"model": wire.model, "messages": says(text)} | fields
    if not stream:
        return chat.create(**request)
    state = openai.lib.streaming.chat.ChatCompletionStreamState()
    for chunk in chat.create(**request, stream=True, stream_options={"include_usage": True}):
        state.handle_chunk(chunk)
    return state.get_final_completion()


@pytest.mark.parametrize("stream", [False, True])
def test_the_block_arrives_and_the_reply_comes_back_and_is_learned(gateway, wire, endpoint, user, stream):
    gateway.chat(user, "My ferret is called Bristow.")
    answer_with(endpoint, wire, stream)
    brief = {"role": "system", "content": "Be brief."}
    answer = complete(gateway, user, wire, "", stream, messages=[brief, *says("Greet my ferret.")])
    sent = endpoint.calls.last.request
    assert "Bristow" in wire.system(json.loads(sent.content))
    assert sent.headers[wire.key_header] == "provider-key" and "app-key" not in str(sent.headers.raw)
    assert (answer.choices[0].message.content, answer.choices[0].finish_reason) == ("Hello there.", "stop")
    assert answer.usage.total_tokens == 12 and gateway.stored(user)[-1] == "Hello there."


@pytest.mark.parametrize("stream", [False, True])
def test_tools_are_translated_both_ways(gateway, wire, endpoint, user, stream):
    answer_with(endpoint, wire, stream, tool=True)
    [choice] = complete(gateway, user, wire, "Rain?", stream, tools=TOOLS).choices
    assert wire.tool_names(json.loads(endpoint.calls.last.request.content)) == ["forecast"]
    assert json.loads(choice.message.tool_calls[0].function.arguments) == {"city": "Ghent"}
    assert choice.finish_reason == "tool_calls"


@pytest.mark.parametrize("stream", [False, True])
def test_an_error_keeps_its_status_body_and_retry_after(gateway, wire, endpoint, user, stream):
    endpoint.mock(return_value=httpx.Response(429, json=wire.refusal, headers={"Retry-After": "12"}))
    answer = gateway.chat(user, "hi", model=wire.model, stream=stream)
    assert (answer.status_code, answer.json(), answer.headers["retry-after"]) == (429, wire.refusal, "12")
    assert endpoint.call_count == 1


def test_a_cut_stream_never_looks_finished(gateway, wire, endpoint, user):
    answer_with(endpoint, wire, stream=True, cut=True)
    text = gateway.chat(user, "hi", model=wire.model, stream=True).text
    assert "Hello " in text and '"error"' in text and '"stop"' not in text and "[DONE]" not in text


def test_a_missing_provider_key_is_named(gateway, wire, endpoint, user, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.delenv(name)
    answer = gateway.chat(user, "hi", model=wire.model)
    assert 400 <= answer.status_code < 500 and "_API_KEY" in answer.json()["error"]["message"]
    assert not endpoint.called


async def test_collecting_an_abandoned_stream_sets_no_context_variable():
    """The collector can run inside `ContextVar.set`, and Python 3.11 does not survive a second one there."""
    stream = await litellm().acompletion("openai/any", says("Hello"), stream=True, mock_response="Hi there")
    before = dict(contextvars.copy_context())
    stream.__del__()
    assert dict(contextvars.copy_context()) == before


@pytest.mark.parametrize("api", APIS)
def test_a_mock_response_is_streamed_to_its_end(start_gateway, user, api):
    params = {"model": "openai/any", "mock_response": "Hi there, you."}
    gateway = start_gateway(model_list=[{"model_name": "*", "litellm_params": params}])
    answer = Chat(gateway, user, api, stream=True).post(says("Hello."))
    assert "broke off" not in answer.text, answer.text
    assert gateway.stored(user) == ["Hello.", "Hi there, you."]
