"""What the simulator gives, and where its figures are kept."""

from dataclasses import dataclass

import polars as pl

from tewa.core.tracks.base import Asset, Tracks
from tewa.paths import FIXTURES

FIGURES = FIXTURES / "simulator"
_DECIMALS = {"time": 3, "lat": 6, "lon": 6, "x_m": 1, "y_m": 1}
_DECIMALS |= {"altitude_m": 1, "speed_mps": 1, "course_deg": 1, "climb_mps": 1}


@dataclass(frozen=True)
class Simulation:
    """`table` is an ordinary track table in order of time, in seconds from the start."""

    name: str
    description: str
    table: pl.DataFrame
    assets: list[Asset]

    @property
    def tracks(self) -> Tracks:
        return Tracks(self.table.sort("track", "time"))

    @property
    def asset_table(self) -> pl.DataFrame:
        table = pl.DataFrame(self.assets)
        return table.select(name for name in table.columns if not table[name].has_nulls())


def as_recorded(reports: pl.DataFrame) -> pl.DataFrame:
    """Rounded as a recorder would write them, and interleaved by time."""
    rounded = (pl.col(name).round(n) for name, n in _DECIMALS.items() if name in reports.columns)
    return (
        reports.with_columns(rounded)
        .with_columns(pl.col("course_deg") % 360)
        .select("time", "track", pl.exclude("time", "track"))
        .sort("time", "track")
    )
