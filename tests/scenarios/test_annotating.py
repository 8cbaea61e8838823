import pytest

from tests.scenarios.making import START, as_file, upload
from tewa.audit.models import Event
from tewa.scenarios.loading import load_tracks, pinned_annotations

ACMI = """FileType=text/acmi/tacview
FileVersion=2.2
0,ReferenceTime=2030-03-17T18:00:00Z
#0
a1,T=1|50.5|3000,Type=Air+FixedWing,Name=Jet,Coalition=Enemies,Color=Blue
a2,T=1.5|50.5|3000,Type=Air+FixedWing,Name=Jet,Coalition=Allies,Color=Red
#10
a1,T=|50.48|
a2,T=|50.52|
"""


@pytest.fixture
def scenario(api, run_jobs):
    return upload(api("analyst"), run_jobs)


@pytest.fixture
def annotate(api, scenario):
    url = f"/api/scenarios/{scenario.pk}/annotations/"
    return lambda **body: api("colleague").post(url, body, format="json")


def values(scenario, track, field):
    reports = load_tracks(scenario.data, pinned_annotations(scenario)).reports
    return reports.filter(track=track)[field].to_list()


def test_many_targets_take_a_soft_type(scenario, annotate):
    annotate(tracks=["IN", "OUT"], field="type", value="Fighter:70%|bomber:30%")
    assert values(scenario, "OUT", "type") == ["fighter:0.7|bomber:0.3"] * 10
    assert values(scenario, "TAXI", "type") == [None] * 10


@pytest.mark.parametrize("start", [40, "18:00:40", "2030-03-17T19:00:40+01:00", START + 40])
def test_an_annotation_holds_from_its_time_on(scenario, annotate, start):
    assert annotate(tracks=["IN"], field="jamming", value=True, start=start).status_code == 201
    assert values(scenario, "IN", "jamming") == [None] * 4 + [True] * 6


def test_a_change_replaces_and_is_audited_with_what_was_there(scenario, annotate):
    annotate(tracks=["IN"], field="truth", value=0)
    annotate(tracks=["IN"], field="truth", value=1)
    assert values(scenario, "IN", "truth") == [1] * 10
    assert scenario.annotations.count() == 1
    event = Event.objects.first()
    assert (event.actor, event.action) == ("colleague", "annotation.set")
    assert event.after == {"changes": [{"cell": "truth of IN", "before": 0, "after": 1}]}


def test_unknown_overrides_the_file_until_it_is_removed(api, run_jobs):
    table = "time,track,x_m,y_m,identity\n0,A,0,0,friend\n1,A,99,0,friend\n"
    scenario = upload(api("analyst"), run_jobs, table, assets=None)
    url = f"/api/scenarios/{scenario.pk}/annotations/"
    body = {"tracks": ["A"], "field": "identity", "value": "unknown"}
    [note] = api("analyst").post(url, body, format="json").json()["results"]
    assert values(scenario, "A", "identity") == [None, None]
    api("analyst").delete(f"{url}{note['id']}/")
    assert values(scenario, "A", "identity") == ["friend", "friend"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"tracks": ["IN", "NOBODY"]}, "NOBODY"),
        ({"value": "zeppelin"}, "zeppelin"),
        ({"start": "9000"}, "after the scenario's end"),
    ],
)
def test_a_bad_annotation_changes_nothing(scenario, annotate, change, cause):
    response = annotate(**{"tracks": ["IN"], "field": "type", "value": "drone"} | change)
    assert cause in response.json()["detail"]
    assert not scenario.annotations.exists()


def test_a_table_of_annotations(api, scenario):
    table = as_file("Track;Start;Identity;Truth\ninbound;;suspect;yes\nIN;50;hostile;\n")
    api("analyst").post(f"/api/scenarios/{scenario.pk}/annotations/table/", {"file": table})
    assert values(scenario, "IN", "identity") == ["suspect"] * 5 + ["hostile"] * 5
    assert values(scenario, "IN", "truth") == [1] * 10


def test_sides_become_identities(api, run_jobs):
    scenario = upload(api("analyst"), run_jobs, {"fight.acmi": ACMI})
    side = scenario.data.targets.get(track="a1").side
    url = f"/api/scenarios/{scenario.pk}/sides/"
    api("analyst").post(url, {"identities": {side: "hostile"}}, format="json")
    assert values(scenario, "a1", "identity") == ["hostile"] * 2
    assert values(scenario, "a2", "identity") == [None] * 2


def test_targets_are_found_by_what_was_said_of_them(api, scenario, annotate):
    annotate(tracks=["OUT"], field="identity", value="hostile")

    def tracks(query):
        answer = api("viewer").get(f"/api/scenarios/{scenario.pk}/targets/?{query}").json()
        return [target["track"] for target in answer["results"]]

    assert tracks("search=HOSTILE") == tracks("annotated=true") == ["OUT"]
    assert tracks("search=inbound") == ["IN"]
    assert tracks("ordering=-max_altitude_m") == ["OUT", "IN", "TAXI"]


def test_clearing_takes_back_one_field_of_the_chosen_targets(api, scenario, annotate):
    annotate(tracks=["IN", "OUT"], field="type", value="drone")
    annotate(tracks=["IN"], field="type", value="missile", start=50)
    annotate(tracks=["IN"], field="truth", value=1)
    url = f"/api/scenarios/{scenario.pk}/annotations/clear/"
    api("analyst").post(url, {"tracks": ["IN"], "field": "type"}, format="json")
    assert [str(each) for each in scenario.annotations.all()] == ["type of OUT", "truth of IN"]
