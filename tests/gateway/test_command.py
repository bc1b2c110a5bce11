"""The `mnemogate` command, as real processes."""

import socket
import subprocess

import pytest
from typer.testing import CliRunner

from gateway.cli import app
from memory_core import Memory
from tests.support.gateway import MNEMOGATE, ROOT, says
from tests.support.servers import eventually

FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"


def failure_of(*arguments):
    done = subprocess.run([*MNEMOGATE, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    [sentence] = done.stderr.splitlines()
    return sentence


def test_memory_outlives_a_restart_and_sigterm_drains_an_open_stream(gateway_process, provider):
    gateway = gateway_process().start()
    with gateway.sdk("me").chat.completions.create(model="held", messages=says(FACT), stream=True) as stream:
        next(stream)
        gateway.process.terminate()
        eventually(lambda: not gateway.is_ready())
        provider.release.set()
        assert list(stream)[-1].choices[0].finish_reason == "stop"
    assert gateway.process.wait(60) == 0
    assert "Bristow" in gateway.start().block_for("me", QUESTION)
    log = gateway.log.read_text()
    assert f"OPENAI_BASE_URL={gateway.url}/u/me/v1" in log and "Bristow" not in log and "Traceback" not in log


@pytest.mark.parametrize("through_redis", [False, True])
def test_an_answered_turn_outlives_kill_9_and_a_separate_worker_learns_it(gateway_process, request, through_redis):
    config = {"redis_url": request.getfixturevalue("redis_server").url} if through_redis else {}
    gateway = gateway_process(**config).start("--no-worker")
    assert '"stop"' in gateway.chat("me", FACT, stream=True).text
    gateway.kill()
    gateway.spawn("worker")
    assert gateway.start("--no-worker").stored("me") == [FACT, "Noted."]


def test_start_up_faults_are_one_sentence_each(gateway_process, tmp_path):
    config = gateway_process().config_file
    assert "add `keys:" in failure_of("serve", "--config", config, "--host", "0.0.0.0")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in failure_of("serve", "--config", config, "--port", taken.getsockname()[1])
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "memory.db").write_text("not a database, but long enough to be read as one" * 9)
    assert "memory.db: file is not a database" in failure_of("serve", "--config", config, "--port", 0)


def test_rebuild_reads_every_users_turns_afresh(gateway_process):
    gateway = gateway_process()
    for user in ("imke", "joris"):
        with Memory(gateway.data_dir / "memory.db", user=user, config={"parser_model": "no_such_model"}) as memory:
            memory.observe("I live in Ghent.")
    assert "Read 2 memories" in CliRunner().invoke(app, ["rebuild", "--config", str(gateway.config_file)]).output
    with Memory(gateway.data_dir / "memory.db", user="joris", config={"parser_model": "no_such_model"}) as memory:
        assert memory.graph.ask("Where do I live?").answer == "Ghent"
