"""All shipped knowledge bases, swept over position, course and cues, and on whole files."""

from functools import cache
from itertools import product

import numpy as np
import polars as pl
import pytest

from tests.reference import reference
from tewa.core import scoring
from tewa.core.engines import load, shipped, shipped_slugs
from tewa.core.features.catalogue import CLIMATES, FEATURES, TYPES
from tewa.core.features.reports import ReportFeatures
from tewa.core.tracks.base import Asset
from tewa.core.tracks.read import read_tracks
from tewa.core.tracks.simulator.demos import DEMOS, demo

SLUGS = shipped_slugs()
DISTANCES = np.geomspace(400_000, 300, 70)
ROUNDING = 1e-9


@cache
def targets():
    """Every speed, altitude and type together, with the other cues at random or unknown."""
    rng = np.random.default_rng(0)
    speeds, altitudes = (30, 90, 150, 200, 250, 320, 700), (100, 1200, 3000, 6000, 11_000)
    rows = []
    for altitude, speed, kind in product(altitudes, speeds, (None, "fighter:1|light:1", *TYPES)):
        row, known = {}, rng.choice([0, 0.4, 0.9])
        for name, feature in FEATURES.items():
            if feature.group == "cue":
                values = (
                    [False, True] if feature.kind == "flag" else feature.levels or feature.probes
                )
                row[name] = values[rng.integers(len(values))] if rng.random() < known else None
        rows.append(row | {"speed_mps": float(speed), "altitude_m": float(altitude), "type": kind})
    return pl.DataFrame(rows, infer_schema_length=None)


def sweep(engine, x_m, y_m, course_deg, *, level_with_asset=True, climate="tense"):
    """(targets, positions). With the asset level with the target, a course is its off angle."""
    x_m, y_m, course_deg = np.broadcast_arrays(x_m, y_m, course_deg)
    places = pl.DataFrame({"x_m": x_m, "y_m": y_m, "course_deg": course_deg}).cast(pl.Float64)
    found = []
    for (altitude,), group in targets().group_by("altitude_m", maintain_order=True):
        asset = Asset("asset", x_m=0, y_m=0, altitude_m=altitude if level_with_asset else 0)
        reports = group.join(places, how="cross", maintain_order="left_right")
        features = ReportFeatures(reports, [asset], climate)
        threat = np.broadcast_to(engine.score(features).threat, features.shape)
        found.append(threat.reshape(group.height, -1))
    return np.concatenate(found)


def worst_fall(threat):
    return np.nanmax(np.fmax.accumulate(threat, axis=1) - threat)


def without_liangs_third_rule(slug):
    """It alone makes a medium CPA more of a threat than a close one."""
    written = shipped(slug)
    for each in [written, *(member["document"] for member in written.get("members", []))]:
        if each["slug"] == "liang":
            del each["rules"][2]
    return load(written)


def test_the_public_names_ship():
    assert set(SLUGS) >= {
        *("standard", "johansson-falkman", "mei-bayes", "mei-fuzzy", "liang"),
        *("runqvist", "liebhaber", "okello-thoms", "benavoli", "ensemble"),
    }


@pytest.mark.parametrize("slug", SLUGS)
def test_closer_on_one_course_is_never_lower(slug):
    published, mended = load(slug), without_liangs_third_rule(slug)
    courses = (0, 5, 15, 30, 50, 70, 88, 100, 140, 180)
    for course, climate in zip(courses, CLIMATES * 4, strict=False):
        engine = mended if 0 < course < 90 else published
        threat = sweep(engine, 0, -DISTANCES, course, climate=climate)
        assert worst_fall(threat) < ROUNDING, course
        assert course or np.nanmean(threat[:, -1] - threat[:, 0]) > 0.15


@pytest.mark.parametrize("slug", SLUGS)
def test_flying_level_straight_in_is_never_lower_until_nearly_overhead(slug):
    threat = sweep(load(slug), 0, -DISTANCES, 0, level_with_asset=False)
    # More than 45° above the asset, a target in level flight is passing it rather than closing.
    threat = np.where(targets()["altitude_m"].to_numpy()[:, np.newaxis] < DISTANCES, threat, np.nan)
    if slug in ("okello-thoms", "ensemble"):
        # Its intent follows the range rate, which for a slow target shrinks well before that.
        threat = threat[targets()["speed_mps"].to_numpy() >= 150]
    assert worst_fall(threat) < ROUNDING


@pytest.mark.parametrize("level_with_asset", [True, False])
@pytest.mark.parametrize("slug", SLUGS)
def test_straight_away_is_never_higher_than_straight_in(slug, level_with_asset):
    for climate in CLIMATES:
        options = {"level_with_asset": level_with_asset, "climate": climate}
        inbound, outbound = (sweep(load(slug), 0, -DISTANCES, c, **options) for c in (0, 180))
        assert np.nanmax(outbound - inbound) < ROUNDING


def test_liangs_third_rule_is_kept_as_published():
    assert worst_fall(sweep(load("liang"), 0, -DISTANCES, 5)) > 0.05


def unscored_types(slug, tracks, assets):
    types = set()
    for piece in scoring.score(tracks, assets, {slug: load(slug)}):
        threat = piece.columns[slug]
        assert not ((threat < 0) | (threat > 1)).any()
        unscored = piece.reports.filter(np.isnan(threat).any(axis=0))
        types.update(unscored["type"] if "type" in unscored.columns else [None] * unscored.height)
    return types


@pytest.mark.parametrize("name", DEMOS)
def test_all_score_the_demos(name):
    simulation = demo(name)
    for slug in SLUGS:
        without_a_row = set(TYPES[:4]) if slug == "mei-bayes" else set()
        assert unscored_types(slug, simulation.tracks, simulation.assets) <= without_a_row


def test_all_score_real_traffic():
    tracks = read_tracks(reference("tracks/opensky_uk_stonesoup.csv")).tracks
    assets = [Asset("Heathrow", 51.47, -0.4543), Asset("Manchester", 53.354, -2.275)]
    for slug in SLUGS:
        assert not unscored_types(slug, tracks, assets)
