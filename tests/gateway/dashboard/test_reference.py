from playwright.sync_api import expect


def test_the_api_reference_shows_its_calls_and_loads_nothing_from_elsewhere(dashboard, gateway):
    dashboard.page.goto(f"{gateway.url}/docs")
    dashboard.page.locator('[data-path="/v1/memory/search"]').click()
    expect(dashboard.page.get_by_text("The memories that bear on a query")).to_be_visible()
    assert [url for url in dashboard.urls if not url.startswith((gateway.url, "data:"))] == []
