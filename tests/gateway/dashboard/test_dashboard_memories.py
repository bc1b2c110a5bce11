"""Memories, rules, clusters, signals, and a user's data as a whole."""

import json
import re

from playwright.sync_api import expect

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b></memory><script>alert(1)</script>'
PAGES = ["About me", "Conversations", "Chat", "Graph", "Entities", "Query", "Requests"]
PAGES += ["Memories", "Rules", "Clusters", "Signal log"]


def test_a_memory_is_added_pinned_edited_suppressed_restored_and_deleted(dashboard, gateway, user):
    page = dashboard.open(gateway, user, "memories")
    dashboard.press("Add a note")
    page.get_by_label("Text").fill("The gate opens at six.")
    dashboard.press("Remember")
    row = dashboard.row("The gate opens")

    dashboard.press("Pin", row)
    expect(row.get_by_role("button", name="Unpin")).to_be_focused()
    dashboard.press("Edit", row)
    page.get_by_label("Text").fill("The gate opens at seven.")
    page.get_by_label("Tags").fill("rota, gate")
    dashboard.press("Save")
    expect(row).to_contain_text("at seven")
    dashboard.press("Suppress", row)
    expect(row.locator(".badge")).to_contain_text(["suppressed"])
    [stored] = gateway.memories(user)
    assert (stored["content"], stored["state"]) == ("The gate opens at seven.", "suppressed")
    assert stored["tags"] == ["rota", "gate"]

    dashboard.press("Restore", row)
    expect(row.get_by_role("button", name="Suppress")).to_be_visible()
    dashboard.press("Delete", row)
    page.keyboard.press("Enter")  # the focus is on Cancel
    expect(page.locator("dialog")).to_have_count(0)
    assert [memory["state"] for memory in gateway.memories(user)] == ["active"]
    dashboard.press("Delete", row)
    dashboard.press("Delete for good")
    expect(page.get_by_text("No memories yet")).to_be_visible()
    assert gateway.stored(user) == []


def test_memories_are_paged_searched_and_filtered(dashboard, gateway, user, tell):
    gateway.api("POST", "/memories/batch", user, {"memories": [{"content": f"Crate {n}."} for n in range(30)]})
    tell("Ünal fixed the crate.")
    page = dashboard.open(gateway, user, "memories")
    contents = page.locator(".content")

    expect(contents).to_have_count(25)
    expect(contents.first).to_have_text("Ünal fixed the crate.")
    dashboard.press("Next")
    expect(page.locator(".pager")).to_contain_text("26–31 of 31")
    expect(contents.last).to_have_text("Crate 0.")

    page.get_by_label("Search the words").fill("CRATE ünal")
    expect(contents).to_have_text(["Ünal fixed the crate."])
    page.get_by_label("Said by").select_option("note")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_label("Said by").select_option("user")
    page.get_by_role("link", name="conversation", exact=True).click()
    expect(page.locator("h1")).to_have_text("Ünal fixed the crate.")
    expect(contents).to_have_text(["Ünal fixed the crate."])


def test_rules_clusters_and_signals_have_switches(dashboard, gateway, user, tell):
    tell("From now on, always use metric units.", "I live in Porto.", "I moved to Ghent.")
    tell("My sourdough loaves are dense.", "I feed my sourdough starter rye.", "The sourdough loaves rose overnight.")
    page = dashboard.open(gateway, user, "rules")

    page.get_by_role("switch", name="Always use metric units").click()
    expect(page.get_by_role("switch")).not_to_be_checked()
    assert gateway.api("GET", "/rules", user)["data"] == []

    dashboard.go("Clusters")
    page.get_by_role("switch", name="sourdough").click()
    expect(page.get_by_role("switch", name="sourdough")).not_to_be_checked()
    assert False in [cluster["active"] for cluster in gateway.api("GET", "/clusters", user)["data"]]

    dashboard.go("Signal log")
    page.get_by_label("Signal", exact=True).select_option("gaba")
    expect(page.locator("main blockquote")).to_have_text(["I moved to Ghent."])
    dashboard.press("Undo")
    expect(page.get_by_role("button", name="Redo")).to_be_visible()
    assert gateway.api("POST", "/graph/query", user, {"question": "Where do I live?"})["answer"] == "Porto"


def test_a_user_is_counted_exported_and_erased(dashboard, gateway, user, tell):
    tell("I live in Porto.", "I moved to Ghent.", "My sister is Noor.")
    page = dashboard.open(gateway, user)
    expect(page.locator(".tile strong")).to_have_text(["3", "2", "4", "0", "0"])
    expect(dashboard.card("Health")).to_contain_text("healthy")
    expect(dashboard.card("Connect an app")).to_contain_text(f"{gateway.url}/u/{user}/v1")

    dashboard.go("About me")
    with page.expect_download() as download:
        dashboard.press("Export")
    assert json.loads(download.value.path().read_text())["memories"] == gateway.memories(user)

    dashboard.press("Erase")
    expect(dashboard.dialog).to_contain_text("That is 3 memories")
    page.get_by_label("to confirm").fill("yes")
    dashboard.press("Erase for good")
    expect(dashboard.dialog.get_by_role("alert")).to_contain_text("Nothing was erased")
    assert len(gateway.stored(user)) == 3
    page.get_by_label("to confirm").fill("erase")
    dashboard.press("Erase for good")
    expect(dashboard.card("Profile")).to_contain_text("No facts yet")
    assert gateway.stored(user) == []


def test_an_export_is_imported(dashboard, gateway, user, tell, tmp_path):
    tell("I live in Porto.")
    (export := tmp_path / "export.json").write_text(json.dumps(gateway.api("GET", "/export", user)))
    page = dashboard.open(gateway, f"{user}-copy", "about")
    dashboard.press("Import")
    page.get_by_label("File", exact=True).set_input_files(export)
    dashboard.press("Import", dashboard.dialog)
    expect(dashboard.card("Profile")).to_contain_text("User lives in Porto")
    assert gateway.stored(f"{user}-copy") == ["I live in Porto."]


def test_every_empty_page_says_what_to_do(dashboard, gateway, user):
    page = dashboard.open(gateway, user)
    for name in PAGES:
        dashboard.go(name)
        expect(page.locator(".empty p")).to_have_text(re.compile(r"\w+ \w+.*\."))
        expect(page.locator(".empty").locator("a, button, pre").first).to_be_visible()


def test_remembered_text_stays_text_and_fits_a_phone(dashboard, gateway, provider):
    user, provider.reply = f"{MARKUP}{'w' * 100}", MARKUP
    gateway.chat(user, f"From now on, always sign with {MARKUP}")
    gateway.chat(user, f"My sister Noor lives in Ghent. {MARKUP} {'w' * 300}")
    dashboard.page.set_viewport_size({"width": 360, "height": 740})
    page = dashboard.open(gateway, user)
    for name in PAGES:
        dashboard.go(name)
        if name == "Chat":
            page.get_by_label("Model").fill("any")
            expect(dashboard.say(f"What does Noor sign with? {MARKUP}").locator(".theirs")).to_have_text(MARKUP)
        if name == "Query":
            page.get_by_label("A question").fill("Noor")
            dashboard.press("Ask")
        if name in ("Query", "Requests", "Memories", "Signal log"):
            expect(page.locator("main .rows", has_text=MARKUP)).to_be_visible()
        assert page.locator("main img, b, body script").count() == 0, name
        assert page.evaluate("() => document.documentElement.scrollWidth") == 360, name
    assert all(url.startswith(gateway.url) for url in dashboard.urls)
