"""`mnemogate connect`, and the ways of calling that apps bring: from a container, and as Azure's client."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import openai
import pytest
import yaml
from dotenv import dotenv_values
from typer.testing import CliRunner

from gateway.cli import app
from gateway.providers.router import Models
from gateway.settings import load_settings
from tests.support.gateway import says

BASE = "http://127.0.0.1:4000/u/me/v1"
FACT, QUESTION = "My ferret is called Bristow.", "What is my ferret called?"
# Each app's file, as its user may already have it, and where in it the address then stands.
OWN = {
    "claude-code": (
        ".claude/settings.json",
        '{\n    "theme": "dünn",\n    "env": {\n        "A": "1"\n    }\n}\n',
        "env ANTHROPIC_BASE_URL",
    ),
    "codex": (
        ".codex/config.toml",
        '# Mine.\nmodel = "o3"  # dünn\n\n[tui]\ntheme = "x"\n',
        "model_providers mnemogate base_url",
    ),
    "aider": (".aider.conf.yml", "# Mine.\ndark-mode: true  # dünn\nread:\n  - 'a.md'\n", "openai-api-base"),
    "opencode": (".config/opencode/opencode.json", '{\n\t"theme": "dünn"\n}\n', "provider openai options baseURL"),
    "open-webui": (".env", "# Mine.\nWEBUI_NAME='dünn'\n", "OPENAI_API_BASE_URL"),
    "librechat": (
        "librechat.yaml",
        "version: 1.3.0\nendpoints:\n  custom:\n    # Mine.\n    - name: 'dünn'\n",
        "endpoints custom -1 baseURL",
    ),
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in (
        "CLAUDE_CONFIG_DIR",
        "CODEX_HOME",
        "XDG_CONFIG_HOME",
        "MNEMOGATE_URL",
        "MNEMOGATE_KEY",
        "MNEMOGATE_USER",
    ):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def connect(*arguments):
    return CliRunner().invoke(app, ["connect", *arguments])


def write(name, *options):
    return connect(name, "--write", "--user", "me", *options)


def given(name, text):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def setting(path, place=""):
    parse = {".json": json.loads, ".toml": tomllib.loads}.get((path := Path(path)).suffix, yaml.safe_load)
    value = dotenv_values(path) if path.name == ".env" else parse(path.read_text())
    for step in place.split():
        value = value[int(step) if isinstance(value, list) else step]
    return value


@pytest.mark.parametrize("name", OWN)
def test_it_prints_and_touches_nothing_unless_asked(name, home):
    done = connect(name)
    assert done.exit_code == 0 and BASE.removesuffix("/v1") in done.stdout and not list(home.iterdir())


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", OWN)
def test_writing_keeps_the_users_own_lines_and_changes_nothing_the_second_time(name, line_end):
    file, own, place = OWN[name]
    path = given(file, "\ufeff" + own.replace("\n", line_end))
    before = path.read_bytes()
    assert write(name).exit_code == 0
    assert setting(path, place) in (BASE, BASE.removesuffix("/v1"))
    lines = [line.rstrip(",") for line in path.read_bytes().decode().split(line_end)]
    assert set(lines) >= {line.rstrip(",") for line in own.splitlines()}
    written = path.read_bytes()
    assert "already set up" in write(name).stdout and path.read_bytes() == written
    connect(name, "--write", "--user", "imke")
    assert "/u/imke" in setting(path, place) and Path(f"{path}.before-mnemogate").read_bytes() == before


@pytest.mark.parametrize("name", OWN)
def test_a_new_file_gets_the_key_and_is_private_unless_a_container_must_read_it(name):
    write(name, "--user", "imke", "--key", "mg-7", "--model", "small", "--url", "https://gate.example/u/imke/v1/")
    path = Path(OWN[name][0])
    assert "mg-7" in path.read_text() and "$key" not in path.read_text()
    assert setting(path, OWN[name][2]).startswith("https://gate.example/u/imke")
    assert bool(path.stat().st_mode & 0o044) == (name == "librechat")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("claude-code", '{"env": 5}', "`env` must hold keys and values"),
        ("opencode", '{\n// mine\n"a": 1}', "line 2"),
        ("codex", "model = \n", "line 1"),
        ("aider", "openai-api-key: hunter2\nopenai-api-key: hunter3\n", "line 2"),
        ("aider", "a: 1".encode("utf-16"), "not UTF-8"),
        ("librechat", "endpoints:\n  custom: none\n", "`custom` must be a list"),
        ("open-webui", "A=1\nB='open\n", "line 2"),
        ("open-webui", "OPENAI_API_BASE_URLS=http://a;http://b\n", "several connections"),
    ],
)
def test_a_file_that_cannot_be_edited_is_named_and_left_alone(name, text, cause, home):
    path = given(OWN[name][0], text)
    before = path.read_bytes()
    done = write(name)
    assert done.exit_code == 1 and path.name in done.stderr and cause in done.stderr and "hunter" not in done.stderr
    assert path.read_bytes() == before and [each for each in home.rglob("*") if each.is_file()] == [home / path]


def test_a_linked_file_stays_linked_and_an_apps_own_variable_is_obeyed(monkeypatch, home):
    monkeypatch.setenv("CODEX_HOME", str(home))
    Path("config.toml").symlink_to(given("dotfiles/codex.toml", ""))
    connect("codex", "--write")
    assert Path("config.toml").is_symlink() and setting("dotfiles/codex.toml", "model_provider") == "mnemogate"


def test_aider_is_told_its_project(home, monkeypatch):
    subprocess.run(["git", "init", "-q", "shop"], check=True)
    monkeypatch.chdir(given("shop/src/a.py", "").parent)
    connect("aider", "--write")
    headers = setting(home / "shop/.aider.model.settings.yml", "0 extra_params extra_headers")
    assert headers == {"X-Project-Id": str(home / "shop")}


@pytest.mark.parametrize(
    ("platform", "key", "host"),
    [
        ("darwin", [], "host.docker.internal"),
        ("linux", [], "127.0.0.1"),
        ("linux", ["--key", "k"], "host.docker.internal"),
    ],
)
def test_a_container_is_given_an_address_that_it_can_reach(platform, key, host, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    done = connect("open-webui", "--docker", *key)
    assert f"=http://{host}:4000/u/me/v1" in done.stdout and ("--network host" in done.stderr) == (host == "127.0.0.1")


@pytest.mark.parametrize("name", ["librechat", "open-webui"])
def test_no_account_gets_my_memory_unless_i_say_so(name, home):
    done = connect(name, "--write")
    assert done.exit_code == 1 and "--shared" in done.stderr and not list(home.iterdir())


@pytest.mark.parametrize("options", [[], ["--shared"]])
@pytest.mark.parametrize("name", ["librechat", "open-webui"])
def test_an_app_with_accounts_shares_my_memory_unless_it_is_shared(gateway, user, name, options):
    gateway.chat(None, FACT, {"X-User-Id-Encoded": f"{user}%20%C3%A9"})
    connect(name, "--write", "--url", gateway.url, "--user", f"{user} é", *options)
    if name == "librechat":
        endpoint = setting("librechat.yaml", "endpoints custom 0")
        base, headers = endpoint["baseURL"], endpoint["headers"]
    else:
        base, headers = setting(".env", "OPENAI_API_BASE_URL"), {"X-OpenWebUI-User-Id": "account-7"}
        headers |= json.loads(setting(".env", "OPENAI_API_CONFIGS")).get("0", {}).get("headers", {})
    body = {"model": "any", "messages": says(QUESTION), "user": "account-7"}
    headers = {header: value.replace("{{LIBRECHAT_USER_ID}}", user) for header, value in headers.items()}
    assert gateway.http.post(f"{base}/chat/completions", json=body, headers=headers).headers["x-memory-status"] == "ok"
    assert ("Bristow" in gateway.provider.block) == (not options)


def test_a_keyless_gateway_chats_with_a_container_and_shows_a_web_page_nothing(gateway, user):
    host = {"Host": "host.docker.internal:4000"}
    assert gateway.chat(user, FACT, host).is_success and gateway.http.get("/v1/models", headers=host).is_success
    assert gateway.chat(user, FACT, host | {"Origin": "http://host.docker.internal:4000"}).status_code == 403
    assert gateway.call("GET", "/export", user, headers=host).status_code == 403
    assert gateway.chat(user, FACT, {"Host": "host.docker.internal.example"}).status_code == 403


def test_azures_client_is_served(gateway, user):
    options = {"azure_endpoint": f"{gateway.url}/u/{user}", "api_key": "app-key", "api_version": "2024-10-21"}
    client, provider = openai.AzureOpenAI(**options), gateway.provider
    client.chat.completions.create(model="any", messages=says(FACT))
    assert (provider.last.path, provider.last.headers["authorization"]) == ("/v1/chat/completions", "Bearer app-key")
    assert client.responses.create(model="any", input=QUESTION).output_text == "Noted." and "Bristow" in provider.block
    assert client.embeddings.create(model="letters", input="abc").data and client.models.list().data
    deployed = openai.AzureOpenAI(azure_deployment="ours-eu", **options)
    chunks = deployed.chat.completions.create(model="ignored", messages=says(QUESTION), stream=True)
    assert next(iter(chunks)).model == "ours-eu" and "Bristow" in provider.block


def test_out_of_the_box_claude_codes_models_go_to_anthropic():
    matches = Models(load_settings(None).model_list).matching("claude-sonnet-4-5")
    assert [params["model"] for params in matches.values()] == ["anthropic/claude-sonnet-4-5"]
