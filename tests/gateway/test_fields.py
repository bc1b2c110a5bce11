"""A listed model's provider gets each field and beta that the app sent, or the app is told which it cannot have."""

import anthropic
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from gateway.errors import ApiError
from gateway.providers.relay import apps_key_for, refuse_anothers_key
from tests.support.gateway import ThreadedGateway, says

FACT = "My ferret is called Bristow."
BODIES = {
    "chat/completions": {"messages": says(FACT)},
    "responses": {"input": FACT, "store": False},
    "messages": {"messages": says(FACT), "max_tokens": 50},
}
UNHEARD_OF = {"next_years_field": {"depth": [1, 2]}}
BETAS = "next-years-beta-2031-01-01,interleaved-thinking-2025-05-14"
OPENAIS = {
    "moderation": {"model": "omni-moderation-latest"},
    "prompt_cache_key": "shop-7",
    "prompt_cache_options": {"mode": "explicit"},
    "prompt_cache_retention": "24h",
}
ANTHROPICS = {
    "safeguards": [{"type": "dangerous_tool_use"}],
    "inference_geo": "us",
    "thread": {"type": "create"},
    "speed": "fast",
    "fallbacks": "default",
    "mcp_servers": [{"type": "url", "name": "shop", "url": "https://shop.example/mcp"}],
    "tools": [{"type": "mcp_toolset", "mcp_server_name": "shop"}],
    "metadata": {"user_id": "imke"},
}


@pytest.fixture(scope="module")
def listing_gateway(shared_provider, tmp_path_factory):
    root = shared_provider.url.removesuffix("/v1")
    entries = {
        "anthropic/*": {"model": "anthropic/*"},
        "paid": {"model": "anthropic/claude-sonnet-4-5", "api_base": root, "api_key": "paid-key", "top_k": 7},
        "tuned": {"model": "anthropic/claude-sonnet-4-5", "api_base": root, "api_key": "paid-key", "ssl_verify": True},
        "gpt": {"model": "openai/any", "api_base": shared_provider.url, "extra_body": {"provider": {"zdr": True}}},
    }
    listed = [{"model_name": name, "litellm_params": params} for name, params in entries.items()]
    gateway = ThreadedGateway(shared_provider, tmp_path_factory.mktemp("listing"), model_list=listed)
    yield gateway
    gateway.stop()


