import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.evaluations.support import ASSETS, ODD, raid
from tests.support.traffic import evaluate, id_of, upload
from tewa.core.engines import shipped_slugs
from tewa.core.tracks.simulator.exercise import exercise


def evaluated(server, name, table, assets, slugs):
    api = server.api("analyst")
    scenario = upload(api, name, table, assets)
    server.wait(scenario)
    evaluation = evaluate(api, scenario, knowledge_bases=slugs)
    assert server.wait(evaluation)["status"] == "done"
    return f"/evaluations/{id_of(evaluation)}/"


@pytest.fixture(scope="module")
def exercised(server):
    made = exercise(3, targets=120, spread_s=600, interval_s=5)
    tables = made.table.write_csv(), made.asset_table.write_csv()
    return evaluated(server, "Exercise 3", *tables, shipped_slugs())


def looks_right(page, picture):
    page.screenshot(path=picture, full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    violations = Axe().run(page).response["violations"]
    assert [each for each in violations if each["impact"] in ("serious", "critical")] == []


def test_all_ten_methods_are_compared(page, sign_in, exercised, tmp_path):
    sign_in("viewer")
    page.goto(f"{exercised}?track=T007")
    expect(page.locator("#selected")).to_contain_text("T007")
    page.get_by_role("link", name="Compare").click()
    expect(page.locator("#overlay .scatterlayer .trace")).to_have_count(10)
    expect(page.locator("#shown-track")).to_have_text("T007")
    looks_right(page, tmp_path / "compare.png")

    third = page.locator("#ranks button").nth(2)
    third.click()
    expect(page.locator("#shown-track")).to_have_text(third.inner_text())
    page.locator("#over-time .nsewdrag").click(force=True)
    expect(page.locator("#ranks h2")).to_contain_text("Ranks at")
    expect(page.locator("#overlay .scatterlayer .trace")).to_have_count(10)

    page.get_by_label("liang v1").uncheck()
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#agreement tbody tr")).to_have_count(9)
    page.locator("#differences td.num a").first.click()
    page.wait_for_url(lambda url: "compare" not in url and "track=" in url)


def test_quality_shows_the_measures_and_three_charts(page, sign_in, exercised, tmp_path):
    sign_in("viewer")
    page.goto(f"{exercised}quality/")
    expect(page.locator("#measures tbody tr")).to_have_count(10)
    expect(page.locator(".scatterlayer .trace")).to_have_count(30)
    looks_right(page, tmp_path / "quality.png")
    page.locator("#legend").get_by_label("liang v1").uncheck()
    page.get_by_role("button", name="Dark theme").click()
    expect(page.locator(".scatterlayer .trace")).to_have_count(27)
    looks_right(page, tmp_path / "quality-dark.png")


def test_an_analyst_records_a_ranking_and_names_stay_text(page, sign_in, server, tmp_path):
    address = evaluated(server, "Ranked raid", raid(), ASSETS, ["standard", "mei-bayes"])
    sign_in("analyst")
    page.goto(f"{address}analysts/")
    for _ in range(2):
        page.get_by_label("Rank the targets at").fill("200")
        page.get_by_role("button", name="Show").click()
        page.get_by_label("Place of VIPER").fill("1")
        page.get_by_label(f"Place of {ODD}").fill("2")
        looks_right(page, tmp_path / "analysts.png")
        page.get_by_role("button", name="Record my ranking").click()
        expect(page.get_by_text("Recorded your ranking.")).to_be_visible()
    expect(page.locator("#recorded .order").first).to_have_text(f"VIPER › {ODD}")
    expect(page.locator("#recorded .tau").first).to_contain_text("1.00")

    page.get_by_role("link", name="With each other").click()
    expect(page.locator("#shown-track")).to_have_text("VIPER")
    page.locator("#ranks").get_by_role("button", name=ODD).click()
    expect(page.locator("#shown-track")).to_have_text(ODD)
    looks_right(page, tmp_path / "dated.png")
