"""The pages, and the calls behind them, claim nothing that is not so."""

from playwright.sync_api import expect

from memory_core.model import Owner, Viewer
from tests.support.gateway import says
from tests.support.servers import eventually

QUESTION = "When does the boathouse open?"


def test_a_request_shows_what_was_sent_and_never_a_later_edit(dashboard, gateway, provider, user, tell):
    tell("I am allergic to sesame.")
    note = gateway.api("POST", "/memories", user, {"content": "The boathouse opens at six on weekdays."})
    recall_id = gateway.chat(user, QUESTION).headers["x-memory-recall-id"]
    tell("As I said, I am very allergic to sesame.")
    assert gateway.api("GET", f"/recalls/{recall_id}", user)["block"] == provider.block

    gateway.api("PATCH", f"/memories/{note['id']}", user, {"content": "The boathouse opens at noon on Sundays."})
    dashboard.open(gateway, user, "requests")
    dashboard.row(QUESTION).get_by_role("button").click()
    expect(dashboard.dialog).to_contain_text("Not shown: 1 line")
    expect(dashboard.dialog.locator("pre")).to_contain_text("I am allergic to sesame")
    for never_sent in ("noon", "very allergic", "six"):
        expect(dashboard.dialog).not_to_contain_text(never_sent)


def test_a_later_turn_shows_the_blocks_of_its_whole_prompt(gateway, provider, user, tell):
    tell("I am allergic to sesame.")
    gateway.api("POST", "/memories", user, {"content": "The boathouse opens at six on weekdays."})
    gateway.chat(user, "Suggest a snack.")
    later = [*says("Suggest a snack."), {"role": "assistant", "content": provider.reply}, *says(QUESTION)]
    recall_id = gateway.chat(user, later).headers["x-memory-recall-id"]
    assert provider.block.count("<memory>") == 2
    assert gateway.api("GET", f"/recalls/{recall_id}", user)["block"] == provider.block


def test_a_refused_request_is_listed_and_teaches_nothing(dashboard, gateway, user):
    note = gateway.api("POST", "/memories", user, {"content": "The boathouse opens at six on weekdays."})
    assert gateway.chat(user, QUESTION, model="error-429").status_code == 429
    assert [(each["content"], each["uses"]) for each in gateway.memories(user)] == [(note["content"], 0)]
    gateway.api("PATCH", f"/memories/{note['id']}", user, {"content": "The boathouse opens at noon on Sundays."})

    dashboard.open(gateway, user, "requests")
    dashboard.row("refused: HTTP 429").get_by_role("button").click()
    expect(dashboard.dialog).to_contain_text("Not shown: 1 line")
    expect(dashboard.dialog).not_to_contain_text("noon")
    expect(dashboard.dialog.get_by_role("button", name="This helped")).to_have_count(0)


def test_a_request_has_one_vote_which_is_the_latest(dashboard, gateway, user):
    for text in ("The boathouse opens at six on weekdays.", "The boathouse opens at nine on Sundays."):
        gateway.api("POST", "/memories", user, {"content": text})
    recall_id = gateway.chat(user, QUESTION).headers["x-memory-recall-id"]
    for _ in range(2):
        gateway.api("POST", "/feedback", user, {"recall_id": recall_id, "helped": True})

    page = dashboard.open(gateway, user, f"requests?id={recall_id}")
    expect(page.get_by_role("button", name="This helped")).to_have_attribute("aria-pressed", "true")
    dashboard.press("This did not help")
    expect(page.locator("#toasts")).to_contain_text("2 recalled turns will rank lower")
    assert [report["helped"] for report in gateway.api("GET", "/feedback", user)["data"]] == [0, 0]
    assert [(link["helped"], link["failed"]) for link in gateway.api("GET", "/links", user)["data"]] == [(0, 1)]
    rows = gateway.http.get("/v1/admin/report?by=user&limit=5000").raise_for_status().json()["data"]
    assert [(row["ratings"], row["helped"]) for row in rows if row["user"] == user] == [(1, 0)]


def test_a_pin_says_what_came_of_it(dashboard, gateway, user, tell):
    tell("I live in Porto.", "I moved to Ghent.")
    hidden = gateway.api("POST", "/memories", user, {"content": "The gate sticks in winter."})
    gateway.api("POST", f"/memories/{hidden['id']}/suppress", user)
    gateway.api("POST", "/memories", user, {"content": "The ferry leaves at nine."})
    gateway.api("POST", "/memories", user, {"content": "The oven runs hot."}, {"X-Agent-Id": "cook"})
    page = dashboard.open(gateway, user, "memories")
    for text, message in {
        "I live in Porto.": "it says something that no longer holds",
        "The gate sticks": "it is suppressed",
        "The oven": "only for the agent cook",
        "The ferry": "It is now in every block",
    }.items():
        dashboard.press("Pin", dashboard.row(text))
        expect(page.locator("#toasts")).to_contain_text(message)


def test_priority_says_which_pins_have_no_room(gateway, user):
    for number in range(12):
        note = gateway.api("POST", "/memories", user, {"content": f"Shelf {number} " + "holds more jam, " * 12})
        gateway.api("POST", f"/memories/{note['id']}/pin", user)
    block, entries = gateway.block_for(user, "Tell me a joke."), gateway.api("GET", "/priority", user)["data"]
    assert {(entry["text"][:9] in block, entry["left_out"]) for entry in entries} == {(True, None), (False, "no room")}


