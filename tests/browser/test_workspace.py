import re

import polars as pl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.knowledge_pages import publish_new
from tests.evaluations.support import ASSETS, ODD, START, raid
from tests.reference import reference
from tests.support.installation import wait_until

HEATHROW = "name,lat,lon\nHeathrow,51.47,-0.4543\n"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def names(page):
    return page.locator("#ranking tbody th")


def tab(page, name):
    page.get_by_role("tab", name=name).click()


@pytest.fixture(scope="module")
def workspace(server):
    with server.api("analyst") as api:
        files = {"file": ("raid.csv", raid()), "assets": ("assets.csv", ASSETS)}
        scenario = api.post("/api/scenarios/", {"name": ODD}, files=files).json()["id"]
        server.wait(f"/api/scenarios/{scenario}/")
        slugs = ["standard", "mei-bayes", "benavoli"]
        started = api.post(
            "/api/evaluations/", json={"scenario": scenario, "knowledge_bases": slugs}
        )
    path = f"/evaluations/{started.json()['id']}/"
    assert server.wait(f"/api{path}")["status"] == "done"
    return path


@pytest.fixture
def visit(page, sign_in, workspace):
    sign_in("analyst")

    def go(query=""):
        page.goto(f"{workspace}?{query}")
        expect(page.locator("#curves .js-line").first).to_be_attached()

    return go


@pytest.mark.parametrize("source", ["own", "real"])
def test_from_upload_to_ranked_list_and_curves(page, sign_in, source):
    if source == "own":
        tracks, assets, count = raid().encode(), ASSETS, 4
    else:
        tracks, assets, count = (
            reference("tracks/opensky_uk_stonesoup.csv").read_bytes(),
            HEATHROW,
            84,
        )
    sign_in("analyst")
    page.goto("/")
    page.get_by_role("link", name="Upload tracks").first.click()
    for label, content in (("Track files", tracks), ("Asset table", assets.encode())):
        file = {"name": f"{label}.csv", "mimeType": "text/csv", "buffer": content}
        page.get_by_label(label).set_input_files(file)
    button(page, "Upload").click()
    page.get_by_role("link", name="Choose methods").click()
    page.get_by_role("checkbox", name="johansson-falkman v").check()
    button(page, "Start evaluation").click()

    expect(page.locator("#ranking tr.selected td").first).to_have_text("1")
    expect(page.locator("#curves .js-line").first).to_be_attached()
    expect(page.locator("#sentence")).to_contain_text(
        "High threat" if source == "own" else "threat (0."
    )
    page.get_by_label("Rank by").select_option("peak")
    expect(page.locator("#list-pager")).to_contain_text(f"of {count}")
    assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [1440, 900]


def test_replay_moves_every_panel(page, visit):
    visit("t=100")
    clock, canvas = page.locator("#clock"), page.locator("#plan canvas")
    expect(names(page)).to_have_count(4)
    picture, cursor = canvas.evaluate("c => c.toDataURL()"), page.locator("#cursor").bounding_box()
    page.keyboard.press("ArrowRight")
    expect(clock).to_have_text("18:01:50 UTC")
    page.keyboard.press("Shift+ArrowRight")
    expect(clock).to_have_text("18:03:30 UTC")
    expect(names(page)).to_have_count(3)
    assert page.locator("#cursor").bounding_box()["x"] > cursor["x"]
    assert canvas.evaluate("c => c.toDataURL()") != picture

    page.get_by_label("Speed", exact=True).select_option("64")
    button(page, "Play").click()
    expect(clock).to_have_text("18:05:00 UTC")
    expect(names(page)).to_have_count(4)
    page.get_by_label("Speed", exact=True).select_option("1")
    page.keyboard.press("Space")
    expect(clock).to_contain_text("18:00:0")
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_visible()
    page.get_by_role("slider", name="Time").fill("45")
    expect(clock).to_have_text("18:00:45 UTC")

    plot = page.locator("#curves .nsewdrag").bounding_box()
    page.mouse.click(plot["x"] + 0.9 * plot["width"], plot["y"] + 0.5 * plot["height"])
    expect(clock).to_have_text(re.compile("18:04:(29|30)"))


