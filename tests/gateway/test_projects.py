"""Which project a request is in, by what each client sends, and projects in the API, the command line and MCP."""

import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gateway.apps.settings import BUILT_IN
from gateway.chat.project import clues_in
from memory_core import Message
from memory_core.arguments import Occasion
from tests.gateway.test_everyday_commands import command
from tests.gateway.test_mcp import connected, use
from tests.support.gateway import says

RULE = "Always retry failed uploads six times."


def system(text):
    return {"role": "system", "content": text}


def claude_code(folder, slug):
    notes = f"Your notes are at `/home/kim/.claude/projects/{slug}/memory/`."
    return [system(notes), system(f"# Environment\n - Primary working directory: {folder}\n - Platform: linux")], {}


def codex(folder, root=None, remote=None):
    workspaces = {root: {"associated_remote_urls": {"origin": remote} if remote else {}}} if root else {}
    header = json.dumps({"turn_id": "7", "workspaces": workspaces}, separators=(",", ":"))
    context = f"<environment_context>\n  <cwd>{folder}</cwd>\n</environment_context>"
    return says(context), {"X-Codex-Turn-Metadata": header}


def opencode(folder, root):
    return [system(f"<env>\n  Working directory: {folder}\n  Workspace root folder: {root}\n</env>")], {}


def cline(folder):
    return [system(f"SYSTEM INFORMATION\n\nCurrent Working Directory: {folder}\n")], {}


def aider(*functions, added=()):
    outline = "".join(f"\nsrc/{name}.py:\n⋮\n│def {name}():\n⋮\n" for name in functions)
    files = "".join(f"\nsrc/{name}.py\n```\nimport os\n\ndef {name}():\n    pass\n```\n" for name in added)
    texts = [f"Here are summaries of some files present in my git repository.\nRead only.\n\nREADME.md\n{outline}"]
    texts += [f"I have *added these files to the chat* for you.\n{files}"] * bool(added)
    return [each for text in texts for each in (*says(text), {"role": "assistant", "content": "Ok."})], {}


def send(gateway, user, client, text, **more):
    messages, headers = client
    return gateway.chat(user, [*messages, *says(text)], headers | more).raise_for_status()


def project_of(gateway, user, client, **more):
    recall = send(gateway, user, client, "Run the tests.", **more).headers["x-memory-recall-id"]
    gateway.api("POST", "/flush", user)
    return gateway.api("GET", f"/recalls/{recall}", user)["project_id"]


def test_the_subfolders_worktrees_and_clients_of_one_repository_are_one_project(gateway, user):
    clients = [
        claude_code("/src/kites-fix", "-src-kites"),
        claude_code("/src/kites/web", "-src-kites"),
        codex("/src/kites/web", "/src/kites", "https://kim:token@forge.example/kim/kites.git"),
        codex("/tmp/try", "/tmp/try", "git@forge.example:kim/kites"),
        opencode("/src/kites/api", "/src/kites"),
        opencode("/src/kites-fix", "/src/kites-fix"),
        cline("/src/kites/"),
    ]
    assert {project_of(gateway, user, client) for client in clients} == {"/src/kites"}


def test_repositories_that_share_a_name_or_a_path_are_not(gateway, user):
    expected = {
        "/home/api": claude_code("/home/api", "-home-api"),
        "/home-api": opencode("/home-api", "/home-api"),
        "/work/api": opencode("/work/api", "/"),
        "/app": codex("/app", "/app", "https://forge.example/kim/kites"),
        "forge.example/kim/clinic": codex("/app", "/app", "https://forge.example/kim/clinic"),
        "C:/風箏": codex("c:\\風箏\\web", "C:\\風箏"),
        None: ([system("Working directory: wherever you like"), *says("<cwd>/etc</cwd>")], {}),
    }
    assert [project_of(gateway, user, client) for client in expected.values()] == list(expected)
    assert project_of(gateway, user, cline("/home/api"), **{"X-Project-Id": "named"}) == "named"


