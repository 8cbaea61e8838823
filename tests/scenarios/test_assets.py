import pytest

from tests.scenarios.making import as_file, upload
from tewa.audit.models import Event
from tewa.scenarios.models import Asset


def test_a_typed_asset_gets_the_defaults_and_joins_its_scenario(api, run_jobs):
    scenario = upload(api("analyst"), run_jobs, assets=None)
    body = {"name": "Plant", "lat": 0, "lon": 0, "scenario": scenario.pk}
    answer = api("analyst").post("/api/assets/", body, format="json").json()
    assert (answer["altitude_m"], answer["priority"], answer["radius_m"]) == (0, 1, 5000)
    assert scenario.assets.get().pk == answer["id"]


@pytest.mark.parametrize(
    "fields",
    [
        {"lat": 50},
        {"lat": 91, "lon": 0},
        {"lat": "NaN", "lon": 0},
        {"lat": 1, "lon": 1, "x_m": 1, "y_m": 1},
        {"x_m": "inf", "y_m": 0},
        {"x_m": 0, "y_m": 0, "priority": 2},
        {"x_m": 0, "y_m": 0, "radius_m": "nan"},
    ],
)
def test_an_impossible_asset_is_refused(api, fields):
    assert api("analyst").post("/api/assets/", {"name": "A", **fields}).status_code == 400
    assert not Asset.objects.exists()


def test_the_same_table_again_adds_nothing_but_a_namesake_elsewhere_is_new(api, run_jobs):
    first, second = (upload(api("analyst"), run_jobs) for _ in range(2))
    third = upload(api("analyst"), run_jobs, assets="name,lat,lon\nPort,10,10\n")
    assert first.assets.get() == second.assets.get() != third.assets.get()
    assert first.assets.get().lat == 50


def test_a_table_with_a_bad_row_adds_none(api):
    table = as_file("name,lat,lon\nA,1,1\nB,north,1\n", "sites.csv")
    response = api("analyst").post("/api/assets/table/", {"file": table})
    assert "sites.csv, line 3" in response.json()["detail"]
    assert not Asset.objects.exists()


def test_local_and_geographic_do_not_mix(api, run_jobs):
    scenario = upload(api("analyst"), run_jobs)
    body = {"name": "Camp", "x_m": 0, "y_m": 0, "scenario": scenario.pk}
    assert "local" in api("analyst").post("/api/assets/", body).json()["detail"]
    assert Asset.objects.count() == 1


def test_a_rename_cannot_give_a_scenario_two_of_a_name(api, run_jobs):
    upload(api("analyst"), run_jobs, assets="name,lat,lon\nA,50,1\nB,51,1\n")
    url = f"/api/assets/{Asset.objects.get(name='B').pk}/"
    assert api("analyst").patch(url, {"name": "A"}).status_code == 400
    assert api("analyst").patch(url, {"name": "C"}).status_code == 200
    event = Event.objects.first()
    assert (event.before["name"], event.after["name"]) == ("B", "C")


def test_an_asset_left_out_stays_in_the_library(api, run_jobs):
    scenario = upload(api("analyst"), run_jobs)
    api("analyst").delete(f"/api/scenarios/{scenario.pk}/assets/{Asset.objects.get().pk}/")
    assert (scenario.assets.count(), Asset.objects.count()) == (0, 1)
