import pytest

from tests.evaluations.support import ODD, START, evaluated, raid, uploaded
from tewa.audit.models import Event
from tewa.evaluations import services
from tewa.evaluations.models import AnalystRanking


@pytest.fixture
def labelled(cast):
    header, *lines = raid().splitlines()
    truths = {"VIPER": "1", "GHOST": ""}
    rows = [f"{line},{truths.get(line.split(',')[1], '0')}" for line in lines]
    return evaluated(cast.analyst, uploaded(cast.analyst, "\n".join([f"{header},truth", *rows])))


@pytest.mark.parametrize("at", ["", "100", "200"])
def test_each_methods_ranks_are_those_of_its_own_list(small_parts, ask, at):
    compared = ask("comparison", at=at)
    for column, method in enumerate(compared["methods"]):
        own = ask("ranking", kb=method["slug"], at=at)["results"]
        ranks = {each["track"]: each["by_method"][column]["rank"] for each in compared["results"]}
        assert ranks == {each["track"]: each["rank"] for each in own}
    assert len(compared["agreement"]) == 3


def test_methods_come_from_any_evaluation_of_the_same_tracks(cast, pages, ask, evaluation):
    other = evaluated(cast.analyst, evaluation.scenario, ["standard"], climate="calm")
    keys = ["standard", f"{other.pk}:standard", "standard.raw"]
    compared = ask("comparison", method=keys)
    names = ["standard v1", f"standard v1 (evaluation {other.pk})", "standard v1, raw"]
    assert [method["name"] for method in compared["methods"]] == names
    tense, calm, _ = next(r["by_method"] for r in compared["results"] if r["track"] == "GHOST")
    assert calm["threat"] < tense["threat"]
    page = pages("viewer").get(f"/evaluations/{evaluation.pk}/compare/", {"method": keys})
    assert "was scored with other climate" in page.text


def test_another_scenarios_scores_and_faulty_queries_are_refused(cast, ask):
    elsewhere = evaluated(cast.analyst, slugs=["standard"])
    assert "not one of" in ask("comparison", 400, method=f"{elsewhere.pk}:standard")["detail"]
    assert "top" in ask("comparison", 400, top="0")["detail"]
    assert "noon" in ask("comparison", 400, at="noon")["detail"]


def test_an_unfinished_evaluation_has_nothing_to_compare(cast, api, scenario):
    queued = services.start(cast.analyst, scenario)
    assert api("viewer").get(f"/api/evaluations/{queued.pk}/comparison/").status_code == 409


def test_quality_is_judged_on_the_files_truth(api, pages, labelled):
    report = api("viewer").get(f"/api/evaluations/{labelled.pk}/quality/").json()
    assert report["targets"] == {"attackers": 1, "harmless": 2, "feints": 1}
    standard, mei, _ = (each["measures"] for each in report["results"])
    assert (standard["auc"]["value"], standard["warned_in_time"]["value"]) == (1, 1)
    assert mei["unscored"] == 2
    assert (
        "1 attacker, 2 harmless" in pages("viewer").get(f"/evaluations/{labelled.pk}/quality/").text
    )


def test_without_truth_quality_says_what_is_needed(pages, ask, evaluation):
    assert "no target has a truth" in ask("quality", 400)["detail"]
    assert "truth column" in pages("viewer").get(f"/evaluations/{evaluation.pk}/quality/").text


@pytest.mark.parametrize("page", ["compare", "analysts"])
@pytest.mark.parametrize("at", ["10", "99999"])
def test_names_stay_text_and_a_time_may_have_no_targets(pages, evaluation, page, at):
    response = pages("analyst").get(f"/evaluations/{evaluation.pk}/{page}/", {"at": at})
    assert response.status_code == 200 and ODD not in response.text
    assert ("No target at that time" in response.text) == (at == "99999")


@pytest.mark.parametrize("page", ["compare", "analysts"])
def test_a_mistyped_time_is_explained_at_its_field(pages, evaluation, page):
    text = pages("analyst").get(f"/evaluations/{evaluation.pk}/{page}/", {"at": "noon"}).text
    assert 'value="noon"' in text and "is not a time" in text and "18:00:00 to 18:05:00" in text


def test_an_analysts_ranking_is_recorded_audited_and_shared(cast, api, evaluation):
    body = {"at": "200", "tracks": ["VIPER", "LINER"]}
    path = "/api/evaluations/{}/analyst-rankings/"
    made = api("analyst").post(path.format(evaluation.pk), body, format="json").json()
    assert (made["time"], made["agreement"][0]["tau"]) == (START + 200, 1)
    assert Event.objects.filter(action="scenario.add_ranking").count() == 1
    later = evaluated(cast.analyst, evaluation.scenario, ["liang"])
    (shared,) = api("viewer").get(path.format(later.pk)).json()["results"]
    assert (shared["author"], shared["agreement"][0]["second"]) == ("analyst", "liang v1")
    one = f"{path.format(later.pk)}{made['id']}/"
    assert [api(who).delete(one).status_code for who in ("colleague", "analyst")] == [403, 204]
    assert not AnalystRanking.objects.exists()


@pytest.mark.parametrize(
    ("tracks", "cause"),
    [
        (["VIPER"], "rank from 2"),
        (["VIPER", "VIPER"], "there twice"),
        (["VIPER", "GHOST"], "'GHOST' is not in the list at that time"),
    ],
)
def test_a_faulty_ranking_is_refused(api, evaluation, tracks, cause):
    path = f"/api/evaluations/{evaluation.pk}/analyst-rankings/"
    response = api("analyst").post(path, {"at": "200", "tracks": tracks}, format="json")
    assert response.status_code == 400 and cause in response.json()["detail"]


def test_the_form_orders_by_place_and_keeps_what_was_typed_after_a_fault(pages, evaluation):
    path, tracks = f"/evaluations/{evaluation.pk}/analysts/?at=10", ["LINER", "GHOST", "VIPER"]
    tied = pages("analyst").post(path, {"track": tracks, "place": ["7", "", "7"]})
    assert "LINER and VIPER both have place 7" in tied.text and tied.text.count('value="7"') == 2
    pages("analyst").post(path, {"track": tracks, "place": ["10", "", "9"]})
    assert AnalystRanking.objects.get().tracks == ["VIPER", "LINER"]
