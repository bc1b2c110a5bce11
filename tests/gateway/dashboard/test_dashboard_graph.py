"""The graph, and the pages on entities."""

import itertools
import math
import re

from playwright.sync_api import expect

FAMILY = ("My husband is Nils.", "Nils's mother Ruth lives in Haifa.", "I live in Porto.", "I moved to Ghent.")


def canvas_of(page):
    return page.get_by_role("application")


def picture_of(page):
    return canvas_of(page).evaluate("canvas => canvas.toDataURL()")


def centre_on(dashboard, name):
    """Returns the point of the page at which that entity then is."""
    page = dashboard.page
    page.get_by_label("Find an entity").clear()
    page.keyboard.type(name)
    page.keyboard.press("Enter")
    expect(page.locator(".details h2")).to_have_text(name)
    box = canvas_of(page).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click_a_line_from(page, x, y):
    """Goes round a node until the pointer is on one of its lines."""
    for angle in range(0, 360, 20):
        point = (x + 22 * math.cos(math.radians(angle)), y + 22 * math.sin(math.radians(angle)))
        page.mouse.move(*point)
        if page.get_by_role("tooltip").filter(has_text=re.compile("stated|retired")).is_visible():
            return page.mouse.click(*point)
    raise AssertionError("no line leaves that node")


def test_the_graph_tells_facts_apart_and_leads_to_their_turns(dashboard, gateway, user, tell):
    tell(*FAMILY)
    page = dashboard.open(gateway, user, "graph")
    legend = page.get_by_role("group", name="Facts to show")
    inferred = gateway.api("GET", "/graph/stats", user)["inferred"]
    expect(legend.locator("label")).to_contain_text(["Stated 4", f"Inferred {inferred}", "Suggested", "Retired 1"])
    # Where there is ink, whatever its colour.
    shapes = legend.locator("canvas").evaluate_all(
        """samples => samples.map(sample => sample.getContext("2d").getImageData(0, 0, sample.width, sample.height)
            .data.filter((_, at) => at % 4 === 3).map(alpha => alpha > 0).join(""))"""
    )
    assert len(set(shapes)) == 4

    whole = picture_of(page)
    legend.get_by_label("Inferred").uncheck()
    page.wait_for_function("whole => document.querySelector('[role=application]').toDataURL() !== whole", arg=whole)

    click_a_line_from(page, *centre_on(dashboard, "Porto"))
    expect(dashboard.dialog.locator(".lead")).to_have_text("User lives in Porto")
    expect(dashboard.dialog.locator(".content")).to_have_text(["I live in Porto.", "I moved to Ghent."])
    page.keyboard.press("Escape")

    legend.get_by_label("Inferred").check()
    centre_on(dashboard, "Ruth")
    page.get_by_role("button", name="User's mother-in-law is Ruth").press("Enter")
    expect(dashboard.dialog.locator(".content")).to_have_text(list(FAMILY[:2]))


def test_the_graph_works_with_two_thousand_entities(dashboard, gateway, user):
    syllables = ["ba", "do", "ke", "li", "mu", "na", "po", "ri", "sa", "to", "vu", "ze", "go", "fa"]
    towns = ["".join(parts).capitalize() + "burg" for parts in itertools.product(syllables, repeat=3)]
    notes = [{"content": " ".join(f"I like {town}." for town in towns[at : at + 8])} for at in range(0, 2400, 8)]
    gateway.api("POST", "/memories/batch", user, {"memories": notes})
    entities = gateway.api("GET", "/graph/entities?limit=5000", user)["data"]
    assert len(entities) >= 2000

    page = dashboard.open(gateway, user, "graph")
    expect(page.locator(".details h3")).to_have_text(f"{len(entities):,} entities")
    name = entities[1500]["name"]
    x, y = centre_on(dashboard, name)
    dashboard.press("Back to all")
    page.mouse.click(x, y)
    expect(page.locator(".details h2")).to_have_text(name)
    page.locator(".details .pick").click()
    expect(dashboard.dialog.locator(".content")).to_contain_text(name)


def test_an_entity_shows_its_facts_over_time_and_its_state(dashboard, gateway, user, tell):
    tell("My friend Gunvor lives in Bergen.", "Sorry, I meant Gunvor lives in Oslo.", "Bergen is so rainy.")
    page = dashboard.open(gateway, user, "entities")
    page.get_by_label("Find by name").fill("pri")
    page.get_by_role("link", name="Gunvor person").click()

    timeline = dashboard.card("Facts over time")
    expect(timeline.locator(".fact.retired")).to_have_text(["Gunvor lives in Bergen"])
    expect(timeline.locator(".fact.stated")).to_have_text(["User's friend is Gunvor", "Gunvor lives in Oslo"])
    [state] = [each for each in gateway.api("GET", "/entity-states", user)["data"] if each["name"] == "Gunvor"]
    assert abs(int(dashboard.card("Activation").locator(".score").text_content()[:-1]) - 100 * state["activation"]) <= 1
    sensitivities = [f"×{value:.2f}" for value in state["sensitivity"].values()]
    expect(dashboard.card("Sensitivities").locator(".score")).to_have_text(sensitivities)
    expect(dashboard.card("Sentinels")).to_contain_text("mentioned again in 1 turn")

    timeline.get_by_text("Gunvor lives in Oslo").click()
    dashboard.press("This fact was misread")
    expect(timeline).not_to_contain_text("Oslo")
    page.get_by_role("link", name="All entities").click()
    dashboard.press("Restore", dashboard.card("Suppressed facts"))
    expect(dashboard.card("Suppressed facts")).not_to_contain_text("Oslo")
    assert gateway.api("POST", "/graph/query", user, {"question": "Where does Gunvor live?"})["answer"] == "Oslo"


def test_entities_are_merged_and_split(dashboard, gateway, user, tell):
    tell("My friend Gunvor lives in Oslo.", "My colleague Wren plays the cello.")
    page = dashboard.open(gateway, user, "entities")
    page.get_by_role("link", name="Gunvor person").click()
    dashboard.press("Merge…")
    page.get_by_role("radio", name="Wren person").check()
    dashboard.press("Merge")
    expect(dashboard.card("Facts over time")).to_contain_text("Gunvor plays cello")

    dashboard.press("Split")
    expect(dashboard.card("Facts over time")).not_to_contain_text("cello")
    assert gateway.api("GET", "/graph/merges", user)["data"] == []


def test_a_suggestion_is_no_fact_until_it_is_confirmed(dashboard, gateway, user, tell):
    couples = [("Anna", "Boris", "Oslo"), ("Clara", "David", "Ghent"), ("Elena", "Felix", "Porto")]
    told = [f"My friend {wife} lives in {town}. Her husband {man} lives in {town}." for wife, man, town in couples]
    tell(
        *told,
        "My friend Greta lives in Lyon. Her husband is Henrik.",
        "My friend Irene lives in Turin. Her husband is Jonas.",
    )
    gateway.api("POST", "/maintenance", user)
    page = dashboard.open(gateway, user, "graph")
    expect(page.locator(".legend")).to_contain_text("Suggested 2")

    def lives_in(name):
        return gateway.api("POST", "/graph/query", user, {"question": f"Where does {name} live?"})["answer"]

    assert lives_in("Henrik") is None
    for name, verdict, left in (("Henrik", "Confirm", 1), ("Jonas", "Reject", 0)):
        centre_on(dashboard, name)
        page.locator(".details .fact.suggested").click()
        dashboard.press(verdict)
        expect(page.locator(".legend")).to_contain_text(f"Suggested {left}")
    assert (lives_in("Henrik"), lives_in("Jonas")) == ("Lyon", None)