def test_the_plan_view_and_the_keys_select_targets(page, visit):
    visit("t=100&track=LINER")
    expect(page.locator("#selected")).to_contain_text("LINER")
    button(page, "Follow").click()
    canvas = page.locator("#plan canvas")

    def is_named_under_the_pointer():
        box = canvas.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)
        return "LINER" in (canvas.get_attribute("title") or "")

    wait_until(is_named_under_the_pointer, "the followed target to be in the middle")
    button(page, "Follow").click()
    canvas.click(modifiers=["Shift"])
    expect(page.locator("#ranking tr.kept th")).to_have_text("LINER")

    names(page).first.click()
    page.keyboard.press("j")
    expect(page.locator("#ranking tr.selected td").first).to_have_text("2")
    page.keyboard.press("Home")
    page.keyboard.press("n")
    expect(page.locator("#clock")).not_to_have_text("18:00:00 UTC")


def test_a_link_shows_a_colleague_the_same_view(page, visit, sign_in):
    visit("t=40")
    page.get_by_label("Knowledge base").select_option("benavoli")
    page.get_by_label("Asset", exact=True).select_option("Plant")
    button(page, "Distance").click()
    names(page).filter(has_text="GHOST").click()
    plot = page.locator("#curves .nsewdrag").bounding_box()
    page.mouse.move(plot["x"] + 20, plot["y"] + 50)
    page.mouse.down()
    page.mouse.move(plot["x"] + 300, plot["y"] + 50, steps=4)
    page.mouse.up()
    page.get_by_label("Search targets").fill("o")
    expect(names(page)).to_have_text(["GHOST"])
    page.wait_for_url(re.compile("search=o.*from="))
    link, rows = page.url, page.locator("#ranking tbody").text_content()
    assert f"t={START + 40}&" in link

    sign_in("viewer")
    page.goto(link)
    expect(page.locator("#ranking tbody")).to_have_text(rows)
    expect(page.locator("#selected")).to_have_text(re.compile("GHOST.*Plant"))
    expect(page.locator("th[aria-sort]")).to_have_text("Distance")
    expect(page.locator("#clock")).to_have_text("18:00:40 UTC")
    expect(page.locator("#curves .js-fill")).to_be_attached()
    expect(button(page, "All")).to_be_visible()


def test_why_what_changed_and_what_if(page, visit):
    visit("t=150&track=VIPER")
    expect(page.locator("#effects")).to_contain_text("fire-control radar: yes")
    tab(page, "What changed")
    expect(page.locator("#changed")).to_contain_text("Fire-control radar went from no to yes")
    button(page, "Aviation").click()
    expect(page.locator("#ranking tbody tr").first).to_contain_text(" NM")
    expect(page.locator("#ranking")).not_to_contain_text(re.compile(r"\d\s(km|m\b)"))

    names(page).filter(has_text="LINER").click()
    tab(page, "What if")
    expect(page.locator("#selected")).to_contain_text("LINER")
    page.locator("#suppose").get_by_label("Identity").select_option("hostile")
    expect(page.locator("#supposed")).to_contain_text("rank 2 of 4")
    expect(page.locator("#ranking tr.selected .level")).to_have_text("Low")
    button(page, "Reset").click()
    expect(page.locator("#supposed")).to_contain_text("Nothing is stored")

    visit("t=200&track=GHOST")
    button(page, "Go to its peak").click()
    expect(page.locator("#sentence")).to_be_visible()


