"""Asking the memory, and finding an entity or a user."""

import re

from playwright.sync_api import expect

from gateway.dashboard import FILES
from memory_core import MemoryConfig


def test_query_answers_questions_of_time_and_names_a_scores_parts_plainly(dashboard, gateway, user, tell):
    tell("I moved to Leeds in 2011.", "I moved to Bristol in March 2021.")
    page = dashboard.open(gateway, user, "query")
    for question, answer in (
        ("Where did I live before Bristol?", "Leeds"),
        ("When did I move to Paris?", "Not known"),
        ("When did I move to Bristol?", "2021"),
    ):
        page.get_by_role("textbox").fill(question)
        dashboard.press("Ask")
        expect(dashboard.card("The graph's answer").locator("p").first).to_contain_text(answer)
    expect(page.get_by_role("group", name="Parts of the score").first).to_contain_text("Close in meaning")
    dashboard.card("The graph's answer").get_by_role("button").click()
    expect(dashboard.dialog.locator(".meta").first).to_contain_text(re.compile("began .*2021"))


def test_every_part_of_a_score_has_a_plain_name():
    script = (FILES / "pages/query.js").read_text()
    assert [name for name in vars(MemoryConfig().recall.weights) if f'  {name}: "' not in script] == []


def test_merge_tells_namesakes_apart_and_search_finds_a_merged_name(dashboard, gateway, user, tell):
    tell("My sister Sam lives in Cork.", "My brother Sam lives in Perth.", "My friend Skipper plays the oboe.")
    page = dashboard.open(gateway, user, "entities")
    page.locator("a.pick", has_text="Skipper person").click()
    dashboard.press("Merge…")
    dashboard.dialog.get_by_role("searchbox").fill("sam")
    expect(dashboard.dialog.get_by_role("radio")).to_have_count(2)
    dashboard.dialog.get_by_role("radio", name="Sam lives in Perth").check()
    dashboard.press("Merge", dashboard.dialog)
    expect(dashboard.card("Facts over time")).to_contain_text("Perth")

    [merged] = [entity for entity in gateway.api("GET", "/graph/entities", user)["data"] if entity["aliases"]]
    for name, label in (("Entities", "Find by name"), ("Graph", "Find an entity")):
        dashboard.go(name)
        page.get_by_label(label).fill(merged["aliases"][0])
        expect(page.locator("main .pick", has_text=merged["name"]).first).to_be_visible()
        expect(page.locator("main .pick:has(.dot.place)")).to_have_count(0)


def test_enter_in_the_chooser_opens_the_user_who_was_typed(dashboard, gateway, user):
    gateway.api("POST", "/memories", f"{user}-b", {"content": "The ferry leaves at nine."})
    page = dashboard.open(gateway, user, "requests")
    page.get_by_title("Choose a user").click()
    page.keyboard.type(f"{user}-b")
    page.keyboard.press("Enter")
    expect(page.locator(".who strong")).to_have_text(f"{user}-b")
