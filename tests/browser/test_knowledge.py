"""From an analyst's edit to the auditor's search, and what can go wrong on the way."""

import re

from playwright.sync_api import expect

from tests.browser.knowledge_pages import (
    assert_accessible,
    button,
    open_draft,
    publish_new,
    settled,
)
from tests.knowledge.support import ASSETS, NEAR_QUIET, TRACKS, network, threat_column, with_row

FAR_JAMMING = "given Range = far, Jamming = yes"


def cell(page, label):
    return page.get_by_label(label, exact=True)


def ranking(server, evaluation):
    rows = server.api("viewer").get(f"/api/evaluations/{evaluation}/ranking/").json()["results"]
    return [(row["track"], round(row["threat"], 3)) for row in rows]


def test_from_analyst_to_auditor(server, page, sign_in):
    publish_new(server, network("harbour"))
    analyst = server.api("analyst")
    files = {"file": ("tracks.csv", TRACKS), "assets": ("assets.csv", ASSETS)}
    scenario = analyst.post("/api/scenarios/", {"name": "Two targets"}, files=files).json()["id"]
    server.wait(f"/api/scenarios/{scenario}/")

    def evaluate():
        body = {"scenario": scenario, "knowledge_bases": ["harbour"]}
        evaluation = analyst.post("/api/evaluations/", json=body).json()["id"]
        server.wait(f"/api/evaluations/{evaluation}/")
        return evaluation

    old = evaluate()

    sign_in("analyst")
    page.goto("/knowledge/bases/harbour/")
    button(page, "Draft a change").click()
    cell(page, f"Threat = yes {FAR_JAMMING}").fill("0.8")
    cell(page, f"Threat = no {FAR_JAMMING}").fill("0,2")
    page.get_by_label("distance (m)").fill("50000")
    page.locator("#try").get_by_label("jamming").select_option("yes")
    expect(page.locator(".threat-value")).to_have_text("0.800")
    page.get_by_role("link", name="Save and review").click()
    page.get_by_label("Scenario", exact=True).select_option(str(scenario))
    button(page, "Show the effect").click()
    expect(page.get_by_role("row", name="far Port")).to_contain_text(
        re.compile(r"2\s+▲ up 1\s+0.400")
    )
    expect(page.locator("#curves .scatterlayer .trace")).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("link", name="Back to the review").click()
    expect(page.get_by_role("button", name="Publish")).to_have_count(0)
    page.get_by_label("Reason").fill("Jammers stand off")
    button(page, "Propose").click()
    expect(page.get_by_text("Waiting for an admin")).to_be_visible()

    sign_in("admin")
    page.goto("/knowledge/")
    assert_accessible(page)
    page.get_by_role("row", name="Jammers stand off").get_by_role("link").click()
    expect(page.get_by_text("2 of 2 targets change rank")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Reason").fill("Agreed with the effect")
    button(page, "Publish as version 2").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Version 2")

    assert ranking(server, evaluate()) == [("far", 0.8), ("near", 0.6)]
    assert ranking(server, old) == [("near", 0.6), ("far", 0.4)]

    sign_in("auditor")
    page.goto("/knowledge/bases/harbour/")
    settled(page)
    expect(page.locator("#sheet").locator("input, textarea")).to_have_count(0)
    expect(page.locator(".cells").first).to_contain_text("0.8")
    page.get_by_role("link", name="History").click()
    page.get_by_role("row", name="Agreed with the effect").get_by_role("link").first.click()
    changed = page.get_by_role("row", name="Threat › Range = far, Jamming = yes › yes").last
    expect(changed).to_contain_text(re.compile(r"0\.4\s*0\.8"))


def test_a_conflict_is_merged_and_a_failed_check_overridden(server, page, sign_in):
    first = publish_new(server, network("contested"))
    sign_in("admin")
    open_draft(server, page, "admin", knowledge_base="contested")
    for given, threat in (("near, Jamming = no", 0.5), ("far, Jamming = no", 0.75)):
        cell(page, f"Threat = yes given Range = {given}").fill(str(threat))
        cell(page, f"Threat = no given Range = {given}").fill(str(1 - threat))
    expect(page.locator("#standing")).to_contain_text("1 check fails")
    page.get_by_role("link", name="Save and review").click()
    page.get_by_label("Reason").fill("Mine")

    theirs = with_row(with_row(first, NEAR_QUIET, 0.7), 1, 0.95)
    body = {"document": theirs, "reason": "Theirs", "base_version": 1}
    assert server.api("admin").post("/api/knowledge-bases/contested/versions/", json=body).ok
    page.expected_errors += ["409", "400"]
    button(page, "Publish as version 2").click()
    page.get_by_role("link", name="See how it stands now").click()
    page.get_by_label("Keep theirs").check()
    assert_accessible(page)
    button(page, "Bring up to date").click()
    expect(button(page, "Publish as version 3")).to_be_visible()
    page.get_by_label("Reason").fill("Both")
    button(page, "Publish as version 3").click()
    expect(page.get_by_role("alert")).to_contain_text("Far and quiet is low")
    page.get_by_label("Publish over 1 failed check").check()
    button(page, "Publish as version 3").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Version 3")
    current = server.api("viewer").get("/api/knowledge-bases/contested/").json()
    assert threat_column(current["document"]) == [0.7, 0.95, 0.75, 0.4]

    page.get_by_role("link", name="Versions").click()
    expect(page.get_by_text("Over failed checks")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Version 1").click()
    button(page, "Restore this version").click()
    page.get_by_label("Why restore it").fill("Start again")
    button(page, "Restore it").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Version 4")
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_role("heading", name="6 changed cells")).to_be_visible()


def test_edits_from_an_older_window_are_kept_as_a_new_draft(server, page, sign_in):
    sign_in("analyst")
    url = open_draft(server, page, document=network("windows"))
    server.api("analyst").put(
        url, json={"document": network("windows") | {"name": "Newer"}, "revision": 1}
    )
    cell(page, f"Threat = yes {FAR_JAMMING}").fill("0.41")
    page.expected_errors.append("409")
    before = page.url
    button(page, "Save draft").click()
    button(page, "Keep as a new draft").click()
    page.wait_for_url(lambda address: address != before)
    expect(cell(page, f"Threat = yes {FAR_JAMMING}")).to_have_value("0.41")


def test_a_network_is_exported_imported_bound_and_published(server, page, sign_in):
    publish_new(server, network("exported"))
    sign_in("admin")
    page.goto("/knowledge/bases/exported/")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="GeNIe").click()
    assert download.value.suggested_filename == "exported-v1.xdsl"

    page.goto("/knowledge/")
    button(page, "Import a file").click()
    cell(page, "File").set_input_files(download.value.path())
    page.get_by_label("Slug, if new").fill("imported")
    button(page, "Import").click()
    expect(page.get_by_text("0 of 3 nodes read a feature")).to_be_visible()
    page.get_by_label("Threat state").select_option("no")
    page.locator("[data-node=Range]").click()
    expect(page.get_by_label("Name of the node")).to_have_value("Range")
    cell(page, "Feature").select_option("distance_m")
    page.get_by_label("From, far").fill("30000")
    page.get_by_label("distance (m)").fill("40000")
    expect(page.locator(".threat-value")).to_have_text("0.870")
    page.get_by_role("link", name="Save and review").click()
    page.get_by_label("Reason").fill("From GeNIe")
    button(page, "Publish as version 1").click()
    page.wait_for_url("**/bases/imported/versions/1/")
