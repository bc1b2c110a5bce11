"""The callback's hooks, called round real LiteLLM calls as its proxy calls them. A benchmark tries the proxy itself."""

import asyncio
from contextlib import suppress
from types import SimpleNamespace

import pytest

from gateway.providers.library import litellm
from gateway.settings import Settings
from tests.support.gateway import says

SAID, ASKED = "The boiler was serviced in October.", "When was the boiler serviced?"
MASTER = SimpleNamespace(team_id=None, user_id="default_user_id", user_role="proxy_admin")
CALL_TYPES = ("acompletion", "aresponses", "anthropic_messages")


class CallLog:
    """Stands for the object by which LiteLLM logs one call."""


@pytest.fixture
def node(start_gateway):
    """A gateway on the callback's store, whose worker learns for both."""
    return start_gateway(policy={"tenants": {"team:trial": {"rollout": "shadow"}}})


@pytest.fixture
async def ask(node, provider):
    library = litellm()
    from gateway.litellm_callback import MemoryCallback

    callback = MemoryCallback(Settings.model_validate(node.config), with_worker=False)

    async def ask(text, call_type="acompletion", stream=False, key=MASTER, model="any", headers=None):
        fields = {"input": text} if call_type == "aresponses" else {"messages": says(text), "max_tokens": 9}
        body = {"model": model, "stream": stream, "metadata": {"auth": object()}} | fields
        received = {"headers": {"X-User-Id": "ana"} | (headers or {}), "body": body}
        data = body | {"proxy_server_request": received, "litellm_logging_obj": CallLog()}
        data = await callback.async_pre_call_hook(key, None, data, call_type)
        is_claude = call_type == "anthropic_messages"
        route = {"model": f"{'anthropic' if is_claude else 'openai'}/{model}", "api_key": "key", "max_retries": 0}
        route["api_base"] = provider.url.removesuffix("/v1") if is_claude else provider.url
        answer = await getattr(library, call_type)(**{name: data[name] for name in (*fields, "stream")} | route)
        if stream:
            answer = [chunk async for chunk in callback.async_post_call_streaming_iterator_hook(key, answer, data)]
        else:
            answer = await callback.async_post_call_success_hook(data, key, answer)
        assert "Noted." in str(answer)
        return await callback.async_post_call_response_headers_hook(data=data, user_api_key_dict=key, response=answer)

    ask.services = callback.services
    yield ask
    callback._running.cancel()
    with suppress(asyncio.CancelledError):
        await callback._running


@pytest.mark.parametrize("call_type", CALL_TYPES)
async def test_litellm_gets_the_same_memory(ask, node, provider, call_type):
    await ask(SAID, call_type, stream=True)
    assert node.stored("ana") == [SAID, "Noted."]
    headers = await ask(ASKED, call_type)
    assert SAID in provider.block
    assert node.stored("ana") == [SAID, "Noted.", ASKED, "Noted."]
    assert SAID in node.api("GET", f"/recalls/{headers['x-memory-recall-id']}", "ana")["block"]
    ask.services.meter.save()
    [row] = node.http.get("/v1/admin/report").json()["data"]
    assert (row["requests"], row["tokens_added"]) == (2, int(headers["x-memory-tokens"]))
    assert row["prompt_tokens"] > 0


async def test_what_is_marked_off_or_refused_or_anothers_stays_out(ask, node, provider):
    node.api("POST", "/memories", "ana", {"content": SAID})
    for mark in ("off", "of"):
        await ask(ASKED, headers={"X-Memory": mark})
        assert not provider.block
    with pytest.raises(litellm().RateLimitError):
        await ask(ASKED, model="error-429")
    for team_id, user_id in (("support", None), (None, "mallory"), ("trial", None)):
        headers = await ask(ASKED, key=SimpleNamespace(team_id=team_id, user_id=user_id, user_role="internal_user"))
        assert not provider.block
    assert headers["x-memory-status"] == "shadow"
    assert node.stored("ana") == [SAID]
