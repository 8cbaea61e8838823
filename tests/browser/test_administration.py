import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import PASSWORD
from tests.support.installation import Installation


def accessible(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def test_the_printed_link_makes_the_first_admin_once(browser, tmp_path):
    with Installation(tmp_path) as fresh, browser.new_page() as page:
        log = fresh.serve(workers=0).log
        link = re.search(r"http\S+/setup/\S+", log.read_text())[0]
        page.goto(link)
        accessible(page)
        page.get_by_label("Username").fill("first")
        page.get_by_label("New password").fill(PASSWORD)
        page.get_by_label("The same again").fill(PASSWORD)
        page.get_by_role("button", name="Create and sign in").click()
        expect(page.get_by_role("link", name="Accounts")).to_be_visible()
        page.context.clear_cookies()
        page.goto(link)
        expect(page.get_by_text("That link has been used")).to_be_visible()


def test_an_admin_manages_an_account_and_an_auditor_finds_it(page, sign_in):
    sign_in("admin")
    page.get_by_role("link", name="Accounts").click()
    page.get_by_role("link", name="Add an account").click()
    page.get_by_label("Username").fill("trainee")
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    page.get_by_role("button", name="Add").click()
    page.get_by_role("link", name="trainee").click()
    accessible(page)
    page.get_by_label("Role").select_option("viewer")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="trainee")).to_contain_text("Viewer")
    page.get_by_role("link", name="Jobs").click()
    expect(page.get_by_role("heading", name="Jobs")).to_be_visible()
    accessible(page)

    sign_in("auditor")
    page.get_by_role("link", name="Audit").click()
    page.get_by_label("Kind").select_option("account.change")
    page.wait_for_url(re.compile("account.change"))
    accessible(page)
    expect(page.get_by_role("row", name="trainee")).to_contain_text("analyst → viewer")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    head = download.value.path().read_text().strip().rpartition(",")[2]
    page.get_by_role("link", name="Verify the chain").click()
    page.get_by_label("An earlier head").fill(head)
    page.get_by_role("button", name="Verify against it").click()
    expect(page.get_by_text("your head is among them")).to_be_visible()


def test_a_user_makes_and_revokes_a_token(page, sign_in, server):
    sign_in("viewer")
    accessible(page)
    page.get_by_label("What it is for").fill("nightly")
    page.get_by_role("button", name="Make a token").click()
    page.get_by_role("heading", name="Your new token").wait_for()
    header = {"Authorization": f"Token {page.get_by_label('nightly').input_value()}"}
    assert server.api("admin").get("/api/me/", headers=header).json()["username"] == "viewer"
    page.get_by_role("link", name="Done").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("row", name="nightly").get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The token is revoked")).to_be_visible()
    assert server.api("admin").get("/api/me/", headers=header).status_code == 401


def test_the_api_reference_works_with_no_other_host(page, sign_in):
    sign_in("viewer")
    page.goto("/api/docs/")
    call = page.locator("#operations-me-me_retrieve")
    call.locator(".opblock-summary-control").click()
    call.get_by_role("button", name="Try it out").click()
    call.get_by_role("button", name="Execute").click()
    expect(call.locator(".live-responses-table")).to_contain_text('"viewer"')
