"""Cost and benefit: the header, the report, and the comparison of a roll-out's groups."""

import json
import math
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
import yaml
from typer.testing import CliRunner

from gateway.cli import app
from gateway.usage.meter import Meter
from gateway.usage.report import compared, measured
from tests.support.gateway import says
from tests.support.servers import eventually

CHAT = {"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 600}}
RESPONSES = {"input_tokens": 1000, "output_tokens": 50, "input_tokens_details": {"cached_tokens": 600}}
MESSAGES = {
    "input_tokens": 100,
    "output_tokens": 50,
    "cache_read_input_tokens": 600,
    "cache_creation_input_tokens": 300,
}
ASKED = "When was the boiler serviced?"
APIS = {
    "/chat/completions": (CHAT, {"messages": says(ASKED), "stream_options": {"include_usage": True}}),
    "/responses": (RESPONSES, {"input": ASKED}),
    "/messages": (MESSAGES, {"messages": says(ASKED), "max_tokens": 50}),
}
KEYS = [
    {"key": "app-key", "tenant": "shop", "admin": True},
    {"key": "other-key", "tenant": "bank", "admin": True},
    {"key": "plain-key", "tenant": "shop"},
]


def report(gateway, headers=None, **query):
    return gateway.http.get("/v1/admin/report", params=query, headers=headers).raise_for_status().json()


def row_of(gateway, user, requests=1):
    def counted():
        return [row for row in report(gateway, by="user", limit=5000)["data"] if row["user"] == user]

    gateway.api("POST", "/flush", user)
    eventually(lambda: [row["requests"] for row in counted()] == [requests])
    return counted()[0]


def command(gateway, tmp_path, *arguments):
    (config := tmp_path / "report.yaml").write_text(yaml.safe_dump(gateway.config))
    return CliRunner().invoke(app, ["report", "--config", str(config), *arguments])


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("path", APIS)
def test_the_providers_usage_and_memorys_tokens_are_counted(gateway, provider, user, path, stream):
    gateway.api("POST", "/memories", user, {"content": "The boiler was serviced in October."})
    provider.usage, fields = APIS[path]
    answer = gateway.http.post(f"/u/{user}/v1{path}", json={"model": "any", "stream": stream} | fields)
    assert "October" in provider.block
    assert int(answer.headers["x-memory-tokens"]) == math.ceil(len(provider.block) / 4)
    row = row_of(gateway, user)
    assert (row["prompt_tokens"], row["cached_tokens"], row["completion_tokens"]) == (1000, 600, 50)
    assert row["cache_write_tokens"] == (300 if path == "/messages" else 0)
    assert (row["tokens_added"], row["requests_without_usage"]) == (int(answer.headers["x-memory-tokens"]), 0)


def test_a_stream_is_not_asked_for_its_usage_and_is_reported_as_unknown(gateway, provider, user):
    answer = gateway.chat(user, "Hello.", stream=True)
    assert "usage" not in provider.last.raw.decode() + answer.text
    row = row_of(gateway, user)
    assert (row["requests_without_usage"], row["prompt_tokens"], row["cost"]) == (1, 0, 0)


def test_blocks_that_the_provider_holds_count_again(gateway, provider, user):
    gateway.api("POST", "/memories", user, {"content": "The boiler was serviced in October."})
    first = gateway.http.post(f"/u/{user}/v1/responses", json={"model": "qwen3:8b", "input": ASKED})
    sequel = {"model": "qwen3:8b", "input": "Thanks.", "previous_response_id": first.json()["id"]}
    second = gateway.http.post(f"/u/{user}/v1/responses", json=sequel)
    assert "October" not in provider.block
    assert int(second.headers["x-memory-tokens"]) >= int(first.headers["x-memory-tokens"]) > 0


def test_only_what_the_provider_took_is_counted(gateway, user):
    gateway.api("POST", "/memories", user, {"content": "The boiler was serviced in October."})
    answers = [gateway.chat(user, ASKED, model="small"), gateway.chat(user, ASKED, {"X-Memory": "off"})]
    answers.append(gateway.chat(user, ASKED, model="error-429"))
    gateway.http.post(f"/u/{user}/v1/embeddings", json={"model": "any", "input": ASKED}).raise_for_status()
    assert [answer.headers["x-memory-tokens"] for answer in answers] == ["0"] * 3
    assert row_of(gateway, user, requests=2)["tokens_added"] == 0


def test_a_changed_rating_takes_the_place_of_the_first(gateway, user):
    recall_id = gateway.chat(user, "Hello.").headers["x-memory-recall-id"]
    for helped in (True, 0.25):
        gateway.api("POST", "/feedback", user, {"recall_id": recall_id, "helped": helped})
        row = row_of(gateway, user)
        assert (row["ratings"], row["helped"]) == (1, helped)
    assert gateway.metric("usage_total", sum="ratings", group="memory") >= 1


@pytest.mark.parametrize("usage", [{"prompt_tokens": "9"}, {"prompt_tokens": 10**30}, {"prompt_tokens": -1}, [7]])
def test_nonsense_from_a_provider_or_an_app_costs_nobody_their_counts(gateway, provider, user, usage):
    provider.usage = usage
    body = json.dumps({"model": "a\0\ud800", "messages": says("Hello.")})
    assert gateway.http.post(f"/u/{user}/v1/chat/completions", content=body).json()["usage"] == usage
    assert row_of(gateway, user)["requests_without_usage"] == 1


def test_costs_follow_litellms_table_or_the_operators_own_prices(start_gateway, provider, tmp_path):
    from gateway.providers.library import litellm

    own = {"model": "openai/local", "api_base": provider.url, "input_cost_per_token": 1e-6}
    listed = [{"model_name": "ours", "litellm_params": own, "model_info": {"output_cost_per_token": 2e-6}}]
    gateway, provider.usage = start_gateway(model_list=listed), CHAT
    gateway.api("POST", "/memories", "ana", {"content": "The boiler was serviced in October."})
    for user, model in (("ana", "gpt-4o"), ("bo", "ours"), ("cy", "unheard-of")):
        gateway.chat(user, ASKED, model=model).raise_for_status()
    ana, bo, cy = (row_of(gateway, user) for user in ("ana", "bo", "cy"))
    of_prompt, of_reply = litellm().cost_per_token("gpt-4o", 1000, 50, cache_read_input_tokens=600)
    assert ana["cost"] == pytest.approx(of_prompt + of_reply)
    assert 0 < ana["memory_cost"] == pytest.approx(of_prompt * ana["tokens_added"] / 1000)
    assert bo["cost"] == pytest.approx(1000e-6 + 100e-6)
    assert (cy["cost"], cy["requests_without_price"]) == (0, 1)
    assert "No price is known for the model of 1 request," in command(gateway, tmp_path).output


def test_the_report_sums_nodes_keeps_tenants_apart_and_forgets_the_erased(start_gateway, either_store, tmp_path):
    first, second = (start_gateway(keys=KEYS, **either_store) for _ in range(2))
    name, today = "=cmd|[red]\u202e007", datetime.now(UTC).date()
    for gateway in (first, second):
        gateway.chat(None, "I row.", user=name).raise_for_status()
        gateway.http.post("/u/ana/v1/chat/completions", json={"model": "any", "messages": says("Hi."), "user": "kid"})
    first.chat("ana", "I bank.", {"Authorization": "Bearer other-key"})
    eventually(lambda: [report(node)["data"] for node in (first, second)][-1][0]["requests"] == 4)
    eventually(lambda: {row["user"] for row in report(first, by="user")["data"]} == {name, "kid"})
    assert [row["requests"] for row in report(first, {"Authorization": "Bearer other-key"})["data"]] == [1]
    assert first.http.get("/v1/admin/report", headers={"Authorization": "Bearer plain-key"}).status_code == 403
    assert {row["day"] for row in report(first, by="day")["data"]} <= {str(today), str(today + timedelta(1))}
    assert report(first, until=today - timedelta(1))["data"] == []
    printed = json.loads(command(first, tmp_path, "--by", "user", "--tenant", "shop", "--json").stdout)
    assert printed["data"] == report(first, by="user")["data"]
    shown = command(first, tmp_path, "--by", "user", "--by", "day").stdout
    assert ("=cmd|[red]\\u202e007" in shown, "ana / kid" in shown, "bank" in shown) == (True, True, True)
    assert not any(word in first.http.get("/metrics").text for word in ("kid", "shop", "cmd"))

    second.http.post("/u/ana/v1/chat/completions", json={"model": "any", "messages": says("Bye."), "user": "kid"})
    first.api("DELETE", "", "ana")  # while the other node may still hold that count
    eventually(lambda: report(second)["data"][0]["requests"] == 5)
    first.http.post("/u/ana/v1/memory/memories", json={"content": "Back.", "user": "kid"}).raise_for_status()
    assert [(row["user"], row["requests"]) for row in report(first, by="user")["data"]] == [(None, 3), (name, 2)]


@pytest.mark.parametrize("query", ["by=model", "since=yesterday", "since=2030-01-02&until=2030-01-01"])
def test_a_bad_question_names_its_parameter(gateway, query):
    answer = gateway.http.get(f"/v1/admin/report?{query}")
    assert (answer.status_code, answer.json()["error"]["message"][:2]) == (400, query[:2])


def test_counts_outlast_a_stop_and_a_store_that_is_away(start_gateway, postgres, database_url):
    gateway = start_gateway(database_url=database_url)
    gateway.chat("ana", "Hello.", {"X-Memory": "off"})
    postgres.kill()
    gateway.chat("ana", "Hello.", {"X-Memory": "off"})
    gateway.services.meter.save()
    postgres.start()
    eventually(lambda: gateway.http.get("/v1/admin/report").is_success)
    gateway.chat("ana", "Hello.", {"X-Memory": "off"})
    gateway.stop()
    assert [row["requests"] for row in report(start_gateway(database_url=database_url))["data"]] == [3]


@pytest.mark.parametrize(
    ("draw", "sizes", "is_share"),
    [
        (lambda dice: dice.gauss(900, 200), (10, 90), False),
        (lambda dice: dice.lognormvariate(6, 0.5), (30, 270), False),
        (lambda dice: dice.random() < 0.9, (10, 90), True),
    ],
)
def test_intervals_hold_the_truth_about_19_times_in_20_or_more(draw, sizes, is_share):
    dice = random.Random(1)
    trials = (measured(*([draw(dice) for _ in range(size)] for size in sizes), is_share=is_share) for _ in range(300))
    assert sum(trial.difference.low <= 0 <= trial.difference.high for trial in trials) >= 0.92 * 300


def test_an_interval_is_welchs_and_needs_enough_users():
    difference = measured(list(range(10, 20)), list(range(0, 24, 2))).difference
    assert (difference.mean, difference.low, difference.high) == pytest.approx((3.5, -1.375, 8.375), abs=0.002)
    few = measured([1, 2, 3], list(range(20)))
    assert (few.memory.mean, few.memory.low, few.difference.low, few.held_out.low is None) == (2, None, None, False)


def test_a_user_who_rates_often_weighs_as_one():
    loud, quiet, silent = Counter(ratings=500, helped=500), Counter(ratings=1), Counter(requests=3)
    helped = compared("shop", 50, [loud, quiet, silent], []).measures["helped"]
    assert (helped.memory.users, helped.memory.mean, helped.difference.mean) == (2, 0.5, None)


def test_a_cut_counts_once_though_two_threads_save_at_a_time():
    totals, entered, go_on = Counter(), threading.Event(), threading.Event()

    def slow_tally(counts):
        entered.set()
        go_on.wait()
        totals.update(counts)
        return {name: totals[name] for name in counts}

    meter = Meter(None, slow_tally)
    meter.add_cut("shop", "health")
    with ThreadPoolExecutor() as pool:
        pool.submit(meter.save)
        entered.wait()
        pool.submit(meter.save)
        go_on.set()
    assert meter.cuts("shop", ["health", "money"]) == {"health": 1}
