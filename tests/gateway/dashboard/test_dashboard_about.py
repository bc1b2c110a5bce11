"""About me: what is corrected or removed there holds at the provider."""

from playwright.sync_api import expect


def amend(dashboard, text, action, verb, value=None):
    dashboard.press(action, dashboard.row(text).first)
    if value:
        dashboard.dialog.get_by_role("textbox").fill(value)
    dashboard.press(verb, dashboard.dialog)
    expect(dashboard.page.locator("dialog")).to_have_count(0)


def test_a_bare_value_corrects_a_fact_and_its_neighbours_stay(dashboard, gateway, provider, user):
    provider.reply = "Bristol is a fine place to live in."
    gateway.chat(user, "I live in Bristol and I'm allergic to walnuts.")
    provider.reply = "Noted."
    gateway.chat(user, "From now on, always answer in French.")
    begun = [{"role": "user", "content": "Which cafés are near me?"}]
    gateway.chat(user, begun)
    assert "Bristol" in provider.block
    page = dashboard.open(gateway, user, "")
    expect(page.locator("h1")).to_have_text("About me")
    sent = [line for line in gateway.block_for(user, "Hello.").splitlines() if line.startswith("- ")]
    assert set(page.locator(".sent").all_text_contents()) == {line.removeprefix("- ") for line in sent}

    dashboard.press("Correct", dashboard.row("User lives in Bristol"))
    expect(dashboard.card("No longer given to the model")).to_contain_text("Bristol is a fine place")
    page.keyboard.type("Leeds\n")
    expect(dashboard.row("User lives in Leeds")).to_contain_text("corrected just now")
    amend(dashboard, "Always answer in French", "Correct", "Save", "Answer in Welsh")
    expect(dashboard.card("Rules")).to_contain_text("Answer in Welsh")
    block = gateway.block_for(user, "Where do I live, and which language do I want you to answer in?")
    assert all(word in block for word in ("Leeds", "walnuts", "Welsh"))
    assert "Bristol" not in block and "French" not in block
    gateway.chat(user, [*begun, {"role": "assistant", "content": "Noted."}, {"role": "user", "content": "And pubs?"}])
    assert "Leeds" in str(provider.last.body) and "Bristol" not in str(provider.last.body)

    amend(dashboard, "walnuts", "Remove", "Remove")
    amend(dashboard, "Welsh", "Remove", "Remove")
    block = gateway.block_for(user, "Am I allergic to walnuts? Do you answer in Welsh?")
    assert "Leeds" in block and "walnuts" not in block and "Welsh" not in block


def test_an_inferred_fact_is_denied_and_a_kept_memory_corrected(dashboard, gateway, user, tell):
    tell("My husband is Nils.", "Nils's mother Ruth lives in Haifa.")
    pinned = gateway.api("POST", "/memories", user, {"content": "The gate code changes on Mondays."})
    gateway.api("POST", f"/memories/{pinned['id']}/pin", user)
    dashboard.open(gateway, user, "about")

    amend(dashboard, "User's mother-in-law is Ruth", "Not true", "Deny")
    expect(dashboard.row("User's mother-in-law is Ruth")).to_have_count(0)
    amend(dashboard, "gate code", "Correct", "Save", "The gate code changes on Fridays.")
    block = gateway.block_for(user, "Who is my mother-in-law?")
    assert "mother-in-law is not Ruth" in block and "mother-in-law is Ruth" not in block
    assert "Fridays" in block and "Mondays" not in block


def test_a_drawer_does_not_act_on_a_fact_that_has_changed(dashboard, gateway, user, tell):
    tell("I live in Porto.")
    dashboard.may_fail("/facts/")
    dashboard.open(gateway, user, "about")
    dashboard.press("1 source")
    expect(dashboard.dialog).to_contain_text("I live in Porto.")

    tell("I moved to Ghent.")
    dashboard.press("This fact was misread")
    expect(dashboard.dialog.get_by_role("alert")).to_contain_text("has changed since it was shown")
    expect(dashboard.dialog).to_contain_text("Retired by")
    assert gateway.api("GET", "/facts/suppressed", user)["data"] == []

    dashboard.press("Edit", dashboard.dialog.locator(".memory", has_text="Porto"))
    dashboard.dialog.get_by_label("Text").fill("I live in Faro.")
    dashboard.press("Save")
    expect(dashboard.dialog).to_contain_text("This fact is gone")
    expect(dashboard.dialog.get_by_role("button", name="This fact was misread")).to_have_count(0)
    assert "Ghent" in gateway.block_for(user, "Hello.")


def test_a_misspelt_name_is_corrected_with_all_that_is_known_of_its_bearer(dashboard, gateway, user, tell):
    tell("My husband is Nils.", "Nils's mother Ruth lives in Haifa.")
    page = dashboard.open(gateway, user, "about")
    dashboard.press("Correct", dashboard.row("User's husband is Nils"))
    dashboard.dialog.get_by_role("textbox").fill("Niels")
    page.get_by_label("Only the name was wrong").check()
    dashboard.press("Save")
    expect(dashboard.card("Also known")).to_contain_text("Niels's mother is Ruth")
    assert gateway.api("POST", "/graph/query", user, {"question": "Who is my mother-in-law?"})["answer"] == "Ruth"
