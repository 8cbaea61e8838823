from dataclasses import astuple

import numpy as np
import polars as pl
import pytest

from tewa.core.analysis.ranking import peaks, ranked
from tewa.core.results.lens import Lens
from tewa.core.results.listing import described, entries, narrowed, sorted_by
from tewa.core.results.store import Results
from tewa.core.results.summary import merged, summary
from tewa.core.results.timeline import described_events, timeline
from tewa.core.scoring import Scored


@pytest.mark.parametrize("slug", ["standard", "johansson-falkman", "mei-bayes"])
@pytest.mark.parametrize("asset", [None, 2])
def test_the_list_at_any_time_follows_the_rules(world, by_hand, slug, asset):
    lens = Lens(world.results, slug, asset)
    for at in np.arange(-10, world.results.last + 140, 17):
        listed = [astuple(entry)[:4] for entry in entries(lens, lens.listing(at))]
        assert listed == by_hand(slug, at, asset)


@pytest.mark.parametrize("asset", [None, 1])
def test_the_list_by_peak_is_the_command_lines(world, asset):
    view = slice(None) if asset is None else slice(asset, asset + 1)
    scored = Scored(world.reports, {"standard": world.columns["standard"][view]})
    expected = ranked(peaks(scored, "standard", world.assets[view]))
    listed = Lens(world.results, "standard", asset).listing(None)
    assert (
        listed.select("rank", "track", "row").rows()
        == expected.select("rank", "track", "row").rows()
    )


def test_filters_keep_the_ranks_of_the_whole_list(world):
    lens = Lens(world.results, "standard")
    whole = lens.listing(None)
    bombers = world.reports.filter(type="fighter:0.3|bomber:0.7")["track"].implode()
    assert narrowed(lens, whole, type="bomber").equals(whole.filter(pl.col("track").is_in(bombers)))
    assert narrowed(lens, whole, level="high").equals(whole.filter(pl.col("threat") >= 0.7))
    assert narrowed(lens, whole, search="CALL 17").equals(whole.filter(track="T17"))
    assert narrowed(lens, whole, search="zzz", type="drone", level="low").is_empty()


@pytest.mark.parametrize("descending", [False, True])
def test_targets_with_no_score_stay_on_top_of_any_order(world, descending):
    lens = Lens(world.results, "mei-bayes")
    listing = sorted_by(lens, lens.listing(200), "distance_m", descending=descending)
    rows = described(lens, world.engines["mei-bayes"], listing)
    unscored = [row for row in rows if row.threat is None]
    assert unscored and rows[: len(unscored)] == unscored
    assert all(row.level == "none" and row.reason for row in unscored)
    distances = [row.distance_m for row in rows[len(unscored) :]]
    assert distances == sorted(distances, reverse=descending)


def test_details_are_those_of_the_listed_report_and_asset(world):
    lens = Lens(world.results, "standard")
    listing = lens.listing(230)
    rows = described(lens, world.engines["standard"], listing)
    value, raw = world.columns["standard"], world.columns["standard.raw"]
    for row, (number, asset) in zip(rows, listing.select("row", "asset").rows(), strict=True):
        assert row.distance_m == pytest.approx(world.columns["distance_m"][asset, number], abs=0.06)
        assert row.threats == pytest.approx(value[:, number], abs=1e-6)
        assert row.held == (value[asset, number] > raw[asset, number] + 1e-6)
        assert row.label == f"Call {row.track[1:]}"
    assert {"rising", "falling"} <= {row.trend for row in rows}


def test_the_parts_summaries_merge_into_that_of_the_whole(world):
    by_part = merged([summary(Results([path])) for path in world.paths])
    top = Lens(world.results, "standard").listing(None).row(0, named=True)
    assert by_part == merged([summary(world.results)])
    assert by_part["track"] == top["track"]
    assert sum(by_part["levels"].values()) == 30


@pytest.mark.parametrize("slug", ["standard", "johansson-falkman", "mei-bayes"])
def test_events_tell_who_tops_the_list_at_every_time(world, by_hand, slug):
    lens = Lens(world.results, slug)
    leads = [e for e in described_events(lens, timeline(lens)) if e.kind == "takes_lead"]
    for at in np.arange(world.results.first, world.results.last, 3.5):
        if top := [track for rank, track, *_ in by_hand(slug, at) if rank == 1]:
            assert [event.track for event in leads if event.time <= at][-1] == top[0]
    for event in leads:
        assert lens.listing(event.time).filter(rank=1)["track"][0] == event.track
