"""The graph pipeline through the memory API and the command."""

import json

from typer.testing import CliRunner

from gateway.cli import app

STORY = [
    "I live in Turku.",
    "My wife is Sana.",
    "My colleague Robert Lindqvist works at Altmark.",
    "My colleague Bob works at Altmark.",
    "My friend Edith works at Kiln.",
]


def maintained(gateway, user):
    messages = [{"role": "user", "content": text} for text in STORY]
    gateway.api("POST", "/conversations", user, {"conversation_id": "c", "messages": messages})
    return gateway.api("POST", "/maintenance", user)


def test_merges_are_listed_split_made_and_refused(gateway, user):
    assert maintained(gateway, user)["resolved"] == 1
    (merge,) = gateway.api("GET", "/graph/merges", user)["data"]
    assert merge.keys() == {"id", "kept", "merged", "kept_name", "merged_name", "confidence", "by"}
    assert gateway.call("POST", f"/graph/merges/{merge['id']}/split", "other").status_code == 404
    gateway.api("POST", f"/graph/merges/{merge['id']}/split", user)
    assert gateway.api("GET", "/graph/merges", user)["data"] == []
    assert gateway.api("POST", "/graph/merges", user, {key: merge[key] for key in ("kept", "merged")})["by"] == "hand"
    refused = gateway.call("POST", "/graph/merges", user, {"kept": merge["kept"], "merged": "Edith"})
    assert refused.status_code == 400 and "but Edith works at Kiln" in refused.json()["error"]["message"]


def test_a_suggestion_is_confirmed_and_rejected(gateway, user):
    maintained(gateway, user)
    suggestion = next(s for s in gateway.api("GET", "/graph/suggestions", user)["data"] if s["subject"] == "Sana")
    assert suggestion.keys() == {"id", "subject", "subject_id", "predicate", "object", "object_id", "confidence"}
    for verdict, answer in (("confirm", "Turku"), ("reject", None)):
        gateway.api("POST", f"/graph/suggestions/{suggestion['id']}/{verdict}", user)
        assert gateway.api("POST", "/graph/query", user, {"question": "Where does Sana live?"})["answer"] == answer


def test_phases_run_alone_and_are_undone(gateway, user, tmp_path):
    def run_command(*arguments):
        return CliRunner().invoke(app, ["pipeline", *arguments, "--config", str(config)])

    maintained(gateway, user)
    outcome = gateway.api("POST", "/pipeline/runs", user, {"phase": "reasoner", "question": "Who did I marry?"})
    assert (outcome["answer"]["answer"], outcome["run"]["changes"]) == ("Sana", {"answered": 1})
    assert gateway.call("POST", "/pipeline/runs", user, {"phase": "magic"}).status_code == 400
    completion = gateway.api("GET", "/pipeline", user)["data"][2]["last_run"]
    assert gateway.api("POST", f"/pipeline/runs/{completion['id']}/undo", user)["undone"]
    assert gateway.api("GET", "/graph/merges", user)["data"] == []

    (config := tmp_path / "config.yaml").write_text(json.dumps(gateway.config))
    run = json.loads(run_command("run", "attention", "--user", user).stdout)["run"]
    assert run["changes"] == {"activated": len(STORY)}
    assert json.loads(run_command("undo", run["id"], "--user", user).stdout)["undone"]
    assert "nothing is stored for the user 'nobody'" in run_command("runs", "--user", "nobody").stderr
