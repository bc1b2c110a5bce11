"""The app gets what the provider would have given it, on both routes."""

import json

import httpx
import openai
import pytest

from tests.support.gateway import says
from tests.support.provider import REFUSAL
from tests.support.servers import eventually, free_port

both_routes = pytest.mark.parametrize("route", ["", "routed/"], ids=["relay", "litellm"])
TOOLS = [{"type": "function", "function": {"name": "forecast", "parameters": {"type": "object"}}}]


@both_routes
@pytest.mark.parametrize("stream", [False, True])
def test_the_next_conversation_remembers(gateway, user, route, stream):
    chat = gateway.sdk(user).chat.completions
    answer = chat.create(model=f"{route}any", messages=says("My ferret is called Bristow."), stream=stream)
    text = "".join(c.choices[0].delta.content or "" for c in answer) if stream else answer.choices[0].message.content
    assert text == "Noted."
    chat.create(model=f"{route}any", messages=says("What is my ferret's name?"))
    assert "user: My ferret is called Bristow." in gateway.provider.block


def test_the_relay_changes_no_byte_when_memory_has_nothing_to_say(gateway, user):
    raw = b'{ "model":"any",\n"messages":[{"role":"user","content":"h\\u00e9"}], "seed": 12345678901234567890123}'
    answer = gateway.http.post(f"/u/{user}/v1/chat/completions?api-version=1", content=raw)
    assert (gateway.provider.last.raw, gateway.provider.last.path) == (raw, "/v1/chat/completions?api-version=1")
    assert answer.content == httpx.post(f"{gateway.provider.url}/chat/completions", content=raw).content
    assert answer.headers["x-request-id"] == "req-7" and "set-cookie" not in answer.headers


def test_a_relayed_stream_is_the_providers_own_bytes(gateway, user):
    body = {"model": "any", "messages": says("hi"), "stream": True, "stream_options": {"include_usage": True}}
    direct = httpx.post(f"{gateway.provider.url}/chat/completions", json=body)
    assert gateway.http.post(f"/u/{user}/v1/chat/completions", json=body).content == direct.content


def test_half_a_surrogate_pair_in_a_chunk_costs_the_reply_no_other_text(gateway, user):
    gateway.provider.reply = "Some \ud83dbroken emoji."
    gateway.chat(user, "Send me an emoji.", stream=True)
    assert gateway.stored(user) == ["Send me an emoji.", "Some \ufffdbroken emoji."]


@both_routes
def test_images_and_the_apps_prompt_arrive_beside_the_block(gateway, user, route):
    gateway.chat(user, "My ferret is called Bristow.")
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    question = {"role": "user", "content": [{"type": "text", "text": "Is this my ferret?"}, image]}
    gateway.chat(user, [{"role": "system", "content": "Be kind."}, question], model=f"{route}any", top_k=3)
    system, sent = gateway.provider.last.body["messages"]
    assert system["content"].startswith("Be kind.\n\n<memory>") and "Bristow" in system["content"]
    assert sent == question and gateway.provider.last.body["top_k"] == 3


@both_routes
@pytest.mark.parametrize("stream", [False, True])
def test_of_several_choices_all_arrive_and_the_first_is_learned(gateway, user, route, stream):
    answer = gateway.chat(user, "Name a bird.", model=f"{route}any", n=2, stream=stream)
    assert "Choice" in answer.text and '"error"' not in answer.text
    assert gateway.stored(user) == ["Name a bird.", "Noted."]


@both_routes
def test_streamed_tool_calls_and_usage_arrive_whole(gateway, user, route):
    request = {"model": f"{route}tools", "messages": says("Rain?"), "tools": TOOLS}
    with gateway.sdk(user).chat.completions.create(**request, stream=True, stream_options={"include_usage": True}) as s:
        chunks = list(s)
    calls = [call for chunk in chunks for choice in chunk.choices for call in choice.delta.tool_calls or []]
    assert json.loads("".join(call.function.arguments for call in calls)) == {"city": "Ghent"}
    assert chunks[-1].usage.total_tokens == 15
    assert gateway.stored(user) == ["Rain?"]


@both_routes
def test_a_chunk_leaves_before_the_next_is_written_and_a_hang_up_stops_the_provider(gateway, user, route):
    gateway.provider.reply = "Never finished reply"
    with gateway.sdk(user).chat.completions.create(
        model=f"{route}held", messages=says("I row."), stream=True
    ) as stream:
        assert next(stream).choices[0].delta.content == "Never "
    assert gateway.provider.hung_up.wait(30)
    assert eventually(lambda: gateway.stored(user)) == ["I row."]


@both_routes
def test_a_hang_up_stops_an_unstreamed_call(gateway, user, route):
    body = {"model": f"{route}held", "messages": says("hi")}
    with pytest.raises(httpx.ReadTimeout):
        gateway.http.post("/v1/chat/completions", json=body, timeout=httpx.Timeout(30, read=1.5))
    assert gateway.provider.hung_up.wait(30)


