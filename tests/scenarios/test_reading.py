import io

import polars as pl
import pytest

from tests.scenarios.making import AMBIGUOUS, START, upload
from tewa.audit.models import Event
from tewa.scenarios.loading import load_tracks
from tewa.scenarios.models import Mapping


@pytest.fixture
def read(api, run_jobs):
    def again(scenario, **options):
        url = f"/api/scenarios/{scenario.pk}/read/"
        response = api("analyst").post(url, options, format="json")
        run_jobs()
        scenario.refresh_from_db()
        return response

    return again


def highest(scenario):
    return dict(scenario.data.targets.values_list("track", "max_altitude_m"))


def test_an_ambiguous_file_waits_for_the_option_that_it_names(api, run_jobs, read):
    scenario = upload(api("analyst"), run_jobs, AMBIGUOUS)
    answer = api("viewer").get(f"/api/scenarios/{scenario.pk}/").json()
    assert (answer["status"], answer["tracks"]) == ("needs_input", None)
    assert [each["option"] for each in answer["question"]["questions"]] == ["altitude_unit"]
    assert read(scenario, altitude_unit="ft").status_code == 202
    assert highest(scenario) == {"A": pytest.approx(304.8)}


def test_an_answer_can_come_with_the_upload(api, run_jobs):
    assert highest(upload(api("analyst"), run_jobs, AMBIGUOUS, altitude_unit="m")) == {"A": 1000}


def test_a_saved_mapping_is_offered_for_the_next_file_but_never_assumed(api, pages, run_jobs, read):
    read(upload(api("analyst"), run_jobs, AMBIGUOUS), altitude_unit="ft", save_as="Range radar")
    unasked = upload(api("analyst"), run_jobs, AMBIGUOUS)
    assert unasked.status == "needs_input"
    assert "Use this mapping" in pages("analyst").get(unasked.get_absolute_url()).text
    mapped = upload(api("analyst"), run_jobs, AMBIGUOUS, mapping=Mapping.objects.get().pk)
    assert highest(mapped) == {"A": pytest.approx(304.8)}


def test_each_file_can_have_its_own_answer(api, run_jobs, read):
    files = {"feet.csv": AMBIGUOUS, "metres.csv": AMBIGUOUS.replace(",A,", ",B,")}
    scenario = upload(api("analyst"), run_jobs, files)
    read(scenario, altitude_unit="ft", for_file="feet.csv")
    assert scenario.job.question["source"] == "metres.csv"
    read(scenario, altitude_unit="m", for_file="metres.csv")
    assert highest(scenario) == {"A": pytest.approx(304.8), "B": 1000}


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({"skip_ground": True}, {"IN": 10, "OUT": 10}),
        ({"start": "30", "end": "2030-03-17 18:00:50"}, {"IN": 3, "OUT": 3, "TAXI": 3}),
        ({"area": [49.55, 0, 50, 1.5]}, {"IN": 7}),
    ],
)
def test_a_crop_makes_new_data_and_leaves_the_old(api, run_jobs, read, options, counts):
    scenario = upload(api("analyst"), run_jobs)
    old = scenario.data
    read(scenario, **options)
    assert dict(scenario.data.targets.values_list("track", "report_count")) == counts
    assert (scenario.data.number, load_tracks(old).reports.height) == (2, 30)
    report = scenario.data.report
    assert report["rows"] == report["reports"] + sum(report["set_aside"].values()) == 30


def test_options_stay_until_they_are_taken_back(api, run_jobs, read):
    scenario = upload(api("analyst"), run_jobs, start="50", skip_ground=True)
    read(scenario, gap_s=30)
    assert (scenario.data.report_count, scenario.data.gap_s) == (10, 30)
    read(scenario, start=None)
    assert (scenario.data.report_count, scenario.data.first_time) == (20, START)


def test_a_crop_that_leaves_nothing_keeps_the_last_good_tracks(api, pages, run_jobs, read):
    scenario = upload(api("analyst"), run_jobs)
    read(scenario, area=[0, 0, 1, 1])
    assert (scenario.status, scenario.data.number) == ("failed", 1)
    assert "no report is left" in pages("analyst").get(scenario.get_absolute_url()).text


@pytest.mark.parametrize(
    "options",
    [{"start": "teatime"}, {"gap_s": 0}, {"area": [2, 0, 1, 1]}, {"altitude_units": "ft"}],
)
def test_bad_options_are_refused_at_once(api, run_jobs, read, options):
    scenario = upload(api("analyst"), run_jobs)
    assert read(scenario, **options).status_code == 400
    assert (scenario.status, scenario.data.number) == ("done", 1)


def test_an_import_under_way_cannot_be_started_again(api, read):
    assert read(upload(api("analyst"), lambda: None), skip_ground=True).status_code == 409


def test_a_mapping_begun_at_one_question_goes_on_to_the_next(api, pages, run_jobs, read):
    table = AMBIGUOUS.replace("\n0,", "\n01/02/2030 10:00,").replace("\n10,", "\n01/02/2030 10:01,")
    scenario = upload(api("analyst"), run_jobs, table)
    read(scenario, date_order="dmy", save_as="Range radar")
    page = pages("analyst").get(scenario.get_absolute_url())
    assert (page.context["save_as"], page.context["matching"]) == ("Range radar", [])
    read(scenario, altitude_unit="ft", save_as="Range radar")
    assert Mapping.objects.get().answers == {"date_order": "dmy", "altitude_unit": "ft"}


def test_a_question_can_quote_a_cell_that_no_database_holds(api, run_jobs):
    file = io.BytesIO()
    pl.read_csv(AMBIGUOUS.encode()).with_columns(track=pl.lit("A\0")).write_parquet(file)
    scenario = upload(api("analyst"), run_jobs, {"odd.parquet": file.getvalue()})
    assert scenario.job.question["rows"][0][1] == "A\\0"


def test_a_new_import_is_the_work_of_who_asked_for_it(api, run_jobs, read):
    read(upload(api("colleague"), run_jobs), skip_ground=True)
    assert Event.objects.values_list("actor", "action").first() == ("analyst", "scenario.import")
