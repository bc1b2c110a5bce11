"""Conversations and projects, Back, importing, and the pages on a phone."""

import json
import re

from playwright.sync_api import expect

from gateway.api import conversations
from tests.support.servers import eventually

TOO_SMALL = """() => [...document.querySelectorAll("a, button, select, summary, input, span, small, h3")]
  .filter((each) => each.checkVisibility() && !each.closest(".skip, .settings span, .brand span, .markdown"))
  .filter((each) => {
    const { height, left, right } = (each.closest("label") ?? each).getBoundingClientRect();
    const isControl = each.matches("a, button, select, summary, input");
    const isClipped = left < 0 || right > innerWidth || (isControl && each.scrollWidth > each.clientWidth + 1);
    return parseFloat(getComputedStyle(each).fontSize) < 12 || isClipped || (isControl && height < 44);
  })
  .map((each) => each.outerHTML.slice(0, 120))"""


def converse(gateway, user, day, *texts, project=None):
    roles = ("user", "assistant")
    said = [{"role": roles[at % 2], "content": text, "created_at": f"{day}T12:00Z"} for at, text in enumerate(texts)]
    gateway.api("POST", "/conversations", user, {"messages": said}, project and {"X-Project-Id": project})


def test_a_conversation_is_found_opened_at_its_turn_and_deleted_whole(dashboard, gateway, user):
    long = ["I live in Porto.", *(f"Step {n}." for n in range(1, 56))]
    long[53] = "The **ferry** leaves at nine."
    converse(gateway, user, "2024-03-10", *long)
    converse(gateway, user, "2024-05-20", "Is there a ferry on Sundays?", "No.")
    page = dashboard.open(gateway, user, "conversations")
    titles = page.locator("main .title")
    expect(titles).to_have_text(["Is there a ferry on Sundays?", "I live in Porto."])

    page.get_by_label("Search the conversations").fill("FERRY")
    page.get_by_label("To", exact=True).fill("2024-04-01")
    expect(page.locator("main .rows > li")).to_have_text([re.compile("ferry.*10 Mar 2024.*56 turns")])
    titles.click()
    expect(page.locator(".memory[aria-current] strong")).to_have_text("ferry")
    expect(page.locator(".memory[aria-current]")).to_be_in_viewport()
    expect(page.locator(".pager")).to_contain_text("51–56 of 56")

    page.go_back()
    expect(page.get_by_label("Search the conversations")).to_have_value("FERRY")
    expect(titles).to_have_text(["I live in Porto."])
    titles.click()
    dashboard.press("Delete the conversation")
    expect(dashboard.dialog).to_contain_text("56 memories will be deleted")
    expect(dashboard.card("Facts that go with it")).to_contain_text("User lives in Porto")
    dashboard.press("Delete for good")
    expect(titles).to_have_text(["Is there a ferry on Sundays?"])
    block = gateway.block_for(user, "I live where? When does the ferry leave?")
    assert "Porto" not in block and "nine" not in block


def test_back_keeps_pages_selections_and_drawers(dashboard, gateway, user, tell):
    tell("My sister Noor lives in Ghent.")
    gateway.api("POST", "/memories/batch", user, {"memories": [{"content": f"Crate {n}."} for n in range(26)]})
    page = dashboard.open(gateway, user, "memories")
    page.get_by_label("Said by").select_option("note")
    expect(page.locator(".pager")).to_contain_text("of 26")
    dashboard.press("Next")
    expect(page.locator(".pager")).to_contain_text("26–26")
    dashboard.go("Graph")
    page.locator(".panel").get_by_role("button", name="Noor").click()
    page.locator(".panel").get_by_role("button", name="lives in Ghent").click()
    dashboard.dialog.get_by_role("link", name="conversation").click()
    expect(page.locator(".memory[aria-current]")).to_contain_text("Noor")

    page.go_back()
    expect(page.locator("dialog .lead")).to_have_text("Noor lives in Ghent")
    expect(page.locator(".panel h2")).to_have_text("Noor")
    page.go_back()
    expect(page.locator(".pager")).to_contain_text("26–26 of 26")
    expect(page.get_by_label("Said by")).to_have_value("note")


