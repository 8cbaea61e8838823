from dataclasses import astuple, replace

import numpy as np
import polars as pl
import pytest

from tewa.core.results.drawing import curve, path, picture
from tewa.core.results.insight import moved, suppose, why
from tewa.core.results.lens import Lens


@pytest.mark.parametrize("slug", ["standard", "benavoli"])
def test_an_explanation_gives_the_stored_value(world, slug):
    lens = Lens(world.results, slug)
    for row in range(0, world.results.size, 23):
        found = why(lens, world.engines[slug], row)
        asset = [each.name for each in world.assets].index(found.asset)
        assert found.threat == pytest.approx(world.columns[slug][:, row].max(), abs=1e-6)
        assert found.explanation.threat == pytest.approx(world.columns[lens.raw][asset, row])
        is_held = found.threat > found.explanation.threat + 1e-5
        assert not is_held or found.held_since < found.time


@pytest.mark.parametrize(
    ("climate", "identity"), [("tense", "hostile"), ("hostile", "hostile"), ("calm", "neutral")]
)
def test_what_if_is_what_evaluating_again_would_give(world, by_hand, climate, identity):
    lens, cues = Lens(world.results, "standard"), {"identity": identity, "jamming": None}
    for row, track in lens.listing(250).select("row", "track").rows()[::4]:
        mine = pl.col("track") == track
        changed = world.reports.with_columns(
            identity=pl.when(mine).then(pl.lit(identity)), jamming=pl.when(~mine).then("jamming")
        )
        columns = world.scored(replace(world.tracks, reports=changed), climate)
        (expected,) = [e for e in by_hand("standard", 250, columns=columns) if e[1] == track]
        found = suppose(lens, world.engines["standard"], row, 250, cues, climate)
        assert astuple(found.after)[:4] == pytest.approx(expected, abs=1e-6)
        assert astuple(found.before)[:4] in by_hand("standard", 250)
    assert lens.listing(250)["track"].to_list() == [e[1] for e in by_hand("standard", 250)]


def test_a_step_is_put_down_to_the_input_that_changed(world):
    lens, engine = Lens(world.results, "mei-bayes", 0), world.engines["mei-bayes"]
    steps = [(t, time) for t in world.results.tracks for time in curve(lens, t).steps]
    assert steps
    for track, time in steps:
        change = moved(lens, engine, lens.row_of(track, time))
        assert change.is_step and change.time == time
        assert [each.feature for each in change.changes] == ["distance_m"]
        assert change.changes[0].effect == pytest.approx(change.after - change.before, abs=2e-6)


def test_curves_and_paths_break_at_gaps_and_keep_their_peak(world):
    lens, gaps = Lens(world.results, "benavoli"), 0
    for track in world.results.tracks:
        rows = (world.reports["track"] == track).to_numpy()
        times, expected = world.reports["time"].to_numpy()[rows], world.columns["benavoli"][:, rows]
        whole = curve(lens, track, band=("belief", "plausibility"))
        breaks = int((np.diff(times) > 120).sum())
        assert whole.threat.count(None) == path(world.results, track).east.count(None) == breaks
        points = [
            p for p in zip(whole.low, whole.threat, whole.high, strict=True) if p[1] is not None
        ]
        assert [p[1] for p in points] == pytest.approx(expected.max(axis=0), abs=1e-6)
        assert all(low - 1e-6 <= value <= high + 1e-6 for low, value, high in points)
        thinned = [value for value in curve(lens, track, points=6).threat if value is not None]
        assert len(thinned) <= 6 and max(thinned) == pytest.approx(expected.max(), abs=1e-6)
        gaps += breaks
    assert gaps


def test_zooming_brings_the_detail_back(world):
    lens = Lens(world.results, "standard")
    track = world.reports["track"].mode().sort()[0]
    times = world.reports.filter(track=track)["time"].to_list()
    zoomed = curve(lens, track, start=times[10], end=times[15], points=8)
    assert sorted(set(zoomed.time)) == times[9:17]
    assert curve(lens, track, start=1e6, end=-1e6).reports == 1


def test_trails_end_at_the_target_and_an_empty_picture_is_empty(world):
    lens = Lens(world.results, "standard")
    drawn = picture(lens, lens.listing(250))
    assert drawn.count and [trail[-1] for trail in drawn.trail_east] == drawn.east
    assert picture(lens, lens.listing(-5)).track == []
