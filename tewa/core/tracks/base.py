"""Cleaned tracks and defended assets: what every reader gives, and what scoring takes."""

from dataclasses import dataclass

import polars as pl

DEFAULT_GAP_S = 120.0
DEFAULT_PRIORITY = 1.0
DEFAULT_RADIUS_M = 5000.0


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
