import pytest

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
