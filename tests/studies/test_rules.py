import json

import polars as pl
import pytest

from tests.core.learning.making import sightings
from tests.studies.making import LABEL, upload
from tewa.audit.models import Event
from tewa.core.engines.explain import explain
from tewa.jobs.models import Job
from tewa.knowledge import drafts
from tewa.knowledge.models import Draft
from tewa.knowledge.reading import current_version, engine_of
from tewa.scenarios.services import creating
from tewa.site import storage


@pytest.fixture
def study(run):
    """The API path of a finished study."""
    made = run("/api/studies/", kind="rules", file=upload(sightings(400)), **LABEL)
    assert made["status"] == "done", made["error"]
    return f"/api/studies/{made['id']}/"


def test_without_a_label_it_describes_the_columns_and_waits(run, api):
    made = run("/api/studies/", kind="rules", file=upload(sightings(400), "Sightings.csv"))
    assert (made["status"], made["name"]) == ("needs_input", "Sightings")
    assert made["question"]["questions"][0]["choices"] == ["verdict"]
    assert [column["name"] for column in made["columns"] if column["flag"]] == ["sighting_id"]
    path = f"/api/studies/{made['id']}/"
    assert api("viewer").get(f"{path}result/").status_code == 409

    assert run(f"{path}revisions/", **LABEL, leave_out=["wind"], confidence=0.8)["revision"] == 1
    result = api("viewer").get(f"{path}result/").json()
    assert {each["name"] for each in result["dominant"]} == {"speed", "range", "emitter"}
    assert result["document"]["confidence"] == 0.8
    assert result["quality"]["accuracy"] > 0.88
    actions = Event.objects.filter(action__startswith="study.").order_by("id")
    assert [event.action for event in actions] == ["study.create", "study.revise", "study.finish"]


def test_adding_rows_relearns_shows_what_changed_and_keeps_the_old_result(study, run, api):
    first = api("viewer").get(f"{study}result/").json()
    more = sightings(3000, seed=1, limit=150).select(pl.all().name.to_uppercase())
    assert run(f"{study}revisions/", file=upload(more, "more.csv"))["revision"] == 2
    result = api("viewer").get(f"{study}result/").json()
    assert (result["changes"]["rows"], result["rows"]) == (400, 3400)
    assert {"new", "adjusted"} & {each["change"] for each in result["changes"]["rules"]}
    moved = {each["name"]: each for each in result["changes"]["attributes"]}
    assert moved["speed"]["split_before"].startswith("speed is at most 2")
    assert moved["speed"]["split_after"].startswith("speed is at most 1")
    assert api("viewer").get(f"{study}result/?revision=1").json() == first
    history = api("viewer").get(f"{study}revisions/").json()["results"]
    assert [each["change"] for each in history] == ["Added more.csv", "Started from rows.csv"]


