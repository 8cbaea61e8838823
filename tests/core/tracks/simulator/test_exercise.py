import numpy as np
import polars as pl
import pytest
from pydantic import ValidationError
from pyproj import Geod

from tewa.core.features.catalogue import CUES
from tewa.core.tracks.simulator.demos import demo
from tewa.core.tracks.simulator.exercise import benchmark, exercise

GIVEN_CUES = [cue for cue in CUES if cue != "maneuvers"]


def last_reports(**settings):
    made = exercise(5, targets=2500, interval_s=30, **settings)
    last = made.table.group_by("track").last().sort("track")
    return last.with_columns(role=pl.col("track").replace(made.roles))


@pytest.fixture(scope="module")
def seen():
    return last_reports()


@pytest.fixture(scope="module")
def true():
    return last_reports(missing=0, wrong=0)


def test_the_seed_decides_everything():
    assert exercise(3, targets=20).table.equals(exercise(3, targets=20).table)
    assert not exercise(3, targets=20).table.equals(exercise(4, targets=20).table)


@pytest.mark.parametrize("cue", GIVEN_CUES)
def test_each_cue_is_missing_for_half_and_wrong_for_one_in_fifty(seen, true, cue):
    assert seen[cue].null_count() / seen.height == pytest.approx(0.5, abs=0.035)
    assert (seen[cue] != true[cue]).sum() / seen.height == pytest.approx(0.02, abs=0.009)


@pytest.mark.parametrize("cue", GIVEN_CUES)
def test_no_single_cue_gives_the_truth_away(seen, cue):
    judged = seen.drop_nulls("truth")
    odds = judged.select(pl.col("truth").mean().over(cue))["truth"]
    assert (odds.filter(judged["truth"] == 1) > 0.5).mean() < 0.6


def test_a_fifth_of_hostile_targets_squawk_and_a_fifth_of_light_aircraft_do_not(true):
    hostile = true.filter(pl.col("truth").ne_missing(0))
    assert hostile["iff"].mean() == pytest.approx(0.2, abs=0.04)
    assert true.filter(type="light")["iff"].mean() == pytest.approx(0.8, abs=0.06)


def test_only_feints_have_no_truth(seen):
    assert seen["truth"].is_null().equals(seen["role"].str.contains("feint"))


def test_attackers_reach_an_asset_and_so_does_much_harmless_traffic():
    made = exercise(2, targets=200, assets=1)
    (asset,), table = made.assets, made.table
    there = np.full(table.height, asset.lon), np.full(table.height, asset.lat)
    distance = Geod(ellps="WGS84").inv(*there, table["lon"].to_numpy(), table["lat"].to_numpy())[2]
    closest = table.with_columns(m=distance).group_by("track", "truth").agg(pl.min("m"))
    assert closest.filter(truth=1)["m"].max() < 3000  # A fast missile's last report
    assert closest.filter(pl.col("truth").is_null())["m"].min() > 20_000
    assert (closest.filter(truth=0)["m"] < 1500).mean() > 0.25


def test_reports_are_dropped_and_blurred():
    clean = exercise(1, targets=30, dropped=0, noise=0).table
    both = exercise(1, targets=30).table.join(clean, on=["track", "time"])
    assert both.height / clean.height == pytest.approx(0.95, abs=0.01)
    assert (both["lat"] - both["lat_right"]).std() * 111_300 == pytest.approx(40, rel=0.05)


def test_the_benchmark_table_has_its_exact_size_and_is_interleaved():
    made = benchmark(20_000)
    assert (made.table.height, made.table["track"].n_unique(), len(made.assets)) == (20_000, 40, 10)
    assert made.table["time"].is_sorted()


def test_an_exercise_too_large_is_refused_at_once():
    with pytest.raises(ValidationError, match="more than 20,000,000 reports"):
        exercise(targets=100_000, interval_s=0.1)


def test_the_papers_scenario_has_its_cast_length_and_rate():
    table = demo("johansson-falkman").table
    cast = table.group_by("track", "type").agg(pl.len()).sort("type")
    assert cast["type"].to_list() == ["airliner", "airliner", "bomber", "fighter"]
    assert cast["len"].to_list() == pytest.approx([170 * 5] * 4, rel=0.03)


def test_meis_example_passes_through_the_papers_three_moments():
    moments = demo("mei").table.filter(pl.col("time").is_in([0.0, 100.0, 180.0]))
    assert moments.select("x_m", "type").rows() == [
        (90_000, "fighter:0.5|missile:0.5"),
        (50_000, "fighter:0.2|missile:0.8"),
        (18_000, "fighter:0.2|missile:0.8"),
    ]
