"""A slip in a request is named, and never leaves a default in force."""

import pytest

from tests.evaluations.support import evaluated, uploaded


@pytest.mark.parametrize(
    ("method", "path", "body", "slip"),
    [
        ("post", "evaluations", {"scenario": 1, "knowledge_base": ["liang"]}, "knowledge_bases?"),
        ("post", "evaluations/{evaluation}/notes", {"at": 0, "text": "x", "target": "A"}, "target"),
        (
            "get",
            "evaluations/{evaluation}/what-if",
            {"track": "VIPER", "identiy": "friend"},
            "identity?",
        ),
        ("post", "scenarios/generate", {"target": 5}, "targets?"),
        ("patch", "scenarios/{scenario}", {"asset_ids": []}, "assets?"),
        (
            "post",
            "scenarios/{scenario}/annotations",
            {"tracks": ["VIPER"], "field": "iff", "value": "no", "from": 9},
            "from",
        ),
        ("post", "assets", {"name": "Quay", "lat": 1, "lon": 2, "radius": 100}, "radius_m?"),
    ],
)
def test_a_misspelt_field_is_refused(api, evaluation, method, path, body, slip):
    path = path.format(evaluation=evaluation.pk, scenario=evaluation.scenario_id)
    response = getattr(api("analyst"), method)(f"/api/{path}/", body, format="json")
    assert response.status_code == 400
    assert "There is no such field" in response.text and slip in response.text


def test_what_was_read_may_be_sent_back(api, scenario):
    for path in (f"/api/scenarios/{scenario.pk}/", f"/api/assets/{scenario.assets.first().pk}/"):
        changed = {**api("analyst").get(path).json(), "name": "Other"}
        assert api("analyst").patch(path, changed, format="json").json()["name"] == "Other"


def test_a_choice_takes_any_letter_case_and_its_refusal_names_the_others(ask):
    assert ask("ranking", level="High", type="FIGHTER")["results"][0]["track"] == "VIPER"
    assert "rank, -rank, track" in ask("ranking", 400, sort="threat")["sort"][0]


def test_a_time_may_be_typed_as_the_clock_of_undated_tracks_shows_it(api, cast):
    tracks = "time,lat,lon\n0,50.1,1\n100,50.05,1\n130,50.03,1\n"
    path = evaluated(cast.analyst, uploaded(cast.analyst, tracks)).get_absolute_url()
    assert api("viewer").get(f"/api{path}ranking/?at=1:40").json()["results"][0]["time"] == 100


def test_a_label_leads_to_its_target_and_names_it_on_every_page(api, pages, cast):
    tracks = "time,track,lat,lon,label\n0,4ca947,50.1,1,EIN935\n9,4ca947,50.09,1,EIN935\n"
    path = evaluated(cast.analyst, uploaded(cast.analyst, tracks)).get_absolute_url()
    refused = api("viewer").get(f"/api{path}curve/?track=EIN935")
    assert "that is the label of 4ca947" in refused.json()["detail"]
    for page in (f"{path}compare/", f"{path}analysts/?at=0", f"/api{path}report/"):
        text = pages("analyst").get(page).text
        assert "EIN935 <span" in text and '">4ca947</th>' not in text