def test_an_accepted_question_is_kept_though_the_app_gives_up_on_an_unstreamed_reply(gateway, user):
    body = {"model": "stalling", "messages": says("I row.")}
    with pytest.raises(httpx.ReadTimeout):
        gateway.http.post(f"/u/{user}/v1/chat/completions", json=body, timeout=httpx.Timeout(30, read=2))
    assert eventually(lambda: gateway.stored(user)) == ["I row."]


def test_a_slow_reply_is_learned_after_its_question_and_both_once(gateway, user):
    with gateway.sdk(user).chat.completions.create(model="held", messages=says("I row."), stream=True) as stream:
        next(stream)
        assert eventually(lambda: gateway.stored(user)) == ["I row."]
        gateway.provider.release.set()
        list(stream)
    question, reply = gateway.memories(user)
    assert (reply["content"], reply["follows"]) == ("Noted.", question["id"])


@both_routes
@pytest.mark.parametrize("ending", ["cut", "dropped"])
def test_a_cut_stream_ends_in_an_error_and_its_reply_is_not_learned(gateway, user, route, ending):
    seen = []
    with pytest.raises(openai.APIError, match="broke off"):
        seen += gateway.sdk(user).chat.completions.create(model=route + ending, messages=says("I row."), stream=True)
    assert not any(choice.finish_reason for chunk in seen for choice in chunk.choices)
    assert eventually(lambda: gateway.stored(user)) == ["I row."]


@both_routes
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("status", [400, 403, 429, 503])
def test_a_providers_error_passes_unchanged_and_teaches_nothing(gateway, user, route, stream, status):
    answer = gateway.chat(user, "I row.", model=f"{route}error-{status}", stream=stream)
    assert (answer.status_code, answer.json(), answer.headers["retry-after"]) == (status, REFUSAL, "12")
    assert len(gateway.provider.received) == 1 and gateway.stored(user) == []


@both_routes
def test_an_unreachable_provider_is_named(start_gateway, user, route):
    nowhere = f"http://127.0.0.1:{free_port()}/v1"
    listed = {"model_name": "routed/*", "litellm_params": {"model": "openai/*", "api_base": nowhere}}
    answer = start_gateway(upstream={"base_url": nowhere}, model_list=[listed]).chat(user, "hi", model=f"{route}any")
    assert answer.status_code == 502
    assert answer.json()["error"]["message"].endswith("nothing is listening there")


@both_routes
def test_a_provider_that_hangs_times_out(start_gateway, provider, user, route):
    listed = {"model_name": "routed/*", "litellm_params": {"model": "openai/*", "api_base": provider.url}}
    gateway = start_gateway(provider_timeout_seconds=0.2, model_list=[listed])
    assert gateway.chat(user, "hi", model=f"{route}held").status_code == 504


def test_an_ambient_key_does_not_go_to_a_listed_address(start_gateway, provider, user, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient-key")
    listed = {"model_name": "local", "litellm_params": {"model": "openai/any", "api_base": provider.url}}
    gateway = start_gateway(model_list=[listed], upstream=None)
    gateway.chat(user, "hi", model="local").raise_for_status()
    assert "ambient-key" not in str(provider.last.headers)
    assert gateway.chat(user, "hi", model="unlisted").json()["error"]["code"] == "model_not_found"


def test_the_chat_goes_on_when_memory_is_late(start_gateway, user):
    gateway = start_gateway(recall_deadline_ms=50)
    gateway.api("POST", "/memories", user, {"content": "The ferret is called Bristow."})
    [owner] = gateway.services.memory.engine.store.recently_active(1)
    with gateway.services.memory.engine.indexes.open(owner):
        answer = gateway.chat(user, "What is the ferret called?")
    assert (answer.status_code, answer.headers["x-memory-status"]) == (200, "degraded; timeout")
    assert not gateway.provider.block
    [listed] = gateway.api("GET", "/requests", user)["data"]
    assert (listed["question"]["content"], listed["failure"]) == ("What is the ferret called?", "degraded; timeout")


def test_the_chat_goes_on_when_the_store_is_broken_and_the_turn_keeps(start_gateway, user):
    gateway = start_gateway()

    def rename(old, new):
        with gateway.services.memory.engine.store.database.writing() as connection:
            connection.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    rename("users", "gone")
    answer = gateway.chat(user, "I row.")
    assert (answer.status_code, answer.headers["x-memory-status"]) == (200, "degraded; error")
    rename("gone", "users")
    assert gateway.stored(user) == ["I row.", "Noted."]


def test_without_an_embedder_keywords_serve_and_health_says_so(start_gateway, user, tmp_path):
    gateway = start_gateway(memory={"embedding_model": str(tmp_path / "no" / "such" / "model")})
    gateway.chat(user, "My ferret is called Bristow.")
    answer = gateway.chat(user, "What does my ferret eat?")
    assert "Bristow" in gateway.provider.block and answer.headers["x-memory-status"] == "degraded; keywords only"
    health = gateway.http.get("/health/ready").json()
    assert health["status"] == "degraded" and "keyword" in health["faults"]["embedder"]
