import pytest

from tests.knowledge.support import FAR_JAMMING, with_row
from tewa.jobs.models import Job
from tewa.knowledge import jobs
from tewa.knowledge.models import Trial


@pytest.fixture
def try_out(api, scenario, run_jobs):
    def result(mine):
        started = mine.do("trials", scenario=scenario).json()
        run_jobs()
        return api("viewer").get(f"/api/knowledge-trials/{started['id']}/").json()["result"]

    return result


@pytest.mark.parametrize("part_pairs", [1, 1000])
def test_it_shows_who_changes_rank_and_which_curve_moves(
    gate, draft, try_out, monkeypatch, part_pairs
):
    monkeypatch.setattr(jobs, "PART_PAIRS", part_pairs)
    result = try_out(draft(with_row(gate.document, FAR_JAMMING, 0.8)))
    ranks = {row["track"]: (row["before"]["rank"], row["after"]["rank"]) for row in result["rows"]}
    assert ranks == {"far": (2, 1), "near": (1, 2)}
    assert [result[count] for count in ("targets", "reranked", "relevelled", "moved")] == [
        2,
        2,
        1,
        1,
    ]
    [curve] = result["curves"]
    assert (curve["track"], curve["move"]) == ("far", pytest.approx(0.4))
    assert curve["time"] == [0, 10, 20, None, 500, 510]
    assert curve["before"] == [0.4, 0.4, 0.4, None, 0.4, 0.4]
    assert curve["after"] == [0.8, 0.8, 0.8, None, 0.8, 0.8]


def test_an_unchanged_draft_moves_nothing(draft, try_out):
    result = try_out(draft())
    assert (result["rows"], result["curves"]) == ([], [])


def test_a_target_that_loses_its_score_comes_first(gate, draft, try_out):
    document = gate.document
    document["nodes"][1]["table"] = [[1, 0]]
    first = try_out(draft(document))["rows"][0]
    assert (first["track"], first["after"]["threat"], first["after"]["level"]) == (
        "far",
        None,
        "none",
    )


def test_purging_the_scenario_takes_its_trials_along(api, scenario, draft, try_out):
    try_out(draft())
    assert api("admin").delete(f"/api/scenarios/{scenario}/").status_code == 204
    assert not Trial.objects.exists()
    assert not Job.objects.filter(kind__startswith="knowledge").exists()
