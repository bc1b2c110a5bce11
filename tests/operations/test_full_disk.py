"""On a disk that is really full the gateway starts, chats, recalls and deletes."""

import subprocess
import sys

import pytest

from tests.support.gateway import MNEMOGATE, ROOT, says
from tests.support.servers import eventually, small_disk

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the small disk is mounted in a Linux namespace")

DISK_MB = 8  # and so a reserve of 1 MB
LARGE_SNAPSHOT = """
import sys
from memory_core import Owner
from memory_core.store import Store, snapshots
with Store(sys.argv[1]).deriving(Owner("ann")) as ledger:
    assert ledger.committed
    ledger.snapshots.put(snapshots.Header(ledger.committed, "larger than the reserve"), b"Zorvath " * 170_000)
"""


@pytest.fixture
def disk(tmp_path):
    (tmp_path / "small").mkdir()
    with small_disk(tmp_path / "small", DISK_MB) as disk:
        yield disk


@pytest.fixture
def start(disk, tmp_path, gateway_process):
    gateway = gateway_process(data_dir=str(tmp_path / "small" / "data"), queue_wait_ms=50)
    gateway.data_dir = disk.path / "data"

    def start_on_the_disk():
        """Its log and its temporary files are there too."""
        command = [*MNEMOGATE, "serve", "--port", str(gateway.port), "--config", gateway.config_file]
        gateway.log = disk.path / "log.txt"
        with gateway.log.open("a") as log:
            gateway.process = subprocess.Popen(
                [*disk.prefix, "env", f"TMPDIR={tmp_path / 'small'}", *command],
                cwd=ROOT,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        gateway.processes.append(gateway.process)
        return gateway.wait_until_ready()

    return start_on_the_disk


def add_crate(gateway, user, number):
    note = {"content": f"Marrowby crate {number}.", "metadata": {"padding": "x" * 60_000}}
    return gateway.call("POST", "/memories", user, note).status_code


def test_it_starts_recalls_and_deletes(start, disk, tmp_path):
    gateway = start()
    gateway.chat("ann", "My ferret is called Bristow.")
    gateway.chat("ann", "The shed is in Quillfeather Lane.", {"X-Conversation-Id": "shed"})
    note = gateway.api("POST", "/memories", "ann", {"content": "The spare key is under the Zorvath statue."})
    for number in range(40):  # more than twice the reserve
        assert add_crate(gateway, "ben", number) == 200
    gateway.api("POST", "/flush", "ann")
    gateway.process.terminate()
    gateway.process.wait(60)
    store = tmp_path / "small" / "data" / "memory.db"
    subprocess.run([*disk.prefix, sys.executable, "-c", LARGE_SNAPSHOT, store], cwd=ROOT, check=True)
    disk.fill()

    gateway = start()
    assert "disk" in gateway.http.get("/health/ready").json()["faults"]
    assert "Bristow" in gateway.block_for("ann", "What is my ferret called?")
    gateway.provider.reply = long_reply = "The depot is open late. " * 2000
    assert gateway.chat("cem", "I row.").headers["x-memory-status"] == "degraded; not durable"
    assert gateway.call("POST", "/conversations", "dee", {"messages": says(long_reply)}).status_code == 503
    for user, path, word in (
        ("ann", f"/memories/{note['id']}", "Zorvath"),
        ("ann", "/conversations/shed", "Quillfeather"),
        ("ben", "", "Marrowby"),
    ):
        assert gateway.on_disk(word)
        disk.fill()
        gateway.api("DELETE", path, user)
        assert not gateway.on_disk(word)

    disk.free()
    eventually(lambda: gateway.stored("cem") and gateway.http.get("/health/ready").json()["status"] == "ok")
    assert gateway.stored("cem")[0] == "I row." and gateway.stored("ann") == ["My ferret is called Bristow.", "Noted."]


def test_a_first_start_chats_and_a_user_who_then_fills_the_disk_can_be_erased(start, disk):
    disk.fill()
    gateway = start()
    assert gateway.chat("ann", "I row.").json()["choices"][0]["message"]["content"] == "Noted."
    disk.free()
    assert gateway.stored("ann") == ["I row.", "Noted."]

    crates = (add_crate(gateway, "ben", number) for number in range(1000))
    assert next(status for status in crates if status != 200) == 503
    gateway.api("DELETE", "", "ben")
    assert not gateway.on_disk("Marrowby") and add_crate(gateway, "ann", 0) == 200
