import polars as pl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.core.biometrics.making import gallery
from tests.core.learning.making import sightings

MARKUP = "<img src=x><b>bold</b>"


def attach(field, frame, name):
    field.set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": frame.write_csv().encode()}
    )


@pytest.fixture
def inspect(page, tmp_path):
    """Checks the page as it stands, and leaves a screenshot."""

    def check(name):
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
        found = Axe().run(page).response["violations"]
        assert not [each for each in found if each["impact"] in ("serious", "critical")]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert not page.locator("main img, main b").count()

    return check


def test_rules_are_learned_added_to_applied_and_proposed(page, sign_in, inspect):
    def rows(*arguments, **options):
        frame = sightings(*arguments, **options)
        return frame.with_columns(pl.col("emitter").replace("weather", MARKUP))

    sign_in("analyst")
    page.goto("/studies/")
    page.get_by_role("link", name="Learn rules").click()
    attach(page.get_by_label("Table", exact=True), rows(500), "Sightings.csv")
    inspect("new")
    page.get_by_role("button", name="Upload").click()

    expect(page.get_by_label("Positive value")).to_have_value("hostile")
    expect(page.get_by_role("checkbox", name="sighting_id looks like an id")).not_to_be_checked()
    page.get_by_role("checkbox", name="wind").uncheck()
    page.get_by_label("Confidence of the margins").select_option("0.9")
    inspect("columns")
    page.get_by_role("button", name="Learn", exact=True).click()

    expect(page.locator("#rules")).to_contain_text("Margin at 90%")
    expect(page.locator("#rules")).to_contain_text("speed is above 250.5 m/s")
    expect(page.locator("[data-entropy].js-plotly-plot")).to_have_count(3)
    expect(page.locator("[data-entropy] .xtick", has_text="<img src=x>")).to_be_visible()
    expect(page.locator("#calibration .point").first).to_be_visible()
    inspect("result")

    page.get_by_role("button", name="Add rows").click()
    attach(page.get_by_label("Table of new rows"), rows(1500, seed=1, limit=180), "More.csv")
    page.get_by_role("button", name="Add and learn").click()
    expect(page.locator("#changes")).to_contain_text("Rows: 500 → 2,000")
    page.get_by_label("Dark theme").click()
    inspect("changes")

    page.get_by_role("button", name="Score a table").click()
    attach(page.get_by_label("Table to score"), rows(70, seed=2), "New.csv")
    page.get_by_role("button", name="Score", exact=True).click()
    expect(page.get_by_text("Of 70 rows")).to_be_visible()
    inspect("prediction")
    page.get_by_text("Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(pl.read_csv(download.value.path())) == 70

    page.get_by_role("link", name="Sightings, revision 2").click()
    page.get_by_role("button", name="Propose as a knowledge base").click()
    page.get_by_label("Slug").fill("standard")
    page.expected_errors.append("400")
    page.get_by_role("button", name="Start the draft").click()
    expect(page.get_by_role("alert")).to_contain_text("already a knowledge base")
    page.get_by_label("Slug").fill("sightings")
    page.get_by_role("button", name="Start the draft").click()
    page.wait_for_url("**/drafts/**")
    page.goto("/studies/")
    inspect("list")


def test_a_matcher_is_profiled(page, sign_in, inspect):
    scores = gallery(planted=5, spread=0.25).rename({"probe": "who"})
    scores = scores.with_columns(pl.col("reference", "who").replace("s0", MARKUP))
    sign_in("analyst")
    page.goto("/studies/new/profile/")
    attach(page.get_by_label("Match scores"), scores, "Gate matcher.csv")
    inspect("new")
    page.get_by_role("button", name="Profile").click()
    page.get_by_label("No column was found").select_option("who")
    inspect("question")
    page.get_by_role("button", name="Go on").click()

    expect(page.locator("#zoo .scatterlayer .point")).to_have_count(200)
    page.get_by_label("Order").select_option("goat")
    expect(page.locator("#subjects tr").first).to_contain_text("Goat")
    expect(page.locator("#subjects")).to_contain_text(MARKUP)
    page.get_by_label("Threshold", exact=True).fill("3")
    missed = len(scores.filter(pl.col("reference") == pl.col("who"), pl.col("score") < 3))
    expect(page.locator("#rates tr").first).to_contain_text(f"{missed} of 2,000")
    for check in range(2):
        page.get_by_label("Genuine score", exact=True).nth(check).fill("1.5")
    page.get_by_role("button", name="Work out the profile").click()
    expect(page.locator("#beliefs tr")).to_have_count(3)
    inspect("result")

    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Detector").select_option("type-1")
    page.get_by_role("button", name="Profile", exact=True).click()
    expect(page.get_by_text("Type I (2σ) cut-offs")).to_be_visible()

    address = page.url
    sign_in("viewer")
    page.set_viewport_size({"width": 420, "height": 900})
    page.goto(address)
    expect(page.locator("#subjects tr")).to_have_count(10)
    expect(page.get_by_role("button", name="Settings")).to_have_count(0)
    inspect("narrow")

    sign_in("admin")
    page.goto(address)
    page.get_by_text("More", exact=True).click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Purge").click()
    page.wait_for_url("**/studies/")
    expect(page.get_by_text("Gate matcher")).to_have_count(0)
