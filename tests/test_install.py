"""The default install, which lacks the extras. These also run on macOS and Windows."""

import json
import subprocess
import sys

import httpx
import pytest
import yaml

from tests.support.gateway import ROOT, GatewayClient
from tests.support.servers import eventually, free_port

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["onnx", "sentence_transformers", "torch", "transformers"]))
from gateway.cli import main
main()
"""
COMMAND = [sys.executable, "-c", WITHOUT_EXTRAS]


def run(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True, check=False)


def config_in(folder, **settings):
    (file := folder / "config.yaml").write_text(yaml.safe_dump({"data_dir": str(folder / "data")} | settings))
    return file


def test_a_chat_is_learned_recalled_and_exported(provider, tmp_path):
    port, config = free_port(), config_in(tmp_path, upstream={"base_url": provider.url})
    gateway = GatewayClient(provider, tmp_path, port, {})
    with subprocess.Popen([*COMMAND, "serve", "--port", str(port), "--config", config], cwd=ROOT) as server:
        try:
            eventually(lambda: server.poll() is not None or gateway.is_ready(), 180)
            gateway.chat("ann", "My sister Bea lives in Namur, and I am allergic to celery.").raise_for_status()
            gateway.api("POST", "/flush", "ann")
            assert "celery" in gateway.block_for("ann", "What could I cook tonight?")
            assert httpx.get(f"{gateway.url}/ui/").is_success
            exported = json.loads(run("export", "--url", gateway.url, "--user", "ann").stdout)
            assert "Namur" in {fact["object"] for fact in exported["facts"]}
        finally:
            server.terminate()


@pytest.mark.parametrize("memory", [{"embedding_model": "intfloat/e5-small-v2"}, {"recall": {"reranker": "any/one"}}])
def test_another_model_gives_the_command_that_installs_its_extra(tmp_path, memory):
    ended = run("fetch", "--config", config_in(tmp_path, memory=memory))
    assert ended.returncode == 1 and "-m pip install sentence-transformers torch" in ended.stderr.splitlines()[-1]


def test_training_gives_the_command_that_installs_its_extra(tmp_path):
    ended = run("train", "--output", tmp_path)
    assert ended.returncode == 1 and sys.executable in ended.stderr
    assert ended.stderr.endswith("-m pip install onnx sentence-transformers torch\n")
