import numpy as np
import pytest

from tests.evaluations.support import evaluated, raid, run_all, uploaded
from tewa import __version__
from tewa.audit.models import Event
from tewa.evaluations import services
from tewa.evaluations.models import Evaluation
from tewa.evaluations.reading import outdated, results_of
from tewa.jobs import runner
from tewa.knowledge import versions
from tewa.knowledge.reading import current_version
from tewa.scenarios import shipped as demos
from tewa.scenarios.models import Annotation, Asset


def start(api, **body):
    return api("analyst").post("/api/evaluations/", body, format="json")


def all_scores(evaluation):
    results = results_of(evaluation)
    return results.scores("standard", np.arange(results.size))


def test_the_defaults_are_the_standard_base_and_the_scenarios_assets(api, scenario):
    started = start(api, scenario=scenario.pk)
    assert (started.status_code, started.json()["status"]) == (201, "queued")
    url = f"/api/evaluations/{started.json()['id']}/"
    assert api("viewer").get(f"{url}ranking/").status_code == 409
    run_all()
    done = api("viewer").get(url).json()
    assert (done["status"], done["climate"]) == ("done", "tense")
    assert done["versions"] == [{"slug": "standard", "version": 1, "current_version": 1}]
    assert {asset["name"] for asset in done["assets"]} == {"Port", "Plant"}
    assert (done["summary"]["track"], done["program_version"]) == ("VIPER", __version__)
    assert Event.objects.filter(action="evaluation.start", actor="analyst").count() == 1


def test_null_for_an_optional_field_is_its_default(api, scenario):
    nulls = dict.fromkeys(["knowledge_bases", "assets", "climate"])
    started = start(api, scenario=scenario.pk, **nulls).json()
    assert (started["knowledge_bases"], started["climate"]) == (["standard"], "tense")
    assert len(started["assets"]) == 2


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"scenario": 999}, "no scenario 999"),
        ({"knowledge_bases": ["nope"]}, "no knowledge base 'nope'"),
        ({"assets": [999]}, "no asset 999"),
        ({"climate": "sunny"}, "sunny"),
    ],
)
def test_a_wrong_choice_is_named(api, scenario, body, cause):
    response = start(api, **{"scenario": scenario.pk, **body})
    assert response.status_code == 400 and cause in str(response.json())
    assert not Evaluation.objects.exists()


def test_what_cannot_be_scored_is_refused_before_any_work(api, cast, scenario, monkeypatch):
    local = Asset.objects.create(name="Grid", x_m=0, y_m=0)
    assert "local" in start(api, scenario=scenario.pk, assets=[local.pk]).json()["detail"]
    bare = uploaded(cast.analyst, assets=None)
    assert "no defended asset" in start(api, scenario=bare.pk).json()["detail"]
    unread = uploaded(cast.analyst, tracks="no,track,here\n1,2,3\n")
    assert start(api, scenario=unread.pk).status_code == 409
    monkeypatch.setenv("TEWA_MAX_TRACK_SCORES", "10")
    assert "for one track" in start(api, scenario=scenario.pk).json()["detail"]
    monkeypatch.setenv("TEWA_MAX_SCORES", "100")
    assert "TEWA_MAX_SCORES" in start(api, scenario=scenario.pk).json()["detail"]


def test_a_bound_column_that_became_a_feature_fails_the_evaluation(api, cast):
    scenario = uploaded(cast.analyst, raid().replace("altitude_m", "Altitude (ft)"))
    binding = {"feature": "column:Altitude (ft)", "boundaries": [5000]}
    node = {"name": "Height", "states": ["low", "high"], "table": [[0.5, 0.5]], "binding": binding}
    document = {"engine": "bayes", "slug": "feet", "name": "Feet", "nodes": [node]}
    document["threat"] = {"node": "Height", "state": "low"}
    versions.publish(cast.admin, "feet", document, base_version=None, reason="First")
    started = start(api, scenario=scenario.pk, knowledge_bases=["feet"]).json()
    run_all()
    ended = api("viewer").get(f"/api/evaluations/{started['id']}/").json()
    assert ended["status"] == "failed" and "a feature in SI units" in ended["error"]


def test_assets_of_one_name_are_told_apart(cast, scenario):
    twins = [Asset.objects.create(name="Port", lat=lat, lon=1) for lat in (48, 49)]
    evaluation = evaluated(cast.analyst, scenario, assets=twins)
    assert [asset["name"] for asset in evaluation.assets] == [f"Port #{a.pk}" for a in twins]


def test_scores_do_not_depend_on_the_split(cast, scenario, evaluation, small_parts):
    split = evaluated(cast.analyst, scenario)
    assert (len(evaluation.parts), len(split.parts) > 2) == (1, True)
    np.testing.assert_array_equal(all_scores(split), all_scores(evaluation))
    assert split.summary == evaluation.summary


def test_a_small_job_does_not_wait_for_a_large_one(cast, scenario, small_parts):
    tiny = uploaded(cast.analyst, tracks="time,lat,lon\n0,50,0\n10,50,0.01\n")
    large = services.start(cast.analyst, scenario)
    runner.execute(runner.claim())
    small = services.start(cast.analyst, tiny)
    for _ in range(2):
        runner.execute(runner.claim())
    assert [Evaluation.objects.get(pk=e.pk).status for e in (small, large)] == ["done", "running"]


def test_later_changes_leave_it_alone_and_a_rerun_takes_them_up(cast, scenario, evaluation):
    queued = services.start(cast.analyst, scenario)
    assert outdated(evaluation) == []
    Asset.objects.filter(name="Port").update(lat=45)
    Asset.objects.filter(name="Plant").delete()
    Annotation.objects.create(scenario=scenario, track="VIPER", field="identity", value="friend")
    newer = current_version("standard")
    newer.text, newer.pk, newer.number, newer._state.adding = newer.text, None, 2, True
    newer.save()
    newer.knowledge_base.current = newer
    newer.knowledge_base.save()
    run_all()

    old = Evaluation.objects.get(pk=queued.pk)
    np.testing.assert_array_equal(all_scores(old), all_scores(evaluation))
    assert outdated(old) == [
        "standard now has version 2; this used version 1.",
        "The scenario's annotations have changed since.",
        "The asset Port has changed since.",
    ]
    again = services.rerun(cast.colleague, old)
    run_all()
    again = Evaluation.objects.get(pk=again.pk)
    assert outdated(again) == [] and len(again.assets) == 2
    assert again.summary["threat"] < 0.7 < old.summary["threat"]


def test_the_demos_are_evaluated_once(api, scenario):
    for _ in range(2):
        demos.load()
        run_all()
    shown = Evaluation.objects.exclude(scenario__demo="")
    assert [evaluation.status for evaluation in shown] == ["done"] * 3
    first = shown.get(scenario__demo="johansson-falkman")
    ranking = api("viewer").get(f"/api/evaluations/{first.pk}/ranking/?at=165").json()["results"]
    assert {entry["track"] for entry in ranking[:2]} == {"Fighter", "Bomber"}
