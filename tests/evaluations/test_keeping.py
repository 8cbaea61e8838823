import pytest

from tests.evaluations.support import evaluated, run_all
from tewa.audit.models import Event
from tewa.evaluations import services
from tewa.evaluations.models import Evaluation
from tewa.jobs import runner
from tewa.jobs.models import Job
from tewa.site import storage


def url(evaluation, end=""):
    return f"/api/evaluations/{evaluation.pk}/{end}"


def files_of(folder):
    return list((storage.root() / folder).glob("*"))


def test_cancelling_stops_the_parts_and_frees_their_files(
    api, cast, scenario, small_parts, django_capture_on_commit_callbacks
):
    evaluation = services.start(cast.analyst, scenario)
    for _ in range(2):
        runner.execute(runner.claim())
    under_way = runner.claim()
    assert files_of(evaluation.folder)
    assert api("colleague").post(url(evaluation, "cancel/")).status_code == 403
    with django_capture_on_commit_callbacks(execute=True):
        assert api("analyst").post(url(evaluation, "cancel/")).json()["status"] == "cancelled"
    runner.execute(under_way)
    assert runner.claim() is None and not files_of(evaluation.folder)
    assert api("viewer").get(url(evaluation, "ranking/")).status_code == 409


def test_a_finished_evaluation_cannot_be_cancelled(api, evaluation, ask):
    assert api("analyst").post(url(evaluation, "cancel/")).status_code == 409
    assert ask("ranking")["count"] == 4


def test_an_archived_evaluation_is_hidden_and_whole(api, evaluation, ask):
    assert api("colleague").post(url(evaluation, "archive/")).status_code == 403
    assert api("analyst").post(url(evaluation, "archive/")).json()["archived"]
    assert api("viewer").get("/api/evaluations/").json()["count"] == 0
    assert api("viewer").get("/api/evaluations/?archived=true").json()["count"] == 1
    assert ask("ranking")["count"] == 4
    api("admin").post(url(evaluation, "unarchive/"))
    assert api("viewer").get("/api/evaluations/").json()["count"] == 1


@pytest.mark.parametrize("what", ["evaluations", "scenarios"])
def test_purging_frees_files_and_jobs(
    api, cast, evaluation, what, django_capture_on_commit_callbacks
):
    check = services.recompute(cast.auditor, evaluation)
    pk = evaluation.pk if what == "evaluations" else evaluation.scenario_id
    with django_capture_on_commit_callbacks(execute=True):
        assert api("admin").delete(f"/api/{what}/{pk}/").status_code == 204
    assert not files_of(evaluation.folder) and not Evaluation.objects.exists()
    assert not Job.objects.filter(pk__in=[evaluation.job_id, check.job_id]).exists()
    assert Event.objects.filter(action=f"{what[:-1]}.purge").exists()


@pytest.mark.parametrize("fault", ["missing", "damaged"])
def test_a_lost_file_is_an_error_and_never_part_of_a_list(
    api, pages, cast, scenario, small_parts, fault
):
    evaluation = evaluated(cast.analyst, scenario)
    assert api("viewer").get(url(evaluation, "ranking/")).status_code == 200
    path = storage.path(evaluation.parts[1]["file"])
    content = path.read_bytes()
    path.unlink()
    if fault == "damaged":
        path.write_bytes(content[:-90] + bytes([content[-90] ^ 1]) + content[-89:])
    for end in ("ranking/", "ranking/?at=60", "events/", "export/scores/", "report/"):
        response = api("viewer").get(url(evaluation, end))
        assert response.status_code == 410 and fault in response.json()["detail"]
    page = pages("analyst").get(evaluation.get_absolute_url())
    assert page.status_code == 410 and fault in page.text and "Run again" in page.text

    path.write_bytes(content)
    assert api("viewer").get(url(evaluation, "ranking/")).json()["count"] == 4


def test_an_auditor_sees_whether_the_scores_reproduce(api, pages, cast, scenario, small_parts):
    evaluation = evaluated(cast.analyst, scenario)

    def verdict():
        assert api("auditor").post(url(evaluation, "recomputations/")).json()["matches"] is None
        run_all()
        return api("auditor").get(url(evaluation, "recomputations/")).json()["results"][0]

    same = verdict()
    assert same["matches"] and same["result"]["compared"] % (2 * scenario.data.report_count) == 0
    Evaluation.objects.update(climate="calm")
    changed = verdict()
    assert changed["matches"] is False and changed["result"]["example"]["stored"]
    page = pages("auditor").get(f"/evaluations/{evaluation.pk}/inputs/").text
    assert "Does not match." in page and "Matches." in page
    assert Event.objects.filter(action="evaluation.recomputed", actor="auditor").count() == 2


def test_notes_are_kept_by_time_and_removed_by_their_author(api, evaluation, ask):
    def add(**body):
        return api("analyst").post(url(evaluation, "notes/"), body, format="json")

    late = add(at=200, track="VIPER", text="Radar on").json()
    add(at="2030-03-17T18:00:20Z", text="Quiet")
    assert [note["text"] for note in ask("notes")["results"]] == ["Quiet", "Radar on"]
    for wrong in ({"at": 9999}, {"track": "NOBODY"}, {"text": " "}):
        assert add(**{"at": 0, "text": "x", **wrong}).status_code == 400
    assert api("colleague").delete(url(evaluation, f"notes/{late['id']}/")).status_code == 403
    assert api("analyst").delete(url(evaluation, f"notes/{late['id']}/")).status_code == 204
    assert "Radar on" in Event.objects.get(action="evaluation.remove_note").before_json
