"""The manual keeps up with the code."""

import doctest
import os
import re
import shlex
import subprocess
import sys

import pytest
import yaml
from pydantic import BaseModel

from docs import generate
from gateway.settings import Settings, load_settings
from tests.support import exports
from tests.support.gateway import MNEMOGATE, ROOT
from tests.support.servers import eventually, free_port, program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ID = r"\b[0-9a-f]{32}\b"


def blocks(language, page):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def steps_of(page):
    """Each `$ command` of the page's console blocks, with the output that is shown under it."""
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks("console", page)), re.M)


def steady(output):
    """The output without what differs from run to run: ids, dates, scores and the padding of tables."""
    varying = rf"{ID}|\d{{4}}-\d\d-\d\d[\dT:.+Z]*|\d+\.\d+|[A-Z][a-z]+day|(?<=tokens: )\d+"
    return re.sub(r"[\s─]+", " ", re.sub(varying, "#", output)).strip()


def keys_of(model):
    for name, field in model.model_fields.items():
        yield name
        if isinstance(field.default, BaseModel):
            yield from keys_of(type(field.default))


@pytest.fixture(scope="module")
def echo_model():
    port = free_port()
    with subprocess.Popen([sys.executable, ROOT / "examples/echo_model.py", str(port)]) as process:
        probe = [program("curl", "curl"), "--silent", "--noproxy", "*", f"http://127.0.0.1:{port}"]
        try:
            eventually(lambda: subprocess.run(probe, capture_output=True).returncode == 0)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


@pytest.fixture
def shell(start_gateway, echo_model, tmp_path):
    """Runs commands as the manual's reader does: beside the tutorial's gateway, with the files that the pages name."""
    gateway, history = start_gateway(upstream={"base_url": echo_model}), exports.as_file(exports.chatgpt())
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(gateway.config))
    (tmp_path / "conversations.json").write_bytes(history)
    (tmp_path / "chatgpt-export.zip").write_bytes(exports.zipped({"conversations.json": history}))
    ours = {"MNEMOGATE_URL": gateway.url, "MNEMOGATE_CONFIG": "config.yaml", "PYTHONPATH": str(ROOT), "COLUMNS": "120"}
    preamble = [
        f'mnemogate() {{ {shlex.join(MNEMOGATE)} "$@"; }}',
        f"curl() {{ {program('curl', 'curl')} --silent --fail-with-body --noproxy '*' \"$@\"; }}",
    ]

    def run(command):
        script = "\n".join([*preamble, command]).replace("http://127.0.0.1:4000", gateway.url)
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | ours, text=True, **streams)
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        eventually(lambda: gateway.http.get("/v1/admin/queue").json()["jobs"] == 0)  # a reader is never this quick
        if re.match(r"(export )?\w+=", command):
            preamble.append(command)
        return done.stdout.replace(gateway.url, "http://127.0.0.1:4000").replace(f"{tmp_path}/", "")

    return run


@pytest.mark.parametrize(
    "code", [pytest.param(code, id=page.name) for page in PAGES for code in blocks("python", page)]
)
def test_a_python_example_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})


@pytest.mark.parametrize("page", [page for page in PAGES if blocks("pycon", page)], ids=lambda page: page.name)
def test_a_session_prints_what_its_page_shows(page):
    """A page's sessions go on from one another, and any date stands for today's."""
    test = doctest.DocTestParser().get_doctest("\n".join(blocks("pycon", page)), {}, page.name, None, 0)
    for example in test.examples:
        example.want = re.sub(r"(\w+day )?\d{4}-\d\d-\d\d", "...", example.want)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.parametrize("page", [page for page in PAGES if steps_of(page)], ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(page, shell):
    """`…` stands for anything. An id that a command prints takes the place of the page's in later commands."""
    ids = {}
    for command, shown in steps_of(page):
        printed = shell(re.sub(ID, lambda found: ids[found[0]], command))
        assert re.fullmatch(".*".join(map(re.escape, steady(shown).split("…"))), steady(printed)), (command, printed)
        ids.update(zip(re.findall(ID, shown)[:1], re.findall(ID, printed), strict=False))


def test_the_tutorial_s_configuration_leads_to_its_model():
    settings = load_settings(ROOT / "examples/tutorial.yaml")
    assert settings.upstream.base_url == "http://127.0.0.1:4001/v1"
    assert settings.data_path != Settings().data_path


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", target.read_text(), flags=re.S), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], path


def test_the_generated_tables_are_current():
    assert [page.name for page, text in generate.pages().items() if page.read_text() != text] == [], "run `make docs`"


def test_every_setting_is_in_the_manual():
    manual = " ".join(page.read_text() for page in PAGES)
    assert [key for key in keys_of(Settings) if not re.search(rf"[`.]{key}\b|  {key}: ", manual)] == []


def test_every_page_is_in_the_contents():
    contents = ROOT / "docs/README.md"
    pages = set(contents.parent.glob("*.md")) - {contents}
    assert [page.name for page in pages if f"]({page.name})" not in contents.read_text()] == []


def test_every_package_is_in_the_architecture():
    packages = [file.parent.name for top in ("gateway", "memory_core") for file in ROOT.glob(f"{top}/*/__init__.py")]
    assert [name for name in packages if f"`{name}/`" not in (ROOT / "docs/architecture.md").read_text()] == []
