"""Fallbacks and balancing among the entries of `model_list`."""

from collections import Counter

import pytest
from pydantic import ValidationError

from gateway.settings import Settings
from tests.support.gateway import says
from tests.support.servers import free_port


@pytest.fixture
def entry(provider):
    def make(name, model, **params):
        return {"model_name": name, "litellm_params": {"model": f"openai/{model}", "api_base": provider.url} | params}

    return make


def called(provider):
    return [request.body["model"] for request in provider.received]


def test_entries_of_one_name_share_its_requests_by_weight_and_order(start_gateway, provider, entry):
    shares = {"left": {"weight": 1}, "right": {"weight": 1}, "never": {"weight": 0}, "spare": {"order": 2}}
    gateway = start_gateway(model_list=[entry("pool", model, **{"order": 1} | own) for model, own in shares.items()])
    for _ in range(40):
        gateway.chat(None, "hi", model="pool").raise_for_status()
    assert Counter(called(provider)).keys() == {"left", "right"} and "weight" not in provider.last.body


@pytest.mark.parametrize("stream", [False, True])
def test_a_failing_model_falls_back_with_its_memory_and_is_then_spared(start_gateway, provider, entry, stream):
    gone = f"http://127.0.0.1:{free_port()}/v1"
    listed = [entry("main", "any", api_base=gone, order=1), entry("main", "error-503", order=2), entry("spare/*", "*")]
    routing = {"fallbacks": [{"main": ["spare/sound"]}], "allowed_fails": 0, "cooldown_time": 600}
    gateway = start_gateway(model_list=listed, router_settings=routing)
    assert '"stop"' in gateway.chat("ann", "My ferret is called Bristow.", model="main", stream=stream).text
    gateway.chat("ann", "What is my ferret called?", model="main", stream=stream)
    assert called(provider) == ["error-503", "sound", "sound"] and "Bristow" in provider.block
    assert gateway.stored("ann").count("My ferret is called Bristow.") == 1


def test_other_apis_fall_back_too(start_gateway, provider, entry):
    gateway = start_gateway(model_list=[entry("main", "error-500", fallbacks=["spare"]), entry("spare", "sound")])
    for path, body in (("responses", {"input": "hi"}), ("messages", {"messages": says("hi"), "max_tokens": 9})):
        assert "Noted." in gateway.http.post(f"/v1/{path}", json={"model": "main"} | body).text


def test_a_bad_request_is_not_repeated_and_the_last_refusal_is_the_providers_own(start_gateway, provider, entry):
    listed = [entry("*", "*", fallbacks=["spare"]), entry("spare", "error-429")]
    gateway = start_gateway(model_list=listed)
    assert gateway.chat(None, "hi", model="error-400").status_code == 400 and called(provider) == ["error-400"]
    refused = gateway.chat(None, "hi", model="error-500")
    assert (refused.status_code, refused.headers["retry-after"], refused.json()["error"]["code"]) == (429, "12", "nope")


def test_a_fallback_must_be_listed(entry):
    with pytest.raises(ValidationError, match="'absent' is not in model_list"):
        Settings.model_validate({"model_list": [entry("main", "any", fallbacks=["absent"])]})
