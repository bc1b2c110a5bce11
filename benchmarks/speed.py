"""What the gateway costs, beside a bare LiteLLM relay and LiteLLM's own proxy, in one run against one fake provider.

Usage: python -m benchmarks.speed [latency] [load] [growth] [footprint] [--litellm PATH_TO_ITS_COMMAND]
"""

import argparse
import asyncio
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import aiohttp
import httpx
import yaml

from benchmarks.small_talk import questions, statements
from tests.support.gateway import GatewayProcess, says
from tests.support.provider import FakeProvider
from tests.support.servers import eventually, free_port

WORDS_IN_A_REPLY = 100
SAMPLES, WARM_UP = 300, 20
STREAMS = 32
SAID, ASKED = statements(seed=1), questions(seed=2)


@dataclass(frozen=True)
class Target:
    name: str
    url: str
    model: str = "any"
    user: str = ""
    headers: dict[str, str] = field(default_factory=dict)


def new_reply() -> str:
    """Never the same twice, or the embedder's cache would learn it for nothing."""
    words = (word for text in SAID for word in text.split())
    return " ".join(["word0", *islice(words, WORDS_IN_A_REPLY - 1)])


async def first_word_ms(session: aiohttp.ClientSession, target: Target, text: str, user: str = "") -> float:
    """Reads a whole reply, and returns how long its first word took."""
    body = {"model": target.model, "messages": says(text), "stream": True}
    headers, started = target.headers | {"X-User-Id": user or target.user}, time.perf_counter()
    async with session.post(f"{target.url}/chat/completions", json=body, headers=headers) as reply:
        await reply.content.readuntil(b"word0")
        waited = time.perf_counter() - started
        await reply.content.read()
    return waited * 1000


def fill(gateway: GatewayProcess, user: str, count: int) -> None:
    for _ in range(count // 100):
        gateway.api("POST", "/conversations", user, {"messages": [says(text)[0] for text in islice(SAID, 100)]})
        gateway.api("POST", "/flush", user)
    gateway.api("POST", "/maintenance", user)


async def report_latency(gateway: GatewayProcess, targets: list[Target]) -> None:
    """The targets take turns, so that all meet the same weather."""
    direct = Target("the provider", gateway.provider.url)
    samples: dict[str, list[float]] = {target.name: [] for target in (direct, *targets)}
    learning: dict[str, list[float]] = {target.name: [] for target in targets if target.user}
    async with aiohttp.ClientSession() as session:
        for _ in range(WARM_UP + SAMPLES):
            for target in (direct, *targets):
                gateway.provider.reply = new_reply()
                samples[target.name].append(await first_word_ms(session, target, next(ASKED)))
                if target.user:
                    started = time.perf_counter()
                    gateway.api("POST", "/flush", target.user)
                    learning[target.name].append((time.perf_counter() - started) * 1000)
            gateway.provider.received.clear()
    floor = median(samples.pop(direct.name)[WARM_UP:])
    for name, times in samples.items():
        learned = f"; learned in {spread(learning[name])}" if name in learning else ""
        print(f"{name:45} adds {spread([ms - floor for ms in times])}{learned}", flush=True)


def spread(times: list[float]) -> str:
    return f"{median(times[WARM_UP:]):5.1f} ms (p99 {quantiles(times[WARM_UP:], n=100)[98]:5.1f})"


async def streams_per_second(gateway: GatewayProcess, target: Target, each: int) -> float:
    users = [f"{target.user}{number}" if target.user else "" for number in range(STREAMS)]

    async def talk(user: str) -> None:
        for _ in range(each):
            gateway.provider.reply = new_reply()
            await first_word_ms(session, target, next(SAID), user)

    started = time.perf_counter()
    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*map(talk, users))
    for user in filter(None, users):
        gateway.api("POST", "/flush", user)
    gateway.provider.received.clear()
    return STREAMS * each / (time.perf_counter() - started)


def resident_mb(gateway: GatewayProcess) -> float:
    """Of the gateway and any process that it has started."""
    pid = str(gateway.process.pid)
    sizes = subprocess.run(["ps", "-o", "rss=", "-p", pid, "--ppid", pid], capture_output=True, check=True).stdout
    return sum(map(int, sizes.split())) / 1024