def test_rows_that_do_not_fit_change_nothing(study, run, api):
    bad = sightings(30, seed=1).cast({"range": pl.String})
    bad[4, "range"] = "far"
    failed = run(f"{study}revisions/", file=upload(bad, "bad.csv"))
    assert failed["error"] == "bad.csv, line 6, column 'range': 'far' is not a number"
    assert failed["revision"] == 1
    assert run(f"{study}revisions/", as_published=True)["headline"].count("from 400 rows")

    files = set(storage.root().rglob("*.upload"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage.transaction, "on_commit", lambda free: free())
        again = api("analyst").post(f"{study}revisions/", {"file": upload(sightings(400))})
    assert "in the study already" in again.json()["detail"]
    assert set(storage.root().rglob("*.upload")) == files
    assert run(f"{study}revisions/", confidence=0.9)["settings"]["as_published"] is True


def test_a_new_table_is_scored_and_keeps_its_columns(study, run, api):
    new = sightings(200, seed=2).with_columns(rule=pl.lit("=own"))
    scored = run(f"{study}predict/", "predictions", file=upload(new))
    assert (scored["status"], scored["rows"]) == ("done", 200)
    table = pl.read_csv(api("viewer").get(f"/api/predictions/{scored['id']}/export/").getvalue())
    assert ((table["probability"] >= 0.5) == (table["verdict"] == "hostile")).mean() > 0.88
    assert table["rule (in the table)"][0] == "'=own"
    assert (
        "no column 'range'"
        in run(f"{study}predict/", "predictions", file=upload(new.drop("range")))["error"]
    )


def test_an_unclear_file_is_asked_about(study, run):
    text = "speed_mps\trange\temitter\twind\n300\t1,250\tnone\t3\n"
    asking = run(f"{study}predict/", "predictions", file=upload(text))
    assert asking["question"]["questions"][0]["option"] == "decimal"
    path = f"/api/predictions/{asking['id']}/answers/"
    assert run(path, "predictions", **{"answers.decimal": "comma"})["positives"] == 1


def test_a_proposed_list_is_published_and_explains_itself(study, api, cast):
    exported = json.loads(api("viewer").get(f"{study}export/").getvalue())
    body = {"slug": "learned", "name": "Learned"}
    draft = Draft.objects.get(pk=api("analyst").post(f"{study}propose/", body).json()["id"])
    drafts.propose(cast.analyst, draft, draft.revision, "Learned from sightings")
    drafts.publish(cast.admin, draft, draft.revision, "Agreed")
    version = current_version("learned")
    assert version.document["rules"] == exported["rules"]
    case = {"speed_mps": 390, "column:range": 5, "column:emitter": "none", "column:wind": 8}
    explanation = explain(engine_of(version), case)
    assert explanation.threat > 0.8
    assert "range is at most" in explanation.detail.summary
    assert api("analyst").post(f"{study}propose/", body).status_code == 400


def test_scenarios_are_learned_from_with_whole_targets_held_out(run, run_jobs, api, cast):
    settings = {"targets": 120, "interval_s": 20}
    first, second = (creating.generate(cast.analyst, settings | {"seed": n}) for n in (1, 2))
    run_jobs()
    made = run("/api/studies/", kind="rules", scenarios=[first.pk])
    assert made["status"] == "done", made["error"]
    path = f"/api/studies/{made['id']}/"
    assert run(f"{path}revisions/", scenarios=[second.pk])["status"] == "done"
    result = api("viewer").get(f"{path}result/").json()
    assert 200 < result["groups"] <= 240 < result["rows"]
    assert result["quality"]["auc"] > 0.75
    assert not [each for each in result["dominant"] if each["feature"].startswith("column:")]
    assert api("analyst").post(f"{path}revisions/", {"scenarios": [first.pk]}).status_code == 400
    api("admin").delete(f"/api/scenarios/{first.pk}/")
    assert run(f"{path}revisions/", as_published=True)["revision"] == 3


def test_only_its_owner_archives_a_study_and_a_purge_leaves_nothing(
    study, run, api, django_capture_on_commit_callbacks
):
    run(f"{study}predict/", "predictions", file=upload(sightings(5)))
    assert api("colleague").post(f"{study}archive/", {"archived": True}).status_code == 403
    assert api("analyst").post(f"{study}archive/", {"archived": True}).status_code == 200
    assert api("viewer").get("/api/studies/").json()["count"] == 0
    assert api("viewer").get(f"{study}result/").status_code == 200
    with django_capture_on_commit_callbacks(execute=True):
        assert api("admin").delete(study).status_code == 204
    assert not [path for path in storage.root().rglob("*") if path.is_file()]
    assert not Job.objects.exists()


def test_a_study_that_is_running_cannot_be_changed(study, api):
    assert api("analyst").post(f"{study}revisions/", {"confidence": 0.9}).status_code == 202
    assert api("analyst").post(f"{study}revisions/", {"confidence": 0.8}).status_code == 409


def test_a_misspelt_setting_is_refused(study, api):
    answer = api("analyst").post(f"{study}revisions/", {"leave_ot": "wind"})
    assert "Did you mean leave_out?" in answer.json()["leave_ot"][0]
