"""The everyday commands, at a running gateway and straight on a store."""

import json
import stat
import subprocess
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from gateway.cli import app
from gateway.cli.connection import connect
from gateway.cli.output import inert
from gateway.cli.session import MemoryAddress
from gateway.settings import load_settings
from tests.support import exports
from tests.support.exports import TOLD, as_file, as_lines, zipped
from tests.support.gateway import ROOT, says

QUESTION = "What is my ferret called?"


@pytest.fixture(autouse=True)
def leave_logging_alone(monkeypatch):
    monkeypatch.setattr("gateway.runtime.logs.configure_logging", lambda *_, **__: None)


def command(*where):
    def run(*arguments, input=None, fails=False):
        result = CliRunner().invoke(app, [*map(str, (*arguments, *where))], input=input, catch_exceptions=False)
        assert result.exit_code == fails, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stderr if fails else result.output

    return run


@pytest.fixture
def cli(gateway, user):
    return command("--url", gateway.url, "--user", user)


@pytest.fixture
def config(provider, tmp_path):
    def write(**more):
        settings = {"data_dir": "data", "upstream": {"base_url": provider.url}, "recall_deadline_ms": 60_000}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings | more))
        return tmp_path / "config.yaml"

    return write


def test_telling_and_asking(cli):
    assert "No facts yet" in cli("facts") and "Nothing remembered" in cli("recall", QUESTION)
    note = cli("remember", TOLD, "--tag", "pets", "--pin", "--json")
    assert (note["content"], note["tags"], note["pinned"]) == (TOLD, ["pets"], True)
    cli("remember", "I", "live", "in", "Porto.")
    cli("remember", "-", input="\ufeffI moved to Ghent.\r\n")
    shown = cli("recall", QUESTION)
    assert shown.startswith(f"1. {TOLD}") and note["id"] in shown and "why: It shares the words" in shown
    assert ["user", "lives_in", "Ghent"] in [line.split()[:3] for line in cli("facts").splitlines()]
    assert [fact["object"] for fact in cli("facts", "--history", "--json")["data"]] == ["Porto"]
    assert cli("facts", "Where do I live?").startswith("Ghent\n")
    assert cli("stats", "--json")["total"] == 3 and "3 note; 3 active" in cli("stats")


def test_escapes_and_markup_stay_text(cli, provider):
    text = "My ferret \x1b]0;owned\x07 is [bold red]called[/] \x9b2J \u202eBristow :smile: [/oops]"
    key = cli("remember", text, "--json")["id"]
    provider.reply = "Hello \x1b[2J there"
    outputs = [cli("recall", "ferret"), cli("forget", key, fails=True), cli("chat", QUESTION, "--why")]
    for output in outputs:
        assert r"\x1b]0;owned\x07 is [bold red]called[/] \x9b2J \u202eBristow :smile: [/oops]" in output
        assert output.replace("\n", "").isprintable()
    assert text in [hit["content"] for hit in cli("recall", "ferret", "--json")["data"]]


@given(st.text(st.characters(max_codepoint=0x2100)))
def test_no_control_character_gets_through(text):
    assert not [each for each in inert(text) if (each < " " and each not in "\n\t") or "\x7f" <= each <= "\x9f"]


def test_nothing_is_deleted_without_a_yes(cli, gateway, user):
    key = cli("remember", TOLD, "--json")["id"]
    cli("import", "-", input=as_lines(exports.messages()))
    for what in ([key], ["--conversation", "pets"], ["--all"]):
        for answer in ("n\n", "\n", ""):
            assert "nothing was deleted" in cli("forget", *what, input=answer, fails=True)
    assert "no memory 'typo'" in cli("forget", key, "typo", "--yes", fails=True)
    assert "not a name or an id" in cli("forget", "..", "--yes", fails=True)
    assert "name one thing" in cli("forget", fails=True)
    assert len(gateway.stored(user)) == 3
    assert "Deleted 2 memories" in cli("forget", "--conversation", "pets", input="y\n")
    assert cli("forget", key, "--yes", "--json") == {"deleted": 1}
    cli("remember", TOLD)
    assert f"Erase the user '{user}', with 1 memory" in cli("forget", "--all", input="yes\n")
    assert gateway.stored(user) == []


def test_forget_shows_what_else_would_go(cli, gateway, user):
    key = cli("remember", "My tortoise is called Quimby.", "--json")["id"]
    gateway.api("POST", "/conversations", user, {"messages": [{"role": "assistant", "content": "Pat Quimby. Rest."}]})
    assert "Pat Quimby." in cli("forget", key, input="n\n", fails=True)
    foreseen = cli("forget", key, "--dry-run", "--json")
    assert "Would delete 2 memories" in cli("forget", "--all", "--dry-run")
    assert foreseen["also"][0]["sentences"] == ["Pat Quimby."] and cli("forget", key, "--yes", "--json") == foreseen
    assert gateway.stored(user) == ["Rest."]


def test_erasing_a_user_counts_the_memories_of_the_users_within(cli, gateway, user):
    cli("remember", TOLD)
    gateway.http.post(f"/u/{user}/v1/memory/memories", json={"content": TOLD}, headers={"X-User-Id": "imke"})
    assert "Would delete 2 memories" in cli("forget", "--all", "--dry-run")
    assert cli("forget", "--all", "--yes", "--json") == {"deleted": 2, "within": {"imke": 1}}


