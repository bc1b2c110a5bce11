"""The manual keeps up with the code."""

import doctest
import os
import re
import shlex
import subprocess

import pytest
import typer
import yaml
from pydantic import BaseModel

from gateway.cli import app
from gateway.settings import Settings
from tests.support import exports
from tests.support.gateway import MNEMOGATE, ROOT
from tests.support.servers import program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.S)
]

# The other examples install, train, measure, or serve until they are stopped.
HARMLESS = re.compile(
    r"curl |echo |\w+=\S+ $"
    r"|mnemogate (remember|recall|facts|stats|import|export|chat|init|doctor|backup|restore|users|report) "
)
SCRIPTS = [
    pytest.param(script, id=page.name)
    for page in PAGES
    for script in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)
    if page.name != "rollout.md"  # which test_rollout_page.py runs as a whole
    and all(HARMLESS.match(f"{line} ") for line in script.splitlines())
]
SHOWN = {
    "cli.md": ["Ghent", "Noted."],
    "import.md": ['"known":2'],
    "memory-api.md": ['"passage":"The boathouse opens at six."'],
    "operations.md": ['"user": "ana"'],
}


def read(*pages):
    return " ".join((ROOT / "docs" / page).read_text() for page in pages)


def keys_of(model):
    for name, field in model.model_fields.items():
        yield name
        if isinstance(field.default, BaseModel):
            yield from keys_of(type(field.default))


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})


@pytest.mark.parametrize("page", [page for page in PAGES if "```pycon" in page.read_text()], ids=lambda page: page.name)
def test_a_session_prints_what_its_page_shows(page):
    """A page's sessions go on from one another, and any date stands for today's."""
    session = "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text(), re.S))
    test = doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0)
    for example in test.examples:
        example.want = re.sub(r"(\w+day )?\d{4}-\d\d-\d\d", "...", example.want)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_shell_example_runs(script, start_gateway, tmp_path, request):
    gateway, history = start_gateway(), exports.as_file(exports.chatgpt())
    gateway.api("POST", "/memories", "ana", {"content": "I row."})
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(gateway.config))
    (tmp_path / "conversations.json").write_bytes(history)
    (tmp_path / "chatgpt-export.zip").write_bytes(exports.zipped({"conversations.json": history}))
    commands = f"""
        mnemogate() {{ {shlex.join(MNEMOGATE)} "$@"; }}
        curl() {{ {program("curl", "curl")} --silent --fail-with-body --noproxy '*' "$@"; }}
    """
    script = script.replace("http://127.0.0.1:4000", gateway.url).replace("~/Downloads/", "")
    ours = {"MNEMOGATE_URL": gateway.url, "MNEMOGATE_CONFIG": "config.yaml", "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        ["bash", "-ec", commands + script],
        cwd=tmp_path,
        env=os.environ | ours,
        input="",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert [text for text in SHOWN.get(request.node.callspec.id, ()) if text not in done.stdout] == [], done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_setting_is_in_the_manual():
    manual = " ".join(page.read_text() for page in PAGES)
    assert [key for key in keys_of(Settings) if not re.search(rf"[`.]{key}\b", manual)] == []


def test_every_page_is_in_the_readme():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in PAGES[0].read_text()] == []


def test_every_package_is_in_the_architecture():
    packages = [file.parent.name for top in ("gateway", "memory_core") for file in ROOT.glob(f"{top}/*/__init__.py")]
    assert [name for name in packages if f"`{name}/`" not in read("architecture.md")] == []


def test_every_command_is_in_the_manual():
    names = typer.main.get_command(app).commands
    assert [name for name in names if not re.search(rf"`(mnemogate )?{name}\b", read("cli.md", "operations.md"))] == []


def test_every_call_is_in_the_manual(gateway):
    manual = read("memory-api.md", "operations.md", "pipeline.md")
    steps = {step for path in gateway.http.get("/openapi.json").json()["paths"] for step in path.split("/")}
    assert [step for step in steps if "{" not in step and not re.search(rf"[/`]{step}\b", manual)] == []