def test_projects_are_listed_filtered_and_erased_on_a_phone(dashboard, gateway, user):
    converse(gateway, user, "2024-03-10", "In this repo, never use an ORM.", "Understood.", project="/src/kite shop")
    converse(gateway, user, "2024-03-11", "I live in Porto.", "Lovely.")
    dashboard.page.set_viewport_size({"width": 360, "height": 740})
    page = dashboard.open(gateway, user, "about")
    page.get_by_label("Project", exact=True).select_option("/src/kite shop")
    expect(dashboard.card("Rules")).to_contain_text("Never use an ORM")
    pages = ["About me", "Chat", "Memories", "Rules", "Clusters", "Signal log", "Graph", "Entities", "Query"]
    for name in (*pages, "Requests", "Overview", "Policy", "Knowledge", "Cost", "Conversations"):
        dashboard.go(name)
        assert page.evaluate(TOO_SMALL) == [], name

    dashboard.press("/src/kite shop")
    expect(page.locator("main .title")).to_have_text(["In this repo, never use an ORM."])
    dashboard.press("Erase the project")
    expect(dashboard.card("Rules that go with it")).to_contain_text("Never use an ORM")
    dashboard.press("Delete for good")
    expect(page.locator("main .title")).to_have_text(["I live in Porto."])
    block = gateway.block_for(user, "May I use an ORM?", {"X-Project-Id": "/src/kite shop"})
    assert "Porto" in block and "ORM" not in block


def start_import(dashboard, path, text):
    path.write_text(text)
    dashboard.press("Import")
    dashboard.page.get_by_label("File", exact=True).set_input_files(path)
    dashboard.press("Import", dashboard.dialog)


def test_an_import_shows_its_outcome_until_that_is_dismissed(dashboard, gateway, user, tmp_path):
    page = dashboard.open(gateway, user, "about")
    start_import(dashboard, tmp_path / "chats.json", "")
    expect(dashboard.card("Import")).to_contain_text(re.compile("Could not import chats.json.*The file is empty"))

    start_import(dashboard, tmp_path / "chats.json", '{"role": "user", "content": "My sister is Noor."}\n{"role": \n')
    expect(dashboard.card("Profile")).to_contain_text("User's sister is Noor")
    expect(dashboard.card("Import")).to_contain_text("1 memory added")
    page.reload()
    dashboard.go("Conversations")
    expect(dashboard.card("Import")).to_contain_text(re.compile("1 record could not be read.*line 2"))
    dashboard.press("Dismiss")
    expect(dashboard.card("Import")).to_be_hidden()
    assert "Noor" in gateway.block_for(user, "Hello.")


def test_an_import_shows_its_progress_and_can_be_cancelled(dashboard, gateway, user, tmp_path, monkeypatch):
    import_history, reports = conversations.import_history, []

    def held_after_a_batch(*arguments, progress, **options):
        def wait_for_the_cancel(done, total):
            return not eventually(lambda: not progress(done, total)) if done else progress(done, total)

        reports.append(import_history(*arguments, progress=wait_for_the_cancel, **options))
        return reports[0]

    monkeypatch.setattr(conversations, "import_history", held_after_a_batch)
    dashboard.open(gateway, user, "about")
    lines = (json.dumps({"role": "assistant", "content": f"Crate {n} is packed."}) for n in range(120))
    start_import(dashboard, tmp_path / "crates.jsonl", "\n".join(lines))
    expect(dashboard.card("Import")).to_contain_text("50 of 120 records")
    dashboard.press("Cancel", dashboard.card("Import"))
    expect(dashboard.card("Import")).to_contain_text(re.compile("Cancelled.*It had reached 50 of 120"))
    eventually(lambda: reports)
    assert len(gateway.stored(user)) == 50
