"""Tracks with truth as a labelled table, whose attributes are the catalogue's features."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from tewa.core.features.catalogue import FEATURES
from tewa.core.features.maneuvers import with_maneuvers
from tewa.core.features.reports import ReportFeatures
from tewa.core.learning.tables import TRACK
from tewa.core.tracks.base import Asset, Tracks

TRUTH = "truth"
THREAT, NO_THREAT = "threat", "no threat"
REPORTS_PER_TARGET = 50
_BLOCK = 4000
# These describe an evaluation or the map, and not a target.
_NOT_LEARNED = ("climate", "asset_priority", "course_deg")


def labelled_reports(tracks: Tracks, assets: Sequence[Asset], prefix: str = "") -> pl.DataFrame:
    """Evenly spaced reports of each target with a truth, so that no long track outweighs others.

    Geometry is that to the nearest asset. `prefix` keeps apart the ids of several scenarios.
    """
    reports = with_maneuvers(tracks).reports
    if TRUTH not in reports.columns:
        reports = reports.with_columns(pl.lit(None, pl.Int8).alias(TRUTH))
    step = (pl.len().over(TRACK) + REPORTS_PER_TARGET - 1) // REPORTS_PER_TARGET
    reports = reports.filter(pl.col(TRUTH).is_not_null())
    reports = reports.filter(pl.int_range(pl.len()).over(TRACK) % step == 0)
    starts = range(0, max(reports.height, 1), _BLOCK)
    return pl.concat(_rows(reports.slice(start, _BLOCK), assets, prefix) for start in starts)


def _rows(reports: pl.DataFrame, assets: Sequence[Asset], prefix: str) -> pl.DataFrame:
    features = ReportFeatures(reports, assets)
    nearest = np.nan_to_num(features.number("distance_m"), nan=np.inf).argmin(axis=0)[None]
    columns = [(prefix + reports[TRACK].cast(pl.String)).alias(TRACK)]
    for name, feature in FEATURES.items():
        if name in _NOT_LEARNED:
            continue
        if feature.kind == "number":
            values = np.broadcast_to(features.number(name), features.shape)
            columns.append(
                pl.Series(name, np.take_along_axis(values, nearest, 0)[0]).fill_nan(None)
            )
        else:
            category = features.category(name)
            likeliest = [max(d, key=d.__getitem__, default=None) for d in category.distributions]
            columns.append(pl.Series(name, likeliest, pl.String).gather(category.codes[0]))
    truth = pl.Series(TRUTH, [NO_THREAT, THREAT]).gather(reports[TRUTH].cast(pl.UInt8))
    return pl.DataFrame([*columns, truth])
