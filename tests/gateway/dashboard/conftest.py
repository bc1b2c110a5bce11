"""Real Chromium against a real gateway. Any error in the browser's console fails the test."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import program

PATIENCE_MS = 90_000  # only keeps a broken test from hanging
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
expect.set_options(timeout=PATIENCE_MS)


class Dashboard:
    def __init__(self, page):
        self.page = page
        self.faults = []
        self.urls = []
        self._may_fail = []
        page.on("console", self._note)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", lambda request: self.urls.append(request.url))

    def may_fail(self, path):
        self._may_fail.append(path)

    def open(self, gateway, user=None, name="overview"):
        """With a user, as in a tab in which that user was chosen before."""
        if user:
            chosen = json.dumps(json.dumps({"target": {"user": user}}))
            self.page.add_init_script(f"sessionStorage.mnemogate ??= {chosen}")
        self.page.goto(f"{gateway.url}/ui/#/{name}")
        if user:
            self.settle()
        return self.page

    def choose(self, user, within=None, agent=None):
        self.page.get_by_title("Choose a user").click()
        for label, value in (("User", user), ("Within", within), ("Agent", agent)):
            if value is not None:
                self.dialog.get_by_label(label, exact=True).fill(value)
        self.press("Open")
        expect(self.page.locator("dialog")).to_have_count(0)
        expect(self.page.locator(".who strong")).to_have_js_property("textContent", user)
        self.settle()

    def go(self, name):
        """By the link of that name, in the frame or among the tabs."""
        expect(self.page.locator("h1")).to_be_visible()
        anchor = self.page.get_by_role("navigation").get_by_role("link", name=name, exact=True)
        if not anchor.count():  # on a phone
            self.press("More")
        anchor.click()
        expect(self.page.locator("nav [aria-current=page]", has_text=name)).to_have_count(1)
        self.settle()

    def settle(self):
        expect(self.page.locator("h1")).to_be_visible()
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def say(self, text):
        """Sends a chat message, and returns its exchange once that is explained."""
        place = self.page.locator(".exchange").count()
        self.page.get_by_label("Message").fill(text)
        self.page.get_by_label("Message").press("Enter")
        exchange = self.page.locator(".exchange").nth(place)
        expect(exchange.locator(".insight section").first).to_be_visible()
        return exchange

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def row(self, text):
        return self.page.locator("main .rows > li", has_text=text)

    @property
    def dialog(self):
        return self.page.locator("dialog").last

    def _note(self, message):
        path = urlsplit(message.location["url"]).path
        is_refusal = message.text.startswith("Failed to load resource")
        is_expected = is_refusal and any(part in path for part in self._may_fail)
        if message.type == "error" and not is_expected:
            self.faults.append(f"{message.text} ({path})")


# Not for the session: while Playwright runs, its event loop stands in the way of other tests' own.
@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def dashboard(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900}, reduced_motion="reduce", locale="en-GB")
    context.set_default_timeout(PATIENCE_MS)
    opened = Dashboard(context.new_page())
    yield opened
    context.close()
    assert opened.faults == []


@pytest.fixture
def tell(gateway, user):
    """Has the test's user say these things, in one conversation."""

    def tell(*texts):
        messages = [{"role": "user", "content": text} for text in texts]
        gateway.api("POST", "/conversations", user, {"messages": messages})
        gateway.api("POST", "/flush", user)

    return tell