@pytest.fixture
def post(listing_gateway, provider, user, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_BASE", provider.url.removesuffix("/v1"))

    def send(api, model, headers=None, **fields):
        body = {"model": model} | BODIES[api.removesuffix("/count_tokens")] | fields
        return listing_gateway.http.post(f"/u/{user}/v1/{api}?beta=true", json=body, headers=headers)

    return send


def assert_refused(answer, name, provider):
    assert (answer.status_code, answer.json()["error"]["message"].partition(":")[0]) == (400, name)
    assert not provider.received


@pytest.mark.parametrize("api", ["messages", "messages/count_tokens"])
def test_claude_gets_the_whole_message(post, provider, api):
    post(api, "paid", {"anthropic-beta": BETAS}, **ANTHROPICS, **UNHEARD_OF).raise_for_status()
    sent = provider.last
    defaults = {"top_k": 7} if api == "messages" else {}
    assert sent.body == {"model": "claude-sonnet-4-5"} | BODIES["messages"] | ANTHROPICS | UNHEARD_OF | defaults
    assert (sent.path, sent.headers["anthropic-beta"]) == (f"/v1/{api}?beta=true", BETAS)
    assert sent.headers["x-api-key"] == "paid-key" and "app-key" not in str(sent.headers)


@pytest.mark.parametrize("api", ["chat/completions", "responses"])
def test_claude_gets_its_own_fields_and_betas_from_the_other_apis(post, provider, api):
    own = {"inference_geo": "us"} | UNHEARD_OF
    post(api, "paid", {"anthropic-beta": BETAS}, **own, prompt_cache_retention="24h").raise_for_status()
    assert own.items() <= provider.last.body.items() and "prompt_cache_retention" not in provider.last.body
    assert set(provider.last.headers["anthropic-beta"].split(",")) >= set(BETAS.split(","))


def test_an_entry_that_needs_litellm_passes_what_that_knows_and_names_the_rest(post, provider):
    assert_refused(post("messages", "tuned", **UNHEARD_OF), "next_years_field", provider)
    known = {name: ANTHROPICS[name] for name in ("safeguards", "inference_geo", "thread")}
    post("messages", "tuned", **known).raise_for_status()
    assert known.items() <= provider.last.body.items()


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", BODIES)
def test_an_openai_server_gets_its_fields_and_new_ones(post, provider, api, stream):
    fields = OPENAIS | UNHEARD_OF | {"safety_identifier": "imke"}
    if api == "chat/completions":
        fields |= {"metadata": {"shop": "7"}, "store": True, "user": "imke", "verbosity": "low", "top_k": 3}
    post(api, "gpt", {"openai-beta": "next=v9"}, stream=stream, **fields).raise_for_status()
    assert {name: provider.last.body.get(name) for name in fields} == fields
    assert (provider.last.headers["openai-beta"], provider.last.body["provider"]) == ("next=v9", {"zdr": True})


@pytest.mark.parametrize("api", BODIES)
def test_what_would_steer_the_gateway_is_refused_by_name(post, provider, api):
    steering = {"api_base": provider.url, "api_key": "mine", "mock_response": "forged", "models": ["dearer"]}
    steering |= {"extra_headers": {"x-own": "1"}, "extra_body": {"model": "dearer"}, "provider": {"zdr": False}}
    for name, value in steering.items():
        assert_refused(post(api, "gpt", **{name: value}), name, provider)
    post(api, "gpt", litellm_session_id="a label").raise_for_status()
    assert "litellm_session_id" not in provider.last.body


@pytest.mark.parametrize(
    ("api", "model", "name", "value"),
    [
        ("chat/completions", "paid", "moderation", OPENAIS["moderation"]),
        ("responses", "paid", "moderation", OPENAIS["moderation"]),
        ("responses", "gpt", "context_management", [{"type": "compaction"}]),
        ("messages", "gpt", "inference_geo", "us"),
        ("messages", "gpt", "thread", {"type": "create"}),
        ("messages", "gpt", "safeguards", ANTHROPICS["safeguards"]),
    ],
)
def test_what_a_bridge_would_lose_is_refused_by_name(post, provider, api, model, name, value):
    assert_refused(post(api, model, **{name: value}), name, provider)


def test_a_bridge_takes_a_system_message_that_only_sets_the_effort_as_a_setting(post, provider):
    said = [*says(FACT), {"role": "assistant", "content": "Noted."}, *says("Name a planet.")]
    messages = [*said[:2], {"role": "system", "output_config": {"effort": "low"}}, said[2]]
    fields = {"thinking": {"type": "adaptive"}, "output_config": {"effort": "high"}}
    post("messages", "gpt", {"X-Memory": "off"}, messages=messages, **fields).raise_for_status()
    assert (provider.last.body["messages"], provider.last.body["reasoning_effort"]) == (said, "low")


def test_a_caller_cannot_pick_the_workspace_of_the_gateways_key(post, provider):
    assert_refused(post("messages", "paid", {"anthropic-workspace-id": "wrkspc_2"}), "anthropic-workspace-id", provider)


@pytest.mark.parametrize("api", BODIES)
def test_a_keyless_gateway_uses_the_apps_anthropic_key_and_no_other(post, provider, api, monkeypatch):
    others = {"authorization": "Bearer sk-proj-openai"}
    refusal = post(api, "anthropic/claude-sonnet-4-5", others)
    assert refusal.status_code == 401 and "ANTHROPIC_API_KEY" in refusal.text and not provider.received
    monkeypatch.setenv("ANTHROPIC_API_KEY", "ambient-key")
    for headers, key in ((others, "ambient-key"), (others | {"x-api-key": "sk-ant-own"}, "sk-ant-own")):
        post(api, "anthropic/claude-sonnet-4-5", headers).raise_for_status()
        assert provider.last.headers["x-api-key"] == key and "sk-proj" not in str(provider.last.headers)


def test_a_subscriptions_token_goes_as_it_came_and_the_turn_is_learned(listing_gateway, post, provider, user):
    client = anthropic.Anthropic(base_url=f"{listing_gateway.url}/u/{user}", auth_token="sk-ant-oat01-own")
    with client.messages.stream(model="anthropic/claude-sonnet-4-5", max_tokens=50, messages=says(FACT)) as events:
        assert events.get_final_text() == "Noted."
    assert provider.last.headers["authorization"] == "Bearer sk-ant-oat01-own"
    assert "x-api-key" not in provider.last.headers and listing_gateway.stored(user) == [FACT, "Noted."]


def test_a_gateways_own_key_never_goes_on(start_gateway, provider):
    listed = [{"model_name": "claude", "litellm_params": {"model": "anthropic/any", "api_base": provider.url}}]
    gateway = start_gateway(model_list=listed, keys=[{"key": "sk-ant-lookalike", "tenant": "shop"}])
    body = {"model": "claude"} | BODIES["messages"]
    gateway.http.post("/v1/messages", json=body, headers={"x-api-key": "sk-ant-lookalike"}).raise_for_status()
    assert "lookalike" not in str(provider.last.headers)


@pytest.mark.parametrize(
    ("params", "headers", "is_used"),
    [
        ({"model": "gemini/flash"}, {"authorization": "Bearer AIzaOwn"}, True),
        ({"model": "gemini/flash"}, {"authorization": "Bearer sk-ant-own"}, False),
        ({"model": "anthropic/any", "api_key": "paid"}, {"x-api-key": "sk-ant-own"}, False),
        ({"model": "anthropic/any"}, {"x-api-key": "plain", "anthropic-version": "1"}, False),
        ({"model": "anthropic/any", "api_base": "x"}, {"x-api-key": "plain", "anthropic-version": "1"}, True),
        ({"model": "anthropic/any", "api_base": "x"}, {"x-api-key": "sk-or-own", "anthropic-version": "1"}, False),
        ({"model": "anthropic/any", "api_base": "x"}, {"authorization": "Bearer plain"}, False),
        ({"model": "ollama_chat/any"}, {"authorization": "Bearer sk-own"}, False),
    ],
)
def test_a_key_goes_only_to_its_own_provider(params, headers, is_used):
    assert bool(apps_key_for(params, headers)) == is_used


@pytest.mark.parametrize(("host", "key"), [("api.anthropic.com", "sk-proj-own"), ("api.openai.com", "AIzaOwn")])
def test_nor_does_it_go_to_another_that_is_the_upstream(host, key):
    with pytest.raises(ApiError, match="another provider's"):
        refuse_anothers_key(host, key)


@pytest.mark.parametrize("path", ["/v1/responses", "/u/ann/v1/responses", "/v1/realtime"])
def test_a_websocket_is_told_to_use_http(listing_gateway, path):
    with pytest.raises(InvalidStatus) as refusal:
        connect(listing_gateway.url.replace("http", "ws") + path, proxy=None)
    assert refusal.value.response.status_code == 426 and b"over HTTP" in refusal.value.response.body