def test_an_export_is_private_never_replaces_a_file_and_comes_back(cli, tmp_path):
    cli("remember", TOLD)
    file = tmp_path / "memory.json"
    cli("export", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600 and list(tmp_path.iterdir()) == [file]
    assert "--force" in cli("export", file, fails=True)
    assert "No such file" in cli("export", tmp_path / "absent" / "memory.json", fails=True)
    cli("forget", "--all", "--yes")
    assert "Imported 1 memory (mnemogate)" in cli("import", file)
    assert json.loads(cli("export"))["memories"] == json.loads(file.read_text())["memories"]


def test_an_import_reports_and_may_exceed_the_gateways_body_limit(start_gateway, tmp_path):
    gateway, file = start_gateway(max_body_mb=0.002), tmp_path / "export.zip"
    lines = [{"role": "assistant", "content": f"Reply {number}. " * 20} for number in range(10)]
    file.write_bytes(zipped({"a.jsonl": as_lines([*lines, {"role": "user", "content": "long " * 999}, {"role": 1}])}))
    run = command("--url", f"{gateway.url}/u/ana/v1")
    assert "Found 11 records" in run("import", file, "--dry-run") and gateway.stored("ana") == []
    shown = run("import", file)
    assert (
        "Imported 10 memories" in shown and "a.jsonl, line 12: its role" in shown and "larger than the limit" in shown
    )
    assert run("import", file, "--json")["known"] == len(gateway.stored("ana")) == 10
    assert "No such file" in run("import", tmp_path / "absent.zip", fails=True)


def test_chat_keeps_its_history_and_new_leaves_it_to_memory(cli, provider):
    output = cli(
        "chat", "--system", "Be kind.", input=f"{TOLD}\n\nAnd he bites.\n/new\n{QUESTION}\n/why\n/exit\nunsaid\n"
    )
    assert [len(request.body["messages"]) for request in provider.received] == [2, 4, 2]
    assert TOLD in provider.block and output.count("Noted.\n") == 3 and TOLD in output
    assert cli("chat", "Hello", "--json")["reply"] == "Noted."
    assert cli("chat", "Hello", "-m", "error-429", fails=True) == "mnemogate: the provider says no\n"
    assert "mnemogate: " in cli("chat", "Hello", "-m", "cut", fails=True)


def test_with_no_gateway_the_store_is_used_directly(config, provider, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "my-own-key")
    run = command("--config", config())
    assert run("chat", TOLD) == "Noted.\n"
    assert provider.last.headers["authorization"] == "Bearer my-own-key"
    (tmp_path / "mem0.json").write_bytes(as_file(exports.mem0()))
    run("import", tmp_path / "mem0.json")
    document = json.loads(run("export"))
    assert document["user"]["user"] == "me" and [each["content"] for each in document["memories"]][:2] == [
        TOLD,
        "Noted.",
    ]


async def test_a_reply_streams_through_a_gateway_in_this_process(config, provider):
    provider.reply, pieces = "One two three.", []
    async with connect(MemoryAddress(config=config()), chats=True) as memory:
        # The provider holds all but the first word back until that has been seen.
        await memory.chat("held", says("Count."), {}, lambda piece: (pieces.append(piece), provider.release.set()))
    assert pieces == ["One ", "two ", "three."]


def test_keys_name_the_tenant_and_the_user(start_gateway, config):
    keys = [{"key": "personal", "tenant": "a", "user": "ana"}, {"key": "app", "tenant": "b"}]
    gateway, file = start_gateway(keys=keys), config(keys=keys)
    command("--url", gateway.url, "--key", "personal")("remember", TOLD)
    assert "key is missing or unknown" in command("--url", gateway.url)("stats", fails=True)
    assert command("--url", gateway.url, "--key", "app", "--user", "ana")("stats", "--json")["total"] == 0
    assert "several tenants (a, b)" in command("--config", file)("stats", fails=True)
    assert command("--config", file, "--tenant", "a", "--user", "ana")("stats", "--json")["total"] == 1


def test_a_gateway_that_cannot_be_used_is_one_sentence(provider, tmp_path):
    for where, cause in (
        (["--url", "localhost:4000"], "such as http://"),
        (["--url", provider.url], "status 404"),
        (["--url", provider.url, "--user", ""], "not a name"),
        (["--config", tmp_path / "absent.yaml"], "cannot read"),
    ):
        [sentence] = command(*where)("stats", fails=True).splitlines()
        assert cause in sentence


def test_init_writes_the_defaults_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run, file, keyed = command(), tmp_path / "mnemogate.yaml", tmp_path / "etc" / "keyed.yaml"
    run("init")
    written, defaults = load_settings(file), load_settings(None)
    for name in ("data_path", "upstream", "model_list", "keys"):
        assert getattr(written, name) == getattr(defaults, name)
    assert "left as it is" in run("init", "--with-key", fails=True) and not load_settings(file).keys
    key = run("init", keyed, "--with-key", "--json")["key"]
    assert load_settings(keyed).keys[0].key.get_secret_value() == key and stat.S_IMODE(keyed.stat().st_mode) == 0o600


def test_help_and_completion_import_nothing_heavy():
    code = (
        "import sys; from gateway.cli import app; from typer.testing import CliRunner\n"
        "assert '--from-user' in CliRunner().invoke(app, ['import', '--help']).output\n"
        "typed = {'_MNEMOGATE_COMPLETE': 'complete_bash', 'COMP_WORDS': 'mnemogate rem', 'COMP_CWORD': '1'}\n"
        "assert CliRunner().invoke(app, env=typed, prog_name='mnemogate').output.split() == ['remember']\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert not {"memory_core", "fastapi", "httpx", "mcp", "numpy", "sqlalchemy"} & set(loaded.split())
