import pytest

from tests.scenarios.making import upload
from tewa.evaluations.models import Evaluation
from tewa.jobs.models import Job
from tewa.knowledge import shipped as knowledge
from tewa.scenarios.models import Scenario
from tewa.site import storage


@pytest.fixture
def evaluate(api, run_jobs):
    knowledge.load()

    def start(scenario):
        answer = api("analyst").post("/api/evaluations/", {"scenario": scenario.pk}, format="json")
        run_jobs()
        return f"/api/evaluations/{answer.json()['id']}/ranking/"

    return start


def test_earlier_evaluations_stay_as_they_were(api, run_jobs, evaluate):
    client = api("analyst")
    scenario = upload(client, run_jobs)
    earlier = evaluate(scenario)
    before = client.get(earlier).json()["results"]

    url = f"/api/scenarios/{scenario.pk}/"
    note = {"tracks": ["IN"], "field": "identity", "value": "hostile"}
    client.post(f"{url}annotations/", note, format="json")
    client.post(f"{url}read/", {"skip_ground": True}, format="json")
    run_jobs()
    after = client.get(evaluate(scenario)).json()["results"]
    client.delete(f"/api/assets/{scenario.assets.get().pk}/")

    assert client.get(earlier).json()["results"] == before
    threats = [{row["track"]: row["threat"] for row in rows} for rows in (before, after)]
    assert [set(each) for each in threats] == [{"IN", "OUT", "TAXI"}, {"IN", "OUT"}]
    assert threats[1]["IN"] > threats[0]["IN"]


@pytest.mark.parametrize(("who", "status"), [("analyst", 200), ("colleague", 403), ("admin", 200)])
def test_its_owner_or_an_admin_archives(api, run_jobs, who, status):
    url = f"/api/scenarios/{upload(api('analyst'), run_jobs).pk}/"
    assert api(who).patch(url, {"archived": True}, format="json").status_code == status
    hidden = status == 200
    assert api("viewer").get("/api/scenarios/").json()["count"] == 1 - hidden
    assert api("viewer").get("/api/scenarios/?archived=true").json()["count"] == hidden
    assert api("viewer").get(url).json()["tracks"]["report_count"] == 30


def test_a_purge_frees_files_and_evaluations(
    api, run_jobs, evaluate, django_capture_on_commit_callbacks
):
    scenario = upload(api("analyst"), run_jobs)
    evaluate(scenario)
    with django_capture_on_commit_callbacks(execute=True):
        assert api("admin").delete(f"/api/scenarios/{scenario.pk}/").status_code == 204
    assert [model.objects.count() for model in (Scenario, Evaluation, Job)] == [0, 0, 0]
    assert not [file for file in storage.root().rglob("*") if file.is_file()]
