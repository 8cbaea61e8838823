import pytest

from tewa.scenarios import shipped
from tewa.scenarios.loading import load_tracks
from tewa.scenarios.models import Scenario


def flight(**changes):
    waypoints = [{"x_m": x, "y_m": 0, "altitude_m": 500, "speed_mps": 200} for x in (-20_000, 0)]
    cues = [{"cue": "jamming", "value": "yes", "at_s": 50}]
    return {"track": "T-01", "type": "fighter", "waypoints": waypoints, "cues": cues} | changes


def test_a_built_scenario_flies_its_plan(api, run_jobs):
    body = {"name": "Raid", "plan": {"flights": [flight()]}}
    assert api("analyst").post("/api/scenarios/build/", body, format="json").status_code == 201
    run_jobs()
    reports = load_tracks(Scenario.objects.get().data).reports
    assert reports["time"].max() == pytest.approx(100, abs=1)
    assert reports.filter(time=50).select("x_m", "type", "jamming").row(0) == (
        -10_000,
        "fighter",
        True,
    )
    assert reports.filter(time=49)["jamming"].item() is None


def test_a_bad_plan_names_its_field(api):
    body = {"name": "Raid", "plan": {"flights": [flight(start_s=-1)]}}
    answer = api("analyst").post("/api/scenarios/build/", body, format="json").json()
    assert [problem["path"] for problem in answer["problems"]] == [["flights", 0, "start_s"]]
    assert not Scenario.objects.exists()


def test_a_seed_gives_the_same_exercise_with_its_assets(api, run_jobs):
    for seed in (7, 7, 8):
        body = {"seed": seed, "targets": 6, "assets": 2}
        api("analyst").post("/api/scenarios/generate/", body, format="json")
    run_jobs()
    first, again, other = scenarios = list(Scenario.objects.order_by("pk"))
    assert [(each.data.track_count, each.assets.count()) for each in scenarios] == [(6, 2)] * 3
    assert load_tracks(first.data).reports.equals(load_tracks(again.data).reports)
    assert not load_tracks(first.data).reports.equals(load_tracks(other.data).reports)


def test_demos_load_once_and_a_purged_one_stays_away(api, run_jobs):
    shipped.load()
    assert Scenario.objects.count() == 3
    api("admin").delete(f"/api/scenarios/{Scenario.objects.get(demo='busy-airspace').pk}/")
    run_jobs()
    shipped.load()
    left = {each.demo: (each.status, each.assets.count()) for each in Scenario.objects.all()}
    assert left == {"johansson-falkman": ("done", 1), "mei": ("done", 1)}


def far_flight(*places):
    return flight(waypoints=[{**place, "altitude_m": 0, "speed_mps": 5} for place in places])


@pytest.mark.parametrize(
    ("call", "body", "cause"),
    [
        ("generate", {"targets": 100_000, "interval_s": 1}, "more than 20,000,000 reports"),
        ("generate", {"missing": 0.9, "wrong": 0.5}, "more than 1"),
        (
            "build",
            {"plan": {"flights": [far_flight({"lat": 0, "lon": 0}, {"lat": 0, "lon": 40})]}},
            "over 2,000 km",
        ),
        (
            "build",
            {
                "plan": {
                    "interval_s": 0.1,
                    "flights": [far_flight({"x_m": 0, "y_m": 0}, {"x_m": 2e6, "y_m": 0})],
                }
            },
            "more than 2,000,000 reports",
        ),
        (
            "build",
            {"plan": {"flights": [far_flight({"x_m": 0, "y_m": 0}, {"x_m": 3e5, "y_m": 0})]}},
            "would last 60,000 s",
        ),
    ],
)
def test_what_cannot_be_simulated_is_refused_before_a_job_starts(api, call, body, cause):
    answer = api("analyst").post(f"/api/scenarios/{call}/", {"name": "Big", **body}, format="json")
    assert answer.status_code == 400 and cause in answer.json()["detail"]
    assert not Scenario.objects.exists()
