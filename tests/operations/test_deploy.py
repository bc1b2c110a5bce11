"""The files in deploy/, as far as they can be checked with no container engine."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import kubernetes_validate
import pytest
import yaml

from gateway.settings import load_settings
from tests.support.gateway import MNEMOGATE, ROOT, GatewayClient
from tests.support.servers import eventually, free_port, program

DEPLOY = ROOT / "deploy"
SECRETS = re.findall(r"^(\w+)=$", (DEPLOY / "env.example").read_text(), re.M)
MANIFESTS = [
    manifest
    for name in yaml.safe_load((DEPLOY / "kubernetes" / "kustomization.yaml").read_text())["resources"]
    for manifest in yaml.safe_load_all((DEPLOY / "kubernetes" / name).read_text())
]


def test_the_compose_topology_runs_as_plain_processes(provider, tmp_path, database_url, redis_server):
    """With Compose's own commands, variables and configuration. Only the addresses differ."""
    services = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
    for option, value in zip(*[iter(services["redis"]["command"][1:])] * 2, strict=True):
        redis_server.client.config_set(option.removeprefix("--"), "secret" if value.startswith("${") else value)
    ours = {
        "DATABASE_URL": database_url,
        "REDIS_URL": redis_server.url.replace("//", "//:secret@"),
        "UPSTREAM_BASE_URL": provider.url,
        "UPSTREAM_API_KEY": "provider-key",
        "MNEMOGATE_KEY": "app-key",
        "MNEMOGATE_ADMIN_KEY": "admin-key",
    }
    processes, nodes = [], {}
    try:
        for name in ("gateway", "worker"):
            port, variables = free_port(), ours | {"MNEMOGATE_DATA_DIR": str(tmp_path / name)}
            environment = os.environ | {key: variables[key] for key in services[name]["environment"]}
            environment["MNEMOGATE_CONFIG"] = str(DEPLOY / "config.yaml")
            command = [
                {"0.0.0.0": "127.0.0.1", "4000": str(port)}.get(word, word) for word in services[name]["command"]
            ]
            processes.append(subprocess.Popen([*MNEMOGATE, *command], cwd=ROOT, env=environment))
            nodes[name] = GatewayClient(provider, tmp_path, port, {})
        eventually(lambda: all(node.is_ready() for node in nodes.values()), 180)
        gateway, worker = nodes.values()
        gateway.chat("ann", "My ferret is called Bristow.")
        assert gateway.stored("ann") == ["My ferret is called Bristow.", "Noted."]
        assert provider.last.headers["authorization"] == "Bearer provider-key"
        worker.http.headers["Authorization"] = "Bearer admin-key"
        eventually(lambda: worker.metric("jobs_total", outcome="learned") == 1)
        assert httpx.get(f"{worker.url}/metrics").status_code == 401
        for process in processes:
            process.terminate()
        assert [process.wait(60) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()


def test_compose_accepts_its_file_and_has_no_default_secret():
    command = [shutil.which("docker-compose")] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(command[0]) or subprocess.run([*command, "version"], capture_output=True).returncode:
        pytest.skip("Docker Compose is not installed")

    def is_accepted(given):
        environment = {"PATH": os.environ["PATH"]} | dict.fromkeys(given, "secret")
        options = ["--file", DEPLOY / "compose.yaml", "--env-file", DEPLOY / "env.example", "config", "--quiet"]
        return subprocess.run([*command, *options], env=environment, capture_output=True).returncode == 0

    assert is_accepted(SECRETS) and len(SECRETS) == 5
    assert not any(is_accepted(set(SECRETS) - {missing}) for missing in SECRETS)


@pytest.mark.parametrize(
    "manifest", MANIFESTS, ids=lambda manifest: f"{manifest['kind']}-{manifest['metadata']['name']}"
)
def test_a_kubernetes_manifest_fits_its_schema(manifest):
    kubernetes_validate.validate(manifest, kubernetes_validate.latest_version(), strict=True)


def test_the_kubernetes_configuration_loads(tmp_path, monkeypatch):
    [text] = [manifest["data"]["config.yaml"] for manifest in MANIFESTS if manifest["kind"] == "ConfigMap"]
    (tmp_path / "config.yaml").write_text(text.replace("/etc/mnemogate-keys/", ""))
    (tmp_path / "keys.yaml").write_text("- {key: secret, tenant: default}")
    for name, value in (("DATABASE_URL", "postgresql://db/m"), ("REDIS_URL", "redis://q"), ("UPSTREAM_API_KEY", "k")):
        monkeypatch.setenv(name, value)
    assert len(load_settings(tmp_path / "config.yaml").keys) == 1


def test_systemd_accepts_the_unit(tmp_path):
    unit = (DEPLOY / "systemd" / "mnemogate.service").read_text()
    (tmp_path / "mnemogate.service").write_text(unit.replace("/opt/mnemogate/bin", str(Path(sys.executable).parent)))
    command = [program("systemd-analyze", "systemd"), "verify", tmp_path / "mnemogate.service"]
    verdict = subprocess.run(command, capture_output=True, text=True, check=False)
    assert verdict.returncode == 0 and "mnemogate" not in verdict.stderr, verdict.stderr


def test_the_image_is_built_from_files_that_its_context_holds():
    copied = re.findall(r"^COPY (?!--from)(.*) \S+$", (DEPLOY / "Dockerfile").read_text(), re.M)
    allowed = re.findall(r"^!(.*?)/?$", (ROOT / ".dockerignore").read_text(), re.M)
    assert sorted(" ".join(copied).split()) == sorted(allowed) and all((ROOT / name).exists() for name in allowed)
