"""A real `tewa serve`, and Chromium pointed at it."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import CAST, PASSWORD
from tests.support.installation import Installation
from tests.support.services import missing

PATIENCE_MS = 60_000


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by all browser tests, so each makes the objects that it changes."""
    with Installation(tmp_path_factory.mktemp("server")) as installation:
        installation.add_users(CAST, PASSWORD)
        installation.serve(workers=2)
        yield installation


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        found = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(found).exists():
            missing("Chromium")
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def page(browser, server):
    """Fails its test on a console error or a request to another host.

    To allow an error, append a part of its text to `page.expected_errors`.
    """
    context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900})
    context.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    page = context.new_page()
    page.expected_errors = []
    errors, requested = [], []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requested.append(request.url))
    yield page
    context.close()
    assert not [text for text in errors if not any(part in text for part in page.expected_errors)]
    assert not [url for url in requested if not url.startswith((server.url, "data:", "blob:"))]


@pytest.fixture
def sign_in(page):
    def as_user(name, password=PASSWORD):
        page.context.clear_cookies()
        page.goto("/login/?next=/profile/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(lambda url: "/login/" not in url)

    return as_user
