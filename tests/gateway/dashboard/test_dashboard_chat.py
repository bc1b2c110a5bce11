"""The chat, the requests of apps, and queries."""

import re

from playwright.sync_api import expect

from tests.support.servers import eventually, free_port


def part(exchange, title):
    return exchange.get_by_role("region", name=title, exact=True)


def open_chat(dashboard, gateway, user, model):
    page = dashboard.open(gateway, user, "chat")
    page.get_by_label("Model").fill(model)
    return page


def test_a_chat_goes_through_the_proxy_and_is_explained(dashboard, gateway, provider, user, tell):
    tell("I live in Porto.", "The boathouse opens at six on weekdays.")
    provider.reply = "Enjoy the canals."
    page = open_chat(dashboard, gateway, user, "any")
    models = [model["id"] for model in gateway.http.get("/v1/models").json()["data"]]
    expect(page.locator("datalist option").last).to_have_attribute("value", models[-1])
    page.get_by_label("Provider key").fill("provider-secret")

    moved = dashboard.say("I moved to Ghent.")
    expect(moved.locator(".theirs")).to_have_text("Enjoy the canals.")
    expect(part(moved, "Learned").locator(".fact")).to_have_text(["User lives in Ghent", "User lives in Porto"])
    expect(part(moved, "Signals")).to_contain_text("GABAcontradiction: retired these facts")
    assert provider.last.headers["authorization"] == "Bearer provider-secret"
    assert not [name for name in provider.last.headers if name.startswith("x-user")]
    assert "provider-secret" not in page.evaluate("() => JSON.stringify([localStorage, sessionStorage])")

    asked = dashboard.say("When does the boathouse open?")
    assert [message["role"] for message in provider.last.body["messages"][-3:]] == ["user", "assistant", "user"]
    *_, recalled, _ = asked.locator("pre").text_content().splitlines()
    assert recalled[:4].isdigit() and recalled in provider.block
    line = asked.get_by_role("button", name="The boathouse opens at six")
    expect(line).to_contain_text("close in meaning")

    dashboard.press("This helped", asked)
    expect(asked.get_by_role("button", name="This helped")).to_have_attribute("aria-pressed", "true")
    assert {report["helped"] for report in gateway.api("GET", "/feedback", user)["data"]} == {1}
    dashboard.press("This did not help", asked)
    expect(page.locator("#toasts")).to_contain_text("rank lower")
    assert gateway.api("GET", "/feedback", user)["data"][-1]["helped"] == 0

    line.click()
    dashboard.press("Delete", dashboard.dialog)
    dashboard.press("Delete for good")
    expect(asked.locator(".insight")).not_to_contain_text("opens at six")


def test_a_refused_chat_is_previewed_and_stored_only_on_request(dashboard, gateway, user, tell):
    tell("I live in Porto.")
    dashboard.may_fail("/chat/completions")
    page = open_chat(dashboard, gateway, user, "error-401")

    exchange = dashboard.say("I moved to Ghent. From now on, answer in French.")
    expect(exchange.locator(".notice")).to_have_text("No reply: The provider says no")
    expect(part(exchange, "Would be recalled")).to_contain_text('"I live in Porto."')
    expect(part(exchange, "Would be learned").locator(".fact.stated")).to_have_text("User lives in Ghent")
    expect(part(exchange, "Would fire")).to_contain_text("serotoninstanding instruction")
    assert gateway.stored(user) == ["I live in Porto."]

    dashboard.press("Learn this")
    expect(part(exchange, "Learned").locator(".fact.stated")).to_have_text("User lives in Ghent")
    page.get_by_label("Model").fill("any")
    dashboard.say("Thanks.")
    assert [fact["object"] for fact in gateway.api("GET", "/facts", user)["data"]] == ["Ghent"]


def test_an_unreachable_provider_is_named(dashboard, start_gateway, user):
    gateway = start_gateway(upstream={"base_url": f"http://127.0.0.1:{free_port()}/v1"})
    dashboard.may_fail("/chat/completions")
    dashboard.may_fail("/models")
    open_chat(dashboard, gateway, user, "any")

    exchange = dashboard.say("My sister is Noor.")
    expect(exchange.locator(".notice")).to_contain_text("Cannot reach the provider")
    expect(part(exchange, "Would be learned")).to_contain_text("User's sister is Noor")

    gateway.stop()
    dashboard.may_fail("/")
    dashboard.go("Requests")
    expect(dashboard.page.get_by_role("alert")).to_contain_text("The gateway cannot be reached")


def test_a_reply_that_is_stopped_or_breaks_off_says_so(dashboard, gateway, provider, user):
    provider.reply = "One two three."
    page = open_chat(dashboard, gateway, user, "held")
    page.get_by_label("Message").fill("I have a cat named Miso.")
    dashboard.press("Send")
    expect(page.locator(".theirs")).to_have_text("One")
    eventually(lambda: gateway.stored(user))
    dashboard.press("Stop")
    expect(page.locator(".notice")).to_have_text("Stopped.")
    expect(part(page, "Learned")).to_contain_text("Miso")

    page.get_by_label("Model").fill("cut")
    expect(dashboard.say("Go on.").locator(".notice")).to_contain_text("The reply broke off")


