from tests.evaluations.support import START, evaluated, run_all, uploaded
from tewa.evaluations.models import Evaluation
from tewa.scenarios.models import Asset


def test_the_form_starts_an_evaluation_and_keeps_what_was_chosen(pages, scenario):
    client, url = pages("analyst"), f"/evaluations/new/?scenario={scenario.pk}"
    Asset.objects.create(name="Grid origin", x_m=0, y_m=0)
    assert "Grid origin" not in client.get(url).text
    choices = {"knowledge_bases": ["liang", "runqvist"], "climate": "hostile"}
    refused = client.post(url, choices).text
    assert "Choose at least one defended asset" in refused and 'value="liang" checked' in refused

    waiting = client.post(url, {**choices, "assets": [scenario.assets.first().pk]}, follow=True)
    assert "data-progress-url" in waiting.text and "Cancel" in waiting.text
    run_all()
    evaluation = Evaluation.objects.get()
    assert (evaluation.slugs, evaluation.climate) == (["liang", "runqvist"], "hostile")
    assert 'id="ranking"' in client.get(evaluation.get_absolute_url()).text


def test_the_page_opens_on_the_highest_threat_or_on_what_the_address_names(pages, evaluation, ask):
    def view(**query):
        return pages("viewer").get(evaluation.get_absolute_url(), query).context["opening"]["view"]

    top = ask("ranking")["results"][0]
    assert (view()["t"], view()["track"]) == (top["time"], top["track"])
    assert view(t="junk", track="NOBODY", keep="NOBODY") == view()
    named = view(t=60, track="LINER", kb="benavoli", asset="plant", keep="GHOST")
    assert named == {
        "t": START + 60,
        "track": "LINER",
        "kb": "benavoli",
        "asset": "Plant",
        "keep": ["GHOST"],
    }


def test_a_link_with_only_a_time_selects_who_tops_the_list_then(pages, cast):
    tracks = "time,track,lat,lon,identity\n0,EARLY,51,1,friend\n500,LATE,50.1,1,hostile\n"
    url = evaluated(cast.analyst, uploaded(cast.analyst, tracks)).get_absolute_url()
    opened = [pages("viewer").get(url, query).context["opening"] for query in ({}, {"t": 0})]
    assert [each["view"]["track"] for each in opened] == ["LATE", "EARLY"]


def test_a_scenario_in_which_nothing_has_a_score_still_opens(api, pages, cast):
    lone = uploaded(cast.analyst, tracks="time,lat,lon,type\n0,50,0,airliner\n")
    evaluation = evaluated(cast.analyst, lone, ["mei-bayes"])
    assert evaluation.summary["level"] == "none"
    assert "No score" in pages("viewer").get("/evaluations/").text
    track = pages("viewer").get(evaluation.get_absolute_url()).context["opening"]["view"]["track"]
    for end in (
        "ranking",
        "picture",
        "curve",
        "explanation",
        "change",
        "what-if",
        "events",
        "report",
    ):
        response = api("viewer").get(f"/api/evaluations/{evaluation.pk}/{end}/", {"track": track})
        assert response.status_code == 200
