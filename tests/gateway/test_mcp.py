"""The MCP server, through the SDK's own client."""

import os
from contextlib import asynccontextmanager

import httpx2
import pytest
import yaml
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.gateway import MNEMOGATE, ROOT

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"


@asynccontextmanager
async def connected(url, headers=None, **options):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=120) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


async def use(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def recalled(client, query=QUESTION):
    return [hit["content"] for hit in (await use(client, "recall", query=query))["memories"]]


@pytest.mark.parametrize(("path", "mode"), [("/mcp", "auto"), ("/v1/mcp", "legacy")])
async def test_an_agent_shares_the_memory_of_the_users_chats(gateway, user, path, mode):
    gateway.chat(user, "My sister Ines lives in Ghent.")
    async with connected(f"{gateway.url}/u/{user}{path}", mode=mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools.keys() == {"remember", "recall", "feedback", "forget", "ask_graph", "profile"}
        assert (
            tools["forget"].annotations.destructive_hint and "context" not in tools["recall"].input_schema["properties"]
        )
        assert (await recalled(client, "Where is Ines?"))[0] == "My sister Ines lives in Ghent."
        assert (await use(client, "ask_graph", question="Where does my sister live?"))["answer"] == "Ghent"
        assert "Ines" in [fact["object"] for fact in (await use(client, "profile"))["facts"]]

        note = await use(client, "remember", content=FACT)
        assert FACT in gateway.block_for(user, QUESTION)
        found = await use(client, "recall", query=QUESTION, limit=1)
        assert found["memories"][0]["id"] == note["id"] and "ferret" in found["memories"][0]["why"]
        assert await use(client, "feedback", recall_id=found["recall_id"], helped=True) == {"applied": 1}
        assert await use(client, "forget", id=note["id"], dry_run=True) == {"deleted": 1}
        assert await use(client, "forget", id=note["id"]) == {"deleted": 1}
    assert FACT not in gateway.stored(user)


async def test_bad_arguments_are_named_and_delete_nothing(gateway, user):
    async with connected(f"{gateway.url}/mcp", {"X-User-Id": user}) as client:
        await use(client, "remember", content=FACT)
        assert "content: must not be empty" in await refusal(client, "remember", content=" ")
        assert "give ids or recall_id" in await refusal(client, "feedback", helped=True)
        assert "no memory 'nope'" in await refusal(client, "forget", id="nope")
        for odd in ("", "..", "x/../..", "?"):
            await refusal(client, "forget", id=odd)
    assert gateway.stored(user) == [FACT]
    async with connected(f"{gateway.url}/mcp") as client:
        assert "/u/NAME/mcp" in await refusal(client, "recall", query=QUESTION)
    assert gateway.http.post("/mcp", content=b"{", headers={"Content-Type": "application/json"}).status_code == 400
    assert gateway.http.post("/mcp", json={}, headers={"Origin": "https://example.com"}).status_code == 403


async def test_keys_tenants_users_and_agents_hold_as_in_the_api(start_gateway):
    keys = [
        {"key": "ana", "tenant": "a", "user": "ana"},
        {"key": "app", "tenant": "a"},
        {"key": "other", "tenant": "b"},
    ]
    gateway = start_gateway(keys=keys)
    async with connected(f"{gateway.url}/mcp", {"Authorization": "Bearer ana"}) as client:
        note = await use(client, "remember", content=FACT)
    for key, path, headers, expected in (
        ("app", "/u/ana/mcp", {}, [FACT]),
        ("app", "/u/bo/mcp", {}, []),
        ("other", "/u/ana/mcp", {}, []),
        ("ana", "/mcp", {"X-User-Id": "guest"}, []),
        ("ana", "/mcp", {"X-Agent-Id": "coder"}, []),
    ):
        async with connected(gateway.url + path, {"Authorization": f"Bearer {key}"} | headers) as client:
            assert await recalled(client) == expected
            if not expected:
                assert "no memory" in await refusal(client, "forget", id=note["id"])
    assert gateway.http.post("/u/ana/mcp", json={}).status_code == 401
    assert gateway.http.post("/u/bo/mcp", json={}, headers={"Authorization": "Bearer ana"}).status_code == 403


@pytest.mark.parametrize("direct", [False, True])
async def test_over_stdio_at_a_gateway_or_straight_on_its_store(gateway, user, tmp_path, direct):
    config = tmp_path / "config.yaml"
    config.write_text(yaml.safe_dump(gateway.config))
    where = ["--config", str(config)] if direct else ["--url", gateway.url]
    arguments = [*MNEMOGATE[1:], "mcp", "--user", user, *where]
    async with Client(
        StdioServerParameters(command=MNEMOGATE[0], args=arguments, cwd=ROOT, env=dict(os.environ))
    ) as client:
        await use(client, "remember", content=FACT)
        assert await recalled(client) == [FACT]
    assert gateway.stored(user) == [FACT]


async def test_a_chat_only_key_cannot_forget(start_gateway):
    gateway = start_gateway(keys=[{"key": "app-key", "tenant": "a"}, {"key": "chat", "tenant": "a", "chat_only": True}])
    note = gateway.api("POST", "/memories", "ana", {"content": FACT})
    async with connected(f"{gateway.url}/u/ana/mcp", {"Authorization": "Bearer chat"}) as client:
        assert "limited to chat" in await refusal(client, "forget", id=note["id"])
    assert gateway.stored("ana") == [FACT]


async def test_a_user_named_by_the_encoded_header_is_not_taken_for_the_outer_one(gateway, user):
    async with connected(f"{gateway.url}/u/{user}/mcp", {"X-User-Id-Encoded": "in%6Eer"}) as client:
        await use(client, "remember", content=FACT)
    inner = gateway.http.get(f"/u/{user}/v1/memory/memories", headers={"X-User-Id": "inner"}).json()["data"]
    assert [memory["content"] for memory in inner] == [FACT] and gateway.stored(user) == []


def tool_call(tool, **arguments):
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}


def post_as(gateway, key, body, headers=None):
    accepted = {"Authorization": f"Bearer {key}", "Accept": "application/json, text/event-stream"}
    return gateway.http.post("/u/ana/mcp", json=body, headers=accepted | (headers or {}))


def test_a_tool_call_counts_once_towards_the_rate_limit(start_gateway):
    calls = {
        "remember": tool_call("remember", content=FACT),
        "recall": tool_call("recall", query=QUESTION),
        "ask_graph": tool_call("ask_graph", question=QUESTION),
        "profile": tool_call("profile"),
    }
    gateway = start_gateway(keys=[{"key": tool, "tenant": "a", "requests_per_minute": 1} for tool in calls])
    for tool, call in calls.items():
        assert post_as(gateway, tool, call).json()["result"]["isError"] is False
        assert post_as(gateway, tool, call).status_code == 429


def test_neither_a_batch_nor_a_header_gets_a_call_past_the_rate_limit(start_gateway):
    gateway = start_gateway(
        keys=[{"key": "app-key", "tenant": "a"}, {"key": "slow", "tenant": "a", "requests_per_minute": 1}]
    )
    call, claim = tool_call("remember", content=FACT), {"mnemogate.counted": "true"}
    assert post_as(gateway, "slow", [call, call | {"id": 2}]).status_code == 400
    assert post_as(gateway, "slow", call, claim).status_code == 429
    direct = gateway.http.get("/u/ana/v1/memory/profile", headers={"Authorization": "Bearer slow"} | claim)
    assert direct.status_code == 429 and gateway.stored("ana") == []