def test_requests_show_what_each_app_was_given(dashboard, gateway, provider, user, tell):
    tell("The boathouse opens at six on weekdays.")
    gateway.chat(user, "Hello there.", {"X-Memory": "read", "X-Agent-Id": "planner"})
    gateway.chat(user, "When does the boathouse open?")
    gateway.api("POST", "/search", user, {"query": "boathouse"})
    page = dashboard.open(gateway, user, "requests")

    rows = page.locator("main .rows > li")
    expect(rows).to_have_text([re.compile("^When does the boathouse open.*1 line"), re.compile("not learned.*planner")])
    rows.first.click()
    page.get_by_text("The block that was sent").click()
    expect(dashboard.dialog.locator("pre")).to_be_visible()
    expect(dashboard.dialog.locator("pre")).to_have_js_property("textContent", provider.block)


def test_a_query_shows_the_answer_and_the_parts_of_each_score(dashboard, gateway, user, tell):
    tell("My husband is Nils.", "Nils's mother Ruth lives in Haifa.")
    page = dashboard.open(gateway, user, "query")
    page.get_by_label("A question").fill("Where does my mother-in-law live?")
    page.keyboard.press("Enter")

    expect(page.locator(".answer")).to_have_text("Haifa")
    best = page.locator(".hit").first
    expect(best).to_contain_text("Ruth lives in Haifa")
    parts = [float(text.replace("−", "-")) for text in best.locator(".bars .score").all_text_contents()]
    assert abs(sum(parts) - float(best.locator(".total").text_content())) <= 0.005 * (len(parts) + 2)
    assert {memory["uses"] for memory in gateway.memories(user)} == {0}


def test_deleted_and_edited_words_leave_the_chat_and_its_history(dashboard, gateway, provider, user):
    page = open_chat(dashboard, gateway, user, "any")
    provider.reply = "Good to know. Your locker at the rowing club is number 4417."
    dashboard.say("My locker at the rowing club is number 4417.")
    provider.reply = "Noted."
    dashboard.say("I live in Porto.")

    dashboard.go("Memories")
    dashboard.press("Edit", dashboard.row("I live in Porto."))
    page.get_by_label("Text").fill("I live in Faro.")
    expect(dashboard.card("Facts that depend on its words")).to_contain_text("User lives in Porto")
    dashboard.press("Save")
    dashboard.press("Delete", dashboard.row("My locker"))
    expect(dashboard.card("It also touches")).to_contain_text("Your locker at the rowing club")
    dashboard.press("Delete for good")
    expect(dashboard.row("4417")).to_have_count(0)
    dashboard.go("Chat")
    expect(page.locator(".mine")).to_have_text(["Deleted.", "I live in Faro."])
    expect(page.locator(".log")).not_to_contain_text(re.compile("4417|Porto"))

    provider.reply = "Welcome."
    [noted] = (memory for memory in gateway.memories(user) if memory["content"] == "Noted.")
    gateway.api("DELETE", f"/memories/{noted['id']}", user)  # as from another tab
    dashboard.say("Thanks.")
    assert not re.search("4417|Porto|Noted", str(provider.last.body))
    assert "I live in Faro." in [message["content"] for message in provider.last.body["messages"]]
    said = [(each["content"], each["state"]) for each in gateway.memories(user) if each["role"] == "user"]
    assert said == [("I live in Faro.", "active"), ("Thanks.", "active")]


def test_a_reply_is_markdown_that_fetches_and_runs_nothing(dashboard, gateway, provider, user):
    provider.reply = (
        "# Plan\n\n1. **Pack** `a<b`\n2. [Book](https://example.org/?a=1&amp;b=2) or [not](javascript:alert(1))\n\n"
        "| day | km |\n|--|--:|\n| Mon | 12 |\n\n```py\nprint('<i>')\n```\n\n"
        "![map](https://example.org/map.png) <script>alert(1)</script>"
    )
    open_chat(dashboard, gateway, user, "any")
    reply = dashboard.say("Plan my walk.").locator(".theirs")

    shown = ["Plan", "Pack", "a<b", "Mon", "12", "print('<i>')"]
    expect(reply.locator("h4, ol strong, code, td")).to_have_text(shown)
    addresses = reply.locator("a").evaluate_all("(links) => links.map((link) => link.href)")
    assert addresses == ["https://example.org/?a=1&b=2", "https://example.org/map.png"]
    expect(reply).to_contain_text("<script>alert(1)</script>")
    assert reply.locator("img, script").count() == 0
    assert all(url.startswith(gateway.url) for url in dashboard.urls)
    dashboard.say("Thanks.")
    assert provider.last.body["messages"][-2] == {"role": "assistant", "content": provider.reply}


def test_a_preview_of_a_request_to_forget_says_what_it_would_hide(dashboard, gateway, user, tell):
    tell("I am allergic to sesame.")
    dashboard.open(gateway, user, "chat").get_by_label("Model").fill("")
    dashboard.say("Please forget that I am allergic to sesame.")
    expect(dashboard.card("Would be hidden")).to_contain_text("I am allergic to sesame.")
    assert "sesame" in gateway.block_for(user, "Hello.")
