import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.scenarios.making import AMBIGUOUS, PORT, track_table

MARKUP = '<a href="/x">%{x}</a>'


def chosen(text, name="tracks.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def click_plan(page, across, down):
    """At those shares of the plot's width and height."""
    box = page.locator(".nsewdrag").bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    return [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")]


@pytest.fixture
def uploaded(server, sign_in):
    """Gives the path of the scenario's page, with an analyst signed in."""
    sign_in("analyst")

    def upload(tracks=None, assets=PORT):
        files = {"file": ("tracks.csv", tracks or track_table()), "assets": ("assets.csv", assets)}
        with server.api("analyst") as api:
            path = f"/scenarios/{api.post('/api/scenarios/', files=files).json()['id']}/"
        server.wait(f"/api{path}")
        return path

    return upload


def test_names_on_the_plan_view_do_not_cover_each_other(page, uploaded):
    header, *_, row = PORT.splitlines()
    twin = "Quay," + row.split(",", 1)[1]
    page.goto(uploaded(assets="\n".join([header, row, twin])))
    names = page.locator(".textpoint text").filter(has_text=re.compile("Port|Quay"))
    expect(names).to_have_count(2)
    expect(names.filter(visible=True)).to_have_count(1)


def test_a_newcomer_goes_from_a_file_to_an_evaluation(page, server, sign_in):
    sign_in("analyst")
    page.goto("/")
    page.get_by_role("link", name="Upload tracks").first.click()
    page.get_by_label("Track files").set_input_files(chosen(track_table()))
    button(page, "Upload").click()
    expect(button(page, "Evaluate")).to_be_disabled()

    click_plan(page, 0.5, 0.5)
    expect(page.get_by_label("Latitude")).not_to_have_value("")
    # The tracks span 49.5 to 50.5°N and 1 to 2.27°E.
    assert float(page.get_by_label("Latitude").input_value()) == pytest.approx(50, abs=0.01)
    assert float(page.get_by_label("Longitude").input_value()) == pytest.approx(1.635, abs=0.01)
    page.get_by_label("Name", exact=True).fill(MARKUP)
    button(page, "Save the asset").click()
    expect(page.locator("#plan .textpoint").last).to_have_text(MARKUP)

    button(page, "Evaluate").click()
    page.wait_for_url(re.compile(r"/evaluations/\d+/"))
    evaluation = re.search(r"/evaluations/\d+/", page.url)[0]
    assert server.wait(f"/api{evaluation}")["status"] == "done"


def test_an_asset_is_added_to_the_library_and_edited_in_a_scenario(page, uploaded):
    page.goto(uploaded(assets="name,lat,lon\nPier,50,1.5\n"))
    button(page, "Edit Pier").click()
    page.get_by_label("Priority").fill("0.25")
    button(page, "Save the asset").click()
    expect(page.locator(".asset")).to_contain_text("priority 0.25")

    page.goto("/assets/?search=Mast")
    button(page, "Add an asset").click()
    page.get_by_label("Local metres").check()
    for label, text in {"Name": "Mast", "East (m)": "10", "North (m)": "-20"}.items():
        page.get_by_label(label, exact=True).fill(text)
    button(page, "Save the asset").click()
    expect(page.locator("tbody tr")).to_contain_text("10 m east, 20 m south")


def test_the_plan_view_is_whole_across_the_dateline(page, uploaded):
    rows = "".join(
        f"{60 * n},A,0,{lon}\n" for n, lon in enumerate((179.85, 179.95, -179.95, -179.85))
    )
    page.goto(uploaded("time,track,lat,lon\n" + rows, "name,lat,lon\nAtoll,0,-179.9\n"))
    expect(page.locator("#plan .scatterlayer .trace").first.locator(".js-line")).to_have_count(1)
    click_plan(page, 0.75, 0.5)
    assert -180 < float(page.get_by_label("Longitude").input_value()) < -179.8


def test_the_zoom_outlives_a_change_of_units(page, uploaded):
    page.goto(uploaded())
    scale = page.locator(".plan-scale")
    expect(scale).to_have_text("20 km")
    page.locator(".nsewdrag").hover()
    for _ in range(3):
        page.locator("[data-title='Zoom in']").click()
    expect(scale).to_have_text("2 km")
    button(page, "Aviation").click()
    expect(scale).to_have_text(re.compile("^[12] NM$"))


def test_a_question_is_answered_on_the_mapping_page(page, uploaded):
    path = uploaded(AMBIGUOUS)
    page.goto(path)
    expect(page.get_by_role("region", name="First rows")).to_contain_text("50.01")
    assert not serious_faults(page)
    page.get_by_label("feet", exact=True).check()
    button(page, "Import").click()
    page.get_by_role("link", name="Import report").click()
    expect(page.locator("dd[data-quantity]")).to_have_text("305 m")
    button(page, "Aviation").click()
    expect(page.locator("dd[data-quantity]")).to_have_text("1,000 ft")


def test_targets_are_annotated_and_a_bad_value_is_explained(page, uploaded):
    page.expected_errors.append("400")
    page.goto(f"{uploaded()}targets/")
    page.get_by_label("Select IN", exact=True).check()
    page.get_by_label("Select OUT", exact=True).check()
    page.get_by_label("To", exact=True).select_option("a mixture…")
    page.get_by_label("Mixture").fill("zeppelin:1")
    button(page, "Annotate").click()
    expect(page.get_by_role("alert")).to_contain_text("zeppelin")
    page.get_by_label("Mixture").fill("fighter:3|drone:1")
    page.get_by_label("From").fill("30")
    button(page, "Annotate").click()
    expect(page.get_by_text("type: fighter:0.75|drone:0.25 from 18:00:30")).to_have_count(2)
    button(page, "Remove type of IN").click()
    expect(page.locator(".note")).to_have_count(1)
    page.wait_for_load_state()
    page.get_by_label("Select all on this page").check()
    page.get_by_label("To", exact=True).select_option("what the files say")
    button(page, "Annotate").click()
    expect(page.locator(".note")).to_have_count(0)


def test_two_clicks_crop_to_an_area(page, uploaded):
    page.goto(f"{uploaded()}crop/")
    click_plan(page, 0.02, 0.98)
    expect(page.get_by_text("Now click the opposite corner.")).to_be_visible()
    click_plan(page, 0.5, 0.3)
    expect(page.get_by_label("North")).not_to_have_value("")
    page.get_by_label("Leave out traffic on the ground").check()
    button(page, "Apply").click()
    page.get_by_role("link", name="Targets 1").click()
    expect(page.locator("tbody th")).to_have_text(["IN"])


def test_a_scenario_is_built_from_clicks(page, server, sign_in):
    sign_in("analyst")
    page.goto("/scenarios/build/")
    page.get_by_label("Name", exact=True).fill("Built")
    button(page, "Save as a scenario").click()
    expect(page.get_by_role("alert")).to_have_text("T-01 needs at least two waypoints.")
    for number, across in enumerate((0.3, 0.5), 1):
        click_plan(page, across, 0.5)
        expect(button(page, f"Move waypoint {number}")).to_be_visible()
    page.get_by_label("Type").select_option("bomber")
    button(page, "Aviation").click()
    page.get_by_label("Speed (kt) of waypoint 1").fill("360")
    button(page, "Add a cue").click()
    assert not serious_faults(page)
    button(page, "Save as a scenario").click()
    page.get_by_role("link", name="Targets 1").click()
    expect(page.locator("tbody tr")).to_contain_text("bomber")

    built = server.wait("/api" + re.search(r"/scenarios/\d+/", page.url)[0])
    [flight] = built["recipe"]["flights"]
    assert flight["waypoints"][0]["speed_mps"] == pytest.approx(185.2)
    assert flight["cues"] == [{"cue": "fire_control_radar", "value": "yes", "at_s": 0}]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_fault(page, uploaded, theme):
    path = uploaded()
    page.emulate_media(color_scheme=theme)
    tabs = [path + tab for tab in ("", "targets/", "report/", "crop/")]
    for url in ["/scenarios/", "/scenarios/upload/", "/scenarios/generate/", "/assets/", *tabs]:
        page.goto(url)
        if page.locator("#plan").count():
            page.wait_for_selector(".nsewdrag")
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        assert not serious_faults(page), url
