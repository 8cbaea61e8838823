"""The one cue that is derived from the track: how many turns a target began lately."""

from dataclasses import replace

import numpy as np
import polars as pl

from tewa.core.arrays import Bools, Floats
from tewa.core.tracks.base import Tracks

RECENT_MS = 120_000
# The turn rate is taken over at least this long, so that a noisy course is not a turn.
BASELINE_MS = 8_000
# A turn begins at the first rate, and lasts until it reverses or falls below the second.
TURNING_DEG_S = 2.0
STRAIGHT_DEG_S = 1.0
# Slower than this, a target is taxiing or hovering, and its course says little.
FLYING_MPS = 25.0


def with_maneuvers(tracks: Tracks) -> Tracks:
    """Fill `maneuvers` wherever the file or an annotation has not given it."""
    given = tracks.reports.get_column("maneuvers", default=None)
    if given is not None and not given.has_nulls():
        return tracks
    counts = pl.Series("maneuvers", _count(tracks), nan_to_null=True)
    if given is not None:
        counts = given.cast(pl.Float64).fill_null(counts)
    return replace(tracks, reports=tracks.reports.with_columns(counts))


def _count(tracks: Tracks) -> Floats:
    time, speed, course = (
        tracks.reports[c].to_numpy() for c in ("time", "speed_mps", "course_deg")
    )
    bounds = tracks.leg_bounds()
    leg_start = np.repeat(bounds[:-1], np.diff(bounds))

    # One clock for all legs, in whole milliseconds so that it is the same however work is split.
    steps = np.diff(np.rint(time * 1000).astype(np.int64), prepend=0)
    steps[bounds[:-1]] = RECENT_MS + 1
    clock = np.cumsum(steps)

    earlier = np.searchsorted(clock, clock - BASELINE_MS, side="right") - 1
    turned = course - course[earlier]
    turned -= 360 * np.rint(turned / 360)
    rate = turned * 1000 / np.maximum(clock - clock[earlier], 1)
    rate[speed < FLYING_MPS] = 0
    rate[earlier < leg_start] = np.nan

    began = _begins(rate) | _begins(-rate)
    moments = clock[began]
    counts = np.cumsum(began) - np.searchsorted(moments, clock - RECENT_MS, side="right")
    return np.where(np.isnan(rate), np.nan, counts)


def _begins(rate: Floats) -> Bools:
    """Where a turn to the right begins."""
    rows = np.arange(len(rate))
    turning = rate >= TURNING_DEG_S
    last_decided = np.maximum.accumulate(rows * (turning | ~(rate >= STRAIGHT_DEG_S)))
    begins: Bools = turning & ~np.roll(turning[last_decided], 1)
    return begins