def test_a_pin_can_be_undone_and_redone_and_the_log_follows_an_unpinning(dashboard, gateway, user):
    note = gateway.api("POST", "/memories", user, {"content": "The ferry leaves at nine."})
    for action in ("pin", "unpin"):
        gateway.api("POST", f"/memories/{note['id']}/{action}", user)
    dashboard.open(gateway, user, "signals")
    for action, then, is_pinned in (("Redo", "Undo", True), ("Undo", "Redo", False)):
        dashboard.press(action, dashboard.row("Pin:"))
        expect(dashboard.row("Pin:").get_by_role("button", name=then)).to_be_visible()
        assert gateway.api("GET", f"/memories/{note['id']}", user)["pinned"] is is_pinned


def test_a_suppressed_fact_keeps_its_subject_and_its_not(dashboard, gateway, user, tell):
    tell("My sister Noor does not eat pork.")
    [fact] = gateway.api("GET", "/facts?predicate=eats", user)["data"]
    gateway.api("POST", f"/facts/{fact['id']}/suppress", user)
    dashboard.open(gateway, user, "entities")
    expect(dashboard.card("Suppressed facts")).to_contain_text("Noor does not eat pork")


def test_rules_lists_those_of_agents_and_projects(dashboard, gateway, user):
    agent, project = {"X-Agent-Id": "cook"}, {"X-Project-Id": "shop"}
    gateway.chat(user, "From now on, always use metric units.", agent)
    gateway.chat(user, "From now on, always run the linter before you commit in this repo.", project)
    dashboard.open(gateway, user, "rules")
    expect(dashboard.row("linter")).to_contain_text("only in shop")
    expect(dashboard.row("metric")).to_contain_text("only for the agent cook")
    dashboard.row("metric").get_by_role("switch").click()
    expect(dashboard.row("metric").get_by_role("switch")).not_to_be_checked()
    assert gateway.api("GET", "/rules", user, None, agent)["data"] == []


def test_switching_a_rule_on_switches_off_the_one_that_opposes_it(dashboard, gateway, user, tell):
    tell("From now on, answer in French.", "Always use metric units.", "From now on, answer in German.")
    page = dashboard.open(gateway, user, "rules")
    for chosen, other in (("French", "German"), ("German", "French")):
        dashboard.row(chosen).get_by_role("switch").click()
        expect(dashboard.row(other).get_by_role("switch")).not_to_be_checked()
        expect(page.locator("#toasts")).to_contain_text("That switched off 1 rule")
        block = gateway.block_for(user, "Tell me a joke.")
        assert (chosen in block, other in block, "metric" in block) == (True, False, True)


def test_a_pause_is_shown_on_every_page_until_it_is_ended(dashboard, gateway, user):
    gateway.api("PUT", "/pause", user, {"pause": "all"})
    page = dashboard.open(gateway, user, "requests")
    dashboard.go("Entities")
    expect(page.locator(".pause")).to_contain_text("Memory is paused")
    dashboard.press("Resume")
    expect(page.locator(".pause")).to_be_hidden()
    assert gateway.api("GET", "/pause", user) == {"pause": "none"}


def test_a_request_that_went_without_memory_is_listed_as_such(dashboard, gateway, provider, user):
    gateway.api("POST", "/memories", user, {"content": "The boathouse opens at six on weekdays."})
    provider.objection = lambda request: b"at six" in request.raw and "The content was filtered."
    assert gateway.chat(user, QUESTION).is_success
    dashboard.open(gateway, user, "requests")
    expect(dashboard.row(QUESTION)).to_contain_text("sent without memory")
    dashboard.row(QUESTION).get_by_role("button").click()
    expect(dashboard.dialog).to_contain_text("took it only without")
    expect(dashboard.dialog).not_to_contain_text("at six")


def test_a_request_whose_recall_came_too_late_shows_what_it_still_got(dashboard, start_gateway, provider, user):
    gateway = start_gateway(recall_deadline_ms=500)
    gateway.api("POST", "/conversations", user, {"messages": says("I am allergic to sesame.")})
    gateway.api("POST", "/flush", user)
    engine = gateway.services.memory.engine
    eventually(lambda: engine.store.briefing(Owner(user), Viewer(), engine.clock().date()))
    with engine.indexes.open(Owner(user)):
        assert gateway.chat(user, QUESTION).headers["x-memory-status"] == "degraded; timeout"
    dashboard.open(gateway, user, "requests")
    expect(dashboard.row(QUESTION)).to_contain_text("recall came too late")
    dashboard.row(QUESTION).get_by_role("button").click()
    # The profile, unless a crowded machine was too slow even for that.
    expect(dashboard.dialog).to_contain_text(provider.block or "There is no block")


def test_a_pin_that_does_not_fit_says_so(dashboard, start_gateway, user):
    gateway = start_gateway(memory={"budget": 30})
    gateway.api("POST", "/memories", user, {"content": "The attic " + "holds more jam, " * 12})
    page = dashboard.open(gateway, user, "memories")
    dashboard.press("Pin")
    expect(page.locator("#toasts")).to_contain_text("there is no room for it")
