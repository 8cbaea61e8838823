import io

import polars as pl
import pytest

import tewa
from tests.evaluations.support import ASSETS, ODD, START, raid


def tracks(answer):
    return [entry["track"] for entry in answer["results"]]


def test_the_ranking_has_the_scores_of_the_library(ask):
    scores = tewa.score(*(pl.read_csv(io.StringIO(text)) for text in (raid(), ASSETS)))
    then = scores.filter(pl.col("time").dt.epoch("s") == START + 260)
    best = then.sort("standard", descending=True).unique("track", keep="first", maintain_order=True)
    found = ask("ranking", at=264)["results"]
    assert [(e["rank"], e["track"], e["asset"]) for e in found] == [
        (rank, *row) for rank, row in enumerate(best.select("track", "asset").rows(), 1)
    ]
    assert [e["threat"] for e in found] == pytest.approx(best["standard"].to_list(), abs=1e-6)
    peaks = dict(scores.group_by("track").agg(pl.max("standard")).rows())
    by_peak = {e["track"]: e["threat"] for e in ask("ranking", at="", kb="", asset="")["results"]}
    assert by_peak == pytest.approx(peaks, abs=1e-6)


@pytest.mark.parametrize(
    "at", ["2030-03-17T18:02:00Z", "2030-03-17T19:02:00 01:00", "2030-03-17 18:02", START + 120]
)
def test_a_time_may_be_spelt_in_several_ways(ask, at):
    assert ask("ranking", at=at) == ask("ranking", at=120) != ask("ranking", at=119)


def test_a_target_is_listed_until_its_report_is_older_than_the_gap(ask):
    assert ["GHOST" in tracks(ask("ranking", at=at)) for at in (170, 171, 250)] == [
        True,
        False,
        True,
    ]
    for at in (-1, 500):
        assert ask("ranking", at=at, detail=True, sort="-distance_m")["results"] == []


def test_targets_with_no_score_come_first_with_nulls(ask):
    found = ask("ranking", at=0, kb="mei-bayes", detail=True)
    assert found["unscored"] == 2
    assert [(e["rank"], e["threat"] is None) for e in found["results"]] == [
        *((None, True), (None, True), (1, False), (2, False))
    ]


def test_an_asset_is_named_by_name_or_id(ask, evaluation):
    plant = next(asset["id"] for asset in evaluation.assets if asset["name"] == "Plant")
    found = ask("ranking", asset="Plant")
    assert {entry["asset"] for entry in found["results"]} == {"Plant"}
    assert found == ask("ranking", asset=plant) == ask("ranking", asset="plant")


def test_the_ranking_is_paged(ask):
    first, second = (ask("ranking", page_size=3, page=page) for page in (1, 2))
    assert tracks(first) + tracks(second) == tracks(ask("ranking"))
    assert (first["count"], "page=2" in first["next"], second["next"]) == (4, True, None)


def test_a_score_without_cues_or_velocity_rests_on_little_evidence(ask):
    def flagged(at):
        return {
            e["track"]
            for e in ask("ranking", at=at, detail=True)["results"]
            if e["little_evidence"]
        }

    assert (len(flagged(0)), flagged(40)) == (4, {"GHOST"})


@pytest.mark.parametrize(
    ("question", "query", "named"),
    [
        ("ranking", {"at": "soon"}, "soon"),
        ("ranking", {"at": "nan"}, "nan"),
        ("ranking", {"kb": "liang"}, "standard, mei-bayes, benavoli"),
        ("ranking", {"asset": "Moon"}, "Moon"),
        ("curve", {"track": "NOBODY"}, "NOBODY"),
        ("curve", {}, "track"),
        ("what-if", {"track": "VIPER", "type": "zeppelin"}, "zeppelin"),
        ("what-if", {"track": "VIPER", "raid_size": "many"}, "many"),
        ("what-if", {"track": "GHOST", "at": 200}, "not in the list"),
    ],
)
def test_a_bad_question_names_its_fault(ask, question, query, named):
    assert named in str(ask(question, 400, **query))


def test_a_curve_has_its_band_and_its_gap(ask):
    found = ask("curve", track="GHOST", kb="benavoli")
    assert [found[name].count(None) for name in ("threat", "low", "high")] == [1, 1, 1]
    assert ask("curve", track=ODD)["low"] is None


def test_why_and_what_changed_name_the_radar(ask):
    why = ask("explanation", track="VIPER", at=155)["why"]
    assert (why["time"], why["asset"], why["cues"]["type"]) == (START + 150, "Port", "fighter")
    assert why["threat"] == ask("ranking", at=155)["results"][0]["threat"]
    assert "identity" in [each["feature"] for each in why["explanation"]["unknown"]]
    for query in ({}, {"since": 140}):
        change = ask("change", track="VIPER", at=150, **query)["change"]
        (radar,) = [each for each in change["changes"] if each["feature"] == "fire_control_radar"]
        assert (radar["before"], radar["after"], radar["effect"] > 0) == ("no", "yes", True)
    assert ask("explanation", track="GHOST", at=200) == {"why": None}
    assert ask("change", track="GHOST", at=250) == {"change": None}


def test_what_if_changes_the_rank_and_stores_nothing(ask):
    before = ask("ranking", at=40)
    found = ask("what-if", track="VIPER", at=40, identity="friend", iff="yes", type="airliner")
    assert found["before"]["rank"] == 1 < found["after"]["rank"]
    assert found["after"]["threat"] < 0.3
    unchanged = ask("what-if", track="VIPER", at=40)
    assert unchanged["before"] == unchanged["after"]
    assert ask("ranking", at=40) == before


def test_an_event_lies_where_the_level_changes(ask):
    (event,) = ask("events", kind="enters_high", track="VIPER")["results"]
    levels = [
        ask("explanation", track="VIPER", at=event["time"] + offset)["why"]["level"]
        for offset in (-1, 0)
    ]
    assert levels[0] != "high" == levels[1]
    around = ask("events", around=event["time"], page_size=1)
    assert around["page"] > 1 and around["results"][0]["time"] == event["time"]
