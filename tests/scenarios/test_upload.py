import csv
import io

import pytest

from tests.scenarios.making import START, as_file, track_table, upload
from tewa.audit.models import Event
from tewa.core.errors import InputError
from tewa.scenarios.loading import load_tracks, report_counts
from tewa.scenarios.models import Scenario
from tewa.site import storage


def downloaded(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return b"".join(response.streaming_content)


def test_an_upload_is_answered_at_once_and_imported_by_a_job(api, run_jobs):
    client = api("analyst")
    answer = client.post(
        "/api/scenarios/", {"name": "Drill", "file": as_file(track_table())}
    ).json()
    assert (answer["status"], answer["tracks"]) == ("queued", None)
    run_jobs()
    answer = client.get(f"/api/scenarios/{answer['id']}/").json()
    assert (answer["status"], answer["name"], answer["owner"]) == ("done", "Drill", "analyst")
    assert answer["tracks"]["first_time"] == START
    assert (answer["tracks"]["report_count"], answer["tracks"]["track_count"]) == (30, 3)
    actions = Event.objects.order_by("id").values_list("actor", "action")
    assert list(actions) == [("analyst", "scenario.upload"), ("analyst", "scenario.import")]


def test_the_original_is_kept_byte_for_byte(api, run_jobs):
    content = b"\xef\xbb\xbf" + track_table().replace("\n", "\r\n").encode()
    scenario = upload(api("analyst"), run_jobs, content)
    url = f"/api/scenarios/{scenario.pk}/files/{scenario.originals.get().pk}/"
    assert downloaded(api("viewer"), url) == content


@pytest.mark.parametrize(
    ("content", "cause"),
    [("time,track,lat,lon\n0,A,north,0\n1,A,south,0\n", "line 2"), ("", "empty")],
)
def test_a_bad_file_fails_by_name_and_is_kept(api, pages, run_jobs, content, cause):
    scenario = upload(api("analyst"), run_jobs, {"bad.csv": content})
    assert (scenario.status, scenario.data) == ("failed", None)
    assert "bad.csv" in scenario.job.error
    assert cause in scenario.job.error
    assert storage.path(scenario.originals.get().file).read_text() == content
    assert "The import failed" in pages("viewer").get(scenario.get_absolute_url()).text
    assert api("viewer").get(f"/api/scenarios/{scenario.pk}/targets/").status_code == 409


def test_one_bad_file_among_several_is_reported_and_the_rest_load(api, pages, run_jobs):
    files = {"good.csv": track_table(), "bad.csv": "time,track,lat,lon\n0,A,north,0\n"}
    scenario = upload(api("analyst"), run_jobs, files)
    assert (scenario.status, scenario.data.report_count) == ("done", 30)
    assert "bad.csv, line 2" in pages("viewer").get(scenario.get_absolute_url()).text


def test_files_of_one_name_stay_apart(api, run_jobs):
    files = [as_file(track_table()), as_file(track_table().replace("IN,", "OTHER,"))]
    api("analyst").post("/api/scenarios/", {"file": files})
    run_jobs()
    names = [file["name"] for file in Scenario.objects.get().data.report["files"]]
    assert names == ["tracks.csv", "(2) tracks.csv"]


def test_a_refused_upload_leaves_nothing_behind(api, django_capture_on_commit_callbacks):
    client = api("analyst")
    other = client.post("/api/assets/", {"name": "Port", "lat": 1, "lon": 1}).json()["id"]
    assets = as_file("name,lat,lon\nPort,50,1\n", "assets.csv")
    body = {"file": as_file(track_table()), "assets": assets, "asset_ids": [other]}
    with django_capture_on_commit_callbacks(execute=True):
        response = client.post("/api/scenarios/", body)
    assert response.status_code == 400
    assert "two assets named 'Port'" in response.json()["detail"]
    assert not Scenario.objects.exists()
    assert not [file for file in storage.root().rglob("*") if file.is_file()]


def test_rows_set_aside_download_with_reasons_and_stay_text(api, run_jobs):
    row = f"{START},=1+1,50,1,100,no,\n"
    scenario = upload(api("analyst"), run_jobs, track_table() + row + row)
    text = downloaded(api("viewer"), f"/api/scenarios/{scenario.pk}/set-aside/").decode()
    [aside] = csv.DictReader(io.StringIO(text))
    assert (aside["file"], aside["reason"], aside["track"]) == ("tracks.csv", "duplicate", "'=1+1")
    assert aside["time"] == "2030-03-17T18:00:00Z"


def test_any_run_of_tracks_loads_as_it_is_in_the_whole(api, run_jobs, monkeypatch):
    monkeypatch.setattr("tewa.scenarios.storing.BATCH_ROWS", 7)
    data = upload(api("analyst"), run_jobs).data
    assert report_counts(data) == [10, 10, 10]
    whole = load_tracks(data).reports
    for start, stop in [(0, 1), (1, 2), (1, 3), (2, None), (2, 9)]:
        expected = whole[10 * start : 10 * (stop or 3)]
        assert load_tracks(data, [], start, stop).reports.rows() == expected.rows()


def test_a_newer_format_is_refused_by_name(api, run_jobs):
    data = upload(api("analyst"), run_jobs).data
    data.format_version = 2
    with pytest.raises(InputError, match="stored in format 2"):
        load_tracks(data)


def test_damaged_reports_are_an_error_and_no_picture(api, run_jobs):
    scenario = upload(api("analyst"), run_jobs)
    storage.path(scenario.data.file).write_bytes(b"damaged")
    assert api("viewer").get(f"/api/scenarios/{scenario.pk}/preview/").status_code == 410


def test_the_preview_is_thinned_and_breaks_at_a_gap(api, run_jobs, monkeypatch):
    monkeypatch.setattr("tewa.scenarios.preview.MOST_POINTS", 20)
    times = [*range(100), *range(1000, 1100)]
    table = "time,track,x_m,y_m\n" + "".join(f"{time},A,{100 * time},0\n" for time in times)
    scenario = upload(api("analyst"), run_jobs, table, assets=None)
    legs = api("viewer").get(f"/api/scenarios/{scenario.pk}/preview/").json()["legs"]
    assert [(leg["east"][0], leg["east"][-1]) for leg in legs] == [(0, 9900), (100_000, 109_900)]
    assert sum(len(leg["east"]) for leg in legs) == 22
