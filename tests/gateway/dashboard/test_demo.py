"""`mnemogate demo`, as a process."""

import os
import re
import signal
import subprocess

from playwright.sync_api import expect

from tests.support.gateway import MNEMOGATE, ROOT
from tests.support.servers import eventually


def test_the_demo_opens_on_an_invented_user_and_leaves_nothing_behind(dashboard, tmp_path):
    opened, opener = tmp_path / "opened", tmp_path / "browser"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    opener.chmod(0o700)
    environment = os.environ | {"TMPDIR": str(tmp_path), "BROWSER": str(opener)}
    terminal = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*MNEMOGATE, "demo"], cwd=ROOT, env=environment, **terminal) as demo:
        try:
            url = next(found[0] for line in demo.stdout if (found := re.search(r"http://\S+", line)))
            eventually(lambda: opened.exists() and opened.read_text().strip() == url)
            assert list(tmp_path.glob("mnemogate-demo-*/memory.db"))

            dashboard.page.goto(url)
            expect(dashboard.card("Profile")).to_contain_text("User lives in Trondheim")
            for name in ("Graph", "Entities", "Requests", "Memories", "Rules", "Clusters", "Signal log"):
                dashboard.go(name)
                expect(dashboard.page.locator("main .rows").first).to_be_visible()
            dashboard.go("Chat")
            exchange = dashboard.say("I moved to Lisbon last week.")
            expect(exchange.locator(".fact")).to_have_text(["User lives in Lisbon", "User lives in Trondheim"])
        finally:
            demo.send_signal(signal.SIGINT)
        assert "request" not in demo.stdout.read()  # so the address is still on the screen
    assert demo.returncode == 0
    assert not list(tmp_path.glob("mnemogate-demo-*"))
