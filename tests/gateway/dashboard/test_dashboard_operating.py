"""The operator's pages: policy, the tenant's knowledge, and cost; and blocks that were only logged."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from memory_core import Owner
from memory_core.records import UsageKey


def test_policy_shadow_blocks_and_the_two_groups_of_a_rollout(dashboard, start_gateway, provider):
    gateway = start_gateway(policy={"mask": ["email"], "patterns": {"order": r"ORD-\d+"}, "rollout": "shadow"})
    gateway.api("POST", "/memories", "ana", {"content": "The boathouse opens at six on weekdays."})
    gateway.chat("ana", "When does the boathouse open? It is about ORD-481 and ORD-516.")
    assert provider.block == ""

    page = dashboard.open(gateway, "ana", "requests")
    expect(page.locator(".pause")).to_contain_text("The roll-out has not reached this user")
    dashboard.row("shadow: not sent").get_by_role("button").click()
    expect(dashboard.dialog.locator("details", has_text="which was not sent")).to_contain_text("opens at six")
    page.keyboard.press("Escape")

    dashboard.go("Policy")
    for words in ("Email", r"order: ORD-\d+", "blocks are only logged"):
        expect(dashboard.card("In force")).to_contain_text(words)
    expect(dashboard.card("What was cut").locator(".bars")).to_have_text("Order2")

    now = datetime.now(UTC)
    sums = {
        UsageKey("default", Owner(f"user-{number}"), now.date(), 50, is_held_out, "gpt-4o"): {
            "requests": 5 + number // 2 % 3,
            "prompt_tokens": 10_000,
            "ratings": 1,
            "helped": float(not is_held_out),
        }
        for number in range(24)
        for is_held_out in [number % 2 == 0]
    }
    gateway.services.memory.usage.add(sums, now)
    dashboard.go("Cost")
    rollout = dashboard.card("Roll-out at 50%")
    expect(rollout).to_contain_text("12 users had memory, and 12 did not")
    expect(rollout.get_by_role("group", name="Replies rated as helpful")).to_contain_text("higher with memory")
    expect(rollout.get_by_role("group", name="Requests for each user")).to_contain_text("no clear difference")
    expect(rollout.get_by_role("group", name="Requests for each user").locator(".range")).to_have_count(2)
    expect(dashboard.card("Estimated cost by day").locator(".column")).to_have_count(30)
    expect(dashboard.card("Estimated cost by day").locator("tbody")).to_contain_text("$0.60")


def test_a_document_is_added_replaced_and_removed(dashboard, start_gateway):
    gateway, question = start_gateway(), "How long do I have to return an item?"
    page = dashboard.open(gateway, "ana", "knowledge")
    dashboard.press("Add a document")
    file = {"name": "returns #1.md", "mimeType": "text/markdown", "buffer": b"You may return an item within 30 days."}
    dashboard.dialog.get_by_label("File").set_input_files(file)
    dashboard.press("Add", dashboard.dialog)
    expect(dashboard.row("returns #1.md")).to_contain_text("38 characters")
    assert "within 30 days" in gateway.block_for("bo", question)

    dashboard.press("Add a document")
    dashboard.dialog.get_by_label("File").set_input_files(file)
    dashboard.press("Add", dashboard.dialog)
    expect(dashboard.dialog).to_contain_text("There is a document of that name")
    dashboard.press("Cancel")

    dashboard.press("Replace")
    dashboard.dialog.get_by_label("Or the text").fill("You may return an item within a fortnight.")
    dashboard.press("Replace", dashboard.dialog)
    expect(dashboard.row("returns #1.md")).to_contain_text("42 characters")
    assert "within a fortnight" in gateway.block_for("bo", question)

    dashboard.press("Remove")
    dashboard.press("Remove for good")
    expect(page.get_by_text("No documents yet")).to_be_visible()
    assert gateway.block_for("bo", question) == ""