def report_footprint(gateway: GatewayProcess, requests: int) -> None:
    gateway.kill()
    del gateway.config["model_list"]  # the default has none, and then does not load LiteLLM
    gateway.config_file.write_text(yaml.safe_dump(gateway.config))
    started = time.perf_counter()
    gateway.start()
    ready_in = time.perf_counter() - started
    gateway.api("POST", "/search", "usual", {"query": next(ASKED)})
    print(f"ready in {ready_in:.1f} s; {resident_mb(gateway):.0f} MB resident with a user of 10,000 memories")
    reading = Target("", f"{gateway.url}/v1", user="reader", headers={"X-Memory": "read"})
    for number in range(STREAMS):
        fill(gateway, f"reader{number}", 100)
    for fifth in range(1, 6):
        asyncio.run(streams_per_second(gateway, reading, requests // 5 // STREAMS))
        print(f"after {requests * fifth // 5:,} requests: {resident_mb(gateway):.0f} MB")


@contextmanager
def serving(name: str, command: list[str], provider: FakeProvider) -> Iterator[Target]:
    port, key = free_port(), f"sk-{secrets.token_hex(32)}"  # LiteLLM's proxy does not start without one
    environment = os.environ | {"PROVIDER_URL": provider.url, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    environment["LITELLM_MASTER_KEY"] = key
    options = ["--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(
        [*command, *options], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:

        def answers() -> bool:
            if process.poll() is not None:
                sys.exit(f"{name} ended at its start; run `{' '.join(command)}` to see why")
            try:
                return bool(httpx.get(f"http://127.0.0.1:{port}/"))
            except httpx.TransportError:
                return False

        try:
            eventually(answers, 120)
            yield Target(name, f"http://127.0.0.1:{port}/v1", headers={"Authorization": f"Bearer {key}"})
        finally:
            process.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["latency", "load"])
    parser.add_argument("--litellm", help="the `litellm` command of an environment that has litellm[proxy]")
    parser.add_argument("--requests", type=int, default=50_000, help="how many `footprint` sends")
    options = parser.parse_args()
    provider = FakeProvider()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        params = {"model": "openai/any", "api_base": provider.url, "api_key": "none"}
        gateway = GatewayProcess(provider, folder, model_list=[{"model_name": "routed", "litellm_params": params}])
        stack.callback(gateway.kill)
        ours = f"{gateway.start().url}/v1"
        relay = [sys.executable, "-m", "uvicorn", "benchmarks.bare_relay:app", "--log-level", "warning"]
        others = [stack.enter_context(serving("bare LiteLLM relay", relay, provider))]
        if options.litellm:
            (folder / "litellm.yaml").write_text(
                yaml.safe_dump({"model_list": [{"model_name": "any", "litellm_params": params}]})
            )
            others.append(
                stack.enter_context(
                    serving("LiteLLM's proxy", [options.litellm, "--config", str(folder / "litellm.yaml")], provider)
                )
            )

        usual = Target("mnemogate, 10,000 memories", ours, user="usual")
        if {"latency", "growth", "footprint"} & set(options.parts):
            fill(gateway, "usual", 10_000)
        if "latency" in options.parts:
            off = Target("mnemogate, memory off", ours, headers={"X-Memory": "off"})
            routed = Target("mnemogate through LiteLLM, 10,000 memories", ours, "routed", "usual")
            asyncio.run(report_latency(gateway, [off, usual, routed, *others]))
        if "footprint" in options.parts:
            report_footprint(gateway, options.requests)
        if "load" in options.parts:
            for number in range(STREAMS):
                fill(gateway, f"busy{number}", 300)
            for target in (Target("mnemogate, learning included", ours, user="busy"), *others):
                rate = median(asyncio.run(streams_per_second(gateway, target, 8)) for _ in range(3))
                print(f"{target.name:45} {rate:5.0f} streams/s")
        if "growth" in options.parts:
            sizes = [Target(f"mnemogate, {count:,} memories", ours, user=str(count)) for count in (1000, 100_000)]
            for target in sizes:
                fill(gateway, target.user, int(target.user))
            asyncio.run(report_latency(gateway, [sizes[0], usual, sizes[1]]))


if __name__ == "__main__":
    main()
