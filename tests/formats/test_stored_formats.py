"""What a release stored opens whole in every later one.

Each archive is a data folder as that release left it, with a turn still queued and the export of the user `imke`.
Never write one again: add another for each release that changes a format.
"""

import json
import zipfile
from pathlib import Path

import pytest

STORED = ("memories", "summaries", "conversations", "feedback", "switches", "recalls", "verdicts")
DERIVED = {"facts": ("subject", "predicate", "object", "sources"), "rules": ("id", "text", "active")}


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def old_export(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path / "data")
    return json.loads((tmp_path / "data" / "export.json").read_text())


@pytest.fixture
def gateway(old_export, start_gateway):
    return start_gateway(memory={"lifecycle": {"background": False}})  # or the years would age it


def assert_whole(then, now):
    """A later release may add fields and records, and may lose none."""
    for section in STORED:
        assert len(now[section]) >= len(then[section]) > 0, section
        for old, new in zip(then[section], now[section], strict=False):
            assert old.items() <= new.items(), section
    for section, fields in DERIVED.items():
        assert [[row[field] for field in fields] for row in then[section]] == [
            [row[field] for field in fields] for row in now[section]
        ]


def test_an_earlier_releases_store_and_queue_open_whole(gateway, old_export):
    assert_whole(old_export, gateway.api("GET", "/export", "imke"))
    block = gateway.block_for("imke", "Where does Margaret Voss live?")
    assert all(part in block for part in ("Turku", "Dutch", "kiwi", "third pot")) and "Norvik" not in block
    assert gateway.stored("queued") == ["My ferret is called Bristow.", "Noted."]
    assert gateway.api("GET", "/pause", "joris")["pause"] == "learning"
    assert "trains" in gateway.http.get("/u/imke/v1/memory/export", headers={"X-User-Id": "kid"}).text


def test_an_earlier_releases_export_is_imported_whole(gateway, old_export):
    gateway.api("POST", "/import", "another", old_export)
    assert gateway.stored("another") == [memory["content"] for memory in old_export["memories"]]
