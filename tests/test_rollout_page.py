"""The manual's page on a roll-out, run from top to bottom in one shell."""

import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress

import httpx
import pytest
import yaml

from gateway.policy import RequestPolicy
from memory_core import Owner
from tests.conftest import PATIENT
from tests.support.gateway import MNEMOGATE, ROOT, says
from tests.support.servers import eventually, free_port, program

DONE = "-- done --"


@pytest.fixture
def shell(tmp_path):
    """Runs a script in a shell that stays, and returns what it printed."""
    ours = {"OPENAI_API_KEY": "provider-key", "PYTHONPATH": str(ROOT)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["bash", "-e"], cwd=tmp_path, env=os.environ | ours, start_new_session=True, **pipes) as bash:

        def run(script):
            print(f"{script}\necho; echo {DONE}", file=bash.stdin, flush=True)
            printed = ""
            while (line := bash.stdout.readline()) != f"{DONE}\n":
                assert line, f"this failed:\n{script}\n{printed}"
                printed += line
            return printed

        run(f'mnemogate() {{ {shlex.join(MNEMOGATE)} "$@"; }}')
        run(f"""curl() {{ {program("curl", "curl")} --silent --fail-with-body --noproxy '*' "$@"; }}""")
        yield run
        with suppress(ProcessLookupError):
            os.killpg(bash.pid, signal.SIGKILL)


def test_a_support_bot_gets_from_nothing_to_a_measured_rollout(shell, provider, tmp_path):
    port, config = free_port(), tmp_path / "support.yaml"
    page = (ROOT / "docs" / "rollout.md").read_text().replace("https://api.openai.com/v1", provider.url)
    page = page.replace(":4000", f":{port}").replace("mnemogate serve", f"mnemogate serve --port {port}")
    configure, serve, *steps = re.findall(r"```sh\n(.*?)```", page, re.S)
    shell(configure)
    config.write_text(config.read_text() + yaml.safe_dump(PATIENT))
    shell(serve)
    key = shell("echo $ADMIN_KEY").strip()

    def has_caught_up(http):
        """With the file, as it would while a person read on. A count of tokens is no chat, and is not reported."""
        policy = RequestPolicy(rollout=yaml.safe_load(config.read_text())["policy"]["rollout"])
        with suppress(httpx.TransportError):
            return http.get("/health/ready").is_success and all(
                is_in_shadow(http, user) == policy.holds_out(Owner(user, "shop")) for user in ("cleo", "dan")
            )

    def is_in_shadow(http, user):
        answer = http.post(f"/u/{user}/v1/messages/count_tokens", json={"model": "any", "messages": says("Hi.")})
        return answer.headers["x-memory-status"] == "shadow"

    printed = []
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers={"x-api-key": key}, timeout=120) as http:
        for step in steps:
            eventually(lambda: has_caught_up(http), 120)
            http.get("/v1/admin/report").raise_for_status()  # which saves the counts
            printed.append(shell(step))

    _, in_shadow, logged, _, at_a_tenth, report, _, _ = printed
    assert in_shadow.count("x-memory-status: shadow") == 3
    assert [text in logged for text in ("blue kettle", "30 days", "example.com", "asthma")] == [
        True,
        True,
        False,
        False,
    ]
    assert re.findall(r"status: (\w+)", at_a_tenth) == ["ok", "shadow"]
    chats = [each.raw.decode() for each in provider.received if each.path == "/v1/chat/completions"]
    assert ["<memory>" in chat for chat in chats] == [False, False, False, True, False, True]
    assert ("blue kettle" in chats[3], "green kettle" in chats[5]) == (True, True)
    assert re.search(r"shop +cleo +3 +[1-9]", report)
    assert re.search(r"helped +1 \(too few; 1 user\) +0 \(too few; 1 user\) +1 \(too few", report)
