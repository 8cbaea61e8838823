"""The order of a threat list, and each target's most threatened asset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tewa.core.arrays import Floats, Ints
from tewa.core.features.reports import ReportFeatures
from tewa.core.scoring import Scored
from tewa.core.tracks.base import Asset, Tracks

# A Unix time holds about this much, so the start plus 0.2 s may miss a report at 0.2 s.
ROUNDING_S = 1e-6


def most_threatened(threat: Floats, tbh_s: Floats, assets: Sequence[Asset]) -> Ints:
    """For each column of (assets, targets), the asset with which the target stands in the list."""
    priority = np.array([[asset.priority] for asset in assets], np.float32)
    tied = np.ones(threat.shape, bool)
    for key in (-threat.astype(np.float32), -priority, tbh_s):
        among = np.where(tied, key, np.nan)
        # fmin passes over NaN, so a score beats none, and a known time an unknown one.
        least = np.fmin.reduce(among, axis=0)
        tied &= (among == least) | np.isnan(least)
    first: Ints = tied.argmax(axis=0)
    return first


def ranked(targets: pl.DataFrame) -> pl.DataFrame:
    """Sort rows with `track`, `threat`, `priority` and `tbh_s`, and number them as `rank`.

    Targets with no score come first, and have no rank. Threat is compared in single precision,
    so that rounding error does not break what is really a tie.
    """
    threat = pl.col("threat")
    listed = targets.with_columns(threat.fill_nan(None)).sort(
        threat.cast(pl.Float32),
        "priority",
        pl.col("tbh_s").fill_nan(None),
        pl.col("track").cast(pl.String),
        descending=[True, True, False, False],
        nulls_last=[False, True, True, True],
    )
    return listed.select(
        pl.when(threat.is_not_null()).then(threat.cum_count()).alias("rank"), pl.all()
    )


def peak_rows(threat: Floats, track_bounds: Ints) -> Ints:
    """For each track, the first report where its threat against any asset is highest."""
    highest = np.nan_to_num(np.fmax.reduce(threat, axis=0).astype(np.float32), nan=-1)
    return first_highest(highest, track_bounds)


def first_highest(values: NDArray[Any], track_bounds: Ints) -> Ints:
    starts, lengths = track_bounds[:-1], np.diff(track_bounds)
    at_peak = np.flatnonzero(values == np.repeat(np.maximum.reduceat(values, starts), lengths))
    return at_peak[np.searchsorted(at_peak, starts)]


def peaks(scored: Scored, slug: str, assets: Sequence[Asset]) -> pl.DataFrame:
    """A row per target, at the first report where its threat is highest; ready for `ranked`.

    Columns: `track`, `time`, `row` (in the piece), `asset` (its index), `threat`, `priority`,
    `tbh_s` and `distance_m`. A target that never has a score stands at its first report.
    """
    threat = scored.columns[slug]
    rows = peak_rows(threat, Tracks(scored.reports).track_bounds())
    reports = scored.reports[rows]
    features = ReportFeatures(reports, assets)
    chosen = most_threatened(threat[:, rows], features.number("tbh_s"), assets)
    each = np.arange(len(rows))
    return pl.DataFrame(
        {
            "track": reports["track"].cast(pl.String),
            "time": reports["time"],
            "row": rows,
            "asset": chosen,
            "threat": threat[chosen, rows],
            "priority": np.array([asset.priority for asset in assets], np.float64)[chosen],
            "tbh_s": features.number("tbh_s")[chosen, each],
            "distance_m": features.number("distance_m")[chosen, each],
        },
        nan_to_null=True,
    )
