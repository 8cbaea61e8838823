"""The shape of `standard`, through the real geometry, for many mixes of cues."""

from itertools import product

import numpy as np
import polars as pl
import pytest

from tewa.core import engines
from tewa.core.engines.explain import run_checks
from tewa.core.features.catalogue import CLIMATES, FEATURES
from tewa.core.features.reports import ReportFeatures
from tewa.core.tracks.base import Asset

STANDARD = engines.load("standard")
CUES = [name for name in STANDARD.inputs if FEATURES[name].group == "cue"]
ROUNDING = 1e-9


def targets(count, seed=0):
    """Level flights in any direction. Some know every cue, some none, and most a few."""
    random = np.random.default_rng(seed)
    known = random.random(count)
    columns = {
        "x_m": np.zeros(count),
        "y_m": 10 ** random.uniform(2.5, 5.6, count),
        "course_deg": random.uniform(0, 360, count),
        "climb_mps": np.zeros(count),
        "speed_mps": random.choice([15.0, 60, 120, 200, 250, 330, 600, 1200], count),
        "altitude_m": random.choice([np.nan, 0, 150, 2000, 6000, 12_000, 20_000], count),
    }
    for cue in CUES:
        feature = FEATURES[cue]
        values = [False, True] if feature.kind == "flag" else [*feature.levels, *feature.probes]
        values += ["fighter:0.6|airliner:0.4"] * (cue == "type")
        drawn = pl.Series(values, strict=False).gather(random.integers(len(values), size=count))
        columns[cue] = drawn.scatter(np.flatnonzero(random.random(count) > known), None)
    return pl.DataFrame(columns, nan_to_null=True)


def threat(reports, climate="tense"):
    features = ReportFeatures(reports, [Asset("Origin", x_m=0, y_m=0)], climate)
    return STANDARD.score(features).threat[0]


def swept(reports, name, values):
    """(targets, values)"""
    grid = reports.drop(name).join(pl.DataFrame({name: values}), how="cross", maintain_order="left")
    return threat(grid).reshape(reports.height, len(values))


def test_it_is_never_lower_for_being_closer():
    values = swept(targets(400), "y_m", np.geomspace(50, 600_000, 120))
    assert np.diff(values).max() < ROUNDING
    assert (values[:, 0] > 2 * values[:, -1]).all()


@pytest.mark.parametrize("climb", [-40.0, -5.0, 10.0])
def test_nor_is_a_diving_or_climbing_target_on_its_way_in(climb):
    inbound = targets(300).filter(pl.col("speed_mps") > 100, pl.col("altitude_m") <= 12_000)
    inbound = inbound.with_columns(course_deg=180.0, climb_mps=climb)
    assert np.diff(swept(inbound, "y_m", np.geomspace(50, 600_000, 120))).max() < ROUNDING


@pytest.mark.parametrize("climb", [-20.0, 0.0, 20.0])
def test_it_never_rises_as_a_target_turns_away(climb):
    reports = targets(300).with_columns(climb_mps=climb)
    values = swept(reports, "course_deg", np.linspace(180, 360, 91))
    assert np.diff(values).max() < ROUNDING
    far = reports.select(pl.col("y_m") > 30_000, pl.col("speed_mps") > 100).to_numpy().all(axis=1)
    assert (values[far, 0] > values[far, -1]).all()


@pytest.mark.parametrize("miss_m", [0.0, 500.0, 3000.0, 15_000.0])
def test_a_fly_past_has_no_jump(miss_m):
    passing = targets(40).with_columns(y_m=miss_m, course_deg=90.0)
    values = swept(passing, "x_m", np.arange(-60_000.0, 60_000, 100))
    assert not np.isnan(values).any()
    assert np.abs(np.diff(values)).max() < 0.01


@pytest.mark.parametrize("climate", CLIMATES)
@pytest.mark.parametrize(
    ("cue", "alarming", "others"),
    [
        ("identity", "hostile", [None, "friend", "neutral", "suspect"]),
        ("fire_control_radar", True, [None, False]),
        ("jamming", True, [None, False]),
    ],
)
def test_it_never_falls_for_an_alarming_cue(cue, alarming, others, climate):
    reports = targets(20_000, seed=1)
    reports = reports.with_columns(pl.when(pl.row_index() % 5 > 0).then("speed_mps"))
    raised = threat(reports.with_columns(pl.lit(alarming).alias(cue)), climate)
    for other in others:
        calmer = reports.with_columns(pl.lit(other, reports[cue].dtype).alias(cue))
        assert (threat(calmer, climate) - raised).max() < ROUNDING


def a_minute_out(reports):
    """Straight in, 60 s before the edge of the defended area."""
    return reports.with_columns(y_m=5000 + 60 * pl.col("speed_mps"), course_deg=180.0)


@pytest.mark.parametrize("climate", CLIMATES)
def test_any_inbound_target_identified_as_hostile_is_high_a_minute_out(climate):
    reports = targets(5000).filter(pl.col("altitude_m").fill_null(0) <= 12_000)
    assert (
        threat(a_minute_out(reports.with_columns(identity=pl.lit("hostile"))), climate).min() > 0.7
    )


@pytest.mark.parametrize("climate", CLIMATES)
def test_a_transponder_is_no_free_pass_for_a_fast_target_with_its_radar_on(climate):
    reports = targets(5000).filter(
        pl.col("altitude_m").fill_null(0) <= 12_000, pl.col("identity").ne_missing("friend")
    )
    locked = reports.with_columns(iff=True, fire_control_radar=True, speed_mps=300.0)
    assert threat(a_minute_out(locked), climate).min() > 0.7


@pytest.mark.parametrize("climate", CLIMATES)
def test_a_friend_is_never_high(climate):
    assert threat(targets(5000).with_columns(identity=pl.lit("friend")), climate).max() < 0.7


@pytest.mark.parametrize("climate", CLIMATES)
def test_a_transponder_alone_is_never_high_at_any_airliners_speed_and_height(climate):
    speeds, heights = [None, *range(0, 331, 15)], [None, *range(0, 13_000, 250)]
    rows = list(product(speeds, heights, [None, False, True]))
    schema = {"speed_mps": pl.Float64, "altitude_m": pl.Float64, "on_ground": pl.Boolean}
    overhead = pl.DataFrame(rows, schema, orient="row")
    overhead = overhead.with_columns(x_m=0.0, y_m=300.0, course_deg=180.0, climb_mps=0.0, iff=True)
    assert threat(overhead, climate).max() < 0.7


def test_its_saved_checks_pass():
    checks = run_checks(STANDARD)
    assert checks and [check for check in checks if not check.passed] == []
