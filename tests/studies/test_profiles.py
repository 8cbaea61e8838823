import polars as pl
import pytest

from tests.core.biometrics.making import gallery
from tests.studies.making import upload

SCORES = gallery(subjects=60, planted=3)


@pytest.fixture(params=[1, -1], ids=["similarity", "distance"])
def sign(request):
    return request.param


@pytest.fixture
def study(run, sign):
    made = run(
        "/api/studies/", kind="profile", file=upload(SCORES.with_columns(pl.col("score") * sign))
    )
    assert made["status"] == "done", made["error"]
    return f"/api/studies/{made['id']}/"


def test_subjects_are_listed_found_and_exported(study, api):
    client = api("viewer")
    goats = client.get(f"{study}subjects/?order=goat&page_size=3").json()
    assert (goats["count"], {each["subject"] for each in goats["results"]}) == (
        60,
        {"s0", "s1", "s2"},
    )
    assert client.get(f"{study}subjects/?search=S59").json()["count"] == 1
    table = pl.read_parquet(client.get(f"{study}export/?format=parquet").getvalue())
    assert table.filter(detected="wolf_lamb")["subject"].to_list() == ["s3", "s4", "s5"]


def test_rates_are_given_at_a_chosen_threshold(study, sign, api):
    everyone, sheep, goats, _ = (
        api("viewer").get(f"{study}rates/?threshold={2.5 * sign}").json()["results"]
    )
    impostor = SCORES.filter(pl.col("reference") != pl.col("probe"))["score"]
    assert everyone["false_match_rate"] == (impostor >= 2.5).mean()
    assert goats["false_non_match_rate"] > 5 * sheep["false_non_match_rate"]
    equal = api("viewer").get(f"{study}rates/").json()["results"][0]
    assert equal["false_match_rate"] == pytest.approx(equal["false_non_match_rate"], abs=0.002)
    assert api("viewer").get(f"{study}rates/?threshold=nan").status_code == 400


def test_a_second_check_starts_from_the_first(study, sign, api):
    def assess(*checks):
        return api("viewer").post(f"{study}assess/", {"checks": checks}, format="json")

    low = {"genuine": 1.8 * sign, "impostor": 0}
    first, second = assess(low, low).json()["results"]
    assert 0.15 < first["goat"] < second["goat"] <= second["goat_high"]
    assert assess({}).status_code == assess(low | {"quality": "poor"}).status_code == 400


def test_the_other_detector_makes_a_new_revision(study, run, api):
    assert run(f"{study}revisions/", detector="type-1")["revision"] == 2
    assert api("viewer").get(f"{study}result/").json()["detector"] == "Type I (2σ)"
    assert api("analyst").post(f"{study}revisions/", {"label": "x"}).status_code == 400
    assert api("analyst").post(f"{study}propose/", {"slug": "x", "name": "x"}).status_code == 400


def test_unknown_columns_are_asked_for_and_too_few_scores_are_named(run):
    made = run("/api/studies/", kind="profile", file=upload(SCORES.rename({"probe": "who"})))
    assert made["status"] == "needs_input"
    answered = run(f"/api/studies/{made['id']}/revisions/", **{"answers.probe_column": "who"})
    assert answered["headline"].startswith("60 subjects")
    assert (
        "too few scores"
        in run("/api/studies/", kind="profile", file=upload(gallery(subjects=4)))["error"]
    )
