"""Threat values given outright, for targets that fly at the origin."""

import numpy as np
import polars as pl

from tewa.core.analysis.threats import Threats
from tewa.core.scoring import Scored
from tewa.core.tracks.base import Asset

ASSETS = [Asset("Origin", x_m=0, y_m=0)]


def target(track, times, truth=None, closest_s=1000, **values):
    """A piece with one track. Each of `values` is a method's threat: one value, or one a report."""
    time = np.array(times, float)
    reports = pl.DataFrame({"time": time, "x_m": 100 * (closest_s - time)}).with_columns(
        track=pl.lit(track),
        truth=pl.lit(truth, pl.Int8),
        **{
            "y_m": 0.0,
            "altitude_m": 0.0,
            "speed_mps": 100.0,
            "course_deg": 270.0,
            "climb_mps": 0.0,
        },
    )
    shape = (1, len(time))
    return Scored(
        reports, {n: np.broadcast_to(np.array(v, float), shape) for n, v in values.items()}
    )


def threats_of(*pieces, gap_s=120):
    return Threats.of(pieces, list(pieces[0].columns), ASSETS, gap_s)
