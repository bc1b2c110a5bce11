import pytest

from gateway.errors import ApiError
from gateway.providers.relay import refuse_anothers_key
from tests.support.gateway import says

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"
KEYS = [
    {"key": "app-key", "tenant": "north"},
    {"key": "south-key", "tenant": "south"},
    {"key": "own-key", "tenant": "north", "user": "imke"},
]


def remembers(gateway, base="/v1", headers=None, **fields):
    body = {"model": "any", "messages": says(QUESTION)} | fields
    gateway.http.post(f"{base}/chat/completions", json=body, headers=headers).raise_for_status()
    return "Bristow" in gateway.provider.block


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def test_every_way_to_name_a_user_names_the_same_one(start_gateway):
    gateway, name = start_gateway(apps={"user_headers": ["X-Customer"]}), "Zoë/1"
    gateway.chat(None, FACT, user=name)
    assert remembers(gateway, "/u/Zo%C3%AB%2F1/v1")
    assert remembers(gateway, "/u/Zo%C3%AB%2F1/v1", user=name)
    assert remembers(gateway, safety_identifier=name, user="other")
    for header in ("X-User-Id", "X-OpenWebUI-User-Id", "X-Customer"):
        assert remembers(gateway, headers={header: name.encode()}, user="other")
        assert header.lower() not in gateway.provider.last.headers
    assert remembers(gateway, headers={"X-User-Id-Encoded": "Zo%C3%AB/1"})
    assert "Zo" not in str(gateway.provider.last.headers)
    assert not remembers(gateway, user=name.lower())


def test_users_within_a_named_url_are_apart_and_erased_with_it(gateway, user):
    base = f"/u/{user}/v1"
    gateway.http.post(f"{base}/chat/completions", json={"model": "any", "messages": says(FACT), "user": "inner"})
    assert remembers(gateway, base, user="inner")
    assert not remembers(gateway, base) and not remembers(gateway, base, user="second")
    assert not remembers(gateway, user="inner")
    gateway.http.delete(f"{base}/memory").raise_for_status()
    assert not remembers(gateway, base, user="inner")


@pytest.mark.parametrize("name", [None, "{{USER_ID}}", "id-{{ user }}"])
def test_with_no_user_the_request_is_relayed_and_told_how_to_name_one(gateway, name):
    answer = gateway.chat(name, "My newt is called Pennywhistle.")
    assert answer.status_code == 200 and "X-User-Id" in answer.headers["x-memory-status"]
    assert not gateway.on_disk("Pennywhistle")
    assert gateway.http.get("/v1/memory/export").json()["error"]["code"] == "user_required"


@pytest.mark.parametrize("naming", [{"headers": {"X-User-Id": "{{USER_ID}}"}}, {"user": "{{USER_ID}}"}])
def test_an_app_that_fails_to_name_its_users_does_not_pool_them_in_the_outer_one(gateway, user, naming):
    body = {"model": "any", "messages": says(FACT), "user": naming.get("user")}
    answer = gateway.http.post(f"/u/{user}/v1/chat/completions", json=body, headers=naming.get("headers"))
    assert answer.headers["x-memory-status"].startswith("no user") and gateway.stored(user) == []


@pytest.mark.parametrize(
    "narrowing",
    [
        {"headers": {"X-User-Id": ""}},
        {"headers": {"X-User-Id": "{{USER_ID}}"}},
        {"headers": {"X-Agent-Id": "planner"}},
        {"params": {"user": "ben"}},
        {"json": {"user_id": "ben"}},
    ],
)
def test_an_erasure_meant_for_less_does_not_take_the_whole_user(gateway, user, narrowing):
    gateway.chat(user, FACT)
    assert gateway.http.request("DELETE", f"/u/{user}/v1/memory", **narrowing).status_code == 400
    assert FACT in gateway.stored(user)


def test_an_anthropic_key_is_for_any_upstream_but_openai():
    refuse_anothers_key("api.anthropic.com", "sk-ant-fake")
    refuse_anothers_key("api.openai.com", "sk-proj-fake")
    with pytest.raises(ApiError, match="anthropic/NAME"):
        refuse_anothers_key("api.openai.com", "sk-ant-fake")


def test_a_default_user_is_opt_in(start_gateway):
    gateway = start_gateway(default_user="me")
    gateway.chat(None, FACT)
    assert remembers(gateway, "/u/me/v1") and not remembers(gateway, user="guest")


@pytest.mark.parametrize(
    "header",
    [{"Host": "evil.test"}, {"Host": "127.0.0.1.evil.test"}, {"Origin": "https://evil.test"}, {"Origin": "null"}],
)
def test_a_keyless_gateway_refuses_web_pages(gateway, user, header):
    assert gateway.call("GET", "/export", user, headers=header).status_code == 403
    assert gateway.chat(user, "hi", header).status_code == 403 and not gateway.provider.received


def test_a_keyless_gateway_refuses_a_remote_caller_behind_a_local_proxy(gateway, user):
    assert gateway.chat(user, "hi", {"X-Forwarded-For": "203.0.113.9"}).status_code == 403


def test_keyless_the_apps_own_key_and_headers_go_on(gateway, user):
    gateway.chat(user, "hi", {"OpenAI-Project": "p1", "Cookie": "a=b", "X-OpenWebUI-User-Email": "a@b.test"})
    sent = gateway.provider.last.headers
    assert (sent["authorization"], sent["openai-project"]) == ("Bearer app-key", "p1")
    assert not {"cookie", "x-openwebui-user-email", "x-user-id"} & sent.keys()


@pytest.mark.parametrize("provider_key", [None, "provider-key"])
def test_a_gateway_key_never_goes_upstream(start_gateway, provider, user, provider_key):
    gateway = start_gateway(keys=KEYS, upstream={"base_url": provider.url, "api_key": provider_key})
    gateway.chat(user, "hi", {"x-api-key": "app-key", "api-key": "app-key"}).raise_for_status()
    assert "app-key" not in str(provider.last.headers)
    assert provider.last.headers.get("authorization") == (provider_key and f"Bearer {provider_key}")


def test_keys_keep_tenants_and_persons_apart(start_gateway):
    gateway = start_gateway(keys=KEYS)
    gateway.chat("imke", FACT)
    assert remembers(gateway, headers=bearer("own-key"))
    assert remembers(gateway, "/u/imke/v1", headers={"Host": "memory.example.test"})
    assert not remembers(gateway, headers=bearer("south-key"), user="imke")
    gateway.chat("joris", FACT)
    assert not remembers(gateway, headers=bearer("own-key"), user="joris")
    assert gateway.http.get("/u/joris/v1/memory/export", headers=bearer("own-key")).status_code == 403
    for header in (bearer("wrong"), {"Authorization": ""}):
        assert gateway.chat("imke", "hi", header).json()["error"]["code"] == "invalid_api_key"
    assert gateway.http.get("/health/ready", headers={"Authorization": ""}).status_code == 200