def test_aider_is_known_by_its_outline_of_the_code(gateway, user):
    same = [aider("cart", "pay", "main"), aider("main", added=["cart", "pay"]), aider("cart", "pay", "main", "tax")]
    projects = [project_of(gateway, user, client) for client in (*same, aider("ward", "main", "rota"))]
    assert all(projects) and projects[0] == projects[1] == projects[2] != projects[3]


@given(
    st.lists(
        st.sampled_from([mark.starts for mark in BUILT_IN.project_marks] + list('/"\\\n\0') + ["\\ud800", "x" * 300])
    )
)
def test_whatever_is_sent_gives_a_valid_id_or_none(parts):
    text = "".join(parts)
    messages = [Message("system", text), Message("user", text)]
    if clues := clues_in(messages, {"x-codex-turn-metadata": text}, BUILT_IN.project_marks):
        assert Occasion(project_id=clues.name).model_dump_json()


def test_the_same_opening_in_two_projects_is_two_turns_with_two_blocks(gateway, user):
    kites, clinic = cline("/src/kites"), cline("/src/clinic")
    send(gateway, user, kites, RULE)
    gateway.api("POST", "/flush", user)
    for client in (kites, clinic):
        send(gateway, user, client, "Tidy the uploader.")
        assert ("six times" in gateway.provider.block) == (client is kites)
    said = [each["project_id"] for each in gateway.memories(user) if each["content"] == "Tidy the uploader."]
    assert said == ["/src/kites", "/src/clinic"]


def test_a_continued_response_stays_in_its_project(gateway, user):
    def respond(**body):
        return gateway.http.post(f"/u/{user}/v1/responses", json={"model": "any"} | body).json()["id"]

    first = respond(input=[*codex("/src/kites")[0], *says("Look at the uploader.")])
    gateway.api("POST", "/flush", user)
    respond(input=RULE, previous_response_id=first)
    assert {each["project_id"] for each in gateway.memories(user)} == {"/src/kites"}


def test_erasing_a_project_leaves_nothing_of_it_on_disk(start_gateway, user):
    gateway = start_gateway()
    send(gateway, user, cline("/src/kites"), RULE)
    send(gateway, user, cline("/src/clinic"), "Never commit the lock file.")
    assert gateway.call("DELETE", "", user, headers={"X-Project-Id": "/src/kites"}).status_code == 400
    assert gateway.api("DELETE", "/projects/%2Fsrc%2Fkites", user)["deleted"] == 2
    assert [each["id"] for each in gateway.api("GET", "/projects", user)["data"]] == ["/src/clinic"]
    assert gateway.on_disk("/src/clinic") and not gateway.on_disk("/src/kites") and not gateway.on_disk("six times")


def test_the_command_line_takes_the_repository_here(gateway, user, tmp_path, monkeypatch):
    subprocess.run(["git", "init", "-q", root := tmp_path.resolve() / "kites"], check=True)
    (root / "web").mkdir()
    monkeypatch.chdir(root / "web")
    cli = command("--url", gateway.url, "--user", user)
    cli("remember", "The uploader listens on port 7012.", "--project", ".")
    cli("remember", "I live in Namur.")
    assert [each["id"] for each in cli("projects", "--json")["data"]] == [root.as_posix()]
    assert "7012" in cli("recall", "uploader port") and "7012" not in cli("recall", "uploader port", "--project", "x")
    assert "no project" in cli("forget", "--all", "--project", "x", "--yes", fails=True)
    cli("forget", "--all", "--project", ".", "--yes")
    assert gateway.stored(user) == ["I live in Namur."]


@pytest.mark.parametrize(("project", "found"), [("kites", ["kites"]), ("clinic", [])])
async def test_mcp_keeps_a_note_in_the_project_that_its_header_names(gateway, user, project, found):
    async with connected(f"{gateway.url}/u/{user}/mcp", {"X-Project-Id": "kites"}) as client:
        await use(client, "remember", content="The uploader listens on port 7012.")
    async with connected(f"{gateway.url}/u/{user}/mcp", {"X-Project-Id": project}) as client:
        assert [hit["project_id"] for hit in (await use(client, "recall", query="uploader port"))["memories"]] == found
