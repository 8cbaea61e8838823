"""What the browser tests of knowledge bases share."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def settled(page):
    """Waits until the editor is drawn, and shows the server's word on the latest edit."""
    expect(page.locator("#workbench")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#sheet")).not_to_have_attribute("aria-busy", "true")


def open_draft(server, page, by="analyst", **body):
    draft = server.api(by).post("/api/knowledge-drafts/", json=body).json()
    page.goto(draft["page"])
    settled(page)
    return f"/api/knowledge-drafts/{draft['id']}/"


def saved(server, page, url):
    button(page, "Save draft").click()
    expect(page.locator("#saved")).to_have_text("Saved")
    return server.api("viewer").get(url).json()["document"]


def publish_new(server, document):
    admin = server.api("admin")
    draft = admin.post("/api/knowledge-drafts/", json={"document": document}).json()
    body = {"revision": 1, "reason": "First"}
    return admin.post(f"/api/knowledge-drafts/{draft['id']}/publish/", json=body).json()["document"]


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