def test_events_and_notes_lead_to_their_time_and_into_the_report(page, visit, browser, tmp_path):
    visit("t=0&track=LINER")
    tab(page, "Events")
    event = page.locator("#events tr", has_text="becomes high").first
    time = event.get_by_role("button").inner_text()
    event.click()
    expect(page.locator("#clock")).to_have_text(f"{time} UTC")
    expect(page.locator("#selected")).to_contain_text("VIPERHigh")

    tab(page, "Notes")
    page.get_by_role("textbox", name="Note").fill("<b>Turns in</b>")
    button(page, "Add note").click()
    expect(page.locator("#notes li")).to_contain_text(f"{time}· VIPER<b>Turns in</b>")

    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Report").click()
    download.value.save_as(tmp_path / "report.html")
    with browser.new_context(offline=True) as offline:
        report = offline.new_page()
        report.goto((tmp_path / "report.html").as_uri())
        expect(report.locator("h1")).to_have_text(ODD)
        expect(report.locator("main")).to_contain_text("<b>Turns in</b>")
        expect(report.locator("h2").first).to_contain_text(time)
        assert report.locator("svg .curve").first.bounding_box()["width"] > 500
        assert report.pdf().startswith(b"%PDF")


def test_an_export_holds_what_the_page_shows(page, visit, tmp_path):
    visit("t=40&level=low")
    expect(page.locator("#ranking tbody .level").first).to_have_text("Low")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("group", name="This ranked list").get_by_text("xlsx").click()
    assert download.value.suggested_filename.endswith("-ranking.xlsx")
    download.value.save_as(tmp_path / "list.xlsx")
    assert (
        pl.read_excel(tmp_path / "list.xlsx")["track"].to_list() == names(page).all_text_contents()
    )


def test_a_worker_writes_the_sheet_of_the_asset_in_view(page, visit, tmp_path):
    visit("asset=Plant")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("group", name="Every target's scores").get_by_text("xlsx").click()
    assert "/sheets/" in download.value.url
    download.value.save_as(tmp_path / "scores.xlsx")
    assert pl.read_excel(tmp_path / "scores.xlsx")["asset"].to_list() == ["Plant"] * 105


def test_a_target_that_has_fallen_silent_says_so(page, visit):
    visit("t=140")
    expect(page.locator("#ranking tr", has_text="silent")).to_contain_text(
        re.compile("GHOST.*silent 1:30")
    )


def test_no_score_and_odd_names_show_as_what_they_are(page, visit):
    visit("t=20&kb=mei-bayes")
    expect(page.locator("#unscored")).to_have_text("2 with no score")
    expect(page.locator("#ranking tbody .level").first).to_have_text("No score")
    names(page).filter(has_text="=1+1").click()
    expect(page.locator("#sentence")).to_contain_text("No score")
    expect(page.locator("#legend")).to_contain_text(ODD)
    assert page.locator("main img").count() == 0


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_fault(page, visit, workspace, theme):
    def check():
        page.wait_for_load_state("networkidle")
        found = Axe().run(page).response["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        assert not [(fault["id"], fault["nodes"][0]["html"]) for fault in serious]

    page.emulate_media(color_scheme=theme)
    for query in ("t=40", "panel=heat&tab=whatif&kb=mei-bayes", "panel=events&tab=method"):
        visit(query)
        check()
    page.goto(f"{workspace}inputs/")
    check()
    scenario = page.locator(".crumbs a").last.get_attribute("href").split("/")[-2]
    for path in ("/evaluations/", f"/evaluations/new/?scenario={scenario}"):
        page.goto(path)
        check()


def test_why_names_a_column_that_the_file_lacks(page, server, visit, workspace):
    outcome = {"probability": 0.5, "low": 0, "high": 1, "n": 0, "positives": 0}
    rule = {"when": [{"feature": "column:rcs", "test": ">", "value": 1}], **outcome}
    document = {"engine": "rules", "slug": "by-rcs", "name": "By RCS", "rules": [rule]}
    publish_new(server, document | {"default": outcome})
    with server.api("analyst") as api:
        scenario = api.get(f"/api{workspace}").json()["scenario"]
        body = {"scenario": scenario, "knowledge_bases": ["by-rcs"]}
        path = f"/evaluations/{api.post('/api/evaluations/', json=body).json()['id']}/"
    server.wait(f"/api{path}")
    page.goto(path)
    expect(page.locator("#unknowns")).to_have_text("It reads columns that this report lacks: rcs.")
