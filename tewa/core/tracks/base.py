"""Cleaned tracks and defended assets: what every reader gives, and what scoring takes."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from tewa.core.arrays import Ints

DEFAULT_GAP_S = 120.0
DEFAULT_PRIORITY = 1.0
DEFAULT_RADIUS_M = 5000.0


def place_columns(frame: pl.DataFrame) -> list[str]:
    return ["lat", "lon"] if "lat" in frame.columns else ["x_m", "y_m"]


@dataclass(frozen=True)
class Tracks:
    """Reports, a row each, with each track's rows together and in rising time.

    Always present: `track` (text), `time` (Float64 seconds: Unix time if `dated`, else from the
    start), `lat` and `lon` or `x_m` and `y_m`, and `altitude_m`, `speed_mps`, `course_deg` and
    `climb_mps` (Float64). Where known: `on_ground`, `label`, `truth` (0 or 1), the catalogue's
    cues (flags as Boolean, counts as numbers, categories as lower-case text) and the file's other
    columns. Text is String or Categorical. Unknown is null, never NaN.
    """

    reports: pl.DataFrame
    dated: bool = False
    gap_s: float = DEFAULT_GAP_S

    @property
    def geographic(self) -> bool:
        return "lat" in self.reports.columns

    def track_bounds(self) -> Ints:
        """The first row of each track, and then the number of rows."""
        lengths = self.reports["track"].rle().struct.field("len").to_numpy()
        return np.append(0, np.cumsum(lengths, dtype=np.intp))

    def leg_bounds(self) -> Ints:
        """The same for legs: the stretches of a track between gaps."""
        is_bound = np.zeros(self.reports.height + 1, bool)
        is_bound[1:-1] = np.diff(self.reports["time"].to_numpy()) > self.gap_s
        is_bound[self.track_bounds()] = True
        return np.flatnonzero(is_bound)


@dataclass(frozen=True)
class Asset:
    """A defended asset, placed by `lat` and `lon` or by `x_m` and `y_m`."""

    name: str
    lat: float | None = None
    lon: float | None = None
    x_m: float | None = None
    y_m: float | None = None
    altitude_m: float = 0.0
    priority: float = DEFAULT_PRIORITY
    radius_m: float = DEFAULT_RADIUS_M

    @property
    def geographic(self) -> bool:
        return self.lat is not None
