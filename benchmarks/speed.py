"""What the gateway costs on turns of real size, beside a bare LiteLLM relay and LiteLLM's own proxy, in one run.

Usage: python -m benchmarks.speed [latency] [cold] [load] [size] [--litellm PATH_TO_ITS_COMMAND]
"""

import asyncio
import itertools
import os
import secrets
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from statistics import median

import aiohttp
import httpx
import numpy as np
import yaml

from benchmarks.chats import exchanges
from benchmarks.rig import FIRST_WORD, gateway_with, parser_for, spread, stop
from tests.support.gateway import GatewayProcess, says
from tests.support.servers import eventually, free_port

PARTS = ("size", "latency", "cold", "load")
USERS = {"ann": 2000, "bob": 2000}  # turns
WARM_UP = 5
STREAMS, TURNS_EACH, ROUNDS = 16, 10, 3


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    url: str
    model: str = "any"
    users: Sequence[str] = ("",)  # they take turns
    headers: dict[str, str] = field(default_factory=dict)


class Client:
    def __init__(self, gateway: GatewayProcess, questions: Iterator[str]) -> None:
        self._gateway, self._questions = gateway, questions
        self._direct = Target("the provider", gateway.provider.url)
        self._statuses: defaultdict[str, Counter[str]] = defaultdict(Counter)

    async def latency(self, targets: Sequence[Target], samples: int) -> None:
        """The targets take turns, so that all meet the same weather. Each turn is learned before the next is sent."""
        waits, learning = defaultdict(list), defaultdict(list)
        async with aiohttp.ClientSession() as session:
            for number, target in itertools.product(range(-WARM_UP, samples), (self._direct, *targets)):
                if number == 0 and target is self._direct:
                    for seen in (waits, learning, self._statuses):
                        seen.clear()
                user = target.users[number % len(target.users)]
                waits[target].append(await self._first_word_ms(session, target, user))
                if user:
                    started = time.perf_counter()
                    self._gateway.api("POST", "/flush", user)
                    learning[target].append((time.perf_counter() - started) * 1000)
        floor = median(waits[self._direct])
        for target in targets:
            learned = f"; learned in {spread(learning[target])}" if learning[target] else ""
            print(f"{target.name:30} adds {spread(waits[target], floor)}{learned}{self._told(target)}", flush=True)

    async def load(self, target: Target) -> None:
        """A round ends when every turn is learned."""
        rates, waits = [], []

        async def talk(user: str) -> None:
            for _ in range(TURNS_EACH):
                waits.append(await self._first_word_ms(session, target, user))

        async with aiohttp.ClientSession() as session:
            await self._first_word_ms(session, target, target.users[0])
            self._statuses.clear()
            before = usage(self._gateway)
            for _ in range(ROUNDS):
                started = time.perf_counter()
                await asyncio.gather(*map(talk, itertools.islice(itertools.cycle(target.users), STREAMS)))
                for user in filter(None, target.users):
                    self._gateway.api("POST", "/flush", user)
                rates.append(STREAMS * TURNS_EACH / (time.perf_counter() - started))
        print(f"{target.name:30} {median(rates):5.1f} chats/s; first word {spread(waits)}{self._told(target)}")
        if target.users[0]:
            serving, learning = (usage(self._gateway) - before)[:, 1] * 1000 / len(waits)
            print(f"{'':30} CPU for a chat: {serving:.0f} ms in the serving process, {learning:.0f} ms in the worker")

    async def _first_word_ms(self, session: aiohttp.ClientSession, target: Target, user: str) -> float:
        """Reads a whole reply, and returns how long its first word took."""
        body = {"model": target.model, "messages": says(next(self._questions)), "stream": True}
        headers, started = target.headers | {"X-User-Id": user}, time.perf_counter()
        async with session.post(f"{target.url}/chat/completions", json=body, headers=headers) as reply:
            reply.raise_for_status()
            await reply.content.readuntil(FIRST_WORD.encode())
            waited = time.perf_counter() - started
            await reply.content.read()
        if user:
            self._statuses[target.name][reply.headers["x-memory-status"]] += 1
        return waited * 1000

    def _told(self, target: Target) -> str:
        """A quick answer that went without its memory must not pass for a quick recall."""
        return "".join(f"; {count} {status}" for status, count in self._statuses.pop(target.name, {}).items())


