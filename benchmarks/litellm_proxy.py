"""Tries both set-ups of docs/litellm.md in a real LiteLLM proxy on loopback, with the YAML that the page shows.

    python -m benchmarks.litellm_proxy PYTHON

PYTHON is that of an environment which has both `litellm[proxy]` and this project's dependencies.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any

import httpx
import yaml

from tests.support.gateway import ROOT, GatewayProcess, says
from tests.support.provider import FakeProvider
from tests.support.servers import eventually, free_port

KEY = "sk-on-loopback"
SAID, ASKED, SECRET = "The boiler was serviced in October.", "When was the boiler serviced?", "I hide a tortoise."
PATIENT = {"recall_deadline_ms": 60_000, "queue_wait_ms": 30_000}
FETCHED = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")
MODELS = {"/chat/completions": "support", "/responses": "support", "/messages": "support-claude"}


@contextmanager
def proxy(python: str, config: dict[str, Any], gateway: GatewayProcess) -> Iterator[httpx.Client]:
    path, port = gateway.config_file.with_name("litellm.yaml"), free_port()
    path.write_text(yaml.safe_dump(config))
    main = "import litellm; litellm.run_server()"
    command = [python, "-c", main, "--config", path, "--host", "127.0.0.1", "--port", str(port), "--telemetry", "False"]
    offline = {f"LITELLM_LOCAL_{name}": "True" for name in FETCHED}
    ours = {"MNEMOGATE_CONFIG": str(gateway.config_file), "MNEMOGATE_KEY": "app-key", "PYTHONPATH": str(ROOT)}
    ours["LITELLM_MASTER_KEY"] = KEY
    with (
        httpx.Client(base_url=f"http://127.0.0.1:{port}/v1", headers={"Authorization": f"Bearer {KEY}"}) as http,
        subprocess.Popen(command, env=os.environ | offline | ours, stdout=sys.stderr) as process,
    ):

        def is_up() -> bool:
            assert process.poll() is None, "the proxy has ended"
            with suppress(httpx.TransportError):
                return http.get("/models").is_success
            return False

        try:
            eventually(is_up, 300)
            http.timeout = httpx.Timeout(120)
            yield http
        finally:
            process.terminate()


def checks(http: httpx.Client, gateway: GatewayProcess, is_inside: bool, path: str, stream: bool) -> dict[str, bool]:
    """`gateway` is on the same store, and is asked what was kept."""
    user, provider = f"user{path.replace('/', '-')}-{stream}", gateway.provider

    def ask(messages: list[dict[str, str]], headers: dict[str, str] | None = None, **more: str) -> httpx.Response:
        fields = {"input": messages} if path == "/responses" else {"messages": messages, "max_tokens": 50}
        body = {"model": MODELS[path], "stream": stream} | fields | more
        return http.post(path, json=body, headers={"X-User-Id": user} | (headers or {})).raise_for_status()

    found = {"reply": "Noted." in ask(says(SAID)).text, "learned": gateway.stored(user) == [SAID, "Noted."]}
    answer, block = ask(says(ASKED)), provider.block
    found["recalled"] = SAID in block
    if is_inside:
        found["headers"] = int(answer.headers["x-memory-tokens"]) > 0
    ask([*says(ASKED), {"role": "assistant", "content": "Noted."}, *says("Thanks.")])
    found["replayed"] = bool(block) and provider.block.startswith(block)
    ask(says(ASKED), {"X-User-Id": f"not-{user}"})
    found["apart"] = SAID not in provider.block
    ask(says(SECRET), {"X-Memory": "off"}, model="failing", user=user)
    ask(says(f"{SECRET} {ASKED}"), {"X-Memory": "off"})
    found["off"] = not provider.block and not any(SECRET in text for text in gateway.stored(user))
    with suppress(AssertionError):
        found["counted"] = False
        found["counted"] = eventually(lambda: requests_of(gateway, user) == [5], 10)
    if path == "/responses":
        ask(says(ASKED), previous_response_id=re.findall(r'"(resp_[^"]+)"', answer.text)[-1])
        found["continued"] = SAID not in provider.block  # the provider holds that line already
    return found


def requests_of(gateway: GatewayProcess, user: str) -> list[int]:
    rows = gateway.http.get("/v1/admin/report", params={"by": "user"}).json()["data"]
    return [row["requests"] for row in rows if row["user"] == user]


def trial(python: str, set_up: str, provider: FakeProvider, folder: Path) -> bool:
    page = (ROOT / "docs" / "litellm.md").read_text()
    callback, behind = re.findall(r"```yaml\n(.*?)```", page, re.S)[:2]
    gateway, is_inside = GatewayProcess(provider, folder, **PATIENT), set_up == "callback"
    address = provider.url.removesuffix("/v1") if is_inside else gateway.url
    config = yaml.safe_load(behind.replace("http://127.0.0.1:4000", address))
    if is_inside:
        config = {"model_list": config["model_list"]} | yaml.safe_load(callback)
    # A fallback is where a header is most easily lost.
    failing = {"model": "openai/any", "api_base": f"http://127.0.0.1:{free_port()}", "api_key": "none"}
    config["model_list"].append({"model_name": "failing", "litellm_params": failing})
    config["router_settings"] = {"fallbacks": [{"failing": ["support"]}], "num_retries": 0}
    try:
        gateway.start(*["--no-worker"] * is_inside)  # so that only the proxy's own worker can learn
        with proxy(python, config, gateway) as http:
            cases = {case: checks(http, gateway, is_inside, *case) for case in product(MODELS, (False, True))}
    finally:
        gateway.kill()
    for (path, stream), found in cases.items():
        failed = [name for name, holds in found.items() if not holds]
        print(f"{set_up:9}{path:19}{'streamed' if stream else 'whole':10}{' '.join(failed) or 'ok'}")
    return all(all(found.values()) for found in cases.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--only", choices=["callback", "behind"])
    arguments, provider, outcomes = parser.parse_args(), FakeProvider(), []
    for set_up in [arguments.only] if arguments.only else ["callback", "behind"]:
        with tempfile.TemporaryDirectory() as folder:
            outcomes.append(trial(arguments.python, set_up, provider, Path(folder)))
    provider.stop()
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
