"""Keys, users, the keyboard, themes, and what the browser is allowed."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from gateway.queue.contract import Outcome
from tests.support.gateway import ThreadedGateway

KEYS = [
    {"key": "admin-secret", "tenant": "shop", "admin": True},
    {"key": "imke-secret", "tenant": "shop", "user": "imke"},
    {"key": "other-secret", "tenant": "other"},
]


@pytest.fixture(scope="module")
def keyed(shared_provider, tmp_path_factory):
    gateway = ThreadedGateway(shared_provider, tmp_path_factory.mktemp("keyed"), keys=KEYS)
    for key, user, content in [
        ("imke-secret", "imke", "Imke's own note."),
        ("imke-secret", "guest", "A guest's note."),
        ("other-secret", "stranger", "Another tenant's note."),
    ]:
        gateway.api("POST", "/memories", user, {"content": content}, {"Authorization": f"Bearer {key}"})
    yield gateway
    gateway.stop()


def sign_in(dashboard, key):
    dashboard.may_fail("/v1/memory/whoami")
    dashboard.page.get_by_label("Gateway key").fill(key)
    dashboard.page.keyboard.press("Enter")


def test_a_personal_key_opens_its_user_and_stays_in_the_tab(dashboard, keyed):
    dashboard.may_fail("/v1/memory/whoami")
    page = dashboard.open(keyed, name="memories")
    sign_in(dashboard, "wrong")
    expect(page.get_by_role("alert")).to_have_text("This gateway does not know that key.")
    sign_in(dashboard, "imke-secret")
    expect(page.locator(".content")).to_have_text(["Imke's own note."])

    dashboard.choose("guest")
    page.reload()
    expect(page.locator(".content")).to_have_text(["A guest's note."])
    expect(page.locator(".who small")).to_have_text("within imke")
    dashboard.go("Overview")
    expect(dashboard.card("Health")).to_contain_text("Queue lag needs an admin key")
    assert not [url for url in dashboard.urls if "secret" in url]
    assert page.evaluate("() => JSON.stringify(localStorage) + document.cookie") == "{}"

    dashboard.press("Sign out")
    expect(page.get_by_label("Gateway key")).to_be_focused()
    assert "secret" not in page.evaluate("() => JSON.stringify(sessionStorage)")


def test_an_admin_picks_from_the_tenants_users_and_sees_the_queue(dashboard, keyed):
    dashboard.may_fail("/v1/memory/whoami")
    page = dashboard.open(keyed)
    sign_in(dashboard, "admin-secret")
    expect(dashboard.card("Health").locator("dd")).to_have_text(["healthy", "0 jobs", "0.0 s", "0"])

    dashboard.go("Memories")
    page.get_by_title("Choose a user").click()
    expect(dashboard.dialog.locator(".pick .grow")).to_have_text(["guest within imke", "imke"])
    dashboard.dialog.locator(".pick").last.click()
    expect(page.locator(".content")).to_have_text(["Imke's own note."])
    page.get_by_title("Choose a user").click()
    dashboard.dialog.get_by_role("button", name="guest within imke").click()
    expect(page.locator(".content")).to_have_text(["A guest's note."])


def test_any_name_reaches_its_own_user(dashboard, gateway, user):
    page = dashboard.open(gateway, name="memories")
    outer = "é/?#% x"
    for name, within in [(f" {user} ", ""), ("..", ""), (f"日本/{user}?#%41😀", ""), (f"{user} ", outer)]:
        path = f"/u/{quote(outer, safe='')}" if within else ""
        gateway.http.post(f"{path}/v1/memory/memories", json={"content": f"For [{name}].", "user": name})
        dashboard.choose(name, within)
        expect(page.locator(".content .said")).to_have_js_property("textContent", f"For [{name}].")

    page.get_by_title("Choose a user").click()
    dashboard.dialog.get_by_label("User", exact=True).fill("{{USER}}")
    dashboard.press("Open")
    expect(dashboard.dialog.get_by_role("alert")).to_contain_text("does not take that as a user's name")


def test_an_agents_facts_are_seen_as_that_agent(dashboard, gateway, user):
    gateway.chat(user, "I live in Porto.", {"X-Agent-Id": "planner"})
    dashboard.open(gateway, user, "about")
    expect(dashboard.card("Profile")).to_contain_text("No facts yet")
    dashboard.choose(user, agent="planner")
    expect(dashboard.card("Profile")).to_contain_text("User lives in Porto")


def test_the_keyboard_alone_reaches_a_source_turn(dashboard, gateway, user, tell):
    tell("I live in Porto.")
    page = dashboard.open(gateway, user)

    def tab_to(text):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(":is(a, button):focus", has_text=text).count():
                return page.keyboard.press("Enter")
        raise AssertionError(f"the focus never came to {text}")

    tab_to("Graph")
    expect(page.locator(".details .pick")).to_have_count(2)
    tab_to("Porto")
    tab_to("User lives in Porto")
    expect(dashboard.dialog.locator(".content")).to_have_text("I live in Porto.")
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_contain_text("User lives in Porto")


def test_the_theme_follows_the_system_until_one_is_chosen(dashboard, gateway):
    light, dark = "rgb(246, 245, 241)", "rgb(17, 21, 23)"
    page = dashboard.open(gateway)
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    dashboard.press("Light or dark")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_the_browser_refuses_markup_and_the_tests_would_notice(dashboard, gateway):
    page = dashboard.open(gateway)
    dashboard.settle()
    with page.expect_console_message(lambda message: "TrustedHTML" in message.text):
        page.evaluate("() => { try { document.body.innerHTML = '<b>bold</b>' } catch {} }")
    assert page.locator("b").count() == 0
    assert "TrustedHTML" in dashboard.faults.pop()


def test_the_files_need_no_key_and_carry_a_strict_policy(keyed):
    page = keyed.http.get("/ui", follow_redirects=True)
    policy = page.headers["content-security-policy"]
    assert (page.status_code, page.url.path) == (200, "/ui/")
    assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert not re.search(r"unsafe|https?:|\*", policy)
    assert keyed.http.get("/ui/main.js").headers["content-type"] == "text/javascript; charset=utf-8"
    assert keyed.http.get("/ui/%2e%2e/sample.yaml").status_code == 404
    assert keyed.http.get("/v1/memory/whoami").status_code == 401


def test_an_admin_replays_a_dead_letter(dashboard, start_gateway, user):
    gateway = start_gateway(with_worker=False)
    gateway.chat(user, "I live in Porto.")
    queue = gateway.services.inbox.queue
    lease = gateway.loop.run(queue.lease(1, 60))
    gateway.loop.run(queue.settle(lease, Outcome(finished=1, dead={lease.jobs[0].id: "ValueError"})))

    page = dashboard.open(gateway, user)
    dashboard.press("1", dashboard.card("Health"))
    expect(dashboard.dialog.locator("li")).to_contain_text(f"ValueError{user}")
    dashboard.press("Replay")
    expect(page.get_by_text("None is left")).to_be_visible()
    expect(dashboard.card("Health").locator("dd")).to_contain_text(["healthy", "1 job"])
    page.close()  # its other calls are waiting for the worker, and would fail as the gateway stops