def restart(gateway: GatewayProcess, **config: object) -> float:
    """Returns the seconds until it is ready."""
    if gateway.processes:
        stop(gateway)
    gateway.config_file.write_text(yaml.safe_dump(gateway.config | config))
    started = time.perf_counter()
    gateway.start()
    return time.perf_counter() - started


def usage(gateway: GatewayProcess) -> np.ndarray:
    """Resident MB and seconds of CPU: a row for the serving process, and one for those that it has started."""
    used = np.zeros((2, 2))
    for line in subprocess.check_output(["ps", "-Ao", "pid=,ppid=,rss=,time="], text=True).splitlines():
        *family, kilobytes, clock = line.split()
        if str(gateway.process.pid) in family:
            seconds = sum(float(part) * 60**place for place, part in enumerate(reversed(clock.split(":"))))
            used[family.index(str(gateway.process.pid))] += int(kilobytes) * 1024 / 10**6, seconds
    return used


def report_size(gateway: GatewayProcess, questions: Iterator[str]) -> None:
    def chat(user: str, mode: str) -> None:
        gateway.chat(user, next(questions), {"X-Memory": mode}).raise_for_status()
        gateway.api("POST", "/flush", user)

    turns = sum(USERS.values())
    files = (file for file in gateway.data_dir.rglob("*") if file.is_file() and file.suffix != ".reserve")
    print(f"on disk: {sum(file.stat().st_size for file in files) / turns / 1000:.1f} KB a turn")
    print(f"ready after {restart(gateway, recall_deadline_ms=60_000):.1f} s")
    for _ in range(20):  # so that the models have taken what they need
        chat("newcomer", "on")
    before = usage(gateway)[:, 0]
    print(f"resident: {before[0]:.0f} MB in the serving process, {before[1]:.0f} MB in the worker")
    for user in [*USERS] * 10:
        chat(user, "read")
    print(f"in RAM: {(usage(gateway)[0, 0] - before[0]) * 1000 / turns:.1f} KB a turn of a warm user")


@contextmanager
def serving(name: str, command: list[str], provider_url: str) -> Iterator[Target]:
    port, key = free_port(), f"sk-{secrets.token_hex(32)}"  # LiteLLM's proxy does not start without one
    environment = os.environ | {"PROVIDER_URL": provider_url, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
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
    parser = parser_for(__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"of {', '.join(PARTS)}")
    parser.add_argument("--litellm", help="the `litellm` command of an environment that has litellm[proxy]")
    parser.add_argument("--samples", type=int, default=100, help="requests to each target")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"{min(unknown)} is not one of {', '.join(PARTS)}")
    questions = (exchange.question for exchange in exchanges(1, options.chats))
    with gateway_with(USERS, options) as gateway, ExitStack() as stack:
        if "size" in options.parts:
            report_size(gateway, questions)
        params = {"model": "openai/any", "api_base": gateway.provider.url, "api_key": "none"}
        relay = [sys.executable, "-m", "uvicorn", "benchmarks.bare_relay:app", "--log-level", "warning"]
        commands = {"bare LiteLLM relay": relay}
        if options.litellm:
            file = gateway.config_file.with_name("litellm.yaml")
            file.write_text(yaml.safe_dump({"model_list": [{"model_name": "any", "litellm_params": params}]}))
            commands["LiteLLM's proxy"] = [options.litellm, "--config", str(file)]
        others = [stack.enter_context(serving(*each, gateway.provider.url)) for each in commands.items()]
        client, ours = Client(gateway, questions), Target("mnemogate", f"{gateway.url}/v1", users=("ann",))

        if "latency" in options.parts:
            restart(gateway, model_list=[{"model_name": "routed", "litellm_params": params}])
            off = Target("mnemogate, memory off", ours.url, headers={"X-Memory": "off"})
            routed = replace(ours, name="mnemogate through LiteLLM", model="routed")
            asyncio.run(client.latency([off, ours, routed, *others], options.samples))
        if "cold" in options.parts:
            restart(gateway, memory={"cache_mb": 1})  # too little for both users, so each request finds its own gone
            cold = replace(ours, name="mnemogate, a cold user", users=tuple(USERS))
            asyncio.run(client.latency([cold, others[0]], options.samples))
        if "load" in options.parts:
            restart(gateway)
            for target in (replace(ours, users=tuple(f"user{number}" for number in range(STREAMS))), *others):
                asyncio.run(client.load(target))


if __name__ == "__main__":
    main()
