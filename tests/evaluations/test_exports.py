import io
import re
from datetime import timedelta

import openpyxl
import polars as pl
import pytest
from django.utils import timezone

import tewa
from tests.evaluations.support import ASSETS, ODD, evaluated, raid, uploaded
from tewa.audit.models import Event
from tewa.evaluations import services
from tewa.jobs.models import Job
from tewa.site import storage

READERS = {"csv": pl.read_csv, "xlsx": pl.read_excel, "parquet": pl.read_parquet}


@pytest.fixture
def download(api, evaluation):
    def get(end, of=evaluation, **query):
        response = api("viewer").get(f"/api/evaluations/{of.pk}/{end}/", query)
        assert response.status_code == 200, response.content
        return io.BytesIO(response.getvalue()), response["Content-Disposition"]

    return get


@pytest.mark.parametrize("kind", READERS)
def test_exported_scores_are_those_of_the_library(download, cast, scenario, small_parts, kind):
    slugs = ["standard", "benavoli"]
    frames = (pl.read_csv(io.StringIO(text)) for text in (raid(), ASSETS))
    expected = tewa.score(*frames, kb=slugs).sort("track", "time", "asset")
    file, _ = download("export/scores", evaluated(cast.analyst, scenario, slugs), format=kind)
    found = READERS[kind](file).with_columns(pl.col("track").str.strip_prefix("'"))
    assert found.columns == expected.columns
    found = found.sort("track", "time", "asset")
    assert found.select("track", "asset").equals(expected.select("track", "asset"))
    assert found[:, 3:].to_numpy() == pytest.approx(expected[:, 3:].to_numpy(), abs=1e-6)


@pytest.mark.parametrize("kind", READERS)
def test_the_exported_list_is_the_list_shown(download, ask, kind):
    file, _ = download("export/ranking", format=kind, at=60, kb="mei-bayes")
    shown = ask("ranking", at=60, kb="mei-bayes", detail=True)["results"]
    columns = ("rank", "asset", "threat", "distance_m", "level")
    assert READERS[kind](file).select(columns).rows() == [tuple(map(e.get, columns)) for e in shown]
    assert Event.objects.filter(action="evaluation.export", actor="viewer").count() == 1
    empty, _ = download("export/ranking", format="csv", at=-5)
    assert pl.read_csv(empty).columns[:4] == ["rank", "track", "asset", "threat"]


def test_one_targets_scores_can_be_taken_alone(download):
    file, _ = download("export/scores", track="VIPER", asset="Port", kb="standard")
    found = pl.read_csv(file)
    assert found.columns == ["time", "track", "asset", "standard", "standard.raw"]
    assert (found.height, found["time"][0]) == (31, "2030-03-17T18:00:00Z")


def test_a_worker_writes_a_sheet_which_is_kept_for_a_day(
    api, cast, download, evaluation, ask, run_jobs, django_capture_on_commit_callbacks
):
    def start(**choices):
        path = f"/api/evaluations/{evaluation.pk}/sheets/"
        return api("viewer").post(path, choices, format="json").json()["id"]

    job = start(asset="Port")
    assert "its job is queued" in ask(f"sheets/{job}", 409)["detail"]
    run_jobs()
    direct, _ = download("export/scores", asset="Port", format="xlsx")
    assert pl.read_excel(download(f"sheets/{job}")[0]).equals(pl.read_excel(direct))
    assert Event.objects.filter(action="evaluation.export").count() == 2
    assert start(asset="Port") == job != start()

    Job.objects.filter(pk=job).update(finished=timezone.now() - timedelta(hours=25))
    with django_capture_on_commit_callbacks(execute=True):
        assert start(asset="Port") != job
    assert not list(storage.root().rglob("*.xlsx"))
    services.purge(cast.admin, evaluation)
    assert not Job.objects.filter(title__startswith="Export")


def test_more_rows_than_a_sheet_holds_are_refused_at_once(api, ask, evaluation, monkeypatch):
    monkeypatch.setattr("tewa.core.results.exports.MAX_SHEET_ROWS", 100)
    assert "use CSV" in ask("export/scores", 400, format="xlsx")["detail"]
    assert "use CSV" in api("viewer").post(f"/api/evaluations/{evaluation.pk}/sheets/").text


def test_users_text_stays_text(download, cast):
    evaluation = evaluated(cast.analyst, uploaded(cast.analyst, name='../"Raid"; <script>x'))
    services.add_note(cast.analyst, evaluation, at="0", text="<script>alert(1)</script>")
    for what in ("ranking", "scores"):
        file, header = download(f"export/{what}", evaluation, format="xlsx")
        assert re.fullmatch(r'attachment; filename="[a-z0-9-]+\.xlsx"', header)
        cells = [cell for row in openpyxl.load_workbook(file).active for cell in row]
        assert {cell.data_type for cell in cells if cell.value == ODD} == {"s"}
        assert f"'{ODD}" in pl.read_csv(download(f"export/{what}", evaluation)[0])["track"]
    page = download("report", evaluation)[0].read().decode()
    assert "&lt;script&gt;alert(1)" in page and "<script" not in page and "<img" not in page


def test_the_report_stands_alone_and_names_its_inputs(download, evaluation):
    page = download("report", units="aviation", kb="benavoli")[0].read().decode()
    assert not re.search(r"(src|href)=\"(?!#|data:)|url\(|@import", page)
    for text in ("\u00a0NM", "standard v1", "benavoli v1", evaluation.data.file["sha256"], "<svg"):
        assert text in page
    assert "<td>Type: fighter</td>" in page and not re.search(
        r"\d\s(k?m|m/s)\b", page.split("Pinned")[0].split("</style>")[1]
    )
    for query in ({"at": -50}, {"kb": "mei-bayes", "asset": "Plant"}):
        assert b"Pinned inputs" in download("report", **query)[0].read()
